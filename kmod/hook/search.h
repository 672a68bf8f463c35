/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the sites of a backend's hooks. Calls may sleep, and are serialised by the caller. */
#ifndef GPUPROF_SEARCH_H
#define GPUPROF_SEARCH_H

#include "hook.h"

static inline struct gpuprof_hook *gpuprof_hooks_end(const struct gpuprof_hook_set *set)
{
	return set->hooks + set->count;
}

static inline const struct gpuprof_hook_set *gpuprof_sets_end(const struct gpuprof_backend *backend)
{
	return backend->sets + backend->set_count;
}

/* Whether the hook has a site in @mod, or if that is NULL anywhere. */
static inline bool gpuprof_hook_lies_in(const struct gpuprof_hook *hook, const struct module *mod)
{
	return hook->site && (!mod || within_module((unsigned long)hook->site, mod));
}

/* Gives a tracepoint to the hooks that want it; @mod is NULL if it is built in. */
void gpuprof_search_offer(struct gpuprof_backend *backend, struct tracepoint *tp,
			  struct module *mod);
/* Looks for functions: in a module that has arrived, or if @mod is NULL everywhere. */
void gpuprof_search_functions(struct gpuprof_backend *backend, struct module *mod);

#endif
