/* SPDX-License-Identifier: GPL-2.0 */
/* The events that the reader of Perfetto's traces makes of FrameTimeline's packets. */
#ifndef GP_EVENT_ANDROID_H
#define GP_EVENT_ANDROID_H

/* Each is stamped with its frame's end, and has tgid, start_ns, shown_ns, token and layer. */
#define GP_SURFACE_FRAME_EVENT "frame_timeline_surface"
#define GP_DISPLAY_FRAME_EVENT "frame_timeline_display"

#endif
