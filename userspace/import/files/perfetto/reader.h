/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_PERFETTO_READER_H
#define GP_PERFETTO_READER_H

#include "import/files/limits.h"
#include "import/files/perfetto/schema.h"
#include "import/files/perfetto/wire.h"
#include "import/files/roster.h"
#include "import/files/source.h"
#include "timeline/limits.h"
#include "timeline/names.h"

/**
 * DOC: Perfetto's traces
 *
 * A trace is a row of packets, in the order in which their writers were drained and not in that of
 * time. So it is read twice. The first pass takes in whatever is small: names, clocks, frames,
 * render stages and counters. Of each bundle of kernel events it notes only the place and the first
 * time. The second pass merges the bundles, holding only those whose times overlap, and hands their
 * events to the decoders that every other format uses.
 *
 * A snapshot may come after the times that need it, so times stay on their own clocks until the
 * first pass has ended. All are then moved to CLOCK_BOOTTIME.
 */

#define PF_MAX_CPUS 4096

/* Each CPU is a buffer to the builder. These follow them. */
enum {
	PF_BUFFER_FRAMES = PF_MAX_CPUS,
	PF_BUFFER_STAGES,
	PF_BUFFER_COUNTERS,
};

/* The kinds of id that a trace gives things. */
enum pf_id_kind {
	PF_ID_CLOCK,
	PF_ID_DEFAULT_CLOCK,
	PF_ID_FTRACE_SEQUENCE,
	PF_ID_CONTEXT,
	PF_ID_QUEUE_INDEX,
	PF_ID_QUEUE,
	PF_ID_COUNTER,
	PF_ID_INTERNED_COUNTER,
	PF_ID_PACKAGE,
	PF_ID_UID,
};

/* @scope is a sequence of packets or a GPU, where the id holds only within one. */
struct pf_id {
	enum pf_id_kind kind;
	uint32_t scope;
	uint64_t id;
};

struct pf_packet {
	uint64_t time; /* on its clock */
	uint32_t clock_id; /* 0 for its sequence's usual one */
	uint32_t sequence;
	int32_t trusted_pid;
	bool previous_dropped;
};

/* A bundle's place is an offset in the input, or in a temporary file if that cannot be read twice. */
#define PF_NO_OFFSET UINT64_MAX

struct pf_reader {
	struct gp_input *input;
	const struct gp_load_options *options;
	struct gp_decode *decode;
	struct gp_builder *builder;
	struct gp_roster roster;
	struct gp_names ids, texts;
	size_t id_count;
	GPtrArray *strings; /* by pf_intern() */
	bool damaged; /* the packet or the bundle at hand */
	uint64_t damaged_packets;
	uint64_t unplaced; /* things whose clock no snapshot ties to the others */
	bool overwritten; /* a ring buffer of Perfetto's wrapped */
	GPtrArray *clocks;
	struct pf_bundles *bundles;
	struct pf_events *events;
	struct pf_frames *frames;
	GArray *stages, *gauges;
};

/* ids.c. A lookup returns GP_NO_ROW for an id that was never set. */
void pf_id_set(struct pf_reader *reader, struct pf_id id, uint32_t value);
uint32_t pf_id_get(struct pf_reader *reader, struct pf_id id);
/* Keeps one copy of a name, in the reader's strings. */
uint32_t pf_intern(struct pf_reader *reader, struct gp_text text);
void pf_read_process_tree(struct pf_reader *reader, struct gp_text tree);
void pf_read_packages(struct pf_reader *reader, struct gp_text packages);

/* clocks.c */
void pf_clocks_init(struct pf_reader *reader);
uint32_t pf_clock(struct pf_reader *reader, const struct pf_packet *packet);
void pf_read_snapshot(struct pf_reader *reader, const struct pf_packet *packet,
		      struct gp_text snapshot);
void pf_clocks_sort(struct pf_reader *reader);
/* After that call. Returns -1, and counts that, for a time that cannot be placed. */
int64_t pf_time_ns(struct pf_reader *reader, uint32_t clock, uint64_t time);

/* bundles.c */
struct pf_bundles *pf_bundles_new(void);
void pf_bundles_free(struct pf_bundles *bundles);
bool pf_note_bundle(struct pf_reader *reader, const struct pf_packet *packet, struct gp_text bundle,
		    uint64_t offset, GError **error);
/* Packets are missing here, and may have held any CPU's events. */
void pf_note_loss(struct pf_reader *reader);
bool pf_read_bundles(struct pf_reader *reader, bool cut_short, GError **error);

/* frames.c */
struct pf_frames *pf_frames_new(void);
void pf_frames_free(struct pf_frames *frames);
void pf_read_frame(struct pf_reader *reader, const struct pf_packet *packet, struct gp_text event);
void pf_finish_frames(struct pf_reader *reader);

/* stages.c */
GArray *pf_stages_new(void);
void pf_read_context(struct pf_reader *reader, struct gp_text context);
void pf_read_gpu_name(struct pf_reader *reader, const struct pf_packet *packet,
		      struct gp_text name);
void pf_read_stage(struct pf_reader *reader, const struct pf_packet *packet, struct gp_text stage);
void pf_finish_stages(struct pf_reader *reader);

/* counters.c */
GArray *pf_gauges_new(void);
void pf_read_interned_counters(struct pf_reader *reader, const struct pf_packet *packet,
			       struct gp_text interned);
void pf_read_counters(struct pf_reader *reader, const struct pf_packet *packet,
		      struct gp_text event);
void pf_finish_counters(struct pf_reader *reader);

#endif
