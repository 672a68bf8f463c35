/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a file says of tasks apart from its events: their names, and whose threads they are. The
 * kernel keeps 15 bytes of a name, so only a list of processes has an Android app's whole name.
 */
#ifndef GP_ROSTER_H
#define GP_ROSTER_H

#include "import/decode.h"

#define GP_ROSTER_RECENT 256

struct gp_task {
	int32_t pid;
	int32_t tgid; /* 0 if unknown */
	char *process_name; /* of a main thread, from a list of processes; or NULL */
	size_t comm_length;
	char comm[GPUPROF_COMM_LEN + 1];
};

struct gp_roster {
	struct gp_builder *builder;
	GHashTable *tasks; /* pid -> struct gp_task */
	struct gp_task *recent[GP_ROSTER_RECENT];
	struct gp_task spare; /* stands for every task past the limit */
};

void gp_roster_init(struct gp_roster *roster, struct gp_builder *builder);
void gp_roster_clear(struct gp_roster *roster);
struct gp_task *gp_roster_lookup(struct gp_roster *roster, int32_t pid);

/* Finds or adds a task. */
static inline struct gp_task *gp_roster_task(struct gp_roster *roster, int32_t pid)
{
	struct gp_task *task = roster->recent[(uint32_t)pid % GP_ROSTER_RECENT];

	return task && task->pid == pid ? task : gp_roster_lookup(roster, pid);
}

static inline void gp_task_name(struct gp_task *task, struct gp_text comm)
{
	if (!comm.length || gp_text_is(comm, "<...>"))
		return;
	task->comm_length = MIN(comm.length, GPUPROF_COMM_LEN);
	memcpy(task->comm, comm.at, task->comm_length);
	task->comm[task->comm_length] = '\0';
}

/* Rows of a list. If a pid has several, the first tells its process and the last its name. */
void gp_roster_list_thread(struct gp_roster *roster, int32_t tgid, int32_t pid,
			   struct gp_text comm);
void gp_roster_list_process(struct gp_roster *roster, int32_t tgid, struct gp_text command);

/* gp_decode_finish(), with these names. */
struct gp_timeline *gp_roster_finish(struct gp_roster *roster, struct gp_decode *decode,
				     GError **error);

#endif
