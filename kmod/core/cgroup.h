/* SPDX-License-Identifier: GPL-2.0 */
/* The current process's place in the cgroup v2 hierarchy. Preemption is off. */
#ifndef GPUPROF_CGROUP_H
#define GPUPROF_CGROUP_H

#include <linux/cgroup.h>

#include "state.h"

#ifdef CONFIG_CGROUPS

/* With preemption off, RCU keeps the cgroup and its ancestors. */
static inline struct cgroup *gpuprof_cgroup_current(void)
{
	return rcu_dereference_sched(current->group_leader->cgroups)->dfl_cgrp;
}

static inline u64 gpuprof_cgroup_current_id(void)
{
	return cgroup_id(gpuprof_cgroup_current());
}

/* The device's entry for that cgroup, or its first if there is no room. Needs its lock. */
struct gpuprof_cgroup *gpuprof_cgroup_get_current(struct gpuprof_device *dev);

#else

static inline u64 gpuprof_cgroup_current_id(void)
{
	return 0;
}

static inline struct gpuprof_cgroup *gpuprof_cgroup_get_current(struct gpuprof_device *dev)
{
	return dev->cgroups;
}

#endif

#endif
