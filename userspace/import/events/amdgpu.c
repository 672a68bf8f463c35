// SPDX-License-Identifier: GPL-2.0
/* amdgpu's own events. A job ends when the fence of the same context and seqno is signalled. */

#include "import/jobs.h"
#include "import/events/table.h"
#include "timeline/limits.h"

enum {
	CONTEXT,
	SEQNO,
	TIMELINE
};

/* From Linux 6.17 the text says fence=CONTEXT:SEQNO. */
static const struct gp_field job_fields[] = {
	[CONTEXT] = { "context", GP_NUMBER, "fence" },
	[SEQNO] = { "seqno", GP_NUMBER, "fence", 1 },
	[TIMELINE] = { "timeline", GP_WORD },
	{},
};

struct state {
	bool own_engine[GP_MAX_ENGINES];
};

/* dma_fence_signaled has only the low halves. */
static struct gp_job_key key_of(uint32_t context, uint32_t seqno)
{
	return (struct gp_job_key){ GP_JOBS_AMDGPU, context, seqno };
}

static void on_queue(struct gp_decode *decode, void *state, const struct gp_event *event)
{
	struct gp_job_key key = key_of(event->field[CONTEXT].number, event->field[SEQNO].number);
	struct gp_job *job = gp_job_find(decode, key);

	/* The scheduler's thread, on another CPU, may be the first to write its event. */
	if (job)
		job->task = gp_decode_event_task(decode, event);
	else
		gp_job_queue(decode, key, gp_decode_device(decode, gp_text_of("amdgpu")), key.a,
			     key.b, event);
}

static void on_run(struct gp_decode *decode, void *data, const struct gp_event *event)
{
	struct gp_job_key key = key_of(event->field[CONTEXT].number, event->field[SEQNO].number);
	uint32_t device = gp_decode_device(decode, gp_text_of("amdgpu"));
	uint32_t engine = gp_jobs_engine(decode, device, event->field[TIMELINE].text, 1,
					 GPUPROF_ORDER_ENGINE, 0);
	struct gp_job *job = gp_job_find(decode, key) ?:
				     gp_job_adopt(decode, key, device, key.a, key.b,
						  event->time_ns);
	struct state *state = data;

	state->own_engine[engine] = true;
	gp_job_submit(decode, job, engine, event->time_ns);
}

static void on_signal(struct gp_decode *decode, void *state, const struct gp_event *event)
{
	struct gp_job *job = gp_job_find(decode, key_of(event->field[GP_FENCE_CONTEXT].number,
							event->field[GP_FENCE_SEQNO].number));

	if (job)
		gp_job_complete(decode, job, event->time_ns);
}

/* The scheduler's events show the same jobs, on rings of the same names. The fuller set stays. */
static void finish(struct gp_decode *decode, void *data)
{
	GArray *array = gp_decode_timeline(decode)->engines;
	const struct gp_engine *engines = (void *)array->data;
	struct state *state = data;
	bool twin[GP_MAX_ENGINES] = {};
	uint64_t own_jobs = 0, twin_jobs = 0;

	for (uint32_t i = 0; i < array->len; i++)
		for (uint32_t j = 0; j < array->len && state->own_engine[i]; j++)
			twin[j] |= !state->own_engine[j] && gp_jobs_drives(decode, j) &&
				   !strcmp(engines[i].name, engines[j].name);
	for (uint32_t i = 0; i < array->len; i++) {
		own_jobs += state->own_engine[i] ? gp_decode_engine_jobs(decode, i) : 0;
		twin_jobs += twin[i] ? gp_decode_engine_jobs(decode, i) : 0;
	}
	for (uint32_t i = 0; i < array->len; i++)
		if (twin_jobs && twin_jobs >= own_jobs ? state->own_engine[i] : twin[i])
			gp_decode_discard_engine(decode, i);
}

const struct gp_decoder gp_amdgpu_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "amdgpu_cs_ioctl", on_queue, job_fields,
			  GP_BIT(CONTEXT) | GP_BIT(SEQNO) },
			{ "amdgpu_sched_run_job", on_run, job_fields,
			  GP_BIT(CONTEXT) | GP_BIT(SEQNO) | GP_BIT(TIMELINE) },
			{ "*fence_signaled", on_signal, gp_fence_fields,
			  GP_BIT(GP_FENCE_CONTEXT) | GP_BIT(GP_FENCE_SEQNO) },
			{},
		},
	.state_size = sizeof(struct state),
	.finish = finish,
};
