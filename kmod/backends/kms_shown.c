// SPDX-License-Identifier: GPL-2.0
/*
 * Every flip ends in an event, even if the program asked for none, but so do cursor moves and the
 * console's commits. Requests are therefore kept until their own event comes.
 */

#include <drm/drm_crtc.h>
#include <drm/drm_device.h>
#include <drm/drm_vblank.h>

#include "core/core.h"
#include "gpuprof_frame_events.h"
#include "kms_shown.h"
#include "virtio.h"

/**
 * struct pending - a flip that has not been shown; its pointers are compared and never followed
 * @drm: its device, or NULL for a free record
 * @event: as given to gpuprof_kms_expect()
 * @asker: the task whose ioctl may yet fail, or NULL once it has succeeded
 * @asked_ns: when it was asked for
 * @crtc: the CRTC's index
 * @flags: GPUPROF_SHOWN_*
 * @tgid: who asked
 */
struct pending {
	const struct drm_device *drm;
	const void *event;
	const struct task_struct *asker;
	u64 asked_ns;
	unsigned int crtc;
	u32 flags;
	int tgid;
};

/* Guards @pending. No other lock is taken under it. */
static DEFINE_RAW_SPINLOCK(pending_lock);
static struct pending pending[32];

#define for_each_pending(flip) \
	for ((flip) = pending; (flip) < pending + ARRAY_SIZE(pending); (flip)++)

struct gpuprof_device *gpuprof_kms_device(const struct drm_device *drm)
{
	struct device *parent = drm->dev;

	if (!parent)
		return NULL;
	return gpuprof_device_find(parent) ?: gpuprof_device_get(parent, gpuprof_gpu_name(parent));
}

void gpuprof_kms_expect(const struct drm_crtc *crtc, const void *event, u32 flags)
{
	unsigned long irq_flags = gpuprof_spin_lock(&pending_lock);
	struct pending *flip, *oldest = pending;

	/* A free record has no time, and the oldest is one whose event was missed. */
	for_each_pending(flip)
		if (flip->asked_ns < oldest->asked_ns)
			oldest = flip;
	*oldest = (struct pending){
		.drm = crtc->dev,
		.event = event,
		.asker = current,
		.asked_ns = gpuprof_now_ns(),
		.crtc = drm_crtc_index(crtc),
		.flags = flags,
		.tgid = current->tgid,
	};
	raw_spin_unlock_irqrestore(&pending_lock, irq_flags);
}

void gpuprof_kms_conclude(bool accepted)
{
	unsigned long irq_flags = gpuprof_spin_lock(&pending_lock);
	struct pending *flip;

	for_each_pending(flip) {
		if (flip->asker != current)
			continue;
		if (accepted)
			flip->asker = NULL;
		else
			*flip = (struct pending){};
	}
	raw_spin_unlock_irqrestore(&pending_lock, irq_flags);
}

static bool ends(const struct pending *flip, const struct drm_pending_vblank_event *event)
{
	bool programs = event->base.event || event->base.fence;

	if (flip->event == GPUPROF_KMS_ANY_EVENT)
		return programs;
	return flip->event ? flip->event == event : !programs;
}

/*
 * Takes the flip that @event ends off the list, with any older one of its display. If several fit,
 * it is the newest: the others' events were missed, and their addresses have been used again.
 */
static bool take(const struct drm_device *drm, const struct drm_pending_vblank_event *event,
		 struct pending *found)
{
	unsigned long irq_flags = gpuprof_spin_lock(&pending_lock);
	struct pending *flip;

	*found = (struct pending){};
	for_each_pending(flip)
		if (flip->drm == drm && flip->crtc == event->pipe && ends(flip, event) &&
		    flip->asked_ns > found->asked_ns)
			*found = *flip;
	for_each_pending(flip)
		if (flip->drm == drm && flip->crtc == event->pipe &&
		    flip->asked_ns <= found->asked_ns)
			*flip = (struct pending){};
	raw_spin_unlock_irqrestore(&pending_lock, irq_flags);
	return found->drm;
}

static void describe(const struct drm_device *drm, const struct pending *flip,
		     struct gpuprof_shown *shown)
{
	u64 now_ns = gpuprof_now_ns();

	*shown = (struct gpuprof_shown){ .shown_ns = now_ns, .flags = flip->flags };
	if (flip->crtc < drm->num_crtcs) {
		const struct drm_vblank_crtc *vblank = &drm->vblank[flip->crtc];
		u64 vblank_ns = ktime_to_ns(vblank->time);

		shown->period_ns = vblank->framedur_ns;
		shown->seq = atomic64_read(&vblank->count);
		/* A flip that did not wait for a refresh is sent with the time of the last one. */
		if (!(flip->flags & GPUPROF_SHOWN_ASYNC) && vblank_ns >= flip->asked_ns)
			shown->shown_ns = vblank_ns;
	} else {
		shown->flags |= GPUPROF_SHOWN_NO_VBLANK;
	}
	shown->late_ns = now_ns - shown->shown_ns;
	shown->wait_ns = max(shown->shown_ns, flip->asked_ns) - flip->asked_ns;
	shown->tgid = flip->tgid;
}

void gpuprof_kms_event(struct drm_device *drm, const struct drm_pending_event *event)
{
	struct gpuprof_device *dev;
	struct gpuprof_shown shown;
	struct pending flip;

	/* Only these are parts of a struct drm_pending_vblank_event and end a commit. */
	if (!event->completion && !(event->event && event->event->type == DRM_EVENT_FLIP_COMPLETE))
		return;
	if (!take(drm, container_of(event, struct drm_pending_vblank_event, base), &flip))
		return;
	dev = gpuprof_kms_device(drm);
	if (!dev || !gpuprof_enabled())
		return;
	describe(drm, &flip, &shown);
	trace_gpuprof_flip_shown(gpuprof_device_name(dev), flip.crtc, &shown);
}

void gpuprof_kms_forget(void)
{
	memset(pending, 0, sizeof(pending));
}
