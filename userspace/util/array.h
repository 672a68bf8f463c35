/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_UTIL_ARRAY_H
#define GP_UTIL_ARRAY_H

#include <glib.h>

/* For a pass over a long array. The CPU's own reading ahead stops at the end of each page. */
static inline void gp_read_ahead(const void *row)
{
	__builtin_prefetch((const char *)row + 4096);
}

/* Declare @item as a pointer to each @type in a GArray, which must not grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define gp_array_for_each(type, item, array)                                                      \
	for (type *item = (type *)(array)->data, *item##_end = item ? item + (array)->len : NULL; \
	     item != item##_end; gp_read_ahead(item++))
/* NOLINTEND(bugprone-macro-parentheses) */

/* For comparison functions: -1, 0 or 1. */
#define GP_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
