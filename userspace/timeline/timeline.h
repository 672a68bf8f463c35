/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recording as typed tables: all that analysis sees. Times are nanoseconds on the trace's clock.
 * Rows refer to each other by index. A table whose rows begin with a time is sorted by it, but for
 * the jobs, which stay in the order in which they were first seen.
 */
#ifndef GP_TIMELINE_H
#define GP_TIMELINE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/flags.h"
#include "util/block.h"

#define GP_NO_ROW UINT32_MAX
#define GP_NO_TIME INT64_MIN
#define GP_NO_CPU UINT16_MAX

struct gp_device {
	char *name;
	char *unseen; /* work that it may have done and that no event shows, or NULL */
	uint64_t unmatched; /* completions of jobs whose hand-over was not seen */
	uint64_t unfinished; /* jobs still in flight when the recording ended */
	uint64_t lost; /* jobs overtaken or dropped */
};

struct gp_engine {
	char *name;
	uint16_t device;
	uint16_t width; /* 0 if unknown */
};

/* A pid that was used twice has two rows. Where there is no pid, each name has one. */
struct gp_process {
	int32_t tgid; /* or a GPUPROF_TGID_* value */
	uint32_t parent; /* or GP_NO_ROW */
	int64_t start_ns, end_ns; /* each GP_NO_TIME unless it was seen */
	char *comm; /* its last name, as recorded: any bytes, or empty */
	char *cgroup; /* a path, or NULL */
	bool in_program; /* it is the program that was recorded, or a descendant */
	bool uses_gpu; /* it has a run or a mark */
	bool watched; /* its exit would have been recorded */
	bool replaced; /* a later process has its pid */
};

struct gp_thread {
	int32_t pid;
	uint32_t process;
	char *name; /* its own, or NULL */
	bool draws; /* for the decoders: it will have marks */
};

enum gp_job_flag {
	GP_JOB_FINISHED = 1, /* its last run is in the timeline */
	GP_JOB_ALIGNED = 2, /* for the builder: its times are on the trace's clock */
};

/*
 * Work that a thread gave the GPU. It has no runs if it never ran, or if other events showed the
 * same work better. It is ready once its dependencies are met, and is then handed to the hardware.
 * Those two times are packed; gp_job_time() reads them.
 */
struct gp_job {
	int64_t queued_ns; /* when it was first seen, if its runs have GPUPROF_RUN_WAIT_UNKNOWN */
	uint64_t ctx, seqno;
	uint32_t ready, handed_over;
	uint32_t thread;
	uint8_t flags; /* GP_JOB_* */
};

/* A stretch in which a job held an engine. A job's last run lacks GPUPROF_RUN_PARTIAL. */
struct gp_run {
	int64_t start_ns, end_ns;
	uint32_t job;
	uint32_t thread; /* the job's, so that most passes need no look at the job */
	uint64_t cycles : 40; /* 0 if unknown */
	uint64_t engine : 8;
	uint64_t flags : 15; /* GPUPROF_RUN_* */
	uint64_t failed : 1;
};

/* A job held an engine while it waited for another. That is no run: neither busy time nor overlap. */
struct gp_stall {
	int64_t start_ns, end_ns;
	uint32_t job, on_job; /* each may be GP_NO_ROW */
	uint16_t engine;
	int16_t on_engine; /* -1 if unknown */
};

/* @job could not start before @on had finished. Sorted by @job. */
struct gp_dependency {
	uint32_t job, on;
};

struct gp_stream {
	char *source; /* as --frames spells it */
	char *label; /* "decode", "encode", "processing", or NULL */
	char *surface; /* the name of the window or layer, or NULL */
	int32_t device; /* -1 if unknown */
	uint32_t process;
	uint32_t stream;
	bool display; /* its frames own the runs within them, not a process's jobs */
	bool vulkan; /* its swaps are known to be Vulkan's */
	bool spans_jobs; /* its marks reach from its first job's start to its last one's end */
};

#define GP_NEVER_SHOWN (-1)

enum gp_mark_flag {
	GP_MARK_AFTER_GAP = 1, /* a gap touched the frame that ends here, so no figure counts it */
	GP_MARK_OPEN = 2, /* no event: the recording or the process ended during this frame */
	GP_MARK_AFTER_IDLE = 4, /* the program draws on demand, and let refreshes pass unasked */
};

/* The end of a frame. */
struct gp_mark {
	int64_t time_ns;
	int64_t begin_ns; /* when the marking call began, or time_ns if unknown */
	uint32_t stream;
	uint32_t thread;
	int64_t shown_ns; /* when it reached the screen; 0 if unknown, or GP_NEVER_SHOWN */
	uint8_t flags; /* GP_MARK_* */
};

/* Lines in trace_marker that hold @text come at an even pace, so they may end frames. */
struct gp_regular_marker {
	char *text;
	double period_ns;
};

/* A display began to scan out. */
struct gp_refresh {
	int64_t time_ns;
	uint32_t period_ns; /* of its mode, which is the shortest if @variable; 0 if unknown */
	uint32_t sequence; /* the display's count of refreshes; 0 if unknown */
	uint16_t display; /* the number of its stream of flips */
	int16_t device; /* -1 if unknown */
	bool variable;
};

enum gp_state {
	GP_STATE_UNKNOWN,
	GP_STATE_RUNNING,
	GP_STATE_RUNNABLE, /* it waits for a CPU; its next row tells who held that */
	GP_STATE_SLEEPING,
	GP_STATE_BLOCKED, /* uninterruptibly, on something that is not known to be I/O */
	GP_STATE_IO, /* on storage or a page fault */
	GP_STATES
};

/* What ended the state before. */
enum gp_wakeup {
	GP_WAKEUP_UNKNOWN,
	GP_WAKEUP_THREAD,
	GP_WAKEUP_TIMER,
	GP_WAKEUP_IO,
	GP_WAKEUP_INTERRUPT, /* any other */
	GP_WAKEUP_FENCE,
	GP_WAKEUP_DISPLAY,
};

/* A thread is in @state from @time_ns until its next row. */
struct gp_thread_state {
	int64_t time_ns;
	uint32_t thread;
	/* The thread that woke it, or that held the CPU for which it waited. Or GP_NO_ROW. */
	uint32_t by;
	uint16_t cpu; /* on which it runs or waits to, or GP_NO_CPU */
	uint8_t state; /* enum gp_state */
	uint8_t wakeup; /* enum gp_wakeup */
};

enum gp_wait_kind {
	GP_WAIT_FENCE, /* a job's, or one that is not known */
	GP_WAIT_DISPLAY, /* a vblank or a flip */
	GP_WAIT_TIMER,
	GP_WAIT_LOCK,
	GP_WAIT_IO,
};

/* A thread was inside a call that waits. */
struct gp_wait {
	int64_t start_ns, end_ns;
	uint32_t thread;
	uint32_t job; /* whose end it waited for, or GP_NO_ROW */
	uint8_t kind; /* enum gp_wait_kind */
};

/* A stretch of a thread's time that its program named. */
struct gp_region {
	int64_t start_ns, end_ns;
	uint32_t thread;
	uint32_t name : 24; /* in the timeline's labels */
	uint32_t depth : 8; /* 0 for an outermost one */
};

enum gp_gap_reason {
	GP_GAP_LOST_EVENTS,
	GP_GAP_OVERWRITTEN, /* a ring buffer wrapped */
	GP_GAP_CUT_SHORT,
	GP_GAP_ACCOUNTING_OFF,
};

/* A stretch in which events are missing. An end that is open is INT64_MIN or INT64_MAX. */
struct gp_gap {
	int64_t start_ns, end_ns;
	uint64_t events; /* 0 if unknown */
	uint16_t cpu; /* GP_NO_CPU for all */
	uint8_t reason; /* enum gp_gap_reason */
};

/* A part of the gaps that lacks so much work that figures leave its time out. It has no runs. */
struct gp_blind_stretch {
	int64_t start_ns, end_ns;
};

struct gp_clock_sample {
	int64_t time_ns;
	uint32_t khz; /* 0 while the GPU is off */
	uint32_t max_khz; /* the ceiling in force; 0 if unknown */
	uint32_t top_khz; /* the device's highest step; 0 if unknown */
	uint16_t device;
};

/* A clock that a device can be set to. The device is as sysfs names it, and may have no row. */
struct gp_clock_level {
	char *dev;
	uint32_t khz;
};

enum gp_pmu_total {
	GP_PMU_TOTAL_BUSY_NS,
	GP_PMU_TOTAL_SEMA_NS,
	GP_PMU_TOTAL_MEGACYCLES,
	GP_PMU_TOTAL_AWAKE_NS,
};

/* A reading of a running total that the driver keeps. */
struct gp_pmu_sample {
	int64_t time_ns;
	uint64_t value;
	uint16_t of; /* the engine for the first two totals, and the device for the others */
	uint8_t total; /* enum gp_pmu_total */
	uint8_t instance; /* below GPUPROF_MAX_WIDTH; tells apart the members of a class */
};

/* The GPU whose hardware counters were sampled. The strings may be NULL. */
struct gp_counted_gpu {
	char *dev, *name, *interface;
	uint32_t id;
	unsigned int cores, l2_slices, bus_bytes;
	bool described; /* else only samples were seen, which cannot be used */
	uint64_t dropped; /* samples */
};

/* A hardware counter that was selected, or one that was given a name. */
struct gp_counter {
	struct gp_location at;
	char *recorded_as; /* NULL in a row that selects it */
};

/* The counts of a stretch of time, or of one job. */
struct gp_counter_sample {
	int64_t start_ns, end_ns;
	uint32_t first_value, end_value; /* in the timeline's counts */
	int job_block; /* of the core that ran the job, or -1 */
};

struct gp_count {
	struct gp_location at;
	uint64_t count;
};

/* A GPU counter that the vendor's software has named and worked out, such as a share or a rate. */
struct gp_gauge {
	char *name;
	char *unit; /* or NULL */
};

/* Some consecutive samples of a gauge, from the first one's time to the last one's. */
struct gp_gauge_span {
	int64_t start_ns, end_ns;
	double sum, min, max;
	uint32_t samples;
	uint32_t gauge;
};

struct gp_warning {
	const char *kind; /* a literal */
	char *message;
};

/* Each GArray holds the struct of its name. */
struct gp_timeline {
	GArray *devices, *engines;
	GArray *processes, *threads;
	GArray *jobs, *runs, *stalls, *dependencies;
	GArray *streams, *marks, *regular_markers, *refreshes;
	GArray *thread_states, *waits, *regions;
	GArray *labels; /* char * */
	GArray *gaps, *blind_stretches;
	GArray *clock_samples, *clock_levels, *pmu_samples;
	GArray *counted_gpus; /* one at most */
	GArray *counters, *counter_samples, *counts;
	GArray *gauges, *gauge_spans;
	GArray *warnings;
	bool program_only; /* it was recorded with --scope process */
	bool android; /* it comes from a phone, so advice is for Perfetto and atrace */
	bool shows_stalls; /* its runs leave out the time that a job spent waiting on its engine */
	bool recorded; /* it has a note of gpuprof-record, or word of unseen work */
	char *name; /* of its files, as the user gave them; or NULL */
	int64_t first_ns, last_ns; /* the first and the last event of any kind */
	int64_t whole_from_ns, whole_to_ns; /* less the gaps at its two ends, and its set-up */
};

struct gp_timeline *gp_timeline_new(void);
void gp_timeline_free(struct gp_timeline *timeline);
/* Adds to an array of struct gp_warning. */
void gp_warn(GArray *warnings, const char *kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

static inline const struct gp_thread *gp_thread_at(const struct gp_timeline *timeline, uint32_t row)
{
	return &g_array_index(timeline->threads, struct gp_thread, row);
}

static inline const struct gp_process *gp_process_at(const struct gp_timeline *timeline,
						     uint32_t row)
{
	return &g_array_index(timeline->processes, struct gp_process, row);
}

static inline const struct gp_process *gp_process_of(const struct gp_timeline *timeline,
						     uint32_t thread)
{
	return gp_process_at(timeline, gp_thread_at(timeline, thread)->process);
}

static inline const struct gp_job *gp_job_of(const struct gp_timeline *timeline,
					     const struct gp_run *run)
{
	return &g_array_index(timeline->jobs, struct gp_job, run->job);
}

/* When the job of @run was queued; never after the run's start. */
static inline int64_t gp_queued_ns(const struct gp_timeline *timeline, const struct gp_run *run)
{
	return gp_job_of(timeline, run)->queued_ns;
}

/* A packed time counts from the job's queueing: 0 is unknown, and this bit means microseconds. */
#define GP_PACKED_US (1U << 31)

/* @packed is the job's ready or handed_over. Exact within 2 s of its queueing. Or GP_NO_TIME. */
static inline int64_t gp_job_time(const struct gp_job *job, uint32_t packed)
{
	if (packed & GP_PACKED_US)
		return job->queued_ns + (packed - GP_PACKED_US) * INT64_C(1000);
	return packed ? job->queued_ns + packed - 1 : GP_NO_TIME;
}

static inline uint32_t gp_job_pack_time(const struct gp_job *job, int64_t time_ns)
{
	uint64_t ns = time_ns > job->queued_ns ? (uint64_t)time_ns - job->queued_ns : 0;

	return ns + 1 < GP_PACKED_US ? ns + 1 : GP_PACKED_US | MIN(ns / 1000, GP_PACKED_US - 1);
}

#endif
