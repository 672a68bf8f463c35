/* SPDX-License-Identifier: GPL-2.0 */
/* Finds frames in the ends of a program's jobs, where it has no marks. */
#ifndef GP_ANALYSIS_REPEATS_H
#define GP_ANALYSIS_REPEATS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* If the sorted times clearly repeat, keeps the last of each period. Else returns false. */
bool gp_keep_repeating(int64_t *ends_ns, size_t *count);

#endif
