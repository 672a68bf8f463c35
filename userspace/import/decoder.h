/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_DECODER_H
#define GP_DECODER_H

#include <string.h>

#include "timeline/timeline.h"

/**
 * DOC: Decoders
 *
 * A decoder turns one family of events into runs, marks and samples. It lists
 * the events that it wants and their fields by name. A source looks those names
 * up once, and then calls the handler with the values in the order listed, the
 * same for a trace.dat as for text. Events come in time order.
 *
 * A new decoder is one file, and a row in import/events/table.c.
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

/* Not terminated, and valid only during the call. */
struct gp_text {
	const char *at;
	size_t length;
};

/* A field that the event lacks reads as 0 and as empty. Signed numbers are extended. */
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
	struct gp_text comm; /* may be empty; see gp_decode_event_task() */
	uint32_t present; /* a bit per field */
	struct gp_value field[GP_MAX_FIELDS];
};

/* The timeline being built, and what all decoders share. */
struct gp_decode;

/**
 * struct gp_handler - what to do with an event
 * @name: the event's name, with * and ? as wildcards. Text traces do not name
 *	an event's system, so it plays no part. The first handler that fits,
 *	in the order of import/events/table.c, gets the event, and so does the next
 *	if it shares the same @fields.
 * @handle: @state is the decoder's own
 * @fields: ends with an empty row; may be NULL
 * @required: a bit per field without which the event is counted as unreadable
 */
struct gp_handler {
	const char *name;
	void (*handle)(struct gp_decode *decode, void *state, const struct gp_event *event);
	const struct gp_field *fields;
	uint32_t required;
};

/**
 * struct gp_decoder - one family of events; any member may be left out
 * @handlers: ends with an empty row
 * @state_size: this many zeroed bytes are the decoder's state
 * @note: receives each trace_marker line "gpuprof: KIND TEXT"
 * @finish: called after the last event, unless decoding failed
 * @destroy: frees what the state points to; always called
 */
struct gp_decoder {
	const struct gp_handler *handlers;
	size_t state_size;
	void (*note)(struct gp_decode *decode, void *state, const struct gp_event *event,
		     const struct gp_note *note);
	void (*finish)(struct gp_decode *decode, void *state);
	void (*destroy)(void *state);
};

static inline bool gp_event_has(const struct gp_event *event, unsigned int field)
{
	return event->present >> field & 1;
}

static inline struct gp_text gp_text_of(const char *string)
{
	return (struct gp_text){ string, strlen(string) };
}

static inline bool gp_text_is(struct gp_text text, const char *string)
{
	return text.length == strlen(string) && !memcmp(text.at, string, text.length);
}

static inline bool gp_text_starts(struct gp_text text, const char *prefix)
{
	return text.length >= strlen(prefix) && !memcmp(text.at, prefix, strlen(prefix));
}

static inline const char *gp_text_find(struct gp_text text, const char *part)
{
	return text.length ? memmem(text.at, text.length, part, strlen(part)) : NULL;
}

static inline struct gp_text gp_text_after(struct gp_text text, size_t bytes)
{
	return (struct gp_text){ text.at + bytes, text.length - bytes };
}

static inline char *gp_text_dup(struct gp_text text)
{
	return g_strndup(text.length ? text.at : "", text.length);
}

/* To read what is there so far, and for gp_timeline_warn(). */
struct gp_timeline *gp_decode_timeline(struct gp_decode *decode);

/*
 * These find or add an entry, and return its index in the timeline. Past a
 * limit they make decoding fail and return 0, so callers need no check.
 * Indexes change once the decoders have finished.
 */
uint32_t gp_decode_device(struct gp_decode *decode, struct gp_text name);
uint32_t gp_decode_numbered_device(struct gp_decode *decode, const char *stem, uint32_t number);
uint32_t gp_decode_engine(struct gp_decode *decode, uint32_t device, struct gp_text name,
			  unsigned int width);
uint32_t gp_decode_task(struct gp_decode *decode, int32_t tgid, int32_t pid, struct gp_text comm);
/* Copies the strings. Known by device, source, tgid and stream; a label may come late. */
uint32_t gp_decode_stream(struct gp_decode *decode, const struct gp_stream *stream);

/*
 * The thread that an event ran in. While its process is unknown it stands for
 * its own. Once gp_decode_thread() names the process, however late, the task
 * and the streams of its marks move there.
 */
uint32_t gp_decode_event_task(struct gp_decode *decode, const struct gp_event *event);
/* Says that a thread belongs to a process. @comm is the process's name, or empty. */
void gp_decode_thread(struct gp_decode *decode, int32_t pid, int32_t tgid, struct gp_text comm);
int32_t gp_decode_tgid(struct gp_decode *decode, uint32_t task);

/* The device that has jobs, or -1 unless there is just one. For use when finishing. */
int32_t gp_decode_only_device(struct gp_decode *decode);
uint64_t gp_decode_engine_jobs(struct gp_decode *decode, uint32_t engine);
/* Leaves an engine and its runs out, because other events show the same work. */
void gp_decode_discard_engine(struct gp_decode *decode, uint32_t engine);

/* Of the streams that show the same frames, only those of the first rank present are kept. */
enum gp_stream_rank {
	GP_RANK_OWN, /* from the module or gpuprof-record */
	GP_RANK_RETURN,
	GP_RANK_MARKER,
	GP_RANK_ENTRY,
};

uint32_t gp_decode_ranked_stream(struct gp_decode *decode, const struct gp_stream *stream,
				 enum gp_stream_rank rank);

/* What became of a job that did not simply finish. */
enum gp_stray_kind {
	GP_STRAY_UNMATCHED, /* it finished, but its hand-over was not seen */
	GP_STRAY_LOST, /* handed over, then overtaken for good */
	GP_STRAY_UNFINISHED, /* handed over, and still in flight at the end */
	GP_STRAY_QUEUED, /* never handed over */
	GP_STRAY_DROPPED, /* the module gave it up */
	GP_STRAY_CANCELLED,
};

/* For a stray whose event names no device: the first that has an engine. */
#define GP_ANY_DEVICE UINT32_MAX

void gp_decode_stray(struct gp_decode *decode, uint32_t device, enum gp_stray_kind kind,
		     int64_t time_ns);

/* These may be added in any order. */
void gp_decode_run(struct gp_decode *decode, const struct gp_run *run);
void gp_decode_mark(struct gp_decode *decode, const struct gp_mark *mark);
void gp_decode_clock(struct gp_decode *decode, const struct gp_clock_sample *sample);

/* A mark at the event, in the stream that its process has for @source and @stream. */
void gp_decode_event_mark(struct gp_decode *decode, const struct gp_event *event,
			  const char *source, uint32_t stream, int64_t begin_ns);
void gp_decode_ranked_mark(struct gp_decode *decode, const struct gp_event *event,
			   const char *source, uint32_t stream, int64_t begin_ns,
			   enum gp_stream_rank rank);

/* Stores a note, and passes it to the decoders. */
void gp_decode_note(struct gp_decode *decode, const struct gp_event *event, struct gp_text kind,
		    struct gp_text text);
/* The texts of --frames marker:TEXT, ending with NULL. */
const char *const *gp_decode_markers(struct gp_decode *decode);

/* Refuses the file. The first message stands. */
void gp_decode_fail(struct gp_decode *decode, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
