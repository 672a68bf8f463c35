// SPDX-License-Identifier: GPL-2.0
/*
 * Remembers which process made a driver's object, for the hooks that later meet
 * it in a worker or an interrupt. When there is no room, the least recently used
 * of a few neighbours is forgotten, and counted.
 */

#include <linux/hash.h>
#include <linux/pid_namespace.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>
#include <linux/seq_file.h>
#include <linux/spinlock.h>

#include "mali.h"

#define HASH_BITS_USED 10
#define WAYS 8
#define ENTRIES ((1 << HASH_BITS_USED) + WAYS)

struct entry {
	const void *key; /* NULL if free; compared and never followed */
	u64 used;
	struct gpuprof_mali_context context;
};

/* Guards all that follows. A device's lock may be taken inside it. */
static DEFINE_RAW_SPINLOCK(table_lock);
static struct entry table[ENTRIES];
static u64 uses, last_id, pushed_out;

static struct entry *first_way(const void *key)
{
	return &table[hash_ptr(key, HASH_BITS_USED)];
}

static struct entry *find(const void *key)
{
	struct entry *entry = first_way(key), *end = entry + WAYS;

	for (; entry < end; entry++)
		if (READ_ONCE(entry->key) == key)
			return entry;
	return NULL;
}

static void start_afresh(struct gpuprof_mali_context *context)
{
	*context = (struct gpuprof_mali_context){ .id = ++last_id, .owner = gpuprof_owner_unknown };
}

/* A free entry counts as never used. */
static struct entry *add(const void *key)
{
	struct entry *oldest = first_way(key), *end = oldest + WAYS, *entry;

	for (entry = oldest + 1; entry < end; entry++)
		if (entry->used < oldest->used)
			oldest = entry;
	if (oldest->key)
		pushed_out++;
	oldest->key = key;
	start_afresh(&oldest->context);
	return oldest;
}

struct gpuprof_mali_context *gpuprof_mali_context_get(const void *key, unsigned long *flags)
	__acquires(&table_lock)
{
	struct entry *entry;

	*flags = gpuprof_spin_lock(&table_lock);
	entry = find(key) ?: add(key);
	entry->used = ++uses;
	return &entry->context;
}

struct gpuprof_mali_context *gpuprof_mali_context_find(const void *key, unsigned long *flags)
	__acquires(&table_lock)
{
	struct entry *entry;

	*flags = gpuprof_spin_lock(&table_lock);
	entry = find(key);
	return entry ? &entry->context : NULL;
}

struct gpuprof_mali_context *gpuprof_mali_context_peek(const void *key)
{
	struct entry *entry = find(key);

	if (!entry)
		return NULL;
	/* A race can only misjudge which entry is the oldest. */
	data_race(entry->used = uses);
	return &entry->context;
}

void gpuprof_mali_context_put(unsigned long flags) __releases(&table_lock)
{
	raw_spin_unlock_irqrestore(&table_lock, flags);
}

void gpuprof_mali_context_claim(struct gpuprof_mali_context *context)
{
	struct gpuprof_owner owner;

	gpuprof_owner_current(&owner);
	if (context->owner.tgid != GPUPROF_TGID_UNKNOWN &&
	    (context->owner.tgid != owner.tgid || context->owner.start_ns != owner.start_ns)) {
		struct gpuprof_atom_range atoms = context->atoms;

		start_afresh(context);
		/* The file may have been handed on with the first process's atoms still queued. */
		context->atoms = atoms;
	}
	context->owner = owner;
}

static void release(struct entry *entry)
{
	entry->key = NULL;
	entry->used = 0;
}

void gpuprof_mali_context_forget(const void *key)
{
	struct entry *entry;
	unsigned long flags;

	flags = gpuprof_spin_lock(&table_lock);
	entry = find(key);
	if (entry)
		release(entry);
	raw_spin_unlock_irqrestore(&table_lock, flags);
}

void gpuprof_mali_contexts_visit(void (*visit)(struct gpuprof_mali_context *context))
{
	struct entry *entry = table, *end;
	unsigned long flags;

	while (entry < table + ENTRIES) {
		flags = gpuprof_spin_lock(&table_lock);
		for (end = entry + WAYS; entry < end; entry++)
			if (entry->key)
				visit(&entry->context);
		raw_spin_unlock_irqrestore(&table_lock, flags);
	}
}

static void release_context(struct gpuprof_mali_context *context)
{
	release(container_of(context, struct entry, context));
}

void gpuprof_mali_contexts_clear(void)
{
	gpuprof_mali_contexts_visit(release_context);
}

void gpuprof_mali_contexts_describe(struct seq_file *m)
{
	u64 count;

	raw_spin_lock_irq(&table_lock);
	count = pushed_out;
	raw_spin_unlock_irq(&table_lock);
	if (count)
		seq_printf(m, "; %llu owners were forgotten for lack of room", count);
}

void gpuprof_mali_owner_by_pid(struct gpuprof_owner *owner, int tgid, int pid)
{
	const struct task_struct *leader;

	*owner = tgid ? gpuprof_owner_unknown : gpuprof_owner_driver;
	owner->tgid = tgid;
	owner->pid = pid;

	rcu_read_lock();
	leader = pid_task(find_pid_ns(tgid, &init_pid_ns), PIDTYPE_PID);
	if (leader) {
		owner->start_ns = leader->start_time;
		memcpy(owner->comm, leader->comm, GPUPROF_COMM_LEN);
		owner->comm[GPUPROF_COMM_LEN - 1] = '\0';
	}
	rcu_read_unlock();
}
