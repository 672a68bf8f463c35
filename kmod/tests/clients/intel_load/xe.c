// SPDX-License-Identifier: GPL-2.0
#include "driver.h"
#include "xe_abi.h"

static uint32_t address_space(void)
{
	static struct xe_vm_create create;

	if (!create.vm)
		CALL(XE_VM_CREATE, &create);
	return create.vm;
}

static uint64_t address_of(const struct buffer *buffer)
{
	return (uint64_t)buffer->handle << 16;
}

static uint32_t create_context(const struct placement *where, int priority)
{
	struct xe_engine engines[] = { { where->class, where->instance }, { VIDEO, 1 } };
	struct xe_queue_property set_priority = { .value = 1 + (priority > 0) - (priority < 0) };
	struct xe_queue_create create = {
		.extensions = (uintptr_t)&set_priority,
		.width = where->parallel ? 2 : 1,
		.placement_count = where->balanced ? 2 : 1,
		.vm = address_space(),
		.engines = (uintptr_t)engines,
	};

	CALL(XE_QUEUE_CREATE, &create);
	return create.queue;
}

static void wait_for(const struct buffer *batch)
{
	struct drm_syncobj_wait wait = {
		.handles = (uintptr_t)&batch->idle,
		.count_handles = 1,
		.timeout_nsec = INT64_MAX,
	};

	CALL(DRM_IOCTL_SYNCOBJ_WAIT, &wait);
}

static void bind_buffer(const struct buffer *buffer)
{
	struct xe_sync done = { .signal = 1, .syncobj = buffer->idle };
	struct xe_vm_bind bind = {
		.vm = address_space(),
		.bind_count = 1,
		.map.handle = buffer->handle,
		.map.bytes = BUFFER_BYTES,
		.map.address = address_of(buffer),
		.sync_count = 1,
		.syncs = (uintptr_t)&done,
	};

	CALL(XE_VM_BIND, &bind);
	wait_for(buffer);
}

static void create_buffer(struct buffer *buffer)
{
	struct xe_gem_create create = {
		.size = BUFFER_BYTES,
		.placement = XE_SYSTEM_MEMORY,
		/* With a lock of its own, lockdep may take the buffer for held when xe frees it. */
		.vm = address_space(),
		.cpu_caching = XE_WRITE_BACK,
	};
	struct drm_syncobj_create syncobj = {};
	struct xe_mmap_offset map = {};

	CALL(XE_GEM_CREATE, &create);
	map.handle = create.handle;
	CALL(XE_MMAP_OFFSET, &map);
	CALL(DRM_IOCTL_SYNCOBJ_CREATE, &syncobj);
	*buffer = (struct buffer){ create.handle, map_buffer(map.offset), syncobj.handle };
	bind_buffer(buffer);
}

static void submit(uint32_t context, const struct buffer *batches, int count,
		   const struct buffer *output)
{
	uint64_t addresses[] = { address_of(batches), address_of(&batches[count - 1]) };
	struct xe_sync syncs[3] = { { .signal = 1, .syncobj = batches->idle } };
	struct xe_exec exec = {
		.queue = context,
		.sync_count = output ? 3 : 1,
		.syncs = (uintptr_t)syncs,
		.address = count == 1 ? addresses[0] : (uintptr_t)addresses,
		.batch_count = count,
	};

	if (output) {
		syncs[1] = (struct xe_sync){ .syncobj = output->idle };
		syncs[2] = (struct xe_sync){ .signal = 1, .syncobj = output->idle };
	}
	CALL(XE_EXEC, &exec);
}

const struct driver xe_driver = { create_context, create_buffer, submit, wait_for };
