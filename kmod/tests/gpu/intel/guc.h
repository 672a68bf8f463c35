/* SPDX-License-Identifier: GPL-2.0 */
/* The GuC firmware, as the drivers see it: guc.c takes their messages, for guc_scheduler.c. */
#ifndef MODEL_INTEL_GUC_H
#define MODEL_INTEL_GUC_H

#include "model.h"

#define FREQUENCY_REQUEST 0xa008

enum guc_event {
	GUC_SCHEDULING_SET = 0x1002,
	GUC_CONTEXT_WAS_RESET = 0x1008,
	GUC_DEREGISTERED = 0x4600,
	GUC_TLB_INVALIDATED = 0x7001,
};

struct guc_context {
	struct list_head link;
	u32 id, address, tail;
	/* It may run on those engines of the class whose logical instances are in the mask. */
	u32 class, mask;
	/* 0 is the highest priority. A time of 0 is for ever. */
	u32 priority, quantum_us, preempt_timeout_us;
	/* The parent of a parallel submission. Its children have the next ids. */
	u32 width, queue_descriptor, queue, queue_bytes;
	bool enabled, runnable;
	/* The driver waits to hear that it has left its engine. */
	bool disabling;
	/* Its place in the round robin. */
	u64 turn;
	/* When its engine is reset, unless it gives way; 0 if it has not been asked to. */
	u64 deadline_ns;
	struct engine *engine;
};

/* guc.c */
bool guc_write(u32 offset, u32 value);
void guc_reset(void);
void guc_send_event(enum guc_event event, u32 id, u32 value);

/* guc_scheduler.c */
bool guc_schedules(void);
void guc_schedule(struct engine *e);
void guc_complete(struct engine *e);
void guc_scheduler_reset(void);
void guc_set_usage_buffer(u32 address);
struct guc_context *guc_find(u32 id);
struct guc_context *guc_register(u32 id, u32 class, u32 mask, u32 address);
void guc_deregister(struct guc_context *context);
void guc_make_runnable(struct guc_context *context, u32 tail);
void guc_wake_class(u32 class);

#endif
