// SPDX-License-Identifier: GPL-2.0
/* Finds the sites of a backend's hooks. "DOC: Hooks" in hook.h gives the rules. */

#include "compat/modules.h"
#include "probe.h"
#include "search.h"

/**
 * struct search - a search for one set's hooks
 * @backend: the set's backend
 * @set: the set
 * @mod: the module that is arriving, or NULL
 */
struct search {
	struct gpuprof_backend *backend;
	const struct gpuprof_hook_set *set;
	struct module *mod;
};

/* An arriving module cannot be found by its name yet. */
static bool in_tree(const struct search *search, const char *module)
{
	if (search->mod && !strcmp(search->mod->name, module))
		return gpuprof_module_in_tree(search->mod);
	return gpuprof_module_named_in_tree(module);
}

/* Makes @site the hook's, unless the set would misread that module's structs. */
static bool take(const struct search *search, struct gpuprof_hook *hook, void *site,
		 const char *module, int error)
{
	if (search->set->kernel_layout && !in_tree(search, module)) {
		if (!hook->optional)
			strscpy(search->backend->foreign, module, MODULE_NAME_LEN);
		return false;
	}
	if (hook->site)
		return false;
	hook->site = site;
	hook->error = error;
	strscpy(hook->module, module, MODULE_NAME_LEN);
	return true;
}

void gpuprof_search_offer(struct gpuprof_backend *backend, struct tracepoint *tp,
			  struct module *mod)
{
	struct search search = { backend, backend->sets, mod };
	struct gpuprof_hook *hook;

	for (; search.set < gpuprof_sets_end(backend); search.set++)
		for (hook = search.set->hooks; hook < gpuprof_hooks_end(search.set); hook++)
			if (gpuprof_probe_is_tracepoint(hook, tp, mod))
				take(&search, hook, tp, mod ? mod->name : "", 0);
}

/* Gives a hook that has no site its function in @module, or if that is "" anywhere. */
static bool find(const struct search *search, struct gpuprof_hook *hook, const char *module)
{
	struct gpuprof_function found;

	return !hook->site && gpuprof_probe_find_function(hook, module, &found) &&
	       take(search, hook, found.address, found.module, found.error);
}

/* Tries the modules that hold the set's other hooks, and only then the rest. */
static bool find_anywhere(const struct search *search, struct gpuprof_hook *hook)
{
	const struct gpuprof_hook *other;

	for (other = search->set->hooks; other < gpuprof_hooks_end(search->set); other++)
		if (other->site && *other->module && find(search, hook, other->module))
			return true;
	return find(search, hook, "");
}

/* A search of all symbols is slow, so it ends as soon as the set cannot be whole. */
static bool find_everywhere(const struct search *search)
{
	struct gpuprof_hook *hook, *end = gpuprof_hooks_end(search->set);

	for (hook = search->set->hooks; hook < end; hook++)
		if (hook->kind == GPUPROF_HOOK_TRACEPOINT && !hook->optional && !hook->site)
			return false;
	for (hook = search->set->hooks; hook < end; hook++)
		if (!hook->optional && !hook->site && !find_anywhere(search, hook))
			return false;
	for (hook = search->set->hooks; hook < end; hook++)
		find_anywhere(search, hook);
	return true;
}

static bool has_function(const struct gpuprof_hook *hook)
{
	return hook->kind != GPUPROF_HOOK_TRACEPOINT && hook->site;
}

/* Whether @module, or the kernel if that is "", has a function of the hook's name. */
static bool defines(const char *module, const struct gpuprof_hook *hook,
		    struct gpuprof_function *found)
{
	return has_function(hook) && gpuprof_probe_find_function(hook, module, found) &&
	       !strcmp(found->module, module);
}

static unsigned int count_defined(const struct gpuprof_hook_set *set, const char *module)
{
	const struct gpuprof_hook *hook;
	struct gpuprof_function found;
	unsigned int count = 0;

	for (hook = set->hooks; hook < gpuprof_hooks_end(set); hook++)
		count += has_function(hook) &&
			 (!strcmp(hook->module, module) || defines(module, hook, &found));
	return count;
}

/*
 * If a set's functions were found in several modules, some may be namesakes in code that
 * is no GPU driver. The module that has the most of them gives all that it has.
 */
static void drop_namesakes(const struct search *search)
{
	struct gpuprof_hook *hook, *end = gpuprof_hooks_end(search->set);
	char home[MODULE_NAME_LEN] = "";
	struct gpuprof_function found;
	unsigned int count, most = 0;

	for (hook = search->set->hooks; hook < end; hook++) {
		if (!has_function(hook) || (most && !strcmp(hook->module, home)))
			continue;
		count = count_defined(search->set, hook->module);
		if (count > most) {
			most = count;
			strscpy(home, hook->module, sizeof(home));
		}
	}
	for (hook = search->set->hooks; hook < end; hook++) {
		if (hook->attached || !strcmp(hook->module, home) || !defines(home, hook, &found))
			continue;
		hook->site = NULL;
		take(search, hook, found.address, found.module, found.error);
	}
}

void gpuprof_search_functions(struct gpuprof_backend *backend, struct module *mod)
{
	struct search search = { backend, backend->sets, mod };
	struct gpuprof_hook *hook;

	for (; search.set < gpuprof_sets_end(backend); search.set++) {
		bool concerned = !mod;

		for (hook = search.set->hooks; mod && hook < gpuprof_hooks_end(search.set); hook++)
			concerned |= find(&search, hook, mod->name) ||
				     gpuprof_hook_lies_in(hook, mod);
		if (concerned && find_everywhere(&search))
			drop_namesakes(&search);
	}
}
