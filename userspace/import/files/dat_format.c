// SPDX-License-Identifier: GPL-2.0
/* Reads the fields of binary events. Unlike libtraceevent's accessors, it checks every bound. */

#include "import/files/dat_format.h"

#include <inttypes.h>

#include "util/words.h"

static enum gp_dat_layout layout_of(const struct gp_dat_field *field, enum gp_field_type type)
{
	bool number = field->size == 1 || field->size == 2 || field->size == 4 || field->size == 8;

	if (type == GP_NUMBER || type == GP_ADDRESS) {
		if (!number)
			return GP_DAT_ABSENT;
		return field->flags & TEP_FIELD_IS_SIGNED ? GP_DAT_SIGNED : GP_DAT_UNSIGNED;
	}
	if (field->flags & TEP_FIELD_IS_DYNAMIC) {
		if (field->size != 4)
			return GP_DAT_ABSENT;
		return field->flags & TEP_FIELD_IS_RELATIVE ? GP_DAT_RELATIVE : GP_DAT_LOCATED;
	}
	if (type == GP_BYTES || !field->size)
		return GP_DAT_TAIL;
	if (field->flags & TEP_FIELD_IS_ARRAY)
		return GP_DAT_ARRAY;
	return number ? GP_DAT_POINTER : GP_DAT_ABSENT;
}

static struct gp_dat_place place_of(const struct gp_dat_event *event, size_t field_count,
				    const char *name, enum gp_field_type type)
{
	struct gp_dat_place place = { GP_DAT_ABSENT };
	const struct gp_dat_field *field = NULL;

	for (size_t i = 0; i < field_count && !field; i++)
		if (!strncmp(event->fields[i].name, name, sizeof(field->name)))
			field = &event->fields[i];
	if (!field || field->offset < 0 || field->size < 0)
		return place;
	place.layout = layout_of(field, type);
	place.offset = field->offset;
	place.size = field->size;
	place.binary = type == GP_BYTES;
	return place;
}

static void add_if_number(struct gp_dat_format *format, unsigned int field)
{
	const struct gp_dat_place *place = &format->places[field];
	uint64_t end = (uint64_t)place->offset + place->size;

	if ((place->layout != GP_DAT_SIGNED && place->layout != GP_DAT_UNSIGNED) ||
	    end < sizeof(uint64_t))
		return;
	format->numbers[format->number_count++] = (struct gp_dat_number){
		.field = field,
		.offset = end - sizeof(uint64_t),
		.spare_bits = 64 - 8 * place->size,
		.sign = (uint64_t)(place->layout == GP_DAT_SIGNED) << (8 * place->size - 1),
	};
	format->numbers_size = MAX(format->numbers_size, end);
	format->number_fields |= GP_BIT(field);
}

static void lay_out(struct gp_dat_format *format, struct gp_event_type *type,
		    const struct gp_dat_event *event, size_t field_count, bool swapped)
{
	bool big_endian = swapped != (G_BYTE_ORDER == G_BIG_ENDIAN);

	*format = (struct gp_dat_format){ type, swapped,
					  place_of(event, field_count, "common_pid", GP_NUMBER) };
	for (unsigned int i = 0; i < type->field_count; i++) {
		format->places[i] = place_of(event, field_count, type->fields[i].name,
					     type->fields[i].type);
		if (!big_endian)
			add_if_number(format, i);
	}
	if (type->next) {
		format->next = g_new(struct gp_dat_format, 1);
		lay_out(format->next, type->next, event, field_count, swapped);
	}
}

void gp_dat_format_init(struct gp_dat_format *format, struct gp_decode *decode,
			const struct gp_dat_event *event, size_t field_count, bool swapped)
{
	struct gp_text name = gp_text_of("events of no format");

	if (event)
		name = (struct gp_text){ event->name, strnlen(event->name, sizeof(event->name)) };
	lay_out(format, gp_decode_type(decode, name), event, event ? field_count : 0, swapped);
}

void gp_dat_format_clear(struct gp_dat_format *format)
{
	if (format->next)
		gp_dat_format_clear(format->next);
	g_free(format->next);
}

static inline uint64_t read_number(const char *at, uint32_t size, bool swapped)
{
	uint64_t wide;
	uint32_t word;
	uint16_t half;

	switch (size) {
	case 8:
		memcpy(&wide, at, 8);
		return swapped ? GUINT64_SWAP_LE_BE(wide) : wide;
	case 4:
		memcpy(&word, at, 4);
		return swapped ? GUINT32_SWAP_LE_BE(word) : word;
	case 2:
		memcpy(&half, at, 2);
		return swapped ? GUINT16_SWAP_LE_BE(half) : half;
	default:
		return (uint8_t)*at;
	}
}

static inline __attribute__((always_inline)) bool read_value(struct gp_dat_place *place,
							     const char *data, uint32_t total,
							     bool swapped, struct gp_value *value)
{
	uint32_t offset = place->offset, size = place->size;
	uint32_t spare_bits = 64 - 8 * size, location;

	*value = (struct gp_value){ .text.at = "" };
	if (offset + size > total)
		return false;
	switch (place->layout) {
	case GP_DAT_ABSENT:
		return false;
	case GP_DAT_UNSIGNED:
		value->number = read_number(data + offset, size, swapped);
		return true;
	case GP_DAT_SIGNED:
		value->number = read_number(data + offset, size, swapped) << spare_bits;
		value->number = (int64_t)value->number >> spare_bits;
		return true;
	case GP_DAT_POINTER:
		value->text.at = place->pointer;
		value->text.length = g_snprintf(place->pointer, sizeof(place->pointer), "%" PRIx64,
						read_number(data + offset, size, swapped));
		return true;
	case GP_DAT_LOCATED:
	case GP_DAT_RELATIVE:
		location = read_number(data + offset, size, swapped);
		offset = (location & 0xffff) +
			 (place->layout == GP_DAT_RELATIVE ? offset + size : 0);
		size = location >> 16;
		if (offset + size > total)
			return false;
		break;
	case GP_DAT_TAIL:
		size = total - offset;
		break;
	case GP_DAT_ARRAY:
		break;
	}
	value->text.at = data + offset;
	value->text.length = place->binary ? size : strnlen(data + offset, size);
	return true;
}

static void read_fields(struct gp_dat_format *format, const char *data, uint32_t size,
			struct gp_event *event)
{
	uint32_t present = 0, left;
	struct gp_value pid;

	read_value(&format->pid, data, size, format->swapped, &pid);
	event->pid = pid.number;
	if (size >= format->numbers_size) {
		const struct gp_dat_number *number = format->numbers,
					   *end = number + format->number_count;

		for (; number < end; number++) {
			uint64_t bits = gp_word_at(data + number->offset) >> number->spare_bits;

			event->field[number->field].number = (bits ^ number->sign) - number->sign;
		}
		present = format->number_fields;
	}
	for (left = (GP_BIT(format->type->field_count) - 1) & ~present; left; left &= left - 1) {
		unsigned int i = __builtin_ctz(left);

		if (read_value(&format->places[i], data, size, format->swapped, &event->field[i]))
			present |= GP_BIT(i);
	}
	event->present = present;
}

void gp_dat_format_decode(struct gp_dat_format *format, struct gp_decode *decode, uint32_t buffer,
			  const char *data, uint32_t size, struct gp_event *event)
{
	if (format->type->handler)
		read_fields(format, data, size, event);
	gp_decode_event(decode, format->type, buffer, event);
	for (; format->next; format = format->next) {
		if (format->next->type->fields != format->type->fields)
			read_fields(format->next, data, size, event);
		gp_decode_again(decode, format->next->type, event);
	}
}
