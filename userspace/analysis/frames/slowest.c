// SPDX-License-Identifier: GPL-2.0
/* What ran, for any process, during the slowest frames. */

#include "analysis/steps.h"

#define BLOCK_RUNS 1024

static unsigned int hash_work(const void *key)
{
	const struct gp_frame_work *work = key;

	return work->process * 31 + work->engine;
}

static gboolean same_work(const void *a, const void *b)
{
	const struct gp_frame_work *x = a, *y = b;

	return x->process == y->process && x->engine == y->engine;
}

static int compare_work(const void *a, const void *b)
{
	const struct gp_frame_work *x = a, *y = b;

	return GP_COMPARE(y->busy_ns, x->busy_ns)   ?:
		       GP_COMPARE(x->tgid, y->tgid) ?:
						      GP_COMPARE(x->engine, y->engine);
}

static void add_run(const struct gp_report *report, GHashTable *table, const struct gp_frame *frame,
		    const struct gp_run *run)
{
	struct gp_frame_work key, *work;
	const struct gp_process *process;

	if (run->end_ns <= frame->start_ns || run->start_ns >= frame->end_ns)
		return;
	process = gp_process_of(report->timeline, run->thread);
	key = (struct gp_frame_work){ gp_thread_at(report->timeline, run->thread)->process,
				      process->tgid, gp_process_name(process), run->engine };
	work = g_hash_table_lookup(table, &key);
	if (!work) {
		work = g_memdup2(&key, sizeof(key));
		g_hash_table_add(table, work);
	}
	work->runs++;
	work->busy_ns += MIN(run->end_ns, frame->end_ns) - MAX(run->start_ns, frame->start_ns);
}

static void append_work(void *work, void *value, void *array)
{
	g_array_append_vals(array, work, 1);
}

static void explain(const struct gp_report *report, const int64_t *block_end_ns,
		    struct gp_slow_frame *slow)
{
	g_autoptr(GHashTable) table = g_hash_table_new_full(hash_work, same_work, g_free, NULL);
	const struct gp_run *runs = (void *)report->timeline->runs->data;
	size_t count = report->timeline->runs->len;

	for (size_t first = 0; first < count && runs[first].start_ns < slow->frame.end_ns;
	     first += BLOCK_RUNS) {
		if (block_end_ns[first / BLOCK_RUNS] <= slow->frame.start_ns)
			continue;
		for (size_t i = first; i < MIN(first + BLOCK_RUNS, count); i++)
			add_run(report, table, &slow->frame, &runs[i]);
	}
	slow->work = g_array_new(FALSE, FALSE, sizeof(struct gp_frame_work));
	g_hash_table_foreach(table, append_work, slow->work);
	g_array_sort(slow->work, compare_work);
	g_array_set_size(slow->work, MIN(slow->work->len, GP_SLOW_FRAME_WORK));
}

void gp_explain_slow_frames(struct gp_report *report)
{
	const GArray *runs = report->timeline->runs;
	/* The latest end in each block of runs, so that most blocks need no look. */
	g_autofree int64_t *block_end_ns = g_new0(int64_t, runs->len / BLOCK_RUNS + 1);

	for (size_t i = 0; i < runs->len; i++) {
		int64_t end_ns = g_array_index(runs, struct gp_run, i).end_ns;

		if (i % BLOCK_RUNS == 0 || end_ns > block_end_ns[i / BLOCK_RUNS])
			block_end_ns[i / BLOCK_RUNS] = end_ns;
	}
	/* With no runs at all, what ran is not known to be nothing. */
	for (size_t i = 0; runs->len && i < MIN(report->streams->len, GP_FEW_STREAMS); i++) {
		struct gp_stream_report *stream = &g_array_index(report->streams,
								 struct gp_stream_report, i);

		gp_array_for_each(struct gp_slow_frame, slow, stream->slowest)
			explain(report, block_end_ns, slow);
	}
}
