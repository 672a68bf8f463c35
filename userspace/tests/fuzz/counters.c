// SPDX-License-Identifier: GPL-2.0
/* Reads each input three ways: as a catalogue file, as an expression, and as lines of samples. */
#include <math.h>
#include <string.h>

#include "catalogue/dictionary.h"
#include "catalogue/expression.h"
#include "catalogue/listing.h"
#include "analysis/counters/samples.h"
#include "import/decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The shipped catalogue would take most of the time. */
static const char shipped[] = "[gpu Mali-400]\ngroups = utgard\n"
			      "[gpu Mali-T62x]\nids = 0x620\n"
			      "[counters]\nGPU_ACTIVE = fe:6 cycles\nPP_ACTIVE = pp:0 cycles\n";

static void print_catalogue(const struct gp_catalogue *catalogue)
{
	FILE *out = fopen("/dev/null", "we");

	for (enum gp_kind kind = GP_KIND_GPU; kind <= GP_KIND_RULE; kind++)
		gp_listing_print(out, catalogue, NULL, kind);
	for (size_t i = 0; i < MIN(catalogue->definitions->len, 16); i++) {
		const struct gp_definition *definition = catalogue->definitions->pdata[i];

		gp_listing_explain(out, catalogue, NULL,
				   (char *[]){ (char *)definition->name, NULL }, NULL);
	}
	fclose(out);
}

static void read_catalogue(const char *data, size_t size)
{
	g_autoptr(GError) error = NULL;
	struct gp_catalogue *catalogue = gp_catalogue_new();

	gp_catalogue_add_text(catalogue, "shipped", shipped, strlen(shipped), GP_ORIGIN_SHIPPED,
			      NULL);
	if (gp_catalogue_add_text(catalogue, "input", data, size, GP_ORIGIN_USER, &error) &&
	    gp_catalogue_finish(catalogue, &error) &&
	    gp_expression_check_catalogue(catalogue, &error))
		print_catalogue(catalogue);
	else if (!g_regex_match_simple("^input:[1-9][0-9]*: ", error->message, G_REGEX_RAW, 0))
		g_error("no file and line in: %s", error->message);
	gp_catalogue_free(catalogue);
}

static void read_expression(const char *text)
{
	g_autoptr(GError) error = NULL;
	struct gp_expression *expression = gp_expression_new(text, &error);

	g_assert_true(!expression == !!error);
	if (!expression)
		return;
	for (size_t i = 0; i < expression->variables->len; i++)
		((struct gp_variable *)expression->variables->pdata[i])->value = i;
	g_assert_false(isinf(gp_expression_value(expression)));
	gp_expression_free(expression);
}

static void sum_samples(const struct gp_samples *samples)
{
	int64_t middle_ns = gp_samples_round(samples, samples->start_ns / 2 + samples->end_ns / 2,
					     true);
	bool estimated = false;

	gp_for_each_location(at) {
		if (!samples->columns[at.block][at.offset])
			continue;
		g_assert_false(gp_samples_total(samples, at) < 0);
		g_assert_false(isinf(
			gp_samples_sum(samples, at, samples->start_ns, middle_ns, &estimated)));
	}
}

/* A line is TIME_NS KIND TEXT. */
static void read_samples(char *text)
{
	struct gp_decode *decode = gp_decode_new(&(struct gp_load_options){});
	struct gp_event_type *type = gp_decode_type(decode, gp_text_of("print"));
	struct gp_timeline *timeline;
	struct gp_samples *samples;

	for (char *line; (line = strsep(&text, "\n"));) {
		struct gp_event event = { g_ascii_strtoll(strsep(&line, " "), NULL, 10),
					  .present = 1 };
		g_autofree char *note = g_strconcat("gpuprof: ", line, NULL);

		event.field[0].text = gp_text_of(note);
		gp_decode_event(decode, type, 0, &event);
		for (struct gp_event_type *next = type->next; next; next = next->next)
			gp_decode_again(decode, next, &event);
	}
	timeline = gp_decode_finish(decode, NULL, NULL, NULL);
	samples = timeline ? gp_samples_new(timeline) : NULL;
	if (samples)
		sum_samples(samples);
	gp_samples_free(samples);
	gp_timeline_free(timeline);
	gp_decode_free(decode);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = g_strndup((const char *)data, size);

	g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
	read_catalogue((const char *)data, size);
	read_expression(text);
	read_samples(text);
	return 0;
}
