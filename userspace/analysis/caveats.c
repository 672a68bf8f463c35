// SPDX-License-Identifier: GPL-2.0
/* Says where the figures are inferred or incomplete. */

#include <inttypes.h>

#include "common/rings.h"
#include "analysis/steps.h"

static void check_clock(struct gp_report *report, const struct gp_device_report *device)
{
	if (device->throttled_ns)
		gp_warn(report->warnings, "throttled",
			"%s: the clock's ceiling was lowered, as far as %g MHz, for %.1f%% of the time (thermal throttling or a power limit)",
			device->name, device->lowest_ceiling_khz / 1e3,
			gp_window_pct(report, device->throttled_ns));
	if (device->assumed_clock_ns > device->busy_ns / 100)
		gp_warn(report->warnings, "clock-assumed",
			"%s: %.1f ms of work ran before the clock was first recorded; its cycles assume that first clock",
			device->name, device->assumed_clock_ns / 1e6);
}

static void G_GNUC_PRINTF(2, 3) note(struct gp_report *report, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_ptr_array_add(report->notes, g_strdup_vprintf(format, args));
	va_end(args);
}

static void check_clock_cover(struct gp_report *report, const struct gp_device_report *device)
{
	int64_t known_ns = 0;

	gp_array_for_each(const struct gp_clock_time, time, device->clock_times)
		known_ns += time->time_ns;
	if (known_ns && gp_window_pct(report, known_ns) < 95)
		note(report,
		     "The clock of %s is known only for the last %.0f%% of the window, which is what its mean covers.",
		     device->name, gp_window_pct(report, known_ns));
}

static void check_estimates(struct gp_report *report, unsigned int index)
{
	g_autoptr(GString) shares = g_string_new(NULL);

	for (size_t i = 0; i < report->n_engines; i++) {
		const struct gp_engine_report *engine = &report->engines[i];
		double pct = engine->busy_ns ? 100.0 * engine->estimated_ns / engine->busy_ns : 100;

		if (engine->device == index && engine->used && engine->estimated)
			g_string_append_printf(shares, "%s%.0f%% on %s", shares->len ? ", " : "",
					       MIN(ceil(pct), 100), engine->name);
	}
	if (shares->len)
		note(report,
		     "Busy time marked ~ on %s is an estimate. The share of it whose start was inferred, not observed: %s.",
		     report->devices[index].name, shares->str);
}

static void check_engines(struct gp_report *report, unsigned int index)
{
	const struct gp_device_report *device = &report->devices[index];
	bool intel = false, activity = false;

	for (size_t i = 0; i < report->n_engines; i++) {
		const struct gp_engine_report *engine = &report->engines[i];

		if (engine->device != index || !engine->used)
			continue;
		intel |= gp_engine_kind(engine->name).intel_class != GPUPROF_INTEL_NONE;
		activity |= engine->activity;
		if (gp_window_pct(report, engine->stalled_ns) >= 1)
			note(report,
			     "%s on %s was stalled for %.1f ms, held by jobs that waited for %s. That is neither busy time nor overlap.",
			     engine->name, device->name, engine->stalled_ns / 1e6,
			     engine->stalled_on == GP_NONE ?
				     "another engine" :
				     report->engines[engine->stalled_on].name);
		if (engine->shares_guessed)
			note(report,
			     "Firmware shared %s on %s among processes unseen, so each may have been given another's time. To be sure of one, record it alone.",
			     engine->name, device->name);
		if (engine->width > 1)
			note(report,
			     "%s on %s is a class of %s%u engines. Which of them ran a job is unknown, and 100%% busy means all of them.",
			     engine->name, device->name, engine->width_known ? "" : "at least ",
			     engine->width);
		if (engine->unmeasured && !gp_has_warning(report->timeline->warnings, "unmeasured"))
			gp_warn(report->warnings, "unmeasured",
				"%s: the time of %" PRIu64
				" jobs on %s cannot be seen, so it may be busier than shown",
				device->name, engine->unmeasured, engine->name);
	}
	if (activity)
		note(report, "%s reports when each process was active, not its jobs or engines.",
		     device->name);
	if (intel && device->overlap_ns && !report->timeline->shows_stalls)
		note(report,
		     "On Intel's execlists a job may start early and spin on a semaphore until another engine's job ends. This recording cannot tell that from work; one of gpuprof.ko's events can.");
}

static void check_frames(struct gp_report *report)
{
	const struct gp_stream_report *stream = gp_main_stream(report);
	g_autoptr(GString) list = g_string_new(NULL);

	if (stream && stream->estimated)
		gp_warn(report->warnings, "estimated-fps",
			"the program has no frame marks, so FPS is an estimate from the pace of its jobs on %s; use gpuprof-record, or choose with --frames",
			strchr(stream->source, ':') + 1);
	if (stream && !stream->estimated && !stream->display)
		return;
	gp_array_for_each(const struct gp_regular_marker, marker, report->timeline->regular_markers)
		g_string_append_printf(list, "%s'%s' (%.3g a second)", list->len ? ", " : "",
				       marker->text, 1e9 / marker->period_ns);
	if (list->len)
		note(report,
		     "These markers come regularly. If one ends a frame, give --frames 'marker:TEXT': %s.",
		     list->str);
}

void gp_add_caveats(struct gp_report *report)
{
	for (size_t i = 0; i < report->n_devices; i++) {
		const struct gp_device *device = report->devices[i].recorded;

		if (device->lost && !gp_has_warning(report->timeline->warnings, "lost-jobs") &&
		    !gp_has_warning(report->timeline->warnings, "lost-events"))
			gp_warn(report->warnings, "lost-jobs",
				"%s: the end of %" PRIu64
				" jobs was not seen, so they are not counted",
				device->name, device->lost);
		if (device->unseen)
			gp_warn(report->warnings, "unseen-work",
				"%s: no event shows %s, so this GPU may be busier than shown",
				device->name, device->unseen);
		if (!report->devices[i].used)
			continue;
		check_estimates(report, i);
		check_engines(report, i);
		check_clock(report, &report->devices[i]);
		check_clock_cover(report, &report->devices[i]);
	}
	check_frames(report);
}
