/* SPDX-License-Identifier: GPL-2.0 */
/* What the fuzzers of the sources share. */
#ifndef GP_TEST_FUZZ_READER_H
#define GP_TEST_FUZZ_READER_H

#include "import/files/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Opens a file in memory that holds @data, which must not be empty. */
void fuzz_open(struct gp_input *input, const uint8_t *data, size_t size);

/* Aborts unless there is either an error or a sound timeline, reports on that, and frees both. */
void fuzz_report(struct gp_timeline *timeline, GError *error);

#endif
