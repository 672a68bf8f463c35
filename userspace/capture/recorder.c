// SPDX-License-Identifier: GPL-2.0
#include "capture/recorder.h"

#include <poll.h>
#include <unistd.h>

#include "capture/doctor.h"
#include "capture/files.h"
#include "capture/flight.h"
#include "capture/module.h"
#include "capture/program.h"
#include "capture/samplers/pmu_log.h"
#include "capture/scout.h"
#include "capture/tracefs/drain.h"
#include "capture/tracefs/events.h"
#include "capture/tracefs/leftovers.h"
#include "capture/tracefs/spool.h"
#include "util/error.h"

#define TICK_NS 100000000
/* For a program's last jobs, which can outlive it. */
#define LINGER_NS 100000000
/* For an interrupted program to end, before the recording ends without it. */
#define GRACE_NS 2000000000
/* What a file shows of the time after its trigger. */
#define AFTERMATH_NS 500000000

/* The default buffer: 4 MB per CPU, within a total. */
#define BUFFER_KB 4096
#define MIN_BUFFER_KB 512
#define TOTAL_BUFFER_KB 65536

struct recorder {
	const struct gp_record_options *options;
	const char *output;
	bool text;
	struct gp_user *user;
	struct gp_program program;
	struct gp_sampler *sampler;
	struct gp_pmu_log *pmu;
	struct gp_tracing *tracing;
	struct gp_scout *scout;
	struct gp_drain *drain;
	struct gp_spool *spool; /* takes the events, unless */
	struct gp_flight *flight; /* this does */
	int64_t save_ns; /* when the flight recorder is to save a file; 0 if it is not */
	int64_t start_ns; /* 0 until there is something worth keeping */
	int64_t stop_ns;
	bool timed_out;
};

static bool open_output(struct recorder *recorder, GError **error)
{
	const struct gp_record_options *options = recorder->options;
	g_autofree char *trace_cmd = g_find_program_in_path("trace-cmd");

	if (!options->text && !trace_cmd)
		gp_message(
			"trace-cmd is not installed, so the recording is text; gpuprof-report reads that too");
	recorder->text = options->text || !trace_cmd;
	recorder->output = options->settings.output ?: recorder->text ? "trace.txt" : "trace.dat";
	if (options->keep_last_ns)
		recorder->flight = gp_flight_open(options, recorder->output, recorder->text,
						  recorder->user, error);
	else
		recorder->spool = gp_spool_open(recorder->output, recorder->text, error);
	return recorder->flight || recorder->spool;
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
	recorder->drain = gp_drain_open(recorder->tracing, recorder->text, error);
	return recorder->drain;
}

/* The module follows only the processes whose jobs or flips it sees. */
static bool needs_scheduler(const struct recorder *recorder, bool use_module)
{
	g_autoptr(GArray) unseen = gp_unseen_work("/sys", GP_MODULE_DEBUGFS);

	return recorder->options->sched || recorder->options->marks || !use_module ||
	       !gp_events_module_follows_threads(recorder->tracing->dir) ||
	       !gp_module_times_jobs() || unseen->len;
}

static bool enable_events(struct recorder *recorder, bool use_module, GError **error)
{
	gp_events_enable(recorder->tracing, use_module);
	if (needs_scheduler(recorder, use_module))
		gp_events_enable_scheduler(recorder->tracing);
	gp_doctor_warn(recorder->tracing->dir, use_module);
	for (char **event = recorder->options->events; event && *event; event++)
		if (!gp_events_enable_more(recorder->tracing, *event, error))
			return false;
	return true;
}

static bool prepare(struct recorder *recorder, GError **error)
{
	const struct gp_record_options *options = recorder->options;
	bool use_module;

	if (!gp_tracing_root(error))
		return false;
	if (options->sampler.counters) {
		recorder->sampler = gp_sampler_open(&options->sampler, error);
		if (!recorder->sampler)
			return false;
	}
	if (!open_output(recorder, error) || !open_buffer(recorder, error))
		return false;
	use_module = !options->driver_events && gp_events_module_loaded(recorder->tracing->dir);
	recorder->scout = gp_scout_open(options, recorder->tracing, use_module, error);
	return recorder->scout && enable_events(recorder, use_module, error);
}

/* Empties the buffer: once, or with @all until it stays empty. */
static bool drain(struct recorder *recorder, bool all, GError **error)
{
	if (recorder->spool && !gp_spool_describe(recorder->spool, recorder->tracing, error))
		return false;
	do {
		g_autoptr(GPtrArray) batch = gp_drain_take(recorder->drain);

		if (!batch)
			break;
		if (recorder->flight)
			gp_flight_add(recorder->flight, batch);
		else if (!gp_spool_write(recorder->spool, batch, error))
			return false;
	} while (all);
	return true;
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
	g_autofree char *note = gp_scout_program_line(recorder->scout);
	struct gp_tracing *tracing = recorder->tracing;
	g_autofree char *advice = NULL;

	gp_program_check(&recorder->program);
	if (recorder->program.interruptions)
		return gp_fail(error, "interrupted before anything was recorded");

	gp_tracing_set(tracing, "tracing_on", "1");
	gp_scout_describe(recorder->scout, false);
	recorder->pmu = gp_pmu_log_start(tracing);
	/* Draining saves the notes from a later overflow, and finds a full disk early. */
	if ((recorder->sampler &&
	     !gp_sampler_start(recorder->sampler, tracing->marker_fd, tracing->monotonic, error)) ||
	    !drain(recorder, false, error))
		return false;
	advice = recorder->spool ? gp_spool_advice(recorder->spool) : NULL;
	if (advice) {
		gp_guard_say("killed; ");
		gp_guard_say(advice);
	}
	if (options->argv && !start_program(recorder, note, error))
		return false;
	gp_scout_set_program(recorder->scout, recorder->program.pid);
	recorder->start_ns = gp_now_ns();
	return true;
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

/* Acts on SIGUSR1 and the triggers, and keeps the stretches in memory turning over. */
static bool fly(struct recorder *recorder, GError **error)
{
	struct gp_flight *flight = recorder->flight;

	if (gp_scout_triggered(recorder->scout) && !recorder->save_ns)
		recorder->save_ns = gp_now_ns() + AFTERMATH_NS;
	if (recorder->program.save_requested) {
		gp_tracing_note(recorder->tracing, GP_NOTE_TRIGGER, .trigger = { "SIGUSR1" });
		recorder->save_ns = recorder->save_ns ?: gp_now_ns();
	}
	if (!gp_flight_is_saving(flight) && !gp_flight_wait(flight, error))
		return false;
	if (recorder->save_ns && gp_now_ns() >= recorder->save_ns && !gp_flight_is_saving(flight)) {
		recorder->save_ns = 0;
		gp_tracing_note(recorder->tracing, GP_NOTE_END, .end = { "saved" });
		if (!drain(recorder, false, error) || !gp_flight_wait(flight, error) ||
		    !gp_flight_save(flight, recorder->tracing, false, error))
			return false;
	}
	if (!drain(recorder, false, error))
		return false;
	if (gp_flight_turn(flight, recorder->save_ns))
		gp_scout_describe(recorder->scout, true);
	return true;
}

static bool tick(struct recorder *recorder, GError **error)
{
	bool ok;

	gp_scout_poll(recorder->scout);
	gp_pmu_log_poll(recorder->pmu);
	ok = recorder->flight ? fly(recorder, error) : drain(recorder, false, error);
	if (recorder->program.save_requested && !recorder->flight)
		gp_message("SIGUSR1 saves a file only with --keep-last; still recording");
	recorder->program.save_requested = false;
	return ok;
}

static bool follow(struct recorder *recorder, GError **error)
{
	const struct gp_record_options *options = recorder->options;
	int64_t limit_ns = options->duration_ns ? recorder->start_ns + options->duration_ns :
						  INT64_MAX;
	int64_t deadline_ns = limit_ns, tick_ns = 0;
	struct pollfd waits[] = {
		{ recorder->program.signal_fd, POLLIN },
		{ gp_scout_wake_fd(recorder->scout), POLLIN },
	};

	while (gp_now_ns() < deadline_ns) {
		poll(waits, G_N_ELEMENTS(waits),
		     (int)(MAX(MIN(deadline_ns, tick_ns) - gp_now_ns(), 0) / 1000000 + 1));
		if (waits[1].revents)
			gp_scout_wake(recorder->scout);
		/* A child's end is a signal too. */
		if (waits[0].revents || !recorder->program.is_child)
			gp_program_check(&recorder->program);
		deadline_ns = next_deadline(recorder, deadline_ns);
		if (gp_now_ns() < tick_ns && !recorder->program.save_requested)
			continue;
		tick_ns = gp_now_ns() + TICK_NS;
		if (!tick(recorder, error)) {
			/* Or nothing would ever end a program that was given a time. */
			recorder->timed_out = options->duration_ns;
			return false;
		}
	}
	recorder->timed_out = deadline_ns == limit_ns;
	return true;
}

static void stop(struct recorder *recorder)
{
	const char *reason = recorder->program.interruptions ? "signal" : "exit";
	g_autoptr(GError) error = NULL;

	if (recorder->sampler && !gp_sampler_stop(recorder->sampler, &error))
		gp_message("%s", error->message);
	gp_pmu_log_stop(recorder->pmu);
	gp_scout_triggered(recorder->scout);
	gp_tracing_note(recorder->tracing, GP_NOTE_END,
			.end = { recorder->timed_out ? "duration" : reason });
	gp_tracing_set(recorder->tracing, "tracing_on", "0");
	recorder->stop_ns = gp_now_ns();
}

static bool save(struct recorder *recorder, GError **error)
{
	struct gp_flight *flight = recorder->flight;

	if (!drain(recorder, true, error))
		return false;
	if (!flight)
		return gp_spool_save(recorder->spool, recorder->user, error);
	return gp_flight_wait(flight, error) &&
	       gp_flight_save(flight, recorder->tracing, true, error) &&
	       gp_flight_wait(flight, error);
}

static void summarise(const struct recorder *recorder)
{
	g_autofree char *counters = recorder->sampler ? gp_sampler_describe(recorder->sampler) :
							NULL;
	guint64 lost = gp_tracing_lost(recorder->tracing);

	gp_scout_print_problems(recorder->scout);
	if (counters)
		gp_message("%s", counters);
	gp_pmu_log_print(recorder->pmu);
	if (lost)
		gp_message("%" G_GUINT64_FORMAT " events were lost; raise --buffer-size", lost);
	if (recorder->spool)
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
	if (!ok || !save(recorder, error))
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
	gp_scout_close(recorder->scout);
	gp_drain_close(recorder->drain);
	gp_tracing_close(recorder->tracing);
	gp_spool_close(recorder->spool, recorder->start_ns);
	gp_flight_close(recorder->flight);
	gp_user_free(recorder->user);
}

int gp_record(const struct gp_record_options *options)
{
	struct recorder recorder = { .options = options, .program.pid = options->pid };
	g_autoptr(GError) error = NULL;
	int status = GP_EXIT_OK;

	recorder.user = gp_user_of_sudo(options->as_root ? NULL : &error);
	if (error)
		return gp_error_report(error);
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

bool gp_recover(const char *dir, const char *output, GError **error)
{
	struct gp_spool *spool = gp_spool_reopen(dir, output, error);
	struct gp_user *user = gp_user_of_sudo(NULL);
	bool ok = spool && gp_spool_save(spool, user, error);

	if (ok)
		gp_message("recovered; read it with: gpuprof-report %s", gp_spool_output(spool));
	gp_spool_close(spool, true);
	gp_user_free(user);
	return ok;
}
