// SPDX-License-Identifier: GPL-2.0
/* Moves times to CLOCK_BOOTTIME, by the snapshots that read several clocks at one moment. */

#include "import/files/perfetto/reader.h"
#include "timeline/sort.h"

/* A writer's own clock may be tied only to a clock of the kernel, and that to CLOCK_BOOTTIME. */
#define MAX_HOPS 2

struct tie {
	int64_t own_ns;
	int64_t other_ns;
	uint32_t other;
};

struct clock {
	uint32_t id;
	uint64_t unit_ns;
	GArray *ties;
};

static void free_clock(void *data)
{
	g_array_unref(((struct clock *)data)->ties);
	g_free(data);
}

static uint32_t find_clock(struct pf_reader *reader, uint32_t sequence, uint32_t id)
{
	bool scoped = id >= FIRST_SEQUENCE_CLOCK && id < FIRST_GLOBAL_CLOCK;
	struct pf_id key = { PF_ID_CLOCK, scoped ? sequence : 0, id };
	uint32_t index = pf_id_get(reader, key);
	struct clock clock = { id, 1 };

	if (index != GP_NO_ROW)
		return index;
	pf_id_set(reader, key, reader->clocks->len);
	if (gp_build_failed(reader->builder))
		return 0;
	clock.ties = g_array_new(FALSE, FALSE, sizeof(struct tie));
	g_ptr_array_add(reader->clocks, g_memdup2(&clock, sizeof(clock)));
	return reader->clocks->len - 1;
}

void pf_clocks_init(struct pf_reader *reader)
{
	reader->clocks = g_ptr_array_new_with_free_func(free_clock);
	find_clock(reader, 0, BUILTIN_BOOTTIME);
}

uint32_t pf_clock(struct pf_reader *reader, const struct pf_packet *packet)
{
	uint32_t id = packet->clock_id ?:
					 pf_id_get(reader,
						   (struct pf_id){ PF_ID_DEFAULT_CLOCK, packet->sequence });

	return find_clock(reader, packet->sequence, id && id != GP_NO_ROW ? id : BUILTIN_BOOTTIME);
}

static int64_t scaled(uint64_t time, uint64_t unit_ns)
{
	int64_t ns;

	return __builtin_mul_overflow(time, unit_ns, &ns) || ns > GP_MAX_TIME_NS ? -1 : ns;
}

void pf_read_snapshot(struct pf_reader *reader, const struct pf_packet *packet,
		      struct gp_text snapshot)
{
	struct pf_field field, reading[CLOCK_FIELDS];
	struct tie tie = { .other_ns = -1 };
	uint32_t base_id = 0;

	/* First the clock to tie the others to, and then those. */
	for (int pass = 0; pass < 2; pass++) {
		pf_for_each(field, snapshot, &reader->damaged) {
			struct clock *clock;
			uint32_t index;

			if (field.number != SNAPSHOT_CLOCK)
				continue;
			pf_unpack(field.bytes, reading, &reader->damaged);
			index = find_clock(reader, packet->sequence, reading[CLOCK_ID].value);
			clock = reader->clocks->pdata[index];
			clock->unit_ns = reading[CLOCK_UNIT_NS].value ?: 1;
			tie.own_ns = scaled(reading[CLOCK_READING].value, clock->unit_ns);
			if (tie.own_ns < 0)
				continue;
			if (!pass && clock->id < FIRST_SEQUENCE_CLOCK &&
			    base_id != BUILTIN_BOOTTIME) {
				base_id = clock->id;
				tie.other = index;
				tie.other_ns = tie.own_ns;
			} else if (pass && tie.other_ns >= 0 && index != tie.other) {
				gp_build_row(reader->builder, clock->ties, &tie, "clock snapshots");
			}
		}
	}
}

void pf_clocks_sort(struct pf_reader *reader)
{
	for (unsigned int i = 0; i < reader->clocks->len; i++)
		gp_sort_by_time(((struct clock *)reader->clocks->pdata[i])->ties);
}

int64_t pf_time_ns(struct pf_reader *reader, uint32_t index, uint64_t time)
{
	const struct clock *clock = reader->clocks->pdata[index];
	int64_t ns = scaled(time, clock->unit_ns);

	for (int hops = 0; hops <= MAX_HOPS && ns >= 0 && ns <= GP_MAX_TIME_NS; hops++) {
		const struct tie *tie;

		/* The kernel's clocks differ little, so one with no snapshot is taken as it is. */
		if (clock->id == BUILTIN_BOOTTIME ||
		    (!clock->ties->len && clock->id < FIRST_SEQUENCE_CLOCK))
			return ns;
		if (!clock->ties->len)
			break;
		tie = &g_array_index(clock->ties, struct tie,
				     (gp_first_from(clock->ties, ns + 1) ?: 1) - 1);
		ns += tie->other_ns - tie->own_ns;
		clock = reader->clocks->pdata[tie->other];
	}
	reader->unplaced++;
	return -1;
}
