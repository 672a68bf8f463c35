/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_RECORD_CENSUS_H
#define GP_RECORD_CENSUS_H

#include "capture/tracefs/tracing.h"

/*
 * Writes a "process" note for each process that runs now, with its threads. A
 * line that is in the set @written is left out, and the others are added to it.
 */
void gp_census_write(struct gp_tracing *tracing, GHashTable *written);

#endif
