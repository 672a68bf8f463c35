// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "common/rings.h"

/* Checks a ring against "ENGINE KIND WIDTH ORDER[ estimate]: ROLE". */
static void assert_ring(const struct gpuprof_ring *ring, const char *want)
{
	static const char *const kinds[] = { "engine", "queue", "cpu" };
	static const char *const orders[] = { "fifo", "context", "implied", "none" };
	g_autofree char *got = g_strdup_printf("%s %s %u %s%s: %s", ring->engine, kinds[ring->kind],
					       ring->width, orders[ring->order],
					       ring->estimate ? " estimate" : "",
					       ring->role ?: "-");

	assert_string_equal(got, want);
}

/* The copy has no terminator, so that the sanitizer sees a read past the name. */
static struct gpuprof_ring scheduler(const char *driver, const char *name)
{
	g_autofree char *bare = g_malloc(strlen(name) ?: 1);
	struct gpuprof_ring ring;

	memcpy(bare, name, strlen(name));
	gpuprof_ring_of_scheduler(driver, bare, strlen(name), &ring);
	return ring;
}

static void each_driver_s_schedulers(void **state)
{
	static const char *const rows[][3] = {
		{ "amdgpu", "gfx_0.0.0", "gfx_0.0.0 engine 1 fifo: graphics" },
		{ "amdgpu", "gfx_0.1.0", "gfx_0.0.0 engine 1 context estimate: graphics" },
		{ "amdgpu", "gfx_high", "gfx_low engine 1 context estimate: graphics" },
		{ "amdgpu", "comp_1.2.0", "comp_1.2.0 engine 1 fifo: compute" },
		{ "amdgpu", "vcn_dec_0", "vcn_dec_0 engine 1 fifo: video" },
		{ "xe", "rcs17", "rcs queue 1 context estimate: render" },
		{ "xe", "vecs65000", "vecs queue 0 context estimate: video enhance" },
		{ "xe", "gsccs2", "gsccs queue 1 context estimate: security" },
		{ "panfrost", "pan_js", "pan_js engine 0 context estimate: all job slots" },
		{ "panfrost", "fragment", "js0 engine 1 fifo: fragment" },
		{ "panfrost", "vertex-tiler", "js1 engine 1 fifo: vertex, tiler, compute" },
		{ "lima", "pp", "pp engine 1 fifo: fragment" },
		{ "panthor", "panthor-queue", "panthor queue 0 context estimate: all queues" },
		{ "panthor", "panthor-queue-31337-120-7",
		  "panthor queue 0 context estimate: all queues" },
		{ "msm_dpu", "ring0", "ring0 engine 1 fifo: graphics" },
		{ "adreno", "ring2", "ring0 engine 1 context estimate: graphics" },
		{ "v3d", "v3d_render", "v3d_render engine 1 fifo: fragment" },
		{ "nouveau", "nouveau_sched",
		  "nouveau_sched queue 0 context estimate: all queues" },
		{ "powervr", "pvr-queue", "pvr-queue queue 0 context estimate: all queues" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		struct gpuprof_ring in_module = scheduler(rows[i][0], rows[i][1]);
		struct gpuprof_ring in_recording = scheduler("", rows[i][1]);
		struct gpuprof_ring shown;

		assert_ring(&in_module, rows[i][2]);
		assert_ring(&in_recording, rows[i][2]);
		gpuprof_ring_of_engine(in_module.engine, &shown);
		assert_string_equal(shown.role, in_module.role);
		assert_int_equal(shown.ends_frames, in_module.ends_frames);
		assert_int_equal(shown.intel_class, in_module.intel_class);
	}
}

static void work_of_the_cpu(void **state)
{
	static const char *const names[] = { "panthor-vm-bind", "msm-vm-bind", "v3d_cpu",
					     "v3d_cache_clean" };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		assert_int_equal(scheduler("", names[i]).kind, GPUPROF_RING_CPU);
	assert_true(scheduler("", "nouveau_sched").cpu_jobs);
	assert_false(scheduler("", "ccs3").cpu_jobs);
}

static void an_unknown_scheduler_may_finish_out_of_order(void **state)
{
	static const char *const rows[][3] = {
		{ "", "asahi_sched", "asahi_sched engine 1 context: -" },
		{ "", "gfxish", "gfxish engine 1 context: -" },
		{ "", "rcs", "rcs engine 1 context: -" },
		{ "", "", " engine 1 context: -" },
		{ "", "a-name-that-is-far-too-long",
		  "a-name-that-is-far-too- engine 1 context: -" },
		{ "npu", "ring1", "ring1 engine 1 context: -" },
		{ "npu", "rcs1", "rcs1 engine 1 context: -" },
		{ "npu", "fragment", "fragment engine 1 context: -" },
		{ "etnaviv-gpu", "130000.gpu", "130000.gpu engine 1 fifo: -" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		struct gpuprof_ring ring = scheduler(rows[i][0], rows[i][1]);

		assert_ring(&ring, rows[i][2]);
	}
}

static void engines_by_their_shown_names(void **state)
{
	static const char *const rows[][2] = {
		{ "vcs1", "vcs1 engine 1 implied: video" },
		{ "vcs'2", "vcs'2 engine 1 implied: video" },
		{ "vcs", "vcs engine 0 context estimate: video" },
		{ "other0", "other0 engine 1 implied: security" },
		{ "other", "other engine 1 context: -" },
		{ "v1x2", "v1x2 engine 2 implied estimate: video" },
		{ "v5x4", "v5x4 engine 4 implied estimate: compute" },
		{ "v9x2", "v9x2 engine 1 context: -" },
		{ "js2", "js2 engine 1 fifo: compute" },
		{ "pp7", "pp7 engine 1 fifo: fragment" },
		{ "gpu", "gpu engine 1 context: -" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		struct gpuprof_ring ring;

		gpuprof_ring_of_engine(rows[i][0], &ring);
		assert_ring(&ring, rows[i][1]);
	}
	assert_true(gpuprof_engine_is_instance("vcs1", "v1x2"));
	assert_true(gpuprof_engine_is_instance("vcs1", "vcs"));
	assert_false(gpuprof_engine_is_instance("vecs0", "v1x2"));
	assert_false(gpuprof_engine_is_instance("vcs", "vcs"));
}

static void engines_by_number(void **state)
{
	assert_string_equal(gpuprof_intel_class_name(1), "vcs");
	assert_string_equal(gpuprof_intel_class_name(gpuprof_intel_class_of_uapi(1)), "bcs");
	assert_string_equal(gpuprof_intel_class_name(gpuprof_intel_class_of_uapi(4)), "ccs");
	assert_null(gpuprof_intel_class_name(gpuprof_intel_class_of_uapi(1ULL << 32)));
	assert_string_equal(gpuprof_mali_slot_name(2), "js2");
	assert_null(gpuprof_mali_slot_name(3));
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_driver_s_schedulers),
		cmocka_unit_test(work_of_the_cpu),
		cmocka_unit_test(an_unknown_scheduler_may_finish_out_of_order),
		cmocka_unit_test(engines_by_their_shown_names),
		cmocka_unit_test(engines_by_number),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
