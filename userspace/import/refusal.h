/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_REFUSAL_H
#define GP_REFUSAL_H

#include "import/decode.h"

/* Says why a file with these struct gp_event_type has no GPU work, and what to record. Sorts them. */
void gp_refuse_for_no_work(GPtrArray *types, bool android, GError **error);

#define GP_HIDDEN_ADDRESSES \
	"the kernel printed (ptrval) for addresses, as it does until it has randomness; record a trace.dat, or later"

#endif
