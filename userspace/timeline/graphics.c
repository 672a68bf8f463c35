// SPDX-License-Identifier: GPL-2.0
/* Undoes two things that graphics libraries do: they work on threads of their own, and in layers. */

#include "timeline/state.h"
#include "util/array.h"

/* A program starts its driver's threads soon after its own, so their pids lie close together. */
#define NEAR_PIDS 256

/* Mesa calls its threads "PROGRAM:QUEUEN", as in "game:cs0". Returns the length of PROGRAM, or 0. */
static size_t program_length(const char *name)
{
	const char *colon = name ? strrchr(name, ':') : NULL;

	if (!colon || !g_ascii_isalpha(colon[1]) || !g_ascii_isdigit(name[strlen(name) - 1]))
		return 0;
	return colon - name;
}

static int by_pid(const void *first, const void *second)
{
	return GP_COMPARE((*(const struct gp_process *const *)first)->tgid,
			  (*(const struct gp_process *const *)second)->tgid);
}

/* Of the processes before @index, the last with the program's name, or else a near one with frames. */
static struct gp_process *find_program(const GPtrArray *users, unsigned int index,
				       const bool *draws, const struct gp_process *first)
{
	const struct gp_process *thread = users->pdata[index];
	size_t length = program_length(thread->comm);
	struct gp_process *near = NULL;

	for (unsigned int i = index; i-- && index - i <= NEAR_PIDS;) {
		struct gp_process *process = users->pdata[i];

		if (!program_length(process->comm) && !strncmp(process->comm, thread->comm, length))
			return process;
		if (!near && draws[process - first] && thread->tgid - process->tgid <= NEAR_PIDS &&
		    process->start_ns == GP_NO_TIME && !program_length(process->comm))
			near = process;
	}
	return near;
}

/* Most drivers' events name only a thread, which then stands for a process of its own. */
void gp_adopt_driver_threads(struct gp_builder *builder)
{
	struct gp_timeline *timeline = builder->timeline;
	struct gp_process *first = (void *)timeline->processes->data;
	g_autofree struct gp_process **program = g_new0(struct gp_process *,
							timeline->processes->len);
	g_autofree bool *draws = g_new0(bool, timeline->processes->len);
	g_autoptr(GPtrArray) users = g_ptr_array_new();

	for (uint32_t i = 0; i < timeline->streams->len; i++)
		draws[gp_thread_at(timeline, builder->streams[i].thread)->process] = true;
	gp_array_for_each(struct gp_process, process, timeline->processes)
		if (process->uses_gpu && process->tgid > 0)
			g_ptr_array_add(users, process);
	g_ptr_array_sort(users, by_pid);
	for (unsigned int i = 0; i < users->len; i++) {
		struct gp_process *thread = users->pdata[i];

		if (program_length(thread->comm) && thread->start_ns == GP_NO_TIME &&
		    !thread->watched)
			program[thread - first] = find_program(users, i, draws, first);
	}
	gp_array_for_each(struct gp_thread, thread, timeline->threads) {
		if (!program[thread->process])
			continue;
		first[thread->process].uses_gpu = false;
		thread->process = program[thread->process] - first;
	}
}

struct calls {
	int64_t count, first_ns, last_ns;
};

/* Zink presents each OpenGL frame through Vulkan, on another thread. */
void gp_drop_layered_presents(struct gp_builder *builder, bool *used)
{
	const struct gp_timeline *timeline = builder->timeline;
	const struct gp_stream *streams = (void *)timeline->streams->data;
	g_autofree struct calls *all = NULL;
	bool any = false;

	for (uint32_t i = 0; i < timeline->streams->len; i++)
		any |= streams[i].vulkan;
	if (!any)
		return;
	all = g_new0(struct calls, 2 * timeline->processes->len);
	gp_array_for_each(const struct gp_mark, mark, timeline->marks) {
		const struct gp_stream *stream = &streams[mark->stream];
		struct calls *calls = &all[2 * stream->process + stream->vulkan];

		if (strcmp(stream->source, "swap"))
			continue;
		calls->first_ns = calls->count++ ? calls->first_ns : mark->time_ns;
		calls->last_ns = mark->time_ns;
	}
	for (uint32_t i = 0; i < timeline->streams->len; i++) {
		const struct calls *gl = &all[2 * streams[i].process], *vulkan = gl + 1;
		int64_t both_ns = MIN(gl->last_ns, vulkan->last_ns) -
				  MAX(gl->first_ns, vulkan->first_ns);

		if (streams[i].vulkan && gl->count &&
		    llabs(gl->count - vulkan->count) <= 2 + gl->count / 20 &&
		    both_ns > (vulkan->last_ns - vulkan->first_ns) / 2)
			used[i] = false;
	}
}
