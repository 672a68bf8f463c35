/* SPDX-License-Identifier: GPL-2.0 */
/* The timeline's rows by thread, engine and process, so that a path can go backwards through them. */
#ifndef GP_ANALYSIS_INDEX_H
#define GP_ANALYSIS_INDEX_H

#include "analysis/report.h"

/*
 * The rows of key K are rows[first[K]] up to rows[first[K + 1]]. Frames are walked in order, so a
 * search starts from cursors[K], where the last one ended. All three are NULL for no rows.
 */
struct gp_groups {
	uint32_t *first, *rows, *cursors;
};

struct gp_rows {
	const uint32_t *at;
	size_t count;
	uint32_t *cursor;
};

/**
 * struct gp_path_index - what a path looks rows up in
 * @states: by thread, in order of time
 * @waits: the same
 * @regions: the same
 * @runs: all under key 0, in order of their end
 * @engine_runs: the same by engine
 * @owner_runs: the same by gp_owner_index()
 * @outer_region: for each region, the one around it, or GP_NO_ROW
 * @last_run: for each job, or GP_NO_ROW; NULL if the recording has no dependencies
 * @timers_seen: the recording tells a timer's wake-up from another interrupt's
 */
struct gp_path_index {
	struct gp_groups states, waits, regions;
	struct gp_groups runs, engine_runs, owner_runs;
	uint32_t *outer_region;
	uint32_t *last_run;
	bool timers_seen;
};

struct gp_path_index *gp_path_index_new(const struct gp_timeline *timeline);
void gp_path_index_free(struct gp_path_index *index);

static inline struct gp_rows gp_group(const struct gp_groups *groups, uint32_t key)
{
	static const uint32_t none[1];

	if (!groups->rows || key == GP_NO_ROW)
		return (struct gp_rows){ none };
	return (struct gp_rows){ groups->rows + groups->first[key],
				 groups->first[key + 1] - groups->first[key],
				 &groups->cursors[key] };
}

/* A process's row, or one past the last for all those with no pid. */
static inline uint32_t gp_owner_index(const struct gp_timeline *timeline, uint32_t process)
{
	return gp_process_at(timeline, process)->tgid < 0 ? timeline->processes->len : process;
}

static inline uint32_t gp_thread_owner_index(const struct gp_timeline *timeline, uint32_t thread)
{
	return gp_owner_index(timeline, gp_thread_at(timeline, thread)->process);
}

static inline const struct gp_run *gp_run_in(const struct gp_timeline *timeline,
					     struct gp_rows runs, size_t at)
{
	return &g_array_index(timeline->runs, struct gp_run, runs.at[at]);
}

/* How many of @rows of @table begin before @time_ns. */
size_t gp_rows_before(GArray *table, struct gp_rows rows, int64_t time_ns);

/* How many of @runs have ended by @time_ns. */
size_t gp_runs_ended(const struct gp_timeline *timeline, struct gp_rows runs, int64_t time_ns);

/* The last of those, or NULL. */
const struct gp_run *gp_last_ended(const struct gp_timeline *timeline, struct gp_rows runs,
				   int64_t time_ns);

#endif
