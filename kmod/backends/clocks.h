/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_CLOCKS_H
#define GPUPROF_CLOCKS_H

/**
 * gpuprof_clocks_poll_soon() - have the clocks read without waiting for the next tick
 *
 * A backend calls this as it meets a GPU or a queue, so that the first jobs have cycles.
 *
 * Context: A tracepoint's probe, of a backend that precedes "clocks" in table.c.
 */
void gpuprof_clocks_poll_soon(void);

#endif
