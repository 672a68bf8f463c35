// SPDX-License-Identifier: GPL-2.0
/*
 * Headroom rests on cycles, which stay the same when the clock changes. That is true of work that
 * the GPU bounds; waits for memory take more cycles at a faster clock.
 */
#include <math.h>
#include <string.h>

#include "analysis/counters/variables.h"
#include "analysis/steps.h"

/* What the catalogue calls the engine whose cycles are those of any activity. */
#define ANY_ENGINE "gpu"

/* What one of an engine's instances did. */
struct work {
	double cycles;
	double frame_cycles;
	double frame_ns;
};

struct context {
	struct gp_report *report;
	const struct gp_device_report *device; /* NULL if only counters know of it */
	bool counted;
	struct gp_headroom headroom;
};

/* The lowest of the device's steps that has at least @khz, or the highest if @khz is infinite. */
static double step_for(const struct context *context, double khz)
{
	const GArray *levels = context->report->timeline->clock_levels;
	/* A driver's own events may not name the device as sysfs does. */
	bool any_name = context->report->n_devices <= 1;
	double found = NAN;

	gp_array_for_each(const struct gp_clock_level, level, levels)
		any_name &= !strcmp(level->dev,
				    g_array_index(levels, struct gp_clock_level, 0).dev);
	gp_array_for_each(const struct gp_clock_level, level, levels) {
		if (!any_name && g_strcmp0(level->dev, context->headroom.dev))
			continue;
		if (isinf(khz))
			found = fmax(found, level->khz);
		else if (level->khz >= khz)
			found = fmin(found, level->khz);
	}
	return found;
}

static void find_clocks(struct context *context)
{
	const struct gp_counter_options *options = context->report->variables->options;
	const struct gp_device_report *device = context->device;
	const struct gp_timeline *timeline = context->report->timeline;
	struct gp_headroom *headroom = &context->headroom;
	double highest_ceiling_khz = NAN;

	gp_array_for_each(const struct gp_clock_sample, sample, timeline->clock_samples)
		if (&context->report->devices[sample->device] == device && sample->max_khz)
			highest_ceiling_khz = fmax(highest_ceiling_khz, sample->max_khz);
	headroom->top_khz = step_for(context, INFINITY);
	if (device && device->top_khz)
		headroom->top_khz = fmax(headroom->top_khz, device->top_khz);
	headroom->top_khz = fmax(headroom->top_khz, highest_ceiling_khz);

	headroom->ceiling_khz = NAN;
	if (device && device->lowest_ceiling_khz) {
		headroom->ceiling_khz = device->lowest_ceiling_khz;
	} else if (highest_ceiling_khz < headroom->top_khz) {
		headroom->ceiling_khz = highest_ceiling_khz;
		if (!gp_has_warning(context->report->warnings, "throttled"))
			gp_warn(context->report->warnings, "throttled",
				"%s was held to %g MHz, below its top step of %g MHz",
				headroom->dev, highest_ceiling_khz / 1e3, headroom->top_khz / 1e3);
	}
	headroom->target_khz = options->target_khz > 0 ? options->target_khz : NAN;
	if (options->target_top)
		headroom->target_khz = headroom->top_khz;
}

static void rate(const struct context *context, struct gp_load *load, struct work work)
{
	const struct gp_report *report = context->report;
	double target_hz = context->headroom.target_khz * 1e3, fps = context->report->target_fps;

	load->active_share_pct = 100 * gp_ratio(work.cycles, context->headroom.active.cycles);
	load->target_load_pct =
		100 * gp_ratio(work.cycles, target_hz * (report->end_ns - report->start_ns) / 1e9);
	load->min_khz = work.frame_cycles * fps / 1e3;
	load->frame_budget_pct = 100 * fps *
				 (context->report->has_target ? work.frame_cycles / target_hz :
								work.frame_ns / 1e9);
}

static double ns_at_mean_clock(const struct context *context, double cycles)
{
	return context->device ? 1e6 * gp_ratio(cycles, context->device->mean_khz) : NAN;
}

static struct work counted_work(const struct context *context, struct gp_term *term,
				struct gp_load *load)
{
	struct gp_variables *variables = context->report->variables;
	enum gp_block block = term->entry->is.at.block;
	bool per_core = term->entry->is.located && (block == GP_BLOCK_CORE || block == GP_BLOCK_PP);
	double width = per_core ? variables->samples->gpu->cores : 1;
	struct work work = { .frame_cycles = gp_ratio(gp_term_per_frame(variables, term), width) };

	load->counter = term->entry->is.name;
	load->cycles = gp_term_total(variables, term);
	load->estimated = term->estimated;
	work.cycles = gp_ratio(load->cycles, width);
	work.frame_ns = ns_at_mean_clock(context, work.frame_cycles);
	return work;
}

/* Counters cannot tell one process from another, so a clock serves a part better. */
static struct gp_term *counter_for(const struct context *context, const char *engine)
{
	if (!context->counted ||
	    (context->report->scope && context->device && context->device->clock_steps->len))
		return NULL;
	return gp_term_counting(context->report->variables, engine);
}

/* The time within the frames in which any engine of the device was busy. */
static struct work active_in_frames(const struct context *context)
{
	const struct gp_report *report = context->report;
	struct work work = { context->device->active_cycles };
	int64_t cursor_ns, from_ns, to_ns;

	if (!report->frame_count || isnan(report->target_fps))
		return (struct work){ work.cycles, NAN, NAN };
	cursor_ns = report->marks_ns[0];
	gp_array_for_each(const struct gp_run, run, report->timeline->runs) {
		if (&report->devices[report->engines[run->engine].device] != context->device ||
		    !gp_run_clip(report, run, &from_ns, &to_ns))
			continue;
		from_ns = MAX(from_ns, cursor_ns);
		to_ns = MIN(to_ns, report->marks_ns[report->frame_count]);
		if (from_ns >= to_ns)
			continue;
		work.frame_cycles += gp_clock_cycles(context->device, from_ns, to_ns);
		work.frame_ns += to_ns - from_ns;
		cursor_ns = to_ns;
	}
	work.frame_cycles /= report->frame_count;
	work.frame_ns /= report->frame_count;
	return work;
}

static void rate_activity(struct context *context)
{
	struct gp_term *counter = counter_for(context, ANY_ENGINE);
	struct gp_load *load = &context->headroom.active;
	struct work work = { NAN, NAN, NAN };

	if (context->device && context->device->used)
		work = active_in_frames(context);
	*load = (struct gp_load){ .name = ANY_ENGINE, .cycles = work.cycles };
	if (counter) {
		double timed_ns = work.frame_ns;

		work = counted_work(context, counter, load);
		work.frame_ns = isnan(timed_ns) ? work.frame_ns : timed_ns;
	}
	rate(context, load, work);
}

static void rate_engine(struct context *context, unsigned int index)
{
	struct gp_variables *variables = context->report->variables;
	struct gp_engine_report *engine = &context->report->engines[index];
	struct gp_term *counter = counter_for(context, engine->name);
	struct gp_load load = { engine->name, NULL, engine->estimated, engine->cycles };
	struct work work = { gp_ratio(engine->cycles, engine->width), NAN, NAN };

	if (counter) {
		work = counted_work(context, counter, &load);
		if (!context->report->scope)
			engine->cycles = load.cycles;
	}
	if (!isnan(context->report->target_fps)) {
		struct gp_term *busy = gp_term_of_engine(variables, index, GP_TERM_BUSY_NS);
		struct gp_term *cycles = gp_term_of_engine(variables, index, GP_TERM_CYCLES);

		work.frame_ns = gp_ratio(gp_term_per_frame(variables, busy), engine->width);
		if (!counter)
			work.frame_cycles = gp_ratio(gp_term_per_frame(variables, cycles),
						     engine->width);
	}
	rate(context, &load, work);
	g_array_append_val(context->headroom.engines, load);
}

static bool is_listed(const struct gp_headroom *headroom, const char *name)
{
	gp_array_for_each(const struct gp_load, load, headroom->engines)
		if (!g_ascii_strcasecmp(load->name, name))
			return true;
	return !g_ascii_strcasecmp(name, ANY_ENGINE);
}

/* Engines that only their counters show, as all of a CSF GPU's are. */
static void rate_counted_engines(struct context *context)
{
	struct gp_variables *variables = context->report->variables;

	gp_for_each_location(at) {
		const struct gp_entry *entry = variables->dictionary->counters[at.block][at.offset];
		struct gp_load load = { entry ? entry->is.fields[GP_FIELD_ENGINE] : NULL };
		struct gp_term *counter;
		struct work work;

		if (!load.name || is_listed(&context->headroom, load.name))
			continue;
		counter = counter_for(context, load.name);
		if (!counter)
			continue;
		work = counted_work(context, counter, &load);
		rate(context, &load, work);
		g_array_append_val(context->headroom.engines, load);
	}
}

/* Returns whether the device has any cycles. */
static bool rate_device(struct gp_report *report, int index)
{
	struct gp_variables *variables = report->variables;
	struct context context = {
		.report = report,
		.device = index == GP_NONE ? NULL : &report->devices[index],
		.counted = report->variables->samples && index == variables->counted_device,
		.headroom.engines = g_array_new(FALSE, FALSE, sizeof(struct gp_load)),
	};
	struct gp_headroom *headroom = &context.headroom;
	bool has_cycles;

	if (context.device)
		headroom->dev = context.device->name;
	else if (report->variables->samples)
		headroom->dev = report->variables->samples->gpu->dev ?: report->counted_gpu;
	find_clocks(&context);
	rate_activity(&context);
	for (unsigned int i = 0; i < report->n_engines; i++)
		if ((int)report->engines[i].device == index && report->engines[i].used)
			rate_engine(&context, i);
	if (context.counted)
		rate_counted_engines(&context);

	has_cycles = !isnan(headroom->active.cycles);
	gp_array_for_each(const struct gp_load, load, headroom->engines) {
		has_cycles |= !isnan(load->cycles);
		headroom->active.min_khz = fmax(headroom->active.min_khz, load->min_khz);
		headroom->active.estimated |= load->estimated && !headroom->active.counter;
	}
	headroom->min_step_khz = step_for(&context, headroom->active.min_khz);
	if (has_cycles || report->has_target || !isnan(report->target_fps))
		g_array_append_val(report->headroom, *headroom);
	else
		g_array_unref(headroom->engines);
	return has_cycles;
}

double gp_headroom_load_pct(const struct gp_headroom *headroom)
{
	double load_pct = headroom->active.target_load_pct;

	gp_array_for_each(const struct gp_load, load, headroom->engines)
		load_pct = fmax(load_pct, load->target_load_pct);
	return load_pct;
}

static void warn_of_unknowns(const struct gp_report *report, const struct gp_headroom *headroom,
			     bool has_cycles)
{
	if (!report->has_target)
		return;
	if (!has_cycles)
		gp_warn(report->warnings, "no-clock",
			"%s has no load at a target clock: its clock was not recorded",
			headroom->dev);
	else if (isnan(headroom->target_khz))
		gp_warn(report->warnings, "no-clock",
			"the top clock of %s was not recorded; give --target-mhz a number",
			headroom->dev);
}

void gp_measure_headroom(struct gp_report *report)
{
	const struct gp_variables *variables = report->variables;
	bool asked = report->has_target || !isnan(report->target_fps);

	for (int i = GP_NONE; i < (int)report->n_devices; i++) {
		bool counted = report->variables->samples && i == variables->counted_device,
		     has_cycles;

		if (!counted && (i == GP_NONE || !asked || !report->devices[i].used))
			continue;
		has_cycles = rate_device(report, i);
		if (asked)
			warn_of_unknowns(report,
					 &g_array_index(report->headroom, struct gp_headroom,
							report->headroom->len - 1),
					 has_cycles);
	}
	if (!isnan(report->target_fps) && !report->frame_count)
		gp_warn(report->warnings, "no-frames",
			"--target-fps needs frames, and the recording has none; see --frames");
}
