// SPDX-License-Identifier: GPL-2.0
/* Turns names into terms. evaluate.c gives them values. */
#include <math.h>
#include <string.h>

#include "analysis/counters/variables.h"
#include "catalogue/expression.h"
#include "catalogue/names.h"
#include "util/array.h"
#include "util/error.h"

static void free_term(gpointer data)
{
	struct gp_term *term = data;

	gp_expression_free(term->expression);
	g_ptr_array_unref(term->operands);
	g_free(term);
}

static struct gp_term *new_term(struct gp_variables *variables, enum gp_term_kind kind)
{
	struct gp_term *term = g_new0(struct gp_term, 1);

	term->kind = kind;
	term->operands = g_ptr_array_new();
	g_ptr_array_add(variables->terms, term);
	return term;
}

static struct gp_term *add_builtin(struct gp_variables *variables, const char *name,
				   enum gp_term_kind kind, unsigned int constant)
{
	struct gp_term *term = new_term(variables, kind);

	term->constant = constant ? (double)constant : NAN;
	g_hash_table_insert(variables->builtins, g_strdup(name), term);
	return term;
}

struct gp_term *gp_term_of_engine(struct gp_variables *variables, unsigned int engine,
				  enum gp_term_kind kind)
{
	struct gp_term *term = new_term(variables, kind);

	term->engine = engine;
	term->estimated = kind != GP_TERM_JOBS && variables->report->engines[engine].estimated;
	return term;
}

/* Takes @name. */
static void name_engine_term(struct gp_variables *variables, char *name, struct gp_term *term)
{
	g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
	if (g_hash_table_contains(variables->builtins, name))
		term = new_term(variables, GP_TERM_AMBIGUOUS);
	g_hash_table_insert(variables->builtins, name, term);
}

static void add_engine(struct gp_variables *variables, unsigned int index)
{
	static const char *const suffixes[] = {
		[GP_TERM_BUSY_NS] = "busy_ns",
		[GP_TERM_JOBS] = "jobs",
		[GP_TERM_CYCLES] = "cycles",
	};
	const struct gp_report *report = variables->report;
	const struct gp_engine_report *engine = &report->engines[index];
	const char *dev = report->devices[engine->device].name;

	for (enum gp_term_kind kind = GP_TERM_BUSY_NS; kind <= GP_TERM_CYCLES; kind++) {
		struct gp_term *term = NULL;

		/* Counters cannot tell one process from another. */
		if (kind == GP_TERM_CYCLES && (int)engine->device == variables->counted_device &&
		    !report->scope)
			term = gp_term_counting(variables, engine->name);
		term = term ?: gp_term_of_engine(variables, index, kind);
		name_engine_term(variables, g_strjoin("_", engine->name, suffixes[kind], NULL),
				 term);
		name_engine_term(variables, g_strjoin("_", dev, engine->name, suffixes[kind], NULL),
				 term);
	}
}

/* A driver's own events may not name the device as sysfs does; its engines then tell. */
static int find_counted_device(const struct gp_report *report, const struct gp_samples *samples)
{
	int found = GP_NONE;

	for (size_t i = 0; samples && i < report->n_devices; i++)
		if (!g_strcmp0(report->devices[i].name, samples->gpu->dev))
			return i;
	for (size_t i = 0; samples && i < report->n_engines; i++) {
		const struct gp_engine_report *engine = &report->engines[i];

		if (!g_str_has_prefix(engine->name, "js") && strcmp(engine->name, "gp"))
			continue;
		if (found != GP_NONE && found != (int)engine->device)
			return GP_NONE;
		found = engine->device;
	}
	return found;
}

static void find_idle_edges(struct gp_variables *variables)
{
	const struct gp_report *report = variables->report;

	variables->idle_before = report->timeline->runs->len;
	variables->idle_after = report->timeline->runs->len;
	gp_array_for_each(const struct gp_run, run, report->timeline->runs) {
		variables->idle_before &= run->start_ns >= report->start_ns;
		variables->idle_after &= run->end_ns <= report->end_ns;
	}
}

struct gp_variables *gp_variables_new(struct gp_report *report,
				      const struct gp_counter_options *options,
				      struct gp_samples *samples, struct gp_dictionary *dictionary)
{
	struct gp_variables *variables = g_new(struct gp_variables, 1);

	*variables = (struct gp_variables){
		.report = report,
		.options = options,
		.samples = samples,
		.dictionary = dictionary,
		.counted_device = find_counted_device(report, samples),
		.builtins = gp_names_table_new(NULL),
		.by_entry = g_hash_table_new(NULL, NULL),
		.terms = g_ptr_array_new_with_free_func(free_term),
		.strings = g_string_chunk_new(1024),
	};
	if (!dictionary)
		return variables;
	if (samples)
		find_idle_edges(variables);
	add_builtin(variables, "ZOOM", GP_TERM_SECONDS, 0);
	add_builtin(variables, "FRAMES", GP_TERM_FRAMES, 0)->needs_frames = true;
	add_builtin(variables, "WIDTH", GP_TERM_CONSTANT, options->width)->needs_resolution = true;
	add_builtin(variables, "HEIGHT", GP_TERM_CONSTANT, options->height)->needs_resolution =
		true;
	add_builtin(variables, "CORES", GP_TERM_CONSTANT, samples ? samples->gpu->cores : 0);
	add_builtin(variables, "L2_SLICES", GP_TERM_CONSTANT,
		    samples ? samples->gpu->l2_slices : 0);
	add_builtin(variables, "BUS_BYTES", GP_TERM_CONSTANT,
		    samples ? samples->gpu->bus_bytes : 0);
	for (unsigned int i = 0; i < report->n_engines; i++)
		add_engine(variables, i);
	return variables;
}

void gp_variables_free(struct gp_variables *variables)
{
	g_ptr_array_unref(variables->terms);
	g_hash_table_unref(variables->by_entry);
	g_hash_table_unref(variables->builtins);
	g_string_chunk_free(variables->strings);
	gp_dictionary_free(variables->dictionary);
	gp_catalogue_free(variables->shipped);
	gp_samples_free(variables->samples);
	g_free(variables);
}

const char *gp_variables_keep(struct gp_variables *variables, char *text)
{
	const char *kept = text ? g_string_chunk_insert(variables->strings, text) : NULL;

	g_free(text);
	return kept;
}

static char *unknown_name(const struct gp_variables *variables, const char *name)
{
	g_autoptr(GHashTable) names = gp_names_table_new(NULL);
	g_autofree char *suggestion = NULL;

	gp_names_add_all(names, variables->builtins);
	gp_names_add_all(names, variables->dictionary->names);
	suggestion = gp_names_suggest(name, names);
	return g_strdup_printf("there is no variable $%s%s%s", name,
			       variables->samples ? "" :
						    " (the recording has no hardware counters)",
			       suggestion);
}

static struct gp_term *entry_term(struct gp_variables *variables, const struct gp_entry *entry,
				  unsigned int depth, GError **error);

static struct gp_term *operand_term(struct gp_variables *variables,
				    const struct gp_expression *expression,
				    const struct gp_variable *variable, unsigned int depth,
				    GError **error)
{
	struct gp_term *term = g_hash_table_lookup(variables->builtins, variable->name);
	const struct gp_entry *entry = gp_dictionary_find(variables->dictionary, variable->name);
	g_autofree char *cause = NULL;

	if (term && term->kind != GP_TERM_AMBIGUOUS)
		return term;
	if (term)
		cause = g_strdup_printf("several devices have this engine; write $DEVICE_%s",
					variable->name);
	else if (!entry)
		cause = unknown_name(variables, variable->name);
	else if (depth == GP_MAX_EXPRESSION_DEPTH)
		cause = g_strdup_printf("expressions refer to themselves, or nest over %d deep",
					GP_MAX_EXPRESSION_DEPTH);
	else
		return entry_term(variables, entry, depth + 1, error);
	gp_expression_fail(expression->text, variable->position, cause, error);
	return NULL;
}

/* An error in @text itself, rather than in something that it names, is blamed on @owner. */
static struct gp_term *text_term(struct gp_variables *variables, const char *text,
				 const struct gp_entry *owner, unsigned int depth, GError **error)
{
	struct gp_term *term = new_term(variables, GP_TERM_EXPRESSION);
	bool ok;

	term->expression = gp_expression_new(text, error);
	ok = term->expression;
	for (size_t i = 0; ok && i < term->expression->variables->len; i++) {
		struct gp_term *operand = operand_term(variables, term->expression,
						       term->expression->variables->pdata[i], depth,
						       error);

		ok = operand;
		if (!ok)
			break;
		g_ptr_array_add(term->operands, operand);
		term->unrecorded |= operand->unrecorded;
		term->needs_frames |= operand->needs_frames;
		term->needs_resolution |= operand->needs_resolution;
	}
	if (!ok && owner && error && (*error)->code == GP_EXIT_USAGE)
		gp_expression_blame(&owner->is, error);
	return ok ? term : NULL;
}

static struct gp_term *entry_term(struct gp_variables *variables, const struct gp_entry *entry,
				  unsigned int depth, GError **error)
{
	struct gp_term *term = g_hash_table_lookup(variables->by_entry, entry);
	const struct gp_samples *samples = variables->samples;
	struct gp_location at = entry->is.at;

	if (term)
		return term;
	if (entry->is.kind == GP_KIND_COUNTER) {
		term = new_term(variables, GP_TERM_COUNTER);
		term->unrecorded = !samples || !samples->selection.has[at.block][at.offset];
	} else {
		term = text_term(variables, entry->is.fields[GP_FIELD_EXPR], entry, depth, error);
	}
	if (term) {
		term->entry = entry;
		g_hash_table_insert(variables->by_entry, (gpointer)entry, term);
	}
	return term;
}

struct gp_term *gp_term_of_text(struct gp_variables *variables, const char *text, GError **error)
{
	return text_term(variables, text, NULL, 0, error);
}

struct gp_term *gp_term_of_entry(struct gp_variables *variables, const struct gp_entry *entry,
				 GError **error)
{
	return entry_term(variables, entry, 0, error);
}

/* Expressions were defined after counters, and refine them. */
struct gp_term *gp_term_counting(struct gp_variables *variables, const char *engine)
{
	for (size_t i = variables->samples ? variables->dictionary->entries->len : 0; i--;) {
		const struct gp_entry *entry = variables->dictionary->entries->pdata[i];
		const char *counted = entry->is.fields[GP_FIELD_ENGINE];
		struct gp_term *term;

		if (!counted || g_ascii_strcasecmp(counted, engine))
			continue;
		term = gp_term_of_entry(variables, entry, NULL);
		if (term && !term->unrecorded)
			return term;
	}
	return NULL;
}

void gp_term_list_unrecorded(const struct gp_term *term, GPtrArray *names)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) queue = g_ptr_array_new();

	g_ptr_array_add(queue, (gpointer)term);
	for (size_t i = 0; i < queue->len; i++) {
		term = queue->pdata[i];
		if (term->kind == GP_TERM_COUNTER && term->unrecorded)
			g_ptr_array_add(names, (gpointer)term->entry->is.name);
		for (size_t j = 0; j < term->operands->len; j++)
			if (g_hash_table_add(seen, term->operands->pdata[j]))
				g_ptr_array_add(queue, term->operands->pdata[j]);
	}
}
