/* SPDX-License-Identifier: GPL-2.0 */
/* The clocks that each GPU can run at, from devfreq, an Exynos asv_table, i915 or xe. */
#ifndef GP_RECORD_CLOCKS_H
#define GP_RECORD_CLOCKS_H

#include "format/notes.h"

/* A struct gp_note_clocks for each GPU under @sysfs. */
GArray *gp_clock_notes(const char *sysfs);

#endif
