/* SPDX-License-Identifier: GPL-2.0 */
/* A piece of text that is not terminated, such as a field within an event. */
#ifndef GP_UTIL_SPAN_H
#define GP_UTIL_SPAN_H

#include <glib.h>
#include <stdbool.h>
#include <string.h>

struct gp_text {
	const char *at;
	size_t length;
};

#define GP_NO_TEXT ((struct gp_text){})

static inline struct gp_text gp_text_of(const char *string)
{
	return (struct gp_text){ string, strlen(string) };
}

static inline bool gp_text_is(struct gp_text text, const char *string)
{
	return text.length == strlen(string) && !memcmp(text.at, string, text.length);
}

static inline bool gp_text_starts(struct gp_text text, const char *prefix)
{
	return text.length >= strlen(prefix) && !memcmp(text.at, prefix, strlen(prefix));
}

static inline const char *gp_text_find(struct gp_text text, const char *part)
{
	return text.length ? memmem(text.at, text.length, part, strlen(part)) : NULL;
}

static inline struct gp_text gp_text_after(struct gp_text text, size_t bytes)
{
	return (struct gp_text){ text.at + bytes, text.length - bytes };
}

static inline char *gp_text_dup(struct gp_text text)
{
	return g_strndup(text.length ? text.at : "", text.length);
}

#endif
