// SPDX-License-Identifier: GPL-2.0
/* The page's engines and their runs. Where those are too many, short ones are merged. */
#include "output/html_data.h"
#include "output/html_document.h"

#define COLOUR_OTHERS GP_PROCESS_COLOURS
#define COLOUR_OUT_OF_SCOPE (GP_PROCESS_COLOURS + 1)
#define COLOURS (GP_PROCESS_COLOURS + 2)

/* The runs of the first streams' worst frames are never merged, up to a number. */
#define SPARED_STREAMS 8
#define SPARED_RUNS_PER_FRAME 500

/* The short runs of one colour that start within one bin on one engine. */
struct block {
	const struct gp_run *first;
	int64_t start_ns, end_ns, busy_ns;
	uint64_t runs;
};

struct lanes {
	const struct gp_report *report;
	size_t max_rows;
	uint8_t *colour; /* by thread */
	bool *spared; /* by run */
	int64_t bin_ns; /* 0 to merge nothing */
	GPtrArray *single; /* the runs that stand alone */
	GArray *blocks; /* struct block, each of several runs */
};

static uint8_t thread_colour(const struct gp_report *report, unsigned int index)
{
	const struct gp_process_report *processes = (void *)report->processes->data;

	if (!report->thread_in_scope[index])
		return COLOUR_OUT_OF_SCOPE;
	for (unsigned int i = 0; i < MIN(report->processes->len, GP_PROCESS_COLOURS); i++) {
		if (processes[i].row == gp_thread_at(report->timeline, index)->process)
			return i;
	}
	return COLOUR_OTHERS;
}

static void spare_frame(struct lanes *lanes, const struct gp_frame *frame)
{
	GArray *runs = lanes->report->timeline->runs;
	size_t left = MIN(SPARED_RUNS_PER_FRAME, lanes->max_rows / 100);

	for (size_t i = 0; i < runs->len && left; i++) {
		const struct gp_run *run = &g_array_index(runs, struct gp_run, i);

		if (run->end_ns >= frame->start_ns &&
		    gp_queued_ns(lanes->report->timeline, run) <= frame->end_ns) {
			lanes->spared[i] = true;
			left--;
		}
	}
}

static void spare_slow_frames(struct lanes *lanes)
{
	GArray *streams = lanes->report->streams;

	for (size_t i = 0; i < MIN(streams->len, SPARED_STREAMS); i++) {
		const struct gp_stream_report *stream = &g_array_index(streams,
								       struct gp_stream_report, i);

		gp_array_for_each(struct gp_slow_frame, slow, stream->slowest)
			spare_frame(lanes, &slow->frame);
		if (!stream->late_frames)
			continue;
		gp_array_for_each(struct gp_late_group, group, stream->late)
			spare_frame(lanes, &group->worst);
	}
}

static void close_block(struct lanes *lanes, struct block *block)
{
	if (block->runs == 1)
		g_ptr_array_add(lanes->single, (void *)block->first);
	else if (block->runs)
		g_array_append_val(lanes->blocks, *block);
	*block = (struct block){};
}

/* Returns the number of rows that it takes at the present bin_ns. */
static size_t merge(struct lanes *lanes)
{
	const struct gp_report *report = lanes->report;
	g_autofree struct block *open = g_new0(struct block, report->n_engines * COLOURS + 1);
	GArray *runs = report->timeline->runs;
	int64_t from_ns, to_ns;
	size_t beyond = 0;

	g_ptr_array_set_size(lanes->single, 0);
	g_array_set_size(lanes->blocks, 0);
	for (size_t i = 0; i < runs->len; i++) {
		struct gp_run *run = &g_array_index(runs, struct gp_run, i);
		struct block *block = &open[run->engine * COLOURS + lanes->colour[run->thread]];

		if (!gp_run_drawn(report, run, &from_ns, &to_ns)) {
			/* A frame in the window may own a job that ran after it. */
			if (run->start_ns > report->end_ns &&
			    gp_queued_ns(report->timeline, run) <= report->end_ns &&
			    beyond++ < lanes->max_rows / 10)
				g_ptr_array_add(lanes->single, run);
			continue;
		}
		if (!lanes->bin_ns || lanes->spared[i] || to_ns - from_ns >= lanes->bin_ns) {
			/* No block may reach across it, or both would be drawn there. */
			for (int colour = 0; lanes->bin_ns && colour < COLOURS; colour++)
				close_block(lanes, &open[run->engine * COLOURS + colour]);
			g_ptr_array_add(lanes->single, run);
			continue;
		}
		if (block->runs && (from_ns - report->start_ns) / lanes->bin_ns !=
					   (block->start_ns - report->start_ns) / lanes->bin_ns)
			close_block(lanes, block);
		if (!block->runs++) {
			block->first = run;
			block->start_ns = from_ns;
			block->end_ns = to_ns;
		}
		block->end_ns = MAX(block->end_ns, to_ns);
		block->busy_ns += to_ns - from_ns;
	}
	for (size_t i = 0; i < report->n_engines * COLOURS; i++)
		close_block(lanes, &open[i]);
	return lanes->single->len + lanes->blocks->len;
}

static int by_address(const void *a, const void *b)
{
	return GP_COMPARE(*(char *const *)a, *(char *const *)b);
}

static int by_start(const void *a, const void *b)
{
	return GP_COMPARE(((const struct block *)a)->first, ((const struct block *)b)->first);
}

static void merge_to_fit(struct lanes *lanes)
{
	int64_t window_ns = lanes->report->end_ns - lanes->report->start_ns;

	while (merge(lanes) > lanes->max_rows && lanes->bin_ns <= window_ns &&
	       lanes->bin_ns < INT64_MAX / 2) {
		if (!lanes->bin_ns)
			spare_slow_frames(lanes);
		lanes->bin_ns = lanes->bin_ns * 2 ?: window_ns / (int64_t)lanes->max_rows + 1;
	}
	/* The timeline holds its runs by time. */
	g_ptr_array_sort(lanes->single, by_address);
	g_array_sort(lanes->blocks, by_start);
}

/* Each has its whole length, also where the window cuts it. */
static void add_runs(const struct lanes *lanes, json_t *object)
{
	const struct gp_report *report = lanes->report;
	g_autofree size_t *place = g_new0(size_t, report->timeline->threads->len + 1);
	json_t *table = json_array(), *threads = json_array();
	int64_t last_ns = report->start_ns;

	for (size_t i = 0; i < lanes->single->len; i++) {
		const struct gp_run *run = lanes->single->pdata[i];
		const struct gp_process *process = gp_process_of(report->timeline, run->thread);

		if (!place[run->thread]) {
			g_autofree char *title = gp_process_title(process);

			json_array_append_new(threads, json_pack("[i, o, i]", process->tgid,
								 gp_html_text(title),
								 lanes->colour[run->thread]));
			place[run->thread] = json_array_size(threads);
		}
		gp_html_row(table, run->start_ns - last_ns, run->end_ns - run->start_ns,
			    run->start_ns - gp_queued_ns(report->timeline, run), run->engine,
			    place[run->thread] - 1,
			    (uint32_t)gp_job_of(report->timeline, run)->seqno, run->flags,
			    run->failed);
		last_ns = run->start_ns;
	}
	json_object_set_new(object, "runs", table);
	json_object_set_new(object, "tasks", threads);
}

static json_t *block_table(const struct lanes *lanes)
{
	int64_t last_ns = lanes->report->start_ns;
	json_t *table = json_array();

	gp_array_for_each(struct block, block, lanes->blocks) {
		gp_html_row(table, block->start_ns - last_ns, block->end_ns - block->start_ns,
			    block->busy_ns, block->first->engine,
			    lanes->colour[block->first->thread], block->runs);
		last_ns = block->start_ns;
	}
	return table;
}

static json_t *engine_list(const struct gp_report *report)
{
	json_t *list = json_array();

	for (size_t i = 0; i < report->n_engines; i++) {
		const struct gp_engine_report *engine = &report->engines[i];
		g_autoptr(GString) about = g_string_new(engine->role);

		if (engine->used && !isnan(engine->busy_pct))
			g_string_append_printf(about, "%s%s%.1f%% busy", about->len ? "; " : "",
					       gp_tilde(engine->estimated), engine->busy_pct);
		if (engine->stalled_ns)
			g_string_append_printf(about, "%s%.2f ms stalled", about->len ? "; " : "",
					       engine->stalled_ns / 1e6);
		json_array_append_new(list,
				      json_pack("{so, so, si, si}", "name",
						gp_html_text(engine->label), "about",
						gp_html_text(about->str), "device", engine->device,
						"width", MAX(engine->width, 1)));
	}
	return list;
}

static json_t *colour_list(const struct gp_report *report)
{
	const struct gp_process_report *processes = (void *)report->processes->data;
	json_t *list = json_array();

	for (unsigned int i = 0; i < GP_PROCESS_COLOURS; i++) {
		g_autofree char *title = NULL;

		if (i < report->processes->len)
			title = gp_process_title(gp_process_at(report->timeline, processes[i].row));
		json_array_append_new(list, gp_html_text(title ?: ""));
	}
	json_array_append_new(list, json_string("other processes"));
	json_array_append_new(list, json_string("not in this report"));
	return list;
}

void gp_html_add_runs(struct gp_html_data *data)
{
	const struct gp_report *report = data->report;
	const struct gp_timeline *timeline = report->timeline;
	g_autofree uint8_t *colour = g_new(uint8_t, timeline->threads->len + 1);
	g_autofree bool *spared = g_new0(bool, timeline->runs->len + 1);
	g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(struct block));
	struct lanes lanes = { report, data->max_rows, colour, spared, 0, data->runs, blocks };

	for (unsigned int i = 0; i < timeline->threads->len; i++)
		colour[i] = thread_colour(report, i);
	merge_to_fit(&lanes);

	json_object_update_new(data->json,
			       json_pack("{sI, so, so, so}", "bin_ns", (json_int_t)lanes.bin_ns,
					 "blocks", block_table(&lanes), "engines",
					 engine_list(report), "colours", colour_list(report)));
	add_runs(&lanes, data->json);
}
