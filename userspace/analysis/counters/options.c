// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "analysis/counters/figures.h"
#include "catalogue/expression.h"
#include "util/error.h"
#include "util/options.h"

#define MAX_SIDE 65536

static gboolean parse_bin(const char *name, const char *text, gpointer data, GError **error)
{
	struct gp_counter_options *options = data;

	if (!gp_option_seconds(name, text, &options->bin_ns, error))
		return FALSE;
	return options->bin_ns > 0 ||
	       gp_fail_usage(error, "%s must be longer than 0 seconds", name);
}

static gboolean parse_mhz(const char *name, const char *text, gpointer data, GError **error)
{
	struct gp_counter_options *options = data;
	double mhz = 0;

	options->target_top = !g_ascii_strcasecmp(text, "max");
	if (!options->target_top && !gp_option_positive(name, text, &mhz, NULL))
		return gp_fail_usage(error, "%s takes a number of MHz, or max, not '%s'", name,
				     text);
	options->target_khz = mhz * 1e3;
	return TRUE;
}

static gboolean parse_fps(const char *name, const char *text, gpointer data, GError **error)
{
	return gp_option_positive(name, text, &((struct gp_counter_options *)data)->target_fps,
				  error);
}

static bool parse_side(char *text, unsigned int *side)
{
	guint64 value = 0;

	g_ascii_string_to_unsigned(g_strstrip(text), 10, 1, MAX_SIDE, &value, NULL);
	*side = value;
	return value;
}

static gboolean parse_resolution(const char *name, const char *text, gpointer data, GError **error)
{
	g_auto(GStrv) sides = strstr(text, "×") ? g_strsplit(text, "×", 2) :
						  g_strsplit_set(text, "xX*", 2);
	struct gp_counter_options *options = data;

	return (g_strv_length(sides) == 2 && parse_side(sides[0], &options->width) &&
		parse_side(sides[1], &options->height)) ||
	       gp_fail_usage(error, "%s takes WxH, such as 1920x1080, not '%s'", name, text);
}

GOptionGroup *gp_counter_option_group(struct gp_counter_options *options)
{
	const GOptionEntry entries[] = {
		{ "expr", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->expressions,
		  "Add a series worked out from counters or engines", "[NAME=]EXPR" },
		{ "bin", 0, 0, G_OPTION_ARG_CALLBACK, parse_bin,
		  "The length of a series' bins, in seconds (default 1)", "S" },
		{ "target-mhz", 0, 0, G_OPTION_ARG_CALLBACK, parse_mhz,
		  "Show the load at this clock, or at the top one", "N|max" },
		{ "target-fps", 0, 0, G_OPTION_ARG_CALLBACK, parse_fps,
		  "Show the share of this rate's frame budget, and the clock that it needs", "N" },
		{ "resolution", 0, 0, G_OPTION_ARG_CALLBACK, parse_resolution,
		  "The size of a frame, for overdraw", "WxH" },
		{ "catalogue", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->catalogues,
		  "Read counters, expressions and rules from a file or folder", "FILE" },
		{ NULL },
	};
	GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, options, NULL);

	g_option_group_add_entries(group, entries);
	return group;
}

const char *gp_split_expression(const char *text, char **name)
{
	const char *equals = strchr(text, '=');

	*name = NULL;
	if (!equals || equals == text || equals[1] == '=' || strchr("<>!", equals[-1]) ||
	    memchr(text, '$', equals - text))
		return text;
	*name = g_strstrip(g_strndup(text, equals - text));
	return equals + 1;
}

bool gp_counter_options_check(struct gp_counter_options *options, GError **error)
{
	for (char **option = options->expressions; option && *option; option++) {
		g_autofree char *name = NULL;
		struct gp_expression *expression =
			gp_expression_new(gp_split_expression(*option, &name), error);

		if (!expression) {
			g_prefix_error(error, "--expr: ");
			return false;
		}
		gp_expression_free(expression);
	}
	if (!options->catalogues)
		return true;
	options->catalogue = gp_catalogue_load(options->catalogues, error);
	return options->catalogue && gp_expression_check_catalogue(options->catalogue, error);
}

void gp_counter_options_clear(struct gp_counter_options *options)
{
	g_strfreev(options->expressions);
	g_strfreev(options->catalogues);
	gp_catalogue_free(options->catalogue);
}
