// SPDX-License-Identifier: GPL-2.0
/*
 * Qualcomm's Adreno, under Android's kgsl and under mainline's msm. Both tell of a job's queueing,
 * its hand-over and its retirement, and on all but old chips the last has the GPU's own times.
 */

#include "import/decoder.h"
#include "import/events/adreno_ticks.h"
#include "timeline/jobs.h"
#include "timeline/limits.h"

#define KGSL_DEVICE "kgsl-3d0"
#define MSM_DEVICE "msm0"
#define ENGINE "3d"

/* KGSL_DRAWOBJ_* */
#define KGSL_MARKER 0x2
#define KGSL_END_OF_FRAME 0x100
#define KGSL_SYNC 0x400

/* A kgsl job is a context and a timestamp, which is a count. An msm job has an id of its own. */
enum {
	OWNER,
	SEQNO,
	FLAG_BITS,
	FLAG_NAMES,
	TICKS = FLAG_BITS,
	START = FLAG_BITS,
	END,
	MHZ,
	RETIRED_BITS = MHZ,
	RETIRED_NAMES
};

#define JOB (GP_BIT(OWNER) | GP_BIT(SEQNO))

static const struct gp_field kgsl_queued_fields[] = {
	[OWNER] = { "id", GP_NUMBER, "ctx" },
	[SEQNO] = { "timestamp", GP_NUMBER, "ts" },
	[FLAG_BITS] = { "flags" },
	[FLAG_NAMES] = { "flags", GP_WORD },
	{},
};

static const struct gp_field kgsl_submitted_fields[] = {
	[OWNER] = { "id", GP_NUMBER, "ctx" },
	[SEQNO] = { "timestamp", GP_NUMBER, "ts" },
	[TICKS] = { "ticks" },
	{},
};

static const struct gp_field kgsl_retired_fields[] = {
	[OWNER] = { "id", GP_NUMBER, "ctx" },
	[SEQNO] = { "timestamp", GP_NUMBER, "ts" },
	[START] = { "start" },
	[END] = { "retire" },
	[RETIRED_BITS] = { "flags" },
	[RETIRED_NAMES] = { "flags", GP_WORD },
	{},
};

static const struct gp_field kgsl_wait_fields[] = {
	[OWNER] = { "id", GP_NUMBER, "ctx" },
	[SEQNO] = { "wait_ts", GP_NUMBER, "ts" },
	{},
};

static const struct gp_field msm_fields[] = {
	[OWNER] = { "pid" },
	[SEQNO] = { "id" },
	[TICKS] = { "ticks" },
	{},
};

static const struct gp_field msm_retired_fields[] = {
	[OWNER] = { "pid" },
	[SEQNO] = { "id" },
	[START] = { "start_ticks", GP_NUMBER, "start" },
	[END] = { "end_ticks", GP_NUMBER, "end" },
	[MHZ] = { "clock", GP_NUMBER, "mhz" },
	{},
};

static const struct gp_field level_fields[] = { { "freq" }, {} };
static const struct gp_field change_fields[] = { { "freq", GP_NUMBER, "new_freq" }, {} };

struct state {
	struct gp_adreno_clock clock;
	bool timed; /* some job has had ticks */
	bool clock_changes; /* msm_gpu_freq_change has been seen */
	uint64_t last_mhz;
	GHashTable *waits; /* pid -> struct gp_wait */
};

static bool is_msm(const struct gp_event *event)
{
	return *event->name == 'm';
}

static uint32_t device_of(struct gp_builder *builder, const struct gp_event *event)
{
	return gp_build_device(builder, gp_text_of(is_msm(event) ? MSM_DEVICE : KGSL_DEVICE));
}

static struct gp_job_key key_of(const struct gp_event *event)
{
	return (struct gp_job_key){ GP_JOBS_ADRENO, (uint32_t)event->field[OWNER].number,
				    (uint32_t)event->field[SEQNO].number };
}

static uint32_t msm_thread(struct gp_builder *builder, const struct gp_event *event)
{
	int32_t pid = event->field[OWNER].number;

	return pid == event->pid ? gp_event_thread(builder, event) :
				   gp_build_thread(builder, GP_TGID_UNSAID, pid, GP_NO_TEXT);
}

static struct gp_open_job *adopt(struct gp_builder *builder, const struct gp_event *event)
{
	struct gp_job_key key = key_of(event);
	struct gp_open_job *job = gp_job_adopt(builder, key, device_of(builder, event), key.a,
					       key.b, event->time_ns);

	if (is_msm(event))
		gp_build_job_row(builder, job->row)->thread = msm_thread(builder, event);
	return job;
}

/* A binary trace has the flags as bits, in @field. Text has their names, in the field after it. */
static bool has_flag(const struct gp_event *event, unsigned int field, uint32_t bit,
		     const char *name)
{
	return event->field[field].number & bit || gp_text_find(event->field[field + 1].text, name);
}

static void on_kgsl_queued(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_job_key key = key_of(event);
	struct gp_open_job *job;

	if (has_flag(event, FLAG_BITS, KGSL_END_OF_FRAME, "EOF"))
		gp_event_mark(builder, event, "swap", key.a, event->time_ns, GP_RANK_JOB_FLAG);
	/* A sync point is no work. A marker reaches the GPU only if it must wait its turn. */
	if (!key.b && has_flag(event, FLAG_BITS, KGSL_SYNC, "SYNC"))
		return;
	job = gp_job_queue(builder, key, device_of(builder, event), key.a, key.b,
			   gp_event_thread(builder, event), event->time_ns);
	job->uncounted = has_flag(event, FLAG_BITS, KGSL_MARKER, "MARKER") ||
			 has_flag(event, FLAG_BITS, KGSL_SYNC, "SYNC");
}

static void on_msm_queued(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_job_key key = key_of(event);

	gp_job_queue(builder, key, device_of(builder, event), key.a, key.b,
		     msm_thread(builder, event), event->time_ns);
}

static void on_sync(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	gp_adreno_tie(&((struct state *)data)->clock, event->field[TICKS].number, event->time_ns,
		      true);
}

/* The model's runs count only if no job turns out to have ticks. */
static void on_submitted(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_open_job *job = gp_job_find(builder, key_of(event)) ?: adopt(builder, event);

	on_sync(builder, state, event);
	gp_job_submit(builder, job,
		      gp_build_modelled_engine(builder, GP_WITNESS_DRIVER, job->device,
					       gp_text_of(ENGINE), 1, GPUPROF_ORDER_CONTEXT,
					       GPUPROF_RUN_ESTIMATE),
		      event->time_ns);
}

/* Takes a job from the model, and returns what each of its runs has. */
static struct gp_run take_job(struct gp_builder *builder, struct gp_open_job *job)
{
	struct gp_run run = {
		.job = job->row,
		.engine = gp_build_engine(builder, GP_WITNESS_HARDWARE, job->device,
					  gp_text_of(ENGINE), 1),
		.flags = job->model.flags & GPUPROF_RUN_WAIT_UNKNOWN,
	};

	if (gpuprof_model_holds(&job->model))
		gp_job_retract(builder, job);
	gp_job_forget(builder, job);
	return run;
}

/* msm works out each job's mean clock from its cycles. */
static void note_mean_clock(struct gp_builder *builder, struct state *state,
			    const struct gp_event *event, int64_t start_ns)
{
	uint64_t mhz = is_msm(event) ? event->field[MHZ].number : 0;

	if (!mhz || mhz > UINT32_MAX / 1000 || mhz == state->last_mhz || state->clock_changes)
		return;
	state->last_mhz = mhz;
	gp_build_named_clock(builder, MSM_DEVICE, GP_CLOCK_OF_GPU, MAX(start_ns, 0), mhz * 1000);
}

static void on_retired(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	uint64_t start = event->field[START].number, end = event->field[END].number;
	struct gp_open_job *job = gp_job_find(builder, key_of(event));
	int64_t since_ns = job && job->handed_over ? (int64_t)job->model.submit_ns : GP_NO_TIME;
	struct state *state = data;
	struct gp_run run;

	if (job && job->uncounted && !job->handed_over) {
		gp_job_forget(builder, job);
	} else if (gp_adreno_plausible(start, end,
				       since_ns == GP_NO_TIME ? GP_MAX_SPAN_NS * !!start :
								event->time_ns - since_ns)) {
		state->timed = true;
		gp_adreno_tie(&state->clock, end, event->time_ns, false);
		run = take_job(builder, job ?: adopt(builder, event));
		note_mean_clock(builder, state, event,
				gp_adreno_add_runs(builder, &state->clock, run, start, end));
	} else if (state->timed && since_ns != GP_NO_TIME) {
		run = take_job(builder, job);
		run.start_ns = MIN(since_ns, event->time_ns);
		run.end_ns = event->time_ns;
		gp_adreno_add_estimate(builder, &state->clock, run);
	} else if (job) {
		gp_job_complete(builder, job, event->time_ns);
	} else if (is_msm(event) || !has_flag(event, RETIRED_BITS, KGSL_MARKER, "MARKER")) {
		gp_build_stray(builder, device_of(builder, event), GP_STRAY_UNMATCHED,
			       event->time_ns);
	}
}

static void on_level(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	gp_build_named_clock(builder, KGSL_DEVICE, GP_CLOCK_OF_GPU, event->time_ns,
			     MIN(event->field[0].number / 1000, UINT32_MAX));
}

static void on_change(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	((struct state *)data)->clock_changes = true;
	gp_build_named_clock(builder, MSM_DEVICE, GP_CLOCK_OF_GPU, event->time_ns,
			     MIN(event->field[0].number, UINT32_MAX / 1000) * 1000);
}

static void on_wait(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	const struct gp_open_job *job = gp_job_find(builder, key_of(event));
	struct gp_wait wait = { event->time_ns, .thread = gp_event_thread(builder, event),
				.job = job ? job->row : GP_NO_ROW, .kind = GP_WAIT_FENCE };
	struct state *state = data;

	if (!state->waits)
		state->waits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_hash_table_insert(state->waits, GINT_TO_POINTER(event->pid),
			    g_memdup2(&wait, sizeof(wait)));
}

static void on_waited(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	GHashTable *waits = ((struct state *)data)->waits;
	struct gp_wait *wait = waits ? g_hash_table_lookup(waits, GINT_TO_POINTER(event->pid)) :
				       NULL;

	if (!wait)
		return;
	wait->end_ns = MAX(event->time_ns, wait->start_ns);
	gp_build_wait(builder, wait);
	g_hash_table_remove(waits, GINT_TO_POINTER(event->pid));
}

static void destroy(void *data)
{
	g_clear_pointer(&((struct state *)data)->waits, g_hash_table_unref);
}

const struct gp_decoder gp_adreno_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "adreno_cmdbatch_queued", on_kgsl_queued, kgsl_queued_fields, JOB },
			{ "adreno_cmdbatch_submitted", on_submitted, kgsl_submitted_fields, JOB },
			{ "adreno_cmdbatch_sync", on_sync, kgsl_submitted_fields },
			{ "adreno_cmdbatch_retired", on_retired, kgsl_retired_fields, JOB },
			{ "kgsl_pwrlevel", on_level, level_fields, 1 },
			{ "kgsl_waittimestamp_entry", on_wait, kgsl_wait_fields },
			{ "kgsl_waittimestamp_exit", on_waited },
			{ "msm_gpu_submit", on_msm_queued, msm_fields, JOB },
			{ "msm_gpu_submit_flush", on_submitted, msm_fields, JOB },
			{ "msm_gpu_submit_retired", on_retired, msm_retired_fields, JOB },
			{ "msm_gpu_freq_change", on_change, change_fields, 1 },
			{},
		},
	.state_size = sizeof(struct state),
	.destroy = destroy,
};
