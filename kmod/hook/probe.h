/* SPDX-License-Identifier: GPL-2.0 */
/* One hook: finding its site, attaching and detaching. All of it may sleep. */
#ifndef GPUPROF_PROBE_H
#define GPUPROF_PROBE_H

#include "hook.h"

struct module;

/* Why no kprobe can be used, or NULL. */
const char *gpuprof_probe_kprobes_missing(void);

/* Makes @tp the hook's site if it has the name and prototype. @mod is NULL if built in. */
bool gpuprof_probe_offer_tracepoint(struct gpuprof_hook *hook, struct tracepoint *tp,
				    struct module *mod);
/* Looks for a kprobe's function in @mod, which is quick, or if that is NULL everywhere. */
bool gpuprof_probe_find_function(struct gpuprof_hook *hook, struct module *mod);

int gpuprof_probe_attach(struct gpuprof_hook *hook);
/* A tracepoint's probe may still be running until tracepoint_synchronize_unregister(). */
void gpuprof_probe_detach(struct gpuprof_hook *hook);
unsigned long gpuprof_probe_missed(const struct gpuprof_hook *hook);

#endif
