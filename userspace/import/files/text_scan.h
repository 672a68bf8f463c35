/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Words and numbers in a line of text. A line end must follow the text, which
 * stops every scan, and GP_LINE_SLACK_BYTES after that must be there to read.
 */
#ifndef GP_TEXT_SCAN_H
#define GP_TEXT_SCAN_H

#include "util/words.h"

#define GP_LINE_SLACK_BYTES 64

static const uint32_t tens[] = { 1,	 10,	  100,	    1000,      10000,
				 100000, 1000000, 10000000, 100000000, 1000000000 };

static inline bool is_digit(char c)
{
	return (unsigned char)(c - '0') < 10;
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

/* The scans take eight bytes at a time, with a mask that has bits in each byte that stops them. */
static inline size_t bytes_before(uint64_t stops)
{
	return __builtin_ctzll(stops) / 8;
}

static inline const char *skip_blanks(const char *at)
{
	if (*at == ' ' && !is_blank(at[1]))
		return at + 1;
	while (is_blank(*at)) {
		uint64_t stops = gp_word_at(++at) ^ GP_EACH_BYTE(' ');

		at += stops ? bytes_before(stops) : 8;
	}
	return at;
}

static inline const char *skip_word(const char *at)
{
	for (;; at += 8) {
		uint64_t word = gp_word_at(at);
		uint64_t stops = (word - GP_EACH_BYTE(' ' + 1)) & ~word & GP_EACH_BYTE(0x80);

		if (stops)
			return at + bytes_before(stops);
	}
}

/* The bytes are digits' values, the most significant first in memory. Each step joins pairs. */
static inline uint64_t join_digits(uint64_t word)
{
	word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
	word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
	return word * (10000ULL << 32 | 1) >> 32;
}

/* Returns how many of eight bytes are digits before the first that is none. */
static inline size_t scan_digits(const char *at, uint64_t *number)
{
	uint64_t word = gp_word_at(at) ^ GP_EACH_BYTE('0');
	uint64_t stops = ((word + GP_EACH_BYTE(0x80 - 10)) | word) & GP_EACH_BYTE(0x80);

	if (!stops) {
		*number = join_digits(word);
		return 8;
	}
	/* The first stop is the top bit of its byte. */
	*number = join_digits(word << 8 << (63 - __builtin_ctzll(stops)));
	return bytes_before(stops);
}

/* These wrap on overflow. */
static inline const char *scan_decimal(const char *at, uint64_t *number)
{
	uint64_t sum, more;
	size_t count = scan_digits(at, &sum);

	while (G_UNLIKELY(count == 8)) {
		at += count;
		count = scan_digits(at, &more);
		sum = sum * tens[count] + more;
	}
	*number = sum;
	return at + count;
}

static inline const char *scan_hex(const char *at, uint64_t *number)
{
	uint64_t sum = 0;

	for (; g_ascii_isxdigit(*at); at++)
		sum = sum << 4 | ((*at & 0xf) + (*at >> 6) * 9);
	*number = sum;
	return at;
}

#endif
