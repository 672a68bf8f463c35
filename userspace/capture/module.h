/* SPDX-License-Identifier: GPL-2.0 */
/* What gpuprof.ko can and cannot see, by its debugfs files or, without it, by sysfs. */
#ifndef GP_RECORD_MODULE_H
#define GP_RECORD_MODULE_H

#include "format/notes.h"

#define GP_MODULE_DEBUGFS "/sys/kernel/debug/gpuprof"

/* @backend is a line of the file "backends". */
bool gp_backend_is_attached(const char *backend);
/* True too if debugfs is not there to tell. */
bool gp_module_times_jobs(void);
bool gp_module_is_stopped(void);

/* The kind of work that a reason in the file "unseen" stands for. */
const char *gp_unseen_text(const char *reason);
/* A struct gp_note_unseen, with lasting strings, for each GPU with work that no event shows. */
GArray *gp_unseen_work(const char *sysfs, const char *debugfs);

#endif
