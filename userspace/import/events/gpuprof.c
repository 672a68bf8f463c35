// SPDX-License-Identifier: GPL-2.0
/* The module's own events. Their runs come ready made, on the monotonic clock. */

#include "import/jobs.h"
#include "import/placement.h"
#include "import/events/table.h"
#include "timeline/limits.h"

enum {
	DEV,
	CTX,
	SEQNO,
	ENGINE,
	TGID,
	PID,
	WIDTH,
	ERROR,
	FLAGS,
	END_NS,
	LATE_NS,
	RUN_NS,
	WAIT_NS,
	CYCLES,
	COMM,
};

enum {
	DROP_REASON = SEQNO + 1
};
enum {
	FRAME_SOURCE = DEV + 1,
	FRAME_STREAM,
	FRAME_TGID,
	FRAME_PID,
	FRAME_COMM
};
enum {
	FREQ_KHZ = DEV + 1,
	FREQ_MAX_KHZ,
	FREQ_TOP_KHZ
};

static const struct gp_field submit_fields[] = {
	[DEV] = { "dev", GP_WORD },
	[CTX] = { "ctx" },
	[SEQNO] = { "seqno" },
	{},
};

static const struct gp_field drop_fields[] = {
	[DEV] = { "dev", GP_WORD },
	[CTX] = { "ctx" },
	[SEQNO] = { "seqno" },
	[DROP_REASON] = { "reason", GP_WORD },
	{},
};

static const struct gp_field complete_fields[] = {
	[DEV] = { "dev", GP_WORD },   [CTX] = { "ctx" },
	[SEQNO] = { "seqno" },	      [ENGINE] = { "engine", GP_WORD },
	[TGID] = { "tgid" },	      [PID] = { "pid" },
	[WIDTH] = { "width" },	      [ERROR] = { "error" },
	[FLAGS] = { "flags" },	      [END_NS] = { "end_ns" },
	[LATE_NS] = { "late_ns" },    [RUN_NS] = { "run_ns" },
	[WAIT_NS] = { "wait_ns" },    [CYCLES] = { "cycles" },
	[COMM] = { "comm", GP_REST }, {},
};

static const struct gp_field frame_fields[] = {
	[DEV] = { "dev", GP_WORD },
	[FRAME_SOURCE] = { "source", GP_WORD },
	[FRAME_STREAM] = { "stream" },
	[FRAME_TGID] = { "tgid" },
	[FRAME_PID] = { "pid" },
	[FRAME_COMM] = { "comm", GP_REST },
	{},
};

static const struct gp_field freq_fields[] = {
	[DEV] = { "dev", GP_WORD },
	[FREQ_KHZ] = { "khz" },
	[FREQ_MAX_KHZ] = { "max_khz" },
	[FREQ_TOP_KHZ] = { "top_khz" },
	{},
};

struct state {
	struct gp_placement placement;
	bool own_engine[GP_MAX_ENGINES];
	bool has_runs;
};

static struct gp_job_key key_of(const struct gp_event *event, uint32_t device)
{
	return (struct gp_job_key){ GP_JOBS_GPUPROF | device << 8, event->field[CTX].number,
				    event->field[SEQNO].number };
}

/* Jobs are followed only to count the unfinished, and to join a job's runs. No model holds them. */
static struct gp_job *follow(struct gp_decode *decode, const struct gp_event *event,
			     uint32_t device)
{
	struct gp_job_key key = key_of(event, device);
	struct gp_job *job = gp_job_find(decode, key);

	if (!job) {
		job = gp_job_adopt(decode, key, device, key.a, key.b, event->time_ns);
		job->handed_over = true;
		job->model.submit_ns = event->time_ns;
	}
	return job;
}

static void on_submit(struct gp_decode *decode, void *data, const struct gp_event *event)
{
	follow(decode, event, gp_decode_device(decode, event->field[DEV].text));
}

static void on_drop(struct gp_decode *decode, void *data, const struct gp_event *event)
{
	uint32_t device = gp_decode_device(decode, event->field[DEV].text);
	struct gp_job *job = gp_job_find(decode, key_of(event, device));
	bool cancelled = gp_text_is(event->field[DROP_REASON].text, "cancelled");

	if (job)
		gp_job_forget(decode, job);
	gp_decode_stray(decode, device, cancelled ? GP_STRAY_CANCELLED : GP_STRAY_DROPPED,
			event->time_ns);
}

/* wait_ns leads back from the job's first run, which a later one must look up. */
static void set_queued(struct gp_decode *decode, const struct gp_event *event, uint32_t device,
		       struct gp_run *run)
{
	struct gp_job *job = gp_job_find(decode, key_of(event, device));

	run->queued_ns = run->start_ns;
	if (!(run->flags & (GPUPROF_RUN_CONTINUED | GPUPROF_RUN_WAIT_UNKNOWN)))
		run->queued_ns -= event->field[WAIT_NS].number;
	else if (run->flags & GPUPROF_RUN_CONTINUED && job &&
		 job->model.flags & GPUPROF_RUN_CONTINUED)
		run->queued_ns = MIN((int64_t)job->model.queued_ns, run->start_ns);
	else
		run->flags |= GPUPROF_RUN_WAIT_UNKNOWN;

	if (run->flags & GPUPROF_RUN_ACTIVITY)
		return;
	if (run->flags & GPUPROF_RUN_PARTIAL) {
		job = follow(decode, event, device);
		job->model.queued_ns = run->queued_ns;
		job->model.flags |= GPUPROF_RUN_CONTINUED;
	} else if (job) {
		gp_job_forget(decode, job);
	}
}

static void on_complete(struct gp_decode *decode, void *data, const struct gp_event *event)
{
	const struct gp_value *field = event->field;
	uint32_t device = gp_decode_device(decode, field[DEV].text);
	struct state *state = data;
	struct gp_run run = {
		.end_ns = field[END_NS].number,
		.start_ns = field[END_NS].number - field[RUN_NS].number,
		.cycles = field[CYCLES].number,
		.ctx = field[CTX].number,
		.seqno = field[SEQNO].number,
		.flags = field[FLAGS].number,
		.failed = (int32_t)field[ERROR].number != 0,
	};

	if (field[END_NS].number > GP_MAX_TIME_NS || field[RUN_NS].number > GP_MAX_SPAN_NS ||
	    field[WAIT_NS].number > GP_MAX_SPAN_NS || field[LATE_NS].number > GP_MAX_SPAN_NS) {
		gp_decode_fail(decode, "it is damaged: a job's times are out of range");
		return;
	}
	run.engine = gp_decode_engine(decode, device, field[ENGINE].text,
				      gp_event_has(event, WIDTH) ? field[WIDTH].number : 1);
	run.task = gp_decode_task(decode,
				  gp_event_has(event, TGID) ? (int32_t)field[TGID].number :
							      GPUPROF_TGID_UNKNOWN,
				  field[PID].number, field[COMM].text);
	set_queued(decode, event, device, &run);
	gp_placement_observe(&state->placement, gp_decode_timeline(decode)->runs, run.end_ns,
			     event->time_ns - (int64_t)field[LATE_NS].number);
	gp_decode_run(decode, &run);
	state->own_engine[run.engine] = true;
	state->has_runs = true;
}

static void on_frame(struct gp_decode *decode, void *data, const struct gp_event *event)
{
	const struct gp_value *field = event->field;
	struct gp_mark mark = { event->time_ns, event->time_ns };
	char source[GP_MAX_NAME_BYTES + 1] = {};
	struct gp_stream stream = {
		.source = source,
		.device = gp_decode_device(decode, field[DEV].text),
		.tgid = field[FRAME_TGID].number,
		.stream = field[FRAME_STREAM].number,
		.display = gp_text_is(field[FRAME_SOURCE].text, "flip"),
	};

	memcpy(source, field[FRAME_SOURCE].text.at,
	       MIN(field[FRAME_SOURCE].text.length, GP_MAX_NAME_BYTES));
	mark.task = gp_decode_task(decode, stream.tgid, field[FRAME_PID].number,
				   field[FRAME_COMM].text);
	mark.stream = gp_decode_stream(decode, &stream);
	gp_decode_mark(decode, &mark);
}

static void on_freq(struct gp_decode *decode, void *data, const struct gp_event *event)
{
	struct gp_clock_sample sample = {
		.time_ns = event->time_ns,
		.khz = event->field[FREQ_KHZ].number,
		.max_khz = event->field[FREQ_MAX_KHZ].number,
		.top_khz = event->field[FREQ_TOP_KHZ].number,
		.device = gp_decode_device(decode, event->field[DEV].text),
	};

	gp_decode_clock(decode, &sample);
}

/* Nothing ties a driver's own events to the module's devices, so the module's stand alone. */
static void finish(struct gp_decode *decode, void *data)
{
	struct gp_timeline *timeline = gp_decode_timeline(decode);
	struct state *state = data;

	if (!state->has_runs)
		return;
	gp_placement_apply(&state->placement, timeline->runs);
	for (uint32_t i = 0; i < timeline->engines->len; i++)
		if (!state->own_engine[i])
			gp_decode_discard_engine(decode, i);
}

static void destroy(void *data)
{
	gp_placement_clear(&((struct state *)data)->placement);
}

const struct gp_decoder gp_gpuprof_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "gpuprof_job_complete", on_complete, complete_fields,
			  GP_BIT(DEV) | GP_BIT(ENGINE) | GP_BIT(END_NS) | GP_BIT(RUN_NS) },
			{ "gpuprof_job_submit", on_submit, submit_fields,
			  GP_BIT(DEV) | GP_BIT(CTX) | GP_BIT(SEQNO) },
			{ "gpuprof_job_drop", on_drop, drop_fields, GP_BIT(DEV) },
			{ "gpuprof_frame", on_frame, frame_fields,
			  GP_BIT(DEV) | GP_BIT(FRAME_SOURCE) },
			{ "gpuprof_freq", on_freq, freq_fields, GP_BIT(DEV) | GP_BIT(FREQ_KHZ) },
			{},
		},
	.state_size = sizeof(struct state),
	.finish = finish,
	.destroy = destroy,
};
