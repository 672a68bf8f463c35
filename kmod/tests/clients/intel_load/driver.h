/* SPDX-License-Identifier: GPL-2.0 */
/* What intel_load needs of i915 or xe. Any failure ends the program. */
#ifndef INTEL_LOAD_DRIVER_H
#define INTEL_LOAD_DRIVER_H

#include <err.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/ioctl.h>

#define BUFFER_BYTES 4096

/* Both drivers' numbers for the classes of engine. */
enum {
	RENDER,
	COPY,
	VIDEO,
	ENHANCE
};

struct placement {
	const char *name;
	uint16_t class, instance;
	/* On either video engine, or on both at once. */
	bool balanced, parallel;
};

struct buffer {
	uint32_t handle;
	uint32_t *words;
	/* xe: a syncobj for the last job that used it. */
	uint32_t idle;
};

struct driver {
	/* @priority is below 0, 0 or above. */
	uint32_t (*create_context)(const struct placement *where, int priority);
	void (*create_buffer)(struct buffer *buffer);
	/* One batch, or two for a parallel context. Jobs that share @output run in turn. */
	void (*submit)(uint32_t context, const struct buffer *batches, int count,
		       const struct buffer *output);
	void (*wait)(const struct buffer *batch);
};

extern const struct driver i915_driver, xe_driver;

/* The render node. */
extern int gpu;

void call(unsigned long request, void *argument, const char *name);
uint32_t *map_buffer(uint64_t offset);

#define CALL(request, argument) call(request, argument, #request)

#endif
