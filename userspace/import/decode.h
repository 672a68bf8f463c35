/* SPDX-License-Identifier: GPL-2.0 */
/* What a source calls to have its events decoded. */
#ifndef GP_DECODE_H
#define GP_DECODE_H

#include "import/decoder.h"

/* Ends with NULL. */
extern const struct gp_decoder *const gp_decoders[];

struct gp_decode;

/**
 * struct gp_event_type - an event's name, looked up once, and one handler of it
 * @name: the name
 * @fields: what to fill in, or NULL
 * @field_count: how many those are
 * @required: the fields that the handler cannot do without
 * @seen: how many such events there were
 * @unreadable: how many of those lacked a required field
 * @hidden_address: one of those had the kernel's "(ptrval)" for an address
 * @handler: NULL if nothing wants the event
 * @state: its decoder's
 * @next: the same event for the next decoder that wants it, or NULL: their decoders' states
 * @source_data: for the source's own use
 */
struct gp_event_type {
	char *name;
	const struct gp_field *fields;
	unsigned int field_count;
	uint32_t required;
	uint64_t seen;
	uint64_t unreadable;
	bool hidden_address;
	const struct gp_handler *handler;
	void *state;
	struct gp_event_type *next;
	void *source_data;
};

struct gp_decode *gp_decode_new(const struct gp_load_options *options);
void gp_decode_free(struct gp_decode *decode);
struct gp_builder *gp_decode_builder(struct gp_decode *decode);
/* Advice on what to record is then for a phone. */
void gp_decode_from_android(struct gp_decode *decode);

/* Valid until gp_decode_free(). */
struct gp_event_type *gp_decode_type(struct gp_decode *decode, struct gp_text name);

/*
 * Takes every event, wanted or not. @buffer numbers the ring buffer that held
 * it. The fields need be filled only if the type has a handler.
 */
void gp_decode_event(struct gp_decode *decode, struct gp_event_type *type, uint32_t buffer,
		     struct gp_event *event);

/* Then, for each of the type's @next in turn. Fill in its fields first, unless they are the same. */
void gp_decode_again(struct gp_decode *decode, const struct gp_event_type *type,
		     struct gp_event *event);

/* Returns the timeline, now the caller's, or NULL with @error set. @comm_of may be NULL. */
struct gp_timeline *gp_decode_finish(struct gp_decode *decode, gp_comm_fn *comm_of, void *source,
				     GError **error);

#endif
