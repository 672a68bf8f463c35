// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "capture/samplers/source.h"
#include "util/error.h"

bool gp_source_fail(const struct gp_source *source, const char *what, GError **error)
{
	return gp_fail(error, "%s: %s: %s", source->path, what, g_strerror(errno));
}

bool gp_source_open_device(struct gp_source *source, GError **error)
{
	g_autofree char *link = NULL;
	g_autofree char *target = NULL;
	struct stat status;

	source->fd = open(source->path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
	if (source->fd < 0 || fstat(source->fd, &status))
		return gp_source_fail(source, "cannot open it", error);
	link = g_strdup_printf("/sys/dev/char/%u:%u/device", major(status.st_rdev),
			       minor(status.st_rdev));
	target = g_file_read_link(link, NULL);
	source->hardware.dev = target ? g_path_get_basename(target) : NULL;
	return true;
}

void gp_source_emit_until(struct gp_source *source, struct gp_sample *sample, bool good,
			  int64_t end_ns)
{
	sample->start_ns = source->last_ns;
	sample->end_ns = end_ns;
	source->last_ns = end_ns;
	source->emit(source, good ? sample : NULL);
}
