// SPDX-License-Identifier: GPL-2.0
/* Tables are flat arrays of whole numbers, with times counted from the window's start. */
#include "output/html_lanes.h"
#include "output/text.h"
#include "util/array.h"

/* The busiest processes get a colour each. page/theme.css has as many. */
#define OWN_COLOURS 8
#define COLOUR_OTHERS OWN_COLOURS
#define COLOUR_OUT_OF_SCOPE (OWN_COLOURS + 1)
#define COLOURS (OWN_COLOURS + 2)

/* The runs of the first streams' slowest frames are never merged, up to a number. */
#define SPARED_STREAMS 8
#define SPARED_RUNS_PER_FRAME 500

/* Later streams have figures, but no frames. */
#define MAX_STREAMS 64

#define FLAG_FAILED 0x100

#define add_row(table, ...)                             \
	append(table, (const int64_t[]){ __VA_ARGS__ }, \
	       sizeof((const int64_t[]){ __VA_ARGS__ }) / sizeof(int64_t))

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

static void append(json_t *table, const int64_t *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		json_array_append_new(table, json_integer(values[i]));
}

static uint8_t thread_colour(const struct gp_report *report, unsigned int index)
{
	const struct gp_process_report *processes = (void *)report->processes->data;

	if (!report->thread_in_scope[index])
		return COLOUR_OUT_OF_SCOPE;
	for (unsigned int i = 0; i < MIN(report->processes->len, OWN_COLOURS); i++) {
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
		GArray *slowest = g_array_index(streams, struct gp_stream_report, i).slowest;

		gp_array_for_each(struct gp_slow_frame, slow, slowest)
			spare_frame(lanes, &slow->frame);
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

	g_ptr_array_set_size(lanes->single, 0);
	g_array_set_size(lanes->blocks, 0);
	for (size_t i = 0; i < runs->len; i++) {
		struct gp_run *run = &g_array_index(runs, struct gp_run, i);
		struct block *block = &open[run->engine * COLOURS + lanes->colour[run->thread]];

		if (!gp_run_drawn(report, run, &from_ns, &to_ns))
			continue;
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

static void add_runs(const struct lanes *lanes, json_t *object)
{
	const struct gp_report *report = lanes->report;
	g_autofree size_t *place = g_new0(size_t, report->timeline->threads->len + 1);
	json_t *table = json_array(), *threads = json_array();
	int64_t last_ns = report->start_ns, from_ns, to_ns;

	for (size_t i = 0; i < lanes->single->len; i++) {
		const struct gp_run *run = lanes->single->pdata[i];
		const struct gp_process *process = gp_process_of(report->timeline, run->thread);

		if (!place[run->thread]) {
			json_array_append_new(threads,
					      json_pack("[i, o, i]", process->tgid,
							gp_json_text(gp_process_name(process)),
							lanes->colour[run->thread]));
			place[run->thread] = json_array_size(threads);
		}
		gp_run_drawn(report, run, &from_ns, &to_ns);
		add_row(table, from_ns - last_ns, to_ns - from_ns,
			run->start_ns - gp_queued_ns(report->timeline, run), run->engine,
			place[run->thread] - 1, (uint32_t)gp_job_of(report->timeline, run)->seqno,
			run->flags | (run->failed ? FLAG_FAILED : 0));
		last_ns = from_ns;
	}
	json_object_set_new(object, "runs", table);
	json_object_set_new(object, "tasks", threads);
}

static json_t *block_table(const struct lanes *lanes)
{
	int64_t last_ns = lanes->report->start_ns;
	json_t *table = json_array();

	gp_array_for_each(struct block, block, lanes->blocks) {
		add_row(table, block->start_ns - last_ns, block->end_ns - block->start_ns,
			block->busy_ns, block->first->engine, lanes->colour[block->first->thread],
			block->runs);
		last_ns = block->start_ns;
	}
	return table;
}

static size_t frame_count(const struct gp_stream_report *stream)
{
	return stream->frames ? stream->marks - 1 : 0;
}

/* 1 for the slowest frame, and 0 for one that is not among the slowest. */
static unsigned int slow_rank(const struct gp_stream_report *stream, size_t index)
{
	for (unsigned int i = 0; i < stream->slowest->len; i++)
		if (g_array_index(stream->slowest, struct gp_slow_frame, i).frame.index == index)
			return i + 1;
	return 0;
}

/* Of each @group of frames keep the slowest, since that is what a reader looks for. */
static json_t *frame_table(const struct gp_report *report, const struct gp_stream_report *stream,
			   size_t group)
{
	int64_t last_ns = report->start_ns;
	json_t *table = json_array();
	size_t last_index = 0;

	for (size_t first = 0; first < frame_count(stream); first += group) {
		size_t end = MIN(first + group, frame_count(stream)), slowest = first;
		const int64_t *marks_ns = stream->marks_ns;

		for (size_t i = first; i < end; i++)
			if (marks_ns[i + 1] - marks_ns[i] >
			    marks_ns[slowest + 1] - marks_ns[slowest])
				slowest = i;
		for (size_t i = first; i < end; i++) {
			const struct gp_frame *frame = &stream->frames[i];

			if (i != slowest && !slow_rank(stream, i))
				continue;
			add_row(table, frame->start_ns - last_ns, frame->end_ns - frame->start_ns,
				i - last_index,
				isnan(gp_frame_busy_ns(stream, frame)) ? -1 : frame->gpu_busy_ns,
				frame->jobs, frame->bound, frame->engine, slow_rank(stream, i));
			last_ns = frame->start_ns;
			last_index = i;
		}
	}
	return table;
}

/* Pairs of a run and the frame that owns it; null once the page's @room for them is used up. */
static json_t *owner_table(const struct lanes *lanes, const struct gp_stream_report *stream,
			   ssize_t *room)
{
	ssize_t last_run = 0, last_frame = 0;
	json_t *table;

	if (*room <= 0 || stream->display)
		return json_null();
	table = json_array();
	for (ssize_t i = 0; i < lanes->single->len; i++) {
		ssize_t frame = gp_run_frame(lanes->report, stream, lanes->single->pdata[i]);

		if (frame == GP_NONE)
			continue;
		add_row(table, i - last_run, frame - last_frame);
		last_run = i;
		last_frame = frame;
		--*room;
	}
	return table;
}

static json_t *stream_list(const struct lanes *lanes)
{
	GArray *streams = lanes->report->streams;
	size_t count = MIN(streams->len, MAX_STREAMS), total = 0;
	ssize_t room = lanes->max_rows;
	json_t *list = json_array();

	for (size_t i = 0; i < count; i++)
		total += frame_count(&g_array_index(streams, struct gp_stream_report, i));
	for (size_t i = 0; i < count; i++) {
		struct gp_stream_report *stream = &g_array_index(streams, struct gp_stream_report,
								 i);
		g_autofree char *title = gp_stream_title(stream);
		size_t group = total / (lanes->max_rows / 3 + 1) + 1;

		json_array_append_new(list,
				      json_pack("{so, sI, so, so}", "name", gp_json_text(title),
						"group", (json_int_t)group, "frames",
						frame_table(lanes->report, stream, group), "owners",
						owner_table(lanes, stream, &room)));
	}
	return list;
}

static json_t *clock_lane(const struct gp_report *report, const struct gp_device_report *device,
			  size_t max_steps)
{
	int64_t bin_ns = 0, window_ns = report->end_ns - report->start_ns;
	g_autoptr(json_t) table = json_array();

	gp_array_for_each(struct gp_clock_step, step, device->clock_steps) {
		if (step->time_ns > report->end_ns)
			break;
		if (step->time_ns <= report->start_ns)
			json_array_clear(table);
		add_row(table, MAX(step->time_ns - report->start_ns, 0), step->khz);
	}
	if (json_array_size(table) / 2 > max_steps) {
		int64_t from_ns = json_integer_value(json_array_get(table, 0));

		bin_ns = window_ns / (int64_t)max_steps + 1;
		json_array_clear(table);
		for (; from_ns < window_ns; from_ns += bin_ns) {
			int64_t length_ns = MIN(bin_ns, window_ns - from_ns);
			double cycles = gp_clock_cycles(device, report->start_ns + from_ns,
							report->start_ns + from_ns + length_ns);

			add_row(table, from_ns, llround(cycles * 1e6 / length_ns));
		}
	}
	return json_pack("{so, sI, sO}", "dev", gp_json_text(device->name), "bin_ns",
			 (json_int_t)bin_ns, "steps", table);
}

static void add_hardware(const struct lanes *lanes, json_t *object)
{
	const struct gp_report *report = lanes->report;
	json_t *engines = json_array(), *clocks = json_array();

	for (size_t i = 0; i < report->n_engines; i++) {
		const struct gp_engine_report *engine = &report->engines[i];

		json_array_append_new(engines,
				      json_pack("{so, so, si, sb}", "dev",
						gp_json_text(report->devices[engine->device].name),
						"name", gp_json_text(engine->name), "width",
						MAX(engine->width, 1), "estimated",
						engine->estimated));
	}
	for (size_t i = 0; i < report->n_devices; i++)
		if (report->devices[i].clock_steps && report->devices[i].clock_steps->len)
			json_array_append_new(clocks,
					      clock_lane(report, &report->devices[i],
							 lanes->max_rows / 20 / report->n_devices +
								 1));
	json_object_set_new(object, "engines", engines);
	json_object_set_new(object, "clocks", clocks);
}

json_t *gp_html_lanes(const struct gp_report *report, size_t max_rows)
{
	const struct gp_timeline *timeline = report->timeline;
	g_autofree uint8_t *colour = g_new(uint8_t, timeline->threads->len + 1);
	g_autofree bool *spared = g_new0(bool, timeline->runs->len + 1);
	g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(struct block));
	g_autoptr(GPtrArray) single = g_ptr_array_new();
	struct lanes lanes = { report, max_rows, colour, spared, 0, single, blocks };
	json_t *object;

	for (unsigned int i = 0; i < timeline->threads->len; i++)
		colour[i] = thread_colour(report, i);
	merge_to_fit(&lanes);

	object = json_pack("{sI, sI, so, so}", "window_ns",
			   (json_int_t)(report->end_ns - report->start_ns), "bin_ns",
			   (json_int_t)lanes.bin_ns, "blocks", block_table(&lanes), "streams",
			   stream_list(&lanes));
	add_runs(&lanes, object);
	add_hardware(&lanes, object);
	return object;
}
