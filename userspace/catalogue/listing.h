/* SPDX-License-Identifier: GPL-2.0 */
/* The catalogue, printed. A NULL @gpu stands for all of them. */
#ifndef GP_COUNTERS_LISTING_H
#define GP_COUNTERS_LISTING_H

#include <stdio.h>

#include "catalogue/catalogue.h"

/* A line for each thing of that kind, with no heading. */
void gp_listing_print(FILE *out, const struct gp_catalogue *catalogue, const struct gp_gpu *gpu,
		      enum gp_kind kind);

bool gp_listing_explain(FILE *out, const struct gp_catalogue *catalogue, const struct gp_gpu *gpu,
			char **names, GError **error);

#endif
