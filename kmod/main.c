// SPDX-License-Identifier: GPL-2.0
/* Loading and unloading. The hooks come last and go first, so they always find a core. */

#include <linux/module.h>

#include "core/control.h"
#include "core/debugfs.h"
#include "hook/hook.h"
#include "threads/threads.h"

static int __init gpuprof_init(void)
{
	int err;

	err = gpuprof_core_init();
	if (err)
		return err;
	err = gpuprof_threads_init();
	if (err)
		goto exit_core;
	err = gpuprof_hooks_init();
	if (err)
		goto exit_threads;
	gpuprof_debugfs_init(gpuprof_backends_show);
	return 0;

exit_threads:
	gpuprof_threads_exit();
exit_core:
	gpuprof_core_exit();
	return err;
}

static void __exit gpuprof_exit(void)
{
	gpuprof_debugfs_exit();
	gpuprof_hooks_exit();
	gpuprof_threads_exit();
	gpuprof_core_exit();
}

module_init(gpuprof_init);
module_exit(gpuprof_exit);

MODULE_DESCRIPTION("GPU profiler for unmodified drivers");
MODULE_VERSION(GPUPROF_VERSION);
MODULE_LICENSE("GPL");
