/* SPDX-License-Identifier: GPL-2.0 */
/* The fields that intel_load sets in xe's ioctls. Debian 12's headers are older than xe. */
#ifndef INTEL_LOAD_XE_ABI_H
#define INTEL_LOAD_XE_ABI_H

#include <drm.h>
#include <stdint.h>

struct xe_gem_create {
	uint64_t extensions, size;
	uint32_t placement, flags, vm, handle;
	uint16_t cpu_caching, unused[11];
};

struct xe_mmap_offset {
	uint64_t extensions;
	uint32_t handle, flags;
	uint64_t offset, unused[2];
};

struct xe_vm_create {
	uint64_t extensions;
	uint32_t flags, vm;
	uint64_t unused[2];
};

/* With its one operation, a mapping, in place. */
struct xe_vm_bind {
	uint64_t extensions;
	uint32_t vm, queue, pad, bind_count;
	struct {
		uint64_t extensions;
		uint32_t handle, pat_index;
		uint64_t offset, bytes, address, unused[5];
	} map;
	uint32_t pad2, sync_count;
	uint64_t syncs, unused[2];
};

struct xe_engine {
	uint16_t class, instance, unused[2];
};

/* All zeros but for the value, it sets a queue's priority: 0, 1 or 2. */
struct xe_queue_property {
	uint64_t extension[2], property, value, unused[2];
};

struct xe_queue_create {
	uint64_t extensions;
	uint16_t width, placement_count;
	uint32_t vm, flags, queue;
	uint64_t engines, unused[2];
};

struct xe_sync {
	uint64_t extensions;
	uint32_t type, signal;
	uint64_t syncobj, unused[3];
};

struct xe_exec {
	uint64_t extensions;
	uint32_t queue, sync_count;
	uint64_t syncs, address;
	uint16_t batch_count, unused[11];
};

#define XE_SYSTEM_MEMORY 1
#define XE_WRITE_BACK 1

#define XE_GEM_CREATE DRM_IOWR(DRM_COMMAND_BASE + 1, struct xe_gem_create)
#define XE_MMAP_OFFSET DRM_IOWR(DRM_COMMAND_BASE + 2, struct xe_mmap_offset)
#define XE_VM_CREATE DRM_IOWR(DRM_COMMAND_BASE + 3, struct xe_vm_create)
#define XE_VM_BIND DRM_IOW(DRM_COMMAND_BASE + 5, struct xe_vm_bind)
#define XE_QUEUE_CREATE DRM_IOWR(DRM_COMMAND_BASE + 6, struct xe_queue_create)
#define XE_EXEC DRM_IOW(DRM_COMMAND_BASE + 9, struct xe_exec)

#endif
