/* SPDX-License-Identifier: GPL-2.0 */
/* What the events in gpuprof_events.h are filled from. */
#ifndef GPUPROF_RECORDS_H
#define GPUPROF_RECORDS_H

#include <linux/types.h>

#include "common/flags.h"

/**
 * struct gpuprof_owner - who queued a job
 * @tgid: the process, in the initial pid namespace, or a GPUPROF_TGID_* value
 * @pid: the thread
 * @start_ns: when the process started, which tells reused pids apart
 * @comm: the process's name
 */
struct gpuprof_owner {
	int tgid;
	int pid;
	u64 start_ns;
	char comm[GPUPROF_COMM_LEN];
};

/* The fields of gpuprof_job_complete that describe the run itself. */
struct gpuprof_run {
	u64 ctx;
	u64 seqno;
	u64 end_ns;
	u64 late_ns;
	u64 run_ns;
	u64 wait_ns;
	u64 cycles;
	int error;
	u16 width;
	u16 flags;
	u32 serial;
};

/* The job that a stalled job waited for. @engine has GPUPROF_ENGINE_LEN bytes. */
struct gpuprof_awaited {
	const char *engine;
	u64 ctx;
	u64 seqno;
};

#endif
