// SPDX-License-Identifier: GPL-2.0
/*
 * Two instances that have one event enabled each write it, on the same CPU and microseconds apart.
 * They may also have different filters, so copies are found by content and not by kind.
 */
#include "import/twins.h"

#define MAX_APART_NS 10000000

static uint64_t mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

bool gp_find_twin(struct gp_twins *twins, const struct gp_event *event, uint32_t buffer)
{
	uint64_t hash = mix(mix((uintptr_t)event->name, event->cpu), event->pid);
	typeof(twins->recent[0]) *slot;

	for (unsigned int i = 0; i < GP_MAX_FIELDS; i++) {
		const struct gp_value *value = &event->field[i];

		if (!gp_event_has(event, i))
			continue;
		if (event->fields[i].type == GP_NUMBER || event->fields[i].type == GP_ADDRESS)
			hash = mix(hash, value->number);
		else
			for (size_t at = 0; at < value->text.length; at++)
				hash = mix(hash, value->text.at[at]);
	}
	slot = &twins->recent[hash % GP_TWIN_SLOTS];
	if (slot->hash == hash && slot->buffer != buffer &&
	    event->time_ns - slot->time_ns < MAX_APART_NS)
		return true;
	*slot = (typeof(*slot)){ hash, event->time_ns, buffer };
	return false;
}
