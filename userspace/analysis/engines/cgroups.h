/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_ANALYSIS_CGROUPS_H
#define GP_ANALYSIS_CGROUPS_H

#include "analysis/report.h"

/* The GPU time of the processes that are directly in one cgroup. */
struct gp_cgroup_report {
	const char *path;
	char *name; /* its container's id or its systemd unit, if it has one */
	uint64_t processes, jobs;
	int64_t busy_ns;
	bool estimated;
};

/* An array of those, the busiest first. It is empty if the recording names no cgroup. */
GArray *gp_sum_cgroups(const struct gp_report *report);

#endif
