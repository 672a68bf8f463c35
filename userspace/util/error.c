// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "util/error.h"
#include "util/text.h"

static void G_GNUC_PRINTF(3, 0)
	set_error(GError **error, int code, const char *format, va_list args)
{
	g_propagate_error(error, g_error_new_valist(GP_ERROR, code, format, args));
}

bool gp_fail(GError **error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	set_error(error, GP_EXIT_FAILURE, format, args);
	va_end(args);
	return false;
}

bool gp_fail_usage(GError **error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	set_error(error, GP_EXIT_USAGE, format, args);
	va_end(args);
	return false;
}

void gp_message(const char *format, ...)
{
	g_autofree char *message = NULL;
	g_auto(GStrv) lines = NULL;
	va_list args;

	va_start(args, format);
	message = g_strdup_vprintf(format, args);
	va_end(args);

	fprintf(stderr, "%s: ", g_get_prgname());
	lines = g_strsplit(message, "\n", -1);
	for (char **line = lines; *line; line++) {
		g_autofree char *safe = gp_text_printable(*line);

		fprintf(stderr, "%s\n", safe);
	}
}

int gp_error_report(const GError *error)
{
	int status = error->domain == GP_ERROR ? error->code : GP_EXIT_FAILURE;

	if (error->domain == G_OPTION_ERROR)
		status = GP_EXIT_USAGE;
	gp_message("%s", error->message);
	if (status == GP_EXIT_USAGE)
		fprintf(stderr, "Try '%s --help'.\n", g_get_prgname());
	return status;
}

static void on_fatal_error(const char *domain, GLogLevelFlags level, const char *message,
			   void *status)
{
	if (!strstr(message, "failed to allocate")) {
		g_log_default_handler(domain, level, message, NULL);
		return;
	}
	fprintf(stderr, "%s: %s\n", g_get_prgname(), GP_NO_MEMORY);
	_exit(GPOINTER_TO_INT(status));
}

void gp_exit_when_memory_ends(int status)
{
	g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_error,
			  GINT_TO_POINTER(status));
}
