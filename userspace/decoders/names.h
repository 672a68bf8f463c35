/* SPDX-License-Identifier: GPL-2.0 */
/* Finds an index by a name and a few numbers, several times for each event. */
#ifndef GP_NAMES_H
#define GP_NAMES_H

#include "decoders/decoder.h"

#define GP_NAME_CACHE_BITS 10

enum gp_name_kind {
	GP_NAME_TYPE,
	GP_NAME_DEVICE,
	GP_NAME_NUMBERED_DEVICE,
	GP_NAME_ENGINE,
	GP_NAME_TASK,
	GP_NAME_SETTLED_TASK,
	GP_NAME_STREAM,
	GP_NAME_SETTLED_STREAM,
};

struct gp_name {
	enum gp_name_kind kind;
	uint32_t number[4];
	struct gp_text text;
	uint32_t index;
};

struct gp_names {
	GHashTable *table;
	const struct gp_name *cache[1 << GP_NAME_CACHE_BITS];
};

void gp_names_init(struct gp_names *names);
void gp_names_clear(struct gp_names *names);
/* Sets @name->index if the name is known. */
bool gp_names_find(struct gp_names *names, struct gp_name *name);
/* Copies @name, and returns @index. */
uint32_t gp_names_add(struct gp_names *names, const struct gp_name *name, uint32_t index);

#endif
