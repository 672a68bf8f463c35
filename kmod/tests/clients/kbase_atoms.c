// SPDX-License-Identifier: GPL-2.0
/* build: -static */
/*
 * kbase_atoms JS0 JS1 JS2: run that many atoms on each job slot of Arm's kbase with
 * its no-hardware model, which never reads a job chain. Every fourth atom depends on
 * the one before it. Prints "tgid=N js0=N js1=N js2=N", of those that the driver
 * reported done.
 */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define SLOTS 3
#define MOST_IN_FLIGHT 6
#define ATOM_NUMBERS 255
#define NEEDS_JOB_SLOT (1u << 17)
#define DEPENDS_ON_DATA 1
#define EVENT_DONE 1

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

static void submit(int device, unsigned int index, unsigned int slot)
{
	/* Fragment; vertex and tiler; compute only. */
	static const uint32_t work[SLOTS] = { 1u << 0, 1u << 1 | 1u << 2, 1u << 10 };
	struct atom atom = {
		.job_chain = 0x10000,
		.user_data = { slot },
		.number = index % ATOM_NUMBERS + 1,
		.slot = slot,
		.needs = work[slot] | NEEDS_JOB_SLOT,
	};
	struct submission submission = { (uintptr_t)&atom, 1, sizeof(atom) };

	if (index % 4 == 3) {
		atom.after[0].number = (index - 1) % ATOM_NUMBERS + 1;
		atom.after[0].kind = DEPENDS_ON_DATA;
	}
	if (ioctl(device, JOB_SUBMIT, &submission))
		err(1, "submitting atom %u", index);
}

/* Waits for an atom, and returns its slot. */
static unsigned int collect(int device)
{
	struct event event;

	if (read(device, &event, sizeof(event)) != sizeof(event))
		err(1, "reading an event");
	if (event.code != EVENT_DONE || event.user_data[0] >= SLOTS)
		errx(1, "atom %u ended with code %#x", event.number, event.code);
	return event.user_data[0];
}

int main(int argc, char **argv)
{
	unsigned int left[SLOTS], done[SLOTS] = { 0 }, total = 0, sent = 0, collected = 0, slot;
	struct version version = { 11, 0xffff };
	uint32_t flags = 0;
	int device;

	if (argc != SLOTS + 1)
		errx(2, "usage: kbase_atoms JS0 JS1 JS2");
	for (slot = 0; slot < SLOTS; slot++) {
		left[slot] = atoi(argv[slot + 1]);
		total += left[slot];
	}
	device = open("/dev/mali0", O_RDWR);
	if (device < 0 || ioctl(device, VERSION_CHECK, &version) ||
	    ioctl(device, SET_FLAGS, &flags))
		err(1, "/dev/mali0");

	for (slot = 0; collected < total; slot = (slot + 1) % SLOTS) {
		if (sent == total || sent - collected == MOST_IN_FLIGHT) {
			done[collect(device)]++;
			collected++;
		}
		if (left[slot]) {
			left[slot]--;
			submit(device, sent++, slot);
		}
	}
	printf("tgid=%d js0=%u js1=%u js2=%u\n", getpid(), done[0], done[1], done[2]);
	return 0;
}
