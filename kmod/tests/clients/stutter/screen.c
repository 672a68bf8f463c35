// SPDX-License-Identifier: GPL-2.0

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <err.h>
#include <fcntl.h>
#include <gbm.h>
#include <stdio.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "stutter.h"

#define LIGHT_JOB_US 3000

const char *job_length_file;

static int card, heavy_ms, heavy_draws;
static uint32_t crtc, connector;
static drmModeModeInfo mode = { .hdisplay = 256, .vdisplay = 256 };
static bool flipping;
static struct gbm_surface *surface;
static struct gbm_bo *shown, *retiring;
static EGLDisplay egl;
static EGLSurface window;
static GLint steps, angle;

static void find_display(void)
{
	drmModeRes *all = drmModeGetResources(card);
	drmModeConnector *first = all ? drmModeGetConnector(card, all->connectors[0]) : NULL;

	if (!first || !first->count_modes)
		errx(1, "there is no display");
	crtc = all->crtcs[0];
	connector = first->connector_id;
	mode = first->modes[0];
}

static EGLConfig find_config(void)
{
	static const EGLint wanted[] = { EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE };
	EGLint count = 0, format;
	EGLConfig configs[256];

	eglChooseConfig(egl, wanted, configs, 256, &count);
	for (int i = 0; i < count; i++)
		if (eglGetConfigAttrib(egl, configs[i], EGL_NATIVE_VISUAL_ID, &format) &&
		    format == GBM_FORMAT_XRGB8888)
			return configs[i];
	errx(1, "EGL has no XRGB8888");
}

static void add_shader(GLuint program, GLenum kind, const char *text)
{
	GLuint shader = glCreateShader(kind);

	glShaderSource(shader, 1, &text, NULL);
	glCompileShader(shader);
	glAttachShader(program, shader);
}

static void make_scene(void)
{
	static const float triangle[] = { -0.5, -0.5, 0.5, -0.5, 0, 0.5 };
	GLuint program = glCreateProgram(), buffer;

	add_shader(program, GL_VERTEX_SHADER,
		   "attribute vec2 at; uniform float angle; void main() {"
		   "gl_Position = vec4(at.x * cos(angle), at.y, 0.0, 1.0); }");
	add_shader(program, GL_FRAGMENT_SHADER,
		   "precision highp float; uniform int steps; void main() {"
		   "float x = gl_FragCoord.x;"
		   "for (int i = 0; i < steps; i++) x = sin(x) + gl_FragCoord.y;"
		   "gl_FragColor = vec4(fract(x), 0.5, 0.2, 1.0); }");
	glLinkProgram(program);
	glUseProgram(program);
	steps = glGetUniformLocation(program, "steps");
	angle = glGetUniformLocation(program, "angle");
	glGenBuffers(1, &buffer);
	glBindBuffer(GL_ARRAY_BUFFER, buffer);
	glBufferData(GL_ARRAY_BUFFER, sizeof(triangle), triangle, GL_STATIC_DRAW);
	glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
	glEnableVertexAttribArray(0);
	if (glGetError())
		errx(1, "OpenGL refused the scene");
}

static void set_job_length(int us)
{
	int file = open(job_length_file, O_WRONLY);

	if (file < 0 || dprintf(file, "%d\n", us) < 0)
		err(1, "%s", job_length_file);
	close(file);
}

void screen_open(bool display)
{
	static const EGLint version[] = { EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE };
	const char *path = display ? "/dev/dri/card0" : "/dev/dri/renderD128";
	struct gbm_device *gbm;
	EGLConfig config;

	card = open(path, O_RDWR);
	gbm = card < 0 ? NULL : gbm_create_device(card);
	if (!gbm)
		err(1, "%s", path);
	if (display)
		find_display();
	egl = eglGetPlatformDisplay(EGL_PLATFORM_GBM_KHR, gbm, NULL);
	if (!eglInitialize(egl, NULL, NULL))
		errx(1, "EGL did not start");
	config = find_config();
	surface = gbm_surface_create(gbm, mode.hdisplay, mode.vdisplay, GBM_FORMAT_XRGB8888,
				     GBM_BO_USE_RENDERING | (display ? GBM_BO_USE_SCANOUT : 0));
	window = eglCreatePlatformWindowSurface(egl, config, surface, NULL);
	if (!eglMakeCurrent(egl, window, window, eglCreateContext(egl, config, NULL, version)))
		errx(1, "EGL gave no context");
	if (job_length_file)
		set_job_length(LIGHT_JOB_US);
	make_scene();
	screen_draw(0);
	glFinish();
}

void screen_draw(int frame)
{
	glClear(GL_COLOR_BUFFER_BIT);
	glUniform1i(steps, 0);
	glUniform1f(angle, frame / 20.0);
	glDrawArrays(GL_TRIANGLES, 0, 3);
}

void screen_draw_heavy(void)
{
	if (job_length_file) {
		glFinish();
		set_job_length(heavy_ms * 1000);
	}
	glUniform1i(steps, 50);
	glUniform1f(angle, 0);
	for (int i = 0; i < heavy_draws; i++)
		glDrawArrays(GL_TRIANGLES, 0, 3);
	glFlush();
	if (job_length_file) {
		/* The software GPU reads the length as it begins the job. */
		usleep(1000);
		set_job_length(LIGHT_JOB_US);
	}
}

static double time_heavy_ms(void)
{
	double start_ms = now_ms();

	screen_draw_heavy();
	glFinish();
	return now_ms() - start_ms;
}

void screen_calibrate(int ms)
{
	double took_ms = 0;

	heavy_ms = ms;
	heavy_draws = 1;
	/* A busy host only ever adds time, so the quicker of two tries is the truer. */
	while (!job_length_file) {
		double first_ms = time_heavy_ms(), second_ms = time_heavy_ms();

		took_ms = first_ms < second_ms ? first_ms : second_ms;
		if (took_ms >= ms * 0.75)
			break;
		heavy_draws += (heavy_draws + 1) / 2;
	}
}

void screen_finish(void)
{
	drmEventContext handlers = { .version = 2 };

	if (flipping && drmHandleEvent(card, &handlers))
		err(1, "waiting for a flip");
	flipping = false;
	if (retiring)
		gbm_surface_release_buffer(surface, retiring);
	retiring = NULL;
	glFinish();
}

static uint32_t framebuffer_of(struct gbm_bo *bo)
{
	uint32_t id = (uintptr_t)gbm_bo_get_user_data(bo);

	if (!id && drmModeAddFB(card, mode.hdisplay, mode.vdisplay, 24, 32, gbm_bo_get_stride(bo),
				gbm_bo_get_handle(bo).u32, &id))
		err(1, "making a framebuffer");
	gbm_bo_set_user_data(bo, (void *)(uintptr_t)id, NULL);
	return id;
}

void screen_present(void)
{
	eglSwapBuffers(egl, window);
	retiring = shown;
	shown = gbm_surface_lock_front_buffer(surface);
	if (!shown)
		errx(1, "the swap failed");
	if (!crtc) {
		marker("frame done\n");
		return;
	}
	/* The first frame is flipped too, so that swaps and flips have the same numbers. */
	if (!retiring &&
	    drmModeSetCrtc(card, crtc, framebuffer_of(shown), 0, 0, &connector, 1, &mode))
		err(1, "setting the mode");
	if (drmModePageFlip(card, crtc, framebuffer_of(shown), DRM_MODE_PAGE_FLIP_EVENT, NULL))
		err(1, "flipping");
	flipping = true;
}
