// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Page flips
 *
 * A flip is a program's accepted request for a new picture, on any KMS driver.
 * It is marked as the ioctl returns, since only then is it known to be accepted.
 * Hooking the ioctls leaves out the console's commits, and legacy cursor moves.
 *
 * An atomic request is read when it is committed, so a test-only one is never
 * seen. It flips each CRTC on which a primary or an overlay plane gets another
 * framebuffer, or damage to the one that it has. kms_shown.c follows the flip
 * from there to the screen.
 */

#include <linux/seq_file.h>

#include "compat/drm.h"
#include "core/core.h"
#include "gpuprof_frame_records.h"
#include "kms_shown.h"
#include "table.h"
#include "threads/threads.h"

/**
 * struct request - an ioctl under way
 * @task: its task, which alone touches the rest; NULL for a free record
 * @drm: its device
 * @crtcs: a mask of the CRTCs that it flips
 * @legacy: it is a legacy page flip, which counts even if the framebuffer is the same
 */
static struct request {
	struct task_struct *task;
	struct drm_device *drm;
	u32 crtcs;
	bool legacy;
} requests[32];

static atomic_t unseen;

static struct request *own_request(void)
{
	struct request *request;

	for (request = requests; request < requests + ARRAY_SIZE(requests); request++)
		if (READ_ONCE(request->task) == current)
			return request;
	return NULL;
}

static struct request *begin_request(struct pt_regs *regs)
{
	/* It is still ours if the last return was missed. */
	struct request *request = own_request();
	unsigned int i;

	for (i = 0; !request && i < ARRAY_SIZE(requests); i++)
		if (!cmpxchg(&requests[i].task, NULL, current))
			request = &requests[i];
	if (!request) {
		atomic_inc(&unseen);
		return NULL;
	}
	request->drm = gpuprof_arg_ptr(regs, 0);
	request->crtcs = 0;
	request->legacy = false;
	return request;
}

static int on_ioctl(struct kretprobe_instance *call, struct pt_regs *regs)
{
	return !begin_request(regs);
}

static int on_legacy_flip(struct kretprobe_instance *call, struct pt_regs *regs)
{
	const struct drm_mode_crtc_page_flip *flip = gpuprof_arg_ptr(regs, 1);
	u32 flags = flip->flags & DRM_MODE_PAGE_FLIP_ASYNC ? GPUPROF_SHOWN_ASYNC : 0;
	struct request *request = begin_request(regs);
	struct drm_crtc *crtc;

	if (!request)
		return 1;
	request->legacy = true;
	/* A render-only device has no list of CRTCs, not even an empty one. */
	if (!request->drm->mode_config.num_crtc)
		return 0;
	drm_for_each_crtc(crtc, request->drm) {
		if (crtc->base.id != flip->crtc_id)
			continue;
		request->crtcs = drm_crtc_mask(crtc);
		/* An atomic driver goes on to commit, and on_commit() then knows better. */
		if (flip->flags & DRM_MODE_PAGE_FLIP_EVENT)
			gpuprof_kms_expect(crtc, GPUPROF_KMS_ANY_EVENT, flags);
	}
	return 0;
}

static u32 flipped_crtcs(struct gpuprof_atomic_commit *commit)
{
	struct drm_plane_state *old_state, *new_state;
	struct drm_plane *plane;
	u32 crtcs = 0;
	int i;

	for_each_oldnew_plane_in_state(commit, plane, old_state, new_state, i)
		if (plane->type != DRM_PLANE_TYPE_CURSOR && new_state->crtc && new_state->fb &&
		    (new_state->fb != old_state->fb || new_state->fb_damage_clips))
			crtcs |= drm_crtc_mask(new_state->crtc);
	return crtcs;
}

static int on_commit(struct kprobe *probe, struct pt_regs *regs)
{
	struct gpuprof_atomic_commit *commit = gpuprof_arg_ptr(regs, 0);
	struct request *request = own_request();
	struct drm_crtc_state *state;
	struct drm_crtc *crtc;
	int i;

	if (!request)
		return 0;
	/* After a lock conflict the ioctl commits again. */
	gpuprof_kms_conclude(false);
	if (!request->legacy)
		request->crtcs = flipped_crtcs(commit);
	for_each_new_crtc_in_state(commit, crtc, state, i)
		if (request->crtcs & drm_crtc_mask(crtc))
			gpuprof_kms_expect(crtc, state->event,
					   (state->vrr_enabled ? GPUPROF_SHOWN_VARIABLE : 0) |
						   (state->async_flip ? GPUPROF_SHOWN_ASYNC : 0));
	return 0;
}

static int on_return(struct kretprobe_instance *call, struct pt_regs *regs)
{
	bool accepted = !(int)regs_return_value(regs);
	struct request *request = own_request();
	struct gpuprof_device *dev;
	unsigned long crtcs;
	unsigned int crtc;

	if (!request)
		return 0;
	gpuprof_kms_conclude(accepted);
	crtcs = accepted ? request->crtcs : 0;
	dev = crtcs ? gpuprof_kms_device(request->drm) : NULL;
	if (dev)
		for_each_set_bit(crtc, &crtcs, 32)
			gpuprof_flip(dev, crtc);
	/* The next task to claim the record finds us done with it. */
	smp_store_release(&request->task, NULL);
	return 0;
}

static int on_event(struct kprobe *probe, struct pt_regs *regs)
{
	gpuprof_kms_event(gpuprof_arg_ptr(regs, 0), gpuprof_arg_ptr(regs, 1));
	return 0;
}

static void on_delivered(void *unused, struct drm_file *file, int crtc, unsigned int seq)
{
	gpuprof_threads_display_signals();
}

static void detach(void)
{
	memset(requests, 0, sizeof(requests));
	gpuprof_kms_forget();
}

static void describe(struct seq_file *m)
{
	if (atomic_read(&unseen))
		seq_printf(m, "; %d requests were not seen: too many were under way at once",
			   atomic_read(&unseen));
}

static struct gpuprof_hook hooks[] = {
	GPUPROF_KRETPROBE("drm_mode_page_flip_ioctl", on_legacy_flip, on_return),
	GPUPROF_KRETPROBE("drm_mode_atomic_ioctl", on_ioctl, on_return),
	GPUPROF_KRETPROBE("drm_mode_setplane", on_ioctl, on_return, .optional = true),
	GPUPROF_KPROBE("drm_atomic_commit", on_commit, .irqs_off = true),
	GPUPROF_KPROBE("drm_atomic_nonblocking_commit", on_commit, .irqs_off = true),
	/* Older kernels send a flip's event through the second of these. */
	GPUPROF_KPROBE("drm_send_event_timestamp_locked", on_event, .optional = true),
	GPUPROF_KPROBE("drm_send_event_locked", on_event, .optional = true),
	GPUPROF_TRACEPOINT("drm_vblank_event_delivered", on_delivered, .optional = true),
};

static const struct gpuprof_hook_set sets[] = { GPUPROF_HOOK_SET(hooks, .kernel_layout = true) };

struct gpuprof_backend gpuprof_kms_backend = {
	.name = "kms",
	.sets = sets,
	.set_count = ARRAY_SIZE(sets),
	.absent = "no display driver's flips can be seen; gpuprof-record marks frames without them",
	.detach = detach,
	.describe = describe,
};
