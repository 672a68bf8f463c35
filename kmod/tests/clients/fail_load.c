// SPDX-License-Identifier: GPL-2.0
/* build: -static */
/*
 * fail_load N FILE: load a module while the Nth allocation that the kernel's fault
 * injection sees fails. Prints the outcome: "loaded" or the error's name, then
 * "injected", or "untouched" if loading made fewer than N allocations.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int control = open("/proc/thread-self/fail-nth", O_RDWR);
	char left[16] = "";
	int module, error;

	if (argc != 3)
		errx(2, "usage: fail_load N FILE");
	module = open(argv[2], O_RDONLY);
	if (control < 0 || module < 0 || write(control, argv[1], strlen(argv[1])) < 0)
		err(1, "cannot begin");
	error = syscall(SYS_finit_module, module, "", 0) ? errno : 0;
	if (pread(control, left, sizeof(left) - 1, 0) < 0 || write(control, "0", 1) < 0)
		err(1, "cannot end");
	printf("%s %s\n", error ? strerrorname_np(error) : "loaded",
	       atoi(left) ? "untouched" : "injected");
	return 0;
}
