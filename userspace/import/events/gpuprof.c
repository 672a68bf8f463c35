// SPDX-License-Identifier: GPL-2.0
/* The module's own events. Their runs come ready made, on the monotonic clock. */

#include "timeline/jobs.h"
#include "import/decoder.h"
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
	SERIAL,
};

enum {
	STALL_ON_ENGINE = ENGINE + 1,
	STALL_LATE_NS,
	STALL_NS,
	STALL_SERIAL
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
	[DEV] = { "dev", GP_WORD },	  [CTX] = { "ctx" },   [SEQNO] = { "seqno" },
	[ENGINE] = { "engine", GP_WORD }, [TGID] = { "tgid" }, {},
};

static const struct gp_field drop_fields[] = {
	[DEV] = { "dev", GP_WORD },
	[CTX] = { "ctx" },
	[SEQNO] = { "seqno" },
	[DROP_REASON] = { "reason", GP_WORD },
	{},
};

static const struct gp_field complete_fields[] = {
	[DEV] = { "dev", GP_WORD },
	[CTX] = { "ctx" },
	[SEQNO] = { "seqno" },
	[ENGINE] = { "engine", GP_WORD },
	[TGID] = { "tgid" },
	[PID] = { "pid" },
	[WIDTH] = { "width" },
	[ERROR] = { "error" },
	[FLAGS] = { "flags" },
	[END_NS] = { "end_ns" },
	[LATE_NS] = { "late_ns" },
	[RUN_NS] = { "run_ns" },
	[WAIT_NS] = { "wait_ns" },
	[CYCLES] = { "cycles" },
	[COMM] = { "comm", GP_REST },
	[SERIAL] = { "serial" },
	{},
};

static const struct gp_field stall_fields[] = {
	[DEV] = { "dev", GP_WORD },
	[CTX] = { "ctx" },
	[SEQNO] = { "seqno" },
	[ENGINE] = { "engine", GP_WORD },
	[STALL_ON_ENGINE] = { "on_engine", GP_WORD },
	[STALL_LATE_NS] = { "late_ns" },
	[STALL_NS] = { "stalled_ns" },
	[STALL_SERIAL] = { "serial" },
	{},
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

#define QUEUEING_SEEN 1

/* The last run or stall of each engine. */
struct serials {
	struct {
		int64_t time_ns;
		uint32_t serial;
	} last[GP_MAX_ENGINES];
};

static void check_serial(struct gp_builder *builder, struct serials *serials, uint32_t engine,
			 uint32_t serial, int64_t start_ns, int64_t end_ns)
{
	int32_t jump = serial - serials->last[engine].serial;
	int64_t last_ns = serials->last[engine].time_ns;

	/* Release 1 had neither serials nor stalls. */
	gp_build_timeline(builder)->shows_stalls = true;
	if (!last_ns)
		gp_build_numbered_runs(builder);
	else if (jump > 1)
		gp_build_missing(builder, last_ns, MAX(start_ns, last_ns + 1), jump - 1);
	serials->last[engine].time_ns = end_ns;
	serials->last[engine].serial = serial;
}

static struct gp_job_key key_of(const struct gp_event *event, uint32_t device)
{
	return (struct gp_job_key){ GP_JOBS_GPUPROF | device << 8, event->field[CTX].number,
				    event->field[SEQNO].number };
}

/* Jobs are followed only to count the unfinished, and to join a job's runs. No model holds them. */
static struct gp_open_job *follow(struct gp_builder *builder, const struct gp_event *event,
				  uint32_t device)
{
	struct gp_job_key key = key_of(event, device);
	struct gp_open_job *job = gp_job_find(builder, key);

	if (!job) {
		job = gp_job_adopt(builder, key, device, key.a, key.b, event->time_ns);
		job->handed_over = true;
		job->tag = 0;
		job->model.submit_ns = event->time_ns;
	}
	return job;
}

/* Release 1 gave the runs on virtio's "3d" no wait, so only this event has their queueing time. */
static void on_queue(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	if (gp_text_is(event->field[ENGINE].text, "3d"))
		follow(builder, event, gp_build_device(builder, event->field[DEV].text))->tag =
			QUEUEING_SEEN;
}

static void on_submit(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	uint32_t device = gp_build_device(builder, event->field[DEV].text);
	struct gp_open_job *job = follow(builder, event, device);
	int32_t tgid = event->field[TGID].number;

	/* A job that hangs has no other event to say where it is, or whose. */
	if (event->field[ENGINE].text.length)
		job->engine = gp_build_engine(builder, GP_WITNESS_MODULE, device,
					      event->field[ENGINE].text, 1);
	if (tgid > 0 && !(job->model.flags & GPUPROF_RUN_CONTINUED))
		gp_build_job_row(builder, job->row)->thread = gp_build_thread(builder, tgid, tgid,
									      GP_NO_TEXT);
}

static void on_stall(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	const struct gp_value *field = event->field;
	uint32_t device = gp_build_device(builder, field[DEV].text);
	struct gp_stall stall = { .on_job = GP_NO_ROW, .on_engine = -1 };

	stall.end_ns = event->time_ns - MIN(field[STALL_LATE_NS].number, (uint64_t)event->time_ns);
	stall.start_ns = stall.end_ns - MIN(field[STALL_NS].number, (uint64_t)stall.end_ns);
	stall.job = follow(builder, event, device)->row;
	stall.engine = gp_build_engine(builder, GP_WITNESS_MODULE, device, field[ENGINE].text, 1);
	if (field[STALL_ON_ENGINE].text.length)
		stall.on_engine = gp_build_engine(builder, GP_WITNESS_MODULE, device,
						  field[STALL_ON_ENGINE].text, 1);
	if (gp_event_has(event, STALL_SERIAL))
		check_serial(builder, data, stall.engine, field[STALL_SERIAL].number,
			     stall.start_ns, stall.end_ns);
	gp_build_stall(builder, &stall);
}

static void on_drop(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	uint32_t device = gp_build_device(builder, event->field[DEV].text);
	struct gp_open_job *job = gp_job_find(builder, key_of(event, device));
	bool cancelled = gp_text_is(event->field[DROP_REASON].text, "cancelled");

	if (job)
		gp_job_forget(builder, job);
	gp_build_stray(builder, device, cancelled ? GP_STRAY_CANCELLED : GP_STRAY_DROPPED,
		       event->time_ns);
}

/* The first run that is seen of a job fills in its row: wait_ns leads back from that run's start. */
static void find_job(struct gp_builder *builder, const struct gp_event *event, uint32_t device,
		     uint32_t thread, struct gp_run *run)
{
	bool activity = run->flags & GPUPROF_RUN_ACTIVITY,
	     partial = run->flags & GPUPROF_RUN_PARTIAL;
	struct gp_open_job *open = activity ? NULL : gp_job_find(builder, key_of(event, device));
	struct gp_job job = { run->start_ns, event->field[CTX].number, event->field[SEQNO].number,
			      .thread = thread };
	bool ran = open && open->model.flags & GPUPROF_RUN_CONTINUED;

	if (ran && run->flags & GPUPROF_RUN_CONTINUED) {
		run->job = open->row;
	} else {
		/* The earlier events were stamped by the trace's clock, and the job's times are not yet. */
		int64_t seen_ns =
			!open ? run->start_ns :
				MIN(run->start_ns,
				    run->end_ns + (int64_t)event->field[LATE_NS].number -
					    (event->time_ns - (int64_t)open->model.submit_ns));

		if (open && open->tag == QUEUEING_SEEN && run->flags & GPUPROF_RUN_WAIT_UNKNOWN &&
		    !(run->flags & GPUPROF_RUN_CONTINUED)) {
			run->flags &= ~GPUPROF_RUN_WAIT_UNKNOWN;
			job.queued_ns = seen_ns;
		} else if (run->flags & (GPUPROF_RUN_CONTINUED | GPUPROF_RUN_WAIT_UNKNOWN)) {
			run->flags |= GPUPROF_RUN_WAIT_UNKNOWN;
		} else {
			job.queued_ns -= event->field[WAIT_NS].number;
		}
		if (open && !ran)
			job.handed_over = gp_job_pack_time(&job, seen_ns);
		if (!open && partial && !activity)
			open = follow(builder, event, device);
		run->job = open && !ran ? open->row : gp_build_job(builder, &job);
		*gp_build_job_row(builder, run->job) = job;
	}
	if (open && partial) {
		open->row = run->job;
		open->engine = run->engine;
		/* The module also gives the time of jobs that it does not count, with no last run. */
		open->uncounted = (int32_t)event->field[TGID].number == GPUPROF_TGID_UNKNOWN;
		open->model.flags |= GPUPROF_RUN_CONTINUED;
	} else if (open) {
		gp_job_forget(builder, open);
	}
}

static void on_complete(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	const struct gp_value *field = event->field;
	uint32_t device = gp_build_device(builder, field[DEV].text);
	int64_t end_ns = event->time_ns - (int64_t)MIN(field[LATE_NS].number, GP_MAX_SPAN_NS);
	uint32_t thread;
	struct gp_run run = {
		.end_ns = field[END_NS].number,
		.start_ns = field[END_NS].number - field[RUN_NS].number,
		.cycles = MIN(field[CYCLES].number, GP_MAX_RUN_CYCLES),
		.flags = field[FLAGS].number,
		.failed = (int32_t)field[ERROR].number != 0,
	};

	if (field[END_NS].number > GP_MAX_TIME_NS || field[RUN_NS].number > GP_MAX_SPAN_NS ||
	    field[WAIT_NS].number > GP_MAX_SPAN_NS || field[LATE_NS].number > GP_MAX_SPAN_NS) {
		gp_build_fail(builder, "it is damaged: a job's times are out of range");
		return;
	}
	run.engine = gp_build_engine(builder, GP_WITNESS_MODULE, device, field[ENGINE].text, 1);
	if (gp_event_has(event, WIDTH))
		g_array_index(gp_build_timeline(builder)->engines, struct gp_engine, run.engine)
			.width = field[WIDTH].number;
	if (gp_event_has(event, SERIAL))
		check_serial(builder, data, run.engine, field[SERIAL].number,
			     end_ns - (int64_t)field[RUN_NS].number, end_ns);
	thread = gp_build_thread(builder,
				 gp_event_has(event, TGID) ? (int32_t)field[TGID].number :
							     GPUPROF_TGID_UNKNOWN,
				 field[PID].number, field[COMM].text);
	gp_build_align(builder, GP_WITNESS_MODULE, run.end_ns, end_ns);
	find_job(builder, event, device, thread, &run);
	gp_build_run(builder, &run);
}

static void on_frame(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	const struct gp_value *field = event->field;
	struct gp_mark mark = { event->time_ns, event->time_ns };
	char source[GP_MAX_NAME_BYTES + 1] = {};
	struct gp_stream stream = {
		.source = source,
		.device = gp_build_device(builder, field[DEV].text),
		.stream = field[FRAME_STREAM].number,
		.display = gp_text_is(field[FRAME_SOURCE].text, "flip"),
	};

	memcpy(source, field[FRAME_SOURCE].text.at,
	       MIN(field[FRAME_SOURCE].text.length, GP_MAX_NAME_BYTES));
	mark.thread = gp_build_thread(builder,
				      MAX((int32_t)field[FRAME_TGID].number, GPUPROF_TGID_UNKNOWN),
				      field[FRAME_PID].number, field[FRAME_COMM].text);
	mark.stream = gp_build_stream(builder, &stream, mark.thread, GP_RANK_OWN);
	gp_build_mark(builder, &mark);
}

static void on_freq(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct gp_clock_sample sample = {
		.time_ns = event->time_ns,
		.khz = event->field[FREQ_KHZ].number,
		.max_khz = event->field[FREQ_MAX_KHZ].number,
		.top_khz = event->field[FREQ_TOP_KHZ].number,
		.device = gp_build_device(builder, event->field[DEV].text),
	};

	gp_build_clock(builder, &sample);
}

const struct gp_decoder gp_gpuprof_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "gpuprof_job_complete", on_complete, complete_fields,
			  GP_BIT(DEV) | GP_BIT(ENGINE) | GP_BIT(END_NS) | GP_BIT(RUN_NS) },
			{ "gpuprof_job_submit", on_submit, submit_fields,
			  GP_BIT(DEV) | GP_BIT(CTX) | GP_BIT(SEQNO) },
			{ "gpuprof_job_queue", on_queue, submit_fields },
			{ "gpuprof_job_stall", on_stall, stall_fields,
			  GP_BIT(DEV) | GP_BIT(ENGINE) | GP_BIT(STALL_NS) },
			{ "gpuprof_job_drop", on_drop, drop_fields, GP_BIT(DEV) },
			{ "gpuprof_frame", on_frame, frame_fields,
			  GP_BIT(DEV) | GP_BIT(FRAME_SOURCE) },
			{ "gpuprof_freq", on_freq, freq_fields, GP_BIT(DEV) | GP_BIT(FREQ_KHZ) },
			{},
		},
	.state_size = sizeof(struct serials),
};
