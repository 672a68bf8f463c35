/* SPDX-License-Identifier: GPL-2.0 */
/* Inline, so that a program with no JSON builds without Jansson. */
#ifndef GP_UTIL_JSON_H
#define GP_UTIL_JSON_H

#include <glib.h>
#include <jansson.h>
#include <math.h>

/* Of the report. It changes only if a key loses its meaning. */
#define GP_JSON_VERSION 1

/* Enough digits for any figure, and too few for rounding noise. */
#define GP_JSON_FLAGS (JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12))

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Any bytes as a string, or null for NULL. */
static inline json_t *gp_json_text(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

	return valid ? json_string(valid) : json_null();
}

/* A figure that cannot be known is NAN in C and null in JSON. */
static inline json_t *gp_json_real(double value)
{
	return isfinite(value) ? json_real(value) : json_null();
}

static inline json_t *gp_json_whole(double value)
{
	return fabs(value) < 0x1p63 ? json_integer(llround(value)) : gp_json_real(value);
}

/* The number under @key, or NAN. As in the next two, @object may be NULL or lack the key. */
static inline double gp_json_number(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	return json_is_number(value) ? json_number_value(value) : NAN;
}

/* The string under @key, or "". */
static inline const char *gp_json_string(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

/* Declare @item as each element of the array under @key. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define gp_json_for_each(item, object, key)                           \
	for (json_t *item = NULL, *item##_index = NULL;               \
	     (item = json_array_get(json_object_get(object, key),     \
				    GPOINTER_TO_SIZE(item##_index))); \
	     item##_index = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(item##_index) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The item of @list with this "name", or NULL. */
static inline json_t *gp_json_named(const json_t *list, const char *name)
{
	json_t *item;
	size_t i;

	json_array_foreach(list, i, item) {
		if (!g_strcmp0(json_string_value(json_object_get(item, "name")), name))
			return item;
	}
	return NULL;
}

#endif
