/* SPDX-License-Identifier: GPL-2.0 */
/**
 * DOC: A software Intel GPU
 *
 * The unmodified i915 and xe drivers probe this model as a Skylake (Gen9) or an Alder Lake-P
 * (Gen12), and run real jobs on it. It draws nothing. It executes the commands that order work and
 * signal its end, and lets each batch take a known time.
 *
 * A driver's register accesses arrive in registers.c. Either execlists.c or, once the driver has
 * registered a context with the GuC, guc_scheduler.c chooses each engine's context. engine.c runs
 * that context from a timer, through commands.c, and tells truth.c what ran.
 *
 * The model follows the drivers' source, not silicon: its GuC scheduler and its preemption points
 * are invented. model_lock guards everything.
 */
#ifndef MODEL_INTEL_H
#define MODEL_INTEL_H

#include <linux/bits.h>
#include <linux/hrtimer.h>
#include <linux/sizes.h>

#include "truth.h"

#define ENGINE_COUNT 5
/* From a doorbell to the engine's answer. */
#define LATENCY_NS 5000

/* BAR 0 holds the registers, and from here on the global page table. */
#define BAR_BYTES SZ_16M
#define GGTT_OFFSET SZ_8M

/* The hardware's numbers, and the GuC's. */
enum engine_class {
	CLASS_RENDER,
	CLASS_VIDEO,
	CLASS_ENHANCE,
	CLASS_COPY,
	CLASS_COUNT
};

/* Dwords of a context's image, which begins a page into the context. */
enum {
	IMAGE_HEAD = 0x05,
	IMAGE_TAIL = 0x07,
	IMAGE_START = 0x09,
	IMAGE_CONTROL = 0x0b,
	IMAGE_TIMESTAMP = 0x23,
	IMAGE_PML4_HIGH = 0x31,
	IMAGE_PML4_LOW = 0x33,
};

#define RING_TAIL_MASK 0x1ffff8

#define IRQ_USER BIT(0)
#define IRQ_CONTEXT_SWITCH BIT(8)
#define IRQ_SEMAPHORE BIT(11)

struct engine_info {
	const char *name;
	u32 base;
	u8 class, instance;
	/* Gen9: its identity register and its half of that. Gen12: its bank and its bit there. */
	u8 irq_bank, irq_shift;
	/* Its bits in Gen9's master interrupt register, and in the reset register. */
	u8 master_bit, reset_bit;
};

/* Where a context has got to. It is saved with the context. */
struct progress {
	u32 head;
	/* 0 in the ring, 1 in a batch, and 2 in a batch that it called. */
	u32 depth;
	u64 batch, return_to;
	/* The batch is in the context's own address space, as a program's is. Those are the jobs. */
	bool is_job;
	bool arbitration;
	/* No preemption until the next arbitration point. */
	bool held;
	/* Work to do before the next command. */
	u64 work_ns;
	struct truth_job job;
};

struct engine {
	const struct engine_info *info;
	struct truth_engine truth;
	struct hrtimer timer;
	/* The time up to which the engine has run. */
	u64 now;
	bool stopped;
	/* truth.c has been told that the job is running. */
	bool in_run;
	/* Gen12: the interrupts that the driver has yet to collect. */
	u32 irqs;

	/* The loaded context. The rest means nothing while @image is NULL. */
	u32 *image;
	u32 context;
	u32 ring_start, ring_bytes, tail;
	u64 pml4;
	/* Its timestamp, less the GPU's clock. */
	u32 timestamp_offset;
	struct progress at;
	bool working;
	/* It waits on a semaphore, and since when. The semaphore may be the driver's own pause. */
	bool waiting, wait_announced, paused;
	u64 wait_start_ns;

	struct {
		u64 active[2], pending[2];
		bool has_pending;
		u32 port_writes[4], port_write_count;
		u32 status_index;
	} execlists;

	struct {
		struct guc_context *context;
		u64 slice_end_ns;
	} guc;
};

/* main.c */
extern unsigned int gen;
extern unsigned int poll_us;
extern unsigned int late_switch_us;
extern unsigned int batch_us[CLASS_COUNT];
extern struct engine engines[ENGINE_COUNT];

#define for_each_engine(e) for (struct engine *e = engines; e < engines + ENGINE_COUNT; e++)

/* pci.c */
int pci_plug(u16 device, bool for_xe);
void pci_interrupt(void);

/* registers.c */
int registers_init(void);
u32 *reg(u32 offset);
u64 gpu_clock(u64 ns);
u64 bar_read(u32 offset, unsigned int bytes);
void bar_write(u32 offset, u64 value, unsigned int bytes);

/* memory.c. An address that is not mapped leads to a scratch page. */
u32 *ggtt(u32 address);
u32 *ppgtt(u64 pml4, u64 address);

/* interrupts.c. Here and below, a read or write returns whether the register was its own. */
void interrupt_engine(struct engine *e, u32 bits);
void interrupt_guc(void);
bool interrupts_read(u32 offset, u32 *value);
bool interrupts_write(u32 offset, u32 value);

/* engine.c */
void engine_init(struct engine *e, const struct engine_info *info);
void engine_wake(struct engine *e, u64 when_ns);
void engine_run(struct engine *e);
void engine_stop(struct engine *e, bool stopped);
void engine_reset(struct engine *e);
bool engine_can_switch(const struct engine *e);
bool engine_ring_is_empty(const struct engine *e);
void engine_begin_job(struct engine *e);
void engine_end_job(struct engine *e);
void context_load(struct engine *e, u32 context);
void context_save(struct engine *e, enum truth_end why);
void context_abandon(struct engine *e);
u32 context_timestamp(const struct engine *e, u64 now);

/* commands.c */
bool command_execute(struct engine *e);

/* execlists.c */
void execlists_schedule(struct engine *e);
void execlists_complete(struct engine *e);
void execlists_reset(struct engine *e);
bool execlists_is_pause(const struct engine *e, u32 semaphore);
bool execlists_write(struct engine *e, u32 offset, u32 value);

/* caching.c */
int caching_init(void);

#endif
