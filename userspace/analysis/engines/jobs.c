// SPDX-License-Identifier: GPL-2.0
#include "analysis/engines/jobs.h"
#include "analysis/frames/owners.h"
#include "analysis/steps.h"

static void add_run(const struct gp_report *report, struct gp_job_report *job,
		    const struct gp_run *run)
{
	if (!job->runs++) {
		job->first = run;
		job->wait_ns =
			gp_run_has_wait(run) ?
				(double)(run->start_ns - gp_queued_ns(report->timeline, run)) :
				NAN;
	}
	job->last = run;
	job->preemptions += !!(run->flags & GPUPROF_RUN_PREEMPTED);
	job->estimated |= run->flags & GPUPROF_RUN_ESTIMATE;
	job->run_ns += run->end_ns - run->start_ns;
	job->cycles += gp_run_cycles(report, run, run->start_ns, run->end_ns);
}

void gp_visit_jobs(const struct gp_report *report,
		   void (*visit)(const struct gp_job_report *job, void *data), void *data)
{
	g_autoptr(GHashTable) unfinished = g_hash_table_new_full(NULL, NULL, NULL, g_free);

	gp_array_for_each(struct gp_run, run, report->timeline->runs) {
		struct gp_job_report job = {}, *earlier = NULL;
		void *key = GUINT_TO_POINTER(run->job);
		int64_t from_ns, to_ns;

		if (run->flags & GPUPROF_RUN_CONTINUED)
			earlier = g_hash_table_lookup(unfinished, key);
		if (earlier) {
			job = *earlier;
			g_hash_table_remove(unfinished, key);
		}
		add_run(report, &job, run);

		if (run->flags & GPUPROF_RUN_ACTIVITY)
			continue;
		if (run->flags & GPUPROF_RUN_PARTIAL) {
			g_hash_table_insert(unfinished, key, g_memdup2(&job, sizeof(job)));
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
