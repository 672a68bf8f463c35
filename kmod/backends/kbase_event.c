// SPDX-License-Identifier: GPL-2.0
/*
 * The job manager, followed by mali_job_slots_event alone. Only a start names its
 * atom, nothing tells of queueing or of faults, and evictions are inferred.
 */

#include <linux/jiffies.h>

#include "kbase.h"
#include "kbase_slots.h"

enum {
	START = 1,
	STOP,
	SOFT_STOP
};

/* As long as can be allowed: the core reports a run for good once it has lasted a second. */
#define RESUME_JIFFIES (HZ * 9 / 10)

/* Their addresses stand for the GPUs' numbers, which grow each time one is probed. */
static const char id_handles[64];

static struct gpuprof_device *device_of(u32 gpu_id)
{
	const void *handle = gpu_id < ARRAY_SIZE(id_handles) ? &id_handles[gpu_id] : NULL;
	struct gpuprof_device *dev = handle ? gpuprof_device_find(handle) : NULL;

	if (dev)
		return dev;
	dev = gpuprof_mali_device_by_id(gpu_id);
	return dev ? gpuprof_device_get(handle, gpuprof_device_name(dev)) : NULL;
}

static void start(struct gpuprof_kbase_gpu *gpu, struct gpuprof_slot *slot, u32 tgid, u32 pid,
		  u8 number)
{
	u64 atom = (u64)pid << 32 | (slot - gpu->slots + 1) << 8 | number;
	struct gpuprof_job_desc desc;
	struct gpuprof_owner owner;

	if (gpuprof_slot_submit(gpu, slot, atom))
		return;
	gpuprof_mali_owner_by_pid(&owner, tgid, pid);
	desc = (struct gpuprof_job_desc){
		.key = gpuprof_atom_key(atom),
		.ctx = pid,
		.seqno = ++gpu->seqno,
		.owner = &owner,
		.flags = GPUPROF_RUN_WAIT_UNKNOWN,
	};
	gpuprof_job_start(slot->engine, &desc);
}

/* @pid is the thread that made the atom's context. */
void gpuprof_kbase_on_slot(void *unused, u32 gpu_id, u32 event, u32 tgid, u32 pid, u8 atom)
{
	struct gpuprof_kbase_gpu *gpu = gpuprof_kbase_gpu(device_of(gpu_id));
	struct gpuprof_slot *slot = gpuprof_kbase_slot(gpu, (u8)(event >> 16));

	if (!slot)
		return;
	WRITE_ONCE(slot->stopped_at, event >> 24 == SOFT_STOP ? jiffies | 1 : 0);
	switch (event >> 24) {
	case START:
		start(gpu, slot, tgid, pid, atom);
		break;
	case STOP:
		gpuprof_slot_complete(gpu, slot, 0);
		break;
	case SOFT_STOP:
		gpuprof_job_preempt(gpu->dev, gpuprof_slot_pop(slot));
		break;
	}
}

void gpuprof_kbase_on_old_slot(void *unused, u32 event, u32 tgid, u32 pid, u8 atom)
{
	/* With no number, two GPUs' slots would be taken for one's. The next tick detaches. */
	if (gpuprof_mali_device_count() <= 1)
		gpuprof_kbase_on_slot(unused, 0, event, tgid, pid, atom);
}

/*
 * Before a reset kbase soft-stops every slot, takes the second atoms back with no event, and
 * may then wait for seconds, while such an atom seems to run. A driver that is running would
 * have handed the stopped atom over again. Its lock is not held here, so only the core is told.
 */
void gpuprof_kbase_event_tick(void)
{
	struct gpuprof_kbase_gpu *gpu;
	struct gpuprof_slot *slot;

	gpuprof_kbase_for_each_gpu(gpu) {
		for (slot = gpu->slots; slot < gpu->slots + GPUPROF_MALI_SLOTS; slot++) {
			unsigned long stopped_at = READ_ONCE(slot->stopped_at);

			if (stopped_at && time_is_before_jiffies(stopped_at + RESUME_JIFFIES))
				gpuprof_job_evict(gpu->dev,
						  gpuprof_atom_key(READ_ONCE(slot->head)));
		}
	}
}
