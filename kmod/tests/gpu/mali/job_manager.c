// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Mali's job manager
 *
 * Each of three slots runs one job and holds one more in its NEXT registers. When a job finishes,
 * the next starts at once, before the driver hears of it. When a job faults or is stopped, the slot
 * waits until the driver has cleared that interrupt, so that it can first take the next job back.
 */
#include "job_manager.h"
#include "runner.h"

#define SLOTS 3

#define JOB_STATE 0x10
#define SLOT_BASE 0x800
#define SLOT_SIZE 0x80

/* A slot's registers. The upper half of an address follows the lower. */
enum {
	HEAD = 0x00,
	TAIL = 0x08,
	CONFIG = 0x18,
	COMMAND = 0x20,
	STATUS = 0x24,
	HEAD_NEXT = 0x40,
	CONFIG_NEXT = 0x58,
	COMMAND_NEXT = 0x60,
};

/* The last four commands count only for a job whose CONFIG has that value of CHAIN_FLAG. */
enum {
	START = 1,
	SOFT_STOP,
	HARD_STOP,
	SOFT_STOP_0,
	HARD_STOP_0,
	SOFT_STOP_1,
	HARD_STOP_1,
};

#define CHAIN_FLAG BIT(11)

#define STATUS_ACTIVE 0x08
static const u32 status_after[] = {
	[RUNNER_DONE] = 0x01,
	[RUNNER_SOFT_STOPPED] = 0x03,
	[RUNNER_HARD_STOPPED] = 0x04,
	[RUNNER_FAULTED] = 0x58,
};

struct slot {
	struct runner runner;
	union {
		u32 words[SLOT_SIZE / 4];
		u64 addresses[SLOT_SIZE / 8];
	};
};

struct irq_source job_manager_irq;
static struct slot slots[SLOTS];
static u32 job_state;

/* A slot has two bits: of the interrupts, done and failed; of JOB_STATE, active and next. */
static u32 low_bit(const struct slot *slot)
{
	return BIT(slot - slots);
}

static u32 high_bit(const struct slot *slot)
{
	return low_bit(slot) << 16;
}

static void start_next(struct slot *slot, u64 now)
{
	u64 address = slot->addresses[HEAD_NEXT / 8];

	/* A job is never divided into a chain, so a stopped one resumes at its first address. */
	slot->addresses[HEAD / 8] = address;
	slot->addresses[TAIL / 8] = address;
	slot->addresses[HEAD_NEXT / 8] = 0;
	slot->words[CONFIG / 4] = slot->words[CONFIG_NEXT / 4];
	slot->words[COMMAND_NEXT / 4] = 0;
	slot->words[STATUS / 4] = STATUS_ACTIVE;
	runner_start(&slot->runner, address, now);
}

/* Follows every change to the slot or to its interrupts. */
static void advance(struct slot *slot, u64 now)
{
	u32 bits = low_bit(slot) | high_bit(slot);

	if (!slot->runner.busy && slot->words[COMMAND_NEXT / 4] == START &&
	    !(job_manager_irq.raw & high_bit(slot)))
		start_next(slot, now);

	/* Drivers count the ended jobs from JOB_STATE, so it shows no end that is not yet cleared. */
	if (job_manager_irq.raw & bits)
		return;
	job_state &= ~bits;
	if (slot->runner.busy)
		job_state |= low_bit(slot);
	if (slot->words[COMMAND_NEXT / 4] == START)
		job_state |= high_bit(slot);
}

static void on_end(struct runner *runner, enum runner_end why, u64 now)
{
	struct slot *slot = container_of(runner, struct slot, runner);

	slot->words[STATUS / 4] = status_after[why];
	irq_source_raise(&job_manager_irq, why == RUNNER_DONE ? low_bit(slot) : high_bit(slot));
	advance(slot, now);
}

static void stop(struct slot *slot, u32 command, u64 now)
{
	bool flagged = slot->words[CONFIG / 4] & CHAIN_FLAG;

	if (command == SOFT_STOP || command == (flagged ? SOFT_STOP_1 : SOFT_STOP_0))
		runner_stop(&slot->runner, RUNNER_SOFT_STOPPED, now);
	else if (command == HARD_STOP || command == (flagged ? HARD_STOP_1 : HARD_STOP_0))
		runner_stop(&slot->runner, RUNNER_HARD_STOPPED, now);
}

static struct slot *slot_at(u32 offset)
{
	u32 number = (offset - SLOT_BASE) / SLOT_SIZE;

	return number < SLOTS ? &slots[number] : NULL;
}

u32 job_manager_read(u32 offset)
{
	const struct slot *slot = slot_at(offset);

	if (slot)
		return slot->words[offset % SLOT_SIZE / 4];
	if (offset < IRQ_SIZE)
		return irq_source_read(&job_manager_irq, offset);
	return offset == JOB_STATE ? job_state : 0;
}

void job_manager_write(u32 offset, u32 value)
{
	struct slot *slot = slot_at(offset);
	u64 now = ktime_get_ns();

	if (offset < IRQ_SIZE) {
		irq_source_write(&job_manager_irq, offset, value);
		for (slot = slots; slot < slots + SLOTS; slot++)
			advance(slot, now);
	} else if (slot && offset % SLOT_SIZE == COMMAND) {
		stop(slot, value, now);
	} else if (slot) {
		slot->words[offset % SLOT_SIZE / 4] = value;
		advance(slot, now);
	}
}

void job_manager_reset(void)
{
	u64 now = ktime_get_ns();

	for (struct slot *slot = slots; slot < slots + SLOTS; slot++) {
		runner_reset(&slot->runner, now);
		memset(slot->words, 0, sizeof(slot->words));
	}
	irq_source_reset(&job_manager_irq);
	job_state = 0;
}

void job_manager_init(void)
{
	static const char *const names[SLOTS] = { "js0", "js1", "js2" };

	for (int i = 0; i < SLOTS; i++)
		runner_init(&slots[i].runner, names[i], on_end);
}
