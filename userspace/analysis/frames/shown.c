// SPDX-License-Identifier: GPL-2.0
/*
 * Flips and Android's frames say when they were shown. A swap does not: its picture is shown by the
 * first flip that is drawn after it, unless a later swap has replaced the picture by then.
 */

#include "analysis/frames/shown.h"

#include "analysis/frames/index.h"
#include "analysis/steps.h"

#define MAX_STEPS 256
/* From handing a picture over to the return from the swap, while the thread runs. */
#define RETURN_NS 100000

static bool is_presented(const struct gp_report *report, const struct gp_stream_report *stream)
{
	return stream->mark_rows && (gp_stream_mark(report, stream, 0)->shown_ns ||
				     gp_stream_mark(report, stream, stream->marks / 2)->shown_ns);
}

/* The process's own flips, or else the compositor's. With several displays it is not known which. */
static const struct gp_stream_report *find_flips(const struct gp_report *report,
						 const struct gp_stream_report *stream)
{
	const struct gp_stream_report *all = (void *)report->streams->data, *found[2] = {};
	unsigned int counts[2] = {};

	for (size_t i = 0; i < MIN(report->streams->len, 4 * GP_FEW_STREAMS); i++) {
		bool own = all[i].process == stream->process;

		if (all[i].display && all[i].tgid > 0 && all[i].marks > 1 &&
		    (own || report->is_compositor[all[i].process]) &&
		    is_presented(report, &all[i])) {
			found[own] = &all[i];
			counts[own]++;
		}
	}
	return counts[!!counts[1]] == 1 ? found[!!counts[1]] : NULL;
}

void gp_shown_start(struct gp_shown *shown, const struct gp_report *report,
		    struct gp_stream_report *stream)
{
	bool presented = is_presented(report, stream);

	*shown = (struct gp_shown){ report, stream };
	if (!presented && !strcmp(stream->source, "swap"))
		shown->flips = find_flips(report, stream);
	if (presented || shown->flips)
		shown->latency.values_ns = g_new(float, stream->marks);
}

/* When the compositor began to draw flip @index: by its first job, and the timer that woke it. */
static int64_t repaint_start(const struct gp_shown *shown, size_t index)
{
	const struct gp_report *report = shown->report;
	const struct gp_timeline *timeline = report->timeline;
	const struct gp_mark *flip = gp_stream_mark(report, shown->flips, index);
	int64_t start_ns = flip->time_ns,
		after_ns = index ? shown->flips->marks_ns[index - 1] : start_ns;
	struct gp_rows runs = gp_group(&report->index->owner_runs, shown->flips->process);
	struct gp_rows states = gp_group(&report->index->states, flip->thread);
	size_t at = gp_runs_ended(timeline, runs, after_ns);

	/* Earlier jobs took in clients' pictures as those came. */
	for (size_t end = MIN(at + MAX_STEPS, runs.count); at < end; at++) {
		int64_t queued_ns = gp_queued_ns(timeline, gp_run_in(timeline, runs, at));

		if (queued_ns > flip->time_ns)
			break;
		if (queued_ns > after_ns)
			start_ns = queued_ns;
	}
	at = gp_rows_before(timeline->thread_states, states, start_ns);
	for (size_t end = at - MIN(at, MAX_STEPS); at > end; at--) {
		const struct gp_thread_state *state = &g_array_index(timeline->thread_states,
								     struct gp_thread_state,
								     states.at[at - 1]);

		if (state->time_ns <= after_ns)
			break;
		if (state->wakeup == GP_WAKEUP_TIMER)
			return state->time_ns;
	}
	return start_ns;
}

/* A compositor that is handed a picture may take the CPU at once, and so delay the swap's return. */
static int64_t handed_over(const struct gp_report *report, const struct gp_mark *swap)
{
	const struct gp_thread_state *states = (void *)report->timeline->thread_states->data;
	struct gp_rows rows = gp_group(&report->index->states, swap->thread);
	size_t count = gp_rows_before(report->timeline->thread_states, rows, swap->time_ns);
	const struct gp_thread_state *wait = count > 2 ? &states[rows.at[count - 2]] : NULL;

	if (wait && wait->state == GP_STATE_RUNNABLE && wait->time_ns > swap->begin_ns &&
	    states[rows.at[count - 3]].state == GP_STATE_RUNNING &&
	    states[rows.at[count - 1]].time_ns > swap->time_ns - RETURN_NS)
		return wait->time_ns;
	return swap->time_ns;
}

static int64_t shown_by_flip(struct gp_shown *shown, const struct gp_frame *frame)
{
	const struct gp_stream_report *stream = shown->stream, *flips = shown->flips;
	bool own = flips->process == stream->process;
	/* A program may ask for its flip from inside the swap. */
	const struct gp_mark *mark = gp_stream_mark(shown->report, stream, frame->index + 1);
	const struct gp_mark *next = frame->index + 2 < stream->marks ?
					     gp_stream_mark(shown->report, stream,
							    frame->index + 2) :
					     NULL;
	int64_t ready_ns = own ? mark->begin_ns : handed_over(shown->report, mark);

	for (; shown->next_flip < flips->marks; shown->next_flip++, shown->taken_ns = 0) {
		if (flips->marks_ns[shown->next_flip] < ready_ns)
			continue;
		if (!shown->taken_ns)
			shown->taken_ns = own ? flips->marks_ns[shown->next_flip] :
						repaint_start(shown, shown->next_flip);
		if (shown->taken_ns < ready_ns)
			continue;
		if (next && !(next->flags & GP_MARK_OPEN) &&
		    handed_over(shown->report, next) <= shown->taken_ns)
			return GP_NEVER_SHOWN;
		mark = gp_stream_mark(shown->report, flips, shown->next_flip);
		return mark->flags ? 0 : mark->shown_ns;
	}
	return 0;
}

/* A display's frame owns whatever ran in its time, and that includes the last picture's jobs. */
static int64_t first_work_of_flip(const struct gp_shown *shown, const struct gp_frame *frame)
{
	const struct gp_report *report = shown->report;
	const struct gp_timeline *timeline = report->timeline;
	struct gp_rows runs = gp_group(&report->index->owner_runs, shown->stream->drawer);
	int64_t first_ns = gp_stream_mark(report, shown->stream, frame->index + 1)->begin_ns;
	size_t at = gp_runs_ended(timeline, runs, frame->start_ns);

	for (size_t end = MIN(at + MAX_STEPS, runs.count); at < end; at++) {
		int64_t queued_ns = gp_queued_ns(timeline, gp_run_in(timeline, runs, at));

		if (queued_ns > frame->start_ns)
			return MIN(queued_ns, first_ns);
	}
	return first_ns;
}

void gp_find_shown(struct gp_shown *shown, struct gp_frame *frame)
{
	if (!shown->latency.values_ns || frame->open || frame->left_out)
		return;
	frame->shown_ns =
		shown->flips ?
			shown_by_flip(shown, frame) :
			gp_stream_mark(shown->report, shown->stream, frame->index + 1)->shown_ns;
	if (shown->stream->display)
		frame->first_work_ns = first_work_of_flip(shown, frame);
	shown->known += frame->shown_ns != 0;
	shown->unshown += frame->shown_ns == GP_NEVER_SHOWN;
	if (frame->shown_ns > 0)
		gp_durations_add(&shown->latency, MAX(frame->shown_ns - frame->first_work_ns, 0));
}

void gp_shown_finish(struct gp_shown *shown)
{
	shown->stream->display_latency = gp_durations_finish(&shown->latency);
	shown->stream->unshown_frames = shown->known ? (double)shown->unshown : NAN;
}
