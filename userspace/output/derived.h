/* SPDX-License-Identifier: GPL-2.0 */
/* Counters, expressions, headroom and advice, as parts of each output. */
#ifndef GP_OUTPUT_DERIVED_H
#define GP_OUTPUT_DERIVED_H

#include "analysis/counters/derived.h"
#include "output/output.h"

void gp_text_derived(FILE *out, const struct gp_report *report);

/* Adds to the report's object, whose devices must be in it already. */
void gp_json_add_derived(json_t *json, const struct gp_report *report);

/* series.csv has a row for each bin, and series_frames.csv for each frame of the main stream. */
bool gp_csv_has_bins(const struct gp_report *report);
void gp_csv_bins(FILE *out, const struct gp_report *report);
bool gp_csv_has_series_frames(const struct gp_report *report);
void gp_csv_series_frames(FILE *out, const struct gp_report *report);

#endif
