// SPDX-License-Identifier: GPL-2.0
/*
 * The lines that trace-cmd report, tracefs, atrace and perf script print:
 *
 *	[INSTANCE:] COMM-PID [(TGID)] [CPU] [FLAGS] SECONDS: EVENT: BODY
 *	COMM [TGID/]PID [CPU] SECONDS: [PERIOD] SYSTEM:EVENT: BODY
 *	COMM-PID CPUFLAGS SECONDS: EVENT: BODY
 *
 * COMM may hold anything, so a line is read outwards from "[CPU]".
 */

#include "import/files/text_line.h"

#include "import/files/text_scan.h"
#include "timeline/limits.h"

#define COMM_COLUMNS 16
#define NS_PER_S 1000000000
#define NS_DIGITS 9
#define FLAG_HARDIRQ 0x08
#define FLAG_SOFTIRQ 0x10

static inline const char *back_over_blanks(const char *start, const char *at)
{
	while (at > start && is_blank(at[-1]))
		at--;
	return at;
}

/* Returns where the digits before @end start, or NULL if there are none. */
static inline const char *id_before(const char *start, const char *end, int32_t *id)
{
	const char *at = end;
	uint32_t number = 0;

	for (uint32_t worth = 1; at > start && is_digit(at[-1]); worth *= 10)
		number += (*--at - '0') * worth;
	*id = number & INT32_MAX;
	return at < end ? at : NULL;
}

struct gp_text gp_line_instance(const char *start, const char *end)
{
	end = back_over_blanks(start, end);
	if (end == start || end[-1] != ':')
		return GP_NO_TEXT;
	start = skip_blanks(start);
	return (struct gp_text){ start, end - 1 - start };
}

static inline __attribute__((always_inline)) bool split_task(const char *start, const char *end,
							     struct gp_line *line,
							     struct gp_event *event)
{
	const char *at = back_over_blanks(start, end);

	event->tgid = GPUPROF_TGID_UNKNOWN;
	if (at > start && at[-1] == ')') {
		if (!id_before(start, at - 1, &event->tgid))
			event->tgid = GPUPROF_TGID_UNKNOWN;
		at = memrchr(start, '(', at - start);
		if (!at)
			return false;
		at = back_over_blanks(start, at);
	}
	at = id_before(start, at, &event->pid);
	if (at && at > start && at[-1] == '/')
		at = id_before(start, at - 1, &event->tgid);
	if (!at)
		return false;
	if (at > start && at[-1] == '-')
		at--;
	else
		at = back_over_blanks(start, at);

	/* Whatever stands further left names an instance. */
	line->instance.length = 0;
	if (at - start > COMM_COLUMNS) {
		line->instance = gp_line_instance(start, at - COMM_COLUMNS);
		start = at - COMM_COLUMNS;
	}
	start = skip_blanks(start);
	event->comm = (struct gp_text){ start, at > start ? at - start : 0 };
	return true;
}

static inline __attribute__((always_inline)) enum gp_line_kind scan_time(const char **cursor,
									 int64_t *time_ns)
{
	uint64_t seconds, fraction;
	const char *point = scan_decimal(*cursor, &seconds), *end;

	if (point == *cursor || (*point != '.' && *point != ':'))
		return GP_LINE_OTHER;
	if (*point == ':')
		return GP_LINE_COUNTED;
	end = scan_decimal(point + 1, &fraction);
	if (*end != ':' || end - point - 1 > NS_DIGITS)
		return GP_LINE_OTHER;
	if (seconds > GP_MAX_TIME_NS / NS_PER_S)
		*time_ns = -1;
	else
		*time_ns = seconds * NS_PER_S + fraction * tens[NS_DIGITS - (end - point - 1)];
	*cursor = end + 1;
	return GP_LINE_EVENT;
}

static inline __attribute__((always_inline)) void split_name(const char *at, const char *end,
							     struct gp_line *line)
{
	const char *stop, *colon;

	at = skip_blanks(at);
	stop = skip_word(at);
	/* A sample's period, or the time since the last event. */
	if (is_blank(*stop) &&
	    (is_digit(stop[-1]) ? is_digit(*at) : at[0] == '(' && at[1] == '+')) {
		at = skip_blanks(stop);
		stop = skip_word(at);
	}

	if (stop - at > 1 && stop[-1] == ':') {
		colon = memchr(at, ':', stop - 1 - at);
		at = colon ? colon + 1 : at;
		line->name = (struct gp_text){ at, stop - 1 - at };
		at = stop;
	} else if (at[0] == '#' && is_blank(at[1])) {
		line->name = gp_text_of("raw_data");
		at++;
	} else {
		line->name = gp_text_of("lines with no event name");
	}
	at = skip_blanks(at);
	line->body = (struct gp_text){ at, end - at };
}

/* The latency form joins the flags to the CPU, and has no brackets to search for. */
static G_GNUC_NO_INLINE bool split_latency(const char *start, const char *last, const char *end,
					   struct gp_line *line, struct gp_event *event)
{
	for (const char *word = start; word < last; word = skip_blanks(skip_word(word + 1))) {
		uint64_t cpu;
		const char *flags = scan_decimal(word, &cpu), *at = skip_blanks(skip_word(flags));

		if (flags == word || is_blank(*flags) || *flags == '/' ||
		    scan_time(&at, &event->time_ns) != GP_LINE_EVENT ||
		    !split_task(start, word, line, event))
			continue;
		line->cpu = MIN(cpu, GP_MAX_BUFFERS);
		line->flags = flags;
		split_name(at, end, line);
		return true;
	}
	return false;
}

enum gp_line_kind gp_line_split(struct gp_text text, struct gp_line *line, struct gp_event *event)
{
	const char *end = text.at + text.length;
	const char *last = text.at + MIN(text.length, 2 * GP_MAX_NAME_BYTES);

	for (const char *open = text.at; (open = memchr(open, '[', last - open)); open++) {
		enum gp_line_kind kind;
		uint64_t cpu;
		const char *at = scan_decimal(open + 1, &cpu);

		if (at == open + 1 || *at != ']')
			continue;
		at = skip_blanks(at + 1);
		kind = scan_time(&at, &event->time_ns);
		line->flags = NULL;
		if (kind == GP_LINE_OTHER) {
			line->flags = at;
			at = skip_blanks(skip_word(at));
			kind = scan_time(&at, &event->time_ns);
		}
		if (kind == GP_LINE_OTHER || !split_task(text.at, open, line, event))
			continue;
		line->cpu = MIN(cpu, GP_MAX_BUFFERS);
		split_name(at, end, line);
		return kind;
	}
	return split_latency(text.at, last, end, line, event) ? GP_LINE_EVENT : GP_LINE_OTHER;
}

/* Kernels differ in which column has these letters, and no other column has them. */
unsigned int gp_line_flags(const struct gp_line *line)
{
	for (const char *at = line->flags; at && g_ascii_isgraph(*at); at++) {
		if (*at == 's')
			return FLAG_SOFTIRQ;
		if (strchr("hHzZ", *at))
			return FLAG_HARDIRQ;
	}
	return 0;
}
