/* SPDX-License-Identifier: GPL-2.0 */
/* The inside of struct gp_decode, for the files that build the timeline. Not for decoders. */
#ifndef GP_DECODE_STATE_H
#define GP_DECODE_STATE_H

#include "import/decode.h"
#include "import/names.h"
#include "timeline/limits.h"

/* One ring buffer of the trace. */
struct gp_buffer {
	int64_t first_ns;
	int64_t last_ns;
	uint64_t events;
	bool lost; /* since @last_ns */
};

/* Events were lost in this time. */
struct gp_gap {
	int64_t from_ns;
	int64_t to_ns;
};

struct gp_stray {
	int64_t time_ns;
	uint32_t device;
	enum gp_stray_kind kind;
};

struct gp_engine_extra {
	uint64_t jobs;
	bool discarded;
};

struct gp_thread {
	int32_t tgid;
	char *comm; /* or NULL */
};

/**
 * struct gp_decode - a timeline in the making
 * @timeline: the result
 * @error: why the file is refused, or NULL
 * @markers: see &struct gp_load_options
 * @states: one per row of gp_decoders[]
 * @names: every entry that is found by name
 * @types: of struct gp_event_type *
 * @buffers: of struct gp_buffer
 * @gaps: of struct gp_gap
 * @strays: of struct gp_stray
 * @engine_extras: of struct gp_engine_extra, one per engine
 * @stream_ranks: of enum gp_stream_rank, one per stream
 * @threads: pid -> struct gp_thread
 * @lost_events: how many the trace says that it lost
 * @wrapped: the trace says that it overwrote its oldest events
 * @last_ns: the latest event
 * @job_pool: see jobs.h
 */
struct gp_decode {
	struct gp_timeline *timeline;
	char *error;
	const char *const *markers;
	void **states;
	struct gp_names names;
	GPtrArray *types;
	GArray *buffers;
	GArray *gaps;
	GArray *strays;
	GArray *engine_extras;
	GArray *stream_ranks;
	GHashTable *threads;
	uint64_t lost_events;
	bool wrapped;
	int64_t last_ns;
	struct gp_job_pool *job_pool;
};

/* A task's tgid until its process is known. */
#define GP_TGID_PENDING INT32_MIN

/* Ends with NULL. */
extern const struct gp_decoder *const gp_decoders[];

/* The steps of gp_decode_finish(), in order. */
void gp_settle_tasks(struct gp_decode *decode, gp_comm_fn *comm_of, void *source);
void gp_settle_streams(struct gp_decode *decode);
void gp_settle_losses(struct gp_decode *decode);
void gp_settle_devices(struct gp_decode *decode);

#endif
