// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "catalogue/names.h"
#include "util/array.h"

#define MAX_SUGGESTIONS 4
#define MAX_COMPARED 96
#define NAME_CHARS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

char **gp_names_split(const char *list)
{
	g_auto(GStrv) words = g_strsplit_set(list, ",; \t\r\n", -1);
	GPtrArray *names = g_ptr_array_new();

	for (char **word = words; *word; word++) {
		char *last = names->len ? names->pdata[names->len - 1] : NULL;

		if (last && (**word == ':' || g_str_has_suffix(last, ":")) &&
		    strlen(last) < MAX_COMPARED) {
			names->pdata[names->len - 1] = g_strconcat(last, *word, NULL);
			g_free(last);
		} else if (**word) {
			g_ptr_array_add(names, g_strdup(*word));
		}
	}
	g_ptr_array_add(names, NULL);
	return (char **)g_ptr_array_free(names, FALSE);
}

static guint hash_name(gconstpointer name)
{
	guint hash = 0;

	for (const char *c = name; *c; c++)
		hash = hash * 33 + g_ascii_tolower(*c);
	return hash;
}

static gboolean same_name(gconstpointer a, gconstpointer b)
{
	return !g_ascii_strcasecmp(a, b);
}

GHashTable *gp_names_table_new(GDestroyNotify free_value)
{
	return g_hash_table_new_full(hash_name, same_name, g_free, free_value);
}

void gp_names_add_all(GHashTable *names, GHashTable *more)
{
	GHashTableIter iter;
	gpointer name;

	for (g_hash_table_iter_init(&iter, more); g_hash_table_iter_next(&iter, &name, NULL);)
		g_hash_table_add(names, g_strdup(name));
}

static size_t edit_distance(const char *a, const char *b)
{
	size_t row[MAX_COMPARED + 1], length = strnlen(b, MAX_COMPARED);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (size_t i = 0; a[i] && i < MAX_COMPARED; i++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t replace = diagonal +
					 (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j - 1]));

			diagonal = row[j];
			row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

struct candidate {
	const char *name;
	size_t distance;
};

static int closest_first(gconstpointer left, gconstpointer right)
{
	const struct candidate *a = left, *b = right;

	return GP_COMPARE(a->distance, b->distance) ?: strcmp(a->name, b->name);
}

char *gp_names_suggest(const char *name, GHashTable *names)
{
	g_autoptr(GArray) close = g_array_new(FALSE, FALSE, sizeof(struct candidate));
	size_t limit = CLAMP(strlen(name) / 3, 2, 6), count;
	GString *text = g_string_new(NULL);
	GHashTableIter iter;
	gpointer key;

	g_hash_table_iter_init(&iter, names);
	while (g_hash_table_iter_next(&iter, &key, NULL)) {
		struct candidate candidate = { key, edit_distance(name, key) };

		if (candidate.distance <= limit || (strlen(name) >= 4 && strcasestr(key, name)))
			g_array_append_val(close, candidate);
	}
	g_array_sort(close, closest_first);
	count = MIN(close->len, MAX_SUGGESTIONS);
	for (size_t i = 0; i < count; i++) {
		const char *between = i + 1 < count ? ", " : " or ";

		g_string_append(text, i ? between : "; did you mean ");
		g_string_append(text, g_array_index(close, struct candidate, i).name);
	}
	if (count)
		g_string_append_c(text, '?');
	if (!g_ascii_strncasecmp(name, "Mali", 4))
		g_string_append(
			text,
			"\nFor Arm's derived counters, give libGPUCounters' XML to --catalogue.");
	return g_string_free(text, FALSE);
}

bool gp_name_is_valid(const char *name)
{
	return *name && !name[strspn(name, NAME_CHARS)];
}

char *gp_name_streamline(const char *title, const char *name)
{
	char *joined = g_strconcat(title, " ", name, NULL), *to = joined;
	bool starts_word = true;

	for (const char *from = joined; *from; from++) {
		char c = *from;

		if (g_ascii_isalnum(c))
			*to++ = starts_word ? g_ascii_toupper(c) : c;
		starts_word = !g_ascii_isalnum(c);
	}
	*to = '\0';
	return joined;
}

char *gp_name_next_variable(const char *expression, struct gp_name_span *span)
{
	while (expression[span->end]) {
		const char *word = expression + span->end;
		bool dollar = *word == '$';
		size_t length = strspn(word + dollar, NAME_CHARS);
		const char *after = word + dollar + length;

		span->start = span->end;
		span->end += MAX(dollar + length, 1);
		if (!length)
			continue;
		/* Without a $, it may be a number such as 4e8, or a function. */
		if (dollar || (!g_ascii_isdigit(*word) && after[strspn(after, " \t")] != '(' &&
			       (word == expression || word[-1] != '.')))
			return g_strndup(word + dollar, length);
	}
	return NULL;
}
