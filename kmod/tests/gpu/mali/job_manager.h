/* SPDX-License-Identifier: GPL-2.0 */
/* The job manager's page of registers. Every call but the first needs model_lock. */
#ifndef MODEL_MALI_JOB_MANAGER_H
#define MODEL_MALI_JOB_MANAGER_H

#include "chip.h"

extern struct irq_source job_manager_irq;

void job_manager_init(void);
void job_manager_reset(void);
u32 job_manager_read(u32 offset);
void job_manager_write(u32 offset, u32 value);

#endif
