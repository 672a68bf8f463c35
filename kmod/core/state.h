/* SPDX-License-Identifier: GPL-2.0 */
/* The core's own structures. Nothing outside core/ includes this. */
#ifndef GPUPROF_STATE_H
#define GPUPROF_STATE_H

#include <linux/ktime.h>
#include <linux/list.h>
#include <linux/math64.h>
#include <linux/spinlock.h>

#include "figures.h"

#define GPUPROF_JOB_HASH_BITS 12
#define GPUPROF_CLIENT_HASH_BITS 10

/**
 * struct gpuprof_client - a process's share of a device
 * @node: in the device's table, unless this is "(others)"
 * @owner: the process; its thread means nothing here
 * @in_flight: how many jobs point here; such a client is never evicted
 * @recent: it has queued a job since eviction last passed it
 * @sum: its accumulators
 */
struct gpuprof_client {
	struct hlist_node node;
	struct gpuprof_owner owner;
	unsigned int in_flight;
	bool recent;
	struct gpuprof_client_figures sum;
};

/**
 * struct gpuprof_job - a job in flight
 * @node: in the device's table
 * @model: the engine model's part
 * @key: its name there
 * @engine: NULL until the driver has chosen
 * @next_free: the next job of a free list
 * @client: where its time is added
 * @seqno: for events
 * @run_ns: its runs so far
 * @owner: who queued it
 * @error: set just before its last run is emitted
 * @doomed: it was already overtaken at the last tick
 * @preempted: a preemption has taken it off the hardware, running or not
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
	u64 seqno;
	u64 run_ns;
	struct gpuprof_owner owner;
	int error;
	bool doomed;
	bool preempted;
};

/**
 * struct gpuprof_engine - an engine; guarded by its device's lock
 * @dev: never changes
 * @model: the engine model's part
 * @desc: as the backend gave it, the name padded with zeroes
 * @in_flight: jobs meant for it or on it
 * @busy: whether it is counted in the device's @level
 * @finished_ns: when it last finished a job
 * @sum: its accumulators, without open runs
 */
struct gpuprof_engine {
	struct gpuprof_device *dev;
	struct gpuprof_model model;
	struct gpuprof_engine_desc desc;
	unsigned int in_flight;
	bool busy;
	u64 finished_ns;
	struct gpuprof_engine_figures sum;
};

static_assert(offsetof(struct gpuprof_engine, dev) == 0);

/**
 * struct gpuprof_device - a GPU
 * @lock: guards all the rest. It is taken with interrupts off, and no driver or
 *	fence function is called under it. Only the job pool's lock nests in it.
 * @enabled: whether anything is counted, time included
 * @now_ns: the clock, as read when @lock was taken
 * @level: how many engines are busy
 * @level_since_ns: @sum counts time up to here
 * @in_flight: how many jobs are in @jobs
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
 * @sum: its accumulators
 * @others: the sums of processes that are unknown or evicted
 * @engines: its engines
 * @clients: its processes
 * @client_table: those, by tgid
 * @jobs: the jobs in flight, by key
 */
struct gpuprof_device {
	raw_spinlock_t lock;
	bool enabled;
	u64 now_ns;
	unsigned int level;
	u64 level_since_ns;
	unsigned int in_flight;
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
	struct gpuprof_device_figures sum;
	struct gpuprof_client others;
	struct gpuprof_engine engines[GPUPROF_MAX_ENGINES];
	struct gpuprof_client clients[GPUPROF_MAX_CLIENTS];
	struct hlist_head client_table[1 << GPUPROF_CLIENT_HASH_BITS];
	struct hlist_head jobs[1 << GPUPROF_JOB_HASH_BITS];
};

/* The clock is read under the lock, so a device's times never go back. */
static __always_inline unsigned long gpuprof_lock(struct gpuprof_device *dev) __acquires(&dev->lock)
{
	unsigned long flags = gpuprof_spin_lock(&dev->lock);
	u64 now_ns = gpuprof_now_ns();

	/* The fast clock may step back when it is adjusted. */
	dev->now_ns = IS_ENABLED(CONFIG_LOCKDEP) ? max(dev->now_ns, now_ns) : now_ns;
	return flags;
}

static __always_inline void gpuprof_unlock(struct gpuprof_device *dev, unsigned long flags)
	__releases(&dev->lock)
{
	raw_spin_unlock_irqrestore(&dev->lock, flags);
}

/* All that follows is called with the device's lock held, unless it says otherwise. */

/* Brings the time at each level up to now. */
static __always_inline void gpuprof_level_advance(struct gpuprof_device *dev)
{
	dev->sum.level_ns[dev->level] += dev->now_ns - dev->level_since_ns;
	dev->level_since_ns = dev->now_ns;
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

/* client.c */
struct gpuprof_client *gpuprof_client_add(struct gpuprof_device *dev,
					  const struct gpuprof_owner *owner);

/* run.c */
gpuprof_emit_fn gpuprof_run_emit;
/* Ends each run that has been open for @min_ns; its job runs on. */
void gpuprof_runs_flush(struct gpuprof_device *dev, u64 min_ns);

/* job.c; takes the lock, and drops each job for which @doom gives a reason. */
#define GPUPROF_KEEP GPUPROF_DROP_COUNT
typedef enum gpuprof_drop gpuprof_doom_fn(struct gpuprof_device *dev, struct gpuprof_job *job,
					  const void *arg);
void gpuprof_jobs_sweep(struct gpuprof_device *dev, gpuprof_doom_fn *doom, const void *arg);

/* clock.c */
/* Brings the time at each level and at each clock up to now, if accounting is on. */
void gpuprof_device_advance(struct gpuprof_device *dev);
void gpuprof_clock_find_row(struct gpuprof_device *dev);
void gpuprof_clock_announce(struct gpuprof_device *dev);
void gpuprof_clock_set(struct gpuprof_device *dev, u32 khz, u32 max_khz, u32 top_khz);

#endif
