// SPDX-License-Identifier: GPL-2.0
/*
 * Every context switch looks in both tables, so each is set-associative: a task that uses no GPU
 * costs one cache line of each, and no lock.
 */

#include <linux/atomic.h>
#include <linux/hash.h>
#include <linux/vmalloc.h>

#include "table.h"
#include "threads.h"

#define THREAD_SET_BITS 9
#define THREAD_WAYS 8
#define MAX_THREADS (THREAD_WAYS << THREAD_SET_BITS)
#define PROCESS_SETS 64
#define PROCESS_WAYS 4

/**
 * struct table - all that is watched
 * @tasks: whose each of @threads is, or NULL. These are compared and never followed. A pid would
 *	not do, because a thread that calls exec takes its leader's.
 * @threads: their records
 * @tgids: the processes, each set's newest first. One that has ended stays until it is pushed
 *	out: at worst, a later process with its number is watched for nothing.
 */
struct table {
	const struct task_struct *tasks[MAX_THREADS];
	struct gpuprof_thread threads[MAX_THREADS];
	int tgids[PROCESS_SETS][PROCESS_WAYS];
};

static struct table *table;

bool gpuprof_threads_watching __read_mostly;

int gpuprof_threads_table_init(void)
{
	table = vzalloc(sizeof(*table));
	return table ? 0 : -ENOMEM;
}

void gpuprof_threads_table_exit(void)
{
	vfree(table);
}

void gpuprof_threads_table_clear(void)
{
	memset(table->tasks, 0, sizeof(table->tasks));
	memset(table->tgids, 0, sizeof(table->tgids));
}

static unsigned int first_way(const struct task_struct *task)
{
	return hash_ptr(task, THREAD_SET_BITS) * THREAD_WAYS;
}

struct gpuprof_thread *gpuprof_thread_find(const struct task_struct *task)
{
	unsigned int first = first_way(task), i;

	for (i = first; i < first + THREAD_WAYS; i++)
		if (READ_ONCE(table->tasks[i]) == task)
			return &table->threads[i];
	return NULL;
}

struct gpuprof_thread *gpuprof_thread_add(const struct task_struct *task, u64 since_ns)
{
	unsigned int first = first_way(task), i;

	if (task->flags & (PF_EXITING | PF_KTHREAD))
		return NULL;
	for (i = first; i < first + THREAD_WAYS; i++) {
		if (READ_ONCE(table->tasks[i]) || cmpxchg(&table->tasks[i], NULL, task))
			continue;
		table->threads[i] = (struct gpuprof_thread){ .reported_ns = since_ns };
		return &table->threads[i];
	}
	return NULL;
}

void gpuprof_thread_remove(const struct gpuprof_thread *thread)
{
	/* The next thread to claim the record finds this one done with it. */
	smp_store_release(&table->tasks[thread - table->threads], NULL);
}

bool gpuprof_process_watched(int tgid)
{
	const int *set = table->tgids[(unsigned int)tgid % PROCESS_SETS];
	unsigned int i;

	for (i = 0; i < PROCESS_WAYS; i++)
		if (READ_ONCE(set[i]) == tgid)
			return true;
	return false;
}

/* Two CPUs may race here, and one's process be left out: its next job brings it back. */
void gpuprof_process_watch(int tgid)
{
	int *set = table->tgids[(unsigned int)tgid % PROCESS_SETS];
	unsigned int i;

	if (gpuprof_process_watched(tgid))
		return;
	for (i = PROCESS_WAYS - 1; i; i--)
		WRITE_ONCE(set[i], READ_ONCE(set[i - 1]));
	WRITE_ONCE(set[0], tgid);
}
