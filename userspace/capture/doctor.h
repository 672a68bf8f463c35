/* SPDX-License-Identifier: GPL-2.0 */
/* Says what this machine can measure, and what to change for the rest. */
#ifndef GP_RECORD_DOCTOR_H
#define GP_RECORD_DOCTOR_H

#include "capture/options.h"

/* Prints the findings. Returns whether GPU jobs can be recorded at all. */
bool gp_doctor(const struct gp_record_options *options);

/* Before a recording: says what it will lack. @root is a tracefs folder. */
void gp_doctor_warn(const char *root, bool use_module);

#endif
