// SPDX-License-Identifier: GPL-2.0
#include "output/html_data.h"

#include "util/text.h"

void gp_html_append(json_t *table, const int64_t *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		json_array_append_new(table, json_integer(values[i]));
}

json_t *gp_html_text(const char *text)
{
	g_autofree char *printable = gp_text_printable(text);

	return json_string(printable);
}

int64_t gp_html_name(struct gp_html_data *data, const char *text)
{
	size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(data->name_index, text));

	if (!place) {
		json_array_append_new(data->names, gp_html_text(text));
		place = json_array_size(data->names);
		g_hash_table_insert(data->name_index, g_strdup(text), GSIZE_TO_POINTER(place));
	}
	return (int64_t)place - 1;
}
