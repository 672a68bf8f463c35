// SPDX-License-Identifier: GPL-2.0
/* The notes in which gpuprof-record saves hardware counters. */
#include "import/events/fields.h"
#include "util/array.h"

/* Text gives a line's time in whole microseconds. */
#define ROUNDING_NS 1000
/* A line that seems to have been held up for longer is in a recording whose times were moved. */
#define MAX_DELAY_NS 1000000000

struct state {
	struct gp_counter_sample pending; /* whose later parts are to come */
	bool any_line, pending_whole;
	int64_t sequence, part; /* of the line before */
	int64_t kept_sequence;
	uint64_t sequences; /* that the lines seen stand for, kept or not */
};

static struct gp_counted_gpu *gpu_of(struct gp_timeline *timeline)
{
	if (!timeline->counted_gpus->len)
		g_array_append_vals(timeline->counted_gpus, &(struct gp_counted_gpu){}, 1);
	return (void *)timeline->counted_gpus->data;
}

static void note_gpu(struct gp_timeline *timeline, const struct gp_note_gpu *note)
{
	struct gp_counted_gpu *gpu = gpu_of(timeline);

	if (gpu->described)
		return;
	*gpu = (struct gp_counted_gpu){
		g_strdup(note->dev), g_strdup(note->name), g_strdup(note->interface), note->id,
		note->cores,	     note->l2_slices,	   note->bus_bytes,	      true,
		gpu->dropped
	};
	gp_for_each_location(at)
		if (note->selection.has[at.block][at.offset])
			g_array_append_vals(timeline->counters, &(struct gp_counter){ at }, 1);
}

static void keep_sample(struct gp_builder *builder, struct state *state)
{
	GArray *samples = gp_build_timeline(builder)->counter_samples;
	struct gp_counter_sample sample = state->pending;

	sample.end_value = gp_build_timeline(builder)->counts->len;
	/* Lines are written a varying time after their dumps, which leave no gap and no overlap. */
	if (sample.job_block < 0 && samples->len) {
		int64_t last_ns =
			g_array_index(samples, struct gp_counter_sample, samples->len - 1).end_ns;

		sample.start_ns = state->sequence == state->kept_sequence + 1 ?
					  last_ns :
					  MAX(sample.start_ns, last_ns);
	}
	/* A sample with no length would belong to no stretch of time. */
	if (sample.job_block < 0)
		sample.end_ns = MAX(sample.end_ns, sample.start_ns + 1);
	state->kept_sequence = state->sequence;
	state->pending_whole = false;
	gp_build_row(builder, samples, &sample, "counter samples");
}

static int64_t end_of(const struct gp_note_counters *line, int64_t time_ns)
{
	int64_t latest_ns = time_ns - line->age_ns;
	bool same_clock = line->end_ns && line->end_ns <= latest_ns + ROUNDING_NS &&
			  line->end_ns >= latest_ns - MAX_DELAY_NS;

	return same_clock ? line->end_ns : latest_ns;
}

static void note_sample(struct gp_builder *builder, struct state *state, int64_t time_ns,
			const struct gp_note_counters *line)
{
	struct gp_timeline *timeline = gp_build_timeline(builder);
	int64_t end_ns = end_of(line, time_ns);

	if (state->any_line && line->sequence == state->sequence) {
		state->pending_whole &= !line->dropped && line->part == state->part + 1;
	} else {
		state->sequences += state->any_line && line->sequence > state->sequence ?
					    line->sequence - state->sequence :
					    1;
		state->pending_whole = !line->dropped && line->part == 1;
		if (state->pending_whole)
			state->pending = (struct gp_counter_sample){
				.start_ns = end_ns - line->span_ns,
				.end_ns = end_ns,
				.first_value = timeline->counts->len,
				.job_block = line->job ? (int)line->job_block : -1,
			};
	}
	state->any_line = true;
	state->sequence = line->sequence;
	state->part = line->part;
	gp_array_for_each(const struct gp_counter_value, value, line->values)
		if (state->pending_whole)
			gp_build_row(builder, timeline->counts,
				     &(struct gp_count){ value->at, value->count }, "counts");
	if (state->pending_whole && line->part == line->parts)
		keep_sample(builder, state);
	gpu_of(timeline)->dropped = state->sequences - timeline->counter_samples->len;
}

static void on_marker(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_timeline *timeline = gp_build_timeline(builder);
	struct gp_note note;

	if (!gp_marker_note(event, "counter", &note) && !gp_marker_note(event, "gpu", &note))
		return;
	if (note.kind == GP_NOTE_COUNTERS) {
		note_sample(builder, state, event->time_ns, &note.counters);
	} else if (note.kind == GP_NOTE_GPU) {
		note_gpu(timeline, &note.gpu);
	} else if (note.kind == GP_NOTE_COUNTER_NAME) {
		gp_array_for_each(const struct gp_counter_name, name, note.counter_name.names)
			gp_build_row(builder, timeline->counters,
				     &(struct gp_counter){ name->at, g_strdup(name->name) },
				     "names of counters");
	}
	gp_note_clear(&note);
}

const struct gp_decoder gp_counter_decoder = {
	.handlers = (const struct gp_handler[]){ GP_MARKER_HANDLERS(on_marker), {} },
	.state_size = sizeof(struct state),
};
