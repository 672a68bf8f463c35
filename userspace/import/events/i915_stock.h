/* SPDX-License-Identifier: GPL-2.0 */
/* i915 with no low-level tracepoints: when each request was added, and when it was seen done. */
#ifndef GP_I915_STOCK_H
#define GP_I915_STOCK_H

#include "timeline/jobs.h"

struct gp_i915_stock;

struct gp_i915_stock *gp_i915_stock_new(void);
void gp_i915_stock_free(struct gp_i915_stock *stock);

/* Returns the tag by which the other calls know the request. */
uint32_t gp_i915_stock_add(struct gp_i915_stock *stock, const struct gp_open_job *job,
			   uint32_t engine);
void gp_i915_stock_submitted(struct gp_i915_stock *stock, uint32_t tag, int64_t now_ns);
/* It had finished by now. @global is its number on its engine, or 0 if unknown. */
void gp_i915_stock_done(struct gp_i915_stock *stock, uint32_t tag, uint32_t global, int64_t now_ns);
/* The engine had finished all requests up to @global. */
void gp_i915_stock_notify(struct gp_i915_stock *stock, uint32_t engine, uint32_t global,
			  int64_t now_ns);
/* Adds the runs. */
void gp_i915_stock_finish(struct gp_i915_stock *stock, struct gp_builder *builder);

#endif
