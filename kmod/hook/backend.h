/* SPDX-License-Identifier: GPL-2.0 */
/* One backend: keeping its best hook set attached. Calls are serialised by the caller. */
#ifndef GPUPROF_BACKEND_H
#define GPUPROF_BACKEND_H

#include "hook.h"

/* Lets go of all that lies in @mod, or if that is NULL of everything. */
void gpuprof_backend_forget(struct gpuprof_backend *backend, struct module *mod);
/* Attaches the best set that is now whole, or detaches a backend that has refused. */
void gpuprof_backend_update(struct gpuprof_backend *backend);
/* Writes its line of "backends". */
void gpuprof_backend_show(const struct gpuprof_backend *backend, struct seq_file *m);

#endif
