/* SPDX-License-Identifier: GPL-2.0 */
/* Reads from a running process's memory where the frame functions are that no library exports. */
#ifndef GP_RECORD_DISPATCH_H
#define GP_RECORD_DISPATCH_H

#include "capture/procfs.h"
#include "capture/uprobes/binary.h"

/* Each gives addresses, as uint64_t, in the process @pid that has @mappings. None is checked. */

/* The function behind vkQueuePresentKHR for each device of the Vulkan loader mapped at @loader. */
GArray *gp_dispatch_presents(pid_t pid, const GArray *mappings, const struct gp_mapping *loader);

/* The functions that the library at @library lists under @name, as Mesa's EGL does. */
GArray *gp_dispatch_named(pid_t pid, const GArray *mappings, const struct gp_mapping *library,
			  const char *name);

/* The text at @address, if it is short. NULL on failure. */
char *gp_dispatch_text(pid_t pid, uint64_t address);

#endif
