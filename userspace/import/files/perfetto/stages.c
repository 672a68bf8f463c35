// SPDX-License-Identifier: GPL-2.0
/*
 * Render stages: a graphics library's own times for its work on each queue of the GPU. A queue is
 * an engine. Stages nest, as the bins of a pass do, and an outermost one is a job.
 */

#include "import/files/perfetto/reader.h"
#include "timeline/sort.h"
#include "util/array.h"

struct stage {
	int64_t start; /* on its clock until pf_finish_stages() */
	int64_t duration_ns;
	uint64_t context, id;
	uint32_t clock, gpu;
	uint32_t queue; /* in the reader's strings */
	int32_t tgid; /* 0 if unknown */
};

GArray *pf_stages_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct stage));
}

void pf_read_context(struct pf_reader *reader, struct gp_text bytes)
{
	struct pf_field context[INTERNED_FIELDS];

	pf_unpack(bytes, context, &reader->damaged);
	pf_id_set(reader, (struct pf_id){ PF_ID_CONTEXT, 0, context[INTERNED_ID].value },
		  context[INTERNED_VALUE].value);
}

void pf_read_gpu_name(struct pf_reader *reader, const struct pf_packet *packet,
		      struct gp_text bytes)
{
	struct pf_field name[INTERNED_FIELDS];

	pf_unpack(bytes, name, &reader->damaged);
	pf_id_set(reader, (struct pf_id){ PF_ID_QUEUE, packet->sequence, name[INTERNED_ID].value },
		  pf_intern(reader, name[INTERNED_VALUE].bytes));
}

/* Older drivers list their queues in the first event. */
static void read_specifications(struct pf_reader *reader, struct gp_text bytes)
{
	struct pf_field field, queue[QUEUE_FIELDS];
	uint64_t index = 0;

	pf_for_each(field, bytes, &reader->damaged) {
		if (field.number == SPECIFIED_CONTEXT) {
			pf_read_context(reader, field.bytes);
		} else if (field.number == SPECIFIED_QUEUE) {
			pf_unpack(field.bytes, queue, &reader->damaged);
			pf_id_set(reader, (struct pf_id){ PF_ID_QUEUE_INDEX, 0, index++ },
				  pf_intern(reader, queue[QUEUE_NAME].bytes));
		}
	}
}

static uint32_t queue_of(struct pf_reader *reader, const struct pf_packet *packet,
			 const struct pf_field *fields)
{
	struct pf_id id = { PF_ID_QUEUE_INDEX, 0, fields[STAGE_QUEUE_INDEX].value };
	char name[sizeof("queue4294967295")];
	uint32_t queue;

	if (fields[STAGE_QUEUE_ID].number)
		id = (struct pf_id){ PF_ID_QUEUE, packet->sequence, fields[STAGE_QUEUE_ID].value };
	queue = pf_id_get(reader, id);
	if (queue != GP_NO_ROW && *(char *)reader->strings->pdata[queue])
		return queue;
	g_snprintf(name, sizeof(name), "queue%u", (uint32_t)id.id);
	return pf_intern(reader, gp_text_of(name));
}

void pf_read_stage(struct pf_reader *reader, const struct pf_packet *packet, struct gp_text bytes)
{
	struct pf_field fields[STAGE_FIELDS];
	struct stage stage;
	uint32_t tgid;

	pf_unpack(bytes, fields, &reader->damaged);
	read_specifications(reader, fields[STAGE_SPECIFICATIONS].bytes);
	if (!fields[STAGE_DURATION].value || fields[STAGE_DURATION].value > GP_MAX_SPAN_NS)
		return;
	tgid = pf_id_get(reader, (struct pf_id){ PF_ID_CONTEXT, 0, fields[STAGE_CONTEXT].value });
	stage = (struct stage){
		.start = packet->time,
		.duration_ns = fields[STAGE_DURATION].value,
		.context = fields[STAGE_CONTEXT].value,
		.id = fields[STAGE_ID].value,
		.clock = pf_clock(reader, packet),
		.gpu = fields[STAGE_GPU].value,
		.queue = queue_of(reader, packet, fields),
		.tgid = tgid == GP_NO_ROW ? packet->trusted_pid : (int32_t)tgid,
	};
	gp_build_row(reader->builder, reader->stages, &stage, "render stages");
}

static int outermost_first(const void *first, const void *second)
{
	const struct stage *a = first, *b = second;

	return GP_COMPARE(a->start, b->start) ?: GP_COMPARE(b->duration_ns, a->duration_ns);
}

/* @until_ns has the end of each engine's last run. */
static void add_stage(struct pf_reader *reader, const struct stage *stage, int64_t *until_ns)
{
	struct gp_builder *builder = reader->builder;
	int32_t tgid = stage->tgid > 0 ? stage->tgid : GPUPROF_TGID_UNKNOWN;
	struct gp_job job = { stage->start, stage->context, stage->id };
	struct gp_run run = { stage->start, stage->start + stage->duration_ns };

	run.engine = gp_build_engine(builder, GP_WITNESS_STAGES,
				     gp_build_numbered_device(builder, "gpu", stage->gpu),
				     gp_text_of(reader->strings->pdata[stage->queue]), 1);
	if (run.end_ns <= until_ns[run.engine] ||
	    !gp_build_event(builder, PF_BUFFER_STAGES, GP_NO_CPU, run.end_ns))
		return;
	run.flags = GPUPROF_RUN_WAIT_UNKNOWN;
	if (run.start_ns < until_ns[run.engine]) {
		run.start_ns = until_ns[run.engine];
		run.flags |= GPUPROF_RUN_ESTIMATE;
	}
	until_ns[run.engine] = run.end_ns;
	job.thread = gp_build_thread(builder, tgid, tgid, GP_NO_TEXT);
	run.job = gp_build_job(builder, &job);
	gp_build_run(builder, &run);
}

void pf_finish_stages(struct pf_reader *reader)
{
	int64_t until_ns[GP_MAX_ENGINES] = {};

	gp_array_for_each(struct stage, stage, reader->stages)
		stage->start = pf_time_ns(reader, stage->clock, stage->start);
	g_array_sort(reader->stages, outermost_first);
	gp_array_for_each(const struct stage, stage, reader->stages)
		if (stage->start >= 0 && !gp_build_failed(reader->builder))
			add_stage(reader, stage, until_ns);
}
