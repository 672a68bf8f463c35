/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a batch tells the model what it stands for, in the spare bits of MI_NOOP. With BATCH_WORK, the
 * low bits are microseconds of work. Without, they are a tag for the truth log.
 */
#ifndef MODEL_INTEL_BATCH_H
#define MODEL_INTEL_BATCH_H

#define BATCH_WORK 0x400000
/* No preemption, from this work until the next arbitration point. */
#define BATCH_HELD 0x200000
#define BATCH_MAX_US 0x1fffff

#endif
