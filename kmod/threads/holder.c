// SPDX-License-Identifier: GPL-2.0
/*
 * The task that starved a thread is often neither the one that preempted it nor the one that ran
 * just before it: either may be a kernel worker that ran for microseconds. So each CPU remembers
 * its last few long turns.
 */

#include <linux/percpu.h>
#include <linux/sched.h>
#include <linux/seqlock.h>
#include <linux/time64.h>

#include "holder.h"

#define TURNS 8
#define LONG_TURN_NS (50 * NSEC_PER_USEC)

/* One task's time on a CPU. @end_ns is U64_MAX until it ends, and @pid is 0 for idle time. */
struct turn {
	u64 start_ns;
	u64 end_ns;
	int pid;
	int tgid;
	char comm[GPUPROF_COMM_LEN];
};

/**
 * struct history - a CPU's turns; only that CPU writes them, with interrupts off
 * @changes: lets another CPU take a whole copy
 * @newest: which of @turns is under way
 * @turns: a ring
 */
struct history {
	seqcount_t changes;
	unsigned int newest;
	struct turn turns[TURNS];
};

static DEFINE_PER_CPU(struct history, histories);

void gpuprof_holders_clear(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct history *history = per_cpu_ptr(&histories, cpu);

		memset(history, 0, sizeof(*history));
		seqcount_init(&history->changes);
	}
}

void gpuprof_holders_switch(const struct task_struct *prev, const struct task_struct *next,
			    u64 now_ns)
{
	struct history *history = this_cpu_ptr(&histories);
	struct turn *turn = &history->turns[history->newest];

	raw_write_seqcount_begin(&history->changes);
	if (turn->pid && now_ns - turn->start_ns >= LONG_TURN_NS) {
		turn->end_ns = now_ns;
		/* A new task takes its name during its first turn. */
		memcpy(turn->comm, prev->comm, GPUPROF_COMM_LEN);
		history->newest = (history->newest + 1) % TURNS;
		turn = &history->turns[history->newest];
	}
	turn->start_ns = now_ns;
	turn->end_ns = U64_MAX;
	turn->pid = next->pid;
	turn->tgid = next->tgid;
	memcpy(turn->comm, next->comm, GPUPROF_COMM_LEN);
	raw_write_seqcount_end(&history->changes);
}

u64 gpuprof_holder_since_ns(void)
{
	const struct history *history = this_cpu_ptr(&histories);

	return history->turns[history->newest].start_ns;
}

static u64 time_held(const struct turn *turns, int pid, u64 from_ns, u64 now_ns)
{
	const struct turn *turn;
	u64 held_ns = 0;

	for (turn = turns; turn < turns + TURNS; turn++) {
		u64 start_ns = max(turn->start_ns, from_ns), end_ns = min(turn->end_ns, now_ns);

		if (turn->pid == pid && start_ns < end_ns)
			held_ns += end_ns - start_ns;
	}
	return held_ns;
}

void gpuprof_holder_find(unsigned int cpu, u64 from_ns, u64 now_ns, struct gpuprof_holder *holder)
{
	struct history *history = per_cpu_ptr(&histories, cpu);
	unsigned int changes, newest, age;
	struct turn turns[TURNS];

	/* The scheduler must not wait for another CPU, so a torn copy is given up. */
	*holder = (struct gpuprof_holder){};
	changes = raw_seqcount_begin(&history->changes);
	memcpy(turns, history->turns, sizeof(turns));
	newest = history->newest;
	if (read_seqcount_retry(&history->changes, changes))
		return;

	/* The newest first, so that a task that has been renamed has its last name. */
	for (age = 0; age < TURNS; age++) {
		const struct turn *turn = &turns[(newest + TURNS - age) % TURNS];
		u64 held_ns = turn->pid ? time_held(turns, turn->pid, from_ns, now_ns) : 0;

		if (held_ns <= holder->held_ns)
			continue;
		holder->held_ns = held_ns;
		holder->pid = turn->pid;
		holder->tgid = turn->tgid;
		memcpy(holder->comm, turn->comm, GPUPROF_COMM_LEN);
	}
}
