/* SPDX-License-Identifier: GPL-2.0 */
/* Paths in the cgroup v2 hierarchy, as /proc/PID/cgroup gives them: "/system.slice/a.service". */
#ifndef GP_UTIL_CGROUP_H
#define GP_UTIL_CGROUP_H

#include <stdbool.h>

/* The path that a user means by @typed, which may start with /sys/fs/cgroup or lack a slash. */
char *gp_cgroup_path(const char *typed);

/* Whether @path is @group or below it. A NULL @path is in no group. */
bool gp_cgroup_contains(const char *group, const char *path);

/* The first 12 digits of its container's id, else its innermost systemd unit, else @path. */
char *gp_cgroup_name(const char *path);

#endif
