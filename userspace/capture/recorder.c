// SPDX-License-Identifier: GPL-2.0
#include "capture/recorder.h"

#include <poll.h>
#include <unistd.h>

#include "capture/doctor.h"
#include "capture/files.h"
#include "capture/procfs.h"
#include "capture/program.h"
#include "capture/samplers/clocks.h"
#include "capture/samplers/pmu_log.h"
#include "capture/tracefs/census.h"
#include "capture/tracefs/events.h"
#include "capture/tracefs/spool.h"
#include "capture/uprobes/libraries.h"
#include "capture/uprobes/lookups.h"
#include "util/array.h"
#include "util/error.h"

#define TICK_MS 100
#define RESCAN_NS 1000000000
/* For a program's last jobs, which can outlive it. */
#define LINGER_NS 100000000
/* For an interrupted program to end, before the recording ends without it. */
#define GRACE_NS 2000000000

/* The default buffer: 4 MB per CPU, within a total. */
#define BUFFER_KB 4096
#define MIN_BUFFER_KB 512
#define TOTAL_BUFFER_KB 65536

struct recorder {
	const struct gp_record_options *options;
	const char *output;
	char *trace_cmd;
	struct gp_user *user;
	struct gp_program program;
	struct gp_sampler *sampler;
	struct gp_tracing *tracing;
	struct gp_spool *spool;
	struct gp_lookups *lookups;
	struct gp_probes *probes;
	struct gp_pmu_log *pmu;
	GHashTable *census;
	int64_t start_ns;
	int64_t stop_ns;
	bool timed_out;
};

static void choose_output(struct recorder *recorder)
{
	const char *output = recorder->options->settings.output;

	if (!recorder->options->text) {
		recorder->trace_cmd = g_find_program_in_path("trace-cmd");
		if (!recorder->trace_cmd)
			gp_message(
				"trace-cmd is not installed, so the recording is text; gpuprof-report reads that too");
	}
	recorder->output = output ?: recorder->trace_cmd ? "trace.dat" : "trace.txt";
}

static bool open_buffer(struct recorder *recorder, GError **error)
{
	uint64_t memory_kb = (uint64_t)sysconf(_SC_PHYS_PAGES) * getpagesize() / 1024;
	uint64_t kb = (recorder->options->settings.buffer_bytes + 1023) / 1024;
	unsigned int cpus = sysconf(_SC_NPROCESSORS_CONF);

	if (!kb)
		kb = CLAMP(MIN(TOTAL_BUFFER_KB, memory_kb / 32) / cpus, MIN_BUFFER_KB, BUFFER_KB);
	/* The kernel would go on allocating until it kills something. */
	if (kb * cpus > memory_kb / 2)
		return gp_fail(
			error,
			"a buffer of %u KB on each of %u CPUs is over half of this machine's memory; lower --buffer-size",
			(unsigned int)kb, cpus);
	recorder->tracing = gp_tracing_open(recorder->options->markers ? NULL : "", kb, error);
	if (!recorder->tracing)
		return false;
	/* From 6.17 an instance can have a copy of what programs write to the main buffer. */
	if (recorder->tracing->instance)
		gp_tracing_set(recorder->tracing, "options/copy_trace_marker", "1");
	recorder->spool = gp_spool_open(recorder->tracing, recorder->output, recorder->trace_cmd,
					error);
	return recorder->spool;
}

static void take_census(struct recorder *recorder)
{
	if (gp_proc_has_global_pids())
		gp_census_write(recorder->tracing, recorder->census);
}

static bool enable_events(struct recorder *recorder, GError **error)
{
	const struct gp_record_options *options = recorder->options;
	bool use_module = !options->driver_events &&
			  gp_events_module_loaded(recorder->tracing->dir);

	/* Before any event, so that the first mark already has its process. */
	gp_tracing_set(recorder->tracing, "tracing_on", "1");
	take_census(recorder);
	gp_tracing_set(recorder->tracing, "tracing_on", "0");

	gp_events_enable(recorder->tracing, use_module);
	gp_doctor_warn(recorder->tracing->dir, use_module);
	for (char **event = options->events; event && *event; event++)
		if (!gp_events_enable_more(recorder->tracing, *event, error))
			return false;
	return true;
}

static void add_frame_probes(struct recorder *recorder, char **dirs)
{
	const struct gp_record_options *options = recorder->options;
	g_autofree char *program = options->argv ? g_find_program_in_path(options->argv[0]) : NULL;

	gp_probes_add_dirs(recorder->probes, dirs);
	for (char **library = options->libraries; library && *library; library++)
		gp_probes_add_file(recorder->probes, *library);
	if (program)
		gp_probes_add_file(recorder->probes, program);
	if (options->pid)
		gp_probes_add_process(recorder->probes, options->pid, true);
	gp_lookups_ask_egl(recorder->probes);
}

static bool add_probes(struct recorder *recorder, GError **error)
{
	const struct gp_record_options *options = recorder->options;
	g_auto(GStrv) dirs = gp_library_dirs(options->argv, options->libraries);
	g_autoptr(GError) missing = NULL;

	if (!gp_probes_available(&missing)) {
		if (options->marks)
			return gp_fail(error, "%s", missing->message);
		if (!options->no_probes)
			gp_message("%s", missing->message);
		return true;
	}
	if (!options->no_probes && (options->argv || options->pid))
		recorder->lookups = gp_lookups_open();
	recorder->probes = gp_probes_new(recorder->tracing,
					 recorder->lookups ? recorder->lookups->live->tracing :
							     NULL);
	for (char **mark = options->marks; mark && *mark; mark++)
		if (!gp_probes_add_mark(recorder->probes, *mark, options->pid, dirs, error))
			return false;
	if (!options->no_probes)
		add_frame_probes(recorder, dirs);
	return true;
}

static bool prepare(struct recorder *recorder, GError **error)
{
	const struct gp_record_options *options = recorder->options;

	if (!gp_tracing_root(error))
		return false;
	if (options->sampler.counters) {
		recorder->sampler = gp_sampler_open(&options->sampler, error);
		if (!recorder->sampler)
			return false;
	}
	choose_output(recorder);
	return open_buffer(recorder, error) && enable_events(recorder, error) &&
	       add_probes(recorder, error);
}

static bool start_program(struct recorder *recorder, const char *note, GError **error)
{
	return gp_program_start(&recorder->program, recorder->options->argv,
				recorder->options->as_root ? NULL : recorder->user,
				recorder->tracing ? recorder->tracing->marker_fd : -1, note, error);
}

static bool start(struct recorder *recorder, GError **error)
{
	const struct gp_record_options *options = recorder->options;
	const char *scope = options->settings.program_only ? "process" : "all";
	g_autofree char *note =
		gp_note_format(&(struct gp_note){ GP_NOTE_PROGRAM, .program = { scope } });
	g_autoptr(GArray) clocks = gp_clock_notes("/sys");
	struct gp_tracing *tracing = recorder->tracing;

	gp_program_check(&recorder->program);
	if (recorder->program.interruptions)
		return gp_fail(error, "interrupted before anything was recorded");

	gp_tracing_set(tracing, "tracing_on", "1");
	recorder->start_ns = gp_now_ns();
	if (recorder->probes)
		gp_array_for_each(struct gp_note_probe, probe, recorder->probes->marks)
			gp_tracing_note(tracing, GP_NOTE_PROBE, .probe = *probe);
	take_census(recorder);
	gp_array_for_each(struct gp_note_clocks, clock, clocks)
		gp_tracing_note(tracing, GP_NOTE_CLOCKS, .clocks = *clock);
	if (options->pid)
		gp_tracing_note(tracing, GP_NOTE_PROGRAM, .program = { scope, options->pid });
	recorder->pmu = gp_pmu_log_start(tracing);

	/* Draining saves the notes from a later overflow, and finds a full disk early. */
	return (!recorder->sampler ||
		gp_sampler_start(recorder->sampler, tracing->marker_fd, error)) &&
	       gp_spool_drain(recorder->spool, error) &&
	       (!options->argv || start_program(recorder, note, error));
}

/* When the recording should end, given what has happened so far. */
static int64_t next_deadline(const struct recorder *recorder, int64_t deadline_ns)
{
	const struct gp_program *program = &recorder->program;

	if (program->interruptions > (program->is_child ? 1 : 0))
		return 0;
	if (program->ended)
		return MIN(deadline_ns, gp_now_ns() + LINGER_NS);
	if (program->interruptions)
		return MIN(deadline_ns, gp_now_ns() + GRACE_NS);
	return deadline_ns;
}

static bool follow(struct recorder *recorder, GError **error)
{
	const struct gp_record_options *options = recorder->options;
	int64_t limit_ns = options->duration_ns ? recorder->start_ns + options->duration_ns :
						  INT64_MAX;
	int64_t deadline_ns = limit_ns, rescan_ns = gp_now_ns() + RESCAN_NS;
	struct gp_program *program = &recorder->program;
	struct pollfd waits[] = {
		{ program->signal_fd, POLLIN },
		{ recorder->lookups ? recorder->lookups->live->wake_fd : -1, POLLIN },
	};

	while (gp_now_ns() < deadline_ns) {
		poll(waits, G_N_ELEMENTS(waits),
		     CLAMP((deadline_ns - gp_now_ns()) / 1000000, 1, TICK_MS));
		if (waits[1].revents)
			gp_lookups_follow(recorder->lookups, recorder->probes, program->pid);
		/* A program can load its libraries from anywhere, at any time. */
		if (recorder->probes && !options->no_probes && !program->ended &&
		    gp_now_ns() > rescan_ns) {
			gp_probes_add_process(recorder->probes, program->pid, false);
			rescan_ns = gp_now_ns() + RESCAN_NS;
		}
		gp_pmu_log_poll(recorder->pmu);
		if (!gp_spool_drain(recorder->spool, error)) {
			/* Or nothing would ever end a program that was given a time. */
			recorder->timed_out = options->duration_ns;
			return false;
		}
		gp_program_check(program);
		deadline_ns = next_deadline(recorder, deadline_ns);
	}
	recorder->timed_out = deadline_ns == limit_ns;
	return true;
}

static void stop(struct recorder *recorder)
{
	g_autoptr(GError) error = NULL;

	if (recorder->sampler && !gp_sampler_stop(recorder->sampler, &error))
		gp_message("%s", error->message);
	gp_pmu_log_stop(recorder->pmu);
	gp_tracing_set(recorder->tracing, "tracing_on", "0");
	recorder->stop_ns = gp_now_ns();
}

static void summarise(const struct recorder *recorder)
{
	g_autofree char *counters = recorder->sampler ? gp_sampler_describe(recorder->sampler) :
							NULL;
	guint64 lost = gp_tracing_lost(recorder->tracing);

	for (guint i = 0; recorder->probes && i < recorder->probes->problems->len; i++)
		gp_message("%s", (char *)recorder->probes->problems->pdata[i]);
	if (counters)
		gp_message("%s", counters);
	gp_pmu_log_print(recorder->pmu);
	if (lost)
		gp_message("%" G_GUINT64_FORMAT " events were lost; raise --buffer-size", lost);
	gp_message("recorded %.1f s; read it with: gpuprof-report %s",
		   (recorder->stop_ns - recorder->start_ns) / 1e9, recorder->output);
}

static bool record(struct recorder *recorder, GError **error)
{
	bool ok;

	if (!prepare(recorder, error) || !start(recorder, error))
		return false;
	ok = follow(recorder, error);
	stop(recorder);
	if (!ok || !gp_spool_save(recorder->spool, recorder->user, error))
		return false;
	summarise(recorder);
	return true;
}

static bool run_unrecorded(struct recorder *recorder, GError **error)
{
	gp_message("recording is turned off by a setting; --enable 1 turns it on");
	return !recorder->options->argv || start_program(recorder, "", error);
}

static void release(struct recorder *recorder)
{
	gp_sampler_close(recorder->sampler);
	gp_pmu_log_free(recorder->pmu);
	gp_probes_free(recorder->probes);
	gp_lookups_close(recorder->lookups);
	gp_spool_close(recorder->spool);
	gp_tracing_close(recorder->tracing);
	gp_user_free(recorder->user);
	g_hash_table_unref(recorder->census);
	g_free(recorder->trace_cmd);
}

int gp_record(const struct gp_record_options *options)
{
	struct recorder recorder = { .options = options, .program.pid = options->pid };
	g_autoptr(GError) error = NULL;
	int status = GP_EXIT_OK;

	recorder.user = gp_user_of_sudo(options->as_root ? NULL : &error);
	if (error)
		return gp_error_report(error);
	recorder.census = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	gp_program_catch_signals(&recorder.program);
	if (!(options->settings.disabled ? run_unrecorded : record)(&recorder, &error))
		status = gp_error_report(error);
	release(&recorder);

	gp_program_check(&recorder.program);
	if (recorder.program.is_child && !recorder.program.ended && !recorder.timed_out &&
	    !options->settings.disabled)
		gp_message("no longer recording; waiting for process %d to end",
			   recorder.program.pid);
	gp_program_finish(&recorder.program, recorder.timed_out);
	return recorder.program.status ?: status;
}
