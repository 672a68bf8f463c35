/* SPDX-License-Identifier: GPL-2.0 */
/* The contents of the debugfs files. Each function is a seq_file's show(). */
#ifndef GPUPROF_TEXT_H
#define GPUPROF_TEXT_H

#include <linux/seq_file.h>

/* records.c: a line of key=value pairs per record. */
int gpuprof_engines_show(struct seq_file *m, void *unused);
int gpuprof_clients_show(struct seq_file *m, void *unused);
int gpuprof_cgroups_show(struct seq_file *m, void *unused);
int gpuprof_devices_show(struct seq_file *m, void *unused);
int gpuprof_displays_show(struct seq_file *m, void *unused);
int gpuprof_clocks_show(struct seq_file *m, void *unused);

/* summary.c */
int gpuprof_summary_show(struct seq_file *m, void *unused);

/* To keep a name one word, such a byte is written as \xNN. */
static inline bool gpuprof_needs_escape(u8 c)
{
	return c <= ' ' || c > '~' || c == '=' || c == '\\';
}

/* Writes a name as one word. */
void gpuprof_put_word(struct seq_file *m, const char *name);

#endif
