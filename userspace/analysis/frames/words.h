/* SPDX-License-Identifier: GPL-2.0 */
/* Causes in words, for the sentences on frames and on streams. */
#ifndef GP_ANALYSIS_WORDS_H
#define GP_ANALYSIS_WORDS_H

#include "analysis/report.h"

/* Appends "waited 151 ms for the GPU, behind gpu-rival (189)", for the subject "it". */
void gp_append_cause(GString *text, enum gp_cause cause, struct gp_culprit culprit, double ns);

/* Appends "gpu-rival (189)". */
void gp_append_culprit(GString *text, struct gp_culprit culprit);

/* Appends milliseconds to two or three digits, with no unit. */
void gp_append_ms(GString *text, double ns);

#endif
