// SPDX-License-Identifier: GPL-2.0
/*
 * trace.dat, versions 6 and 7. libtracecmd crashes on some damaged files, so it
 * runs in a sandbox. This side decodes what that sends.
 */

#include <inttypes.h>

#include "import/files/dat_format.h"
#include "import/files/dat_records.h"
#include "import/files/source.h"
#include "timeline/limits.h"
#include "util/error.h"

#define MAGIC "\x17\x08\x44tracing"
#define MAGIC_BYTES (sizeof(MAGIC) - 1)
#define EVENTS_PER_PROGRESS 65536
#define EVENT_HEADER_BYTES 4

struct reader {
	const struct gp_load_options *options;
	struct gp_sandbox *sandbox;
	struct gp_decode *decode;
	struct gp_builder *builder;
	GPtrArray *formats; /* struct gp_dat_format, by id */
	uint64_t events, bytes, total_bytes;
	bool mended;
	bool broken; /* the sandbox has gone, or has sent nonsense */
	char *comm; /* the last that was asked for */
	struct gp_event event;
};

bool gp_is_trace_dat(const struct gp_input *input)
{
	return !memcmp(input->head, MAGIC, MIN(input->head_length, MAGIC_BYTES));
}

static void free_format(void *format)
{
	if (format)
		gp_dat_format_clear(format);
	g_free(format);
}

static void take_format(struct reader *reader, const struct gp_dat_message *message, uint32_t size)
{
	const struct gp_dat_event *event = (const void *)message->bytes;
	struct gp_dat_format *format = g_new(struct gp_dat_format, 1);
	uint16_t id = message->id;

	gp_dat_format_init(format, reader->decode, size < sizeof(*event) ? NULL : event,
			   (size - sizeof(*event)) / sizeof(*event->fields), message->number);
	if (id >= reader->formats->len)
		g_ptr_array_set_size(reader->formats, id + 1);
	free_format(reader->formats->pdata[id]);
	reader->formats->pdata[id] = format;
}

static void take_record(struct reader *reader, const struct gp_dat_message *message, uint32_t size)
{
	const struct gp_load_options *options = reader->options;
	uint16_t id = message->id;

	if (id >= reader->formats->len || !reader->formats->pdata[id]) {
		reader->broken = true;
		return;
	}
	reader->event.time_ns = message->number;
	reader->event.cpu = message->cpu;
	gp_dat_format_decode(reader->formats->pdata[id], reader->decode, message->buffer,
			     message->bytes, size, &reader->event);

	reader->bytes += EVENT_HEADER_BYTES + size;
	if (++reader->events % EVENTS_PER_PROGRESS == 0 && options->progress)
		options->progress(reader->bytes, reader->total_bytes, options->progress_data);
}

static void take_instance(struct reader *reader, const struct gp_dat_message *message,
			  uint32_t size)
{
	static const char *const in_ns[] = { "local", "global", "perf",	    "mono", "mono_raw",
					     "boot",  "tai",	"tsc2nsec", "",	    NULL };
	g_autofree char *clock = g_strndup(message->bytes, size);

	if (!g_strv_contains(in_ns, clock))
		gp_build_fail(
			reader->builder,
			"its trace clock is '%.32s', which does not count nanoseconds; record with 'trace-cmd record -C mono'",
			clock);
	gp_build_within(reader->builder, message->number, GP_MAX_BUFFERS, "CPU buffers");
}

static void take_message(struct reader *reader, const struct gp_dat_message *message, uint32_t size)
{
	switch (message->kind) {
	case GP_DAT_RECORD:
		take_record(reader, message, size);
		break;
	case GP_DAT_FORMAT:
		take_format(reader, message, size);
		break;
	case GP_DAT_LOST:
		gp_build_lost(reader->builder, message->buffer, message->number);
		break;
	case GP_DAT_CUT:
		gp_build_cut(reader->builder, message->cpu, message->number);
		break;
	case GP_DAT_INSTANCE:
		take_instance(reader, message, size);
		break;
	case GP_DAT_DROPPED:
		gp_build_warn(
			reader->builder, "lost-events",
			"full buffers dropped %" PRIu64
			" events at times unknown, so counts and busy times may be too low. Record with larger buffers (trace-cmd record -b KB)",
			(uint64_t)message->number);
		break;
	case GP_DAT_MENDED:
		reader->mended = true;
		break;
	case GP_DAT_FAILURE:
		gp_build_fail(reader->builder, "%.*s", (int)size, message->bytes);
		break;
	default:
		reader->broken = true;
	}
}

/* Gives the @size of its bytes. */
static const struct gp_dat_message *next_message(struct reader *reader, uint32_t *size)
{
	const struct gp_dat_message *message;

	if (reader->broken)
		return NULL;
	message = gp_sandbox_receive(reader->sandbox, size);
	reader->broken = !message || *size < sizeof(*message);
	if (reader->broken)
		return NULL;
	*size -= sizeof(*message);
	return message;
}

static const char *comm_of(void *data, int32_t pid)
{
	const struct gp_dat_message *message;
	struct reader *reader = data;
	uint32_t size;

	gp_sandbox_ask(reader->sandbox, pid);
	message = next_message(reader, &size);
	g_free(reader->comm);
	reader->comm = message && message->number ? g_strndup(message->bytes, size) : NULL;
	return reader->comm;
}

/* If the sandbox breaks, neither what this returns nor its error counts. */
static struct gp_timeline *take_messages(struct reader *reader, GError **error)
{
	const struct gp_dat_message *message;
	struct gp_timeline *timeline;
	uint32_t size;

	while (!gp_build_failed(reader->builder) && (message = next_message(reader, &size)) &&
	       message->kind != GP_DAT_END)
		take_message(reader, message, size);
	if (reader->broken)
		return NULL;
	timeline = gp_decode_finish(reader->decode, comm_of, reader, error);
	if (!timeline && reader->mended)
		g_prefix_error(error, "it is cut short or damaged, and of what is left: ");
	return timeline;
}

struct gp_timeline *gp_read_trace_dat(struct gp_input *input, const struct gp_load_options *options,
				      GError **error)
{
	struct reader reader = { options, .event.tgid = GPUPROF_TGID_UNKNOWN };
	uint64_t version = g_ascii_strtoull(input->head + MAGIC_BYTES, NULL, 10);
	struct gp_timeline *timeline;
	const char *why_gone;

	if (version > 7) {
		gp_fail(error,
			"it is a trace.dat of version %" PRIu64
			"; use 'trace-cmd convert --file-version 7'",
			version);
		return NULL;
	}
	if (!gp_input_make_seekable(input, error))
		return NULL;
	reader.sandbox = gp_sandbox_start(gp_dat_send_records, input, error);
	if (!reader.sandbox)
		return NULL;
	reader.total_bytes = input->size;
	reader.decode = gp_decode_new(options);
	reader.builder = gp_decode_builder(reader.decode);
	reader.formats = g_ptr_array_new_with_free_func(free_format);

	timeline = take_messages(&reader, error);
	why_gone = gp_sandbox_end(reader.sandbox);
	if (reader.broken) {
		g_clear_pointer(&timeline, gp_timeline_free);
		g_clear_error(error);
		gp_fail(error, "%s", why_gone ?: GP_DAT_DAMAGED);
	}
	g_ptr_array_unref(reader.formats);
	gp_decode_free(reader.decode);
	g_free(reader.comm);
	return timeline;
}
