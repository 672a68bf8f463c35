// SPDX-License-Identifier: GPL-2.0
#include "capture/uprobes/arguments.h"

#define MAX_REGISTERS 8

/* Registers have the names that the kernel's tracing gives them. */
static const struct convention {
	unsigned int machine;
	bool pushes_return_address;
	const char *registers[MAX_REGISTERS + 1];
	const char *stack;
} conventions[] = {
	{ EM_X86_64, true, { "di", "si", "dx", "cx", "r8", "r9" }, "sp" },
	{ EM_386, true, {}, "sp" },
	{ EM_AARCH64, false, { "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7" }, "sp" },
	{ EM_ARM, false, { "r0", "r1", "r2", "r3" }, "sp" },
	{ EM_RISCV, false, { "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7" }, "sp" },
};

char *gp_argument_location(const struct gp_binary *binary, unsigned int number, bool on_return)
{
	for (size_t i = 0; i < G_N_ELEMENTS(conventions); i++) {
		const struct convention *abi = &conventions[i];
		unsigned int registers = g_strv_length((char **)abi->registers), slot;

		if (abi->machine != binary->machine)
			continue;
		if (number <= registers)
			return on_return ? NULL :
					   g_strconcat("%", abi->registers[number - 1], NULL);
		slot = number - registers - 1 + (abi->pushes_return_address && !on_return);
		return g_strdup_printf("+%u(%%%s)", slot * binary->word_size, abi->stack);
	}
	return NULL;
}
