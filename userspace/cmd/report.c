// SPDX-License-Identifier: GPL-2.0
/* gpuprof-report: reads a recording, and writes its figures. */

#include <sys/stat.h>

#include "analysis/compare/check.h"
#include "import/load.h"
#include "import/runs.h"
#include "output/comparison.h"
#include "output/html_document.h"
#include "output/pictures.h"
#include "util/array.h"
#include "util/error.h"
#include "util/options.h"
#include "util/outfile.h"
#include "util/progress.h"

/* The command line, as typed. */
static struct {
	gboolean json, details, strict, all, compare, any_program;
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

static const struct file_output *const page_output = &file_outputs[0];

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
	FLAG("compare", compare, "Compare BEFORE and AFTER: recordings, saved JSON, or folders"),
	FLAG("any-program", any_program, "Compare runs though they are of different programs"),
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
	bool warned; /* about a file that was read for it */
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

static bool is_among(const char *path, char *const *files)
{
	struct stat output, input;

	for (char *const *file = files; *file && !stat(path, &output); file++) {
		if (!stat(*file, &input) && input.st_dev == output.st_dev &&
		    input.st_ino == output.st_ino)
			return true;
	}
	return false;
}

static bool check_outputs(struct request *request, GError **error)
{
	bool files = args.csv, only_page = !args.csv && !args.media_csv;

	for (const struct file_output *output = file_outputs; output->option; output++) {
		files |= !!output->path;
		only_page &= !output->path || output == page_output;
		if (output->path && is_among(output->path, args.files))
			return gp_fail_usage(error, "--%s %s would overwrite the recording",
					     output->option, output->path);
	}
	if (args.compare && g_strv_length(args.files) != 2)
		return gp_fail_usage(error, "--compare takes two recordings, BEFORE and AFTER");
	if (args.compare && !only_page)
		return gp_fail_usage(error,
				     "--compare gives text, --json or --html, and no other file");
	if (args.any_program && !args.compare)
		return gp_fail_usage(error, "--any-program needs --compare");
	request->options.keep_frames = files && !args.compare;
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

/*
 * Prints the warnings also on failure, since they may be its cause. If @saved is given, a saved
 * report goes there instead.
 */
static struct gp_report *read_recording(const struct request *request, char *const *paths,
					json_t **saved, GError **error)
{
	g_autofree char *prefix = args.compare ? g_strconcat(paths[0], ": ", NULL) : g_strdup("");
	struct gp_progress progress;
	struct gp_load_options load = {
		.frames = (const char *const *)request->options.frames,
		.take_media = args.media_csv ? gp_write_media_csv : NULL,
		.media_data = args.media_csv,
		.saved = saved,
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

static void print_json(json_t *json, const struct request *request)
{
	gp_json_add_checks(json, request->checks);
	json_dumpf(json, stdout, GP_JSON_FLAGS | JSON_INDENT(2));
	putchar('\n');
}

static bool run_checks(const struct request *request, struct gp_comparison *comparison,
		       GError **error)
{
	bool ok = gp_compare(comparison, args.any_program, error);

	for (unsigned int i = 0; ok && i < request->checks->len; i++)
		ok = gp_check_run(request->checks->pdata[i], comparison, error);
	return ok;
}

static bool report_one(struct request *request, struct gp_comparison *comparison, GError **error)
{
	struct gp_report *report = read_recording(request, args.files, NULL, error);
	g_autoptr(json_t) json = NULL;
	bool print = true, ok = report;

	if (ok && (args.json || request->checks->len))
		json = gp_report_json(report);
	if (ok && request->checks->len) {
		g_ptr_array_add(comparison->sides[GP_AFTER],
				gp_trial_new(report->timeline->name, json_incref(json)));
		ok = run_checks(request, comparison, error);
	}
	ok = ok && write_files(report, &print, error);
	if (ok && print && args.json)
		print_json(json, request);
	else if (ok && print)
		gp_write_text(stdout, report, args.details);
	request->warned = ok && report->warnings->len;
	free_recording(report);
	return ok;
}

/* Only each run's JSON is kept, so that a folder takes no more memory than its largest file. */
static bool read_side(struct request *request, const char *path, GPtrArray *trials, GError **error)
{
	g_autoptr(GPtrArray) files = gp_list_runs(path, error);

	for (unsigned int i = 0; files && i < files->len; i++) {
		char *const paths[] = { files->pdata[i], NULL };
		g_autoptr(json_t) saved = NULL;
		struct gp_report *report;
		json_t *json;

		if (page_output->path && is_among(page_output->path, paths))
			return gp_fail_usage(error, "--html %s would overwrite a run", paths[0]);
		report = read_recording(request, paths, &saved, error);
		if (*error)
			return false;
		json = report ? gp_report_json(report) : json_incref(saved);
		free_recording(report);
		request->warned |= json_array_size(json_object_get(json, "warnings")) > 0;
		g_ptr_array_add(trials, gp_trial_new(paths[0], json));
	}
	return files;
}

/* Clears @print if it takes standard output. */
static bool write_comparison_page(const struct gp_comparison *comparison, bool *print,
				  GError **error)
{
	g_autofree char *title = g_strdup_printf("%s against %s", args.files[1], args.files[0]);
	struct gp_outfile *file = gp_outfile_open(page_output->path, error);
	struct gp_doc *doc;

	if (!file)
		return false;
	doc = gp_comparison_document(comparison, args.files, GP_DOC_PAGE);
	gp_write_html_document(file->stream, title, doc);
	gp_doc_free(doc);
	*print = file->stream != stdout;
	return gp_outfile_commit(file, error);
}

static bool compare(struct request *request, struct gp_comparison *comparison, GError **error)
{
	bool print = true;

	for (enum gp_side side = 0; side < GP_SIDES; side++) {
		if (!read_side(request, args.files[side], comparison->sides[side], error))
			return false;
	}
	if (!run_checks(request, comparison, error) ||
	    (page_output->path && !write_comparison_page(comparison, &print, error)))
		return false;
	if (print && args.json) {
		g_autoptr(json_t) json = gp_comparison_json(comparison);

		print_json(json, request);
	} else if (print) {
		struct gp_doc *doc = gp_comparison_document(comparison, args.files, GP_DOC_TEXT);

		gp_doc_print(doc, stdout);
		gp_doc_free(doc);
	}
	return true;
}

static int judge(const struct request *request)
{
	int status = GP_EXIT_OK;

	for (unsigned int i = 0; i < request->checks->len; i++) {
		const struct gp_check *check = request->checks->pdata[i];

		gp_message("check '%s' %s: %s", check->text, check->passed ? "passed" : "failed",
			   check->found);
		if (!check->passed)
			status = GP_EXIT_CHECK;
	}
	if (args.strict && request->warned) {
		gp_message("there are warnings, which --strict does not allow");
		status = GP_EXIT_CHECK;
	}
	return status;
}

int main(int argc, char **argv)
{
	g_autoptr(GPtrArray) checks = g_ptr_array_new_with_free_func(gp_check_free);
	struct request request = { .checks = checks };
	struct gp_comparison *comparison;
	g_autoptr(GError) error = NULL;
	bool ok;

	gp_exit_when_memory_ends(GP_EXIT_FAILURE);
	json_set_alloc_funcs(g_malloc, g_free);
	if (!parse_command_line(argc, argv, &request, &error))
		return gp_error_report(error);

	comparison = gp_comparison_new();
	ok = (args.compare ? compare : report_one)(&request, comparison, &error) &&
	     gp_stdout_flush(&error);
	gp_comparison_free(comparison);
	gp_counter_options_clear(&args.counters);
	return ok ? judge(&request) : gp_error_report(error);
}
