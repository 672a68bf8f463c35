// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "capture/samplers/dump.h"
#include "capture/samplers/markers.h"

/* Older kernels cut a marker at 1024 bytes. This leaves room for a line's first words. */
#define MAX_VALUES_BYTES 720

static bool write_line(int fd, GString *line)
{
	g_string_append_c(line, '\n');
	return write(fd, line->str, line->len) == (ssize_t)line->len;
}

/* A hexadecimal digit for each four offsets, the lowest offsets last. */
static void append_mask(GString *line, const bool *has)
{
	bool started = false;

	for (int i = GP_BLOCK_WORDS - 4; i >= 0; i -= 4) {
		unsigned int digit = has[i] | has[i + 1] << 1 | has[i + 2] << 2 | has[i + 3] << 3;

		started |= digit || !i;
		if (started)
			g_string_append_printf(line, "%x", digit);
	}
}

bool gp_markers_write_gpu(int fd, const struct gp_source *source, const GPtrArray *names)
{
	g_autoptr(GString) line = g_string_new("gpuprof: gpu");
	const struct gp_hardware *hardware = &source->hardware;
	bool ok;

	if (hardware->dev) {
		g_autofree char *dev = g_strdelimit(g_strndup(hardware->dev, 128), " \t\n", '_');

		g_string_append_printf(line, " dev=%s", dev);
	}
	if (hardware->name)
		g_string_append_printf(line, " name=%s", hardware->name);
	g_string_append_printf(line, " id=0x%x cores=%d core_mask=0x%" PRIx64, hardware->id,
			       __builtin_popcountll(hardware->core_mask), hardware->core_mask);
	g_string_append_printf(line, " l2_slices=%u bus_bytes=%u interface=%s",
			       gp_dump_l2_blocks(hardware), hardware->bus_bytes,
			       source->type->name);
	for (enum gp_block block = 0; block < GP_BLOCKS; block++) {
		if (!memchr(source->selection.has[block], true, GP_BLOCK_WORDS))
			continue;
		g_string_append_printf(line, " %s=0x", gp_block_name(block));
		append_mask(line, source->selection.has[block]);
	}
	ok = write_line(fd, line);

	for (size_t i = 0; ok && i < names->len; i++) {
		g_string_printf(line, "gpuprof: counter-name %.*s", MAX_VALUES_BYTES,
				(char *)names->pdata[i]);
		ok = write_line(fd, line);
	}
	return ok;
}

static void free_string(gpointer string)
{
	g_string_free(string, TRUE);
}

bool gp_markers_write_sample(int fd, const struct gp_sample *sample, uint64_t sequence)
{
	g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(free_string);
	g_autoptr(GString) line = g_string_new(NULL);
	GString *part = g_string_new(NULL);

	g_ptr_array_add(parts, part);
	gp_for_each_location(at) {
		uint64_t value = sample->values[at.block][at.offset];

		if (!value && !sample->counted.has[at.block][at.offset])
			continue;
		if (part->len > MAX_VALUES_BYTES) {
			part = g_string_new(NULL);
			g_ptr_array_add(parts, part);
		}
		g_string_append_printf(part, " %s:%u=%" PRIu64, gp_block_name(at.block), at.offset,
				       value);
	}

	for (unsigned int i = 0; i < parts->len; i++) {
		g_string_printf(line, "gpuprof: counters seq=%" PRIu64, sequence);
		if (parts->len > 1)
			g_string_append_printf(line, " part=%u parts=%u", i + 1, parts->len);
		if (sample->job)
			g_string_append_printf(line, " job=%s%u", gp_block_name(sample->job_block),
					       sample->job_core);
		g_string_append_printf(line, " span_ns=%" PRId64 " age_ns=%" PRId64 "%s",
				       sample->end_ns - sample->start_ns,
				       MAX(gp_source_now_ns() - sample->end_ns, 0),
				       ((GString *)parts->pdata[i])->str);
		if (!write_line(fd, line))
			return false;
	}
	return true;
}

bool gp_markers_write_loss(int fd, uint64_t sequence)
{
	g_autoptr(GString) line = g_string_new(NULL);

	g_string_printf(line, "gpuprof: counters seq=%" PRIu64 " dropped=1", sequence);
	return write_line(fd, line);
}
