// SPDX-License-Identifier: GPL-2.0
/*
 * The lines that trace-cmd report, tracefs, atrace and perf script print:
 *
 *	[INSTANCE:] COMM-PID [(TGID)] [CPU] [FLAGS] SECONDS: EVENT: BODY
 *	COMM [TGID/]PID [CPU] SECONDS: [PERIOD] SYSTEM:EVENT: BODY
 *	COMM-PID CPUFLAGS SECONDS: EVENT: BODY
 *
 * COMM may hold anything, so a line is read outwards from "[CPU]".
 */

#include "sources/text_line.h"

#include "timeline/limits.h"
#include "util/words.h"

#define COMM_COLUMNS 16
#define NS_PER_S 1000000000
#define NS_DIGITS 9

static const uint32_t tens[NS_DIGITS + 1] = { 1,      10,      100,	 1000,	    10000,
					      100000, 1000000, 10000000, 100000000, NS_PER_S };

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

/* The bytes are digits' values, the most significant first in memory. */
static inline uint64_t join_digits(uint64_t word)
{
	word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
	word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
	return (word * 10000 + (word >> 32)) & 0xffffffff;
}

/* These wrap on overflow. */
static inline const char *scan_decimal(const char *at, uint64_t *number)
{
	uint64_t sum = 0;

	for (;; at += 8) {
		uint64_t word = gp_word_at(at) ^ GP_EACH_BYTE('0');
		uint64_t stops = ((word + GP_EACH_BYTE(0x80 - 10)) | word) & GP_EACH_BYTE(0x80);

		if (stops) {
			size_t count = bytes_before(stops);

			*number = sum * tens[count] + join_digits(word << (56 - 8 * count) << 8);
			return at + count;
		}
		sum = sum * tens[8] + join_digits(word);
	}
}

static inline const char *scan_hex(const char *at, uint64_t *number)
{
	uint64_t sum = 0;

	for (; g_ascii_isxdigit(*at); at++)
		sum = sum << 4 | ((*at & 0xf) + (*at >> 6) * 9);
	*number = sum;
	return at;
}

static inline const char *back_over_blanks(const char *start, const char *at)
{
	while (at > start && is_blank(at[-1]))
		at--;
	return at;
}

/* Returns where the digits before @end start, or NULL if there are none. */
static inline const char *id_before(const char *start, const char *end, int32_t *id)
{
	const char *at = end;
	uint64_t number;

	while (at > start && is_digit(at[-1]))
		at--;
	scan_decimal(at, &number);
	*id = number & INT32_MAX;
	return at < end ? at : NULL;
}

static inline bool split_task(const char *start, const char *end, struct gp_event *event)
{
	const char *at = back_over_blanks(start, end);

	event->tgid = GPUPROF_TGID_UNKNOWN;
	if (at > start && at[-1] == ')') {
		if (!id_before(start, at - 1, &event->tgid))
			event->tgid = GPUPROF_TGID_UNKNOWN;
		at = memrchr(start, '(', at - start);
		if (!at)
			return false;
		at = back_over_blanks(start, at);
	}
	at = id_before(start, at, &event->pid);
	if (at && at > start && at[-1] == '/')
		at = id_before(start, at - 1, &event->tgid);
	if (!at)
		return false;
	if (at > start && at[-1] == '-')
		at--;
	else
		at = back_over_blanks(start, at);

	/* Whatever stands further left names an instance. */
	start = skip_blanks(at - start > COMM_COLUMNS ? at - COMM_COLUMNS : start);
	event->comm = (struct gp_text){ start, at > start ? at - start : 0 };
	return true;
}

static inline enum gp_line_kind scan_time(const char **cursor, int64_t *time_ns)
{
	uint64_t seconds, fraction;
	const char *point = scan_decimal(*cursor, &seconds), *end;

	if (point == *cursor || (*point != '.' && *point != ':'))
		return GP_LINE_OTHER;
	if (*point == ':')
		return GP_LINE_COUNTED;
	end = scan_decimal(point + 1, &fraction);
	if (*end != ':' || end - point - 1 > NS_DIGITS)
		return GP_LINE_OTHER;
	if (seconds > GP_MAX_TIME_NS / NS_PER_S)
		*time_ns = -1;
	else
		*time_ns = seconds * NS_PER_S + fraction * tens[NS_DIGITS - (end - point - 1)];
	*cursor = end + 1;
	return GP_LINE_EVENT;
}

static inline void split_name(const char *at, const char *end, struct gp_line *line)
{
	const char *stop, *colon;

	at = skip_blanks(at);
	stop = skip_word(at);
	/* A sample's period, or the time since the last event. */
	if (is_blank(*stop) &&
	    (is_digit(stop[-1]) ? is_digit(*at) : at[0] == '(' && at[1] == '+')) {
		at = skip_blanks(stop);
		stop = skip_word(at);
	}

	if (stop - at > 1 && stop[-1] == ':') {
		colon = memchr(at, ':', stop - 1 - at);
		at = colon ? colon + 1 : at;
		line->name = (struct gp_text){ at, stop - 1 - at };
		at = stop;
	} else if (at[0] == '#' && is_blank(at[1])) {
		line->name = gp_text_of("raw_data");
		at++;
	} else {
		line->name = gp_text_of("lines with no event name");
	}
	at = skip_blanks(at);
	line->body = (struct gp_text){ at, end - at };
}

/* The latency form joins the flags to the CPU, and has no brackets to search for. */
static bool split_latency(const char *start, const char *last, const char *end,
			  struct gp_line *line, struct gp_event *event)
{
	for (const char *word = start; word < last; word = skip_blanks(skip_word(word + 1))) {
		uint64_t cpu;
		const char *flags = scan_decimal(word, &cpu), *at = skip_blanks(skip_word(flags));

		if (flags == word || is_blank(*flags) || *flags == '/' ||
		    scan_time(&at, &event->time_ns) != GP_LINE_EVENT ||
		    !split_task(start, word, event))
			continue;
		line->cpu = MIN(cpu, GP_MAX_BUFFERS);
		split_name(at, end, line);
		return true;
	}
	return false;
}

enum gp_line_kind gp_line_split(struct gp_text text, struct gp_line *line, struct gp_event *event)
{
	const char *end = text.at + text.length;
	const char *last = text.at + MIN(text.length, 2 * GP_MAX_NAME_BYTES);

	for (const char *open = text.at; (open = memchr(open, '[', last - open)); open++) {
		enum gp_line_kind kind;
		uint64_t cpu;
		const char *at = scan_decimal(open + 1, &cpu);

		if (at == open + 1 || *at != ']')
			continue;
		at = skip_blanks(at + 1);
		kind = scan_time(&at, &event->time_ns);
		if (kind == GP_LINE_OTHER) {
			at = skip_blanks(skip_word(at));
			kind = scan_time(&at, &event->time_ns);
		}
		if (kind == GP_LINE_OTHER || !split_task(text.at, open, event))
			continue;
		line->cpu = MIN(cpu, GP_MAX_BUFFERS);
		split_name(at, end, line);
		return kind;
	}
	return split_latency(text.at, last, end, line, event) ? GP_LINE_EVENT : GP_LINE_OTHER;
}

static void add_key(struct gp_keys *keys, const char *word, unsigned int field)
{
	struct gp_key *key = keys->keys;

	while (key < keys->keys + keys->count && strcmp(key->word, word))
		key++;
	if (key == keys->keys + keys->count) {
		*key = (struct gp_key){ word, strlen(word) };
		for (size_t i = 0; i < MIN(key->length + 1, sizeof(key->head)); i++) {
			key->head |= (uint64_t)(word[i] ?: '=') << 8 * i;
			key->mask |= (uint64_t)UINT8_MAX << 8 * i;
		}
		keys->count++;
	}
	key->plain = !key->fields && keys->type->fields[field].type == GP_NUMBER &&
		     !keys->type->fields[field].part;
	key->fields |= GP_BIT(field);
}

void gp_keys_init(struct gp_keys *keys, const struct gp_event_type *type)
{
	*keys = (struct gp_keys){ .type = type };
	for (unsigned int i = 0; i < type->field_count; i++) {
		const struct gp_field *field = &type->fields[i];

		if (field->key && !*field->key) {
			keys->whole |= 1U << i;
			continue;
		}
		if (field->key)
			add_key(keys, field->key, i);
		/* trace-cmd falls back on the fields' own names if it cannot follow a format. */
		if (*field->name)
			add_key(keys, field->name, i);
	}
}

/* Moves *@cursor past the number, if there is one. */
static inline bool scan_number(const char **cursor, bool hex, uint64_t *number)
{
	const char *at = *cursor, *digits = hex ? at : scan_decimal(at, number), *end;

	if (G_LIKELY(digits > at && *digits != 'x')) {
		*cursor = digits;
		return true;
	}
	digits = at + (*at == '-');
	if (digits[0] == '0' && digits[1] == 'x') {
		digits += 2;
		hex = true;
	}
	end = hex ? scan_hex(digits, number) : scan_decimal(digits, number);
	if (*at == '-')
		*number = -*number;
	*cursor = end;
	return end > digits;
}

/* Takes the pairs of digits after the last colon. */
static struct gp_text scan_bytes(const char *at, const char *end)
{
	const char *colon = memrchr(at, ':', end - at);
	char *bytes = (char *)(colon ? colon + 1 : at);
	size_t count = 0;
	uint64_t byte;

	for (at = bytes; *at == ' ' && scan_hex(at + 1, &byte) == at + 3; at += 3)
		bytes[count++] = byte;
	return (struct gp_text){ bytes, count };
}

/* The same for a value of any type. */
static inline bool scan_value(const struct gp_field *field, const char **cursor, const char *end,
			      struct gp_value *value)
{
	const char *at = *cursor;

	if (field->type == GP_NUMBER || field->type == GP_ADDRESS) {
		if (!scan_number(cursor, field->type == GP_ADDRESS, &value->number))
			return false;
		if (!field->part || **cursor != ':')
			return true;
		++*cursor;
		return scan_number(cursor, false, &value->number);
	}
	if (field->type == GP_WORD) {
		*cursor = skip_word(at);
		value->text = (struct gp_text){ at, *cursor - at };
		value->text.length -= *cursor > at && (*cursor)[-1] == ',';
		return true;
	}
	*cursor = end;
	value->text = field->type == GP_BYTES ? scan_bytes(at, end) :
						(struct gp_text){ at, end - at };
	return field->type == GP_REST || value->text.length;
}

static inline __attribute__((always_inline)) const char *
scan_values(const struct gp_keys *keys, uint32_t fields, const char *at, const char *end,
	    struct gp_event *event, uint32_t *absent)
{
	const char *furthest = at;

	for (; fields; fields &= fields - 1) {
		unsigned int i = __builtin_ctz(fields);
		const char *stop = at;

		if (scan_value(&keys->type->fields[i], &stop, end, &event->field[i])) {
			*absent &= ~GP_BIT(i);
			furthest = MAX(furthest, stop);
		}
	}
	return furthest;
}

static inline bool key_is_at(const struct gp_key *key, const char *at)
{
	return (gp_word_at(at) & key->mask) == key->head &&
	       (key->length < sizeof(key->head) ||
		(at[key->length] == '=' && gp_same_bytes(at, key->word, key->length)));
}

static inline struct gp_key *find_key(struct gp_keys *keys, uint8_t *guess, const char *at)
{
	if (G_LIKELY(key_is_at(&keys->keys[*guess], at)))
		return &keys->keys[*guess];
	for (unsigned int i = 0; i < keys->count; i++) {
		if (key_is_at(&keys->keys[i], at)) {
			*guess = i;
			return &keys->keys[i];
		}
	}
	return NULL;
}

/* Most values are digits and one space, which this passes. */
static inline bool scan_plain(const char **cursor, uint64_t *number)
{
	const char *at = *cursor;

	if (!is_digit(*at))
		return false;
	if (at[1] == ' ')
		*number = *at++ - '0';
	else
		at = scan_decimal(at, number);
	if (at[0] != ' ' || at[1] == ' ')
		return false;
	*cursor = at + 1;
	return true;
}

void gp_line_fields(struct gp_keys *keys, struct gp_text body, struct gp_event *event)
{
	const char *at = body.at, *end = at + body.length;
	uint32_t absent = GP_BIT(keys->type->field_count) - 1;

	if (keys->whole)
		scan_values(keys, keys->whole, at, end, event, &absent);
	for (size_t word = 0; keys->count && at < end && absent; word++) {
		const struct gp_key *key = find_key(keys, &keys->guess[word % sizeof(keys->guess)],
						    at);

		if (key) {
			at += key->length + 1;
			if (key->plain && key->fields & absent &&
			    scan_plain(&at, &event->field[__builtin_ctz(key->fields)].number)) {
				absent &= ~key->fields;
				continue;
			}
			at = scan_values(keys, key->fields & absent, at, end, event, &absent);
		}
		if (*at == ',' && at[1] == ' ' && at[2] != ' ')
			at += 2;
		else if (at < end)
			at = skip_blanks(is_blank(*at) ? at : skip_word(at + 1));
	}
	event->present = (GP_BIT(keys->type->field_count) - 1) & ~absent;
	for (; absent; absent &= absent - 1)
		event->field[__builtin_ctz(absent)] = (struct gp_value){ .text.at = "" };
}
