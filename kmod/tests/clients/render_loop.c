// SPDX-License-Identifier: GPL-2.0
/* build: -ldrm */
/*
 * render_loop PACE FRAMES CPU_US ENGINE GPU_US
 *
 * Each frame spins CPU_US, queues a short job on engine 0 of the sched fixture and one of GPU_US on
 * ENGINE, and waits for both. PACE says how it then ends:
 *	free	with the trace_marker line "frame done"
 *	timer	the same, but at the next sixtieth of a second
 *	a card	with a page flip on that device, whose delivery it waits for
 */

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#define NS_PER_S 1000000000LL
#define PERIOD_NS (NS_PER_S / 60)

struct display {
	int fd;
	uint32_t crtc;
	uint32_t framebuffers[2];
};

static int open_or_die(const char *path, int flags)
{
	int fd = open(path, flags);

	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

static long long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

static void spin(int us)
{
	for (long long end_ns = now_ns() + us * 1000LL; now_ns() < end_ns;)
		for (int i = 0; i < 10000; i++)
			asm volatile("");
}

static void open_display(struct display *display, const char *path)
{
	int fd = open_or_die(path, O_RDWR);
	drmModeRes *resources = drmModeGetResources(fd);
	/* 60 Hz, and so small that a flip takes no time even under KASAN. */
	drmModeModeInfo mode = { 600, 64, 70, 80, 100, 0, 64, 70, 80, 100 };

	if (!resources)
		err(1, "%s", path);
	*display = (struct display){ .fd = fd, .crtc = resources->crtcs[0] };
	for (int i = 0; i < 2; i++) {
		struct drm_mode_create_dumb dumb = { mode.vdisplay, mode.hdisplay, 32 };

		if (drmIoctl(fd, DRM_IOCTL_MODE_CREATE_DUMB, &dumb) ||
		    drmModeAddFB(fd, dumb.width, dumb.height, 24, 32, dumb.pitch, dumb.handle,
				 &display->framebuffers[i]))
			err(1, "framebuffer");
	}
	if (drmModeSetCrtc(fd, display->crtc, display->framebuffers[1], 0, 0, resources->connectors,
			   1, &mode))
		err(1, "mode");
}

static void flip(const struct display *display, int frame)
{
	struct drm_event_vblank event;

	if (drmModePageFlip(display->fd, display->crtc, display->framebuffers[frame % 2],
			    DRM_MODE_PAGE_FLIP_EVENT, NULL) ||
	    read(display->fd, &event, sizeof(event)) < 0)
		err(1, "flip");
}

static void wait_for_tick(void)
{
	long long ns = (now_ns() / PERIOD_NS + 1) * PERIOD_NS;
	struct timespec tick = { ns / NS_PER_S, ns % NS_PER_S };

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &tick, NULL);
}

int main(int argc, char **argv)
{
	int gpu = open_or_die("/dev/gpuprof_fx", O_WRONLY);
	int marker = open_or_die("/sys/kernel/tracing/trace_marker", O_WRONLY);
	struct display display = { .fd = -1 };

	if (argc != 6)
		errx(2, "usage: render_loop free|timer|CARD FRAMES CPU_US ENGINE GPU_US");
	if (argv[1][0] == '/')
		open_display(&display, argv[1]);

	for (int frame = 0; frame < atoi(argv[2]); frame++) {
		spin(atoi(argv[3]));
		if (dprintf(gpu, "job 0 0 500\nafter 0 %s %s\nwait\n", argv[4], argv[5]) < 0)
			err(1, "job");
		if (!strcmp(argv[1], "timer"))
			wait_for_tick();
		if (display.fd >= 0)
			flip(&display, frame);
		else
			dprintf(marker, "frame done\n");
	}
	return 0;
}
