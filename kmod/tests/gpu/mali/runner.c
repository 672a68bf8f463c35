// SPDX-License-Identifier: GPL-2.0
#include "compat/hrtimer.h"
#include "runner.h"

/* Invented, and long enough that a profiler which ends a run at the request is found out. */
#define SOFT_STOP_NS (300 * NSEC_PER_USEC)
#define HARD_STOP_NS (150 * NSEC_PER_USEC)

/* Soft-stopped jobs. One that is cancelled meanwhile stays here until its place is needed. */
static struct truth_job stopped[256];
static unsigned int stop_count;

static struct truth_job resume(union mali_job job)
{
	struct truth_job log = { .ctx = job.tag, .tag = job.tag, .seqno = job.seqno };
	unsigned int used = min_t(unsigned int, stop_count, ARRAY_SIZE(stopped));

	for (struct truth_job *entry = stopped; entry < stopped + used; entry++) {
		if (entry->tag == job.tag && entry->seqno == job.seqno) {
			log = *entry;
			entry->seqno = 0;
			break;
		}
	}
	return log;
}

static void end_at(struct runner *runner, u64 due_ns, enum runner_end why)
{
	runner->due_ns = due_ns;
	runner->why = why;
	hrtimer_start(&runner->timer, ns_to_ktime(due_ns), HRTIMER_MODE_ABS_HARD);
}

void runner_start(struct runner *runner, u64 address, u64 now)
{
	union mali_job job = { .address = address };
	u64 length_ns = (u64)job.length_us * NSEC_PER_USEC;

	runner->busy = true;
	runner->job = job;
	runner->log = resume(job);
	runner->due_ns = U64_MAX;
	truth_run(&runner->engine, &runner->log, now);
	if (job.fate != MALI_HANGS)
		end_at(runner, now + length_ns - min(runner->log.run_ns, length_ns),
		       job.fate == MALI_FAULTS ? RUNNER_FAULTED : RUNNER_DONE);
}

void runner_stop(struct runner *runner, enum runner_end how, u64 now)
{
	u64 due_ns = now + (how == RUNNER_SOFT_STOPPED ? SOFT_STOP_NS : HARD_STOP_NS);

	if (runner->busy && runner->job.fate != MALI_HANGS && due_ns < runner->due_ns)
		end_at(runner, due_ns, how);
}

void runner_reset(struct runner *runner, u64 now)
{
	if (runner->busy)
		truth_stop(&runner->engine, &runner->log, now, TRUTH_FAILED);
	runner->busy = false;
}

static void end(struct runner *runner, u64 now)
{
	runner->busy = false;
	if (runner->why == RUNNER_SOFT_STOPPED) {
		truth_stop(&runner->engine, &runner->log, now, TRUTH_PREEMPTED);
		stopped[stop_count++ % ARRAY_SIZE(stopped)] = runner->log;
	} else {
		truth_stop(&runner->engine, &runner->log, now,
			   runner->why == RUNNER_DONE ? TRUTH_DONE : TRUTH_FAILED);
	}
	runner->ended(runner, runner->why, now);
}

static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
	struct runner *runner = container_of(timer, struct runner, timer);
	unsigned long flags;
	u64 now;

	raw_spin_lock_irqsave(&model_lock, flags);
	now = ktime_get_ns();
	if (runner->busy && runner->due_ns <= now)
		end(runner, now);
	raw_spin_unlock_irqrestore(&model_lock, flags);
	return HRTIMER_NORESTART;
}

void runner_init(struct runner *runner, const char *name,
		 void (*ended)(struct runner *runner, enum runner_end why, u64 now))
{
	runner->ended = ended;
	truth_add_engine(&runner->engine, name);
	hrtimer_setup(&runner->timer, on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_HARD);
}
