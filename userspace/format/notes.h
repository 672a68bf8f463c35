/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_FORMAT_NOTES_H
#define GP_FORMAT_NOTES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "util/block.h"

/**
 * DOC: Notes
 *
 * The kernel's events do not say all that a report needs, such as the names of
 * the processes that were already running. gpuprof-record adds the rest as
 * trace_marker lines, "gpuprof: KIND KEY=VALUE...", with text percent-encoded.
 *
 * Notes are in users' recordings: add kinds and keys, and change none. The
 * parser skips those that it does not know. A key that is missing or malformed
 * reads as 0 or NULL, unless its member says otherwise. Any note may be repeated.
 */
#define GP_NOTE_PREFIX "gpuprof: "
#define GP_NOTE_ABSENT (-1)

enum gp_note_kind {
	GP_NOTE_START,
	GP_NOTE_END,
	GP_NOTE_PROCESS,
	GP_NOTE_CGROUP,
	GP_NOTE_PROGRAM,
	GP_NOTE_PROBE,
	GP_NOTE_UNSEEN,
	GP_NOTE_TRIGGER,
	GP_NOTE_CLOCKS,
	GP_NOTE_PMU,
	GP_NOTE_GPU,
	GP_NOTE_COUNTER_NAME,
	GP_NOTE_COUNTERS,
	GP_NOTE_KINDS
};

/*
 * The recording begins at its first such note; of what precedes that, only the
 * notes count. A file with a start and no end was cut short. Release 1 has neither.
 */
struct gp_note_start {
	int64_t keep_last_ns; /* if the file is an excerpt that --keep-last saved */
};

/* The recording lasts until its last such note. */
struct gp_note_end {
	const char *reason; /* "exit", "duration", "signal" or "saved" */
};

/* A process that runs now. One with many threads takes several notes. */
struct gp_note_process {
	int64_t tgid;
	int64_t ppid;
	GArray *threads; /* int64_t */
	const char *comm;
	int64_t start_ticks; /* as in /proc/PID/stat: tells apart two processes with one pid */
};

/* A process with no such note is in its parent's cgroup. The last note holds. */
struct gp_note_cgroup {
	int64_t tgid;
	const char *path; /* from the root of cgroup v2, with the leading slash */
};

/* What the user asked to record: a cgroup, or else a process. Both with their descendants. */
struct gp_note_program {
	const char *scope; /* "process" if the report is to cover nothing else, or "all" */
	int64_t tgid; /* 0 for the process that wrote the note */
	const char *cgroup;
};

/* The function that --mark named, for the calls whose probe is @id. */
struct gp_note_probe {
	int64_t id;
	const char *symbol;
};

/* GPU work that no event shows may be going on, so that GPU must not read as idle. */
struct gp_note_unseen {
	const char *dev; /* the name in sysfs; NULL if it is not known */
	const char *what; /* such as "ROCm and HIP compute" */
	int64_t tgid; /* a process that can submit such work; 0 if any can */
};

/* Why --keep-last saved this file: a frame that ended @age_ns before the note, or a signal. */
struct gp_note_trigger {
	const char *condition; /* as --trigger had it, or "SIGUSR1" */
	int64_t tgid;
	int64_t frame_ns;
	int64_t age_ns;
};

struct gp_note_clocks {
	const char *dev;
	GArray *steps_khz; /* int64_t, rising; empty if they are not known */
	int64_t khz; /* the clock now */
	int64_t poll_ns; /* always 0 */
};

/* Running totals of the i915 PMU, for an engine or for a GT's clock. Each may be GP_NOTE_ABSENT. */
struct gp_note_pmu {
	const char *dev;
	const char *engine;
	int64_t gt; /* never absent */
	int64_t busy_ns;
	int64_t sema_ns;
	int64_t megacycles; /* grows only while the GT is awake, */
	int64_t awake_ns; /* so this is the time to divide it by */
};

/* The GPU whose counters are sampled. */
struct gp_note_gpu {
	const char *dev;
	const char *name;
	int64_t id;
	int64_t cores;
	int64_t core_mask;
	int64_t l2_slices;
	int64_t bus_bytes;
	const char *interface;
	struct gp_selection selection;
};

struct gp_counter_name {
	struct gp_location at;
	const char *name;
};

struct gp_note_counter_name {
	GArray *names; /* struct gp_counter_name */
};

struct gp_counter_value {
	struct gp_location at;
	uint64_t count;
};

/*
 * Counts over @span_ns, which ended at least @age_ns before the note: the writer can be preempted
 * after it has read the clock. A long sample has several parts.
 */
struct gp_note_counters {
	int64_t sequence;
	int64_t part; /* from 1; both are 1 if they are missing */
	int64_t parts;
	int64_t span_ns;
	int64_t age_ns;
	int64_t end_ns; /* on the recording's clock; 0 if the writer cannot read that clock */
	int64_t dropped; /* the parser also sets it if anything in the line is malformed */
	bool job; /* the sample is one Utgard job's */
	enum gp_block job_block;
	unsigned int job_core;
	GArray *values; /* struct gp_counter_value */
};

struct gp_note {
	enum gp_note_kind kind;
	union {
		struct gp_note_start start;
		struct gp_note_end end;
		struct gp_note_process process;
		struct gp_note_cgroup cgroup;
		struct gp_note_program program;
		struct gp_note_probe probe;
		struct gp_note_unseen unseen;
		struct gp_note_trigger trigger;
		struct gp_note_clocks clocks;
		struct gp_note_pmu pmu;
		struct gp_note_gpu gpu;
		struct gp_note_counter_name counter_name;
		struct gp_note_counters counters;
	};

	/* What the members of a parsed note point into. */
	char *text;
	GArray *rows;
};

/**
 * gp_note_parse() - read a trace_marker line
 * @note: gets the result, whose arrays are never NULL; gp_note_clear() frees it
 * @line: with its prefix; it need not end in a NUL
 * @length: of @line
 *
 * Return: false, with nothing to free, unless @line is a note of a known kind.
 */
bool gp_note_parse(struct gp_note *note, const char *line, size_t length);
void gp_note_clear(struct gp_note *note);

/* The line for @note, with its prefix and newline. */
char *gp_note_format(const struct gp_note *note);

/* Write that line to a trace_marker file, in one piece. */
bool gp_note_write(int fd, const struct gp_note *note);

#endif
