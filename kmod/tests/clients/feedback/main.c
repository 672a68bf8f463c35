// SPDX-License-Identifier: GPL-2.0
/*
 * feedback FRAMES paced|free: an OpenGL client that prints, as CSV, what its Wayland compositor
 * says became of each frame. A paced one waits for the compositor's frame callbacks. A free one
 * draws faster than the display, so many of its frames are never shown. The test that runs it generates
 * the protocols' code and builds it.
 */

#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wayland-client.h>
#include <wayland-egl.h>

#include "presentation-time.h"
#include "xdg-shell.h"

/* Times are on the compositor's clock. @shown_ms is 0 for a frame that it discarded. */
struct frame {
	double drawn_ms, shown_ms;
};

static struct wl_compositor *compositor;
static struct xdg_wm_base *shell;
static struct wp_presentation *presentation;
static clockid_t compositor_clock;
static int answers, configured;

static void ignore(void)
{
}

static void on_clock(void *data, struct wp_presentation *object, uint32_t clock)
{
	compositor_clock = clock;
}

static void on_global(void *data, struct wl_registry *registry, uint32_t id, const char *name,
		      uint32_t version)
{
	static const struct wp_presentation_listener listener = { on_clock };

	if (!strcmp(name, wl_compositor_interface.name)) {
		compositor = wl_registry_bind(registry, id, &wl_compositor_interface, 1);
	} else if (!strcmp(name, xdg_wm_base_interface.name)) {
		shell = wl_registry_bind(registry, id, &xdg_wm_base_interface, 1);
	} else if (!strcmp(name, wp_presentation_interface.name)) {
		presentation = wl_registry_bind(registry, id, &wp_presentation_interface, 1);
		wp_presentation_add_listener(presentation, &listener, NULL);
	}
}

static void on_configure(void *data, struct xdg_surface *surface, uint32_t serial)
{
	xdg_surface_ack_configure(surface, serial);
	configured = 1;
}

static void on_presented(void *data, struct wp_presentation_feedback *feedback, uint32_t s_high,
			 uint32_t s, uint32_t ns, uint32_t period_ns, uint32_t seq_high,
			 uint32_t seq, uint32_t flags)
{
	((struct frame *)data)->shown_ms = s * 1e3 + ns / 1e6;
	answers++;
}

static void on_discarded(void *data, struct wp_presentation_feedback *feedback)
{
	answers++;
}

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(compositor_clock, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static struct wl_surface *open_window(struct wl_display *display)
{
	static const struct wl_registry_listener globals = { on_global, (void *)ignore };
	static const struct xdg_surface_listener listener = { on_configure };
	struct wl_surface *surface;
	struct xdg_surface *window;

	wl_registry_add_listener(wl_display_get_registry(display), &globals, NULL);
	wl_display_roundtrip(display);
	if (!compositor || !shell || !presentation)
		errx(1, "the compositor lacks xdg-shell or presentation-time");
	surface = wl_compositor_create_surface(compositor);
	window = xdg_wm_base_get_xdg_surface(shell, surface);
	xdg_surface_add_listener(window, &listener, NULL);
	xdg_surface_get_toplevel(window);
	wl_surface_commit(surface);
	while (!configured)
		if (wl_display_dispatch(display) < 0)
			err(1, "the compositor");
	return surface;
}

static EGLSurface open_context(EGLDisplay egl, struct wl_surface *surface)
{
	static const EGLint wanted[] = { EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8,
					 EGL_NONE };
	static const EGLint version[] = { EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE };
	EGLSurface window;
	EGLConfig config;
	EGLint count = 0;

	if (!eglInitialize(egl, NULL, NULL) || !eglChooseConfig(egl, wanted, &config, 1, &count) ||
	    !count)
		errx(1, "EGL did not start");
	window = eglCreatePlatformWindowSurface(egl, config,
						wl_egl_window_create(surface, 128, 128), NULL);
	if (!eglMakeCurrent(egl, window, window, eglCreateContext(egl, config, NULL, version)))
		errx(1, "EGL gave no context");
	return window;
}

int main(int argc, char **argv)
{
	static const struct wp_presentation_feedback_listener listener = { (void *)ignore,
									   on_presented,
									   on_discarded };
	struct wl_display *display = wl_display_connect(NULL);
	int count = argc == 3 ? atoi(argv[1]) : 0;
	struct frame *frames = calloc(count + 1, sizeof(*frames));
	struct wl_surface *surface;
	EGLSurface window;
	EGLDisplay egl;

	if (!count || !display)
		errx(2, "usage, under a compositor: feedback FRAMES paced|free");
	surface = open_window(display);
	egl = eglGetDisplay(display);
	window = open_context(egl, surface);
	eglSwapInterval(egl, !strcmp(argv[2], "paced"));

	for (int n = 0; n < count; n++) {
		usleep(2500);
		glClearColor(n % 32 / 32.0, 0.5, 0.2, 1);
		glClear(GL_COLOR_BUFFER_BIT);
		/* The frame's first job is queued here, so its latency has a known start. */
		frames[n].drawn_ms = now_ms();
		glFlush();
		wp_presentation_feedback_add_listener(wp_presentation_feedback(presentation,
									       surface),
						      &listener, &frames[n]);
		eglSwapBuffers(egl, window);
		wl_display_dispatch_pending(display);
	}
	while (answers < count)
		if (wl_display_dispatch(display) < 0)
			err(1, "the compositor");

	puts("frame,drawn_ms,shown,latency_ms");
	for (int n = 0; n < count; n++)
		printf("%d,%.3f,%d,%.3f\n", n, frames[n].drawn_ms, frames[n].shown_ms > 0,
		       frames[n].shown_ms ? frames[n].shown_ms - frames[n].drawn_ms : 0);
	return 0;
}
