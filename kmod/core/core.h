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
#include "lock.h"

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

static inline bool gpuprof_same_key(struct gpuprof_key a, struct gpuprof_key b)
{
	return a.minor == b.minor && a.major == b.major;
}

/**
 * struct gpuprof_meter - where the hardware stores how long a context has run
 * @where: for &gpuprof_engine_ops.read_meter; NULL if the context has no meter
 * @instance: the one engine of its class that the context may use, or -1 for any
 * @further: how many more engines each of its jobs runs on at once
 * @lasting: none of these changes while the context lives, so they need not be found again
 */
struct gpuprof_meter {
	const void *where;
	int instance;
	u8 further;
	bool lasting;
};

/**
 * struct gpuprof_engine_ops - what the core may ask a backend about an engine's jobs
 * @has_ended: optional; whether the hardware has finished the job, with no error.
 *	If so the core completes it, and the backend must pass over its own report.
 * @find_meter: needed if the engine has a &gpuprof_engine_desc.meter_khz; finds the meter
 *	of the job's context
 * @read_meter: goes with @find_meter; false if the meter has no reading now
 * @has_leftovers: optional; for a job that is being handed over for the first time, whether its
 *	context must first run the commands that followed the job before
 *
 * @handle is what the backend gave with the job. All are called under the device's
 * lock, so they must take no lock, and must not call the core.
 */
struct gpuprof_engine_ops {
	bool (*has_ended)(const void *handle, struct gpuprof_key key);
	void (*find_meter)(const void *handle, struct gpuprof_meter *meter);
	bool (*read_meter)(const void *where, u32 *ticks);
	bool (*has_leftovers)(const void *handle);
};

/**
 * struct gpuprof_engine_desc - an engine, as a backend describes it
 * @name: the driver's name for it, unique on its device
 * @role: what it does, for people; a string constant or NULL
 * @width: how many jobs it runs at once; 0 if unknown
 * @order: what one completion says of earlier jobs
 * @estimate: how its time is split among jobs cannot be seen
 * @timesliced: firmware switches it among contexts unseen
 * @reports_ends: the end of every job is reported, so a silent one is never given up
 * @backend: the name of the backend that feeds it
 * @ops: optional
 * @meter_khz: the rate at which its contexts' meters tick, or 0 if they cannot be read
 * @shared: it is timesliced, and its time is shared out by those; see common/shares.h
 */
struct gpuprof_engine_desc {
	char name[GPUPROF_ENGINE_LEN];
	const char *role;
	unsigned int width;
	enum gpuprof_order order;
	bool estimate;
	bool timesliced;
	bool reports_ends;
	const char *backend;
	const struct gpuprof_engine_ops *ops;
	u32 meter_khz;
	bool shared;
};

/**
 * struct gpuprof_job_desc - a job, as a backend describes it
 * @key: how later calls name it
 * @ctx: its context, shown in events: never an address
 * @seqno: its number in that context, likewise
 * @owner: who queued it; NULL for the current task
 * @handle: the driver's job, for &struct gpuprof_engine_ops; or NULL
 * @flags: GPUPROF_RUN_WAIT_UNKNOWN and GPUPROF_RUN_ESTIMATE, for all its runs
 */
struct gpuprof_job_desc {
	struct gpuprof_key key;
	u64 ctx;
	u64 seqno;
	const struct gpuprof_owner *owner;
	const void *handle;
	unsigned int flags;
};

/**
 * struct gpuprof_switch - names a context switch by the driver's pointers, which are never followed
 * @context: the context that leaves the hardware
 * @engine: the engine that it leaves
 */
struct gpuprof_switch {
	const void *context;
	const void *engine;
};

/**
 * enum gpuprof_drop - why a job was given up unfinished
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
static inline struct gpuprof_device *gpuprof_device_find(const void *handle)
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

static inline struct gpuprof_engine *gpuprof_engine_find(const void *handle)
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

/**
 * gpuprof_job_queue() - say that the driver accepted a job
 * @dev: its device
 * @engine: its engine, or NULL until it is handed over
 * @desc: the job
 *
 * If a job of that key is still in flight, its completion was missed, and it is
 * dropped as lost.
 */
void gpuprof_job_queue(struct gpuprof_device *dev, struct gpuprof_engine *engine,
		       const struct gpuprof_job_desc *desc);

/**
 * gpuprof_job_queue_once() - queue a job for a driver that repeats itself until the job can run
 * @dev: its device
 * @desc: the job
 *
 * Return: false, having changed nothing, if a job of that key and context has yet to
 * be handed over.
 */
bool gpuprof_job_queue_once(struct gpuprof_device *dev, const struct gpuprof_job_desc *desc);

/**
 * gpuprof_job_await() - say that the hardware will hold a job back until another has ended
 * @dev: the device of both
 * @engine: as for gpuprof_job_queue(), which must follow
 * @desc: likewise
 * @awaited: the other job; nothing is done unless it is in flight
 *
 * For as long as the job holds its engine before then, it is stalled.
 */
void gpuprof_job_await(struct gpuprof_device *dev, struct gpuprof_engine *engine,
		       const struct gpuprof_job_desc *desc, struct gpuprof_key awaited);

/**
 * gpuprof_job_start() - queue a job and hand it over, in one step
 * @engine: its engine
 * @desc: the job
 */
void gpuprof_job_start(struct gpuprof_engine *engine, const struct gpuprof_job_desc *desc);

/**
 * gpuprof_job_start_part() - start a further part of a job that runs in parts
 * @engine: the part's engine
 * @desc: the part, which counts as a job
 * @queued_ns: when the whole was accepted, on CLOCK_MONOTONIC
 */
void gpuprof_job_start_part(struct gpuprof_engine *engine, const struct gpuprof_job_desc *desc,
			    u64 queued_ns);

/**
 * gpuprof_job_submit() - say that a job was handed to the hardware
 * @dev: its device
 * @engine: its engine; NULL keeps the one that it was queued for
 * @key: the job
 *
 * A repeat is ignored.
 *
 * Return: false, having changed nothing, if no job has that key. The same holds for
 * each call below that returns a bool.
 */
bool gpuprof_job_submit(struct gpuprof_device *dev, struct gpuprof_engine *engine,
			struct gpuprof_key key);

/**
 * gpuprof_job_complete() - say that a job has finished
 * @dev: its device
 * @key: the job
 * @error: 0, or a negative errno
 *
 * A job that was never handed over is dropped: as cancelled if it has an error, and
 * else as lost.
 *
 * Return: whether the job was known.
 */
bool gpuprof_job_complete(struct gpuprof_device *dev, struct gpuprof_key key, int error);

/* The job is about to be completed. It ran on @engine, even if its hand-over was missed. */
void gpuprof_job_has_run(struct gpuprof_engine *engine, struct gpuprof_key key);

/* The job was reported finished, but runs on unseen. It counts, with no time. */
bool gpuprof_job_unmeasured(struct gpuprof_device *dev, struct gpuprof_key key);
/* The job will never finish. */
bool gpuprof_job_drop(struct gpuprof_device *dev, struct gpuprof_key key, enum gpuprof_drop why);
/* Counts a completion that belongs to no job in flight. */
void gpuprof_job_unmatched(struct gpuprof_device *dev);

/* The job has left the hardware, to be handed over again. If it was running, it was preempted. */
bool gpuprof_job_preempt(struct gpuprof_device *dev, struct gpuprof_key key);
/* The same with no preemption: a hand-over failed, or a reset will run the job again. */
bool gpuprof_job_withdraw(struct gpuprof_device *dev, struct gpuprof_key key);
/* The same for a job that never began, though the engine may have seemed to be running it. */
bool gpuprof_job_evict(struct gpuprof_device *dev, struct gpuprof_key key);
/* A reset has taken this job off the hardware, and every job behind it. */
bool gpuprof_job_reset(struct gpuprof_device *dev, struct gpuprof_key key);

/* The GPU's power has just come back, so the jobs that seem to be running only begin now. */
void gpuprof_device_woke(struct gpuprof_device *dev);
/* The driver is about to reset the engine, and will not say when its jobs stop or resume. */
void gpuprof_engine_stopped(struct gpuprof_engine *engine);

/**
 * gpuprof_job_recall() - say that the driver has asked the hardware to give a job back
 * @dev: its device
 * @key: the job
 * @leave: the switch that will take it off, if it is running
 *
 * A job that is running runs on until gpuprof_context_switch(). If the driver hands
 * it over again before any other, no switch is expected, and it was not preempted.
 * Until then the engine's gate is closed; see gate.c.
 *
 * Return: whether the job was known.
 */
bool gpuprof_job_recall(struct gpuprof_device *dev, struct gpuprof_key key,
			struct gpuprof_switch leave);

/**
 * gpuprof_context_switch() - say that the hardware has switched a context out
 * @dev: a device that the context may be on
 * @left: the switch
 *
 * This takes no lock unless a job of @dev has lately been recalled.
 */
void gpuprof_context_switch(struct gpuprof_device *dev, struct gpuprof_switch left);

/**
 * DOC: Jobs that are fences
 *
 * These calls are for a job whose key is its fence's context and seqno. They also
 * deal with a job that is not being followed, because it was queued before accounting
 * began or found the table full. Such a job still takes its engine's time, which must
 * not go to the jobs behind it.
 *
 * @handle is the driver's job, for &struct gpuprof_engine_ops.
 */

/* The current task queued the job. */
void gpuprof_fence_queue(struct gpuprof_engine *engine, struct gpuprof_key fence);
/* It was handed over. One that is not known becomes a job with no owner. */
void gpuprof_fence_run(struct gpuprof_engine *engine, struct gpuprof_key fence, const void *handle);
/* It has finished, with 0 or a negative errno. */
void gpuprof_fence_done(struct gpuprof_engine *engine, struct gpuprof_key fence, int error);
/* A job that is not known was handed over. Its time will count, and its end as unmatched. */
void gpuprof_fence_adopt(struct gpuprof_engine *engine, struct gpuprof_key fence,
			 const void *handle);
/* A job that is not known is being recalled, so it was ahead of all that are. */
void gpuprof_fence_recall(struct gpuprof_engine *engine, struct gpuprof_key fence,
			  const void *handle, struct gpuprof_switch leave);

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

/* The current task is the last of its process, and is exiting. */
void gpuprof_process_exit(void);
/* Emits gpuprof_status. */
void gpuprof_status_report(void);

/* False while accounting is stopped, for a backend whose hooks have side effects. */
bool gpuprof_enabled(void);

#endif
