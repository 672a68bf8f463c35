/* SPDX-License-Identifier: GPL-2.0 */
/* Puts the events of bundles in time order. Bundles must come in the order of their first events. */
#ifndef GP_PERFETTO_MERGE_H
#define GP_PERFETTO_MERGE_H

#include "import/files/perfetto/events.h"

struct pf_merge {
	struct pf_reader *reader;
	int64_t offset_ns; /* is added to every time */
	GPtrArray *heap; /* the lists that have events left, the earliest on top */
	size_t bytes; /* that those hold */
	uint64_t lists; /* so far */
};

void pf_merge_init(struct pf_merge *merge, struct pf_reader *reader, int64_t offset_ns);
void pf_merge_clear(struct pf_merge *merge);
void pf_merge_add(struct pf_merge *merge, GBytes *bundle, uint16_t cpu);
/* Decodes the events from before @time, which is on the bundles' own clock. */
void pf_merge_until(struct pf_merge *merge, int64_t time);

#endif
