// SPDX-License-Identifier: GPL-2.0
#include "format/calls.h"

/* A thread's outermost call of one family. */
struct outer_call {
	struct gp_call entry;
	uint64_t nested; /* if it has no return probe: a bit for each probe that has fired since */
};

struct gp_calls {
	GHashTable *open; /* struct outer_call, by thread and family */
	GHashTable *by_object; /* streams, by process, family and surface */
	GPtrArray *streams;
	struct gp_va *va;
};

struct gp_calls *gp_calls_new(void)
{
	struct gp_calls *calls = g_new(struct gp_calls, 1);
	GDestroyNotify free_key = (GDestroyNotify)g_bytes_unref;

	calls->open = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, free_key, g_free);
	calls->by_object = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, free_key, NULL);
	calls->streams = g_ptr_array_new_with_free_func(g_free);
	calls->va = gp_va_new();
	return calls;
}

void gp_calls_free(struct gp_calls *calls)
{
	if (!calls)
		return;
	g_hash_table_unref(calls->open);
	g_hash_table_unref(calls->by_object);
	g_ptr_array_unref(calls->streams);
	gp_va_free(calls->va);
	g_free(calls);
}

const GPtrArray *gp_calls_streams(const struct gp_calls *calls)
{
	return calls->streams;
}

/* Every way to show a frame is one family, since one may be built on another. */
static enum gp_role family_role(const struct gp_call *call)
{
	return call->role == GP_ROLE_PRESENT ? GP_ROLE_SWAP : call->role;
}

static GBytes *family_key(const struct gp_call *call, int32_t task, uint64_t object)
{
	uint64_t key[] = { task, family_role(call), call->role == GP_ROLE_MARK ? call->probe : 0,
			   object };

	return g_bytes_new(key, sizeof(key));
}

static struct gp_call_stream *add_stream(struct gp_calls *calls, const struct gp_call *call)
{
	struct gp_call_stream *stream = g_new0(struct gp_call_stream, 1);

	stream->role = family_role(call);
	stream->tgid = call->tgid;
	stream->probe = call->probe;
	stream->index = calls->streams->len;
	g_ptr_array_add(calls->streams, stream);
	return stream;
}

static struct gp_call_stream *surface_stream(struct gp_calls *calls, const struct gp_call *entry)
{
	/* With no swapchain to read, the kernel leaves stale bytes in the field. */
	bool unset = entry->role == GP_ROLE_PRESENT && !entry->kind;
	g_autoptr(GBytes) key = family_key(entry, entry->tgid, unset ? 0 : entry->object);
	struct gp_call_stream *stream = g_hash_table_lookup(calls->by_object, key);

	if (!stream) {
		stream = add_stream(calls, entry);
		g_hash_table_insert(calls->by_object, g_steal_pointer(&key), stream);
	}
	return stream;
}

static struct gp_call_stream *picture_stream(struct gp_calls *calls, const struct gp_call *entry,
					     int64_t *begin_ns)
{
	struct gp_va_context *context = gp_va_context(calls->va, entry);

	if (!context->stream) {
		struct gp_call_stream *stream = add_stream(calls, entry);

		stream->context = context;
		context->stream = stream;
	}
	*begin_ns = context->begin_ns ?: *begin_ns;
	context->begin_ns = 0;
	return context->stream;
}

static struct gp_call_stream *finish_call(struct gp_calls *calls, const struct gp_call *entry,
					  const struct gp_call *exit, int64_t *begin_ns)
{
	*begin_ns = entry->time_ns;
	switch (entry->role) {
	case GP_ROLE_SWAP:
	case GP_ROLE_PRESENT:
	case GP_ROLE_MARK:
		return surface_stream(calls, entry);
	case GP_ROLE_VA_END:
		return picture_stream(calls, entry, begin_ns);
	case GP_ROLE_VA_CONFIG:
		if (!exit->status)
			gp_va_create_config(calls->va, entry);
		return NULL;
	case GP_ROLE_VA_CONTEXT:
		if (!exit->status && exit->returned && exit->has_object)
			gp_va_create_context(calls->va, entry, exit->object);
		return NULL;
	default:
		return NULL;
	}
}

/* Returns false for the calls that matter only once they return. */
static bool take_at_entry(struct gp_calls *calls, const struct gp_call *call)
{
	switch (call->role) {
	case GP_ROLE_VA_CONFIG_END:
		gp_va_destroy_config(calls->va, call);
		return true;
	case GP_ROLE_VA_CONTEXT_END:
		gp_va_destroy_context(calls->va, call);
		return true;
	case GP_ROLE_VA_BUFFER:
		gp_va_create_buffer(calls->va, call);
		return true;
	case GP_ROLE_VA_BEGIN:
		gp_va_context(calls->va, call)->begin_ns = call->time_ns;
		return true;
	default:
		return false;
	}
}

/* A dispatcher's call into the driver is the same frame: only the outermost counts. */
static bool is_nested(struct outer_call *outer, const struct gp_call *call)
{
	uint64_t bit = UINT64_C(1) << call->probe % 64;

	if (!outer || outer->entry.probe == call->probe || outer->entry.tgid != call->tgid)
		return false;
	if (!outer->entry.entry_only || call->returned)
		return true;
	/* When that call returned is unknown, but it makes each inner call only once. */
	outer->nested ^= bit;
	return outer->nested & bit;
}

const struct gp_call_stream *gp_calls_add(struct gp_calls *calls, const struct gp_call *call,
					  int64_t *begin_ns)
{
	g_autoptr(GBytes) key = NULL;
	struct gp_call_stream *stream;
	struct outer_call *outer;

	if (!call->returned && take_at_entry(calls, call))
		return NULL;
	key = family_key(call, call->pid, 0);
	outer = g_hash_table_lookup(calls->open, key);
	if (is_nested(outer, call))
		return NULL;
	if (!call->returned) {
		/* This replaces a call whose return was lost. */
		outer = g_new(struct outer_call, 1);
		*outer = (struct outer_call){ *call };
		g_hash_table_insert(calls->open, g_bytes_ref(key), outer);
	}
	if (!outer || !(call->returned || call->entry_only))
		return NULL;

	stream = finish_call(calls, &outer->entry, call, begin_ns);
	if (call->returned)
		g_hash_table_remove(calls->open, key);
	if (stream) {
		if (!stream->marks++)
			stream->first_ns = call->time_ns;
		stream->last_ns = call->time_ns;
	}
	return stream;
}
