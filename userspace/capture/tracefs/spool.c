// SPDX-License-Identifier: GPL-2.0
#include "capture/tracefs/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <tracefs.h>
#include <unistd.h>

#include "capture/tracefs/assemble.h"
#include "capture/files.h"
#include "util/array.h"
#include "util/error.h"
#include "util/io.h"
#include "util/outfile.h"

/* So that a flood of events cannot keep signals and the other CPUs waiting. */
#define MAX_PAGES_PER_TURN 4096
#define TEXT_HEADER "# tracer: nop\n#\n"

struct channel {
	struct tracefs_cpu *from; /* NULL for a CPU that was never online */
	int to_fd;
};

struct gp_spool {
	struct gp_tracing *tracing;
	struct gp_outfile *file;
	const char *trace_cmd;
	char *dir; /* holds each CPU's pages, until trace-cmd joins them */
	GArray *channels;
};

static bool cannot_write(const struct gp_spool *spool, GError **error)
{
	return gp_fail(error, "cannot write %s: %s", spool->file->path, g_strerror(errno));
}

static bool add_channel(struct gp_spool *spool, const char *from, int to_fd, GError **error)
{
	struct channel channel = { .to_fd = to_fd };
	int fd;

	if (to_fd < 0)
		return cannot_write(spool, error);
	/* Not by tracefs_cpu_open(), whose descriptor the recorded program would inherit. */
	fd = tracefs_instance_file_open(spool->tracing->instance, from,
					O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd >= 0)
		channel.from = tracefs_cpu_alloc_fd(fd, getpagesize(), true);
	g_array_append_val(spool->channels, channel);
	return fd >= 0 || errno == ENODEV || errno == ENOENT ||
	       gp_fail(error, "cannot open %s/%s: %s", spool->tracing->dir, from,
		       g_strerror(errno));
}

static bool open_text(struct gp_spool *spool, GError **error)
{
	int fd = fileno(spool->file->stream);

	if (!gp_write_all(fd, TEXT_HEADER, strlen(TEXT_HEADER)))
		return cannot_write(spool, error);
	return add_channel(spool, "trace_pipe", fcntl(fd, F_DUPFD_CLOEXEC, 0), error);
}

static bool open_pages(struct gp_spool *spool, GError **error)
{
	/* Beside the output, since /tmp is often in memory. */
	spool->dir = spool->file->temp_path ?
			     g_strconcat(spool->file->path, ".parts.XXXXXX", NULL) :
			     g_build_filename(g_get_tmp_dir(), "gpuprof.XXXXXX", NULL);
	if (!g_mkdtemp(spool->dir)) {
		cannot_write(spool, error);
		g_clear_pointer(&spool->dir, g_free);
		return false;
	}
	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
		g_autofree char *from = g_strdup_printf("per_cpu/cpu%d/trace_pipe_raw", cpu);
		g_autofree char *to = g_strdup_printf("%s/" GP_PAGES_FILE, spool->dir, cpu);

		if (!add_channel(spool, from, open(to, O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
				 error))
			return false;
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
	spool->file = gp_outfile_open(path, error);
	if (spool->file && (trace_cmd ? open_pages : open_text)(spool, error))
		return spool;
	gp_spool_close(spool);
	return NULL;
}

static bool drain(struct gp_spool *spool, unsigned int max_pages, GError **error)
{
	gp_array_for_each(struct channel, channel, spool->channels) {
		g_autofree void *page = g_malloc(MAX(tracefs_cpu_read_size(channel->from), 0));
		int size;

		for (unsigned int i = 0; page && i < max_pages; i++) {
			size = tracefs_cpu_read(channel->from, page, true);
			if (size <= 0)
				break;
			if (!gp_write_all(channel->to_fd, page, size))
				return cannot_write(spool, error);
		}
	}
	return true;
}

bool gp_spool_drain(struct gp_spool *spool, GError **error)
{
	return drain(spool, MAX_PAGES_PER_TURN, error);
}

/* trace-cmd seeks in what it writes, so a pipe or a device gets a copy. */
static bool assemble_and_copy(struct gp_spool *spool, GError **error)
{
	g_autofree char *path = g_build_filename(spool->dir, "trace.dat", NULL);
	g_autoptr(GMappedFile) whole = NULL;

	if (gp_assemble(spool->trace_cmd, spool->tracing, spool->dir, spool->channels->len, path,
			error))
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
	if (gp_assemble(spool->trace_cmd, spool->tracing, spool->dir, spool->channels->len,
			spool->file->temp_path, error))
		return true;
	g_prefix_error(error, "cannot write %s: ", spool->file->path);
	return false;
}

bool gp_spool_save(struct gp_spool *spool, const struct gp_user *owner, GError **error)
{
	int fd = fileno(spool->file->stream);

	if (!drain(spool, UINT_MAX, error) || (spool->trace_cmd && !assemble(spool, error)))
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

void gp_spool_close(struct gp_spool *spool)
{
	if (!spool)
		return;
	gp_array_for_each(struct channel, channel, spool->channels) {
		tracefs_cpu_close(channel->from);
		close(channel->to_fd);
	}
	if (spool->dir)
		nftw(spool->dir, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
	gp_outfile_discard(spool->file);
	g_array_unref(spool->channels);
	g_free(spool->dir);
	g_free(spool);
}
