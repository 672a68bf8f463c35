// SPDX-License-Identifier: GPL-2.0
/*
 * make_perfetto FRAMES >FILE: a busy phone's trace, about 25 kB for each frame.
 *
 * A game draws at 60 FPS on an Adreno. Every hundredth frame waits 12 ms for "decoder", a thread
 * of another process, by way of "service". On four more CPUs, 200 threads wake each other and
 * write sections, about as often as they do on a real phone.
 */

#include <glib.h>
#include <pb_encode.h>
#include <stdio.h>
#include <stdlib.h>

#include "import/files/perfetto/schema.h"

#define CPUS 8
#define FIRST_NOISY_CPU 4
#define NOISY_THREADS 50 /* on each */
#define FRAMES_PER_BUNDLE 6
#define PERIOD_NS 16666667
#define US 1000

enum {
	PRINT = 3,
	CPU_IDLE = 13,
	QUEUED = 534,
	SUBMITTED,
	RETIRED = 537
};

enum {
	IDLE,
	GAME,
	SERVICE,
	DECODER,
	NOISY
};

static const char *const names[] = { "swapper", "game", "service", "decoder", "worker" };

static struct cpu {
	GString *events, *columns[COMPACT_FIELDS];
	uint64_t last_ns[COMPACT_FIELDS];
	uint32_t running;
} cpus[CPUS];

static void put(GString *out, uint64_t number)
{
	pb_byte_t bytes[10];
	pb_ostream_t stream = pb_ostream_from_buffer(bytes, sizeof(bytes));

	pb_encode_varint(&stream, number);
	g_string_append_len(out, (char *)bytes, stream.bytes_written);
}

static void put_number(GString *out, uint32_t field, uint64_t number)
{
	put(out, field << 3 | PB_WT_VARINT);
	put(out, number);
}

static void put_bytes(GString *out, uint32_t field, const char *bytes, size_t length)
{
	put(out, field << 3 | PB_WT_STRING);
	put(out, length);
	g_string_append_len(out, bytes, length);
}

/* Leaves @message empty. */
static void put_message(GString *out, uint32_t field, GString *message)
{
	put_bytes(out, field, message->str, message->len);
	g_string_truncate(message, 0);
}

static GString *fields, *message, *outer;

static uint32_t pid_of(uint32_t thread)
{
	return thread ? 1000 + thread : 0;
}

/* Takes the event's own fields from @fields. */
static void event(struct cpu *cpu, uint64_t ns, uint32_t kind)
{
	put_number(message, EVENT_TIMESTAMP, ns);
	put_number(message, EVENT_PID, pid_of(cpu->running));
	put_message(message, kind, fields);
	put_message(cpu->events, BUNDLE_EVENT, message);
}

static void section(struct cpu *cpu, uint64_t ns, uint64_t length_ns, const char *name)
{
	char text[80];

	put_bytes(fields, 2, text, sprintf(text, "B|%u|%s\n", pid_of(cpu->running), name));
	event(cpu, ns, PRINT);
	put_bytes(fields, 2, text, sprintf(text, "E|%u\n", pid_of(cpu->running)));
	event(cpu, ns + length_ns, PRINT);
}

static void put_time(struct cpu *cpu, int column, uint64_t ns)
{
	put(cpu->columns[column], ns - cpu->last_ns[column]);
	cpu->last_ns[column] = ns;
}

static void switch_to(struct cpu *cpu, uint64_t ns, uint32_t thread)
{
	if (!thread || !cpu->running) {
		put_number(fields, 1, thread ? UINT32_MAX : 0);
		put_number(fields, 2, cpu - cpus);
		event(cpu, ns - 1, CPU_IDLE);
	}
	put_time(cpu, COMPACT_SWITCH_TIME, ns);
	put(cpu->columns[COMPACT_SWITCH_PREV_STATE], !!cpu->running);
	put(cpu->columns[COMPACT_SWITCH_PID], pid_of(thread));
	put(cpu->columns[COMPACT_SWITCH_PRIO], 120);
	put(cpu->columns[COMPACT_SWITCH_NAME], MIN(thread, NOISY));
	cpu->running = thread;
}

/* The task on @by, or an interrupt if that is idle, starts @thread on @cpu. */
static void start(struct cpu *by, uint64_t ns, struct cpu *cpu, uint32_t thread)
{
	put_time(by, COMPACT_WAKING_TIME, ns);
	put(by->columns[COMPACT_WAKING_PID], pid_of(thread));
	put(by->columns[COMPACT_WAKING_CPU], cpu - cpus);
	put(by->columns[COMPACT_WAKING_PRIO], 120);
	put(by->columns[COMPACT_WAKING_NAME], MIN(thread, NOISY));
	put(by->columns[COMPACT_WAKING_FLAGS], by->running ? 1 : 9);
	switch_to(cpu, ns + 10 * US, thread);
}

static void job_event(uint64_t ns, uint32_t kind, uint32_t frame)
{
	put_number(fields, 1, 7);
	put_number(fields, 2, frame + 1);
	event(&cpus[kind == QUEUED ? 0 : 3], ns, kind);
}

static void draw(uint64_t ns, uint32_t frame)
{
	start(cpus, ns, cpus, GAME);
	for (int i = 0; i < 20; i++)
		section(cpus, ns + (i + 1) * 100 * US, 90 * US, "Update transforms");
	ns += 2200 * US;
	if (frame % 100 == 50) {
		start(cpus, ns, &cpus[1], SERVICE);
		switch_to(cpus, ns + 20 * US, IDLE);
		start(&cpus[1], ns + 40 * US, &cpus[2], DECODER);
		switch_to(&cpus[1], ns + 60 * US, IDLE);
		ns += 12000 * US;
		start(&cpus[2], ns, &cpus[1], SERVICE);
		switch_to(&cpus[2], ns + 20 * US, IDLE);
		start(&cpus[1], ns + 40 * US, cpus, GAME);
		switch_to(&cpus[1], ns + 60 * US, IDLE);
	}
	job_event(ns + 100 * US, QUEUED, frame);
	section(cpus, ns + 110 * US, 100 * US, "eglSwapBuffers");
	switch_to(cpus, ns + 300 * US, IDLE);
	put_number(fields, 5, (ns + 200 * US) * 12 / 625);
	job_event(ns + 200 * US, SUBMITTED, frame);
	put_number(fields, 6, (ns + 200 * US) * 12 / 625);
	put_number(fields, 7, (ns + 2200 * US) * 12 / 625);
	job_event(ns + 2300 * US, RETIRED, frame);
}

static void make_noise(uint64_t ns)
{
	for (uint32_t i = 0; i < NOISY_THREADS * (CPUS - FIRST_NOISY_CPU); i++, ns += 80 * US) {
		struct cpu *by = &cpus[FIRST_NOISY_CPU + (i + 3) % 4];
		struct cpu *cpu = &cpus[FIRST_NOISY_CPU + i % 4];

		start(by, ns, cpu, NOISY + i);
		if (by->running)
			switch_to(by, ns + 20 * US, IDLE);
		section(cpu, ns + 30 * US, 30 * US, "binder transaction async");
	}
	switch_to(&cpus[CPUS - 1], ns, IDLE);
}

static void flush(struct cpu *cpu)
{
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		put_bytes(message, COMPACT_NAME, names[i], strlen(names[i]));
	for (int i = 0; i < COMPACT_FIELDS; i++) {
		if (cpu->columns[i]->len)
			put_message(message, i, cpu->columns[i]);
		cpu->last_ns[i] = 0;
	}
	put_number(cpu->events, BUNDLE_CPU, cpu - cpus);
	put_message(cpu->events, BUNDLE_COMPACT, message);
	put_message(message, PACKET_FTRACE, cpu->events);
	put_message(outer, TRACE_PACKET, message);
	if (!fwrite(outer->str, outer->len, 1, stdout))
		g_error("cannot write");
	g_string_truncate(outer, 0);
}

int main(int argc, char **argv)
{
	uint32_t frames = argc == 2 ? atoi(argv[1]) : 0;

	fields = g_string_new(NULL);
	message = g_string_new(NULL);
	outer = g_string_new(NULL);
	for (int i = 0; i < CPUS; i++) {
		cpus[i].events = g_string_new(NULL);
		for (int column = 0; column < COMPACT_FIELDS; column++)
			cpus[i].columns[column] = g_string_new(NULL);
	}
	for (uint32_t frame = 0; frame < frames; frame++) {
		uint64_t ns = 100000000000000 + (uint64_t)frame * PERIOD_NS;

		draw(ns, frame);
		make_noise(ns);
		if ((frame + 1) % FRAMES_PER_BUNDLE == 0 || frame + 1 == frames)
			for (int i = 0; i < CPUS; i++)
				flush(&cpus[i]);
	}
	return !frames || fflush(stdout);
}
