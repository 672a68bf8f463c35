// SPDX-License-Identifier: GPL-2.0
/* gpuprof-record: records a program's GPU jobs and frames. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "capture/doctor.h"
#include "capture/procfs.h"
#include "capture/program.h"
#include "capture/recorder.h"
#include "capture/trigger.h"
#include "util/error.h"
#include "util/options.h"
#include "util/outfile.h"

#define DEFAULT_KEEP_FILES 10
#define MIN_KEEP_NS 500000000
#define MAX_KEEP_NS INT64_C(3600000000000)

static struct gp_record_options options;

/* The flags that need checking, as typed. */
static struct {
	char *output, *enable, *buffer_size, *scope;
	char *config, *pid, *duration, *interval;
	char *cgroup, *keep_last, *keep_files, **triggers, *recover;
	gboolean doctor;
} flags;

/* clang-format off */
#define VALUE(name, letter, variable, argument, help) \
	{ name, letter, 0, G_OPTION_ARG_FILENAME, &(variable), help, argument }
#define LIST(name, letter, variable, argument, help) \
	{ name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, &(variable), help, argument }
#define SWITCH(name, variable, help) { name, 0, 0, G_OPTION_ARG_NONE, &(variable), help }

static const GOptionEntry entries[] = {
	VALUE("output", 'o', flags.output, "FILE", "Write FILE (default trace.dat)"),
	VALUE("pid", 'p', flags.pid, "PID", "Record a process that is running"),
	VALUE("duration", 'd', flags.duration, "S", "Stop after S seconds, and end PROGRAM"),
	VALUE("cgroup", 0, flags.cgroup, "PATH", "Record the processes of a cgroup"),
	VALUE("keep-last", 0, flags.keep_last, "S", "Keep S seconds, and save them on SIGUSR1"),
	LIST("trigger", 0, flags.triggers, "CONDITION", "Or at a frame, as with 'frame_ms>100'"),
	VALUE("keep-files", 0, flags.keep_files, "N", "Keep the last N such files (default 10)"),
	LIST("mark", 0, options.marks, "LIBRARY:SYMBOL", "Each call of SYMBOL ends a frame"),
	LIST("library", 0, options.libraries, "PATH", "Probe this library or folder too"),
	SWITCH("no-probes", options.no_probes, "Leave EGL, GLX, Vulkan and libva alone"),
	SWITCH("markers", options.markers, "Keep what programs write to trace_marker"),
	LIST("event", 'e', options.events, "SYSTEM[:EVENT]", "Record these events too"),
	SWITCH("sched", options.sched, "Record every task's scheduling"),
	SWITCH("driver-events", options.driver_events, "Use the driver's events, not the module's"),
	SWITCH("text", options.text, "Write tracefs text (default trace.txt)"),
	SWITCH("as-root", options.as_root, "Under sudo, run PROGRAM as root"),
	VALUE("scope", 0, flags.scope, "all|process", "What the report covers (default all)"),
	VALUE("buffer-size", 'b', flags.buffer_size, "BYTES", "Per CPU, such as 16M (default 4M)"),
	VALUE("enable", 0, flags.enable, "0|1", "With 0, run PROGRAM and record nothing"),
	VALUE("config", 0, flags.config, "FILE", "Settings (default " GP_SETTINGS_PATH ")"),
	VALUE("counters", 0, options.sampler.counters, "LIST|all", "Sample Mali's counters"),
	VALUE("interval", 0, flags.interval, "MS", "Between samples (default 10)"),
	LIST("catalogue", 0, options.sampler.catalogues, "FILE", "Read more counters from FILE"),
	VALUE("counter-device", 0, options.sampler.device, "PATH", "The GPU to sample"),
	VALUE("counter-interface", 0, options.sampler.interface, "NAME",
	      "kinstr_prfcnt, vinstr, panfrost or utgard"),
	VALUE("recover", 0, flags.recover, "FOLDER", "Finish a recording that was cut short"),
	SWITCH("doctor", flags.doctor, "Say what this machine can measure"),
	{}
};
/* clang-format on */

static bool read_settings(GError **error)
{
	const char *const given[][2] = {
		{ "output", flags.output },
		{ "enable", flags.enable },
		{ "buffer-size", flags.buffer_size },
		{ "scope", flags.scope },
	};

	if ((flags.config || !access(GP_SETTINGS_PATH, F_OK)) &&
	    !gp_settings_load(&options.settings, flags.config ?: GP_SETTINGS_PATH, error))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(given); i++)
		if (given[i][1] &&
		    !gp_settings_set(&options.settings, given[i][0], given[i][1], error)) {
			g_prefix_error(error, "--%s: ", given[i][0]);
			return false;
		}
	return true;
}

static bool read_target(GError **error)
{
	int64_t pid;

	if (flags.duration &&
	    !gp_option_seconds("--duration", flags.duration, &options.duration_ns, error))
		return false;
	if (flags.duration && !options.duration_ns)
		return gp_fail_usage(error, "--duration must be above 0");
	if (!flags.pid)
		return options.argv || flags.duration || flags.cgroup || flags.keep_last ||
		       flags.doctor || flags.recover ||
		       gp_fail_usage(
			       error,
			       "give a PROGRAM to run, -p PID, --cgroup PATH or --duration S");
	if (options.argv)
		return gp_fail_usage(error, "give a PROGRAM or -p PID, not both");
	if (!gp_option_int("--pid", flags.pid, 1, INT32_MAX, &pid, error))
		return false;
	options.pid = gp_proc_number(pid, "Tgid");
	if (!options.pid)
		return gp_fail(error, "there is no process %s", flags.pid);
	return gp_proc_has_global_pids() ||
	       gp_fail(error, "a container's pids are not those in a trace: use -p on the host");
}

static bool read_cgroup(GError **error)
{
	if (!flags.cgroup)
		return true;
	options.cgroup = gp_proc_find_cgroup(flags.cgroup, error);
	options.settings.program_only |= !flags.scope;
	return options.cgroup;
}

static bool read_flight(GError **error)
{
	int64_t files = DEFAULT_KEEP_FILES;

	if (!flags.keep_last)
		return (!flags.triggers && !flags.keep_files) ||
		       gp_fail_usage(error, "--trigger and --keep-files need --keep-last S");
	if (!gp_option_seconds("--keep-last", flags.keep_last, &options.keep_last_ns, error) ||
	    (flags.keep_files &&
	     !gp_option_int("--keep-files", flags.keep_files, 1, INT32_MAX, &files, error)))
		return false;
	if (options.keep_last_ns < MIN_KEEP_NS || options.keep_last_ns > MAX_KEEP_NS)
		return gp_fail_usage(error, "--keep-last takes 0.5 to 3600 seconds");
	options.keep_files = files;
	if (flags.triggers)
		options.triggers = g_array_new(FALSE, FALSE, sizeof(struct gp_trigger));
	for (char **text = flags.triggers; text && *text; text++) {
		struct gp_trigger trigger;

		if (!gp_trigger_parse(&trigger, *text, error))
			return false;
		g_array_append_val(options.triggers, trigger);
	}
	return true;
}

static bool check_probes(GError **error)
{
	for (char **mark = options.marks; mark && *mark; mark++)
		if (!g_regex_match_simple("^.+:[^:]+$", *mark, G_REGEX_RAW, 0))
			return gp_fail_usage(error, "--mark takes LIBRARY:SYMBOL, not '%s'", *mark);
	for (char **library = options.libraries; library && *library; library++)
		if (access(*library, R_OK))
			return gp_fail(error, "--library %s: %s", *library, g_strerror(errno));
	return true;
}

static bool read_sampler(GError **error)
{
	struct gp_sampler_options *sampler = &options.sampler;

	if (!sampler->counters && !flags.doctor &&
	    (flags.interval || sampler->catalogues || sampler->device || sampler->interface))
		return gp_fail_usage(
			error,
			"--interval, --catalogue, --counter-device and --counter-interface need --counters");
	return !flags.interval ||
	       gp_option_positive("--interval", flags.interval, &sampler->interval_ms, error);
}

static bool read_arguments(int argc, char **argv, GError **error)
{
	g_autoptr(GOptionContext) context = g_option_context_new("[--] [PROGRAM [ARGUMENT...]]");

	g_option_context_set_summary(context, "Record GPU jobs and frames, for gpuprof-report.");
	g_option_context_add_main_entries(context, entries, NULL);
	/* What follows PROGRAM is its own. */
	g_option_context_set_strict_posix(context, TRUE);
	if (!gp_options_parse(context, "gpuprof-record", &argc, &argv, error))
		return false;
	argv[argc] = NULL;
	argv += 1 + !g_strcmp0(argv[1], "--");
	options.argv = *argv ? argv : NULL;
	return read_settings(error) && check_probes(error) && read_sampler(error) &&
	       read_flight(error) && read_target(error) && read_cgroup(error);
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;
	struct gp_program none = {};
	bool healthy;

	if (!read_arguments(argc, argv, &error))
		return gp_error_report(error);
	if (flags.recover)
		return gp_recover(flags.recover, flags.output, &error) ? GP_EXIT_OK :
									 gp_error_report(error);
	if (!flags.doctor)
		return gp_record(&options);

	gp_program_catch_signals(&none);
	healthy = gp_doctor(&options);
	if (!gp_stdout_flush(&error))
		return gp_error_report(error);
	return healthy ? GP_EXIT_OK : GP_EXIT_FAILURE;
}
