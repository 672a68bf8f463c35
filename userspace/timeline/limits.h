/* SPDX-License-Identifier: GPL-2.0 */
/* The most that an input may hold. Documentation/limits.md lists these. */
#ifndef GP_LIMITS_H
#define GP_LIMITS_H

#define GP_MAX_LINE_BYTES 65536
#define GP_MAX_NAME_BYTES 255
#define GP_MAX_EVENT_TYPES 16384
#define GP_MAX_BUFFERS 8192 /* CPUs times instances */
#define GP_MAX_DEVICES 64
#define GP_MAX_ENGINES 256
#define GP_MAX_THREADS 262144
#define GP_MAX_STREAMS 4096
#define GP_MAX_LABELS 4194304
#define GP_MAX_JOBS_IN_FLIGHT 1048576
#define GP_MAX_ROWS 80000000 /* in any one table: a GArray's bytes stay under 4 GiB */
#define GP_MAX_RUN_CYCLES ((1ULL << 40) - 1)
#define GP_MAX_MEDIA_BYTES (1 << 30)

/* These keep sums and differences of times within 63 bits. */
#define GP_MAX_TIME_NS 4000000000000000000LL
#define GP_MAX_SPAN_NS 1000000000000000LL

#endif
