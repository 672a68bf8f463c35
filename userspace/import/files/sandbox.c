// SPDX-License-Identifier: GPL-2.0
/*
 * The child sends its timeline through a socket, array by array. The one pointer
 * that crosses as it is, a warning's kind, is to a string literal.
 */

#include "import/files/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "timeline/tables.h"
#include "util/error.h"
#include "util/io.h"
#include "util/pages.h"

#define CHUNK_BYTES (1 << 18)
#define NO_MEMORY_STATUS 2
#define NO_STRING UINT64_MAX

/* Any lower number is progress. */
#define SENDING_TIMELINE UINT64_MAX
#define SENDING_ERROR (UINT64_MAX - 1)

struct gp_sandbox {
	int fd;
};

static void send_bytes(int fd, const void *bytes, size_t size)
{
	if (!gp_write_all(fd, bytes, size))
		_exit(1);
}

static void send_number(int fd, uint64_t number)
{
	send_bytes(fd, &number, sizeof(number));
}

static void send_string(int fd, const char *string)
{
	send_number(fd, string ? strlen(string) : NO_STRING);
	if (string)
		send_bytes(fd, string, strlen(string));
}

/* Gives the memory back as it goes, so that the two processes never both hold the runs. */
static void send_and_release(int fd, char *bytes, size_t size)
{
	while (size) {
		size_t part = MIN(size, CHUNK_BYTES - (uintptr_t)bytes % CHUNK_BYTES);

		send_bytes(fd, bytes, part);
		if (part == CHUNK_BYTES)
			madvise(bytes, part, MADV_DONTNEED);
		bytes += part;
		size -= part;
	}
}

static void send_timeline(int fd, struct gp_timeline *timeline)
{
	send_bytes(fd, timeline, sizeof(*timeline));
	for (const struct gp_table *table = gp_tables; table < gp_tables + GP_TABLES; table++) {
		GArray *array = *gp_table_array(timeline, table);

		send_number(fd, array->len);
		if (table->strings)
			send_bytes(fd, array->data, array->len * table->row_size);
		else
			send_and_release(fd, array->data, array->len * table->row_size);
		for (unsigned int i = 0; i < table->strings; i++)
			for (unsigned int row = 0; row < array->len; row++)
				send_string(fd, *gp_table_string(table, array, row, i));
	}
}

static bool receive_bytes(int fd, void *bytes, size_t size)
{
	return gp_read_all(fd, bytes, size) == (ssize_t)size;
}

static bool receive_string(int fd, char **string)
{
	uint64_t length;

	if (!receive_bytes(fd, &length, sizeof(length)))
		return false;
	if (length == NO_STRING)
		return true;
	*string = g_malloc0(length + 1);
	return receive_bytes(fd, *string, length);
}

static bool receive_table(int fd, const struct gp_table *table, GArray *array)
{
	uint64_t rows;
	bool ok;

	if (!receive_bytes(fd, &rows, sizeof(rows)))
		return false;
	g_array_set_size(array, rows);
	gp_want_huge_pages(array->data);
	ok = receive_bytes(fd, array->data, rows * table->row_size);
	for (unsigned int i = 0; i < table->strings; i++) {
		for (unsigned int row = 0; row < rows; row++) {
			char **string = gp_table_string(table, array, row, i);

			*string = NULL;
			ok = ok && receive_string(fd, string);
		}
	}
	return ok;
}

static struct gp_timeline *receive_timeline(int fd)
{
	struct gp_timeline *timeline = gp_timeline_new();
	struct gp_timeline sent;
	bool ok = receive_bytes(fd, &sent, sizeof(sent));

	for (const struct gp_table *table = gp_tables; ok && table < gp_tables + GP_TABLES;
	     table++) {
		*gp_table_array(&sent, table) = *gp_table_array(timeline, table);
		ok = receive_table(fd, table, *gp_table_array(timeline, table));
	}
	if (!ok) {
		gp_timeline_free(timeline);
		return NULL;
	}
	*timeline = sent;
	return timeline;
}

/* CPU time, so that a slow disk or a busy machine is no stall. */
static void set_watchdog(int seconds)
{
	setitimer(ITIMER_PROF, &(struct itimerval){ .it_value.tv_sec = seconds }, NULL);
}

void gp_sandbox_progress(struct gp_sandbox *sandbox, uint64_t done_bytes)
{
	set_watchdog(GP_SANDBOX_STALL_S);
	send_number(sandbox->fd, MIN(done_bytes, SENDING_ERROR - 1));
}

void gp_sandbox_trust(struct gp_sandbox *sandbox)
{
	set_watchdog(0);
}

/* A library that is refused memory may crash on the null pointer. */
static void leave_quietly(int number)
{
	/* NOLINTNEXTLINE(bugprone-signal-handler): errno may be read in a handler. */
	_exit(errno == ENOMEM ? NO_MEMORY_STATUS : 1);
}

static void G_GNUC_NORETURN run_child(int fd, gp_sandbox_fn *work, void *data)
{
	static const int fatal[] = { SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGTRAP, SIGPROF };
	struct gp_sandbox sandbox = { fd };
	int null = open("/dev/null", O_WRONLY);
	struct gp_timeline *timeline;
	GError *error = NULL;

	/* No core dump, no line in the kernel's log, and none of the library's printing. */
	for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
		signal(fatal[i], leave_quietly);
	gp_exit_when_memory_ends(NO_MEMORY_STATUS);
	dup2(null, STDOUT_FILENO);
	dup2(null, STDERR_FILENO);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	set_watchdog(GP_SANDBOX_STALL_S);

	timeline = work(&sandbox, data, &error);
	set_watchdog(0);
	send_number(fd, timeline ? SENDING_TIMELINE : SENDING_ERROR);
	if (timeline)
		send_timeline(fd, timeline);
	else
		send_string(fd, error->message);
	_exit(0);
}

struct gp_timeline *gp_sandbox_run(gp_sandbox_fn *work, void *data,
				   const struct gp_load_options *options, uint64_t total_bytes,
				   const char *if_dead, GError **error)
{
	struct gp_timeline *timeline = NULL;
	g_autofree char *message = NULL;
	int ends[2] = { -1, -1 }, status = 0;
	uint64_t word = 0;
	pid_t child;

	/* A pipe has one lock for both ends, on which each would spin while the other copies. */
	child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ? -1 : fork();
	if (child == 0) {
		close(ends[0]);
		run_child(ends[1], work, data);
	}
	if (child < 0)
		gp_fail(error, "cannot start a process to read it: %s", g_strerror(errno));
	close(ends[1]);
	while (receive_bytes(ends[0], &word, sizeof(word)) && word < SENDING_ERROR)
		if (options->progress)
			options->progress(word, total_bytes, options->progress_data);
	if (word == SENDING_TIMELINE)
		timeline = receive_timeline(ends[0]);
	else if (word == SENDING_ERROR)
		receive_string(ends[0], &message);
	close(ends[0]);
	if (child < 0)
		return NULL;

	TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
	if (!timeline && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
		gp_fail(error, "the process reading it was killed, most likely for lack of memory");
	else if (!timeline && WIFEXITED(status) && WEXITSTATUS(status) == NO_MEMORY_STATUS)
		gp_fail(error, GP_NO_MEMORY);
	else if (!timeline)
		gp_fail(error, "%s", message ?: if_dead);
	return timeline;
}
