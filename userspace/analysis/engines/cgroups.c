// SPDX-License-Identifier: GPL-2.0
#include "analysis/engines/cgroups.h"

#include "util/array.h"
#include "util/cgroup.h"

static void clear_cgroup(void *data)
{
	g_free(((struct gp_cgroup_report *)data)->name);
}

static int busiest_first(const void *a, const void *b)
{
	return GP_COMPARE(((const struct gp_cgroup_report *)b)->busy_ns,
			  ((const struct gp_cgroup_report *)a)->busy_ns);
}

GArray *gp_sum_cgroups(const struct gp_report *report)
{
	GArray *cgroups = g_array_new(FALSE, FALSE, sizeof(struct gp_cgroup_report));
	g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);

	g_array_set_clear_func(cgroups, clear_cgroup);
	gp_array_for_each(const struct gp_process_report, process, report->processes) {
		char *path = gp_process_at(report->timeline, process->row)->cgroup;
		struct gp_cgroup_report *cgroup;

		if (!path)
			continue;
		if (!g_hash_table_contains(rows, path)) {
			g_hash_table_insert(rows, path, GUINT_TO_POINTER(cgroups->len));
			g_array_append_vals(cgroups,
					    &(struct gp_cgroup_report){ path,
									gp_cgroup_name(path) },
					    1);
		}
		cgroup = &g_array_index(cgroups, struct gp_cgroup_report,
					GPOINTER_TO_UINT(g_hash_table_lookup(rows, path)));
		cgroup->processes++;
		cgroup->jobs += process->jobs;
		cgroup->busy_ns += process->busy_ns;
		cgroup->estimated |= process->estimated;
	}
	g_array_sort(cgroups, busiest_first);
	return cgroups;
}
