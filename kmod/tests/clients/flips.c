// SPDX-License-Identifier: GPL-2.0
/* build: -ldrm */
/*
 * flips KIND COUNT: set a mode on the first display, then make COUNT requests of one kind. Prints
 * the number and the microsecond of each refresh that an event tells it of.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

static int card;
static uint32_t crtc, primary, overlay, fbs[2], cursor;

static uint32_t new_buffer(uint32_t width, uint32_t height, uint32_t *fb)
{
	struct drm_mode_create_dumb dumb = { .width = width, .height = height, .bpp = 32 };

	if (drmIoctl(card, DRM_IOCTL_MODE_CREATE_DUMB, &dumb) ||
	    (fb && drmModeAddFB(card, width, height, 24, 32, dumb.pitch, dumb.handle, fb)))
		err(1, "making a buffer");
	return dumb.handle;
}

static void set_mode(void)
{
	drmModeRes *all = drmModeGetResources(card);
	/* 50 Hz, and so small that a flip takes no time even under KASAN. */
	drmModeModeInfo *mode = &(drmModeModeInfo){ 500, 64, 70, 80, 100, 0, 64, 70, 80, 100 };

	crtc = all->crtcs[0];
	new_buffer(mode->hdisplay, mode->vdisplay, &fbs[0]);
	new_buffer(mode->hdisplay, mode->vdisplay, &fbs[1]);
	cursor = new_buffer(64, 64, NULL);
	if (drmModeSetCrtc(card, crtc, fbs[0], 0, 0, all->connectors, 1, mode))
		err(1, "setting a mode");
}

/* The id of a plane's property; its value goes to @value unless that is NULL. */
static uint32_t property(uint32_t plane, const char *name, uint64_t *value)
{
	drmModeObjectProperties *all = drmModeObjectGetProperties(card, plane,
								  DRM_MODE_OBJECT_PLANE);

	for (uint32_t i = 0; all && i < all->count_props; i++) {
		if (strcmp(drmModeGetProperty(card, all->props[i])->name, name))
			continue;
		if (value)
			*value = all->prop_values[i];
		return all->props[i];
	}
	errx(1, "plane %u has no %s", plane, name);
}

static void find_planes(void)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(card);
	uint64_t type;

	for (uint32_t i = 0; i < planes->count_planes; i++) {
		property(planes->planes[i], "type", &type);
		if (type == DRM_PLANE_TYPE_PRIMARY)
			primary = planes->planes[i];
		if (type == DRM_PLANE_TYPE_OVERLAY)
			overlay = planes->planes[i];
	}
}

static int commit(uint32_t plane, uint32_t fb, uint32_t flags)
{
	drmModeAtomicReq *request = drmModeAtomicAlloc();

	drmModeAtomicAddProperty(request, plane, property(plane, "FB_ID", NULL), fb);
	return drmModeAtomicCommit(card, request, flags, NULL);
}

static int set_overlay(uint32_t fb)
{
	return drmModeSetPlane(card, overlay, crtc, fb, 0, 0, 0, 64, 64, 0, 0, 64 << 16, 64 << 16);
}

static void on_flip(int fd, unsigned int seq, unsigned int s, unsigned int us, void *data)
{
	printf("%u %llu\n", seq, s * 1000000ULL + us);
}

static int wait_for_flip(void)
{
	drmEventContext handlers = { .version = 2, .page_flip_handler = on_flip };

	return drmHandleEvent(card, &handlers);
}

/* Returns 0 if the driver answered as that kind of request should be. */
static int request(const char *kind, int n)
{
	uint32_t next = fbs[n % 2];

	if (!strcmp(kind, "legacy"))
		return drmModePageFlip(card, crtc, next, DRM_MODE_PAGE_FLIP_EVENT, NULL) ?:
			       wait_for_flip();
	if (!strcmp(kind, "blocking"))
		return commit(primary, next, 0);
	if (!strcmp(kind, "nonblocking"))
		return commit(primary, next, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT) ?:
			       wait_for_flip();
	if (!strcmp(kind, "set-plane"))
		return set_overlay(next);
	if (!strcmp(kind, "overlay"))
		return n == 1 ? set_overlay(next) : commit(overlay, next, 0);
	if (!strcmp(kind, "test-only"))
		return commit(primary, fbs[1], DRM_MODE_ATOMIC_TEST_ONLY);
	if (!strcmp(kind, "unchanged"))
		return commit(primary, fbs[0], 0);
	if (!strcmp(kind, "refused"))
		return !drmModePageFlip(card, crtc, ~0U, 0, NULL) || !commit(primary, ~0U, 0);
	if (!strcmp(kind, "cursor"))
		return drmModeSetCursor(card, crtc, cursor, 64, 64) ?:
			       drmModeMoveCursor(card, crtc, n, n);
	errx(2, "no such kind: %s", kind);
}

int main(int argc, char **argv)
{
	int n;

	if (argc != 3)
		errx(2, "usage: flips KIND COUNT");
	card = open("/dev/dri/card0", O_RDWR);
	if (card < 0 || drmSetClientCap(card, DRM_CLIENT_CAP_ATOMIC, 1))
		err(1, "/dev/dri/card0");
	set_mode();
	find_planes();
	for (n = 1; n <= atoi(argv[2]); n++)
		if (request(argv[1], n))
			err(1, "request %d", n);
	return 0;
}
