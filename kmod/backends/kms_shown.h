/* SPDX-License-Identifier: GPL-2.0 */
/* Follows each flip from its request to the screen. All of this may be called in a kprobe. */
#ifndef GPUPROF_KMS_SHOWN_H
#define GPUPROF_KMS_SHOWN_H

#include <linux/types.h>

struct drm_crtc;
struct drm_device;
struct drm_pending_event;
struct gpuprof_device;

/* Stands for the event of a legacy flip, which the driver has yet to be given. */
#define GPUPROF_KMS_ANY_EVENT ((const void *)1)

/* NULL if there is no room for it. */
struct gpuprof_device *gpuprof_kms_device(const struct drm_device *drm);

/*
 * The current task is asking for a flip. @event is the one that the program wants at its end, or
 * NULL if the kernel will make its own. @flags are GPUPROF_SHOWN_*.
 */
void gpuprof_kms_expect(const struct drm_crtc *crtc, const void *event, u32 flags);
/* What the current task has asked for was @accepted, or will not happen. */
void gpuprof_kms_conclude(bool accepted);
/* The device is sending an event, of any kind. */
void gpuprof_kms_event(struct drm_device *drm, const struct drm_pending_event *event);
/* No hook may be running. */
void gpuprof_kms_forget(void);

#endif
