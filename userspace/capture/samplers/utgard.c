// SPDX-License-Identifier: GPL-2.0
/*
 * Utgard's cores count two events for each job. debugfs chooses them, and the driver reports them
 * in the timeline event of the job's end. That event prints none of its data, so a text recording
 * of it would be useless: it is read here and written again as a sample.
 */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "capture/files.h"
#include "capture/samplers/source.h"
#include "capture/tracefs/live.h"
#include "util/error.h"

#define SOURCES 2
#define MAX_PPS 8

enum {
	EVENT_START = 1,
	EVENT_STOP = 2
};
enum {
	CHANNEL_GP = 1,
	CHANNEL_PP = 5,
	CHANNELS = CHANNEL_PP + MAX_PPS
};

/* The GP, or all PPs. */
struct processor {
	char *paths[SOURCES];
	char *saved[SOURCES]; /* what the files held before */
	uint8_t events[GP_BLOCK_WORDS];
	unsigned int count;
	unsigned int next;
	bool job_ended;
};

struct utgard {
	struct gp_source source;
	struct processor processors[GP_BLOCKS - GP_BLOCK_GP];
	struct gp_live *timeline;
	int64_t started_ns[CHANNELS];
};

static bool write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	bool written = fd >= 0 && write(fd, text, strlen(text)) > 0;

	if (fd >= 0)
		close(fd);
	return written;
}

static bool utgard_probe(struct gp_source *source, GError **error)
{
	g_autofree char *version = gp_read_file(source->path, "version");
	g_autofree char *cores = gp_read_file(source->path, "pp/num_cores_total");
	g_autofree char *link = g_file_read_link("/sys/class/misc/mali/device", NULL);
	guint64 count;

	if (!version || !g_str_has_prefix(version, "Mali-4"))
		return false;
	if (!cores || !g_ascii_string_to_unsigned(cores, 10, 1, MAX_PPS, &count, NULL))
		return gp_fail(error, "%s: cannot read the number of PPs in pp/num_cores_total",
			       source->path);
	source->hardware = (struct gp_hardware){
		.dev = link ? g_path_get_basename(link) : NULL,
		.name = "Mali-400",
		.core_mask = (1u << count) - 1,
		.block_words = GP_BLOCK_WORDS,
	};
	return true;
}

/*
 * Count the next two events. Each round has an order of its own: with a fixed one, an event could
 * always fall on the same pass of a frame that has several.
 */
static bool rotate(struct processor *processor)
{
	bool ok = true;

	if (processor->count > SOURCES && processor->next + SOURCES > processor->count) {
		/* One that was left over from an odd number goes first. */
		uint8_t *events = processor->events, last = events[processor->count - 1];
		unsigned int first = processor->next < processor->count;

		events[processor->count - 1] = events[0];
		events[0] = last;
		for (unsigned int i = processor->count - 1; i > first; i--) {
			unsigned int other = g_random_int_range(first, i + 1);
			uint8_t event = events[i];

			events[i] = events[other];
			events[other] = event;
		}
		processor->next = 0;
	}
	for (unsigned int i = 0; i < SOURCES; i++) {
		char text[8];

		snprintf(text, sizeof(text), "%d",
			 i < processor->count ? processor->events[processor->next++] : -1);
		ok = ok && write_text(processor->paths[i], text);
	}
	return ok;
}

static bool enable_processor(struct utgard *utgard, enum gp_block block, GError **error)
{
	struct processor *processor = &utgard->processors[block - GP_BLOCK_GP];
	struct gp_source *source = &utgard->source;

	for (unsigned int event = 0; event < GP_BLOCK_WORDS; event++)
		if (source->selection.has[block][event])
			processor->events[processor->count++] = event;
	if (!processor->count)
		return true;
	for (unsigned int i = 0; i < SOURCES; i++) {
		processor->paths[i] = g_strdup_printf("%s/profiling/%s/counter_src%u", source->path,
						      gp_block_name(block), i);
		processor->saved[i] = gp_read_file(processor->paths[i], NULL);
	}
	return rotate(processor) || gp_source_fail(source, "cannot choose the counters", error);
}

static bool utgard_enable(struct gp_source *source, GError **error)
{
	struct utgard *utgard = (struct utgard *)source;

	utgard->timeline = gp_live_open("-utgard", error);
	if (!utgard->timeline)
		return false;
	if (!gp_tracing_enable(utgard->timeline->tracing, "mali", "mali_timeline_event"))
		return gp_fail(
			error,
			"Utgard's counters need a driver with MALI400_PROFILING: tracefs has no event mali/mali_timeline_event");
	return enable_processor(utgard, GP_BLOCK_GP, error) &&
	       enable_processor(utgard, GP_BLOCK_PP, error);
}

/* The event's d0 and d1 are the two counts, and d2 has the two events that were counted. */
static void end_job(struct utgard *utgard, unsigned int channel, const struct gp_live_event *end)
{
	enum gp_block block = channel == CHANNEL_GP ? GP_BLOCK_GP : GP_BLOCK_PP;
	struct processor *processor = &utgard->processors[block - GP_BLOCK_GP];
	struct gp_sample sample = {
		.start_ns = MIN(utgard->started_ns[channel] ?: end->time_ns, end->time_ns),
		.end_ns = end->time_ns,
		.job = true,
		.job_block = block,
		.job_core = block == GP_BLOCK_PP ? channel - CHANNEL_PP : 0,
	};

	utgard->started_ns[channel] = 0;
	if (!processor->count)
		return;
	for (unsigned int i = 0; i < SOURCES; i++) {
		/* "No counter" is all ones, and in the first place it spills over the second. */
		unsigned int event = gp_live_number(end, "d2") >> 8 * i & 0xff;

		if (event >= GP_BLOCK_WORDS || !utgard->source.selection.has[block][event])
			continue;
		sample.counted.has[block][event] = true;
		sample.values[block][event] = gp_live_number(end, i ? "d1" : "d0");
	}
	processor->job_ended = true;
	utgard->source.emit(&utgard->source, &sample);
}

static void take_event(const struct gp_live_event *event, void *data)
{
	uint32_t id = gp_live_number(event, "event_id"), type = id >> 24, channel = id >> 16 & 0xff;
	struct utgard *utgard = data;

	if (channel != CHANNEL_GP && (channel < CHANNEL_PP || channel >= CHANNELS))
		return;
	if (type == EVENT_START)
		utgard->started_ns[channel] = event->time_ns;
	else if (type == EVENT_STOP)
		end_job(utgard, channel, event);
}

static bool utgard_read(struct gp_source *source, GError **error)
{
	struct utgard *utgard = (struct utgard *)source;

	if (gp_live_lost(utgard->timeline))
		source->emit(source, NULL);
	gp_live_read(utgard->timeline, take_event, utgard);
	for (size_t i = 0; i < G_N_ELEMENTS(utgard->processors); i++) {
		struct processor *processor = &utgard->processors[i];

		if (processor->job_ended && processor->count > SOURCES && !rotate(processor))
			return gp_source_fail(source, "cannot rotate the counters", error);
		processor->job_ended = false;
	}
	return true;
}

static void utgard_close(struct gp_source *source)
{
	struct utgard *utgard = (struct utgard *)source;

	gp_live_close(utgard->timeline);
	for (size_t i = 0; i < G_N_ELEMENTS(utgard->processors); i++) {
		struct processor *processor = &utgard->processors[i];

		for (size_t j = 0; j < SOURCES; j++) {
			if (processor->saved[j])
				write_text(processor->paths[j], processor->saved[j]);
			g_free(processor->saved[j]);
			g_free(processor->paths[j]);
		}
	}
}

const struct gp_source_type gp_utgard_source = {
	.name = "utgard",
	.paths = "/sys/kernel/debug/mali",
	.size = sizeof(struct utgard),
	.probe = utgard_probe,
	.enable = utgard_enable,
	.read = utgard_read,
	.close = utgard_close,
};
