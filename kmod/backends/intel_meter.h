/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_INTEL_METER_H
#define GPUPROF_INTEL_METER_H

#include <linux/types.h>

/**
 * DOC: Intel's context meters
 *
 * When an Intel GPU switches a context out, it saves the context's registers to memory,
 * each after its own address. One of them, CTX_TIMESTAMP, counts the ticks for which the
 * context has run; fdinfo's times come from it. The drivers read it only now and then,
 * and export nothing, so gpuprof reads the saved registers itself.
 *
 * The drivers keep the way to them in private structs. gpuprof assumes no offset: it
 * searches for a pointer to a page that holds the right register addresses, with reads
 * that cannot fault. Every later reading checks the address beside the value again.
 */

/* Reads the kernel's memory; false if @from is no aligned address of any. */
bool gpuprof_intel_peek(void *to, const void *from, size_t size);
/* The same for a pointer that may be anything. It refuses all that could be a device's registers. */
bool gpuprof_intel_peek_slab(void *to, const void *from, size_t size);

/* Whether @page holds a context's saved registers. */
bool gpuprof_intel_is_saved_context(const void *page);

/* As &gpuprof_engine_ops.read_meter, for such a page. */
bool gpuprof_intel_read_meter(const void *page, u32 *ticks);
/* Whether the context was saved before it had run to the tail of its ring. */
bool gpuprof_intel_has_commands(const void *page);

/* Whether the meters of some GPU tick at this rate. */
bool gpuprof_intel_is_meter_hz(u32 hz);

/* The number in @name if it is an engine of the class, as 1 for "vcs1" and "vcs"; else -1. */
int gpuprof_intel_instance(const char *name, const char *class_name);

#endif
