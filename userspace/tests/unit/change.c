// SPDX-License-Identifier: GPL-2.0
/* The interval of a change, against known values and in seeded simulations of noisy runs. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <math.h>

#include "analysis/compare/change.h"

#define TRIES 4000
#define GATE_PCT (-2)

static struct gp_tally tally_of(const double *values, size_t count)
{
	struct gp_tally tally = {};

	for (size_t i = 0; i < count; i++)
		gp_tally_add(&tally, values[i]);
	return tally;
}

#define TALLY(...) \
	tally_of((double[]){ __VA_ARGS__ }, sizeof((double[]){ __VA_ARGS__ }) / sizeof(double))

static struct gp_tally noisy(GRand *rand, size_t runs, double mean, double noise)
{
	struct gp_tally tally = {};

	while (runs--) {
		double normal = sqrt(-2 * log(1 - g_rand_double(rand))) *
				cos(2 * M_PI * g_rand_double(rand));

		gp_tally_add(&tally, mean * (1 + noise * normal));
	}
	return tally;
}

static double alarms_pct(double true_pct)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);
	int alarms = 0;

	for (int i = 0; i < TRIES; i++) {
		struct gp_tally before = noisy(rand, 5, 100, 0.05);

		alarms += gp_change_between(before, noisy(rand, 5, 100 + true_pct, 0.05)).high_pct <
			  GATE_PCT;
	}
	print_message("# a true change of %g%% fails the gate %.2f%% of the time\n", true_pct,
		      100.0 * alarms / TRIES);
	return 100.0 * alarms / TRIES;
}

static void gate_ignores_noise_and_catches_losses(void **state)
{
	assert_true(alarms_pct(0) <= 5);
	assert_true(alarms_pct(GATE_PCT) <= 5);
	assert_true(alarms_pct(-15) >= 90);
}

static void interval_holds_the_truth(void **state)
{
	static const size_t runs[][2] = { { 5, 5 }, { 3, 3 }, { 3, 10 }, { 8, 1 }, { 1, 8 } };
	g_autoptr(GRand) rand = g_rand_new_with_seed(2);

	for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
		int held = 0;

		for (int j = 0; j < TRIES; j++) {
			struct gp_tally before = noisy(rand, runs[i][0], 100, 0.05);
			struct gp_change change =
				gp_change_between(before, noisy(rand, runs[i][1], 90, 0.05));

			held += change.low_pct <= -10 && change.high_pct >= -10;
			assert_true(change.clear == (change.low_pct > 0 || change.high_pct < 0));
		}
		assert_in_range(100 * held / TRIES, 92, 97);
	}
}

static void exact_baseline_gives_students_interval(void **state)
{
	struct gp_change change = gp_change_between(TALLY(100, 100), TALLY(89, 90, 91));

	assert_float_equal(change.pct, -10, 1e-6);
	assert_float_equal(change.high_pct, -10 + 4.303 / sqrt(3), 0.01);
}

static void single_runs_have_no_interval(void **state)
{
	struct gp_change change = gp_change_between(TALLY(50), TALLY(40));

	assert_float_equal(change.pct, -20, 1e-6);
	assert_true(!change.tested && isnan(change.low_pct));
}

static void counts_near_zero(void **state)
{
	struct gp_change change = gp_change_between(TALLY(0, 1, 0), TALLY(50, 52, 48));

	assert_true(change.clear && change.low_pct > 1000 && isinf(change.high_pct));
	change = gp_change_between(TALLY(0, 0), TALLY(5, 5));
	assert_true(change.clear && isnan(change.pct));
	change = gp_change_between(TALLY(0, 0), TALLY(0, 0));
	assert_true(!change.clear && change.pct == 0 && change.high_pct == 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(gate_ignores_noise_and_catches_losses),
		cmocka_unit_test(interval_holds_the_truth),
		cmocka_unit_test(exact_baseline_gives_students_interval),
		cmocka_unit_test(single_runs_have_no_interval),
		cmocka_unit_test(counts_near_zero),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
