// SPDX-License-Identifier: GPL-2.0
#include <glib.h>
#include <string.h>

#include "analysis/names.h"

static const struct gp_engine_kind kinds[] = {
	{ "rcs", "render", .intel = true },
	{ "bcs", "copy", .intel = true },
	{ "vcs", "video", .ends_frames = true, .intel = true },
	{ "vecs", "video enhance", .intel = true },
	{ "ccs", "compute", .intel = true },
	{ "js0", "fragment", .ends_frames = true },
	{ "js1", "vertex, tiler, compute" },
	{ "js2", "compute" },
	{ "gp", "vertex, tiler" },
	{ "pp", "fragment", .ends_frames = true },
	{ "gfx", "graphics" },
	{ "sdma", "copy" },
	{ "uvd", "video", .ends_frames = true },
	{ "vce", "video", .ends_frames = true },
	{ "vcn", "video", .ends_frames = true },
	{ "vebox", "video enhance" },
	{ "blt", "copy" },
	{ "video", NULL, .ends_frames = true },
	{ "fragment", NULL, .ends_frames = true },
};

/* i915 calls a virtual engine v<class>x<width>. */
static const char *class_of(const char *name)
{
	static const char *const classes[] = { "rcs", "vcs", "vecs", "bcs", "other", "ccs" };

	if (name[0] == 'v' && name[1] >= '0' && name[1] < '0' + (int)G_N_ELEMENTS(classes) &&
	    name[2] == 'x')
		return classes[name[1] - '0'];
	return name;
}

const struct gp_engine_kind *gp_engine_kind(const char *name)
{
	static const struct gp_engine_kind unknown;

	name = class_of(name);
	for (const struct gp_engine_kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds);
	     kind++) {
		if (g_str_has_prefix(name, kind->name) &&
		    !g_ascii_isalpha(name[strlen(kind->name)]))
			return kind;
	}
	return &unknown;
}

bool gp_engine_is_instance(const char *name, const char *class_name)
{
	class_name = class_of(class_name);
	return g_str_has_prefix(name, class_name) && g_ascii_isdigit(name[strlen(class_name)]);
}
