// SPDX-License-Identifier: GPL-2.0
/*
 * The lines that trace-cmd report, tracefs, atrace and perf script print:
 *
 *	[INSTANCE:] COMM-PID [(TGID)] [CPU] [FLAGS] SECONDS: EVENT: BODY
 *	COMM [TGID/]PID [CPU] SECONDS: [PERIOD] SYSTEM:EVENT: BODY
 *
 * COMM may hold anything, so a line is read outwards from "[CPU]".
 */

#include "sources/text_line.h"

#include "timeline/limits.h"

#define COMM_COLUMNS 16
#define NS_PER_S 1000000000

static inline bool is_digit(char c)
{
	return (unsigned char)(c - '0') < 10;
}

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline const char *skip_blanks(const char *at)
{
	while (is_blank(*at))
		at++;
	return at;
}

static inline const char *skip_word(const char *at)
{
	while ((unsigned char)*at > ' ')
		at++;
	return at;
}

/* These wrap on overflow. */
static inline const char *scan_decimal(const char *at, uint64_t *number)
{
	uint64_t sum = 0;

	for (; is_digit(*at); at++)
		sum = sum * 10 + (*at - '0');
	*number = sum;
	return at;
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

static bool split_task(const char *start, const char *end, struct gp_event *event)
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

static enum gp_line_kind scan_time(const char **cursor, int64_t *time_ns)
{
	static const uint32_t scale[] = { NS_PER_S, 100000000, 10000000, 1000000, 100000,
					  10000,    1000,      100,	 10,	  1 };
	uint64_t seconds, fraction;
	const char *point = scan_decimal(*cursor, &seconds), *end;

	if (point == *cursor || (*point != '.' && *point != ':'))
		return GP_LINE_OTHER;
	if (*point == ':')
		return GP_LINE_COUNTED;
	end = scan_decimal(point + 1, &fraction);
	if (*end != ':' || end - point > (ptrdiff_t)G_N_ELEMENTS(scale))
		return GP_LINE_OTHER;
	if (seconds > GP_MAX_TIME_NS / NS_PER_S)
		*time_ns = -1;
	else
		*time_ns = seconds * NS_PER_S + fraction * scale[end - point - 1];
	*cursor = end + 1;
	return GP_LINE_EVENT;
}

static void split_name(const char *at, const char *end, struct gp_line *line)
{
	const char *stop, *colon;
	uint64_t period;

	at = skip_blanks(at);
	stop = scan_decimal(at, &period);
	if (stop > at && *stop == ' ')
		at = skip_blanks(stop);
	stop = memchr(at, ' ', end - at) ?: end;

	if (stop - at > 1 && stop[-1] == ':') {
		colon = memchr(at, ':', stop - 1 - at);
		at = colon ? colon + 1 : at;
		line->name = (struct gp_text){ at, stop - 1 - at };
		at = stop;
	} else if (at[0] == '#' && at[1] == ' ') {
		line->name = gp_text_of("raw_data");
		at++;
	} else {
		line->name = gp_text_of("lines with no event name");
	}
	at = skip_blanks(at);
	line->body = (struct gp_text){ at, end - at };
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
	return GP_LINE_OTHER;
}

static void add_key(struct gp_keys *keys, const char *word, unsigned int field)
{
	struct gp_key *key = keys->keys;

	while (key < keys->keys + keys->count && strcmp(key->word, word))
		key++;
	if (key == keys->keys + keys->count)
		keys->keys[keys->count++] = (struct gp_key){ word, strlen(word) };
	key->fields |= 1U << field;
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

static inline const char *scan_number(const char *at, bool hex, uint64_t *number)
{
	const char *digits = at + (*at == '-'), *end;

	if (digits[0] == '0' && digits[1] == 'x') {
		digits += 2;
		hex = true;
	}
	end = hex ? scan_hex(digits, number) : scan_decimal(digits, number);
	if (*at == '-')
		*number = -*number;
	return end > digits ? end : NULL;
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

/* Returns the end of the value, or NULL if there is none. */
static inline const char *scan_value(const struct gp_field *field, const char *at, const char *end,
				     struct gp_value *value)
{
	const char *stop;

	switch (field->type) {
	case GP_NUMBER:
	case GP_ADDRESS:
		stop = scan_number(at, field->type == GP_ADDRESS, &value->number);
		if (field->part && stop && *stop == ':')
			stop = scan_number(stop + 1, false, &value->number);
		return stop;
	case GP_WORD:
		stop = skip_word(at);
		value->text = (struct gp_text){ at, stop - at - (stop > at && stop[-1] == ',') };
		return stop;
	case GP_REST:
		value->text = (struct gp_text){ at, end - at };
		return end;
	case GP_BYTES:
		value->text = scan_bytes(at, end);
		return value->text.length ? end : NULL;
	}
	return NULL;
}

static inline const char *scan_values(const struct gp_keys *keys, uint32_t fields, const char *at,
				      const char *end, struct gp_event *event)
{
	const char *furthest = at;

	for (; fields; fields &= fields - 1) {
		unsigned int i = __builtin_ctz(fields);
		const char *stop = scan_value(&keys->type->fields[i], at, end, &event->field[i]);

		if (stop) {
			event->present |= 1U << i;
			furthest = MAX(furthest, stop);
		}
	}
	return furthest;
}

static inline bool key_is_at(const struct gp_key *key, const char *at)
{
	size_t i = 0;

	while (i < key->length && at[i] == key->word[i])
		i++;
	return i == key->length && at[i] == '=';
}

void gp_line_fields(struct gp_keys *keys, struct gp_text body, struct gp_event *event)
{
	const uint32_t all = (1U << keys->type->field_count) - 1;
	const char *at = body.at, *end = at + body.length;

	event->present = 0;
	scan_values(keys, keys->whole, at, end, event);
	for (size_t word = 0; keys->count && at < end && event->present != all; word++) {
		uint8_t *guess = &keys->guess[word % sizeof(keys->guess)];
		const struct gp_key *key = &keys->keys[*guess];

		if (!key_is_at(key, at)) {
			for (key = keys->keys; key < keys->keys + keys->count; key++)
				if (key_is_at(key, at))
					break;
			if (key < keys->keys + keys->count)
				*guess = key - keys->keys;
		}
		if (key < keys->keys + keys->count)
			at = scan_values(keys, key->fields & ~event->present, at + key->length + 1,
					 end, event);
		if (at < end)
			at = skip_blanks(skip_word(at) + 1);
	}
	for (uint32_t absent = all & ~event->present; absent; absent &= absent - 1)
		event->field[__builtin_ctz(absent)] = (struct gp_value){};
}
