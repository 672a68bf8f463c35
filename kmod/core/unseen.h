/* SPDX-License-Identifier: GPL-2.0 */
/* The list of GPUs that may have done work which gpuprof cannot see. All of it may sleep. */
#ifndef GPUPROF_UNSEEN_H
#define GPUPROF_UNSEEN_H

#include <linux/seq_file.h>

/**
 * enum gpuprof_unseen_reason - why work cannot be seen
 * @GPUPROF_UNSEEN_DRIVER: no backend follows the driver
 * @GPUPROF_UNSEEN_DETACHED: the driver's backend could not attach to it
 * @GPUPROF_UNSEEN_ROCM: a process uses ROCm, whose queues the hardware reads directly
 * @GPUPROF_UNSEEN_USER_QUEUES: a process uses amdgpu's user queues, likewise
 * @GPUPROF_UNSEEN_PUSH_BUFFERS: a process uses nouveau's push buffers, which pass no scheduler
 * @GPUPROF_UNSEEN_COUNT: the number of reasons
 */
enum gpuprof_unseen_reason {
	GPUPROF_UNSEEN_DRIVER,
	GPUPROF_UNSEEN_DETACHED,
	GPUPROF_UNSEEN_ROCM,
	GPUPROF_UNSEEN_USER_QUEUES,
	GPUPROF_UNSEEN_PUSH_BUFFERS,
	GPUPROF_UNSEEN_COUNT
};

/*
 * Lists a GPU until the next reset, and returns the reason's word. A backend repeats
 * this each second while the reason holds. @driver must be a string constant.
 */
const char *gpuprof_unseen_add(const char *dev, const char *driver,
			       enum gpuprof_unseen_reason reason);
/* Forgets the reasons that no longer hold. */
void gpuprof_unseen_reset(void);

/* Writes a sentence for each entry, between @before and @after. Returns how many. */
unsigned int gpuprof_unseen_explain(struct seq_file *m, const char *before, const char *after);
/* The debugfs file "unseen". */
int gpuprof_unseen_show(struct seq_file *m, void *unused);

#endif
