/* SPDX-License-Identifier: GPL-2.0 */
/* Short texts, a machine word at a time, where a call to the C library would cost more. */
#ifndef GP_UTIL_WORDS_H
#define GP_UTIL_WORDS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define GP_EACH_BYTE(byte) (0x0101010101010101ULL * (byte))

/* Eight bytes, the first of them lowest. */
static inline uint64_t gp_word_at(const char *at)
{
	uint64_t word;

	memcpy(&word, at, sizeof(word));
	return GUINT64_FROM_LE(word);
}

/* A number that the last eight bytes, or all if there are fewer, decide one to one. */
static inline uint64_t gp_last_bytes(const char *at, size_t length)
{
	uint32_t first, last;

	if (length >= 8)
		return gp_word_at(at + length - 8);
	if (length >= 4) {
		memcpy(&first, at, 4);
		memcpy(&last, at + length - 4, 4);
		return (uint64_t)first << 32 | last;
	}
	if (!length)
		return 0;
	return (uint8_t)at[0] << 16 | (uint8_t)at[length / 2] << 8 | (uint8_t)at[length - 1];
}

/* Compares at least the bytes that gp_last_bytes() leaves out. */
static inline bool gp_same_before_last(const char *a, const char *b, size_t length)
{
	for (size_t i = 0; i + 8 < length; i += 8)
		if (gp_word_at(a + i) != gp_word_at(b + i))
			return false;
	return true;
}

static inline bool gp_same_bytes(const char *a, const char *b, size_t length)
{
	return gp_same_before_last(a, b, length) &&
	       gp_last_bytes(a, length) == gp_last_bytes(b, length);
}

#endif
