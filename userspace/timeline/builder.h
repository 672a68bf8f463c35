/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_BUILDER_H
#define GP_BUILDER_H

#include "timeline/timeline.h"
#include "util/span.h"

/**
 * DOC: The builder
 *
 * Importers say what they saw, and the builder makes a timeline of it. Rows may come in any
 * order. Where several families of events show the same work or the same frames, each decoder
 * adds its own, and gp_builder_finish() alone chooses which stay.
 *
 * A call that finds or adds a row returns its index. Past a limit it fails the build and returns
 * 0, so that callers need no check. gp_builder_finish() renumbers devices, engines and streams.
 * timeline/jobs.h has the calls for jobs whose runs must be inferred.
 */
struct gp_builder;

/* Returns a thread's name, or NULL. */
typedef const char *gp_comm_fn(void *source, int32_t pid);

struct gp_builder *gp_builder_new(void);
void gp_builder_free(struct gp_builder *builder);
/* Returns the timeline, now the caller's, or NULL with @error set. @comm_of may be NULL. */
struct gp_timeline *gp_builder_finish(struct gp_builder *builder, gp_comm_fn *comm_of, void *source,
				      GError **error);

/* The timeline so far. */
struct gp_timeline *gp_build_timeline(struct gp_builder *builder);
#define gp_build_warn(builder, ...) gp_warn(gp_build_timeline(builder)->warnings, __VA_ARGS__)
/* Refuses the file. The first message stands. */
void gp_build_fail(struct gp_builder *builder, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool gp_build_failed(const struct gp_builder *builder);
/* Refuses the file if it has more than @limit of @what. */
bool gp_build_within(struct gp_builder *builder, size_t count, size_t limit, const char *what);

/**
 * enum gp_witness - whose events show an engine's work
 * @GP_WITNESS_HARDWARE: a driver's, with times that the GPU took. If they have runs, no other
 *	engine stays.
 * @GP_WITNESS_MODULE: gpuprof.ko's. Else the same holds for these.
 * @GP_WITNESS_DRIVER: a driver's, or the DRM scheduler's
 * @GP_WITNESS_SCHEDULED: a driver's, for jobs that the DRM scheduler may show too, on rings of
 *	the same names. The set with more jobs stays.
 * @GP_WITNESS_STAGES: a graphics library's, which stay only if the kernel's show no runs
 * @GP_WITNESS_ACTIVITY: totals of active time, which stay only if no other engine has runs
 */
enum gp_witness {
	GP_WITNESS_HARDWARE,
	GP_WITNESS_MODULE,
	GP_WITNESS_DRIVER,
	GP_WITNESS_SCHEDULED,
	GP_WITNESS_STAGES,
	GP_WITNESS_ACTIVITY,
	GP_WITNESSES
};

uint32_t gp_build_device(struct gp_builder *builder, struct gp_text name);
uint32_t gp_build_numbered_device(struct gp_builder *builder, const char *stem, uint32_t number);
uint32_t gp_build_engine(struct gp_builder *builder, enum gp_witness witness, uint32_t device,
			 struct gp_text name, unsigned int width);
/* For a decoder that added an engine on a guess: it is left out unless it has runs. */
void gp_build_doubtful_engine(struct gp_builder *builder, uint32_t engine);

/* As a tgid: the event does not say. The thread stands for its own process until one does. */
#define GP_TGID_UNSAID INT32_MIN

/**
 * gp_build_thread() - find or add the thread that has a pid now
 * @builder: the builder
 * @tgid: its process, a GPUPROF_TGID_* value, or GP_TGID_UNSAID
 * @pid: its own id
 * @comm: the name of its process, or empty
 *
 * Return: its row. All rows that name it follow when its process becomes known, however late.
 */
uint32_t gp_build_thread(struct gp_builder *builder, int32_t tgid, int32_t pid,
			 struct gp_text comm);
/* @parent, a thread, made a thread or a process. An earlier holder of @pid keeps its rows. */
uint32_t gp_build_clone(struct gp_builder *builder, uint32_t parent, int32_t pid, bool is_thread,
			int64_t time_ns);
/* Another process has taken @tgid, at a time and from a parent unknown. Returns its main thread. */
uint32_t gp_build_successor(struct gp_builder *builder, int32_t tgid);
/* Gives a thread its own name. A main thread's is its process's too. */
void gp_build_thread_name(struct gp_builder *builder, uint32_t thread, struct gp_text name);
/* The process of a thread, to set its cgroup, end or parent. Valid until the next is added. */
struct gp_process *gp_build_process(struct gp_builder *builder, uint32_t thread);

/* For a job whose runs are known. Its row is valid until the next is added. */
uint32_t gp_build_job(struct gp_builder *builder, const struct gp_job *job);
struct gp_job *gp_build_job_row(struct gp_builder *builder, uint32_t job);
/* The run's thread is filled in from its job. */
void gp_build_run(struct gp_builder *builder, const struct gp_run *run);

/**
 * gp_build_align() - tie the clock of a witness's runs and jobs to the trace's
 * @builder: the builder
 * @witness: all of its runs are on that clock, and are moved
 * @own_ns: a time on that clock, given before the run that ends then is added
 * @trace_ns: the same time on the trace's clock, or a little later
 */
void gp_build_align(struct gp_builder *builder, enum gp_witness witness, int64_t own_ns,
		    int64_t trace_ns);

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

void gp_build_stray(struct gp_builder *builder, uint32_t device, enum gp_stray_kind kind,
		    int64_t time_ns);

/* Of the streams that show the same frames, only those of the first rank present are kept. */
enum gp_stream_rank {
	GP_RANK_OWN, /* from the module or gpuprof-record */
	GP_RANK_RETURN,
	GP_RANK_MARKER,
	GP_RANK_ENTRY,
	GP_RANK_JOB_FLAG, /* a job that says that it ends a frame */
};

/* Finds or adds a stream of @thread's process. Copies the strings; a label may come late. */
uint32_t gp_build_stream(struct gp_builder *builder, const struct gp_stream *stream,
			 uint32_t thread, enum gp_stream_rank rank);

/* Each adds one row; timeline.h says what the members mean. A mark's row is returned. */
uint32_t gp_build_mark(struct gp_builder *builder, const struct gp_mark *mark);
void gp_build_refresh(struct gp_builder *builder, const struct gp_refresh *refresh);
/* Its times are on the trace's clock. */
void gp_build_stall(struct gp_builder *builder, const struct gp_stall *stall);
void gp_build_dependency(struct gp_builder *builder, uint32_t job, uint32_t on);
void gp_build_thread_state(struct gp_builder *builder, const struct gp_thread_state *state);
void gp_build_wait(struct gp_builder *builder, const struct gp_wait *wait);
void gp_build_region(struct gp_builder *builder, const struct gp_region *region);
void gp_build_gap(struct gp_builder *builder, const struct gp_gap *gap);
void gp_build_clock(struct gp_builder *builder, const struct gp_clock_sample *sample);
/* The same for any table. @what names its rows in a refusal. */
uint32_t gp_build_row(struct gp_builder *builder, GArray *table, const void *row, const char *what);
/* Finds or adds the name of a region. */
uint32_t gp_build_label(struct gp_builder *builder, struct gp_text text);

enum gp_clock_origin {
	GP_CLOCK_OF_ANY, /* an event of any device, which must have a GPU's name to count */
	GP_CLOCK_OF_GPU, /* an event of a GPU: that of its name, or else the only one */
	GP_CLOCK_NOTED, /* the same, read once by the recorder */
};

/* For events that do not name a device as the job events do. gp_build_clock() outranks it. */
void gp_build_named_clock(struct gp_builder *builder, const char *dev, enum gp_clock_origin origin,
			  int64_t time_ns, uint32_t khz);
/* The sample is kept if its device, and its engine unless that is NULL, turn out to exist. */
void gp_build_pmu(struct gp_builder *builder, const char *dev, const char *engine,
		  const struct gp_pmu_sample *sample);

/* Counts an event of any kind in its ring buffer. Returns false once the build has failed. */
bool gp_build_event(struct gp_builder *builder, uint32_t buffer, uint16_t cpu, int64_t time_ns);
/* Events are missing before this buffer's next one. @count is 0 if unknown. */
void gp_build_lost(struct gp_builder *builder, uint32_t buffer, uint64_t count);
/* The oldest events were overwritten, in buffers unknown. */
void gp_build_wrapped(struct gp_builder *builder, uint64_t count);
/* The file lacks all that @cpu, or GP_NO_CPU for any, recorded after @from_ns. */
void gp_build_cut(struct gp_builder *builder, uint16_t cpu, int64_t from_ns);
/* The runs carry their own count, and their decoder reports each jump with gp_build_missing(). */
void gp_build_numbered_runs(struct gp_builder *builder);
void gp_build_missing(struct gp_builder *builder, int64_t from_ns, int64_t to_ns, uint64_t jobs);
/* A process with no exit in the recording was still alive at its end. */
void gp_build_exits_recorded(struct gp_builder *builder);
/*
 * No event shows @what, a kind of work, on @dev. With @whole_driver only the module is blind to it,
 * so this is forgotten if the recording's runs come from a driver's own events.
 */
void gp_build_unseen(struct gp_builder *builder, struct gp_text dev, const char *what,
		     bool whole_driver);

#endif
