// SPDX-License-Identifier: GPL-2.0
/* Processes and threads. A pid names its latest holder, and a process is found by its main thread. */
#include "timeline/state.h"

#define MAX_ANCESTORS 1000

static struct gp_thread *thread_at(struct gp_builder *builder, uint32_t row)
{
	return &g_array_index(builder->timeline->threads, struct gp_thread, row);
}

struct gp_process *gp_build_process(struct gp_builder *builder, uint32_t thread)
{
	return &g_array_index(builder->timeline->processes, struct gp_process,
			      thread_at(builder, thread)->process);
}

static void set_text(char **string, struct gp_text text)
{
	if (!text.length || (*string && gp_text_is(text, *string)))
		return;
	g_free(*string);
	*string = gp_text_dup(text);
}

static uint32_t add_process(struct gp_builder *builder, int32_t tgid)
{
	struct gp_process process = { tgid, GP_NO_ROW, GP_NO_TIME, GP_NO_TIME };
	GArray *processes = builder->timeline->processes;

	if (!gp_has_room(builder, GP_NO_TEXT, processes, GP_MAX_THREADS, "processes and threads"))
		return 0;
	return g_array_append_val(processes, process)->len - 1;
}

static uint32_t add_thread(struct gp_builder *builder, struct gp_name name, int32_t pid,
			   uint32_t process)
{
	struct gp_thread thread = { pid, process };
	GArray *threads = builder->timeline->threads;

	if (!gp_has_room(builder, name.text, threads, GP_MAX_THREADS, "processes and threads"))
		return 0;
	return gp_names_add(&builder->names, name, g_array_append_val(threads, thread)->len - 1);
}

static uint32_t holder_of(struct gp_builder *builder, int32_t pid)
{
	struct gp_name name = { GP_NAME_PID, { pid } };
	const struct gp_name *recent = gp_names_recent(&builder->names, name);

	if (recent)
		return recent->index;
	return gp_names_find(&builder->names, &name) ? name.index : GP_NO_ROW;
}

static uint32_t add_holder(struct gp_builder *builder, int32_t pid, uint32_t process)
{
	return add_thread(builder, (struct gp_name){ GP_NAME_PID, { pid } }, pid, process);
}

static uint32_t main_thread(struct gp_builder *builder, int32_t tgid)
{
	uint32_t row = holder_of(builder, tgid);

	if (row != GP_NO_ROW && gp_build_process(builder, row)->tgid == tgid)
		return row;
	return add_holder(builder, tgid, add_process(builder, tgid));
}

/* A thread of the driver or of nobody known, or one that has no pid of its own. */
static uint32_t other_thread(struct gp_builder *builder, int32_t tgid, int32_t pid,
			     struct gp_text comm)
{
	struct gp_name name = { GP_NAME_OTHER_THREAD, { tgid, pid }, comm };
	struct gp_name process = { GP_NAME_OTHER_PROCESS, { tgid }, tgid ? comm : GP_NO_TEXT };

	if (gp_names_find(&builder->names, &name))
		return name.index;
	if (tgid > 0) {
		uint32_t leader = main_thread(builder, tgid);

		process.index = thread_at(builder, leader)->process;
	} else if (!gp_names_find(&builder->names, &process)) {
		process.index = gp_names_add(&builder->names, process, add_process(builder, tgid));
	}
	return add_thread(builder, name, pid, process.index);
}

/* A thread that only stood for its own process moves. Any other's pid has been used again. */
static uint32_t join_process(struct gp_builder *builder, uint32_t row, int32_t tgid, int32_t pid)
{
	uint32_t leader = main_thread(builder, tgid), process = thread_at(builder, leader)->process;

	if (pid == tgid)
		return leader;
	if (row == GP_NO_ROW || gp_build_process(builder, row)->tgid != pid ||
	    gp_build_process(builder, row)->start_ns != GP_NO_TIME)
		return add_holder(builder, pid, process);
	thread_at(builder, row)->process = process;
	return row;
}

uint32_t gp_build_thread(struct gp_builder *builder, int32_t tgid, int32_t pid, struct gp_text comm)
{
	bool unsaid = tgid == GP_TGID_UNSAID;
	struct gp_process *process;
	uint32_t row;

	/* A damaged event may hold any number. */
	tgid = MAX(unsaid ? pid : tgid, GPUPROF_TGID_UNKNOWN);
	if (tgid <= 0 || pid <= 0) {
		row = other_thread(builder, tgid, pid, comm);
	} else {
		row = holder_of(builder, pid);
		if (row == GP_NO_ROW || (!unsaid && (gp_build_process(builder, row)->tgid != tgid ||
						     gp_build_process(builder, row)->replaced)))
			row = join_process(builder, row, tgid, pid);
	}
	/* What a lesser thread calls its process may be its own name. */
	process = gp_build_process(builder, row);
	if (comm.length && (pid == tgid || pid <= 0 || !process->comm) &&
	    gp_build_within(builder, comm.length, GP_MAX_NAME_BYTES, "bytes in a name"))
		set_text(&process->comm, comm);
	return row;
}

uint32_t gp_build_successor(struct gp_builder *builder, int32_t tgid)
{
	uint32_t row = holder_of(builder, tgid);

	if (row != GP_NO_ROW && gp_build_process(builder, row)->tgid == tgid)
		gp_build_process(builder, row)->replaced = true;
	return add_holder(builder, tgid, add_process(builder, tgid));
}

uint32_t gp_build_clone(struct gp_builder *builder, uint32_t parent, int32_t pid, bool is_thread,
			int64_t time_ns)
{
	uint32_t process = thread_at(builder, parent)->process, row;
	const char *comm = gp_build_process(builder, parent)->comm;
	struct gp_process *child;

	if (is_thread || pid <= 0)
		return add_holder(builder, pid, process);
	row = gp_build_successor(builder, pid);
	child = gp_build_process(builder, row);
	child->parent = process;
	child->start_ns = time_ns;
	set_text(&child->comm, gp_text_of(comm ?: ""));
	return row;
}

void gp_build_thread_name(struct gp_builder *builder, uint32_t thread, struct gp_text name)
{
	struct gp_process *process = gp_build_process(builder, thread);

	name.length = MIN(name.length, GP_MAX_NAME_BYTES);
	set_text(&thread_at(builder, thread)->name, name);
	if (thread_at(builder, thread)->pid == process->tgid)
		set_text(&process->comm, name);
}

void gp_finish_threads(struct gp_builder *builder, gp_comm_fn *comm_of, void *source)
{
	struct gp_timeline *timeline = builder->timeline;
	struct gp_process *processes = (void *)timeline->processes->data;

	gp_array_for_each(struct gp_thread, thread, timeline->threads) {
		if (!thread->name && comm_of && thread->pid > 0)
			thread->name = g_strdup(comm_of(source, thread->pid));
	}
	/* A process with no name takes its main thread's, or else any thread's. */
	for (int lesser = 0; lesser < 2; lesser++) {
		gp_array_for_each(const struct gp_thread, thread, timeline->threads) {
			struct gp_process *process = &processes[thread->process];

			if (!process->comm && process->tgid > 0 &&
			    (lesser || thread->pid == process->tgid))
				process->comm = g_strdup(thread->name);
		}
	}
	gp_array_for_each(struct gp_process, process, timeline->processes) {
		uint32_t above = process->parent;

		process->comm = process->comm ?: g_strdup("");
		/* A parent that was forked in the recording comes before its child. */
		if (!process->cgroup && above != GP_NO_ROW)
			process->cgroup = g_strdup(processes[above].cgroup);
		for (int i = 0; above != GP_NO_ROW && !process->in_program && i < MAX_ANCESTORS;
		     i++) {
			process->in_program = processes[above].in_program;
			above = processes[above].parent;
		}
	}
}
