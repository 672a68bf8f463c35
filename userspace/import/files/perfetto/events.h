/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's events in a bundle, from their bytes to the decoders. */
#ifndef GP_PERFETTO_EVENTS_H
#define GP_PERFETTO_EVENTS_H

#include "import/files/perfetto/reader.h"

/* The three lists of a bundle, in the order in which events of one nanosecond happened. */
enum pf_list {
	PF_LIST_EVENTS,
	PF_LIST_WAKINGS,
	PF_LIST_SWITCHES,
	PF_LISTS
};

/* One event. The last two lists give only the task that wakes, or that gets the CPU. */
struct pf_item {
	int64_t time_ns;
	struct gp_text bytes; /* the event; or that task's name */
	int32_t pid; /* the running task; or that task */
	uint32_t number; /* of the event's kind; or the waking's CPU, or the old task's state */
	int16_t prio;
	int16_t flags; /* the kernel's common_flags, or -1 */
};

struct pf_events *pf_events_new(void);
void pf_events_free(struct pf_events *events);
/* Learns a kind of event that the trace describes. */
void pf_describe_event(struct pf_reader *reader, struct gp_text descriptor);
/* Events are missing before the next of this CPU. */
void pf_lose_events(struct pf_reader *reader, uint16_t cpu);
void pf_decode_item(struct pf_reader *reader, enum pf_list list, uint16_t cpu,
		    const struct pf_item *item);
/* For an event that the reader makes up. @names are those of values[1] and on. */
void pf_decode_own(struct pf_reader *reader, const char *name, const char *names, uint32_t buffer,
		   const struct pf_item *item, const struct pf_field *values, size_t count);

#endif
