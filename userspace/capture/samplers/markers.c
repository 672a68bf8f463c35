// SPDX-License-Identifier: GPL-2.0
#include "capture/samplers/markers.h"

#include "capture/samplers/dump.h"

/* Older kernels cut a marker at 1024 bytes, and a value takes up to 30. */
#define VALUES_PER_NOTE 28

bool gp_markers_write_gpu(int fd, const struct gp_source *source, const GArray *names)
{
	const struct gp_hardware *hardware = &source->hardware;
	g_autoptr(GArray) one = g_array_new(FALSE, FALSE, sizeof(struct gp_counter_name));
	struct gp_note_gpu gpu = {
		.dev = hardware->dev,
		.name = hardware->name,
		.id = hardware->id,
		.cores = __builtin_popcountll(hardware->core_mask),
		.core_mask = (int64_t)hardware->core_mask,
		.l2_slices = gp_dump_l2_blocks(hardware),
		.bus_bytes = hardware->bus_bytes,
		.interface = source->type->name,
		.selection = source->selection,
	};
	bool ok = gp_note_write(fd, &(struct gp_note){ GP_NOTE_GPU, .gpu = gpu });

	for (guint i = 0; ok && i < names->len; i++) {
		g_array_append_val(g_array_set_size(one, 0),
				   g_array_index(names, struct gp_counter_name, i));
		ok = gp_note_write(fd, &(struct gp_note){ GP_NOTE_COUNTER_NAME,
							  .counter_name = { one } });
	}
	return ok;
}

bool gp_markers_write_sample(int fd, const struct gp_sample *sample, int64_t sequence,
			     bool monotonic)
{
	g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct gp_counter_value));
	g_autoptr(GArray) part = g_array_new(FALSE, FALSE, sizeof(struct gp_counter_value));
	struct gp_note_counters counters = {
		.sequence = sequence,
		.span_ns = sample->end_ns - sample->start_ns,
		.end_ns = monotonic ? sample->end_ns : 0,
		.job = sample->job,
		.job_block = sample->job_block,
		.job_core = sample->job_core,
		.values = part,
	};

	gp_for_each_location(at) {
		struct gp_counter_value value = { at, sample->values[at.block][at.offset] };

		if (value.count || sample->counted.has[at.block][at.offset])
			g_array_append_val(all, value);
	}
	counters.parts = MAX((all->len + VALUES_PER_NOTE - 1) / VALUES_PER_NOTE, 1);
	for (guint first = 0; counters.part++ < counters.parts; first += VALUES_PER_NOTE) {
		struct gp_note note = { GP_NOTE_COUNTERS };

		g_array_set_size(part, 0);
		for (guint i = first; i < MIN(first + VALUES_PER_NOTE, all->len); i++)
			g_array_append_val(part, g_array_index(all, struct gp_counter_value, i));
		counters.age_ns = MAX(gp_now_ns() - sample->end_ns, 0);
		note.counters = counters;
		if (!gp_note_write(fd, &note))
			return false;
	}
	return true;
}

bool gp_markers_write_loss(int fd, int64_t sequence)
{
	struct gp_note_counters loss = { sequence, 1, 1, GP_NOTE_ABSENT, .dropped = 1 };

	return gp_note_write(fd, &(struct gp_note){ GP_NOTE_COUNTERS, .counters = loss });
}
