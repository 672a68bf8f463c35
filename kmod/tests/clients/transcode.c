// SPDX-License-Identifier: GPL-2.0
/*
 * transcode FRAMES: on one thread, decode each frame, process every second and
 * encode every third. It also queues a job per frame outside libva.
 */
/* build: -lva -lva-drm */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <va/va_drm.h>

static VADisplay display;

static void must(VAStatus status)
{
	if (status)
		errx(1, "%s", vaErrorStr(status));
}

static VAContextID make_context(VAEntrypoint entrypoint)
{
	VAContextID context;
	VAConfigID config;

	must(vaCreateConfig(display, VAProfileH264Main, entrypoint, NULL, 0, &config));
	must(vaCreateContext(display, config, 64, 64, 0, NULL, 0, &context));
	return context;
}

static void picture(VAContextID context)
{
	must(vaBeginPicture(display, context, 1));
	must(vaEndPicture(display, context));
}

int main(int argc, char **argv)
{
	int gpu = open("/dev/gpuprof_fx", O_WRONLY), major, minor;
	VAContextID decode, process, encode;
	VAConfigID trial;

	display = vaGetDisplayDRM(open("/dev/dri/renderD128", O_RDWR));
	must(vaInitialize(display, &major, &minor));

	/* Real programs try configs that fail, or that they never use. */
	vaCreateConfig(display, VAProfileJPEGBaseline, VAEntrypointEncPicture, NULL, 0, &trial);
	must(vaCreateConfig(display, VAProfileNone, VAEntrypointVideoProc, NULL, 0, &trial));
	must(vaDestroyConfig(display, trial));
	encode = make_context(VAEntrypointEncSliceLP);
	decode = make_context(VAEntrypointVLD);
	process = make_context(VAEntrypointVideoProc);

	for (int i = 0; i < atoi(argv[1]); i++) {
		dprintf(gpu, "job 1 0 100\n");
		picture(decode);
		if (i % 2 == 0)
			picture(process);
		if (i % 3 == 0)
			picture(encode);
		must(vaSyncSurface(display, 1));
	}
	return 0;
}
