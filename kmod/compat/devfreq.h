/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_COMPAT_DEVFREQ_H
#define GPUPROF_COMPAT_DEVFREQ_H

#include <linux/devfreq.h>

/* Android's GKI exports neither devfreq_register_notifier() nor class_interface_register(). */
#ifdef GPUPROF_GKI
#define GPUPROF_DEVFREQ_NOTIFIES false
#else
#define GPUPROF_DEVFREQ_NOTIFIES true
#endif

/* The struct that has freq_table and max_state. */
#ifdef GPUPROF_HAVE_DEVFREQ_FREQ_TABLE
#define gpuprof_devfreq_steps(devfreq) (devfreq)
#else
#define gpuprof_devfreq_steps(devfreq) ((devfreq)->profile)
#endif

/* The parameters of a class interface's add_dev() and remove_dev(). */
#ifdef GPUPROF_HAVE_CLASS_INTERFACE_BARE
#define GPUPROF_CLASS_PARAMS(dev) struct device *dev
#else
#define GPUPROF_CLASS_PARAMS(dev) struct device *dev, struct class_interface *unused
#endif

#endif
