// SPDX-License-Identifier: GPL-2.0
#include "capture/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct gp_settings settings = {};
	g_autoptr(GError) error = NULL;

	g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
	if (gp_settings_parse(&settings, "input", (const char *)data, size, &error) == !!error)
		g_error("the result and the error disagree");
	gp_settings_clear(&settings);
	return 0;
}
