// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include <muParserDLL.h>

#include "catalogue/expression.h"
#include "catalogue/names.h"
#include "util/error.h"

/*
 * muparser's own division gives infinity, which min(x / 0, 100) would turn into a figure. It
 * cannot be replaced, so each / is handed over as this operator.
 */
#define DIVIDE "@"

#define ALLOWED G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$. +-*/%^(),<>=!&|?:"

static _Thread_local bool divided_by_zero;

static double divide(double a, double b)
{
	divided_by_zero |= b == 0;
	return b == 0 ? NAN : a / b;
}

static double modulo(double a, double b)
{
	divided_by_zero |= b == 0;
	return fmod(a, b);
}

static double choose(double condition, double a, double b)
{
	if (isnan(condition))
		return NAN;
	return condition != 0 ? a : b;
}

static double extreme(const double *values, int count, double sign)
{
	double best = values[0];

	for (int i = 1; i < count; i++)
		if (isnan(values[i]) || sign * values[i] > sign * best)
			best = values[i];
	return best;
}

static double least(const double *values, int count)
{
	return extreme(values, count, -1);
}

static double greatest(const double *values, int count)
{
	return extreme(values, count, 1);
}

/* muparser has renumbered its precedences, and C cannot see them: find the one above addition's. */
static int multiply_precedence(void)
{
	static int precedence;

	for (int candidate = 5; !precedence; candidate++) {
		muParserHandle_t parser = mupCreate(muBASETYPE_FLOAT);

		mupDefineOprtChars(parser, DIVIDE);
		mupDefineOprt(parser, DIVIDE, divide, candidate, 0, false);
		mupSetExpr(parser, "2 + 4 " DIVIDE " 2");
		if (mupEval(parser) != 3)
			precedence = candidate;
		mupRelease(parser);
	}
	return precedence;
}

static muParserHandle_t new_parser(void)
{
	muParserHandle_t parser = mupCreate(muBASETYPE_FLOAT);

	mupDefineNameChars(parser, G_CSET_a_2_z G_CSET_DIGITS "_$");
	mupDefineOprtChars(parser, DIVIDE "%");
	mupDefineOprt(parser, DIVIDE, divide, multiply_precedence(), 0, false);
	mupDefineOprt(parser, "%", modulo, multiply_precedence(), 0, false);
	mupDefineMultFun(parser, "min", least, false);
	mupDefineMultFun(parser, "max", greatest, false);
	mupDefineFun3(parser, "if", choose, false);
	mupDefineFun1(parser, "ceil", ceil, false);
	mupDefineFun1(parser, "floor", floor, false);
	mupDefineFun1(parser, "round", round, false);
	return parser;
}

bool gp_expression_fail(const char *text, size_t position, const char *cause, GError **error)
{
	return gp_fail_usage(error, "%s\n    %s\n    %*s^", cause, text,
			     (int)MIN(position, strlen(text)), "");
}

/* Refuse what muparser would take in a sense that nobody meant. */
static bool check_characters(const char *text, GError **error)
{
	int depth = 0;

	for (size_t i = 0; text[i]; i++) {
		const char *cause = NULL;

		depth += (text[i] == '(') - (text[i] == ')');
		if (!strchr(ALLOWED, text[i]))
			cause = "this character has no meaning in an expression";
		else if (text[i] == '=' && text[i + 1] != '=' &&
			 !(i && strchr("<>=!", text[i - 1])))
			cause = "write == to compare";
		else if (text[i] == ',' && !depth)
			cause = "a comma only parts a function's arguments; write numbers as 1234.5";
		else if (text[i] == '$' && !g_ascii_isalnum(text[i + 1]) && text[i + 1] != '_')
			cause = "a variable's name must follow the $";
		if (cause)
			return gp_expression_fail(text, i, cause, error);
	}
	return true;
}

static void free_variable(gpointer data)
{
	struct gp_variable *variable = data;

	g_free(variable->name);
	g_free(variable);
}

/* @parsed is the text as muparser gets it, which has the same length. */
static void define_variables(struct gp_expression *expression, char *parsed)
{
	g_autoptr(GHashTable) defined = gp_names_table_new(NULL);
	struct gp_name_span span = { 0 };
	char *name;

	while ((name = gp_name_next_variable(expression->text, &span))) {
		char *spelling = g_strndup(parsed + span.start, span.end - span.start);
		struct gp_variable *variable;

		if (g_hash_table_contains(defined, spelling)) {
			g_free(spelling);
			g_free(name);
			continue;
		}
		variable = g_new(struct gp_variable, 1);
		*variable = (struct gp_variable){ name, span.start, 1 };
		g_ptr_array_add(expression->variables, variable);
		mupDefineVar(expression->parser, spelling, &variable->value);
		g_hash_table_add(defined, spelling);
	}
}

static const char *syntax_error(int code)
{
	/* muparser's own messages would quote the text as it was handed over. */
	enum {
		UNASSIGNABLE_TOKEN = 1,
		UNEXPECTED_END = 2,
		MISSING_PARENS = 11
	};
	enum {
		TOO_MANY_ARGUMENTS = 14,
		TOO_FEW_ARGUMENTS = 15
	};

	switch (code) {
	case UNASSIGNABLE_TOKEN:
		return "this is no operator, function or number";
	case UNEXPECTED_END:
		return "the expression ends too soon";
	case MISSING_PARENS:
		return "a ) is missing";
	case TOO_MANY_ARGUMENTS:
		return "the function has too many arguments";
	case TOO_FEW_ARGUMENTS:
		return "the function has too few arguments";
	default:
		return "this cannot stand here";
	}
}

static bool parse(struct gp_expression *expression, GError **error)
{
	g_autofree char *parsed = g_strdelimit(g_ascii_strdown(expression->text, -1), "/", *DIVIDE);

	if (!*parsed)
		return gp_fail_usage(error, "the expression is empty");
	if (strlen(parsed) > GP_EXPRESSION_MAX_BYTES)
		return gp_fail_usage(error, "an expression may have at most %d characters",
				     GP_EXPRESSION_MAX_BYTES);
	if (!check_characters(expression->text, error))
		return false;
	expression->guarded = strstr(parsed, "if(") || strstr(parsed, "if (");
	expression->parser = new_parser();
	define_variables(expression, parsed);
	mupSetExpr(expression->parser, parsed);
	mupEval(expression->parser);
	return !mupError(expression->parser) ||
	       gp_expression_fail(expression->text, MAX(mupGetErrorPos(expression->parser), 0),
				  syntax_error(mupGetErrorCode(expression->parser)), error);
}

struct gp_expression *gp_expression_new(const char *text, GError **error)
{
	struct gp_expression *expression = g_new0(struct gp_expression, 1);

	expression->text = g_strstrip(g_strdelimit(g_strdup(text), "\t\r\n", ' '));
	expression->variables = g_ptr_array_new_with_free_func(free_variable);
	if (!parse(expression, error))
		g_clear_pointer(&expression, gp_expression_free);
	return expression;
}

void gp_expression_free(struct gp_expression *expression)
{
	if (!expression)
		return;
	if (expression->parser)
		mupRelease(expression->parser);
	g_ptr_array_unref(expression->variables);
	g_free(expression->text);
	g_free(expression);
}

double gp_expression_value(const struct gp_expression *expression)
{
	double value;

	for (size_t i = 0; i < expression->variables->len; i++)
		if (isnan(((struct gp_variable *)expression->variables->pdata[i])->value))
			return NAN;
	divided_by_zero = false;
	value = mupEval(expression->parser);
	/* if() works out both of its branches, so there only the one that it takes counts. */
	return isfinite(value) && (expression->guarded || !divided_by_zero) ? value : NAN;
}

void gp_expression_blame(const struct gp_definition *definition, GError **error)
{
	g_prefix_error(error, "%s:%u: ", definition->file, definition->expr_line);
	if (error && *error)
		(*error)->code = GP_EXIT_FAILURE;
}

bool gp_expression_check_catalogue(const struct gp_catalogue *catalogue, GError **error)
{
	for (size_t i = 0; i < catalogue->definitions->len; i++) {
		const struct gp_definition *definition = catalogue->definitions->pdata[i];
		struct gp_expression *expression;

		if (definition->origin != GP_ORIGIN_USER || !definition->fields[GP_FIELD_EXPR])
			continue;
		expression = gp_expression_new(definition->fields[GP_FIELD_EXPR], error);
		if (!expression) {
			gp_expression_blame(definition, error);
			return false;
		}
		gp_expression_free(expression);
	}
	return true;
}
