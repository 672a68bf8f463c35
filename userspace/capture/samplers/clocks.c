// SPDX-License-Identifier: GPL-2.0
#include "capture/samplers/clocks.h"

#include <stdint.h>
#include <stdlib.h>

#include "capture/files.h"
#include "util/array.h"

/* So that a note fits in a marker. The highest are kept. */
#define MAX_STEPS 80
/* No GPU runs at 10 GHz, and later Exynos drivers count in kHz. */
#define MAX_MHZ 10000
#define INTEL_STEP_MHZ 50
#define XE_FREQ "device/tile0/gt0/freq0/"

static int compare_steps(const void *a, const void *b)
{
	return GP_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static uint64_t khz_from_hz(const char *text)
{
	return g_ascii_strtoull(text ?: "", NULL, 10) / 1000;
}

static uint64_t khz_from_mhz(const char *text)
{
	uint64_t number = g_ascii_strtoull(text ?: "", NULL, 10);

	return number < MAX_MHZ ? number * 1000 : number;
}

/* A word or row that starts with no number, such as a table's header, is no step. */
static void add_note(GArray *notes, const char *device, char **words, const char *now,
		     uint64_t (*to_khz)(const char *))
{
	g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(int64_t));
	struct gp_note_clocks note = { g_intern_string(gp_basename(device)), steps, to_khz(now) };

	gp_array_for_each(struct gp_note_clocks, other, notes)
		if (other->dev == note.dev)
			return;
	for (; *words; words++) {
		uint64_t khz = to_khz(*words);

		if (khz && !g_array_binary_search(steps, &khz, compare_steps, NULL))
			g_array_sort(g_array_append_val(steps, khz), compare_steps);
	}
	if (steps->len > MAX_STEPS)
		g_array_remove_range(steps, 0, steps->len - MAX_STEPS);
	if (steps->len && g_array_ref(steps))
		g_array_append_val(notes, note);
}

static void clear_note(void *note)
{
	g_array_unref(((struct gp_note_clocks *)note)->steps_khz);
}

/* Memory buses have devfreq too. */
static gboolean is_gpu(const char *device)
{
	g_auto(GStrv) nodes = gp_glob("%s/{drm,misc/mali*}", device);

	return *nodes || g_regex_match_simple("gpu|mali|g3d", gp_basename(device), G_REGEX_RAW, 0);
}

/* Intel's clocks run at any multiple of a step between their ends. The module reads them. */
static void add_intel(GArray *notes, const char *dir, const char *lowest, const char *highest)
{
	g_autofree char *link = g_build_filename(dir, "device", NULL);
	g_autofree char *low = gp_read_file(dir, lowest), *high = gp_read_file(dir, highest);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *device = realpath(link, NULL);
	g_auto(GStrv) steps = NULL;

	if (!device || !low || !high)
		return;
	for (int mhz = MIN(atoi(high), MAX_MHZ); mhz >= MAX(atoi(low), 1); mhz -= INTEL_STEP_MHZ) {
		g_autofree char *step = g_strdup_printf("%d", mhz);

		g_strv_builder_add(builder, step);
	}
	steps = g_strv_builder_end(builder);
	add_note(notes, device, steps, NULL, khz_from_mhz);
}

GArray *gp_clock_notes(const char *sysfs)
{
	g_auto(GStrv) governed = gp_glob("%s/class/devfreq/*", sysfs);
	g_auto(GStrv)
		tables = gp_glob("%s/{bus/platform/devices,devices/platform}/*/asv_table", sysfs);
	g_auto(GStrv) cards = gp_glob("%s/class/drm/card{[0-9],[0-9][0-9]}", sysfs);
	GArray *notes = g_array_new(FALSE, FALSE, sizeof(struct gp_note_clocks));

	g_array_set_clear_func(notes, clear_note);
	for (char **dir = governed; *dir; dir++) {
		g_autofree char *link = g_build_filename(*dir, "device", NULL);
		g_autofree char *device = realpath(link, NULL);
		g_autofree char *list = gp_read_file(*dir, "available_frequencies");
		g_autofree char *now = gp_read_file(*dir, "cur_freq");
		g_auto(GStrv) words = g_strsplit(list ?: "", " ", -1);

		if (device && is_gpu(device))
			add_note(notes, device, words, now, khz_from_hz);
	}
	for (char **table = tables; *table; table++) {
		g_autofree char *device = g_path_get_dirname(*table);
		g_autofree char *now = gp_read_file(device, "clock");
		g_auto(GStrv) rows = gp_read_lines(*table, NULL);

		if (rows[0] && g_str_has_prefix(rows[0], "GPU"))
			add_note(notes, device, rows, now, khz_from_mhz);
	}
	for (char **card = cards; *card; card++) {
		add_intel(notes, *card, "gt_RPn_freq_mhz", "gt_RP0_freq_mhz");
		add_intel(notes, *card, XE_FREQ "rpn_freq", XE_FREQ "rp0_freq");
	}
	return notes;
}
