// SPDX-License-Identifier: GPL-2.0
/* An engine: it loads a context, runs its ring from a timer, and saves it again. */
#include "compat/hrtimer.h"
#include "guc.h"
#include "model.h"

/* The model keeps a context's progress in a corner of its status page that no driver uses. */
#define PROGRESS_OFFSET 0xc00
/* After this many commands the CPU gets a turn. */
#define MAX_COMMANDS 20000

static bool in_job(const struct engine *e)
{
	return e->image && e->at.depth && e->at.is_job;
}

static void resume_run(struct engine *e)
{
	if (in_job(e) && !e->in_run) {
		truth_run(&e->truth, &e->at.job, e->now);
		e->in_run = true;
	}
}

static void end_run(struct engine *e, enum truth_end why)
{
	/* A stopped engine's job is in no run, and can still fail. */
	resume_run(e);
	if (e->in_run)
		truth_stop(&e->truth, &e->at.job, e->now, why);
	e->in_run = false;
}

static void set_waiting(struct engine *e, bool waiting)
{
	if (waiting == e->waiting)
		return;
	e->waiting = waiting;
	e->wait_start_ns = e->now;
	e->wait_announced = false;
	truth_stall(&e->truth, waiting, e->now);
}

/* Count the work that was done since the engine last ran. */
static void catch_up(struct engine *e)
{
	u64 now = ktime_get_ns();

	if (e->working && !e->stopped)
		e->at.work_ns -= min(now - e->now, e->at.work_ns);
	e->now = now;
}

void engine_begin_job(struct engine *e)
{
	e->at.job = (struct truth_job){ .ctx = e->context };
	e->at.work_ns = (u64)batch_us[e->info->class] * NSEC_PER_USEC;
	resume_run(e);
}

void engine_end_job(struct engine *e)
{
	end_run(e, TRUTH_DONE);
}

/*
 * The drivers take a context's run time, and so fdinfo's figures, from this. As on hardware it
 * counts whenever the context is loaded, also on a semaphore, and reaches memory only when the
 * context is saved: not at a lite restore, and not at a reset.
 */
u32 context_timestamp(const struct engine *e, u64 now)
{
	return e->timestamp_offset + gpu_clock(now);
}

void context_load(struct engine *e, u32 context)
{
	u32 *image, head;

	e->context = context & -SZ_4K;
	image = ggtt(e->context + SZ_4K);
	head = image[IMAGE_HEAD] & 0x1ffffc;
	e->image = image;
	e->at = *(struct progress *)ggtt(e->context + PROGRESS_OFFSET);
	/* A driver moves the head in order to skip a job, or to run it again. */
	if (!e->at.depth || e->at.head != head)
		e->at = (struct progress){ .head = head, .arbitration = true };
	/* What was loaded must not be resumed a second time, after a reset. */
	((struct progress *)ggtt(e->context + PROGRESS_OFFSET))->depth = 0;
	e->tail = image[IMAGE_TAIL] & RING_TAIL_MASK;
	e->ring_start = image[IMAGE_START];
	e->ring_bytes = (image[IMAGE_CONTROL] & 0x1ff000) + SZ_4K;
	e->pml4 = (u64)image[IMAGE_PML4_HIGH] << 32 | image[IMAGE_PML4_LOW];
	e->timestamp_offset = image[IMAGE_TIMESTAMP] - gpu_clock(e->now);
	resume_run(e);
}

static void context_unload(struct engine *e)
{
	set_waiting(e, false);
	e->working = false;
	e->image = NULL;
}

/* @why is for the job, if the context is in the middle of one. */
void context_save(struct engine *e, enum truth_end why)
{
	end_run(e, why);
	e->image[IMAGE_HEAD] = e->at.head;
	e->image[IMAGE_TIMESTAMP] = context_timestamp(e, e->now);
	*(struct progress *)ggtt(e->context + PROGRESS_OFFSET) = e->at;
	context_unload(e);
}

/* A reset: the job fails, and nothing is saved. */
void context_abandon(struct engine *e)
{
	catch_up(e);
	end_run(e, TRUTH_FAILED);
	context_unload(e);
}

bool engine_can_switch(const struct engine *e)
{
	return !e->image || (e->at.arbitration && !e->at.held);
}

bool engine_ring_is_empty(const struct engine *e)
{
	return !e->at.depth && e->at.head == e->tail;
}

void engine_wake(struct engine *e, u64 when_ns)
{
	if (!hrtimer_is_queued(&e->timer) || when_ns < hrtimer_get_expires(&e->timer))
		hrtimer_start(&e->timer, when_ns, HRTIMER_MODE_ABS_HARD);
}

static void wait_on_semaphore(struct engine *e, u64 poll_ns)
{
	set_waiting(e, true);
	/*
	 * The driver answers this interrupt with a pause. Were that announced too, a slow CPU could
	 * open each pause and close the next between two of our polls, and no job would run again.
	 */
	if (!guc_schedules() && !e->paused && !e->wait_announced &&
	    e->now - e->wait_start_ns >= poll_ns) {
		e->wait_announced = true;
		interrupt_engine(e, IRQ_SEMAPHORE);
	}
	engine_wake(e, e->now + poll_ns);
}

/* Commands take no time: run them until there is work to do, a semaphore, or no context. */
void engine_run(struct engine *e)
{
	u64 poll_ns = (u64)poll_us * NSEC_PER_USEC;

	catch_up(e);
	for (int count = 0; !e->stopped; count++) {
		if (guc_schedules())
			guc_schedule(e);
		else
			execlists_schedule(e);
		if (!e->image)
			return;

		e->working = e->at.work_ns;
		if (e->working || count == MAX_COMMANDS)
			return engine_wake(e, e->now + (e->at.work_ns ?: poll_ns));

		if (!engine_ring_is_empty(e)) {
			if (!command_execute(e))
				return wait_on_semaphore(e, poll_ns);
			set_waiting(e, false);
		} else if (guc_schedules()) {
			guc_complete(e);
		} else {
			execlists_complete(e);
		}
	}
}

/* A driver stops an engine before it resets it. */
void engine_stop(struct engine *e, bool stopped)
{
	catch_up(e);
	e->stopped = stopped;
	if (stopped) {
		end_run(e, TRUTH_PAUSED);
	} else {
		resume_run(e);
		engine_wake(e, e->now + LATENCY_NS);
	}
}

void engine_reset(struct engine *e)
{
	context_abandon(e);
	execlists_reset(e);
	e->stopped = false;
	e->irqs = 0;
}

static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&model_lock, flags);
	engine_run(container_of(timer, struct engine, timer));
	raw_spin_unlock_irqrestore(&model_lock, flags);
	return HRTIMER_NORESTART;
}

void engine_init(struct engine *e, const struct engine_info *info)
{
	e->info = info;
	truth_add_engine(&e->truth, info->name);
	hrtimer_setup(&e->timer, on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_HARD);
}
