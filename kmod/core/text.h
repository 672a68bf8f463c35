/* SPDX-License-Identifier: GPL-2.0 */
/* The contents of the debugfs files. Each function is a seq_file's show(). */
#ifndef GPUPROF_TEXT_H
#define GPUPROF_TEXT_H

#include <linux/seq_file.h>

/* records.c: a line of key=value pairs per record. */
int gpuprof_engines_show(struct seq_file *m, void *unused);
int gpuprof_clients_show(struct seq_file *m, void *unused);
int gpuprof_devices_show(struct seq_file *m, void *unused);
int gpuprof_displays_show(struct seq_file *m, void *unused);
int gpuprof_clocks_show(struct seq_file *m, void *unused);

/* summary.c */
int gpuprof_summary_show(struct seq_file *m, void *unused);

/* Writes a name as one word: space, '=', '\' and all that is not printable ASCII as \xNN. */
void gpuprof_put_word(struct seq_file *m, const char *name);

#endif
