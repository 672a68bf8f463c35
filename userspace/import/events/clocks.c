// SPDX-License-Identifier: GPL-2.0
/* Clock changes from drivers' events, and the clocks and PMU totals that the recorder notes. */

#include "format/notes.h"
#include "import/events/fields.h"
#include "util/array.h"

enum {
	VALUE,
	DEVICE,
	KGSL_VALUE
};

static const struct gp_field intel_fields[] = { [VALUE] = { "freq", GP_NUMBER, "new_freq" }, {} };
static const struct gp_field power_fields[] = {
	[VALUE] = { "state" },
	[DEVICE] = { "gpu_id" },
	[KGSL_VALUE] = { "gpu_freq" },
	{},
};

static const struct gp_field devfreq_fields[] = {
	[VALUE] = { "freq" },
	[DEVICE] = { "dev_name", GP_WORD },
	{},
};

static void add(struct gp_builder *builder, const struct gp_event *event, uint64_t khz,
		const char *dev, enum gp_clock_origin origin)
{
	gp_build_named_clock(builder, dev, origin, event->time_ns, MIN(khz, UINT32_MAX));
}

static void on_intel(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	add(builder, event, event->field[VALUE].number * 1000, "card0", GP_CLOCK_OF_GPU);
}

/* Despite its name, gpu_id numbers the clocks of one GPU. The first is that of its job slots. */
static void on_power(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	if (event->field[DEVICE].number)
		return;
	/* kgsl has an event of the same name. */
	if (gp_event_has(event, KGSL_VALUE))
		add(builder, event, event->field[KGSL_VALUE].number, "kgsl-3d0", GP_CLOCK_OF_GPU);
	else if (gp_event_has(event, VALUE))
		add(builder, event, event->field[VALUE].number, "mali0", GP_CLOCK_OF_GPU);
}

static void on_devfreq(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	g_autofree char *name = gp_text_dup(event->field[DEVICE].text);
	/* Memory buses use devfreq too, some of them with "gpubw" for a name. */
	bool gpu = (strstr(name, "gpu") && !strstr(name, "gpubw")) || strstr(name, "mali");

	add(builder, event, event->field[VALUE].number / 1000, name,
	    gpu ? GP_CLOCK_OF_GPU : GP_CLOCK_OF_ANY);
}

/* gpuprof-record notes the clock at the start, since one that never changes has no event. */
static void note_clocks(struct gp_builder *builder, const struct gp_event *event,
			const struct gp_note_clocks *note)
{
	if (note->khz > 0)
		add(builder, event, note->khz, note->dev ?: "", GP_CLOCK_NOTED);
	gp_array_for_each(const int64_t, khz, note->steps_khz)
		if (*khz > 0 && *khz <= UINT32_MAX)
			gp_build_row(builder, gp_build_timeline(builder)->clock_levels,
				     &(struct gp_clock_level){ g_strdup(note->dev ?: ""), *khz },
				     "clock steps");
}

static void note_pmu(struct gp_builder *builder, const struct gp_event *event,
		     const struct gp_note_pmu *note)
{
	const int64_t values[] = {
		[GP_PMU_TOTAL_BUSY_NS] = note->engine ? note->busy_ns : GP_NOTE_ABSENT,
		[GP_PMU_TOTAL_SEMA_NS] = note->engine ? note->sema_ns : GP_NOTE_ABSENT,
		[GP_PMU_TOTAL_MEGACYCLES] = note->gt ? GP_NOTE_ABSENT : note->megacycles,
		[GP_PMU_TOTAL_AWAKE_NS] = note->gt ? GP_NOTE_ABSENT : note->awake_ns,
	};

	for (size_t i = 0; note->dev && i < G_N_ELEMENTS(values); i++)
		if (values[i] >= 0)
			gp_build_pmu(builder, note->dev,
				     i < GP_PMU_TOTAL_MEGACYCLES ? note->engine : NULL,
				     &(struct gp_pmu_sample){ event->time_ns, values[i],
							      .total = i });
}

static void on_marker(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_note note;

	if (!gp_marker_note(event, "clocks", &note) && !gp_marker_note(event, "pmu", &note))
		return;
	gp_build_timeline(builder)->recorded = true;
	if (note.kind == GP_NOTE_CLOCKS)
		note_clocks(builder, event, &note.clocks);
	else if (note.kind == GP_NOTE_PMU)
		note_pmu(builder, event, &note.pmu);
	gp_note_clear(&note);
}

const struct gp_decoder gp_clock_decoder = {
	.handlers =
		(const struct gp_handler[]){
			GP_MARKER_HANDLERS(on_marker),
			{ "intel_gpu_freq_change", on_intel, intel_fields, GP_BIT(VALUE) },
			{ "gpu_frequency", on_power, power_fields },
			{ "devfreq_frequency", on_devfreq, devfreq_fields,
			  GP_BIT(VALUE) | GP_BIT(DEVICE) },
			{ "devfreq_monitor", on_devfreq, devfreq_fields,
			  GP_BIT(VALUE) | GP_BIT(DEVICE) },
			{},
		},
};
