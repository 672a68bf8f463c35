// SPDX-License-Identifier: GPL-2.0
/*
 * A change is a ratio of two noisy means, so its interval is Fieller's. The two sides may differ
 * in their noise, so the degrees of freedom are Welch's.
 */

#include <math.h>

#include "analysis/compare/change.h"

void gp_tally_add(struct gp_tally *tally, double value)
{
	double distance = value - tally->mean;

	tally->mean += distance / ++tally->count;
	tally->squares += distance * (value - tally->mean);
}

/* The 97.5th percentile of Student's t, as a series in 1/@freedom. It is right to 0.5%. */
static double student(double freedom)
{
	static const double terms[] = { 1.406, 1.58953, 2.55585, 2.82250, 2.37227, 1.95996 };
	double t = 0;

	for (size_t i = 0; i < sizeof(terms) / sizeof(*terms); i++)
		t = t / freedom + terms[i];
	return t;
}

/* The variance of a side's mean. A single run is taken to be as noisy as those of @other. */
static double variance(struct gp_tally tally, struct gp_tally other)
{
	struct gp_tally known = tally.count > 1 ? tally : other;

	return known.squares / (known.count - 1) / tally.count;
}

static double freedom(struct gp_tally before, struct gp_tally after)
{
	double a = variance(after, before), b = variance(before, after);

	if (before.count == 1 || after.count == 1 || !(a + b > 0))
		return before.count + after.count - 2;
	return (a + b) * (a + b) / (a * a / (after.count - 1) + b * b / (before.count - 1));
}

/* The ratios r for which (a - rb)^2 <= noise_a + r^2 noise_b, around a / b. */
static void bound_ratio(struct gp_change *change, double a, double noise_a, double b,
			double noise_b)
{
	double square = b * b - noise_b, constant = a * a - noise_a;
	double root = sqrt(fmax(0, a * a * noise_b + noise_a * square));

	if (square > 0) {
		change->low_pct = 100 * ((a * b - root) / square - 1);
		change->high_pct = 100 * ((a * b + root) / square - 1);
		return;
	}
	/* b could be 0, so the ratio has no upper bound. */
	change->low_pct = a > 0 && constant > 0 ? 100 * (constant / (a * b + root) - 1) : -INFINITY;
	change->high_pct = INFINITY;
}

struct gp_change gp_change_between(struct gp_tally before, struct gp_tally after)
{
	struct gp_change change = { NAN, NAN, NAN };
	double a = after.mean, b = before.mean, t, noise_a, noise_b;
	/* Saved JSON has twelve digits. */
	bool same = fabs(a - b) <= 1e-11 * fabs(b);

	if (!before.count || !after.count || isnan(a) || isnan(b))
		return change;
	if (same || b > 0)
		change.pct = same ? 0 : 100 * (a - b) / b;
	change.tested = before.count + after.count > 2;
	if (!change.tested)
		return change;

	t = student(freedom(before, after));
	noise_a = t * t * variance(after, before);
	noise_b = t * t * variance(before, after);
	change.clear = !same && (a - b) * (a - b) > noise_a + noise_b;
	if (!(noise_a + noise_b > 0))
		change.low_pct = change.high_pct = change.pct;
	else if (b > 0)
		bound_ratio(&change, a, noise_a, b, noise_b);
	return change;
}
