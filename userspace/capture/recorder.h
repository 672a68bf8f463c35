/* SPDX-License-Identifier: GPL-2.0 */
/* One recording, from setting the buffer up to putting tracing back. */
#ifndef GP_RECORD_RECORDER_H
#define GP_RECORD_RECORDER_H

#include "capture/options.h"

/* Returns the exit status, having printed any error. */
int gp_record(const struct gp_record_options *options);

#endif
