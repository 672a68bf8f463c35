// SPDX-License-Identifier: GPL-2.0
/*
 * Messages go in batches through a ring of shared slots, each message after its size. A socket
 * carries the turns: from the child, how much of the next slot it has filled; from the parent,
 * that a slot is free again, or a question. The socket also tells each when the other has gone.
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

#include "util/error.h"
#include "util/io.h"

#define SLOTS 4
/* A batch is sent at this size, so that the ring stays in the CPUs' caches. */
#define BATCH_BYTES (256 << 10)
#define SLOT_BYTES (BATCH_BYTES + sizeof(uint64_t) + GP_SANDBOX_MAX_MESSAGE)
#define SLOT_IS_FREE UINT64_MAX
#define NO_MEMORY_STATUS 2

struct gp_sandbox {
	int fd;
	pid_t child;
	char *ring;
	uint64_t batches; /* sent, or received */
	char *at; /* in the current slot */
	char *end; /* of the batch; for the child, where it is full enough. NULL with no slot. */
	unsigned int free_slots; /* the child's */
	bool gone; /* the parent has seen the child's end */
};

static size_t room_for(uint32_t size)
{
	return sizeof(uint64_t) + (size + 7UL) / 8 * 8;
}

static char *current_slot(const struct gp_sandbox *sandbox)
{
	return sandbox->ring + sandbox->batches % SLOTS * SLOT_BYTES;
}

/* If the other side has gone, the next read shows it. */
static void put_word(struct gp_sandbox *sandbox, uint64_t word)
{
	TEMP_FAILURE_RETRY(send(sandbox->fd, &word, sizeof(word), MSG_NOSIGNAL));
}

static bool get_word(struct gp_sandbox *sandbox, uint64_t *word)
{
	return gp_read_all(sandbox->fd, word, sizeof(*word)) == sizeof(*word);
}

/* CPU time, so that a slow disk or a busy machine is no stall. */
static void reset_watchdog(void)
{
	setitimer(ITIMER_PROF, &(struct itimerval){ .it_value.tv_sec = GP_SANDBOX_STALL_S }, NULL);
}

static void send_batch(struct gp_sandbox *sandbox)
{
	if (!sandbox->end)
		return;
	put_word(sandbox, sandbox->at - current_slot(sandbox));
	sandbox->batches++;
	sandbox->at = NULL;
	sandbox->end = NULL;
	reset_watchdog();
}

static uint64_t hear_parent(struct gp_sandbox *sandbox)
{
	uint64_t word;

	if (!get_word(sandbox, &word))
		_exit(0);
	sandbox->free_slots += word == SLOT_IS_FREE;
	return word;
}

void *gp_sandbox_send(struct gp_sandbox *sandbox, uint32_t size)
{
	uint64_t *header;

	g_assert(size <= GP_SANDBOX_MAX_MESSAGE);
	if ((uintptr_t)sandbox->at >= (uintptr_t)sandbox->end) {
		send_batch(sandbox);
		while (!sandbox->free_slots)
			hear_parent(sandbox);
		sandbox->free_slots--;
		sandbox->at = current_slot(sandbox);
		sandbox->end = sandbox->at + BATCH_BYTES;
	}
	header = (uint64_t *)sandbox->at;
	*header = size;
	sandbox->at += room_for(size);
	return header + 1;
}

uint32_t gp_sandbox_listen(struct gp_sandbox *sandbox)
{
	uint64_t word;

	send_batch(sandbox);
	do
		word = hear_parent(sandbox);
	while (word == SLOT_IS_FREE);
	return word;
}

/* A library that is refused memory may crash on the null pointer. */
static void leave_quietly(int number)
{
	/* NOLINTNEXTLINE(bugprone-signal-handler): errno may be read in a handler. */
	_exit(errno == ENOMEM ? NO_MEMORY_STATUS : 1);
}

static void G_GNUC_NORETURN run_child(struct gp_sandbox *sandbox, gp_sandbox_fn *work, void *data)
{
	static const int fatal[] = { SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGTRAP, SIGPROF };
	int null = open("/dev/null", O_WRONLY);

	/* No core dump, no line in the kernel's log, and none of the library's printing. */
	for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
		signal(fatal[i], leave_quietly);
	gp_exit_when_memory_ends(NO_MEMORY_STATUS);
	dup2(null, STDOUT_FILENO);
	dup2(null, STDERR_FILENO);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	reset_watchdog();

	work(sandbox, data);
	send_batch(sandbox);
	_exit(0);
}

struct gp_sandbox *gp_sandbox_start(gp_sandbox_fn *work, void *data, GError **error)
{
	struct gp_sandbox sandbox = { .free_slots = SLOTS };
	int ends[2] = { -1, -1 };

	sandbox.ring = mmap(NULL, SLOTS * SLOT_BYTES, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (sandbox.ring == MAP_FAILED) {
		gp_fail(error, GP_NO_MEMORY);
		return NULL;
	}
	sandbox.child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ? -1 : fork();
	if (sandbox.child < 0) {
		gp_fail(error, "cannot start a process to read it: %s", g_strerror(errno));
		close(ends[0]);
		close(ends[1]);
		munmap(sandbox.ring, SLOTS * SLOT_BYTES);
		return NULL;
	}
	sandbox.fd = ends[!sandbox.child];
	close(ends[!!sandbox.child]);
	if (!sandbox.child)
		run_child(&sandbox, work, data);
	return g_memdup2(&sandbox, sizeof(sandbox));
}

static bool receive_batch(struct gp_sandbox *sandbox)
{
	uint64_t filled;

	if (sandbox->end) {
		put_word(sandbox, SLOT_IS_FREE);
		sandbox->batches++;
	}
	sandbox->gone |= !get_word(sandbox, &filled);
	if (sandbox->gone || !filled || filled > SLOT_BYTES || filled % 8)
		return false;
	sandbox->at = current_slot(sandbox);
	sandbox->end = sandbox->at + filled;
	return true;
}

/* A library that has gone wrong may have written anywhere, so sizes are checked. */
const void *gp_sandbox_receive(struct gp_sandbox *sandbox, uint32_t *size)
{
	const uint64_t *header;

	if (sandbox->at == sandbox->end && !receive_batch(sandbox))
		return NULL;
	header = (const uint64_t *)sandbox->at;
	*size = MIN(*header, GP_SANDBOX_MAX_MESSAGE);
	if (room_for(*size) > (size_t)(sandbox->end - sandbox->at))
		return NULL;
	sandbox->at += room_for(*size);
	return header + 1;
}

void gp_sandbox_ask(struct gp_sandbox *sandbox, uint32_t question)
{
	put_word(sandbox, question);
}

const char *gp_sandbox_end(struct gp_sandbox *sandbox)
{
	bool gone = sandbox->gone;
	int status = 0;

	if (!gone)
		kill(sandbox->child, SIGKILL);
	close(sandbox->fd);
	TEMP_FAILURE_RETRY(waitpid(sandbox->child, &status, 0));
	munmap(sandbox->ring, SLOTS * SLOT_BYTES);
	g_free(sandbox);
	if (gone && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
		return "the process reading it was killed, most likely for lack of memory";
	return WIFEXITED(status) && WEXITSTATUS(status) == NO_MEMORY_STATUS ? GP_NO_MEMORY : NULL;
}
