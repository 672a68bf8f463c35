// SPDX-License-Identifier: GPL-2.0
/* Arm's XML: gator's events files, and libGPUCounters' products, layouts and counters. */
#include <string.h>

#include "catalogue/catalogue.h"
#include "catalogue/names.h"
#include "util/error.h"

#define MAX_DEPTH 32

struct reader {
	struct gp_catalogue *catalogue;
	const char *file;
	unsigned int line;
	unsigned int depth;
	bool recognised;
	GHashTable *texts; /* of the elements in a record, by their name; repeats are joined */
	GString *text;
	const char *layout_gpu;
	int block; /* of the enclosing CounterBlock or category, or -1 */
	const char **names, **values; /* the attributes of the element being opened */
};

static const char *attribute(const struct reader *reader, const char *name)
{
	for (size_t i = 0; reader->names[i]; i++)
		if (!g_ascii_strcasecmp(reader->names[i], name))
			return reader->values[i];
	return NULL;
}

static char *trimmed_attribute(const struct reader *reader, const char *name)
{
	return g_strstrip(g_strdup(attribute(reader, name) ?: ""));
}

static const char *child(const struct reader *reader, const char *name)
{
	const GString *text = g_hash_table_lookup(reader->texts, name);

	return text && text->len ? text->str : NULL;
}

static struct gp_definition *define(struct reader *reader, enum gp_kind kind, const char *name,
				    const char *gpus)
{
	struct gp_definition *definition = gp_catalogue_define(reader->catalogue, kind, name,
							       reader->file, reader->line);

	definition->origin = GP_ORIGIN_ARM;
	gp_catalogue_set(reader->catalogue, definition, GP_FIELD_GPUS, gpus);
	return definition;
}

static bool locate(struct reader *reader, struct gp_definition *definition, const char *offset,
		   GError **error)
{
	g_autofree char *location = g_strconcat(gp_block_name(reader->block), ":", offset, NULL);

	definition->located = gp_location_parse(location, &definition->at);
	return definition->located || gp_fail(error, "'%.60s' is not a counter's offset", offset);
}

static void read_category(struct reader *reader)
{
	const char *name = attribute(reader, "name") ?: "";

	reader->block = -1;
	if (strcasestr(name, "Vertex Processor"))
		reader->block = GP_BLOCK_GP;
	if (strcasestr(name, "Fragment Processor"))
		reader->block = GP_BLOCK_PP;
}

/* Utgard's events have a number. Later ones have only the driver's name: ARM_Mali-GPU_NAME. */
static void read_event(struct reader *reader, GError **error)
{
	g_autofree char *variable = gp_name_streamline(attribute(reader, "title") ?: "",
						       attribute(reader, "name") ?: "");
	g_autofree char *counter = trimmed_attribute(reader, "counter");
	g_autofree char *event = trimmed_attribute(reader, "event");
	const char *multiplier = attribute(reader, "multiplier");
	struct gp_definition *definition;

	if (*event && *variable && reader->block >= GP_BLOCK_GP) {
		definition = define(reader, GP_KIND_COUNTER, variable, "utgard");
		locate(reader, definition, event, error);
	} else if (!g_ascii_strncasecmp(counter, "ARM_Mali-", 9) && strchr(counter + 9, '_')) {
		char *gpu = counter + 9, *name = strchr(gpu, '_');

		*name++ = '\0';
		if (multiplier && *variable) {
			g_autofree char *expr = g_strdup_printf("$%s * %s", name, multiplier);

			definition = define(reader, GP_KIND_EXPRESSION, variable, gpu);
			gp_catalogue_set(reader->catalogue, definition, GP_FIELD_EXPR, expr);
		} else {
			definition = define(reader, GP_KIND_COUNTER, name, gpu);
			gp_catalogue_set(reader->catalogue, definition, GP_FIELD_ALIASES, variable);
		}
	} else {
		return;
	}
	gp_catalogue_set(reader->catalogue, definition, GP_FIELD_UNIT, attribute(reader, "units"));
	gp_catalogue_set(reader->catalogue, definition, GP_FIELD_COUNTS,
			 attribute(reader, "description"));
}

static void read_layout(struct reader *reader, GError **error)
{
	g_autofree char *gpu = trimmed_attribute(reader, "gpu");

	if (*gpu)
		reader->layout_gpu = define(reader, GP_KIND_GPU, gpu, NULL)->name;
	else
		gp_fail(error, "HardwareLayout names no gpu");
}

static void read_block(struct reader *reader, GError **error)
{
	g_autofree char *type = trimmed_attribute(reader, "type");
	g_autofree char *bank = trimmed_attribute(reader, "bank");
	enum gp_block block = GP_BLOCK_FE;

	if (!strcasestr(type, "Front") && !gp_block_parse(type, &block))
		gp_fail(error, "'%.60s' is not a kind of block that gpuprof samples", type);
	/* Only the primary set of counters is sampled. */
	reader->block = !*bank || !strcmp(bank, "0") ? (int)block : -1;
}

static void read_counter(struct reader *reader, GError **error)
{
	g_autofree char *name = trimmed_attribute(reader, "name");
	g_autofree char *index = trimmed_attribute(reader, "index");
	g_autofree char *shift = trimmed_attribute(reader, "shift");
	g_autofree char *scale = NULL;
	struct gp_definition *definition;
	guint64 bits = 0;

	if (!reader->layout_gpu || reader->block < 0)
		return;
	if (!gp_name_is_valid(name)) {
		gp_fail(error, "'%.60s' is not a counter's name", name);
		return;
	}
	if (*shift && !g_ascii_string_to_unsigned(shift, 10, 0, 30, &bits, error))
		return;
	definition = define(reader, GP_KIND_COUNTER, name, reader->layout_gpu);
	scale = g_strdup_printf("%u", 1u << bits);
	gp_catalogue_set(reader->catalogue, definition, GP_FIELD_SCALE, scale);
	locate(reader, definition, index, error);
}

static void read_product(struct reader *reader, GError **error)
{
	g_auto(GStrv) names = g_strsplit(child(reader, "Name") ?: "", ",", 2);
	struct gp_definition *definition;

	if (!names[0]) {
		gp_fail(error, "ProductInfo has no Name");
		return;
	}
	definition = define(reader, GP_KIND_GPU, names[0], NULL);
	gp_catalogue_set(reader->catalogue, definition, GP_FIELD_ALIASES, names[1]);
	gp_catalogue_set(reader->catalogue, definition, GP_FIELD_IDS, child(reader, "Id"));
	gp_catalogue_set(reader->catalogue, definition, GP_FIELD_GROUPS,
			 child(reader, "DatabaseKey"));
}

static void read_counter_info(struct reader *reader, GError **error)
{
	g_autofree char *title = g_strconcat("Mali ", child(reader, "GroupName"), NULL);
	g_autofree char *variable = gp_name_streamline(title, child(reader, "GroupHumanName"));
	const char *name = child(reader, "MachineName"), *source = child(reader, "SourceName");
	const char *equation = child(reader, "Equation");
	g_autofree char *aliases = NULL;
	struct gp_definition *definition;

	if (!name || !gp_name_is_valid(name) || (!source && !equation)) {
		gp_fail(error, "CounterInfo needs a MachineName, and a SourceName or an Equation");
		return;
	}
	aliases = g_strjoin(" ", child(reader, "SourceAlias") ?: "", name,
			    child(reader, "GroupHumanName") ? variable : NULL, NULL);
	definition = define(reader, source ? GP_KIND_COUNTER : GP_KIND_EXPRESSION, source ?: name,
			    child(reader, "GPU"));
	gp_catalogue_set(reader->catalogue, definition, GP_FIELD_ALIASES, aliases);
	gp_catalogue_set(reader->catalogue, definition, GP_FIELD_EXPR, source ? NULL : equation);
	gp_catalogue_set(reader->catalogue, definition, GP_FIELD_UNIT, child(reader, "Units"));
	gp_catalogue_set(reader->catalogue, definition, GP_FIELD_COUNTS,
			 child(reader, "ShortDescription"));
}

static bool is(const char *element, const char *name)
{
	return !g_ascii_strcasecmp(element, name);
}

static void open_element(GMarkupParseContext *context, const char *element, const char **names,
			 const char **values, gpointer data, GError **error)
{
	struct reader *reader = data;
	int line, column;

	g_markup_parse_context_get_position(context, &line, &column);
	/* The parser has stepped past the tag, which is a new line if one follows. */
	reader->line = line - (column == 1 && line > 1);
	reader->names = names;
	reader->values = values;
	g_string_truncate(reader->text, 0);

	if (++reader->depth > MAX_DEPTH)
		gp_fail(error, "elements are nested more than %d deep", MAX_DEPTH);
	else if (is(element, "category"))
		read_category(reader);
	else if (is(element, "event"))
		read_event(reader, error);
	else if (is(element, "HardwareLayout"))
		read_layout(reader, error);
	else if (is(element, "CounterBlock"))
		read_block(reader, error);
	else if (is(element, "Counter"))
		read_counter(reader, error);
	else if (is(element, "ProductInfo") || is(element, "CounterInfo"))
		g_hash_table_remove_all(reader->texts);
	else
		return;
	reader->recognised = true;
}

static void close_element(GMarkupParseContext *context, const char *element, gpointer data,
			  GError **error)
{
	struct reader *reader = data;
	GString *text = g_hash_table_lookup(reader->texts, element);

	reader->depth--;
	if (is(element, "ProductInfo")) {
		read_product(reader, error);
	} else if (is(element, "CounterInfo")) {
		read_counter_info(reader, error);
	} else if (text) {
		g_string_append_printf(text, ",%s", g_strstrip(reader->text->str));
	} else {
		text = g_string_new(g_strstrip(reader->text->str));
		g_hash_table_insert(reader->texts, g_strdup(element), text);
	}
	g_string_truncate(reader->text, 0);
}

/* Each run of white space becomes one space. */
static void add_text(GMarkupParseContext *context, const char *text, gsize length, gpointer data,
		     GError **error)
{
	GString *to = ((struct reader *)data)->text;

	for (size_t i = 0; i < length; i++)
		if (!g_ascii_isspace(text[i]))
			g_string_append_c(to, text[i]);
		else if (to->len && to->str[to->len - 1] != ' ')
			g_string_append_c(to, ' ');
}

static void free_text(gpointer text)
{
	g_string_free(text, TRUE);
}

bool gp_catalogue_read_xml(struct gp_catalogue *catalogue, const char *file, const char *text,
			   GError **error)
{
	static const GMarkupParser parser = { open_element, close_element, add_text };
	g_autoptr(GHashTable) texts = gp_names_table_new(free_text);
	g_autoptr(GString) pending = g_string_new(NULL);
	g_autoptr(GError) cause = NULL;
	struct reader reader = {
		.catalogue = catalogue,
		.file = file,
		.texts = texts,
		.text = pending,
		.block = -1,
	};
	g_autoptr(GMarkupParseContext) context =
		g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &reader, NULL);
	int line;

	if (g_markup_parse_context_parse(context, text, -1, &cause) &&
	    g_markup_parse_context_end_parse(context, &cause))
		return reader.recognised ||
		       gp_fail(error, "%s:1: this XML is neither gator's nor libGPUCounters'",
			       file);
	g_markup_parse_context_get_position(context, &line, NULL);
	return gp_fail(error, "%s:%u: %s", file,
		       cause->domain == G_MARKUP_ERROR ? (unsigned int)line : reader.line,
		       cause->message);
}
