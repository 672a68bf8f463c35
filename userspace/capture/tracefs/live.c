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
	live->wake_fd = gp_tracing_open_file(tracing, "trace_pipe", O_RDONLY | O_NONBLOCK);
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

static void read_new_formats(struct gp_live *live)
{
	const GPtrArray *formats = live->tracing->formats;

	while (live->formats_read < formats->len) {
		const char *format = formats->pdata[live->formats_read++];

		tep_parse_event(live->formats, format, strlen(format), live->tracing->group);
	}
}

static uint64_t number(struct tep_event *event, struct tep_record *record, const char *field)
{
	unsigned long long value;

	return tep_get_any_field_val(NULL, event, field, record, &value, 0) ? 0 : value;
}

static int pass_on(struct tep_event *event, struct tep_record *record, int cpu, void *data)
{
	const struct reader *reader = data;
	g_autofree char *name = NULL;
	struct gp_call call = {
		.time_ns = record->ts,
		.pid = number(event, record, "common_pid"),
		.display = number(event, record, "display"),
		.object = number(event, record, "object"),
		.kind = number(event, record, "kind"),
		.status = number(event, record, "status"),
		.has_object = tep_find_field(event, "object"),
	};
	int length;
	const char *text = tep_get_field_raw(NULL, event, "name", record, &length, 0);

	if (text)
		name = g_strndup(text, length);
	if (gp_call_parse_name(&call, event->name))
		reader->handle(&call, name, reader->data);
	return 0;
}

void gp_live_read(struct gp_live *live, gp_live_handler *handle, void *data)
{
	struct reader reader = { handle, data };

	read_new_formats(live);
	tracefs_iterate_raw_events(live->formats, live->tracing->instance, NULL, 0, pass_on,
				   &reader);
}
