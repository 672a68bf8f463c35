// SPDX-License-Identifier: GPL-2.0
/*
 * egl_swaps FRAMES: draw off screen, taking turns among eglSwapBuffers() and its
 * two variants with damage. Goes on past FRAMES until its input has a line or ends.
 * Prints its pid, its frames and its own FPS.
 */
/* build: -lEGL */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <err.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define COLOR_BUFFER_BIT 0x4000

static double now_s(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

static EGLSurface make_surface(EGLDisplay display)
{
	const EGLint wanted[] = { EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
				  EGL_OPENGL_ES2_BIT, EGL_NONE };
	const EGLint size[] = { EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE };
	const EGLint version[] = { EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE };
	EGLSurface surface;
	EGLConfig config;
	EGLint count;

	if (!eglInitialize(display, NULL, NULL) ||
	    !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
		errx(1, "no EGL config: %#x", eglGetError());
	surface = eglCreatePbufferSurface(display, config, size);
	if (!eglMakeCurrent(display, surface, surface,
			    eglCreateContext(display, config, EGL_NO_CONTEXT, version)))
		errx(1, "no EGL context: %#x", eglGetError());
	return surface;
}

int main(int argc, char **argv)
{
	EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
	EGLSurface surface = make_surface(display);
	PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC with_damage[] = {
		(void *)eglGetProcAddress("eglSwapBuffersWithDamageKHR"),
		(void *)eglGetProcAddress("eglSwapBuffersWithDamageEXT"),
	};
	const struct {
		void (*clear)(unsigned int mask);
		void (*finish)(void);
	} gl = { (void *)eglGetProcAddress("glClear"), eglGetProcAddress("glFinish") };
	double first_s = 0, last_s = 0;
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
	int least = atoi(argv[1]), frames;

	for (frames = 0; frames < least || !poll(&input, 1, 0); frames++) {
		gl.clear(COLOR_BUFFER_BIT);
		gl.finish();
		if (frames % 3 == 2)
			eglSwapBuffers(display, surface);
		else
			with_damage[frames % 3](display, surface, NULL, 0);
		last_s = now_s();
		first_s = first_s ?: last_s;
		usleep(30000);
	}
	printf("pid=%d frames=%d fps=%f\n", getpid(), frames, (frames - 1) / (last_s - first_s));
	return 0;
}
