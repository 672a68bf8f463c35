/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_SORT_H
#define GP_SORT_H

#include <glib.h>

/* A stable sort of rows that begin with an int64_t. Takes no memory if they are nearly in order. */
void gp_sort_by_time(GArray *rows);

/* In rows so sorted, the index of the first that is not before @time_ns. */
size_t gp_first_from(GArray *rows, gint64 time_ns);

#endif
