// SPDX-License-Identifier: GPL-2.0
#include <glib.h>
#include <string.h>

#include "util/block.h"

static const struct {
	const char *title;
	const char *names[8];
} blocks[GP_BLOCKS] = {
	[GP_BLOCK_FE] = { "front end", { "fe", "jm", "cshw", "frontend", "jobmanager" } },
	[GP_BLOCK_TILER] = { "tiler", { "tiler" } },
	[GP_BLOCK_L2] = { "L2 cache and MMU", { "l2", "mmu", "memory", "memsys", "memorysystem" } },
	[GP_BLOCK_CORE] = { "shader core", { "core", "shader", "sc", "shadercore" } },
	[GP_BLOCK_GP] = { "geometry processor", { "gp", "vp" } },
	[GP_BLOCK_PP] = { "pixel processor", { "pp", "fp" } },
};

const char *gp_block_name(enum gp_block block)
{
	return blocks[block].names[0];
}

const char *gp_block_title(enum gp_block block)
{
	return blocks[block].title;
}

/* Whether the first @length bytes of @text spell @name, whatever their case and spacing. */
static bool spells(const char *text, size_t length, const char *name)
{
	for (size_t i = 0; i < length; i++)
		if (!strchr(" \t-_", text[i]) && g_ascii_tolower(text[i]) != *name++)
			return false;
	return !*name;
}

static bool find_block(const char *text, size_t length, enum gp_block *block)
{
	for (*block = 0; *block < GP_BLOCKS; (*block)++)
		for (const char *const *name = blocks[*block].names; *name; name++)
			if (spells(text, length, *name))
				return true;
	return false;
}

bool gp_block_parse(const char *text, enum gp_block *block)
{
	return find_block(text, strlen(text), block);
}

bool gp_location_parse(const char *text, struct gp_location *at)
{
	const char *number = strrchr(text, ':') ?: strrchr(text, '_');
	guint64 offset;
	bool hex;

	if (!number || !find_block(text, number - text, &at->block))
		return false;
	number += 1 + strspn(number + 1, " \t");
	hex = !g_ascii_strncasecmp(number, "0x", 2);
	if (!g_ascii_string_to_unsigned(number + (hex ? 2 : 0), hex ? 16 : 10,
					gp_block_is_utgard(at->block) ? 0 : GP_BLOCK_HEADER_WORDS,
					GP_BLOCK_WORDS - 1, &offset, NULL))
		return false;
	at->offset = offset;
	return true;
}
