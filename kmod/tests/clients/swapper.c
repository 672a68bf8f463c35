// SPDX-License-Identifier: GPL-2.0
/*
 * swapper FRAMES PERIOD_US JOB_US [STUTTER]: a program with EGL's swap linked in,
 * under a seccomp filter. Each frame has a job on the sched fixture, and frame
 * STUTTER sleeps 200 ms longer. It fails if an unwinder cannot get out of draw().
 */
/* build: -static */
#include <err.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <unwind.h>

static int gpu;

static _Unwind_Reason_Code count_frame(struct _Unwind_Context *context, void *depth)
{
	++*(int *)depth;
	return _URC_NO_REASON;
}

/* Walks the stack as an exception or Go's runtime would, and returns how far it got. */
__attribute__((noipa)) int draw(int job_us)
{
	int depth = 0;

	_Unwind_Backtrace(count_frame, &depth);
	dprintf(gpu, "job 0 0 %d\n", job_us);
	return depth;
}

__attribute__((noipa)) int eglSwapBuffers(void *display, void *surface)
{
	return dprintf(gpu, "wait\n") > 0;
}

int main(int argc, char **argv)
{
	struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
	int frames = atoi(argv[1]), stutter = argc > 4 ? atoi(argv[4]) : -1, depth = 0;

	gpu = open("/dev/gpuprof_fx", O_WRONLY);
	if (gpu < 0 ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ 1, &allow }))
		err(1, "cannot start");
	_Unwind_Backtrace(count_frame, &depth);
	for (int i = 0; !frames || i < frames; i++) {
		usleep(atoi(argv[2]) + (i == stutter ? 200000 : 0));
		if (draw(atoi(argv[3])) != depth + 1)
			errx(1, "the stack cannot be unwound");
		eglSwapBuffers(NULL, &gpu);
	}
	return 0;
}
