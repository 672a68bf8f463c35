// SPDX-License-Identifier: GPL-2.0
/* The samplers for kbase and panfrost, on a fake driver, to the notes that they write. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "capture/samplers/sampler.h"
#include "format/notes.h"
#include "tests/lib/fake_mali.h"
#include "util/array.h"

/* Core 1 of the first group is missing, and the second group has two cores. */
static const struct fake_gpu t628 = { 0x0620, 0x3d, 0x11, 1, "C-CCTL-FCC--TL--" };
static const struct fake_gpu g71 = { 0x6000, 0x133, 0x1, 2, "FTLLCC--CC--C" };

static const struct {
	enum fake_driver driver;
	const char *interface;
	const struct fake_gpu *gpu;
} rigs[] = {
	{ FAKE_KBASE_UK, "vinstr", &t628 },	      { FAKE_KBASE_UK, "vinstr", &g71 },
	{ FAKE_KBASE_VINSTR, "vinstr", &t628 },	      { FAKE_KBASE_VINSTR, "vinstr", &g71 },
	{ FAKE_PANFROST, "panfrost", &t628 },	      { FAKE_PANFROST, "panfrost", &g71 },
	{ FAKE_KBASE_KINSTR, "kinstr_prfcnt", &g71 },
};

static struct fake_mali mali;

/* In place of the C library's: no request of this program reaches a device. */
int ioctl(int fd, unsigned long request, ...)
{
	va_list args;
	int result;

	va_start(args, request);
	result = fake_mali_ioctl(&mali, request, va_arg(args, void *));
	va_end(args);
	if (result < 0)
		errno = -result;
	return MAX(result, -1);
}

static struct gp_sampler *open_sampler(const char *counters, GError **error)
{
	struct gp_sampler_options options = { counters, 0.1, .device = "/dev/null" };

	return gp_sampler_open(&options, error);
}

/* What the notes of one recording add up to. */
struct totals {
	struct gp_note gpu, name;
	unsigned int count, dropped;
	uint64_t sums[GP_BLOCKS][GP_BLOCK_WORDS];
};

static struct totals *read_markers(int fd)
{
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
	struct totals *samples = g_new0(struct totals, 1);
	g_autofree char *text = NULL;
	char *rest, *line;

	assert_true(g_file_get_contents(path, &text, NULL, NULL));
	for (rest = text; *(line = strsep(&rest, "\n"));) {
		struct gp_note note, *kept;

		assert_in_range(strlen(line), 1, 1000);
		assert_true(gp_note_parse(&note, line, strlen(line)));
		if (note.kind != GP_NOTE_COUNTERS) {
			kept = note.kind == GP_NOTE_GPU ? &samples->gpu : &samples->name;
			gp_note_clear(kept);
			*kept = note;
			continue;
		}
		assert_int_equal(note.counters.end_ns, 0);
		samples->dropped += note.counters.dropped;
		samples->count += !note.counters.dropped &&
				  note.counters.part == note.counters.parts;
		gp_array_for_each(struct gp_counter_value, value, note.counters.values)
			samples->sums[value->at.block][value->at.offset] += value->count;
		gp_note_clear(&note);
	}
	return samples;
}

static void free_totals(struct totals *samples)
{
	gp_note_clear(&samples->gpu);
	gp_note_clear(&samples->name);
	g_free(samples);
}

/* Samples, as for a kernel before 3.17, until the fifth request or one that was fatal. */
static struct totals *record(const char *counters, GError **error)
{
	struct gp_sampler *sampler = open_sampler(counters, error);
	int fd = memfd_create("trace_marker", 0);
	struct totals *samples;

	assert_non_null(sampler);
	assert_true(gp_sampler_start(sampler, fd, false, error));
	while (g_atomic_int_get(&mali.requests) < (mali.fatal_dump ?: 5))
		g_usleep(100);
	assert_int_equal(gp_sampler_stop(sampler, error), !mali.fatal_dump);
	gp_sampler_close(sampler);
	samples = read_markers(fd);
	close(fd);
	return samples;
}

/* Returns how many counters were recorded. */
static unsigned int check_sums(const struct totals *samples)
{
	unsigned int counters = 0;

	gp_for_each_location(at) {
		uint64_t want = 0;

		if (!samples->gpu.gpu.selection.has[at.block][at.offset])
			continue;
		for (unsigned int nth = 0; mali.gpu.layout[nth]; nth++)
			if (mali.gpu.layout[nth] == "FTLC"[at.block])
				want += fake_count(nth, at.offset);
		assert_int_equal(samples->sums[at.block][at.offset], want * (mali.dumps - 1));
		counters++;
	}
	return counters;
}

static void every_counter_is_summed_over_the_blocks_that_exist(void **state)
{
	for (size_t i = 0; i < G_N_ELEMENTS(rigs); i++) {
		struct totals *samples;

		mali = (struct fake_mali){ rigs[i].driver, *rigs[i].gpu };
		samples = record("all", NULL);
		assert_string_equal(samples->gpu.gpu.interface, rigs[i].interface);
		assert_int_equal(samples->gpu.gpu.id, mali.gpu.id);
		assert_int_equal(samples->gpu.gpu.cores, 5);
		assert_int_equal(samples->gpu.gpu.l2_slices, 2);
		assert_int_equal(samples->gpu.gpu.bus_bytes, 16);
		assert_int_equal(samples->dropped, 0);
		assert_in_range(check_sums(samples), 150, 240);
		free_totals(samples);
	}
}

static void counters_are_chosen_by_name_or_place(void **state)
{
	for (size_t i = 0; i < G_N_ELEMENTS(rigs); i++) {
		struct totals *samples;

		mali = (struct fake_mali){ rigs[i].driver, *rigs[i].gpu };
		samples = record("frag_quads_rast, GPU_ACTIVE,l2:0x3f tiler : 9", NULL);
		assert_int_equal(check_sums(samples), 4);
		assert_true(samples->gpu.gpu.selection
				    .has[GP_BLOCK_CORE][rigs[i].gpu == &g71 ? 11 : 14]);
		assert_true(samples->gpu.gpu.selection.has[GP_BLOCK_FE][6]);
		free_totals(samples);
	}
}

static void a_t628_has_frag_cycles_rast(void **state)
{
	struct totals *samples;

	mali = (struct fake_mali){ FAKE_KBASE_UK, t628 };
	samples = record("FRAG_CYCLES_RAST", NULL);
	assert_int_equal(check_sums(samples), 1);
	assert_string_equal(g_array_index(samples->name.counter_name.names, struct gp_counter_name,
					  0)
				    .name,
			    "FRAG_CYCLES_RAST");
	free_totals(samples);
}

static void an_overflow_drops_its_sample_alone(void **state)
{
	for (size_t i = 0; i < G_N_ELEMENTS(rigs); i++) {
		struct totals *samples;

		mali = (struct fake_mali){ rigs[i].driver, *rigs[i].gpu, .bad_dump = 3 };
		samples = record("GPU_ACTIVE", NULL);
		assert_int_equal(samples->dropped, 1);
		assert_int_equal(samples->count, mali.dumps - 2);
		free_totals(samples);
	}
}

/* kbase goes on counting; a dump that panfrost gave up on may have cleared the counters. */
static void a_busy_driver_is_asked_again(void **state)
{
	for (size_t i = 0; i < G_N_ELEMENTS(rigs); i++) {
		struct totals *samples;

		mali = (struct fake_mali){ rigs[i].driver, *rigs[i].gpu, .busy_dump = 3 };
		samples = record("GPU_ACTIVE", NULL);
		assert_int_equal(samples->dropped, mali.driver == FAKE_PANFROST);
		assert_int_equal(samples->count, mali.dumps - 1);
		free_totals(samples);
	}
}

static void samples_outlive_a_driver_that_fails(void **state)
{
	for (size_t i = 0; i < G_N_ELEMENTS(rigs); i++) {
		g_autoptr(GError) error = NULL;
		struct totals *samples;

		mali = (struct fake_mali){ rigs[i].driver, *rigs[i].gpu, .fatal_dump = 4 };
		samples = record("GPU_ACTIVE", &error);
		assert_non_null(strstr(error->message, "cannot dump the counters"));
		assert_int_equal(samples->count, 2);
		check_sums(samples);
		free_totals(samples);
	}
}

static void refused(struct fake_mali setting, const char *counters, const char *cause)
{
	g_autoptr(GError) error = NULL;

	mali = setting;
	assert_null(open_sampler(counters, &error));
	if (!strstr(error->message, cause))
		fail_msg("'%s' lacks '%s'", error->message, cause);
}

static void refusals_name_their_cause(void **state)
{
	struct fake_gpu odd = g71;

	odd.layout = "FTLC";
	refused((struct fake_mali){ FAKE_PANFROST, g71, ENOSYS }, "all", "unstable_ioctls");
	refused((struct fake_mali){ FAKE_PANFROST, g71, EBUSY }, "all", "another program");
	refused((struct fake_mali){ FAKE_PANFROST, g71 }, "core:64", "reads only 64 words");
	refused((struct fake_mali){ FAKE_PANFROST, g71 }, "GPU_ACTVE", "did you mean GPU_ACTIVE");
	refused((struct fake_mali){ FAKE_PANFROST, g71 }, ",", "names no counter");
	refused((struct fake_mali){ FAKE_KBASE_VINSTR, odd }, "all", "this GPU's layout");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_counter_is_summed_over_the_blocks_that_exist),
		cmocka_unit_test(counters_are_chosen_by_name_or_place),
		cmocka_unit_test(a_t628_has_frag_cycles_rast),
		cmocka_unit_test(an_overflow_drops_its_sample_alone),
		cmocka_unit_test(a_busy_driver_is_asked_again),
		cmocka_unit_test(samples_outlive_a_driver_that_fails),
		cmocka_unit_test(refusals_name_their_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
