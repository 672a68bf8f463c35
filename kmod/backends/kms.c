// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Page flips
 *
 * A flip is a program's accepted request for a new primary framebuffer, on any
 * KMS driver. It is marked as the ioctl returns, since only then is it known to
 * be accepted. Hooking the ioctls leaves out the console's commits, and legacy
 * cursor moves.
 *
 * An atomic request is read when it is committed, so a test-only one is never
 * seen. It flips each CRTC whose primary plane gets another framebuffer, or
 * damage to the one that it has.
 */

#include <linux/seq_file.h>

#include "compat/drm.h"
#include "core/core.h"
#include "table.h"
#include "virtio.h"

/* @crtcs is a mask of CRTC indexes. */
struct request {
	struct drm_device *drm;
	u32 crtcs;
};

/* An atomic ioctl under way. Only @task touches a slot that it has claimed. */
static struct slot {
	struct task_struct *task;
	struct request request;
} slots[32];

static atomic_t unseen;

static void mark(const struct request *request, struct pt_regs *regs)
{
	unsigned long crtcs = request->crtcs;
	struct device *parent = request->drm->dev;
	struct gpuprof_device *dev;
	unsigned int crtc;

	if ((int)regs_return_value(regs) || !crtcs || !parent)
		return;
	dev = gpuprof_device_find(parent) ?: gpuprof_device_get(parent, gpuprof_gpu_name(parent));
	if (!dev)
		return;
	for_each_set_bit(crtc, &crtcs, 32)
		gpuprof_flip(dev, crtc);
}

static int on_flip(struct kretprobe_instance *call, struct pt_regs *regs)
{
	const struct drm_mode_crtc_page_flip *flip = gpuprof_arg_ptr(regs, 1);
	struct request *request = (struct request *)call->data;
	struct drm_crtc *crtc;

	request->drm = gpuprof_arg_ptr(regs, 0);
	request->crtcs = 0;
	/* A render-only device has no list of CRTCs, not even an empty one. */
	if (!request->drm->mode_config.num_crtc)
		return 0;
	drm_for_each_crtc(crtc, request->drm)
		if (crtc->base.id == flip->crtc_id)
			request->crtcs = drm_crtc_mask(crtc);
	return 0;
}

static int on_flip_return(struct kretprobe_instance *call, struct pt_regs *regs)
{
	mark((struct request *)call->data, regs);
	return 0;
}

static struct slot *own_slot(void)
{
	struct slot *slot;

	for (slot = slots; slot < slots + ARRAY_SIZE(slots); slot++)
		if (READ_ONCE(slot->task) == current)
			return slot;
	return NULL;
}

static int on_atomic(struct kretprobe_instance *call, struct pt_regs *regs)
{
	/* It is still ours if the last return was missed. */
	struct slot *slot = own_slot();
	unsigned int i;

	for (i = 0; !slot && i < ARRAY_SIZE(slots); i++)
		if (!cmpxchg(&slots[i].task, NULL, current))
			slot = &slots[i];
	if (!slot) {
		atomic_inc(&unseen);
		return 1;
	}
	slot->request = (struct request){ .drm = gpuprof_arg_ptr(regs, 0) };
	return 0;
}

static int on_commit(struct kprobe *probe, struct pt_regs *regs)
{
	struct gpuprof_atomic_commit *commit = gpuprof_arg_ptr(regs, 0);
	struct drm_plane_state *old_state, *new_state;
	struct slot *slot = own_slot();
	struct drm_plane *plane;
	int i;

	if (!slot)
		return 0;
	/* After a lock conflict the ioctl commits again. */
	slot->request.crtcs = 0;
	for_each_oldnew_plane_in_state(commit, plane, old_state, new_state, i)
		if (plane->type == DRM_PLANE_TYPE_PRIMARY && new_state->crtc && new_state->fb &&
		    (new_state->fb != old_state->fb || new_state->fb_damage_clips))
			slot->request.crtcs |= drm_crtc_mask(new_state->crtc);
	return 0;
}

static int on_atomic_return(struct kretprobe_instance *call, struct pt_regs *regs)
{
	struct slot *slot = own_slot();

	if (slot) {
		mark(&slot->request, regs);
		/* The next task to claim the slot finds us done with it. */
		smp_store_release(&slot->task, NULL);
	}
	return 0;
}

static void detach(void)
{
	memset(slots, 0, sizeof(slots));
}

static void describe(struct seq_file *m)
{
	if (atomic_read(&unseen))
		seq_printf(m, "; %d atomic requests were not seen: too many were under way at once",
			   atomic_read(&unseen));
}

static struct gpuprof_hook hooks[] = {
	GPUPROF_KRETPROBE("drm_mode_page_flip_ioctl", on_flip, on_flip_return,
			  .data_size = sizeof(struct request)),
	GPUPROF_KRETPROBE("drm_mode_atomic_ioctl", on_atomic, on_atomic_return),
	GPUPROF_KPROBE("drm_atomic_commit", on_commit),
	GPUPROF_KPROBE("drm_atomic_nonblocking_commit", on_commit),
};

static const struct gpuprof_hook_set sets[] = { GPUPROF_HOOK_SET(hooks) };

struct gpuprof_backend gpuprof_kms_backend = {
	.name = "kms",
	.sets = sets,
	.set_count = ARRAY_SIZE(sets),
	.absent = "no display driver's flips can be seen; gpuprof-record marks frames without them",
	.detach = detach,
	.describe = describe,
};
