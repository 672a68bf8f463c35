// SPDX-License-Identifier: GPL-2.0
/*
 * libtracecmd refuses a whole file whose table of CPUs names data past its end. In version 6 that
 * table is shortened here. In version 7 it follows the data, and so is the first thing to be lost:
 * a new one is made by walking the data. trace-cmd.dat.v6(5) and .v7(5) give the layouts.
 */
#include "import/files/dat_repair.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "timeline/limits.h"
#include "timeline/timeline.h"
#include "util/array.h"
#include "util/error.h"

#define VERSION_AT 10
#define ENDIAN_AT 12
#define PAGE_SIZE_AT 14
#define HEADER_BYTES 18
#define HEADING_BYTES 10 /* of "flyrecord" and "options  " */
#define OPTION_BYTES 6
#define SECTION_BYTES 16
#define COMPRESSED 1

enum {
	OPTION_DONE,
	OPTION_CPUSTAT = 2,
	OPTION_BUFFER,
	OPTION_TRACECLOCK,
	OPTION_CPUCOUNT = 8,
	OPTION_HEADER_INFO = 16,
	OPTION_CMDLINES = 21,
	OPTION_IGNORED = 0x7fff,
};

struct patch {
	uint64_t at, value;
	unsigned int bytes;
};

struct repair {
	const uint8_t *bytes;
	uint64_t size; /* less a tail of zeros */
	uint64_t page;
	bool big_endian;
	GArray *patches, *cut_cpus;

	/* Version 7 */
	GByteArray *options; /* to append */
	GArray *busy_cpus; /* uint16_t: those that have events, in the order of their data */
	uint64_t cpus;
	char clock[32];
};

static bool has(const struct repair *repair, uint64_t at, uint64_t bytes)
{
	return at <= repair->size && bytes <= repair->size - at;
}

static uint64_t get(const struct repair *repair, uint64_t at, unsigned int bytes)
{
	uint64_t value = 0;

	for (unsigned int i = 0; has(repair, at, bytes) && i < bytes; i++)
		value = value << 8 | repair->bytes[at + (repair->big_endian ? i : bytes - 1 - i)];
	return value;
}

static void put(const struct repair *repair, GByteArray *out, uint64_t value, unsigned int bytes)
{
	for (unsigned int i = 0; i < bytes; i++) {
		uint8_t byte = value >> 8 * (repair->big_endian ? bytes - 1 - i : i);

		g_byte_array_append(out, &byte, 1);
	}
}

static void patch(struct repair *repair, uint64_t at, uint64_t value, unsigned int bytes)
{
	g_array_append_vals(repair->patches, &(struct patch){ at, value, bytes }, 1);
}

static void note_cut(struct repair *repair, uint16_t cpu)
{
	g_array_append_val(repair->cut_cpus, cpu);
}

/* A crash can leave a file's last blocks unwritten. A sound file never ends in a page of zeros. */
static void drop_zeros(struct repair *repair)
{
	uint64_t end = repair->size;

	while (end && !repair->bytes[end - 1])
		end--;
	if (repair->size - end >= repair->page)
		repair->size = end;
}

static bool shorten_table(struct repair *repair, uint64_t at, uint64_t cpus)
{
	if (!has(repair, at, HEADING_BYTES + cpus * 16))
		return false;
	at += HEADING_BYTES;
	for (uint64_t cpu = 0; cpu < cpus; cpu++, at += 16) {
		uint64_t offset = get(repair, at, 8), size = get(repair, at + 8, 8);

		if (!size || has(repair, offset, size))
			continue;
		size = offset < repair->size ?
			       (repair->size - offset) / repair->page * repair->page :
			       0;
		patch(repair, at, size ? offset : 0, 8);
		patch(repair, at + 8, size, 8);
		note_cut(repair, cpu);
	}
	return true;
}

static uint64_t find_heading(const struct repair *repair, const char *heading, uint64_t before)
{
	const uint8_t *found = memmem(repair->bytes, before, heading, HEADING_BYTES);

	return found ? (uint64_t)(found - repair->bytes) : before;
}

static void repair_version_6(struct repair *repair)
{
	uint64_t table = find_heading(repair, "flyrecord", repair->size);
	uint64_t at = find_heading(repair, "options  ", table), cpus = get(repair, at - 4, 4);

	if (cpus > GP_MAX_BUFFERS || !shorten_table(repair, table, cpus))
		return;
	for (at += HEADING_BYTES; at < table && get(repair, at, 2);
	     at += OPTION_BYTES + get(repair, at + 2, 4)) {
		if (get(repair, at, 2) != OPTION_BUFFER ||
		    shorten_table(repair, get(repair, at + OPTION_BYTES, 8), cpus))
			continue;
		patch(repair, at, OPTION_IGNORED, 2);
		note_cut(repair, GP_NO_CPU);
	}
}

static void read_option(struct repair *repair, uint64_t id, uint64_t at, uint64_t size)
{
	g_autofree char *text = g_strndup((const char *)repair->bytes + at, MIN(size, 4096));
	const char *chosen = strchr(text, '[');
	uint16_t cpu;

	if (id == OPTION_CPUCOUNT) {
		repair->cpus = MIN(get(repair, at, 4), GP_MAX_BUFFERS);
	} else if (id == OPTION_TRACECLOCK && chosen) {
		g_strlcpy(repair->clock, chosen + 1, sizeof(repair->clock));
		*strchrnul(repair->clock, ']') = '\0';
	} else if (id == OPTION_CPUSTAT && g_str_has_prefix(text, "CPU: ") &&
		   !(strstr(text, "read events: 0\n") && strstr(text, "\nentries: 0\n"))) {
		cpu = g_ascii_strtoull(text + strlen("CPU: "), NULL, 10);
		g_array_append_val(repair->busy_cpus, cpu);
	}
}

/* Follows the chain of options from the pointer at @link. Returns the pointer that dangles, or 0. */
static uint64_t follow_options(struct repair *repair, uint64_t link)
{
	for (uint64_t at; (at = get(repair, link, 8));) {
		uint64_t size = get(repair, at + 8, 8), end = at + SECTION_BYTES + size,
			 last = link;

		if (!size || !has(repair, at + SECTION_BYTES, size))
			return link;
		if (get(repair, at + 2, 2) & COMPRESSED)
			return 0;
		for (at += SECTION_BYTES; at < end; at += OPTION_BYTES + size) {
			size = get(repair, at + 2, 4);
			if (!has(repair, at + OPTION_BYTES, size))
				return 0;
			if (get(repair, at, 2) == OPTION_DONE)
				link = at + OPTION_BYTES;
			read_option(repair, get(repair, at, 2), at + OPTION_BYTES, size);
		}
		if (link <= last)
			return 0;
	}
	return 0;
}

/* A CPU's data is a count of chunks, each with its two sizes. Returns the end of the whole ones. */
static uint64_t walk_chunks(struct repair *repair, uint64_t start, bool *cut)
{
	uint64_t count = get(repair, start, 4), at = start + 4, whole = 0;

	for (; whole < count && has(repair, at, 8) && has(repair, at + 8, get(repair, at, 4));
	     whole++)
		at += 8 + get(repair, at, 4);
	*cut = whole < count;
	if (*cut)
		patch(repair, start, whole, 4);
	return whole ? at : start;
}

/* Each page starts with its time, which goes back where the next CPU's pages begin. */
static uint64_t walk_pages(const struct repair *repair, uint64_t at, uint64_t end, bool *cut)
{
	for (uint64_t time = 0; at + repair->page <= end && get(repair, at, 8) >= time;
	     at += repair->page)
		time = get(repair, at, 8);
	*cut = at + repair->page > repair->size;
	return at;
}

static void add_option(struct repair *repair, unsigned int id, const GByteArray *body)
{
	put(repair, repair->options, id, 2);
	put(repair, repair->options, body->len, 4);
	g_byte_array_append(repair->options, body->data, body->len);
}

static void add_number_option(struct repair *repair, unsigned int id, uint64_t value,
			      unsigned int bytes)
{
	g_autoptr(GByteArray) body = g_byte_array_new();

	put(repair, body, value, bytes);
	add_option(repair, id, body);
}

static void add_buffer(struct repair *repair, uint64_t section, uint64_t end, unsigned int number)
{
	g_autoptr(GByteArray) body = g_byte_array_new(), table = g_byte_array_new();
	g_autofree char *name = number ? g_strdup_printf("%u", number) : g_strdup("");
	uint64_t at = section + SECTION_BYTES, count = 0, next = 0;
	bool cut = false;

	while (!cut && next < GP_MAX_BUFFERS) {
		uint64_t start = (at + repair->page - 1) / repair->page * repair->page;
		uint64_t cpu = count < repair->busy_cpus->len ?
				       g_array_index(repair->busy_cpus, uint16_t, count) :
				       0;

		if (start >= end)
			break;
		at = get(repair, section + 2, 2) & COMPRESSED ?
			     walk_chunks(repair, start, &cut) :
			     walk_pages(repair, start, end, &cut);
		if (at == start)
			break;
		next = MAX(cpu, next) + 1;
		put(repair, table, next - 1, 4);
		put(repair, table, start, 8);
		put(repair, table, at - start, 8);
		count++;
	}
	repair->cpus = MAX(repair->cpus, next);
	for (uint64_t cpu = next - (cut && next); end == repair->size && cpu < repair->cpus; cpu++)
		note_cut(repair, cpu);

	put(repair, body, section, 8);
	g_byte_array_append(body, (uint8_t *)name, strlen(name) + 1);
	g_byte_array_append(body, (uint8_t *)repair->clock, strlen(repair->clock) + 1);
	put(repair, body, repair->page, 4);
	put(repair, body, count, 4);
	g_byte_array_append(body, table->data, table->len);
	add_option(repair, OPTION_BUFFER, body);
}

static void repair_version_7(struct repair *repair)
{
	uint64_t at = HEADER_BYTES, link;
	unsigned int buffers = 0;

	/* The compression's name and version come before the first pointer. */
	for (int i = 0; i < 2 && at < repair->size; i++)
		at += strnlen((const char *)repair->bytes + at, repair->size - at) + 1;
	link = follow_options(repair, at);
	if (!link)
		return;

	for (at += 8; has(repair, at, SECTION_BYTES);) {
		uint64_t id = get(repair, at, 2), size = get(repair, at + 8, 8);
		bool whole = size && has(repair, at + SECTION_BYTES, size);
		uint64_t end = whole ? at + SECTION_BYTES + size : repair->size;

		if (id == OPTION_BUFFER && buffers < GP_MAX_BUFFERS)
			add_buffer(repair, at, end, buffers++);
		else if (whole && id >= OPTION_HEADER_INFO && id <= OPTION_CMDLINES)
			add_number_option(repair, id, at, 8);
		at = end;
	}
	if (!buffers)
		return;
	/* Whether more instances followed is not known. */
	if (!repair->cut_cpus->len || buffers > 1)
		note_cut(repair, GP_NO_CPU);
	add_number_option(repair, OPTION_CPUCOUNT, repair->cpus, 4);
	add_number_option(repair, OPTION_DONE, 0, 8);
	patch(repair, link, repair->size, 8);
	patch(repair, repair->size, OPTION_DONE, 8);
	patch(repair, repair->size + 8, repair->options->len, 8);
}

static int write_copy(const struct repair *repair, int from, GError **error)
{
	g_autofree char *path = NULL;
	int fd = g_file_open_tmp("gpuprof-XXXXXX", &path, error);
	off_t done = 0;
	bool ok = true;

	if (fd < 0)
		return -1;
	unlink(path);
	while (ok && (uint64_t)done < repair->size)
		ok = sendfile(fd, from, &done, MIN(repair->size - done, 1U << 30)) > 0;
	gp_array_for_each(const struct patch, change, repair->patches) {
		g_autoptr(GByteArray) bytes = g_byte_array_new();

		put(repair, bytes, change->value, change->bytes);
		ok = ok && pwrite(fd, bytes->data, bytes->len, change->at) == (ssize_t)bytes->len;
	}
	if (ok && repair->options->len)
		ok = pwrite(fd, repair->options->data, repair->options->len,
			    repair->size + SECTION_BYTES) == (ssize_t)repair->options->len;
	if (ok && !lseek(fd, 0, SEEK_SET))
		return fd;
	gp_fail(error, "it is cut short, and a mended copy cannot be kept in %s: %s; set TMPDIR",
		g_get_tmp_dir(), g_strerror(errno));
	close(fd);
	return -1;
}

int gp_dat_repair(int fd, uint64_t size, GArray *cut_cpus, GError **error)
{
	g_autoptr(GArray) patches = g_array_new(FALSE, FALSE, sizeof(struct patch));
	g_autoptr(GArray) busy_cpus = g_array_new(FALSE, FALSE, sizeof(uint16_t));
	g_autoptr(GByteArray) options = g_byte_array_new();
	struct repair repair = { .size = size,
				 .patches = patches,
				 .cut_cpus = cut_cpus,
				 .options = options,
				 .busy_cpus = busy_cpus,
				 .clock = "local" };
	int copy = -1;

	if (size < HEADER_BYTES)
		return -1;
	repair.bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (repair.bytes == MAP_FAILED) {
		gp_fail(error, "there is not enough memory to map it: %s", g_strerror(errno));
		return -1;
	}
	repair.big_endian = repair.bytes[ENDIAN_AT];
	repair.page = MAX(get(&repair, PAGE_SIZE_AT, 4), 1024);
	drop_zeros(&repair);
	if (repair.bytes[VERSION_AT] == '7')
		repair_version_7(&repair);
	else
		repair_version_6(&repair);
	if (cut_cpus->len)
		copy = write_copy(&repair, fd, error);
	munmap((void *)repair.bytes, size);
	return copy;
}
