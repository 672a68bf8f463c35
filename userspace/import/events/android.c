// SPDX-License-Identifier: GPL-2.0
/*
 * Android's frames and refreshes. Its libraries write "B|TGID|NAME" to trace_marker when a section
 * begins, "E" when the innermost ends, and "C|TGID|NAME|VALUE" for a counter.
 */

#include "import/events/android.h"

#include "import/events/fields.h"
#include "import/events/surfaces.h"
#include "timeline/limits.h"
#include "util/array.h"

/* A swap that calls another does so at once. One that begins later shows that an "E" was lost. */
#define MAX_NESTING_NS 1000000
/* Ticks further apart than this lie on both sides of a pause: the counter stops when idle. */
#define MAX_PERIOD_NS 34000000
#define MAX_SLOT_DIGITS 2
/* A section this long keeps an app's main thread from asking for a frame. */
#define BUSY_NS 16000000

enum {
	TGID,
	START_NS,
	SHOWN_NS,
	TOKEN,
	LAYER
};

static const struct gp_field frame_fields[] = {
	[TGID] = { "tgid" },   [START_NS] = { "start_ns" },    [SHOWN_NS] = { "shown_ns" },
	[TOKEN] = { "token" }, [LAYER] = { "layer", GP_REST }, {},
};

/* The outermost swap or queueBuffer that a thread is in. */
struct call {
	unsigned int depth; /* sections open since it began, with its own; 0 outside any */
	enum gp_surface_kind kind;
	int32_t tgid;
	int64_t begin_ns;
	bool any_thread; /* unlike EGL, the API ties no surface to a thread */
	int64_t queue_ns; /* when queueBuffer began, or 0 */
	unsigned int queue_depth; /* that section's, while it is open */
	bool at_queue; /* a queueBuffer is the last section that began */
	int64_t wait_ns; /* when a wait within queueBuffer began, or 0 */
	bool consumer; /* it is the far end of another process's call */
	struct gp_surface *surface; /* NULL unless this call tells it */
};

struct thread {
	struct call call;
	struct gp_surface *last_surface[GP_SURFACE_TIMELINE];
	int64_t token; /* of the last "DrawFrames TOKEN" */
	struct gp_demand
		demand; /* a main thread's latest; a RenderThread's for the frame at hand */
	unsigned int depth; /* of all its sections */
	int64_t outermost_ns; /* when the outermost of those began */
};

struct tick {
	int64_t time_ns;
	uint32_t thread;
};

struct state {
	GHashTable *threads; /* pid -> struct thread */
	struct gp_surfaces *surfaces;
	GArray *ticks;
};

static struct thread *thread_of(struct gp_builder *builder, struct state *state, int32_t pid,
				bool add)
{
	struct thread *thread = g_hash_table_lookup(state->threads, GINT_TO_POINTER(pid));

	if (!thread && add &&
	    gp_build_within(builder, g_hash_table_size(state->threads) + 1, GP_MAX_THREADS,
			    "processes and threads")) {
		thread = g_new0(struct thread, 1);
		g_hash_table_insert(state->threads, GINT_TO_POINTER(pid), thread);
	}
	return thread;
}

/* Takes the digits at the start of @text. Returns 0 if there are none, or more than fit. */
static int64_t take_number(struct gp_text *text)
{
	uint64_t number = 0;
	size_t digits = 0;

	for (; text->length && g_ascii_isdigit(*text->at);
	     *text = gp_text_after(*text, 1), digits++)
		number = number * 10 + *text->at - '0';
	return digits <= 18 ? number : 0;
}

static struct gp_text without_suffix(struct gp_text layer)
{
	const char *suffix = gp_text_find(layer, "(BLAST Consumer)");

	return suffix ? (struct gp_text){ layer.at, suffix - layer.at } : layer;
}

/* Takes @before and a number from the end of @text. Returns the digits, or 0 if it lacks them. */
static size_t take_last_number(struct gp_text *text, const char *before)
{
	size_t start = text->length, digits;

	while (start && g_ascii_isdigit(text->at[start - 1]))
		start--;
	digits = text->length - start;
	if (!digits || start < strlen(before) ||
	    !gp_text_starts(gp_text_after(*text, start - strlen(before)), before))
		return 0;
	text->length = start - strlen(before);
	return digits;
}

/* A buffer queue names a section "LAYER: SLOT"; some add ": FRAME". Returns the layer, or none. */
static struct gp_text layer_of_section(struct gp_text name)
{
	size_t digits = take_last_number(&name, ": ");

	digits = take_last_number(&name, ": ") ?: digits;
	return digits && digits <= MAX_SLOT_DIGITS ? without_suffix(name) : GP_NO_TEXT;
}

/* It also counts its buffers, as "LAYER|COUNT". Unlike other counters, a layer ends in "#NUMBER". */
static struct gp_text layer_of_counter(struct gp_text counter)
{
	struct gp_text layer;

	if (!take_last_number(&counter, "|") || gp_text_starts(counter, "QueuedBuffer - "))
		return GP_NO_TEXT;
	layer = counter = without_suffix(counter);
	return take_last_number(&counter, "#") ? layer : GP_NO_TEXT;
}

/* The producer's queueBuffer calls the queue's own, and only that names the layer. */
static void name_call(struct gp_builder *builder, struct state *state, struct call *call,
		      int64_t time_ns, struct gp_text layer)
{
	if (!layer.length || call->consumer || call->surface)
		return;
	call->consumer = call->kind == GP_SURFACE_QUEUES && call->depth == 1;
	if (call->consumer)
		gp_surface_add(gp_surface_find(state->surfaces, builder, GP_SURFACE_RECEIVED,
					       call->tgid, 0, layer),
			       builder, &(struct gp_surface_frame){ time_ns, time_ns });
	else if (call->tgid)
		call->surface = gp_surface_find(state->surfaces, builder, call->kind, call->tgid, 0,
						layer);
}

static void end_call(struct gp_builder *builder, struct state *state, struct thread *thread,
		     const struct gp_event *event)
{
	const struct call *call = &thread->call;
	struct gp_surface **surface = &thread->last_surface[call->kind];
	struct gp_surface_frame frame = { event->time_ns, call->begin_ns, call->queue_ns,
					  .token = thread->token, .demand = thread->demand };

	gp_build_timeline(builder)->android = true;
	if (call->consumer)
		return;
	frame.thread = call->tgid ? gp_build_thread(builder, call->tgid, event->pid, GP_NO_TEXT) :
				    gp_event_thread(builder, event);
	if (call->surface && *surface)
		gp_surface_rename(*surface, call->surface);
	if (call->surface)
		*surface = call->surface;
	else if (!*surface)
		*surface = gp_surface_find(state->surfaces, builder, call->kind,
					   gp_build_process(builder, frame.thread)->tgid,
					   call->any_thread ? 0 : event->pid, GP_NO_TEXT);
	gp_surface_add(*surface, builder, &frame);
}

static void begin_within(struct gp_builder *builder, struct state *state, struct call *call,
			 int64_t time_ns, struct gp_text name, bool queues)
{
	if (call->at_queue)
		name_call(builder, state, call, time_ns, layer_of_section(name));
	/* The queue holds a producer back until the GPU has finished its frame before. */
	if (call->queue_depth && gp_text_is(name, "waitForever"))
		call->wait_ns = time_ns;
	call->at_queue = queues;
	call->depth++;
	if (queues && !call->queue_ns) {
		call->queue_ns = time_ns;
		call->queue_depth = call->depth;
	}
}

/* The main thread of an app asks for each frame, and waits while RenderThread takes it over. */
static void follow_demand(struct gp_builder *builder, struct state *state, struct thread *thread,
			  const struct gp_event *event, int32_t tgid, struct gp_text name)
{
	const struct thread *main_thread;

	if (gp_text_starts(name, "Choreographer#doFrame") && !gp_text_find(name, " - ")) {
		thread->demand.asked_ns = event->time_ns;
		thread->depth = 0;
	}
	if (!thread->depth++)
		thread->outermost_ns = event->time_ns;
	if (!gp_text_starts(name, "DrawFrame") || tgid == event->pid)
		return;
	main_thread = thread_of(builder, state, tgid, false);
	thread->demand = main_thread ? main_thread->demand : (struct gp_demand){};
}

static void begin_section(struct gp_builder *builder, struct state *state,
			  const struct gp_event *event, int32_t tgid, struct gp_text name)
{
	bool egl = gp_text_starts(name, "eglSwapBuffers"), queues = gp_text_is(name, "queueBuffer");
	bool swaps = egl || gp_text_starts(name, "QueuePresentKHR");
	bool draws = gp_text_starts(name, "DrawFrame");
	struct thread *thread = thread_of(builder, state, event->pid,
					  swaps || queues || draws || tgid == event->pid);
	struct call *call;

	if (!thread)
		return;
	follow_demand(builder, state, thread, event, tgid, name);
	call = &thread->call;
	if (call->depth && event->time_ns - call->begin_ns > MAX_NESTING_NS &&
	    (swaps || draws ||
	     (queues && call->kind == GP_SURFACE_QUEUES && !call->at_queue &&
	      event->time_ns - call->begin_ns > MAX_PERIOD_NS)))
		call->depth = 0;
	if (call->depth) {
		begin_within(builder, state, call, event->time_ns, name, queues);
	} else if (gp_text_starts(name, "DrawFrames ")) {
		name = gp_text_after(name, strlen("DrawFrames "));
		thread->token = take_number(&name);
	} else if (swaps || queues) {
		*call = (struct call){ .depth = 1,
				       .kind = swaps ? GP_SURFACE_SWAPS : GP_SURFACE_QUEUES,
				       .tgid = tgid,
				       .begin_ns = event->time_ns,
				       .any_thread = !egl,
				       .queue_ns = queues ? event->time_ns : 0,
				       .queue_depth = queues,
				       .at_queue = queues };
	}
}

static void end_section(struct gp_builder *builder, struct state *state,
			const struct gp_event *event)
{
	struct thread *thread = thread_of(builder, state, event->pid, false);
	struct call *call = thread ? &thread->call : NULL;

	if (thread && thread->depth && !--thread->depth &&
	    event->time_ns - thread->outermost_ns > BUSY_NS)
		thread->demand.busy_ns = event->time_ns;
	if (!call || !call->depth)
		return;
	if (call->wait_ns && call->wait_ns < event->time_ns)
		gp_build_wait(builder, &(struct gp_wait){ call->wait_ns, event->time_ns,
							  gp_event_thread(builder, event),
							  GP_NO_ROW, GP_WAIT_FENCE });
	call->wait_ns = 0;
	call->at_queue = false;
	if (call->queue_depth == call->depth)
		call->queue_depth = 0;
	if (!--call->depth)
		end_call(builder, state, thread, event);
}

static void on_counter(struct gp_builder *builder, struct state *state,
		       const struct gp_event *event, struct gp_text counter)
{
	struct thread *thread = thread_of(builder, state, event->pid, false);

	if (gp_text_starts(counter, "VSYNC-app|") || gp_text_starts(counter, "VSYNC|"))
		gp_build_row(builder, state->ticks,
			     &(struct tick){ event->time_ns, gp_event_thread(builder, event) },
			     "refreshes");
	else if (thread && thread->call.depth)
		name_call(builder, state, &thread->call, event->time_ns, layer_of_counter(counter));
}

static void on_marker(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	struct gp_text text = gp_marker_text(event), name;
	struct state *state = data;
	int64_t tgid;

	/* Only Android's tools write this, at the start of every trace. */
	if (gp_text_starts(text, "trace_event_clock_sync: "))
		gp_build_timeline(builder)->android = true;
	if (gp_text_is(text, "E") || gp_text_starts(text, "E|"))
		end_section(builder, state, event);
	if (!gp_text_starts(text, "B|") && !gp_text_starts(text, "C|"))
		return;
	name = gp_text_after(text, 2);
	tgid = take_number(&name);
	name = gp_text_after(name, gp_text_starts(name, "|"));
	if (*text.at == 'B')
		begin_section(builder, state, event, tgid <= INT32_MAX ? tgid : 0, name);
	else
		on_counter(builder, state, event, name);
}

static int64_t shown_ns(const struct gp_event *event)
{
	int64_t ns = event->field[SHOWN_NS].number;

	return CLAMP(ns, GP_NEVER_SHOWN, GP_MAX_TIME_NS);
}

static void on_surface_frame(struct gp_builder *builder, void *data, const struct gp_event *event)
{
	int32_t tgid = event->field[TGID].number;
	struct gp_surface_frame frame = {
		.end_ns = event->time_ns,
		.begin_ns = MIN(event->field[START_NS].number, (uint64_t)event->time_ns),
		.shown_ns = shown_ns(event),
		.demand.asked_ns = MIN(event->field[START_NS].number, (uint64_t)event->time_ns),
		.token = event->field[TOKEN].number,
		.thread = gp_build_thread(builder, tgid, event->pid, GP_NO_TEXT),
	};

	gp_surface_add(gp_surface_find(((struct state *)data)->surfaces, builder,
				       GP_SURFACE_TIMELINE, tgid, 0, event->field[LAYER].text),
		       builder, &frame);
}

static void on_display_frame(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_stream stream = { .source = "flip", .device = -1, .display = true };
	struct gp_mark mark = { event->time_ns, event->time_ns };

	if (shown_ns(event) == GP_NEVER_SHOWN)
		return;
	mark.thread = gp_build_thread(builder, event->field[TGID].number, event->field[TGID].number,
				      GP_NO_TEXT);
	mark.stream = gp_build_stream(builder, &stream, mark.thread, GP_RANK_MARKER);
	gp_build_mark(builder, &mark);
}

/* The thread that ticks wakes the apps, and what it sleeps for is the next refresh. */
static void add_refreshes(struct gp_builder *builder, GArray *ticks)
{
	bool has_vblanks = gp_build_timeline(builder)->refreshes->len;
	int64_t last_ns = -MAX_PERIOD_NS;

	gp_array_for_each(const struct tick, tick, ticks) {
		if (!has_vblanks)
			gp_build_refresh(builder,
					 &(struct gp_refresh){ tick->time_ns, .device = -1 });
		if (tick->time_ns > last_ns && tick->time_ns - last_ns < MAX_PERIOD_NS)
			gp_build_wait(builder,
				      &(struct gp_wait){ last_ns, tick->time_ns, tick->thread,
							 GP_NO_ROW, GP_WAIT_DISPLAY });
		last_ns = tick->time_ns;
	}
}

static void start(void *data, const struct gp_load_options *options)
{
	struct state *state = data;

	state->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	state->surfaces = gp_surfaces_new();
	state->ticks = g_array_new(FALSE, FALSE, sizeof(struct tick));
}

static void finish(struct gp_builder *builder, void *data)
{
	struct state *state = data;

	gp_surfaces_finish(state->surfaces, builder);
	add_refreshes(builder, state->ticks);
}

static void destroy(void *data)
{
	struct state *state = data;

	g_hash_table_unref(state->threads);
	gp_surfaces_free(state->surfaces);
	g_array_unref(state->ticks);
}

const struct gp_decoder gp_android_decoder = {
	.handlers =
		(const struct gp_handler[]){
			GP_MARKER_HANDLERS(on_marker),
			{ GP_SURFACE_FRAME_EVENT, on_surface_frame, frame_fields, GP_BIT(TGID) },
			{ GP_DISPLAY_FRAME_EVENT, on_display_frame, frame_fields, GP_BIT(TGID) },
			{},
		},
	.state_size = sizeof(struct state),
	.start = start,
	.finish = finish,
	.destroy = destroy,
};
