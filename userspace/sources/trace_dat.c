// SPDX-License-Identifier: GPL-2.0
/*
 * trace.dat, versions 6 and 7. libtracecmd crashes on some damaged files, so it
 * runs in a sandbox, whose end also frees all that is opened here.
 */

#include <inttypes.h>
#include <trace-cmd.h>

#include "sources/dat_format.h"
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

struct reader {
	struct gp_input *input;
	const struct gp_load_options *options;
	struct gp_sandbox *sandbox;
	struct gp_decode *decode;
	struct tep_handle *tep;
	bool swapped;
	struct gp_dat_format *formats[UINT16_MAX + 1];
	uint64_t offsets[GP_MAX_BUFFERS];
	uint64_t events;
	uint64_t bytes;
	struct gp_event event;
};

bool gp_is_trace_dat(const struct gp_input *input)
{
	return !memcmp(input->head, MAGIC, MIN(input->head_length, MAGIC_BYTES));
}

static struct gp_dat_format *add_format(struct reader *reader, uint16_t id)
{
	struct gp_dat_format *format = g_new(struct gp_dat_format, 1);

	gp_dat_format_init(format, reader->decode, tep_find_event(reader->tep, id),
			   reader->swapped);
	reader->formats[id] = format;
	return format;
}

static int read_record(struct tracecmd_input *handle, struct tep_record *record, int buffer,
		       void *data)
{
	struct reader *reader = data;
	struct gp_dat_format *format;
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

	memcpy(&id, record->data, sizeof(id));
	id = reader->swapped ? GUINT16_SWAP_LE_BE(id) : id;
	format = reader->formats[id] ?: add_format(reader, id);
	if (format->type->handler_count)
		gp_dat_format_read(format, record->data, record->size, &reader->event);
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
