/* SPDX-License-Identifier: GPL-2.0 */
/* The inside of struct gp_builder, for the files of this folder alone. */
#ifndef GP_BUILDER_STATE_H
#define GP_BUILDER_STATE_H

#include "timeline/builder.h"
#include "timeline/limits.h"
#include "timeline/names.h"
#include "util/array.h"

/* One ring buffer of the trace. */
struct gp_buffer {
	int64_t first_ns, last_ns;
	uint64_t events;
	uint64_t lost_events; /* since @last_ns, as far as known */
	bool lost;
	uint16_t cpu;
};

struct gp_stray {
	int64_t time_ns;
	uint32_t device;
	enum gp_stray_kind kind;
};

/* So many jobs, by their numbers, are missing between two times. */
struct gp_missing {
	int64_t start_ns, end_ns;
	uint64_t jobs;
};

/* A job that an engine still held at the end. */
struct gp_unfinished {
	int64_t submit_ns;
	uint32_t job;
	uint16_t engine;
};

struct gp_engine_draft {
	enum gp_witness witness;
	uint64_t runs, jobs;
	bool doubtful, dropped;
};

struct gp_stream_draft {
	enum gp_stream_rank rank;
	uint32_t thread; /* whose process it belongs to */
};

/* See align.c. */
struct gp_alignment {
	GArray *anchors;
	int64_t second_from_ns; /* the last anchor stands for the second from here */
	uint32_t moved; /* the runs before this one are done */
};

struct gp_builder {
	struct gp_timeline *timeline;
	char *error; /* why the file is refused, or NULL */
	struct gp_names names; /* every row that is found by name or by pid */
	struct gp_engine_draft engines[GP_MAX_ENGINES];
	struct gp_stream_draft streams[GP_MAX_STREAMS];
	struct gp_alignment alignments[GP_WITNESSES];
	struct gp_job_pool *job_pool;
	GArray *buffers, *strays, *missing, *unfinished;
	GArray *named_clocks, *named_pmu; /* see samples.c */
	GStringChunk *strings; /* of those */
	uint64_t lost_events; /* how many the trace says that it lost */
	bool wrapped; /* the trace says that it overwrote its oldest events */
	bool numbered_runs, exits_recorded; /* as the calls of those names say */
	uint64_t unseen_drivers; /* a bit per device; see gp_build_unseen() */
};

/* Whether one more row named @name fits. The first always does, to stand in after a failure. */
bool gp_has_room(struct gp_builder *builder, struct gp_text name, GArray *rows, size_t limit,
		 const char *what);
/* The device that has runs, or -1 unless there is just one. */
int32_t gp_only_device(const struct gp_builder *builder);

/* Steps of gp_builder_finish(). */
void gp_finish_alignment(struct gp_builder *builder, enum gp_witness witness);
void gp_finish_threads(struct gp_builder *builder, gp_comm_fn *comm_of, void *source);
void gp_adopt_driver_threads(struct gp_builder *builder);
/* Clears @used for each stream that only repeats the frames of another. */
void gp_drop_layered_presents(struct gp_builder *builder, bool *used);
void gp_finish_clocks(struct gp_builder *builder);
void gp_finish_losses(struct gp_builder *builder);
void gp_finish_gaps(struct gp_builder *builder);
void gp_finish_ends(struct gp_builder *builder);
void gp_finish_pmu(struct gp_builder *builder);

#endif
