// SPDX-License-Identifier: GPL-2.0
/* Which processes a report covers, and over what time. */

#include "analysis/steps.h"
#include "util/cgroup.h"
#include "util/error.h"

/* With more of the window left out, its figures do not stand for the run. */
#define MAX_BLIND_SHARE 0.25
#define LISTED_PROCESSES 10

/* The kernel keeps only the start of a long name. */
static bool comm_matches(const char *recorded, const char *wanted)
{
	return strlen(recorded) == GPUPROF_COMM_LEN - 1 ? g_str_has_prefix(wanted, recorded) :
							  !strcmp(wanted, recorded);
}

static void scope_by_options(struct gp_report *report, const struct gp_report_options *options)
{
	g_autofree char *cgroup = options->cgroup ? gp_cgroup_path(options->cgroup) : NULL;
	g_autoptr(GString) scope = g_string_new("processes");

	for (uint32_t i = 0; i < report->timeline->threads->len; i++) {
		const struct gp_process *process = gp_process_of(report->timeline, i);

		report->thread_in_scope[i] =
			(!options->pid || process->tgid == options->pid) &&
			(!options->comm || comm_matches(process->comm, options->comm)) &&
			(!cgroup || gp_cgroup_contains(cgroup, process->cgroup));
	}
	if (options->pid)
		g_string_printf(scope, "pid %d", options->pid);
	if (options->comm)
		g_string_append_printf(scope, " named %s", options->comm);
	if (cgroup)
		g_string_append_printf(scope, " in the cgroup %s", cgroup);
	if (options->pid || options->comm || cgroup)
		report->scope = g_strdup(scope->str);
}

static void scope_by_program(struct gp_report *report)
{
	for (uint32_t i = 0; i < report->timeline->threads->len; i++)
		report->thread_in_scope[i] = gp_process_of(report->timeline, i)->in_program;
	report->scope = g_strdup("the recorded program and its children");
}

/* A flip that the driver delivered has no known author, so it may be any process's. */
static bool is_anonymous_flip(const struct gp_report *report, const struct gp_mark *mark)
{
	const struct gp_stream *stream = &g_array_index(report->timeline->streams, struct gp_stream,
							mark->stream);

	return stream->display && gp_process_at(report->timeline, stream->process)->tgid <= 0;
}

bool gp_mark_in_scope(const struct gp_report *report, const struct gp_mark *mark)
{
	return report->thread_in_scope[mark->thread] || is_anonymous_flip(report, mark);
}

static void widen(struct gp_report *report, int64_t from_ns, int64_t to_ns)
{
	report->start_ns = MIN(report->start_ns, from_ns);
	report->end_ns = MAX(report->end_ns, to_ns);
}

static void span_work(struct gp_report *report)
{
	const struct gp_timeline *timeline = report->timeline;

	report->start_ns = INT64_MAX;
	report->end_ns = INT64_MIN;
	gp_array_for_each(const struct gp_run, run, timeline->runs) {
		if (!report->thread_in_scope[run->thread])
			continue;
		widen(report, gp_queued_ns(timeline, run), run->end_ns);
		report->max_delay_ns = MAX(report->max_delay_ns,
					   run->start_ns - gp_queued_ns(timeline, run));
	}
	gp_array_for_each(const struct gp_mark, mark, timeline->marks) {
		if (report->thread_in_scope[mark->thread])
			widen(report, mark->time_ns, mark->time_ns);
	}
	if (timeline->runs->len || timeline->marks->len)
		return;

	/* Some drivers give counters and no job events. */
	gp_array_for_each(const struct gp_counter_sample, sample, timeline->counter_samples)
		widen(report, MAX(sample->start_ns, 0), MAX(sample->end_ns, 0));
	gp_array_for_each(const struct gp_gauge_span, span, timeline->gauge_spans)
		widen(report, span->start_ns, span->end_ns);
}

static bool fail_empty_scope(const struct gp_report *report, GError **error)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(g_int_hash, g_int_equal);
	g_autoptr(GString) list = g_string_new(NULL);

	gp_array_for_each(struct gp_process, process, report->timeline->processes) {
		if (process->tgid <= 0 || !process->uses_gpu ||
		    !g_hash_table_add(listed, &process->tgid))
			continue;
		if (g_hash_table_size(listed) > LISTED_PROCESSES) {
			g_string_append(list, " ...");
			break;
		}
		g_string_append_printf(list, "%s %s (%d)", list->len ? "," : "; it has",
				       process->comm, process->tgid);
		if (process->cgroup)
			g_string_append_printf(list, " in %s", process->cgroup);
	}
	return gp_fail(
		error, "the recording has no GPU work of %s%s\n%s", report->scope, list->str,
		"Use --all, and none of --pid, --comm and --cgroup, to cover every process.");
}

static int64_t option_ns(const struct gp_report *report, const struct gp_time_option *option,
			 int64_t unset_ns)
{
	int64_t ns;

	if (!option->set)
		return unset_ns;
	if (__builtin_add_overflow(option->ns, option->relative ? report->start_ns : 0, &ns))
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

static bool fail_no_work(const struct gp_report *report, GError **error)
{
	const char *doctor = "Run 'gpuprof-record --doctor' to see what this machine can measure.";

	gp_array_for_each(const struct gp_device, device, report->timeline->devices)
		if (device->unseen)
			return gp_fail(
				error,
				"the recording cannot show %s on %s, and has no other GPU work and no frames\n%s",
				device->unseen, device->name, doctor);
	return gp_fail(error, "the recording has no GPU work and no frames\n%s", doctor);
}

/* The end of a file that is cut short may have held work of any time up to @to_ns. */
static void weigh_gaps(struct gp_report *report, int64_t to_ns)
{
	const struct gp_timeline *timeline = report->timeline;

	gp_array_for_each(const struct gp_blind_stretch, blind, timeline->blind_stretches)
		report->blind_ns += MAX(MIN(blind->end_ns, report->end_ns) -
						MAX(blind->start_ns, report->start_ns),
					0);
	if (report->blind_ns > MAX_BLIND_SHARE * (report->end_ns - report->start_ns))
		report->incomplete = "gaps hide over a quarter of the window";
	gp_array_for_each(const struct gp_gap, gap, timeline->gaps) {
		if (gap->reason == GP_GAP_CUT_SHORT && gap->start_ns < to_ns)
			report->incomplete = "the file is cut short";
		else if (gap->reason == GP_GAP_ACCOUNTING_OFF && gap->end_ns == INT64_MAX &&
			 MIN(to_ns, timeline->last_ns) - gap->start_ns >
				 MAX_BLIND_SHARE * (timeline->last_ns - timeline->first_ns))
			report->incomplete =
				"accounting was off for over a quarter of the recording";
	}
}

bool gp_find_window(struct gp_report *report, const struct gp_report_options *options,
		    GError **error)
{
	const struct gp_timeline *timeline = report->timeline;
	int64_t from_ns, to_ns, length_ns;

	if (timeline->program_only && !options->all_processes && !options->pid && !options->comm &&
	    !options->cgroup)
		scope_by_program(report);
	else
		scope_by_options(report, options);

	span_work(report);
	if (report->start_ns > report->end_ns && report->scope)
		return fail_empty_scope(report, error);
	if (report->start_ns > report->end_ns)
		return fail_no_work(report, error);
	if (__builtin_sub_overflow(report->end_ns, report->start_ns, &length_ns))
		return gp_fail(error, "the recording is damaged: its times lie centuries apart");
	if (!narrow(report, timeline->whole_from_ns, timeline->whole_to_ns))
		return gp_fail(error, "events were lost throughout the GPU work\n%s",
			       "Record again with a larger buffer (trace-cmd record -b).");

	from_ns = option_ns(report, &options->from, INT64_MIN);
	to_ns = option_ns(report, &options->to, INT64_MAX);
	if (from_ns >= to_ns)
		return gp_fail_usage(error, "--from must be earlier than --to");
	if (!narrow(report, from_ns, to_ns))
		return gp_fail(error,
			       "no GPU work lies between --from and --to\n"
			       "It runs from %.6f to %.6f, or from +0 to +%.6f.",
			       report->start_ns / 1e9, report->end_ns / 1e9,
			       (report->end_ns - report->start_ns) / 1e9);
	weigh_gaps(report, to_ns);
	return true;
}
