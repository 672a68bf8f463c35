// SPDX-License-Identifier: GPL-2.0
/* Follows modules and devices as they come and go, on behalf of all backends. */

#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/platform_device.h>

#include "backend.h"
#include "compat/pci.h"
#include "compat/tracepoints.h"
#include "core/control.h"
#include "core/tick.h"
#include "gpus.h"
#include "search.h"

/* Guards all that belongs to the hook layer in backends and their hooks. */
static DEFINE_MUTEX(hooks_lock);
/* Notifiers may only take notes while this is false. */
static bool running;

static void update_all(void)
{
	struct gpuprof_backend *const *backend;

	for (backend = gpuprof_backends; running && *backend; backend++)
		gpuprof_backend_update(*backend);
}

static void offer_tracepoint(struct tracepoint *tp, void *mod)
{
	struct gpuprof_backend *const *backend;

	for (backend = gpuprof_backends; *backend; backend++)
		gpuprof_search_offer(*backend, tp, mod);
}

static void offer_module(struct module *mod)
{
	unsigned int i;

	/* As the kernel does: a forced module's structs may have another layout. */
	if (test_bit(TAINT_FORCED_MODULE, &mod->taints))
		return;
	for (i = 0; i < mod->num_tracepoints; i++)
		offer_tracepoint(tracepoint_ptr_deref(&mod->tracepoints_ptrs[i]), mod);
}

static void search_all(struct module *mod)
{
	struct gpuprof_backend *const *backend;

	for (backend = gpuprof_backends; *backend; backend++)
		gpuprof_search_functions(*backend, mod);
}

static void forget_all(struct module *mod)
{
	struct gpuprof_backend *const *backend;

	for (backend = gpuprof_backends; *backend; backend++)
		gpuprof_backend_forget(*backend, mod);
}

static int on_module_coming(struct notifier_block *block, unsigned long state, void *mod)
{
	mutex_lock(&hooks_lock);
	if (state == MODULE_STATE_COMING) {
		offer_module(mod);
		search_all(mod);
	}
	update_all();
	mutex_unlock(&hooks_lock);
	gpuprof_tick_wake();
	return NOTIFY_OK;
}

static int on_module_going(struct notifier_block *block, unsigned long state, void *mod)
{
	if (state != MODULE_STATE_GOING)
		return NOTIFY_OK;
	mutex_lock(&hooks_lock);
	forget_all(mod);
	gpuprof_handles_forget();
	mutex_unlock(&hooks_lock);
	return NOTIFY_OK;
}

/*
 * Only this notifier lists the modules that came before gpuprof. One that is
 * already leaving may have passed on_module_going(), so its going is heeded here too.
 */
static int on_tracepoint_module(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *mod = ((struct tp_module *)data)->mod;

	mutex_lock(&hooks_lock);
	if (state == MODULE_STATE_COMING)
		offer_module(mod);
	else if (state == MODULE_STATE_GOING)
		forget_all(mod);
	mutex_unlock(&hooks_lock);
	return NOTIFY_OK;
}

static int on_device(struct notifier_block *block, unsigned long action, void *dev)
{
	struct gpuprof_backend *const *backend;

	if (action == BUS_NOTIFY_BOUND_DRIVER) {
		gpuprof_gpu_bound(dev);
		gpuprof_tick_wake();
	}
	if (action == BUS_NOTIFY_UNBOUND_DRIVER || action == BUS_NOTIFY_DRIVER_NOT_BOUND)
		gpuprof_gpu_unbound(dev);
	if (action != BUS_NOTIFY_UNBOUND_DRIVER)
		return NOTIFY_OK;
	for (backend = gpuprof_backends; *backend; backend++)
		if ((*backend)->device_gone)
			(*backend)->device_gone(dev_name(dev));
	gpuprof_device_gone(dev_name(dev));
	return NOTIFY_OK;
}

/*
 * The kernel's own module notifiers make a module's tracepoints ready as it comes, and
 * warn if a probe is left on one as it goes. So gpuprof comes after them, and goes first
 * where on_tracepoint_module() cannot. Elsewhere it goes last: an optimized kprobe that is
 * removed just before its module stays in the kernel's table, and the next one there warns.
 */
static struct notifier_block coming_block = { .notifier_call = on_module_coming, .priority = -1 };
static struct notifier_block going_block = {
	.notifier_call = on_module_going,
	.priority = GPUPROF_SEES_EARLIER_MODULES ? -1 : 2,
};
static struct notifier_block tracepoint_block = { .notifier_call = on_tracepoint_module };
static struct notifier_block platform_block = { .notifier_call = on_device };
static struct notifier_block pci_block = { .notifier_call = on_device };

/* Returns whether the next tick must come on time. */
static bool tick(void)
{
	struct gpuprof_backend *const *backend;
	bool needed = false;

	mutex_lock(&hooks_lock);
	/* This is also where a backend that has refused is detached. */
	update_all();
	for (backend = gpuprof_backends; *backend; backend++) {
		if (!(*backend)->active || !(*backend)->tick)
			continue;
		(*backend)->tick();
		needed |= !(*backend)->may_doze;
	}
	mutex_unlock(&hooks_lock);
	return gpuprof_core_tick() || needed;
}

int gpuprof_backends_show(struct seq_file *m, void *unused)
{
	struct gpuprof_backend *const *backend;

	mutex_lock(&hooks_lock);
	for (backend = gpuprof_backends; *backend; backend++)
		gpuprof_backend_show(*backend, m);
	mutex_unlock(&hooks_lock);
	return 0;
}

/* With the hooks' lock held, a driver's module cannot be freed meanwhile. */
static int meet_device(struct device *dev, void *unused)
{
	gpuprof_gpu_bound(dev);
	return 0;
}

static int watch_buses(void)
{
	int err = bus_register_notifier(&platform_bus_type, &platform_block);

	if (!err && IS_ENABLED(CONFIG_PCI)) {
		err = bus_register_notifier(&pci_bus_type, &pci_block);
		if (err)
			bus_unregister_notifier(&platform_bus_type, &platform_block);
	}
	return err;
}

static void unwatch_buses(void)
{
	if (IS_ENABLED(CONFIG_PCI))
		bus_unregister_notifier(&pci_bus_type, &pci_block);
	bus_unregister_notifier(&platform_bus_type, &platform_block);
}

int gpuprof_hooks_init(void)
{
	int err;

	err = watch_buses();
	if (err)
		return err;
	err = register_module_notifier(&going_block);
	if (err)
		goto unwatch;
	err = register_module_notifier(&coming_block);
	if (err)
		goto unregister_going;
	err = register_tracepoint_module_notifier(&tracepoint_block);
	if (err)
		goto unregister_coming;

	mutex_lock(&hooks_lock);
	bus_for_each_dev(&platform_bus_type, NULL, NULL, meet_device);
	if (IS_ENABLED(CONFIG_PCI))
		bus_for_each_dev(&pci_bus_type, NULL, NULL, meet_device);
	for_each_kernel_tracepoint(offer_tracepoint, NULL);
	search_all(NULL);
	running = true;
	update_all();
	mutex_unlock(&hooks_lock);
	gpuprof_tick_start(tick);
	return 0;

unregister_coming:
	unregister_module_notifier(&coming_block);
unregister_going:
	unregister_module_notifier(&going_block);
unwatch:
	unwatch_buses();
	return err;
}

void gpuprof_hooks_exit(void)
{
	gpuprof_tick_stop();

	/* Detach while the notifiers still keep hooked modules from leaving unseen. */
	mutex_lock(&hooks_lock);
	running = false;
	forget_all(NULL);
	mutex_unlock(&hooks_lock);

	unregister_tracepoint_module_notifier(&tracepoint_block);
	unregister_module_notifier(&coming_block);
	unregister_module_notifier(&going_block);
	unwatch_buses();
}
