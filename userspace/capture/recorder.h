/* SPDX-License-Identifier: GPL-2.0 */
/* One recording, from setting the buffer up to putting tracing back. */
#ifndef GP_RECORD_RECORDER_H
#define GP_RECORD_RECORDER_H

#include "capture/options.h"

/* Returns the exit status, having printed any error. */
int gp_record(const struct gp_record_options *options);

/* Makes a file of the folder that an unfinished recording left. @output may be NULL. */
bool gp_recover(const char *dir, const char *output, GError **error);

#endif
