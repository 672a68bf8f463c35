// SPDX-License-Identifier: GPL-2.0
/* gpuprof-top: the module's figures, live. */
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "capture/module.h"
#include "capture/procfs.h"
#include "top/monitor.h"
#include "top/output.h"
#include "util/cgroup.h"
#include "util/error.h"
#include "util/options.h"
#include "util/outfile.h"

#define MIN_INTERVAL_NS 10000000
/* A signal that comes just before a wait is noticed after this long. */
#define MAX_WAIT_MS 250

enum form {
	FORM_SCREEN,
	FORM_PLAIN,
	FORM_JSON,
	FORM_PROMETHEUS
};

struct settings {
	enum form form;
	const char *path;
	int64_t interval_ns;
	int64_t count; /* 0 for no end */
	struct gp_monitor_options monitor;
};

static char *interval, *count, *pid, *cgroup, *debugfs;
static gboolean plain, json, prometheus;
static volatile sig_atomic_t stopping;

static const GOptionEntry options[] = {
	{ "interval", 'd', 0, G_OPTION_ARG_STRING, &interval, "Update every S seconds (1)", "S" },
	{ "count", 'n', 0, G_OPTION_ARG_STRING, &count, "Stop after N updates", "N" },
	{ "pid", 'p', 0, G_OPTION_ARG_STRING, &pid, "Show this process's FPS too", "PID" },
	{ "cgroup", 0, 0, G_OPTION_ARG_FILENAME, &cgroup,
	  "Show only this cgroup's processes, with their FPS", "PATH" },
	{ "plain", 0, 0, G_OPTION_ARG_NONE, &plain, "Print plain lines, as into a pipe" },
	{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print a line of JSON for each update" },
	{ "prometheus", 0, 0, G_OPTION_ARG_NONE, &prometheus,
	  "Print Prometheus metrics once, or keep them up to date in FILE" },
	{ "debugfs", 0, 0, G_OPTION_ARG_FILENAME, &debugfs,
	  "The module's folder (" GP_MODULE_DEBUGFS ")", "DIR" },
	{}
};

static bool parse(int argc, char **argv, struct settings *set, GError **error)
{
	g_autoptr(GOptionContext) context = g_option_context_new("[--prometheus FILE]");
	int64_t number = 0;

	g_option_context_set_summary(context, "Show what the GPUs are doing, each second.");
	g_option_context_add_main_entries(context, options, NULL);
	if (!gp_options_parse(context, "gpuprof-top", &argc, &argv, error) ||
	    !gp_option_seconds("--interval", interval ?: "1", &set->interval_ns, error) ||
	    (count && !gp_option_int("--count", count, 1, G_MAXINT32, &set->count, error)) ||
	    (pid && !gp_option_int("--pid", pid, 1, G_MAXINT32, &number, error)))
		return false;
	if (set->interval_ns < MIN_INTERVAL_NS)
		return gp_fail_usage(error, "--interval must be at least 0.01 seconds");
	if (plain + json + prometheus > 1)
		return gp_fail_usage(error, "give only one of --plain, --json and --prometheus");
	if (argc > 1 + prometheus)
		return gp_fail_usage(error, "unexpected argument '%s'", argv[1 + prometheus]);

	/* An exporter runs for months, and must not stand in the way of the module's upgrade. */
	set->monitor = (struct gp_monitor_options){ debugfs, (pid_t)number, NULL, !prometheus };
	if (cgroup) {
		/* Another machine's files have that machine's cgroups. */
		set->monitor.cgroup = debugfs ? gp_cgroup_path(cgroup) :
						gp_proc_find_cgroup(cgroup, error);
		if (!set->monitor.cgroup)
			return false;
	}
	if (argc > 1)
		set->path = argv[1];
	if (prometheus)
		set->form = FORM_PROMETHEUS;
	else if (json)
		set->form = FORM_JSON;
	else if (plain || !isatty(STDOUT_FILENO))
		set->form = FORM_PLAIN;
	if (prometheus && !set->count && g_str_equal(set->path, "-"))
		set->count = 1;
	return true;
}

static void stop(int signal)
{
	stopping = 1;
}

/* Every way out must pass gp_monitor_stop(), which removes the probes. */
static void catch_signals(void)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM };
	struct sigaction action = { .sa_handler = stop, .sa_flags = SA_RESTART }, old;

	/* All but one that nohup has turned off. */
	for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
		if (!sigaction(signals[i], &action, &old) && signals[i] == SIGHUP &&
		    old.sa_handler == SIG_IGN)
			sigaction(SIGHUP, &old, NULL);
}

static bool wait_until(const struct settings *set, int64_t deadline_us)
{
	while (!stopping) {
		int64_t left_ms = (deadline_us - g_get_monotonic_time() + 999) / 1000;

		if (left_ms <= 0)
			return true;
		if (set->form != FORM_SCREEN)
			poll(NULL, 0, MIN(left_ms, MAX_WAIT_MS));
		else if (!gp_top_screen_wait(MIN(left_ms, MAX_WAIT_MS)))
			break;
	}
	return false;
}

static bool show(const struct settings *set, json_t *view, GError **error)
{
	struct gp_outfile *file;

	if (set->form == FORM_SCREEN) {
		gp_top_screen_show(view);
		return true;
	}
	file = gp_outfile_open(set->path, error);
	if (!file)
		return false;
	if (set->form == FORM_PROMETHEUS) {
		gp_top_write_prometheus(file->stream, view);
	} else if (set->form == FORM_JSON) {
		json_dumpf(view, file->stream, GP_JSON_FLAGS | JSON_COMPACT);
		fputc('\n', file->stream);
	} else {
		gp_top_write_plain(file->stream, view);
	}
	/* A reader that has had enough, such as head, is no error. */
	return gp_outfile_commit(file, error) || stopping;
}

static bool watch(const struct settings *set, struct gp_monitor *monitor, GError **error)
{
	int64_t interval_us = set->interval_ns / 1000, deadline_us = g_get_monotonic_time();

	for (int64_t n = 0; !set->count || n < set->count; n++) {
		g_autoptr(json_t) view = NULL;

		/* Keep the beat, but after a stall do not catch up with tiny intervals. */
		deadline_us = MAX(deadline_us + interval_us,
				  g_get_monotonic_time() + interval_us / 2);
		if (!wait_until(set, deadline_us))
			break;
		view = gp_monitor_read(monitor, error);
		if (!view || !show(set, view, error))
			return false;
		if (gp_monitor_program_ended(monitor))
			break;
	}
	return true;
}

int main(int argc, char **argv)
{
	static struct settings set = { .path = "-" };
	g_autoptr(GError) error = NULL;
	struct gp_monitor *monitor;
	bool ok;

	if (!parse(argc, argv, &set, &error))
		return gp_error_report(error);
	catch_signals();
	monitor = gp_monitor_start(&set.monitor, &error);
	if (!monitor)
		return gp_error_report(error);

	if (set.form == FORM_SCREEN && !gp_top_screen_open())
		set.form = FORM_PLAIN;
	ok = watch(&set, monitor, &error);
	if (set.form == FORM_SCREEN)
		gp_top_screen_close();
	if (gp_monitor_program_ended(monitor))
		gp_message("process %s has ended", pid);
	gp_monitor_stop(monitor);
	return ok ? GP_EXIT_OK : gp_error_report(error);
}
