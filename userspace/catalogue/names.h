/* SPDX-License-Identifier: GPL-2.0 */
/* Names as users type them: in lists, in expressions, and misspelt. */
#ifndef GP_COUNTERS_NAMES_H
#define GP_COUNTERS_NAMES_H

#include <glib.h>
#include <stdbool.h>

/* Split at commas, semicolons and spaces, but not at the spaces around a colon. */
char **gp_names_split(const char *list);

/* For hash tables of names, in which letter case does not matter. */
GHashTable *gp_names_table_new(GDestroyNotify free_value);
void gp_names_add_all(GHashTable *names, GHashTable *more);

/* What follows "no such name": "; did you mean A, B or C?" from the keys of @names, or "". */
char *gp_names_suggest(const char *name, GHashTable *names);

/* Whether an expression can name it: letters, digits and underscores. */
bool gp_name_is_valid(const char *name);

/* Streamline's variable for a counter, without its $. */
char *gp_name_streamline(const char *title, const char *name);

struct gp_name_span {
	size_t start; /* of its $, if it has one */
	size_t end;
};

/* Step @span, at first zero, to the next variable of @expression, and return its name or NULL. */
char *gp_name_next_variable(const char *expression, struct gp_name_span *span);

#endif
