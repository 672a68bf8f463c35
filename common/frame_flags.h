/* SPDX-License-Identifier: GPL-2.0 */
/* The flags of the events in Documentation/frame-events.md. Recordings hold these values. */
#ifndef GPUPROF_FRAME_FLAGS_H
#define GPUPROF_FRAME_FLAGS_H

/* The "flags" field of gpuprof_thread. */
#define GPUPROF_SPAN_SUMMED 0x01 /* several short waits, moved to the end of the span */

/* The "flags" field of gpuprof_flip_shown. */
#define GPUPROF_SHOWN_VARIABLE 0x01 /* variable refresh is on: the period is the shortest */
#define GPUPROF_SHOWN_ASYNC 0x02 /* the flip did not wait for a refresh */
#define GPUPROF_SHOWN_NO_VBLANK 0x04 /* the display has no refresh to wait for */

/* The size of the "reason" field of gpuprof_thread, with the terminator. */
#define GPUPROF_REASON_LEN 8

#endif
