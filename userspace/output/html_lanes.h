/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_OUTPUT_HTML_LANES_H
#define GP_OUTPUT_HTML_LANES_H

#include "output/pictures.h"

/*
 * What the page's timeline draws: the Lanes type of page/types.js. About @max_rows runs are kept,
 * and frames and clock steps in proportion; past that, neighbours are merged.
 */
json_t *gp_html_lanes(const struct gp_report *report, size_t max_rows);

#endif
