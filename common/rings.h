/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_RINGS_H
#define GPUPROF_RINGS_H

#include "common/model.h"

/**
 * DOC: Rings
 *
 * A driver names whatever it submits jobs to: a ring, a job slot, a scheduler.
 * That is not always an engine. Some drivers make a scheduler for each of a
 * program's queues, some feed one engine from several rings, and some schedule
 * work that the CPU does. One table, compiled into the module and the reader,
 * says what each name stands for.
 *
 * Where rings that differ in &gpuprof_ring.estimate feed one engine, the engine
 * is exact until the first job on a ring that has it set. From then on the
 * engine has that ring's order, and its split among jobs is an estimate.
 */

/**
 * enum gpuprof_ring_kind - what a name stands for
 * @GPUPROF_RING_ENGINE: a way into an engine, which lasts as long as its device
 * @GPUPROF_RING_QUEUE: one of many queues, which come and go, on an engine or class
 * @GPUPROF_RING_CPU: work that the CPU does; its jobs are to be ignored
 */
enum gpuprof_ring_kind {
	GPUPROF_RING_ENGINE,
	GPUPROF_RING_QUEUE,
	GPUPROF_RING_CPU,
};

/**
 * enum gpuprof_intel_class - Intel's kinds of engine, as i915 and xe number them inside
 * @GPUPROF_INTEL_RENDER: rcs
 * @GPUPROF_INTEL_VIDEO: vcs
 * @GPUPROF_INTEL_ENHANCE: vecs
 * @GPUPROF_INTEL_COPY: bcs
 * @GPUPROF_INTEL_OTHER: the security controller: "other" in i915, "gsccs" in xe
 * @GPUPROF_INTEL_COMPUTE: ccs
 * @GPUPROF_INTEL_NONE: not an Intel engine; also the number of classes
 */
enum gpuprof_intel_class {
	GPUPROF_INTEL_RENDER,
	GPUPROF_INTEL_VIDEO,
	GPUPROF_INTEL_ENHANCE,
	GPUPROF_INTEL_COPY,
	GPUPROF_INTEL_OTHER,
	GPUPROF_INTEL_COMPUTE,
	GPUPROF_INTEL_NONE,
};

/**
 * struct gpuprof_ring - what is known of a ring, and of the engine that it feeds
 * @engine: the engine's name
 * @role: what the engine does, for people; a string constant, or NULL if unknown
 * @kind: what the ring is
 * @width: how many jobs the engine runs at once; 0 if the name does not tell
 * @order: what one completion says of the jobs handed over earlier
 * @intel_class: the engine's class, or GPUPROF_INTEL_NONE
 * @estimate: hand-overs and completions do not show how jobs split the engine's time
 * @ends_frames: a video or fragment engine, which tends to run one job a frame
 * @cpu_jobs: a job that has no hardware fence was done by the CPU, and is over.
 *	On other rings such a job may run on unseen.
 */
struct gpuprof_ring {
	char engine[GPUPROF_ENGINE_LEN];
	const char *role;
	enum gpuprof_ring_kind kind;
	unsigned int width;
	enum gpuprof_order order;
	enum gpuprof_intel_class intel_class;
	bool estimate;
	bool ends_frames;
	bool cpu_jobs;
};

/**
 * gpuprof_ring_of_scheduler() - look up the name of a DRM scheduler or an amdgpu ring
 * @driver: the name of its device's driver, or "" if that is unknown
 * @name: the scheduler's name, which need not be terminated
 * @length: of @name
 * @ring: receives the answer
 *
 * A name that is not in the table is taken for an engine of that name, on which
 * only the jobs of one context are known to finish in order.
 *
 * Context: Any. It walks the table, so keep the answer if jobs are frequent.
 */
void gpuprof_ring_of_scheduler(const char *driver, const char *name, size_t length,
			       struct gpuprof_ring *ring);

/**
 * gpuprof_ring_of_engine() - look up an engine by the name that gpuprof shows
 * @name: such as "vcs1", "v1x2", "vcs", "js0", "pp3" or "gfx_0.0.0"
 * @ring: receives the answer, with @name unchanged as the engine's name
 *
 * Context: Any.
 */
void gpuprof_ring_of_engine(const char *name, struct gpuprof_ring *ring);

/* Whether @name is a numbered engine of the class @class_name, as vcs1 is of vcs and of v1x2. */
bool gpuprof_engine_is_instance(const char *name, const char *class_name);

/* i915's name for a class, such as "vcs"; NULL if there is no class of that number. */
const char *gpuprof_intel_class_name(unsigned int intel_class);

/* The class that i915's trace events, PMU and ioctls mean by @number, or GPUPROF_INTEL_NONE. */
enum gpuprof_intel_class gpuprof_intel_class_of_uapi(__u64 number);

#define GPUPROF_MALI_SLOTS 3

/* The engine that is a Mali's job slot @slot, such as "js0"; NULL if there is no such slot. */
const char *gpuprof_mali_slot_name(__u64 slot);

#endif
