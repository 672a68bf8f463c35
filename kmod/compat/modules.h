/* SPDX-License-Identifier: GPL-2.0 */
/* Which module holds an address, and where that module came from. The kernel exports neither. */
#ifndef GPUPROF_COMPAT_MODULES_H
#define GPUPROF_COMPAT_MODULES_H

#include <linux/kobject.h>
#include <linux/module.h>
#include <linux/string.h>

/* Writes the name of the module that holds @function, or "" if it is built in. Any context. */
static inline void gpuprof_module_of(const void *function, char name[MODULE_NAME_LEN])
{
	char text[128 + MODULE_NAME_LEN];
	const char *bracket;

	snprintf(text, sizeof(text), "%ps", function);
	bracket = strchr(text, '[');
	strscpy(name, bracket ? bracket + 1 : "", MODULE_NAME_LEN);
	name[strcspn(name, "]")] = '\0';
}

/* Whether @mod, or NULL for built-in code, was built with the kernel and so from its headers. */
static inline bool gpuprof_module_in_tree(const struct module *mod)
{
	return !mod || !(test_bit(TAINT_OOT_MODULE, &mod->taints) ||
			 test_bit(TAINT_FORCED_MODULE, &mod->taints));
}

/*
 * The same by name, for a module that has finished loading; false if that cannot be
 * told. Android's GKI need not export the look-up. May sleep.
 */
static inline bool gpuprof_module_named_in_tree(const char *name)
{
#ifdef GPUPROF_GKI
	return !*name;
#else
	struct kset *modules = THIS_MODULE->mkobj.kobj.kset;
	struct kobject *found = *name && modules ? kset_find_obj(modules, name) : NULL;
	bool in_tree;

	if (!found)
		return !*name;
	in_tree = gpuprof_module_in_tree(container_of(found, struct module_kobject, kobj)->mod);
	kobject_put(found);
	return in_tree;
#endif
}

#endif
