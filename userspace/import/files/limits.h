/* SPDX-License-Identifier: GPL-2.0 */
/* The most that a file's wrappers and containers may hold. Documentation/limits.md lists these. */
#ifndef GP_FILE_LIMITS_H
#define GP_FILE_LIMITS_H

#define GP_MAX_WRAPPERS 4 /* one within another */
/* All wrappers together give at most GP_FREE_EXPANSION_BYTES, and this many for each byte read. */
#define GP_MAX_EXPANSION 500
#define GP_FREE_EXPANSION_BYTES (64 << 20)
#define GP_MAX_ARCHIVE_FILES 1024

#define GP_MAX_PREAMBLE_BYTES (64 << 20) /* text before the first event */

#define GP_MAX_PACKET_BYTES (64 << 20)
#define GP_MAX_BUNDLES (1 << 24)
#define GP_MAX_MERGE_BYTES (512 << 20) /* bundles whose times overlap, once unpacked */
#define GP_MAX_EVENT_FIELDS 64 /* later ones are passed over */
#define GP_MAX_PERFETTO_IDS (1 << 20) /* of clocks, queues, contexts, counters and layers */
#define GP_MAX_GAUGES 4096

#endif
