// SPDX-License-Identifier: GPL-2.0
#include "format/notes.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "util/array.h"
#include "util/pairs.h"

/* Far beyond any real note, and small enough that no sum of times overflows. */
#define MAX_SPAN_NS (INT64_C(1) << 50)
#define MAX_UNITS 1024
#define MAX_KEYS 9

enum type {
	TEXT,
	NUMBER,
	HEX,
	LIST
};

struct key {
	const char *name;
	size_t offset;
	enum type type;
	uint64_t max;
	int64_t absent; /* what a missing number reads as; the writer leaves that value out */
	bool always; /* unless this is set */
};

#define KEY(name, member, ...)                                      \
	{                                                           \
		name, offsetof(struct gp_note, member), __VA_ARGS__ \
	}

/* clang-format off */
static const struct kind {
	const char *name;
	struct key keys[MAX_KEYS];
	size_t rows_offset; /* of its array, if it has one */
	size_t row_size;
} kinds[GP_NOTE_KINDS] = {
	[GP_NOTE_START] = { "start", {
		KEY("keep_last_ns", start.keep_last_ns, NUMBER, MAX_SPAN_NS) } },
	[GP_NOTE_END] = { "end", {
		KEY("reason", end.reason, TEXT) } },
	[GP_NOTE_PROCESS] = { "process", {
		KEY("tgid", process.tgid, NUMBER, INT32_MAX),
		KEY("ppid", process.ppid, NUMBER, INT32_MAX, .always = true),
		KEY("threads", process.threads, LIST, INT32_MAX),
		KEY("comm", process.comm, TEXT),
		KEY("start_ticks", process.start_ticks, NUMBER, INT64_MAX) },
		offsetof(struct gp_note, process.threads), sizeof(int64_t) },
	[GP_NOTE_CGROUP] = { "cgroup", {
		KEY("tgid", cgroup.tgid, NUMBER, INT32_MAX),
		KEY("path", cgroup.path, TEXT) } },
	[GP_NOTE_PROGRAM] = { "program", {
		KEY("scope", program.scope, TEXT),
		KEY("tgid", program.tgid, NUMBER, INT32_MAX),
		KEY("cgroup", program.cgroup, TEXT) } },
	[GP_NOTE_PROBE] = { "probe", {
		KEY("id", probe.id, NUMBER, UINT32_MAX, .always = true),
		KEY("symbol", probe.symbol, TEXT) } },
	[GP_NOTE_UNSEEN] = { "unseen", {
		KEY("dev", unseen.dev, TEXT),
		KEY("what", unseen.what, TEXT),
		KEY("tgid", unseen.tgid, NUMBER, INT32_MAX) } },
	[GP_NOTE_TRIGGER] = { "trigger", {
		KEY("condition", trigger.condition, TEXT),
		KEY("tgid", trigger.tgid, NUMBER, INT32_MAX),
		KEY("frame_ns", trigger.frame_ns, NUMBER, MAX_SPAN_NS),
		KEY("age_ns", trigger.age_ns, NUMBER, MAX_SPAN_NS) } },
	[GP_NOTE_CLOCKS] = { "clocks", {
		KEY("dev", clocks.dev, TEXT),
		KEY("steps_khz", clocks.steps_khz, LIST, INT64_MAX),
		KEY("khz", clocks.khz, NUMBER, INT64_MAX) },
		offsetof(struct gp_note, clocks.steps_khz), sizeof(int64_t) },
	[GP_NOTE_PMU] = { "pmu", {
		KEY("dev", pmu.dev, TEXT),
		KEY("engine", pmu.engine, TEXT),
		KEY("gt", pmu.gt, NUMBER, MAX_UNITS),
		KEY("busy_ns", pmu.busy_ns, NUMBER, INT64_MAX, GP_NOTE_ABSENT),
		KEY("sema_ns", pmu.sema_ns, NUMBER, INT64_MAX, GP_NOTE_ABSENT),
		KEY("megacycles", pmu.megacycles, NUMBER, INT64_MAX, GP_NOTE_ABSENT),
		KEY("awake_ns", pmu.awake_ns, NUMBER, INT64_MAX, GP_NOTE_ABSENT) } },
	[GP_NOTE_GPU] = { "gpu", {
		KEY("dev", gpu.dev, TEXT),
		KEY("name", gpu.name, TEXT),
		KEY("id", gpu.id, HEX, UINT32_MAX, .always = true),
		KEY("cores", gpu.cores, NUMBER, MAX_UNITS, .always = true),
		KEY("core_mask", gpu.core_mask, HEX, UINT64_MAX, .always = true),
		KEY("l2_slices", gpu.l2_slices, NUMBER, MAX_UNITS, .always = true),
		KEY("bus_bytes", gpu.bus_bytes, NUMBER, MAX_UNITS, .always = true),
		KEY("interface", gpu.interface, TEXT) } },
	[GP_NOTE_COUNTER_NAME] = { "counter-name", {},
		offsetof(struct gp_note, counter_name.names), sizeof(struct gp_counter_name) },
	[GP_NOTE_COUNTERS] = { "counters", {
		KEY("seq", counters.sequence, NUMBER, MAX_SPAN_NS, .always = true),
		KEY("part", counters.part, NUMBER, MAX_SPAN_NS, 1),
		KEY("parts", counters.parts, NUMBER, MAX_SPAN_NS, 1),
		KEY("span_ns", counters.span_ns, NUMBER, MAX_SPAN_NS, GP_NOTE_ABSENT),
		KEY("age_ns", counters.age_ns, NUMBER, MAX_SPAN_NS),
		KEY("end_ns", counters.end_ns, NUMBER, INT64_MAX),
		KEY("dropped", counters.dropped, NUMBER, MAX_SPAN_NS) },
		offsetof(struct gp_note, counters.values), sizeof(struct gp_counter_value) },
};
/* clang-format on */

static bool parse_number(const char *text, uint64_t max, int64_t *value)
{
	bool hex = g_str_has_prefix(text, "0x");
	guint64 number;

	if (!g_ascii_string_to_unsigned(text + (hex ? 2 : 0), hex ? 16 : 10, 0, max, &number, NULL))
		return false;
	*value = (int64_t)number;
	return true;
}

/* In place. Text with a stray '%' stays as it is. */
static char *unescape(char *text)
{
	g_autofree char *plain = g_uri_unescape_string(text, NULL);

	if (plain)
		memcpy(text, plain, strlen(plain) + 1);
	return text;
}

static bool parse_value(struct gp_note *note, const struct key *key, char *value)
{
	int64_t number;

	switch (key->type) {
	case TEXT:
		if (!G_STRUCT_MEMBER(char *, note, key->offset))
			G_STRUCT_MEMBER(char *, note, key->offset) = unescape(value);
		return true;
	case LIST:
		while (value)
			if (parse_number(strsep(&value, ","), key->max, &number))
				g_array_append_val(note->rows, number);
		return true;
	default:
		return parse_number(value, key->max, &G_STRUCT_MEMBER(int64_t, note, key->offset));
	}
}

/* A mask has a hexadecimal digit for each four offsets, the lowest offsets last. */
static void parse_mask(const char *text, bool *has)
{
	size_t length = strlen(text);

	for (size_t i = 0; i < GP_BLOCK_WORDS && i / 4 + 2 < length; i++)
		has[i] = MAX(g_ascii_xdigit_value(text[length - 1 - i / 4]), 0) >> i % 4 & 1;
}

static bool parse_count(struct gp_note_counters *counters, const char *key, const char *text)
{
	struct gp_counter_value value;

	if (g_str_equal(key, "job")) {
		counters->job = true;
		counters->job_block = g_str_has_prefix(text, "gp") ? GP_BLOCK_GP : GP_BLOCK_PP;
		if (!g_str_has_prefix(text, gp_block_name(counters->job_block)))
			return false;
		counters->job_core = g_ascii_strtoull(text + strlen("gp"), NULL, 10);
	} else if (strchr(key, ':')) {
		if (!gp_location_parse(key, &value.at) ||
		    !parse_number(text, UINT64_MAX, (int64_t *)&value.count))
			return false;
		g_array_append_val(counters->values, value);
	}
	return true;
}

/* Returns false if the pair is malformed. */
static bool parse_pair(struct gp_note *note, const char *name, char *value)
{
	struct gp_counter_name counter = { .name = value };
	enum gp_block block;

	for (const struct key *key = kinds[note->kind].keys; key->name; key++)
		if (g_str_equal(key->name, name))
			return parse_value(note, key, value);

	/* In the notes on counters, a key may be a block or a place in one. */
	if (note->kind == GP_NOTE_GPU && gp_block_parse(name, &block))
		parse_mask(value, note->gpu.selection.has[block]);
	if (note->kind == GP_NOTE_COUNTER_NAME && gp_location_parse(name, &counter.at))
		g_array_append_val(note->rows, counter);
	return note->kind != GP_NOTE_COUNTERS || parse_count(&note->counters, name, value);
}

bool gp_note_parse(struct gp_note *note, const char *line, size_t length)
{
	size_t prefix = strlen(GP_NOTE_PREFIX);
	const struct kind *kind = kinds;
	char *rest, *name, *value;
	bool sound = true;

	memset(note, 0, sizeof(*note));
	if (length < prefix || memcmp(line, GP_NOTE_PREFIX, prefix))
		return false;
	note->text = g_strndup(line + prefix, length - prefix);
	rest = note->text;
	name = strsep(&rest, " \t\r\n");
	while (!g_str_equal(kind->name, name)) {
		if (++kind == kinds + GP_NOTE_KINDS) {
			gp_note_clear(note);
			return false;
		}
	}
	note->kind = kind - kinds;
	if (kind->row_size) {
		note->rows = g_array_new(FALSE, FALSE, kind->row_size);
		G_STRUCT_MEMBER(GArray *, note, kind->rows_offset) = note->rows;
	}
	for (const struct key *key = kind->keys; key->name; key++)
		if (key->absent)
			G_STRUCT_MEMBER(int64_t, note, key->offset) = key->absent;
	while (gp_pairs_next(&rest, &name, &value))
		sound &= parse_pair(note, name, value);
	if (note->kind == GP_NOTE_COUNTERS && (!sound || note->counters.span_ns == GP_NOTE_ABSENT))
		note->counters.dropped = 1;
	return true;
}

void gp_note_clear(struct gp_note *note)
{
	g_clear_pointer(&note->text, g_free);
	g_clear_pointer(&note->rows, g_array_unref);
}

static void append_key(GString *line, const struct key *key)
{
	g_string_append_c(line, ' ');
	g_string_append(line, key->name);
	g_string_append_c(line, '=');
}

/* The PMU's notes are written all through a recording, so the common values allocate nothing. */
static void append_value(GString *line, const struct gp_note *note, const struct key *key)
{
	const void *member = (const char *)note + key->offset;
	char digits[24];

	if (key->type == TEXT && *(char *const *)member) {
		append_key(line, key);
		g_string_append_uri_escaped(line, *(char *const *)member, ":/@", FALSE);
	} else if (key->type == LIST && *(GArray *const *)member) {
		const GArray *list = *(GArray *const *)member;

		append_key(line, key);
		for (guint i = 0; i < list->len; i++)
			g_string_append_printf(line, "%s%" PRId64, i ? "," : "",
					       g_array_index(list, int64_t, i));
	} else if ((key->type == NUMBER || key->type == HEX) &&
		   (key->always || *(const int64_t *)member != key->absent)) {
		append_key(line, key);
		g_snprintf(digits, sizeof(digits), key->type == HEX ? "0x%" PRIx64 : "%" PRId64,
			   *(const int64_t *)member);
		g_string_append(line, digits);
	}
}

static void append_mask(GString *line, enum gp_block block, const bool *has)
{
	bool started = false;

	for (int i = GP_BLOCK_WORDS - 4; i >= 0; i -= 4) {
		unsigned int digit = has[i] | has[i + 1] << 1 | has[i + 2] << 2 | has[i + 3] << 3;

		if (digit && !started)
			g_string_append_printf(line, " %s=0x", gp_block_name(block));
		started |= digit;
		if (started)
			g_string_append_printf(line, "%x", digit);
	}
}

static void append_counts(GString *line, const struct gp_note_counters *counters)
{
	if (counters->job)
		g_string_append_printf(line, " job=%s%u", gp_block_name(counters->job_block),
				       counters->job_core);
	if (counters->values)
		gp_array_for_each(const struct gp_counter_value, value, counters->values)
			g_string_append_printf(line, " %s:%u=%" PRIu64,
					       gp_block_name(value->at.block), value->at.offset,
					       value->count);
}

char *gp_note_format(const struct gp_note *note)
{
	GString *line = g_string_sized_new(100);

	g_string_append(line, GP_NOTE_PREFIX);
	g_string_append(line, kinds[note->kind].name);
	for (const struct key *key = kinds[note->kind].keys; key->name; key++)
		append_value(line, note, key);
	if (note->kind == GP_NOTE_GPU)
		for (enum gp_block block = 0; block < GP_BLOCKS; block++)
			append_mask(line, block, note->gpu.selection.has[block]);
	if (note->kind == GP_NOTE_COUNTER_NAME)
		gp_array_for_each(const struct gp_counter_name, counter, note->counter_name.names)
			g_string_append_printf(line, " %s:%u=%s", gp_block_name(counter->at.block),
					       counter->at.offset, counter->name);
	if (note->kind == GP_NOTE_COUNTERS)
		append_counts(line, &note->counters);
	return g_string_free(g_string_append_c(line, '\n'), FALSE);
}

bool gp_note_write(int fd, const struct gp_note *note)
{
	g_autofree char *line = gp_note_format(note);

	return write(fd, line, strlen(line)) == (ssize_t)strlen(line);
}
