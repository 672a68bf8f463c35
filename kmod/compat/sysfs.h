/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Looking at sysfs from inside the kernel, where a driver offers a fact in no other way.
 * All of it may sleep. Android's GKI need not export the look-up, so there nothing is found.
 */
#ifndef GPUPROF_COMPAT_SYSFS_H
#define GPUPROF_COMPAT_SYSFS_H

#include <linux/device.h>
#include <linux/sysfs.h>

/* The file or folder at the relative @path under @kobj, for sysfs_put(); or NULL. */
static inline struct kernfs_node *gpuprof_sysfs_find(struct kobject *kobj, const char *path)
{
#ifdef GPUPROF_GKI
	return NULL;
#else
	struct kernfs_node *node = kobj->sd ? sysfs_get(kobj->sd) : NULL, *parent;
	char copy[64], *rest = copy;

	strscpy(copy, path, sizeof(copy));
	while (node && rest) {
		parent = node;
		node = sysfs_get_dirent(parent, strsep(&rest, "/"));
		sysfs_put(parent);
	}
	return node;
#endif
}

static inline void gpuprof_sysfs_put(struct kernfs_node *node)
{
#ifndef GPUPROF_GKI
	sysfs_put(node);
#endif
}

static inline bool gpuprof_device_has_file(struct device *dev, const char *name)
{
	struct kernfs_node *file = device_is_registered(dev) ?
					   gpuprof_sysfs_find(&dev->kobj, name) :
					   NULL;

	gpuprof_sysfs_put(file);
	return file;
}

/* How many folders the folder at @path under @kobj holds; 0 if there is none. */
static inline unsigned long gpuprof_sysfs_folders(struct kobject *kobj, const char *path)
{
	struct kernfs_node *node = gpuprof_sysfs_find(kobj, path);
	unsigned long count = node && kernfs_type(node) == KERNFS_DIR ?
				      READ_ONCE(node->dir.subdirs) :
				      0;

	gpuprof_sysfs_put(node);
	return count;
}

/**
 * gpuprof_sysfs_read() - read a text attribute
 * @kobj: where the search begins
 * @folder: the path from there to the attribute's kobject, or NULL for @kobj itself
 * @name: the attribute, which must not be a binary one
 * @page: a whole page, which receives the text with a terminator
 *
 * Context: The caller must keep the attribute's driver bound, as by its device's lock.
 * Return: whether there is such an attribute, and it gave some text.
 */
static inline bool gpuprof_sysfs_read(struct kobject *kobj, const char *folder, const char *name,
				      char *page)
{
	struct kernfs_node *node;
	ssize_t length = 0;

	if (folder) {
		node = gpuprof_sysfs_find(kobj, folder);
		kobj = node && kernfs_type(node) == KERNFS_DIR ? node->priv : NULL;
		gpuprof_sysfs_put(node);
	}
	node = kobj ? gpuprof_sysfs_find(kobj, name) : NULL;
	if (node && kernfs_type(node) == KERNFS_FILE)
		length = kobj->ktype->sysfs_ops->show(kobj, node->priv, page);
	gpuprof_sysfs_put(node);
	page[clamp_t(ssize_t, length, 0, PAGE_SIZE - 1)] = '\0';
	return length > 0;
}

#endif
