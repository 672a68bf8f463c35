/* SPDX-License-Identifier: GPL-2.0 */
/* What a source calls to have its events decoded. */
#ifndef GP_DECODE_H
#define GP_DECODE_H

#include "import/decoder.h"

#define GP_MAX_HANDLERS 2

/**
 * struct gp_event_type - an event's name, looked up once
 * @name: the name
 * @fields: what to fill in, or NULL
 * @field_count: how many those are
 * @handler_count: 0 if nothing wants the event
 * @required: the fields that its handlers cannot do without
 * @seen: how many such events there were
 * @unreadable: how many of those lacked a required field
 * @hidden_address: one of those had the kernel's "(ptrval)" for an address
 * @handlers: who gets it
 * @states: their decoders' states
 * @source_data: for the source's own use
 */
struct gp_event_type {
	char *name;
	const struct gp_field *fields;
	unsigned int field_count;
	unsigned int handler_count;
	uint32_t required;
	uint64_t seen;
	uint64_t unreadable;
	bool hidden_address;
	const struct gp_handler *handlers[GP_MAX_HANDLERS];
	void *states[GP_MAX_HANDLERS];
	void *source_data;
};

/* Returns a thread's name, or NULL. */
typedef const char *gp_comm_fn(void *source, int32_t pid);

struct gp_decode *gp_decode_new(const char *const *markers);
void gp_decode_free(struct gp_decode *decode);
bool gp_decode_failed(const struct gp_decode *decode);
/* Refuses the file if it has more than @limit of @what. */
bool gp_decode_within(struct gp_decode *decode, size_t count, size_t limit, const char *what);

/* Valid until gp_decode_free(). */
struct gp_event_type *gp_decode_type(struct gp_decode *decode, struct gp_text name);

/*
 * Takes every event, wanted or not. @buffer numbers the ring buffer that held
 * it. The fields need be filled only if the type has handlers.
 */
void gp_decode_event(struct gp_decode *decode, struct gp_event_type *type, uint32_t buffer,
		     struct gp_event *event);

/* Events are missing before this buffer's next one. @count is 0 if unknown. */
void gp_decode_lost(struct gp_decode *decode, uint32_t buffer, uint64_t count);
/* The oldest events were overwritten, in buffers unknown. */
void gp_decode_wrapped(struct gp_decode *decode, uint64_t count);

/* Returns the timeline, now the caller's, or NULL with @error set. @comm_of may be NULL. */
struct gp_timeline *gp_decode_finish(struct gp_decode *decode, gp_comm_fn *comm_of, void *source,
				     GError **error);

#endif
