/* SPDX-License-Identifier: GPL-2.0 */
/* Helpers from the kernel's library that no vendor's module has made Android's GKI export. */
#ifndef GPUPROF_COMPAT_LIBRARY_H
#define GPUPROF_COMPAT_LIBRARY_H

#include <linux/limits.h>
#include <linux/math64.h>
#include <linux/seq_file.h>
#include <linux/string.h>

#ifdef GPUPROF_GKI

static inline void gpuprof_strscpy_pad(char *to, const char *from, size_t size)
{
	memset(to, 0, size);
	strscpy(to, from, size);
}

static inline void gpuprof_seq_pad(struct seq_file *m, char last)
{
	seq_printf(m, "%*s%c", (int)(max(m->pad_until, m->count) - m->count), "", last);
}

/* Gives up low bits where the product would overflow. */
static inline u64 gpuprof_mul_div(u64 value, u64 factor, u64 divisor)
{
	for (; fls64(value) + fls64(factor) > 64; divisor >>= 1)
		value >>= 1;
	return div64_u64(value * factor, divisor ?: 1);
}

#undef strscpy_pad
#undef mul_u64_u64_div_u64
#define strscpy_pad gpuprof_strscpy_pad
#define seq_pad gpuprof_seq_pad
#define mul_u64_u64_div_u64 gpuprof_mul_div

#endif

#endif
