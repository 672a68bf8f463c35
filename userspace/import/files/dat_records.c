// SPDX-License-Identifier: GPL-2.0
/* Merges the buffers of a trace.dat. This runs in the sandbox, whose end frees all that it opens. */

#include "import/files/dat_records.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "import/files/dat_format.h"
#include "import/files/dat_repair.h"
#include "import/files/libtracecmd.h"
#include "import/files/source.h"
#include "timeline/limits.h"
#include "util/array.h"
#include "util/error.h"

#define MAX_EVENT_BYTES (1 << 20)
#define MAX_TEXT_BYTES 4096
#define MAX_FIELDS 4096
#define RELEASE_BYTES (4 << 20)
#define CACHE_LINE_BYTES 64

G_STATIC_ASSERT(sizeof(struct gp_dat_message) + MAX_EVENT_BYTES <= GP_SANDBOX_MAX_MESSAGE);
G_STATIC_ASSERT((uint16_t)GP_MAX_BUFFERS == GP_MAX_BUFFERS);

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
	const struct gp_input *input;
	struct gp_sandbox *sandbox;
	struct tep_handle *tep;
	bool swapped;
	bool failed;
	bool described[UINT16_MAX + 1];
	struct buffer heap[GP_MAX_BUFFERS]; /* those with events left, the earliest on top */
	size_t heap_size;
	struct progress progress[GP_MAX_BUFFERS];
	uint32_t buffers;
};

/* Returns the room for its @size bytes. */
static void *send_message(struct reader *reader, const struct gp_dat_message *message, size_t size)
{
	struct gp_dat_message *sent = gp_sandbox_send(reader->sandbox, sizeof(*message) + size);

	*sent = *message;
	return sent->bytes;
}

static void send_text(struct reader *reader, enum gp_dat_kind kind, int64_t number,
		      const char *text)
{
	size_t length = MIN(strlen(text), MAX_TEXT_BYTES);

	memcpy(send_message(reader, &(struct gp_dat_message){ number, kind }, length), text,
	       length);
}

static void send_lost(struct reader *reader, uint32_t buffer, int64_t count)
{
	send_message(reader, &(struct gp_dat_message){ count, GP_DAT_LOST, .buffer = buffer }, 0);
}

/* @last_ns is 0 if that CPU had no event. */
static void send_cut(struct reader *reader, int cpu, int64_t last_ns)
{
	send_message(reader,
		     &(struct gp_dat_message){ last_ns ?: INT64_MIN, GP_DAT_CUT, .cpu = cpu }, 0);
}

static void fail(struct reader *reader, const char *why)
{
	send_text(reader, GP_DAT_FAILURE, 0, why);
	reader->failed = true;
}

static void add_fields(GArray *fields, const struct tep_format_field *field)
{
	for (; field && fields->len < MAX_FIELDS; field = field->next) {
		struct gp_dat_field copy = { field->offset, field->size, field->flags };

		g_strlcpy(copy.name, field->name, sizeof(copy.name));
		g_array_append_val(fields, copy);
	}
}

static void send_format(struct reader *reader, uint16_t id)
{
	g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(struct gp_dat_field));
	struct gp_dat_message message = { reader->swapped, GP_DAT_FORMAT, id };
	const struct tep_event *event = tep_find_event(reader->tep, id);
	struct gp_dat_event *sent;

	reader->described[id] = true;
	if (!event) {
		send_message(reader, &message, 0);
		return;
	}
	add_fields(fields, event->format.common_fields);
	add_fields(fields, event->format.fields);
	sent = send_message(reader, &message, sizeof(*sent) + fields->len * sizeof(*sent->fields));
	g_strlcpy(sent->name, event->name, sizeof(sent->name));
	for (unsigned int i = 0; i < fields->len; i++)
		sent->fields[i] = g_array_index(fields, struct gp_dat_field, i);
}

static void send_record(struct reader *reader, const struct tep_record *record, uint32_t buffer)
{
	struct gp_dat_message message = { record->ts, GP_DAT_RECORD, 0, record->cpu, buffer };

	/* The next page of each buffer is what the library will next wait for. */
	for (int at = 0; at < record->size; at += CACHE_LINE_BYTES)
		gp_read_ahead((char *)record->data + at);
	if (record->missed_events)
		send_lost(reader, buffer, MAX(record->missed_events, 0));

	memcpy(&message.id, record->data, sizeof(message.id));
	message.id = reader->swapped ? GUINT16_SWAP_LE_BE(message.id) : message.id;
	if (!reader->described[message.id])
		send_format(reader, message.id);
	memcpy(send_message(reader, &message, record->size), record->data, record->size);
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

/* A record whose length is damaged may reach past its page, and past all that is mapped. */
static struct tep_record *read_within_page(struct reader *reader, const struct buffer *buffer,
					   uint64_t offset)
{
	uint64_t page_bytes = reader->progress[buffer->number].page_bytes;

	for (;;) {
		struct tep_record *record = tracecmd_read_data(buffer->handle, buffer->cpu);

		if (!record || record->offset <= offset || record->size < 0 ||
		    record->offset % page_bytes + record->size <= page_bytes)
			return record;
		send_lost(reader, buffer->number, 0);
		offset = record->offset;
		tracecmd_free_record(record);
	}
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
	next = buffer->next = read_within_page(reader, buffer, offset);
	if (!next && errno == ENOMEM)
		fail(reader, GP_NO_MEMORY);
	else if (!next && (errno == EIO || errno == ENOSPC))
		fail(reader, g_strerror(errno));
	if (!next)
		return;
	if (next->offset <= offset || next->size < 2 || next->size > MAX_EVENT_BYTES) {
		send_cut(reader, buffer->cpu, progress->last_ns);
		buffer->next = NULL;
		return;
	}
	if (next->offset - offset > progress->page_bytes && offset &&
	    skipped_zeros(reader, progress->page_bytes, offset, next->offset))
		send_lost(reader, buffer->number, 0);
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
	while (reader->heap_size && !reader->failed) {
		struct buffer top = reader->heap[0];
		uint64_t offset = top.next->offset;

		send_record(reader, top.next, top.number);
		reader->progress[top.number].last_ns = top.next->ts;
		tracecmd_free_record(top.next);
		read_next(reader, &top, offset);
		sink(reader, 0, top.next ? top : reader->heap[--reader->heap_size]);
	}
}

/* A buffer that may not overwrite drops its newest events, and marks no page. */
static void send_drops(struct reader *reader, struct tracecmd_input *handle)
{
	static const char key[] = "dropped events: ";
	const char *at = tracecmd_get_cpustats(handle);
	uint64_t dropped = 0;

	while (at && (at = strstr(at, key))) {
		at += strlen(key);
		dropped += g_ascii_strtoull(at, NULL, 10);
	}
	if (dropped)
		send_text(reader, GP_DAT_DROPPED, dropped, "");
}

static bool find_buffers(struct reader *reader, struct tracecmd_input *top)
{
	for (int i = -1; i < tracecmd_buffer_instances(top); i++) {
		struct tracecmd_input *handle = i < 0 ? top :
							tracecmd_buffer_instance_handle(top, i);
		int64_t buffers;

		if (!handle)
			return false;
		buffers = (int64_t)reader->buffers + MAX(tracecmd_cpus(handle), 0);
		send_text(reader, GP_DAT_INSTANCE, buffers, tracecmd_get_trace_clock(handle) ?: "");
		if (buffers > GP_MAX_BUFFERS)
			return false;
		for (int cpu = 0; reader->buffers < buffers; cpu++) {
			struct buffer buffer = { NULL, handle, cpu, reader->buffers };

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

static void send_cuts(struct reader *reader, GArray *cpus)
{
	gp_array_for_each(const uint16_t, cpu, cpus) {
		int64_t last_ns = INT64_MAX;

		for (uint32_t i = 0; i < reader->buffers; i++)
			if (reader->progress[i].cpu == *cpu)
				last_ns = MIN(last_ns, reader->progress[i].last_ns);
		send_cut(reader, *cpu, last_ns == INT64_MAX ? 0 : last_ns);
	}
}

static void G_GNUC_NORETURN answer_comms(struct reader *reader)
{
	send_text(reader, GP_DAT_END, 0, "");
	for (;;) {
		int pid = gp_sandbox_listen(reader->sandbox);
		bool known = tep_is_pid_registered(reader->tep, pid);

		send_text(reader, GP_DAT_COMM, known,
			  known ? tep_data_comm_from_pid(reader->tep, pid) : "");
	}
}

void gp_dat_send_records(struct gp_sandbox *sandbox, void *input)
{
	g_autoptr(GArray) cut_cpus = g_array_new(FALSE, FALSE, sizeof(uint16_t));
	g_autofree struct reader *reader = g_new0(struct reader, 1);
	g_autoptr(GError) error = NULL;
	struct tracecmd_input *top;
	int mended;

	reader->input = input;
	reader->sandbox = sandbox;
	mended = gp_dat_repair(reader->input->fd, reader->input->size, cut_cpus, &error);
	if (error) {
		fail(reader, error->message);
		return;
	}
	errno = 0;
	top = tracecmd_open_fd(mended < 0 ? reader->input->fd : mended,
			       TRACECMD_FL_LOAD_NO_PLUGINS);
	if (!top) {
		fail(reader, errno == ENOMEM ? GP_NO_MEMORY : GP_DAT_DAMAGED);
		return;
	}
	if (cut_cpus->len)
		send_text(reader, GP_DAT_MENDED, 0, "");
	reader->tep = tracecmd_get_tep(top);
	reader->swapped = tep_is_file_bigendian(reader->tep) != (G_BYTE_ORDER == G_BIG_ENDIAN);
	if (!find_buffers(reader, top))
		fail(reader, errno == ENOMEM ? GP_NO_MEMORY : GP_DAT_DAMAGED);
	send_drops(reader, top);
	merge_buffers(reader);
	send_cuts(reader, cut_cpus);
	answer_comms(reader);
}
