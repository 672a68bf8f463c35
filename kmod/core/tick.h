/* SPDX-License-Identifier: GPL-2.0 */
/* The module's housekeeping, once a second while it has anything to do. */
#ifndef GPUPROF_TICK_H
#define GPUPROF_TICK_H

#include <linux/types.h>

/* @housekeeping may sleep, and returns whether it needs the next tick on time. */
void gpuprof_tick_start(bool (*housekeeping)(void));
/* No tick runs once this has returned. */
void gpuprof_tick_stop(void);

/**
 * gpuprof_tick_wake() - say that something happened which the next ticks should see
 *
 * If the tick was dozing, it runs at once.
 *
 * Context: Any, NMI included.
 */
void gpuprof_tick_wake(void);

#endif
