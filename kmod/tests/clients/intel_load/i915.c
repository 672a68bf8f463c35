// SPDX-License-Identifier: GPL-2.0
#include <i915_drm.h>

#include "driver.h"

static uint32_t create_context(const struct placement *where, int priority)
{
	I915_DEFINE_CONTEXT_ENGINES_LOAD_BALANCE(balanced, 2) = {
		.base.name = I915_CONTEXT_ENGINES_EXT_LOAD_BALANCE,
		.num_siblings = 2,
		.engines = { { VIDEO, 0 }, { VIDEO, 1 } },
	};
	I915_DEFINE_CONTEXT_ENGINES_PARALLEL_SUBMIT(parallel, 2) = {
		.base.name = I915_CONTEXT_ENGINES_EXT_PARALLEL_SUBMIT,
		.width = 2,
		.num_siblings = 1,
		.engines = { { VIDEO, 0 }, { VIDEO, 1 } },
	};
	I915_DEFINE_CONTEXT_PARAM_ENGINES(engines, 1) = {
		.engines = { { where->class, where->instance } },
	};
	struct drm_i915_gem_context_create_ext_setparam set_priority = {
		.param.param = I915_CONTEXT_PARAM_PRIORITY,
		.param.value = priority,
	};
	struct drm_i915_gem_context_create_ext_setparam set_engines = {
		.base.next_extension = (uintptr_t)&set_priority,
		.param.param = I915_CONTEXT_PARAM_ENGINES,
		.param.size = sizeof(engines),
		.param.value = (uintptr_t)&engines,
	};
	struct drm_i915_gem_context_create_ext create = {
		.flags = I915_CONTEXT_CREATE_FLAGS_USE_EXTENSIONS,
		.extensions = (uintptr_t)&set_engines,
	};

	if (where->balanced || where->parallel) {
		engines.extensions = where->balanced ? (uintptr_t)&balanced : (uintptr_t)&parallel;
		engines.engines[0].engine_class = I915_ENGINE_CLASS_INVALID;
		engines.engines[0].engine_instance = I915_ENGINE_CLASS_INVALID_NONE;
	}
	CALL(DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT, &create);
	return create.ctx_id;
}

static void create_buffer(struct buffer *buffer)
{
	struct drm_i915_gem_create create = { .size = BUFFER_BYTES };
	struct drm_i915_gem_mmap_offset map = { .flags = I915_MMAP_OFFSET_WB };

	CALL(DRM_IOCTL_I915_GEM_CREATE, &create);
	map.handle = create.handle;
	CALL(DRM_IOCTL_I915_GEM_MMAP_OFFSET, &map);
	buffer->handle = create.handle;
	buffer->words = map_buffer(map.offset);
}

static void submit(uint32_t context, const struct buffer *batches, int count,
		   const struct buffer *output)
{
	struct drm_i915_gem_exec_object2 objects[3] = {};
	struct drm_i915_gem_execbuffer2 exec = {
		.buffers_ptr = (uintptr_t)objects,
		.rsvd1 = context,
	};

	if (output) {
		objects[0].flags = EXEC_OBJECT_WRITE;
		objects[exec.buffer_count++].handle = output->handle;
	}
	for (int i = 0; i < count; i++)
		objects[exec.buffer_count++].handle = batches[i].handle;
	CALL(DRM_IOCTL_I915_GEM_EXECBUFFER2, &exec);
}

static void wait_for(const struct buffer *batch)
{
	struct drm_i915_gem_wait wait = { .bo_handle = batch->handle, .timeout_ns = -1 };

	CALL(DRM_IOCTL_I915_GEM_WAIT, &wait);
}

const struct driver i915_driver = { create_context, create_buffer, submit, wait_for };
