// SPDX-License-Identifier: GPL-2.0
/* Arm's kbase. A job is an atom, whose number is its place plus one. */
#include <err.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "driver.h"

#define NEEDS_JOB_SLOT (1u << 17)
#define DEPENDS_ON_DATA 1

enum {
	PRIORITY_MEDIUM,
	PRIORITY_HIGH,
	PRIORITY_LOW
};

struct version {
	uint16_t major, minor;
};

struct submission {
	uint64_t atoms;
	uint32_t count, stride;
};

struct atom {
	uint64_t job_chain;
	uint64_t user_data[2];
	uint64_t resources;
	uint16_t resource_count;
	uint8_t jit[2];
	struct {
		uint8_t number, kind;
	} after[2];
	uint8_t number, priority, core_group, slot;
	uint32_t needs;
};

struct event {
	uint32_t code;
	uint8_t number, padding[3];
	uint64_t user_data[2];
};

#define VERSION_CHECK _IOWR(0x80, 0, struct version)
#define SET_FLAGS _IOW(0x80, 1, uint32_t)
#define JOB_SUBMIT _IOW(0x80, 2, struct submission)

static bool in_flight[MAX_DEPTH + 1];

static void kbase_start(int device, unsigned int depth)
{
	struct version version = { 11, 0xffff };
	uint32_t flags = 0;

	if (ioctl(device, VERSION_CHECK, &version) || ioctl(device, SET_FLAGS, &flags))
		err(1, "making a context");
}

static void kbase_submit(int device, const struct job *job)
{
	/* Fragment; vertex and tiler; compute only. */
	static const uint32_t work[] = { 1u << 0, 1u << 1 | 1u << 2, 1u << 10 };
	struct atom atom = {
		.job_chain = job->description.address,
		.number = job->place + 1,
		.slot = job->engine,
		.needs = work[job->engine] | NEEDS_JOB_SLOT,
	};
	struct submission submission = { (uintptr_t)&atom, 1, sizeof(atom) };

	if (job->priority)
		atom.priority = job->priority > 0 ? PRIORITY_HIGH : PRIORITY_LOW;
	/* An atom that depends on a failed one fails too. Once that is known, begin anew. */
	if (job->after >= 0 && in_flight[job->after + 1]) {
		atom.after[0].number = job->after + 1;
		atom.after[0].kind = DEPENDS_ON_DATA;
	}
	if (ioctl(device, JOB_SUBMIT, &submission))
		err(1, "submitting an atom");
	in_flight[atom.number] = true;
}

static void kbase_wait(int device, unsigned int place)
{
	struct event event;

	while (in_flight[place + 1]) {
		if (read(device, &event, sizeof(event)) != sizeof(event))
			err(1, "reading an event");
		in_flight[event.number] = false;
	}
}

const struct driver kbase = { kbase_start, kbase_submit, kbase_wait };
