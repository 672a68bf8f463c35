// SPDX-License-Identifier: GPL-2.0
/* GPU time by cgroup, as JSON and as text. */
#include "output/cgroups.h"

#include "analysis/engines/cgroups.h"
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

void gp_text_cgroups(struct gp_doc *doc, const struct gp_report *report)
{
	g_autoptr(GArray) cgroups = gp_sum_cgroups(report);
	size_t total = cgroups->len;
	struct gp_grid *grid;

	if (total < 2)
		return;
	grid = gp_grid_new("<cgroup|processes|jobs|GPU ms|% of window");
	g_array_set_size(cgroups, gp_doc_rows(doc, total, SHOWN_CGROUPS));
	gp_array_for_each(const struct gp_cgroup_report, cgroup, cgroups) {
		gp_grid_text(grid, "%s", cgroup->name);
		gp_grid_number(grid, 0, cgroup->processes);
		gp_grid_number(grid, 0, cgroup->jobs);
		gp_grid_figure(grid, 2, cgroup->busy_ns / 1e6, cgroup->estimated);
		gp_grid_figure(grid, 1, gp_window_pct(report, cgroup->busy_ns), cgroup->estimated);
	}
	gp_doc_section(doc, "cgroups", "Cgroups");
	gp_doc_table(doc, grid);
	gp_doc_more(doc, total, SHOWN_CGROUPS, "cgroups");
}
