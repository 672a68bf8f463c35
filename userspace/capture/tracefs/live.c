// SPDX-License-Identifier: GPL-2.0
#include "capture/tracefs/live.h"

#include <fcntl.h>
#include <tracefs.h>
#include <unistd.h>

#include "capture/files.h"

#define BUFFER_KB 512

struct reader {
	gp_live_handler *handle;
	void *data;
	int64_t offset_ns;
};

struct gp_live *gp_live_open(const char *suffix, GError **error)
{
	struct gp_tracing *tracing = gp_tracing_open(suffix, BUFFER_KB, error);
	g_autofree char *header = NULL;
	struct gp_live *live;

	if (!tracing)
		return NULL;
	live = g_new0(struct gp_live, 1);
	live->tracing = tracing;
	live->wake_fd = tracefs_instance_file_open(tracing->instance, "trace_pipe",
						   O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	live->formats = tep_alloc();
	header = gp_read_file(tracing->dir, "events/header_page") ?: g_strdup("");
	tep_set_file_bigendian(live->formats, tep_is_bigendian());
	tep_parse_header_page(live->formats, header, strlen(header), sizeof(long));
	tep_set_long_size(live->formats, tep_get_header_page_size(live->formats));
	gp_tracing_set(tracing, "buffer_percent", "0");
	gp_tracing_set(tracing, "tracing_on", "1");
	return live;
}

void gp_live_close(struct gp_live *live)
{
	if (!live)
		return;
	if (live->wake_fd >= 0)
		close(live->wake_fd);
	tep_free(live->formats);
	gp_tracing_close(live->tracing);
	g_free(live);
}

uint64_t gp_live_number(const struct gp_live_event *event, const char *field)
{
	unsigned long long value;

	return tep_get_any_field_val(NULL, event->format, field, event->record, &value, 0) ? 0 :
											     value;
}

char *gp_live_text(const struct gp_live_event *event, const char *field)
{
	int length;
	const char *text = tep_get_field_raw(NULL, event->format, field, event->record, &length, 0);

	return text ? g_strndup(text, length) : NULL;
}

bool gp_live_call(const struct gp_live_event *event, struct gp_call *call)
{
	*call = (struct gp_call){
		.time_ns = event->time_ns,
		.pid = gp_live_number(event, "common_pid"),
		.display = gp_live_number(event, "display"),
		.object = gp_live_number(event, "object"),
		.kind = gp_live_number(event, "kind"),
		.status = gp_live_number(event, "status"),
		.has_object = tep_find_field(event->format, "object"),
	};
	return gp_call_parse_name(call, event->format->name);
}

static int pass_on(struct tep_event *format, struct tep_record *record, int cpu, void *data)
{
	const struct reader *reader = data;

	reader->handle(&(struct gp_live_event){ record->ts + reader->offset_ns, format, record },
		       reader->data);
	return 0;
}

/* Kernels before 3.17 cannot trace by CLOCK_MONOTONIC, but they show their own clock's time. */
static int64_t clock_offset_ns(const struct gp_tracing *tracing)
{
	g_autofree char *stats = tracing->monotonic ?
					 NULL :
					 gp_read_file(tracing->dir, "per_cpu/cpu0/stats");
	const char *now = stats ? strstr(stats, "now ts:") : NULL;

	return now ? gp_now_ns() - (int64_t)(g_ascii_strtod(strchr(now, ':') + 1, NULL) * 1e9) : 0;
}

void gp_live_read(struct gp_live *live, gp_live_handler *handle, void *data)
{
	struct reader reader = { handle, data, clock_offset_ns(live->tracing) };

	while (live->formats_read < live->tracing->events->len) {
		const struct gp_event_format *format = &g_array_index(live->tracing->events,
								      struct gp_event_format,
								      live->formats_read++);

		tep_parse_event(live->formats, format->text, strlen(format->text), format->system);
	}
	tracefs_iterate_raw_events(live->formats, live->tracing->instance, NULL, 0, pass_on,
				   &reader);
}

bool gp_live_lost(struct gp_live *live)
{
	uint64_t before = live->lost;

	live->lost = gp_tracing_lost(live->tracing);
	return live->lost != before;
}
