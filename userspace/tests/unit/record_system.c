// SPDX-License-Identifier: GPL-2.0
/* What gpuprof-record reads from the machine: settings, sysfs and ELF files. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <dlfcn.h>
#include <unistd.h>

#include "capture/uprobes/arguments.h"
#include "capture/samplers/clocks.h"
#include "capture/uprobes/libraries.h"
#include "capture/procfs.h"
#include "capture/settings.h"
#include "capture/trigger.h"
#include "capture/module.h"
#include "capture/uprobes/dispatch.h"
#include "util/i915_pmu.h"
#include "util/array.h"

static void settings_in_every_form(void **state)
{
	static const char *const files[] = {
		"[record]\nenable = 0\nbuffer_size = 8M\noutput = my run.dat\nscope = process\n",
		"\xef\xbb\xbf; mine\r\n\r\n Enable=OFF \r\nBuffer-Size=8 MiB # each\r\n"
		"OUTPUT = \"my run.dat\" ; here\r\nScope=Process",
		"[config]\nPerf Profiler Enable=0\nPerf Profiler Buffer Size=8388608\n"
		"Enable VEBOX=7\nPerf Profiler Output File Name=my run.dat\n"
		"Perf Profiler Multi Process Support=0\n\n[report]\nPerf Profiler Enable=1\n",
		"[KEY]\n\t0x00000001\n\tUFKEY_INTERNAL\\LibVa\n"
		"\t\t[VALUE]\n\t\t\tPerf Profiler Enable\n\t\t\t4\n\t\t\t0\n"
		"\t\t[VALUE]\n\t\t\tEnable VEBOX\n\t\t\t4\n\t\t\t7\n"
		"\t\t[VALUE]\n\t\t\tPerf Profiler Buffer Size\n\t\t\t4\n\t\t\t0x800000\n"
		"\t\t[VALUE]\n\t\t\tPerf Profiler Output File Name\n\t\t\t1\n\t\t\tmy run.dat\n"
		"\t\t[VALUE]\n\t\t\tPerf Profiler Multi Process Support\n\t\t\t4\n\t\t\t0\n",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		struct gp_settings settings = {};

		assert_true(gp_settings_parse(&settings, "f", files[i], strlen(files[i]), NULL));
		assert_true(settings.disabled);
		assert_true(settings.program_only);
		assert_int_equal(settings.buffer_bytes, 8 << 20);
		assert_string_equal(settings.output, "my run.dat");
		gp_settings_clear(&settings);
	}
}

static void bad_settings_name_file_and_key(void **state)
{
	static const char *const cases[][2] = {
		{ "enable = 2", "f: enable: '2'" },
		{ "scope = children", "f: scope: 'children'" },
		{ "buffer_size = -1", "f: buffer_size: '-1'" },
		{ "buffer_size = 1.000.000", "f: buffer_size: '1.000.000'" },
		{ "buffer_size = 5G", "f: buffer_size: '5G'" },
		{ "buffer_size = 100", "f: buffer_size: '100'" },
		{ "output =", "f: output: the file name is empty" },
		{ "ouptut = x", "f: ouptut: no such setting" },
		{ "[config]\nPerf Profiler Enable=maybe", "f: Perf Profiler Enable: 'maybe'" },
		{ "[VALUE]\nPerf Profiler Buffer Size\n4\nbig",
		  "f: Perf Profiler Buffer Size: 'big'" },
		{ "[VALUE]\nPerf Profiler Enable\n4\n[VALUE]", "f: Perf Profiler Enable: a line" },
		{ "enable: 1", "enable: 1" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct gp_settings settings = {};
		g_autoptr(GError) error = NULL;

		assert_false(gp_settings_parse(&settings, "f", cases[i][0], strlen(cases[i][0]),
					       &error));
		if (!strstr(error->message, cases[i][1]))
			fail_msg("'%s' lacks '%s'", error->message, cases[i][1]);
		gp_settings_clear(&settings);
	}
}

static void clock_steps_and_unseen_work_from_sysfs(void **state)
{
	static const char script[] =
		"mkdir -p class/devfreq/a class/devfreq/bus soc/ff9a0000.gpu soc/dmc &&\n"
		"ln -s ../../../soc/ff9a0000.gpu class/devfreq/a/device &&\n"
		"ln -s ../../../soc/dmc class/devfreq/bus/device &&\n"
		"echo 800000000 200000000 297000000 >class/devfreq/a/available_frequencies &&\n"
		"echo 297000000 >class/devfreq/a/cur_freq &&\n"
		"echo 933000000 >class/devfreq/bus/available_frequencies &&\n"
		"mkdir -p class/drm/card0 bus/pci/drivers/nvidia/0000:01:00.0 class/kfd/kfd/proc/42 &&\n"
		"touch bus/pci/drivers/nvidia/0000:01:00.0/vendor &&\n"
		"ln -s ../../../soc/dmc class/drm/card0/device &&\n"
		"echo 300 >class/drm/card0/gt_RPn_freq_mhz && echo 400 >class/drm/card0/gt_RP0_freq_mhz &&\n"
		"for d in bus/platform/devices/11800000.mali devices/platform/11800000.mali; do\n"
		"mkdir -p $d; printf 'GPU, vol, min, max, down_stay, mif, int, cpu\n"
		"546, 1000000,  98, 100, 1, 825000, 400000, 1300000\n"
		" 160,  900000,   0,  90, 1, 413000, 200000,       0\\n' >$d/asv_table; done";
	g_autofree char *sysfs = g_dir_make_tmp(NULL, NULL);
	static const char *const make[] = { "/bin/sh", "-c", script, NULL };
	const char *const remove[] = { "/bin/rm", "-r", sysfs, NULL };
	g_autoptr(GString) joined = g_string_new(NULL);
	g_autoptr(GArray) notes = NULL, unseen = NULL;

	g_spawn_sync(sysfs, (char **)make, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL);
	notes = gp_clock_notes(sysfs);
	unseen = gp_unseen_work(sysfs, NULL);
	g_spawn_sync(NULL, (char **)remove, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL);
	gp_array_for_each(struct gp_note_clocks, clocks, notes) {
		g_autofree char *line =
			gp_note_format(&(struct gp_note){ GP_NOTE_CLOCKS, .clocks = *clocks });

		g_string_append(joined, line + strlen(GP_NOTE_PREFIX));
	}
	assert_string_equal(joined->str,
			    "clocks dev=ff9a0000.gpu steps_khz=200000,297000,800000 khz=297000\n"
			    "clocks dev=11800000.mali steps_khz=160000,546000\n"
			    "clocks dev=dmc steps_khz=300000,350000,400000\n");
	assert_int_equal(unseen->len, 2);
	assert_string_equal(g_array_index(unseen, struct gp_note_unseen, 0).dev, "0000:01:00.0");
	assert_int_equal(g_array_index(unseen, struct gp_note_unseen, 1).tgid, 42);
}

static void a_symbol_is_where_the_loader_put_it(void **state)
{
	gp_autoclose struct gp_binary *binary = gp_binary_open("/proc/self/exe");
	g_autoptr(GArray) mappings = gp_proc_mappings(getpid());
	uint64_t offset = gp_binary_find(binary, "gp_binary_open"), mapped = 0;
	uintptr_t address = (uintptr_t)gp_binary_open;

	gp_array_for_each(struct gp_mapping, mapping, mappings)
		if (gp_mapping_holds(mapping, address))
			mapped = address - mapping->start + mapping->offset;
	assert_int_not_equal(offset, 0);
	assert_int_equal(offset, mapped);
	assert_true(gp_binary_starts_function(binary, offset));
	assert_false(gp_binary_starts_function(binary, offset + 1));
	/* It calls this one, but does not define it. */
	assert_int_equal(gp_binary_find(binary, "elf_begin"), 0);
	assert_null(gp_binary_open("/proc/self/status"));
}

static void arguments_follow_each_convention(void **state)
{
	static const struct {
		struct gp_binary binary;
		const char *second, *eighth_on_return;
	} cases[] = {
		{ { .machine = EM_X86_64, .word_size = 8 }, "%si", "+8(%sp)" },
		{ { .machine = EM_386, .word_size = 4 }, "+8(%sp)", "+28(%sp)" },
		{ { .machine = EM_ARM, .word_size = 4 }, "%r1", "+12(%sp)" },
		{ { .machine = EM_AARCH64, .word_size = 8 }, "%x1", "gone" },
		{ { .machine = EM_MIPS, .word_size = 4 }, "gone", "gone" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *second = gp_argument_location(&cases[i].binary, 2, false);
		g_autofree char *eighth = gp_argument_location(&cases[i].binary, 8, true);

		assert_string_equal(second ?: "gone", cases[i].second);
		assert_string_equal(eighth ?: "gone", cases[i].eighth_on_return);
	}
}

static void library_names_match_whole(void **state)
{
	static const char *const names[] = { "libva", "libEGL.so.1", NULL };

	assert_true(gp_library_is("/usr/lib/libva.so.2.1700.0", names));
	assert_true(gp_library_is("/usr/lib/libEGL.so.1 (deleted)", names));
	assert_false(gp_library_is("/usr/lib/libva-drm.so.2", names));
	assert_false(gp_library_is("/usr/lib/libEGL.so.10", names));
}

static void mesa_lists_its_swap_with_damage(void **state)
{
	void *mesa = dlopen("libEGL_mesa.so.0", RTLD_LAZY);
	g_autoptr(GArray) mappings = gp_proc_mappings(getpid());
	const struct gp_mapping *code = gp_mapping_at(mappings,
						      (uintptr_t)dlsym(mesa, "__egl_Main"));
	gp_autoclose struct gp_binary *binary = NULL;
	g_autoptr(GArray) found = NULL;

	assert_non_null(code);
	binary = gp_binary_open(code->name);
	found = gp_dispatch_named(getpid(), mappings, code, "eglSwapBuffersWithDamageKHR");
	assert_int_equal(found->len, 1);
	assert_true(gp_binary_starts_function(binary, g_array_index(found, uint64_t, 0) -
							      code->start + code->offset));
}

/* Whether the last of these frames, in ms, meets the condition. */
static bool fires(const char *condition, bool unusual, const int *lengths_ms)
{
	struct gp_paced_frame frame;
	struct gp_trigger trigger;
	struct gp_pace pace = {};

	assert_true(gp_trigger_parse(&trigger, condition, NULL));
	do {
		frame = (struct gp_paced_frame){ .length_ns = *lengths_ms * INT64_C(1000000) };
		gp_pace_add(&pace, &frame);
	} while (*++lengths_ms);
	return gp_trigger_fires(&trigger, &frame, unusual);
}

#define FRAMES(...) ((const int[]){ __VA_ARGS__, 0 })

static void triggers_judge_one_frame(void **state)
{
	assert_true(fires("frame_ms>100", false, FRAMES(101)));
	assert_false(fires("frame_ms>100", false, FRAMES(100)));
	assert_true(fires(" Frame_MS >= 100.0 ms", false, FRAMES(100)));
	assert_true(fires("fps<10", false, FRAMES(101)));
	assert_false(fires("fps<10", false, FRAMES(99)));
	assert_true(fires("late", false, FRAMES(16, 16, 17, 16, 33)));
	assert_false(fires("late", false, FRAMES(2, 2, 2, 2, 5)));
	assert_true(fires("frame_ms>100", true, FRAMES(16, 16, 16, 16, 500)));
	assert_false(fires("frame_ms>100", true, FRAMES(500, 500, 500, 500, 500)));
	assert_false(gp_trigger_parse(&(struct gp_trigger){}, "frame_ms>1,5", NULL));
}

static void pmu_engines_have_classes(void **state)
{
	assert_true(gp_i915_is_class_of("vcs", "vcs1"));
	assert_true(gp_i915_is_class_of("v1x2", "vcs0"));
	assert_false(gp_i915_is_class_of("vcs", "vecs0"));
	assert_false(gp_i915_is_class_of("vcs0", "vcs0"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(settings_in_every_form),
		cmocka_unit_test(bad_settings_name_file_and_key),
		cmocka_unit_test(clock_steps_and_unseen_work_from_sysfs),
		cmocka_unit_test(a_symbol_is_where_the_loader_put_it),
		cmocka_unit_test(arguments_follow_each_convention),
		cmocka_unit_test(library_names_match_whole),
		cmocka_unit_test(mesa_lists_its_swap_with_damage),
		cmocka_unit_test(triggers_judge_one_frame),
		cmocka_unit_test(pmu_engines_have_classes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
