// SPDX-License-Identifier: GPL-2.0
/*
 * In text, a task's name may hold spaces, and trace-cmd and perf print a form with no keys:
 *
 *	prev_comm=A B prev_pid=1 prev_prio=120 prev_state=S ==> next_comm=C next_pid=2 next_prio=120
 *	A B:1 [120] S ==> C:2 [120]
 *
 * So a line's body is taken whole and read here. The empty keys spare the search for the others.
 */

#include "import/events/sched_fields.h"

/* In prev_state. Before Linux 4.14, an idle kernel thread is uninterruptible with NOLOAD. */
#define STATE_MASK 0xff
#define STATE_UNINTERRUPTIBLE 0x2
#define STATE_OLD_NOLOAD 0x400

enum {
	BODY,
	PID,
	COMM,
	DETAIL,
	NEXT_PID,
	NEXT_COMM
};

const struct gp_field gp_switch_fields[] = {
	[BODY] = { "", GP_REST, "" },
	[PID] = { "prev_pid", GP_NUMBER, "" },
	[COMM] = { "prev_comm", GP_REST, "" },
	[DETAIL] = { "prev_state", GP_NUMBER, "" },
	[NEXT_PID] = { "next_pid", GP_NUMBER, "" },
	[NEXT_COMM] = { "next_comm", GP_REST, "" },
	{},
};

const struct gp_field gp_wakeup_fields[] = {
	[BODY] = { "", GP_REST, "" },
	[PID] = { "pid", GP_NUMBER, "" },
	[COMM] = { "comm", GP_REST, "" },
	[DETAIL] = { "common_flags" },
	{},
};

static const char *find_last(struct gp_text text, const char *part)
{
	size_t length = strlen(part);

	for (size_t end = text.length; end >= length; end--)
		if (text.at[end - length] == *part && !memcmp(text.at + end - length, part, length))
			return text.at + end - length;
	return NULL;
}

static bool read_number(const char *at, const char *end, int32_t *number)
{
	const char *start = at;
	uint32_t value = 0;

	for (; at < end && g_ascii_isdigit(*at); at++)
		value = value * 10 + *at - '0';
	*number = value & INT32_MAX;
	return at > start;
}

/* Reads "COMM_KEY=NAME PID_KEY=PID ..." or "NAME:PID [PRIO] ...". */
static bool read_task(struct gp_text text, const char *comm_key, const char *pid_key,
		      struct gp_sched_task *task)
{
	const char *end = text.at + text.length, *stop;

	if (gp_text_starts(text, comm_key)) {
		text = gp_text_after(text, strlen(comm_key));
		stop = find_last(text, pid_key);
		if (!stop || !read_number(stop + strlen(pid_key), end, &task->pid))
			return false;
	} else {
		stop = find_last(text, " [");
		stop = stop ? memrchr(text.at, ':', stop - text.at) : NULL;
		if (!stop || !read_number(stop + 1, end, &task->pid))
			return false;
	}
	task->comm = (struct gp_text){ text.at, stop - text.at };
	return true;
}

/* @text ends with the state's letters. */
static enum gp_state state_in(struct gp_text text)
{
	size_t start = text.length;

	while (start && text.at[start - 1] != ' ' && text.at[start - 1] != '=')
		start--;
	text = gp_text_after(text, start);
	if (gp_text_starts(text, "R"))
		return GP_STATE_RUNNABLE;
	return gp_text_starts(text, "D") && !gp_text_find(text, "N") ? GP_STATE_BLOCKED :
								       GP_STATE_SLEEPING;
}

bool gp_read_switch(const struct gp_event *event, struct gp_sched_switch *change)
{
	const struct gp_value *field = event->field;
	uint64_t state = field[DETAIL].number;

	if (gp_event_has(event, BODY)) {
		struct gp_text body = field[BODY].text, prev;
		const char *arrow = gp_text_find(body, " ==> ");

		if (!arrow)
			return false;
		prev = (struct gp_text){ body.at, arrow - body.at };
		change->prev_state = state_in(prev);
		return read_task(prev, "prev_comm=", " prev_pid=", &change->prev) &&
		       read_task(gp_text_after(body, prev.length + strlen(" ==> ")),
				 "next_comm=", " next_pid=", &change->next);
	}
	change->prev = (struct gp_sched_task){ field[PID].number, field[COMM].text };
	change->next = (struct gp_sched_task){ field[NEXT_PID].number, field[NEXT_COMM].text };
	if (!(state & STATE_MASK))
		change->prev_state = GP_STATE_RUNNABLE;
	else if (state & STATE_UNINTERRUPTIBLE && !(state & STATE_OLD_NOLOAD))
		change->prev_state = GP_STATE_BLOCKED;
	else
		change->prev_state = GP_STATE_SLEEPING;
	return gp_event_has(event, PID) && gp_event_has(event, NEXT_PID);
}

bool gp_read_wakeup(const struct gp_event *event, struct gp_sched_task *task, unsigned int *flags)
{
	*flags = event->field[DETAIL].number;
	if (gp_event_has(event, BODY))
		return read_task(event->field[BODY].text, "comm=", " pid=", task);
	*task = (struct gp_sched_task){ event->field[PID].number, event->field[COMM].text };
	return gp_event_has(event, PID);
}
