// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "catalogue/dictionary.h"
#include "catalogue/listing.h"
#include "catalogue/names.h"
#include "util/array.h"
#include "util/error.h"
#include "util/text.h"

#define COLUMNS 80

static void free_dictionary(gpointer dictionary)
{
	gp_dictionary_free(dictionary);
}

static GPtrArray *dictionaries_of(const struct gp_catalogue *catalogue, const struct gp_gpu *gpu)
{
	GPtrArray *dictionaries = g_ptr_array_new_with_free_func(free_dictionary);

	for (size_t i = 0; i < catalogue->gpus->len; i++)
		if (!gpu || gpu == catalogue->gpus->pdata[i])
			g_ptr_array_add(dictionaries,
					gp_dictionary_new(catalogue, catalogue->gpus->pdata[i]));
	return dictionaries;
}

static char *joined(const GPtrArray *words)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < words->len; i++)
		g_string_append_printf(text, "%s%s", i ? ", " : "", (char *)words->pdata[i]);
	return g_string_free(text, FALSE);
}

static G_GNUC_PRINTF(2, 3) void print_line(FILE *out, const char *format, ...)
{
	g_autofree char *line = NULL, *printable = NULL;
	va_list args;

	va_start(args, format);
	line = g_strdup_vprintf(format, args);
	va_end(args);
	printable = gp_text_printable(line);
	fprintf(out, "%s\n", g_strchomp(printable));
}

static void print_gpu(FILE *out, const struct gp_gpu *gpu)
{
	g_autoptr(GString) ids = g_string_new(NULL);
	g_autofree char *aliases = joined(gpu->aliases);

	gp_array_for_each(uint32_t, id, gpu->ids)
		g_string_append_printf(ids, "%s0x%04x", ids->len ? "," : "", *id);
	print_line(out, "%-16s %-14s %s", gpu->name, ids->len ? ids->str : "-", aliases);
}

static void print_row(FILE *out, const char *gpu, const struct gp_entry *entry)
{
	const struct gp_definition *is = &entry->is;
	const char *counts = is->fields[GP_FIELD_COUNTS] ?: "";
	const char *stop = strstr(counts, ". ");
	g_autofree char *place = g_strdup_printf("%s:%u", gp_block_name(is->at.block),
						 is->at.offset);

	if (is->kind == GP_KIND_COUNTER)
		print_line(out, "%s%-34s %-9s %-12s %.*s", gpu, is->name, place,
			   is->fields[GP_FIELD_UNIT] ?: "-",
			   (int)(stop ? (size_t)(stop + 1 - counts) : strlen(counts)), counts);
	else
		print_line(out, "%s%-34s %s", gpu, is->name, is->fields[GP_FIELD_EXPR]);
}

static void print_rows(FILE *out, const struct gp_dictionary *dictionary, enum gp_kind kind,
		       bool name_gpu)
{
	const GPtrArray *list = kind == GP_KIND_RULE ? dictionary->rules : dictionary->expressions;
	g_autofree char *gpu = name_gpu ? g_strdup_printf("%-16s ", dictionary->gpu->name) :
					  g_strdup("");

	if (kind == GP_KIND_GPU) {
		print_gpu(out, dictionary->gpu);
	} else if (kind == GP_KIND_COUNTER) {
		gp_for_each_location(at)
			if (dictionary->counters[at.block][at.offset])
				print_row(out, gpu, dictionary->counters[at.block][at.offset]);
	} else {
		for (size_t i = 0; i < list->len; i++)
			print_row(out, gpu, list->pdata[i]);
	}
}

void gp_listing_print(FILE *out, const struct gp_catalogue *catalogue, const struct gp_gpu *gpu,
		      enum gp_kind kind)
{
	g_autoptr(GPtrArray) dictionaries = dictionaries_of(catalogue, gpu);

	for (size_t i = 0; i < dictionaries->len; i++)
		print_rows(out, dictionaries->pdata[i], kind, !gpu);
}

static void print_field(FILE *out, const char *label, const char *text)
{
	g_autofree char *prefix = g_strdup_printf("  %-11s", label);

	if (text && *text)
		gp_text_wrap(out, prefix, text, COLUMNS);
}

static void print_place(FILE *out, const struct gp_entry *entry)
{
	struct gp_location at = entry->is.at;
	g_autofree char *block = g_strdup_printf("%s (%s)", gp_block_name(at.block),
						 gp_block_title(at.block));
	g_autofree char *offset = g_strdup_printf("%u", at.offset);
	g_autofree char *scale = g_strdup_printf("each count stands for %g", entry->scale);

	print_field(out, "Block:", block);
	print_field(out, "Offset:", offset);
	print_field(out, "Scale:", entry->scale != 1 ? scale : NULL);
}

static const char *nothing_known(const struct gp_entry *entry)
{
	if (entry->is.kind != GP_KIND_COUNTER)
		return NULL;
	if (!entry->named)
		return "Not even a name is public for this word.";
	if (entry->is.origin == GP_ORIGIN_USER)
		return "Its catalogue file does not say.";
	/* Only what Arm's tools show has a variable, and they describe all of that. */
	for (size_t i = 0; i < entry->aliases->len; i++)
		if (g_str_has_prefix(entry->aliases->pdata[i], "Mali"))
			return "Not explained here. Arm describes it in the XML of gator or libGPUCounters: give that to --catalogue.";
	return "Only the name is public. Arm has not said what this counter counts.";
}

static void print_needs(FILE *out, struct gp_dictionary *dictionary, const struct gp_entry *entry)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	struct gp_selection selection = { 0 };
	g_autofree char *list = NULL;

	gp_dictionary_select(dictionary, entry, &selection);
	gp_for_each_location(at)
		if (selection.has[at.block][at.offset])
			g_ptr_array_add(names, (gpointer)gp_dictionary_at(dictionary, at)->is.name);
	list = joined(names);
	print_field(out, "Needs:", list);
}

/* Returns what is said of @entry below its heading. free() it. */
static char *explanation(struct gp_dictionary *dictionary, const struct gp_entry *entry)
{
	static const struct {
		enum gp_detail field;
		const char *label;
	} prose[] = {
		{ GP_FIELD_NORMAL, "Normal:" },	  { GP_FIELD_ACTION, "To do:" },
		{ GP_FIELD_GOOD, "Good:" },	  { GP_FIELD_BAD, "Bad:" },
		{ GP_FIELD_IF_GOOD, "If good:" }, { GP_FIELD_OTHERWISE, "Between:" },
		{ GP_FIELD_IF_BAD, "If bad:" },	  { GP_FIELD_NOTE, "Note:" },
	};
	const char *const *fields = entry->is.fields;
	g_autofree char *aliases = joined(entry->aliases);
	char *text;
	size_t length;
	FILE *out = open_memstream(&text, &length);

	if (!out)
		g_error("out of memory");
	print_field(out, "Title:", fields[GP_FIELD_TITLE]);
	if (entry->is.kind == GP_KIND_COUNTER) {
		print_place(out, entry);
	} else {
		print_field(out, "Formula:", fields[GP_FIELD_EXPR]);
		print_needs(out, dictionary, entry);
	}
	print_field(out, "Unit:", fields[GP_FIELD_UNIT]);
	print_field(out, "Aliases:", aliases);
	print_field(out, "Counts:", fields[GP_FIELD_COUNTS] ?: nothing_known(entry));
	for (size_t i = 0; i < G_N_ELEMENTS(prose); i++)
		print_field(out, prose[i].label, fields[prose[i].field]);
	fclose(out);
	return text;
}

static bool fail_unknown(const GPtrArray *dictionaries, const char *name, GError **error)
{
	g_autoptr(GHashTable) names = gp_names_table_new(NULL);
	g_autofree char *suggestion = NULL;

	if (dictionaries->len == 1)
		return gp_dictionary_fail_unknown(dictionaries->pdata[0], name, error);
	for (size_t i = 0; i < dictionaries->len; i++)
		gp_names_add_all(names, ((struct gp_dictionary *)dictionaries->pdata[i])->names);
	suggestion = gp_names_suggest(name + (*name == '$'), names);
	return gp_fail_usage(error, "no GPU has a counter '%s'%s", name,
			     *suggestion ? suggestion : "; see gpuprof-counters list");
}

/* GPUs of which the same is said share one explanation. */
static bool explain(FILE *out, const GPtrArray *dictionaries, const char *name, GError **error)
{
	g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) bodies = g_ptr_array_new_with_free_func(free);

	for (size_t i = 0; i < dictionaries->len; i++) {
		struct gp_dictionary *dictionary = dictionaries->pdata[i];
		const struct gp_entry *entry = gp_dictionary_find(dictionary, name) ?:
						       gp_dictionary_find_rule(dictionary, name);
		char *body = entry ? explanation(dictionary, entry) : NULL;
		g_autofree char *start = entry ? g_strconcat(entry->is.name, " on ", NULL) : NULL;
		unsigned int same;

		if (!entry)
			continue;
		if (g_ptr_array_find_with_equal_func(bodies, body, g_str_equal, &same) &&
		    g_str_has_prefix(headings->pdata[same], start)) {
			g_autofree char *before = headings->pdata[same];

			headings->pdata[same] = g_strjoin(", ", before, dictionary->gpu->name,
							  NULL);
			free(body);
			continue;
		}
		g_ptr_array_add(headings, g_strconcat(start, dictionary->gpu->name, NULL));
		g_ptr_array_add(bodies, body);
	}
	for (size_t i = 0; i < bodies->len; i++) {
		fputs(i ? "\n" : "", out);
		gp_text_wrap(out, "", headings->pdata[i], COLUMNS);
		fputs(bodies->pdata[i], out);
	}
	return bodies->len || fail_unknown(dictionaries, name, error);
}

bool gp_listing_explain(FILE *out, const struct gp_catalogue *catalogue, const struct gp_gpu *gpu,
			char **names, GError **error)
{
	g_autoptr(GPtrArray) dictionaries = dictionaries_of(catalogue, gpu);

	for (char **name = names; *name; name++) {
		fputs(name == names ? "" : "\n", out);
		if (!explain(out, dictionaries, *name, error))
			return false;
	}
	return true;
}
