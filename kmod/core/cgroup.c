// SPDX-License-Identifier: GPL-2.0
/* A device's cgroups. When the table is full, an idle one is folded into the first entry. */

#include "cgroup.h"
#include "text.h"

#ifdef CONFIG_CGROUPS

/* Stands for the start of a path that is too long. */
#define CUT "..."

/* Puts "/" and the escaped @name before @at. Returns the new start, or NULL if it passes @limit. */
static char *prepend(char *at, const char *limit, const char *name)
{
	const u8 *c = (const u8 *)name + strlen(name);

	while (c-- > (const u8 *)name) {
		if (at - limit <= 4)
			return NULL;
		if (gpuprof_needs_escape(*c)) {
			char escaped[sizeof("\\xNN")];
			int len = scnprintf(escaped, sizeof(escaped), "\\x%02x", *c);

			at -= len;
			memcpy(at, escaped, len);
		} else {
			*--at = *c;
		}
	}
	*--at = '/';
	return at;
}

/*
 * cgroup_path() takes a lock that a probe may not. None is needed here, because a
 * cgroup of the v2 hierarchy can be neither renamed nor moved.
 */
static void write_path(char *path, struct cgroup *cgroup)
{
	char *end = path + GPUPROF_CGROUP_LEN - 1, *at = end, *longer = at;

	*end = '\0';
	for (; longer && cgroup_parent(cgroup); cgroup = cgroup_parent(cgroup)) {
		longer = prepend(at, path + strlen(CUT), (__force const char *)cgroup->kn->name);
		at = longer ?: at;
	}
	if (!longer)
		at = memcpy(at - strlen(CUT), CUT, strlen(CUT));
	else if (at == end)
		*--at = '/';
	memmove(path, at, end + 1 - at);
}

static struct gpuprof_cgroup *evict(struct gpuprof_device *dev)
{
	unsigned int step;

	for (step = 1; step < GPUPROF_MAX_CGROUPS; step++) {
		struct gpuprof_cgroup *entry;

		dev->cgroup_next = dev->cgroup_next % (GPUPROF_MAX_CGROUPS - 1) + 1;
		entry = &dev->cgroups[dev->cgroup_next];
		if (!entry->in_flight) {
			gpuprof_sums_add(&dev->cgroups[0].sum, &entry->sum);
			return entry;
		}
	}
	return NULL;
}

struct gpuprof_cgroup *gpuprof_cgroup_get_current(struct gpuprof_device *dev)
{
	struct cgroup *cgroup = gpuprof_cgroup_current();
	struct gpuprof_cgroup *entry;

	for (entry = dev->cgroups + 1; entry < dev->cgroups + dev->cgroup_count; entry++)
		if (entry->id == cgroup_id(cgroup))
			return entry;
	if (dev->cgroup_count < GPUPROF_MAX_CGROUPS)
		dev->cgroup_count++;
	else
		entry = evict(dev);
	if (!entry)
		return dev->cgroups;
	entry->id = cgroup_id(cgroup);
	entry->sum = (struct gpuprof_client_figures){};
	write_path(entry->path, cgroup);
	return entry;
}

#endif
