/* SPDX-License-Identifier: GPL-2.0 */
/* Finds an index by a name and a few numbers, several times for each event. */
#ifndef GP_NAMES_H
#define GP_NAMES_H

#include "util/span.h"
#include "util/words.h"

#define GP_NAME_CACHE_BITS 10

enum gp_name_kind {
	GP_NAME_TYPE,
	GP_NAME_DEVICE,
	GP_NAME_NUMBERED_DEVICE,
	GP_NAME_ENGINE,
	GP_NAME_PID,
	GP_NAME_OTHER_THREAD,
	GP_NAME_OTHER_PROCESS,
	GP_NAME_STREAM,
	GP_NAME_MERGED_STREAM,
	GP_NAME_LABEL,
	GP_NAME_RING,
};

struct gp_name {
	enum gp_name_kind kind;
	uint32_t number[4];
	struct gp_text text;
	uint32_t index;
	uint64_t tail; /* set here: gp_last_bytes() of its text */
};

struct gp_names {
	GHashTable *table;
	const struct gp_name *cache[1 << GP_NAME_CACHE_BITS];
};

void gp_names_init(struct gp_names *names);
void gp_names_clear(struct gp_names *names);
/* Copies @name, and returns @index. It replaces an equal name. */
uint32_t gp_names_add(struct gp_names *names, struct gp_name name, uint32_t index);
/* Sets @name->index if the name is known. */
bool gp_names_find(struct gp_names *names, struct gp_name *name);

static inline bool gp_name_equal(const struct gp_name *a, const struct gp_name *b)
{
	/* With ==, the compiler joins neighbours through the stack, and the CPU waits for the stores. */
	uint32_t differ = (a->kind ^ b->kind) | (a->number[0] ^ b->number[0]) |
			  (a->number[1] ^ b->number[1]) | (a->number[2] ^ b->number[2]) |
			  (a->number[3] ^ b->number[3]);

	return !differ && a->tail == b->tail && a->text.length == b->text.length &&
	       gp_same_before_last(a->text.at, b->text.at, a->text.length);
}

/* Sets @name->tail. Quick, since a clash only costs a look in the table. */
static inline const struct gp_name **gp_name_slot(struct gp_names *names, struct gp_name *name)
{
	uint64_t hash;

	name->tail = gp_last_bytes(name->text.at, name->text.length);
	hash = name->tail + name->text.length + name->kind * 0x100 +
	       name->number[0] * 0x9e3779b1ULL + name->number[1] * 0x10001ULL +
	       name->number[2] * 0x85ebca6bULL;
	return &names->cache[hash * 0x9e3779b97f4a7c15ULL >> (64 - GP_NAME_CACHE_BITS)];
}

/* Makes no call, but knows only names that gp_names_find() found lately. Returns NULL for others. */
static inline __attribute__((always_inline)) const struct gp_name *
gp_names_recent(struct gp_names *names, struct gp_name name)
{
	const struct gp_name *recent = *gp_name_slot(names, &name);

	return recent && gp_name_equal(recent, &name) ? recent : NULL;
}

#endif
