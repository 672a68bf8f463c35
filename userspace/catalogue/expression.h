/* SPDX-License-Identifier: GPL-2.0 */
/* Arithmetic on named variables, in Streamline's syntax. What the names mean is the caller's. */
#ifndef GP_COUNTERS_EXPRESSION_H
#define GP_COUNTERS_EXPRESSION_H

#include "catalogue/catalogue.h"

#define GP_EXPRESSION_MAX_BYTES 4000

struct gp_variable {
	char *name; /* without its $ */
	size_t position;
	double value;
};

struct gp_expression {
	char *text;
	GPtrArray *variables; /* struct gp_variable, each once */
	void *parser;
	bool guarded;
};

/* A usage error marks the place. */
struct gp_expression *gp_expression_new(const char *text, GError **error);
void gp_expression_free(struct gp_expression *expression);

/* From the variables' values. NAN if one of them is, or on a division by zero. */
double gp_expression_value(const struct gp_expression *expression);

/* A usage error: @cause, then @text with a mark under @position. Returns false. */
bool gp_expression_fail(const char *text, size_t position, const char *cause, GError **error);

/* Say in which file and line the expression that @error is about was defined. */
void gp_expression_blame(const struct gp_definition *definition, GError **error);

/* Checks the syntax of the expressions and rules in the user's own files. */
bool gp_expression_check_catalogue(const struct gp_catalogue *catalogue, GError **error);

#endif
