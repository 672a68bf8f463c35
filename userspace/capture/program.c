// SPDX-License-Identifier: GPL-2.0
#include "capture/program.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/files.h"
#include "capture/procfs.h"
#include "util/error.h"
#include "util/io.h"

/* As shells have them. */
#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNAL 128

#define TERMINATE_GRACE_MS 5000

struct launch {
	const struct gp_program *program;
	const struct gp_user *user;
	int marker_fd;
	const char *note;
};

void gp_program_catch_signals(struct gp_program *program)
{
	struct sigaction hangup;
	sigset_t caught;

	sigemptyset(&caught);
	sigaddset(&caught, SIGINT);
	sigaddset(&caught, SIGQUIT);
	sigaddset(&caught, SIGTERM);
	sigaddset(&caught, SIGCHLD);
	sigaddset(&caught, SIGUSR1);
	sigaddset(&caught, SIGUSR2);
	/* Not under nohup. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&caught, SIGHUP);
	sigprocmask(SIG_BLOCK, &caught, &program->first_mask);
	program->signal_fd = signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
	program->first_sigpipe = signal(SIGPIPE, SIG_IGN);
	program->first_sigxfsz = signal(SIGXFSZ, SIG_IGN);
	/* If this were ignored, the child's status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
}

static void prepare_child(void *data)
{
	static const char refusal[] = "gpuprof-record: cannot become the user who ran sudo\n";
	const struct launch *launch = data;

	gp_write_all(launch->marker_fd, launch->note, strlen(launch->note));
	if (launch->user && !gp_user_become(launch->user)) {
		gp_write_all(STDERR_FILENO, refusal, strlen(refusal));
		_exit(STATUS_CANNOT_RUN);
	}
	/* A script's background job ignores SIGINT, but one passed on is meant to end it. */
	signal(SIGINT, SIG_DFL);
	signal(SIGPIPE, launch->program->first_sigpipe);
	signal(SIGXFSZ, launch->program->first_sigxfsz);
	sigprocmask(SIG_SETMASK, &launch->program->first_mask, NULL);
}

bool gp_program_start(struct gp_program *program, char **argv, const struct gp_user *user,
		      int marker_fd, const char *note, GError **error)
{
	struct launch launch = { program, user, marker_fd, note };
	g_autoptr(GError) cause = NULL;

	program->is_child = g_spawn_async(NULL, argv, user ? user->environment : NULL,
					  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
						  G_SPAWN_CHILD_INHERITS_STDIN |
						  G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
					  prepare_child, &launch, &program->pid, &cause);
	if (program->is_child)
		return true;
	program->status = cause->code == G_SPAWN_ERROR_NOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
	return gp_fail(error, "%s", cause->message);
}

static bool is_running_child(const struct gp_program *program)
{
	return program->is_child && !program->ended;
}

void gp_program_check(struct gp_program *program)
{
	struct signalfd_siginfo info;
	int status;

	while (read(program->signal_fd, &info, sizeof(info)) == sizeof(info)) {
		program->save_requested |= info.ssi_signo == SIGUSR1;
		if (info.ssi_signo == SIGCHLD || info.ssi_signo == SIGUSR1 ||
		    info.ssi_signo == SIGUSR2)
			continue;
		program->interruptions++;
		/* The terminal sends its keys' signals to the child as well. */
		if (is_running_child(program) &&
		    (info.ssi_code != SI_KERNEL || info.ssi_signo == SIGHUP))
			kill(program->pid, info.ssi_signo);
	}
	if (!program->is_child) {
		program->ended = program->pid && !gp_proc_is_alive(program->pid);
	} else if (!program->ended && waitpid(program->pid, &status, WNOHANG) > 0) {
		program->ended = true;
		program->status = WIFEXITED(status) ? WEXITSTATUS(status) :
						      STATUS_SIGNAL + WTERMSIG(status);
	}
}

void gp_program_finish(struct gp_program *program, bool terminate)
{
	struct pollfd signals = { program->signal_fd, POLLIN };

	gp_program_check(program);
	if (!is_running_child(program))
		return;
	if (terminate)
		kill(program->pid, SIGTERM);
	while (!program->ended) {
		if (!poll(&signals, 1, terminate ? TERMINATE_GRACE_MS : -1))
			kill(program->pid, SIGKILL);
		gp_program_check(program);
	}
	if (terminate && (program->status == STATUS_SIGNAL + SIGTERM ||
			  program->status == STATUS_SIGNAL + SIGKILL))
		program->status = 0;
}
