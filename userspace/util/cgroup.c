// SPDX-License-Identifier: GPL-2.0
#include "util/cgroup.h"

#include <glib.h>
#include <string.h>

bool gp_cgroup_contains(const char *group, const char *path)
{
	size_t length = g_str_equal(group, "/") ? 0 : strlen(group);

	return path && !strncmp(path, group, length) && (!path[length] || path[length] == '/');
}

char *gp_cgroup_path(const char *typed)
{
	static const char *const mounts[] = { "/sys/fs/cgroup/unified", "/sys/fs/cgroup" };
	/* "0::" starts the line in /proc/PID/cgroup. */
	const char *start = typed + (g_str_has_prefix(typed, "0::") ? strlen("0::") : 0);
	g_autofree char *path = g_canonicalize_filename(start + strspn(start, "/"), "/");

	for (size_t i = 0; i < G_N_ELEMENTS(mounts); i++)
		if (gp_cgroup_contains(mounts[i], path))
			return g_strdup(path[strlen(mounts[i])] ? path + strlen(mounts[i]) : "/");
	return g_steal_pointer(&path);
}

char *gp_cgroup_name(const char *path)
{
	static const char *const patterns[] = {
		/* Docker, Podman, containerd and CRI-O, with either cgroup driver; then LXC. */
		".*[/:-]([0-9a-f]{12})[0-9a-f]{52}(\\.scope)?(/|$)",
		".*/lxc\\.payload\\.([^/]+)",
		".*/([^/]+\\.(service|scope|slice))(/|$)",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
		g_autoptr(GRegex)
			regex = g_regex_new(patterns[i], G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
		g_autoptr(GMatchInfo) match = NULL;

		if (g_regex_match(regex, path, 0, &match))
			return g_match_info_fetch(match, 1);
	}
	return g_strdup(path);
}
