// SPDX-License-Identifier: GPL-2.0
/* Refreshes and delivered flips, from DRM's own events. */

#include "import/decoder.h"
#include "timeline/limits.h"
#include "util/array.h"

#define MAX_CRTCS 32
#define MAX_WAITS 64
/* An event this soon after a refresh's was delivered by it. An asynchronous flip comes later. */
#define DELIVERY_NS 1000000
/* A refresh's own time and its event's differ by less than this, if they are on one clock. */
#define SAME_CLOCK_NS 2000000
/* How slowly the offset between two clocks follows the events, whose delays vary. */
#define SMOOTHING 1024

enum {
	CRTC,
	SEQ,
	DETAIL
};

static const struct gp_field
	vblank_fields[] = { [CRTC] = { "crtc" }, [SEQ] = { "seq" }, [DETAIL] = { "time" }, {} };
static const struct gp_field request_fields[] = {
	[CRTC] = { "crtc" },
	[SEQ] = { "seq" },
	[DETAIL] = { "file", GP_ADDRESS },
	{},
};

/* A program asked to be told of a refresh. The answer looks just like a flip's. */
struct wait {
	uint64_t file;
	uint32_t crtc, seq;
};

struct state {
	struct crtc {
		int64_t event_ns, refresh_ns;
		uint32_t seq;
	} crtcs[MAX_CRTCS];
	struct wait waits[MAX_WAITS];
	unsigned int wait_count;
	int64_t offset_ns; /* from CLOCK_MONOTONIC to the trace's clock */
};

/* The interrupt comes a little before or after the refresh, whose own time is exact. */
static int64_t refresh_time(struct state *state, const struct gp_event *event)
{
	int64_t own_ns = event->field[DETAIL].number, error_ns;

	if (own_ns <= 0 || own_ns > GP_MAX_TIME_NS)
		return event->time_ns;
	error_ns = event->time_ns - own_ns - state->offset_ns;
	if (llabs(error_ns) > SAME_CLOCK_NS)
		state->offset_ns += error_ns;
	else
		state->offset_ns += error_ns / SMOOTHING;
	return MAX(own_ns + state->offset_ns, 1);
}

static void on_vblank(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct state *state = data;
	struct gp_refresh refresh = { .time_ns = refresh_time(state, event),
				      .sequence = event->field[SEQ].number,
				      .display = event->field[CRTC].number,
				      .device = -1 };

	state->crtcs[event->field[CRTC].number % MAX_CRTCS] =
		(struct crtc){ event->time_ns, refresh.time_ns, refresh.sequence };
	gp_build_refresh(builder, &refresh);
}

static void forget_wait(struct state *state, unsigned int index)
{
	memmove(&state->waits[index], &state->waits[index + 1],
		(--state->wait_count - index) * sizeof(struct wait));
}

static struct wait request_of(const struct gp_event *event)
{
	return (struct wait){ event->field[DETAIL].number, event->field[CRTC].number,
			      event->field[SEQ].number };
}

static void on_queued(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct state *state = data;

	if (state->wait_count == MAX_WAITS)
		forget_wait(state, 0);
	state->waits[state->wait_count++] = request_of(event);
}

static bool answers_wait(struct state *state, const struct wait *answer)
{
	for (unsigned int i = 0; i < state->wait_count; i++) {
		const struct wait *wait = &state->waits[i];

		if (wait->file == answer->file && wait->crtc == answer->crtc &&
		    (int32_t)(answer->seq - wait->seq) >= 0) {
			forget_wait(state, i);
			return true;
		}
	}
	return false;
}

static void on_delivered(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct state *state = data;
	struct wait answer = request_of(event);
	const struct crtc *crtc = &state->crtcs[answer.crtc % MAX_CRTCS];
	struct gp_mark mark = { event->time_ns };
	struct gp_stream stream = {
		.source = "flip",
		.device = -1,
		.stream = answer.crtc,
		.display = true,
	};

	/* With no file it is the console's commit, or the kernel's own event. */
	if (!answer.file || answers_wait(state, &answer))
		return;
	if (crtc->refresh_ns && crtc->seq == answer.seq &&
	    event->time_ns - crtc->event_ns <= DELIVERY_NS)
		mark.time_ns = mark.shown_ns = crtc->refresh_ns;
	mark.begin_ns = mark.time_ns;
	mark.thread = gp_build_thread(builder, GPUPROF_TGID_UNKNOWN, GPUPROF_TGID_UNKNOWN,
				      GP_NO_TEXT);
	mark.stream = gp_build_stream(builder, &stream, mark.thread, GP_RANK_RETURN);
	gp_build_mark(builder, &mark);
}

const struct gp_decoder gp_vblank_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "drm_vblank_event", on_vblank, vblank_fields, GP_BIT(CRTC) },
			{ "drm_vblank_event_queued", on_queued, request_fields, GP_BIT(CRTC) },
			{ "drm_vblank_event_delivered", on_delivered, request_fields,
			  GP_BIT(CRTC) },
			{},
		},
	.state_size = sizeof(struct state),
};
