// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: devfreq
 *
 * Gives a clock to any backend's device that devfreq scales. Every devfreq device
 * is followed, under its parent's name, so a GPU's clock is known at its first job.
 *
 * The transition notifier is used, not the tracepoint: Linux 5.10 lacks that, and
 * only the notifier also fires when the ceiling moves and the clock does not. The
 * ceiling is the lower of the PM QoS limit, which cooling devices and max_freq set,
 * and the highest step that is enabled.
 *
 * devfreq exports neither its list nor its class. The class is taken from the first
 * devfreq device found under a platform device, and from then on tells of each that
 * comes or goes. No reference is held, since the last one runs the driver's code.
 *
 * A build for Android's GKI can do none of that. It reads a device whenever its
 * governor has polled it and, where the kernel has that tracepoint, as its clock changes.
 */

#include <linux/platform_device.h>
#include <linux/pm_qos.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "compat/devfreq.h"
#include "core/core.h"
#include "core/text.h"
#include "table.h"

/**
 * struct scaler - a devfreq device
 * @link: in scalers
 * @devfreq: valid until the class says that it goes
 * @block: its transition notifier
 * @following: whether @block is registered
 * @source: its clock; guarded by the lock of @devfreq
 */
struct scaler {
	struct list_head link;
	struct devfreq *devfreq;
	struct notifier_block block;
	bool following;
	struct gpuprof_clock_source source;
};

/* Is taken under a new devfreq device's lock, so under it those may only be tried. */
static DEFINE_MUTEX(scalers_lock);
static LIST_HEAD(scalers);
/* Set if some device could not be followed. */
static int failure;

static u32 to_khz(unsigned long hz)
{
	return min_t(unsigned long, hz / 1000, U32_MAX);
}

/* dev_pm_qos_read_value() is not exported. */
static u32 qos_limit_khz(struct device *dev)
{
	s32 khz = PM_QOS_MAX_FREQUENCY_DEFAULT_VALUE;
	unsigned long flags;

	spin_lock_irqsave(&dev->power.lock, flags);
	if (!IS_ERR_OR_NULL(dev->power.qos))
		khz = READ_ONCE(dev->power.qos->freq.max_freq.target_value);
	spin_unlock_irqrestore(&dev->power.lock, flags);
	return khz;
}

struct ceiling {
	u32 max_khz;
	u32 top_khz;
};

/* A limit between two steps allows the lower, and one below all steps the lowest. */
static struct ceiling ceiling_of(const struct devfreq *devfreq)
{
	u32 limit_khz = min(qos_limit_khz(devfreq->dev.parent), to_khz(devfreq->scaling_max_freq));
	u32 lowest_khz = U32_MAX, max_khz = 0, top_khz = 0;
	unsigned int i;

	for (i = 0; i < gpuprof_devfreq_steps(devfreq)->max_state; i++) {
		u32 khz = to_khz(gpuprof_devfreq_steps(devfreq)->freq_table[i]);

		lowest_khz = min(lowest_khz, khz);
		top_khz = max(top_khz, khz);
		if (khz <= limit_khz)
			max_khz = max(max_khz, khz);
	}
	return (struct ceiling){ max_khz ?: min(lowest_khz, top_khz), top_khz };
}

static void on_frequency(void *unused, struct devfreq *devfreq, unsigned long hz,
			 unsigned long old_hz)
{
	struct gpuprof_device *dev = gpuprof_device_named(dev_name(devfreq->dev.parent));
	struct ceiling ceiling;

	if (!dev)
		return;
	ceiling = ceiling_of(devfreq);
	gpuprof_clock(dev, to_khz(hz), ceiling.max_khz, ceiling.top_khz);
}

static void on_poll(void *unused, struct devfreq *devfreq)
{
	on_frequency(NULL, devfreq, READ_ONCE(devfreq->previous_freq), 0);
}

static void report(struct scaler *scaler, unsigned long hz)
{
	struct ceiling ceiling = ceiling_of(scaler->devfreq);

	gpuprof_clock_source_set(&scaler->source, to_khz(hz), ceiling.max_khz, ceiling.top_khz);
}

static int on_transition(struct notifier_block *block, unsigned long phase, void *data)
{
	const struct devfreq_freqs *freqs = data;

	if (phase == DEVFREQ_POSTCHANGE)
		report(container_of(block, struct scaler, block), freqs->new);
	return NOTIFY_DONE;
}

/* A device is not ready for notifiers when its class announces it, but once it has a governor. */
static void follow(struct scaler *scaler)
{
	struct devfreq *devfreq = scaler->devfreq;

	if (!scaler->following && READ_ONCE(devfreq->governor))
		scaler->following = !devfreq_register_notifier(devfreq, &scaler->block,
							       DEVFREQ_TRANSITION_NOTIFIER);
	/* Whoever holds the lock is most likely about to notify; if not, there is the next tick. */
	if (scaler->following && mutex_trylock(&devfreq->lock)) {
		report(scaler, devfreq->previous_freq);
		mutex_unlock(&devfreq->lock);
	}
}

static void follow_all(void)
{
	struct scaler *scaler;

	mutex_lock(&scalers_lock);
	list_for_each_entry(scaler, &scalers, link)
		follow(scaler);
	mutex_unlock(&scalers_lock);
}

static int on_add(GPUPROF_CLASS_PARAMS(dev))
{
	struct scaler *scaler = kzalloc(sizeof(*scaler), GFP_KERNEL);

	if (!scaler) {
		WRITE_ONCE(failure, -ENOMEM);
		return -ENOMEM;
	}
	scaler->devfreq = container_of(dev, struct devfreq, dev);
	scaler->block.notifier_call = on_transition;
	strscpy(scaler->source.name, dev_name(dev->parent), sizeof(scaler->source.name));
	mutex_lock(&scalers_lock);
	list_add_tail(&scaler->link, &scalers);
	mutex_unlock(&scalers_lock);
	return 0;
}

static void on_remove(GPUPROF_CLASS_PARAMS(dev))
{
	struct scaler *scaler, *next;

	mutex_lock(&scalers_lock);
	list_for_each_entry_safe(scaler, next, &scalers, link) {
		if (&scaler->devfreq->dev != dev)
			continue;
		if (scaler->following)
			devfreq_unregister_notifier(scaler->devfreq, &scaler->block,
						    DEVFREQ_TRANSITION_NOTIFIER);
		gpuprof_clock_source_remove(&scaler->source);
		list_del(&scaler->link);
		kfree(scaler);
	}
	mutex_unlock(&scalers_lock);
}

static struct class_interface interface = { .add_dev = on_add, .remove_dev = on_remove };

static int take_class(struct device *dev, void *unused)
{
	int err;

	if (!dev->class || strcmp(dev->class->name, "devfreq"))
		return 0;
	if (cmpxchg(&interface.class, NULL, dev->class))
		return 1;
	err = class_interface_register(&interface);
	if (err) {
		WRITE_ONCE(failure, err);
		WRITE_ONCE(interface.class, NULL);
	}
	return 1;
}

static int search_under(struct device *dev, void *unused)
{
	return READ_ONCE(interface.class) || device_for_each_child(dev, NULL, take_class);
}

static int on_device(struct notifier_block *block, unsigned long action, void *dev)
{
	if (action == BUS_NOTIFY_BOUND_DRIVER) {
		search_under(dev, NULL);
		follow_all();
	}
	return NOTIFY_DONE;
}

static struct notifier_block platform_block = { .notifier_call = on_device };

/* A driver may also begin scaling long after it was bound. */
static void tick(void)
{
	bus_for_each_dev(&platform_bus_type, NULL, NULL, search_under);
	follow_all();
}

static void attach(const struct gpuprof_hook_set *set)
{
	failure = bus_register_notifier(&platform_bus_type, &platform_block);
	tick();
}

static void detach(void)
{
	bus_unregister_notifier(&platform_bus_type, &platform_block);
	if (interface.class)
		class_interface_unregister(&interface);
	interface.class = NULL;
}

static void describe(struct seq_file *m)
{
	const char *separator = "; has the clock of ";
	struct scaler *scaler;

	mutex_lock(&scalers_lock);
	list_for_each_entry(scaler, &scalers, link) {
		seq_puts(m, separator);
		gpuprof_put_word(m, scaler->source.name);
		separator = ", ";
	}
	if (list_empty(&scalers))
		seq_puts(m, "; no device scales its clock through devfreq");
	mutex_unlock(&scalers_lock);
	if (READ_ONCE(failure))
		seq_printf(m, "; a device may have been missed (%pe): reload gpuprof to retry",
			   ERR_PTR(READ_ONCE(failure)));
}

static struct gpuprof_hook hooks[] = {
	GPUPROF_TRACEPOINT("devfreq_monitor", on_poll),
	GPUPROF_TRACEPOINT("devfreq_frequency", on_frequency, .optional = true),
};

static const struct gpuprof_hook_set by_tracepoints =
	GPUPROF_HOOK_SET(hooks,
			 .note = "work that runs before a GPU is first polled has no cycles");
static const struct gpuprof_hook_set by_notifier = { .note = "through its transition notifier" };

struct gpuprof_backend gpuprof_devfreq_backend = {
	.name = "devfreq",
	.sets = GPUPROF_DEVFREQ_NOTIFIES ? &by_notifier : &by_tracepoints,
	.set_count = IS_ENABLED(CONFIG_PM_DEVFREQ),
	.absent =
		"this kernel has no devfreq (CONFIG_PM_DEVFREQ); only a driver's own events give clocks",
	.attach = GPUPROF_DEVFREQ_NOTIFIES ? attach : NULL,
	.detach = GPUPROF_DEVFREQ_NOTIFIES ? detach : NULL,
	.tick = GPUPROF_DEVFREQ_NOTIFIES ? tick : NULL,
	.may_doze = true,
	.describe = GPUPROF_DEVFREQ_NOTIFIES ? describe : NULL,
};
