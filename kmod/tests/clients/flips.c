// SPDX-License-Identifier: GPL-2.0
/* build: -ldrm */
/* flips KIND COUNT: set a mode on the first display, then make COUNT requests of one kind. */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

static int card;
static uint32_t crtc, plane, fb_property, fbs[2], cursor;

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
	drmModeConnector *connector = drmModeGetConnector(card, all->connectors[0]);
	drmModeModeInfo *mode = &connector->modes[connector->count_modes - 1];

	crtc = all->crtcs[0];
	new_buffer(mode->hdisplay, mode->vdisplay, &fbs[0]);
	new_buffer(mode->hdisplay, mode->vdisplay, &fbs[1]);
	cursor = new_buffer(64, 64, NULL);
	if (drmModeSetCrtc(card, crtc, fbs[0], 0, 0, all->connectors, 1, mode))
		err(1, "setting a mode");
}

static void find_primary_plane(void)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(card);
	drmModeObjectProperties *properties;
	uint32_t i;

	for (i = 0; i < planes->count_planes; i++)
		if (drmModeGetPlane(card, planes->planes[i])->fb_id == fbs[0])
			plane = planes->planes[i];
	properties = drmModeObjectGetProperties(card, plane, DRM_MODE_OBJECT_PLANE);
	for (i = 0; i < properties->count_props; i++)
		if (!strcmp(drmModeGetProperty(card, properties->props[i])->name, "FB_ID"))
			fb_property = properties->props[i];
}

static int commit(uint32_t fb, uint32_t flags)
{
	drmModeAtomicReq *request = drmModeAtomicAlloc();

	drmModeAtomicAddProperty(request, plane, fb_property, fb);
	return drmModeAtomicCommit(card, request, flags, NULL);
}

static int wait_for_flip(void)
{
	drmEventContext handlers = { .version = 2 };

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
		return commit(next, 0);
	if (!strcmp(kind, "nonblocking"))
		return commit(next, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT) ?:
			       wait_for_flip();
	if (!strcmp(kind, "test-only"))
		return commit(fbs[1], DRM_MODE_ATOMIC_TEST_ONLY);
	if (!strcmp(kind, "unchanged"))
		return commit(fbs[0], 0);
	if (!strcmp(kind, "refused"))
		return !drmModePageFlip(card, crtc, ~0U, 0, NULL) || !commit(~0U, 0);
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
	find_primary_plane();
	for (n = 1; n <= atoi(argv[2]); n++)
		if (request(argv[1], n))
			err(1, "request %d", n);
	return 0;
}
