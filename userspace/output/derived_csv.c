// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "output/csv.h"
#include "output/derived.h"
#include "util/text.h"

bool gp_csv_has_bins(const struct gp_report *report)
{
	return report->derived && report->derived->bin_count;
}

bool gp_csv_has_series_frames(const struct gp_report *report)
{
	return report->derived && report->derived->series->len && report->derived->frame_count;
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
	const struct gp_derived *derived = report->derived;

	fputs("bin,start_ns,end_ns", out);
	write_names(out, derived->series);
	write_names(out, derived->counters);
	for (size_t i = 0; i < derived->bin_count; i++) {
		int64_t start_ns = derived->start_ns + (int64_t)i * derived->bin_ns;

		fprintf(out, "\n%zu,%" PRId64 ",%" PRId64, i, start_ns,
			start_ns + MIN(derived->bin_ns, report->end_ns - start_ns));
		write_values(out, derived->series, i, false);
		write_values(out, derived->counters, i, false);
	}
	fputc('\n', out);
}

void gp_csv_series_frames(FILE *out, const struct gp_report *report)
{
	const struct gp_derived *derived = report->derived;

	fputs("frame,start_ns,end_ns", out);
	write_names(out, derived->series);
	for (size_t i = 0; i < derived->frame_count; i++) {
		fprintf(out, "\n%zu,%" PRId64 ",%" PRId64, i, derived->marks_ns[i],
			derived->marks_ns[i + 1]);
		write_values(out, derived->series, i, true);
	}
	fputc('\n', out);
}
