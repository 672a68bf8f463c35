// SPDX-License-Identifier: GPL-2.0
/* An i386 program, with no C library, that looks up its present function and calls it 20 times. */
/* build: -m32 -nostdlib -static -fno-pie -fno-stack-protector -Wl,--eh-frame-hdr */

#define BREAKPOINT 0xcc
#define NR_EXIT 1
#define NR_NANOSLEEP 162

typedef int present_function(void *queue, const void *info);

static void system_call(int number, const void *argument)
{
	asm volatile("int $0x80" : "+a"(number) : "b"(argument), "c"(0) : "memory");
}

static void sleep_ms(long ms)
{
	long time[] = { 0, ms * 1000000 };

	system_call(NR_NANOSLEEP, time);
}

static __attribute__((noipa)) int present(void *queue, const void *info)
{
	sleep_ms(1);
	return 0;
}

/* The third argument stands for the stack word that follows the name, which is rarely 0. */
__attribute__((noipa)) void *vkGetDeviceProcAddr(void *device, const char *name, int next)
{
	return present;
}

void _start(void)
{
	present_function *found = vkGetDeviceProcAddr(0, "vkQueuePresentKHR", 1);

	for (int i = 0; i < 500 && *(volatile unsigned char *)found != BREAKPOINT; i++)
		sleep_ms(10);
	sleep_ms(500);
	for (int i = 0; i < 20; i++)
		found(0, &i);
	system_call(NR_EXIT, 0);
}
