// SPDX-License-Identifier: GPL-2.0
/*
 * A Vulkan program asks once for its driver's or layer's vkQueuePresentKHR, and
 * then calls it past the loader. The loader keeps the same address in a table for
 * each device. Its structs are private and change, but they can be recognised: an
 * instance and a device's table have magic numbers, and the struct for a driver,
 * which leads from the one to the other, has its instance as its second word.
 */
#include "capture/uprobes/dispatch.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "util/array.h"

#define INSTANCE_MAGIC UINT64_C(0x10aded010110aded)
#define DEVICE_MAGIC UINT64_C(0x10aded040410aded)

/* How much of a struct, and of a library's data, is searched for pointers. */
#define STRUCT_BYTES 16384
#define DATA_BYTES (1 << 20)
#define MAX_STRUCTS 64
#define MAX_NAME 64

/* A table starts with Vulkan 1.0's 120 functions. The swapchain's come soon after the core's. */
#define MIN_SLOT 120
#define MAX_SLOT 512
#define TRAMPOLINE_BYTES 128
#define ARM64_LDR 0xf9400000
#define ARM64_LDR_MASK 0xffc00000

struct memory {
	int fd;
	const GArray *mappings;
	unsigned int word_size;
};

static int open_memory(pid_t pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/mem", pid);

	return open(path, O_RDONLY | O_CLOEXEC);
}

static char *text_at(int fd, uint64_t address)
{
	char text[MAX_NAME];
	ssize_t size = pread(fd, text, sizeof(text), (off_t)address);

	return size > 0 ? g_strndup(text, size) : NULL;
}

char *gp_dispatch_text(pid_t pid, uint64_t address)
{
	int fd = open_memory(pid);
	char *text = text_at(fd, address);

	if (fd >= 0)
		close(fd);
	return text;
}

static uint64_t word_in(const struct memory *memory, const char *bytes, size_t index)
{
	uint32_t narrow;
	uint64_t wide;

	if (memory->word_size == sizeof(wide))
		return *(uint64_t *)memcpy(&wide, bytes + index * sizeof(wide), sizeof(wide));
	return *(uint32_t *)memcpy(&narrow, bytes + index * sizeof(narrow), sizeof(narrow));
}

static GArray *read_words(const struct memory *memory, uint64_t address, size_t size)
{
	GArray *words = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	g_autofree char *bytes = g_malloc(size);
	ssize_t got = pread(memory->fd, bytes, size, (off_t)address);

	for (ssize_t i = 0; i < got / (ssize_t)memory->word_size; i++) {
		uint64_t word = word_in(memory, bytes, i);

		g_array_append_val(words, word);
	}
	return words;
}

/* The words of the library's data: its mappings that are not code, and the .bss behind them. */
static GArray *read_data(const struct memory *memory, const struct gp_mapping *library)
{
	const struct gp_mapping *end = &g_array_index(memory->mappings, struct gp_mapping, 0) +
				       memory->mappings->len;
	GArray *words = g_array_new(FALSE, FALSE, sizeof(uint64_t));

	for (const struct gp_mapping *next = library + 1; next < end; next++) {
		g_autoptr(GArray) more = NULL;

		if (next->name && !g_str_equal(next->name, library->name))
			break;
		more = read_words(memory, next->start,
				  MIN(next->end - next->start,
				      next->name ? DATA_BYTES : STRUCT_BYTES));
		g_array_append_vals(words, more->data, more->len);
		if (!next->name)
			break;
	}
	return words;
}

/* Whether the exported function @symbol, which jumps through a device's table, uses @slot. */
static bool uses_slot(struct gp_binary *loader, const char *code, uint32_t slot)
{
	for (size_t i = 0; i + sizeof(uint32_t) <= TRAMPOLINE_BYTES; i++) {
		uint32_t bits;

		memcpy(&bits, code + i, sizeof(bits));
		if (loader->machine == EM_AARCH64 ?
			    !(i % 4) && (bits & ARM64_LDR_MASK) == ARM64_LDR &&
				    (bits >> 10 & 0xfff) == slot :
			    bits == slot * loader->word_size)
			return true;
	}
	return false;
}

/* These three have slots in a row. Their place depends on the loader's version. 0 if unknown. */
static uint32_t present_slot(struct gp_binary *loader)
{
	static const char *const symbols[] = { "vkQueuePresentKHR", "vkAcquireNextImageKHR",
					       "vkGetSwapchainImagesKHR" };
	char code[G_N_ELEMENTS(symbols)][TRAMPOLINE_BYTES];

	for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
		if (pread(loader->fd, code[i], TRAMPOLINE_BYTES,
			  (off_t)gp_binary_find(loader, symbols[i])) != TRAMPOLINE_BYTES)
			return 0;
	/* From the top: the bytes read for one function may run on into the next. */
	for (uint32_t slot = MAX_SLOT; slot > MIN_SLOT; slot--)
		if (uses_slot(loader, code[0], slot) && uses_slot(loader, code[1], slot - 1) &&
		    uses_slot(loader, code[2], slot - 2))
			return slot;
	return 0;
}

static bool has(const GArray *words, uint64_t word)
{
	gp_array_for_each(const uint64_t, other, words)
		if (*other == word)
			return true;
	return false;
}

/* Adds to @structs those of the loader's that @words point to, and to @tables the devices. */
static void follow(const struct memory *memory, const GArray *words, GArray *structs,
		   GArray *tables)
{
	gp_array_for_each(const uint64_t, word, words) {
		const struct gp_mapping *target = gp_mapping_at(memory->mappings, *word);
		uint64_t first, second;
		char head[16];

		/* Only the heap: reading a GPU's memory could disturb it. */
		if (!target || target->name || structs->len == MAX_STRUCTS || has(structs, *word) ||
		    pread(memory->fd, head, sizeof(head), (off_t)*word) != sizeof(head))
			continue;
		memcpy(&first, head, sizeof(first));
		memcpy(&second, head + memory->word_size, sizeof(second));
		if (first == DEVICE_MAGIC)
			g_array_append_val(tables, *word);
		if (first == DEVICE_MAGIC || second == INSTANCE_MAGIC ||
		    (has(structs, word_in(memory, head, 1)) &&
		     !has(tables, word_in(memory, head, 1))))
			g_array_append_val(structs, *word);
	}
}

static bool open_library(struct memory *memory, struct gp_binary **binary, pid_t pid,
			 const struct gp_mapping *mapping)
{
	g_autofree char *path = gp_mapping_path(pid, mapping);

	*binary = gp_binary_open(path);
	memory->word_size = *binary ? (*binary)->word_size : 0;
	memory->fd = *binary ? open_memory(pid) : -1;
	return memory->fd >= 0;
}

GArray *gp_dispatch_presents(pid_t pid, const GArray *mappings, const struct gp_mapping *loader)
{
	g_autoptr(GArray) structs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	g_autoptr(GArray) tables = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	GArray *found = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	gp_autoclose struct gp_binary *binary = NULL;
	struct memory memory = { .mappings = mappings };
	uint32_t slot;

	if (!open_library(&memory, &binary, pid, loader))
		return found;
	slot = present_slot(binary);
	for (guint i = 0; slot && i <= structs->len; i++) {
		g_autoptr(GArray)
			words = i ? read_words(&memory, g_array_index(structs, uint64_t, i - 1),
					       STRUCT_BYTES) :
				    read_data(&memory, loader);

		follow(&memory, words, structs, tables);
	}
	gp_array_for_each(const uint64_t, table, tables) {
		g_autoptr(GArray)
			entry = read_words(&memory, *table + (uint64_t)slot * memory.word_size,
					   memory.word_size);

		g_array_append_vals(found, entry->data, entry->len);
	}
	close(memory.fd);
	return found;
}

GArray *gp_dispatch_named(pid_t pid, const GArray *mappings, const struct gp_mapping *library,
			  const char *name)
{
	GArray *found = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	gp_autoclose struct gp_binary *binary = NULL;
	struct memory memory = { .mappings = mappings };
	g_autoptr(GArray) data = NULL;

	if (!open_library(&memory, &binary, pid, library))
		return found;
	data = read_data(&memory, library);
	for (guint i = 0; i + 1 < data->len; i++) {
		const uint64_t *pair = &g_array_index(data, uint64_t, i);
		const struct gp_mapping *strings;
		g_autofree char *text = NULL;

		if (!gp_mapping_holds(library, pair[1]))
			continue;
		strings = gp_mapping_at(mappings, pair[0]);
		if (strings && !g_strcmp0(strings->name, library->name))
			text = text_at(memory.fd, pair[0]);
		if (!g_strcmp0(text, name))
			g_array_append_val(found, pair[1]);
	}
	close(memory.fd);
	return found;
}
