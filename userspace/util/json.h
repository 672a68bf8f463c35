/* SPDX-License-Identifier: GPL-2.0 */
/* Inline, so that a program with no JSON builds without Jansson. */
#ifndef GP_UTIL_JSON_H
#define GP_UTIL_JSON_H

#include <glib.h>
#include <jansson.h>
#include <math.h>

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
