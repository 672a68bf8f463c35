// SPDX-License-Identifier: GPL-2.0
/* Runs the steps that build on a report, and owns what they make. */
#include <inttypes.h>
#include <math.h>

#include "analysis/counters/variables.h"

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

static struct gp_samples *usable_samples(struct gp_timeline *timeline)
{
	struct gp_samples *samples = gp_samples_read(timeline->notes);

	if (!samples || (samples->described && samples->count))
		return samples;
	gp_timeline_warn(timeline, "counters", "%s",
			 samples->described ?
				 "hardware counters were asked for, but none was sampled" :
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
		gpu = samples->name ? gp_catalogue_gpu_by_name(catalogue, samples->name, NULL) :
				      gp_catalogue_gpu_by_id(catalogue, samples->id);
	dictionary = gp_dictionary_new(catalogue, gpu);
	gp_for_each_location(at)
		if (samples && samples->recorded_as[at.block][at.offset])
			gp_dictionary_name(dictionary, at,
					   samples->recorded_as[at.block][at.offset]);
	return dictionary;
}

/* A sample is shared among frames by time, which evens out what differs between them. */
static void note_smoothing(const struct gp_derived *derived, struct gp_report *report)
{
	const struct gp_samples *samples = derived->samples;
	double sample_ns = (double)(samples->end_ns - samples->start_ns) /
			   (samples->count + samples->dropped);

	if (samples->by_job || !derived->series->len || !derived->frame_count ||
	    sample_ns * SAMPLES_PER_FRAME * derived->frame_count <=
		    derived->marks_ns[derived->frame_count] - derived->marks_ns[0])
		return;
	g_ptr_array_add(
		report->notes,
		g_strdup_printf(
			"Counters are smoothed over frames by samples of %.3g ms; see --interval.",
			sample_ns / 1e6));
}

static void qualify_counters(const struct gp_derived *derived, struct gp_report *report)
{
	const struct gp_samples *samples = derived->samples;
	bool estimated = false;

	for (size_t i = 0; i < derived->counters->len; i++)
		estimated |= ((struct gp_series *)derived->counters->pdata[i])->estimated;
	if (!derived->variables->dictionary->gpu)
		gp_timeline_warn(
			report->timeline, "unknown-gpu",
			"the catalogue does not know %s; name its counters with --catalogue",
			derived->gpu);
	if (samples->dropped)
		gp_timeline_warn(report->timeline, "dropped-samples",
				 "%" PRIu64 " of %" PRIu64 " counter samples were lost; %s",
				 samples->dropped, samples->dropped + samples->count,
				 samples->by_job ?
					 "counts are too low" :
					 "counts are scaled up for the time that they covered");
	else if (estimated && samples->by_job)
		gp_timeline_warn(
			report->timeline, "estimated-counters",
			"a core counts two events at a time, so counts are scaled up from the jobs that had them");
	else if (estimated)
		gp_timeline_warn(
			report->timeline, "estimated-counters",
			"counter samples cover only part of the window, and are scaled up for the rest");
	note_smoothing(derived, report);
	if (report->scope)
		g_ptr_array_add(report->notes,
				g_strdup("Hardware counters cover every process on the GPU."));
}

static struct gp_derived *empty_derived(const struct gp_report *report,
					const struct gp_derived_options *options)
{
	const struct gp_stream_report *stream = gp_main_stream(report);
	struct gp_derived *derived = g_new(struct gp_derived, 1);

	*derived = (struct gp_derived){
		.start_ns = report->start_ns,
		.bin_ns = options->bin_ns ?: DEFAULT_BIN_NS,
		.marks_ns = stream ? stream->marks_ns : NULL,
		.frame_count = stream ? stream->marks - 1 : 0,
		.has_target = options->target_khz > 0 || options->target_top,
		.target_fps = options->target_fps > 0 ? options->target_fps : NAN,
		.series = g_ptr_array_new_with_free_func(free_series),
		.counters = g_ptr_array_new_with_free_func(free_series),
		.headroom = g_array_new(FALSE, FALSE, sizeof(struct gp_headroom)),
		.advice = g_array_new(FALSE, FALSE, sizeof(struct gp_advice)),
	};
	g_array_set_clear_func(derived->headroom, clear_headroom);
	g_array_set_clear_func(derived->advice, clear_advice);
	return derived;
}

bool gp_derive(struct gp_report *report, struct gp_derived_options *options, GError **error)
{
	struct gp_samples *samples = usable_samples(report->timeline);
	struct gp_dictionary *dictionary = NULL;
	struct gp_derived *derived;

	if (samples || options->expressions || options->catalogues) {
		options->catalogue = options->catalogue ?: gp_catalogue_load(NULL, error);
		if (!options->catalogue) {
			gp_samples_free(samples);
			return false;
		}
		dictionary = dictionary_for(options->catalogue, samples);
	}
	derived = empty_derived(report, options);
	report->derived = derived;
	derived->samples = samples;
	derived->variables = gp_variables_new(report, options, samples, dictionary);
	if (samples)
		derived->gpu = dictionary->gpu ?
				       dictionary->gpu->name :
				       gp_variables_keep(derived->variables,
							 g_strdup_printf("GPU 0x%x", samples->id));

	if (!gp_derive_series(derived, error) || !gp_derive_advice(derived, error))
		return false;
	gp_derive_headroom(derived);
	if (samples)
		qualify_counters(derived, report);
	return true;
}

void gp_derived_free(struct gp_derived *derived)
{
	if (!derived)
		return;
	g_ptr_array_unref(derived->series);
	g_ptr_array_unref(derived->counters);
	g_array_unref(derived->headroom);
	g_array_unref(derived->advice);
	gp_variables_free(derived->variables);
	g_free(derived);
}
