// SPDX-License-Identifier: GPL-2.0
#include "analysis/frames/index.h"
#include "util/array.h"

/* Returns the key of a row, or GP_NO_ROW to leave it out. */
typedef uint32_t key_fn(const struct gp_timeline *timeline, uint32_t row, const void *data);

/* A counting sort. @order gives the rows in the order to keep; NULL stands for the table's own. */
static inline struct gp_groups group(const struct gp_timeline *timeline, const uint32_t *order,
				     uint32_t count, uint32_t keys, key_fn *key_of,
				     const void *data)
{
	struct gp_groups groups = {};

	if (!count)
		return groups;
	groups.first = g_new0(uint32_t, keys + 2);
	groups.rows = g_new0(uint32_t, count);
	groups.cursors = g_new0(uint32_t, keys);
	for (uint32_t i = 0; i < count; i++) {
		uint32_t key = key_of(timeline, i, data);

		if (key != GP_NO_ROW)
			groups.first[key + 2]++;
	}
	for (uint32_t key = 2; key < keys + 2; key++)
		groups.first[key] += groups.first[key - 1];
	for (uint32_t i = 0; i < count; i++) {
		uint32_t row = order ? order[i] : i, key = key_of(timeline, row, data);

		if (key != GP_NO_ROW)
			groups.rows[groups.first[key + 1]++] = row;
	}
	return groups;
}

/* The stretch in which the module reported on a thread. Its rows name no CPU. */
struct watched {
	int64_t from_ns, to_ns;
};

/* The module knows better why a thread woke, so the scheduler's events only fill in around it. */
static uint32_t state_key(const struct gp_timeline *timeline, uint32_t row, const void *data)
{
	const struct gp_thread_state *state = &g_array_index(timeline->thread_states,
							     struct gp_thread_state, row);
	const struct watched *watched = (const struct watched *)data + state->thread;

	if (state->cpu != GP_NO_CPU && state->time_ns >= watched->from_ns &&
	    state->time_ns <= watched->to_ns)
		return GP_NO_ROW;
	return state->thread;
}

static void index_states(struct gp_path_index *index, const struct gp_timeline *timeline)
{
	g_autofree struct watched *watched = g_new0(struct watched, timeline->threads->len);

	gp_array_for_each(const struct gp_thread_state, state, timeline->thread_states) {
		struct watched *stretch = &watched[state->thread];

		index->timers_seen |= state->wakeup == GP_WAKEUP_TIMER;
		if (state->cpu == GP_NO_CPU)
			*stretch = (struct watched){ stretch->from_ns ?: state->time_ns,
						     state->time_ns };
	}
	gp_array_for_each(const struct gp_wait, wait, timeline->waits)
		index->timers_seen |= wait->kind == GP_WAIT_TIMER;
	index->states = group(timeline, NULL, timeline->thread_states->len, timeline->threads->len,
			      state_key, watched);
}

static uint32_t wait_key(const struct gp_timeline *timeline, uint32_t row, const void *data)
{
	return g_array_index(timeline->waits, struct gp_wait, row).thread;
}

static uint32_t region_key(const struct gp_timeline *timeline, uint32_t row, const void *data)
{
	return g_array_index(timeline->regions, struct gp_region, row).thread;
}

static void index_regions(struct gp_path_index *index, const struct gp_timeline *timeline)
{
	const struct gp_region *regions = (void *)timeline->regions->data;
	uint32_t count = timeline->regions->len, outer = GP_NO_ROW;

	index->regions = group(timeline, NULL, count, timeline->threads->len, region_key, NULL);
	index->outer_region = g_new(uint32_t, count);
	for (uint32_t i = 0; i < count; i++) {
		uint32_t row = index->regions.rows[i];

		while (outer != GP_NO_ROW && (regions[outer].thread != regions[row].thread ||
					      regions[outer].depth >= regions[row].depth))
			outer = index->outer_region[outer];
		index->outer_region[row] = outer;
		outer = row;
	}
}

static uint32_t no_key(const struct gp_timeline *timeline, uint32_t row, const void *data)
{
	return 0;
}

static uint32_t engine_key(const struct gp_timeline *timeline, uint32_t row, const void *data)
{
	return g_array_index(timeline->runs, struct gp_run, row).engine;
}

static uint32_t owner_key(const struct gp_timeline *timeline, uint32_t row, const void *data)
{
	return gp_thread_owner_index(timeline,
				     g_array_index(timeline->runs, struct gp_run, row).thread);
}

static int by_end(const void *a, const void *b, void *data)
{
	const struct gp_run *runs = data;

	return GP_COMPARE(runs[*(const uint32_t *)a].end_ns, runs[*(const uint32_t *)b].end_ns);
}

/* Runs are in order of their start, so few are far from their place. */
static void sort_by_end(const struct gp_run *runs, uint32_t *rows, uint32_t count)
{
	uint64_t moves_left = count * UINT64_C(16);

	for (uint32_t i = 1; i < count; i++) {
		uint32_t row = rows[i], at = i;

		for (; at && moves_left && runs[rows[at - 1]].end_ns > runs[row].end_ns; at--) {
			rows[at] = rows[at - 1];
			moves_left--;
		}
		rows[at] = row;
	}
	if (!moves_left)
		qsort_r(rows, count, sizeof(*rows), by_end, (void *)runs);
}

static void index_runs(struct gp_path_index *index, const struct gp_timeline *timeline)
{
	const struct gp_run *runs = (void *)timeline->runs->data;
	uint32_t count = timeline->runs->len;

	if (!count)
		return;
	index->runs = group(timeline, NULL, count, 1, no_key, NULL);
	sort_by_end(runs, index->runs.rows, count);
	index->engine_runs = group(timeline, index->runs.rows, count, timeline->engines->len,
				   engine_key, NULL);
	index->owner_runs = group(timeline, index->runs.rows, count, timeline->processes->len + 1,
				  owner_key, NULL);
	if (!timeline->dependencies->len)
		return;
	index->last_run = g_new(uint32_t, timeline->jobs->len);
	memset(index->last_run, 0xff, timeline->jobs->len * sizeof(uint32_t));
	for (uint32_t i = 0; i < count; i++)
		index->last_run[runs[i].job] = i;
}

struct gp_path_index *gp_path_index_new(const struct gp_timeline *timeline)
{
	struct gp_path_index *index = g_new0(struct gp_path_index, 1);

	index_states(index, timeline);
	index->waits = group(timeline, NULL, timeline->waits->len, timeline->threads->len, wait_key,
			     NULL);
	index_regions(index, timeline);
	index_runs(index, timeline);
	return index;
}

static void clear_groups(struct gp_groups *groups)
{
	g_free(groups->first);
	g_free(groups->rows);
	g_free(groups->cursors);
}

void gp_path_index_free(struct gp_path_index *index)
{
	if (!index)
		return;
	clear_groups(&index->states);
	clear_groups(&index->waits);
	clear_groups(&index->regions);
	clear_groups(&index->runs);
	clear_groups(&index->engine_runs);
	clear_groups(&index->owner_runs);
	g_free(index->outer_region);
	g_free(index->last_run);
	g_free(index);
}

static inline int64_t time_at(const char *times, size_t row_size, struct gp_rows rows, size_t at)
{
	return *(const int64_t *)(times + rows.at[at] * row_size);
}

/* How many of @rows have a time, at @times in the first row, of at most @time_ns. */
static inline size_t count_up_to(const char *times, size_t row_size, struct gp_rows rows,
				 int64_t time_ns)
{
	size_t low = *rows.cursor, high = low;

	for (size_t step = 1; low && time_at(times, row_size, rows, low - 1) > time_ns; step *= 2) {
		high = low - 1;
		low -= MIN(step, low);
	}
	for (size_t step = 1; high < rows.count && time_at(times, row_size, rows, high) <= time_ns;
	     step *= 2) {
		low = high + 1;
		high = MIN(high + step, rows.count);
	}
	while (low < high) {
		size_t middle = (low + high) / 2;

		if (time_at(times, row_size, rows, middle) <= time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	*rows.cursor = low;
	return low;
}

size_t gp_rows_before(GArray *table, struct gp_rows rows, int64_t time_ns)
{
	if (!rows.count)
		return 0;
	return count_up_to(table->data, g_array_get_element_size(table), rows, time_ns - 1);
}

size_t gp_runs_ended(const struct gp_timeline *timeline, struct gp_rows runs, int64_t time_ns)
{
	if (!runs.count)
		return 0;
	return count_up_to(timeline->runs->data + offsetof(struct gp_run, end_ns),
			   sizeof(struct gp_run), runs, time_ns);
}

const struct gp_run *gp_last_ended(const struct gp_timeline *timeline, struct gp_rows runs,
				   int64_t time_ns)
{
	size_t count = gp_runs_ended(timeline, runs, time_ns);

	return count ? gp_run_in(timeline, runs, count - 1) : NULL;
}
