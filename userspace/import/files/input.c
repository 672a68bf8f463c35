// SPDX-License-Identifier: GPL-2.0
/* Reads files, pipes and the contents of wrappers alike, after a look at their first bytes. */

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "import/files/limits.h"
#include "import/files/source.h"
#include "util/error.h"
#include "util/io.h"

static ssize_t fill_from_file(struct gp_input *input, void *buffer, size_t size, GError **error)
{
	ssize_t got = gp_read_all(input->fd, buffer, size);

	if (got < 0)
		gp_fail(error, "%s", g_strerror(errno));
	return got;
}

/* Every read passes here, so that no wrapper can expand without bound. */
static ssize_t fill(struct gp_input *input, void *buffer, size_t size, GError **error)
{
	ssize_t got = input->fill(input, buffer, size, error);
	struct gp_input *file = input->file;

	if (got <= 0 || input == file)
		return got;
	file->unwrapped_bytes += got;
	if (file->unwrapped_bytes <= GP_FREE_EXPANSION_BYTES + GP_MAX_EXPANSION * file->position)
		return got;
	gp_fail(error,
		"it expands to more than %d times its size, which is the limit; if you trust it, unpack it first",
		GP_MAX_EXPANSION);
	return -1;
}

static bool read_head(struct gp_input *input, GError **error)
{
	ssize_t got = fill(input, input->head, sizeof(input->head) - 1, error);

	input->head_length = MAX(got, 0);
	return got >= 0;
}

bool gp_input_open(struct gp_input *input, const char *path, GError **error)
{
	bool standard = !strcmp(path, "-");
	struct stat status;

	*input = (struct gp_input){ .name = standard ? "standard input" : path,
				    .fill = fill_from_file,
				    .file = input };
	input->fd = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	if (input->fd < 0 || fstat(input->fd, &status))
		return gp_fail(error, "%s", g_strerror(errno));
	if (S_ISREG(status.st_mode) && lseek(input->fd, 0, SEEK_CUR) == 0)
		input->size = status.st_size;
	return read_head(input, error);
}

bool gp_input_within(struct gp_input *outer, gp_fill_fn *fill_inner, void *fill_data,
		     gp_take_fn *take, void *data, GError **error)
{
	struct gp_input inner = {
		.name = outer->name,
		.fd = -1,
		.fill = fill_inner,
		.data = fill_data,
		.file = outer->file,
		.depth = outer->depth + 1,
	};
	bool ok;

	if (inner.depth > GP_MAX_WRAPPERS)
		return gp_fail(
			error,
			"it is packed more than %d times over, which is the limit; unpack it first",
			GP_MAX_WRAPPERS);
	ok = read_head(&inner, error) && take(&inner, data, error);
	gp_input_close(&inner);
	return ok;
}

void gp_input_close(struct gp_input *input)
{
	if (input->fd >= 0)
		close(input->fd);
}

ssize_t gp_input_read(struct gp_input *input, void *buffer, size_t size, GError **error)
{
	size_t kept = 0;
	ssize_t got;

	if (input->position < input->head_length) {
		kept = MIN(size, input->head_length - input->position);
		memcpy(buffer, input->head + input->position, kept);
	}
	got = kept < size ? fill(input, (char *)buffer + kept, size - kept, error) : 0;
	if (got < 0)
		return -1;
	input->position += kept + got;
	return kept + got;
}

void gp_input_progress(const struct gp_input *input, const struct gp_load_options *options)
{
	if (options->progress)
		options->progress(input->file->position, input->file->size, options->progress_data);
}

int gp_scratch_open(GError **error)
{
	g_autofree char *path = NULL;
	int fd = g_file_open_tmp("gpuprof-XXXXXX", &path, error);

	if (fd >= 0)
		unlink(path);
	return fd;
}

bool gp_scratch_write(int fd, const void *bytes, size_t size, GError **error)
{
	return gp_write_all(fd, bytes, size) ||
	       gp_fail(error, "cannot keep a copy in %s: %s; set TMPDIR, or name an unpacked file",
		       g_get_tmp_dir(), g_strerror(errno));
}

bool gp_input_make_seekable(struct gp_input *input, GError **error)
{
	char block[65536];
	ssize_t got;
	int fd;

	if (!input->size) {
		fd = gp_scratch_open(error);
		if (fd < 0)
			return false;
		do
			got = gp_input_read(input, block, sizeof(block), error);
		while (got > 0 && gp_scratch_write(fd, block, got, error));
		gp_input_close(input);
		input->fd = fd;
		input->size = input->position;
		if (got)
			return false;
	}
	return lseek(input->fd, 0, SEEK_SET) == 0 || gp_fail(error, "%s", g_strerror(errno));
}
