// SPDX-License-Identifier: GPL-2.0
#include "capture/doctor.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "capture/files.h"
#include "capture/module.h"
#include "capture/procfs.h"
#include "capture/samplers/clocks.h"
#include "capture/tracefs/events.h"
#include "capture/uprobes/search.h"
#include "util/array.h"
#include "util/error.h"
#include "util/i915_pmu.h"
#include "util/text.h"

#define COLUMNS 100
#define PROBE_BUFFER_KB 8

#define WITHOUT_MODULE                                                                          \
	"Without the module there is no debugfs summary, gpuprof-top or cycle count, and most " \
	"atomic flips are unseen."

static void G_GNUC_PRINTF(3, 4) finding(bool good, const char *topic, const char *format, ...)
{
	g_autofree char *prefix = g_strdup_printf("%-3s  %-9s ", good ? "yes" : "no", topic);
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	gp_text_wrap(stdout, prefix, text, COLUMNS);
}

static const char *how_to_load(void)
{
	g_autofree char *lockdown = gp_read_file("/sys/kernel/security/lockdown", NULL);
	g_autofree char *enforce = gp_read_file("/sys/module/module/parameters/sig_enforce", NULL);
	g_autofree char *disabled = gp_read_file("/proc/sys/kernel/modules_disabled", NULL);

	if (!disabled || g_str_equal(disabled, "1"))
		return "This kernel loads no modules.";
	if ((lockdown && !strstr(lockdown, "[none]")) || !g_strcmp0(enforce, "Y"))
		return "This kernel loads only signed modules: sign gpuprof.ko and enrol the key, then run 'modprobe gpuprof'.";
	return "Run 'modprobe gpuprof' or 'insmod gpuprof.ko'.";
}

static char *describe_unseen(const struct gp_note_unseen *unseen)
{
	g_autofree char *where = unseen->dev ? g_strdup(unseen->dev) :
					       g_strdup_printf("process %d", (int)unseen->tgid);

	return g_strdup_printf("%s: gpuprof cannot see %s, so that GPU's load is unknown", where,
			       unseen->what);
}

void gp_doctor_warn(const char *root, bool use_module)
{
	g_autoptr(GArray) hidden = gp_unseen_work("/sys", GP_MODULE_DEBUGFS);
	g_auto(GStrv) limits = NULL;

	gp_array_for_each(struct gp_note_unseen, unseen, hidden) {
		g_autofree char *text = describe_unseen(unseen);

		gp_message("%s", text);
	}
	if (use_module) {
		if (gp_module_is_stopped())
			gp_message(
				"the module is stopped, so no job will be recorded: write 1 to " GP_MODULE_DEBUGFS
				"/enable");
		else if (!gp_module_times_jobs())
			gp_message("the module is attached to no GPU driver yet: see --doctor");
		return;
	}
	limits = gp_events_driver_limits(root);
	if (!gp_events_module_loaded(root))
		gp_message("the gpuprof module is not loaded. %s", how_to_load());
	if (!*limits) {
		gp_message("no GPU driver has events of its own here, so no job will be recorded");
		return;
	}
	gp_message("recording the driver's own events. " WITHOUT_MODULE);
	for (char **limit = limits; *limit; limit++)
		gp_message("%s", *limit);
}

static void check_gpus(void)
{
	g_auto(GStrv) nodes =
		gp_glob("/sys/class/{drm/card[0-9],drm/card[0-9][0-9],misc/mali*,kgsl/kgsl-3d*}");
	g_autoptr(GArray) hidden = gp_unseen_work("/sys", GP_MODULE_DEBUGFS);

	for (char **node = nodes; *node; node++) {
		g_autofree char *link = g_build_filename(*node, "device", NULL);
		g_autofree char *driver_link = g_build_filename(link, "driver", NULL);
		g_autofree char *device = realpath(link, NULL);
		g_autofree char *driver = realpath(driver_link, NULL);

		finding(true, "GPU", "%s: %s, driver %s", gp_basename(*node),
			gp_basename(device ?: "no device"), gp_basename(driver ?: "unknown"));
	}
	if (!*nodes)
		finding(false, "GPU",
			"There is no DRM, Mali or kgsl device. Load the GPU's driver.");
	gp_array_for_each(struct gp_note_unseen, unseen, hidden) {
		g_autofree char *text = describe_unseen(unseen);

		finding(false, "unseen", "%s.", text);
	}
	if (!hidden->len && !access("/sys/class/kfd/kfd", F_OK))
		finding(false, "unseen", "ROCm and HIP compute would not be seen. None runs now.");
}

static bool check_module(const char *root)
{
	g_auto(GStrv) backends = gp_read_lines(GP_MODULE_DEBUGFS, "backends");

	if (!gp_events_module_loaded(root)) {
		finding(false, "module", "gpuprof is not loaded. %s " WITHOUT_MODULE,
			how_to_load());
		return false;
	}
	if (gp_module_is_stopped())
		finding(false, "module",
			"gpuprof is stopped. Write 1 to " GP_MODULE_DEBUGFS "/enable.");
	else
		finding(true, "module", "gpuprof is loaded.");
	if (!*backends)
		finding(false, "debugfs",
			"The summary and gpuprof-top need it. Run 'mount -t debugfs none /sys/kernel/debug', and boot without debugfs=off or lockdown.");
	for (char **backend = backends; *backend; backend++)
		if (g_ascii_isalpha(**backend))
			finding(gp_backend_is_attached(*backend), "backend", "%s", *backend);
	return !gp_module_is_stopped() && gp_module_times_jobs();
}

static bool check_driver_events(const char *root)
{
	g_auto(GStrv) limits = gp_events_driver_limits(root);

	for (char **limit = limits; *limit; limit++)
		finding(true, "fallback", "The driver's own events can be recorded. %s.", *limit);
	if (!*limits)
		finding(false, "fallback", "No loaded GPU driver has job events of its own.");
	return *limits;
}

/* Places the probes in earnest, since only the kernel knows whether it can. */
static void check_probes(const struct gp_record_options *options)
{
	struct gp_processes processes = { options->pid };
	g_autoptr(GError) error = NULL;
	struct gp_tracing *tracing = NULL;
	struct gp_probes *probes;

	if (gp_probes_available(&error))
		tracing = gp_tracing_open("", PROBE_BUFFER_KB, &error);
	if (!tracing) {
		finding(false, "frames", "%s.", error->message);
		return;
	}
	probes = gp_probes_new(tracing);
	gp_search_system(probes, options->argv, options->libraries);
	if (options->pid)
		gp_search_process(probes, &processes,
				  &(struct gp_process){ options->pid, .named = true });
	gp_tracing_close(tracing);

	for (guint i = 0; i < probes->found->len; i++)
		finding(true, "frames", "%s", (char *)probes->found->pdata[i]);
	for (guint i = 0; i < probes->problems->len; i++)
		finding(false, "frames", "%s", (char *)probes->problems->pdata[i]);
	if (!probes->found->len)
		finding(false, "frames",
			"No EGL, GLX, Vulkan or VA library can be probed. Give --library PATH, or --mark LIBRARY:SYMBOL.");
	if (!gp_proc_has_global_pids())
		finding(false, "pids",
			"This is a container, whose pids are not the trace's. For -p, record on the host.");
	gp_probes_free(probes);
}

static void check_clocks(void)
{
	g_autoptr(GArray) notes = gp_clock_notes("/sys");
	g_autoptr(GError) error = NULL;
	struct gp_i915_pmu *pmu = gp_i915_pmu_open(GP_PMU_SYSFS, &error);

	gp_array_for_each(struct gp_note_clocks, note, notes) {
		const int64_t *steps = (void *)note->steps_khz->data;

		finding(true, "clocks", "%s has %u steps, from %g to %g MHz.", note->dev,
			note->steps_khz->len, steps[0] / 1e3,
			steps[note->steps_khz->len - 1] / 1e3);
	}
	if (!notes->len)
		finding(false, "clocks",
			"No GPU lists its steps in devfreq or an asv_table. Give --target-mhz a number.");
	if (pmu || error)
		finding(pmu, "i915 PMU", "%s.",
			pmu ? "Its busy time and clock are shown beside gpuprof's" :
			      error->message);
	gp_i915_pmu_close(pmu);
}

static void check_counters(const struct gp_record_options *options)
{
	struct gp_sampler_options wanted = options->sampler;
	g_autoptr(GError) error = NULL;
	struct gp_sampler *sampler;

	wanted.counters = wanted.counters ?: "all";
	sampler = gp_sampler_open(&wanted, &error);
	finding(sampler, "counters", "%s",
		sampler ? "--counters can sample this Mali GPU." :
			  g_strdelimit(error->message, "\n", ' '));
	gp_sampler_close(sampler);
}

bool gp_doctor(const struct gp_record_options *options)
{
	g_autofree char *trace_cmd = g_find_program_in_path("trace-cmd");
	g_autoptr(GError) error = NULL;
	const char *root = gp_tracing_root(&error);
	bool jobs = false;

	check_gpus();
	finding(root, "tracing", "%s%s.", root ? "tracefs is at " : "", root ?: error->message);
	if (root) {
		jobs = check_module(root);
		jobs |= check_driver_events(root);
		check_probes(options);
	}
	finding(trace_cmd, "trace.dat", "%s%s.", trace_cmd ? "It is written by " : "",
		trace_cmd ?: "Install trace-cmd. Until then recordings are text, which is larger");
	check_clocks();
	check_counters(options);
	printf("\nGPU jobs %s be recorded.\n", jobs ? "can" : "cannot");
	return jobs;
}
