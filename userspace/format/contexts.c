// SPDX-License-Identifier: GPL-2.0
/*
 * vaCreateConfig() returns the new config's id through a pointer that is gone by
 * the time of its return probe. So an id is paired with an entrypoint when it is
 * first used. That is certain while the configs that await an id all do the same
 * thing. Otherwise it is a guess, until the context's first telling buffer.
 */
#include "format/contexts.h"

#include "util/array.h"

/* Past this many configs that were never used, the oldest is forgotten. */
#define MAX_UNPAIRED 64

struct gp_va_config {
	uint32_t id;
	const char *label;
	bool guessed;
};

struct made_config {
	const char *label;
	int32_t pid;
};

struct display {
	GArray *made; /* struct made_config, oldest first */
	GPtrArray *used; /* the configs whose ids are among those made */
	GHashTable *configs; /* by id */
	GHashTable *contexts; /* by id */
};

struct gp_va {
	GHashTable *displays;
	GPtrArray *owned; /* configs and contexts: streams outlive their ids */
};

static const char decode[] = "decode", encode[] = "encode", processing[] = "processing";

/* The numbers of enum VAEntrypoint. */
static const char *entrypoint_label(uint32_t entrypoint)
{
	switch (entrypoint) {
	case 1 ... 5: /* VLD, IZZ, IDCT, MoComp, Deblocking */
		return decode;
	case 6 ... 8: /* EncSlice, EncPicture, EncSliceLP */
	case 11 ... 12: /* FEI, Stats */
		return encode;
	case 10: /* VideoProc */
		return processing;
	default:
		return NULL;
	}
}

/* The numbers of enum VABufferType. */
static const char *buffer_label(uint32_t type)
{
	switch (type) {
	case 5: /* SliceData */
		return decode;
	case 21 ... 24: /* EncCoded, and the sequence, picture and slice parameters */
		return encode;
	case 41: /* ProcPipelineParameter */
		return processing;
	default:
		return NULL;
	}
}

static void free_display(void *data)
{
	struct display *display = data;

	g_array_unref(display->made);
	g_ptr_array_unref(display->used);
	g_hash_table_unref(display->configs);
	g_hash_table_unref(display->contexts);
	g_free(display);
}

static struct display *find_display(struct gp_va *va, const struct gp_call *call)
{
	uint64_t key[] = { call->tgid, call->display };
	g_autoptr(GBytes) bytes = g_bytes_new(key, sizeof(key));
	struct display *display = g_hash_table_lookup(va->displays, bytes);

	if (display)
		return display;
	display = g_new(struct display, 1);
	display->made = g_array_new(FALSE, FALSE, sizeof(struct made_config));
	display->used = g_ptr_array_new();
	display->configs = g_hash_table_new(NULL, NULL);
	display->contexts = g_hash_table_new(NULL, NULL);
	g_hash_table_insert(va->displays, g_steal_pointer(&bytes), display);
	return display;
}

struct gp_va *gp_va_new(void)
{
	struct gp_va *va = g_new(struct gp_va, 1);

	va->displays = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
					     (GDestroyNotify)g_bytes_unref, free_display);
	va->owned = g_ptr_array_new_with_free_func(g_free);
	return va;
}

void gp_va_free(struct gp_va *va)
{
	g_hash_table_unref(va->displays);
	g_ptr_array_unref(va->owned);
	g_free(va);
}

void gp_va_create_config(struct gp_va *va, const struct gp_call *call)
{
	struct made_config made = { entrypoint_label(call->kind), call->pid };
	struct display *display = find_display(va, call);

	if (display->made->len == MAX_UNPAIRED) {
		g_array_remove_index(display->made, 0);
		if (display->used->len)
			g_ptr_array_remove_index(display->used, 0);
	}
	g_array_append_val(display->made, made);
}

static int compare_ids(const void *a, const void *b)
{
	const struct gp_va_config *const *first = a, *const *second = b;

	return GP_COMPARE((*first)->id, (*second)->id);
}

/* Once each config that was made has been used: drivers mostly give ids in rising order. */
static void pair_in_order(struct display *display)
{
	g_ptr_array_sort(display->used, compare_ids);
	for (guint i = 0; i < display->used->len; i++) {
		struct gp_va_config *config = display->used->pdata[i];

		if (config->guessed)
			config->label = g_array_index(display->made, struct made_config, i).label;
	}
	g_array_set_size(display->made, 0);
	g_ptr_array_set_size(display->used, 0);
}

static void pair(struct display *display, struct gp_va_config *config, int32_t pid)
{
	const struct made_config *likeliest = NULL;

	gp_array_for_each(struct made_config, made, display->made) {
		config->guessed |= likeliest && likeliest->label != made->label;
		if (!likeliest || made->pid == pid || likeliest->pid != pid)
			likeliest = made;
	}
	if (!likeliest)
		return;
	config->label = likeliest->label;
	g_ptr_array_add(display->used, config);
	if (display->used->len == display->made->len)
		pair_in_order(display);
}

static struct gp_va_config *use_config(struct gp_va *va, const struct gp_call *call)
{
	struct display *display = find_display(va, call);
	void *id = GUINT_TO_POINTER(call->object);
	struct gp_va_config *config = g_hash_table_lookup(display->configs, id);

	if (config)
		return config;
	config = g_new0(struct gp_va_config, 1);
	config->id = call->object;
	g_ptr_array_add(va->owned, config);
	g_hash_table_insert(display->configs, id, config);
	pair(display, config, call->pid);
	return config;
}

void gp_va_destroy_config(struct gp_va *va, const struct gp_call *call)
{
	use_config(va, call);
	g_hash_table_remove(find_display(va, call)->configs, GUINT_TO_POINTER(call->object));
}

static struct gp_va_context *add_context(struct gp_va *va, struct display *display, uint32_t id)
{
	struct gp_va_context *context = g_new0(struct gp_va_context, 1);

	g_ptr_array_add(va->owned, context);
	g_hash_table_insert(display->contexts, GUINT_TO_POINTER(id), context);
	return context;
}

void gp_va_create_context(struct gp_va *va, const struct gp_call *call, uint32_t context)
{
	add_context(va, find_display(va, call), context)->config = use_config(va, call);
}

void gp_va_destroy_context(struct gp_va *va, const struct gp_call *call)
{
	g_hash_table_remove(find_display(va, call)->contexts, GUINT_TO_POINTER(call->object));
}

struct gp_va_context *gp_va_context(struct gp_va *va, const struct gp_call *call)
{
	struct display *display = find_display(va, call);

	return g_hash_table_lookup(display->contexts, GUINT_TO_POINTER(call->object)) ?:
		       add_context(va, display, call->object);
}

void gp_va_create_buffer(struct gp_va *va, const struct gp_call *call)
{
	const char *label = buffer_label(call->kind);
	struct gp_va_context *context = label ? gp_va_context(va, call) : NULL;

	/* A decoder that scales its output has processing buffers too. */
	if (context && (!context->buffer_label || label != processing))
		context->buffer_label = label;
}

const char *gp_va_label(const struct gp_va_context *context, bool *guessed)
{
	const struct gp_va_config *config = context ? context->config : NULL;
	const char *label = config ? config->label : NULL;
	bool guess = label && config->guessed;

	if (context && context->buffer_label && (!label || guess)) {
		label = context->buffer_label;
		guess = false;
	}
	if (guessed)
		*guessed = guess;
	return label;
}
