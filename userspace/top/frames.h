/* SPDX-License-Identifier: GPL-2.0 */
/* The figures that need each frame's time, which the module's counters do not keep. */
#ifndef GP_TOP_FRAMES_H
#define GP_TOP_FRAMES_H

#include <sys/types.h>

#include "util/json.h"

struct gp_top_frames;

/* Probes the frames of @pid and its descendants, or of @cgroup. With neither, times flips. */
struct gp_top_frames *gp_top_frames_start(pid_t pid, const char *cgroup, GError **error);
/* Adds the streams to @view, and to its displays, for the time since the last call. */
void gp_top_frames_add(struct gp_top_frames *frames, json_t *view);
void gp_top_frames_stop(struct gp_top_frames *frames);

#endif
