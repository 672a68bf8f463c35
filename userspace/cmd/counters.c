// SPDX-License-Identifier: GPL-2.0
/* gpuprof-counters: lists and explains the catalogue. It needs no GPU. */

#include <string.h>

#include "catalogue/expression.h"
#include "catalogue/listing.h"
#include "util/error.h"
#include "util/options.h"
#include "util/outfile.h"

static const struct command {
	const char *name;
	enum gp_kind kind;
	bool explains;
} commands[] = {
	{ "list", GP_KIND_COUNTER },
	{ "explain", GP_KIND_COUNTER, true },
	{ "expressions", GP_KIND_EXPRESSION },
	{ "rules", GP_KIND_RULE },
	{ "gpus", GP_KIND_GPU },
};

static char *gpu_name;
static char **catalogue_paths;

static const GOptionEntry entries[] = {
	{ "gpu", 0, 0, G_OPTION_ARG_FILENAME, &gpu_name, "Only this GPU, such as T628 or Mali-G71",
	  "NAME" },
	{ "catalogue", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &catalogue_paths,
	  "Also read this file or folder: the catalogue's format, or Arm's XML", "FILE" },
	{}
};

static const struct command *parse_command_line(int *argc, char ***argv, GError **error)
{
	g_autoptr(GOptionContext) context = g_option_context_new("COMMAND");

	g_option_context_set_summary(
		context, "List and explain the hardware counters of Mali GPUs.\n\n"
			 "  list             a line for each counter\n"
			 "  explain NAME...  what a counter, an expression or a rule means\n"
			 "  expressions      a line for each expression\n"
			 "  rules            a line for each rule of advice\n"
			 "  gpus             the GPUs that the catalogue knows");
	g_option_context_add_main_entries(context, entries, NULL);
	if (!gp_options_parse(context, "gpuprof-counters", argc, argv, error))
		return NULL;
	for (size_t i = 0; *argc > 1 && i < G_N_ELEMENTS(commands); i++) {
		if (strcmp((*argv)[1], commands[i].name))
			continue;
		if (commands[i].explains == (*argc > 2))
			return &commands[i];
		gp_fail_usage(error, "%s takes %s", commands[i].name,
			      commands[i].explains ? "a counter's name" : "no name; see --gpu");
		return NULL;
	}
	gp_fail_usage(error, "give a command: list, explain NAME, expressions, rules or gpus");
	return NULL;
}

static bool run(const struct command *command, char **names, const struct gp_catalogue *catalogue,
		GError **error)
{
	const struct gp_gpu *gpu = NULL;

	if (!gp_expression_check_catalogue(catalogue, error))
		return false;
	if (gpu_name) {
		gpu = gp_catalogue_gpu_by_name(catalogue, gpu_name, error);
		if (!gpu)
			return false;
	}
	if (command->explains && !gp_listing_explain(stdout, catalogue, gpu, names, error))
		return false;
	if (!command->explains)
		gp_listing_print(stdout, catalogue, gpu, command->kind);
	return gp_stdout_flush(error);
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;
	const struct command *command = parse_command_line(&argc, &argv, &error);
	struct gp_catalogue *catalogue = command ? gp_catalogue_load(catalogue_paths, &error) :
						   NULL;
	bool ok = catalogue && run(command, argv + 2, catalogue, &error);

	gp_catalogue_free(catalogue);
	return ok ? GP_EXIT_OK : gp_error_report(error);
}
