/* SPDX-License-Identifier: GPL-2.0 */
/* Where a return probe would harm the program that meets it. */
#ifndef GP_RECORD_SAFETY_H
#define GP_RECORD_SAFETY_H

#include "capture/tracefs/tracing.h"

/* Tries one in a sandboxed child, on a function that nothing else calls. It stays in @tracing. */
bool gp_return_probes_are_safe(struct gp_tracing *tracing);

#endif
