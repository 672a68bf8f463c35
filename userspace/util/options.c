// SPDX-License-Identifier: GPL-2.0
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config.h"
#include "util/error.h"
#include "util/options.h"

#define MAX_SECONDS 4e9

static gboolean print_version(const char *name, const char *value, void *data, GError **error)
{
	printf("%s %s\n", g_get_prgname(), GP_VERSION);
	exit(GP_EXIT_OK);
}

bool gp_options_parse(GOptionContext *context, const char *program, int *argc, char ***argv,
		      GError **error)
{
	static const GOptionEntry common[] = { { "version", 0, G_OPTION_FLAG_NO_ARG,
						 G_OPTION_ARG_CALLBACK, print_version,
						 "Print the version" },
					       {} };

	/* Text is UTF-8 whatever the user's locale, as in our files. */
	if (!setlocale(LC_CTYPE, "C.UTF-8"))
		setlocale(LC_CTYPE, "");
	g_set_prgname(program);
	g_option_context_add_main_entries(context, common, NULL);
	return g_option_context_parse(context, argc, argv, error);
}

bool gp_option_int(const char *name, const char *text, int64_t min, int64_t max, int64_t *value,
		   GError **error)
{
	return g_ascii_string_to_signed(text, 10, min, max, value, NULL) ||
	       gp_fail_usage(error, "%s takes a whole number from %lld to %lld, not '%s'", name,
			     (long long)min, (long long)max, text);
}

bool gp_option_positive(const char *name, const char *text, double *value, GError **error)
{
	char *end;

	*value = g_ascii_strtod(text, &end);
	return (!*end && isfinite(*value) && *value > 0) ||
	       gp_fail_usage(error, "%s takes a number above 0, such as 2.5, not '%s'", name, text);
}

bool gp_option_seconds(const char *name, const char *text, int64_t *ns, GError **error)
{
	const char *fraction = strchrnul(text, '.');

	if (!g_regex_match_simple("^(\\d+\\.?\\d*|\\.\\d+)$", text, G_REGEX_RAW, 0) ||
	    g_ascii_strtod(text, NULL) > MAX_SECONDS)
		return gp_fail_usage(error, "%s takes seconds, such as 2.5, not '%s'", name, text);

	/* In two parts, since a double cannot hold a time of day to the nanosecond. */
	*ns = g_ascii_strtoll(text, NULL, 10) * 1000000000 +
	      llround(g_ascii_strtod(fraction, NULL) * 1e9);
	return true;
}
