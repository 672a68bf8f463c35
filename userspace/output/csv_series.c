// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "output/csv.h"
#include "util/text.h"

bool gp_csv_has_bins(const struct gp_report *report)
{
	return report->bin_count;
}

bool gp_csv_has_series_frames(const struct gp_report *report)
{
	return report->series->len && report->frame_count;
}

static void write_names(FILE *out, const GPtrArray *list)
{
	for (size_t i = 0; i < list->len; i++) {
		g_autofree char *name = gp_text_csv(((struct gp_series *)list->pdata[i])->name);

		fprintf(out, ",%s", name);
	}
}

static void write_values(FILE *out, const GPtrArray *list, size_t row, bool per_frame)
{
	for (size_t i = 0; i < list->len; i++) {
		const struct gp_series *series = list->pdata[i];
		double value = per_frame ? series->frames[row] : series->bins[row];

		fputc(',', out);
		if (!isnan(value))
			fprintf(out, "%.12g", value);
	}
}

void gp_csv_bins(FILE *out, const struct gp_report *report)
{
	fputs("bin,start_ns,end_ns", out);
	write_names(out, report->series);
	write_names(out, report->counters);
	for (size_t i = 0; i < report->bin_count; i++) {
		int64_t start_ns = report->start_ns + (int64_t)i * report->bin_ns;

		fprintf(out, "\n%zu,%" PRId64 ",%" PRId64, i, start_ns,
			start_ns + MIN(report->bin_ns, report->end_ns - start_ns));
		write_values(out, report->series, i, false);
		write_values(out, report->counters, i, false);
	}
	fputc('\n', out);
}

void gp_csv_series_frames(FILE *out, const struct gp_report *report)
{
	fputs("frame,start_ns,end_ns", out);
	write_names(out, report->series);
	for (size_t i = 0; i < report->frame_count; i++) {
		fprintf(out, "\n%zu,%" PRId64 ",%" PRId64, i, report->marks_ns[i],
			report->marks_ns[i + 1]);
		write_values(out, report->series, i, true);
	}
	fputc('\n', out);
}
