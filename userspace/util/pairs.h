/* SPDX-License-Identifier: GPL-2.0 */
/* Lines of KEY=VALUE words, as in the module's debugfs files and a recording's notes. */
#ifndef GP_UTIL_PAIRS_H
#define GP_UTIL_PAIRS_H

#include <stdbool.h>
#include <stdint.h>

/* Split the next pair off *@rest, in place. Words with no '=' are skipped. */
bool gp_pairs_next(char **rest, char **key, char **value);

/* A copy of the first value of @key in @line, or NULL. */
char *gp_pairs_text(const char *line, const char *key);

/* That value as a decimal number; 0 if there is none. */
int64_t gp_pairs_number(const char *line, const char *key);

#endif
