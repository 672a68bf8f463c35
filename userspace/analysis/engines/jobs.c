// SPDX-License-Identifier: GPL-2.0
#include "analysis/engines/jobs.h"
#include "analysis/frames/owners.h"
#include "analysis/steps.h"

static unsigned int hash_job(const void *key)
{
	const struct gp_run *run = key;

	return run->ctx * 31 + run->seqno + run->task * 1021;
}

/* A preempted job may go on at another engine. */
static gboolean same_job(const void *a, const void *b)
{
	const struct gp_run *x = a, *y = b;

	return x->ctx == y->ctx && x->seqno == y->seqno && x->task == y->task;
}

static void add_run(const struct gp_report *report, struct gp_job *job, const struct gp_run *run)
{
	if (!job->runs++) {
		job->first = run;
		job->wait_ns = gp_run_has_wait(run) ? (double)(run->start_ns - run->queued_ns) :
						      NAN;
	}
	job->last = run;
	job->preemptions += !!(run->flags & GPUPROF_RUN_PREEMPTED);
	job->estimated |= run->flags & GPUPROF_RUN_ESTIMATE;
	job->run_ns += run->end_ns - run->start_ns;
	job->cycles += gp_run_cycles(report, run, run->start_ns, run->end_ns);
}

void gp_visit_jobs(const struct gp_report *report,
		   void (*visit)(const struct gp_job *job, void *data), void *data)
{
	g_autoptr(GHashTable) unfinished = g_hash_table_new_full(hash_job, same_job, NULL, g_free);

	gp_array_for_each(struct gp_run, run, report->timeline->runs) {
		struct gp_job job = {}, *earlier = NULL;
		int64_t from_ns, to_ns;

		if (run->flags & GPUPROF_RUN_CONTINUED)
			earlier = g_hash_table_lookup(unfinished, run);
		if (earlier) {
			job = *earlier;
			g_hash_table_remove(unfinished, run);
		}
		add_run(report, &job, run);

		if (run->flags & GPUPROF_RUN_PARTIAL) {
			g_hash_table_insert(unfinished, run, g_memdup2(&job, sizeof(job)));
		} else if (gp_run_clip(report, run, &from_ns, &to_ns) &&
			   gp_run_ends_job(report, run)) {
			job.cycles = job.cycles ?: NAN;
			/* Engines are summed before there are streams. */
			if (report->owners)
				job.stream = gp_run_stream(report, run, &job.frame);
			visit(&job, data);
		}
	}
}
