// SPDX-License-Identifier: GPL-2.0
/*
 * Perfetto numbers the kernel's events and their fields, where the decoders know them by name.
 * The names come from the table here, from the event itself, or from a descriptor in the trace.
 */

#include "import/files/perfetto/events.h"

#include "util/array.h"

#define FENCE "context driver seqno timeline"
#define WAKEUP "comm pid prio success target_cpu"
#define OLD_JOB "entity fence hw_job_count id job_count name"
#define NEW_JOB "name job_count hw_job_count dev fence_context fence_seqno client_id"
#define DEPENDENCY "fence_context fence_seqno ctx seqno"
#define VIRTIO "ctx_id dev fence_id flags name num_free seqno type vq"

/* The fields are in the order of their numbers. Events with none are named only for messages. */
static const struct {
	size_t number;
	const char *name, *fields;
	size_t last_number;
} known[] = {
	{ 3, "print", "ip buf" },
	{ 4, "sched_switch",
	  "prev_comm prev_pid prev_prio prev_state next_comm next_pid next_prio" },
	{ 17, "sched_wakeup", WAKEUP },
	{ 18, "sched_blocked_reason", "pid caller io_wait" },
	{ 20, "sched_waking", WAKEUP },
	{ 24, "softirq_entry", "vec" },
	{ 25, "softirq_exit", "vec" },
	{ 36, "irq_handler_entry", "irq name" },
	{ 37, "irq_handler_exit", "irq ret" },
	{ 114, "sched_wakeup_new", WAKEUP },
	{ 125, "block_rq_complete", "dev sector" },
	{ 235, "task_newtask", "pid comm clone_flags" },
	{ 236, "task_rename", "pid oldcomm newcomm" },
	{ 237, "sched_process_exec", "filename pid old_pid" },
	{ 238, "sched_process_exit", "comm pid tgid prio" },
	{ 239, "sched_process_fork", "parent_comm parent_pid child_comm child_pid" },
	{ 240, "sched_process_free", "comm pid prio" },
	{ 319, "fence_signaled", FENCE },
	{ 329, "sys_enter", "id" },
	{ 330, "sys_exit", "id ret" },
	{ 332, "gpu_frequency", "gpu_id state" },
	{ 409, "drm_vblank_event", "crtc high_prec seq time" },
	{ 410, "drm_vblank_event_delivered", "crtc file seq" },
	{ 411, "drm_sched_job", OLD_JOB },
	{ 412, "drm_run_job", OLD_JOB },
	{ 413, "drm_sched_process_job", "fence" },
	{ 414, "dma_fence_init", FENCE },
	{ 415, "dma_fence_emit", FENCE },
	{ 416, "dma_fence_signaled", FENCE },
	{ 417, "dma_fence_wait_start", FENCE },
	{ 418, "dma_fence_wait_end", FENCE },
	{ 468, "virtio_gpu_cmd_queue", VIRTIO },
	{ 469, "virtio_gpu_cmd_response", VIRTIO },
	{ 470, "mali_KCPU_*", "", 475 },
	{ 482, "mali_CSF_INTERRUPT_*", "", 483 },
	{ 488, "gpu_work_period",
	  "gpu_id uid start_time_ns end_time_ns total_active_duration_ns package tgid" },
	{ 509, "gpu_frequency", "gpu_freq gpu_id" },
	{ 510, "mali_PM_MCU_*", "", 532 },
	{ 534, "adreno_cmdbatch_queued", "id timestamp queued flags prio" },
	{ 535, "adreno_cmdbatch_submitted",
	  "id timestamp inflight flags ticks secs usecs prio rb_id" },
	{ 536, "adreno_cmdbatch_sync", "id timestamp ticks prio" },
	{ 537, "adreno_cmdbatch_retired",
	  "id timestamp inflight recovery flags start retire prio rb_id" },
	{ 541, "devfreq_frequency", "dev_name freq prev_freq busy_time total_time" },
	{ 553, "hrtimer_expire_entry", "hrtimer" },
	{ 554, "hrtimer_expire_exit", "hrtimer" },
	{ 591, "drm_sched_job_add_dep", DEPENDENCY },
	{ 592, "drm_sched_job_done", "fence_context fence_seqno" },
	{ 593, "drm_sched_job_queue", NEW_JOB },
	{ 594, "drm_sched_job_run", NEW_JOB },
	{ 595, "drm_sched_job_unschedulable", DEPENDENCY },
};

#define KNOWN_NUMBERS 1024
/* Fields are numbered from 1, which leaves these free. */
#define COMMON_FLAGS 0
#define NO_FIELD UINT8_MAX

/* For one handler, the number of each field that it wants. */
struct binding {
	uint8_t number[GP_MAX_FIELDS];
};

struct kind {
	struct gp_event_type *type;
	char *names[GP_MAX_EVENT_FIELDS]; /* of its fields, by number */
	size_t count; /* one past the highest */
	GArray *bindings; /* one for each handler; emptied when a name is added */
};

/* The task that holds a CPU. Compact events leave it out. */
struct running {
	int32_t pid; /* 0 also if unknown */
	int16_t prio;
};

struct pf_events {
	GPtrArray *kinds;
	struct kind *by_number[KNOWN_NUMBERS];
	GHashTable *described; /* number -> struct kind */
	struct running running[PF_MAX_CPUS];
	struct pf_field values[GP_MAX_EVENT_FIELDS];
	struct gp_event event;
};

static void free_kind(void *data)
{
	struct kind *kind = data;

	for (size_t i = 0; i < kind->count; i++)
		g_free(kind->names[i]);
	g_array_unref(kind->bindings);
	g_free(kind);
}

struct pf_events *pf_events_new(void)
{
	struct pf_events *events = g_new0(struct pf_events, 1);

	events->kinds = g_ptr_array_new_with_free_func(free_kind);
	events->described = g_hash_table_new(NULL, NULL);
	events->event.tgid = GPUPROF_TGID_UNKNOWN;
	return events;
}

void pf_events_free(struct pf_events *events)
{
	g_hash_table_unref(events->described);
	g_ptr_array_unref(events->kinds);
	g_free(events);
}

static void name_field(struct kind *kind, uint64_t number, struct gp_text name)
{
	if (number >= GP_MAX_EVENT_FIELDS || kind->names[number])
		return;
	kind->names[number] = g_strndup(name.at ?: "", MIN(name.length, GP_MAX_NAME_BYTES));
	kind->count = MAX(kind->count, number + 1);
	g_array_set_size(kind->bindings, 0);
}

static struct gp_event_type *type_of(struct pf_reader *reader, struct gp_text name)
{
	return gp_decode_type(reader->decode,
			      (struct gp_text){ name.at ?: "",
						MIN(name.length, GP_MAX_NAME_BYTES) });
}

static struct kind *add_kind(struct pf_reader *reader, struct gp_event_type *type,
			     const char *fields)
{
	struct kind *kind = g_new0(struct kind, 1);
	g_auto(GStrv) names = g_strsplit(fields, " ", -1);

	kind->type = type;
	kind->bindings = g_array_new(FALSE, FALSE, sizeof(struct binding));
	name_field(kind, COMMON_FLAGS, gp_text_of("common_flags"));
	for (size_t i = 0; names[i]; i++)
		name_field(kind, i + 1, gp_text_of(names[i]));
	g_ptr_array_add(reader->events->kinds, kind);
	gp_build_within(reader->builder, reader->events->kinds->len, GP_MAX_EVENT_TYPES,
			"kinds of event");
	return kind;
}

void pf_describe_event(struct pf_reader *reader, struct gp_text descriptor)
{
	struct pf_field described[DESCRIBED_FIELDS], type[TYPE_FIELDS], member[MEMBER_FIELDS];
	struct pf_field field;
	struct kind *kind;
	void *key;

	pf_unpack(descriptor, described, &reader->damaged);
	key = GUINT_TO_POINTER((uint32_t)described[DESCRIBED_NUMBER].value);
	if (g_hash_table_contains(reader->events->described, key) ||
	    gp_build_failed(reader->builder))
		return;
	pf_unpack(described[DESCRIBED_TYPE].bytes, type, &reader->damaged);
	kind = add_kind(reader, type_of(reader, type[TYPE_NAME].bytes), "");
	g_hash_table_insert(reader->events->described, key, kind);
	pf_for_each(field, described[DESCRIBED_TYPE].bytes, &reader->damaged) {
		if (field.number != TYPE_MEMBER)
			continue;
		pf_unpack(field.bytes, member, &reader->damaged);
		name_field(kind, member[MEMBER_NUMBER].value, member[MEMBER_NAME].bytes);
	}
}

static struct kind *kind_of(struct pf_reader *reader, uint32_t number)
{
	struct pf_events *events = reader->events;
	const char *name = "other kernel events", *fields = "";
	struct kind **kind = &events->by_number[number < KNOWN_NUMBERS ? number : 0];

	if (number >= EVENT_FIRST_DESCRIBED &&
	    g_hash_table_contains(events->described, GUINT_TO_POINTER(number)))
		return g_hash_table_lookup(events->described, GUINT_TO_POINTER(number));
	if (*kind)
		return *kind;
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
		if (number >= known[i].number &&
		    number <= MAX(known[i].number, known[i].last_number)) {
			name = known[i].name;
			fields = known[i].fields;
		}
	}
	*kind = add_kind(reader, type_of(reader, gp_text_of(name)), fields);
	return *kind;
}

static struct kind *kind_named(struct pf_reader *reader, struct gp_text name, const char *fields)
{
	struct gp_event_type *type = type_of(reader, name);

	if (!type->source_data)
		type->source_data = add_kind(reader, type, fields);
	return type->source_data;
}

static void bind(struct kind *kind)
{
	for (const struct gp_event_type *type = kind->type; type; type = type->next) {
		struct binding binding;

		memset(binding.number, NO_FIELD, sizeof(binding.number));
		for (unsigned int i = 0; i < type->field_count; i++)
			for (size_t number = 0; number < kind->count; number++)
				if (!g_strcmp0(kind->names[number], type->fields[i].name))
					binding.number[i] = number;
		g_array_append_val(kind->bindings, binding);
	}
}

/* A number that a handler asks for as text reads as empty. */
static void fill_fields(struct pf_events *events, const struct gp_event_type *type,
			const struct binding *binding)
{
	static const struct pf_field absent;
	struct gp_event *event = &events->event;

	event->present = 0;
	for (unsigned int i = 0; i < type->field_count; i++) {
		const struct pf_field *value = binding->number[i] == NO_FIELD ?
						       &absent :
						       &events->values[binding->number[i]];
		bool wants_number = type->fields[i].type <= GP_ADDRESS;

		event->field[i] =
			(struct gp_value){ value->value,
					   { value->bytes.at ?: "", value->bytes.length } };
		if (value->number && !(wants_number && value->has_bytes))
			event->present |= GP_BIT(i);
	}
}

static struct pf_field number_field(uint64_t value)
{
	return (struct pf_field){ 1, .value = value };
}

static struct pf_field text_field(struct gp_text text)
{
	return (struct pf_field){ 1, true, .bytes = text };
}

/* The values are filled in if the kind has a handler. */
static void decode(struct pf_reader *reader, struct kind *kind, uint32_t buffer, int32_t pid,
		   const struct pf_item *item)
{
	struct pf_events *events = reader->events;
	struct gp_event_type *type = kind->type;
	const struct binding *binding;

	if (!kind->bindings->len)
		bind(kind);
	binding = (void *)kind->bindings->data;
	events->values[COMMON_FLAGS] = item->flags < 0 ? (struct pf_field){} :
							 number_field(item->flags);
	events->event.time_ns = item->time_ns;
	events->event.cpu = buffer < PF_MAX_CPUS ? buffer : GP_NO_CPU;
	events->event.pid = pid;
	fill_fields(events, type, binding);
	gp_decode_event(reader->decode, type, buffer, &events->event);
	for (; type->next; type = type->next) {
		binding++;
		if (type->next->fields != type->fields)
			fill_fields(events, type->next, binding);
		gp_decode_again(reader->decode, type->next, &events->event);
	}
}

void pf_decode_own(struct pf_reader *reader, const char *name, const char *names, uint32_t buffer,
		   const struct pf_item *item, const struct pf_field *values, size_t count)
{
	memset(reader->events->values, 0, sizeof(reader->events->values));
	memcpy(reader->events->values, values, count * sizeof(*values));
	decode(reader, kind_named(reader, gp_text_of(name), names), buffer, item->pid, item);
}

/* A generic event names itself and each field. The fields are numbered here as they first come. */
static struct kind *unpack_generic(struct pf_reader *reader, struct gp_text bytes)
{
	struct pf_field generic[GENERIC_FIELDS], part[FIELD_FIELDS], field;
	struct pf_field *values = reader->events->values;
	struct kind *kind;
	size_t number = 0;

	pf_unpack(bytes, generic, &reader->damaged);
	kind = kind_named(reader, generic[GENERIC_NAME].bytes, "");
	if (!kind->type->handler)
		return kind;
	memset(values, 0, kind->count * sizeof(*values));
	pf_for_each(field, bytes, &reader->damaged) {
		struct gp_text name;

		if (field.number != GENERIC_FIELD)
			continue;
		pf_unpack(field.bytes, part, &reader->damaged);
		name = part[FIELD_NAME].bytes;
		if (!name.length)
			continue;
		/* They nearly always come in the same order. */
		if (++number >= kind->count || !gp_text_is(name, kind->names[number]))
			for (number = 1; number < kind->count; number++)
				if (gp_text_is(name, kind->names[number]))
					break;
		name_field(kind, number, name);
		if (number < kind->count)
			values[number] = part[part[FIELD_TEXT].number	? FIELD_TEXT :
					      part[FIELD_SIGNED].number ? FIELD_SIGNED :
									  FIELD_UNSIGNED];
	}
	return kind;
}

/* The kernel names only a user. The trace's lists may tell which app and process that is. */
static void add_app(struct pf_reader *reader, struct pf_field *values)
{
	uint64_t uid = values[PERIOD_UID].value;
	uint32_t package = pf_id_get(reader, (struct pf_id){ PF_ID_PACKAGE, 0, uid });
	uint32_t tgid = pf_id_get(reader, (struct pf_id){ PF_ID_UID, 0, uid });

	if (package && package != GP_NO_ROW)
		values[PERIOD_PACKAGE] =
			text_field(gp_text_of(reader->strings->pdata[package - 1]));
	if (tgid && tgid != GP_NO_ROW)
		values[PERIOD_TGID] = number_field(tgid);
}

static void switch_task(struct pf_reader *reader, uint16_t cpu)
{
	const struct pf_field *values = reader->events->values;
	struct running next = { values[SWITCH_NEXT_PID].value, values[SWITCH_NEXT_PRIO].value };

	reader->events->running[cpu] = next;
	gp_task_name(gp_roster_task(&reader->roster, next.pid), values[SWITCH_NEXT_COMM].bytes);
}

static void decode_event(struct pf_reader *reader, uint16_t cpu, const struct pf_item *item)
{
	struct pf_field *values = reader->events->values;
	struct kind *kind;

	if (item->number == EVENT_GENERIC) {
		kind = unpack_generic(reader, item->bytes);
	} else {
		kind = kind_of(reader, item->number);
		if (kind->type->handler || item->number == EVENT_SWITCH)
			pf_unpack_fields(item->bytes, values, kind->count, &reader->damaged);
	}
	reader->events->running[cpu].pid = item->pid;
	if (item->number == EVENT_WORK_PERIOD)
		add_app(reader, values);
	if (item->number == EVENT_SWITCH) {
		gp_task_name(gp_roster_task(&reader->roster, values[SWITCH_PREV_PID].value),
			     values[SWITCH_PREV_COMM].bytes);
		switch_task(reader, cpu);
	}
	decode(reader, kind, cpu, item->pid, item);
}

static void decode_waking(struct pf_reader *reader, uint16_t cpu, const struct pf_item *item)
{
	struct pf_field *values = reader->events->values;

	memset(values, 0, WAKING_FIELDS * sizeof(*values));
	values[WAKING_COMM] = text_field(item->bytes);
	values[WAKING_PID] = number_field(item->pid);
	values[WAKING_PRIO] = number_field(item->prio);
	values[WAKING_CPU] = number_field(item->number);
	decode(reader, kind_of(reader, EVENT_WAKING), cpu, reader->events->running[cpu].pid, item);
}

static void decode_switch(struct pf_reader *reader, uint16_t cpu, const struct pf_item *item)
{
	struct pf_field *values = reader->events->values;
	struct running prev = reader->events->running[cpu];
	struct gp_task task = *gp_roster_task(&reader->roster, prev.pid);

	values[SWITCH_PREV_COMM] = text_field((struct gp_text){ task.comm, task.comm_length });
	values[SWITCH_PREV_PID] = number_field(prev.pid);
	values[SWITCH_PREV_PRIO] = number_field(prev.prio);
	values[SWITCH_PREV_STATE] = number_field(item->number);
	values[SWITCH_NEXT_COMM] = text_field(item->bytes);
	values[SWITCH_NEXT_PID] = number_field(item->pid);
	values[SWITCH_NEXT_PRIO] = number_field(item->prio);
	switch_task(reader, cpu);
	decode(reader, kind_of(reader, EVENT_SWITCH), cpu, prev.pid, item);
}

void pf_decode_item(struct pf_reader *reader, enum pf_list list, uint16_t cpu,
		    const struct pf_item *item)
{
	if (list == PF_LIST_EVENTS)
		decode_event(reader, cpu, item);
	else if (list == PF_LIST_WAKINGS)
		decode_waking(reader, cpu, item);
	else
		decode_switch(reader, cpu, item);
}

void pf_lose_events(struct pf_reader *reader, uint16_t cpu)
{
	reader->events->running[cpu] = (struct running){};
	gp_build_lost(reader->builder, cpu, 0);
}
