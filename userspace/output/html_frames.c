// SPDX-License-Identifier: GPL-2.0
/* The page's streams: their frames, which runs those own, and their paths. */
#include "output/html_data.h"
#include "output/text.h"

/* Later streams have figures, but no frames. */
#define MAX_STREAMS 64
#define MAX_STEPS 1000
/* A path's sentence and sums take about as many bytes as this many steps. */
#define SENTENCE_ROWS 8

enum {
	FRAME_LATE = 1,
	FRAME_LEFT_OUT = 2
};

/* Frames get their paths in this order, while there is room. */
enum rank {
	RANK_NAMED,
	RANK_LATE,
	RANK_USUAL,
	RANKS
};

static size_t frame_count(const struct gp_stream_report *stream)
{
	return stream->frames ? stream->marks - 1 : 0;
}

/* The document links to the frames that it names. */
static enum rank rank_of(const struct gp_stream_report *stream, size_t index)
{
	gp_array_for_each(const struct gp_slow_frame, slow, stream->slowest)
		if (slow->frame.index == index)
			return RANK_NAMED;
	if (!stream->frames[index].late)
		return RANK_USUAL;
	gp_array_for_each(const struct gp_late_group, group, stream->late)
		if (group->worst.index == index)
			return RANK_NAMED;
	return RANK_LATE;
}

static bool is_worse(const struct gp_frame *a, const struct gp_frame *b)
{
	if (a->late != b->late)
		return a->late;
	return a->end_ns - a->start_ns > b->end_ns - b->start_ns;
}

/* Of each @group of frames keeps the worst, since that is what a reader looks for. */
static GArray *choose_frames(const struct gp_stream_report *stream, size_t group)
{
	GArray *kept = g_array_new(FALSE, FALSE, sizeof(size_t));

	for (size_t first = 0; first < frame_count(stream); first += group) {
		size_t end = MIN(first + group, frame_count(stream)), worst = first;

		for (size_t i = first; i < end; i++)
			if (is_worse(&stream->frames[i], &stream->frames[worst]))
				worst = i;
		for (size_t i = first; i < end; i++)
			if (i == worst || rank_of(stream, i) == RANK_NAMED)
				g_array_append_val(kept, i);
	}
	return kept;
}

static json_t *frame_table(const struct gp_report *report, const struct gp_stream_report *stream,
			   const GArray *kept)
{
	int64_t last_ns = report->start_ns;
	json_t *table = json_array();
	size_t last_index = 0;

	gp_array_for_each(const size_t, index, kept) {
		const struct gp_frame *frame = &stream->frames[*index];

		gp_html_row(table, frame->start_ns - last_ns, frame->end_ns - frame->start_ns,
			    *index - last_index,
			    isnan(gp_frame_busy_ns(stream, frame)) ? -1 : frame->gpu_busy_ns,
			    frame->jobs, frame->cause,
			    frame->late * FRAME_LATE | frame->left_out * FRAME_LEFT_OUT);
		last_ns = frame->start_ns;
		last_index = *index;
	}
	return table;
}

/* Pairs of a run and the frame that owns it; null once the page's @room for them is used up. */
static json_t *owner_table(const struct gp_html_data *data, const struct gp_stream_report *stream,
			   ssize_t *room)
{
	ssize_t last_run = 0, last_frame = 0;
	json_t *table;

	if (*room <= 0 || !frame_count(stream))
		return json_null();
	table = json_array();
	for (ssize_t i = 0; i < data->runs->len; i++) {
		ssize_t frame = gp_run_frame(data->report, stream, data->runs->pdata[i]);

		if (frame == GP_NONE)
			continue;
		gp_html_row(table, i - last_run, frame - last_frame);
		last_run = i;
		last_frame = frame;
		--*room;
	}
	return table;
}

/* Joins steps until each lasts @grain_ns. The longest of those that are joined stands for them. */
static void thin(GArray *path, int64_t grain_ns)
{
	struct gp_segment *steps = (void *)path->data;
	size_t count = 0;

	for (size_t i = 0; i < path->len;) {
		struct gp_segment longest = steps[i];
		int64_t start_ns = steps[i].start_ns;

		for (i++; i < path->len && steps[i - 1].end_ns - start_ns < grain_ns; i++)
			if (steps[i].end_ns - steps[i].start_ns > longest.end_ns - longest.start_ns)
				longest = steps[i];
		longest.start_ns = start_ns;
		longest.end_ns = steps[i - 1].end_ns;
		steps[count++] = longest;
	}
	g_array_set_size(path, count);
}

/* Returns the rows that it took. */
static size_t add_path(struct gp_html_data *data, const struct gp_stream_report *stream,
		       size_t index, json_t *paths)
{
	const struct gp_frame *frame = &stream->frames[index];
	g_autofree char *sentence = gp_frame_sentence(data->report, stream, frame);
	g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(struct gp_segment));
	size_t max_steps = MIN(MAX_STEPS, data->max_rows / 100);
	json_t *steps = json_array(), *sums = json_array();
	bool thinned;

	gp_path_steps(data->report, stream, index, path);
	thinned = path->len > max_steps;
	if (thinned)
		thin(path, (frame->end_ns - frame->start_ns) / (int64_t)max_steps);
	gp_array_for_each(const struct gp_segment, step, path) {
		g_autofree char *place = gp_step_place(data->report, step);
		g_autofree char *culprit = gp_step_culprit(step);
		int64_t place_name = gp_html_name(data, place);

		gp_html_row(steps, step->end_ns - step->start_ns, step->cause, step->engine,
			    place_name, gp_html_name(data, culprit));
	}
	gp_html_append(sums, frame->path_ns, GP_CAUSES);
	json_array_append_new(paths,
			      json_pack("[I, o, o, o, i, I]", (json_int_t)index,
					gp_html_text(sentence), sums, steps, thinned,
					(json_int_t)(frame->shown_ns > 0 ?
							     frame->shown_ns - frame->start_ns :
							     0)));
	return path->len + SENTENCE_ROWS;
}

static void add_paths(struct gp_html_data *data, const GPtrArray *kept, json_t *streams)
{
	ssize_t room = (ssize_t)data->max_rows * 3 / 4;

	for (enum rank rank = 0; rank < RANKS; rank++) {
		for (size_t i = 0; i < kept->len; i++) {
			const struct gp_stream_report *stream =
				&g_array_index(data->report->streams, struct gp_stream_report, i);
			json_t *paths = json_object_get(json_array_get(streams, i), "paths");
			const GArray *indexes = kept->pdata[i];

			gp_array_for_each(const size_t, index, indexes)
				if (room > 0 && rank_of(stream, *index) == rank)
					room -= add_path(data, stream, *index, paths);
		}
	}
}

static json_t *cause_list(void)
{
	json_t *list = json_array();

	for (enum gp_cause cause = 0; cause < GP_CAUSES; cause++)
		json_array_append_new(list, json_pack("{ss, ss}", "name", gp_cause_name(cause),
						      "words", gp_cause_words(cause)));
	return list;
}

void gp_html_add_frames(struct gp_html_data *data)
{
	g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	const struct gp_report *report = data->report;
	const struct gp_stream_report *streams = (void *)report->streams->data;
	size_t count = MIN(report->streams->len, MAX_STREAMS), total = 0, group;
	ssize_t room = (ssize_t)data->max_rows;
	json_t *list = json_array();

	for (size_t i = 0; i < count; i++)
		total += frame_count(&streams[i]);
	group = total / (data->max_rows / 3 + 1) + 1;
	for (size_t i = 0; i < count; i++) {
		const struct gp_stream_report *stream = &streams[i];
		g_autofree char *title = gp_stream_title(stream);

		g_ptr_array_add(kept, choose_frames(stream, group));
		/* clang-format off */
		json_array_append_new(list, json_pack("{so, si, sb, sb, so, so, s[]}",
			"name", gp_html_text(title),
			"tgid", stream->tgid,
			"estimated", stream->estimated,
			"jobs_estimated", gp_stream_jobs_estimated(report, stream),
			"frames", frame_table(report, stream, kept->pdata[i]),
			"owners", owner_table(data, stream, &room),
			"paths"));
		/* clang-format on */
	}
	add_paths(data, kept, list);
	json_object_update_new(data->json, json_pack("{so, so, sI, sb}", "streams", list, "causes",
						     cause_list(), "frame_group", (json_int_t)group,
						     "more_streams", count < report->streams->len));
}
