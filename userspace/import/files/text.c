// SPDX-License-Identifier: GPL-2.0
/* Text traces, read a block at a time. Lines that are no event are passed over. */

#include <inttypes.h>
#include <stdio.h>

#include "import/files/limits.h"
#include "import/files/source.h"
#include "import/files/systrace.h"
#include "import/files/text_fields.h"
#include "import/files/text_line.h"
#include "import/files/text_scan.h"
#include "timeline/limits.h"
#include "timeline/names.h"
#include "util/error.h"

#define BLOCK_BYTES (4 * GP_MAX_LINE_BYTES)
#define BLOCKS_PER_PROGRESS 16
#define ENDINGS_LEARNT 4096
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NOT_A_TRACE \
	"it is not a trace: expected a trace.dat, a Perfetto trace, a systrace page, a linux_perf_out.bin, or text from trace-cmd report, tracefs, atrace or perf script"
#define NOT_SECONDS \
	"its trace clock is 'uptime', 'counter', 'x86-tsc' or another that does not count seconds; record with 'trace-cmd record -C mono'"
/* trace-cmd prints any clock's count as nanoseconds. No kernel writes so many events so fast. */
#define MIN_EVENTS_TO_JUDGE 16
#define MIN_NS_PER_EVENT 500
/* Of a long line that is passed over, this much is kept, in case that it closes a script. */
#define KEPT_TAIL_BYTES 64

/* How a line ends: its last "key=value". */
struct ending {
	uint32_t key; /* the last bytes */
	size_t value_length;
};

struct format {
	struct gp_keys keys;
	struct ending shortest;
	bool names_writer;
	int flags_field; /* the one called common_flags, or -1 */
};

struct reader {
	struct gp_decode *decode;
	struct gp_builder *builder;
	GPtrArray *formats;
	struct gp_names buffers; /* those of instances, by name and CPU */
	uint32_t buffer_count;
	struct gp_roster roster;
	struct gp_systrace page;
	uint64_t lines;
	uint64_t events;
	bool counted; /* some line was stamped with a count */
	bool in_long_line;
	bool zeroed; /* zero bytes stood where a line should */
	bool android;
	struct gp_event event;
	char block[BLOCK_BYTES + 1 + GP_LINE_SLACK_BYTES];
};

/* Any line may be the only one that names a process, or says whose a thread is. */
static void learn_thread(struct reader *reader, const struct gp_event *event)
{
	struct gp_task *task = gp_roster_task(&reader->roster, event->pid);

	if (event->tgid > 0 && event->tgid != task->tgid) {
		task->tgid = event->tgid;
		gp_build_thread(reader->builder, event->tgid, event->pid, GP_NO_TEXT);
	}
	if (task->comm_length != event->comm.length ||
	    !gp_same_bytes(task->comm, event->comm.at, task->comm_length))
		gp_task_name(task, event->comm);
}

/* The main buffers have their CPUs' numbers. Those of instances count down from the limit. */
static uint32_t buffer_of(struct reader *reader, struct gp_text instance, uint32_t cpu)
{
	struct gp_name name = { GP_NAME_LABEL, { cpu }, instance };

	if (G_LIKELY(!instance.length))
		return cpu;
	if (gp_names_find(&reader->buffers, &name))
		return name.index;
	if (reader->buffer_count == GP_MAX_BUFFERS)
		return GP_MAX_BUFFERS;
	return gp_names_add(&reader->buffers, name, GP_MAX_BUFFERS - ++reader->buffer_count);
}

static struct format *format_of(struct reader *reader, struct gp_event_type *type)
{
	struct format *format = type->source_data;

	if (!format) {
		format = g_new0(struct format, 1);
		gp_keys_init(&format->keys, type, &reader->event);
		format->names_writer = !strcmp(type->name, "print");
		format->flags_field = -1;
		for (unsigned int i = 0; i < type->field_count; i++)
			if (!strcmp(type->fields[i].name, "common_flags"))
				format->flags_field = i;
		type->source_data = format;
		g_ptr_array_add(reader->formats, format);
	}
	return format;
}

static inline void read_fields(struct format *format, const struct gp_line *line)
{
	struct gp_event *event = format->keys.event;

	gp_line_fields(&format->keys, line->body);
	if (G_UNLIKELY(format->flags_field >= 0)) {
		event->field[format->flags_field].number = gp_line_flags(line);
		event->present &= ~GP_BIT(format->flags_field);
		event->present |= line->flags ? GP_BIT(format->flags_field) : 0;
	}
}

static struct ending ending_of(struct gp_text body)
{
	const char *equals = memrchr(body.at, '=', body.length);
	struct ending ending = {};

	if (equals) {
		/* A time stamp and a name stand before the body, so there are four bytes. */
		memcpy(&ending.key, equals - sizeof(ending.key), sizeof(ending.key));
		ending.value_length = body.at + body.length - equals;
	}
	return ending;
}

/* A last line with no line end was cut unless it ends as those of its kind do. */
static bool ends_well(struct format *format, struct gp_text body, bool terminated)
{
	struct ending ending = ending_of(body);

	if (!terminated)
		return !format->shortest.key ||
		       (ending.key == format->shortest.key &&
			ending.value_length >= format->shortest.value_length);
	if (ending.key != format->shortest.key ||
	    ending.value_length < format->shortest.value_length)
		format->shortest = ending;
	return true;
}

/* trace-cmd and perf print a marker as "print: WRITER: TEXT". */
static void skip_writer(struct gp_line *line)
{
	const char *colon = memchr(line->body.at, ':', line->body.length);

	if (colon)
		line->body = gp_text_after(line->body,
					   colon - line->body.at + 1 + (colon[1] == ' '));
}

static void read_event(struct reader *reader, struct gp_line *line, bool terminated)
{
	struct gp_event_type *type = gp_decode_type(reader->decode, line->name);
	struct gp_event *event = &reader->event;

	if (type->handler) {
		struct format *format = format_of(reader, type);

		if (format->names_writer)
			skip_writer(line);
		if ((!terminated || type->seen < ENDINGS_LEARNT) &&
		    !ends_well(format, line->body, terminated))
			return;
		read_fields(format, line);
		if (G_UNLIKELY(type->required & ~event->present))
			type->hidden_address |= !!gp_text_find(line->body, "ptrval");
	}
	if (!terminated && (!type->handler || type->required & ~event->present))
		return;
	reader->events++;
	learn_thread(reader, event);
	event->cpu = line->cpu;
	gp_decode_event(reader->decode, type, buffer_of(reader, line->instance, line->cpu), event);
	for (; type->next; type = type->next) {
		if (type->next->fields != type->fields)
			read_fields(format_of(reader, type->next), line);
		gp_decode_again(reader->decode, type->next, event);
	}
}

static uint64_t number_after(struct gp_text text, const char *label, const char **end)
{
	const char *at = gp_text_find(text, label);

	/* strtoull() would skip white space, and so run on into the next line. */
	if (!at || !g_ascii_isdigit(at[strlen(label)]))
		return 0;
	return g_ascii_strtoull(at + strlen(label), (char **)end, 10);
}

/*
 * CPU:1 [LOST 20 EVENTS]
 * [INSTANCE:] CPU:1 [20 EVENTS DROPPED]
 * ##### CPU 1 buffer started ####
 * # entries-in-buffer/entries-written: 10/30
 * COMM PID [001] SECONDS: PERF_RECORD_LOST lost 20
 */
static void read_remark(struct reader *reader, struct gp_text text)
{
	const char *cpu = gp_text_find(text, "CPU:"), *end = NULL;
	uint64_t kept, written;

	if (cpu && (gp_text_find(text, " EVENTS]") || gp_text_find(text, "EVENTS DROPPED]"))) {
		gp_build_lost(reader->builder,
			      buffer_of(reader, gp_line_instance(text.at, cpu),
					MIN(number_after(text, "CPU:", NULL), GP_MAX_BUFFERS)),
			      number_after(text, "[LOST ", NULL) ?: number_after(text, "[", NULL));
	} else if (gp_text_starts(text, "##### CPU ") && gp_text_find(text, "buffer started")) {
		gp_build_wrapped(reader->builder, 0);
	} else {
		kept = number_after(text, "entries-written: ", &end);
		written = end ? number_after(gp_text_after(text, end - text.at), "/", NULL) : 0;
		if (written > kept)
			gp_build_wrapped(reader->builder, written - kept);
	}
}

static void read_line(struct reader *reader, struct gp_text text, bool terminated)
{
	struct gp_line line;

	if (!reader->lines++ && gp_text_starts(text, BYTE_ORDER_MARK))
		text = gp_text_after(text, strlen(BYTE_ORDER_MARK));
	while (text.length && g_ascii_isspace(text.at[text.length - 1]))
		text.length--;
	if (G_UNLIKELY(gp_systrace_may_escape(text)))
		text = gp_systrace_unescape(text);
	reader->block[text.at + text.length - reader->block] = '\n';
	reader->zeroed |= reader->events && text.length && (!*text.at || !text.at[text.length - 1]);

	switch (G_UNLIKELY(reader->page.in_script || reader->in_long_line) ?
			GP_LINE_OTHER :
			gp_line_split(text, &line, &reader->event)) {
	case GP_LINE_EVENT:
		/* Old pages end with this, at time 0. */
		if (G_UNLIKELY(!reader->event.time_ns) &&
		    gp_text_starts(line.body, "trace_event_clock_sync"))
			break;
		if (G_UNLIKELY(gp_text_starts(line.body, "PERF_RECORD_LOST ")))
			gp_build_lost(reader->builder, line.cpu,
				      number_after(line.body, "lost ", NULL));
		else
			read_event(reader, &line, terminated);
		break;
	case GP_LINE_COUNTED:
		reader->counted = true;
		break;
	case GP_LINE_OTHER:
		gp_systrace_line(&reader->page, &reader->roster, text);
		if (!reader->page.in_script && !reader->in_long_line)
			read_remark(reader, text);
		reader->android |= gp_text_is(text, "TRACE:") || reader->page.in_script;
		reader->in_long_line = false;
		break;
	}
}

/* Takes all of a line that is past the limit but its end, which it returns. It must be no event. */
static struct gp_text pass_long_line(struct reader *reader, struct gp_text text)
{
	struct gp_text start = { text.at, text.length - KEPT_TAIL_BYTES };
	struct gp_line line;

	reader->block[start.at + start.length - reader->block] = '\n';
	if (!reader->in_long_line && !reader->page.in_script &&
	    gp_line_split(start, &line, &reader->event) == GP_LINE_EVENT &&
	    !memchr(start.at, '\0', start.length))
		gp_build_fail(reader->builder,
			      "line %" PRIu64
			      " is an event longer than %d bytes, which is the limit",
			      reader->lines + 1, GP_MAX_LINE_BYTES);
	if (!reader->in_long_line)
		gp_systrace_line(&reader->page, &reader->roster, start);
	reader->in_long_line = true;
	return gp_text_after(text, start.length + 1);
}

/* Returns how many bytes of an unfinished line it moved to the start of the block. */
static size_t read_block(struct reader *reader, size_t size)
{
	const char *at = reader->block, *end = at + size, *stop;

	for (;; at = stop + 1) {
		struct gp_text text;

		stop = memchr(at, '\n', end - at);
		text = (struct gp_text){ at, (stop ?: end) - at };
		if (G_UNLIKELY(text.length > GP_MAX_LINE_BYTES))
			text = pass_long_line(reader, text);
		if (gp_build_failed(reader->builder))
			return 0;
		if (!stop) {
			memmove(reader->block, text.at, text.length);
			return text.length;
		}
		read_line(reader, text, true);
	}
}

static bool read_blocks(struct reader *reader, struct gp_input *input,
			const struct gp_load_options *options, GError **error)
{
	size_t held = 0;

	for (uint64_t blocks = 1; !gp_build_failed(reader->builder); blocks++) {
		ssize_t got = gp_input_read(input, reader->block + held, BLOCK_BYTES - held, error);

		if (got < 0)
			return false;
		memset(reader->block + held + got, 0, 1 + GP_LINE_SLACK_BYTES);
		if (!got) {
			read_line(reader, (struct gp_text){ reader->block, held }, false);
			break;
		}
		held = read_block(reader, held + got);
		if (!reader->events && input->position > GP_MAX_PREAMBLE_BYTES)
			break;
		if (blocks % BLOCKS_PER_PROGRESS == 0)
			gp_input_progress(input, options);
	}
	return true;
}

/* What tracefs and trace-cmd print even when there are no events. */
static bool has_trace_header(const struct gp_input *input)
{
	return strstr(input->head, "# tracer: ") || strstr(input->head, "cpus=");
}

static bool has_cr_line_ends(const struct gp_input *input)
{
	const char *cr = strchr(input->head, '\r');

	return cr && cr[strspn(cr, "\r")] && strcspn(input->head, "\n") == input->head_length;
}

static bool counts_for_seconds(const struct reader *reader)
{
	const struct gp_timeline *timeline = gp_build_timeline(reader->builder);

	if (!reader->events)
		return reader->counted;
	return reader->events >= MIN_EVENTS_TO_JUDGE && timeline->last_ns < G_USEC_PER_SEC * 1000 &&
	       (uint64_t)(timeline->last_ns - timeline->first_ns) <
		       reader->events * MIN_NS_PER_EVENT;
}

static void judge(struct reader *reader, struct gp_input *input)
{
	if (gp_build_failed(reader->builder))
		return;
	if (counts_for_seconds(reader)) {
		gp_build_fail(reader->builder, NOT_SECONDS);
	} else if (!reader->events && input->position > GP_MAX_PREAMBLE_BYTES) {
		input->file->foreign = true;
		gp_build_fail(
			reader->builder,
			"it is not a trace, or has over %d MiB before its first event, which is the limit",
			GP_MAX_PREAMBLE_BYTES >> 20);
	} else if (!reader->events && !has_trace_header(input)) {
		input->file->foreign = true;
		gp_build_fail(reader->builder, NOT_A_TRACE);
	}
	if (reader->zeroed)
		gp_build_warn(
			reader->builder, "cut-short",
			"a part of the file is zero bytes, as after a crash or a full disk, and its events are missing");
	if (reader->android)
		gp_decode_from_android(reader->decode);
}

struct gp_timeline *gp_read_text(struct gp_input *input, const struct gp_load_options *options,
				 GError **error)
{
	g_autofree struct reader *reader = g_malloc(sizeof(*reader));
	struct gp_timeline *timeline = NULL;

	memset(reader, 0, offsetof(struct reader, block));
	reader->decode = gp_decode_new(options);
	reader->builder = gp_decode_builder(reader->decode);
	reader->formats = g_ptr_array_new_with_free_func(g_free);
	gp_names_init(&reader->buffers);
	gp_roster_init(&reader->roster, reader->builder);
	if (has_cr_line_ends(input))
		gp_build_fail(
			reader->builder,
			"its lines end with CR alone; use \"tr '\\r' '\\n' <FILE | gpuprof-report -\"");
	if (read_blocks(reader, input, options, error)) {
		judge(reader, input);
		timeline = gp_roster_finish(&reader->roster, reader->decode, error);
	}
	gp_names_clear(&reader->buffers);
	gp_roster_clear(&reader->roster);
	g_ptr_array_unref(reader->formats);
	gp_decode_free(reader->decode);
	return timeline;
}
