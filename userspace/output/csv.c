// SPDX-License-Identifier: GPL-2.0
/* The folder of --csv, and the raw rows in it. */

#include <errno.h>
#include <inttypes.h>

#include "analysis/engines/jobs.h"
#include "output/csv.h"
#include "util/array.h"
#include "util/error.h"
#include "util/outfile.h"
#include "util/text.h"

static void write_path(FILE *out, const struct gp_frame *frame)
{
	fprintf(out, ",%d,%s,", frame->late, gp_cause_name(frame->cause));
	gp_csv_text(out, frame->culprit.name, ',');
	/* The first cause is "unknown", which reads better last. */
	for (enum gp_cause cause = 1; cause <= GP_CAUSES; cause++)
		gp_csv_number(out, 6, frame->path_ns[cause % GP_CAUSES] / 1e6, ',');
	gp_csv_number(out, 0, frame->shown_ns ? frame->shown_ns > 0 : NAN, ',');
	gp_csv_number(out, 6,
		      frame->shown_ns > 0 ? (frame->shown_ns - frame->first_work_ns) / 1e6 : NAN,
		      ',');
	fprintf(out, "%d\n", frame->left_out);
}

static void write_frame(FILE *out, const struct gp_report *report,
			const struct gp_stream_report *stream, const struct gp_frame *frame)
{
	double busy_ns = gp_frame_busy_ns(stream, frame);

	gp_csv_text(out, stream->dev, ',');
	gp_csv_text(out, stream->source, ',');
	gp_csv_text(out, stream->label, ',');
	fprintf(out, "%d,", stream->tgid);
	gp_csv_text(out, stream->comm, ',');
	fprintf(out, "%u,%u,%" PRId64 ",%" PRId64 ",", stream->stream, frame->index,
		frame->start_ns, frame->end_ns);
	gp_csv_number(out, 6, (frame->end_ns - frame->start_ns) / 1e6, ',');
	gp_csv_number(out, 6, busy_ns / 1e6, ',');
	fprintf(out, "%u,", frame->jobs);
	gp_csv_number(out, 6, frame->wait_ns / 1e6, ',');
	gp_csv_number(out, 6, frame->latency_ns / 1e6, ',');
	gp_csv_number(out, 1, frame->load_pct, ',');
	gp_csv_text(out, gp_bound_name(frame->bound), ',');
	gp_csv_text(out, frame->engine == GP_NONE ? NULL : report->engines[frame->engine].label,
		    ',');
	fprintf(out, "%d", stream->estimated);
	for (size_t i = 0; i < report->n_engines; i++) {
		if (report->engines[i].used && isnan(busy_ns))
			fputc(',', out);
		else if (report->engines[i].used)
			fprintf(out, ",%.6f", gp_frame_engine_ns(stream, frame->index, i) / 1e6);
	}
	write_path(out, frame);
}

static void write_frames(FILE *out, const struct gp_report *report)
{
	fputs("dev,source,label,tgid,comm,stream,frame,start_ns,end_ns,frame_ms,gpu_busy_ms,jobs,",
	      out);
	fputs("wait_ms,latency_ms,load_pct,bound,engine,estimated", out);
	for (size_t i = 0; i < report->n_engines; i++) {
		g_autofree char *name = g_strconcat(report->engines[i].label, "_busy_ms", NULL);
		g_autofree char *field = gp_text_csv(name);

		if (report->engines[i].used)
			fprintf(out, ",%s", field);
	}
	fputs(",late,cause,culprit,", out);
	for (enum gp_cause cause = 1; cause <= GP_CAUSES; cause++)
		fprintf(out, "path_%s_ms,", gp_cause_name(cause % GP_CAUSES));
	fputs("shown,display_latency_ms,left_out\n", out);

	gp_array_for_each(const struct gp_stream_report, stream, report->streams) {
		for (size_t i = 0; i + 1 < stream->marks; i++)
			write_frame(out, report, stream, &stream->frames[i]);
	}
}

struct jobs_file {
	FILE *out;
	const struct gp_report *report;
};

static void write_job(const struct gp_job_report *job, void *data)
{
	const struct gp_report *report = ((struct jobs_file *)data)->report;
	const struct gp_run *last = job->last;
	const struct gp_engine_report *engine = &report->engines[last->engine];
	const struct gp_process *process = gp_process_of(report->timeline, last->thread);
	const struct gp_job *row = gp_job_of(report->timeline, last);
	bool measured = !(last->flags & GPUPROF_RUN_UNMEASURED);
	FILE *out = ((struct jobs_file *)data)->out;

	gp_csv_text(out, report->devices[engine->device].name, ',');
	gp_csv_text(out, engine->name, ',');
	fprintf(out, "%d,%d,", process->tgid, gp_thread_at(report->timeline, last->thread)->pid);
	gp_csv_text(out, gp_process_name(process), ',');
	fprintf(out, "%" PRIu64 ",%" PRIu64 ",%" PRId64 ",%" PRId64 ",%" PRId64 ",", row->ctx,
		row->seqno, row->queued_ns, job->first->start_ns, last->end_ns);
	gp_csv_number(out, 0, measured ? (double)job->run_ns : NAN, ',');
	gp_csv_number(out, 0, job->wait_ns, ',');
	gp_csv_number(out, 0, job->cycles, ',');
	fprintf(out, "%u,%u,%d,%d,", job->runs, job->preemptions, !!last->failed, job->estimated);
	if (job->stream) {
		gp_csv_text(out, job->stream->source, ',');
		fprintf(out, "%u,%zd\n", job->stream->stream, job->frame);
	} else {
		fputs(",,\n", out);
	}
}

static void write_jobs(FILE *out, const struct gp_report *report)
{
	struct jobs_file file = { out, report };

	fputs("dev,engine,tgid,pid,comm,ctx,seqno,queued_ns,start_ns,end_ns,run_ns,wait_ns,cycles,",
	      out);
	fputs("runs,preemptions,failed,estimated,source,stream,frame\n", out);
	gp_visit_jobs(report, write_job, &file);
}

static const struct {
	const char *name;
	void (*write)(FILE *out, const struct gp_report *report);
	bool (*wanted)(const struct gp_report *report); /* NULL for always */
} files[] = {
	{ "frames.csv", write_frames },
	{ "jobs.csv", write_jobs },
	{ "result.csv", gp_csv_result },
	{ "series.csv", gp_csv_bins, gp_csv_has_bins },
	{ "series_frames.csv", gp_csv_series_frames, gp_csv_has_series_frames },
};

bool gp_write_csv(const char *dir, const struct gp_report *report, GError **error)
{
	struct gp_outfile *outfiles[G_N_ELEMENTS(files)] = {};
	bool ok = true;

	if (g_mkdir_with_parents(dir, 0777))
		return gp_fail(error, "cannot make the folder %s: %s", dir, g_strerror(errno));

	/* No earlier file is replaced until all the new ones are whole. */
	for (size_t i = 0; ok && i < G_N_ELEMENTS(files); i++) {
		g_autofree char *path = g_build_filename(dir, files[i].name, NULL);

		if (files[i].wanted && !files[i].wanted(report))
			continue;
		outfiles[i] = gp_outfile_open(path, error);
		if (outfiles[i])
			files[i].write(outfiles[i]->stream, report);
		ok = outfiles[i] && gp_outfile_flush(outfiles[i], error);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		if (ok && outfiles[i])
			ok = gp_outfile_commit(outfiles[i], error);
		else
			gp_outfile_discard(outfiles[i]);
	}
	return ok;
}
