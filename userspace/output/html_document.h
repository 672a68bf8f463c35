/* SPDX-License-Identifier: GPL-2.0 */
/* A document as a web page: one file that needs no network. Write errors are left in the stream. */
#ifndef GP_OUTPUT_HTML_DOCUMENT_H
#define GP_OUTPUT_HTML_DOCUMENT_H

#include "output/document.h"

/* The busiest processes get a colour each. page/theme.css has as many. */
#define GP_PROCESS_COLOURS 8

/**
 * struct gp_html_page - what goes on a page
 * @title: any bytes, as is @heading
 * @heading: stands under the title in large type; if it is NULL, the title is set large
 * @doc: its first sections with the ids "answer" and "late" go in the page's header
 * @style: CSS beyond the document's, or NULL
 * @picture: markup that follows the header, or NULL
 * @ending: markup that ends the page, or NULL
 */
struct gp_html_page {
	const char *title, *heading;
	const struct gp_doc *doc;
	const char *style, *picture, *ending;
};

GString *gp_html_page(const struct gp_html_page *page);

/* A page with only @title and @doc. It has no script. */
void gp_write_html_document(FILE *out, const char *title, const struct gp_doc *doc);

/* Appends @markup with its nth "@NAME@" replaced by the nth of @fillings, which end with NULL. */
void gp_html_fill(GString *html, const char *markup, const char *const *fillings);

#endif
