/* SPDX-License-Identifier: GPL-2.0 */
/* The forms of a report. Write errors are left in the stream, for gp_outfile_commit() to find. */
#ifndef GP_OUTPUT_H
#define GP_OUTPUT_H

#include <stdio.h>

#include "analysis/report.h"
#include "output/document.h"
#include "timeline/media.h"
#include "util/json.h"

/* The object that --json prints. */
json_t *gp_report_json(const struct gp_report *report);

/* A part of gp_report_json(), whose devices must be in @json already. */
void gp_json_add_counters(json_t *json, const struct gp_report *report);

/* What the text and the page say. */
struct gp_doc *gp_report_document(const struct gp_report *report, enum gp_doc_medium medium);
/* Without @details it is about a screen long. */
void gp_write_text(FILE *out, const struct gp_report *report, bool details);
bool gp_write_csv(const char *dir, const struct gp_report *report, GError **error);

/* RawPerfData.csv and Report.csv, in the folder of the name @dir. */
bool gp_write_media_csv(const struct gp_media *media, const void *dir, GError **error);

#endif
