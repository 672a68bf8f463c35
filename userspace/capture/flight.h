/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_RECORD_FLIGHT_H
#define GP_RECORD_FLIGHT_H

#include "capture/options.h"
#include "capture/tracefs/tracing.h"
#include "capture/user.h"

/**
 * DOC: The flight recorder
 *
 * --keep-last holds the drained events in memory, in stretches of a fifth of the
 * time to keep. A file must stand alone, and its names and probes are in notes
 * that open a recording. So the caller opens each stretch with those notes, and a
 * file is a run of whole stretches.
 */
struct gp_flight;

/* Fails if the files cannot be written beside @output. @owner may be NULL. */
struct gp_flight *gp_flight_open(const struct gp_record_options *options, const char *output,
				 bool text, const struct gp_user *owner, GError **error);
void gp_flight_close(struct gp_flight *flight);

/* @batch is from gp_drain_take(). */
void gp_flight_add(struct gp_flight *flight, GPtrArray *batch);

/* If a stretch is due, begins it and returns true. Forgets the oldest, unless told to @hold. */
bool gp_flight_turn(struct gp_flight *flight, bool hold);

/* Starts to save the next numbered file, on a thread. No other may be under way. */
bool gp_flight_save(struct gp_flight *flight, const struct gp_tracing *tracing, bool last,
		    GError **error);
bool gp_flight_is_saving(struct gp_flight *flight);
/* Waits for that file, if there is one, and says how it went. */
bool gp_flight_wait(struct gp_flight *flight, GError **error);

#endif
