// SPDX-License-Identifier: GPL-2.0
/*
 * trace.dat, versions 6 and 7. libtracecmd crashes on some damaged files, so it
 * runs in a sandbox, whose end also frees all that is opened here.
 */

#include <errno.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "import/files/dat_format.h"
#include "import/files/dat_repair.h"
#include "import/files/libtracecmd.h"
#include "import/files/sandbox.h"
#include "import/files/source.h"
#include "timeline/limits.h"
#include "util/array.h"
#include "util/error.h"

#define MAGIC "\x17\x08\x44tracing"
#define MAGIC_BYTES (sizeof(MAGIC) - 1)
#define EVENTS_PER_PROGRESS 65536
#define MAX_EVENT_BYTES (1 << 20)
#define RELEASE_BYTES (4 << 20)
#define CACHE_LINE_BYTES 64
#define DAMAGED "it is a trace.dat that is cut short or damaged; copy or record it again"

/* One CPU of one instance. */
struct buffer {
	struct tep_record *next;
	struct tracecmd_input *handle;
	int cpu;
	uint32_t number;
};

/* What is kept of a buffer outside the heap, which copies its entries. */
struct progress {
	int64_t last_ns; /* 0 before its first event */
	int cpu;
	uint64_t page_bytes;
	uint64_t kept_offset; /* in the file, of the earliest record that may still be in memory */
	const char *kept;
};

struct reader {
	struct gp_input *input;
	const struct gp_load_options *options;
	struct gp_sandbox *sandbox;
	struct gp_decode *decode;
	struct gp_builder *builder;
	struct tep_handle *tep;
	bool swapped;
	struct gp_dat_format *formats[UINT16_MAX + 1];
	struct buffer heap[GP_MAX_BUFFERS]; /* those with events left, the earliest on top */
	size_t heap_size;
	struct progress progress[GP_MAX_BUFFERS];
	uint32_t buffers;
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

static void read_record(struct reader *reader, const struct tep_record *record, uint32_t buffer)
{
	struct gp_dat_format *format;
	uint16_t id;

	/* The next page of each buffer is what the library will next wait for. */
	for (int at = 0; at < record->size; at += CACHE_LINE_BYTES)
		gp_read_ahead((char *)record->data + at);
	if (record->missed_events)
		gp_build_lost(reader->builder, buffer, MAX(record->missed_events, 0));

	memcpy(&id, record->data, sizeof(id));
	id = reader->swapped ? GUINT16_SWAP_LE_BE(id) : id;
	format = reader->formats[id] ?: add_format(reader, id);
	reader->event.time_ns = record->ts;
	reader->event.cpu = record->cpu;
	gp_dat_format_decode(format, reader->decode, buffer, record->data, record->size,
			     &reader->event);

	reader->bytes += record->record_size;
	if (++reader->events % EVENTS_PER_PROGRESS == 0)
		gp_sandbox_progress(reader->sandbox, reader->bytes);
}

/* The library maps a CPU's data in large pieces, and would keep all that it has read in memory. */
static void release_behind(struct progress *progress, const struct tep_record *record)
{
	uintptr_t from = (uintptr_t)progress->kept, to = (uintptr_t)record->data;
	uintptr_t page = sysconf(_SC_PAGESIZE);

	/* Only within one mapping do addresses keep step with the file, give or take a header. */
	if (from && to - from - (record->offset - progress->kept_offset) + 16 < 32)
		madvise((void *)((from + page) & -page),
			(to & -page) - ((from + page) & -page) - page, MADV_DONTNEED);
	progress->kept = record->data;
	progress->kept_offset = record->offset;
}

/* The library passes over a page of zeros, and also one of padding, which a sound buffer may give. */
static bool skipped_zeros(const struct reader *reader, uint64_t page_bytes, uint64_t from,
			  uint64_t to)
{
	for (uint64_t page = from / page_bytes + 1; page < to / page_bytes; page++) {
		uint64_t header[2];

		if (pread(reader->input->fd, header, sizeof(header), page * page_bytes) !=
		    sizeof(header))
			break;
		if (!header[0] && !header[1])
			return true;
	}
	return false;
}

/*
 * Reads the record after the one at @offset, which is 0 at first. The library gives NULL alike for
 * the end of the data and for a failure, skips pages of zeros, and goes in circles on a bad length.
 */
static void read_next(struct reader *reader, struct buffer *buffer, uint64_t offset)
{
	struct progress *progress = &reader->progress[buffer->number];
	struct tep_record *next;

	errno = 0;
	next = buffer->next = tracecmd_read_data(buffer->handle, buffer->cpu);
	if (!next && errno == ENOMEM)
		gp_build_fail(reader->builder, GP_NO_MEMORY);
	else if (!next && (errno == EIO || errno == ENOSPC))
		gp_build_fail(reader->builder, "%s", g_strerror(errno));
	if (!next)
		return;
	if (next->offset <= offset || next->size < 2 || next->size > MAX_EVENT_BYTES) {
		gp_build_cut(reader->builder, buffer->cpu, progress->last_ns ?: INT64_MIN);
		buffer->next = NULL;
		return;
	}
	if (next->offset - offset > progress->page_bytes && offset &&
	    skipped_zeros(reader, progress->page_bytes, offset, next->offset))
		gp_build_lost(reader->builder, buffer->number, 0);
	if (next->offset - progress->kept_offset >= RELEASE_BYTES)
		release_behind(progress, next);
}

static inline bool comes_before(const struct buffer *a, const struct buffer *b)
{
	return a->next->ts != b->next->ts ? a->next->ts < b->next->ts : a->number < b->number;
}

/* Puts @buffer at @place in the heap, or as far below as it belongs. */
static inline void sink(struct reader *reader, size_t place, struct buffer buffer)
{
	struct buffer *heap = reader->heap;

	for (size_t child; (child = 2 * place + 1) < reader->heap_size; place = child) {
		if (child + 1 < reader->heap_size && comes_before(&heap[child + 1], &heap[child]))
			child++;
		if (!comes_before(&heap[child], &buffer))
			break;
		heap[place] = heap[child];
	}
	heap[place] = buffer;
}

/* The library's own merge looks at every CPU for each event. */
static void merge_buffers(struct reader *reader)
{
	for (size_t place = reader->heap_size / 2; place--;)
		sink(reader, place, reader->heap[place]);
	while (reader->heap_size && !gp_build_failed(reader->builder)) {
		struct buffer top = reader->heap[0];
		uint64_t offset = top.next->offset;

		read_record(reader, top.next, top.number);
		reader->progress[top.number].last_ns = top.next->ts;
		tracecmd_free_record(top.next);
		read_next(reader, &top, offset);
		sink(reader, 0, top.next ? top : reader->heap[--reader->heap_size]);
	}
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
		gp_build_fail(
			reader->builder,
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
		gp_build_warn(
			reader->builder, "lost-events",
			"full buffers dropped %" PRIu64
			" events at times unknown, so counts and busy times may be too low. Record with larger buffers (trace-cmd record -b KB)",
			dropped);
}

static bool find_buffers(struct reader *reader, struct tracecmd_input *top)
{
	for (int i = -1; i < tracecmd_buffer_instances(top); i++) {
		struct tracecmd_input *handle = i < 0 ? top :
							tracecmd_buffer_instance_handle(top, i);

		if (!handle)
			return false;
		check_clock(reader, handle);
		for (int cpu = 0; cpu < tracecmd_cpus(handle); cpu++) {
			struct buffer buffer = { NULL, handle, cpu, reader->buffers };

			if (!gp_build_within(reader->builder, reader->buffers + 1, GP_MAX_BUFFERS,
					     "CPU buffers"))
				return false;
			reader->progress[reader->buffers++] = (struct progress){
				.cpu = cpu,
				.page_bytes = MAX(tracecmd_page_size(handle), 1)
			};
			read_next(reader, &buffer, 0);
			if (buffer.next)
				reader->heap[reader->heap_size++] = buffer;
		}
	}
	return true;
}

static void add_cuts(struct reader *reader, GArray *cpus)
{
	gp_array_for_each(const uint16_t, cpu, cpus) {
		int64_t from_ns = INT64_MAX;

		for (uint32_t i = 0; i < reader->buffers; i++)
			if (reader->progress[i].cpu == *cpu)
				from_ns = MIN(from_ns, reader->progress[i].last_ns);
		gp_build_cut(reader->builder, *cpu,
			     from_ns && from_ns != INT64_MAX ? from_ns : INT64_MIN);
	}
}

static struct gp_timeline *read_file(struct gp_sandbox *sandbox, void *data, GError **error)
{
	g_autoptr(GArray) cut_cpus = g_array_new(FALSE, FALSE, sizeof(uint16_t));
	struct reader *reader = data;
	int mended = gp_dat_repair(reader->input->fd, reader->input->size, cut_cpus, error);
	struct gp_timeline *timeline;
	struct tracecmd_input *top;

	if (*error)
		return NULL;
	errno = 0;
	top = tracecmd_open_fd(mended < 0 ? reader->input->fd : mended,
			       TRACECMD_FL_LOAD_NO_PLUGINS);
	if (!top) {
		gp_fail(error, errno == ENOMEM ? GP_NO_MEMORY : DAMAGED);
		return NULL;
	}
	reader->sandbox = sandbox;
	reader->decode = gp_decode_new(reader->options);
	reader->builder = gp_decode_builder(reader->decode);
	reader->tep = tracecmd_get_tep(top);
	reader->swapped = tep_is_file_bigendian(reader->tep) != (G_BYTE_ORDER == G_BIG_ENDIAN);
	reader->event.tgid = GPUPROF_TGID_UNKNOWN;
	if (!find_buffers(reader, top))
		gp_build_fail(reader->builder, errno == ENOMEM ? GP_NO_MEMORY : DAMAGED);
	check_drops(reader, top);
	merge_buffers(reader);
	add_cuts(reader, cut_cpus);
	gp_sandbox_trust(sandbox);
	timeline = gp_decode_finish(reader->decode, comm_of, reader, error);
	if (!timeline && cut_cpus->len)
		g_prefix_error(error, "it is cut short or damaged, and of what is left: ");
	return timeline;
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
