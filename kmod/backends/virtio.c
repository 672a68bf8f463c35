// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: virtio-gpu
 *
 * A job is a fenced 3D command, from its queueing to the host's response. The
 * host's own scheduling is hidden, and it may look at its fences only every few
 * milliseconds, so every run is an estimate, and so is the wait before it. Their
 * sum is exact, which keeps the time at which the job was queued.
 */

#include <linux/virtio.h>
#include <linux/virtio_gpu.h>

#include "core/core.h"
#include "table.h"
#include "virtio.h"

#define NAME "virtio_gpu"

static struct gpuprof_engine *engine_of(const struct virtqueue *queue)
{
	static const struct gpuprof_engine_desc desc = {
		.name = "3d",
		.width = 1,
		.order = GPUPROF_ORDER_NONE,
		.estimate = true,
		.backend = NAME,
	};
	struct gpuprof_engine *engine = gpuprof_engine_find(queue->vdev);
	struct gpuprof_device *dev;

	if (engine)
		return engine;
	dev = gpuprof_device_get(NULL, gpuprof_gpu_name(&queue->vdev->dev));
	return dev ? gpuprof_engine_get(dev, queue->vdev, &desc) : NULL;
}

static bool fenced(const struct virtio_gpu_ctrl_hdr *header)
{
	return le32_to_cpu(header->flags) & VIRTIO_GPU_FLAG_FENCE;
}

static struct gpuprof_key key_of(const struct virtio_gpu_ctrl_hdr *header)
{
	return (struct gpuprof_key){ .minor = le64_to_cpu(header->fence_id) };
}

static void on_queue(void *unused, struct virtqueue *queue, struct virtio_gpu_ctrl_hdr *header)
{
	struct gpuprof_job_desc desc = {
		.key = key_of(header),
		.ctx = le32_to_cpu(header->ctx_id),
		.seqno = le64_to_cpu(header->fence_id),
	};
	struct gpuprof_engine *engine;

	if (le32_to_cpu(header->type) != VIRTIO_GPU_CMD_SUBMIT_3D || !fenced(header))
		return;
	engine = engine_of(queue);
	if (engine)
		gpuprof_job_start(engine, &desc);
}

/* A response does not name its command, so one that ends no job is no loss. */
static void on_response(void *unused, struct virtqueue *queue, struct virtio_gpu_ctrl_hdr *header)
{
	bool failed = le32_to_cpu(header->type) >= VIRTIO_GPU_RESP_ERR_UNSPEC;
	struct gpuprof_device *dev;

	if (!fenced(header))
		return;
	dev = gpuprof_device_named(gpuprof_gpu_name(&queue->vdev->dev));
	if (dev)
		gpuprof_job_complete(dev, key_of(header), failed ? -EIO : 0);
}

static void on_queue_seqno(void *unused, struct virtqueue *queue,
			   struct virtio_gpu_ctrl_hdr *header, u32 seqno)
{
	on_queue(unused, queue, header);
}

static void on_response_seqno(void *unused, struct virtqueue *queue,
			      struct virtio_gpu_ctrl_hdr *header, u32 seqno)
{
	on_response(unused, queue, header);
}

#define EVENT(_name, _probe, _has_seqno) \
	GPUPROF_TRACEPOINT(_name, _probe, .system = NAME, .field = "seqno", .has_field = _has_seqno)

static struct gpuprof_hook hooks[] = {
	EVENT("virtio_gpu_cmd_queue", on_queue_seqno, true),
	EVENT("virtio_gpu_cmd_response", on_response_seqno, true),
};

static struct gpuprof_hook old_hooks[] = {
	EVENT("virtio_gpu_cmd_queue", on_queue, false),
	EVENT("virtio_gpu_cmd_response", on_response, false),
};

#define NOTE "times are estimates: they include the host's delay in answering"

static const struct gpuprof_hook_set sets[] = {
	GPUPROF_HOOK_SET(hooks, .note = NOTE),
	GPUPROF_HOOK_SET(old_hooks, .note = NOTE),
};

struct gpuprof_backend gpuprof_virtio_backend = {
	.name = NAME,
	.sets = sets,
	.set_count = ARRAY_SIZE(sets),
	.absent = "virtio-gpu is not loaded; only virtual machines need it",
};
