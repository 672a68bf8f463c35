// SPDX-License-Identifier: GPL-2.0
/* Hands events to the decoders that want them, and closes the timeline after the last. */

#include <inttypes.h>

#include "import/jobs.h"
#include "import/state.h"
#include "timeline/sort.h"
#include "util/error.h"

#define HIDDEN_ADDRESSES \
	"the kernel printed (ptrval) for addresses, as it does until it has randomness; record a trace.dat, or later"
#define LISTED_TYPES 12

static void free_type(void *data)
{
	struct gp_event_type *type = data;

	g_free(type->name);
	g_free(type);
}

static void free_thread(void *data)
{
	struct gp_thread *thread = data;

	g_free(thread->comm);
	g_free(thread);
}

struct gp_decode *gp_decode_new(const char *const *markers)
{
	static const char *const none[] = { NULL };
	struct gp_decode *decode = g_new0(struct gp_decode, 1);
	size_t count = 0;

	decode->timeline = gp_timeline_new();
	decode->timeline->first_ns = INT64_MAX;
	decode->markers = markers ?: none;
	gp_names_init(&decode->names);
	decode->types = g_ptr_array_new_with_free_func(free_type);
	decode->buffers = g_array_new(FALSE, TRUE, sizeof(struct gp_buffer));
	decode->gaps = g_array_new(FALSE, FALSE, sizeof(struct gp_gap));
	decode->strays = g_array_new(FALSE, FALSE, sizeof(struct gp_stray));
	decode->engine_extras = g_array_new(FALSE, TRUE, sizeof(struct gp_engine_extra));
	decode->stream_ranks = g_array_new(FALSE, FALSE, sizeof(enum gp_stream_rank));
	decode->threads = g_hash_table_new_full(NULL, NULL, NULL, free_thread);
	decode->job_pool = gp_job_pool_new(decode);

	while (gp_decoders[count])
		count++;
	decode->states = g_new0(void *, count);
	for (size_t i = 0; i < count; i++)
		decode->states[i] = g_malloc0(gp_decoders[i]->state_size);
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
	gp_job_pool_free(decode->job_pool);
	g_hash_table_unref(decode->threads);
	g_array_unref(decode->stream_ranks);
	g_array_unref(decode->engine_extras);
	g_array_unref(decode->strays);
	g_array_unref(decode->gaps);
	g_array_unref(decode->buffers);
	g_ptr_array_unref(decode->types);
	gp_names_clear(&decode->names);
	gp_timeline_free(decode->timeline);
	g_free(decode->error);
	g_free(decode);
}

struct gp_timeline *gp_decode_timeline(struct gp_decode *decode)
{
	return decode->timeline;
}

const char *const *gp_decode_markers(struct gp_decode *decode)
{
	return decode->markers;
}

void gp_decode_fail(struct gp_decode *decode, const char *format, ...)
{
	va_list args;

	if (decode->error)
		return;
	va_start(args, format);
	decode->error = g_strdup_vprintf(format, args);
	va_end(args);
}

bool gp_decode_failed(const struct gp_decode *decode)
{
	return decode->error;
}

bool gp_decode_within(struct gp_decode *decode, size_t count, size_t limit, const char *what)
{
	if (count > limit)
		gp_decode_fail(
			decode,
			"it has more than %zu %s, which is the limit; record less, or split it",
			limit, what);
	return count <= limit;
}

static void find_handlers(struct gp_decode *decode, struct gp_event_type *type)
{
	for (size_t i = 0; gp_decoders[i] && type->handler_count < GP_MAX_HANDLERS; i++) {
		const struct gp_handler *handler = gp_decoders[i]->handlers;

		while (handler && handler->name &&
		       !g_pattern_match_simple(handler->name, type->name))
			handler++;
		if (!handler || !handler->name)
			continue;
		if (type->handler_count && (!type->fields || type->fields != handler->fields))
			continue;
		type->fields = handler->fields;
		type->required |= handler->required;
		type->handlers[type->handler_count] = handler;
		type->states[type->handler_count++] = decode->states[i];
	}
	while (type->fields && type->fields[type->field_count].name)
		type->field_count++;
	g_assert(type->field_count <= GP_MAX_FIELDS);
}

static G_GNUC_NO_INLINE struct gp_event_type *find_type(struct gp_decode *decode,
							struct gp_text text)
{
	struct gp_name name = { GP_NAME_TYPE, .text = text };
	struct gp_event_type *type;
	g_autofree char *raw = NULL;

	if (gp_names_find(&decode->names, &name))
		return decode->types->pdata[name.index];
	gp_decode_within(decode, decode->types->len + 1, GP_MAX_EVENT_TYPES, "kinds of event");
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

static struct gp_buffer *buffer_at(struct gp_decode *decode, uint32_t index)
{
	if (G_UNLIKELY(index >= decode->buffers->len)) {
		if (!gp_decode_within(decode, (size_t)index + 1, GP_MAX_BUFFERS, "CPU buffers"))
			return NULL;
		g_array_set_size(decode->buffers, index + 1);
	}
	return &g_array_index(decode->buffers, struct gp_buffer, index);
}

void gp_decode_lost(struct gp_decode *decode, uint32_t index, uint64_t count)
{
	struct gp_buffer *buffer = buffer_at(decode, index);

	if (buffer)
		buffer->lost = true;
	decode->lost_events += count;
}

void gp_decode_wrapped(struct gp_decode *decode, uint64_t count)
{
	decode->wrapped = true;
	decode->lost_events += count;
}

void gp_decode_event(struct gp_decode *decode, struct gp_event_type *type, uint32_t index,
		     struct gp_event *event)
{
	struct gp_buffer *buffer = buffer_at(decode, index);
	int64_t time_ns = event->time_ns;

	if (G_UNLIKELY(time_ns < 0 || time_ns > GP_MAX_TIME_NS))
		gp_decode_fail(decode, "it is damaged: an event's time is out of range");
	if (G_UNLIKELY(decode->error))
		return;
	if (G_UNLIKELY(buffer->lost)) {
		struct gp_gap gap = { buffer->events ? buffer->last_ns : INT64_MIN, time_ns };

		g_array_append_val(decode->gaps, gap);
		buffer->lost = false;
	}
	if (!buffer->events++)
		buffer->first_ns = time_ns;
	buffer->last_ns = time_ns;
	decode->timeline->first_ns = MIN(decode->timeline->first_ns, time_ns);
	decode->last_ns = MAX(decode->last_ns, time_ns);

	type->seen++;
	if (!type->handler_count)
		return;
	if (G_UNLIKELY(type->required & ~event->present)) {
		type->unreadable++;
		return;
	}
	event->name = type->name;
	event->fields = type->fields;
	for (unsigned int i = 0; i < type->handler_count; i++)
		type->handlers[i]->handle(decode, type->states[i], event);
}

void gp_decode_note(struct gp_decode *decode, const struct gp_event *event, struct gp_text kind,
		    struct gp_text text)
{
	struct gp_note note = { event->time_ns };

	if (!gp_decode_within(decode, decode->timeline->notes->len + 1, GP_MAX_ROWS, "notes"))
		return;
	note.kind = gp_text_dup(kind);
	note.text = gp_text_dup(text);
	g_array_append_val(decode->timeline->notes, note);
	for (size_t i = 0; gp_decoders[i]; i++)
		if (gp_decoders[i]->note)
			gp_decoders[i]->note(decode, decode->states[i], event, &note);
}

static int by_most_seen(const void *first, const void *second)
{
	const struct gp_event_type *a = *(void *const *)first, *b = *(void *const *)second;

	return a->seen != b->seen ? (a->seen < b->seen) - (a->seen > b->seen) :
				    strcmp(a->name, b->name);
}

static void refuse_for_no_work(struct gp_decode *decode)
{
	g_autoptr(GString) list = g_string_new(NULL);

	g_ptr_array_sort(decode->types, by_most_seen);
	for (unsigned int i = 0; i < decode->types->len; i++) {
		const struct gp_event_type *type = decode->types->pdata[i];

		if (!type->seen)
			break;
		g_string_append(list, i ? ", " : "it has only ");
		if (i == LISTED_TYPES) {
			g_string_append(list, "and others");
			break;
		}
		g_string_append_printf(list, "%.64s (%" PRIu64 "%s)", type->name, type->seen,
				       type->unreadable ? ", lacking fields" : "");
		if (type->hidden_address)
			gp_decode_fail(decode, "its %.64s events cannot be read: " HIDDEN_ADDRESSES,
				       type->name);
	}
	gp_decode_fail(
		decode,
		"no GPU work in it: %s. Load gpuprof.ko and run 'trace-cmd record -e gpuprof PROGRAM'; without the module, record -e gpu_scheduler, -e i915 -e dma_fence, -e virtio_gpu or -e mali",
		list->len ? list->str : "it has no events");
}

static void warn_of_unreadable(struct gp_decode *decode)
{
	for (unsigned int i = 0; i < decode->types->len; i++) {
		const struct gp_event_type *type = decode->types->pdata[i];

		if (type->unreadable)
			gp_timeline_warn(
				decode->timeline, "unreadable-events",
				"%" PRIu64 " of %" PRIu64
				" %.64s events lack a field that is needed, and were left out%s",
				type->unreadable, type->seen, type->name,
				type->hidden_address ? ": " HIDDEN_ADDRESSES : "");
	}
}

static bool has_work(const struct gp_timeline *timeline)
{
	return timeline->runs->len || timeline->marks->len || timeline->notes->len;
}

struct gp_timeline *gp_decode_finish(struct gp_decode *decode, gp_comm_fn *comm_of, void *source,
				     GError **error)
{
	struct gp_timeline *timeline = decode->timeline;

	gp_job_pool_close(decode->job_pool);
	for (size_t i = 0; gp_decoders[i] && !decode->error; i++)
		if (gp_decoders[i]->finish)
			gp_decoders[i]->finish(decode, decode->states[i]);
	if (!decode->error)
		gp_settle_tasks(decode, comm_of, source);
	if (!decode->error)
		gp_settle_streams(decode);
	if (!decode->error && !has_work(timeline))
		refuse_for_no_work(decode);
	if (decode->error) {
		gp_fail(error, "%s", decode->error);
		return NULL;
	}

	gp_sort_by_time(timeline->runs);
	gp_sort_by_time(timeline->marks);
	gp_sort_by_time(timeline->clock_samples);
	gp_sort_by_time(timeline->notes);
	gp_settle_losses(decode);
	gp_settle_devices(decode);
	warn_of_unreadable(decode);
	return g_steal_pointer(&decode->timeline);
}
