/* SPDX-License-Identifier: GPL-2.0 */
/* The forms of a comparison, and the checks' results. */
#ifndef GP_OUTPUT_COMPARISON_H
#define GP_OUTPUT_COMPARISON_H

#include "analysis/compare/comparison.h"
#include "output/document.h"

/* @names are the two sides as the user gave them. */
struct gp_doc *gp_comparison_document(const struct gp_comparison *comparison,
				      char *const names[GP_SIDES], enum gp_doc_medium medium);
json_t *gp_comparison_json(const struct gp_comparison *comparison);

/* @checks are struct gp_check. */
void gp_json_add_checks(json_t *json, const GPtrArray *checks);

#endif
