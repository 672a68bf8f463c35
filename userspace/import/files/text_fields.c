// SPDX-License-Identifier: GPL-2.0
/* Finds a handler's fields among the words of an event's text, in any order. */

#include "import/files/text_fields.h"

#include "import/files/text_scan.h"

static enum gp_key_form form_of(const struct gp_key *key, const struct gp_field *field)
{
	if (field->type == GP_NUMBER && !key->fields)
		return field->part ? GP_KEY_NUMBERS : GP_KEY_NUMBER;
	if (field->type == GP_NUMBER && key->form <= GP_KEY_NUMBERS)
		return GP_KEY_NUMBERS;
	if (field->type == GP_WORD && !key->fields)
		return GP_KEY_WORD;
	return field->type == GP_REST && !key->fields ? GP_KEY_REST : GP_KEY_OTHER;
}

static void add_key(struct gp_keys *keys, const char *word, unsigned int field)
{
	struct gp_key *key = keys->keys;

	while (key < keys->keys + keys->count && strcmp(key->word, word))
		key++;
	if (key == keys->keys + keys->count) {
		*key = (struct gp_key){ word, strlen(word) + 1, .value = &keys->event->field[field],
					.next = key };
		for (size_t i = 0; i < MIN(key->length, sizeof(key->head)); i++) {
			key->head |= (uint64_t)(word[i] ?: '=') << 8 * i;
			key->mask |= (uint64_t)UINT8_MAX << 8 * i;
		}
		keys->count++;
	}
	key->form = form_of(key, &keys->type->fields[field]);
	key->fields |= GP_BIT(field);
}

void gp_keys_init(struct gp_keys *keys, const struct gp_event_type *type, struct gp_event *event)
{
	*keys = (struct gp_keys){ type, event };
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
	keys->first = keys->keys;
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

static inline void scan_word(const char **cursor, struct gp_value *value)
{
	const char *at = *cursor, *end = skip_word(at);

	value->text = (struct gp_text){ at, end - at - (end > at && end[-1] == ',') };
	*cursor = end;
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

/* Moves *@cursor past the value, if there is one. */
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
		scan_word(cursor, value);
		return true;
	}
	*cursor = end;
	value->text = field->type == GP_BYTES ? scan_bytes(at, end) :
						(struct gp_text){ at, end - at };
	return field->type == GP_REST || value->text.length;
}

/* Reads @fields, which all start at @at. Returns those that it found, and in @stop their end. */
static G_GNUC_NO_INLINE uint32_t scan_values(const struct gp_keys *keys, uint32_t fields,
					     const char *at, const char *end, const char **stop)
{
	uint32_t found = 0;

	*stop = at;
	for (; fields; fields &= fields - 1) {
		unsigned int i = __builtin_ctz(fields);
		const char *cursor = at;

		if (scan_value(&keys->type->fields[i], &cursor, end, &keys->event->field[i])) {
			found |= GP_BIT(i);
			*stop = MAX(*stop, cursor);
		}
	}
	return found;
}

static inline bool key_is_at(const struct gp_key *key, const char *at)
{
	return (gp_word_at(at) & key->mask) == key->head &&
	       (G_LIKELY(key->length <= sizeof(key->head)) ||
		(at[key->length - 1] == '=' && !memcmp(at, key->word, key->length - 1)));
}

static inline const char *next_word(const char *at)
{
	if (*at == ',' && at[1] == ' ')
		return skip_blanks(at + 1);
	return skip_blanks(skip_word(at + !is_blank(*at)));
}

/* Moves *@cursor to the next word that has a key. Returns that, or NULL at the end. */
static G_GNUC_NO_INLINE struct gp_key *find_key(struct gp_keys *keys, const char **cursor,
						const char *end)
{
	for (const char *at = *cursor; at < end; at = next_word(at)) {
		for (struct gp_key *key = keys->keys; key < keys->keys + keys->count; key++) {
			if (key_is_at(key, at)) {
				*cursor = at;
				return key;
			}
		}
	}
	return NULL;
}

/* The usual spelling of each form, up to the next word. Returns NULL for any other. */
static inline const char *scan_usual(const struct gp_keys *keys, const struct gp_key *key,
				     const char *at, const char *end)
{
	struct gp_value *value = key->value;
	uint64_t parts[2];

	if (G_LIKELY(key->form == GP_KEY_NUMBER)) {
		if (!is_digit(*at))
			return NULL;
		if (at[1] == ' ') {
			value->number = *at - '0';
			return at + 2;
		}
		at = scan_decimal(at, &value->number);
	} else if (key->form == GP_KEY_WORD) {
		scan_word(&at, value);
	} else if (key->form == GP_KEY_NUMBERS && is_digit(*at)) {
		at = scan_decimal(at, &parts[0]);
		if (*at != ':' || !is_digit(at[1]))
			return NULL;
		at = scan_decimal(at + 1, &parts[1]);
		for (uint32_t left = key->fields; left; left &= left - 1) {
			unsigned int i = __builtin_ctz(left);

			keys->event->field[i].number = parts[keys->type->fields[i].part];
		}
	} else if (key->form == GP_KEY_REST) {
		value->text = (struct gp_text){ at, end - at };
		return end;
	} else {
		return NULL;
	}
	if (G_LIKELY(*at == ' '))
		return at + 1;
	if (*at == ',' && at[1] == ' ')
		return at + 2;
	return *at == '\n' ? at : NULL;
}

/* Returns the fields that are still absent. */
static inline uint32_t scan_keys(struct gp_keys *keys, const char *at, const char *end,
				 uint32_t absent)
{
	for (struct gp_key **expected = &keys->first, *key; absent; expected = &key->next) {
		const char *stop;

		key = *expected;
		if (G_UNLIKELY(!key_is_at(key, at))) {
			const char *word = at;

			key = find_key(keys, &word, end);
			if (!key)
				break;
			*expected = key;
			at = word;
		}
		at += key->length;
		stop = (key->fields & absent) == key->fields ? scan_usual(keys, key, at, end) :
							       NULL;
		if (G_LIKELY(stop)) {
			absent ^= key->fields;
			at = stop;
		} else {
			const char *after;

			absent &= ~scan_values(keys, key->fields & absent, at, end, &after);
			at = after < end ? next_word(after) : end;
		}
	}
	return absent;
}

void gp_line_fields(struct gp_keys *keys, struct gp_text body)
{
	struct gp_event *event = keys->event;
	uint32_t all = GP_BIT(keys->type->field_count) - 1, absent = all;
	const char *end = body.at + body.length, *stop;

	if (keys->whole)
		absent &= ~scan_values(keys, keys->whole, body.at, end, &stop);
	if (keys->count)
		absent = scan_keys(keys, body.at, end, absent);
	event->present = all & ~absent;
	for (; absent; absent &= absent - 1)
		event->field[__builtin_ctz(absent)] = (struct gp_value){ .text.at = "" };
}
