/* SPDX-License-Identifier: GPL-2.0 */
/* A report's gauges, in the text and in the JSON. Neither adds anything if there are none. */
#ifndef GP_OUTPUT_GAUGES_H
#define GP_OUTPUT_GAUGES_H

#include "analysis/report.h"
#include "output/document.h"

void gp_text_gauges(struct gp_doc *doc, const struct gp_report *report);
void gp_json_add_gauges(json_t *json, const struct gp_report *report);

#endif
