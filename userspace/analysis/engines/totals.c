// SPDX-License-Identifier: GPL-2.0
/* Sums runs per engine and per process. */

#include "analysis/engines/jobs.h"
#include "analysis/engines/lanes.h"
#include "analysis/steps.h"

/* Shares are printed to this. */
#define VISIBLE_PCT 0.1

struct mean {
	double sum;
	uint64_t count;
};

struct engine_sums {
	struct gp_lanes lanes;
	struct mean wait;
	struct mean run;
	int64_t max_run_ns;
	const struct gp_run *last_guessed;
};

struct process_sums {
	struct gp_process_report report;
	struct mean wait;
};

static void mean_add(struct mean *mean, double value)
{
	mean->sum += value;
	mean->count++;
}

/* A job's wait counts where its first run starts. */
static bool wait_counts(const struct gp_report *report, const struct gp_run *run)
{
	return gp_run_has_wait(run) && run->start_ns >= report->start_ns;
}

/* Whether @run's job was there before an earlier run of another process had ended. */
static bool contended(const struct gp_timeline *timeline, const struct gp_run *earlier,
		      const struct gp_run *run)
{
	return earlier && gp_queued_ns(timeline, run) < earlier->end_ns &&
	       gp_process_of(timeline, run->thread) != gp_process_of(timeline, earlier->thread);
}

static void add_to_engine(struct gp_report *report, struct engine_sums *sums,
			  const struct gp_run *run, int64_t from_ns, int64_t to_ns)
{
	struct gp_engine_report *engine = &report->engines[run->engine];

	engine->used = true;
	engine->busy_ns += to_ns - from_ns;
	if (run->flags & GPUPROF_RUN_ESTIMATE) {
		engine->estimated = true;
		engine->estimated_ns += to_ns - from_ns;
	}
	engine->activity |= run->flags & GPUPROF_RUN_ACTIVITY;
	if (engine->activity || !engine->width_known)
		gp_lanes_add(&sums->lanes, engine->activity ? 1 : GPUPROF_MAX_WIDTH, from_ns,
			     to_ns);

	if (gp_run_ends_job(report, run)) {
		engine->jobs++;
		engine->errors += !!run->failed;
		engine->unmeasured += !!(run->flags & GPUPROF_RUN_UNMEASURED);
	}
	if (run->flags & GPUPROF_RUN_PREEMPTED && run->end_ns <= report->end_ns)
		engine->preemptions++;
	if (wait_counts(report, run)) {
		mean_add(&sums->wait, run->start_ns - gp_queued_ns(report->timeline, run));
		engine->max_wait_ns = MAX(engine->max_wait_ns,
					  run->start_ns - gp_queued_ns(report->timeline, run));
	}
}

static void add_job(struct engine_sums *sums, const struct gp_run *last, int64_t run_ns)
{
	if (last->flags & GPUPROF_RUN_UNMEASURED)
		return;
	mean_add(&sums[last->engine].run, run_ns);
	sums[last->engine].max_run_ns = MAX(sums[last->engine].max_run_ns, run_ns);
}

static void add_joined_job(const struct gp_job_report *job, void *sums)
{
	if (job->last->flags & GPUPROF_RUN_CONTINUED)
		add_job(sums, job->last, job->run_ns);
}

static void finish_engine(struct gp_report *report, struct gp_engine_report *engine,
			  const struct engine_sums *sums)
{
	struct gp_device_report *device = &report->devices[engine->device];

	/* Processes can be active at once, and the GPU is busy only once. */
	if (engine->activity)
		engine->busy_ns = sums->lanes.busy_ns;
	if (engine->activity || !engine->width_known)
		engine->width = MAX(sums->lanes.used, 1);

	engine->busy_pct = gp_window_pct(report, (double)engine->busy_ns / engine->width);
	/* Moving runs to the trace's clock can make neighbours overlap by nanoseconds. */
	if (engine->busy_pct > 100)
		engine->busy_pct = 100;
	if (engine->unmeasured && !engine->busy_ns)
		engine->busy_pct = NAN;
	engine->mean_run_ns = gp_ratio(sums->run.sum, sums->run.count);
	engine->mean_wait_ns = gp_ratio(sums->wait.sum, sums->wait.count);
	engine->wait_ns = sums->wait.count ? sums->wait.sum : NAN;
	engine->max_run_ns = sums->run.count ? (double)sums->max_run_ns : NAN;
	if (!sums->wait.count)
		engine->max_wait_ns = NAN;
	device->estimated |= gp_window_pct(report, engine->estimated_ns) >= VISIBLE_PCT;
	device->used |= engine->used;
	device->shown |= engine->used;
	device->jobs += engine->jobs;
}

static struct gp_engine_share *share_of(GArray *shares, unsigned int engine)
{
	struct gp_engine_share new_share = { .engine = engine };

	gp_array_for_each(struct gp_engine_share, share, shares) {
		if (share->engine == engine)
			return share;
	}
	g_array_append_val(shares, new_share);
	return &g_array_index(shares, struct gp_engine_share, shares->len - 1);
}

static void add_to_process(const struct gp_report *report, struct process_sums *sums,
			   const struct gp_run *run, int64_t busy_ns)
{
	struct gp_process_report *process = &sums->report;
	struct gp_engine_share *share = share_of(process->engines, run->engine);
	bool job = gp_run_ends_job(report, run);

	process->jobs += job;
	process->busy_ns += busy_ns;
	process->estimated |= run->flags & GPUPROF_RUN_ESTIMATE;
	share->jobs += job;
	share->busy_ns += busy_ns;
	if (wait_counts(report, run))
		mean_add(&sums->wait, run->start_ns - gp_queued_ns(report->timeline, run));
}

static void start_process(const struct gp_report *report, struct gp_process_report *process,
			  uint32_t row)
{
	process->row = row;
	process->tgid = gp_process_at(report->timeline, row)->tgid;
	process->comm = gp_process_name(gp_process_at(report->timeline, row));
	process->engines = g_array_new(FALSE, FALSE, sizeof(struct gp_engine_share));
}

int gp_compare_shares(const void *a, const void *b)
{
	const struct gp_engine_share *x = a, *y = b;

	return GP_COMPARE(y->busy_ns, x->busy_ns) ?: GP_COMPARE(x->engine, y->engine);
}

static int compare_processes(const void *a, const void *b)
{
	const struct gp_process_report *x = a, *y = b;

	return GP_COMPARE(y->busy_ns, x->busy_ns)   ?:
		       GP_COMPARE(x->tgid, y->tgid) ?:
						      strcmp(x->comm, y->comm);
}

static void finish_process(struct gp_report *report, struct process_sums *sums)
{
	sums->report.mean_wait_ns = gp_ratio(sums->wait.sum, sums->wait.count);
	g_array_sort(sums->report.engines, gp_compare_shares);
	g_array_append_val(report->processes, sums->report);
}

static void name_engines(struct gp_report *report)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) twice = g_hash_table_new(g_str_hash, g_str_equal);
	struct gp_engine_report *engine = report->engines;

	gp_array_for_each(const struct gp_engine, recorded, report->timeline->engines) {
		if (!g_hash_table_add(seen, recorded->name))
			g_hash_table_add(twice, recorded->name);
	}
	gp_array_for_each(const struct gp_engine, recorded, report->timeline->engines) {
		const char *dev = report->devices[recorded->device].name;

		*engine++ = (struct gp_engine_report){
			.name = recorded->name,
			.label = g_hash_table_contains(twice, recorded->name) ?
					 g_strjoin("/", dev, recorded->name, NULL) :
					 g_strdup(recorded->name),
			.role = gp_engine_kind(recorded->name).role,
			.device = recorded->device,
			.width = recorded->width,
			.width_known = recorded->width,
			.stalled_on = GP_NONE,
		};
	}
}

/* Counted apart from the cycles, so that the report can say how much rests on a guess. */
static void note_assumed_clock(struct gp_device_report *device, const struct gp_run *run,
			       int64_t from_ns, int64_t to_ns)
{
	int64_t known_ns;

	if (run->cycles || !device->clock_steps->len)
		return;
	known_ns = g_array_index(device->clock_steps, struct gp_clock_step, 0).time_ns;
	device->assumed_clock_ns += MAX(MIN(to_ns, known_ns) - from_ns, 0);
}

static void sum_stalls(struct gp_report *report)
{
	const struct gp_timeline *timeline = report->timeline;
	g_autofree int64_t *on_ns = g_new0(int64_t, report->n_engines * report->n_engines);

	gp_array_for_each(const struct gp_stall, stall, timeline->stalls) {
		int64_t ns = MIN(stall->end_ns, report->end_ns) -
			     MAX(stall->start_ns, report->start_ns);
		struct gp_engine_report *engine = &report->engines[stall->engine];
		int64_t *row = &on_ns[stall->engine * report->n_engines];

		if (ns <= 0 ||
		    (stall->job != GP_NO_ROW &&
		     !report->thread_in_scope
			      [g_array_index(timeline->jobs, struct gp_job, stall->job).thread]))
			continue;
		engine->used = true;
		engine->stalled_ns += ns;
		if (stall->on_engine < 0)
			continue;
		row[stall->on_engine] += ns;
		if (engine->stalled_on == GP_NONE ||
		    row[stall->on_engine] > row[engine->stalled_on])
			engine->stalled_on = stall->on_engine;
	}
}

void gp_sum_runs(struct gp_report *report)
{
	g_autofree struct process_sums *processes = NULL;
	g_autofree struct engine_sums *sums = NULL;
	bool any_continued = false;

	processes = g_new0(struct process_sums, report->timeline->processes->len);
	sums = g_new0(struct engine_sums, report->n_engines);
	name_engines(report);

	gp_array_for_each(const struct gp_run, run, report->timeline->runs) {
		struct gp_engine_report *engine = &report->engines[run->engine];
		uint32_t row = gp_thread_at(report->timeline, run->thread)->process;
		struct process_sums *process = &processes[row];
		int64_t from_ns, to_ns;
		double cycles;

		/* The rival may be out of scope. */
		if (run->flags & GPUPROF_RUN_GUESSED) {
			engine->shares_guessed |= contended(report->timeline,
							    sums[run->engine].last_guessed, run);
			sums[run->engine].last_guessed = run;
		}
		if (!gp_run_clip(report, run, &from_ns, &to_ns))
			continue;
		if (!process->report.engines)
			start_process(report, &process->report, row);
		add_to_engine(report, &sums[run->engine], run, from_ns, to_ns);
		add_to_process(report, process, run, to_ns - from_ns);
		if (run->flags & GPUPROF_RUN_CONTINUED)
			any_continued = true;
		else if (gp_run_ends_job(report, run))
			add_job(sums, run, run->end_ns - run->start_ns);

		cycles = gp_run_cycles(report, run, from_ns, to_ns);
		engine->cycles += cycles;
		process->report.cycles += cycles;
		note_assumed_clock(&report->devices[engine->device], run, from_ns, to_ns);
	}

	sum_stalls(report);
	if (any_continued)
		gp_visit_jobs(report, add_joined_job, sums);
	for (size_t i = 0; i < report->n_engines; i++)
		finish_engine(report, &report->engines[i], &sums[i]);
	for (size_t i = 0; i < report->timeline->processes->len; i++)
		if (processes[i].report.engines)
			finish_process(report, &processes[i]);
	g_array_sort(report->processes, compare_processes);

	/* Empty runs need no clock, but to have only those tells nothing of it. */
	for (size_t i = 0; i < report->n_engines; i++)
		report->engines[i].cycles = report->engines[i].cycles ?: NAN;
	gp_array_for_each(struct gp_process_report, process, report->processes)
		process->cycles = process->cycles ?: NAN;
}
