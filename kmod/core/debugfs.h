/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_DEBUGFS_H
#define GPUPROF_DEBUGFS_H

struct seq_file;

/* Never fails: without debugfs the events still work, and the kernel's log says so. */
void gpuprof_debugfs_init(int (*backends_show)(struct seq_file *m, void *unused));
void gpuprof_debugfs_exit(void);

#endif
