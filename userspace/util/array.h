/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_UTIL_ARRAY_H
#define GP_UTIL_ARRAY_H

#include <glib.h>

/* Declare @item as a pointer to each @type in a GArray, which must not grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define gp_array_for_each(type, item, array)                                                      \
	for (type *item = (type *)(array)->data, *item##_end = item ? item + (array)->len : NULL; \
	     item != item##_end; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* For comparison functions: -1, 0 or 1. */
#define GP_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
