// SPDX-License-Identifier: GPL-2.0
#include "capture/uprobes/binary.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* .eh_frame_hdr as linkers write it: version 1, then 32-bit numbers throughout. */
static const unsigned char unwind_header[] = { 1, 0x1b, 0x03, 0x3b };
#define UNWIND_TABLE_OFFSET 12
#define UNWIND_ROW_SIZE 8

struct gp_binary *gp_binary_open(const char *path)
{
	struct gp_binary *binary;
	GElf_Ehdr header;

	if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return NULL;
	elf_version(EV_CURRENT);
	binary = g_new0(struct gp_binary, 1);
	binary->path = g_strdup(path);
	binary->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	binary->elf = elf_begin(binary->fd, ELF_C_READ, NULL);
	if (!gelf_getehdr(binary->elf, &header)) {
		gp_binary_close(binary);
		return NULL;
	}
	binary->machine = header.e_machine;
	binary->word_size = gelf_getclass(binary->elf) == ELFCLASS64 ? 8 : 4;
	return binary;
}

void gp_binary_close(struct gp_binary *binary)
{
	elf_end(binary->elf);
	if (binary->fd >= 0)
		close(binary->fd);
	g_free(binary->path);
	g_free(binary);
}

/* 0 unless @address is code. */
static uint64_t file_offset(struct gp_binary *binary, uint64_t address)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
		    address - segment.p_vaddr < segment.p_filesz)
			return address - segment.p_vaddr + segment.p_offset;
	return 0;
}

uint64_t gp_binary_find(struct gp_binary *binary, const char *symbol)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	GElf_Sym entry;

	while ((section = elf_nextscn(binary->elf, section))) {
		Elf_Data *data;

		if (!gelf_getshdr(section, &header) ||
		    (header.sh_type != SHT_DYNSYM && header.sh_type != SHT_SYMTAB))
			continue;
		data = elf_getdata(section, NULL);
		for (int i = 0; gelf_getsym(data, i, &entry); i++)
			if (GELF_ST_TYPE(entry.st_info) == STT_FUNC &&
			    entry.st_shndx != SHN_UNDEF &&
			    !g_strcmp0(elf_strptr(binary->elf, header.sh_link, entry.st_name),
				       symbol))
				return file_offset(binary, entry.st_value);
	}
	return 0;
}

bool gp_binary_starts_function(struct gp_binary *binary, uint64_t offset)
{
	GElf_Phdr segment;

	for (int i = 0; offset && gelf_getphdr(binary->elf, i, &segment); i++) {
		Elf_Data *data;

		if (segment.p_type != PT_GNU_EH_FRAME)
			continue;
		data = elf_getdata_rawchunk(binary->elf, segment.p_offset, segment.p_filesz,
					    ELF_T_BYTE);
		if (!data || data->d_size < UNWIND_TABLE_OFFSET ||
		    memcmp(data->d_buf, unwind_header, sizeof(unwind_header)))
			return false;
		for (size_t at = UNWIND_TABLE_OFFSET; at + UNWIND_ROW_SIZE <= data->d_size;
		     at += UNWIND_ROW_SIZE) {
			int32_t start;

			memcpy(&start, (char *)data->d_buf + at, sizeof(start));
			if (file_offset(binary, segment.p_vaddr + start) == offset)
				return true;
		}
	}
	return false;
}

const char *gp_binary_runpath(struct gp_binary *binary)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	GElf_Dyn entry;

	while ((section = elf_nextscn(binary->elf, section))) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNAMIC)
			continue;
		for (int i = 0; gelf_getdyn(elf_getdata(section, NULL), i, &entry); i++)
			if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH)
				return elf_strptr(binary->elf, header.sh_link, entry.d_un.d_val);
	}
	return NULL;
}
