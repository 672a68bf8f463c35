// SPDX-License-Identifier: GPL-2.0
/* The last step of a report: counters, expressions, advice and headroom. */
#include <inttypes.h>
#include <math.h>

#include "analysis/counters/variables.h"
#include "analysis/steps.h"

#define DEFAULT_BIN_NS 1000000000
/* With fewer, a frame's counts are in good part its neighbours'. */
#define SAMPLES_PER_FRAME 4

static void free_series(gpointer data)
{
	struct gp_series *series = data;

	g_free(series->bins);
	g_free(series->frames);
	g_free(series);
}

static void clear_headroom(gpointer headroom)
{
	g_array_unref(((struct gp_headroom *)headroom)->engines);
}

static void clear_advice(gpointer advice)
{
	g_ptr_array_unref(((struct gp_advice *)advice)->missing);
}

static struct gp_samples *usable_samples(struct gp_report *report)
{
	struct gp_samples *samples = gp_samples_new(report->timeline);

	if (!samples || (samples->gpu->described && samples->count))
		return samples;
	gp_warn(report->warnings, "counters", "%s",
		samples->gpu->described ? "hardware counters were asked for, but none was sampled" :
					  "counter samples are left out: no line names their GPU");
	gp_samples_free(samples);
	return NULL;
}

static struct gp_dictionary *dictionary_for(const struct gp_catalogue *catalogue,
					    const struct gp_samples *samples)
{
	struct gp_dictionary *dictionary;
	const struct gp_gpu *gpu = NULL;

	if (samples)
		gpu = samples->gpu->name ?
			      gp_catalogue_gpu_by_name(catalogue, samples->gpu->name, NULL) :
			      gp_catalogue_gpu_by_id(catalogue, samples->gpu->id);
	dictionary = gp_dictionary_new(catalogue, gpu);
	gp_for_each_location(at)
		if (samples && samples->recorded_as[at.block][at.offset])
			gp_dictionary_name(dictionary, at,
					   samples->recorded_as[at.block][at.offset]);
	return dictionary;
}

/* A sample is shared among frames by time, which evens out what differs between them. */
static void note_smoothing(struct gp_report *report)
{
	const struct gp_samples *samples = report->variables->samples;
	double sample_ns = (double)(samples->end_ns - samples->start_ns) /
			   (samples->count + samples->gpu->dropped);

	if (samples->by_job || !report->series->len || !report->frame_count ||
	    sample_ns * SAMPLES_PER_FRAME * report->frame_count <=
		    report->marks_ns[report->frame_count] - report->marks_ns[0])
		return;
	g_ptr_array_add(
		report->notes,
		g_strdup_printf(
			"Counters are smoothed over frames by samples of %.3g ms; see --interval.",
			sample_ns / 1e6));
}

static void qualify_counters(struct gp_report *report)
{
	const struct gp_samples *samples = report->variables->samples;
	bool estimated = false;

	for (size_t i = 0; i < report->counters->len; i++)
		estimated |= ((struct gp_series *)report->counters->pdata[i])->estimated;
	if (!report->variables->dictionary->gpu)
		gp_warn(report->warnings, "unknown-gpu",
			"the catalogue does not know %s; name its counters with --catalogue",
			report->counted_gpu);
	if (samples->gpu->dropped)
		gp_warn(report->warnings, "dropped-samples",
			"%" PRIu64 " of %" PRIu64 " counter samples were lost; %s",
			samples->gpu->dropped, samples->gpu->dropped + samples->count,
			samples->by_job ? "counts are too low" :
					  "counts are scaled up for the time that they covered");
	else if (estimated && samples->by_job)
		gp_warn(report->warnings, "estimated-counters",
			"a core counts two events at a time, so counts are scaled up from the jobs that had them");
	else if (estimated)
		gp_warn(report->warnings, "estimated-counters",
			"counter samples cover only part of the window, and are scaled up for the rest");
	note_smoothing(report);
	if (report->scope)
		g_ptr_array_add(report->notes,
				g_strdup("Hardware counters cover every process on the GPU."));
}

bool gp_measure_counters(struct gp_report *report, const struct gp_counter_options *options,
			 GError **error)
{
	static const struct gp_counter_options none;
	const struct gp_stream_report *stream = gp_main_stream(report);
	struct gp_samples *samples = usable_samples(report);
	struct gp_catalogue *shipped = NULL;
	struct gp_dictionary *dictionary = NULL;

	options = options ?: &none;
	if (!options->catalogue && (samples || options->expressions)) {
		shipped = gp_catalogue_load(NULL, error);
		if (!shipped) {
			gp_samples_free(samples);
			return false;
		}
	}
	if (options->catalogue || shipped)
		dictionary = dictionary_for(options->catalogue ?: shipped, samples);
	report->bin_ns = options->bin_ns ?: DEFAULT_BIN_NS;
	report->marks_ns = stream ? stream->marks_ns : NULL;
	report->frame_count = stream ? stream->marks - 1 : 0;
	report->has_target = options->target_khz > 0 || options->target_top;
	report->target_fps = options->target_fps > 0 ? options->target_fps : NAN;
	report->series = g_ptr_array_new_with_free_func(free_series);
	report->counters = g_ptr_array_new_with_free_func(free_series);
	report->headroom = g_array_new(FALSE, FALSE, sizeof(struct gp_headroom));
	report->advice = g_array_new(FALSE, FALSE, sizeof(struct gp_advice));
	g_array_set_clear_func(report->headroom, clear_headroom);
	g_array_set_clear_func(report->advice, clear_advice);
	report->variables = gp_variables_new(report, options, samples, dictionary);
	report->variables->shipped = shipped;
	if (samples && dictionary)
		report->counted_gpu =
			dictionary->gpu ?
				dictionary->gpu->name :
				gp_variables_keep(report->variables,
						  g_strdup_printf("GPU 0x%x", samples->gpu->id));
	if (!gp_measure_series(report, error) || !gp_give_advice(report, error))
		return false;
	gp_measure_headroom(report);
	if (samples)
		qualify_counters(report);
	return true;
}

void gp_free_counters(struct gp_report *report)
{
	if (!report->variables)
		return;
	g_ptr_array_unref(report->series);
	g_ptr_array_unref(report->counters);
	g_array_unref(report->headroom);
	g_array_unref(report->advice);
	gp_variables_free(report->variables);
}
