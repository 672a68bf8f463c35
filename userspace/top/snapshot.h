/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_TOP_SNAPSHOT_H
#define GP_TOP_SNAPSHOT_H

#include "util/json.h"

/*
 * Read the module's files in @dir. The result has an array for each of "devices",
 * "engines", "clients", "displays", "cgroups" and "unseen", with an object for each line.
 * Names are valid UTF-8, the keys that gpuprof-top needs are all there, and lists are
 * left out.
 */
json_t *gp_top_snapshot(const char *dir, GError **error);

static inline json_int_t gp_top_int(const json_t *record, const char *key)
{
	return json_integer_value(json_object_get(record, key));
}

static inline const char *gp_top_text(const json_t *record, const char *key)
{
	return json_string_value(json_object_get(record, key));
}

#endif
