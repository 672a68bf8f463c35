// SPDX-License-Identifier: GPL-2.0
/* The i915 PMU's own figures, from the running totals that gpuprof-record notes. */

#include "analysis/steps.h"

struct reading {
	int64_t time_ns;
	double value;
};

/* A running total, and its values where its readings enter and leave the window. */
struct total {
	unsigned int readings;
	bool entered;
	struct reading last, from, to;
};

static struct reading interpolate(struct reading a, struct reading b, int64_t time_ns)
{
	double share = gp_ratio(time_ns - a.time_ns, b.time_ns - a.time_ns);

	return (struct reading){ time_ns, a.value + (b.value - a.value) * share };
}

static void add_reading(const struct gp_report *report, struct total *total,
			const struct gp_pmu_sample *sample)
{
	struct reading now = { sample->time_ns, sample->value };
	int64_t from_ns = MAX(total->last.time_ns, report->start_ns);
	int64_t to_ns = MIN(now.time_ns, report->end_ns);

	if (total->readings++ && from_ns < to_ns) {
		if (!total->entered)
			total->from = interpolate(total->last, now, from_ns);
		total->to = interpolate(total->last, now, to_ns);
		total->entered = true;
	}
	total->last = now;
}

static double per_ns(const struct total *total)
{
	if (total->to.value < total->from.value)
		return NAN;
	return gp_ratio(total->to.value - total->from.value,
			total->to.time_ns - total->from.time_ns);
}

/* As a share of the engine's width, like its own busy time. */
static double load(const struct gp_engine_report *engine, const struct total *instances)
{
	double sum = 0;
	unsigned int count = 0;

	for (const struct total *total = instances; total < instances + GPUPROF_MAX_WIDTH;
	     total++) {
		sum += total->readings ? per_ns(total) : 0;
		count += !!total->readings;
	}
	/* With fewer, some have jobs on an engine of their own, which the PMU cannot tell apart. */
	return count && count >= engine->width ? sum / engine->width : NAN;
}

void gp_read_pmu(struct gp_report *report)
{
	g_autofree struct total(*totals)[GP_PMU_TOTAL_AWAKE_NS + 1][GPUPROF_MAX_WIDTH] =
		g_malloc0_n(MAX(report->n_engines, report->n_devices), sizeof(*totals));

	gp_array_for_each(const struct gp_pmu_sample, sample, report->timeline->pmu_samples)
		add_reading(report, &totals[sample->of][sample->total][sample->instance], sample);
	for (size_t i = 0; i < report->n_engines; i++) {
		report->engines[i].pmu_busy_pct = 100 * load(&report->engines[i],
							     totals[i][GP_PMU_TOTAL_BUSY_NS]);
		report->engines[i].pmu_sema_pct = 100 * load(&report->engines[i],
							     totals[i][GP_PMU_TOTAL_SEMA_NS]);
	}
	/* The cycles are counted only while the GPU is awake. */
	for (size_t i = 0; i < report->n_devices; i++) {
		const struct total *awake = totals[i][GP_PMU_TOTAL_AWAKE_NS];

		report->devices[i].pmu_mean_khz =
			1e12 * gp_ratio(per_ns(totals[i][GP_PMU_TOTAL_MEGACYCLES]),
					awake->readings ? per_ns(awake) : 1);
	}
}
