// SPDX-License-Identifier: GPL-2.0
/*
 * Loading the GuC, and its two mailboxes: a few registers, and a pair of rings in memory. No
 * firmware runs: the file that the driver loads is a header and zeros.
 */
#include "guc.h"

#define STATUS 0xc000
#define STATUS_IN_RESET 1
#define STATUS_READY 0x8000f0ec
#define WOPCM_SIZE 0xc050
#define DMA_CONTROL 0xc314
#define WOPCM_OFFSET 0xc340
#define DOORBELL 0x1901f0
#define MAILBOX 0x190240

/* The top four bits of a message. A request with none set wants a reply. */
#define TYPE_EVENT 0x90000000
#define TYPE_SUCCESS 0xf0000000

/* In steps of 50/3 MHz. */
#define MIN_FREQUENCY 18
#define MAX_FREQUENCY 66

enum action {
	SELF_CONFIG = 0x0508,
	CONTROL_RINGS = 0x0509,
	SCHEDULE = 0x1000,
	SET_SCHEDULING = 0x1001,
	SET_POLICY = 0x100b,
	POWER_REQUEST = 0x3003,
	GET_HWCONFIG = 0x4100,
	REGISTER = 0x4502,
	DEREGISTER = 0x4503,
	REGISTER_PARALLEL = 0x4601,
	SET_USAGE_BUFFER = 0x550a,
	INVALIDATE_TLB = 0x7000,
};

/* A descriptor is the head and the tail, in dwords. */
static struct ring {
	u32 address, descriptor, bytes;
} from_host, to_host;

static u32 *ring_at(const struct ring *ring, u32 index)
{
	return ggtt(ring->address + 4 * index % ring->bytes);
}

static void send(u32 fence, const u32 *message, unsigned int length)
{
	u32 *tail = ggtt(to_host.descriptor) + 1;

	if (!to_host.bytes)
		return;
	*ring_at(&to_host, *tail) = fence << 16 | length;
	for (int i = 0; i < length; i++)
		*ring_at(&to_host, *tail + 1 + i) = message[i];
	/* The driver reads the tail, and then the message. */
	smp_store_release(tail, (*tail + 1 + length) % (to_host.bytes / 4));
	interrupt_guc();
}

void guc_send_event(enum guc_event event, u32 id, u32 value)
{
	u32 message[] = { TYPE_EVENT | event, id, value };

	send(0, message, event == GUC_SCHEDULING_SET ? 3 : 2);
}

static void configure(u32 key, u32 value)
{
	u32 *const settings[] = { &from_host.address, &from_host.descriptor, &from_host.bytes,
				  &to_host.address,   &to_host.descriptor,   &to_host.bytes };

	if (key - 0x902 < ARRAY_SIZE(settings))
		*settings[key - 0x902] = value;
}

/* The power controller starts at once, and keeps the highest frequency. */
static void power_request(u32 event, u32 shared)
{
	if (event == 0)
		ggtt(shared)[1] = 3;
	else if (event == 5)
		ggtt(shared)[33] = MIN_FREQUENCY << 8 | MAX_FREQUENCY;
	*reg(FREQUENCY_REQUEST) = MAX_FREQUENCY << 23;
}

/* A table with one entry: there is one slice. Returns its size. */
static u32 write_hwconfig(u32 address)
{
	static const u32 table[] = { 1, 1, 1 };

	if (address)
		memcpy(ggtt(address), table, sizeof(table));
	return sizeof(table);
}

static void register_parallel(const u32 *message)
{
	struct guc_context *parent = NULL;
	unsigned int width = message[10];

	for (int i = width - 1; i >= 0; i--) {
		parent = guc_register(message[2] + i, message[3], message[4] << i,
				      message[11 + 2 * i]);
		if (!parent)
			return;
		/* The driver enables only the parent. */
		parent->enabled = i > 0;
	}
	if (!parent)
		return;
	parent->queue_descriptor = message[5];
	parent->queue = message[7];
	parent->queue_bytes = message[9];
	parent->width = width;
}

static void deregister(struct guc_context *context)
{
	u32 id = context->id;

	for (int i = max(context->width, 1U) - 1; i >= 0; i--)
		guc_deregister(guc_find(id + i));
	guc_send_event(GUC_DEREGISTERED, id, 0);
}

static void set_policy(struct guc_context *context, const u32 *message, unsigned int length)
{
	for (int i = 2; i + 1 < length; i += 2) {
		u32 key = message[i] >> 16;

		if (key == 0x2001)
			context->quantum_us = message[i + 1];
		else if (key == 0x2002)
			context->preempt_timeout_us = message[i + 1];
		else if (key == 0x2003)
			context->priority = message[i + 1];
	}
	guc_wake_class(context->class);
}

/* The tails of a parallel submission come in a work queue, in units of 8 bytes. */
static void read_work_queue(const struct guc_context *parent)
{
	u32 *head = ggtt(parent->queue_descriptor), *tail = head + 1;

	while (*head != *tail) {
		const u32 *item = ggtt(parent->queue + *head);
		bool is_submission = (item[0] & 0xff) == 5;

		for (int i = 0; is_submission && i < parent->width; i++)
			guc_make_runnable(guc_find(parent->id + i),
					  8 * (i ? item[3 + i] : item[2] >> 18 & 0x7ff));
		*head = (*head + 4 * ((item[0] >> 16 & 0x7ff) + 1)) % parent->queue_bytes;
	}
}

static void schedule_context(struct guc_context *context)
{
	if (context->queue)
		read_work_queue(context);
	else
		guc_make_runnable(context, ggtt(context->address + SZ_4K)[IMAGE_TAIL]);
}

static void set_scheduling(struct guc_context *context, bool enabled)
{
	context->enabled = enabled;
	if (enabled)
		schedule_context(context);
	if (!enabled && context->engine) {
		context->disabling = true;
		guc_wake_class(context->class);
	} else {
		guc_send_event(GUC_SCHEDULING_SET, context->id, enabled);
	}
}

static void act_on_context(enum action action, const u32 *message, unsigned int length)
{
	struct guc_context *context = guc_find(message[1]);

	if (!context)
		return;
	if (action == SCHEDULE)
		schedule_context(context);
	else if (action == SET_SCHEDULING)
		set_scheduling(context, message[2]);
	else if (action == SET_POLICY)
		set_policy(context, message, length);
	else if (action == DEREGISTER)
		deregister(context);
}

/* Returns the data for the reply. An action that is not known succeeds. */
static u32 act(const u32 *message, unsigned int length)
{
	enum action action = message[0] & 0xffff;

	switch (action) {
	case SELF_CONFIG:
		configure(message[1] >> 16, message[2]);
		return 1;
	case CONTROL_RINGS:
		return 1;
	case GET_HWCONFIG:
		return write_hwconfig(message[1]);
	case SET_USAGE_BUFFER:
		guc_set_usage_buffer(message[1]);
		break;
	case POWER_REQUEST:
		power_request(message[1] >> 8, message[2]);
		break;
	case INVALIDATE_TLB:
		guc_send_event(GUC_TLB_INVALIDATED, message[1], 0);
		break;
	case REGISTER:
		guc_register(message[2], message[3], message[4], message[10]);
		break;
	case REGISTER_PARALLEL:
		register_parallel(message);
		break;
	case SCHEDULE:
	case SET_SCHEDULING:
	case SET_POLICY:
	case DEREGISTER:
		act_on_context(action, message, length);
		break;
	}
	return 0;
}

static void read_ring(void)
{
	u32 *head = ggtt(from_host.descriptor), *tail = head + 1;
	static u32 message[256];

	while (*head != READ_ONCE(*tail)) {
		u32 header = *ring_at(&from_host, *head), length = header & 0xff, reply;

		for (int i = 0; i < length; i++)
			message[i] = *ring_at(&from_host, *head + 1 + i);
		WRITE_ONCE(*head, (*head + 1 + length) % (from_host.bytes / 4));
		/* xe pads the ring with zeros before it wraps. */
		if (!length)
			continue;
		reply = TYPE_SUCCESS | act(message, length);
		if (!(message[0] >> 28))
			send(header >> 16, &reply, 1);
	}
}

bool guc_write(u32 offset, u32 value)
{
	switch (offset) {
	case WOPCM_SIZE:
	case WOPCM_OFFSET:
		/* Bit 0 says that the value is locked in. */
		*reg(offset) = value | 1;
		return true;
	case DMA_CONTROL:
		if (value & BIT(0) && value & BIT(16))
			*reg(STATUS) = STATUS_READY;
		return true;
	case DOORBELL:
		/* The top bit marks a message of the GuC's own. */
		if (*reg(MAILBOX) && !(*reg(MAILBOX) & BIT(31)))
			*reg(MAILBOX) = TYPE_SUCCESS | act(reg(MAILBOX), 4);
		if (from_host.bytes)
			read_ring();
		return true;
	}
	return false;
}

void guc_reset(void)
{
	*reg(STATUS) = STATUS_IN_RESET;
	from_host = (struct ring){};
	to_host = (struct ring){};
	guc_scheduler_reset();
}
