/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_UTIL_ERROR_H
#define GP_UTIL_ERROR_H

#include <glib.h>
#include <stdbool.h>

/* The exit statuses of all programs, and the codes of GP_ERROR. */
enum gp_status {
	GP_EXIT_OK,
	GP_EXIT_FAILURE, /* bad input, or an output that cannot be written */
	GP_EXIT_USAGE,
	GP_EXIT_CHECK, /* a --check failed, or --strict met a warning */
};

#define GP_ERROR g_quark_from_static_string("gpuprof")

/* Both set @error and return false. */
bool gp_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool gp_fail_usage(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Print "PROGRAM: MESSAGE" to standard error. The message may hold users' text, and newlines. */
void gp_message(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Print @error, and return the exit status that it calls for. */
int gp_error_report(const GError *error);

#define GP_NO_MEMORY \
	"there is not enough memory to read it all; raise the limit (ulimit -v), or use 'trace-cmd split'"

/* GLib aborts when an allocation fails. This makes it print GP_NO_MEMORY and exit instead. */
void gp_exit_when_memory_ends(int status);

#endif
