// SPDX-License-Identifier: GPL-2.0
/*
 * Execlists: the driver writes two context descriptors to an engine's ports. The engine switches to
 * the first at its next arbitration point, and reports each switch in its status page.
 */
#include <linux/delay.h>

#include "model.h"

/* From an engine's base. */
#define STATUS_PAGE 0x80
#define GEN9_PORT 0x230
#define STATUS_POINTER 0x3a0
#define GEN12_QUEUE 0x510
#define GEN12_LOAD 0x550

#define DESCRIPTOR_VALID BIT(0)
#define DESCRIPTOR_FORCE_RESTORE BIT(2)

/* Dwords of the status page. */
#define STATUS_ENTRIES 0x10
#define GEN9_STATUS_WRITTEN 0x1f
#define GEN12_STATUS_WRITTEN 0x2f
#define STATUS_PAUSE 0x32

/* Gen9's words for what happened. */
enum switch_kind {
	IDLE_TO_ACTIVE = 0x0001,
	PREEMPTED = 0x0002,
	NEXT_PORT = 0x0014,
	ACTIVE_TO_IDLE = 0x0018,
	LITE_RESTORE = 0x8002,
};

static unsigned int status_count(void)
{
	return gen == 9 ? 6 : 12;
}

static u64 gen12_context_id(u64 descriptor)
{
	return descriptor ? descriptor >> 37 & 0x7ff : 0x7ff;
}

static void report(struct engine *e, enum switch_kind event, u64 from, u64 to)
{
	u32 *page = ggtt(*reg(e->info->base + STATUS_PAGE));
	bool new_queue = event != NEXT_PORT && event != ACTIVE_TO_IDLE;
	unsigned int index = (e->execlists.status_index + 1) % status_count();
	u64 entry;

	if (gen == 9)
		entry = ((from ?: to) & GENMASK_ULL(63, 32)) | event;
	else
		entry = gen12_context_id(from) << 47 | gen12_context_id(to) << 15 | new_queue;
	e->execlists.status_index = index;
	WRITE_ONCE(((u64 *)&page[STATUS_ENTRIES])[index], entry);
	/* The driver reads the index, and then the entry. */
	smp_store_release(&page[gen == 9 ? GEN9_STATUS_WRITTEN : GEN12_STATUS_WRITTEN], index);
	if (event == PREEMPTED && late_switch_us)
		udelay(late_switch_us);
	interrupt_engine(e, IRQ_CONTEXT_SWITCH);
}

void execlists_schedule(struct engine *e)
{
	u64 from = e->image ? e->execlists.active[0] : 0, to = e->execlists.pending[0];

	if (!e->execlists.has_pending)
		return;
	if (from && (from ^ to) >> 12 == 0 && !(to & DESCRIPTOR_FORCE_RESTORE)) {
		e->tail = e->image[IMAGE_TAIL] & RING_TAIL_MASK;
		report(e, LITE_RESTORE, from, to);
	} else if (engine_can_switch(e)) {
		if (from)
			context_save(e, (u32)(from ^ to) >> 12 ? TRUTH_PREEMPTED : TRUTH_PAUSED);
		context_load(e, to);
		report(e, from ? PREEMPTED : IDLE_TO_ACTIVE, from, to);
	} else {
		return;
	}
	e->execlists.active[0] = to;
	e->execlists.active[1] = e->execlists.pending[1];
	e->execlists.has_pending = false;
}

/* The context has run to its tail. */
void execlists_complete(struct engine *e)
{
	u64 *ports = e->execlists.active;
	bool more = ports[1] & DESCRIPTOR_VALID;

	context_save(e, TRUTH_DONE);
	report(e, more ? NEXT_PORT : ACTIVE_TO_IDLE, ports[0], ports[1]);
	ports[0] = ports[1];
	ports[1] = 0;
	if (more)
		context_load(e, ports[0]);
}

void execlists_reset(struct engine *e)
{
	e->execlists.has_pending = false;
	e->execlists.port_write_count = 0;
	e->execlists.status_index = status_count() - 1;
}

/* Each job ends at a semaphore that the driver closes while it chooses what to run next. */
bool execlists_is_pause(const struct engine *e, u32 semaphore)
{
	return semaphore == *reg(e->info->base + STATUS_PAGE) + 4 * STATUS_PAUSE;
}

static void submit(struct engine *e, u64 first, u64 second)
{
	e->execlists.pending[0] = first;
	e->execlists.pending[1] = second;
	e->execlists.has_pending = true;
	engine_wake(e, ktime_get_ns() + LATENCY_NS);
}

bool execlists_write(struct engine *e, u32 offset, u32 value)
{
	const u64 *queue = (u64 *)reg(e->info->base + GEN12_QUEUE);
	u32 *words = e->execlists.port_writes;

	switch (offset) {
	case GEN9_PORT:
		/* Four writes: the second port first, and each high word first. */
		words[e->execlists.port_write_count++ % 4] = value;
		if (e->execlists.port_write_count % 4 == 0)
			submit(e, (u64)words[2] << 32 | words[3], (u64)words[0] << 32 | words[1]);
		return true;
	case GEN12_LOAD:
		submit(e, queue[0], queue[1]);
		return true;
	case STATUS_POINTER:
		e->execlists.status_index = value & 15;
		return true;
	}
	return false;
}
