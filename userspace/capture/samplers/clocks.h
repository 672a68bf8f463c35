/* SPDX-License-Identifier: GPL-2.0 */
/* The clocks that each GPU can run at, from devfreq or an Exynos asv_table. */
#ifndef GP_RECORD_CLOCKS_H
#define GP_RECORD_CLOCKS_H

#include <glib.h>

/* For each GPU under @sysfs, "clocks dev=NAME steps_khz=A,B,.. [khz=NOW]", the steps rising. */
char **gp_clock_notes(const char *sysfs);

#endif
