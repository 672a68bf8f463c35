// SPDX-License-Identifier: GPL-2.0
/*
 * The command streamer. It executes what orders work and signals its end, and skips every other
 * command by its length.
 */
#include "batch.h"
#include "model.h"

enum command {
	NOOP = 0x00,
	USER_INTERRUPT = 0x02,
	ARB_CHECK = 0x05,
	ARB_ON_OFF = 0x08,
	BATCH_BUFFER_END = 0x0a,
	LOAD_SCAN_LINES = 0x12,
	SEMAPHORE_WAIT = 0x1c,
	STORE_DATA_IMM = 0x20,
	STORE_REGISTER_MEM = 0x24,
	FLUSH_DW = 0x26,
	REPORT_PERF_COUNT = 0x28,
	COPY_MEM_MEM = 0x2e,
	BATCH_BUFFER_START = 0x31,
	/* Not an MI command: its opcode is the header's high half. */
	PIPE_CONTROL = 0x7a00,
};

#define USE_GGTT BIT(22)

static u32 *memory(const struct engine *e, bool global, u32 low, u32 high)
{
	return global ? ggtt(low) : ppgtt(e->pml4, (u64)high << 32 | low);
}

/* Dword @i of the next command. */
static u32 fetch(const struct engine *e, unsigned int i)
{
	u64 address = e->at.batch + 4 * i;

	if (!e->at.depth)
		return *ggtt(e->ring_start + ((e->at.head + 4 * i) & (e->ring_bytes - 1)));
	return *memory(e, !e->at.is_job, address, address >> 32);
}

static unsigned int mi_length(u32 header)
{
	switch (header >> 23) {
	case 0x00 ... 0x0f:
		return 1;
	case STORE_DATA_IMM:
		return (header & 0x3ff) + 2;
	case LOAD_SCAN_LINES:
	case FLUSH_DW:
	case REPORT_PERF_COUNT:
		return (header & 0x3f) + 2;
	}
	return (header & 0xff) + 2;
}

/* In dwords. The size of the length field depends on the kind of command. */
static unsigned int command_length(const struct engine *e, u32 header)
{
	unsigned int type = header >> 29, pipeline = header >> 27 & 3, opcode = header >> 16;
	u32 mask = 0xff;

	if (type == 0)
		return mi_length(header);
	if (type == 3) {
		/* The single-dword pipeline, and 3DSTATE_VF_STATISTICS. */
		if (pipeline == 1 || opcode == 0x780b)
			return 1;
		/* The media pipeline but for GPGPU_WALKER, and 3DSTATE_SO_DECL_LIST. */
		if (pipeline == 2 && e->info->class != CLASS_RENDER)
			mask = 0xfff;
		else if (pipeline == 2 && opcode != 0x7105)
			mask = 0x7fff;
		else if (opcode == 0x7917)
			mask = 0x1ff;
	}
	return (header & mask) + 2;
}

static void store(struct engine *e, u32 *to, u32 value)
{
	WRITE_ONCE(*to, value);
	for_each_engine(other)
		if (other != e && other->waiting)
			engine_wake(other, e->now + NSEC_PER_USEC);
}

static bool semaphore_passes(const struct engine *e, const u32 *command)
{
	u32 found, wanted = command[1];

	/* One that polls a register. */
	if (command[0] & BIT(16))
		return true;
	found = READ_ONCE(*memory(e, command[0] & USE_GGTT, command[2], command[3]));
	switch (command[0] >> 12 & 7) {
	case 0:
		return found > wanted;
	case 1:
		return found >= wanted;
	case 2:
		return found < wanted;
	case 3:
		return found <= wanted;
	case 4:
		return found == wanted;
	default:
		return found != wanted;
	}
}

/* Of the registers, a command sees only the two clocks. */
static u32 read_register(const struct engine *e, u32 address)
{
	switch (address % 0x800) {
	case 0x358:
		return gpu_clock(e->now);
	case 0x3a8:
		return context_timestamp(e, e->now);
	}
	return 0;
}

/* The commands that write to memory. */
static void execute_store(struct engine *e, enum command opcode, const u32 *command)
{
	bool global = command[0] & USE_GGTT;

	switch (opcode) {
	case STORE_DATA_IMM: {
		unsigned int count = command[0] & BIT(21) ? mi_length(command[0]) - 3 : 1;

		for (int i = 0; i < count; i++)
			store(e, memory(e, global, command[1] + 4 * i, command[2]),
			      fetch(e, 3 + i));
		break;
	}
	case STORE_REGISTER_MEM:
		store(e, memory(e, global, command[2], command[3]), read_register(e, command[1]));
		break;
	case COPY_MEM_MEM:
		store(e, memory(e, command[0] & BIT(21), command[1], command[2]),
		      *memory(e, global, command[3], command[4]));
		break;
	/* These two: only a write of immediate data to an address, not to the status page. */
	case FLUSH_DW:
		if ((command[0] >> 14 & 3) == 1 && !(command[0] & BIT(21)))
			store(e, memory(e, command[1] & 4, command[1] & ~7, command[2]),
			      command[3]);
		break;
	case PIPE_CONTROL:
		if ((command[1] >> 14 & 3) == 1 && !(command[1] & BIT(21)))
			store(e, memory(e, command[1] & BIT(24), command[2], command[3]),
			      command[4]);
		break;
	default:
		break;
	}
}

static void start_batch(struct engine *e, const u32 *command)
{
	u64 target = (u64)(command[2] & 0xffff) << 32 | command[1];
	struct progress *at = &e->at;

	if (!at->depth) {
		at->depth = 1;
		at->is_job = command[0] & BIT(8);
		if (at->is_job)
			engine_begin_job(e);
	} else if (at->depth == 1 && command[0] & BIT(22)) {
		at->depth = 2;
		at->return_to = at->batch;
	} else if (at->batch - target < SZ_4K) {
		/* A short jump back is a loop. */
		at->work_ns = (u64)poll_us * NSEC_PER_USEC;
	}
	at->batch = target;
}

static void end_batch(struct engine *e)
{
	if (e->at.depth == 1)
		engine_end_job(e);
	e->at.batch = e->at.return_to;
	e->at.depth--;
}

/* The commands that steer the engine. It has already moved past them. */
static void execute_control(struct engine *e, enum command opcode, const u32 *command)
{
	struct progress *at = &e->at;

	switch (opcode) {
	case NOOP:
		if (at->depth && command[0] & BATCH_WORK) {
			at->work_ns = (u64)(command[0] & BATCH_MAX_US) * NSEC_PER_USEC;
			at->held = command[0] & BATCH_HELD;
		} else if (at->depth && command[0]) {
			at->job.tag = command[0];
		}
		break;
	case USER_INTERRUPT:
		interrupt_engine(e, IRQ_USER);
		break;
	case ARB_CHECK:
		at->held = false;
		break;
	case ARB_ON_OFF:
		at->arbitration = command[0] & 1;
		at->held = false;
		break;
	case BATCH_BUFFER_START:
		start_batch(e, command);
		break;
	case BATCH_BUFFER_END:
		if (at->depth)
			end_batch(e);
		break;
	default:
		break;
	}
}

/* Execute the next command. Returns false if it is a semaphore that must wait. */
bool command_execute(struct engine *e)
{
	u32 command[5] = { fetch(e, 0) };
	unsigned int length = command_length(e, command[0]);
	enum command opcode = command[0] >> (command[0] >> 29 ? 16 : 23);

	if (opcode <= BATCH_BUFFER_START || opcode == PIPE_CONTROL)
		for (int i = 1; i < length && i < ARRAY_SIZE(command); i++)
			command[i] = fetch(e, i);
	if (opcode == SEMAPHORE_WAIT && !semaphore_passes(e, command)) {
		e->paused = execlists_is_pause(e, command[2]);
		return false;
	}

	execute_store(e, opcode, command);
	if (e->at.depth)
		e->at.batch += 4 * length;
	else
		e->at.head = (e->at.head + 4 * length) & (e->ring_bytes - 1);
	execute_control(e, opcode, command);
	return true;
}
