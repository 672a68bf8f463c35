/* SPDX-License-Identifier: GPL-2.0 */
/* Finds functions in a program or library, as the file offsets that uprobes take. */
#ifndef GP_RECORD_BINARY_H
#define GP_RECORD_BINARY_H

#include <gelf.h>
#include <glib.h>
#include <stdbool.h>

struct gp_binary {
	Elf *elf;
	char *path;
	int fd;
	unsigned int machine; /* EM_* */
	unsigned int word_size;
};

/* NULL unless @path is a regular ELF file. */
struct gp_binary *gp_binary_open(const char *path);
void gp_binary_close(struct gp_binary *binary);

static inline void gp_binary_clear(struct gp_binary **binary)
{
	if (*binary)
		gp_binary_close(*binary);
}

/* For a pointer that closes its binary when it goes out of scope. */
#define gp_autoclose __attribute__((cleanup(gp_binary_clear)))

/* 0 if it does not define that function. On Arm, a Thumb function's offset is odd. */
uint64_t gp_binary_find(struct gp_binary *binary, const char *symbol);

/* Whether its unwind table lists a function, even one with no name, that starts at @offset. */
bool gp_binary_starts_function(struct gp_binary *binary, uint64_t offset);

/* Its RUNPATH or RPATH, as written; NULL if it has none. */
const char *gp_binary_runpath(struct gp_binary *binary);

#endif
