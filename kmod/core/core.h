/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a backend may ask of the core. Every function here may be called in any
 * context but NMI: none sleeps or allocates. Devices and engines stay valid
 * until gpuprof is unloaded.
 */
#ifndef GPUPROF_CORE_H
#define GPUPROF_CORE_H

#include <linux/types.h>

#include "gpuprof_records.h"
#include "handles.h"
#include "common/model.h"
#include "trap.h"

struct gpuprof_device;
struct gpuprof_engine;

/**
 * struct gpuprof_key - how a backend names a job in flight on a device
 * @major: a fence's context, or the address of the driver's job; never shown
 * @minor: a fence's seqno, or 0; never shown
 */
struct gpuprof_key {
	u64 major;
	u64 minor;
};

/**
 * struct gpuprof_engine_desc - an engine, as a backend describes it
 * @name: the driver's name for it, unique on its device
 * @role: what it does, for people; a string constant or NULL
 * @width: how many jobs it runs at once; 0 if unknown
 * @order: what one completion says of earlier jobs
 * @estimate: how its time is split among jobs cannot be seen
 * @reports_ends: the end of every job is reported, so a silent one is never given up
 * @backend: the name of the backend that feeds it
 */
struct gpuprof_engine_desc {
	char name[GPUPROF_ENGINE_LEN];
	const char *role;
	unsigned int width;
	enum gpuprof_order order;
	bool estimate;
	bool reports_ends;
	const char *backend;
};

/**
 * struct gpuprof_job_desc - a job, as a backend describes it
 * @key: how later calls name it
 * @ctx: its context, shown in events: never an address
 * @seqno: its number in that context, likewise
 * @owner: who queued it; NULL for the current task
 * @flags: GPUPROF_RUN_WAIT_UNKNOWN and GPUPROF_RUN_ESTIMATE, for all its runs
 */
struct gpuprof_job_desc {
	struct gpuprof_key key;
	u64 ctx;
	u64 seqno;
	const struct gpuprof_owner *owner;
	unsigned int flags;
};

/**
 * enum gpuprof_drop - why a job left the books unfinished
 * @GPUPROF_DROP_CANCELLED: the driver discarded it, as when its process is killed
 * @GPUPROF_DROP_LOST: its completion was missed
 * @GPUPROF_DROP_TABLE_FULL: there was no room for it
 * @GPUPROF_DROP_TIMEOUT: nothing was heard of it for job_timeout_s
 * @GPUPROF_DROP_DETACHED: its driver or device went away
 * @GPUPROF_DROP_DISABLED: accounting was stopped
 * @GPUPROF_DROP_COUNT: the number of reasons
 */
enum gpuprof_drop {
	GPUPROF_DROP_CANCELLED,
	GPUPROF_DROP_LOST,
	GPUPROF_DROP_TABLE_FULL,
	GPUPROF_DROP_TIMEOUT,
	GPUPROF_DROP_DETACHED,
	GPUPROF_DROP_DISABLED,
	GPUPROF_DROP_COUNT
};

extern const struct gpuprof_owner gpuprof_owner_driver;
extern const struct gpuprof_owner gpuprof_owner_unknown;

/* The current task; the driver in a kernel thread or an interrupt. */
void gpuprof_owner_current(struct gpuprof_owner *owner);

/*
 * Devices and engines are known by name. A backend may also give each a handle,
 * a driver's pointer that is compared and never followed, to find it quickly.
 * Handles are forgotten whenever any driver or device goes away, so a failed
 * _find() is followed by _get(). _get() returns NULL if the table is full, which
 * the core counts and shows.
 */
static __always_inline struct gpuprof_device *gpuprof_device_find(const void *handle)
{
	return gpuprof_handles_find(&gpuprof_device_handles, handle);
}

struct gpuprof_device *gpuprof_device_get(const void *handle, const char *name);
/* NULL unless some backend has already met that device. */
struct gpuprof_device *gpuprof_device_named(const char *name);
/* Iterates: the first device after NULL, and NULL after the last. */
struct gpuprof_device *gpuprof_device_next(struct gpuprof_device *dev);
const char *gpuprof_device_name(const struct gpuprof_device *dev);
/* Whether that backend has given the device an engine. */
bool gpuprof_device_fed_by(const struct gpuprof_device *dev, const char *backend);

static __always_inline struct gpuprof_engine *gpuprof_engine_find(const void *handle)
{
	return gpuprof_handles_find(&gpuprof_engine_handles, handle);
}

/* @handle may be NULL. One that is freed while its device lives must be forgotten first. */
struct gpuprof_engine *gpuprof_engine_get(struct gpuprof_device *dev, const void *handle,
					  const struct gpuprof_engine_desc *desc);
void gpuprof_engine_forget(const void *handle);

static inline struct gpuprof_device *gpuprof_engine_device(const struct gpuprof_engine *engine)
{
	/* state.h asserts that this is the first member. */
	return *(struct gpuprof_device *const *)engine;
}

/*
 * The driver accepted a job. @engine may be NULL until it is handed over. If a
 * job of that key is still in flight, its completion was missed: it is lost.
 */
void gpuprof_job_queue(struct gpuprof_device *dev, struct gpuprof_engine *engine,
		       const struct gpuprof_job_desc *desc);
/*
 * The same, from a driver that repeats itself until a job can run: if a job of
 * that key and context has yet to be handed over, returns false and leaves it be.
 */
bool gpuprof_job_queue_once(struct gpuprof_device *dev, const struct gpuprof_job_desc *desc);
/* Accepted and handed over in one step. */
void gpuprof_job_start(struct gpuprof_engine *engine, const struct gpuprof_job_desc *desc);
/* Likewise for a further part of a job that was accepted at @queued_ns (CLOCK_MONOTONIC). */
void gpuprof_job_start_part(struct gpuprof_engine *engine, const struct gpuprof_job_desc *desc,
			    u64 queued_ns);

/* The calls below return false, and change nothing, if no job has that key. */

/* Handed to the hardware. A repeat is ignored; a NULL @engine keeps the job's own. */
bool gpuprof_job_submit(struct gpuprof_device *dev, struct gpuprof_engine *engine,
			struct gpuprof_key key);
/* Taken back, to be handed over again. Only a job that was running counts as preempted. */
bool gpuprof_job_preempt(struct gpuprof_device *dev, struct gpuprof_key key);
/* Taken back without that: a failed hand-over, or a reset that will run it again. */
bool gpuprof_job_withdraw(struct gpuprof_device *dev, struct gpuprof_key key);
/* Taken back before it began, though the engine may have seemed to be running it. */
bool gpuprof_job_evict(struct gpuprof_device *dev, struct gpuprof_key key);
/*
 * Finished, with 0 or a negative errno. A job never handed over is dropped: as
 * cancelled if it has an error, else as lost.
 */
bool gpuprof_job_complete(struct gpuprof_device *dev, struct gpuprof_key key, int error);
/* Reported finished though it runs on unseen: it counts, with no time. */
bool gpuprof_job_unmeasured(struct gpuprof_device *dev, struct gpuprof_key key);
bool gpuprof_job_drop(struct gpuprof_device *dev, struct gpuprof_key key, enum gpuprof_drop why);

/* Drops, as cancelled, the jobs of a context that is gone. It looks at every job. */
void gpuprof_jobs_cancel(struct gpuprof_device *dev, u64 ctx);

/* Counts a completion that belongs to no job in flight. */
void gpuprof_job_unmatched(struct gpuprof_device *dev);

/*
 * Cheaper forms, for a job of the current task whose key is its context and seqno.
 * An unknown job is adopted at its hand-over, and is unmatched at its completion.
 */
void gpuprof_fence_queue(struct gpuprof_engine *engine, struct gpuprof_key fence);
void gpuprof_fence_submit(struct gpuprof_engine *engine, struct gpuprof_key fence);
void gpuprof_fence_run(struct gpuprof_engine *engine, struct gpuprof_key fence, const void *handle);
void gpuprof_fence_done(struct gpuprof_engine *engine, struct gpuprof_key fence, int error);
void gpuprof_fence_complete(struct gpuprof_device *dev, struct gpuprof_key fence, int error);

/*
 * Time that a process had on the GPU, reported afterwards and with no engine:
 * @active_ns, ending at @end_ns (CLOCK_MONOTONIC). @engine only labels it. It
 * counts for the process, never for concurrency.
 */
void gpuprof_activity(struct gpuprof_engine *engine, const struct gpuprof_owner *owner, u64 ctx,
		      u64 end_ns, u64 active_ns);

/* The current task flipped that CRTC. */
void gpuprof_flip(struct gpuprof_device *dev, unsigned int crtc);

/* The clock, the ceiling in force, and the highest step; 0 keeps the last value. */
void gpuprof_clock(struct gpuprof_device *dev, u32 khz, u32 max_khz, u32 top_khz);

/**
 * struct gpuprof_clock_source - the clock of a device that may be met later, or never
 * @name: the device's; the backend sets it, and zeroes the rest, which is the core's
 * @link: in the core's list
 * @khz: as last set
 * @max_khz: likewise
 * @top_khz: likewise
 */
struct gpuprof_clock_source {
	char name[GPUPROF_DEV_LEN];
	struct hlist_node link;
	u32 khz;
	u32 max_khz;
	u32 top_khz;
};

/*
 * Like gpuprof_clock(), but takes no room in the table of devices: one that is met
 * later starts with these values. Calls on one source must not overlap, and the last,
 * before it is freed, is _remove().
 */
void gpuprof_clock_source_set(struct gpuprof_clock_source *source, u32 khz, u32 max_khz,
			      u32 top_khz);
void gpuprof_clock_source_remove(struct gpuprof_clock_source *source);

/* False while accounting is stopped, for a backend whose hooks have side effects. */
bool gpuprof_enabled(void);

#endif
