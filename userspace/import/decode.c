// SPDX-License-Identifier: GPL-2.0
/* Hands events to the decoders that want them, and closes the timeline after the last. */

#include <inttypes.h>

#include "import/decode.h"
#include "import/twins.h"
#include "import/refusal.h"
#include "timeline/limits.h"
#include "timeline/names.h"

struct gp_decode {
	struct gp_builder *builder;
	void **states; /* one per row of gp_decoders[] */
	struct gp_names names;
	GPtrArray *types; /* struct gp_event_type */
	struct gp_twins twins;
	bool twin; /* the last event was a copy */
};

static void free_type(void *data)
{
	struct gp_event_type *type = data;

	g_free(type->name);
	for (struct gp_event_type *next; type; type = next) {
		next = type->next;
		g_free(type);
	}
}

struct gp_decode *gp_decode_new(const struct gp_load_options *options)
{
	struct gp_decode *decode = g_new0(struct gp_decode, 1);
	size_t count = 0;

	decode->builder = gp_builder_new();
	gp_names_init(&decode->names);
	decode->types = g_ptr_array_new_with_free_func(free_type);

	while (gp_decoders[count])
		count++;
	decode->states = g_new0(void *, count);
	for (size_t i = 0; i < count; i++) {
		decode->states[i] = g_malloc0(gp_decoders[i]->state_size);
		if (gp_decoders[i]->start)
			gp_decoders[i]->start(decode->states[i], options);
	}
	return decode;
}

void gp_decode_free(struct gp_decode *decode)
{
	for (size_t i = 0; gp_decoders[i]; i++) {
		if (gp_decoders[i]->destroy)
			gp_decoders[i]->destroy(decode->states[i]);
		g_free(decode->states[i]);
	}
	g_free(decode->states);
	g_ptr_array_unref(decode->types);
	gp_names_clear(&decode->names);
	gp_builder_free(decode->builder);
	g_free(decode);
}

struct gp_builder *gp_decode_builder(struct gp_decode *decode)
{
	return decode->builder;
}

void gp_decode_from_android(struct gp_decode *decode)
{
	gp_build_timeline(decode->builder)->android = true;
}

/* tracefs names a marker after the function that wrote it, or "0" on a kernel with no symbols. */
static bool is_marker_in_text(const char *name)
{
	return !strcmp(name, "tracing_mark_write") || !strcmp(name, "0");
}

static void find_handlers(struct gp_decode *decode, struct gp_event_type *type)
{
	bool renamed = is_marker_in_text(type->name);
	const char *name = renamed ? "print" : type->name;

	for (size_t i = 0; gp_decoders[i]; i++) {
		const struct gp_handler *handler = gp_decoders[i]->handlers;

		while (handler->name && !g_pattern_match_simple(handler->name, name))
			handler++;
		if (!handler->name || (gp_decoders[i]->wants &&
				       !gp_decoders[i]->wants(decode->states[i], type->name)))
			continue;
		if (type->handler) {
			type->next = g_memdup2(&(struct gp_event_type){ type->name },
					       sizeof(*type));
			type = type->next;
		}
		type->handler = handler;
		type->state = decode->states[i];
		type->fields = handler->fields;
		/* Some drivers have an event of that name too, with other fields. */
		type->required = renamed ? 0 : handler->required;
		while (type->fields && type->fields[type->field_count].name)
			type->field_count++;
		g_assert(type->field_count <= GP_MAX_FIELDS);
	}
}

static G_GNUC_NO_INLINE struct gp_event_type *find_type(struct gp_decode *decode,
							struct gp_text text)
{
	struct gp_name name = { GP_NAME_TYPE, .text = text };
	struct gp_event_type *type;
	g_autofree char *raw = NULL;

	if (gp_names_find(&decode->names, &name))
		return decode->types->pdata[name.index];
	gp_build_within(decode->builder, decode->types->len + 1, GP_MAX_EVENT_TYPES,
			"kinds of event");
	type = g_new0(struct gp_event_type, 1);
	/* The name goes into messages, and into GLib's patterns, which need UTF-8. */
	raw = gp_text_dup(text);
	type->name = g_strescape(raw, NULL);
	find_handlers(decode, type);
	gp_names_add(&decode->names, name, decode->types->len);
	g_ptr_array_add(decode->types, type);
	return type;
}

struct gp_event_type *gp_decode_type(struct gp_decode *decode, struct gp_text text)
{
	struct gp_name name = { GP_NAME_TYPE, .text = text };
	const struct gp_name *recent = gp_names_recent(&decode->names, name);

	return recent ? decode->types->pdata[recent->index] : find_type(decode, text);
}

void gp_decode_again(struct gp_decode *decode, const struct gp_event_type *type,
		     struct gp_event *event)
{
	if (type->required & ~event->present || decode->twin || gp_build_failed(decode->builder))
		return;
	event->fields = type->fields;
	type->handler->handle(decode->builder, type->state, event);
}

void gp_decode_event(struct gp_decode *decode, struct gp_event_type *type, uint32_t buffer,
		     struct gp_event *event)
{
	if (!gp_build_event(decode->builder, buffer, event->cpu, event->time_ns))
		return;
	event->name = type->name;
	event->fields = type->fields;
	decode->twin = type->handler && gp_is_twin(&decode->twins, event, buffer, type->seen);
	if (decode->twin)
		return;
	type->seen++;
	if (type->required & ~event->present)
		type->unreadable++;
	else if (type->handler)
		type->handler->handle(decode->builder, type->state, event);
}

static void warn_of_unreadable(struct gp_decode *decode, struct gp_timeline *timeline)
{
	for (unsigned int i = 0; i < decode->types->len; i++) {
		const struct gp_event_type *type = decode->types->pdata[i];

		if (type->unreadable)
			gp_warn(timeline->warnings, "unreadable-events",
				"%" PRIu64 " of %" PRIu64
				" %.64s events lack a field that is needed, and were left out%s",
				type->unreadable, type->seen, type->name,
				type->hidden_address ? ": " GP_HIDDEN_ADDRESSES : "");
	}
}

static bool has_work(const struct gp_timeline *timeline)
{
	return timeline->runs->len || timeline->marks->len || timeline->recorded ||
	       timeline->counted_gpus->len || timeline->gauge_spans->len;
}

struct gp_timeline *gp_decode_finish(struct gp_decode *decode, gp_comm_fn *comm_of, void *source,
				     GError **error)
{
	struct gp_timeline *timeline;

	for (size_t i = 0; gp_decoders[i] && !gp_build_failed(decode->builder); i++)
		if (gp_decoders[i]->finish)
			gp_decoders[i]->finish(decode->builder, decode->states[i]);
	timeline = gp_builder_finish(decode->builder, comm_of, source, error);
	if (timeline && !has_work(timeline)) {
		gp_refuse_for_no_work(decode->types, timeline->android, error);
		g_clear_pointer(&timeline, gp_timeline_free);
	}
	if (timeline)
		warn_of_unreadable(decode, timeline);
	return timeline;
}
