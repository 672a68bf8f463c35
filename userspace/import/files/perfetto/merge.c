// SPDX-License-Identifier: GPL-2.0
#include "import/files/perfetto/merge.h"

#include "timeline/sort.h"

struct list {
	int64_t time; /* of its next item */
	uint64_t rank; /* decides among equal times: the CPU, the kind of list, the bundle */
	GArray *items; /* struct pf_item, on the bundles' clock */
	uint32_t next;
	uint16_t cpu;
	enum pf_list kind;
	GBytes *bundle; /* which the items point into */
};

/* Where a compact list keeps each member of its items; 0 for none. */
static const struct columns {
	uint8_t time, name, pid, number, prio, flags;
} columns[] = {
	[PF_LIST_WAKINGS] = { COMPACT_WAKING_TIME, COMPACT_WAKING_NAME, COMPACT_WAKING_PID,
			      COMPACT_WAKING_CPU, COMPACT_WAKING_PRIO, COMPACT_WAKING_FLAGS },
	[PF_LIST_SWITCHES] = { COMPACT_SWITCH_TIME, COMPACT_SWITCH_NAME, COMPACT_SWITCH_PID,
			       COMPACT_SWITCH_PREV_STATE, COMPACT_SWITCH_PRIO },
};

static void free_list(struct list *list)
{
	g_array_unref(list->items);
	g_bytes_unref(list->bundle);
	g_free(list);
}

void pf_merge_init(struct pf_merge *merge, struct pf_reader *reader, int64_t offset_ns)
{
	*merge = (struct pf_merge){ reader, offset_ns, g_ptr_array_new() };
}

void pf_merge_clear(struct pf_merge *merge)
{
	for (unsigned int i = 0; i < merge->heap->len; i++)
		free_list(merge->heap->pdata[i]);
	g_ptr_array_unref(merge->heap);
}

static bool comes_before(const struct list *a, const struct list *b)
{
	return a->time != b->time ? a->time < b->time : a->rank < b->rank;
}

static void push(GPtrArray *heap, struct list *list)
{
	size_t place = heap->len;

	g_ptr_array_add(heap, list);
	for (; place && comes_before(list, heap->pdata[(place - 1) / 2]); place = (place - 1) / 2)
		heap->pdata[place] = heap->pdata[(place - 1) / 2];
	heap->pdata[place] = list;
}

static void sink_top(GPtrArray *heap)
{
	void **lists = heap->pdata, *list = lists[0];
	size_t place = 0;

	for (size_t child; (child = 2 * place + 1) < heap->len; place = child) {
		if (child + 1 < heap->len && comes_before(lists[child + 1], lists[child]))
			child++;
		if (!comes_before(lists[child], list))
			break;
		lists[place] = lists[child];
	}
	lists[place] = list;
}

static bool take_bytes(struct pf_merge *merge, size_t bytes)
{
	merge->bytes += bytes;
	return merge->bytes <= GP_MAX_MERGE_BYTES ||
	       gp_build_within(merge->reader->builder, merge->bytes, GP_MAX_MERGE_BYTES,
			       "bytes of events in bundles whose times overlap");
}

static bool add_item(struct pf_merge *merge, GArray *items, const struct pf_item *item)
{
	if (item->time_ns < 0 || item->time_ns > GP_MAX_TIME_NS) {
		merge->reader->damaged = true;
		return true;
	}
	g_array_append_vals(items, item, 1);
	return take_bytes(merge, sizeof(*item));
}

static struct pf_item unpack_event(struct gp_text event, bool *damaged)
{
	struct pf_item item = { .time_ns = -1, .flags = -1 };
	struct pf_field field;

	pf_for_each(field, event, damaged) {
		if (field.number == EVENT_TIMESTAMP) {
			item.time_ns = field.value;
		} else if (field.number == EVENT_PID) {
			item.pid = field.value;
		} else if (field.number == EVENT_FLAGS) {
			item.flags = (uint8_t)field.value;
		} else if (field.has_bytes) {
			item.number = field.number;
			item.bytes = field.bytes;
		}
	}
	return item;
}

static void unpack_columns(struct pf_merge *merge, const struct pf_field *compact,
			   const GArray *names, const struct columns *at, GArray *items)
{
	bool *damaged = &merge->reader->damaged;
	struct pf_message times = pf_open(compact[at->time].bytes, damaged),
			  name_ids = pf_open(compact[at->name].bytes, damaged),
			  pids = pf_open(compact[at->pid].bytes, damaged),
			  numbers = pf_open(compact[at->number].bytes, damaged),
			  prios = pf_open(compact[at->prio].bytes, damaged),
			  flags = pf_open(compact[at->flags].bytes, damaged);
	uint64_t time = 0, value;

	while (pf_next_packed(&times, &value)) {
		struct pf_item item = { time += value };

		if (!pf_next_packed(&pids, &value)) {
			*damaged = true;
			return;
		}
		item.pid = value;
		if (pf_next_packed(&name_ids, &value) && value < names->len)
			item.bytes = g_array_index(names, struct gp_text, value);
		pf_next_packed(&numbers, &value);
		item.number = value;
		pf_next_packed(&prios, &value);
		item.prio = value;
		item.flags = pf_next_packed(&flags, &value) ? (uint8_t)value : -1;
		if (!add_item(merge, items, &item))
			return;
	}
}

static void unpack_compact(struct pf_merge *merge, struct gp_text bytes, GArray **items)
{
	g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(struct gp_text));
	struct pf_field field, compact[COMPACT_FIELDS] = {};

	pf_for_each(field, bytes, &merge->reader->damaged) {
		if (field.number == COMPACT_NAME && names->len < GP_MAX_THREADS)
			g_array_append_val(names, field.bytes);
		else if (field.number < COMPACT_FIELDS)
			compact[field.number] = field;
	}
	for (int kind = PF_LIST_WAKINGS; kind < PF_LISTS; kind++)
		unpack_columns(merge, compact, names, &columns[kind], items[kind]);
}

void pf_merge_add(struct pf_merge *merge, GBytes *bundle, uint16_t cpu)
{
	struct gp_text bytes = { g_bytes_get_data(bundle, NULL), g_bytes_get_size(bundle) };
	struct pf_reader *reader = merge->reader;
	GArray *items[PF_LISTS];
	struct pf_field field;

	for (int kind = 0; kind < PF_LISTS; kind++)
		items[kind] = g_array_new(FALSE, FALSE, sizeof(struct pf_item));
	pf_for_each(field, bytes, &reader->damaged) {
		struct pf_item item;
		bool damaged = false;

		if (field.number == BUNDLE_COMPACT)
			unpack_compact(merge, field.bytes, items);
		if (field.number != BUNDLE_EVENT)
			continue;
		item = unpack_event(field.bytes, &damaged);
		reader->damaged |= damaged;
		if (!damaged && !add_item(merge, items[PF_LIST_EVENTS], &item))
			break;
	}
	for (int kind = 0; kind < PF_LISTS; kind++) {
		struct list list = { .items = items[kind], .cpu = cpu, .kind = kind };

		if (!list.items->len) {
			g_array_unref(list.items);
			continue;
		}
		gp_sort_by_time(list.items);
		list.time = g_array_index(list.items, struct pf_item, 0).time_ns;
		list.rank = (uint64_t)cpu << 48 | (uint64_t)kind << 40 | merge->lists++;
		list.bundle = g_bytes_ref(bundle);
		take_bytes(merge, bytes.length + sizeof(list));
		push(merge->heap, g_memdup2(&list, sizeof(list)));
	}
}

void pf_merge_until(struct pf_merge *merge, int64_t time)
{
	GPtrArray *heap = merge->heap;

	while (heap->len && !gp_build_failed(merge->reader->builder)) {
		struct list *list = heap->pdata[0];
		struct pf_item *item = &g_array_index(list->items, struct pf_item, list->next);

		if (list->time >= time)
			break;
		item->time_ns += merge->offset_ns;
		pf_decode_item(merge->reader, list->kind, list->cpu, item);
		if (++list->next < list->items->len) {
			list->time = item[1].time_ns;
		} else {
			merge->bytes -= g_bytes_get_size(list->bundle) + sizeof(*list) +
					list->items->len * sizeof(*item);
			free_list(g_ptr_array_steal_index_fast(heap, 0));
		}
		if (heap->len)
			sink_top(heap);
	}
}
