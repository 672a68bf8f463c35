// SPDX-License-Identifier: GPL-2.0
#include "analysis/frames/programs.h"

#include "analysis/frames/index.h"
#include "analysis/steps.h"

/* For a recording that does not show who flips. The kernel keeps 15 bytes of a name. */
static const char *const compositors[] = {
	"X",	    "Xorg",	    "Xwayland",	    "cage",	    "cinnamon",
	"compiz",   "cosmic-comp",  "gamescope",    "gamescope-wl", "gnome-shell",
	"Hyprland", "kwin",	    "kwin_wayland", "kwin_x11",	    "labwc",
	"mutter",   "niri",	    "picom",	    "river",	    "surfaceflinger",
	"sway",	    "vrcompositor", "wayfire",	    "weston",	    "xfwm4",
	NULL,
};

enum {
	FLIPS = 1,
	SWAPS = 2
};

void gp_find_programs(struct gp_report *report, const struct gp_report_options *options)
{
	const struct gp_timeline *timeline = report->timeline;
	g_autofree uint8_t *does = g_new0(uint8_t, timeline->processes->len);
	bool clients = false;

	gp_array_for_each(const struct gp_stream, stream, timeline->streams)
		does[stream->process] |= stream->display		 ? FLIPS :
					 !strcmp(stream->source, "swap") ? SWAPS :
									   0;
	for (uint32_t i = 0; i < timeline->processes->len; i++)
		clients |= does[i] == SWAPS;

	/* Someone has to show the frames of a program that swaps and does not flip. */
	report->is_compositor = g_new(bool, timeline->processes->len);
	for (uint32_t i = 0; i < timeline->processes->len; i++) {
		const struct gp_process *process = gp_process_at(timeline, i);

		report->is_compositor[i] = (clients && does[i] & FLIPS) ||
					   g_strv_contains(compositors, process->comm);
		if (process->in_program && !options->pid && !options->comm && !options->cgroup &&
		    (!report->program || process->uses_gpu > report->program->uses_gpu))
			report->program = process;
	}
}

const struct gp_process_report *gp_top_process(const struct gp_report *report)
{
	const struct gp_process_report *first = NULL;

	gp_array_for_each(const struct gp_process_report, process, report->processes) {
		if (!report->is_compositor[process->row] && process->tgid != GPUPROF_TGID_DRIVER)
			return process;
		first = first ?: process;
	}
	return first;
}

/* What the streams of one gp_owner_index() have in common. */
struct owner {
	const struct gp_process_report *process; /* the busiest, or NULL */
	bool has_stream; /* that is no display's */
};

struct ranking {
	struct gp_report *report;
	struct owner *owners;
	const struct gp_process_report *top;
};

static void add_columns(const struct gp_report *report, struct gp_stream_report *stream,
			const struct gp_process_report *process)
{
	if (stream->owns_all || stream->borrows || (process && process->tgid < 0)) {
		for (unsigned int i = 0; i < report->n_engines; i++)
			if (report->engines[i].used)
				g_array_append_val(stream->columns, i);
	} else if (process) {
		gp_array_for_each(const struct gp_engine_share, share, process->engines)
			g_array_append_val(stream->columns, share->engine);
	}
}

/* A display shows the work of a program with no frames of its own, if that is the greater part. */
static uint32_t find_drawer(const struct ranking *ranking, const struct gp_stream_report *stream)
{
	const struct gp_timeline *timeline = ranking->report->timeline;
	uint32_t own = gp_owner_index(timeline, stream->process), top;
	const struct gp_process_report *process = ranking->owners[own].process;

	if (!stream->owns_all || !ranking->top)
		return own;
	top = gp_owner_index(timeline, ranking->top->row);
	if (stream->tgid > 0 && process &&
	    (ranking->owners[top].has_stream || process->busy_ns > ranking->top->busy_ns / 2))
		return own;
	return top;
}

static void link_stream(const struct ranking *ranking, struct gp_stream_report *stream)
{
	const struct gp_report *report = ranking->report;
	const struct gp_timeline *timeline = report->timeline;
	const struct gp_process_report *process =
		ranking->owners[gp_owner_index(timeline, stream->process)].process;
	const struct gp_process_report *pidless = ranking->owners[timeline->processes->len].process;
	bool activity = true;

	if (process && (stream->tgid > 0 || !stream->display))
		stream->comm = process->comm;
	stream->drawer = find_drawer(ranking, stream);
	if (!process && !stream->display && pidless && ranking->top && ranking->top->tgid < 0) {
		stream->borrows = true;
		stream->owner = gp_owner_key(report, pidless->row);
		stream->drawer = timeline->processes->len;
	}
	add_columns(report, stream, process);

	stream->blind = !stream->columns->len;
	gp_array_for_each(const unsigned int, column, stream->columns) {
		const struct gp_engine_report *engine = &report->engines[*column];

		stream->blind |= engine->unmeasured ||
				 report->devices[engine->device].recorded->unseen;
		activity &= engine->activity;
	}
	/* A display may show what a GPU drew whose jobs are not seen at all. */
	for (size_t i = 0; stream->display && i < report->n_devices; i++)
		stream->blind |= !!report->devices[i].recorded->unseen;
	stream->by_load = stream->by_jobs || (activity && stream->columns->len);
}

static bool is_programs(const struct gp_report *report, const struct gp_stream_report *stream)
{
	const struct gp_timeline *timeline = report->timeline;
	/* Flips of no known author are those of the process whose work they show. */
	uint32_t row = stream->tgid > 0 ? stream->process : stream->drawer;

	if (stream->tgid <= 0 && (row == timeline->processes->len || !stream->display))
		return !report->processes->len ||
		       g_array_index(report->processes, struct gp_process_report, 0).tgid <= 0;
	return gp_process_at(timeline, row)->in_program;
}

/* The lower, the better suited to be the main stream. */
static int rank(const struct gp_report *report, const struct gp_stream_report *stream)
{
	return !(stream->marks > 1) << 3 | (report->program && !is_programs(report, stream)) << 2 |
	       (!stream->display && stream->tgid == GPUPROF_TGID_DRIVER) << 1 |
	       (report->is_compositor[stream->process] || (stream->display && stream->tgid <= 0));
}

static int64_t busy_ns(const struct ranking *ranking, const struct gp_stream_report *stream)
{
	uint32_t index = gp_owner_index(ranking->report->timeline, stream->process);

	return ranking->owners[index].process ? ranking->owners[index].process->busy_ns : 0;
}

static int compare_streams(const void *first, const void *second, void *data)
{
	const struct gp_stream_report *a = first, *b = second;
	const struct ranking *ranking = data;
	int order = GP_COMPARE(rank(ranking->report, a), rank(ranking->report, b));

	order = order ?: GP_COMPARE(busy_ns(ranking, b), busy_ns(ranking, a));
	order = order ?: GP_COMPARE(a->display, b->display);
	return order ?: GP_COMPARE(b->marks, a->marks);
}

void gp_rank_streams(struct gp_report *report)
{
	const struct gp_timeline *timeline = report->timeline;
	g_autofree struct owner *owners = g_new0(struct owner, timeline->processes->len + 1);
	struct ranking ranking = { report, owners, gp_top_process(report) };
	const struct gp_stream_report *first = (void *)report->streams->data;
	unsigned int displays = 0;

	gp_array_for_each(const struct gp_process_report, process, report->processes) {
		struct owner *owner = &owners[gp_owner_index(timeline, process->row)];

		owner->process = owner->process ?: process;
	}
	gp_array_for_each(struct gp_stream_report, stream, report->streams) {
		owners[gp_owner_index(timeline, stream->process)].has_stream |= !stream->display &&
										!stream->estimated;
		stream->owns_all = stream->display && displays++ < GP_FEW_STREAMS;
	}
	gp_array_for_each(struct gp_stream_report, stream, report->streams)
		link_stream(&ranking, stream);
	g_array_sort_with_data(report->streams, compare_streams, &ranking);

	if (!report->streams->len || first->marks < 2 ||
	    (report->program && !is_programs(report, first)))
		return;
	/* An estimate of a process that hardly uses the GPU would hide the one that does. */
	if (!first->estimated || report->program ||
	    busy_ns(&ranking, first) >= ranking.top->busy_ns / 4)
		report->main_stream = first;
}
