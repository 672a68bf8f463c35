// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/error.h"
#include "util/outfile.h"

static bool cannot_write(const char *path, GError **error)
{
	return gp_fail(error, "cannot write %s: %s", strcmp(path, "-") ? path : "standard output",
		       g_strerror(errno ?: EIO));
}

static FILE *open_temp(struct gp_outfile *file, const struct stat *earlier)
{
	char *target = realpath(file->path, NULL);
	int fd;

	/* Replace what a symbolic link points to, not the link. */
	if (target) {
		g_free(file->path);
		file->path = target;
	}
	file->temp_path = g_strconcat(file->path, ".XXXXXX", NULL);
	fd = g_mkstemp_full(file->temp_path, O_WRONLY | O_CLOEXEC, 0666);
	if (fd < 0) {
		g_clear_pointer(&file->temp_path, g_free);
		return NULL;
	}
	if (earlier)
		fchmod(fd, earlier->st_mode & 0777);
	return fdopen(fd, "w");
}

struct gp_outfile *gp_outfile_open(const char *path, GError **error)
{
	struct gp_outfile *file = g_new0(struct gp_outfile, 1);
	struct stat earlier;

	file->path = g_strdup(path);
	if (!strcmp(path, "-"))
		file->stream = stdout;
	else if (stat(path, &earlier))
		file->stream = open_temp(file, NULL);
	else if (S_ISREG(earlier.st_mode))
		file->stream = open_temp(file, &earlier);
	else
		file->stream = fopen(path, "we");

	if (file->stream)
		return file;
	cannot_write(path, error);
	gp_outfile_discard(file);
	return NULL;
}

static bool flush(FILE *stream, const char *path, GError **error)
{
	return (!fflush(stream) && !ferror(stream)) || cannot_write(path, error);
}

bool gp_outfile_flush(struct gp_outfile *file, GError **error)
{
	return flush(file->stream, file->path, error);
}

bool gp_stdout_flush(GError **error)
{
	return flush(stdout, "-", error);
}

bool gp_outfile_commit(struct gp_outfile *file, GError **error)
{
	bool ok = gp_outfile_flush(file, error);

	if (ok && file->temp_path) {
		if (fclose(g_steal_pointer(&file->stream)) || rename(file->temp_path, file->path))
			ok = cannot_write(file->path, error);
		else
			g_clear_pointer(&file->temp_path, g_free);
	}
	gp_outfile_discard(file);
	return ok;
}

void gp_outfile_discard(struct gp_outfile *file)
{
	if (!file)
		return;
	if (file->stream && file->stream != stdout)
		fclose(file->stream);
	if (file->temp_path)
		unlink(file->temp_path);
	g_free(file->temp_path);
	g_free(file->path);
	g_free(file);
}
