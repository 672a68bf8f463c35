// SPDX-License-Identifier: GPL-2.0
/*
 * Works out what the gaps of a recording touched.
 *
 * A gap says only that one CPU lost some events between two times, which on a quiet CPU may be a
 * minute apart. Leaving all that time out would throw away sound work. So each gap is charged with
 * what can be shown to be missing: jobs, by their sequence numbers or by an event that lacks its
 * partner, and marks, by a frame of twice the usual length. Time is left out only where much of
 * the work is gone, and never at the cost of more jobs and marks than the gap lost events.
 */

#include "timeline/sort.h"
#include "timeline/state.h"

#define UNCOUNTED (UINT64_MAX >> 24)
/* So few missing jobs are left out one by one, with the frames that held them. */
#define FEW_JOBS 2
#define NEIGHBOURS 4

/* Gaps that overlap, taken together. */
struct span {
	int64_t start_ns, end_ns;
	uint64_t events; /* lost, and not yet explained */
	uint64_t missing; /* jobs */
	int64_t missing_from_ns, missing_to_ns;
	bool numbered; /* sequence numbers cross it, and would show a missing job */
	bool cut; /* part of it is the missing end of the file */
};

/* The jobs of one context on one device. */
struct sequence {
	uint64_t ctx, seqno, step;
	uint64_t pairs, even_pairs;
	int64_t end_ns;
	uint32_t device;
};

static GArray *merge_gaps(GArray *gaps)
{
	GArray *spans = g_array_new(FALSE, FALSE, sizeof(struct span));
	struct span *last = NULL;

	gp_array_for_each(const struct gp_gap, gap, gaps) {
		if (gap->reason == GP_GAP_ACCOUNTING_OFF)
			continue;
		if (!last || gap->start_ns >= last->end_ns) {
			struct span span = { gap->start_ns, gap->end_ns,
					     .missing_from_ns = INT64_MAX,
					     .missing_to_ns = INT64_MIN };

			g_array_append_val(spans, span);
			last = &g_array_index(spans, struct span, spans->len - 1);
		}
		last->end_ns = MAX(last->end_ns, gap->end_ns);
		last->events = MIN(last->events + MIN(gap->events ?: UNCOUNTED, UNCOUNTED),
				   UNCOUNTED);
		last->cut |= gap->reason == GP_GAP_CUT_SHORT;
	}
	return spans;
}

/* Of rows that begin with a start and an end and do not overlap, the last that meets a stretch. */
static void *last_meeting(GArray *rows, int64_t from_ns, int64_t to_ns)
{
	size_t next = gp_first_from(rows, to_ns);
	int64_t *row;

	if (!next)
		return NULL;
	row = (void *)(rows->data + (next - 1) * g_array_get_element_size(rows));
	return row[1] > from_ns ? row : NULL;
}

static size_t count_within(GArray *rows, int64_t from_ns, int64_t to_ns)
{
	return gp_first_from(rows, to_ns) - gp_first_from(rows, from_ns);
}

/* What leaving out a stretch would cost, besides the frames of its @missing jobs. */
static size_t work_within(const struct gp_timeline *timeline, int64_t from_ns, int64_t to_ns,
			  uint64_t missing)
{
	size_t marks = count_within(timeline->marks, from_ns, to_ns);

	return count_within(timeline->runs, from_ns, to_ns) + marks -
	       MIN(marks, missing + !!missing);
}

static unsigned int hash_sequence(const void *data)
{
	const struct sequence *sequence = data;

	return g_int64_hash(&sequence->ctx) * 31 + sequence->device;
}

static int same_sequence(const void *first, const void *second)
{
	const struct sequence *a = first, *b = second;

	return a->ctx == b->ctx && a->device == b->device;
}

/*
 * Drivers number a context's jobs in steps of 1 or 2, or in no useful way. A first pass learns each
 * context's usual step, and a second looks across the gaps.
 */
static void follow_sequences(struct gp_builder *builder, GArray *spans, GHashTable *sequences,
			     bool learn)
{
	const struct gp_timeline *timeline = builder->timeline;

	gp_array_for_each(const struct gp_run, run, timeline->runs) {
		const struct gp_job *job = gp_job_of(timeline, run);
		struct sequence now = { job->ctx, job->seqno, .end_ns = run->end_ns,
					.device = g_array_index(timeline->engines, struct gp_engine,
								run->engine)
							  .device },
				*last;
		struct span *span;
		uint64_t step;

		if (run->flags & (GPUPROF_RUN_PARTIAL | GPUPROF_RUN_ACTIVITY))
			continue;
		last = g_hash_table_lookup(sequences, &now);
		if (!last) {
			g_hash_table_add(sequences, g_memdup2(&now, sizeof(now)));
			continue;
		}
		step = job->seqno - last->seqno;
		span = last_meeting(spans, last->end_ns, run->end_ns);
		if (learn) {
			if (step && (!last->step || step < last->step))
				last->step = step;
			last->even_pairs += step == last->step;
			last->pairs++;
		} else if (!learn && span && last->end_ns < run->end_ns && last->step &&
			   last->even_pairs * 2 > last->pairs && step <= UINT32_MAX) {
			span->numbered = true;
			if (step / last->step > 1)
				gp_build_missing(builder, last->end_ns,
						 MAX(run->start_ns, last->end_ns + 1),
						 step / last->step - 1);
		}
		last->seqno = job->seqno;
		last->end_ns = run->end_ns;
	}
}

static void find_missing_jobs(struct gp_builder *builder, GArray *spans)
{
	g_autoptr(GHashTable)
		sequences = g_hash_table_new_full(hash_sequence, same_sequence, g_free, NULL);
	bool by_number;

	gp_array_for_each(struct span, span, spans)
		span->numbered = builder->numbered_runs;
	for (int learn = 1; learn >= 0 && !builder->numbered_runs; learn--)
		follow_sequences(builder, spans, sequences, learn);

	/* A job that lacks one event also leaves a hole among the numbers. */
	by_number = builder->missing->len;
	gp_array_for_each(const struct gp_stray, stray, builder->strays)
		if (!by_number &&
		    (stray->kind == GP_STRAY_UNMATCHED || stray->kind == GP_STRAY_LOST))
			gp_build_missing(builder, stray->time_ns - 1, stray->time_ns + 1, 1);
}

/* Charges each hole to its span, and returns the times at which the missing jobs likely ran. */
static GArray *charge_spans(struct gp_builder *builder, GArray *spans)
{
	GArray *times = g_array_new(FALSE, FALSE, sizeof(int64_t));

	gp_array_for_each(const struct gp_missing, hole, builder->missing) {
		struct span *span = last_meeting(spans, hole->start_ns, hole->end_ns);
		uint64_t count;
		int64_t from_ns, to_ns;

		if (!span)
			continue;
		from_ns = MAX(hole->start_ns, span->start_ns);
		to_ns = MIN(hole->end_ns, span->end_ns);
		count = MIN(hole->jobs, span->events - span->missing);
		span->missing += count;
		span->missing_from_ns = MIN(span->missing_from_ns, from_ns);
		span->missing_to_ns = MAX(span->missing_to_ns, to_ns);

		count = MIN(count, count_within(builder->timeline->marks, from_ns, to_ns) + 1);
		for (uint64_t i = 0; i < count && times->len < builder->timeline->marks->len; i++) {
			int64_t time_ns = from_ns + (to_ns - from_ns) / count * i +
					  (to_ns - from_ns) / count / 2;

			g_array_append_val(times, time_ns);
		}
	}
	gp_sort_by_time(times);
	return times;
}

static void add_blind(struct gp_timeline *timeline, int64_t from_ns, int64_t to_ns)
{
	struct gp_blind_stretch stretch = { from_ns, to_ns };

	if (from_ns == INT64_MIN)
		timeline->whole_from_ns = MAX(timeline->whole_from_ns, to_ns);
	else if (to_ns == INT64_MAX)
		timeline->whole_to_ns = MIN(timeline->whole_to_ns, from_ns);
	else if (from_ns < to_ns)
		g_array_append_val(timeline->blind_stretches, stretch);
}

static void judge_span(struct gp_timeline *timeline, struct span *span)
{
	bool open = span->start_ns == INT64_MIN || span->end_ns == INT64_MAX;
	bool located = span->numbered && !open;
	int64_t from_ns = located ? span->missing_from_ns : span->start_ns;
	int64_t to_ns = located ? span->missing_to_ns : span->end_ns;
	uint64_t seen = from_ns < to_ns ? work_within(timeline, from_ns, to_ns, span->missing) : 0;

	/* A file that is cut short gives what it has, and analysis flags the figures. */
	span->events -= span->missing;
	if (span->cut || seen > span->events || span->events + span->missing <= FEW_JOBS)
		return;
	if (open ? from_ns != INT64_MIN || to_ns != INT64_MAX :
		   !located || (span->missing > FEW_JOBS && span->missing * 8 >= seen))
		add_blind(timeline, from_ns, to_ns);
}

/* Joins the stretches that overlap. */
static void merge_blind(GArray *array)
{
	struct gp_blind_stretch *rows;
	uint32_t kept = 0;

	gp_sort_by_time(array);
	rows = (void *)array->data;
	for (uint32_t i = 0; i < array->len; i++) {
		if (kept && rows[i].start_ns <= rows[kept - 1].end_ns)
			rows[kept - 1].end_ns = MAX(rows[kept - 1].end_ns, rows[i].end_ns);
		else if (rows[i].start_ns < rows[i].end_ns)
			rows[kept++] = rows[i];
	}
	g_array_set_size(array, kept);
}

/* A run within a blind stretch goes. One that reaches into it was seen whole, so the stretch yields. */
static void clear_blind_runs(struct gp_timeline *timeline)
{
	struct gp_run *runs = (void *)timeline->runs->data;
	struct gp_blind_stretch *blind = (void *)timeline->blind_stretches->data;
	uint32_t count = timeline->blind_stretches->len, first = 0, kept = 0;

	for (uint32_t i = 0; count && i < timeline->runs->len; i++) {
		const struct gp_run *run = &runs[i];

		while (first < count && blind[first].end_ns <= run->start_ns)
			first++;
		if (first < count && run->start_ns >= blind[first].start_ns &&
		    run->end_ns < blind[first].end_ns)
			continue;
		for (uint32_t n = first; n < count && blind[n].start_ns < run->end_ns; n++) {
			if (run->start_ns > blind[n].start_ns)
				blind[n].end_ns = run->start_ns;
			else
				blind[n].start_ns = MIN(run->end_ns, blind[n].end_ns);
		}
		runs[kept++] = *run;
	}
	if (count)
		g_array_set_size(timeline->runs, kept);
}

static int compare_times(const void *a, const void *b)
{
	return GP_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

/* How many marks the frame that ends at @marks[@at] seems to lack. */
static uint64_t marks_lacking(const struct gp_timeline *timeline, struct gp_mark **marks,
			      size_t count, size_t at, const struct span *span)
{
	int64_t lengths[2 * NEIGHBOURS], runs[2 * NEIGHBOURS];
	int64_t from_ns = marks[at - 1]->time_ns, to_ns = marks[at]->time_ns, usual_ns;
	size_t n = 0;

	for (size_t i = MAX(at, NEIGHBOURS + 1) - NEIGHBOURS; i < count && i <= at + NEIGHBOURS;
	     i++) {
		if (i == at)
			continue;
		runs[n] = count_within(timeline->runs, marks[i - 1]->time_ns, marks[i]->time_ns);
		lengths[n++] = marks[i]->time_ns - marks[i - 1]->time_ns;
	}
	if (!n)
		return 0;
	qsort(lengths, n, sizeof(*lengths), compare_times);
	qsort(runs, n, sizeof(*runs), compare_times);
	usual_ns = MAX(lengths[(n - 1) / 2], 1);

	/* With no more than one frame's jobs, and none of them lost, the frame really was long. */
	if (span->numbered && !span->missing && runs[n / 2] &&
	    2 * (int64_t)count_within(timeline->runs, from_ns, to_ns) < 3 * runs[n / 2])
		return 0;
	return MAX((to_ns - from_ns + usual_ns / 2) / usual_ns, 1) - 1;
}

static void flag_stream(struct gp_timeline *timeline, GPtrArray *stream, GArray *spans,
			GArray *times)
{
	struct gp_mark **marks = (struct gp_mark **)stream->pdata;

	for (size_t i = 1; i < stream->len; i++) {
		int64_t from_ns = marks[i - 1]->time_ns, to_ns = marks[i]->time_ns;
		struct span *span = last_meeting(spans, from_ns, to_ns);
		uint64_t lacking = span ? marks_lacking(timeline, marks, stream->len, i, span) : 0;

		/* Half as many marks again would still leave a late frame, which must not be hidden. */
		if (lacking && lacking <= span->events + span->events / 2)
			span->events -= MIN(lacking, span->events);
		else if (!last_meeting(timeline->blind_stretches, from_ns, to_ns) &&
			 !count_within(times, from_ns, to_ns))
			continue;
		marks[i]->flags |= GP_MARK_AFTER_GAP;
	}
}

static void flag_frames(struct gp_timeline *timeline, GArray *spans, GArray *times)
{
	g_autoptr(GPtrArray)
		streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

	for (uint32_t i = 0; i < timeline->streams->len; i++)
		g_ptr_array_add(streams, g_ptr_array_new());
	gp_array_for_each(struct gp_mark, mark, timeline->marks)
		g_ptr_array_add(streams->pdata[mark->stream], mark);
	for (uint32_t i = 0; i < streams->len; i++)
		flag_stream(timeline, streams->pdata[i], spans, times);
}

void gp_build_missing(struct gp_builder *builder, int64_t from_ns, int64_t to_ns, uint64_t jobs)
{
	gp_build_row(builder, builder->missing, &(struct gp_missing){ from_ns, to_ns, jobs },
		     "holes among the jobs");
}

void gp_build_numbered_runs(struct gp_builder *builder)
{
	builder->numbered_runs = true;
}

void gp_finish_gaps(struct gp_builder *builder)
{
	struct gp_timeline *timeline = builder->timeline;
	g_autoptr(GArray) spans = merge_gaps(timeline->gaps);
	g_autoptr(GArray) times = NULL;

	if (spans->len)
		find_missing_jobs(builder, spans);
	times = charge_spans(builder, spans);
	gp_array_for_each(struct span, span, spans)
		judge_span(timeline, span);
	gp_array_for_each(const struct gp_gap, gap, timeline->gaps)
		if (gap->reason == GP_GAP_ACCOUNTING_OFF &&
		    (gap->start_ns != INT64_MIN || gap->end_ns != INT64_MAX))
			add_blind(timeline, gap->start_ns, gap->end_ns);
	merge_blind(timeline->blind_stretches);
	clear_blind_runs(timeline);
	merge_blind(timeline->blind_stretches);
	flag_frames(timeline, spans, times);
}
