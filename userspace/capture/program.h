/* SPDX-License-Identifier: GPL-2.0 */
/* The program being recorded, and the signals that end a recording. */
#ifndef GP_RECORD_PROGRAM_H
#define GP_RECORD_PROGRAM_H

#include <signal.h>

#include "capture/user.h"

struct gp_program {
	pid_t pid; /* 0 if there is none */
	bool is_child;
	bool ended;
	int status; /* as a shell gives it */
	int signal_fd; /* readable when gp_program_check() has something to do */
	unsigned int interruptions;
	bool save_requested; /* by SIGUSR1 */
	sigset_t first_mask;
	sighandler_t first_sigpipe;
	sighandler_t first_sigxfsz;
};

/* From here on no signal ends this process before it has cleaned up. */
void gp_program_catch_signals(struct gp_program *program);

/* The child writes @note to @marker_fd, which gives the trace its pid. @user may be NULL. */
bool gp_program_start(struct gp_program *program, char **argv, const struct gp_user *user,
		      int marker_fd, const char *note, GError **error);

/* Counts interruptions, passes them on to a child, and sees whether the program has ended. */
void gp_program_check(struct gp_program *program);

/* Waits for a child, if there is one. With @terminate, ends it first, which is no failure. */
void gp_program_finish(struct gp_program *program, bool terminate);

#endif
