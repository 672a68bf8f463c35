// SPDX-License-Identifier: GPL-2.0
/* gpuprof-report: reads a recording, and writes its figures. */

#include <sys/stat.h>

#include "analysis/check.h"
#include "analysis/headline.h"
#include "output/pictures.h"
#include "import/load.h"
#include "util/array.h"
#include "util/error.h"
#include "util/options.h"
#include "util/outfile.h"
#include "util/progress.h"

/* The command line, as typed. */
static struct {
	gboolean json, details, strict, all, compare;
	char *csv, *media_csv, *from, *to, *pid, *comm, *cgroup, *refresh_hz;
	char **frames, **checks, **files;
	struct gp_counter_options counters;
} args;

/* Outputs that are one file each. */
static struct file_output {
	const char *option;
	const char *help;
	bool (*write)(FILE *out, const struct gp_report *report, GError **error);
	char *path;
} file_outputs[] = { { "html", "Write the report as one web page", gp_write_html },
		     { "perfetto", "Write a trace for ui.perfetto.dev", gp_write_perfetto },
		     {} };

/* Values are taken as file names so that GLib leaves their bytes alone. */
#define FLAG(name, member, help)                                  \
	{                                                         \
		name, 0, 0, G_OPTION_ARG_NONE, &args.member, help \
	}
#define VALUE(name, member, value, help)                                     \
	{                                                                    \
		name, 0, 0, G_OPTION_ARG_FILENAME, &args.member, help, value \
	}
#define LIST(name, member, value, help)                                            \
	{                                                                          \
		name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &args.member, help, value \
	}

static const GOptionEntry entries[] = {
	VALUE("from", from, "S", "Start at S as the trace prints it; +S from the first GPU work"),
	VALUE("to", to, "S", "End there"),
	VALUE("pid", pid, "N", "Count only this process"),
	VALUE("comm", comm, "NAME", "Count only processes of this name"),
	VALUE("cgroup", cgroup, "PATH", "Count only the processes of this cgroup and those below"),
	FLAG("all", all, "Count every process, even if recorded for one program"),
	LIST("frames", frames, "SOURCE", "flip, swap, va, mark:SYMBOL, marker:TEXT or engine:NAME"),
	VALUE("refresh-hz", refresh_hz, "N", "The display's refresh rate, for the verdict"),
	FLAG("compare", compare, "Compare two recordings, BEFORE and AFTER"),
	LIST("check", checks, "CONDITION", "Exit with 3 unless it holds, as in 'fps>=60'"),
	FLAG("strict", strict, "Exit with 3 if there is a warning"),
	FLAG("details", details, "Print every table, and not only the answer"),
	FLAG("json", json, "Print the report as JSON"),
	VALUE("csv", csv, "DIR", "Write frames.csv, jobs.csv and result.csv"),
	VALUE("media-csv", media_csv, "DIR", "Write Intel's RawPerfData.csv and Report.csv"),
	LIST(G_OPTION_REMAINING, files, "[FILE...]", NULL),
	{}
};

/* What the command line asks for. */
struct request {
	struct gp_report_options options;
	GPtrArray *checks;
};

static bool parse_time(const char *name, const char *text, struct gp_time_option *time,
		       GError **error)
{
	time->set = text;
	time->relative = text && *text == '+';
	return !text || gp_option_seconds(name, text + time->relative, &time->ns, error);
}

static bool parse_frames(struct request *request, GError **error)
{
	for (char **source = args.frames; source && *source; source++) {
		if (!g_regex_match_simple("^(flip|swap|va|(mark|marker|engine):.+)$", *source,
					  G_REGEX_RAW, 0))
			return gp_fail_usage(
				error,
				"--frames takes flip, swap, va, mark:SYMBOL, marker:TEXT or engine:NAME, not '%s'",
				*source);
	}
	request->options.frames = args.frames;
	return true;
}

static bool parse_checks(struct request *request, GError **error)
{
	for (char **text = args.checks; text && *text; text++) {
		struct gp_check *check = gp_check_new(*text, error);

		if (!check)
			return false;
		g_ptr_array_add(request->checks, check);
		if (check->on_change && !args.compare)
			return gp_fail_usage(error, "--check '%s' needs --compare", *text);
	}
	return true;
}

static bool is_input(const char *path)
{
	struct stat output, input;

	for (char **file = args.files; *file && !stat(path, &output); file++) {
		if (!stat(*file, &input) && input.st_dev == output.st_dev &&
		    input.st_ino == output.st_ino)
			return true;
	}
	return false;
}

static bool check_outputs(struct request *request, GError **error)
{
	bool files = args.csv;

	for (const struct file_output *output = file_outputs; output->option; output++) {
		files |= !!output->path;
		if (output->path && is_input(output->path))
			return gp_fail_usage(error, "--%s %s would overwrite the recording",
					     output->option, output->path);
	}
	if (args.compare && g_strv_length(args.files) != 2)
		return gp_fail_usage(error, "--compare takes two recordings, BEFORE and AFTER");
	if (args.compare && (files || args.media_csv))
		return gp_fail_usage(error, "--compare prints text or --json, and writes no files");
	request->options.keep_frames |= files;
	return true;
}

static bool parse_command_line(int argc, char **argv, struct request *request, GError **error)
{
	g_autoptr(GOptionContext) context = g_option_context_new(NULL);
	struct gp_report_options *options = &request->options;
	int64_t pid = 0;

	g_option_context_set_summary(
		context,
		"Report the GPU work in a recording: trace.dat unless FILE is given; - is standard input.");
	g_option_context_set_description(
		context,
		"Exit status: 0 reported, 1 bad input, 2 bad usage, 3 a --check or --strict failed.");
	g_option_context_set_main_group(context, gp_counter_option_group(&args.counters));
	g_option_context_add_main_entries(context, entries, NULL);
	for (struct file_output *output = file_outputs; output->option; output++) {
		GOptionEntry entry[2] = { { output->option, 0, 0, G_OPTION_ARG_FILENAME,
					    &output->path, output->help, "FILE" } };

		g_option_context_add_main_entries(context, entry, NULL);
	}
	if (!gp_options_parse(context, "gpuprof-report", &argc, &argv, error))
		return false;
	if (!args.files)
		args.files = g_strsplit("trace.dat", " ", 1);

	if (args.pid && !gp_option_int("--pid", args.pid, 1, INT32_MAX, &pid, error))
		return false;
	if (args.refresh_hz &&
	    !gp_option_positive("--refresh-hz", args.refresh_hz, &options->refresh_hz, error))
		return false;
	options->counters = &args.counters;
	options->pid = pid;
	options->comm = args.comm;
	options->cgroup = args.cgroup;
	options->all_processes = args.all;
	return parse_time("--from", args.from, &options->from, error) &&
	       parse_time("--to", args.to, &options->to, error) && parse_frames(request, error) &&
	       parse_checks(request, error) && check_outputs(request, error) &&
	       gp_counter_options_check(&args.counters, error);
}

static void free_recording(struct gp_report *report)
{
	struct gp_timeline *timeline = report ? (struct gp_timeline *)report->timeline : NULL;

	gp_report_free(report);
	gp_timeline_free(timeline);
}

/* Prints the warnings also on failure, since they may be its cause. */
static struct gp_report *read_recording(const struct request *request, char *const *paths,
					GError **error)
{
	g_autofree char *prefix = args.compare ? g_strconcat(paths[0], ": ", NULL) : g_strdup("");
	struct gp_progress progress;
	struct gp_load_options load = {
		.frames = (const char *const *)request->options.frames,
		.take_media = args.media_csv ? gp_write_media_csv : NULL,
		.media_data = args.media_csv,
		.progress = gp_progress_update,
		.progress_data = &progress,
	};
	struct gp_timeline *timeline;
	struct gp_report *report;

	gp_progress_start(&progress);
	timeline = gp_load((const char *const *)paths, &load, error);
	gp_progress_end(&progress);
	if (!timeline)
		return NULL;
	timeline->name = strcmp(paths[0], "-") ? g_strjoinv(", ", (char **)paths) :
						 g_strdup("standard input");

	report = gp_report_new(timeline, &request->options, error);
	gp_array_for_each(const struct gp_warning, warning,
			  (report ? report->warnings : timeline->warnings))
		gp_message("%swarning (%s): %s", prefix, warning->kind, warning->message);
	if (!report) {
		g_prefix_error(error, "%s", prefix);
		gp_timeline_free(timeline);
	}
	return report;
}

/* Clears @print if one of them takes standard output. */
static bool write_files(const struct gp_report *report, bool *print, GError **error)
{
	for (const struct file_output *output = file_outputs; output->option; output++) {
		struct gp_outfile *file;

		if (!output->path)
			continue;
		file = gp_outfile_open(output->path, error);
		if (!file || !output->write(file->stream, report, error)) {
			gp_outfile_discard(file);
			return false;
		}
		*print &= file->stream != stdout;
		if (!gp_outfile_commit(file, error))
			return false;
	}
	return !args.csv || gp_write_csv(args.csv, report, error);
}

/* @before is NULL unless two recordings are compared. */
static bool write_outputs(const struct request *request, const struct gp_report *before,
			  const struct gp_report *report, GError **error)
{
	g_autoptr(GArray) figures = gp_headline(report, before);
	g_autoptr(json_t) json = NULL;
	bool print = true;

	for (unsigned int i = 0; i < request->checks->len; i++) {
		if (!gp_check_run(request->checks->pdata[i], report, figures, error))
			return false;
	}
	if (!write_files(report, &print, error))
		return false;

	if (print && args.json) {
		json = before ? gp_comparison_json(before, report, figures) :
				gp_report_json(report);
		gp_json_add_checks(json, request->checks);
		json_dumpf(json, stdout, GP_JSON_FLAGS | JSON_INDENT(2));
		putchar('\n');
	} else if (print && before) {
		gp_write_comparison(stdout, args.files, before, report, figures);
	} else if (print) {
		gp_write_text(stdout, report, args.details);
	}
	return gp_stdout_flush(error);
}

static int judge(const struct request *request, const struct gp_report *before,
		 const struct gp_report *report)
{
	int status = GP_EXIT_OK;

	for (unsigned int i = 0; i < request->checks->len; i++) {
		const struct gp_check *check = request->checks->pdata[i];

		gp_message("check '%s' %s: %s", check->text, check->passed ? "passed" : "failed",
			   check->found);
		if (!check->passed)
			status = GP_EXIT_CHECK;
	}
	if (args.strict && (report->warnings->len || (before && before->warnings->len))) {
		gp_message("there are warnings, which --strict does not allow");
		status = GP_EXIT_CHECK;
	}
	return status;
}

int main(int argc, char **argv)
{
	g_autoptr(GPtrArray) checks = g_ptr_array_new_with_free_func(gp_check_free);
	struct request request = { .checks = checks };
	struct gp_report *before = NULL, *report = NULL;
	g_autoptr(GError) error = NULL;
	int status;

	gp_exit_when_memory_ends(GP_EXIT_FAILURE);
	json_set_alloc_funcs(g_malloc, g_free);
	if (!parse_command_line(argc, argv, &request, &error))
		return gp_error_report(error);

	if (args.compare)
		before = read_recording(&request, (char *[]){ args.files[0], NULL }, &error);
	if (!error)
		report = read_recording(&request, args.files + !!before, &error);
	if (report && write_outputs(&request, before, report, &error))
		status = judge(&request, before, report);
	else
		status = gp_error_report(error);

	free_recording(before);
	free_recording(report);
	gp_counter_options_clear(&args.counters);
	return status;
}
