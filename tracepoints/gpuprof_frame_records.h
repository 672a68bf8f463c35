/* SPDX-License-Identifier: GPL-2.0 */
/* What the events in gpuprof_frame_events.h are filled from. */
#ifndef GPUPROF_FRAME_RECORDS_H
#define GPUPROF_FRAME_RECORDS_H

#include <linux/types.h>

#include "common/flags.h"
#include "common/frame_flags.h"

/**
 * struct gpuprof_wake - what ended a thread's sleep
 * @reason: what it had been waiting for: a word, padded with zeroes
 * @waker: the thread that woke it; 0 for an interrupt
 */
struct gpuprof_wake {
	char reason[GPUPROF_REASON_LEN];
	int waker;
};

/**
 * struct gpuprof_span - a thread's time from its last event until now, in this order
 * @ran_ns: on a CPU
 * @blocked_ns: asleep
 * @runnable_ns: ready to run, and waiting for a CPU
 * @flags: GPUPROF_SPAN_*
 */
struct gpuprof_span {
	u64 ran_ns;
	u64 blocked_ns;
	u64 runnable_ns;
	u32 flags;
};

/**
 * struct gpuprof_holder - the task that had a CPU for longest while a thread waited for it
 * @held_ns: how long it had the CPU in that time
 * @pid: the task
 * @tgid: its process
 * @comm: its name
 */
struct gpuprof_holder {
	u64 held_ns;
	int pid;
	int tgid;
	char comm[GPUPROF_COMM_LEN];
};

/**
 * struct gpuprof_shown - a flip that has reached the screen
 * @shown_ns: when, on CLOCK_MONOTONIC
 * @late_ns: how long ago that was; negative while the display is still in its blanking
 * @wait_ns: from the request to @shown_ns
 * @period_ns: the display's period, or its shortest; 0 if it has none that is known
 * @seq: the display's count of refreshes
 * @flags: GPUPROF_SHOWN_*
 * @tgid: the process that asked for the flip
 */
struct gpuprof_shown {
	u64 shown_ns;
	s64 late_ns;
	u64 wait_ns;
	u32 period_ns;
	u32 seq;
	u32 flags;
	int tgid;
};

#endif
