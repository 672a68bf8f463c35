// SPDX-License-Identifier: GPL-2.0
/* Reads the entries of linux_perf_out.bin, and sorts them into frames. */

#include "import/files/media.h"

#include "timeline/limits.h"
#include "util/error.h"

#define HEADER_BYTES 4
#define ENTRY_BYTES 168
#define DEFAULT_TICK_HZ 12000000
#define NO_ENGINE 0xff

/* The "single binary" form: this header, each part's size, then the parts. */
#define COMBINED_MAGIC 0x8086
#define COMBINED_HEADER_BYTES 96
#define COMBINED_COUNT_AT 12

/* In an entry. The end's top half lies in the first bytes of the next. */
#define PID_AT 4
#define ENGINE_AT 12
#define TAG_AT 16
#define TICK_HZ_AT 20
#define REGISTERS_AT 24
#define BEGIN_AT 156
#define END_AT 164

#define DAMAGED "it is a linux_perf_out.bin that is cut short or damaged"

static uint32_t word_at(const void *bytes, size_t offset)
{
	uint32_t word;

	memcpy(&word, (const char *)bytes + offset, sizeof(word));
	return GUINT32_FROM_LE(word);
}

static bool is_header(uint32_t word)
{
	return (word >> 6 & 0xf) == 8 && !(word >> 19);
}

bool gp_is_media(const struct gp_input *input)
{
	uint32_t word = word_at(input->head, 0);

	return input->head_length >= HEADER_BYTES && (word == COMBINED_MAGIC || is_header(word));
}

void gp_media_init(struct gp_media *media)
{
	*media = (struct gp_media){ .tasks = g_array_new(FALSE, FALSE,
							 sizeof(struct gp_media_task)) };
}

void gp_media_clear(struct gp_media *media)
{
	g_array_unref(media->tasks);
	g_free(media->name);
}

static int64_t ticks_to_ns(uint64_t ticks, uint32_t hz)
{
	if (ticks / hz >= GP_MAX_SPAN_NS / 1000000000 * 100)
		return -1;
	return ticks / hz * 1000000000 + (ticks % hz * 1000000000 + hz / 2) / hz;
}

/* @left counts the bytes from @entry to the end of its file. Returns false if it makes no sense. */
static bool read_entry(struct gp_media *media, const uint8_t *entry, size_t left, uint32_t index)
{
	uint32_t tag = word_at(entry, TAG_AT), engine = word_at(entry, ENGINE_AT);
	uint32_t hz = word_at(entry, TICK_HZ_AT);
	struct gp_media_task task = {
		.begin_ticks = (uint64_t)word_at(entry, BEGIN_AT + 4) << 32 |
			       word_at(entry, BEGIN_AT),
		.end_ticks = word_at(entry, END_AT),
		.index = index,
		.file = media->files,
		.pid = word_at(entry, PID_AT) & INT32_MAX,
		.function = tag,
		.frame_id = tag >> 16,
		.buffer_id = tag >> 24 & 0xf,
		.engine = MIN(engine, GP_MEDIA_UNKNOWN),
	};

	if (engine >= GP_MEDIA_UNKNOWN && engine != NO_ENGINE)
		return false;
	if (left >= END_AT + 8)
		task.end_ticks |= (uint64_t)word_at(entry, END_AT + 4) << 32;
	else if (task.end_ticks)
		task.end_ticks = task.begin_ticks + (uint32_t)(task.end_ticks - task.begin_ticks);
	if (!task.begin_ticks || task.end_ticks < task.begin_ticks) {
		/* The unused end of the driver's buffer is all zero. */
		media->unfinished += tag || task.begin_ticks;
		return true;
	}

	media->rate_assumed |= !hz;
	hz = hz ?: DEFAULT_TICK_HZ;
	media->tick_hz = media->tick_hz ?: hz;
	task.begin_ns = ticks_to_ns(task.begin_ticks, hz);
	task.end_ns = ticks_to_ns(task.end_ticks, hz);
	for (size_t i = 0; i < GP_MEDIA_REGISTERS; i++)
		task.registers[i] = word_at(entry, REGISTERS_AT + 4 * i);
	g_array_append_val(media->tasks, task);
	return task.end_ns >= 0 && task.end_ns - task.begin_ns <= GP_MAX_SPAN_NS;
}

/* The lowest bits of an encode's function are its picture type. */
static bool same_call(const struct gp_media_task *a, const struct gp_media_task *b)
{
	return a->engine == b->engine && a->function >> 2 == b->function >> 2;
}

/*
 * A decode task is a frame. Other frames take several tasks, which share a
 * frame id; where the driver left that unset, a frame starts with the first's call.
 */
static void number_frames(struct gp_media *media, uint32_t from, enum gp_media_class class)
{
	struct gp_media_task *tasks = (void *)media->tasks->data, *first = NULL;
	g_autoptr(GArray) begins = g_array_new(FALSE, FALSE, sizeof(int64_t));
	uint32_t frame_of[UINT8_MAX + 1] = {}; /* plus 1 */
	bool has_ids = false;

	for (uint32_t i = from; i < media->tasks->len; i++) {
		if (gp_media_class_of(&tasks[i]) == class) {
			first = first ?: &tasks[i];
			has_ids |= tasks[i].frame_id != first->frame_id;
		}
	}
	for (uint32_t i = from; first && i < media->tasks->len; i++) {
		uint32_t *frame = &frame_of[tasks[i].frame_id];
		int64_t *begin_ns;

		if (gp_media_class_of(&tasks[i]) != class)
			continue;
		/* An id that was last used half its range ago has wrapped. */
		if (!*frame || class == GP_MEDIA_DECODE ||
		    (has_ids ? begins->len - *frame > UINT8_MAX / 2 :
			       same_call(&tasks[i], first))) {
			g_array_append_val(begins, tasks[i].begin_ns);
			*frame = begins->len;
		}
		tasks[i].frame = *frame - 1;
		begin_ns = &g_array_index(begins, int64_t, tasks[i].frame);
		*begin_ns = MIN(*begin_ns, tasks[i].begin_ns);
	}
	for (uint32_t i = from; first && i < media->tasks->len; i++)
		if (gp_media_class_of(&tasks[i]) == class)
			tasks[i].frame_begin_ns = g_array_index(begins, int64_t, tasks[i].frame);
	media->frames[class] += begins->len;
}

static bool read_plain(struct gp_media *media, const uint8_t *bytes, size_t size)
{
	uint32_t from = media->tasks->len, header, index = 0;
	size_t at = HEADER_BYTES;

	if (size < HEADER_BYTES || !is_header(word_at(bytes, 0)))
		return false;
	header = word_at(bytes, 0);
	if (!media->files)
		media->generation = (header >> 3 & 7) | (header >> 17 & 3) << 3;
	for (; size - at >= ENTRY_BYTES; at += ENTRY_BYTES)
		if (!read_entry(media, bytes + at, size - at, index++))
			return false;
	for (size_t i = at + 4; i < size; i++)
		media->cut_short |= bytes[i] != 0;
	for (int kind = 0; kind < GP_MEDIA_CLASSES && from < media->tasks->len; kind++)
		number_frames(media, from, kind);
	media->files++;
	return true;
}

static bool read_combined(struct gp_media *media, const uint8_t *bytes, size_t size)
{
	size_t count, at;

	if (size < COMBINED_HEADER_BYTES)
		return false;
	count = word_at(bytes, COMBINED_COUNT_AT);
	if (count > (size - COMBINED_HEADER_BYTES) / 4)
		return false;
	at = COMBINED_HEADER_BYTES + 4 * count;
	for (size_t i = 0; i < count; i++) {
		size_t part = word_at(bytes, COMBINED_HEADER_BYTES + 4 * i);

		if (part > size - at || (part && !read_plain(media, bytes + at, part)))
			return false;
		at += part;
	}
	return true;
}

bool gp_media_read(struct gp_media *media, struct gp_input *input, GError **error)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	uint8_t block[65536];
	ssize_t got;

	while ((got = gp_input_read(input, block, sizeof(block), error)) > 0) {
		if (MAX(input->size, input->position) + (uint64_t)media->tasks->len * ENTRY_BYTES >
		    GP_MAX_MEDIA_BYTES)
			return gp_fail(error,
				       "the run's files hold more than %d MiB, which is the limit",
				       GP_MAX_MEDIA_BYTES >> 20);
		g_byte_array_append(bytes, block, got);
	}
	if (got < 0)
		return false;
	if (!media->name)
		media->name = g_strdup(input->name);
	if (word_at(bytes->data, 0) == COMBINED_MAGIC)
		return read_combined(media, bytes->data, bytes->len) || gp_fail(error, DAMAGED);
	return read_plain(media, bytes->data, bytes->len) || gp_fail(error, DAMAGED);
}
