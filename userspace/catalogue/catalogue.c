// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "catalogue/catalogue.h"
#include "catalogue/names.h"
#include "util/array.h"
#include "util/error.h"

/* From Bifrost on, the middle digits of a product id are revisions of the architecture. */
#define PRODUCT_MASK 0xf00f

static void free_gpu(gpointer data)
{
	struct gp_gpu *gpu = data;

	g_array_unref(gpu->ids);
	g_ptr_array_unref(gpu->aliases);
	g_hash_table_unref(gpu->tags);
	g_free(gpu);
}

struct gp_catalogue *gp_catalogue_new(void)
{
	struct gp_catalogue *catalogue = g_new0(struct gp_catalogue, 1);

	catalogue->gpus = g_ptr_array_new_with_free_func(free_gpu);
	catalogue->definitions = g_ptr_array_new_with_free_func(g_free);
	catalogue->strings = g_string_chunk_new(1 << 14);
	return catalogue;
}

void gp_catalogue_free(struct gp_catalogue *catalogue)
{
	if (!catalogue)
		return;
	g_ptr_array_unref(catalogue->gpus);
	g_ptr_array_unref(catalogue->definitions);
	g_string_chunk_free(catalogue->strings);
	g_free(catalogue);
}

struct gp_definition *gp_catalogue_define(struct gp_catalogue *catalogue, enum gp_kind kind,
					  const char *name, const char *file, unsigned int line)
{
	struct gp_definition *definition = g_new0(struct gp_definition, 1);

	definition->kind = kind;
	definition->name = g_string_chunk_insert_const(catalogue->strings, name);
	definition->file = g_string_chunk_insert_const(catalogue->strings, file);
	definition->line = line;
	definition->expr_line = line;
	g_ptr_array_add(catalogue->definitions, definition);
	return definition;
}

void gp_catalogue_set(struct gp_catalogue *catalogue, struct gp_definition *definition,
		      enum gp_detail field, const char *value)
{
	if (value && *value)
		definition->fields[field] = g_string_chunk_insert_const(catalogue->strings, value);
}

/* "ARM Mali-T628 MP6" and "t628" have the same key. */
static char *gpu_key(const char *name)
{
	g_autofree char *letters = gp_name_streamline(name, "");
	static const char *const brands[] = { "arm", "mali", "immortalis" };
	char *key = letters, *cores;

	for (size_t i = 0; i < G_N_ELEMENTS(brands); i++)
		if (!g_ascii_strncasecmp(key, brands[i], strlen(brands[i])))
			key += strlen(brands[i]);
	cores = strcasestr(key, "mp") ?: strcasestr(key, "mc");
	if (cores && !cores[2 + strspn(cores + 2, G_CSET_DIGITS)])
		*cores = '\0';
	return g_strdup(key);
}

static bool has_name(const struct gp_gpu *gpu, const char *key)
{
	return GPOINTER_TO_INT(g_hash_table_lookup(gpu->tags, key));
}

static struct gp_gpu *find_gpu(const struct gp_catalogue *catalogue, const char *name)
{
	g_autofree char *key = gpu_key(name);

	for (size_t i = 0; i < catalogue->gpus->len; i++)
		if (has_name(catalogue->gpus->pdata[i], key))
			return catalogue->gpus->pdata[i];
	return NULL;
}

static void add_tag(struct gp_gpu *gpu, const char *tag, bool is_name)
{
	char *key = gpu_key(tag);

	g_hash_table_insert(gpu->tags, key, GINT_TO_POINTER(is_name || has_name(gpu, key)));
}

static bool add_gpu(struct gp_catalogue *catalogue, const struct gp_definition *definition,
		    GError **error)
{
	g_auto(GStrv) ids = gp_names_split(definition->fields[GP_FIELD_IDS] ?: "");
	g_auto(GStrv) aliases = gp_names_split(definition->fields[GP_FIELD_ALIASES] ?: "");
	g_auto(GStrv) groups = gp_names_split(definition->fields[GP_FIELD_GROUPS] ?: "");
	struct gp_gpu *gpu = find_gpu(catalogue, definition->name);

	if (!gpu) {
		if (catalogue->gpus->len == GP_CATALOGUE_MAX_GPUS)
			return gp_fail(error, "%s:%u: more than %d GPUs", definition->file,
				       definition->line, GP_CATALOGUE_MAX_GPUS);
		gpu = g_new0(struct gp_gpu, 1);
		gpu->name = definition->name;
		gpu->ids = g_array_new(FALSE, FALSE, sizeof(uint32_t));
		gpu->aliases = g_ptr_array_new_with_free_func(g_free);
		gpu->tags = gp_names_table_new(NULL);
		add_tag(gpu, gpu->name, true);
		g_ptr_array_add(catalogue->gpus, gpu);
	}
	for (char **alias = aliases; *alias; alias++) {
		if (find_gpu(catalogue, *alias) != gpu)
			g_ptr_array_add(gpu->aliases, g_strdup(*alias));
		add_tag(gpu, *alias, true);
	}
	for (char **group = groups; *group; group++)
		add_tag(gpu, *group, false);
	for (char **text = ids; *text; text++) {
		char *end;
		uint32_t id = g_ascii_strtoull(*text, &end, 16);

		if (*end || !id)
			return gp_fail(error, "%s:%u: '%s' is not a product id, such as 0x6000",
				       definition->file, definition->line, *text);
		if (gp_catalogue_gpu_by_id(catalogue, id) != gpu)
			g_array_append_val(gpu->ids, id);
	}
	return true;
}

bool gp_gpu_is_listed(const struct gp_gpu *gpu, const char *gpus)
{
	g_auto(GStrv) names = NULL;

	if (!gpus || !gpu)
		return !gpus;
	names = gp_names_split(gpus);
	for (char **name = names; *name; name++) {
		g_autofree char *key = gpu_key(*name);

		if (g_hash_table_contains(gpu->tags, key))
			return true;
	}
	return false;
}

static bool check_gpus(const struct gp_catalogue *catalogue, const struct gp_definition *definition,
		       GError **error)
{
	g_auto(GStrv) names = gp_names_split(definition->fields[GP_FIELD_GPUS] ?: "");

	for (char **name = names; *name; name++) {
		g_autofree char *key = gpu_key(*name);
		bool known = !*key; /* the "Mali" of "Mali T628" */

		for (size_t i = 0; !known && i < catalogue->gpus->len; i++)
			known = gp_gpu_is_listed(catalogue->gpus->pdata[i], *name);
		if (!known)
			return gp_fail(error,
				       "%s:%u: no GPU is called '%s'; see gpuprof-counters gpus",
				       definition->file, definition->line, *name);
	}
	return true;
}

static GHashTable *counter_names(const struct gp_catalogue *catalogue)
{
	GHashTable *names = gp_names_table_new(NULL);

	for (size_t i = 0; i < catalogue->definitions->len; i++) {
		const struct gp_definition *definition = catalogue->definitions->pdata[i];
		g_auto(GStrv) aliases = gp_names_split(definition->fields[GP_FIELD_ALIASES] ?: "");

		if (definition->kind != GP_KIND_COUNTER)
			continue;
		if (definition->located)
			g_hash_table_add(names, g_strdup(definition->name));
		for (char **alias = aliases; *alias; alias++)
			g_hash_table_add(names, g_strdup(*alias));
	}
	return names;
}

/* A rule's first section makes it; later ones may change any part. */
static bool check_rules(const struct gp_catalogue *catalogue, GError **error)
{
	g_autoptr(GHashTable) rules = gp_names_table_new(NULL);

	for (size_t i = 0; i < catalogue->definitions->len; i++) {
		const struct gp_definition *rule = catalogue->definitions->pdata[i];
		const char *const *fields = rule->fields;

		if (rule->kind != GP_KIND_RULE || !g_hash_table_add(rules, g_strdup(rule->name)))
			continue;
		if (!fields[GP_FIELD_EXPR] || (!fields[GP_FIELD_GOOD] && !fields[GP_FIELD_BAD]))
			return gp_fail(error,
				       "%s:%u: %s needs an expr and a limit, such as 'bad = > 5'",
				       rule->file, rule->line, rule->name);
		if (g_hash_table_size(rules) > GP_CATALOGUE_MAX_RULES)
			return gp_fail(error, "%s:%u: more than %d rules", rule->file, rule->line,
				       GP_CATALOGUE_MAX_RULES);
	}
	return true;
}

/* What a user's definition refers to may be in any file, so this comes last. */
static bool check_references(const struct gp_catalogue *catalogue, GError **error)
{
	g_autoptr(GHashTable) names = NULL;

	for (size_t i = 0; i < catalogue->definitions->len; i++) {
		const struct gp_definition *definition = catalogue->definitions->pdata[i];
		g_autofree char *suggestion = NULL;

		if (definition->origin != GP_ORIGIN_USER)
			continue;
		if (!check_gpus(catalogue, definition, error))
			return false;
		if (definition->kind != GP_KIND_COUNTER || definition->located)
			continue;
		names = names ?: counter_names(catalogue);
		if (g_hash_table_contains(names, definition->name))
			continue;
		suggestion = gp_names_suggest(definition->name, names);
		return gp_fail(error, "%s:%u: %s is new, so it needs a block and an offset%s",
			       definition->file, definition->line, definition->name, suggestion);
	}
	return true;
}

static bool check_size(const struct gp_catalogue *catalogue, GError **error)
{
	size_t names = 0;

	for (size_t i = 0; i < catalogue->definitions->len; i++) {
		const struct gp_definition *definition = catalogue->definitions->pdata[i];
		g_auto(GStrv) aliases = gp_names_split(definition->fields[GP_FIELD_ALIASES] ?: "");

		names += 1 + g_strv_length(aliases);
		if (names > GP_CATALOGUE_MAX_NAMES)
			return gp_fail(error, "%s:%u: more than %d names and aliases in all",
				       definition->file, definition->line, GP_CATALOGUE_MAX_NAMES);
	}
	return true;
}

bool gp_catalogue_finish(struct gp_catalogue *catalogue, GError **error)
{
	if (!check_size(catalogue, error))
		return false;
	for (size_t i = 0; i < catalogue->definitions->len; i++) {
		const struct gp_definition *definition = catalogue->definitions->pdata[i];

		if (definition->kind == GP_KIND_GPU && !add_gpu(catalogue, definition, error))
			return false;
	}
	return check_rules(catalogue, error) && check_references(catalogue, error);
}

const struct gp_gpu *gp_catalogue_gpu_by_name(const struct gp_catalogue *catalogue,
					      const char *name, GError **error)
{
	const struct gp_gpu *gpu = find_gpu(catalogue, name);

	if (!gpu)
		gp_fail_usage(error, "no GPU is called '%s'; see gpuprof-counters gpus", name);
	return gpu;
}

const struct gp_gpu *gp_catalogue_gpu_by_id(const struct gp_catalogue *catalogue, uint32_t id)
{
	const struct gp_gpu *by_mask = NULL;

	for (size_t i = 0; i < catalogue->gpus->len; i++) {
		const struct gp_gpu *gpu = catalogue->gpus->pdata[i];

		gp_array_for_each(uint32_t, known, gpu->ids) {
			if (*known == id)
				return gpu;
			if (*known == (id & PRODUCT_MASK))
				by_mask = gpu;
		}
	}
	return by_mask;
}

bool gp_limit_parse(const char *text, struct gp_limit *limit)
{
	char *end;

	if (!text || (*text != '<' && *text != '>'))
		return false;
	limit->above = *text++ == '>';
	text += strspn(text, " \t");
	limit->inclusive = *text == '=';
	text += limit->inclusive;
	limit->value = g_ascii_strtod(text, &end);
	return end != text && !*end && isfinite(limit->value);
}
