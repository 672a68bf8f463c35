// SPDX-License-Identifier: GPL-2.0
#include "capture/samplers/pmu_log.h"

#include <math.h>

#include "capture/tracefs/events.h"
#include "util/pairs.h"
#include "capture/files.h"
#include "util/array.h"
#include "util/error.h"
#include "util/i915_pmu.h"

#define INTERVAL_NS 100000000

/* The lines of the module's debugfs files at one time. */
struct totals {
	char **engines;
	char **clocks;
};

struct gp_pmu_log {
	struct gp_tracing *tracing;
	struct gp_i915_pmu *pmu;
	int64_t start_ns;
	struct totals first;
	struct totals last;
};

static struct totals read_totals(void)
{
	return (struct totals){ gp_read_lines(GP_MODULE_DEBUGFS, "engines"),
				gp_read_lines(GP_MODULE_DEBUGFS, "clocks") };
}

static void write_sample(struct gp_pmu_log *log)
{
	gp_array_for_each(struct gp_pmu_counter, counter, log->pmu->counters) {
		const struct gp_pmu_counter *sema =
			gp_i915_pmu_find(log->pmu, counter->dev, counter->engine, GP_PMU_SEMA_NS);
		struct gp_note_pmu pmu = { counter->dev,   counter->engine, 0,
					   GP_NOTE_ABSENT, GP_NOTE_ABSENT,  GP_NOTE_ABSENT,
					   GP_NOTE_ABSENT };

		*(counter->engine ? &pmu.busy_ns : &pmu.megacycles) = counter->value;
		if (sema)
			pmu.sema_ns = sema->value;
		if (counter->kind != GP_PMU_SEMA_NS)
			gp_tracing_note(log->tracing, GP_NOTE_PMU, .pmu = pmu);
	}
}

struct gp_pmu_log *gp_pmu_log_start(struct gp_tracing *tracing)
{
	g_autoptr(GError) error = NULL;
	struct gp_i915_pmu *pmu = gp_i915_pmu_open(GP_PMU_SYSFS, &error);
	struct gp_pmu_log *log;

	if (error)
		gp_message("%s", error->message);
	if (!pmu)
		return NULL;
	log = g_new(struct gp_pmu_log, 1);
	*log = (struct gp_pmu_log){ tracing, pmu, pmu->read_ns };
	write_sample(log);
	log->first = read_totals();
	return log;
}

void gp_pmu_log_poll(struct gp_pmu_log *log)
{
	if (!log || gp_now_ns() - log->pmu->read_ns < INTERVAL_NS)
		return;
	gp_i915_pmu_read(log->pmu);
	write_sample(log);
}

void gp_pmu_log_stop(struct gp_pmu_log *log)
{
	if (!log)
		return;
	gp_i915_pmu_read(log->pmu);
	write_sample(log);
	log->last = read_totals();
}

/* The sum of @key, or of @key times @factor, over the lines about what @counter counts. */
static double sum(char **lines, const struct gp_pmu_counter *counter, const char *key,
		  const char *factor)
{
	double total = 0;

	for (; *lines; lines++) {
		g_autofree char *dev = gp_pairs_text(*lines, "dev");
		g_autofree char *engine = gp_pairs_text(*lines, "engine");

		if (!g_strcmp0(dev, counter->dev) && !g_strcmp0(engine, counter->engine))
			total += (double)gp_pairs_number(*lines, key) *
				 (factor ? gp_pairs_number(*lines, factor) : 1);
	}
	return total;
}

/* NAN if the module does not know that engine or clock, or was reset meanwhile. */
static double own_figure(const struct gp_pmu_log *log, const struct gp_pmu_counter *counter,
			 double span_ns)
{
	char **first = counter->engine ? log->first.engines : log->first.clocks;
	char **last = counter->engine ? log->last.engines : log->last.clocks;

	if (!*last || !sum(last, counter, "now_ns", NULL) ||
	    (*first && gp_pairs_number(*first, "epoch") != gp_pairs_number(*last, "epoch")))
		return NAN;
	if (counter->engine)
		return (sum(last, counter, "busy_ns", NULL) -
			sum(first, counter, "busy_ns", NULL)) /
		       span_ns * 100;
	return (sum(last, counter, "time_ns", "khz") - sum(first, counter, "time_ns", "khz")) /
	       (sum(last, counter, "time_ns", NULL) - sum(first, counter, "time_ns", NULL)) / 1000;
}

void gp_pmu_log_print(const struct gp_pmu_log *log)
{
	if (!log)
		return;
	gp_array_for_each(struct gp_pmu_counter, counter, log->pmu->counters) {
		double span_ns = log->pmu->read_ns - log->start_ns;
		double own = own_figure(log, counter, span_ns);
		const char *unit = counter->engine ? "%" : " MHz";
		g_autofree char *beside = isfinite(own) ? g_strdup_printf("%.1f%s", own, unit) :
							  g_strdup("unknown");

		if (counter->kind != GP_PMU_SEMA_NS)
			gp_message("%s %s%s: i915 PMU %.1f%s, gpuprof %s", counter->dev,
				   counter->engine ?: "clock", counter->engine ? " busy" : "",
				   counter->value / span_ns * (counter->engine ? 100 : 1e9), unit,
				   beside);
	}
}

void gp_pmu_log_free(struct gp_pmu_log *log)
{
	if (!log)
		return;
	gp_i915_pmu_close(log->pmu);
	g_strfreev(log->first.engines);
	g_strfreev(log->first.clocks);
	g_strfreev(log->last.engines);
	g_strfreev(log->last.clocks);
	g_free(log);
}
