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
		job->model.submit_ns = event->time_ns;
	}
	return job;
}

static void on_submit(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	follow(builder, event, gp_build_device(builder, event->field[DEV].text));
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
		if (run->flags & (GPUPROF_RUN_CONTINUED | GPUPROF_RUN_WAIT_UNKNOWN))
			run->flags |= GPUPROF_RUN_WAIT_UNKNOWN;
		else
			job.queued_ns -= event->field[WAIT_NS].number;
		/* The hand-over was stamped by the trace's clock, and the job's times are not yet. */
		if (open && !ran)
			job.handed_over =
				gp_job_pack_time(&job,
						 MIN(run->start_ns,
						     run->end_ns +
							     (int64_t)event->field[LATE_NS].number -
							     (event->time_ns -
							      (int64_t)open->model.submit_ns)));
		if (!open && partial && !activity)
			open = follow(builder, event, device);
		run->job = open && !ran ? open->row : gp_build_job(builder, &job);
		*gp_build_job_row(builder, run->job) = job;
	}
	if (open && partial) {
		open->row = run->job;
		open->model.flags |= GPUPROF_RUN_CONTINUED;
	} else if (open) {
		gp_job_forget(builder, open);
	}
}

static void on_complete(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	const struct gp_value *field = event->field;
	uint32_t device = gp_build_device(builder, field[DEV].text);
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
	run.engine = gp_build_engine(builder, GP_WITNESS_MODULE, device, field[ENGINE].text,
				     gp_event_has(event, WIDTH) ? field[WIDTH].number : 1);
	thread = gp_build_thread(builder,
				 gp_event_has(event, TGID) ? (int32_t)field[TGID].number :
							     GPUPROF_TGID_UNKNOWN,
				 field[PID].number, field[COMM].text);
	gp_build_align(builder, GP_WITNESS_MODULE, run.end_ns,
		       event->time_ns - (int64_t)field[LATE_NS].number);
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
			{ "gpuprof_job_drop", on_drop, drop_fields, GP_BIT(DEV) },
			{ "gpuprof_frame", on_frame, frame_fields,
			  GP_BIT(DEV) | GP_BIT(FRAME_SOURCE) },
			{ "gpuprof_freq", on_freq, freq_fields, GP_BIT(DEV) | GP_BIT(FREQ_KHZ) },
			{},
		},
};
