// SPDX-License-Identifier: GPL-2.0
/* Cycles, time at each clock, and throttling. */

#include <stdlib.h>

#include "analysis/steps.h"

static double cycles_in(int64_t ns, uint32_t khz)
{
	return (double)ns * khz / 1e6;
}

/* The step in force at a time; the first step stands for the time before it too. */
static const struct gp_clock_step *step_at(const struct gp_device_report *device, int64_t time_ns)
{
	const struct gp_clock_step *step = (void *)device->clock_steps->data;

	for (size_t count = device->clock_steps->len; count > 1; count -= count / 2) {
		if (step[count / 2].time_ns <= time_ns)
			step += count / 2;
	}
	return step;
}

static int64_t step_end_ns(const struct gp_device_report *device, const struct gp_clock_step *step)
{
	const GArray *steps = device->clock_steps;

	return step < &g_array_index(steps, struct gp_clock_step, steps->len - 1) ?
		       step[1].time_ns :
		       INT64_MAX;
}

double gp_clock_cycles(const struct gp_device_report *device, int64_t from_ns, int64_t to_ns)
{
	const struct gp_clock_step *first, *last;

	if (!device->clock_steps->len)
		return NAN;
	first = step_at(device, from_ns);
	if (to_ns <= step_end_ns(device, first))
		return cycles_in(to_ns - from_ns, first->khz);
	last = step_at(device, to_ns);
	return last->cycles + cycles_in(to_ns - last->time_ns, last->khz) - first->cycles -
	       cycles_in(from_ns - first->time_ns, first->khz);
}

double gp_run_cycles(const struct gp_report *report, const struct gp_run *run, int64_t from_ns,
		     int64_t to_ns)
{
	const struct gp_device_report *device =
		&report->devices[report->engines[run->engine].device];
	double share;

	if (from_ns == to_ns)
		return 0;
	if (!run->cycles)
		return gp_clock_cycles(device, from_ns, to_ns);
	if (from_ns == run->start_ns && to_ns == run->end_ns)
		return run->cycles;

	share = gp_ratio(gp_clock_cycles(device, from_ns, to_ns),
			 gp_clock_cycles(device, run->start_ns, run->end_ns));
	if (isnan(share))
		share = gp_ratio(to_ns - from_ns, run->end_ns - run->start_ns);
	return run->cycles * share;
}

static int compare_clock_times(const void *a, const void *b)
{
	const struct gp_clock_time *x = a, *y = b;

	return GP_COMPARE(x->khz, y->khz);
}

void gp_clock_add_busy(struct gp_device_report *device, int64_t from_ns, int64_t to_ns)
{
	const struct gp_clock_step *step;

	device->active_cycles += gp_clock_cycles(device, from_ns, to_ns);
	if (!device->clock_times->len)
		return;
	step = step_at(device, from_ns);
	for (from_ns = MAX(from_ns, step->time_ns); from_ns < to_ns; step++) {
		struct gp_clock_time key = { .khz = step->khz }, *time;
		int64_t end_ns = MIN(to_ns, step_end_ns(device, step));

		time = bsearch(&key, device->clock_times->data, device->clock_times->len,
			       sizeof(key), compare_clock_times);
		if (time)
			time->busy_ns += end_ns - from_ns;
		from_ns = end_ns;
	}
}

static int64_t time_in_window(const struct gp_report *report, int64_t from_ns, int64_t to_ns)
{
	from_ns = MAX(from_ns, report->start_ns);
	to_ns = MIN(to_ns, report->end_ns);
	return to_ns > from_ns ? to_ns - from_ns : 0;
}

static void add_step(struct gp_device_report *device, const struct gp_clock_sample *sample)
{
	struct gp_clock_step step = { .time_ns = sample->time_ns, .khz = sample->khz };
	GArray *steps = device->clock_steps;

	if (steps->len) {
		struct gp_clock_step *last = &g_array_index(steps, struct gp_clock_step,
							    steps->len - 1);

		if (last->khz == step.khz)
			return;
		step.cycles = last->cycles + cycles_in(step.time_ns - last->time_ns, last->khz);
	}
	g_array_append_val(steps, step);
}

static void sum_clock_times(const struct gp_report *report, struct gp_device_report *device)
{
	g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(struct gp_clock_time));
	struct gp_clock_time *last = NULL;
	double known_ns = 0, cycles = 0;

	gp_array_for_each(const struct gp_clock_step, step, device->clock_steps) {
		struct gp_clock_time time = {
			.khz = step->khz,
			.time_ns = time_in_window(report, step->time_ns, step_end_ns(device, step)),
		};

		if (time.time_ns)
			g_array_append_val(times, time);
		known_ns += time.time_ns;
		cycles += cycles_in(time.time_ns, time.khz);
	}
	device->mean_khz = 1e6 * gp_ratio(cycles, known_ns);

	g_array_sort(times, compare_clock_times);
	gp_array_for_each(const struct gp_clock_time, time, times) {
		if (last && last->khz == time->khz) {
			last->time_ns += time->time_ns;
			continue;
		}
		g_array_append_vals(device->clock_times, time, 1);
		last = &g_array_index(device->clock_times, struct gp_clock_time,
				      device->clock_times->len - 1);
	}
}

struct ceiling {
	uint32_t highest_khz; /* in the whole recording, or the device's top step */
	uint32_t khz;
	int64_t since_ns;
};

static void end_ceiling(const struct gp_report *report, struct gp_device_report *device,
			const struct ceiling *ceiling, int64_t end_ns)
{
	int64_t ns = time_in_window(report, ceiling->since_ns, end_ns);

	if (!ns || !ceiling->khz || ceiling->khz >= ceiling->highest_khz)
		return;
	device->throttled_ns += ns;
	device->lowest_ceiling_khz = MIN(device->lowest_ceiling_khz ?: UINT32_MAX, ceiling->khz);
}

void gp_read_clocks(struct gp_report *report)
{
	g_autofree struct ceiling *ceilings = g_new0(struct ceiling, report->n_devices);
	const GArray *samples = report->timeline->clock_samples;

	gp_array_for_each(const struct gp_clock_sample, sample, samples) {
		struct gp_device_report *device = &report->devices[sample->device];
		uint32_t *highest_khz = &ceilings[sample->device].highest_khz;

		if (sample->khz)
			add_step(device, sample);
		device->top_khz = MAX(device->top_khz, sample->top_khz);
		*highest_khz = MAX(*highest_khz, MAX(sample->top_khz, sample->max_khz));
	}
	gp_array_for_each(const struct gp_clock_sample, sample, samples) {
		struct ceiling *ceiling = &ceilings[sample->device];

		if (!sample->max_khz)
			continue;
		end_ceiling(report, &report->devices[sample->device], ceiling, sample->time_ns);
		ceiling->khz = sample->max_khz;
		ceiling->since_ns = sample->time_ns;
	}
	for (size_t i = 0; i < report->n_devices; i++) {
		struct gp_device_report *device = &report->devices[i];

		end_ceiling(report, device, &ceilings[i], INT64_MAX);
		sum_clock_times(report, device);
		device->active_cycles = device->clock_steps->len ? 0 : NAN;
	}
}
