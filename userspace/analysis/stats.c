// SPDX-License-Identifier: GPL-2.0
#include "analysis/stats.h"

/* Hoare's selection: puts the value of @rank in its place, with nothing smaller after it. */
static float select_rank(float *values, ssize_t low, ssize_t high, ssize_t rank)
{
	while (low < high) {
		float pivot = values[low + g_random_int() % (size_t)(high - low + 1)];
		ssize_t left = low, right = high;

		while (left <= right) {
			while (values[left] < pivot)
				left++;
			while (values[right] > pivot)
				right--;
			if (left <= right) {
				float value = values[left];

				values[left++] = values[right];
				values[right--] = value;
			}
		}
		if (right < rank)
			low = left;
		if (rank < left)
			high = right;
	}
	return values[rank];
}

float gp_select_rank(float *values, size_t count, size_t rank)
{
	return select_rank(values, 0, count - 1, rank);
}

/* Asked for in rising order, each need only look above @from, the rank of the one before. */
static double percentile(struct gp_durations *samples, unsigned int per_mille, size_t *from)
{
	size_t rank = ((uint64_t)samples->count * per_mille + 999) / 1000 - 1;
	double ns = select_rank(samples->values_ns, *from, samples->count - 1, rank);

	*from = rank;
	return ns == (float)samples->max_ns ? samples->max_ns : ns;
}

struct gp_stats gp_durations_finish(struct gp_durations *samples)
{
	struct gp_stats stats = { NAN, NAN, NAN, NAN, NAN, NAN };
	size_t from = 0;

	if (samples->count) {
		stats.mean_ns = samples->sum_ns / samples->count;
		stats.max_ns = samples->max_ns;
	}
	if (samples->count && samples->values_ns) {
		stats.p50_ns = percentile(samples, 500, &from);
		stats.p90_ns = percentile(samples, 900, &from);
		stats.p99_ns = percentile(samples, 990, &from);
		stats.p999_ns = percentile(samples, 999, &from);
	}
	g_clear_pointer(&samples->values_ns, g_free);
	return stats;
}
