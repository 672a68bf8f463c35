// SPDX-License-Identifier: GPL-2.0
#include "import/files/perfetto/wire.h"

static bool read_value(struct pf_message *message, pb_wire_type_t type, struct pf_field *field)
{
	pb_istream_t *stream = &message->stream;
	uint32_t length;

	switch (type) {
	case PB_WT_VARINT:
		return pb_decode_varint(stream, &field->value);
	case PB_WT_64BIT:
		return pb_decode_fixed64(stream, &field->value);
	case PB_WT_STRING:
		if (!pb_decode_varint32(stream, &length))
			return false;
		field->has_bytes = true;
		field->bytes = (struct gp_text){ message->end - stream->bytes_left, length };
		return pb_read(stream, NULL, length);
	default:
		return pb_skip_field(stream, type);
	}
}

bool pf_next(struct pf_message *message, struct pf_field *field)
{
	pb_wire_type_t type;
	bool end;

	if (!message->stream.bytes_left)
		return false;
	*field = (struct pf_field){};
	if (pb_decode_tag(&message->stream, &type, &field->number, &end) && field->number &&
	    read_value(message, type, field))
		return true;
	*message->damaged = true;
	return false;
}

bool pf_next_packed(struct pf_message *array, uint64_t *value)
{
	*value = 0;
	if (!array->stream.bytes_left)
		return false;
	if (pb_decode_varint(&array->stream, value))
		return true;
	*array->damaged = true;
	return false;
}

void pf_unpack_fields(struct gp_text bytes, struct pf_field *fields, size_t count, bool *damaged)
{
	struct pf_field field;

	memset(fields, 0, count * sizeof(*fields));
	pf_for_each(field, bytes, damaged)
		if (field.number < count)
			fields[field.number] = field;
}
