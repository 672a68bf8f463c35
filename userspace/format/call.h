/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_FORMAT_CALL_H
#define GP_FORMAT_CALL_H

#include <stdbool.h>
#include <stdint.h>

/**
 * DOC: Calls
 *
 * A probed function gives the event gpuprof_u_ROLE_N when it is called, and
 * gpuprof_u_ROLE_N_ret when it returns. N tells the functions of one role
 * apart. A function that can have no return probe gives gpuprof_u_ROLE_N_only,
 * which stands for both. The name says everything because a text trace has no event groups.
 */
#define GP_CALL_PREFIX "gpuprof_u_"

enum gp_role {
	GP_ROLE_SWAP,
	GP_ROLE_PRESENT,
	GP_ROLE_MARK,
	GP_ROLE_EGL_LOOKUP,
	GP_ROLE_VK_LOOKUP,
	GP_ROLE_VA_CONFIG,
	GP_ROLE_VA_CONFIG_END,
	GP_ROLE_VA_CONTEXT,
	GP_ROLE_VA_CONTEXT_END,
	GP_ROLE_VA_BUFFER,
	GP_ROLE_VA_BEGIN,
	GP_ROLE_VA_END,
	GP_ROLES
};

extern const char *const gp_role_names[GP_ROLES];

/* The members from @display on are the events' fields, and 0 where an event has none. */
struct gp_call {
	enum gp_role role;
	uint32_t probe;
	bool returned;
	int64_t time_ns;
	int32_t pid;
	int32_t tgid;
	uint64_t display;
	uint64_t object; /* a surface, swapchain, config or context; an address that was found */
	uint64_t kind; /* an entrypoint or a buffer's type; how many swapchains */
	uint64_t status;
	bool has_object;
	bool entry_only; /* from the name too */
};

/* Sets @role, @probe, @returned and @entry_only from an event's name. */
bool gp_call_parse_name(struct gp_call *call, const char *name);
/* The other way. Free the result. */
char *gp_call_name(const struct gp_call *call);

#endif
