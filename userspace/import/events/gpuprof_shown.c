// SPDX-License-Identifier: GPL-2.0
/*
 * When the module's flips were shown. A blocking commit is shown before its ioctl returns and marks
 * the flip, so the two are paired only after the last event.
 */

#include "common/frame_flags.h"
#include "import/decoder.h"
#include "timeline/limits.h"
#include "util/array.h"

/* A request is dated from an event that was stamped a little late, so it may follow its own mark. */
#define SLACK_NS 100000

enum {
	DEV,
	STREAM,
	SEQ,
	LATE_NS,
	WAIT_NS,
	PERIOD_NS,
	FLAGS
};

static const struct gp_field shown_fields[] = {
	[DEV] = { "dev", GP_WORD }, [STREAM] = { "stream" },
	[SEQ] = { "seq" },	    [LATE_NS] = { "late_ns" },
	[WAIT_NS] = { "wait_ns" },  [PERIOD_NS] = { "period_ns" },
	[FLAGS] = { "flags" },	    {},
};

struct flip {
	uint32_t device, display;
	int64_t asked_ns, shown_ns;
};

struct state {
	GArray *flips;
};

static void on_shown(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	const struct gp_value *field = event->field;
	int64_t late_ns = field[LATE_NS].number;
	struct state *state = data;
	struct flip flip;

	if (late_ns > GP_MAX_SPAN_NS || late_ns < -GP_MAX_SPAN_NS ||
	    field[WAIT_NS].number > GP_MAX_SPAN_NS) {
		gp_build_fail(builder, "it is damaged: a flip's times are out of range");
		return;
	}
	flip.device = gp_build_device(builder, field[DEV].text);
	flip.display = field[STREAM].number;
	flip.shown_ns = MAX(event->time_ns - late_ns, 1);
	flip.asked_ns = flip.shown_ns - (int64_t)field[WAIT_NS].number;
	if (!state->flips)
		state->flips = g_array_new(FALSE, FALSE, sizeof(flip));
	gp_build_row(builder, state->flips, &flip, "flips");

	if (field[FLAGS].number & (GPUPROF_SHOWN_ASYNC | GPUPROF_SHOWN_NO_VBLANK))
		return;
	gp_build_refresh(builder, &(struct gp_refresh){
					  .time_ns = flip.shown_ns,
					  .period_ns = field[PERIOD_NS].number,
					  .sequence = field[SEQ].number,
					  .display = flip.display,
					  .device = flip.device,
					  .variable = field[FLAGS].number & GPUPROF_SHOWN_VARIABLE,
				  });
}

static int compare_flips(const void *first, const void *second)
{
	const struct flip *a = first, *b = second;

	if (a->device != b->device)
		return a->device < b->device ? -1 : 1;
	if (a->display != b->display)
		return a->display < b->display ? -1 : 1;
	return (a->asked_ns > b->asked_ns) - (a->asked_ns < b->asked_ns);
}

/* The flip at @index, if there is one, it is of the display of @mark, and no mark has it yet. */
static struct flip *unclaimed(GArray *flips, size_t index, const struct flip *mark)
{
	struct flip *flip = index < flips->len ? &g_array_index(flips, struct flip, index) : NULL;

	if (!flip || flip->device != mark->device || flip->display != mark->display)
		return NULL;
	return flip->shown_ns ? flip : NULL;
}

/* Returns the time at which the last flip asked for before @mark was shown, or 0. */
static int64_t claim(GArray *flips, const struct flip *mark)
{
	size_t low = 0, high = flips->len;
	struct flip *flip;
	int64_t shown_ns;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_flips(&g_array_index(flips, struct flip, middle), mark) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	flip = unclaimed(flips, low - 1, mark) ?: unclaimed(flips, low, mark);
	if (!flip || flip->asked_ns > mark->asked_ns + SLACK_NS)
		return 0;
	shown_ns = flip->shown_ns;
	flip->shown_ns = 0;
	return shown_ns;
}

static void finish(struct gp_builder *builder, void *data)
{
	struct gp_timeline *timeline = gp_build_timeline(builder);
	GArray *flips = ((struct state *)data)->flips;

	if (!flips)
		return;
	g_array_sort(flips, compare_flips);
	gp_array_for_each(struct gp_mark, mark, timeline->marks) {
		const struct gp_stream *stream = &g_array_index(timeline->streams, struct gp_stream,
								mark->stream);

		if (stream->display && stream->device >= 0)
			mark->shown_ns = claim(flips,
					       &(struct flip){ stream->device, stream->stream,
							       mark->time_ns });
	}
}

static void destroy(void *data)
{
	g_clear_pointer(&((struct state *)data)->flips, g_array_unref);
}

const struct gp_decoder gp_gpuprof_shown_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "gpuprof_flip_shown", on_shown, shown_fields,
			  GP_BIT(DEV) | GP_BIT(STREAM) | GP_BIT(LATE_NS) | GP_BIT(WAIT_NS) },
			{},
		},
	.state_size = sizeof(struct state),
	.finish = finish,
	.destroy = destroy,
};
