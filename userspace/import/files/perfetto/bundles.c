// SPDX-License-Identifier: GPL-2.0
/* The bundles of kernel events: where each lies, which are missing, and reading them again. */

#include <errno.h>
#include <unistd.h>

#include "import/files/perfetto/merge.h"
#include "timeline/sort.h"
#include "util/array.h"
#include "util/error.h"

#define BUNDLES_PER_PROGRESS 256

/* Times here are on the bundles' own clock. */
struct place {
	int64_t first;
	uint64_t offset;
	uint32_t length;
	uint16_t cpu;
	bool copied; /* it lies in the temporary file */
	bool after_loss;
};

struct cpu {
	bool seen, lost;
	uint64_t losses; /* the trace's, at this CPU's last bundle */
};

struct pf_bundles {
	GArray *places;
	int copy_fd;
	uint64_t copied_bytes, bytes;
	uint64_t losses; /* how often packets have been missing */
	bool tells_previous_end;
	int64_t previous_end; /* the last event before the first bundle of any CPU; 0 for none */
	int64_t turn_first; /* the first time of the last bundles in a row that are of one CPU */
	unsigned int cpu_count;
	uint64_t clock; /* an FtraceClock; 0 for CLOCK_BOOTTIME */
	int64_t clock_offset_ns; /* to CLOCK_BOOTTIME, if a bundle gave it */
	struct cpu cpus[PF_MAX_CPUS];
};

struct pf_bundles *pf_bundles_new(void)
{
	struct pf_bundles *bundles = g_new0(struct pf_bundles, 1);

	bundles->places = g_array_new(FALSE, FALSE, sizeof(struct place));
	bundles->copy_fd = -1;
	return bundles;
}

void pf_bundles_free(struct pf_bundles *bundles)
{
	if (bundles->copy_fd >= 0)
		close(bundles->copy_fd);
	g_array_unref(bundles->places);
	g_free(bundles);
}

void pf_note_loss(struct pf_reader *reader)
{
	reader->bundles->losses++;
}

static uint64_t time_of_event(struct gp_text event, bool *damaged)
{
	struct pf_field field;

	pf_for_each(field, event, damaged)
		if (field.number == EVENT_TIMESTAMP)
			return field.value;
	return UINT64_MAX;
}

static uint64_t first_compact_time(struct gp_text compact, bool *damaged)
{
	uint64_t first = UINT64_MAX, time;
	struct pf_field field;

	pf_for_each(field, compact, damaged) {
		struct pf_message times = pf_open(field.bytes, damaged);

		if ((field.number == COMPACT_SWITCH_TIME || field.number == COMPACT_WAKING_TIME) &&
		    pf_next_packed(&times, &time))
			first = MIN(first, time);
	}
	return first;
}

/* Fills @fields by number, and returns the first event's time or UINT64_MAX. */
static uint64_t scan(struct pf_reader *reader, struct gp_text bundle, struct pf_field *fields)
{
	uint64_t first = UINT64_MAX;
	struct pf_field field;

	pf_for_each(field, bundle, &reader->damaged) {
		uint64_t time = UINT64_MAX;

		if (field.number == BUNDLE_EVENT)
			time = time_of_event(field.bytes, &reader->damaged);
		else if (field.number == BUNDLE_COMPACT)
			time = first_compact_time(field.bytes, &reader->damaged);
		else if (field.number == BUNDLE_DESCRIPTOR)
			pf_describe_event(reader, field.bytes);
		else if (field.number < BUNDLE_FIELDS)
			fields[field.number] = field;
		first = MIN(first, time);
	}
	return first;
}

static int64_t bounded(uint64_t time)
{
	return MIN(time, GP_MAX_TIME_NS);
}

static void note_clock(struct pf_bundles *bundles, const struct pf_field *fields)
{
	bundles->clock = bundles->clock ?: fields[BUNDLE_CLOCK].value;
	if (!bundles->clock_offset_ns && fields[BUNDLE_OWN_TIME].value &&
	    fields[BUNDLE_BOOT_TIME].value)
		bundles->clock_offset_ns = bounded(fields[BUNDLE_BOOT_TIME].value) -
					   bounded(fields[BUNDLE_OWN_TIME].value);
}

static void note_losses(struct pf_reader *reader, const struct pf_packet *packet, struct cpu *cpu,
			const struct pf_field *fields)
{
	const struct pf_field *previous = fields[BUNDLE_PREVIOUS_END].number ?
						  &fields[BUNDLE_PREVIOUS_END] :
						  &fields[BUNDLE_LAST_READ];
	struct pf_id sequence = { PF_ID_FTRACE_SEQUENCE, packet->sequence };
	struct pf_bundles *bundles = reader->bundles;

	/* The first packet of every sequence says that earlier ones were dropped. */
	if (pf_id_get(reader, sequence) == GP_NO_ROW)
		pf_id_set(reader, sequence, 0);
	else if (packet->previous_dropped)
		pf_note_loss(reader);

	if (!cpu->seen) {
		bundles->cpu_count++;
		bundles->tells_previous_end |= previous->number;
		bundles->previous_end = MAX(bundles->previous_end, bounded(previous->value));
	}
	cpu->lost |= fields[BUNDLE_LOST].value || (cpu->seen && cpu->losses != bundles->losses);
	cpu->losses = bundles->losses;
	cpu->seen = true;
}

static bool copy(struct pf_bundles *bundles, struct gp_text bundle, struct place *place,
		 GError **error)
{
	if (bundles->copy_fd < 0)
		bundles->copy_fd = gp_scratch_open(error);
	place->copied = true;
	place->offset = bundles->copied_bytes;
	bundles->copied_bytes += bundle.length;
	return bundles->copy_fd >= 0 &&
	       gp_scratch_write(bundles->copy_fd, bundle.at, bundle.length, error);
}

bool pf_note_bundle(struct pf_reader *reader, const struct pf_packet *packet, struct gp_text bundle,
		    uint64_t offset, GError **error)
{
	struct pf_bundles *bundles = reader->bundles;
	struct pf_field fields[BUNDLE_FIELDS] = {};
	uint64_t first = scan(reader, bundle, fields);
	struct place place = { first, offset, bundle.length, fields[BUNDLE_CPU].value };
	GArray *places = bundles->places;
	struct cpu *cpu;

	if (reader->damaged ||
	    !gp_build_within(reader->builder, MIN(fields[BUNDLE_CPU].value, PF_MAX_CPUS) + 1,
			     PF_MAX_CPUS, "CPUs") ||
	    !gp_build_within(reader->builder, places->len + 1, GP_MAX_BUNDLES, "bundles of events"))
		return true;
	cpu = &bundles->cpus[place.cpu];
	note_clock(bundles, fields);
	note_losses(reader, packet, cpu, fields);
	if (first <= GP_MAX_TIME_NS) {
		if (offset == PF_NO_OFFSET && !copy(bundles, bundle, &place, error))
			return false;
		if (!places->len ||
		    g_array_index(places, struct place, places->len - 1).cpu != place.cpu)
			bundles->turn_first = first;
		place.after_loss = cpu->lost;
		cpu->lost = false;
		bundles->bytes += place.length;
		g_array_append_val(places, place);
	}
	/* Perfetto skips the rest of a page that it cannot parse. */
	cpu->lost |= fields[BUNDLE_ERROR].number;
	return true;
}

static GBytes *read_again(struct pf_reader *reader, const struct place *place, GError **error)
{
	int fd = place->copied ? reader->bundles->copy_fd : reader->input->fd;
	g_autofree char *bytes = g_try_malloc(place->length);
	ssize_t got = bytes ? pread(fd, bytes, place->length, place->offset) : 0;

	if (got == (ssize_t)place->length)
		return g_bytes_new_take(g_steal_pointer(&bytes), got);
	gp_fail(error, "%s",
		!bytes	? "there is not enough memory to read it" :
		got < 0 ? g_strerror(errno) :
			  "it shrank while it was being read");
	return NULL;
}

/* One offset for all, so that the events' order and distances stay as they are. */
static int64_t find_offset(struct pf_reader *reader, int64_t first)
{
	struct pf_packet raw = { .clock_id = BUILTIN_MONOTONIC_RAW };
	int64_t first_ns;

	if (reader->bundles->clock != FTRACE_CLOCK_MONOTONIC_RAW ||
	    reader->bundles->clock_offset_ns)
		return reader->bundles->clock_offset_ns;
	first_ns = pf_time_ns(reader, pf_clock(reader, &raw), first);
	return first_ns < 0 ? 0 : first_ns - first;
}

static void add_gaps(struct pf_reader *reader, int64_t first, int64_t offset_ns, bool cut_short)
{
	const struct pf_bundles *bundles = reader->bundles;
	struct gp_gap gap = { .cpu = GP_NO_CPU };

	/* A ring of packets drops the oldest bundles, which end at another time on each CPU. */
	if (bundles->previous_end > first) {
		gap.start_ns = INT64_MIN;
		gap.end_ns = bundles->previous_end + offset_ns;
		gap.reason = GP_GAP_OVERWRITTEN;
		gp_build_gap(reader->builder, &gap);
	} else if (reader->overwritten && !bundles->tells_previous_end) {
		gp_build_wrapped(reader->builder, 0);
	}
	/* The CPUs are drained in turn, so the others lack what the last one has from its turn. */
	if (cut_short) {
		gap.start_ns = bundles->cpu_count > 1 ? bundles->turn_first + offset_ns :
							gp_build_timeline(reader->builder)->last_ns;
		gap.end_ns = INT64_MAX;
		gap.reason = GP_GAP_CUT_SHORT;
		gp_build_gap(reader->builder, &gap);
	}
}

bool pf_read_bundles(struct pf_reader *reader, bool cut_short, GError **error)
{
	struct pf_merge merge __attribute__((cleanup(pf_merge_clear)));
	const struct gp_load_options *options = reader->options;
	GArray *places = reader->bundles->places;
	uint64_t done_bytes = 0, count = 0;
	int64_t first = 0;

	gp_sort_by_time(places);
	if (places->len)
		first = g_array_index(places, struct place, 0).first;
	pf_merge_init(&merge, reader, places->len ? find_offset(reader, first) : 0);
	gp_array_for_each(const struct place, place, places) {
		g_autoptr(GBytes) bundle = NULL;

		if (gp_build_failed(reader->builder))
			break;
		reader->damaged = false;
		pf_merge_until(&merge, place->first);
		bundle = read_again(reader, place, error);
		if (!bundle)
			return false;
		pf_merge_add(&merge, bundle, place->cpu);
		reader->damaged_packets += reader->damaged;
		if (place->after_loss)
			pf_lose_events(reader, place->cpu);
		done_bytes += place->length;
		if (options->progress && ++count % BUNDLES_PER_PROGRESS == 0)
			options->progress(done_bytes, reader->bundles->bytes,
					  options->progress_data);
	}
	reader->damaged = false;
	pf_merge_until(&merge, INT64_MAX);
	reader->damaged_packets += reader->damaged;
	if (places->len)
		add_gaps(reader, first, merge.offset_ns, cut_short);
	return true;
}
