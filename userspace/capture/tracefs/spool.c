// SPDX-License-Identifier: GPL-2.0
#include "capture/tracefs/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <unistd.h>

#include "capture/tracefs/assemble.h"
#include "capture/files.h"
#include "util/array.h"
#include "util/error.h"
#include "util/io.h"
#include "util/outfile.h"

/* What a pipe holds. */
#define CHUNK_BYTES 65536
/* So that a flood of events cannot keep signals and the other CPUs waiting. */
#define MAX_CHUNKS_PER_TURN 256
#define TEXT_HEADER "# tracer: nop\n#\n"

struct channel {
	int from_fd;
	int to_fd;
};

struct gp_spool {
	struct gp_tracing *tracing;
	struct gp_outfile *file;
	const char *trace_cmd;
	char *dir; /* holds each CPU's pages, until trace-cmd joins them */
	GArray *channels;
	int pipe[2];
	char chunk[CHUNK_BYTES];
};

static bool cannot_write(const struct gp_spool *spool, GError **error)
{
	return gp_fail(error, "cannot write %s: %s", spool->file->path, g_strerror(errno));
}

static bool open_text(struct gp_spool *spool, GError **error)
{
	struct channel channel = {
		gp_tracing_open_file(spool->tracing, "trace_pipe", O_RDONLY | O_NONBLOCK),
		fcntl(fileno(spool->file->stream), F_DUPFD_CLOEXEC, 0),
	};

	g_array_append_val(spool->channels, channel);
	if (channel.from_fd < 0)
		return gp_fail(error, "cannot open %s/trace_pipe: %s", spool->tracing->dir,
			       g_strerror(errno));
	return gp_write_all(channel.to_fd, TEXT_HEADER, strlen(TEXT_HEADER)) ||
	       cannot_write(spool, error);
}

static bool open_pages(struct gp_spool *spool, GError **error)
{
	unsigned int cpus = gp_tracing_cpus(spool->tracing);

	/* Beside the output, since /tmp is often in memory. */
	spool->dir = spool->file->temp_path ?
			     g_strconcat(spool->file->path, ".parts.XXXXXX", NULL) :
			     g_build_filename(g_get_tmp_dir(), "gpuprof.XXXXXX", NULL);
	if (!g_mkdtemp(spool->dir)) {
		cannot_write(spool, error);
		g_clear_pointer(&spool->dir, g_free);
		return false;
	}
	if (pipe2(spool->pipe, O_CLOEXEC))
		return cannot_write(spool, error);
	for (unsigned int cpu = 0; cpu < cpus; cpu++) {
		g_autofree char *from = g_strdup_printf("per_cpu/cpu%u/trace_pipe_raw", cpu);
		g_autofree char *to = g_strdup_printf("%s/" GP_PAGES_FILE, spool->dir, cpu);
		struct channel channel = {
			gp_tracing_open_file(spool->tracing, from, O_RDONLY | O_NONBLOCK),
		};

		/* A CPU that was never online has no buffer. */
		if (channel.from_fd < 0 && errno != ENODEV && errno != ENOENT)
			return gp_fail(error, "cannot open %s/%s: %s", spool->tracing->dir, from,
				       g_strerror(errno));
		channel.to_fd = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
		g_array_append_val(spool->channels, channel);
		if (channel.to_fd < 0)
			return cannot_write(spool, error);
	}
	return true;
}

struct gp_spool *gp_spool_open(struct gp_tracing *tracing, const char *path, const char *trace_cmd,
			       GError **error)
{
	struct gp_spool *spool = g_new0(struct gp_spool, 1);

	spool->tracing = tracing;
	spool->trace_cmd = trace_cmd;
	spool->channels = g_array_new(FALSE, FALSE, sizeof(struct channel));
	spool->pipe[0] = -1;
	spool->pipe[1] = -1;
	spool->file = gp_outfile_open(path, error);
	if (spool->file && (trace_cmd ? open_pages : open_text)(spool, error))
		return spool;
	gp_spool_close(spool);
	return NULL;
}

/* read() would give a whole page for each few events; splice() waits until one is full. */
static ssize_t read_full_pages(struct gp_spool *spool, int fd)
{
	ssize_t size = splice(fd, NULL, spool->pipe[1], NULL, CHUNK_BYTES, SPLICE_F_NONBLOCK);

	return size > 0 ? read(spool->pipe[0], spool->chunk, size) : size;
}

static bool drain(struct gp_spool *spool, bool all, unsigned int max_chunks, GError **error)
{
	gp_array_for_each(struct channel, channel, spool->channels) {
		for (unsigned int i = 0; i < max_chunks; i++) {
			ssize_t size = all || !spool->trace_cmd ?
					       read(channel->from_fd, spool->chunk, CHUNK_BYTES) :
					       read_full_pages(spool, channel->from_fd);

			if (size <= 0)
				break;
			if (!gp_write_all(channel->to_fd, spool->chunk, size))
				return cannot_write(spool, error);
		}
	}
	return true;
}

bool gp_spool_drain(struct gp_spool *spool, bool all, GError **error)
{
	return drain(spool, all, MAX_CHUNKS_PER_TURN, error);
}

/* trace-cmd seeks in what it writes, so a pipe or a device gets a copy. */
static bool assemble_and_copy(struct gp_spool *spool, GError **error)
{
	g_autofree char *path = g_build_filename(spool->dir, "trace.dat", NULL);
	g_autoptr(GMappedFile) whole = NULL;

	if (gp_assemble(spool->trace_cmd, spool->tracing, spool->dir, path, error))
		whole = g_mapped_file_new(path, FALSE, error);
	return whole &&
	       (gp_write_all(fileno(spool->file->stream), g_mapped_file_get_contents(whole),
			     g_mapped_file_get_length(whole)) ||
		cannot_write(spool, error));
}

static bool assemble(struct gp_spool *spool, GError **error)
{
	if (!spool->file->temp_path)
		return assemble_and_copy(spool, error);
	if (gp_assemble(spool->trace_cmd, spool->tracing, spool->dir, spool->file->temp_path,
			error))
		return true;
	g_prefix_error(error, "cannot write %s: ", spool->file->path);
	return false;
}

bool gp_spool_save(struct gp_spool *spool, const struct gp_user *owner, GError **error)
{
	int fd = fileno(spool->file->stream);

	if (!drain(spool, true, UINT_MAX, error) || (spool->trace_cmd && !assemble(spool, error)))
		return false;
	if (spool->file->temp_path) {
		/* Some file systems report a full disk only now. */
		if (fsync(fd) && errno != EINVAL)
			return cannot_write(spool, error);
		if (owner && fchown(fd, owner->uid, owner->gid))
			gp_message("%s stays root's: %s", spool->file->path, g_strerror(errno));
	}
	return gp_outfile_commit(g_steal_pointer(&spool->file), error);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	remove(path);
	return 0;
}

static void close_pair(int first_fd, int second_fd)
{
	if (first_fd >= 0)
		close(first_fd);
	if (second_fd >= 0)
		close(second_fd);
}

void gp_spool_close(struct gp_spool *spool)
{
	if (!spool)
		return;
	gp_array_for_each(struct channel, channel, spool->channels)
		close_pair(channel->from_fd, channel->to_fd);
	close_pair(spool->pipe[0], spool->pipe[1]);
	if (spool->dir)
		nftw(spool->dir, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	gp_outfile_discard(spool->file);
	g_array_unref(spool->channels);
	g_free(spool->dir);
	g_free(spool);
}
