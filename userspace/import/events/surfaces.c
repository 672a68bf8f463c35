// SPDX-License-Identifier: GPL-2.0
/*
 * A call's section tells which thread ended a frame, and FrameTimeline tells its layer and when it
 * was shown. Where both see a surface, the frames are the calls, with what FrameTimeline adds.
 * Before Android 12, only the process that receives a buffer names its layer.
 */

#include "import/events/surfaces.h"

#include "import/events/prune.h"
#include "timeline/limits.h"
#include "timeline/names.h"
#include "timeline/sort.h"
#include "util/array.h"

/* An app that wants another frame begins it at the next refresh, which comes sooner than this. */
#define IDLE_NS 25000000

struct gp_surface {
	enum gp_surface_kind kind;
	int32_t tgid;
	char *name; /* or NULL */
	GArray *frames;
	size_t queued_elsewhere; /* how many of them have no queueBuffer */
	bool doubled; /* another surface has the same frames */
	struct gp_surface *first_layer; /* of those that its frames were matched to */
	uint32_t number; /* of its stream, plus 1 */
	int64_t last_ns; /* of that stream's last mark */
};

struct gp_surfaces {
	struct gp_names names;
	GPtrArray *all;
};

static void free_surface(void *data)
{
	struct gp_surface *surface = data;

	g_array_unref(surface->frames);
	g_free(surface->name);
	g_free(surface);
}

struct gp_surfaces *gp_surfaces_new(void)
{
	struct gp_surfaces *surfaces = g_new(struct gp_surfaces, 1);

	*surfaces = (struct gp_surfaces){ .all = g_ptr_array_new_with_free_func(free_surface) };
	gp_names_init(&surfaces->names);
	return surfaces;
}

void gp_surfaces_free(struct gp_surfaces *surfaces)
{
	gp_names_clear(&surfaces->names);
	g_ptr_array_unref(surfaces->all);
	g_free(surfaces);
}

struct gp_surface *gp_surface_find(struct gp_surfaces *surfaces, struct gp_builder *builder,
				   enum gp_surface_kind kind, int32_t tgid, int32_t pid,
				   struct gp_text text)
{
	struct gp_name name = { GP_NAME_STREAM,
				{ kind, tgid, text.length ? 0 : pid },
				{ text.at, MIN(text.length, GP_MAX_NAME_BYTES) } };
	struct gp_surface surface = { kind, tgid };

	if (gp_names_find(&surfaces->names, &name))
		return surfaces->all->pdata[name.index];
	if (!gp_build_within(builder, surfaces->all->len + 1, GP_MAX_STREAMS, "streams of frames"))
		return surfaces->all->pdata[0];
	surface.name = text.length ? gp_text_dup(name.text) : NULL;
	surface.frames = g_array_new(FALSE, FALSE, sizeof(struct gp_surface_frame));
	g_ptr_array_add(surfaces->all, g_memdup2(&surface, sizeof(surface)));
	return surfaces->all->pdata[gp_names_add(&surfaces->names, name, surfaces->all->len - 1)];
}

void gp_surface_add(struct gp_surface *surface, struct gp_builder *builder,
		    const struct gp_surface_frame *frame)
{
	if (surface->kind != GP_SURFACE_RECEIVED)
		gp_prune_spare(gp_build_timeline(builder), frame->thread);
	surface->queued_elsewhere += !frame->queue_ns;
	gp_build_row(builder, surface->frames, frame, "frame marks");
}

void gp_surface_rename(struct gp_surface *from, struct gp_surface *to)
{
	if (from->name || from == to)
		return;
	g_array_append_vals(to->frames, from->frames->data, from->frames->len);
	to->queued_elsewhere += from->queued_elsewhere;
	g_array_set_size(from->frames, 0);
	from->queued_elsewhere = 0;
}

static bool is_call(const struct gp_surface *surface)
{
	return surface->kind < GP_SURFACE_TIMELINE;
}

/* Whether @call, which ends no earlier than @frame begins, made that frame of @layer. */
static bool made(const struct gp_surface *layer, const struct gp_surface_frame *frame,
		 const struct gp_surface_frame *call)
{
	if (layer->kind == GP_SURFACE_RECEIVED)
		return call->queue_ns && call->queue_ns <= frame->begin_ns;
	return call->begin_ns <= frame->end_ns && (!call->token || call->token == frame->token);
}

/* Pairs a layer's frames with the calls made within them, in order. Returns how many it paired. */
static size_t match(struct gp_surface *layer, struct gp_surface *calls, bool keep)
{
	struct gp_surface_frame *call = (void *)calls->frames->data,
				*end = call + calls->frames->len;
	size_t count = 0;

	call += gp_first_from(calls->frames,
			      g_array_index(layer->frames, struct gp_surface_frame, 0).begin_ns);
	gp_array_for_each(const struct gp_surface_frame, frame, layer->frames) {
		while (call < end && call->begin_ns <= frame->end_ns &&
		       (call->layer || call->end_ns < frame->begin_ns ||
			(call->token && call->token < frame->token)))
			call++;
		if (call == end)
			break;
		if (!made(layer, frame, call))
			continue;
		if (keep) {
			call->layer = layer;
			call->shown_ns = frame->shown_ns;
			call->demand.asked_ns = call->demand.asked_ns ?: frame->demand.asked_ns;
		}
		call++;
		count++;
	}
	return count;
}

static size_t frames_during(struct gp_surface *layer, struct gp_surface *calls)
{
	const struct gp_surface_frame *call = (void *)calls->frames->data;

	return gp_first_from(layer->frames, call[calls->frames->len - 1].end_ns) -
	       gp_first_from(layer->frames, call->end_ns);
}

/* A busy surface's calls fall within another's frames by chance, so of equals the quieter wins. */
static void find_calls(struct gp_surface *layer, struct gp_surface **peers, size_t count)
{
	struct gp_surface *best = NULL;
	size_t most = 0;

	for (size_t i = 0; i < count; i++) {
		struct gp_surface *calls = peers[i];
		size_t paired;

		if (!is_call(calls) || calls->doubled ||
		    (layer->kind == GP_SURFACE_RECEIVED && calls->name))
			continue;
		paired = match(layer, calls, false);
		if (paired > most ||
		    (best && paired == most && calls->frames->len < best->frames->len)) {
			best = calls;
			most = paired;
		}
	}
	if (!best || 2 * most <= frames_during(layer, best))
		return;
	match(layer, best, true);
	layer->doubled = true;
	best->first_layer = best->first_layer ?: layer;
}

/* A call that no layer has is of the same layer as the call before it. */
static void add_marks(struct gp_builder *builder, struct gp_surface *surface, uint32_t *streams)
{
	struct gp_surface *owner = surface->first_layer ?: surface;

	gp_array_for_each(const struct gp_surface_frame, frame, surface->frames) {
		struct gp_stream stream = { .source = "swap", .device = -1 };
		struct gp_mark mark = { .time_ns = frame->end_ns,
					.begin_ns = frame->begin_ns,
					.thread = frame->thread,
					.shown_ns = frame->shown_ns };

		if (surface->kind == GP_SURFACE_TIMELINE)
			mark.begin_ns = mark.time_ns;
		owner = frame->layer ?: owner;
		if (frame->demand.asked_ns - owner->last_ns > IDLE_NS &&
		    frame->demand.busy_ns - owner->last_ns < IDLE_NS / 2)
			mark.flags = GP_MARK_AFTER_IDLE;
		owner->last_ns = frame->end_ns;
		owner->number = owner->number ?: ++*streams;
		stream.stream = owner->number - 1;
		stream.surface = owner->name;
		mark.stream = gp_build_stream(builder, &stream, mark.thread, GP_RANK_MARKER);
		gp_build_mark(builder, &mark);
	}
}

static void match_process(struct gp_surface **surfaces, size_t count)
{
	bool queues_elsewhere = false;

	/* Some drivers queue a swap's buffer later, from a thread of their own. */
	for (size_t i = 0; i < count; i++) {
		gp_sort_by_time(surfaces[i]->frames);
		queues_elsewhere |= surfaces[i]->kind == GP_SURFACE_SWAPS &&
				    2 * surfaces[i]->queued_elsewhere > surfaces[i]->frames->len;
	}
	for (size_t i = 0; i < count; i++)
		surfaces[i]->doubled = !surfaces[i]->frames->len ||
				       (queues_elsewhere && surfaces[i]->kind == GP_SURFACE_QUEUES);
	for (size_t i = 0; i < count; i++)
		if (surfaces[i]->kind == GP_SURFACE_TIMELINE && !surfaces[i]->doubled)
			find_calls(surfaces[i], surfaces, count);
}

/* Within a process, the surface with the most frames is the first to choose, and is number 0. */
static int by_process(const void *first, const void *second)
{
	const struct gp_surface *a = *(void *const *)first, *b = *(void *const *)second;

	return GP_COMPARE(a->tgid, b->tgid) ?: GP_COMPARE(b->frames->len, a->frames->len);
}

void gp_surfaces_finish(struct gp_surfaces *surfaces, struct gp_builder *builder)
{
	struct gp_surface **all = (void *)surfaces->all->pdata;
	size_t count = surfaces->all->len;
	uint32_t streams = 0;

	g_ptr_array_sort(surfaces->all, by_process);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && all[end]->tgid == all[first]->tgid)
			end++;
		match_process(all + first, end - first);
	}
	for (size_t i = 0; i < count; i++)
		if (all[i]->kind == GP_SURFACE_RECEIVED && !all[i]->doubled)
			find_calls(all[i], all, count);
	for (size_t i = 0; i < count; i++) {
		streams = i && all[i]->tgid == all[i - 1]->tgid ? streams : 0;
		if (all[i]->kind != GP_SURFACE_RECEIVED && !all[i]->doubled)
			add_marks(builder, all[i], &streams);
	}
}
