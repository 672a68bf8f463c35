/* SPDX-License-Identifier: GPL-2.0 */
/* Like with like: finds the one program that every trial of a comparison has. */
#ifndef GP_ANALYSIS_ALIKE_H
#define GP_ANALYSIS_ALIKE_H

#include "analysis/compare/headline.h"

/* Sets each of @trials' streams to that program's, or fails and names what each one has. */
bool gp_choose_alike(const GPtrArray *trials, GError **error);

/* "swap of glmark2", or "ffmpeg, with no frames" */
char *gp_trial_subject(const struct gp_trial *trial);

#endif
