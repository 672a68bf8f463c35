// SPDX-License-Identifier: GPL-2.0
/* A report that --json wrote, as one side of a comparison. */

#include "import/files/source.h"
#include "util/error.h"

#define MAX_SAVED_MB 256
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
/* A report's, and the first of a comparison's when they are sorted. */
#define KEYS                                                                                \
	"version|recording|window|scope|cgroups|gaps|incomplete|verdict|devices|processes|" \
	"streams|series|counters|gauges|headroom|advice|notes|warnings|after"

struct reading {
	struct gp_input *input;
	GError *error;
};

/* Other tools may have put the keys in any order. */
bool gp_is_saved(const struct gp_input *input)
{
	const char *start = input->head;

	if (g_str_has_prefix(start, BYTE_ORDER_MARK))
		start += sizeof(BYTE_ORDER_MARK) - 1;
	return g_regex_match_simple("^\\s*\\{\\s*\"(" KEYS ")\"\\s*:", start, G_REGEX_RAW, 0);
}

static size_t read_more(void *buffer, size_t size, void *data)
{
	struct reading *reading = data;

	if (reading->input->position > (uint64_t)MAX_SAVED_MB << 20) {
		gp_fail(&reading->error, "a saved report may have at most %d MB", MAX_SAVED_MB);
		return -1;
	}
	return gp_input_read(reading->input, buffer, size, &reading->error);
}

bool gp_read_saved(struct gp_input *input, json_t **report, GError **error)
{
	struct reading reading = { input };
	g_autoptr(json_t) json = NULL;
	json_error_t fault;
	char mark[3];

	if (g_str_has_prefix(input->head, BYTE_ORDER_MARK))
		read_more(mark, sizeof(mark), &reading);
	json = json_load_callback(read_more, &reading, 0, &fault);
	if (reading.error) {
		g_propagate_error(error, reading.error);
		return false;
	}
	if (!json)
		return gp_fail(error, "its JSON is damaged, at line %d: %s", fault.line,
			       fault.text);
	if (gp_json_number(json, "version") > GP_JSON_VERSION)
		return gp_fail(error, "a later gpuprof saved it, as version %g; this one reads %d",
			       gp_json_number(json, "version"), GP_JSON_VERSION);
	if (json_object_get(json, "changes"))
		return gp_fail(error, "it is a saved comparison; save one run with --json");
	if (!json_is_integer(json_object_get(json, "version")))
		return gp_fail(error, "it is JSON, but its \"version\" is not a whole number");
	if (!json_object_get(json, "window") || !json_is_array(json_object_get(json, "devices")) ||
	    !json_is_array(json_object_get(json, "streams")))
		return gp_fail(error,
			       "it is JSON, but not a whole report of gpuprof-report --json");
	if (*report)
		return gp_fail(error, "it holds more than one report; unpack it into a folder");
	*report = g_steal_pointer(&json);
	return true;
}
