// SPDX-License-Identifier: GPL-2.0
/* The register of devices and engines. Entries are added and never removed. */

#include <linux/module.h>
#include <linux/vmalloc.h>

#include "client.h"
#include "compat/library.h"
#include "control.h"
#include "enabled.h"
#include "state.h"
#include "view.h"

#define MOST_DEVICES 64

static unsigned int max_devices = 8;
module_param(max_devices, uint, 0444);
MODULE_PARM_DESC(max_devices, "GPUs and display controllers that can be followed (default: 8)");

/**
 * struct device_register - the devices met so far
 * @lock: guards changes to the rest; see lock.h
 * @devices: room for max_devices
 * @count: how many are in use; read with no lock
 * @refused: times that a device found no room
 * @epoch: how many resets there have been
 * @since_ns: when the epoch began
 * @counted_ns: how long accounting had been on in it, at @changed_ns
 * @changed_ns: when it was last turned on or off, or @epoch changed
 * @clock_sources: the clocks that new devices start with
 */
static struct device_register {
	raw_spinlock_t lock;
	struct gpuprof_device *devices;
	unsigned int count;
	u64 refused;
	u64 epoch;
	u64 since_ns;
	u64 counted_ns;
	u64 changed_ns;
	struct hlist_head clock_sources;
} reg;

/* The register's lock guards changes to these too. */
struct gpuprof_handles gpuprof_device_handles, gpuprof_engine_handles;

int gpuprof_devices_init(void)
{
	if (!max_devices || max_devices > MOST_DEVICES) {
		pr_err("gpuprof: max_devices must be from 1 to %u\n", MOST_DEVICES);
		return -EINVAL;
	}
	memset(&reg, 0, sizeof(reg));
	raw_spin_lock_init(&reg.lock);
	gpuprof_handles_forget();
	gpuprof_enabled_set(true);
	reg.since_ns = ktime_get_ns();
	reg.changed_ns = reg.since_ns;
	reg.devices = vzalloc(array_size(max_devices, sizeof(*reg.devices)));
	return reg.devices ? 0 : -ENOMEM;
}

void gpuprof_devices_exit(void)
{
	vfree(reg.devices);
}

void gpuprof_devices_set(bool enabled, u64 epoch)
{
	u64 now_ns = ktime_get_ns();

	raw_spin_lock_irq(&reg.lock);
	if (epoch != reg.epoch) {
		reg.since_ns = now_ns;
		reg.counted_ns = 0;
		reg.refused = 0;
	} else if (gpuprof_enabled()) {
		reg.counted_ns += now_ns - reg.changed_ns;
	}
	reg.changed_ns = now_ns;
	reg.epoch = epoch;
	gpuprof_enabled_set(enabled);
	raw_spin_unlock_irq(&reg.lock);
	gpuprof_status_report();
}

void gpuprof_status_report(void)
{
	trace_gpuprof_status(gpuprof_enabled());
}

void gpuprof_process_exit(void)
{
	struct gpuprof_device *dev = NULL;
	struct gpuprof_owner owner;
	bool used_gpu = false;

	if (!trace_gpuprof_process_exit_enabled())
		return;
	gpuprof_owner_current(&owner);
	while (owner.tgid > 0 && (dev = gpuprof_device_next(dev)))
		used_gpu |= gpuprof_client_exit(dev, &owner);
	if (used_gpu && gpuprof_enabled())
		trace_gpuprof_process_exit(&owner);
}

u64 gpuprof_view_devices_refused(void)
{
	u64 refused;

	raw_spin_lock_irq(&reg.lock);
	refused = reg.refused;
	raw_spin_unlock_irq(&reg.lock);
	return refused;
}

struct gpuprof_device *gpuprof_device_next(struct gpuprof_device *dev)
{
	dev = dev ? dev + 1 : reg.devices;
	/* Pairs with the release in add_device(). */
	return dev < reg.devices + smp_load_acquire(&reg.count) ? dev : NULL;
}

struct gpuprof_device *gpuprof_device_named(const char *name)
{
	struct gpuprof_device *dev = NULL;

	while ((dev = gpuprof_device_next(dev)))
		if (!strncmp(dev->name, name, GPUPROF_DEV_LEN - 1))
			break;
	return dev;
}

const char *gpuprof_device_name(const struct gpuprof_device *dev)
{
	return dev->name;
}

void gpuprof_clock_source_set(struct gpuprof_clock_source *source, u32 khz, u32 max_khz,
			      u32 top_khz)
{
	struct gpuprof_device *dev;
	unsigned long flags;

	if (khz == source->khz && max_khz == source->max_khz && top_khz == source->top_khz)
		return;
	flags = gpuprof_spin_lock(&reg.lock);
	if (hlist_unhashed(&source->link))
		hlist_add_head(&source->link, &reg.clock_sources);
	source->khz = khz;
	source->max_khz = max_khz;
	source->top_khz = top_khz;
	dev = gpuprof_device_named(source->name);
	raw_spin_unlock_irqrestore(&reg.lock, flags);
	if (dev)
		gpuprof_clock(dev, khz, max_khz, top_khz);
}

void gpuprof_clock_source_remove(struct gpuprof_clock_source *source)
{
	unsigned long flags;

	flags = gpuprof_spin_lock(&reg.lock);
	hlist_del_init(&source->link);
	raw_spin_unlock_irqrestore(&reg.lock, flags);
}

/* Nothing else can reach the device yet, so its lock is not needed. */
static void start_clock(struct gpuprof_device *dev)
{
	const struct gpuprof_clock_source *source;

	dev->now_ns = gpuprof_now_ns();
	hlist_for_each_entry(source, &reg.clock_sources, link)
		if (!strcmp(source->name, dev->name))
			gpuprof_clock_set(dev, source->khz, source->max_khz, source->top_khz);
}

/* A device met late was idle for the epoch so far. */
static struct gpuprof_device *add_device(const char *name)
{
	struct gpuprof_device *dev = &reg.devices[reg.count];

	if (reg.count == max_devices) {
		reg.refused++;
		return NULL;
	}
	raw_spin_lock_init(&dev->lock);
	strscpy_pad(dev->name, name, sizeof(dev->name));
	dev->enabled = gpuprof_enabled();
	dev->free_room = GPUPROF_POOL_KEPT;
	dev->epoch = reg.epoch;
	dev->since_ns = reg.since_ns;
	dev->level_since_ns = reg.changed_ns;
	dev->sum.level_ns[0] = reg.counted_ns;
	dev->others.owner.tgid = GPUPROF_TGID_UNKNOWN;
	strscpy_pad(dev->others.owner.comm, "(others)", GPUPROF_COMM_LEN);
	dev->cgroup_count = 1;
	dev->others.cgroup = dev->cgroups;
	start_clock(dev);
	/* Whoever sees the count sees the device whole. */
	smp_store_release(&reg.count, reg.count + 1);
	return dev;
}

struct gpuprof_device *gpuprof_device_get(const void *handle, const char *name)
{
	struct gpuprof_device *dev;
	unsigned long flags;

	flags = gpuprof_spin_lock(&reg.lock);
	dev = gpuprof_device_named(name) ?: add_device(name);
	if (dev && handle)
		gpuprof_handles_add(&gpuprof_device_handles, handle, dev);
	raw_spin_unlock_irqrestore(&reg.lock, flags);
	return dev;
}

static void describe_engine(struct gpuprof_engine *engine, const struct gpuprof_engine_desc *desc)
{
	engine->desc = *desc;
	strscpy_pad(engine->desc.name, desc->name, GPUPROF_ENGINE_LEN);
	gpuprof_model_init(&engine->model, desc->width, desc->order, gpuprof_run_emit);
	if (desc->estimate)
		engine->model.flags |= GPUPROF_RUN_ESTIMATE;
	if (desc->timesliced && !desc->shared)
		engine->model.flags |= GPUPROF_RUN_GUESSED;
	gpuprof_contexts_init(engine);
}

static bool same_kind(const struct gpuprof_engine_desc *a, const struct gpuprof_engine_desc *b)
{
	return a->width == b->width && a->order == b->order && a->estimate == b->estimate &&
	       a->backend == b->backend && a->role == b->role && a->ops == b->ops &&
	       a->meter_khz == b->meter_khz && a->shared == b->shared &&
	       a->timesliced == b->timesliced;
}

static struct gpuprof_engine *engine_named(struct gpuprof_device *dev,
					   const struct gpuprof_engine_desc *desc)
{
	struct gpuprof_engine *engine;

	for (engine = dev->engines; engine < dev->engines + dev->engine_count; engine++) {
		if (strncmp(engine->desc.name, desc->name, GPUPROF_ENGINE_LEN - 1))
			continue;
		/* A driver may come back in another mode. */
		if (!engine->in_flight && !same_kind(&engine->desc, desc))
			describe_engine(engine, desc);
		/* A further ring into the same engine hides how its jobs split the time. */
		if (desc->estimate && !engine->desc.estimate) {
			engine->desc.estimate = true;
			engine->desc.order = desc->order;
			engine->model.order = desc->order;
			engine->model.flags |= GPUPROF_RUN_ESTIMATE;
		}
		return engine;
	}
	if (dev->engine_count == GPUPROF_MAX_ENGINES) {
		dev->sum.engines_refused++;
		return NULL;
	}
	engine->dev = dev;
	describe_engine(engine, desc);
	/* Pairs with the acquire in gpuprof_device_fed_by(). */
	smp_store_release(&dev->engine_count, dev->engine_count + 1);
	return engine;
}

bool gpuprof_device_fed_by(const struct gpuprof_device *dev, const char *backend)
{
	/* Whoever sees the count sees those engines' descriptions. */
	unsigned int count = smp_load_acquire(&dev->engine_count);

	while (count--)
		if (!strcmp(READ_ONCE(dev->engines[count].desc.backend), backend))
			return true;
	return false;
}

struct gpuprof_engine *gpuprof_engine_get(struct gpuprof_device *dev, const void *handle,
					  const struct gpuprof_engine_desc *desc)
{
	struct gpuprof_engine *engine;
	unsigned long flags;

	flags = gpuprof_spin_lock(&dev->lock);
	engine = engine_named(dev, desc);
	raw_spin_unlock_irqrestore(&dev->lock, flags);

	if (engine && handle) {
		flags = gpuprof_spin_lock(&reg.lock);
		gpuprof_handles_add(&gpuprof_engine_handles, handle, engine);
		raw_spin_unlock_irqrestore(&reg.lock, flags);
	}
	return engine;
}

void gpuprof_engine_forget(const void *handle)
{
	unsigned long flags = gpuprof_spin_lock(&reg.lock);

	gpuprof_handles_remove(&gpuprof_engine_handles, handle);
	raw_spin_unlock_irqrestore(&reg.lock, flags);
}

void gpuprof_handles_forget(void)
{
	raw_spin_lock_irq(&reg.lock);
	gpuprof_handles_clear(&gpuprof_device_handles);
	gpuprof_handles_clear(&gpuprof_engine_handles);
	raw_spin_unlock_irq(&reg.lock);
}
