/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_UTIL_OPTIONS_H
#define GP_UTIL_OPTIONS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * Parse the command line, adding --version to @context, and leave the other arguments in @argv.
 * Numbers are read and printed with a decimal point in every locale.
 */
bool gp_options_parse(GOptionContext *context, const char *program, int *argc, char ***argv,
		      GError **error);

/* The value of option @name, or a usage error that names it. */
bool gp_option_int(const char *name, const char *text, int64_t min, int64_t max, int64_t *value,
		   GError **error);
bool gp_option_positive(const char *name, const char *text, double *value, GError **error);

/* Decimal seconds, exact to the nanosecond. */
bool gp_option_seconds(const char *name, const char *text, int64_t *ns, GError **error);

#endif
