/* SPDX-License-Identifier: GPL-2.0 */
/* What a flag or a settings file can set. */
#ifndef GP_RECORD_SETTINGS_H
#define GP_RECORD_SETTINGS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define GP_SETTINGS_PATH "/etc/gpuprof.conf"

/* All zeros are the defaults. */
struct gp_settings {
	bool disabled;
	bool program_only;
	uint64_t buffer_bytes; /* per CPU */
	char *output;
};

/* @key is "enable", "buffer-size", "output" or "scope". The error names neither it nor a file. */
bool gp_settings_set(struct gp_settings *settings, const char *key, const char *value,
		     GError **error);

/* Takes gpuprof's INI format, and both of the Intel media driver's. @name is for errors. */
bool gp_settings_parse(struct gp_settings *settings, const char *name, const char *data,
		       size_t size, GError **error);
bool gp_settings_load(struct gp_settings *settings, const char *path, GError **error);

void gp_settings_clear(struct gp_settings *settings);

#endif
