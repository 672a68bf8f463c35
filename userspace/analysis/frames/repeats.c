// SPDX-License-Identifier: GPL-2.0
/*
 * A program with N jobs a frame has even intervals between every Nth job's end. But so has any
 * program for a large N, as its intervals average out. So the unevenness that is allowed is a share
 * of the interval from one job to the next, and does not grow with N.
 */

#include "analysis/frames/repeats.h"

#include "analysis/stats.h"

#define MAX_JOBS 16 /* in a frame */
#define MIN_PERIODS 5
#define SAMPLES 1024
#define UNEVENNESS 0.25
/* Fewer jobs a frame are preferred unless more fit this much better. */
#define BETTER 3
#define NOISE 0.02
#define SHORTEST_FRAME_NS 1e6

struct fit {
	double period_ns;
	double spread_ns; /* four in five periods are this close to the median */
};

static struct fit fit_every(const int64_t *ends_ns, size_t count, size_t jobs)
{
	size_t step = count / SAMPLES + 1, samples = 0;
	float values_ns[SAMPLES];
	struct fit fit;

	for (size_t i = 0; samples < SAMPLES; i += step) {
		/* The samples must not keep to one job of the frame. */
		size_t at = i + (step > 1 ? samples % (MAX_JOBS + 1) : 0);

		if (at + jobs >= count)
			break;
		values_ns[samples++] = ends_ns[at + jobs] - ends_ns[at];
	}
	fit.period_ns = gp_select_rank(values_ns, samples, samples / 2);
	for (size_t i = 0; i < samples; i++)
		values_ns[i] = fabs(values_ns[i] - fit.period_ns);
	fit.spread_ns = gp_select_rank(values_ns, samples, samples * 4 / 5);
	return fit;
}

/* A frame's last job is the one with the longest time to the next. */
static size_t find_phase(const int64_t *ends_ns, size_t count, size_t jobs)
{
	double sums_ns[MAX_JOBS] = {};
	size_t phase = 0;

	for (size_t i = 0; i < MIN((count - 1) / jobs, SAMPLES) * jobs; i++)
		sums_ns[i % jobs] += ends_ns[i + 1] - ends_ns[i];
	for (size_t i = 1; i < jobs; i++)
		phase = sums_ns[i] > sums_ns[phase] ? i : phase;
	return phase;
}

bool gp_keep_repeating(int64_t *ends_ns, size_t *count)
{
	size_t most = MIN(MAX_JOBS, (*count - 1) / MIN_PERIODS), jobs = 1, kept = 0;
	struct fit fits[MAX_JOBS + 1] = {};
	double best_ns = INFINITY;

	if (*count <= MIN_PERIODS)
		return false;
	for (size_t i = 1; i <= most; i++) {
		fits[i] = fit_every(ends_ns, *count, i);
		best_ns = MIN(best_ns, fits[i].spread_ns);
	}
	while (jobs < most &&
	       fits[jobs].spread_ns > BETTER * best_ns + NOISE * fits[jobs].period_ns / jobs)
		jobs++;
	if (fits[jobs].spread_ns > UNEVENNESS * fits[jobs].period_ns / jobs ||
	    fits[jobs].period_ns < SHORTEST_FRAME_NS)
		return false;
	for (size_t i = find_phase(ends_ns, *count, jobs); i < *count; i += jobs)
		ends_ns[kept++] = ends_ns[i];
	*count = kept;
	return true;
}
