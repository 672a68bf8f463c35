/* SPDX-License-Identifier: GPL-2.0 */
/* The counters, expressions and rules of one GPU, by name. */
#ifndef GP_COUNTERS_DICTIONARY_H
#define GP_COUNTERS_DICTIONARY_H

#include "catalogue/catalogue.h"

/* Expressions that name expressions go this deep at most, which also ends a circle. */
#define GP_MAX_EXPRESSION_DEPTH 16

/* All the definitions of one thing, merged. */
struct gp_entry {
	struct gp_definition is;
	GPtrArray *aliases;
	double scale; /* events for each count */
	bool named; /* else its name is BLOCK:OFFSET */
};

struct gp_dictionary {
	const struct gp_gpu *gpu; /* NULL if unknown */
	bool utgard;
	struct gp_entry *counters[GP_BLOCKS][GP_BLOCK_WORDS];
	GPtrArray *expressions;
	GPtrArray *rules;
	GHashTable *names; /* of counters and expressions, with their aliases */
	GPtrArray *entries;
	GStringChunk *strings;
};

/* The catalogue must outlive it. */
struct gp_dictionary *gp_dictionary_new(const struct gp_catalogue *catalogue,
					const struct gp_gpu *gpu);
void gp_dictionary_free(struct gp_dictionary *dictionary);

/* The counter at a place, which is given an entry if it has none. */
struct gp_entry *gp_dictionary_at(struct gp_dictionary *dictionary, struct gp_location at);

/* Let @name, if it is free, stand for the counter at a place. */
void gp_dictionary_name(struct gp_dictionary *dictionary, struct gp_location at, const char *name);

/* A counter or an expression, by name or alias, with or without a $, or by place. Or NULL. */
struct gp_entry *gp_dictionary_find(struct gp_dictionary *dictionary, const char *name);
struct gp_entry *gp_dictionary_find_rule(const struct gp_dictionary *dictionary, const char *name);

/* Says that @name was not found, and what is like it. Returns false. */
bool gp_dictionary_fail_unknown(const struct gp_dictionary *dictionary, const char *name,
				GError **error);

/* Add the counters that @entry is, or is worked out from. */
void gp_dictionary_select(struct gp_dictionary *dictionary, const struct gp_entry *entry,
			  struct gp_selection *selection);

#endif
