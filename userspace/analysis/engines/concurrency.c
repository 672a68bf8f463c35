// SPDX-License-Identifier: GPL-2.0
/*
 * Which engines of a device were busy together. Runs come in order of their start, so from the
 * latest start on, each engine is busy up to one point in time and idle after it.
 */

#include "common/rings.h"
#include "analysis/steps.h"

/* With more engines than this, pairs that never overlap are left out. */
#define ALL_PAIRS_ENGINES 32

struct member {
	unsigned int engine;
	unsigned int slot; /* in its sweep */
	int64_t until_ns;
	int64_t busy_ns; /* with at least one run */
};

struct sweep {
	struct gp_device_report *device;
	struct member **members;
	unsigned int n_members;
	struct member **busy; /* the last to finish first */
	unsigned int n_busy;
	int64_t now_ns;
	int64_t *overlap_ns; /* n_members x n_members */
};

static void pass_time(struct sweep *sweep, int64_t to_ns)
{
	g_array_index(sweep->device->concurrency_ns, int64_t, sweep->n_busy) += to_ns -
										sweep->now_ns;
	sweep->now_ns = to_ns;
}

static void advance(struct sweep *sweep, int64_t to_ns)
{
	for (; sweep->n_busy && sweep->busy[sweep->n_busy - 1]->until_ns <= to_ns; sweep->n_busy--)
		pass_time(sweep, sweep->busy[sweep->n_busy - 1]->until_ns);
	pass_time(sweep, to_ns);
}

static void add_run(struct sweep *sweep, struct member *member, int64_t from_ns, int64_t to_ns)
{
	int64_t *overlap_ns = &sweep->overlap_ns[(size_t)member->slot * sweep->n_members];
	int64_t idle_from_ns;
	unsigned int at;

	advance(sweep, from_ns);
	from_ns = MAX(from_ns, member->until_ns);
	if (from_ns >= to_ns)
		return;

	idle_from_ns = sweep->n_busy ? sweep->busy[0]->until_ns : from_ns;
	if (idle_from_ns < to_ns) {
		sweep->device->busy_ns += to_ns - idle_from_ns;
		gp_clock_add_busy(sweep->device, idle_from_ns, to_ns);
	}

	/* Those that finish after this engine's earlier runs come before it in the list. */
	for (at = 0; at < sweep->n_busy && sweep->busy[at] != member; at++)
		overlap_ns[sweep->busy[at]->slot] += MIN(to_ns, sweep->busy[at]->until_ns) -
						     from_ns;
	if (at == sweep->n_busy)
		sweep->n_busy++;
	for (; at && sweep->busy[at - 1]->until_ns < to_ns; at--)
		sweep->busy[at] = sweep->busy[at - 1];
	sweep->busy[at] = member;
	member->until_ns = to_ns;
	member->busy_ns += to_ns - from_ns;
}

static bool is_class_of(const struct gp_engine_report *class, const struct gp_engine_report *other)
{
	return (class->width > 1 || !class->width_known) &&
	       gpuprof_engine_is_instance(other->name, class->name);
}

static void add_pair(const struct gp_report *report, struct sweep *sweep, const struct member *a,
		     const struct member *b)
{
	const struct gp_engine_report *x = &report->engines[a->engine];
	const struct gp_engine_report *y = &report->engines[b->engine];
	size_t n = sweep->n_members;
	struct gp_pair pair = { .a = a->engine, .b = b->engine };

	pair.overlap_ns = sweep->overlap_ns[a->slot * n + b->slot] +
			  sweep->overlap_ns[b->slot * n + a->slot];
	pair.union_ns = a->busy_ns - pair.overlap_ns + b->busy_ns;
	pair.union_pct = 100 * gp_ratio(pair.overlap_ns, pair.union_ns);
	if ((pair.overlap_ns || n <= ALL_PAIRS_ENGINES) && !is_class_of(x, y) && !is_class_of(y, x))
		g_array_append_val(sweep->device->pairs, pair);
}

static void start_sweep(struct gp_report *report, unsigned int device, struct sweep *sweep,
			struct member *members)
{
	bool activity_only = report->devices[device].used;

	for (size_t i = 0; i < report->n_engines; i++) {
		if (report->engines[i].device == device && report->engines[i].used)
			activity_only &= report->engines[i].activity;
	}
	*sweep = (struct sweep){ .device = &report->devices[device], .now_ns = report->start_ns };
	sweep->device->activity_only = activity_only;
	sweep->members = g_new(struct member *, report->n_engines);

	for (size_t i = 0; i < report->n_engines; i++) {
		const struct gp_engine_report *engine = &report->engines[i];

		if (engine->device != device || !engine->used || engine->activity != activity_only)
			continue;
		members[i] = (struct member){ i, sweep->n_members, report->start_ns };
		sweep->members[sweep->n_members++] = &members[i];
	}
	sweep->busy = g_new(struct member *, sweep->n_members);
	sweep->overlap_ns = g_new0(int64_t, (size_t)sweep->n_members * sweep->n_members);
	g_array_set_size(sweep->device->concurrency_ns, sweep->n_members + 1);
}

static void finish_sweep(const struct gp_report *report, struct sweep *sweep)
{
	struct gp_device_report *device = sweep->device;

	advance(sweep, report->end_ns);
	if (device->activity_only) {
		g_array_set_size(device->concurrency_ns, 0);
	} else {
		g_array_index(device->concurrency_ns, int64_t, 0) -= report->blind_ns;
		for (unsigned int n = 2; n <= sweep->n_members; n++)
			device->overlap_ns += g_array_index(device->concurrency_ns, int64_t, n);
		for (unsigned int a = 0; a < sweep->n_members; a++)
			for (unsigned int b = a + 1; b < sweep->n_members; b++)
				add_pair(report, sweep, sweep->members[a], sweep->members[b]);
	}
	g_free(sweep->members);
	g_free(sweep->busy);
	g_free(sweep->overlap_ns);
}

void gp_sweep_devices(struct gp_report *report)
{
	g_autofree struct member *members = g_new0(struct member, report->n_engines);
	g_autofree struct sweep *sweeps = g_new(struct sweep, report->n_devices);

	for (size_t i = 0; i < report->n_devices; i++)
		start_sweep(report, i, &sweeps[i], members);

	gp_array_for_each(const struct gp_run, run, report->timeline->runs) {
		const struct gp_engine_report *engine = &report->engines[run->engine];
		int64_t from_ns, to_ns;

		if (gp_run_clip(report, run, &from_ns, &to_ns) &&
		    engine->activity == report->devices[engine->device].activity_only)
			add_run(&sweeps[engine->device], &members[run->engine], from_ns, to_ns);
	}

	for (size_t i = 0; i < report->n_devices; i++)
		finish_sweep(report, &sweeps[i]);
}
