// SPDX-License-Identifier: GPL-2.0
/* Which processes a report covers, and over what time. */

#include "analysis/steps.h"
#include "analysis/counters/samples.h"
#include "util/error.h"

#define LISTED_PROCESSES 10

/* The kernel keeps only the start of a long name. */
static bool comm_matches(const char *recorded, const char *wanted)
{
	return strlen(recorded) == GPUPROF_COMM_LEN - 1 ? g_str_has_prefix(wanted, recorded) :
							  !strcmp(wanted, recorded);
}

static void scope_by_options(struct gp_report *report, const struct gp_report_options *options)
{
	for (uint32_t i = 0; i < report->timeline->tasks->len; i++) {
		const struct gp_task *task = gp_task_at(report, i);

		report->task_in_scope[i] = (!options->pid || task->tgid == options->pid) &&
					   (!options->comm ||
					    comm_matches(task->comm, options->comm));
	}
	if (options->pid && options->comm)
		report->scope = g_strdup_printf("pid %d named %s", options->pid, options->comm);
	else if (options->pid)
		report->scope = g_strdup_printf("pid %d", options->pid);
	else if (options->comm)
		report->scope = g_strdup_printf("processes named %s", options->comm);
}

static void scope_by_program(struct gp_report *report)
{
	g_autoptr(GHashTable) tgids = g_hash_table_new(g_int_hash, g_int_equal);
	const GArray *program = report->timeline->program;

	gp_array_for_each(int32_t, tgid, program)
		g_hash_table_add(tgids, tgid);
	for (uint32_t i = 0; i < report->timeline->tasks->len; i++)
		report->task_in_scope[i] = g_hash_table_contains(tgids,
								 &gp_task_at(report, i)->tgid);
	report->scope = g_strdup("the recorded program and its children");
}

/* A flip that the driver delivered has no known author, so it may be any process's. */
static bool is_anonymous_flip(const struct gp_report *report, const struct gp_mark *mark)
{
	const struct gp_stream *stream = &g_array_index(report->timeline->streams, struct gp_stream,
							mark->stream);

	return stream->display && stream->tgid <= 0;
}

bool gp_mark_in_scope(const struct gp_report *report, const struct gp_mark *mark)
{
	return report->task_in_scope[mark->task] || is_anonymous_flip(report, mark);
}

static void widen(struct gp_report *report, int64_t from_ns, int64_t to_ns)
{
	report->start_ns = MIN(report->start_ns, from_ns);
	report->end_ns = MAX(report->end_ns, to_ns);
}

static void span_work(struct gp_report *report)
{
	const struct gp_timeline *timeline = report->timeline;
	struct gp_samples *samples;

	report->start_ns = INT64_MAX;
	report->end_ns = INT64_MIN;
	gp_array_for_each(const struct gp_run, run, timeline->runs) {
		if (!report->task_in_scope[run->task])
			continue;
		widen(report, MIN(run->queued_ns, run->start_ns), run->end_ns);
		report->max_delay_ns = MAX(report->max_delay_ns, run->start_ns - run->queued_ns);
	}
	gp_array_for_each(const struct gp_mark, mark, timeline->marks) {
		if (report->task_in_scope[mark->task])
			widen(report, mark->time_ns, mark->time_ns);
	}
	if (timeline->runs->len || timeline->marks->len)
		return;

	/* Some drivers give counters and no job events. */
	samples = gp_samples_read(timeline->notes);
	if (samples && samples->count)
		widen(report, MAX(samples->start_ns, 0), MAX(samples->end_ns, 0));
	gp_samples_free(samples);
}

static bool fail_empty_scope(const struct gp_report *report, GError **error)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(g_int_hash, g_int_equal);
	g_autoptr(GString) list = g_string_new(NULL);

	gp_array_for_each(struct gp_task, task, report->timeline->tasks) {
		if (task->tgid <= 0 || !g_hash_table_add(listed, &task->tgid))
			continue;
		if (g_hash_table_size(listed) > LISTED_PROCESSES) {
			g_string_append(list, " ...");
			break;
		}
		g_string_append_printf(list, "%s %s (%d)", list->len ? "," : "; it has", task->comm,
				       task->tgid);
	}
	return gp_fail(error, "the recording has no GPU work of %s%s\n%s", report->scope, list->str,
		       "Use --all, and neither --pid nor --comm, to cover every process.");
}

static int64_t option_ns(const struct gp_report *report, const struct gp_time_option *option,
			 int64_t unset_ns)
{
	int64_t ns;

	if (!option->set)
		return unset_ns;
	if (__builtin_add_overflow(option->ns, option->relative ? report->timeline->first_ns : 0,
				   &ns))
		return INT64_MAX;
	return ns;
}

static bool narrow(struct gp_report *report, int64_t from_ns, int64_t to_ns)
{
	if (from_ns > to_ns || from_ns > report->end_ns || to_ns < report->start_ns)
		return false;
	report->start_ns = MAX(report->start_ns, from_ns);
	report->end_ns = MIN(report->end_ns, to_ns);
	return true;
}

bool gp_find_window(struct gp_report *report, const struct gp_report_options *options,
		    GError **error)
{
	const struct gp_timeline *timeline = report->timeline;
	int64_t from_ns = option_ns(report, &options->from, INT64_MIN);
	int64_t to_ns = option_ns(report, &options->to, INT64_MAX);
	int64_t length_ns;

	if (from_ns >= to_ns)
		return gp_fail_usage(error, "--from must be earlier than --to");

	if (timeline->program_only && !options->all_processes && !options->pid && !options->comm)
		scope_by_program(report);
	else
		scope_by_options(report, options);

	span_work(report);
	if (report->start_ns > report->end_ns && report->scope)
		return fail_empty_scope(report, error);
	if (report->start_ns > report->end_ns)
		return gp_fail(
			error, "the recording has no GPU work and no frames\n%s",
			"Run 'gpuprof-record --doctor' to see what this machine can measure.");
	if (__builtin_sub_overflow(report->end_ns, report->start_ns, &length_ns))
		return gp_fail(error, "the recording is damaged: its times lie centuries apart");
	if (!narrow(report, timeline->whole_from_ns, timeline->whole_to_ns))
		return gp_fail(error, "events were lost throughout the GPU work\n%s",
			       "Record again with a larger buffer (trace-cmd record -b).");
	if (!narrow(report, from_ns, to_ns))
		return gp_fail(error,
			       "no GPU work lies between --from and --to\n"
			       "It runs from %.6f to %.6f, or from +%.6f to +%.6f.",
			       report->start_ns / 1e9, report->end_ns / 1e9,
			       MAX(report->start_ns / 1e9 - timeline->first_ns / 1e9, 0),
			       report->end_ns / 1e9 - timeline->first_ns / 1e9);
	return true;
}

double gp_window_pct(const struct gp_report *report, double part_ns)
{
	return 100 * gp_ratio(part_ns, report->end_ns - report->start_ns);
}
