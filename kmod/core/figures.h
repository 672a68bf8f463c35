/* SPDX-License-Identifier: GPL-2.0 */
/* The accumulators. Each only grows within an epoch. */
#ifndef GPUPROF_FIGURES_H
#define GPUPROF_FIGURES_H

#include "core.h"

#define GPUPROF_MAX_ENGINES 48
#define GPUPROF_MAX_CLIENTS 1280
#define GPUPROF_MAX_CGROUPS 128
#define GPUPROF_MAX_DISPLAYS 16
#define GPUPROF_MAX_CLOCKS 32
#define GPUPROF_LATENCY_BUCKETS 24

/**
 * struct gpuprof_engine_figures - an engine's sums
 * @jobs: jobs finished
 * @errors: those that failed
 * @preemptions: runs cut short by a preemption
 * @busy_ns: the sum of its runs
 * @stalled_ns: the sum of its stalls
 * @wait_ns: the sum of the known waits
 * @waits: how many those are
 * @max_run_ns: the longest job, all its runs together
 * @max_wait_ns: the longest wait
 * @cycles: @busy_ns times the clock
 * @flags: every GPUPROF_RUN_* bit that a run has carried
 * @latency: jobs by time from queueing to finishing: bucket i is under 2^i
 *	microseconds, and the last has the rest
 */
struct gpuprof_engine_figures {
	u64 jobs;
	u64 errors;
	u64 preemptions;
	u64 busy_ns;
	u64 stalled_ns;
	u64 wait_ns;
	u64 waits;
	u64 max_run_ns;
	u64 max_wait_ns;
	u64 cycles;
	unsigned int flags;
	u64 latency[GPUPROF_LATENCY_BUCKETS];
};

/* The sums of a process, or of a cgroup. */
struct gpuprof_client_figures {
	u64 jobs;
	u64 busy_ns;
	u64 wait_ns;
	u64 cycles;
};

static inline void gpuprof_sums_add(struct gpuprof_client_figures *to,
				    const struct gpuprof_client_figures *from)
{
	to->jobs += from->jobs;
	to->busy_ns += from->busy_ns;
	to->wait_ns += from->wait_ns;
	to->cycles += from->cycles;
}

/* @tgid made the last flip. */
struct gpuprof_display_figures {
	u64 flips;
	u64 first_ns;
	u64 last_ns;
	int tgid;
};

struct gpuprof_clock_figures {
	u32 khz;
	u64 time_ns;
	u64 busy_ns;
};

/**
 * struct gpuprof_device_figures - a device's sums
 * @queued: jobs accepted; with @carried, the sum of those finished, dropped and in flight
 * @carried: jobs in flight when the epoch began
 * @finished: jobs finished
 * @dropped: jobs that left unfinished, by reason
 * @unmatched: completions of no known job
 * @unmeasured: finished jobs whose time could not be seen
 * @clients_evicted: processes folded into "(others)" to make room
 * @engines_refused: times that an engine or a display found no room
 * @level_ns: time with that many engines busy
 * @displays: by CRTC
 * @clocks: in the order first seen; the last, with no @khz, has all that found no room
 */
struct gpuprof_device_figures {
	u64 queued;
	u64 carried;
	u64 finished;
	u64 dropped[GPUPROF_DROP_COUNT];
	u64 unmatched;
	u64 unmeasured;
	u64 clients_evicted;
	u64 engines_refused;
	u64 level_ns[GPUPROF_MAX_ENGINES + 1];
	struct gpuprof_display_figures displays[GPUPROF_MAX_DISPLAYS];
	struct gpuprof_clock_figures clocks[GPUPROF_MAX_CLOCKS];
};

extern const char *const gpuprof_drop_names[GPUPROF_DROP_COUNT];

#endif
