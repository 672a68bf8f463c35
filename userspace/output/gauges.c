// SPDX-License-Identifier: GPL-2.0
#include "output/gauges.h"

#include "analysis/counters/gauges.h"
#include "util/array.h"

void gp_text_gauges(struct gp_doc *doc, const struct gp_report *report)
{
	struct gp_grid *grid;

	if (!report->gauges->len)
		return;
	grid = gp_grid_new("<counter|<unit|samples|mean|min|max");
	gp_array_for_each(const struct gp_gauge_report, gauge, report->gauges) {
		gp_grid_text(grid, "%s", gauge->name);
		gp_grid_text(grid, "%s", gauge->unit ?: "");
		gp_grid_number(grid, 0, gauge->samples);
		gp_grid_text(grid, "%.4g", gauge->mean);
		gp_grid_text(grid, "%.4g", gauge->min);
		gp_grid_text(grid, "%.4g", gauge->max);
	}
	gp_doc_section(doc, "gauges", "GPU counters, as the phone names them");
	gp_doc_table(doc, grid);
}

void gp_json_add_gauges(json_t *json, const struct gp_report *report)
{
	json_t *list;

	if (!report->gauges->len)
		return;
	list = json_array();
	gp_array_for_each(const struct gp_gauge_report, gauge, report->gauges)
		json_array_append_new(list, json_pack("{so,so,sI,so,so,so}", "name",
						      gp_json_text(gauge->name), "unit",
						      gp_json_text(gauge->unit), "samples",
						      (json_int_t)gauge->samples, "mean",
						      gp_json_real(gauge->mean), "min",
						      gp_json_real(gauge->min), "max",
						      gp_json_real(gauge->max)));
	json_object_set_new(json, "gpu_counters", list);
}
