// SPDX-License-Identifier: GPL-2.0
/* A VA driver for the real libva. Each picture is one job on the sched fixture. */
/* build: -shared -fPIC */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#include <va/va_backend.h>

#define FIRST_CONFIG 0x100
#define FIRST_CONTEXT 0x200
#define MAX_OBJECTS 32

static int gpu, config_engines[MAX_OBJECTS], context_engines[MAX_OBJECTS];

static VAStatus succeed(void)
{
	return VA_STATUS_SUCCESS;
}

static VAStatus create_config(VADriverContextP driver, VAProfile profile, VAEntrypoint entrypoint,
			      VAConfigAttrib *attributes, int count, VAConfigID *id)
{
	static int made;

	if (entrypoint == VAEntrypointEncPicture)
		return VA_STATUS_ERROR_UNSUPPORTED_ENTRYPOINT;
	config_engines[made] = entrypoint == VAEntrypointVLD	   ? 0 :
			       entrypoint == VAEntrypointVideoProc ? 1 :
								     2;
	*id = FIRST_CONFIG + made++;
	return VA_STATUS_SUCCESS;
}

static VAStatus create_context(VADriverContextP driver, VAConfigID config, int width, int height,
			       int flags, VASurfaceID *targets, int count, VAContextID *id)
{
	static int made;

	context_engines[made] = config_engines[config - FIRST_CONFIG];
	*id = FIRST_CONTEXT + made++;
	return VA_STATUS_SUCCESS;
}

static VAStatus end_picture(VADriverContextP driver, VAContextID context)
{
	int engine = context_engines[context - FIRST_CONTEXT];

	dprintf(gpu, "job 0 %d %d\n", engine, 1000 * (engine + 1));
	return VA_STATUS_SUCCESS;
}

static VAStatus sync_surface(VADriverContextP driver, VASurfaceID surface)
{
	dprintf(gpu, "wait\n");
	return VA_STATUS_SUCCESS;
}

VAStatus __vaDriverInit_1_0(VADriverContextP driver)
{
	void **entries = (void **)driver->vtable;

	for (size_t i = 0; i < sizeof(*driver->vtable) / sizeof(*entries); i++)
		entries[i] = succeed;
	driver->vtable->vaCreateConfig = create_config;
	driver->vtable->vaCreateContext = create_context;
	driver->vtable->vaEndPicture = end_picture;
	driver->vtable->vaSyncSurface = sync_surface;
	driver->max_profiles = 1;
	driver->max_entrypoints = 1;
	driver->max_attributes = 1;
	driver->max_image_formats = 1;
	driver->max_subpic_formats = 1;
	driver->max_display_attributes = 1;
	driver->str_vendor = "stub";
	gpu = open("/dev/gpuprof_fx", O_WRONLY);
	return gpu < 0 ? VA_STATUS_ERROR_OPERATION_FAILED : VA_STATUS_SUCCESS;
}
