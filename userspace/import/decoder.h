/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_DECODER_H
#define GP_DECODER_H

#include "import/load.h"
#include "timeline/builder.h"

/**
 * DOC: Decoders
 *
 * A decoder turns one family of events into calls to the builder. It lists
 * the events that it wants and their fields by name. A source looks those names
 * up once, and then calls the handler with the values in the order listed, the
 * same for a trace.dat as for text. Events come in time order.
 *
 * Decoders know nothing of each other. A new one is a file in import/events/,
 * and a row in import/table.c.
 */

#define GP_MAX_FIELDS 16
#define GP_BIT(field) (1U << (field))

enum gp_field_type {
	GP_NUMBER, /* in text: decimal, or hexadecimal after 0x */
	GP_ADDRESS, /* in text: hexadecimal, with or without 0x */
	GP_WORD, /* in text: up to a space, less a comma at its end */
	GP_REST, /* in text: up to the end of the line */
	GP_BYTES, /* the event from this field on; in text, pairs of hexadecimal digits */
};

/**
 * struct gp_field - a field that a handler reads
 * @name: its name in the event's format
 * @type: how to read it
 * @key: the word before its "=" in text, if that is not @name; empty for
 *	what follows the event's name
 * @part: in text, 1 for the B of "key=A:B"
 */
struct gp_field {
	const char *name;
	enum gp_field_type type;
	const char *key;
	unsigned int part;
};

/* A field that the event lacks reads as 0 and as empty. Text lasts only during the call. */
struct gp_value {
	uint64_t number;
	struct gp_text text;
};

struct gp_event {
	int64_t time_ns;
	const char *name;
	const struct gp_field *fields; /* the handler's */
	int32_t pid; /* the thread that was running */
	int32_t tgid; /* its process, or GPUPROF_TGID_UNKNOWN */
	uint16_t cpu;
	struct gp_text comm; /* its name, or empty */
	uint32_t present; /* a bit per field */
	struct gp_value field[GP_MAX_FIELDS];
};

/**
 * struct gp_handler - what to do with an event
 * @name: the event's name, with * and ? as wildcards. Text traces do not name
 *	an event's system, so it plays no part. Each decoder's first handler that fits
 *	gets the event.
 * @handle: @state is the decoder's own
 * @fields: ends with an empty row; may be NULL
 * @required: a bit per field without which the event is counted as unreadable
 */
struct gp_handler {
	const char *name;
	void (*handle)(struct gp_builder *builder, void *state, const struct gp_event *event);
	const struct gp_field *fields;
	uint32_t required;
};

/**
 * struct gp_decoder - one family of events; any member may be left out
 * @handlers: ends with an empty row
 * @state_size: this many zeroed bytes are the decoder's state
 * @start: called before the first event
 * @wants: narrows the handlers to the events for whose names it is true
 * @finish: called after the last event, unless decoding failed
 * @destroy: frees what the state points to; always called
 */
struct gp_decoder {
	const struct gp_handler *handlers;
	size_t state_size;
	void (*start)(void *state, const struct gp_load_options *options);
	bool (*wants)(const void *state, const char *name);
	void (*finish)(struct gp_builder *builder, void *state);
	void (*destroy)(void *state);
};

static inline bool gp_event_has(const struct gp_event *event, unsigned int field)
{
	return event->present >> field & 1;
}

/* The thread that an event ran in. */
static inline uint32_t gp_event_thread(struct gp_builder *builder, const struct gp_event *event)
{
	return gp_build_thread(builder, event->tgid > 0 ? event->tgid : GP_TGID_UNSAID, event->pid,
			       GP_NO_TEXT);
}

/* A mark at the event, in the stream that its process has for @source and @number. */
static inline void gp_event_mark(struct gp_builder *builder, const struct gp_event *event,
				 const char *source, uint32_t number, int64_t begin_ns,
				 enum gp_stream_rank rank)
{
	struct gp_stream stream = { .source = (char *)source, .device = -1, .stream = number };
	struct gp_mark mark = { event->time_ns, begin_ns,
				.thread = gp_event_thread(builder, event) };

	mark.stream = gp_build_stream(builder, &stream, mark.thread, rank);
	gp_build_mark(builder, &mark);
}

#endif
