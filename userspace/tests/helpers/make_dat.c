// SPDX-License-Identifier: GPL-2.0
/*
 * make_dat FILE <SCRIPT: writes a trace.dat of version 6. The script's lines:
 *
 *	format SYSTEM EVENT[,EVENT...] FIELD:TYPE... "HOW THE FIRST FIELDS ARE PRINTED"
 *	CPU MICROSECONDS PID EVENT VALUE...
 *	task PID NAME
 *	instance [NAME]		where the next events go
 *	lost CPU COUNT		before that CPU's next event
 *	padding CPU, zeros CPU	a page with no events: a sound one, or one that was never written
 *	dropped COUNT		by a buffer that may not overwrite
 *	clock NAME
 *	big-endian
 *
 * A TYPE is u8 to u64, s32, char16, char32, string, or, to the event's end, text
 * or words (of 32 bits). Text in the last field takes the rest of the line.
 */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define PAGE_BYTES 4096
#define PAGE_HEADER_BYTES 16
#define CPUS 4
#define INSTANCES 3
#define FIELDS 20
#define COMMON_BYTES 8
#define MAX_EVENT_BYTES 1024
#define MAX_SHORT_EVENT_BYTES 112
#define DELTA_BITS 27
#define PADDING 29
#define TIME_EXTEND 30
#define MISSED_AND_COUNTED (3U << 30)

enum kind {
	NUMBER,
	ARRAY,
	STRING,
	TEXT,
	WORDS
};
enum option {
	OPTIONS_END,
	OPTION_STATS = 2,
	OPTION_INSTANCE,
	OPTION_CLOCK
};

static const struct type {
	const char *name, *before, *after;
	enum kind kind;
	unsigned int size;
} types[] = {
	{ "u8", "u8", "", NUMBER, 1 },		 { "u16", "u16", "", NUMBER, 2 },
	{ "u32", "u32", "", NUMBER, 4 },	 { "s32", "int", "", NUMBER, 4 },
	{ "u64", "u64", "", NUMBER, 8 },	 { "char16", "char", "[16]", ARRAY, 16 },
	{ "char32", "char", "[32]", ARRAY, 32 }, { "string", "__data_loc char[]", "", STRING, 4 },
	{ "text", "char", "[]", TEXT, 0 },	 { "words", "char", "[]", WORDS, 0 },
};

struct format {
	char *system;
	GString *text;
	unsigned int id, count, size;
	const struct type *types[FIELDS];
};

struct cpu {
	FILE *pages;
	uint8_t page[PAGE_BYTES];
	size_t used;
	uint64_t last_ns, lost;
};

static struct {
	char *name;
	struct cpu cpus[CPUS];
	long option_at;
} instances[INSTANCES] = { { "" } };

static GPtrArray *formats;
static GHashTable *formats_by_name;
static GString *tasks, *stats, *clock_text;
static bool big_endian;
static int instance;
static FILE *out;

static void put(uint8_t *at, uint64_t value, unsigned int size)
{
	for (unsigned int i = 0; i < size; i++, value >>= 8)
		at[big_endian ? size - 1 - i : i] = value;
}

static char *word(char **line)
{
	*line += strspn(*line, " \t");
	return **line ? strsep(line, " \t") : "";
}

static uint64_t number(char **line)
{
	return strtoull(*line, line, 0);
}

static void add_format(const char *system, const char *name, const char *list, const char *print)
{
	g_autoptr(GString) arguments = g_string_new(NULL);
	g_auto(GStrv) fields = g_strsplit(list, " ", -1);
	struct format *format = g_new0(struct format, 1);
	const char *conversion = strchr(print, '%');

	*format = (struct format){ g_strdup(system), g_string_new(NULL), formats->len + 1 };
	format->size = COMMON_BYTES;
	g_string_printf(format->text,
			"name: %s\nID: %u\nformat:\n"
			"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
			"\tfield:u8 common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
			"\tfield:u8 common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
			"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n",
			name, format->id);
	for (char **field = fields; *field; field++) {
		char *type_name = *field, *field_name = strsep(&type_name, ":");
		const struct type *type = types;

		while (strcmp(type->name, type_name))
			g_assert(++type < types + G_N_ELEMENTS(types));
		g_string_append_printf(format->text,
				       "\tfield:%s %s%s;\toffset:%u;\tsize:%u;\tsigned:%d;\n",
				       type->before, field_name, type->after, format->size,
				       type->size, !strcmp(type_name, "s32"));
		format->types[format->count++] = type;
		format->size += type->size;
		if (!conversion)
			continue;
		g_string_append_printf(arguments,
				       type->kind == STRING ? ", __get_str(%s)" : ", REC->%s",
				       field_name);
		conversion = strchr(conversion + 1, '%');
	}
	g_string_append_printf(format->text, "\nprint fmt: \"%s%s\n", print, arguments->str);
	g_ptr_array_add(formats, format);
	g_hash_table_insert(formats_by_name, g_strdup(name), format);
}

static void add_formats(char *line)
{
	char *system = word(&line), *names = word(&line), *fields = strsep(&line, "\"");

	g_strstrip(fields);
	while (names)
		add_format(system, strsep(&names, ","), fields, line);
}

static void end_page(struct cpu *cpu)
{
	if (!cpu->used)
		return;
	put(cpu->page + 8, (cpu->used - PAGE_HEADER_BYTES) | (cpu->lost ? MISSED_AND_COUNTED : 0),
	    8);
	put(cpu->page + cpu->used, cpu->lost, 8);
	cpu->pages = cpu->pages ?: tmpfile();
	if (!cpu->pages || !fwrite(cpu->page, PAGE_BYTES, 1, cpu->pages))
		g_error("cannot write a temporary file");
	*cpu = (struct cpu){ cpu->pages };
}

static void put_word(struct cpu *cpu, uint32_t value)
{
	put(cpu->page + cpu->used, value, 4);
	cpu->used += 4;
}

static void put_header(struct cpu *cpu, uint32_t type, uint64_t delta)
{
	delta &= (1 << DELTA_BITS) - 1;
	put_word(cpu, big_endian ? type << DELTA_BITS | delta : delta << (32 - DELTA_BITS) | type);
}

static void put_empty_page(struct cpu *cpu, bool padded)
{
	uint64_t ns = cpu->last_ns;

	end_page(cpu);
	cpu->used = PAGE_HEADER_BYTES;
	if (padded) {
		put(cpu->page, ns, 8);
		put_header(cpu, PADDING, 1);
		put_word(cpu, 4);
	}
	end_page(cpu);
}

static void put_event(struct cpu *cpu, uint64_t ns, const uint8_t *data, size_t size)
{
	/* Room for a time extension, two words of header and the count of lost events. */
	if (cpu->used + size + 24 > PAGE_BYTES)
		end_page(cpu);
	if (!cpu->used) {
		put(cpu->page, ns, 8);
		cpu->used = PAGE_HEADER_BYTES;
		cpu->last_ns = ns;
	}
	g_assert(ns >= cpu->last_ns);
	if ((ns - cpu->last_ns) >> DELTA_BITS) {
		put_header(cpu, TIME_EXTEND, ns - cpu->last_ns);
		put_word(cpu, (ns - cpu->last_ns) >> DELTA_BITS);
		cpu->last_ns = ns;
	}
	put_header(cpu, size > MAX_SHORT_EVENT_BYTES ? 0 : size / 4, ns - cpu->last_ns);
	if (size > MAX_SHORT_EVENT_BYTES)
		put_word(cpu, size + 4);
	memcpy(cpu->page + cpu->used, data, size);
	cpu->used += size;
	cpu->last_ns = ns;
}

static void add_event(char *line)
{
	uint64_t cpu = number(&line), us = number(&line), pid = number(&line);
	const struct format *format = g_hash_table_lookup(formats_by_name, word(&line));
	uint8_t data[MAX_EVENT_BYTES] = {};
	size_t at = COMMON_BYTES, size;

	g_assert(format && cpu < CPUS && strlen(line) < MAX_EVENT_BYTES / 4);
	size = format->size;
	put(data, format->id, 2);
	put(data + 4, pid, 4);
	for (unsigned int i = 0; i < format->count; at += format->types[i++]->size) {
		enum kind kind = format->types[i]->kind;
		const char *text = "";

		if (kind != NUMBER && kind != WORDS)
			text = i + 1 < format->count ? word(&line) : g_strstrip(line);
		if (kind == NUMBER)
			put(data + at, number(&line), format->types[i]->size);
		if (kind == ARRAY)
			g_strlcpy((char *)data + at, text, format->types[i]->size);
		if (kind == STRING)
			put(data + at, (strlen(text) + 1) << 16 | size, 4);
		if (kind == STRING || kind == TEXT)
			size += sprintf((char *)data + size, kind == TEXT ? "%s\n" : "%s", text) +
				1;
		for (; kind == WORDS && *g_strchug(line); size += 4)
			put(data + size, number(&line), 4);
	}
	put_event(&instances[instance].cpus[cpu], us * 1000, data, (size + 3) & ~3);
}

static void choose_instance(const char *name)
{
	for (instance = 0; instances[instance].name && strcmp(instances[instance].name, name);)
		g_assert(++instance < INSTANCES);
	if (!instances[instance].name)
		instances[instance].name = g_strdup(name);
}

static void run_command(char *line)
{
	const char *command = word(&line);

	g_strchomp(line);
	if (!strcmp(command, "format")) {
		add_formats(line);
	} else if (!strcmp(command, "task")) {
		g_string_append_printf(tasks, "%s\n", line);
	} else if (!strcmp(command, "instance")) {
		choose_instance(line);
	} else if (!strcmp(command, "lost")) {
		struct cpu *cpu = &instances[instance].cpus[number(&line) % CPUS];

		end_page(cpu);
		cpu->lost = number(&line);
	} else if (!strcmp(command, "padding") || !strcmp(command, "zeros")) {
		put_empty_page(&instances[instance].cpus[number(&line) % CPUS], *command == 'p');
	} else if (!strcmp(command, "dropped")) {
		g_string_printf(stats, "CPU: 0\ndropped events: %s\n", line);
	} else if (!strcmp(command, "clock")) {
		g_string_printf(clock_text, "[%s]", line);
	} else if (!strcmp(command, "big-endian")) {
		big_endian = true;
	} else if (*command && *command != '#') {
		g_error("there is no command %s", command);
	}
}

static void write_number(uint64_t value, unsigned int size)
{
	uint8_t bytes[8];

	put(bytes, value, size);
	fwrite(bytes, size, 1, out);
}

static void write_name(const char *name)
{
	fwrite(name, strlen(name) + 1, 1, out);
}

static void write_counted(const char *text, unsigned int count_size)
{
	write_number(strlen(text), count_size);
	fputs(text, out);
}

/* A system may be listed more than once, so each format has its own entry. */
static void write_formats(bool ftrace)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < formats->len; i++)
		count += !strcmp(((struct format *)formats->pdata[i])->system, "ftrace") == ftrace;
	write_number(count, 4);
	for (unsigned int i = 0; i < formats->len; i++) {
		const struct format *format = formats->pdata[i];

		if (!strcmp(format->system, "ftrace") != ftrace)
			continue;
		if (!ftrace) {
			write_name(format->system);
			write_number(1, 4);
		}
		write_counted(format->text->str, 8);
	}
}

static void write_options(void)
{
	write_name("options  ");
	/* If this option is empty, trace-cmd now and then takes the clock for one that counts. */
	write_number(OPTION_CLOCK, 2);
	write_number(clock_text->len + 1, 4);
	write_name(clock_text->str);
	write_number(OPTION_STATS, 2);
	write_number(stats->len + 1, 4);
	write_name(stats->str);
	for (int i = 1; i < INSTANCES && instances[i].name; i++) {
		write_number(OPTION_INSTANCE, 2);
		write_number(8 + strlen(instances[i].name) + 1, 4);
		instances[i].option_at = ftell(out);
		write_number(0, 8);
		write_name(instances[i].name);
	}
	write_number(OPTIONS_END, 2);
}

static void write_instance(struct cpu *cpus, long option_at)
{
	long start = ftell(out), data = (start / PAGE_BYTES + 2) * PAGE_BYTES, at = data;
	uint8_t page[PAGE_BYTES];

	if (option_at) {
		fseek(out, option_at, SEEK_SET);
		write_number(start, 8);
		fseek(out, start, SEEK_SET);
	}
	write_name("flyrecord");
	for (struct cpu *cpu = cpus; cpu < cpus + CPUS; cpu++) {
		long size;

		end_page(cpu);
		size = cpu->pages ? ftell(cpu->pages) : 0;
		write_number(at, 8);
		write_number(size, 8);
		at += size;
	}
	write_counted(clock_text->str, 8);
	while (ftell(out) < data)
		fputc(0, out);
	for (struct cpu *cpu = cpus; cpu < cpus + CPUS; cpu++) {
		if (!cpu->pages)
			continue;
		rewind(cpu->pages);
		while (fread(page, sizeof(page), 1, cpu->pages))
			fwrite(page, sizeof(page), 1, out);
		fclose(cpu->pages);
	}
}

static void write_file(void)
{
	write_name("\x17\x08\x44tracing6");
	write_number(big_endian, 1);
	write_number(8, 1);
	write_number(PAGE_BYTES, 4);
	write_name("header_page");
	write_counted("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
		      "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
		      "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
		      "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:0;\n",
		      8);
	write_name("header_event");
	write_counted("# compressed entry header\n", 8);
	write_formats(true);
	write_formats(false);
	write_counted("0000000000001000 t tracing_mark_write\n0000000000002000 t end\n", 4);
	write_counted("", 4);
	write_counted(tasks->str, 8);
	write_number(CPUS, 4);
	write_options();
	for (int i = 0; i < INSTANCES && instances[i].name; i++)
		write_instance(instances[i].cpus, instances[i].option_at);
}

int main(int argc, char **argv)
{
	char line[MAX_EVENT_BYTES];

	formats = g_ptr_array_new();
	formats_by_name = g_hash_table_new(g_str_hash, g_str_equal);
	tasks = g_string_new(NULL);
	stats = g_string_new("CPU: 0\n");
	clock_text = g_string_new("[mono]");
	/* A space for the line end, so that no word is the last. */
	while (fgets(line, sizeof(line), stdin)) {
		line[strcspn(line, "\n")] = ' ';
		if (g_ascii_isdigit(*line))
			add_event(line);
		else
			run_command(line);
	}
	out = argc == 2 ? fopen(argv[1], "w") : NULL;
	if (!out)
		g_error("usage: make_dat FILE <SCRIPT");
	write_file();
	return ferror(out) || fclose(out);
}
