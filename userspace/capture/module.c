// SPDX-License-Identifier: GPL-2.0
#include "capture/module.h"

#include <stdlib.h>

#include "capture/files.h"
#include "util/pairs.h"

#define ALL_WORK "any of its work"
#define ROCM_WORK "ROCm and HIP compute"
#define PUSH_BUFFER_WORK "work in push buffers, such as OpenGL's"

bool gp_backend_is_attached(const char *backend)
{
	const char *state = strchr(backend, ':');

	return state && g_str_has_prefix(state, ": attached");
}

bool gp_module_times_jobs(void)
{
	g_auto(GStrv) backends = gp_read_lines(GP_MODULE_DEBUGFS, "backends");

	/* These see no jobs. */
	for (char **backend = backends; *backend; backend++)
		if (gp_backend_is_attached(*backend) &&
		    !g_regex_match_simple("^(kms|devfreq|clocks|unseen|threads):", *backend,
					  G_REGEX_RAW, 0))
			return true;
	return !*backends;
}

bool gp_module_is_stopped(void)
{
	g_autofree char *enable = gp_read_file(GP_MODULE_DEBUGFS, "enable");

	return !g_strcmp0(enable, "0");
}

static void add(GArray *list, const char *dev, const char *what, int64_t tgid)
{
	struct gp_note_unseen unseen = { g_intern_string(dev), what, tgid };

	g_array_append_val(list, unseen);
}

const char *gp_unseen_text(const char *reason)
{
	static const char *const reasons[][2] = {
		{ "rocm", ROCM_WORK },
		{ "push_buffers", PUSH_BUFFER_WORK },
		{ "user_queues", "work in user-mode queues" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++)
		if (!g_strcmp0(reason, reasons[i][0]))
			return reasons[i][1];
	return ALL_WORK;
}

static void add_from_module(GArray *list, char *text)
{
	for (char *line; (line = strsep(&text, "\n"));) {
		g_autofree char *dev = gp_pairs_text(line, "dev");
		g_autofree char *reason = gp_pairs_text(line, "reason");

		if (dev)
			add(list, dev, gp_unseen_text(reason), 0);
	}
}

static void add_from_sysfs(GArray *list, const char *sysfs)
{
	/* Each driver's folder, and a file of its devices. vc4 only displays on a later Pi. */
	static const char *const drivers[][3] = {
		{ "pci/drivers/{radeon,nvidia}", "vendor", ALL_WORK },
		{ "pci/drivers/nouveau", "vendor", PUSH_BUFFER_WORK },
		{ "platform/drivers/vc4-drm", "drm/renderD*", ALL_WORK },
	};
	g_auto(GStrv) users = gp_glob("%s/class/kfd/kfd/proc/[0-9]*", sysfs);

	for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
		g_auto(GStrv)
			files = gp_glob("%s/bus/%s/*/%s", sysfs, drivers[i][0], drivers[i][1]);

		for (char **file = files; *file; file++) {
			g_auto(GStrv) parts = g_strsplit(*file + strlen(sysfs), "/", -1);

			add(list, parts[5], drivers[i][2], 0);
		}
	}
	for (char **user = users; *user; user++)
		add(list, NULL, ROCM_WORK, atoi(gp_basename(*user)));
}

GArray *gp_unseen_work(const char *sysfs, const char *debugfs)
{
	GArray *list = g_array_new(FALSE, FALSE, sizeof(struct gp_note_unseen));
	g_autofree char *text = debugfs ? gp_read_file(debugfs, "unseen") : NULL;

	if (text)
		add_from_module(list, text);
	else
		add_from_sysfs(list, sysfs);
	return list;
}
