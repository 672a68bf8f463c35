// SPDX-License-Identifier: GPL-2.0
/* A hash table of names, behind a cache that spares most look-ups its indirect calls. */

#include "timeline/names.h"

static inline uint64_t mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

static guint hash_name(const void *data)
{
	const struct gp_name *name = data;
	const char *at = name->text.at;
	size_t left = name->text.length;
	uint64_t hash = mix(name->kind, (uint64_t)name->number[0] << 32 | name->number[1]);
	uint64_t word = 0;

	hash = mix(hash, (uint64_t)name->number[2] << 32 | name->number[3]);
	for (; left >= sizeof(word); left -= sizeof(word), at += sizeof(word)) {
		memcpy(&word, at, sizeof(word));
		hash = mix(hash, word);
	}
	while (left--)
		word = word << 8 | (unsigned char)*at++;
	return mix(hash, word);
}

static gboolean same_name(const void *a, const void *b)
{
	return gp_name_equal(a, b);
}

void gp_names_init(struct gp_names *names)
{
	names->table = g_hash_table_new_full(hash_name, same_name, g_free, NULL);
}

void gp_names_clear(struct gp_names *names)
{
	g_hash_table_unref(names->table);
}

bool gp_names_find(struct gp_names *names, struct gp_name *name)
{
	const struct gp_name **slot = gp_name_slot(names, name);

	if (!*slot || !gp_name_equal(*slot, name))
		*slot = g_hash_table_lookup(names->table, name);
	if (*slot)
		name->index = (*slot)->index;
	return *slot;
}

uint32_t gp_names_add(struct gp_names *names, struct gp_name name, uint32_t index)
{
	struct gp_name *copy = g_malloc(sizeof(*copy) + name.text.length);

	*copy = name;
	copy->index = index;
	copy->tail = gp_last_bytes(name.text.at, name.text.length);
	copy->text.at = (char *)(copy + 1);
	if (name.text.length)
		memcpy(copy + 1, name.text.at, name.text.length);
	*gp_name_slot(names, copy) = copy;
	g_hash_table_add(names->table, copy);
	return index;
}
