// SPDX-License-Identifier: GPL-2.0
#include "capture/scout.h"

#include "capture/census.h"
#include "capture/files.h"
#include "capture/meter.h"
#include "capture/module.h"
#include "capture/procfs.h"
#include "capture/samplers/clocks.h"
#include "capture/trigger.h"
#include "capture/uprobes/libraries.h"
#include "capture/uprobes/lookups.h"
#include "capture/uprobes/search.h"
#include "util/array.h"
#include "util/error.h"

#define UNSEEN_EVERY_NS 1000000000

struct gp_scout {
	const struct gp_record_options *options;
	struct gp_tracing *tracing;
	bool global_pids; /* or else /proc's pids mean nothing in the trace */
	struct gp_census census;
	struct gp_processes *processes;
	struct gp_probes *probes;
	struct gp_lookups *lookups;
	struct gp_meter *meter;
	GArray *clocks; /* struct gp_note_clocks */
	int64_t unseen_ns; /* when to look for unseen work again */
	struct gp_note_trigger fired;
	int64_t fired_ns;
	guint problems_printed;
};

static void visit(struct gp_process *process, bool moved, void *data)
{
	struct gp_scout *scout = data;

	if (moved && process->cgroup && scout->global_pids)
		gp_tracing_note(scout->tracing, GP_NOTE_CGROUP,
				.cgroup = { process->tgid, process->cgroup });
	if (scout->probes && !scout->options->no_probes &&
	    (process->named ||
	     (!scout->options->argv && gp_processes_cover(scout->processes, process))))
		gp_search_process(scout->probes, scout->processes, process);
}

static bool add_probes(struct gp_scout *scout, GError **error)
{
	const struct gp_record_options *options = scout->options;
	g_auto(GStrv) dirs = gp_library_dirs(options->argv, options->libraries);
	g_autoptr(GError) missing = NULL;

	if (options->no_probes && !options->marks)
		return true;
	if (!gp_probes_available(&missing)) {
		if (options->marks)
			return gp_fail(error, "%s", missing->message);
		gp_message("%s", missing->message);
		return true;
	}
	scout->probes = gp_probes_new(scout->tracing);
	scout->probes->copy = scout->meter ? scout->meter->live->tracing : NULL;
	for (char **mark = options->marks; mark && *mark; mark++)
		if (!gp_search_mark(scout->probes, *mark, options->pid, dirs, error))
			return false;
	if (!options->no_probes) {
		scout->lookups = gp_lookups_open(scout->probes, scout->processes);
		gp_search_system(scout->probes, options->argv, options->libraries);
	}
	return true;
}

static bool open_meter(struct gp_scout *scout, GError **error)
{
	if (!scout->options->triggers)
		return true;
	if (!scout->global_pids)
		return gp_fail(
			error,
			"a container's pids are not those in a trace: use --trigger on the host");
	scout->meter = gp_meter_open(scout->processes, error);
	return scout->meter;
}

struct gp_scout *gp_scout_open(const struct gp_record_options *options, struct gp_tracing *tracing,
			       bool use_module, GError **error)
{
	struct gp_scout *scout = g_new(struct gp_scout, 1);

	*scout = (struct gp_scout){
		.options = options,
		.tracing = tracing,
		.global_pids = gp_proc_has_global_pids(),
		.census = { tracing->marker_fd,
			    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) },
		.processes = gp_processes_new(options->pid, options->cgroup),
		.clocks = gp_clock_notes("/sys"),
		/* The module has an event of its own for that. */
		.unseen_ns = use_module ? INT64_MAX : 0,
	};
	/* Before any event, so that the first mark already has its process. */
	gp_tracing_set(tracing, "tracing_on", "1");
	if (scout->global_pids)
		gp_census_processes(&scout->census, scout->processes);
	gp_tracing_set(tracing, "tracing_on", "0");

	if (!open_meter(scout, error) || !add_probes(scout, error)) {
		gp_scout_close(scout);
		return NULL;
	}
	gp_processes_poll(scout->processes, visit, scout);
	gp_scout_print_problems(scout);
	return scout;
}

void gp_scout_close(struct gp_scout *scout)
{
	if (!scout)
		return;
	gp_probes_free(scout->probes);
	gp_lookups_close(scout->lookups);
	gp_meter_close(scout->meter);
	gp_processes_free(scout->processes);
	g_hash_table_unref(scout->census.written);
	g_array_unref(scout->clocks);
	g_free(scout);
}

static struct gp_note program_note(const struct gp_scout *scout, pid_t tgid)
{
	const struct gp_record_options *options = scout->options;

	return (struct gp_note){ GP_NOTE_PROGRAM,
				 .program = { options->settings.program_only ? "process" : "all",
					      tgid, options->cgroup } };
}

char *gp_scout_program_line(const struct gp_scout *scout)
{
	struct gp_note note = program_note(scout, 0);

	return gp_note_format(&note);
}

void gp_scout_set_program(struct gp_scout *scout, pid_t pid)
{
	scout->processes->root = pid;
}

static void note_unseen(struct gp_scout *scout)
{
	g_autoptr(GArray) list = gp_unseen_work("/sys", NULL);

	gp_array_for_each(struct gp_note_unseen, unseen, list)
		gp_census_note(&scout->census,
			       &(struct gp_note){ GP_NOTE_UNSEEN, .unseen = *unseen });
	scout->unseen_ns = gp_now_ns() + UNSEEN_EVERY_NS;
}

void gp_scout_describe(struct gp_scout *scout, bool again)
{
	struct gp_note program = program_note(scout,
					      scout->global_pids ? scout->processes->root : 0);

	if (again)
		g_hash_table_remove_all(scout->census.written);
	else if (scout->meter)
		gp_meter_read(scout->meter, NULL, NULL);
	if (scout->probes)
		gp_array_for_each(struct gp_note_probe, probe, scout->probes->marks)
			gp_tracing_note(scout->tracing, GP_NOTE_PROBE, .probe = *probe);
	if (scout->global_pids)
		gp_census_processes(&scout->census, scout->processes);
	gp_array_for_each(struct gp_note_clocks, clocks, scout->clocks) {
		gp_tracing_note(scout->tracing, GP_NOTE_CLOCKS, .clocks = *clocks);
		/* It may have changed by the next time. */
		clocks->khz = 0;
	}
	if (scout->unseen_ns != INT64_MAX)
		note_unseen(scout);
	if (program.program.tgid || program.program.cgroup)
		gp_note_write(scout->tracing->marker_fd, &program);
	gp_tracing_note(scout->tracing, GP_NOTE_START, .start = { scout->options->keep_last_ns });
}

int gp_scout_wake_fd(const struct gp_scout *scout)
{
	return scout->lookups ? scout->lookups->live->wake_fd : -1;
}

void gp_scout_wake(struct gp_scout *scout)
{
	gp_lookups_follow(scout->lookups);
}

void gp_scout_poll(struct gp_scout *scout)
{
	gp_processes_poll(scout->processes, visit, scout);
	if (gp_now_ns() >= scout->unseen_ns)
		note_unseen(scout);
}

static void judge_frame(const struct gp_meter_stream *stream, const struct gp_paced_frame *frame,
			void *data)
{
	struct gp_scout *scout = data;
	/* With no program named, a clock on the desktop that draws once a second is no stutter. */
	bool unusual = !gp_processes_any_named(scout->processes);

	gp_array_for_each(struct gp_trigger, trigger, scout->options->triggers) {
		if (frame->length_ns <= scout->fired.frame_ns ||
		    !gp_trigger_fires(trigger, frame, unusual))
			continue;
		scout->fired = (struct gp_note_trigger){ trigger->text, stream->tgid,
							 frame->length_ns };
		scout->fired_ns = frame->end_ns;
	}
}

bool gp_scout_triggered(struct gp_scout *scout)
{
	scout->fired = (struct gp_note_trigger){};
	if (scout->meter)
		gp_meter_read(scout->meter, judge_frame, scout);
	if (!scout->fired.condition)
		return false;
	scout->fired.age_ns = MAX(gp_now_ns() - scout->fired_ns, 0);
	gp_tracing_note(scout->tracing, GP_NOTE_TRIGGER, .trigger = scout->fired);
	return true;
}

void gp_scout_print_problems(struct gp_scout *scout)
{
	while (scout->probes && scout->problems_printed < scout->probes->problems->len)
		gp_message("%s", (char *)scout->probes->problems->pdata[scout->problems_printed++]);
}
