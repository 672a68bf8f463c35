// SPDX-License-Identifier: GPL-2.0
/* amdgpu's own events. A job ends when the fence of the same context and seqno is signalled. */

#include "timeline/jobs.h"
#include "import/events/fields.h"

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

/* dma_fence_signaled has only the low halves. */
static struct gp_job_key key_of(uint32_t context, uint32_t seqno)
{
	return (struct gp_job_key){ GP_JOBS_AMDGPU, context, seqno };
}

static void on_queue(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_job_key key = key_of(event->field[CONTEXT].number, event->field[SEQNO].number);
	struct gp_open_job *job = gp_job_find(builder, key);

	/* The scheduler's thread, on another CPU, may be the first to write its event. */
	if (job)
		gp_build_job_row(builder, job->row)->thread = gp_event_thread(builder, event);
	else
		gp_job_queue(builder, key, gp_build_device(builder, gp_text_of("amdgpu")), key.a,
			     key.b, gp_event_thread(builder, event), event->time_ns);
}

static void on_run(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct gp_job_key key = key_of(event->field[CONTEXT].number, event->field[SEQNO].number);
	uint32_t device = gp_build_device(builder, gp_text_of("amdgpu"));
	struct gp_open_job *job = gp_job_find(builder, key) ?:
					  gp_job_adopt(builder, key, device, key.a, key.b,
						       event->time_ns);

	gp_job_submit(builder, job,
		      gp_build_ring_engine(builder, GP_WITNESS_SCHEDULED, device,
					   gp_build_ring(builder, event->field[TIMELINE].text)),
		      event->time_ns);
}

static void on_signal(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_open_job *job = gp_job_find(builder, key_of(event->field[GP_FENCE_CONTEXT].number,
							      event->field[GP_FENCE_SEQNO].number));

	if (job)
		gp_job_signal(builder, job, event->time_ns);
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
};
