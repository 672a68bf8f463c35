/* SPDX-License-Identifier: GPL-2.0 */
/* Android shows one frame in up to four ways. This makes one stream of them for each surface. */
#ifndef GP_EVENT_SURFACES_H
#define GP_EVENT_SURFACES_H

#include "timeline/builder.h"

enum gp_surface_kind {
	GP_SURFACE_SWAPS, /* eglSwapBuffers or QueuePresentKHR */
	GP_SURFACE_QUEUES, /* queueBuffer outside those: Vulkan, video, drawing by the CPU */
	GP_SURFACE_TIMELINE, /* FrameTimeline, which knows when a frame was shown */
	GP_SURFACE_RECEIVED, /* the far end of queueBuffer, which knows the layer but not whose it is */
};

/* An app's views are drawn only when they change. */
struct gp_demand {
	int64_t asked_ns; /* when it set about this frame; 0 if unknown */
	int64_t busy_ns; /* when its main thread last ended a long section */
};

struct gp_surface_frame {
	int64_t end_ns, begin_ns;
	int64_t queue_ns; /* when its queueBuffer began; 0 for a swap with none inside it */
	int64_t shown_ns; /* as in a mark */
	int64_t token; /* of the refresh that it was drawn for; 0 if unknown */
	struct gp_demand demand;
	uint32_t thread;
	struct gp_surface *layer; /* for surfaces.c: the named surface that has it too */
};

struct gp_surfaces *gp_surfaces_new(void);
void gp_surfaces_free(struct gp_surfaces *surfaces);

/* Finds or adds a surface. One with no @name is told from its process's others by @pid. */
struct gp_surface *gp_surface_find(struct gp_surfaces *surfaces, struct gp_builder *builder,
				   enum gp_surface_kind kind, int32_t tgid, int32_t pid,
				   struct gp_text name);
void gp_surface_add(struct gp_surface *surface, struct gp_builder *builder,
		    const struct gp_surface_frame *frame);
/* If @from has no name, its frames prove to be those of @to. */
void gp_surface_rename(struct gp_surface *from, struct gp_surface *to);
/* Adds the streams and their marks. */
void gp_surfaces_finish(struct gp_surfaces *surfaces, struct gp_builder *builder);

#endif
