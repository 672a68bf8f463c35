/* SPDX-License-Identifier: GPL-2.0 */
/* Samples the i915 PMU into a recording, and sets its totals beside the module's. */
#ifndef GP_RECORD_PMU_LOG_H
#define GP_RECORD_PMU_LOG_H

#include "capture/tracefs/tracing.h"

struct gp_pmu_log;

/* NULL if there is no PMU, which the functions below allow. */
struct gp_pmu_log *gp_pmu_log_start(struct gp_tracing *tracing);
/* Writes a sample. */
void gp_pmu_log_poll(struct gp_pmu_log *log);
/* Writes the last sample. */
void gp_pmu_log_stop(struct gp_pmu_log *log);
void gp_pmu_log_print(const struct gp_pmu_log *log);
void gp_pmu_log_free(struct gp_pmu_log *log);

#endif
