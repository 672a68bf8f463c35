// SPDX-License-Identifier: GPL-2.0
/*
 * Lets a recording tell a program that froze from one that ended, and both from a
 * recording that stopped: it reports each exit of a process that has used a GPU, and
 * once a second that accounting goes on.
 */

#include <linux/sched/signal.h>

#include "core/core.h"
#include "table.h"

static void on_thread_exit(void *unused, struct task_struct *task)
{
	if (!atomic_read(&task->signal->live))
		gpuprof_process_exit();
}

/* From Linux 6.16 the event itself says whether the thread is the last. */
static void on_thread_or_group_exit(void *unused, struct task_struct *task, bool group_dead)
{
	if (group_dead)
		gpuprof_process_exit();
}

static struct gpuprof_hook hooks[] = {
	GPUPROF_TRACEPOINT("sched_process_exit", on_thread_exit, .optional = true,
			   .system = "sched", .field = "group_dead"),
	GPUPROF_TRACEPOINT("sched_process_exit", on_thread_or_group_exit, .optional = true,
			   .system = "sched", .field = "group_dead", .has_field = true),
};

static const struct gpuprof_hook_set sets[] = {
	GPUPROF_HOOK_SET(hooks),
};

struct gpuprof_backend gpuprof_processes_backend = {
	.name = "processes",
	.sets = sets,
	.set_count = ARRAY_SIZE(sets),
	.tick = gpuprof_status_report,
	.may_doze = true,
};
