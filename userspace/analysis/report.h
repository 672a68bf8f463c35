/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The figures of a recording: all that the outputs print. Documentation/figures.md defines them.
 * A double that cannot be known is NAN.
 */
#ifndef GP_ANALYSIS_REPORT_H
#define GP_ANALYSIS_REPORT_H

#include <math.h>

#include "analysis/counters/figures.h"
#include "timeline/timeline.h"

#define GP_SLOWEST_FRAMES 5
#define GP_SLOW_FRAME_WORK 20 /* the most that is listed for each */
/* Only this many streams get what costs a pass over the runs for each. */
#define GP_FEW_STREAMS 20
#define GP_NONE (-1) /* as an index */

struct gp_time_option {
	bool set;
	bool relative; /* to the start that the window has without it */
	int64_t ns;
};

struct gp_report_options {
	struct gp_time_option from, to;
	int32_t pid; /* 0 for any */
	const char *comm; /* NULL for any */
	const char *cgroup; /* as the user typed it; NULL for any */
	bool all_processes; /* ignore the scope that gpuprof-record noted */
	char **frames; /* the sources wanted, or NULL for the default */
	double refresh_hz; /* 0 to infer it */
	const struct gp_counter_options *counters; /* may be NULL; must outlive the report */
	bool keep_frames; /* fill gp_stream_report.frames, which costs memory */
};

struct gp_stats {
	double mean_ns, p50_ns, p90_ns, p99_ns, p999_ns, max_ns;
};

struct gp_engine_report {
	const char *name;
	char *label; /* DEV/NAME where two devices have an engine of this name, else NAME */
	const char *role; /* what it does, or NULL */
	unsigned int device;
	unsigned int width; /* as recorded, else the most runs seen at once */
	bool width_known;
	bool used; /* it has a run in the window and the scope; outputs skip it otherwise */
	bool estimated;
	bool shares_guessed; /* processes had work on it at once, and nothing saw whose ran */
	bool activity; /* processes' active time on no known engine: not in concurrency */
	uint64_t jobs, errors, preemptions, unmeasured;
	int64_t busy_ns;
	int64_t estimated_ns; /* the part of that in runs that are estimates */
	int64_t stalled_ns; /* held by jobs that waited for another engine; not busy time */
	int stalled_on; /* the engine that they waited for longest, or GP_NONE */
	double busy_pct;
	double mean_run_ns, max_run_ns; /* of whole jobs */
	double wait_ns, mean_wait_ns, max_wait_ns;
	double cycles;
	double pmu_busy_pct; /* by the i915 PMU, for all processes */
	double pmu_sema_pct; /* the part of that spent waiting on semaphores */
};

struct gp_pair {
	unsigned int a, b; /* engines */
	int64_t overlap_ns;
	int64_t union_ns;
	double union_pct; /* the overlap's share of the union */
};

/* The clock from time_ns until the next step. */
struct gp_clock_step {
	int64_t time_ns;
	double cycles; /* from the first step to time_ns */
	uint32_t khz;
};

struct gp_clock_time {
	uint32_t khz;
	int64_t time_ns;
	int64_t busy_ns;
};

struct gp_device_report {
	const char *name;
	const struct gp_device *recorded;
	bool used;
	bool shown; /* it is used, or has jobs that could not be counted */
	bool estimated; /* enough of its busy time is inferred to show in its share */
	bool activity_only; /* so overlap and concurrency are unknown */
	uint64_t jobs;
	int64_t busy_ns;
	int64_t overlap_ns;
	GArray *concurrency_ns; /* int64_t: time with 0, 1, 2... engines busy */
	GArray *pairs; /* struct gp_pair */
	GArray *clock_steps; /* struct gp_clock_step, of the whole recording */
	GArray *clock_times; /* struct gp_clock_time, by khz */
	double mean_khz;
	double active_cycles; /* while any engine was busy */
	int64_t assumed_clock_ns; /* runs before the first step, which are given its clock */
	uint32_t top_khz; /* 0 if unknown */
	uint32_t lowest_ceiling_khz; /* 0 if never throttled */
	int64_t throttled_ns;
	double pmu_mean_khz;
};

struct gp_engine_share {
	unsigned int engine;
	uint64_t jobs;
	int64_t busy_ns;
	uint64_t bound_frames; /* in a stream: the frames that this engine bounds */
};

struct gp_process_report {
	uint32_t row; /* in the timeline */
	int32_t tgid;
	const char *comm;
	uint64_t jobs;
	int64_t busy_ns;
	double cycles;
	double mean_wait_ns;
	bool estimated;
	GArray *engines; /* struct gp_engine_share, the busiest first */
};

enum gp_bound {
	GP_BOUND_UNKNOWN,
	GP_BOUND_GPU,
	GP_BOUND_CPU,
	GP_BOUND_DISPLAY,
	GP_BOUND_LIMITER,
	GP_BOUNDS
};

/* What a frame was waiting for, at the end of the chain of waits. */
enum gp_cause {
	GP_CAUSE_UNKNOWN,
	GP_CAUSE_CPU,
	GP_CAUSE_CPU_OTHER,
	GP_CAUSE_THREAD,
	GP_CAUSE_IO,
	GP_CAUSE_SLEEP,
	GP_CAUSE_GPU,
	GP_CAUSE_GPU_OTHER,
	GP_CAUSE_DISPLAY,
	GP_CAUSES
};

/* A region, a task, an engine or a process. */
struct gp_culprit {
	const char *name; /* NULL if there is none */
	int32_t pid; /* of a task or a process, else 0 */
};

/* A stretch of a frame's path. With neither a thread nor an engine, it lies on the display. */
struct gp_segment {
	int64_t start_ns, end_ns;
	enum gp_cause cause;
	struct gp_culprit culprit;
	uint32_t thread; /* that ran or waited at the end of the chain, or GP_NO_ROW */
	int engine; /* for the GPU's causes, else GP_NONE */
	const struct gp_run *run; /* that held the engine, or NULL */
};

struct gp_frame {
	uint32_t index; /* in its stream, from 0 */
	uint32_t jobs;
	int64_t start_ns, end_ns;
	int64_t gpu_busy_ns;
	double wait_ns; /* the mean over its jobs */
	double latency_ns; /* from its first job's queueing to its last job's end */
	double load_pct; /* what the verdict compares with its threshold */
	int engine; /* the most loaded of those that it used, or GP_NONE */
	enum gp_bound bound;
	bool late;
	bool open; /* the recording ended before it did */
	bool left_out; /* a gap touched it, so no figure counts it */
	bool pause; /* the program stopped drawing, and nothing is seen to have held it up */
	bool saturated; /* its jobs left an engine no rest */
	enum gp_cause cause;
	struct gp_culprit culprit;
	int64_t path_ns[GP_CAUSES]; /* these add up to its length */
	double usual_ns; /* the length of the frames around it */
	int64_t culprit_ns; /* the part of its cause's time that was the culprit's */
	int64_t first_work_ns; /* when its first job was queued, or else its closing call began */
	int64_t shown_ns; /* when it reached the screen; 0 if unknown, or GP_NEVER_SHOWN */
};

/* What one process ran on one engine during a frame. */
struct gp_frame_work {
	uint32_t process; /* its row in the timeline */
	int32_t tgid;
	const char *comm;
	unsigned int engine;
	uint64_t runs;
	int64_t busy_ns;
};

struct gp_slow_frame {
	struct gp_frame frame;
	GArray *work; /* struct gp_frame_work, of all processes, the longest first; NULL if unknown */
};

/* The late frames of one cause. */
struct gp_late_group {
	uint64_t frames;
	double lost_ns; /* their time beyond that of the usual frame */
	struct gp_frame worst;
};

/* Whether the ends of a stream's frames move with the ends of its jobs. */
enum gp_following {
	GP_FOLLOWS_UNKNOWN,
	GP_FOLLOWS_JOBS,
	GP_FOLLOWS_NOT,
};

struct gp_verdict {
	enum gp_bound bound;
	int engine; /* if the GPU is the bound, else GP_NONE */
	enum gp_cause cause; /* the largest on the paths of the frames with that bound */
	struct gp_culprit culprit;
	uint64_t frames[GP_BOUNDS];
	double load_pct; /* the mean over frames */
	char *summary; /* "bound by the GPU (gfx)" */
	char *evidence; /* a sentence or two */
	char *advice; /* what to try, or NULL */
};

struct gp_stream_report {
	const char *dev; /* NULL if unknown */
	const char *source;
	const char *label; /* or NULL */
	const char *surface; /* or NULL */
	const char *comm;
	int32_t tgid;
	uint32_t stream;
	bool display;
	bool spans_jobs; /* as in the timeline's stream */
	bool estimated; /* the recording has no marks, so an engine's jobs stand in */
	size_t marks; /* its frames are one fewer */
	int64_t *marks_ns;
	size_t counted; /* those of its frames that no gap touched, which the figures cover */
	double fps, low_1pct_fps, low_01pct_fps;
	double refresh_hz; /* the highest, if it varies */
	bool variable_refresh;
	uint64_t late_frames;
	GArray *late; /* struct gp_late_group, the most time lost first */
	uint64_t pauses; /* among the late frames */
	double paused_ns, unpaused_fps;
	double path_ns[GP_CAUSES]; /* the mean over frames */
	struct gp_stats display_latency; /* from a frame's first work to the screen */
	double unshown_frames; /* NAN where presentation is not seen */
	struct gp_stats frame, gpu_busy, wait, latency;
	GArray *engines; /* struct gp_engine_share, over all frames, the busiest first */
	struct gp_verdict verdict;
	GArray *slowest; /* struct gp_slow_frame, the slowest first */

	/* Only with keep_frames: */
	struct gp_frame *frames;
	int64_t *frame_engine_ns; /* a row per frame; see gp_frame_engine_ns() */

	/* For analysis alone: */
	uint32_t *mark_rows; /* in the timeline; NULL if its marks are the ends of jobs */
	bool even; /* its frames are as alike as those that a clock paces */
	bool steady; /* they are as alike as that on a busy machine */
	bool by_jobs; /* its marks are the ends of jobs */
	bool by_load; /* the time of its marks says nothing of whether they waited for a job */
	bool owns_all; /* its frames own the runs of every process */
	bool borrows; /* it has no jobs of its own, so those of no known process stand in */
	bool blind; /* it may have GPU work that is not seen */
	double period_ns; /* of the display that paces it, or 0 */
	double measured_period_ns; /* of its display, if refreshes or the user gave it; else 0 */
	enum gp_following follows;
	double job_gap_ns; /* the median, from the end of a frame's last job to its mark */
	uint32_t process; /* its row in the timeline */
	uint32_t drawer; /* gp_owner_index() of the process whose jobs it waits for */
	int device; /* or GP_NONE */
	void *owner; /* see gp_owner_key() */
	int recorded; /* its index in the timeline, or GP_NONE */
	GArray *columns; /* unsigned int: the engines that its frames may use */
};

struct gp_report {
	const struct gp_timeline *timeline; /* borrowed */
	int64_t start_ns, end_ns;
	int64_t blind_ns; /* the time in the window that figures leave out */
	const char *incomplete; /* why no check can pass, or NULL */
	int64_t max_delay_ns; /* from the queueing of a job in scope to the start of one of its runs */
	char *scope; /* "pid 12", or NULL if all processes are covered */
	bool *thread_in_scope; /* indexed like the timeline's threads */
	struct gp_device_report *devices; /* like its devices */
	struct gp_engine_report *engines; /* like its engines */
	size_t n_devices, n_engines;
	GArray *processes; /* struct gp_process_report, the busiest first */
	GArray *streams; /* struct gp_stream_report, the main one first */
	const struct gp_stream_report *main_stream; /* NULL if the program has no frames */
	const struct gp_process *program; /* the one that was named, or NULL */
	struct gp_verdict verdict; /* the main stream's, or one from the engines' load */
	GPtrArray *notes; /* sentences on how to read the figures; none is a warning */
	GArray *gauges; /* struct gp_gauge_report */
	GArray *warnings; /* struct gp_warning: the timeline's, and then those of analysis */

	const char *counted_gpu; /* its name in the catalogue; NULL if no counter can be used */
	GPtrArray *series, *counters; /* struct gp_series: the expressions, and the counters */
	int64_t bin_ns; /* of a series, from start_ns */
	size_t bin_count; /* the last may be shorter */
	const int64_t *marks_ns; /* the main stream's: one more than it has frames */
	size_t frame_count;
	bool has_target; /* a target clock was asked for */
	double target_fps;
	GArray *headroom; /* struct gp_headroom */
	GArray *advice; /* struct gp_advice */

	/* For analysis alone: */
	struct gp_owners *owners;
	struct gp_path_index *index;
	bool *is_compositor; /* indexed like the timeline's processes */
	struct gp_variables *variables; /* owns the strings of series, headroom and advice */
};

/* Fails, naming the cause, if the options leave no GPU work and no frame. */
struct gp_report *gp_report_new(const struct gp_timeline *timeline,
				const struct gp_report_options *options, GError **error);
void gp_report_free(struct gp_report *report);

/* @part of the window, in percent. */
static inline double gp_window_pct(const struct gp_report *report, double part_ns)
{
	int64_t length_ns = report->end_ns - report->start_ns - report->blind_ns;

	return length_ns > 0 ? 100 * (part_ns / length_ns) : NAN;
}

/* The length of a series' bin. */
static inline int64_t gp_bin_ns(const struct gp_report *report, size_t bin)
{
	return MIN(report->bin_ns,
		   report->end_ns - report->start_ns - (int64_t)bin * report->bin_ns);
}

/* What a chart shows for a bin: an amount as its rate per second, and anything else as it is. */
static inline double gp_bin_level(const struct gp_report *report, const struct gp_series *series,
				  size_t bin)
{
	return series->amount ? series->bins[bin] * 1e9 / gp_bin_ns(report, bin) :
				series->bins[bin];
}

/* "gpu", "cpu", "display", "limiter", or NULL */
const char *gp_bound_name(enum gp_bound bound);

/* "cpu", "cpu_other" and so on, or "unknown" */
const char *gp_cause_name(enum gp_cause cause);

/* "its own thread, running" and so on, for a legend */
const char *gp_cause_words(enum gp_cause cause);

/* "Frame 96 took 164 ms, not 17: it waited 151 ms for the GPU, behind gpu-rival (189)." */
char *gp_frame_sentence(const struct gp_report *report, const struct gp_stream_report *stream,
			const struct gp_frame *frame);

/* Fills @path with the struct gp_segment that cover frame @index, in order. Needs keep_frames. */
void gp_frame_path(const struct gp_report *report, const struct gp_stream_report *stream,
		   size_t index, GArray *path);

/* The time that a frame's jobs ran on an engine. Needs keep_frames. */
int64_t gp_frame_engine_ns(const struct gp_stream_report *stream, size_t frame,
			   unsigned int engine);

/* The frame of @stream that counts @run (the one in which it ends, if several share it), or GP_NONE. */
ssize_t gp_run_frame(const struct gp_report *report, const struct gp_stream_report *stream,
		     const struct gp_run *run);

/* The cycles of @run from @from_ns to @to_ns, which lie within it. */
double gp_run_cycles(const struct gp_report *report, const struct gp_run *run, int64_t from_ns,
		     int64_t to_ns);

/* The cycles of a device's clock between two times. */
double gp_clock_cycles(const struct gp_device_report *device, int64_t from_ns, int64_t to_ns);

/* The stream of the headline figures, or NULL if the program has no frames. */
static inline const struct gp_stream_report *gp_main_stream(const struct gp_report *report)
{
	return report->main_stream;
}

/* The mark that begins frame @index, or NULL if the end of a job does. */
static inline const struct gp_mark *gp_stream_mark(const struct gp_report *report,
						   const struct gp_stream_report *stream,
						   size_t index)
{
	if (!stream->mark_rows)
		return NULL;
	return &g_array_index(report->timeline->marks, struct gp_mark, stream->mark_rows[index]);
}

/* NAN in a stream none of whose jobs can be seen. */
static inline double gp_frame_busy_ns(const struct gp_stream_report *stream,
				      const struct gp_frame *frame)
{
	return isnan(stream->gpu_busy.mean_ns) ? NAN : (double)frame->gpu_busy_ns;
}

/* A process's name, or what stands for it. One with no pid may be a user's. */
static inline const char *gp_process_name(const struct gp_process *process)
{
	if (process->tgid && *process->comm)
		return process->comm;
	return process->tgid == GPUPROF_TGID_DRIVER ? "(driver)" : "(unknown)";
}

/* Whether the report counts @run, and which part of it. */
static inline bool gp_run_clip(const struct gp_report *report, const struct gp_run *run,
			       int64_t *from_ns, int64_t *to_ns)
{
	*from_ns = MAX(run->start_ns, report->start_ns);
	*to_ns = MIN(run->end_ns, report->end_ns);
	return *from_ns <= *to_ns && report->thread_in_scope[run->thread];
}

/* Whether a run that the report counts also counts as a job. */
static inline bool gp_run_ends_job(const struct gp_report *report, const struct gp_run *run)
{
	return !(run->flags & GPUPROF_RUN_PARTIAL) && run->end_ns <= report->end_ns;
}

#endif
