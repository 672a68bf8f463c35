// SPDX-License-Identifier: GPL-2.0
/*
 * From Linux 6.11, a 64-bit x86 process returns from a probed function through the
 * system call uretprobe(). Until a fix in 6.14 and its backports, seccomp filters
 * applied to that call, so a return probe on a shared library killed browsers and
 * containers. Distributions backport both changes, so a version number cannot tell.
 */
#include "capture/uprobes/safety.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/procfs.h"
#include "capture/uprobes/binary.h"
#include "util/array.h"

#define NR_URETPROBE 335

enum outcome {
	SURVIVED,
	REJECTED,
	UNTESTED
};

/* Under a return probe, this is the kernel's trampoline. */
static __attribute__((noinline)) void *return_address(void)
{
	return __builtin_return_address(0);
}

static void *call_probed(void)
{
	void *(*volatile function)(void) = return_address;

	return function();
}

static void on_sigsys(int signal)
{
	_exit(REJECTED);
}

static enum outcome return_in_sandbox(const struct gp_mapping *code)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, NR_URETPROBE, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { G_N_ELEMENTS(rules), rules };

	prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
	signal(SIGSYS, on_sigsys);
	prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	/* A kernel with no filters has nothing to reject the call. */
	if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter, 0, 0))
		return errno == EINVAL ? SURVIVED : UNTESTED;
	return gp_mapping_holds(code, (uintptr_t)call_probed()) ? UNTESTED : SURVIVED;
}

static enum outcome try_return_probe(struct gp_tracing *tracing)
{
	g_autoptr(GArray) mappings = gp_proc_mappings(getpid());
	const struct gp_mapping *code = gp_mapping_at(mappings, (uintptr_t)return_address);
	gp_autoclose struct gp_binary *self = gp_binary_open("/proc/self/exe");
	int status;
	pid_t child;

	if (!self || !code || self->machine != EM_X86_64 ||
	    !gp_tracing_add_uprobe(tracing, true, "gpuprof_u_trial", self->fd,
				   (uintptr_t)return_address - code->start + code->offset, ""))
		return UNTESTED;
	child = fork();
	if (!child)
		_exit(return_in_sandbox(code));
	if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
		return UNTESTED;
	return WIFEXITED(status) ? WEXITSTATUS(status) : REJECTED;
}

bool gp_return_probes_are_safe(struct gp_tracing *tracing)
{
	unsigned int major = 0, minor = 0;
	struct utsname kernel;
	enum outcome outcome;

	if (!uname(&kernel) && !g_regex_match_simple("^(x86_64|i.86)$", kernel.machine, 0, 0))
		return true;
	outcome = try_return_probe(tracing);
	if (outcome != UNTESTED)
		return outcome == SURVIVED;
	return sscanf(kernel.release, "%u.%u", &major, &minor) == 2 &&
	       (major != 6 || minor < 11 || minor > 13);
}
