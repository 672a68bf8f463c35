// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: xe
 *
 * xe has a scheduler for each queue, named by its class and its GuC id: "rcs17" is no
 * engine 17. GuC picks the engine and timeslices unseen, so queues are folded into their
 * class, and share its time by their meters.
 *
 * The class's width, the meters and their rate lie in xe's private structs, which change
 * between releases. Each is found by a search that checks what it finds, with reads that
 * cannot fault. What is not found stays unknown.
 */

#include <linux/dma-fence-chain.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/string.h>

#include "common/rings.h"
#include "compat/drm.h"
#include "drm_sched.h"
#include "intel_meter.h"

#define WIDTH_PARAMETER(class, role)                  \
	static unsigned int xe_##class##_width;       \
	module_param(xe_##class##_width, uint, 0444); \
	MODULE_PARM_DESC(xe_##class##_width,          \
			 "How many " role             \
			 " engines an xe GPU has, where the driver does not show it")

WIDTH_PARAMETER(vcs, "video");
WIDTH_PARAMETER(vecs, "video enhance");
WIDTH_PARAMETER(bcs, "copy");
WIDTH_PARAMETER(ccs, "compute");

static const unsigned int *const given_widths[GPUPROF_INTEL_NONE] = {
	[GPUPROF_INTEL_VIDEO] = &xe_vcs_width,
	[GPUPROF_INTEL_ENHANCE] = &xe_vecs_width,
	[GPUPROF_INTEL_COPY] = &xe_bcs_width,
	[GPUPROF_INTEL_COMPUTE] = &xe_ccs_width,
};

/* How far each search looks. */
#define QUEUE_BEFORE_SCHEDULER 4
#define QUEUE_HEAD_WORDS 16
#define QUEUE_WORDS 128
#define CONTEXT_HEAD_WORDS 16
#define BUFFER_WORDS 128
#define JOB_TAIL_WORDS 4
#define FENCE_TAIL_WORDS 8
#define GT_HEAD_DWORDS 32
#define ENGINES_SPAN SZ_16K

#define QUEUE_NAME_LEN 16

/* A context's buffer holds its ring, a status page, and then a page of its registers. */
#define RING_BYTES SZ_16K
/* Older xe writes a job's seqno this far into that status page. */
#define SEQNO_OFFSET 512

/* How struct xe_hw_engine begins. A GT has an array of them, zeroed where it lacks one. */
struct hw_engine {
	const void *gt;
	const char *name;
};

/* How struct xe_hw_fence_ctx begins. Each context holds one, for its jobs' hardware fences. */
struct fence_context {
	const void *gt;
	const void *irq;
	u64 number;
};

/*
 * What is known of a struct xe_exec_queue. @mask has a bit for each engine that it may use,
 * and @width is how many batches each of its jobs runs at once.
 */
struct queue {
	const void *const *words;
	const void *gt;
	const void *engine;
	u32 mask;
	u16 width;
};

/* The search for engines is too long to repeat for each queue, so its results are kept. */
static struct gt {
	const void *gt;
	const struct device *device;
	u32 meter_khz;
	u8 widths[GPUPROF_INTEL_NONE];
} gts[8];
static unsigned int next_gt;
static DEFINE_RAW_SPINLOCK(gts_lock);

/*
 * A queue begins with its GT beside one of that GT's engines. Soon after comes its
 * mask, then its name, which is its scheduler's, and then its width.
 */
static bool read_queue(const void *candidate, const char *name, struct queue *queue)
{
	union {
		const void *words[QUEUE_HEAD_WORDS];
		u32 dwords[QUEUE_HEAD_WORDS * sizeof(void *) / sizeof(u32)];
	} head;
	size_t size = strlen(name) + 1;
	unsigned int i;
	const void *gt;

	if (!gpuprof_intel_peek_slab(&head, candidate, sizeof(head)))
		return false;
	for (i = 1; i * sizeof(u32) + size <= sizeof(head); i++)
		if (!memcmp(&head.dwords[i], name, size))
			break;
	if (i * sizeof(u32) + size > sizeof(head) || !head.dwords[i - 1])
		return false;
	queue->words = candidate;
	queue->mask = head.dwords[i - 1];
	if (!gpuprof_intel_peek(&queue->width, candidate + i * sizeof(u32) + QUEUE_NAME_LEN,
				sizeof(queue->width)))
		return false;
	for (i = 0; i < 2; i++) {
		queue->gt = head.words[i];
		queue->engine = head.words[i + 1];
		if (gpuprof_intel_peek_slab(&gt, queue->engine, sizeof(gt)) && gt &&
		    gt == queue->gt)
			return true;
	}
	return false;
}

/* The struct that holds a queue's scheduler begins with a pointer to the queue. */
static bool queue_of(const struct drm_gpu_scheduler *sched, struct queue *queue)
{
	const void *const *word = (const void *)sched;
	const void *candidate;

	while (--word >= (const void *const *)sched - QUEUE_BEFORE_SCHEDULER)
		if (gpuprof_intel_peek(&candidate, word, sizeof(candidate)) &&
		    read_queue(candidate, sched->name, queue))
			return true;
	return false;
}

static void count_engine(struct gt *gt, const char *name_pointer)
{
	char name[8] = "";
	unsigned int i;

	if (copy_from_kernel_nofault(name, name_pointer, sizeof(name) - 1))
		return;
	for (i = 0; i < GPUPROF_INTEL_NONE; i++)
		gt->widths[i] += gpuprof_intel_instance(name, gpuprof_intel_class_name(i)) >= 0;
}

static void survey_gt(struct gt *gt, const struct queue *queue)
{
	const void *word = max(queue->gt, queue->engine - ENGINES_SPAN);
	u32 head[GT_HEAD_DWORDS];
	struct hw_engine engine;
	unsigned int i;

	for (; word < queue->engine + ENGINES_SPAN; word += sizeof(void *))
		if (gpuprof_intel_peek(&engine, word, sizeof(engine)) && engine.gt == queue->gt &&
		    engine.name)
			count_engine(gt, engine.name);
	if (!gpuprof_intel_peek(head, queue->gt, sizeof(head)))
		return;
	for (i = 0; i < ARRAY_SIZE(head) && !gt->meter_khz; i++)
		if (gpuprof_intel_is_meter_hz(head[i]))
			gt->meter_khz = head[i] / 1000;
}

static struct gt gt_of(const struct drm_gpu_scheduler *sched)
{
	struct gt found = { .device = gpuprof_sched_device(sched) };
	struct queue queue;
	unsigned long flags;
	unsigned int i;

	if (!sched->name || !queue_of(sched, &queue))
		return found;
	flags = gpuprof_spin_lock(&gts_lock);
	for (i = 0; i < ARRAY_SIZE(gts); i++)
		if (gts[i].gt == queue.gt && gts[i].device == found.device)
			found = gts[i];
	raw_spin_unlock_irqrestore(&gts_lock, flags);
	if (found.gt)
		return found;

	found.gt = queue.gt;
	survey_gt(&found, &queue);
	flags = gpuprof_spin_lock(&gts_lock);
	gts[next_gt++ % ARRAY_SIZE(gts)] = found;
	raw_spin_unlock_irqrestore(&gts_lock, flags);
	return found;
}

/* xe's hardware fence has the address at which the GPU writes the job's seqno. */
static const void *saved_context_by_seqno(const struct dma_fence *candidate)
{
	const void *words[FENCE_TAIL_WORDS], *page;
	unsigned int i;

	if (!gpuprof_intel_peek_slab(words, candidate + 1, sizeof(words)))
		return NULL;
	for (i = 0; i < ARRAY_SIZE(words); i++) {
		page = words[i] - SEQNO_OFFSET + SZ_4K;
		if (gpuprof_intel_is_saved_context(page))
			return page;
	}
	return NULL;
}

/* Whether @candidate is the struct xe_lrc whose fences have that context number. */
static bool is_context(const void *const *candidate, const struct queue *queue, u64 number)
{
	const void *head[CONTEXT_HEAD_WORDS];
	struct fence_context fences;
	unsigned int i;

	if (!gpuprof_intel_peek_slab(head, candidate, sizeof(head)))
		return false;
	for (i = 0; i < ARRAY_SIZE(head); i++)
		if (head[i] == queue->gt &&
		    gpuprof_intel_peek(&fences, &candidate[i], sizeof(fences)) &&
		    fences.number == number)
			return true;
	return false;
}

/* A context begins with its buffer, which has the address at which it is mapped. */
static const void *saved_context_in(const void *context)
{
	const void *const *buffer;
	const void *mapping;
	unsigned int i;

	if (!gpuprof_intel_peek(&buffer, context, sizeof(buffer)))
		return NULL;
	for (i = 0; i < BUFFER_WORDS; i++)
		if (gpuprof_intel_peek_slab(&mapping, &buffer[i], sizeof(mapping)) && mapping &&
		    gpuprof_intel_is_saved_context(mapping + RING_BYTES + SZ_4K))
			return mapping + RING_BYTES + SZ_4K;
	return NULL;
}

/* Newer xe keeps seqnos in a buffer of their own. Its queue ends with pointers to its contexts. */
static const void *saved_context_by_queue(const struct dma_fence *candidate,
					  const struct queue *queue)
{
	const void *context;
	unsigned int i;
	u64 number;

	if (!candidate || !gpuprof_intel_peek_slab(&number, &candidate->context, sizeof(number)))
		return NULL;
	for (i = 0; i < QUEUE_WORDS; i++)
		if (gpuprof_intel_peek(&context, &queue->words[i], sizeof(context)) &&
		    is_context(context, queue, number))
			return saved_context_in(context);
	return NULL;
}

/* The hardware fence of a parallel job is a chain, with a link for each further batch. */
static const void *last_batch_of(const void *candidate)
{
	struct dma_fence_chain link;

	return gpuprof_intel_peek_slab(&link, candidate, sizeof(link)) ? link.fence : NULL;
}

/* xe's job begins with the scheduler's, and goes on with its queue and its hardware fence. */
static void find_meter(const void *handle, struct gpuprof_meter *meter)
{
	const struct drm_sched_job *job = handle;
	const void *tail[JOB_TAIL_WORDS];
	struct queue queue;
	unsigned int i;

	meter->lasting = true;
	if (!job->sched->name || !gpuprof_intel_peek(tail, job + 1, sizeof(tail)) ||
	    !read_queue(tail[0], job->sched->name, &queue))
		return;
	if (queue.width > 1 && queue.width <= GPUPROF_MAX_WIDTH)
		meter->further = queue.width - 1;
	else if (is_power_of_2(queue.mask))
		meter->instance = __ffs(queue.mask);
	for (i = 1; i < ARRAY_SIZE(tail) && !meter->where; i++) {
		const struct dma_fence *fence = meter->further ? last_batch_of(tail[i]) : tail[i];

		meter->where = saved_context_by_seqno(fence) ?:
							       saved_context_by_queue(fence, &queue);
	}
}

static const struct gpuprof_engine_ops ops = {
	.find_meter = find_meter,
	.read_meter = gpuprof_intel_read_meter,
};

enum gpuprof_sched_kind gpuprof_sched_name_xe(const struct drm_gpu_scheduler *sched,
					      const char *driver, struct gpuprof_engine_desc *desc)
{
	struct gpuprof_ring ring;
	struct gt gt;

	if (strcmp(driver, "xe"))
		return GPUPROF_SCHED_FOREIGN;
	/* Newer xe invalidates TLBs through schedulers that have their queue's name. They alone never time out. */
	if (!sched->ops->timedout_job)
		return GPUPROF_SCHED_IGNORED;
	gpuprof_ring_of_engine(desc->name, &ring);
	if (ring.intel_class == GPUPROF_INTEL_NONE)
		return GPUPROF_SCHED_QUEUE;

	gt = gt_of(sched);
	if (gt.widths[ring.intel_class])
		desc->width = gt.widths[ring.intel_class];
	else if (given_widths[ring.intel_class])
		desc->width = *given_widths[ring.intel_class];
	if (gt.meter_khz) {
		desc->meter_khz = gt.meter_khz;
		desc->shared = true;
		desc->ops = &ops;
	}
	return GPUPROF_SCHED_QUEUE;
}
