/* SPDX-License-Identifier: GPL-2.0 */
/* The files of --csv. */
#ifndef GP_OUTPUT_CSV_H
#define GP_OUTPUT_CSV_H

#include "output/output.h"

/* Each writes a field and then @end, a comma or a newline. NULL and NAN are empty fields. */
void gp_csv_text(FILE *out, const char *text, char end);
void gp_csv_number(FILE *out, int decimals, double value, char end);

void gp_csv_result(FILE *out, const struct gp_report *report);

/* series.csv has a row for each bin, and series_frames.csv for each frame of the main stream. */
bool gp_csv_has_bins(const struct gp_report *report);
void gp_csv_bins(FILE *out, const struct gp_report *report);
bool gp_csv_has_series_frames(const struct gp_report *report);
void gp_csv_series_frames(FILE *out, const struct gp_report *report);

#endif
