// SPDX-License-Identifier: GPL-2.0
/* Reads files and pipes alike, after a look at their first bytes. */

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "import/files/source.h"
#include "util/error.h"
#include "util/io.h"

bool gp_input_open(struct gp_input *input, const char *path, GError **error)
{
	bool standard = !strcmp(path, "-");
	struct stat status;
	ssize_t got;

	*input = (struct gp_input){ .name = standard ? "standard input" : path };
	input->fd = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	if (input->fd < 0 || fstat(input->fd, &status))
		return gp_fail(error, "%s", g_strerror(errno));
	if (S_ISREG(status.st_mode) && lseek(input->fd, 0, SEEK_CUR) == 0)
		input->size = status.st_size;
	got = gp_read_all(input->fd, input->head, sizeof(input->head) - 1);
	if (got < 0)
		return gp_fail(error, "%s", g_strerror(errno));
	input->head_length = got;
	return got || gp_fail(error, "it is empty");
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
	got = gp_read_all(input->fd, (char *)buffer + kept, size - kept);
	if (got < 0) {
		gp_fail(error, "%s", g_strerror(errno));
		return -1;
	}
	input->position += kept + got;
	return kept + got;
}

bool gp_input_make_seekable(struct gp_input *input, GError **error)
{
	g_autofree char *path = NULL;
	char block[65536];
	ssize_t got;
	int fd;

	if (!input->size) {
		fd = g_file_open_tmp("gpuprof-XXXXXX", &path, error);
		if (fd < 0)
			return false;
		unlink(path);
		do
			got = gp_input_read(input, block, sizeof(block), error);
		while (got > 0 && gp_write_all(fd, block, got));
		if (got > 0)
			gp_fail(error, "cannot keep a copy in %s: %s; set TMPDIR, or name a file",
				g_get_tmp_dir(), g_strerror(errno));
		close(input->fd);
		input->fd = fd;
		input->size = input->position;
		if (got)
			return false;
	}
	return lseek(input->fd, 0, SEEK_SET) == 0 || gp_fail(error, "%s", g_strerror(errno));
}
