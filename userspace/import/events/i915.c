// SPDX-License-Identifier: GPL-2.0
/*
 * i915's requests. With the low-level tracepoints, i915_request_in is the
 * hand-over. Until the first of those, the kernel is taken for a stock one.
 */

#include "import/events/i915_stock.h"
#include "import/events/fields.h"
#include "timeline/limits.h"

/* More requests than fit in a context's ring; it bounds the work of a preemption. */
#define MAX_MERGED 1024

enum {
	SEQNO,
	CTX,
	DEV,
	RING,
	CLASS,
	INSTANCE,
	GLOBAL,
	COMPLETED
};

static const struct gp_field fields[] = {
	[SEQNO] = { "seqno" },
	[CTX] = { "ctx" },
	[DEV] = { "dev" },
	[RING] = { "ring" },
	[CLASS] = { "class", GP_NUMBER, "engine" },
	[INSTANCE] = { "instance", GP_NUMBER, "engine", 1 },
	[GLOBAL] = { "global" },
	[COMPLETED] = { "completed", GP_NUMBER, "completed?" },
	{},
};

struct context {
	GQueue handed_over; /* seqnos, oldest first */
	uint32_t finished;
	bool has_finished;
};

struct state {
	bool low_level;
	struct gp_i915_stock *stock;
	GHashTable *contexts; /* its number -> struct context */
	bool own_engine[GP_MAX_ENGINES];
};

static void free_context(void *data)
{
	g_queue_clear(&((struct context *)data)->handed_over);
	g_free(data);
}

static struct context *context_of(struct state *state, uint32_t number)
{
	struct context *context;

	if (!state->contexts)
		state->contexts = g_hash_table_new_full(NULL, NULL, NULL, free_context);
	context = g_hash_table_lookup(state->contexts, GUINT_TO_POINTER(number));
	if (!context) {
		context = g_new0(struct context, 1);
		g_hash_table_insert(state->contexts, GUINT_TO_POINTER(number), context);
	}
	return context;
}

/* dma_fence_signaled has only the low halves. */
static struct gp_job_key key_at(uint32_t context, uint32_t seqno)
{
	return (struct gp_job_key){ GP_JOBS_I915, context, seqno };
}

/* Before Linux 4.12 the events name no context, and a seqno is the engine's. */
static struct gp_job_key key_of(const struct gp_event *event)
{
	return key_at(gp_event_has(event, CTX) ? event->field[CTX].number :
						 ~event->field[RING].number,
		      event->field[SEQNO].number);
}

static bool not_after(uint32_t seqno, uint32_t other)
{
	return (int32_t)(seqno - other) <= 0;
}

static uint32_t device_of(struct gp_builder *builder, const struct gp_event *event)
{
	return gp_build_numbered_device(builder, "card", event->field[DEV].number);
}

static uint32_t engine_of(struct gp_builder *builder, struct state *state,
			  const struct gp_event *event)
{
	static const char *const rings[] = { "rcs0",  "bcs0", "vcs0",  "vcs1",
					     "vecs0", "vcs3", "vecs0", "vecs1" };
	const char *class =
		gpuprof_intel_class_name(gpuprof_intel_class_of_uapi(event->field[CLASS].number));
	uint64_t instance = event->field[INSTANCE].number;
	char name[GPUPROF_ENGINE_LEN] = "virtual";
	unsigned int width = 1;
	uint32_t engine;
	char *digit;

	if (gp_event_has(event, RING) && event->field[RING].number < G_N_ELEMENTS(rings)) {
		g_strlcpy(name, rings[event->field[RING].number], sizeof(name));
	} else if (gp_event_has(event, CLASS) && class) {
		digit = g_stpcpy(name, class);
		/* A virtual engine has a class, but its instance is chosen later. */
		width = instance < 10;
		if (width)
			memcpy(digit, (char[]){ '0' + instance, '\0' }, 2);
	} else {
		width = 0;
	}
	engine = gp_build_modelled_engine(builder, GP_WITNESS_DRIVER, device_of(builder, event),
					  gp_text_of(name), width, GPUPROF_ORDER_IMPLIED, 0);
	state->own_engine[engine] = true;
	return engine;
}

static struct gp_i915_stock *stock_of(struct state *state)
{
	if (!state->stock)
		state->stock = gp_i915_stock_new();
	return state->stock;
}

static void on_add(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct gp_job_key key = key_of(event);
	struct state *state = data;
	struct gp_open_job *job;

	job = gp_job_queue(builder, key, device_of(builder, event), key.a, key.b,
			   gp_event_thread(builder, event), event->time_ns);
	if (state->low_level)
		return;
	job->uncounted = true;
	job->tag = gp_i915_stock_add(stock_of(state), job, engine_of(builder, state, event));
}

static void on_submit(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct state *state = data;
	struct gp_open_job *job = state->low_level ? NULL : gp_job_find(builder, key_of(event));

	if (job)
		gp_i915_stock_submitted(state->stock, job->tag, event->time_ns);
}

static bool has_finished(const struct context *context, uint32_t seqno)
{
	return context->has_finished && not_after(seqno, context->finished);
}

static void on_in(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct gp_job_key key = key_of(event);
	struct gp_open_job *job = gp_job_find(builder, key);
	struct context *context = context_of(data, key.a);
	struct state *state = data;

	state->low_level = true;
	g_clear_pointer(&state->stock, gp_i915_stock_free);
	if (!job && has_finished(context, key.b))
		return;
	if (!job)
		job = gp_job_adopt(builder, key, device_of(builder, event), key.a, key.b,
				   event->time_ns);
	if (!job->handed_over)
		g_queue_push_tail(&context->handed_over, GUINT_TO_POINTER((uint32_t)key.b));
	job->uncounted = false;
	gp_job_submit(builder, job, engine_of(builder, state, event), event->time_ns);
}

/* The model completes the earlier requests that it holds, and the rest are swept up here. */
static void complete(struct gp_builder *builder, struct state *state, struct gp_open_job *job,
		     int64_t now_ns)
{
	struct gp_job_key key = job->key;
	struct context *context = context_of(state, key.a);
	GQueue *seqnos = &context->handed_over;

	if (!has_finished(context, key.b))
		context->finished = key.b;
	context->has_finished = true;
	gp_job_complete(builder, job, now_ns);
	while (seqnos->length && not_after(GPOINTER_TO_UINT(seqnos->head->data), key.b)) {
		job = gp_job_find(builder,
				  key_at(key.a, GPOINTER_TO_UINT(g_queue_pop_head(seqnos))));
		if (job)
			gp_job_complete(builder, job, now_ns);
	}
}

/* Those merged before it go too. The newest goes first, or it would take the engine. */
static void preempt(struct gp_builder *builder, struct state *state, struct gp_job_key key,
		    int64_t now_ns)
{
	GList *link = context_of(state, key.a)->handed_over.tail;

	for (unsigned int steps = 0; link && steps < MAX_MERGED; link = link->prev, steps++) {
		uint32_t seqno = GPOINTER_TO_UINT(link->data);
		struct gp_open_job *job = gp_job_find(builder, key_at(key.a, seqno));

		if (job && not_after(seqno, key.b))
			gp_job_take_back(builder, job, now_ns, GPUPROF_RUN_PREEMPTED);
	}
}

static void on_out(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct gp_job_key key = key_of(event);
	struct gp_open_job *job = gp_job_find(builder, key);
	struct state *state = data;

	if (gp_event_has(event, COMPLETED) && !event->field[COMPLETED].number)
		preempt(builder, state, key, event->time_ns);
	else if (job && !state->low_level)
		gp_i915_stock_done(state->stock, job->tag, 0, event->time_ns);
	else if (job)
		complete(builder, state, job, event->time_ns);
	else if (!has_finished(context_of(state, key.a), key.b))
		gp_build_stray(builder, device_of(builder, event), GP_STRAY_UNMATCHED,
			       event->time_ns);
}

static void on_signal(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct gp_open_job *job = gp_job_find(builder, key_at(event->field[GP_FENCE_CONTEXT].number,
							      event->field[GP_FENCE_SEQNO].number));
	struct state *state = data;

	if (job && state->low_level)
		complete(builder, state, job, event->time_ns);
	else if (job)
		gp_i915_stock_done(state->stock, job->tag, 0, event->time_ns);
}

static void note_done(struct state *state, struct gp_open_job *job, const struct gp_event *event)
{
	gp_i915_stock_done(state->stock, job->tag,
			   event->field[gp_event_has(event, CTX) ? GLOBAL : SEQNO].number,
			   event->time_ns);
}

static void on_wait_end(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct state *state = data;
	struct gp_open_job *job = state->low_level ? NULL : gp_job_find(builder, key_of(event));

	if (job)
		note_done(state, job, event);
}

/* A request retires up to a second after it ended: the sign of last resort. */
static void on_retire(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct gp_open_job *job = gp_job_find(builder, key_of(event));
	struct state *state = data;

	if (job && state->low_level) {
		job->model.flags |= GPUPROF_RUN_ESTIMATE;
		complete(builder, state, job, event->time_ns);
	} else if (job) {
		note_done(state, job, event);
		gp_job_forget(builder, job);
	}
}

static void on_notify(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct state *state = data;

	if (!state->low_level)
		gp_i915_stock_notify(stock_of(state), engine_of(builder, state, event),
				     event->field[SEQNO].number, event->time_ns);
}

static void finish(struct gp_builder *builder, void *data)
{
	struct state *state = data;

	if (state->stock)
		gp_i915_stock_finish(state->stock, builder);
	/* Before its first hand-over, a low-level trace may have named a virtual engine. */
	for (uint32_t i = 0; state->low_level && i < GP_MAX_ENGINES; i++)
		if (state->own_engine[i] &&
		    !g_array_index(gp_build_timeline(builder)->engines, struct gp_engine, i).width)
			gp_build_doubtful_engine(builder, i);
}

static void destroy(void *data)
{
	struct state *state = data;

	g_clear_pointer(&state->stock, gp_i915_stock_free);
	g_clear_pointer(&state->contexts, g_hash_table_unref);
}

/* The star stands for "gem_", which the names had up to Linux 4.16. */
const struct gp_decoder gp_i915_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "i915_*request_add", on_add, fields, GP_BIT(SEQNO) },
			{ "i915_*request_execute", on_submit, fields, GP_BIT(SEQNO) },
			{ "i915_*request_submit", on_submit, fields, GP_BIT(SEQNO) },
			{ "i915_*request_in", on_in, fields, GP_BIT(SEQNO) },
			{ "i915_*request_out", on_out, fields, GP_BIT(SEQNO) },
			{ "i915_*request_wait_end", on_wait_end, fields, GP_BIT(SEQNO) },
			{ "i915_*request_retire", on_retire, fields, GP_BIT(SEQNO) },
			{ "i915_gem_request_notify", on_notify, fields, GP_BIT(SEQNO) },
			{ "intel_engine_notify", on_notify, fields, GP_BIT(SEQNO) },
			{ "*fence_signaled", on_signal, gp_fence_fields,
			  GP_BIT(GP_FENCE_CONTEXT) | GP_BIT(GP_FENCE_SEQNO) },
			{},
		},
	.state_size = sizeof(struct state),
	.finish = finish,
	.destroy = destroy,
};
