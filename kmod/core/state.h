/* SPDX-License-Identifier: GPL-2.0 */
/* The core's own structures. Nothing outside core/ includes this. */
#ifndef GPUPROF_STATE_H
#define GPUPROF_STATE_H

#include <linux/ktime.h>
#include <linux/list.h>
#include <linux/math64.h>
#include <linux/spinlock.h>

#include "common/shares.h"
#include "figures.h"

#define GPUPROF_JOB_HASH_BITS 12
#define GPUPROF_CLIENT_HASH_BITS 10
#define GPUPROF_CONTEXT_HASH_BITS 8
#define GPUPROF_MAX_CONTEXTS 256
#define GPUPROF_MAX_AWAITS 128
/* No engine takes longer to start a job and to report its end. */
#define GPUPROF_MOST_LATENCY_NS (200 * NSEC_PER_USEC)

/**
 * struct gpuprof_cgroup - a control group's use of a device
 * @id: the inode number of its folder; 0 in the entry for all that are unknown or evicted
 * @in_flight: how many jobs point here; such a cgroup is never evicted
 * @sum: its own processes' accumulators, without its descendants'
 * @path: escaped, as events and debugfs show it
 */
struct gpuprof_cgroup {
	u64 id;
	unsigned int in_flight;
	struct gpuprof_client_figures sum;
	char path[GPUPROF_CGROUP_LEN];
};

/**
 * struct gpuprof_client - a process's share of a device
 * @node: in the device's table, unless this is "(others)"
 * @owner: the process; its thread means nothing here
 * @in_flight: how many jobs point here; such a client is never evicted
 * @recent: it has queued a job since eviction last passed it
 * @exited: its end has been reported
 * @cgroup: where it was at its last job; that entry may since have become another's
 * @cgroup_id: the id that the entry had then
 * @announced_ns: when it last had a gpuprof_process event
 * @sum: its accumulators
 */
struct gpuprof_client {
	struct hlist_node node;
	struct gpuprof_owner owner;
	unsigned int in_flight;
	bool recent;
	bool exited;
	struct gpuprof_cgroup *cgroup;
	u64 cgroup_id;
	u64 announced_ns;
	struct gpuprof_client_figures sum;
};

/**
 * struct gpuprof_context - a context on an engine that firmware schedules, or parked at its gate
 * @share: its part in that engine
 * @node: in the device's table
 * @engine: the engine
 * @ctx: the context's number
 * @meter: where the hardware stores its run time
 * @ticks: the meter's last reading
 * @has_ticks: there has been one
 */
struct gpuprof_context {
	struct gpuprof_share share;
	struct hlist_node node;
	struct gpuprof_engine *engine;
	u64 ctx;
	struct gpuprof_meter meter;
	u32 ticks;
	bool has_ticks;
};

/**
 * struct gpuprof_lone_job - a job that was handed to an idle engine
 * @job: the job, or NULL; it is only compared
 * @meter: its context's
 * @ticks: the meter's reading at the hand-over
 *
 * Such a job starts only once the driver has woken the engine and written to its port,
 * which no hook sees. If the meter has been stored by the job's end, it gives the length.
 */
struct gpuprof_lone_job {
	const struct gpuprof_job *job;
	struct gpuprof_meter meter;
	u32 ticks;
};

/**
 * struct gpuprof_await - a job that the hardware will hold back until another has ended
 * @waiter: the job that waits, or NULL if it has gone
 * @awaited: the other, or NULL if it has ended
 * @on: what events say of that job
 * @at_gate: the wait is only for that job's recall to end; see gate.c
 */
struct gpuprof_await {
	struct gpuprof_job *waiter;
	struct gpuprof_job *awaited;
	struct gpuprof_awaited on;
	bool at_gate;
};

/**
 * struct gpuprof_guess - that the hardware went straight past a job that was recalled
 * @holder: the job that is taken to run instead, or NULL if nothing is guessed; only compared
 * @passed: the job that was recalled
 */
struct gpuprof_guess {
	const struct gpuprof_model_job *holder;
	struct gpuprof_key passed;
};

/**
 * struct gpuprof_job - a job in flight
 * @node: in the device's table
 * @model: the engine model's part
 * @key: its name there
 * @engine: NULL until the driver has chosen
 * @next_free: the next job of a free list
 * @client: where its time is added
 * @cgroup: likewise
 * @share: its context's, while it is on an engine that firmware schedules
 * @handle: the driver's job, for &gpuprof_engine_ops; or NULL
 * @seqno: for events
 * @run_ns: its runs so far
 * @owner: who queued it
 * @error: set just before its last run is emitted
 * @overdue: it was already overtaken at the last tick
 * @may_have_run: it has been on the hardware, so an end with no error counts though no run was seen
 * @uncounted: its time counts, but it is no job of the device's: it was queued before
 *	accounting began, or was counted as dropped when the table was full
 * @early: it was accepted in order to await another, and is yet to be queued
 * @in_await: some &struct gpuprof_await points to it
 * @has_origin: @meter_origin is set
 * @gate: the engine at whose gate its context was parked, counted from 1; or 0
 * @meter_origin: its context's meter when it was first preempted, less its runs until then
 */
struct gpuprof_job {
	struct hlist_node node;
	struct gpuprof_model_job model;
	struct gpuprof_key key;
	union {
		struct gpuprof_engine *engine;
		struct gpuprof_job *next_free;
	};
	struct gpuprof_client *client;
	struct gpuprof_cgroup *cgroup;
	struct gpuprof_share *share;
	const void *handle;
	u64 seqno;
	u64 run_ns;
	struct gpuprof_owner owner;
	int error;
	bool overdue;
	bool may_have_run;
	bool uncounted;
	bool early;
	bool in_await;
	bool has_origin;
	u8 gate;
	u32 meter_origin;
};

/**
 * struct gpuprof_engine - an engine; guarded by its device's lock
 * @dev: never changes
 * @model: the engine model's part
 * @desc: as the backend gave it, the name padded with zeroes
 * @in_flight: jobs meant for it or on it
 * @busy: whether it is counted in the device's @level
 * @serial: how many runs and stalls it has had
 * @finished_ns: when it last finished a job
 * @lone: the last job that found it idle, if it has meters and is not shared
 * @recalled: what gpuprof_job_recall() was told of the job that holds it
 * @recalled_meter: that job's context's
 * @guess: what became of that job, until the engine's next switch tells
 * @sum: its accumulators, without open runs
 * @shares: its contexts that have work, if firmware schedules it; else @shares.model is NULL
 * @spare: the share of all its contexts that find no room in the device's table
 */
struct gpuprof_engine {
	struct gpuprof_device *dev;
	struct gpuprof_model model;
	struct gpuprof_engine_desc desc;
	unsigned int in_flight;
	bool busy;
	u32 serial;
	u64 finished_ns;
	struct gpuprof_lone_job lone;
	struct gpuprof_switch recalled;
	struct gpuprof_meter recalled_meter;
	struct gpuprof_guess guess;
	struct gpuprof_engine_figures sum;
	struct gpuprof_shares shares;
	struct gpuprof_share spare;
};

static_assert(offsetof(struct gpuprof_engine, dev) == 0);

/**
 * struct gpuprof_device - a GPU
 * @lock: guards all the rest; see lock.h
 * @enabled: whether anything is counted, time included
 * @now_ns: the clock, as read when @lock was taken
 * @level: how many engines are busy
 * @level_since_ns: @sum counts time up to here
 * @in_flight: how many jobs are in @jobs, without the uncounted
 * @uncounted: how many of those there are
 * @refused: jobs that found the table full, and have not ended yet
 * @last_refused: the last of them
 * @await_count: how many of @awaits are in use
 * @awaits_due: a job that some of them point to has gone, or one of them is at a gate
 * @switch_due: some engine's holder may have been recalled or guessed; also read with no lock
 * @has_gates: a context has been parked at an engine's gate
 * @free_jobs: jobs taken from the pool and not in use
 * @free_room: how many more of those it may keep
 * @khz: the clock, or 0 if unknown; no open run began under another
 * @max_khz: the ceiling in force
 * @top_khz: the highest step
 * @clock: the row of @khz in @sum, or NULL
 * @clocked: how much of the time in @sum has been shared out among the clocks
 * @epoch: how many resets there have been
 * @since_ns: when the epoch began
 * @name: padded with zeroes; never changes
 * @engine_count: how many of @engines are in use; only grows
 * @client_count: likewise
 * @evict_next: where the search for a client to evict resumes
 * @cgroup_count: how many of @cgroups are in use; only grows
 * @cgroup_next: where the search for a cgroup to evict resumes
 * @context_next: likewise for @contexts
 * @sum: its accumulators
 * @others: the sums of processes that are unknown or evicted
 * @engines: its engines
 * @clients: its processes
 * @client_table: those, by tgid
 * @cgroups: its cgroups; the first is for all that are unknown or evicted
 * @contexts: the contexts that lately had work on engines that firmware schedules, or are parked
 * @context_table: those, by number
 * @awaits: which jobs wait on the hardware for which, oldest first
 * @jobs: the jobs in flight, by key
 */
struct gpuprof_device {
	raw_spinlock_t lock;
	bool enabled;
	u64 now_ns;
	unsigned int level;
	u64 level_since_ns;
	unsigned int in_flight;
	unsigned int uncounted;
	unsigned int refused;
	struct gpuprof_key last_refused;
	unsigned int await_count;
	bool awaits_due;
	bool switch_due;
	bool has_gates;
	struct gpuprof_job *free_jobs;
	unsigned int free_room;
	u32 khz;
	u32 max_khz;
	u32 top_khz;
	struct gpuprof_clock_figures *clock;
	struct gpuprof_clock_figures clocked;
	u64 epoch;
	u64 since_ns;
	char name[GPUPROF_DEV_LEN];
	unsigned int engine_count;
	unsigned int client_count;
	unsigned int evict_next;
	unsigned int cgroup_count;
	unsigned int cgroup_next;
	unsigned int context_next;
	struct gpuprof_device_figures sum;
	struct gpuprof_client others;
	struct gpuprof_engine engines[GPUPROF_MAX_ENGINES];
	struct gpuprof_client clients[GPUPROF_MAX_CLIENTS];
	struct hlist_head client_table[1 << GPUPROF_CLIENT_HASH_BITS];
	struct gpuprof_cgroup cgroups[GPUPROF_MAX_CGROUPS];
	struct gpuprof_context contexts[GPUPROF_MAX_CONTEXTS];
	struct hlist_head context_table[1 << GPUPROF_CONTEXT_HASH_BITS];
	struct gpuprof_await awaits[GPUPROF_MAX_AWAITS];
	struct hlist_head jobs[1 << GPUPROF_JOB_HASH_BITS];
};

/* The clock is read under the lock, so a device's times never go back. */
static __always_inline unsigned long gpuprof_lock(struct gpuprof_device *dev) __acquires(&dev->lock)
{
	unsigned long flags = gpuprof_spin_lock(&dev->lock);
	u64 now_ns = gpuprof_now_ns();

	/* The fast clock may step back when it is adjusted. */
	dev->now_ns = max(dev->now_ns, now_ns);
	return flags;
}

static inline void gpuprof_unlock(struct gpuprof_device *dev, unsigned long flags)
	__releases(&dev->lock)
{
	raw_spin_unlock_irqrestore(&dev->lock, flags);
}

/* All that follows is called with the device's lock held, unless it says otherwise. */

/* Brings the time at each level up to now. */
static inline void gpuprof_level_advance(struct gpuprof_device *dev)
{
	dev->sum.level_ns[dev->level] += dev->now_ns - dev->level_since_ns;
	dev->level_since_ns = dev->now_ns;
}

static inline bool gpuprof_lane_stalled(const struct gpuprof_lane *lane)
{
	return lane->job && lane->job->flags & GPUPROF_RUN_STALLED;
}

/* Counts the engine among the device's busy ones, or no longer, as its model now has it. */
static inline void gpuprof_level_update(struct gpuprof_device *dev, struct gpuprof_engine *engine)
{
	bool busy = engine->model.running;

	if (unlikely(dev->await_count) && gpuprof_lane_stalled(engine->model.lane))
		busy = false;
	if (busy == engine->busy)
		return;
	gpuprof_level_advance(dev);
	engine->busy = busy;
	dev->level += busy ? 1 : -1;
}

static inline struct gpuprof_job *gpuprof_job_of(struct gpuprof_model_job *part)
{
	return container_of(part, struct gpuprof_job, model);
}

/* The job that holds the engine, if the driver has asked for it back; else NULL. */
static inline struct gpuprof_job *gpuprof_recalled_holder(const struct gpuprof_engine *engine)
{
	struct gpuprof_model_job *holder = engine->model.lane[0].job;

	return holder && gpuprof_model_recalled(holder) ? gpuprof_job_of(holder) : NULL;
}

/* The engine's name, or an empty one; either has GPUPROF_ENGINE_LEN bytes. */
static inline const char *gpuprof_engine_label(const struct gpuprof_engine *engine)
{
	static const char none[GPUPROF_ENGINE_LEN];

	return engine ? engine->desc.name : none;
}

static inline u64 gpuprof_cycles(const struct gpuprof_device *dev, u64 run_ns)
{
	return dev->khz ? mul_u64_u32_div(run_ns, dev->khz, NSEC_PER_MSEC) : 0;
}

/* device.c; these take the locks that they need. */
int gpuprof_devices_init(void);
void gpuprof_devices_exit(void);
/* What devices met from now on start with. */
void gpuprof_devices_set(bool enabled, u64 epoch);

/* pool.c; the first two are called with no lock. */
int gpuprof_pool_init(void);
void gpuprof_pool_exit(void);
/* Moves some jobs to the device's free list, and returns whether there were any. */
bool gpuprof_pool_take(struct gpuprof_device *dev);
/* Moves some back. */
void gpuprof_pool_give(struct gpuprof_device *dev);
#define GPUPROF_POOL_BATCH 16
#define GPUPROF_POOL_KEPT (2 * GPUPROF_POOL_BATCH)

/* context.c */
/* Makes @engine one that firmware schedules, if its description says so. */
void gpuprof_contexts_init(struct gpuprof_engine *engine);
/* The share of a job that is about to be handed to such an engine. */
struct gpuprof_share *gpuprof_context_share(struct gpuprof_device *dev, struct gpuprof_job *job);
/* The share of that context if it has work on @engine, or NULL. */
struct gpuprof_share *gpuprof_context_working(struct gpuprof_engine *engine, u64 ctx);
/* For a job that is about to be handed to an idle engine that has meters, and is not shared. */
void gpuprof_lone_job_begin(struct gpuprof_engine *engine, const struct gpuprof_job *job);
/* For that job, if it is running and about to be completed. Moves the start of its run. */
void gpuprof_lone_job_end(struct gpuprof_engine *engine);
/* For a job that holds its engine and is being recalled. */
void gpuprof_drift_prepare(const struct gpuprof_job *job);
/* For that job, once its context is switched out. Flags it if its runs disagree with the meter. */
void gpuprof_drift_check(struct gpuprof_job *job);
void gpuprof_context_park(struct gpuprof_engine *engine, u64 ctx);
/* Forgets where the context is parked, and returns that engine or NULL. */
struct gpuprof_engine *gpuprof_context_unpark(struct gpuprof_device *dev, u64 ctx);

/* gate.c */
/* For a job that is about to be completed. */
void gpuprof_gate_leave(const struct gpuprof_job *job);
/* For a job that is about to be handed over: to a new engine, or again if it has a @gate. */
void gpuprof_gate_approach(struct gpuprof_job *job);
/* The job that holds this engine has just been recalled. */
void gpuprof_gate_close(struct gpuprof_engine *gate);

/* stall.c */
void gpuprof_stall_add(struct gpuprof_device *dev, struct gpuprof_job *waiter,
		       struct gpuprof_job *awaited, bool at_gate);
/* Emits the event for a stall of @job. */
void gpuprof_stall_report(struct gpuprof_device *dev, const struct gpuprof_job *job,
			  const struct gpuprof_run *run);
/* @job is about to be freed. It may be called from the model, unlike the next. */
void gpuprof_stall_forget(struct gpuprof_device *dev, const struct gpuprof_job *job);
/* Ends the stalls whose awaited jobs have gone, or whose gates have opened. */
void gpuprof_stalls_release(struct gpuprof_device *dev);

/* job.c */
gpuprof_emit_fn gpuprof_run_emit;
struct gpuprof_job *gpuprof_job_find(struct gpuprof_device *dev, struct gpuprof_key key);
/* Starts to follow a job, as an uncounted one. NULL if there is no room. */
struct gpuprof_job *gpuprof_job_adopt_uncounted(struct gpuprof_engine *engine,
						struct gpuprof_key fence, const void *handle);
/* Gives the engine's open run to a job that is not being followed. */
void gpuprof_run_give_away(struct gpuprof_engine *engine, struct gpuprof_key fence);
/* Ends the job's run, if it has one, with @flags added. */
void gpuprof_job_take_off(struct gpuprof_device *dev, struct gpuprof_job *job, unsigned int flags);
void gpuprof_job_discard(struct gpuprof_device *dev, struct gpuprof_job *job,
			 enum gpuprof_drop why);
/* Finishes the jobs that the hardware has ended, up to but not including @until. */
void gpuprof_jobs_finish_ended(struct gpuprof_engine *engine, const struct gpuprof_job *until);
/* Ends each run that has been open for @min_ns; its job runs on. */
void gpuprof_runs_flush(struct gpuprof_device *dev, u64 min_ns);

/* Follows each call into an engine's model that may start or end its work. */
static inline void gpuprof_engine_update(struct gpuprof_device *dev, struct gpuprof_engine *engine)
{
	gpuprof_level_update(dev, engine);
	if (unlikely(dev->awaits_due))
		gpuprof_stalls_release(dev);
}

/* guess.c */
/*
 * For a job that shows its engine to have switched. If the holder still seems to be recalled, that
 * was not reported, as when i915 learns of two switches at once; so neither job's time is sure.
 */
void gpuprof_switch_doubt(struct gpuprof_job *job);
/* If this job was guessed to have been passed over, gives it the run that another seemed to have. */
void gpuprof_guess_undo(struct gpuprof_engine *engine, struct gpuprof_job *job);

/* take_back.c; takes the lock, and drops each job for which @judge gives a reason. */
#define GPUPROF_KEEP GPUPROF_DROP_COUNT
typedef enum gpuprof_drop gpuprof_judge_fn(struct gpuprof_device *dev, struct gpuprof_job *job,
					   const void *arg);
void gpuprof_jobs_sweep(struct gpuprof_device *dev, gpuprof_judge_fn *judge, const void *arg);

/* clock.c */
/* Brings the time at each level and at each clock up to now, if accounting is on. */
void gpuprof_device_advance(struct gpuprof_device *dev);
void gpuprof_clock_find_row(struct gpuprof_device *dev);
void gpuprof_clock_announce(struct gpuprof_device *dev);
void gpuprof_clock_set(struct gpuprof_device *dev, u32 khz, u32 max_khz, u32 top_khz);

#endif
