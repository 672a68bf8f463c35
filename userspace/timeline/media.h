/* SPDX-License-Identifier: GPL-2.0 */
/* The entries of a linux_perf_out.bin in full, which Intel's CSV files need and a run lacks. */
#ifndef GP_TIMELINE_MEDIA_H
#define GP_TIMELINE_MEDIA_H

#include "timeline/timeline.h"

#define GP_MEDIA_REGISTERS 16

enum gp_media_engine {
	GP_MEDIA_3D,
	GP_MEDIA_VIDEO,
	GP_MEDIA_BLT,
	GP_MEDIA_VEBOX,
	GP_MEDIA_VIDEO2,
	GP_MEDIA_UNKNOWN,
	GP_MEDIA_ENGINES,
};

/* The top four bits of a function. */
enum gp_media_class {
	GP_MEDIA_DECODE = 3,
	GP_MEDIA_LIBVA = 5,
	GP_MEDIA_ENCODE = 6,
	GP_MEDIA_PROCESSING = 9,
	GP_MEDIA_COMPUTE = 10,
	GP_MEDIA_CLASSES = 16,
};

/**
 * struct gp_media_task - an entry that finished
 * @begin_ns: on the GPU's clock
 * @end_ns: likewise
 * @frame_begin_ns: when the first task of its frame began
 * @begin_ticks: as recorded
 * @end_ticks: likewise
 * @index: its place in its file
 * @file: which of the run's files that is
 * @pid: 0 unless the driver was set to record it
 * @frame: counted from the file's start, per class
 * @function: from its tag
 * @frame_id: from its tag; wraps
 * @buffer_id: from its tag
 * @engine: &enum gp_media_engine
 * @registers: eight at its beginning, then eight at its end
 */
struct gp_media_task {
	int64_t begin_ns;
	int64_t end_ns;
	int64_t frame_begin_ns;
	uint64_t begin_ticks;
	uint64_t end_ticks;
	uint32_t index;
	uint32_t file;
	uint32_t pid;
	uint32_t frame;
	uint16_t function;
	uint8_t frame_id;
	uint8_t buffer_id;
	uint8_t engine;
	uint32_t registers[GP_MEDIA_REGISTERS];
};

/**
 * struct gp_media - the files of one run
 * @tasks: of &struct gp_media_task; by @begin_ns once all are read
 * @name: the first file's
 * @files: how many there were, counting each part of a combined file
 * @generation: the first file's code for its GPU
 * @tick_hz: the first task's
 * @unfinished: entries with no end
 * @frames: per &enum gp_media_class
 * @rate_assumed: some entry gave no tick rate
 * @cut_short: some file ended within an entry
 */
struct gp_media {
	GArray *tasks;
	char *name;
	uint32_t files;
	uint32_t generation;
	uint32_t tick_hz;
	uint64_t unfinished;
	uint64_t frames[GP_MEDIA_CLASSES];
	bool rate_assumed;
	bool cut_short;
};

static inline enum gp_media_class gp_media_class_of(const struct gp_media_task *task)
{
	return task->function >> 12;
}

#endif
