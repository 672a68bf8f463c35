// SPDX-License-Identifier: GPL-2.0
#include "analysis/frames/owners.h"
#include "analysis/steps.h"

struct gp_stream_group {
	const char *source;
	int first; /* stream */
	/* Only where the next mark decides; these hold uint32_t indexes of the timeline's marks: */
	GArray *marks;
	GHashTable *marks_by_pid;
};

struct gp_owners {
	GHashTable *groups_by_owner; /* GPtrArray of struct gp_stream_group */
	GPtrArray **groups_by_thread;
	GPtrArray *displays; /* struct gp_stream_report */
	int *stream_of; /* the timeline's index of a stream to the report's */
};

static void free_group(void *data)
{
	struct gp_stream_group *group = data;

	g_clear_pointer(&group->marks, g_array_unref);
	g_clear_pointer(&group->marks_by_pid, g_hash_table_unref);
	g_free(group);
}

static GArray *new_marks(void)
{
	return g_array_new(FALSE, FALSE, sizeof(uint32_t));
}

static void decide_by_marks(struct gp_stream_group *group)
{
	if (group->marks)
		return;
	group->marks = new_marks();
	group->marks_by_pid = g_hash_table_new_full(g_int_hash, g_int_equal, NULL,
						    (GDestroyNotify)g_array_unref);
}

static struct gp_stream_group *join_group(struct gp_owners *owners, struct gp_stream_report *stream,
					  int index)
{
	GPtrArray *groups = g_hash_table_lookup(owners->groups_by_owner, stream->owner);
	struct gp_stream_group *group;

	if (!groups) {
		groups = g_ptr_array_new_with_free_func(free_group);
		g_hash_table_insert(owners->groups_by_owner, stream->owner, groups);
	}
	for (unsigned int i = 0; i < groups->len && !stream->by_jobs; i++) {
		group = groups->pdata[i];
		if (!strcmp(group->source, stream->source)) {
			decide_by_marks(group);
			return group;
		}
	}
	group = g_new0(struct gp_stream_group, 1);
	group->source = stream->source;
	group->first = index;
	if (stream->label)
		decide_by_marks(group);
	g_ptr_array_add(groups, group);
	return group;
}

static void add_mark(struct gp_stream_group *group, const int32_t *pid, uint32_t mark)
{
	GArray *marks = g_hash_table_lookup(group->marks_by_pid, pid);

	if (!marks) {
		marks = new_marks();
		g_hash_table_insert(group->marks_by_pid, (void *)pid, marks);
	}
	g_array_append_val(marks, mark);
	g_array_append_val(group->marks, mark);
}

struct gp_owners *gp_owners_new(const struct gp_report *report)
{
	const struct gp_timeline *timeline = report->timeline;
	struct gp_owners *owners = g_new0(struct gp_owners, 1);
	g_autofree struct gp_stream_group **group_of = NULL;

	group_of = g_new0(struct gp_stream_group *, timeline->streams->len);
	owners->displays = g_ptr_array_new();
	owners->stream_of = g_new0(int, timeline->streams->len);
	owners->groups_by_thread = g_new0(GPtrArray *, timeline->threads->len);
	owners->groups_by_owner = g_hash_table_new_full(NULL, NULL, NULL,
							(GDestroyNotify)g_ptr_array_unref);

	for (unsigned int i = 0; i < report->streams->len; i++) {
		struct gp_stream_report *stream = &g_array_index(report->streams,
								 struct gp_stream_report, i);
		struct gp_stream_group *group = stream->owns_all ? NULL :
								   join_group(owners, stream, i);

		if (stream->owns_all)
			g_ptr_array_add(owners->displays, stream);
		if (stream->recorded != GP_NONE) {
			group_of[stream->recorded] = group;
			owners->stream_of[stream->recorded] = i;
		}
	}
	for (uint32_t i = 0; i < timeline->marks->len; i++) {
		const struct gp_mark *mark = &g_array_index(timeline->marks, struct gp_mark, i);
		struct gp_stream_group *group = group_of[mark->stream];

		if (group && group->marks)
			add_mark(group, &gp_thread_at(report->timeline, mark->thread)->pid, i);
	}
	for (uint32_t i = 0; i < timeline->threads->len; i++)
		owners->groups_by_thread[i] = g_hash_table_lookup(owners->groups_by_owner,
								  gp_thread_owner(report, i));
	return owners;
}

void gp_owners_free(struct gp_owners *owners)
{
	if (!owners)
		return;
	g_hash_table_unref(owners->groups_by_owner);
	g_free(owners->groups_by_thread);
	g_ptr_array_unref(owners->displays);
	g_free(owners->stream_of);
	g_free(owners);
}

const GPtrArray *gp_thread_groups(const struct gp_report *report, uint32_t thread)
{
	return report->owners->groups_by_thread[thread];
}

/* The first of the marks from @time_ns on, or with @before the last that precedes it. Or NULL. */
static const struct gp_mark *find_mark(const struct gp_report *report, const GArray *indexes,
				       int64_t time_ns, bool before)
{
	const struct gp_mark *marks = (void *)report->timeline->marks->data;
	size_t low = 0, high = indexes->len;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (marks[g_array_index(indexes, uint32_t, middle)].time_ns < time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	low -= before && low;
	return low < indexes->len ? &marks[g_array_index(indexes, uint32_t, low)] : NULL;
}

int gp_group_stream(const struct gp_report *report, const struct gp_stream_group *group,
		    const struct gp_run *run)
{
	const struct gp_mark *mark;
	const GArray *marks;

	if (!group->marks)
		return group->first;

	/*
	 * A driver's worker thread makes no marks, so its jobs go to the process's next. A video
	 * driver's worker is given a picture as that ends, so its jobs belong to the last.
	 */
	marks = g_hash_table_lookup(group->marks_by_pid,
				    &gp_thread_at(report->timeline, run->thread)->pid);
	mark = find_mark(report, marks ?: group->marks, gp_queued_ns(report->timeline, run),
			 !marks && !strcmp(group->source, "va"));
	if (!mark)
		return GP_NONE;

	/* Of its own thread's jobs, a video function owns only those queued inside its calls. */
	if (marks &&
	    g_array_index(report->timeline->streams, struct gp_stream, mark->stream).label &&
	    mark->begin_ns < mark->time_ns && gp_queued_ns(report->timeline, run) < mark->begin_ns)
		return GP_NONE;
	return report->owners->stream_of[mark->stream];
}

ssize_t gp_frame_at(const struct gp_stream_report *stream, int64_t time_ns, size_t hint)
{
	const int64_t *marks_ns = stream->marks_ns;
	size_t low = 0, high = stream->marks - 1;

	if (time_ns <= marks_ns[low] || time_ns > marks_ns[high])
		return GP_NONE;
	if (hint < high && marks_ns[hint] < time_ns) {
		low = hint;
		if (hint + 2 < high && marks_ns[hint + 2] >= time_ns)
			high = hint + 2;
	}
	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (marks_ns[middle] < time_ns)
			low = middle;
		else
			high = middle;
	}
	return low;
}

int gp_stream_column(const struct gp_stream_report *stream, unsigned int engine)
{
	for (unsigned int i = 0; i < stream->columns->len; i++) {
		if (g_array_index(stream->columns, unsigned int, i) == engine)
			return i;
	}
	return GP_NONE;
}

static bool may_own(const struct gp_report *report, const struct gp_stream_report *stream,
		    const struct gp_run *run)
{
	const GPtrArray *groups = gp_thread_groups(report, run->thread);
	int index = stream - (struct gp_stream_report *)report->streams->data;

	if (stream->owns_all)
		return gp_stream_column(stream, run->engine) != GP_NONE;
	for (unsigned int i = 0; groups && i < groups->len; i++) {
		if (gp_group_stream(report, groups->pdata[i], run) == index)
			return true;
	}
	return false;
}

ssize_t gp_run_frame(const struct gp_report *report, const struct gp_stream_report *stream,
		     const struct gp_run *run)
{
	if (!report->thread_in_scope[run->thread] || !may_own(report, stream, run))
		return GP_NONE;
	if (gp_owns_by_time(stream))
		return gp_frame_at(stream, run->end_ns, 0);
	return gp_frame_at(stream, gp_queued_ns(report->timeline, run), 0);
}

const struct gp_stream_report *gp_run_stream(const struct gp_report *report,
					     const struct gp_run *run, ssize_t *frame)
{
	const GPtrArray *groups = gp_thread_groups(report, run->thread);
	const GPtrArray *displays = report->owners->displays;
	const struct gp_stream_report *stream;

	for (unsigned int i = 0; groups && i < groups->len; i++) {
		int index = gp_group_stream(report, groups->pdata[i], run);

		if (index == GP_NONE)
			continue;
		stream = &g_array_index(report->streams, struct gp_stream_report, index);
		*frame = gp_run_frame(report, stream, run);
		if (*frame != GP_NONE)
			return stream;
	}
	for (unsigned int i = 0; i < displays->len; i++) {
		*frame = gp_run_frame(report, displays->pdata[i], run);
		if (*frame != GP_NONE)
			return displays->pdata[i];
	}
	return NULL;
}
