/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_FLAGS_H
#define GPUPROF_FLAGS_H

/* The "flags" field of gpuprof_job_complete. Recordings hold these values. */
#define GPUPROF_RUN_PARTIAL 0x01 /* not the job's last run */
#define GPUPROF_RUN_ESTIMATE 0x02 /* the split among jobs was not observed */
#define GPUPROF_RUN_PREEMPTED 0x04
#define GPUPROF_RUN_CONTINUED 0x08 /* not the job's first run */
#define GPUPROF_RUN_WAIT_UNKNOWN 0x10
#define GPUPROF_RUN_ACTIVITY 0x20 /* a process's active time, on no known engine */
#define GPUPROF_RUN_UNMEASURED 0x40 /* the job's time cannot be seen: not 0, but unknown */
/* The job held the engine but waited for another: not busy time. Its event is gpuprof_job_stall. */
#define GPUPROF_RUN_STALLED 0x80
/* Firmware shared the engine out and no meter was read, so the time may be another process's. */
#define GPUPROF_RUN_GUESSED 0x100

/* Values of "tgid" that name no process. */
#define GPUPROF_TGID_DRIVER 0
#define GPUPROF_TGID_UNKNOWN (-1)

/* Sizes of the text fields, with the terminator. */
#define GPUPROF_DEV_LEN 32
#define GPUPROF_ENGINE_LEN 24
#define GPUPROF_COMM_LEN 16
#define GPUPROF_CGROUP_LEN 256

#endif
