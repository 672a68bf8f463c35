// SPDX-License-Identifier: GPL-2.0
#include "capture/tracefs/spool.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "capture/files.h"
#include "capture/tracefs/assemble.h"
#include "util/array.h"
#include "util/error.h"
#include "util/io.h"
#include "util/outfile.h"

#define PARTS ".parts."
#define TEXT_FILE "text"
#define TEXT_HEADER "# tracer: nop\n#\n"

struct gp_spool {
	char *output;
	struct gp_outfile *stream; /* open from the start if it is a pipe or a device */
	char *dir; /* NULL if text goes straight to @stream */
	int dir_fd; /* locked, so that --recover leaves a running recording alone */
	bool text;
	GArray *fds; /* a file for each part of a batch */
	guint described; /* how many of the buffer's events */
	bool saved;
};

static bool cannot_write(const struct gp_spool *spool, GError **error)
{
	return gp_fail(error, "cannot write %s: %s", spool->output, g_strerror(errno));
}

/* Finds out early whether @output can be written, and where it really is. */
static struct gp_spool *new_spool(const char *output, bool text, GError **error)
{
	struct gp_outfile *file = gp_outfile_open(output, error);
	struct gp_spool *spool;

	if (!file)
		return NULL;
	spool = g_new(struct gp_spool, 1);
	*spool = (struct gp_spool){ g_strdup(output), .dir_fd = -1, .text = text,
				    .fds = g_array_new(FALSE, FALSE, sizeof(int)) };
	if (file->temp_path)
		gp_outfile_discard(file);
	else
		spool->stream = file;
	return spool;
}

/* Beside the output, since /tmp is often in memory. */
static char *make_dir(const struct gp_spool *spool, const char *kind, GError **error)
{
	g_autofree char *dir = spool->stream ? g_strconcat(g_get_tmp_dir(), "/trace.dat", kind,
							   "XXXXXX", NULL) :
					       g_strconcat(spool->output, kind, "XXXXXX", NULL);

	return g_mkdtemp(dir) || cannot_write(spool, error) ? g_steal_pointer(&dir) : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	remove(path);
	return 0;
}

static void remove_dir(const char *dir)
{
	nftw(dir, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* False if another process holds it. Some file systems have no locks. */
static bool lock_dir(struct gp_spool *spool)
{
	spool->dir_fd = open(spool->dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return !flock(spool->dir_fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK;
}

struct gp_spool *gp_spool_open(const char *output, bool text, GError **error)
{
	struct gp_spool *spool = new_spool(output, text, error);

	if (!spool || (text && spool->stream))
		return spool;
	spool->dir = make_dir(spool, PARTS, error);
	if (!spool->dir) {
		gp_spool_close(spool, false);
		return NULL;
	}
	lock_dir(spool);
	return spool;
}

static bool has_file(const char *dir, const char *name)
{
	g_autofree char *path = g_build_filename(dir, name, NULL);

	return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

struct gp_spool *gp_spool_reopen(const char *dir, const char *output, GError **error)
{
	g_autofree char *path = g_canonicalize_filename(dir, NULL);
	const char *suffix = g_strrstr(gp_basename(path), PARTS);
	g_autofree char *first = suffix ? g_strndup(path, suffix - path) : NULL;
	g_autofree char *pages = g_strdup_printf(GP_PAGES_FILE, 0);
	bool text = has_file(path, TEXT_FILE);
	struct gp_spool *spool = NULL;

	if (access(path, R_OK | X_OK))
		gp_fail(error, "cannot read %s: %s%s", dir, g_strerror(errno),
			errno == EACCES ? "; run this with sudo" : "");
	else if (!suffix || !(text || has_file(path, pages)))
		gp_fail(error,
			"%s holds no recording; --recover takes the folder FILE" PARTS "XXXXXX",
			dir);
	else
		spool = new_spool(output ?: first, text, error);
	if (!spool)
		return NULL;
	spool->dir = g_steal_pointer(&path);
	if (lock_dir(spool))
		return spool;
	gp_fail(error, "%s is still being recorded", dir);
	g_clear_pointer(&spool->dir, g_free);
	gp_spool_close(spool, false);
	return NULL;
}

bool gp_spool_describe(struct gp_spool *spool, const struct gp_tracing *tracing, GError **error)
{
	if (spool->text || spool->described == tracing->events->len)
		return true;
	if (!gp_assemble_describe(spool->dir, tracing, spool->described))
		return cannot_write(spool, error);
	spool->described = tracing->events->len;
	return true;
}

static bool add_file(struct gp_spool *spool)
{
	g_autofree char *pages = g_strdup_printf(GP_PAGES_FILE, spool->fds->len);
	int fd = spool->dir ? openat(spool->dir_fd, spool->text ? TEXT_FILE : pages,
				     O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) :
			      fcntl(fileno(spool->stream->stream), F_DUPFD_CLOEXEC, 0);

	if (fd < 0)
		return false;
	g_array_append_val(spool->fds, fd);
	return !spool->text || gp_write_all(fd, TEXT_HEADER, strlen(TEXT_HEADER));
}

bool gp_spool_write(struct gp_spool *spool, const GPtrArray *batch, GError **error)
{
	while (spool->fds->len < batch->len)
		if (!add_file(spool))
			return cannot_write(spool, error);
	for (guint i = 0; i < batch->len; i++)
		if (!gp_write_all(g_array_index(spool->fds, int, i),
				  g_bytes_get_data(batch->pdata[i], NULL),
				  g_bytes_get_size(batch->pdata[i])))
			return cannot_write(spool, error);
	return true;
}

/* Moves @path to the file's temporary place or, where that cannot be done, copies it there. */
static bool move_or_copy(const char *path, const struct gp_outfile *file,
			 const struct gp_user *owner)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), to_fd = fileno(file->stream);
	char chunk[65536];
	struct stat wanted;
	ssize_t size = 0;
	bool moved;

	if (fd < 0)
		return false;
	/* Some file systems report a full disk only when they are synced. */
	moved = file->temp_path && !fstat(to_fd, &wanted) && !fsync(fd) &&
		!fchmod(fd, wanted.st_mode & 0777) && !rename(path, file->temp_path);
	while (!moved && (size = gp_read_all(fd, chunk, sizeof(chunk))) > 0 &&
	       gp_write_all(to_fd, chunk, size))
		;
	if (!moved && !size && file->temp_path && fsync(to_fd) && errno != EINVAL)
		size = -1;
	if (!size && file->temp_path && owner && fchown(moved ? fd : to_fd, owner->uid, owner->gid))
		gp_message("%s stays root's: %s", file->path, g_strerror(errno));
	close(fd);
	return !size;
}

static bool deliver(struct gp_spool *spool, const char *path, const struct gp_user *owner,
		    GError **error)
{
	struct gp_outfile *file = spool->stream ? g_steal_pointer(&spool->stream) :
						  gp_outfile_open(spool->output, error);

	if (!file)
		return false;
	if (!path || move_or_copy(path, file, owner))
		return gp_outfile_commit(file, error);
	cannot_write(spool, error);
	gp_outfile_discard(file);
	return false;
}

bool gp_spool_save(struct gp_spool *spool, const struct gp_user *owner, GError **error)
{
	g_autofree char *work = NULL, *path = NULL;

	if (spool->text) {
		path = spool->dir ? g_build_filename(spool->dir, TEXT_FILE, NULL) : NULL;
		spool->saved = deliver(spool, path, owner, error);
		return spool->saved;
	}
	/* Not in the spool's folder, whose disk may be the one that is full. */
	work = make_dir(spool, ".work.", error);
	if (!work)
		return false;
	path = gp_assemble(spool->dir, work, error);
	if (!path)
		g_prefix_error(error, "cannot write %s: ", spool->output);
	spool->saved = path && deliver(spool, path, owner, error);
	remove_dir(work);
	return spool->saved;
}

const char *gp_spool_output(const struct gp_spool *spool)
{
	return spool->output;
}

char *gp_spool_advice(const struct gp_spool *spool)
{
	g_autofree char *quoted = spool->dir ? g_shell_quote(spool->dir) : NULL;

	if (!quoted)
		return NULL;
	return g_strdup_printf(
		"what was recorded until then is kept. To make it readable (-o FILE chooses another disk), run: gpuprof-record --recover %s",
		strpbrk(spool->dir, " \t\n\"'\\$`!*?[](){}<>|&;#~") ? quoted : spool->dir);
}

void gp_spool_close(struct gp_spool *spool, bool keep)
{
	g_autofree char *advice = NULL;

	if (!spool)
		return;
	gp_array_for_each(int, fd, spool->fds)
		close(*fd);
	if (keep && !spool->saved)
		advice = gp_spool_advice(spool);
	if (advice)
		gp_message("%s", advice);
	else if (spool->dir)
		remove_dir(spool->dir);
	if (spool->dir_fd >= 0)
		close(spool->dir_fd);
	gp_outfile_discard(spool->stream);
	g_array_unref(spool->fds);
	g_free(spool->output);
	g_free(spool->dir);
	g_free(spool);
}
