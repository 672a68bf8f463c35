// SPDX-License-Identifier: GPL-2.0
/*
 * The module's account of what threads did. Each event covers its thread's time since the one
 * before: it ran, then slept, then waited for a CPU. Time that no event covers is unknown.
 */

#include "common/frame_flags.h"
#include "import/decoder.h"
#include "timeline/limits.h"

/* An event is stamped a little after the module has read its clock, so spans meet only so well. */
#define SEAM_NS 250000
/* A task that held the CPU for less than this part of a wait does not explain it. */
#define HOLDER_PART 8

enum {
	TGID,
	PID,
	RAN_NS,
	BLOCKED_NS,
	RUNNABLE_NS,
	REASON,
	WAKER,
	FLAGS,
	COMM
};

enum {
	STARVED_PID,
	HOLDER_TGID,
	HOLDER,
	HELD_NS,
	HOLDER_COMM
};

static const struct gp_field thread_fields[] = {
	[TGID] = { "tgid" },
	[PID] = { "pid" },
	[RAN_NS] = { "ran_ns" },
	[BLOCKED_NS] = { "blocked_ns" },
	[RUNNABLE_NS] = { "runnable_ns" },
	[REASON] = { "reason", GP_WORD },
	[WAKER] = { "waker" },
	[FLAGS] = { "flags" },
	[COMM] = { "comm", GP_REST },
	{},
};

static const struct gp_field starved_fields[] = {
	[STARVED_PID] = { "pid" }, [HOLDER_TGID] = { "holder_tgid" },	[HOLDER] = { "holder" },
	[HELD_NS] = { "held_ns" }, [HOLDER_COMM] = { "comm", GP_REST }, {},
};

/* The last row serves for any other word, also those of a later module. */
static const struct reason {
	const char *word;
	enum gp_state state;
	enum gp_wakeup wakeup;
} reasons[] = {
	{ "fence", GP_STATE_SLEEPING, GP_WAKEUP_FENCE },
	{ "display", GP_STATE_SLEEPING, GP_WAKEUP_DISPLAY },
	{ "thread", GP_STATE_SLEEPING, GP_WAKEUP_THREAD },
	{ "timer", GP_STATE_SLEEPING, GP_WAKEUP_TIMER },
	{ "io", GP_STATE_IO, GP_WAKEUP_IO },
	/* As with a fence, it is a wait for the GPU only if a job is found to have ended it. */
	{ "driver", GP_STATE_SLEEPING, GP_WAKEUP_FENCE },
	{ NULL, GP_STATE_SLEEPING, GP_WAKEUP_UNKNOWN },
};

struct thread {
	int64_t known_until_ns; /* just after its last event, or 0 if it has had none */
	uint64_t held_ns; /* of the gpuprof_thread_starved that its next event follows, or 0 */
	uint32_t holder;
};

struct state {
	GArray *threads; /* struct thread, by row */
};

/* What a row says of the state before it. */
struct ending {
	enum gp_wakeup wakeup;
	uint32_t by;
};

static const struct ending no_ending = { GP_WAKEUP_UNKNOWN, GP_NO_ROW };

static struct thread *thread_at(struct state *state, uint32_t row)
{
	if (!state->threads)
		state->threads = g_array_new(FALSE, TRUE, sizeof(struct thread));
	if (row >= state->threads->len)
		g_array_set_size(state->threads, row + 1);
	return &g_array_index(state->threads, struct thread, row);
}

/* These events give a thread's own name, and not its process's. */
static uint32_t named_thread(struct gp_builder *builder, int32_t tgid, int32_t pid,
			     struct gp_text name)
{
	uint32_t row = gp_build_thread(builder, tgid > 0 ? tgid : GP_TGID_UNSAID, pid, GP_NO_TEXT);

	if (name.length)
		gp_build_thread_name(builder, row, name);
	return row;
}

static void enter(struct gp_builder *builder, uint32_t row, int64_t time_ns, enum gp_state state,
		  struct ending before)
{
	gp_build_thread_state(builder, &(struct gp_thread_state){ .time_ns = time_ns,
								  .thread = row,
								  .by = before.by,
								  .cpu = GP_NO_CPU,
								  .state = state,
								  .wakeup = before.wakeup });
}

/* Adds the row of a sleep, and returns what ended it. */
static struct ending add_sleep(struct gp_builder *builder, const struct gp_event *event,
			       uint32_t row, int64_t time_ns)
{
	const struct reason *reason = reasons;
	int32_t waker = event->field[WAKER].number;
	uint32_t by = GP_NO_ROW;

	while (reason->word && !gp_text_is(event->field[REASON].text, reason->word))
		reason++;
	if (reason->wakeup == GP_WAKEUP_THREAD && waker > 0)
		by = gp_build_thread(builder, GP_TGID_UNSAID, waker, GP_NO_TEXT);
	enter(builder, row, time_ns, reason->state, no_ending);
	return (struct ending){ reason->wakeup, by };
}

static uint32_t holder_of(const struct thread *thread, const struct gp_event *event)
{
	/* Of several short waits, the module gives the holder of the last alone. */
	bool explains = event->field[FLAGS].number & GPUPROF_SPAN_SUMMED ||
			thread->held_ns >= event->field[RUNNABLE_NS].number / HOLDER_PART;

	return thread->held_ns && explains ? thread->holder : GP_NO_ROW;
}

static void on_thread(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	const struct gp_value *field = event->field;
	int64_t known_ns, start_ns, slept_ns, woken_ns, end_ns;
	struct ending ending = no_ending;
	struct thread *thread;
	uint32_t row, holder;
	bool joined;

	if (field[RAN_NS].number > GP_MAX_TIME_NS || field[BLOCKED_NS].number > GP_MAX_TIME_NS ||
	    field[RUNNABLE_NS].number > GP_MAX_TIME_NS) {
		gp_build_fail(builder, "it is damaged: a thread's times are out of range");
		return;
	}
	row = named_thread(builder, field[TGID].number, field[PID].number, field[COMM].text);
	thread = thread_at(state, row);
	holder = thread->holder == row ? GP_NO_ROW : holder_of(thread, event);

	known_ns = thread->known_until_ns;
	end_ns = MAX(event->time_ns, known_ns);
	woken_ns = MAX(end_ns - (int64_t)field[RUNNABLE_NS].number, known_ns);
	slept_ns = MAX(woken_ns - (int64_t)field[BLOCKED_NS].number, known_ns);
	start_ns = MAX(slept_ns - (int64_t)field[RAN_NS].number, known_ns);
	joined = known_ns && start_ns - known_ns <= SEAM_NS;

	if (known_ns && !joined)
		enter(builder, row, known_ns, GP_STATE_UNKNOWN, no_ending);
	if (!joined && (start_ns < slept_ns || slept_ns == end_ns))
		enter(builder, row, start_ns, GP_STATE_RUNNING, no_ending);
	if (slept_ns < woken_ns)
		ending = add_sleep(builder, event, row, slept_ns);
	if (woken_ns < end_ns) {
		enter(builder, row, woken_ns, GP_STATE_RUNNABLE, ending);
		ending = (struct ending){ GP_WAKEUP_UNKNOWN, holder };
	}
	if (slept_ns < end_ns)
		enter(builder, row, end_ns, GP_STATE_RUNNING, ending);
	*thread = (struct thread){ .known_until_ns = end_ns + 1 };
}

static void on_starved(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	const struct gp_value *field = event->field;
	uint32_t holder = named_thread(builder, field[HOLDER_TGID].number, field[HOLDER].number,
				       field[HOLDER_COMM].text);
	struct thread *thread = thread_at(state,
					  gp_build_thread(builder, GP_TGID_UNSAID,
							  field[STARVED_PID].number, GP_NO_TEXT));

	thread->holder = holder;
	thread->held_ns = field[HELD_NS].number;
}

/* A thread may have gone to sleep after its last event. */
static void finish(struct gp_builder *builder, void *data)
{
	struct state *state = data;

	for (uint32_t row = 0; state->threads && row < state->threads->len; row++)
		if (thread_at(state, row)->known_until_ns)
			enter(builder, row, thread_at(state, row)->known_until_ns, GP_STATE_UNKNOWN,
			      no_ending);
}

static void destroy(void *data)
{
	g_clear_pointer(&((struct state *)data)->threads, g_array_unref);
}

const struct gp_decoder gp_gpuprof_thread_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "gpuprof_thread", on_thread, thread_fields,
			  GP_BIT(PID) | GP_BIT(RAN_NS) | GP_BIT(BLOCKED_NS) | GP_BIT(RUNNABLE_NS) |
				  GP_BIT(REASON) },
			{ "gpuprof_thread_starved", on_starved, starved_fields,
			  GP_BIT(STARVED_PID) | GP_BIT(HOLDER) | GP_BIT(HELD_NS) },
			{},
		},
	.state_size = sizeof(struct state),
	.finish = finish,
	.destroy = destroy,
};
