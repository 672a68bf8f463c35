/* SPDX-License-Identifier: GPL-2.0 */
/* Builds a timeline by hand, for tests of analysis. Times are in milliseconds. */
#ifndef GP_TESTS_SCENE_H
#define GP_TESTS_SCENE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "analysis/report.h"

#define MS(ms) llround((ms)*1e6)

/* cmocka's own comparison goes through float, and lets a NAN pass. */
static inline void check_near(const char *name, double got, double want, const char *file, int line)
{
	if (isnan(want) ? isnan(got) : fabs(got - want) <= 1e-6 * fabs(want))
		return;
	print_error("%s is %.12g, not %.12g\n", name, got, want);
	_fail(file, line);
}

#define assert_near(got, want) check_near(#got, got, want, __FILE__, __LINE__)

struct scene {
	struct gp_timeline *timeline;
	struct gp_report_options options;
	struct gp_report *report;
	GError *error;
};

#define scene_test(name) cmocka_unit_test_setup_teardown(name, scene_setup, scene_teardown)

int scene_setup(void **state);
int scene_teardown(void **state);

/* These return the index of what they add. */
unsigned int scene_device(struct scene *scene, const char *name);
unsigned int scene_engine(struct scene *scene, const char *name, unsigned int width);
unsigned int scene_thread(struct scene *scene, int32_t tgid, int32_t pid, const char *comm);
unsigned int scene_stream(struct scene *scene, const char *source, int32_t tgid, const char *label);

/* The results may be changed until the next is added. */
struct gp_run *scene_run(struct scene *scene, unsigned int engine, unsigned int thread,
			 double queued_ms, double start_ms, double end_ms);
struct gp_mark *scene_mark(struct scene *scene, unsigned int stream, unsigned int thread,
			   double ms);

void scene_clock(struct scene *scene, double ms, uint32_t mhz, uint32_t max_mhz, uint32_t top_mhz);
/* Of the first engine or device. */
void scene_pmu(struct scene *scene, double ms, enum gp_pmu_total total, uint64_t value);
void scene_program(struct scene *scene, int32_t tgid);

/* NULL, with scene->error, on failure. May be called again, with other options. */
const struct gp_report *scene_report(struct scene *scene);

const struct gp_stream_report *scene_stream_report(const struct scene *scene, unsigned int index);
bool scene_warns(const struct scene *scene, const char *kind);

#endif
