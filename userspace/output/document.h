/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a report says, as sections of paragraphs and tables. The text prints a document and the page
 * shows it, so the two cannot differ in a figure or a word. Any bytes may go in: they are made
 * printable here.
 */
#ifndef GP_OUTPUT_DOCUMENT_H
#define GP_OUTPUT_DOCUMENT_H

#include <stdio.h>

#include "output/grid.h"

#define GP_TEXT_COLUMNS 100

enum gp_doc_medium {
	GP_DOC_TEXT,
	GP_DOC_PAGE, /* which has room for longer tables */
};

struct gp_doc;

struct gp_doc *gp_doc_new(enum gp_doc_medium medium);
void gp_doc_free(struct gp_doc *doc);

/*
 * Starts a section, which the page knows by @id. A NULL @format gives it no title. One that is left
 * with no title and nothing in it is dropped.
 */
void gp_doc_section(struct gp_doc *doc, const char *id, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/*
 * A paragraph. In the text, its later lines are indented as far as @prefix reaches. On the page, a
 * prefix of "-" and spaces is a bullet, and any other is a label.
 */
void gp_doc_paragraph(struct gp_doc *doc, const char *prefix, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Adds @grid if it has a row, and frees it. */
void gp_doc_table(struct gp_doc *doc, struct gp_grid *grid);

/* A blank line within a section. */
void gp_doc_break(struct gp_doc *doc);

/*
 * Tells the page what the last paragraph or section is about, so that it can colour or link it.
 * The topics are "stream" and "process", with an index in the report's list of those; "frame", of
 * the stream given with it or else the main one; "cause", an enum gp_cause; and "warning", which
 * the page repeats in its header.
 */
void gp_doc_about(struct gp_doc *doc, const char *topic, int64_t index);

/* How many of @total rows to add, where the text has room for @in_text. */
size_t gp_doc_rows(const struct gp_doc *doc, size_t total, size_t in_text);

/* Says how many rows gp_doc_rows() left out, if any. */
void gp_doc_more(struct gp_doc *doc, size_t total, size_t in_text, const char *what);

void gp_doc_print(const struct gp_doc *doc, FILE *out);

/* The sections, each with an id, a title and blocks. @doc keeps them. */
json_t *gp_doc_json(const struct gp_doc *doc);

#endif
