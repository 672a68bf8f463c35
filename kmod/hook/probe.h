/* SPDX-License-Identifier: GPL-2.0 */
/* One hook: finding its site, attaching and detaching. All of it may sleep. */
#ifndef GPUPROF_PROBE_H
#define GPUPROF_PROBE_H

#include "hook.h"

/* Why no kprobe can be used, or NULL. */
const char *gpuprof_probe_kprobes_missing(void);

/* Whether @tp has the hook's name and prototype. @mod holds it, or is NULL if it is built in. */
bool gpuprof_probe_is_tracepoint(const struct gpuprof_hook *hook, struct tracepoint *tp,
				 struct module *mod);

/**
 * struct gpuprof_function - a function that was looked up
 * @address: where it is
 * @module: the module that holds it, or "" if it is built in
 * @after_ftrace: the instruction after its call to ftrace, if that is where a kprobe goes; or NULL
 * @error: why it cannot be probed, or 0
 */
struct gpuprof_function {
	void *address;
	char module[MODULE_NAME_LEN];
	kprobe_opcode_t *after_ftrace;
	int error;
};

/*
 * Looks for a kprobe's function in @module, which is quick. If that is "", looks in the
 * kernel and then in every module, and gives the first function of that name.
 */
bool gpuprof_probe_find_function(const struct gpuprof_hook *hook, const char *module,
				 struct gpuprof_function *found);

int gpuprof_probe_attach(struct gpuprof_hook *hook);
/* A tracepoint's probe may still be running until tracepoint_synchronize_unregister(). */
void gpuprof_probe_detach(struct gpuprof_hook *hook);
unsigned long gpuprof_probe_missed(const struct gpuprof_hook *hook);

#endif
