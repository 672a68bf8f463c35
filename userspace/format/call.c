// SPDX-License-Identifier: GPL-2.0
#include "format/call.h"

#include <glib.h>
#include <string.h>

/* These are in recordings: add to them, and change none. */
const char *const gp_role_names[GP_ROLES] = {
	[GP_ROLE_SWAP] = "swap",
	[GP_ROLE_PRESENT] = "present",
	[GP_ROLE_MARK] = "mark",
	[GP_ROLE_EGL_LOOKUP] = "egl_lookup",
	[GP_ROLE_VK_LOOKUP] = "vk_lookup",
	[GP_ROLE_VA_CONFIG] = "va_config",
	[GP_ROLE_VA_CONFIG_END] = "va_config_end",
	[GP_ROLE_VA_CONTEXT] = "va_context",
	[GP_ROLE_VA_CONTEXT_END] = "va_context_end",
	[GP_ROLE_VA_BUFFER] = "va_buffer",
	[GP_ROLE_VA_BEGIN] = "va_begin",
	[GP_ROLE_VA_END] = "va_end",
};

bool gp_call_parse_name(struct gp_call *call, const char *name)
{
	if (!g_str_has_prefix(name, GP_CALL_PREFIX))
		return false;
	name += strlen(GP_CALL_PREFIX);
	for (call->role = 0; call->role < GP_ROLES; call->role++) {
		size_t length = strlen(gp_role_names[call->role]);
		char *end;

		if (strncmp(name, gp_role_names[call->role], length) || name[length] != '_' ||
		    !g_ascii_isdigit(name[length + 1]))
			continue;
		call->probe = g_ascii_strtoull(name + length + 1, &end, 10);
		call->returned = g_str_equal(end, "_ret");
		call->entry_only = g_str_equal(end, "_only");
		return call->returned || call->entry_only || !*end;
	}
	return false;
}

char *gp_call_name(const struct gp_call *call)
{
	const char *suffix = call->entry_only ? "_only" : "";

	return g_strdup_printf(GP_CALL_PREFIX "%s_%u%s", gp_role_names[call->role], call->probe,
			       call->returned ? "_ret" : suffix);
}
