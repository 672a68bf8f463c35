/* SPDX-License-Identifier: GPL-2.0 */
/* A recording as analysis sees it. All times are nanoseconds on the trace's clock. */
#ifndef GP_TIMELINE_H
#define GP_TIMELINE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/flags.h"

struct gp_device {
	char *name;
	uint64_t unmatched; /* completions of jobs whose hand-over was not seen */
	uint64_t unfinished; /* jobs still in flight when the recording ended */
	uint64_t lost; /* jobs overtaken or dropped */
};

struct gp_engine {
	char *name;
	uint16_t device;
	uint16_t width; /* 0 if unknown */
};

/* One per thread that queued a job or made a mark. */
struct gp_task {
	int32_t tgid; /* or a GPUPROF_TGID_* value */
	int32_t pid;
	char *comm; /* the process's name, as recorded: any bytes */
};

/* A job is its runs; the last of them lacks GPUPROF_RUN_PARTIAL. */
struct gp_run {
	int64_t start_ns;
	int64_t end_ns;
	int64_t queued_ns; /* the same in all runs of a job; its first start if unknown */
	uint64_t cycles; /* 0 if unknown */
	uint32_t ctx; /* the low bits */
	uint32_t seqno;
	uint32_t task;
	uint16_t engine;
	uint8_t flags; /* GPUPROF_RUN_* */
	uint8_t failed;
};

struct gp_stream {
	char *source; /* as --frames spells it */
	char *label; /* "decode", "encode", "processing", or NULL */
	int32_t device; /* -1 if unknown */
	int32_t tgid;
	uint32_t stream;
	bool display; /* its frames own the runs within them, not a process's jobs */
};

struct gp_mark {
	int64_t time_ns;
	int64_t begin_ns; /* when the marking call began, or time_ns if unknown */
	uint32_t stream;
	uint32_t task;
};

struct gp_clock_sample {
	int64_t time_ns;
	uint32_t khz;
	uint32_t max_khz; /* the ceiling in force; 0 if unknown */
	uint32_t top_khz; /* the device's highest step; 0 if unknown */
	uint16_t device;
};

/* A trace_marker line "gpuprof: KIND TEXT", which gpuprof-record writes. */
struct gp_note {
	int64_t time_ns;
	char *kind;
	char *text;
};

struct gp_warning {
	const char *kind;
	char *message;
};

/* Each GArray holds the struct of its name; the structs refer to each other by index. */
struct gp_timeline {
	GArray *devices;
	GArray *engines;
	GArray *tasks;
	GArray *runs; /* by start_ns */
	GArray *streams;
	GArray *marks; /* by time_ns */
	GArray *clock_samples; /* by time_ns */
	GArray *notes; /* by time_ns */
	GArray *warnings;
	GArray *program; /* int32_t: the tgids of the recorded program and its descendants */
	bool program_only; /* it was recorded with --scope process */
	int64_t first_ns; /* the first event of any kind: what "+S" counts from */
	int64_t whole_from_ns; /* events were lost outside these two */
	int64_t whole_to_ns;
};

struct gp_timeline *gp_timeline_new(void);
void gp_timeline_free(struct gp_timeline *timeline);
void gp_timeline_warn(struct gp_timeline *timeline, const char *kind, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

#endif
