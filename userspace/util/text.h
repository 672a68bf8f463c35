/* SPDX-License-Identifier: GPL-2.0 */
/* Names in a recording are any bytes. These keep them text wherever they are shown. */
#ifndef GP_UTIL_TEXT_H
#define GP_UTIL_TEXT_H

#include <glib.h>
#include <stdio.h>

/* A copy for terminals, with control and direction characters and stray bytes as \xNN. */
char *gp_text_printable(const char *text);

/* A printable copy as one CSV field, which no spreadsheet takes for a formula. */
char *gp_text_csv(const char *text);

/* Print @text, made printable, in lines of at most @columns. Later lines are indented. */
void gp_text_wrap(FILE *out, const char *first_prefix, const char *text, int columns);

#endif
