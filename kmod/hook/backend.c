// SPDX-License-Identifier: GPL-2.0
/* Keeps a backend's best hook set attached, and says how it fares. */

#include <linux/module.h>
#include <linux/seq_file.h>

#include "backend.h"
#include "compat/tracepoints.h"
#include "core/control.h"
#include "core/tick.h"
#include "probe.h"
#include "search.h"

static void detach(struct gpuprof_backend *backend)
{
	const struct gpuprof_hook_set *set = backend->active;
	struct gpuprof_hook *hook;

	if (!set)
		return;
	for (hook = set->hooks; hook < gpuprof_hooks_end(set); hook++)
		gpuprof_probe_detach(hook);
	tracepoint_synchronize_unregister();
	WRITE_ONCE(backend->active, NULL);
	if (backend->detach)
		backend->detach();
	gpuprof_backend_gone(backend->name);
}

void gpuprof_backend_forget(struct gpuprof_backend *backend, struct module *mod)
{
	const struct gpuprof_hook_set *set;
	struct gpuprof_hook *hook;

	for (set = backend->sets; set < gpuprof_sets_end(backend); set++) {
		for (hook = set->hooks; hook < gpuprof_hooks_end(set); hook++) {
			if (!gpuprof_hook_lies_in(hook, mod))
				continue;
			if (hook->attached)
				detach(backend);
			hook->site = NULL;
			hook->error = 0;
			WRITE_ONCE(backend->refused, NULL);
		}
	}
	if (!mod || !strcmp(mod->name, backend->foreign))
		backend->foreign[0] = '\0';
	/* A set may have no hooks. */
	if (!mod)
		detach(backend);
}

void gpuprof_backend_refuse(struct gpuprof_backend *backend, const char *why)
{
	cmpxchg(&backend->refused, NULL, why);
	gpuprof_tick_wake();
}

/* The first required hook that is missing or has failed, or NULL. */
static const struct gpuprof_hook *obstacle(const struct gpuprof_hook_set *set)
{
	const struct gpuprof_hook *hook;

	for (hook = set->hooks; hook < gpuprof_hooks_end(set); hook++)
		if (!hook->optional && (!hook->site || hook->error))
			return hook;
	return NULL;
}

static const struct gpuprof_hook_set *best_set(const struct gpuprof_backend *backend)
{
	const struct gpuprof_hook_set *set;

	for (set = backend->sets; set < gpuprof_sets_end(backend); set++)
		if (!obstacle(set) && (!set->applies || set->applies()))
			return set;
	return NULL;
}

static bool attach_hooks(const struct gpuprof_hook_set *set)
{
	struct gpuprof_hook *hook = gpuprof_hooks_end(set);

	while (hook-- > set->hooks) {
		if (hook->spent)
			gpuprof_probe_detach(hook);
		else if (hook->site && !hook->error && !hook->attached &&
			 gpuprof_probe_attach(hook) && !hook->optional)
			return false;
	}
	return true;
}

void gpuprof_backend_update(struct gpuprof_backend *backend)
{
	const struct gpuprof_hook_set *set;

	/* A failure is noted in its hook, which rules that set out of the next round. */
	do {
		set = best_set(backend);
		if (!set || set->refusal || READ_ONCE(backend->refused)) {
			detach(backend);
			return;
		}
		if (set != backend->active) {
			detach(backend);
			WRITE_ONCE(backend->active, set);
			if (backend->attach)
				backend->attach(set);
		}
	} while (!attach_hooks(set));
}

static void show_failures(const struct gpuprof_backend *backend, struct seq_file *m)
{
	const struct gpuprof_hook_set *set;
	const struct gpuprof_hook *hook;

	for (set = backend->sets; set < gpuprof_sets_end(backend); set++)
		for (hook = set->hooks; hook < gpuprof_hooks_end(set); hook++)
			if (hook->error)
				seq_printf(
					m,
					"; attaching to %s failed (%pe): reload gpuprof to retry",
					hook->name, ERR_PTR(hook->error));
}

static void show_attached(const struct gpuprof_backend *backend, struct seq_file *m)
{
	const struct gpuprof_hook_set *set = backend->active;
	const char *separator = " through";
	const struct gpuprof_hook *hook;
	unsigned long missed = 0;
	bool any_kprobe = false;

	seq_puts(m, "attached");
	for (hook = set->hooks; hook < gpuprof_hooks_end(set); hook++) {
		bool kprobe = hook->kind != GPUPROF_HOOK_TRACEPOINT;

		if (!hook->attached)
			continue;
		seq_printf(m, "%s %s %s", separator, kprobe ? "kprobe" : "tracepoint", hook->name);
		separator = ",";
		any_kprobe |= kprobe;
		missed += gpuprof_probe_missed(hook);
	}
	if (any_kprobe)
		seq_printf(m, "; nmissed=%lu", missed);
	if (set->note)
		seq_printf(m, "; %s", set->note);
	if (backend->describe)
		backend->describe(m);
}

static bool needs(const struct gpuprof_backend *backend, bool kprobe)
{
	const struct gpuprof_hook_set *set;
	const struct gpuprof_hook *hook;

	for (set = backend->sets; set < gpuprof_sets_end(backend); set++)
		for (hook = set->hooks; hook < gpuprof_hooks_end(set); hook++)
			if (!hook->optional && (hook->kind != GPUPROF_HOOK_TRACEPOINT) == kprobe)
				return true;
	return false;
}

static bool any_failed(const struct gpuprof_backend *backend)
{
	const struct gpuprof_hook_set *set;
	const struct gpuprof_hook *hook;

	for (set = backend->sets; set < gpuprof_sets_end(backend); set++) {
		hook = obstacle(set);
		if (hook && hook->error)
			return true;
	}
	return false;
}

static void show_absent(const struct gpuprof_backend *backend, struct seq_file *m)
{
	const char *no_kprobes = gpuprof_probe_kprobes_missing();

	if (no_kprobes && needs(backend, true))
		seq_printf(m, "%s; without them: ", no_kprobes);
	seq_puts(m, backend->absent);
	if (!GPUPROF_SEES_EARLIER_MODULES && needs(backend, false))
		seq_puts(
			m,
			"; this build finds a module's tracepoints only if gpuprof is loaded first");
}

void gpuprof_backend_show(const struct gpuprof_backend *backend, struct seq_file *m)
{
	const struct gpuprof_hook_set *best = best_set(backend);
	const char *why = READ_ONCE(backend->refused) ?: best ? best->refusal : NULL;

	seq_printf(m, "%s: ", backend->name);
	if (backend->active && !why) {
		show_attached(backend, m);
	} else {
		seq_puts(m, "not attached: ");
		if (why)
			seq_puts(m, why);
		else if (any_failed(backend))
			seq_puts(m, "the kernel refused a hook");
		else if (*backend->foreign)
			seq_puts(m, "the kernel's own code is not loaded");
		else
			show_absent(backend, m);
	}
	if (*backend->foreign)
		seq_printf(
			m,
			"; %s is left alone: it was built outside the kernel's tree, so its structs may have another layout",
			backend->foreign);
	show_failures(backend, m);
	seq_putc(m, '\n');
}
