// SPDX-License-Identifier: GPL-2.0
/* Finds the gaps of a recording and warns of them, and counts the jobs that went astray. */

#include <inttypes.h>

#include "timeline/state.h"
#include "timeline/sort.h"

/* So many jobs may be in flight when a sound recording starts. */
#define UNMATCHED_AT_START 16
/* Fewer orphans than this, or a smaller share of the jobs, prove no loss. */
#define MIN_ORPHANS 3
#define MIN_ORPHAN_SHARE 0.1
#define LISTED_CPUS 16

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

void gp_build_cut(struct gp_builder *builder, uint16_t cpu, int64_t from_ns)
{
	gp_build_gap(builder, &(struct gp_gap){ from_ns, INT64_MAX, 0, cpu, GP_GAP_CUT_SHORT });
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

static void append_time(GString *text, const char *before, int64_t time_ns)
{
	g_string_append_printf(text, "%s%" PRId64 ".%06" PRId64, before, time_ns / 1000000000,
			       time_ns / 1000 % 1000000);
}

static void warn_of_losses(struct gp_builder *builder, bool marked, int64_t started_ns)
{
	struct gp_timeline *timeline = builder->timeline;
	g_autoptr(GString) text = g_string_new(NULL);
	int64_t blind_ns = 0;
	uint64_t frames = 0;

	if (!marked)
		g_string_append(text, "the ring buffers wrapped, and early events were lost");
	else if (builder->lost_events)
		g_string_append_printf(text, "at least %" PRIu64 " events were lost",
				       builder->lost_events);
	else
		g_string_append(text, "events were lost");
	if (timeline->whole_from_ns > started_ns || timeline->whole_to_ns != INT64_MAX) {
		append_time(text, "; the figures cover only ",
			    MAX(timeline->whole_from_ns, timeline->first_ns));
		append_time(text, " to ", MIN(timeline->whole_to_ns, timeline->last_ns));
		g_string_append(text, " s");
	}
	gp_array_for_each(const struct gp_blind_stretch, stretch, timeline->blind_stretches)
		blind_ns += stretch->end_ns - stretch->start_ns;
	gp_array_for_each(const struct gp_mark, mark, timeline->marks)
		frames += mark->flags & GP_MARK_AFTER_GAP &&
			  mark->time_ns > timeline->whole_from_ns;
	if (blind_ns)
		g_string_append_printf(text, "; %.3f s in between are left out", blind_ns / 1e9);
	if (frames)
		g_string_append_printf(text,
				       "; %" PRIu64 " frame(s) that a gap touched are left out",
				       frames);
	gp_build_warn(builder, "lost-events",
		      "%s. Record with larger buffers (trace-cmd record -b KB)", text->str);
}

static void warn_of_other_gaps(struct gp_builder *builder)
{
	struct gp_timeline *timeline = builder->timeline;
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	g_autoptr(GString) cpus = g_string_new(NULL);
	int64_t off_ns = 0;
	bool off = false;

	gp_array_for_each(const struct gp_gap, gap, timeline->gaps) {
		if (gap->reason == GP_GAP_ACCOUNTING_OFF) {
			off_ns += MIN(gap->end_ns, timeline->last_ns) - gap->start_ns;
			off = true;
		}
		if (gap->reason != GP_GAP_CUT_SHORT ||
		    !g_hash_table_add(listed, GUINT_TO_POINTER(gap->cpu)) ||
		    g_hash_table_size(listed) > LISTED_CPUS)
			continue;
		g_string_append(cpus, cpus->len ? ", " : "");
		if (gap->cpu == GP_NO_CPU)
			g_string_append(cpus, "any CPU");
		else
			g_string_append_printf(cpus, "CPU %u", gap->cpu);
		if (gap->start_ns != INT64_MIN)
			append_time(cpus, " after ", gap->start_ns);
	}
	if (cpus->len)
		gp_build_warn(
			builder, "cut-short",
			"the file is cut short or damaged, and lacks the events of %s%s. Any figure may be too low or too high; copy or record it again",
			cpus->str, g_hash_table_size(listed) > LISTED_CPUS ? " and more" : "");
	if (off)
		gp_build_warn(
			builder, "accounting-off",
			"the module's accounting was switched off for %.3f s, which are left out",
			off_ns / 1e9);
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
	struct gp_timeline *timeline = builder->timeline;
	int64_t started_ns = timeline->whole_from_ns;
	bool marked, cut = false;

	drop_dropped_strays(builder);
	gp_array_for_each(struct gp_buffer, buffer, builder->buffers)
		if (buffer->lost && buffer->events)
			end_loss(builder, buffer, INT64_MAX);
	marked = builder->lost_events;
	gp_array_for_each(const struct gp_gap, gap, timeline->gaps) {
		marked |= gap->reason == GP_GAP_LOST_EVENTS;
		cut |= gap->reason == GP_GAP_CUT_SHORT;
	}
	/* The orphans of a file that is cut short are no sign of a wrap. */
	wrap.end_ns = cut ? INT64_MIN : find_wrap(builder);
	if (wrap.end_ns != INT64_MIN)
		gp_build_gap(builder, &wrap);
	gp_sort_by_time(timeline->gaps);
	if (timeline->gaps->len)
		gp_finish_gaps(builder);
	if (marked || wrap.end_ns != INT64_MIN)
		warn_of_losses(builder, marked, started_ns);
	warn_of_other_gaps(builder);
	count_strays(builder);
}
