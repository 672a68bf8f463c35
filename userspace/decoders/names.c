// SPDX-License-Identifier: GPL-2.0
/* A hash table of names, behind a cache that spares most look-ups its indirect calls. */

#include "decoders/names.h"

static inline uint64_t mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

static inline guint hash_name(const void *data)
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

static inline gboolean same_name(const void *first, const void *second)
{
	const struct gp_name *a = first, *b = second;

	return a->kind == b->kind && a->number[0] == b->number[0] && a->number[1] == b->number[1] &&
	       a->number[2] == b->number[2] && a->number[3] == b->number[3] &&
	       a->text.length == b->text.length &&
	       (!a->text.length || !memcmp(a->text.at, b->text.at, a->text.length));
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
	const struct gp_name **slot = &names->cache[hash_name(name) >> (32 - GP_NAME_CACHE_BITS)];

	if (!*slot || !same_name(*slot, name))
		*slot = g_hash_table_lookup(names->table, name);
	if (*slot)
		name->index = (*slot)->index;
	return *slot;
}

uint32_t gp_names_add(struct gp_names *names, const struct gp_name *name, uint32_t index)
{
	struct gp_name *copy = g_malloc(sizeof(*copy) + name->text.length);

	*copy = *name;
	copy->index = index;
	copy->text.at = (char *)(copy + 1);
	if (name->text.length)
		memcpy(copy + 1, name->text.at, name->text.length);
	g_hash_table_add(names->table, copy);
	return index;
}
