// SPDX-License-Identifier: GPL-2.0
/*
 * Thread states from the CPU scheduler's events, whichever tool recorded them. A wake-up does not
 * say why it happened, so the events that come just before it on its CPU are read too.
 */

#include "import/events/prune.h"
#include "import/events/sched_fields.h"
#include "timeline/limits.h"
#include "util/array.h"

/* A fence, a timer or a refresh wakes its waiters within this time. */
#define TRIGGER_NS 200000
#define TENANTS 16

#define FLAG_HARDIRQ 0x08
#define FLAG_SOFTIRQ 0x10

/* A stretch in which one thread, or GP_NO_ROW for the idle task, had a CPU. */
struct tenant {
	int64_t since_ns;
	uint32_t thread;
};

struct cpu {
	struct tenant tenants[TENANTS]; /* a ring, whose latest is at (switches - 1) % TENANTS */
	uint64_t switches;
	int64_t trigger_ns;
	enum gp_wakeup trigger;
	unsigned int interrupts; /* a bit for each kind that the CPU is known to be in */
};

struct thread {
	int64_t since_ns;
	uint32_t last_row; /* in the timeline's states */
	uint32_t blocked_row; /* plus 1, if it was blocked when it last left a CPU */
	uint16_t cpu;
	uint8_t state; /* enum gp_state */
	bool preempted;
	bool woken_early; /* before it had left its CPU */
};

struct state {
	GArray *cpus, *threads;
	int64_t first_switch_ns;
	bool has_waking;
	uint32_t kept_rows; /* by the last pruning */
};

static const struct gp_field blocked_fields[] = {
	{ "pid" },
	{ "io_wait", GP_NUMBER, "iowait" },
	{},
};

static struct cpu *cpu_of(struct state *state, uint16_t number)
{
	number = MIN(number, GP_MAX_BUFFERS);
	if (number >= state->cpus->len)
		g_array_set_size(state->cpus, number + 1);
	return &g_array_index(state->cpus, struct cpu, number);
}

static struct thread *thread_at(struct state *state, uint32_t row)
{
	if (row >= state->threads->len)
		g_array_set_size(state->threads, row + 1);
	return &g_array_index(state->threads, struct thread, row);
}

static uint32_t find_thread(struct gp_builder *builder, const struct gp_sched_task *task)
{
	uint32_t row;

	if (task->pid <= 0)
		return GP_NO_ROW;
	row = gp_build_thread(builder, GP_TGID_UNSAID, task->pid, GP_NO_TEXT);
	gp_build_thread_name(builder, row, task->comm);
	return row;
}

static void enter(struct gp_builder *builder, struct thread *thread,
		  const struct gp_thread_state *row)
{
	thread->last_row = gp_build_row(builder, gp_build_timeline(builder)->thread_states, row,
					"thread states");
	thread->since_ns = row->time_ns;
	thread->state = row->state;
	thread->cpu = row->cpu;
}

static void amend(struct gp_builder *builder, struct thread *thread, enum gp_state state)
{
	g_array_index(gp_build_timeline(builder)->thread_states, struct gp_thread_state,
		      thread->last_row)
		.state = state;
}

/* The thread that had @cpu longest in that time, unless the CPU was idle for most of it. */
static uint32_t longest_tenant(const struct cpu *cpu, int64_t from_ns, int64_t to_ns)
{
	int64_t longest_ns = 0, idle_ns = 0, busy_ns = 0;
	uint32_t longest = GP_NO_ROW;

	for (uint64_t i = 1; i <= MIN(cpu->switches, TENANTS) && to_ns > from_ns; i++) {
		const struct tenant *tenant = &cpu->tenants[(cpu->switches - i) % TENANTS];
		int64_t ns = to_ns - MAX(tenant->since_ns, from_ns);

		*(tenant->thread == GP_NO_ROW ? &idle_ns : &busy_ns) += ns;
		if (tenant->thread != GP_NO_ROW && ns > longest_ns) {
			longest_ns = ns;
			longest = tenant->thread;
		}
		to_ns = tenant->since_ns;
	}
	return busy_ns > idle_ns ? longest : GP_NO_ROW;
}

static void switch_out(struct gp_builder *builder, struct state *state,
		       const struct gp_event *event, uint32_t row, enum gp_state next)
{
	struct cpu *cpu = cpu_of(state, event->cpu);
	struct thread *thread = thread_at(state, row);

	if (!cpu->switches) {
		cpu->tenants[cpu->switches++] = (struct tenant){ state->first_switch_ns, row };
		if (!thread->state && state->first_switch_ns < event->time_ns)
			enter(builder, thread,
			      &(struct gp_thread_state){ state->first_switch_ns, row, GP_NO_ROW,
							 event->cpu, GP_STATE_RUNNING });
	}
	/* The event that put it on the CPU is missing, and so is the end of its last state. */
	if (thread->state && thread->state != GP_STATE_RUNNING)
		amend(builder, thread, GP_STATE_UNKNOWN);
	thread->preempted = next == GP_STATE_RUNNABLE;
	enter(builder, thread,
	      &(struct gp_thread_state){ event->time_ns, row, GP_NO_ROW, event->cpu, next });
	thread->blocked_row = next == GP_STATE_BLOCKED ? thread->last_row + 1 : 0;
}

static void switch_in(struct gp_builder *builder, struct state *state, const struct gp_event *event,
		      uint32_t row)
{
	struct thread *thread = thread_at(state, row);
	uint32_t holder = GP_NO_ROW;

	if (thread->state == GP_STATE_RUNNING) {
		amend(builder, thread, GP_STATE_UNKNOWN);
	} else if (thread->state == GP_STATE_RUNNABLE || (thread->state && thread->woken_early)) {
		amend(builder, thread, GP_STATE_RUNNABLE);
		holder = longest_tenant(cpu_of(state, thread->preempted ? thread->cpu : event->cpu),
					thread->since_ns, event->time_ns);
	}
	thread->woken_early = false;
	enter(builder, thread,
	      &(struct gp_thread_state){ event->time_ns, row, holder == row ? GP_NO_ROW : holder,
					 event->cpu, GP_STATE_RUNNING });
}

static void prune(struct gp_timeline *timeline, struct state *state, int64_t now_ns)
{
	GArray *rows = timeline->thread_states;

	if (!gp_prune_is_due(timeline, rows, state->kept_rows))
		return;
	gp_prune_states(timeline, now_ns);
	state->kept_rows = rows->len;
	gp_array_for_each(struct thread, thread, state->threads)
		thread->blocked_row = 0;
	for (uint32_t i = 0; i < rows->len; i++) {
		const struct gp_thread_state *row = &g_array_index(rows, struct gp_thread_state, i);
		struct thread *thread = thread_at(state, row->thread);

		if (row->cpu == GP_NO_CPU)
			continue;
		thread->last_row = i;
		if (row->state != GP_STATE_RUNNABLE && row->state != GP_STATE_RUNNING)
			thread->blocked_row = row->state == GP_STATE_BLOCKED ? i + 1 : 0;
	}
}

static void on_switch(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct state *state = data;
	struct gp_sched_switch change;
	uint32_t prev, next;
	struct cpu *cpu;

	if (!gp_read_switch(event, &change))
		return;
	state->first_switch_ns = state->first_switch_ns ?: event->time_ns;
	prev = find_thread(builder, &change.prev);
	next = find_thread(builder, &change.next);
	if (prev != GP_NO_ROW)
		switch_out(builder, state, event, prev, change.prev_state);
	if (next != GP_NO_ROW)
		switch_in(builder, state, event, next);

	cpu = cpu_of(state, event->cpu);
	cpu->tenants[cpu->switches++ % TENANTS] = (struct tenant){ event->time_ns, next };
	cpu->trigger = GP_WAKEUP_UNKNOWN;
	cpu->interrupts = 0;
	prune(gp_build_timeline(builder), state, event->time_ns);
}

/* An interrupt runs in the name of whichever task it found on the CPU, which is no waker. */
static void explain_wakeup(struct gp_builder *builder, struct cpu *cpu,
			   const struct gp_event *event, unsigned int flags,
			   struct gp_thread_state *row)
{
	if (event->pid > 0 && !cpu->interrupts && !(flags & (FLAG_HARDIRQ | FLAG_SOFTIRQ)))
		row->by = gp_event_thread(builder, event);
	if (row->by == row->thread)
		row->by = GP_NO_ROW;
	row->wakeup = row->by == GP_NO_ROW ? GP_WAKEUP_INTERRUPT : GP_WAKEUP_THREAD;
	if (cpu->trigger && event->time_ns - cpu->trigger_ns <= TRIGGER_NS)
		row->wakeup = cpu->trigger;
	if (cpu->trigger == GP_WAKEUP_TIMER)
		cpu->trigger = GP_WAKEUP_UNKNOWN;
}

static void wake(struct gp_builder *builder, struct state *state, const struct gp_event *event,
		 bool in_waker)
{
	struct gp_thread_state row = { event->time_ns, .by = GP_NO_ROW, .cpu = event->cpu,
				       .state = GP_STATE_RUNNABLE };
	struct gp_sched_task task;
	struct thread *thread;
	unsigned int flags;

	if (!gp_read_wakeup(event, &task, &flags) || task.pid <= 0)
		return;
	row.thread = find_thread(builder, &task);
	thread = thread_at(state, row.thread);
	thread->woken_early = thread->state == GP_STATE_RUNNING;
	if (thread->state == GP_STATE_RUNNING || thread->state == GP_STATE_RUNNABLE)
		return;
	explain_wakeup(builder, cpu_of(state, event->cpu), event, flags, &row);
	/* sched_wakeup may come from an interrupt that the true waker sent to this CPU. */
	if (!in_waker && row.wakeup == GP_WAKEUP_INTERRUPT)
		row.wakeup = GP_WAKEUP_UNKNOWN;
	thread->preempted = false;
	enter(builder, thread, &row);
}

static void on_waking(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	((struct state *)state)->has_waking = true;
	wake(builder, state, event, true);
}

static void on_wakeup(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	if (!((struct state *)state)->has_waking || strcmp(event->name, "sched_wakeup"))
		wake(builder, state, event, false);
}

/* Android's kernels tell at its end whether such a sleep was for storage. */
static void on_blocked_reason(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	uint32_t row = find_thread(builder,
				   &(struct gp_sched_task){ .pid = event->field[0].number });
	struct gp_thread_state *rows = (void *)gp_build_timeline(builder)->thread_states->data;
	struct thread *thread = row == GP_NO_ROW ? NULL : thread_at(state, row);

	if (!thread || !thread->blocked_row || !gp_event_has(event, 1))
		return;
	if (event->field[1].number)
		rows[thread->blocked_row - 1].state = GP_STATE_IO;
	thread->blocked_row = 0;
}

static void trigger(void *state, const struct gp_event *event, enum gp_wakeup wakeup)
{
	struct cpu *cpu;

	if (!((struct state *)state)->first_switch_ns)
		return;
	cpu = cpu_of(state, event->cpu);
	cpu->trigger = wakeup;
	cpu->trigger_ns = event->time_ns;
}

static void on_fence(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	trigger(state, event, GP_WAKEUP_FENCE);
}

static void on_refresh(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	trigger(state, event, GP_WAKEUP_DISPLAY);
}

static void on_timer(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	trigger(state, event, GP_WAKEUP_TIMER);
}

static void on_timer_end(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	trigger(state, event, GP_WAKEUP_UNKNOWN);
}

static void on_storage(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	trigger(state, event, GP_WAKEUP_IO);
}

static void on_interrupt(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	unsigned int kind = *event->name == 's' ? FLAG_SOFTIRQ : FLAG_HARDIRQ;
	struct cpu *cpu = cpu_of(state, event->cpu);

	cpu->interrupts &= ~kind;
	if (g_str_has_suffix(event->name, "entry"))
		cpu->interrupts |= kind;
}

static void start(void *data, const struct gp_load_options *options)
{
	struct state *state = data;

	state->cpus = g_array_new(FALSE, TRUE, sizeof(struct cpu));
	state->threads = g_array_new(FALSE, TRUE, sizeof(struct thread));
}

/* On a phone, any other such sleep is for a driver. Its interrupt must not pass for a timer's. */
static void doubt_storage(struct state *state, GArray *rows)
{
	gp_array_for_each(struct thread, thread, state->threads)
		thread->blocked_row = 0;
	for (uint32_t i = 0; i < rows->len; i++) {
		struct gp_thread_state *row = &g_array_index(rows, struct gp_thread_state, i);
		struct thread *thread = thread_at(state, row->thread);

		if (row->cpu == GP_NO_CPU)
			continue;
		if (thread->blocked_row && row->wakeup == GP_WAKEUP_INTERRUPT)
			row->wakeup = GP_WAKEUP_UNKNOWN;
		thread->blocked_row = row->state == GP_STATE_BLOCKED ? i + 1 : 0;
		if (thread->blocked_row)
			row->state = GP_STATE_SLEEPING;
	}
}

/* Wake-ups alone do not tell when a thread ran or slept. */
static void finish(struct gp_builder *builder, void *data)
{
	struct state *state = data;

	for (uint32_t row = 0; !state->first_switch_ns && row < state->threads->len; row++)
		if (thread_at(state, row)->state)
			amend(builder, thread_at(state, row), GP_STATE_UNKNOWN);
	if (gp_build_timeline(builder)->android)
		doubt_storage(state, gp_build_timeline(builder)->thread_states);
}

static void destroy(void *data)
{
	struct state *state = data;

	g_array_unref(state->cpus);
	g_array_unref(state->threads);
}

const struct gp_decoder gp_scheduler_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "sched_switch", on_switch, gp_switch_fields },
			{ "sched_waking", on_waking, gp_wakeup_fields },
			{ "sched_wakeup", on_wakeup, gp_wakeup_fields },
			{ "sched_wakeup_new", on_wakeup, gp_wakeup_fields },
			{ "sched_blocked_reason", on_blocked_reason, blocked_fields },
			{ "*fence_signaled", on_fence },
			{ "drm_vblank_event", on_refresh },
			{ "drm_vblank_event_delivered", on_refresh },
			{ "hrtimer_expire_entry", on_timer },
			{ "hrtimer_expire_exit", on_timer_end },
			{ "block_rq_complete", on_storage },
			{ "irq_handler_e*", on_interrupt },
			{ "softirq_e*", on_interrupt },
			{},
		},
	.state_size = sizeof(struct state),
	.start = start,
	.finish = finish,
	.destroy = destroy,
};
