// SPDX-License-Identifier: GPL-2.0
/* Documentation/figures.md gives these rules in words. */

#include "analysis/frames/judge.h"
#include "analysis/frames/late.h"
#include "analysis/frames/walk.h"
#include "analysis/steps.h"

/* An engine this busy had no time to spare. */
#define SATURATED_PCT 97
/* A wait that takes this share of a frame is time to spare. */
#define SPARE 0.03
/* A frame of an even stream keeps its pace if it is this close to the median. */
#define PACE_WITHIN 0.15
/* The usual frame is a moving mean over about this many that were not late. */
#define USUAL_FRAMES 16
#define MAX_TALLIES 32

/* The time of one cause and culprit. */
struct tally {
	enum gp_cause cause;
	struct gp_culprit culprit;
	double ns;
};

struct gp_judge {
	const struct gp_report *report;
	struct gp_stream_report *stream;
	struct gp_neighbours neighbours;
	GArray *path; /* struct gp_segment, of the present frame */
	GArray *present, *usual; /* struct tally: in that frame, and in the usual one */
	GArray *blamed; /* struct tally: in all frames, by their weight */
	double usual_ns[GP_CAUSES];
	unsigned int usual_frames;
	double weight_ns[GP_BOUNDS][GP_CAUSES]; /* of the paths of the frames with each bound */
	enum gp_bound last_bound;
};

static GArray *new_tallies(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct tally));
}

struct gp_judge *gp_judge_new(const struct gp_report *report, struct gp_stream_report *stream)
{
	struct gp_judge *judge = g_new0(struct gp_judge, 1);

	judge->report = report;
	judge->stream = stream;
	judge->path = g_array_new(FALSE, FALSE, sizeof(struct gp_segment));
	judge->present = new_tallies();
	judge->usual = new_tallies();
	judge->blamed = new_tallies();
	return judge;
}

static struct tally *find_tally(const GArray *tallies, enum gp_cause cause,
				struct gp_culprit culprit)
{
	gp_array_for_each(struct tally, tally, tallies) {
		if (tally->cause == cause && tally->culprit.name == culprit.name &&
		    tally->culprit.pid == culprit.pid)
			return tally;
	}
	return NULL;
}

/* In a full table, the smallest gives way. */
static void add_tally(GArray *tallies, struct tally added)
{
	struct tally *tally = find_tally(tallies, added.cause, added.culprit);

	if (tally) {
		tally->ns += added.ns;
	} else if (tallies->len < MAX_TALLIES) {
		g_array_append_val(tallies, added);
	} else {
		gp_array_for_each(struct tally, other, tallies)
			if (!tally || other->ns < tally->ns)
				tally = other;
		if (tally && tally->ns <= added.ns)
			*tally = added;
	}
}

/* The culprit of @cause with the most time, beyond its time in @usual unless that is NULL. */
static struct gp_culprit top_culprit(const GArray *tallies, enum gp_cause cause,
				     const GArray *usual)
{
	struct gp_culprit culprit = {};
	double most_ns = -INFINITY;

	gp_array_for_each(const struct tally, tally, tallies) {
		const struct tally *before = usual ? find_tally(usual, cause, tally->culprit) :
						     NULL;
		double ns = tally->ns - (before ? before->ns : 0);

		if (tally->cause == cause && ns > most_ns) {
			most_ns = ns;
			culprit = tally->culprit;
		}
	}
	return culprit;
}

static double length_of(const struct gp_frame *frame)
{
	return frame->end_ns - frame->start_ns;
}

static void measure_load(const struct gp_judge *judge, const struct gp_frame_column *columns,
			 int64_t earlier_end_ns, struct gp_frame *frame)
{
	const struct gp_stream_report *stream = judge->stream;
	double length_ns = length_of(frame), budget_ns = length_ns, most_ns = -1, own_ns = 0;
	/* Other processes held the frame up only if the stream's jobs were slow to get through. */
	double backlog_ns = MAX(earlier_end_ns, frame->start_ns) - frame->start_ns;
	bool held_up = !(backlog_ns + frame->latency_ns < length_ns / 2);

	/* A frame that missed a refresh idles until the next, which says nothing of the GPU. */
	if (gp_frame_refreshes(stream, frame) > 1)
		budget_ns = MAX(stream->period_ns, length_ns - stream->period_ns);

	frame->engine = GP_NONE;
	for (unsigned int i = 0; i < stream->columns->len; i++) {
		unsigned int engine = g_array_index(stream->columns, unsigned int, i);
		unsigned int width = MAX(judge->report->engines[engine].width, 1);
		double ns = columns[i].own_ns;

		own_ns = MAX(own_ns, ns / width);
		if (held_up)
			ns = MAX(ns, (double)columns[i].all_ns / width);
		if (columns[i].used && ns > most_ns) {
			most_ns = ns;
			frame->engine = engine;
		}
	}
	frame->load_pct = 100 *
			  gp_ratio(MIN(MAX(frame->gpu_busy_ns, most_ns), budget_ns), budget_ns);
	if (!stream->columns->len)
		frame->load_pct = NAN;
	/* A display's frames own other processes' runs too, and one heavy job is no backlog. */
	frame->saturated = !stream->display && !frame->late &&
			   100 * own_ns >= SATURATED_PCT * length_ns &&
			   (stream->by_load || backlog_ns > 0);
}

static void walk_path(struct gp_judge *judge, struct gp_frame *frame)
{
	gp_walk_frame(judge->report, judge->stream, frame, judge->path);
	g_array_set_size(judge->present, 0);
	gp_array_for_each(const struct gp_segment, segment, judge->path) {
		int64_t ns = segment->end_ns - segment->start_ns;

		frame->path_ns[segment->cause] += ns;
		add_tally(judge->present, (struct tally){ segment->cause, segment->culprit, ns });
	}
}

static enum gp_cause find_cause(const struct gp_judge *judge, const struct gp_frame *frame)
{
	const int64_t *path_ns = frame->path_ns;
	double period_ns = judge->stream->period_ns, ns[GP_CAUSES];
	enum gp_cause cause = GP_CAUSE_UNKNOWN;

	for (enum gp_cause i = 0; i < GP_CAUSES; i++)
		ns[i] = path_ns[i] - (frame->late ? judge->usual_ns[i] : 0);
	/* Waiting for the next refresh is what follows from missing one, and not why it was missed. */
	if (gp_frame_refreshes(judge->stream, frame) > 1 && path_ns[GP_CAUSE_DISPLAY] < period_ns)
		ns[GP_CAUSE_DISPLAY] = -INFINITY;
	for (enum gp_cause i = 0; i < GP_CAUSES; i++) {
		if (path_ns[i] && (!path_ns[cause] || ns[i] > ns[cause]))
			cause = i;
	}

	/* Behind a queue that never empties, less work on the CPU would only mean a longer wait. */
	if (!frame->late && cause != GP_CAUSE_GPU && cause != GP_CAUSE_GPU_OTHER &&
	    path_ns[GP_CAUSE_GPU] + path_ns[GP_CAUSE_GPU_OTHER] >= SPARE * length_of(frame) &&
	    (frame->saturated ||
	     (!judge->stream->display && frame->load_pct >= SATURATED_PCT &&
	      frame->latency_ns >= length_of(frame) && !gp_frame_refreshes(judge->stream, frame))))
		return path_ns[GP_CAUSE_GPU_OTHER] > path_ns[GP_CAUSE_GPU] ? GP_CAUSE_GPU_OTHER :
									     GP_CAUSE_GPU;
	return cause;
}

/* Whether the program holds the frame back itself, to keep an even pace. */
static bool is_limited(const struct gp_stream_report *stream, const struct gp_frame *frame)
{
	double length_ns = length_of(frame);

	if (fabs(length_ns - stream->frame.p50_ns) > PACE_WITHIN * stream->frame.p50_ns)
		return false;
	if (frame->path_ns[GP_CAUSE_SLEEP] >= SPARE * length_ns)
		return stream->steady &&
		       frame->path_ns[GP_CAUSE_SLEEP] > frame->path_ns[GP_CAUSE_DISPLAY];
	return stream->even && !stream->blind && frame->cause == GP_CAUSE_UNKNOWN &&
	       !frame->path_ns[GP_CAUSE_DISPLAY] &&
	       (frame->load_pct < GP_GPU_BOUND_PCT || stream->follows == GP_FOLLOWS_NOT) &&
	       frame->path_ns[GP_CAUSE_GPU] + frame->path_ns[GP_CAUSE_GPU_OTHER] <
		       SPARE * length_ns;
}

static enum gp_bound find_bound(const struct gp_stream_report *stream, const struct gp_frame *frame)
{
	const int64_t *path_ns = frame->path_ns;
	double length_ns = length_of(frame);
	bool on_gpu = frame->cause == GP_CAUSE_GPU || frame->cause == GP_CAUSE_GPU_OTHER;
	bool on_time = gp_frame_refreshes(stream, frame) == 1;

	if (!length_ns || frame->pause)
		return GP_BOUND_UNKNOWN;
	if (!frame->late && !frame->saturated) {
		/* Whatever took most of such a frame, less of it would not have shortened it. */
		if (on_time && path_ns[GP_CAUSE_SLEEP] <= path_ns[GP_CAUSE_DISPLAY] &&
		    ((path_ns[GP_CAUSE_DISPLAY] >= SPARE * length_ns &&
		      (stream->measured_period_ns || !on_gpu)) ||
		     path_ns[GP_CAUSE_UNKNOWN] > length_ns / 2))
			return GP_BOUND_DISPLAY;
		if (is_limited(stream, frame))
			return GP_BOUND_LIMITER;
	}
	if (on_gpu)
		return GP_BOUND_GPU;
	if (frame->cause == GP_CAUSE_DISPLAY)
		return GP_BOUND_DISPLAY;
	/* A wait for nothing known may be one for a GPU that is not seen. */
	if (stream->blind && frame->cause == GP_CAUSE_UNKNOWN)
		return GP_BOUND_UNKNOWN;
	return GP_BOUND_CPU;
}

/* The engine that the frame waited for longest need not be its most loaded one. */
static void find_engine(const struct gp_judge *judge, struct gp_frame *frame)
{
	int64_t most_ns = 0;

	gp_array_for_each(const unsigned int, engine, judge->stream->columns) {
		int64_t ns = 0;

		gp_array_for_each(const struct gp_segment, segment, judge->path)
			if (segment->engine == (int)*engine)
				ns += segment->end_ns - segment->start_ns;
		if (ns > most_ns) {
			most_ns = ns;
			frame->engine = *engine;
		}
	}
}

static void learn_usual(struct gp_judge *judge, const struct gp_frame *frame)
{
	double weight;

	judge->usual_frames = MIN(judge->usual_frames + 1, USUAL_FRAMES);
	weight = 1.0 / judge->usual_frames;
	for (enum gp_cause i = 0; i < GP_CAUSES; i++)
		judge->usual_ns[i] += weight * (frame->path_ns[i] - judge->usual_ns[i]);
	gp_array_for_each(struct tally, tally, judge->usual)
		tally->ns *= 1 - weight;
	gp_array_for_each(const struct tally, tally, judge->present)
		add_tally(judge->usual,
			  (struct tally){ tally->cause, tally->culprit, tally->ns * weight });
}

static void count_late(struct gp_stream_report *stream, const struct gp_frame *frame)
{
	struct gp_late_group *found = NULL;

	stream->late_frames++;
	if (frame->pause) {
		stream->pauses++;
		stream->paused_ns += length_of(frame);
	}
	gp_array_for_each(struct gp_late_group, group, stream->late)
		if (group->worst.pause == frame->pause &&
		    (frame->pause || group->worst.cause == frame->cause))
			found = group;
	if (!found) {
		g_array_set_size(stream->late, stream->late->len + 1);
		found = &g_array_index(stream->late, struct gp_late_group, stream->late->len - 1);
	}
	found->lost_ns += length_of(frame) - frame->usual_ns;
	if (!found->frames++ || length_of(frame) > length_of(&found->worst))
		found->worst = *frame;
}

void gp_judge_frame(struct gp_judge *judge, const struct gp_frame_column *columns,
		    int64_t earlier_end_ns, struct gp_frame *frame)
{
	struct gp_stream_report *stream = judge->stream;
	const struct tally *tally;
	double scale;

	gp_find_lateness(stream, &judge->neighbours, frame);
	measure_load(judge, columns, earlier_end_ns, frame);
	if (frame->left_out) {
		frame->late = false;
		frame->path_ns[GP_CAUSE_UNKNOWN] = length_of(frame);
		return;
	}
	walk_path(judge, frame);
	frame->cause = find_cause(judge, frame);
	frame->culprit = top_culprit(judge->present, frame->cause,
				     frame->late ? judge->usual : NULL);
	tally = find_tally(judge->present, frame->cause, frame->culprit);
	frame->culprit_ns = tally ? tally->ns : 0;
	frame->pause = gp_is_pause(frame, gp_stream_mark(judge->report, stream, frame->index + 1));
	frame->bound = find_bound(stream, frame);
	if (gp_is_burst(&judge->neighbours, length_of(frame)) && frame->index)
		frame->bound = judge->last_bound;
	judge->last_bound = frame->bound;
	if (frame->bound == GP_BOUND_GPU)
		find_engine(judge, frame);

	if (frame->late)
		count_late(stream, frame);
	else if (!gp_is_burst(&judge->neighbours, length_of(frame)))
		learn_usual(judge, frame);
	for (enum gp_cause i = 0; i < GP_CAUSES; i++)
		stream->path_ns[i] += frame->path_ns[i];

	stream->verdict.frames[frame->bound]++;

	/* Frames weigh by their time, but a few long stalls should not decide. */
	scale = frame->late ? frame->usual_ns / length_of(frame) : 1;
	gp_array_for_each(struct tally, part, judge->present) {
		part->ns *= scale;
		judge->weight_ns[frame->bound][part->cause] += part->ns;
		add_tally(judge->blamed, *part);
	}
}

static int most_lost_first(const void *first, const void *second)
{
	const struct gp_late_group *a = first, *b = second;

	return GP_COMPARE(b->lost_ns, a->lost_ns);
}

static bool may_bound(enum gp_cause cause, enum gp_bound bound)
{
	if (cause == GP_CAUSE_GPU || cause == GP_CAUSE_GPU_OTHER)
		return bound == GP_BOUND_GPU;
	return bound == GP_BOUND_CPU && cause != GP_CAUSE_DISPLAY;
}

void gp_judge_finish(struct gp_judge *judge)
{
	struct gp_stream_report *stream = judge->stream;
	struct gp_verdict *verdict = &stream->verdict;
	double most_ns = 0;

	for (enum gp_bound bound = 0; bound < GP_BOUNDS; bound++) {
		const double *weight_ns = judge->weight_ns[bound];
		enum gp_cause top = bound == GP_BOUND_GPU ? GP_CAUSE_GPU : GP_CAUSE_UNKNOWN;
		double sum_ns = 0;

		for (enum gp_cause cause = 0; cause < GP_CAUSES; cause++) {
			sum_ns += weight_ns[cause];
			if (may_bound(cause, bound) && weight_ns[cause] > weight_ns[top])
				top = cause;
		}
		if (sum_ns > most_ns) {
			most_ns = sum_ns;
			verdict->bound = bound;
			verdict->cause = top;
		}
	}
	for (enum gp_cause cause = 0; cause < GP_CAUSES; cause++)
		stream->path_ns[cause] = gp_ratio(stream->path_ns[cause], stream->counted);
	if (verdict->bound == GP_BOUND_DISPLAY)
		verdict->cause = GP_CAUSE_DISPLAY;
	if (verdict->bound == GP_BOUND_LIMITER &&
	    stream->path_ns[GP_CAUSE_SLEEP] >= SPARE * stream->frame.mean_ns)
		verdict->cause = GP_CAUSE_SLEEP;
	verdict->culprit = top_culprit(judge->blamed, verdict->cause, NULL);
	g_array_sort(stream->late, most_lost_first);
	stream->unpaused_fps =
		1e9 * gp_ratio(stream->counted - stream->pauses,
			       stream->counted * stream->frame.mean_ns - stream->paused_ns);

	g_array_unref(judge->path);
	g_array_unref(judge->present);
	g_array_unref(judge->usual);
	g_array_unref(judge->blamed);
	g_free(judge);
}
