/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_OUTPUT_CGROUPS_H
#define GP_OUTPUT_CGROUPS_H

#include <jansson.h>

#include "analysis/report.h"
#include "output/document.h"

json_t *gp_json_cgroups(const struct gp_report *report);
/* Prints nothing unless the work came from several cgroups. */
void gp_text_cgroups(struct gp_doc *doc, const struct gp_report *report);

#endif
