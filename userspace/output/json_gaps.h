/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_OUTPUT_JSON_GAPS_H
#define GP_OUTPUT_JSON_GAPS_H

#include <jansson.h>

#include "analysis/report.h"

/* Every gap of the recording, inside the window or not. An open end becomes the recording's. */
json_t *gp_json_gaps(const struct gp_report *report);

/* "lost-events" and so on */
const char *gp_gap_reason_name(enum gp_gap_reason reason);

#endif
