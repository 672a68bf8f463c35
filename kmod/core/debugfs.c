// SPDX-License-Identifier: GPL-2.0
/* The files in /sys/kernel/debug/gpuprof, all for root alone. */

#define pr_fmt(fmt) "gpuprof: " fmt

#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#include "control.h"
#include "core.h"
#include "debugfs.h"
#include "text.h"
#include "unseen.h"

static struct dentry *dir;

static int text_open(struct inode *inode, struct file *file)
{
	return single_open(file, inode->i_private, NULL);
}

static const struct file_operations text_fops = {
	.owner = THIS_MODULE,
	.open = text_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = single_release,
};

/* Takes "0" or "1". kstrtobool() would take any word that starts with a 1, n or y. */
static int read_switch(const char __user *user, size_t size)
{
	char text[4] = "";

	if (size >= sizeof(text))
		return -EINVAL;
	if (copy_from_user(text, user, size))
		return -EFAULT;
	if (strlen(text) != size)
		return -EINVAL;
	return sysfs_streq(text, "1") ? 1 : sysfs_streq(text, "0") ? 0 : -EINVAL;
}

static ssize_t enable_read(struct file *file, char __user *user, size_t size, loff_t *offset)
{
	return simple_read_from_buffer(user, size, offset, gpuprof_enabled() ? "1\n" : "0\n", 2);
}

static ssize_t enable_write(struct file *file, const char __user *user, size_t size, loff_t *offset)
{
	int value = read_switch(user, size);

	if (value < 0)
		return value;
	gpuprof_core_enable(value);
	return size;
}

static const struct file_operations enable_fops = {
	.owner = THIS_MODULE,
	.read = enable_read,
	.write = enable_write,
	.llseek = default_llseek,
};

static ssize_t reset_write(struct file *file, const char __user *user, size_t size, loff_t *offset)
{
	int value = read_switch(user, size);

	if (value != 1)
		return value ?: -EINVAL;
	gpuprof_core_reset();
	return size;
}

static const struct file_operations reset_fops = {
	.owner = THIS_MODULE,
	.write = reset_write,
	.llseek = noop_llseek,
};

static bool create(const char *name, umode_t mode, void *data, const struct file_operations *fops)
{
	return !IS_ERR(debugfs_create_file(name, mode, dir, data, fops));
}

void gpuprof_debugfs_init(int (*backends_show)(struct seq_file *m, void *unused))
{
	dir = debugfs_create_dir("gpuprof", NULL);
	if (!IS_ERR(dir) && create("summary", 0400, gpuprof_summary_show, &text_fops) &&
	    create("backends", 0400, backends_show, &text_fops) &&
	    create("engines", 0400, gpuprof_engines_show, &text_fops) &&
	    create("clients", 0400, gpuprof_clients_show, &text_fops) &&
	    create("cgroups", 0400, gpuprof_cgroups_show, &text_fops) &&
	    create("devices", 0400, gpuprof_devices_show, &text_fops) &&
	    create("displays", 0400, gpuprof_displays_show, &text_fops) &&
	    create("clocks", 0400, gpuprof_clocks_show, &text_fops) &&
	    create("unseen", 0400, gpuprof_unseen_show, &text_fops) &&
	    create("enable", 0600, NULL, &enable_fops) && create("reset", 0200, NULL, &reset_fops))
		return;

	debugfs_remove_recursive(dir);
	dir = NULL;
	pr_notice(
		"no debugfs files: debugfs is off (CONFIG_DEBUG_FS, debugfs=) or out of memory; the trace events still work\n");
}

void gpuprof_debugfs_exit(void)
{
	debugfs_remove_recursive(dir);
}
