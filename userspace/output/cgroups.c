// SPDX-License-Identifier: GPL-2.0
/* GPU time by cgroup, as JSON and as text. */
#include "output/cgroups.h"

#include "analysis/engines/cgroups.h"
#include "output/grid.h"
#include "util/array.h"
#include "util/json.h"

#define SHOWN_CGROUPS 20

json_t *gp_json_cgroups(const struct gp_report *report)
{
	g_autoptr(GArray) cgroups = gp_sum_cgroups(report);
	json_t *list = json_array();

	gp_array_for_each(const struct gp_cgroup_report, cgroup, cgroups)
		json_array_append_new(list, json_pack("{so so sI sI sI sb}", "path",
						      gp_json_text(cgroup->path), "name",
						      gp_json_text(cgroup->name), "processes",
						      (json_int_t)cgroup->processes, "jobs",
						      (json_int_t)cgroup->jobs, "busy_ns",
						      (json_int_t)cgroup->busy_ns, "estimated",
						      cgroup->estimated));
	return list;
}

void gp_text_cgroups(FILE *out, const struct gp_report *report)
{
	g_autoptr(GArray) cgroups = gp_sum_cgroups(report);
	struct gp_grid *grid;

	if (cgroups->len < 2)
		return;
	grid = gp_grid_new("<cgroup|processes|jobs|GPU ms|% of window");
	g_array_set_size(cgroups, MIN(cgroups->len, SHOWN_CGROUPS));
	gp_array_for_each(const struct gp_cgroup_report, cgroup, cgroups) {
		gp_grid_text(grid, "%s", cgroup->name);
		gp_grid_number(grid, 0, cgroup->processes);
		gp_grid_number(grid, 0, cgroup->jobs);
		gp_grid_text(grid, "%s%.2f", cgroup->estimated ? "~" : "", cgroup->busy_ns / 1e6);
		gp_grid_number(grid, 1, gp_window_pct(report, cgroup->busy_ns));
	}
	fputc('\n', out);
	gp_grid_print(grid, out);
}
