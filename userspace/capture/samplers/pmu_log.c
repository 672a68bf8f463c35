// SPDX-License-Identifier: GPL-2.0
#include "capture/samplers/pmu_log.h"

#include <math.h>

#include "capture/module.h"
#include "util/pairs.h"
#include "capture/files.h"
#include "util/array.h"
#include "util/error.h"
#include "util/i915_pmu.h"

struct gp_pmu_log {
	struct gp_tracing *tracing;
	struct gp_i915_pmu *pmu;
	int64_t start_ns;
	char **first; /* the lines of the module's file "engines" at the start, */
	char **last; /* and at the end */
};

static int64_t value_of(const struct gp_pmu_log *log, const struct gp_pmu_counter *counter,
			enum gp_pmu_kind kind)
{
	const struct gp_pmu_counter *sibling = gp_i915_pmu_sibling(log->pmu, counter, kind);

	return sibling ? (int64_t)sibling->value : GP_NOTE_ABSENT;
}

static void write_sample(struct gp_pmu_log *log)
{
	gp_array_for_each(struct gp_pmu_counter, counter, log->pmu->counters)
		if (counter->kind == GP_PMU_BUSY_NS || counter->kind == GP_PMU_MEGACYCLES)
			gp_tracing_note(log->tracing, GP_NOTE_PMU,
					.pmu = { counter->dev, counter->engine, counter->gt,
						 value_of(log, counter, GP_PMU_BUSY_NS),
						 value_of(log, counter, GP_PMU_SEMA_NS),
						 value_of(log, counter, GP_PMU_MEGACYCLES),
						 value_of(log, counter, GP_PMU_AWAKE_NS) });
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
	log->first = gp_read_lines(GP_MODULE_DEBUGFS, "engines");
	return log;
}

void gp_pmu_log_poll(struct gp_pmu_log *log)
{
	if (!log)
		return;
	gp_i915_pmu_read(log->pmu);
	write_sample(log);
}

void gp_pmu_log_stop(struct gp_pmu_log *log)
{
	gp_pmu_log_poll(log);
	if (log)
		log->last = gp_read_lines(GP_MODULE_DEBUGFS, "engines");
}

/*
 * How long the module saw the engine of @counter held, as the PMU counts it. If it
 * has a line for that engine's class, the whole class's time, and its name in @class.
 */
static double held_ns(char **lines, const struct gp_pmu_counter *counter, char **class)
{
	double own_ns = NAN, class_ns = 0;
	g_autofree char *name = g_strndup(counter->engine, strcspn(counter->engine, "0123456789"));

	for (; *lines; lines++) {
		g_autofree char *dev = gp_pairs_text(*lines, "dev");
		g_autofree char *engine = gp_pairs_text(*lines, "engine");
		double ns = (double)gp_pairs_number(*lines, "busy_ns") +
			    (double)gp_pairs_number(*lines, "stalled_ns");
		bool is_class;

		if (!engine || g_strcmp0(dev, counter->dev))
			continue;
		is_class = gp_i915_is_class_of(engine, counter->engine);
		if (is_class && !*class)
			*class = g_strdup(name);
		if (is_class || gp_i915_is_class_of(name, engine))
			class_ns += ns;
		if (g_str_equal(engine, counter->engine))
			own_ns = ns;
	}
	return *class ? class_ns : own_ns;
}

static void print_engine(const struct gp_pmu_log *log, const struct gp_pmu_counter *counter)
{
	double span_ns = log->pmu->read_ns - log->start_ns, pmu_ns = 0, own_ns, before_ns;
	g_autofree char *class = NULL, *beside = NULL;
	unsigned int engines = 0;

	own_ns = held_ns(log->last, counter, &class);
	before_ns = held_ns(log->first, counter, &class);
	own_ns -= isnan(before_ns) ? 0 : before_ns;
	gp_array_for_each(const struct gp_pmu_counter, other, log->pmu->counters) {
		if (other != counter && !(class && other->kind == GP_PMU_BUSY_NS &&
					  g_str_equal(other->dev, counter->dev) &&
					  gp_i915_is_class_of(class, other->engine)))
			continue;
		/* A class has one line, at its first engine. */
		if (other < counter)
			return;
		pmu_ns += other->value;
		engines++;
	}
	/* The module may have been reset meanwhile. */
	if (!isnan(own_ns) && (!*log->first || gp_pairs_number(*log->first, "epoch") ==
						       gp_pairs_number(*log->last, "epoch")))
		beside = g_strdup_printf("%.1f%%", own_ns / span_ns / engines * 100);
	gp_message("%s %s busy: i915 PMU %.1f%%, gpuprof %s", counter->dev,
		   class ?: counter->engine, pmu_ns / span_ns / engines * 100, beside ?: "unknown");
}

void gp_pmu_log_print(const struct gp_pmu_log *log)
{
	if (!log)
		return;
	gp_array_for_each(const struct gp_pmu_counter, counter, log->pmu->counters) {
		int64_t awake_ns = value_of(log, counter, GP_PMU_AWAKE_NS);

		if (counter->kind == GP_PMU_BUSY_NS)
			print_engine(log, counter);
		else if (counter->kind == GP_PMU_MEGACYCLES && awake_ns > 0)
			gp_message("%s %sclock while awake: i915 PMU %.0f MHz", counter->dev,
				   counter->gt ? "media " : "", counter->value * 1e9 / awake_ns);
	}
}

void gp_pmu_log_free(struct gp_pmu_log *log)
{
	if (!log)
		return;
	gp_i915_pmu_close(log->pmu);
	g_strfreev(log->first);
	g_strfreev(log->last);
	g_free(log);
}
