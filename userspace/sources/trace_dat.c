// SPDX-License-Identifier: GPL-2.0
/*
 * trace.dat, versions 6 and 7. libtracecmd crashes on some damaged files, so it
 * runs in a sandbox, whose end also frees all that is opened here.
 */

#include <inttypes.h>
#include <trace-cmd.h>

#include "decoders/decode.h"
#include "sources/sandbox.h"
#include "sources/source.h"
#include "timeline/limits.h"
#include "util/error.h"

#define MAGIC "\x17\x08\x44tracing"
#define MAGIC_BYTES (sizeof(MAGIC) - 1)
#define EVENTS_PER_PROGRESS 65536
#define MAX_EVENT_BYTES (1 << 20)
#define DAMAGED "it is a trace.dat that is cut short or damaged; copy or record it again"

/* The library exports these, but its installed header leaves them out. */
const char *tracecmd_get_trace_clock(struct tracecmd_input *handle);
const char *tracecmd_get_cpustats(struct tracecmd_input *handle);

enum layout {
	ABSENT,
	UNSIGNED,
	SIGNED,
	ARRAY, /* text of a fixed size */
	TAIL, /* to the end of the event */
	LOCATED, /* __data_loc */
	RELATIVE, /* __rel_loc */
	POINTER, /* text that stayed in the kernel */
};

struct place {
	enum layout layout;
	uint32_t offset;
	uint32_t size;
	bool binary;
};

struct format {
	struct gp_event_type *type;
	struct place pid;
	struct place places[GP_MAX_FIELDS];
};

struct reader {
	struct gp_input *input;
	const struct gp_load_options *options;
	struct gp_sandbox *sandbox;
	struct gp_decode *decode;
	struct tep_handle *tep;
	bool swapped;
	struct format *formats[UINT16_MAX + 1];
	uint64_t offsets[GP_MAX_BUFFERS];
	uint64_t events;
	uint64_t bytes;
	struct gp_event event;
	char pointers[GP_MAX_FIELDS][sizeof("ffffffffffffffff")];
};

bool gp_is_trace_dat(const struct gp_input *input)
{
	return !memcmp(input->head, MAGIC, MIN(input->head_length, MAGIC_BYTES));
}

static enum layout layout_of(const struct tep_format_field *field, enum gp_field_type type)
{
	bool number = field->size == 1 || field->size == 2 || field->size == 4 || field->size == 8;

	if (type == GP_NUMBER || type == GP_ADDRESS)
		return !number ? ABSENT : field->flags & TEP_FIELD_IS_SIGNED ? SIGNED : UNSIGNED;
	if (field->flags & TEP_FIELD_IS_DYNAMIC)
		return field->size != 4			    ? ABSENT :
		       field->flags & TEP_FIELD_IS_RELATIVE ? RELATIVE :
							      LOCATED;
	if (type == GP_BYTES || !field->size)
		return TAIL;
	if (field->flags & TEP_FIELD_IS_ARRAY)
		return ARRAY;
	return number ? POINTER : ABSENT;
}

static struct place place_of(struct tep_event *event, const char *name, enum gp_field_type type)
{
	const struct tep_format_field *field = event ? tep_find_any_field(event, name) : NULL;

	if (!field || field->offset < 0 || field->size < 0)
		return (struct place){ ABSENT };
	return (struct place){ layout_of(field, type), field->offset, field->size, type == GP_BYTES };
}

static struct format *add_format(struct reader *reader, uint16_t id)
{
	struct tep_event *event = tep_find_event(reader->tep, id);
	struct format *format = g_new0(struct format, 1);
	struct gp_event_type *type;

	type = gp_decode_type(reader->decode, gp_text_of(event ? event->name : "events of no format"));
	format->type = type;
	format->pid = place_of(event, "common_pid", GP_NUMBER);
	for (unsigned int i = 0; i < type->field_count; i++)
		format->places[i] = place_of(event, type->fields[i].name, type->fields[i].type);
	reader->formats[id] = format;
	return format;
}

static inline uint64_t read_number(const struct reader *reader, const char *at, uint32_t size)
{
	uint64_t wide;
	uint32_t word;
	uint16_t half;

	switch (size) {
	case 8:
		memcpy(&wide, at, 8);
		return reader->swapped ? GUINT64_SWAP_LE_BE(wide) : wide;
	case 4:
		memcpy(&word, at, 4);
		return reader->swapped ? GUINT32_SWAP_LE_BE(word) : word;
	case 2:
		memcpy(&half, at, 2);
		return reader->swapped ? GUINT16_SWAP_LE_BE(half) : half;
	default:
		return (uint8_t)*at;
	}
}

/* @scratch is for the text of a POINTER. */
static inline bool read_value(const struct reader *reader, const struct tep_record *record,
			      const struct place *place, struct gp_value *value, char *scratch)
{
	uint32_t offset = place->offset, size = place->size, total = record->size;
	const char *data = record->data;
	uint32_t spare_bits = 64 - 8 * size, location;

	*value = (struct gp_value){};
	if (offset + size > total)
		return false;
	switch (place->layout) {
	case ABSENT:
		return false;
	case UNSIGNED:
		value->number = read_number(reader, data + offset, size);
		return true;
	case SIGNED:
		value->number =
			(int64_t)(read_number(reader, data + offset, size) << spare_bits) >> spare_bits;
		return true;
	case POINTER:
		value->text.at = scratch;
		value->text.length = g_snprintf(scratch, sizeof(reader->pointers[0]), "%" PRIx64,
						read_number(reader, data + offset, size));
		return true;
	case LOCATED:
	case RELATIVE:
		location = read_number(reader, data + offset, size);
		offset = (location & 0xffff) + (place->layout == RELATIVE ? offset + size : 0);
		size = location >> 16;
		if (offset + size > total)
			return false;
		break;
	case TAIL:
		size = total - offset;
		break;
	case ARRAY:
		break;
	}
	value->text.at = data + offset;
	value->text.length = place->binary ? size : strnlen(data + offset, size);
	return true;
}

static void read_fields(struct reader *reader, const struct format *format,
			const struct tep_record *record)
{
	struct gp_event *event = &reader->event;
	struct gp_value pid;
	uint32_t present = 0;

	read_value(reader, record, &format->pid, &pid, reader->pointers[0]);
	event->pid = pid.number;
	for (unsigned int i = 0; i < format->type->field_count; i++)
		present |= read_value(reader, record, &format->places[i], &event->field[i],
				      reader->pointers[i])
			   << i;
	event->present = present;
}

static int read_record(struct tracecmd_input *handle, struct tep_record *record, int buffer,
		       void *data)
{
	struct reader *reader = data;
	const struct format *format;
	uint16_t id;

	/* A bad length makes the library go round in circles, or off the page. */
	if (buffer < GP_MAX_BUFFERS) {
		if (record->offset <= reader->offsets[buffer] || record->size < (int)sizeof(id) ||
		    record->size > MAX_EVENT_BYTES) {
			gp_decode_fail(reader->decode, DAMAGED);
			return -1;
		}
		reader->offsets[buffer] = record->offset;
	}
	if (record->missed_events)
		gp_decode_lost(reader->decode, buffer, MAX(record->missed_events, 0));

	id = read_number(reader, record->data, sizeof(id));
	format = reader->formats[id] ?: add_format(reader, id);
	if (format->type->handler_count)
		read_fields(reader, format, record);
	reader->event.time_ns = record->ts;
	gp_decode_event(reader->decode, format->type, buffer, &reader->event);

	reader->bytes += record->record_size;
	if (++reader->events % EVENTS_PER_PROGRESS == 0)
		gp_sandbox_progress(reader->sandbox, reader->bytes);
	return gp_decode_failed(reader->decode) ? -1 : 0;
}

static const char *comm_of(void *data, int32_t pid)
{
	struct reader *reader = data;

	return tep_is_pid_registered(reader->tep, pid) ? tep_data_comm_from_pid(reader->tep, pid) :
							 NULL;
}

static void check_clock(struct reader *reader, struct tracecmd_input *handle)
{
	static const char *const in_ns[] = { "local", "global", "perf",	    "mono", "mono_raw",
					     "boot",  "tai",	"tsc2nsec", "",	    NULL };
	const char *clock = tracecmd_get_trace_clock(handle);

	if (clock && !g_strv_contains(in_ns, clock))
		gp_decode_fail(reader->decode,
			       "its trace clock is '%.32s', which does not count nanoseconds; record with 'trace-cmd record -C mono'",
			       clock);
}

/* A buffer that may not overwrite drops its newest events, and marks no page. */
static void check_drops(struct reader *reader, struct tracecmd_input *handle)
{
	static const char key[] = "dropped events: ";
	const char *at = tracecmd_get_cpustats(handle);
	uint64_t dropped = 0;

	while (at && (at = strstr(at, key))) {
		at += strlen(key);
		dropped += g_ascii_strtoull(at, NULL, 10);
	}
	if (dropped)
		gp_timeline_warn(gp_decode_timeline(reader->decode), "lost-events",
				 "full buffers dropped %" PRIu64
				 " events at times unknown, so counts and busy times may be too low. Record with larger buffers (trace-cmd record -b KB)",
				 dropped);
}

static bool read_buffers(struct reader *reader, struct tracecmd_input *top)
{
	int count = 1 + tracecmd_buffer_instances(top);
	g_autofree struct tracecmd_input **handles = g_new(struct tracecmd_input *, count);

	for (int i = 0; i < count; i++) {
		handles[i] = i ? tracecmd_buffer_instance_handle(top, i - 1) : top;
		if (!handles[i])
			return false;
		check_clock(reader, handles[i]);
	}
	check_drops(reader, top);
	return !tracecmd_iterate_events_multi(handles, count, read_record, reader);
}

static struct gp_timeline *read_file(struct gp_sandbox *sandbox, void *data, GError **error)
{
	struct reader *reader = data;
	struct tracecmd_input *top = tracecmd_open_fd(reader->input->fd, TRACECMD_FL_LOAD_NO_PLUGINS);

	if (!top) {
		gp_fail(error, DAMAGED);
		return NULL;
	}
	reader->sandbox = sandbox;
	reader->decode = gp_decode_new(reader->options->markers);
	reader->tep = tracecmd_get_tep(top);
	reader->swapped = tep_is_file_bigendian(reader->tep) != (G_BYTE_ORDER == G_BIG_ENDIAN);
	reader->event.tgid = GPUPROF_TGID_UNKNOWN;
	if (!read_buffers(reader, top))
		gp_decode_fail(reader->decode, DAMAGED);
	gp_sandbox_trust(sandbox);
	return gp_decode_finish(reader->decode, comm_of, reader, error);
}

struct gp_timeline *gp_read_trace_dat(struct gp_input *input, const struct gp_load_options *options,
				      GError **error)
{
	g_autofree struct reader *reader = g_new0(struct reader, 1);
	uint64_t version = g_ascii_strtoull(input->head + MAGIC_BYTES, NULL, 10);

	if (version > 7) {
		gp_fail(error,
			"it is a trace.dat of version %" PRIu64
			"; use 'trace-cmd convert --file-version 7'",
			version);
		return NULL;
	}
	if (!gp_input_make_seekable(input, error))
		return NULL;
	reader->input = input;
	reader->options = options;
	return gp_sandbox_run(read_file, reader, options, input->size, DAMAGED, error);
}
