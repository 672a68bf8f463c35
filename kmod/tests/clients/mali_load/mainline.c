// SPDX-License-Identifier: GPL-2.0
/*
 * panfrost and lima. Each place has a sync object. Debian packages neither driver's header, so the
 * few structs are spelt out here.
 */
#include <drm.h>
#include <err.h>
#include <stdint.h>
#include <sys/ioctl.h>

#include "driver.h"

struct panfrost_submission {
	uint64_t job_chain, in_syncs;
	uint32_t in_sync_count, out_sync;
	uint64_t buffers;
	uint32_t buffer_count, is_fragment;
};

struct panfrost_buffer {
	uint32_t size, flags, handle, padding;
	uint64_t address;
};

struct lima_buffer {
	uint32_t size, flags, handle, padding;
};

struct lima_context {
	uint32_t id, padding;
};

struct lima_submission {
	uint32_t context, is_fragment, buffer_count, frame_size;
	uint64_t buffers, frame;
	uint32_t flags, out_sync, in_syncs[2];
};

#define PANFROST_SUBMIT DRM_IOW(DRM_COMMAND_BASE + 0, struct panfrost_submission)
#define PANFROST_CREATE_BUFFER DRM_IOWR(DRM_COMMAND_BASE + 2, struct panfrost_buffer)
#define LIMA_CREATE_BUFFER DRM_IOWR(DRM_COMMAND_BASE + 1, struct lima_buffer)
#define LIMA_SUBMIT DRM_IOW(DRM_COMMAND_BASE + 3, struct lima_submission)
#define LIMA_CREATE_CONTEXT DRM_IOR(DRM_COMMAND_BASE + 5, struct lima_context)
#define LIMA_EXPLICIT_FENCES 1

static uint32_t syncs[MAX_DEPTH];

static void create_syncs(int device, unsigned int depth)
{
	for (unsigned int place = 0; place < depth; place++) {
		struct drm_syncobj_create create = {};

		if (ioctl(device, DRM_IOCTL_SYNCOBJ_CREATE, &create))
			err(1, "making a sync object");
		syncs[place] = create.handle;
	}
}

static void wait_for_sync(int device, unsigned int place)
{
	struct drm_syncobj_wait wait = {
		.handles = (uintptr_t)&syncs[place],
		.count_handles = 1,
		.timeout_nsec = INT64_MAX,
	};

	if (ioctl(device, DRM_IOCTL_SYNCOBJ_WAIT, &wait))
		err(1, "waiting for a job");
}

/*
 * Only a job's buffers keep its address space alive after its process has gone. Jobs that share a
 * buffer wait for each other, so each place has its own.
 */
static uint32_t panfrost_buffers[MAX_DEPTH];

static void panfrost_start(int device, unsigned int depth)
{
	create_syncs(device, depth);
	for (unsigned int place = 0; place < depth; place++) {
		struct panfrost_buffer create = { .size = 4096 };

		if (ioctl(device, PANFROST_CREATE_BUFFER, &create))
			err(1, "making a buffer");
		panfrost_buffers[place] = create.handle;
	}
}

/* Programs cannot reach slot 2, so its jobs go to slot 1. */
static void panfrost_submit(int device, const struct job *job)
{
	struct panfrost_submission submission = {
		.job_chain = job->description.address,
		.out_sync = syncs[job->place],
		.buffers = (uintptr_t)&panfrost_buffers[job->place],
		.buffer_count = 1,
		.is_fragment = job->engine == 0,
	};

	if (job->after >= 0) {
		submission.in_syncs = (uintptr_t)&syncs[job->after];
		submission.in_sync_count = 1;
	}
	if (ioctl(device, PANFROST_SUBMIT, &submission))
		err(1, "submitting a job");
}

const struct driver panfrost = { panfrost_start, panfrost_submit, wait_for_sync };

/* lima refuses a job that uses no buffer. */
static struct lima_buffer buffer = { .size = 4096 };
static struct lima_context context;

static void lima_start(int device, unsigned int depth)
{
	create_syncs(device, depth);
	if (ioctl(device, LIMA_CREATE_BUFFER, &buffer) ||
	    ioctl(device, LIMA_CREATE_CONTEXT, &context))
		err(1, "making a context");
}

/* A frame is the values of a core's registers. The model finds the job in two of them. */
static void lima_submit(int device, const struct job *job)
{
	uint32_t low = job->description.address, high = job->description.address >> 32;
	uint32_t gp_frame[6] = { [1] = low, [3] = high };
	/* Word 23 is the number of PPs. */
	uint32_t pp_frame[68] = { [1] = low, [2] = high, [23] = 1 };
	uint32_t handle_and_flags[2] = { buffer.handle };
	bool is_fragment = job->engine == 0;
	struct lima_submission submission = {
		.context = context.id,
		.is_fragment = is_fragment,
		.buffers = (uintptr_t)handle_and_flags,
		.buffer_count = 1,
		.frame = (uintptr_t)(is_fragment ? pp_frame : gp_frame),
		.frame_size = is_fragment ? sizeof(pp_frame) : sizeof(gp_frame),
		.flags = LIMA_EXPLICIT_FENCES,
		.out_sync = syncs[job->place],
		.in_syncs = { job->after >= 0 ? syncs[job->after] : 0 },
	};

	if (ioctl(device, LIMA_SUBMIT, &submission))
		err(1, "submitting a job");
}

const struct driver lima = { lima_start, lima_submit, wait_for_sync };
