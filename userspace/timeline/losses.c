// SPDX-License-Identifier: GPL-2.0
/* Works out which part of a recording is whole, and counts the jobs that went astray in it. */

#include <inttypes.h>

#include "timeline/state.h"
#include "timeline/sort.h"

/* So many jobs may be in flight when a sound recording starts. */
#define UNMATCHED_AT_START 16
/* Fewer orphans than this, or a smaller share of the jobs, prove no loss. */
#define MIN_ORPHANS 3
#define MIN_ORPHAN_SHARE 0.1

static struct gp_buffer *buffer_at(struct gp_builder *builder, uint32_t index)
{
	if (G_UNLIKELY(index >= builder->buffers->len)) {
		if (!gp_build_within(builder, (size_t)index + 1, GP_MAX_BUFFERS, "CPU buffers"))
			return NULL;
		g_array_set_size(builder->buffers, index + 1);
	}
	return &g_array_index(builder->buffers, struct gp_buffer, index);
}

void gp_build_lost(struct gp_builder *builder, uint32_t index, uint64_t count)
{
	struct gp_buffer *buffer = buffer_at(builder, index);

	if (!buffer)
		return;
	buffer->lost = true;
	buffer->lost_events += count;
	builder->lost_events += count;
}

void gp_build_wrapped(struct gp_builder *builder, uint64_t count)
{
	builder->wrapped = true;
	builder->lost_events += count;
}

static void end_loss(struct gp_builder *builder, struct gp_buffer *buffer, int64_t end_ns)
{
	gp_build_gap(builder,
		     &(struct gp_gap){ buffer->events ? buffer->last_ns : INT64_MIN, end_ns,
				       buffer->lost_events, buffer->cpu, GP_GAP_LOST_EVENTS });
	buffer->lost = false;
	buffer->lost_events = 0;
}

bool gp_build_event(struct gp_builder *builder, uint32_t index, uint16_t cpu, int64_t time_ns)
{
	struct gp_buffer *buffer = buffer_at(builder, index);
	struct gp_timeline *timeline = builder->timeline;

	if (time_ns < 0 || time_ns > GP_MAX_TIME_NS)
		gp_build_fail(builder, "it is damaged: an event's time is out of range");
	if (builder->error)
		return false;
	buffer->cpu = cpu;
	if (buffer->lost)
		end_loss(builder, buffer, time_ns);
	if (!buffer->events++)
		buffer->first_ns = time_ns;
	buffer->last_ns = time_ns;
	timeline->first_ns = MIN(timeline->first_ns, time_ns);
	timeline->last_ns = MAX(timeline->last_ns, time_ns);
	return true;
}

/* The strays of a device whose engines were all dropped went with them. */
static void drop_dropped_strays(struct gp_builder *builder)
{
	struct gp_stray *strays = (void *)builder->strays->data;
	GArray *engines = builder->timeline->engines;
	bool live[GP_MAX_DEVICES] = {};
	uint32_t kept = 0,
		 any = engines->len ? g_array_index(engines, struct gp_engine, 0).device : 0;

	for (uint32_t i = 0; i < engines->len; i++)
		if (!builder->engines[i].dropped)
			live[g_array_index(engines, struct gp_engine, i).device] = true;
	for (uint32_t i = 0; i < builder->strays->len; i++) {
		if (strays[i].device == GP_ANY_DEVICE)
			strays[i].device = any;
		if (live[strays[i].device])
			strays[kept++] = strays[i];
	}
	g_array_set_size(builder->strays, kept);
	gp_sort_by_time(builder->strays);
}

/* The times of the jobs that have only one of their hand-over and their completion. */
static GArray *find_orphans(struct gp_builder *builder)
{
	GArray *orphans = g_array_new(FALSE, FALSE, sizeof(int64_t));
	unsigned int unmatched = 0;

	for (uint32_t i = 0; i < builder->strays->len; i++) {
		const struct gp_stray *stray = &g_array_index(builder->strays, struct gp_stray, i);

		if (stray->kind == GP_STRAY_LOST || stray->kind == GP_STRAY_UNFINISHED ||
		    (stray->kind == GP_STRAY_UNMATCHED && ++unmatched > UNMATCHED_AT_START))
			g_array_append_val(orphans, stray->time_ns);
	}
	return orphans;
}

/* Whether orphans are common until a buffer's first event, and rare after it. */
static bool healed_at(GArray *runs, GArray *orphans, int64_t previous_ns, int64_t start_ns)
{
	size_t before = gp_first_from(orphans, start_ns), after = orphans->len - before;
	size_t runs_after = runs->len - gp_first_from(runs, start_ns), runs_before;
	double share;

	if (before < MIN_ORPHANS || before == gp_first_from(orphans, previous_ns) || !runs_after)
		return false;
	runs_before = runs->len - runs_after -
		      gp_first_from(runs, g_array_index(orphans, int64_t, 0));
	share = (double)before / (before + runs_before);
	return share >= MIN_ORPHAN_SHARE && (double)after / (after + runs_after) < share / 4;
}

/*
 * A ring buffer that wraps may leave no mark, and then looks like that of a CPU
 * that was quiet at first. Only the jobs tell them apart.
 */
static int64_t find_wrap(struct gp_builder *builder)
{
	g_autoptr(GArray) orphans = find_orphans(builder);
	g_autoptr(GArray) buffers = g_array_copy(builder->buffers);
	int64_t wrap_ns = INT64_MIN, full_ns = INT64_MIN, previous_ns = INT64_MIN;
	uint64_t most = 0;

	gp_sort_by_time(buffers);
	for (uint32_t i = 0; i < buffers->len; i++)
		most = MAX(most, g_array_index(buffers, struct gp_buffer, i).events);
	for (uint32_t i = 0; i < buffers->len; i++) {
		const struct gp_buffer *buffer = &g_array_index(buffers, struct gp_buffer, i);

		if (!buffer->events)
			continue;
		if (healed_at(builder->timeline->runs, orphans, previous_ns, buffer->first_ns))
			wrap_ns = buffer->first_ns;
		/* Buffers are of one size, so any that is about as full may have wrapped too. */
		if (buffer->events >= most / 3)
			full_ns = buffer->first_ns;
		previous_ns = buffer->first_ns;
	}
	return builder->wrapped || wrap_ns != INT64_MIN ? MAX(wrap_ns, full_ns) : INT64_MIN;
}

static size_t count_within(GArray *rows, int64_t from_ns, int64_t to_ns)
{
	return gp_first_from(rows, to_ns) - gp_first_from(rows, from_ns);
}

/* Picks, of the stretches between the gaps, the one with the most work. */
static bool choose_whole(struct gp_timeline *timeline, GArray *gaps)
{
	int64_t from_ns = INT64_MIN;
	size_t most = 0;

	gp_sort_by_time(gaps);
	for (uint32_t i = 0; i <= gaps->len; i++) {
		struct gp_gap gap = { INT64_MAX, INT64_MAX };
		size_t work = 0;

		if (i < gaps->len)
			gap = g_array_index(gaps, struct gp_gap, i);
		if (gap.start_ns > from_ns)
			work = count_within(timeline->runs, from_ns, gap.start_ns) +
			       count_within(timeline->marks, from_ns, gap.start_ns);
		if (work > most) {
			most = work;
			timeline->whole_from_ns = from_ns;
			timeline->whole_to_ns = gap.start_ns;
		}
		from_ns = MAX(from_ns, gap.end_ns);
	}
	return most;
}

static void warn_of_gaps(struct gp_builder *builder, bool marked, bool has_whole)
{
	struct gp_timeline *timeline = builder->timeline;
	int64_t from_us = MAX(timeline->whole_from_ns, timeline->first_ns) / 1000;
	int64_t to_us = MIN(timeline->whole_to_ns, timeline->last_ns) / 1000;
	g_autoptr(GString) text = g_string_new(NULL);

	if (!marked)
		g_string_append(text, "the ring buffers wrapped, and early events were lost");
	else if (builder->lost_events)
		g_string_append_printf(text, "at least %" PRIu64 " events were lost",
				       builder->lost_events);
	else
		g_string_append(text, "events were lost");
	if (has_whole)
		g_string_append_printf(text,
				       "; the figures cover only %" PRId64 ".%06" PRId64
				       " to %" PRId64 ".%06" PRId64 " s, which is whole",
				       from_us / 1000000, from_us % 1000000, to_us / 1000000,
				       to_us % 1000000);
	else
		g_string_append(text, " throughout, so counts and busy times are too low");
	gp_warn(timeline->warnings, "lost-events",
		"%s. Record with larger buffers (trace-cmd record -b KB)", text->str);
}

static void count_strays(struct gp_builder *builder)
{
	struct gp_timeline *timeline = builder->timeline;
	uint64_t overtaken = 0, dropped = 0;

	for (uint32_t i = 0; i < builder->strays->len; i++) {
		const struct gp_stray *stray = &g_array_index(builder->strays, struct gp_stray, i);
		struct gp_device *device = &g_array_index(timeline->devices, struct gp_device,
							  stray->device);

		if (stray->time_ns < timeline->whole_from_ns ||
		    stray->time_ns > timeline->whole_to_ns)
			continue;
		if (stray->kind == GP_STRAY_UNMATCHED)
			device->unmatched++;
		else if (stray->kind == GP_STRAY_UNFINISHED || stray->kind == GP_STRAY_QUEUED)
			device->unfinished++;
		else
			device->lost++;
		overtaken += stray->kind == GP_STRAY_LOST;
		dropped += stray->kind == GP_STRAY_DROPPED;
	}
	if (overtaken)
		gp_warn(timeline->warnings, "lost-jobs",
			"%" PRIu64
			" job(s) never finished though later ones did; their time is left out",
			overtaken);
	if (dropped)
		gp_warn(timeline->warnings, "lost-jobs",
			"the module dropped %" PRIu64
			" job(s) unfinished; /sys/kernel/debug/gpuprof/summary says why",
			dropped);
}

void gp_finish_losses(struct gp_builder *builder)
{
	struct gp_gap wrap = { INT64_MIN, .cpu = GP_NO_CPU, .reason = GP_GAP_OVERWRITTEN };
	bool marked;

	drop_dropped_strays(builder);
	gp_array_for_each(struct gp_buffer, buffer, builder->buffers)
		if (buffer->lost && buffer->events)
			end_loss(builder, buffer, INT64_MAX);
	marked = builder->timeline->gaps->len || builder->lost_events;
	wrap.end_ns = find_wrap(builder);
	if (wrap.end_ns != INT64_MIN)
		g_array_append_val(builder->timeline->gaps, wrap);
	if (builder->timeline->gaps->len || marked)
		warn_of_gaps(builder, marked,
			     builder->timeline->gaps->len &&
				     choose_whole(builder->timeline, builder->timeline->gaps));
	count_strays(builder);
}
