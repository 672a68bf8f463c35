// SPDX-License-Identifier: GPL-2.0
/*
 * What libtracecmd hands over from a trace.dat: formats and records, here of any
 * shape, through the decoders to the report. The input is a list of events:
 *
 *	KIND  CPU_AND_FLAGS  DELAY  [OFFSET SHAPE]...  LENGTH  BYTES...
 *
 * The 17 pairs lay out the fields, and come only with the first event of a kind.
 */

#include "import/files/dat_format.h"
#include "tests/lib/fuzz_reader.h"

#define KINDS 64
#define CPU_MASK 3
#define LOST 0x80

struct bytes {
	const uint8_t *at, *end;
};

static uint8_t take(struct bytes *bytes)
{
	return bytes->at < bytes->end ? *bytes->at++ : 0;
}

static const struct gp_handler *handler_at(unsigned int kind)
{
	for (size_t i = 0; gp_decoders[i]; i++)
		for (const struct gp_handler *at = gp_decoders[i]->handlers; at && at->name; at++)
			if (!kind--)
				return at;
	return NULL;
}

static void lay_out(struct gp_dat_field *field, const char *name, struct bytes *bytes)
{
	static const int sizes[] = { 1, 2, 4, 8, 0, 16, INT_MAX, -1 };
	int offset = take(bytes), shape = take(bytes);

	*field = (struct gp_dat_field){
		.offset = offset == UINT8_MAX ? INT_MAX : offset,
		.size = sizes[shape & 7],
		.flags = (shape & 8 ? TEP_FIELD_IS_SIGNED : 0) |
			 (shape & 16 ? TEP_FIELD_IS_ARRAY : 0) |
			 (shape & 32 ? TEP_FIELD_IS_DYNAMIC : 0) |
			 (shape & 64 ? TEP_FIELD_IS_RELATIVE : 0),
	};
	g_strlcpy(field->name, name, sizeof(field->name));
}

static void make_format(struct gp_dat_format *format, struct gp_decode *decode,
			const struct gp_handler *handler, struct bytes *bytes, bool swapped)
{
	g_autofree struct gp_dat_event *event =
		g_malloc0(sizeof(*event) + (1 + GP_MAX_FIELDS) * sizeof(*event->fields));
	const struct gp_field *field = handler ? handler->fields : NULL;

	g_strlcpy(event->name, handler ? handler->name : "", sizeof(event->name));
	lay_out(event->fields, "common_pid", bytes);
	for (size_t i = 0; i < GP_MAX_FIELDS; i++) {
		field = field && field->name ? field : NULL;
		lay_out(&event->fields[i + 1], field ? field++->name : "unused", bytes);
	}
	gp_dat_format_init(format, decode, handler ? event : NULL, 1 + GP_MAX_FIELDS, swapped);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct gp_decode *decode =
		gp_decode_new(&(struct gp_load_options){ (const char *[]){ "P", NULL } });
	struct gp_event event = { .tgid = GPUPROF_TGID_UNKNOWN };
	struct bytes bytes = { data, data + size };
	struct gp_dat_format formats[KINDS] = {};
	struct gp_timeline *timeline;
	GError *error = NULL;

	g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
	while (bytes.at < bytes.end) {
		unsigned int kind = take(&bytes) % KINDS, flags = take(&bytes),
			     delay = take(&bytes);
		g_autofree char *record = NULL;
		size_t length;

		if (!formats[kind].type)
			make_format(&formats[kind], decode, handler_at(kind), &bytes,
				    size % 8 == 7);
		length = take(&bytes);
		length = MIN(length, (size_t)(bytes.end - bytes.at));
		if (!length)
			continue;
		/* A block of its own, so that the sanitizer sees a read past its end. */
		record = g_memdup2(bytes.at, length);
		bytes.at += length;
		if (flags & LOST)
			gp_build_lost(gp_decode_builder(decode), flags & CPU_MASK, delay);
		event.time_ns += (int64_t)(delay & 15) << (delay >> 4) * 2;
		gp_dat_format_decode(&formats[kind], decode, flags & CPU_MASK, record, length,
				     &event);
	}
	timeline = gp_decode_finish(decode, NULL, NULL, &error);
	for (size_t i = 0; i < KINDS; i++)
		gp_dat_format_clear(&formats[i]);
	gp_decode_free(decode);
	fuzz_report(timeline, error);
	return 0;
}
