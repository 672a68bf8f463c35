// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "catalogue/dictionary.h"
#include "catalogue/names.h"
#include "util/error.h"

static void free_entry(gpointer data)
{
	struct gp_entry *entry = data;

	g_ptr_array_unref(entry->aliases);
	g_free(entry);
}

static struct gp_entry *new_entry(struct gp_dictionary *dictionary, enum gp_kind kind)
{
	struct gp_entry *entry = g_new0(struct gp_entry, 1);

	entry->is.kind = kind;
	entry->aliases = g_ptr_array_new();
	entry->scale = 1;
	g_ptr_array_add(dictionary->entries, entry);
	return entry;
}

static void name_by_place(struct gp_dictionary *dictionary, struct gp_entry *entry)
{
	g_autofree char *place = g_strdup_printf("%s:%u", gp_block_name(entry->is.at.block),
						 entry->is.at.offset);

	entry->is.name = g_string_chunk_insert(dictionary->strings, place);
	entry->named = false;
}

struct gp_entry *gp_dictionary_at(struct gp_dictionary *dictionary, struct gp_location at)
{
	struct gp_entry **entry = &dictionary->counters[at.block][at.offset];

	if (!*entry) {
		*entry = new_entry(dictionary, GP_KIND_COUNTER);
		(*entry)->is.located = true;
		(*entry)->is.at = at;
		name_by_place(dictionary, *entry);
	}
	return *entry;
}

/* A name stands for one thing: the last that claimed it. */
static void take_name_from(struct gp_dictionary *dictionary, struct gp_entry *entry,
			   const char *name)
{
	for (size_t i = entry->aliases->len; i--;)
		if (!g_ascii_strcasecmp(entry->aliases->pdata[i], name))
			g_ptr_array_remove_index(entry->aliases, i);
	if (g_ascii_strcasecmp(entry->is.name, name))
		return;
	if (entry->is.kind == GP_KIND_COUNTER)
		name_by_place(dictionary, entry);
	else
		g_ptr_array_remove(dictionary->expressions, entry);
}

static void add_name(struct gp_dictionary *dictionary, struct gp_entry *entry, const char *name)
{
	struct gp_entry *holder = g_hash_table_lookup(dictionary->names, name);
	char *copy;

	if (holder == entry)
		return;
	if (holder)
		take_name_from(dictionary, holder, name);
	g_hash_table_replace(dictionary->names, g_strdup(name), entry);
	copy = g_string_chunk_insert(dictionary->strings, name);
	if (entry->named)
		g_ptr_array_add(entry->aliases, copy);
	else
		entry->is.name = copy;
	entry->named = true;
}

void gp_dictionary_name(struct gp_dictionary *dictionary, struct gp_location at, const char *name)
{
	if (gp_name_is_valid(name) && !g_hash_table_contains(dictionary->names, name))
		add_name(dictionary, gp_dictionary_at(dictionary, at), name);
}

static struct gp_entry *counter_named(const struct gp_dictionary *dictionary, const char *name)
{
	struct gp_entry *entry = g_hash_table_lookup(dictionary->names, name);

	return entry && entry->is.kind == GP_KIND_COUNTER ? entry : NULL;
}

static struct gp_entry *entry_for(struct gp_dictionary *dictionary,
				  const struct gp_definition *definition, char **aliases)
{
	struct gp_entry *entry;

	switch (definition->kind) {
	case GP_KIND_COUNTER:
		if (definition->located)
			return gp_block_is_utgard(definition->at.block) == dictionary->utgard ?
				       gp_dictionary_at(dictionary, definition->at) :
				       NULL;
		/* Arm's files give a counter's names on other GPUs as aliases. */
		entry = counter_named(dictionary, definition->name);
		for (; !entry && definition->origin == GP_ORIGIN_ARM && *aliases; aliases++)
			entry = counter_named(dictionary, *aliases);
		return entry;
	case GP_KIND_EXPRESSION:
		entry = g_hash_table_lookup(dictionary->names, definition->name);
		if (entry && entry->is.kind == GP_KIND_EXPRESSION)
			return entry;
		entry = new_entry(dictionary, GP_KIND_EXPRESSION);
		g_ptr_array_add(dictionary->expressions, entry);
		return entry;
	case GP_KIND_RULE:
		entry = gp_dictionary_find_rule(dictionary, definition->name);
		if (entry || !definition->fields[GP_FIELD_EXPR])
			return entry;
		entry = new_entry(dictionary, GP_KIND_RULE);
		entry->is.name = definition->name;
		g_ptr_array_add(dictionary->rules, entry);
		return entry;
	default:
		return NULL;
	}
}

static void apply(struct gp_dictionary *dictionary, const struct gp_definition *definition)
{
	g_auto(GStrv) aliases = gp_names_split(definition->fields[GP_FIELD_ALIASES] ?: "");
	struct gp_entry *entry = entry_for(dictionary, definition, aliases);

	if (!entry)
		return;
	if (definition->kind != GP_KIND_RULE)
		add_name(dictionary, entry, definition->name);
	for (char **alias = aliases; *alias; alias++)
		add_name(dictionary, entry, *alias);
	for (enum gp_detail field = 0; field < GP_FIELDS; field++)
		if (definition->fields[field])
			entry->is.fields[field] = definition->fields[field];
	if (definition->fields[GP_FIELD_SCALE])
		entry->scale = g_ascii_strtod(definition->fields[GP_FIELD_SCALE], NULL);
	entry->is.origin = definition->origin;
	entry->is.file = definition->file;
	entry->is.line = definition->line;
	entry->is.expr_line = definition->expr_line;
}

/* Counters are placed before anything is said about them, whatever the order of the files. */
static int pass_of(const struct gp_definition *definition)
{
	return 2 * (definition->origin != GP_ORIGIN_SHIPPED) + !definition->located;
}

struct gp_dictionary *gp_dictionary_new(const struct gp_catalogue *catalogue,
					const struct gp_gpu *gpu)
{
	struct gp_dictionary *dictionary = g_new0(struct gp_dictionary, 1);
	const char *gpus = NULL;
	bool listed = true;

	dictionary->gpu = gpu;
	dictionary->utgard = gp_gpu_is_listed(gpu, "utgard");
	dictionary->expressions = g_ptr_array_new();
	dictionary->rules = g_ptr_array_new();
	dictionary->names = gp_names_table_new(NULL);
	dictionary->entries = g_ptr_array_new_with_free_func(free_entry);
	dictionary->strings = g_string_chunk_new(1 << 12);

	for (int pass = 0; pass < 4; pass++) {
		for (size_t i = 0; i < catalogue->definitions->len; i++) {
			const struct gp_definition *definition = catalogue->definitions->pdata[i];

			if (pass_of(definition) != pass)
				continue;
			/* The rows of a table share one list. */
			if (gpus != definition->fields[GP_FIELD_GPUS]) {
				gpus = definition->fields[GP_FIELD_GPUS];
				listed = gp_gpu_is_listed(gpu, gpus);
			}
			if (listed)
				apply(dictionary, definition);
		}
	}
	return dictionary;
}

void gp_dictionary_free(struct gp_dictionary *dictionary)
{
	if (!dictionary)
		return;
	g_ptr_array_unref(dictionary->expressions);
	g_ptr_array_unref(dictionary->rules);
	g_hash_table_unref(dictionary->names);
	g_ptr_array_unref(dictionary->entries);
	g_string_chunk_free(dictionary->strings);
	g_free(dictionary);
}

struct gp_entry *gp_dictionary_find(struct gp_dictionary *dictionary, const char *name)
{
	struct gp_entry *entry;
	struct gp_location at;
	const char *rest;

	name += *name == '$';
	entry = g_hash_table_lookup(dictionary->names, name);
	if (entry)
		return entry;
	if (gp_location_parse(name, &at))
		return gp_block_is_utgard(at.block) == dictionary->utgard ?
			       gp_dictionary_at(dictionary, at) :
			       NULL;

	/* The driver writes T62x_GPU_ACTIVE, and gator ARM_Mali-T62x_GPU_ACTIVE. */
	if (!g_ascii_strncasecmp(name, "ARM_", 4))
		name += 4;
	rest = strchr(name, '_');
	if (rest) {
		g_autofree char *gpu = g_strndup(name, rest - name);

		if (gp_gpu_is_listed(dictionary->gpu, gpu))
			return counter_named(dictionary, rest + 1);
	}
	return NULL;
}

struct gp_entry *gp_dictionary_find_rule(const struct gp_dictionary *dictionary, const char *name)
{
	for (size_t i = 0; i < dictionary->rules->len; i++) {
		struct gp_entry *rule = dictionary->rules->pdata[i];

		if (!g_ascii_strcasecmp(rule->is.name, name))
			return rule;
	}
	return NULL;
}

bool gp_dictionary_fail_unknown(const struct gp_dictionary *dictionary, const char *name,
				GError **error)
{
	g_autofree char *suggestion = gp_names_suggest(name + (*name == '$'), dictionary->names);
	const char *gpu = dictionary->gpu ? dictionary->gpu->name : "this GPU";

	if (strchr(name, ':'))
		return gp_fail_usage(error, "%s has no place '%s': " GP_LOCATION_HELP, gpu, name);
	return gp_fail_usage(error, "%s has no counter '%s'%s", gpu, name,
			     *suggestion ? suggestion : "; see gpuprof-counters list");
}

void gp_dictionary_select(struct gp_dictionary *dictionary, const struct gp_entry *entry,
			  struct gp_selection *selection)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) queue = g_ptr_array_new();

	g_ptr_array_add(queue, (gpointer)entry);
	for (size_t i = 0; i < queue->len; i++) {
		const struct gp_definition *is = &((struct gp_entry *)queue->pdata[i])->is;
		struct gp_name_span span = { 0 };
		char *name;

		if (is->kind == GP_KIND_COUNTER) {
			selection->has[is->at.block][is->at.offset] = true;
			continue;
		}
		while ((name = gp_name_next_variable(is->fields[GP_FIELD_EXPR], &span))) {
			struct gp_entry *part = gp_dictionary_find(dictionary, name);

			if (part && g_hash_table_add(seen, part))
				g_ptr_array_add(queue, part);
			g_free(name);
		}
	}
}
