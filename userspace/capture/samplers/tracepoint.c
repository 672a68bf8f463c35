// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "capture/samplers/source.h"
#include "capture/samplers/tracepoint.h"
#include "util/array.h"
#include "util/error.h"

#define RING_BYTES (512 << 10)

struct ring {
	int fd;
	struct perf_event_mmap_page *control;
};

struct gp_tracepoint {
	GArray *rings;
	size_t page_bytes;
	size_t words_offset;
	bool monotonic;
};

/* The number that follows @marker, and @after if given, in the event's format. 0 if none. */
static uint64_t format_number(const char *format, const char *after, const char *marker)
{
	const char *at = after ? strstr(format, after) : format;

	at = at ? strstr(at, marker) : NULL;
	return at ? g_ascii_strtoull(at + strlen(marker), NULL, 10) : 0;
}

static char *read_format(const char *event)
{
	static const char *const mounts[] = { "/sys/kernel/tracing", "/sys/kernel/debug/tracing" };

	for (size_t i = 0; i < G_N_ELEMENTS(mounts); i++) {
		g_autofree char *path = g_build_filename(mounts[i], "events", event, "format",
							 NULL);
		char *format;

		if (g_file_get_contents(path, &format, NULL, NULL))
			return format;
	}
	return NULL;
}

static bool add_ring(struct gp_tracepoint *tracepoint, uint64_t id, int cpu)
{
	struct perf_event_attr attributes = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attributes),
		.config = id,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_RAW,
		.use_clockid = tracepoint->monotonic,
		.clockid = tracepoint->monotonic ? CLOCK_MONOTONIC : 0,
	};
	struct ring ring = { syscall(SYS_perf_event_open, &attributes, -1, cpu, -1, 0) };

	if (ring.fd < 0)
		return errno == ENODEV; /* the CPU is offline */
	fcntl(ring.fd, F_SETFD, FD_CLOEXEC);
	ring.control = mmap(NULL, tracepoint->page_bytes + RING_BYTES, PROT_READ | PROT_WRITE,
			    MAP_SHARED, ring.fd, 0);
	if (ring.control == MAP_FAILED) {
		close(ring.fd);
		return false;
	}
	g_array_append_val(tracepoint->rings, ring);
	return true;
}

struct gp_tracepoint *gp_tracepoint_open(const char *event, const char *first_field, GError **error)
{
	g_autofree char *field = g_strconcat(" ", first_field, ";", NULL);
	g_autofree char *format = read_format(event);
	uint64_t id = format ? format_number(format, NULL, "ID:") : 0;
	struct gp_tracepoint *tracepoint;

	if (!id || !format_number(format, field, "offset:")) {
		gp_fail(error, "tracefs has no event %s, or is not mounted", event);
		return NULL;
	}
	tracepoint = g_new0(struct gp_tracepoint, 1);
	tracepoint->rings = g_array_new(FALSE, FALSE, sizeof(struct ring));
	tracepoint->page_bytes = sysconf(_SC_PAGESIZE);
	tracepoint->words_offset = format_number(format, field, "offset:");
	tracepoint->monotonic = true;

	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
		if (add_ring(tracepoint, id, cpu))
			continue;
		/* perf has a choice of clocks only from Linux 4.1. */
		if (tracepoint->monotonic && !tracepoint->rings->len) {
			tracepoint->monotonic = false;
			if (add_ring(tracepoint, id, cpu))
				continue;
		}
		gp_fail(error, "cannot read %s: %s; it takes root and CONFIG_PERF_EVENTS", event,
			g_strerror(errno));
		gp_tracepoint_close(tracepoint);
		return NULL;
	}
	return tracepoint;
}

static void copy_out(void *to, const uint8_t *data, uint64_t position, size_t bytes)
{
	for (size_t i = 0; i < bytes; i++)
		((uint8_t *)to)[i] = data[(position + i) % RING_BYTES];
}

static bool drain_ring(const struct gp_tracepoint *tracepoint, struct ring *ring, GArray *records)
{
	/* A sample is a header, a time, the size of the event, and the event. */
	size_t words_at = sizeof(struct perf_event_header) + sizeof(uint64_t) + sizeof(uint32_t) +
			  tracepoint->words_offset;
	const uint8_t *data = (uint8_t *)ring->control + tracepoint->page_bytes;
	uint64_t head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
	struct perf_event_header header;
	bool lost = false;

	for (uint64_t tail = ring->control->data_tail; tail < head; tail += header.size) {
		struct gp_tracepoint_record record;

		copy_out(&header, data, tail, sizeof(header));
		if (!header.size)
			break;
		lost |= header.type == PERF_RECORD_LOST;
		if (header.type != PERF_RECORD_SAMPLE ||
		    header.size < words_at + sizeof(record.words))
			continue;
		copy_out(&record.time_ns, data, tail + sizeof(header), sizeof(record.time_ns));
		copy_out(record.words, data, tail + words_at, sizeof(record.words));
		g_array_append_val(records, record);
	}
	__atomic_store_n(&ring->control->data_tail, head, __ATOMIC_RELEASE);
	return lost;
}

static int by_time(gconstpointer a, gconstpointer b)
{
	return GP_COMPARE(((const struct gp_tracepoint_record *)a)->time_ns,
			  ((const struct gp_tracepoint_record *)b)->time_ns);
}

bool gp_tracepoint_drain(struct gp_tracepoint *tracepoint, GArray *records)
{
	bool lost = false;
	int64_t shift_ns;

	g_array_set_size(records, 0);
	gp_array_for_each(struct ring, ring, tracepoint->rings)
		lost |= drain_ring(tracepoint, ring, records);
	g_array_sort(records, by_time);
	if (tracepoint->monotonic || !records->len)
		return lost;

	/* On a clock that userspace cannot read, the newest record is taken to be of now. */
	shift_ns = gp_source_now_ns() -
		   g_array_index(records, struct gp_tracepoint_record, records->len - 1).time_ns;
	gp_array_for_each(struct gp_tracepoint_record, record, records)
		record->time_ns += shift_ns;
	return lost;
}

void gp_tracepoint_close(struct gp_tracepoint *tracepoint)
{
	if (!tracepoint)
		return;
	gp_array_for_each(struct ring, ring, tracepoint->rings) {
		munmap(ring->control, tracepoint->page_bytes + RING_BYTES);
		close(ring->fd);
	}
	g_array_unref(tracepoint->rings);
	g_free(tracepoint);
}
