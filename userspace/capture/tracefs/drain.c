// SPDX-License-Identifier: GPL-2.0
#include "capture/tracefs/drain.h"

#include <errno.h>
#include <fcntl.h>
#include <kbuffer.h>
#include <tracefs.h>
#include <unistd.h>

#include "capture/files.h"
#include "util/error.h"

/* So that a flood of events cannot keep signals and the other CPUs waiting. */
#define MAX_BYTES (16 << 20)

struct gp_drain {
	GPtrArray *channels; /* struct tracefs_cpu; NULL for a CPU that was never online */
	struct kbuffer *parser; /* of pages; NULL for text */
};

static bool add_channel(struct gp_drain *drain, const struct gp_tracing *tracing, const char *file,
			GError **error)
{
	/* Not by tracefs_cpu_open(), whose descriptor the recorded program would inherit. */
	int fd = tracefs_instance_file_open(tracing->instance, file,
					    O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0 && errno != ENODEV && errno != ENOENT)
		return gp_fail(error, "cannot open %s/%s: %s", tracing->dir, file,
			       g_strerror(errno));
	g_ptr_array_add(drain->channels,
			fd < 0 ? NULL : tracefs_cpu_alloc_fd(fd, getpagesize(), true));
	return true;
}

/* A page's header has the kernel's word size, which need not be this program's. */
static struct kbuffer *new_parser(const struct gp_tracing *tracing)
{
	g_autofree char *header = gp_read_file(tracing->dir, "events/header_page") ?: g_strdup("");
	struct tep_handle *tep = tep_alloc();
	bool wide;

	tep_parse_header_page(tep, header, strlen(header), sizeof(long));
	wide = tep_get_header_page_size(tep) == 8;
	tep_free(tep);
	return kbuffer_alloc(wide ? KBUFFER_LSIZE_8 : KBUFFER_LSIZE_4, KBUFFER_ENDIAN_SAME_AS_HOST);
}

struct gp_drain *gp_drain_open(const struct gp_tracing *tracing, bool text, GError **error)
{
	struct gp_drain *drain = g_new(struct gp_drain, 1);
	long channels = text ? 1 : sysconf(_SC_NPROCESSORS_CONF);

	drain->channels = g_ptr_array_new_with_free_func((GDestroyNotify)tracefs_cpu_close);
	drain->parser = text ? NULL : new_parser(tracing);
	for (int cpu = 0; drain && cpu < channels; cpu++) {
		g_autofree char *pages = g_strdup_printf("per_cpu/cpu%d/trace_pipe_raw", cpu);

		if (!add_channel(drain, tracing, text ? "trace_pipe" : pages, error))
			g_clear_pointer(&drain, gp_drain_close);
	}
	return drain;
}

void gp_drain_close(struct gp_drain *drain)
{
	if (!drain)
		return;
	g_ptr_array_unref(drain->channels);
	kbuffer_free(drain->parser);
	g_free(drain);
}

/*
 * If a page was read when it was nearly full, what is left of it comes as a page of only padding.
 * In a file, that could not be told from a page that was wiped.
 */
static bool is_padding(struct kbuffer *parser, void *page)
{
	return parser && !kbuffer_load_subbuffer(parser, page) && !kbuffer_missed_events(parser) &&
	       !kbuffer_read_event(parser, NULL);
}

static GBytes *read_channel(struct tracefs_cpu *channel, struct kbuffer *parser)
{
	size_t size = 0, room = 0;
	char *data = NULL;
	int got = 1;

	while (channel && got > 0 && size < MAX_BYTES) {
		if (size + getpagesize() > room) {
			room = 2 * (size + getpagesize());
			data = g_realloc(data, room);
		}
		got = tracefs_cpu_read(channel, data + size, true);
		if (got > 0 && !is_padding(parser, data + size))
			size += got;
	}
	return g_bytes_new_take(g_realloc(data, size), size);
}

GPtrArray *gp_drain_take(struct gp_drain *drain)
{
	g_autoptr(GPtrArray) batch = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
	bool any = false;

	for (guint i = 0; i < drain->channels->len; i++) {
		g_ptr_array_add(batch, read_channel(drain->channels->pdata[i], drain->parser));
		any |= g_bytes_get_size(batch->pdata[i]) > 0;
	}
	return any ? g_steal_pointer(&batch) : NULL;
}
