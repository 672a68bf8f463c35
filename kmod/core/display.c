// SPDX-License-Identifier: GPL-2.0
/* Page flips. */

#include "gpuprof_events.h"
#include "state.h"
#include "threads/threads.h"

static void add_flip(struct gpuprof_device *dev, unsigned int crtc, int tgid)
{
	struct gpuprof_display_figures *display;

	if (crtc >= GPUPROF_MAX_DISPLAYS) {
		dev->sum.engines_refused++;
		return;
	}
	display = &dev->sum.displays[crtc];
	if (!display->flips++)
		display->first_ns = dev->now_ns;
	display->last_ns = dev->now_ns;
	display->tgid = tgid;
}

void gpuprof_flip(struct gpuprof_device *dev, unsigned int crtc)
{
	unsigned long flags = gpuprof_lock(dev);
	struct gpuprof_owner owner;

	if (dev->enabled) {
		gpuprof_owner_current(&owner);
		add_flip(dev, crtc, owner.tgid);
		trace_gpuprof_frame(dev->name, "flip", crtc, &owner);
		gpuprof_thread_uses_gpu();
	}
	gpuprof_unlock(dev, flags);
}
