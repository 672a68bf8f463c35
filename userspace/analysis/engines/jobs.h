/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_ANALYSIS_JOBS_H
#define GP_ANALYSIS_JOBS_H

#include "analysis/report.h"

/* A job's runs taken together, and not clipped to the window. */
struct gp_job_report {
	const struct gp_run *first, *last;
	unsigned int runs, preemptions;
	int64_t run_ns;
	double wait_ns;
	double cycles;
	bool estimated;
	const struct gp_stream_report *stream; /* of the frame that owns it, or NULL */
	ssize_t frame;
};

/* Visits each job that the report counts, in the order in which their last runs began. */
void gp_visit_jobs(const struct gp_report *report,
		   void (*visit)(const struct gp_job_report *job, void *data), void *data);

#endif
