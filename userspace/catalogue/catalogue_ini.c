// SPDX-License-Identifier: GPL-2.0
/*
 * The catalogue's own format. GKeyFile would lose the line numbers that errors must name, and
 * would merge the sections that define one name for different GPUs.
 */
#include <math.h>
#include <string.h>

#include "catalogue/catalogue.h"
#include "catalogue/names.h"
#include "util/error.h"

#define GPU (1 << GP_KIND_GPU)
#define COUNTER (1 << GP_KIND_COUNTER)
#define EXPRESSION (1 << GP_KIND_EXPRESSION)
#define RULE (1 << GP_KIND_RULE)

static const struct {
	const char *name;
	unsigned int kinds;
} keys[GP_FIELDS] = {
	[GP_FIELD_GPUS] = { "gpus", COUNTER | EXPRESSION | RULE },
	[GP_FIELD_IDS] = { "ids", GPU },
	[GP_FIELD_GROUPS] = { "groups", GPU },
	[GP_FIELD_ALIASES] = { "aliases", GPU | COUNTER | EXPRESSION },
	[GP_FIELD_BLOCK] = { "block", COUNTER },
	[GP_FIELD_OFFSET] = { "offset", COUNTER },
	[GP_FIELD_SCALE] = { "scale", COUNTER },
	[GP_FIELD_UNIT] = { "unit", COUNTER | EXPRESSION | RULE },
	[GP_FIELD_ENGINE] = { "engine", COUNTER | EXPRESSION },
	[GP_FIELD_EXPR] = { "expr", EXPRESSION | RULE },
	[GP_FIELD_GOOD] = { "good", RULE },
	[GP_FIELD_BAD] = { "bad", RULE },
	[GP_FIELD_TITLE] = { "title", RULE },
	[GP_FIELD_COUNTS] = { "counts", COUNTER | EXPRESSION },
	[GP_FIELD_NORMAL] = { "normal", COUNTER | EXPRESSION },
	[GP_FIELD_ACTION] = { "action", COUNTER | EXPRESSION },
	[GP_FIELD_NOTE] = { "note", COUNTER | EXPRESSION | RULE },
	[GP_FIELD_IF_GOOD] = { "if_good", RULE },
	[GP_FIELD_IF_BAD] = { "if_bad", RULE },
	[GP_FIELD_OTHERWISE] = { "otherwise", RULE },
};

/* A table has no name, and defines one thing a line. */
static const struct section {
	const char *word;
	enum gp_kind kind;
	bool table;
} sections[] = {
	{ "gpu", GP_KIND_GPU },
	{ "counter", GP_KIND_COUNTER },
	{ "expression", GP_KIND_EXPRESSION },
	{ "rule", GP_KIND_RULE },
	{ "counters", GP_KIND_COUNTER, true },
	{ "expressions", GP_KIND_EXPRESSION, true },
};

struct reader {
	struct gp_catalogue *catalogue;
	enum gp_origin origin;
	const char *file;
	unsigned int line;
	const struct section *section;
	size_t first; /* the section's first definition */
	const char *table_gpus;
	GError **error;
};

static G_GNUC_PRINTF(2, 3) bool fail(struct reader *reader, const char *format, ...)
{
	g_autofree char *message = NULL;
	va_list args;

	va_start(args, format);
	message = g_strdup_vprintf(format, args);
	va_end(args);
	return gp_fail(reader->error, "%s:%u: %s", reader->file, reader->line, message);
}

static struct gp_definition *define(struct reader *reader, const char *name)
{
	enum gp_kind kind = reader->section->kind;
	struct gp_definition *definition;

	name += *name == '$';
	if ((kind == GP_KIND_COUNTER || kind == GP_KIND_EXPRESSION) && !gp_name_is_valid(name)) {
		fail(reader, "'%.60s' is not a name: use letters, digits and underscores", name);
		return NULL;
	}
	definition = gp_catalogue_define(reader->catalogue, kind, name, reader->file, reader->line);
	definition->origin = reader->origin;
	return definition;
}

static bool check_section(struct reader *reader, struct gp_definition *definition)
{
	const char *const *fields = definition->fields;
	g_autofree char *location = NULL;

	reader->line = definition->line;
	if (definition->kind == GP_KIND_EXPRESSION && !fields[GP_FIELD_EXPR])
		return fail(reader, "%s has no line 'expr = ...'", definition->name);
	if (!fields[GP_FIELD_BLOCK] != !fields[GP_FIELD_OFFSET])
		return fail(reader, "%s needs both a block and an offset", definition->name);
	if (!fields[GP_FIELD_BLOCK])
		return true;
	location = g_strconcat(fields[GP_FIELD_BLOCK], ":", fields[GP_FIELD_OFFSET], NULL);
	definition->located = gp_location_parse(location, &definition->at);
	return definition->located ||
	       fail(reader, "%s is in the block's header: counters start at offset %d", location,
		    GP_BLOCK_HEADER_WORDS);
}

static bool end_section(struct reader *reader)
{
	GPtrArray *definitions = reader->catalogue->definitions;
	unsigned int line = reader->line;

	for (; reader->first < definitions->len; reader->first++) {
		struct gp_definition *definition = definitions->pdata[reader->first];

		gp_catalogue_set(reader->catalogue, definition, GP_FIELD_GPUS, reader->table_gpus);
		if (!check_section(reader, definition))
			return false;
	}
	reader->table_gpus = NULL;
	reader->line = line;
	return true;
}

static char *without_comment(char *text)
{
	for (char *c = text; *c; c++)
		if (strchr("#;", *c) && c > text && g_ascii_isspace(c[-1]))
			c[0] = '\0';
	return g_strstrip(text);
}

static bool read_heading(struct reader *reader, char *line)
{
	char *word, *name;

	if (!end_section(reader))
		return false;
	if (!g_str_has_suffix(without_comment(line), "]"))
		return fail(reader, "a section's heading must end with ]");
	line[strlen(line) - 1] = '\0';
	word = g_strstrip(line + 1);
	name = word + strcspn(word, " \t");
	if (*name)
		*name++ = '\0';
	g_strstrip(name);

	for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
		if (g_ascii_strcasecmp(word, sections[i].word) || sections[i].table != !*name)
			continue;
		reader->section = &sections[i];
		return reader->section->table || define(reader, name);
	}
	return fail(reader, "a section is [%s], [%s], [%s], [%s], [counters] or [expressions]",
		    "counter NAME", "expression NAME", "rule NAME", "gpu NAME");
}

/* NAME = EXPRESSION, or NAME = BLOCK:OFFSET [UNIT [ALIAS...]] */
static bool read_row(struct reader *reader, const char *name, const char *value)
{
	struct gp_definition *definition = define(reader, name);
	g_auto(GStrv) words = NULL;
	g_autofree char *aliases = NULL;

	if (!definition)
		return false;
	if (definition->kind == GP_KIND_EXPRESSION) {
		gp_catalogue_set(reader->catalogue, definition, GP_FIELD_EXPR, value);
		return true;
	}
	words = gp_names_split(value);
	if (!words[0] || !gp_location_parse(words[0], &definition->at))
		return fail(reader, "'%.60s' is not a place: " GP_LOCATION_HELP, value);
	definition->located = true;
	if (words[1]) {
		aliases = g_strjoinv(" ", words + 2);
		gp_catalogue_set(reader->catalogue, definition, GP_FIELD_UNIT, words[1]);
		gp_catalogue_set(reader->catalogue, definition, GP_FIELD_ALIASES, aliases);
	}
	return true;
}

static bool check_value(struct reader *reader, enum gp_detail field, const char *value)
{
	g_autofree char *location = NULL;
	struct gp_location at;
	struct gp_limit limit;
	double scale;
	char *end;

	switch (field) {
	case GP_FIELD_BLOCK:
		return gp_block_parse(value, &at.block) ||
		       fail(reader, "'%.60s' is not fe, tiler, l2, core, gp or pp", value);
	case GP_FIELD_OFFSET:
		location = g_strconcat("pp:", value, NULL);
		return gp_location_parse(location, &at) ||
		       fail(reader, "'%.60s' is not an offset from 0 to 127", value);
	case GP_FIELD_SCALE:
		scale = g_ascii_strtod(value, &end);
		return (!*end && isfinite(scale) && scale > 0) ||
		       fail(reader, "'%.60s' is not a positive number, such as 2.5", value);
	case GP_FIELD_GOOD:
	case GP_FIELD_BAD:
		return gp_limit_parse(value, &limit) ||
		       fail(reader, "'%.60s' is not a limit, such as '> 5' or '<= 2.5'", value);
	default:
		return true;
	}
}

static char *unquoted(char *value)
{
	size_t length = strlen(value);

	if (length < 2 || !strchr("\"'", *value) || strchr(value + 1, *value) != value + length - 1)
		return value;
	value[length - 1] = '\0';
	return g_strstrip(value + 1);
}

static bool read_key(struct reader *reader, const char *key, char *value)
{
	g_autoptr(GString) known = g_string_new(NULL);
	struct gp_definition *definition = reader->catalogue->definitions->pdata[reader->first];

	for (enum gp_detail field = 0; field < GP_FIELDS; field++) {
		if (!(keys[field].kinds & 1 << definition->kind))
			continue;
		g_string_append_printf(known, "%s%s", known->len ? ", " : "", keys[field].name);
		if (g_ascii_strcasecmp(key, keys[field].name))
			continue;
		if (definition->fields[field])
			return fail(reader, "%s is given twice in this section", keys[field].name);
		value = unquoted(field < GP_FIELD_TITLE ? without_comment(value) : value);
		if (field == GP_FIELD_EXPR)
			definition->expr_line = reader->line;
		gp_catalogue_set(reader->catalogue, definition, field, value);
		return check_value(reader, field, value);
	}
	return fail(reader, "a %s has no key '%.60s'; it has %s", reader->section->word, key,
		    known->str);
}

static bool read_line(struct reader *reader, char *line)
{
	char *value = strchr(line, '=');

	if (*line == '[')
		return read_heading(reader, line);
	if (!reader->section)
		return fail(reader, "expected a section, such as [counter NAME], or a # comment");
	if (!value)
		return fail(reader, "expected KEY = VALUE; end a line with \\ to continue it");
	*value++ = '\0';
	g_strstrip(line);
	g_strstrip(value);
	if (!reader->section->table)
		return read_key(reader, line, value);
	value = unquoted(without_comment(value));
	if (g_ascii_strcasecmp(line, keys[GP_FIELD_GPUS].name))
		return read_row(reader, line, value);
	if (reader->table_gpus)
		return fail(reader, "gpus is given twice in this section");
	reader->table_gpus = g_string_chunk_insert(reader->catalogue->strings, value);
	return true;
}

bool gp_catalogue_read_ini(struct gp_catalogue *catalogue, const char *file, const char *text,
			   enum gp_origin origin, GError **error)
{
	struct reader reader = {
		.catalogue = catalogue,
		.origin = origin,
		.file = file,
		.first = catalogue->definitions->len,
		.error = error,
	};
	g_autoptr(GString) whole = g_string_new(NULL);
	g_auto(GStrv) lines = g_strsplit_set(text, "\n", -1);

	for (unsigned int i = 0; lines[i]; i++) {
		char *line = g_strstrip(lines[i]);
		bool continues = g_str_has_suffix(line, "\\");

		if (!whole->len && (!*line || strchr("#;", *line)))
			continue;
		if (!whole->len)
			reader.line = i + 1;
		if (continues)
			line[strlen(line) - 1] = '\0';
		g_string_append_printf(whole, "%s%s", whole->len && *line ? " " : "",
				       g_strchomp(line));
		if ((continues || !*line) && lines[i + 1])
			continue;
		if (!read_line(&reader, g_strchomp(whole->str)))
			return false;
		g_string_truncate(whole, 0);
	}
	return end_section(&reader);
}
