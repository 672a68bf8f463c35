/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_HOOK_H
#define GPUPROF_HOOK_H

#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/tracepoint.h>

#include "compat/kprobe_args.h"

/**
 * DOC: Hooks
 *
 * A backend lists hooks by name, in one or more sets, best first. The hook layer
 * attaches the first set whose required hooks all exist, in a module of any name
 * or built in. It looks again whenever a module arrives, and detaches before a
 * hooked module leaves. It holds no reference on any module.
 *
 * A name does not identify code. Two modules may each have a function of one name,
 * so a set takes its functions from the module that has the most of them. A vendor
 * may also ship its own copy of a kernel library, with the same names and other
 * structs: see &gpuprof_hook_set.kernel_layout.
 *
 * A set's hooks are attached last to first and detached first to last. List them
 * in the order of a job's life, and no job is seen to start whose end is not.
 */

struct seq_file;

enum gpuprof_hook_kind {
	GPUPROF_HOOK_TRACEPOINT,
	GPUPROF_HOOK_KPROBE,
	GPUPROF_HOOK_KRETPROBE,
};

/**
 * struct gpuprof_hook - one place in a driver
 * @kind: how to attach
 * @name: the tracepoint or function
 * @optional: the set works without it
 * @probe: a tracepoint's probe, of its exact prototype after a first void *
 * @system: the tracepoint's event system; needed only with @field
 * @field: an event field that tells two prototypes of one tracepoint apart
 * @has_field: whether the prototype of @probe is the one with @field
 * @handler: a kprobe's handler
 * @irqs_off: the kprobe is on a function that a task calls with interrupts on. The
 *	kernel would skip the kprobes in any that came, so this one keeps them out,
 *	at the cost of a breakpoint.
 * @entry: a kretprobe's entry handler, or NULL
 * @exit: a kretprobe's return handler
 * @data_size: the size of a kretprobe's data per call
 * @spent: the backend's attach or tick sets it while the hook is not needed. It
 *	is detached, or attached again, at the next tick.
 * @attached: the hook layer's, as is the rest; a backend may read this one
 * @site: the tracepoint or function of that name, while there is one
 * @module: the module that holds @site, or "" if it is built in
 * @error: why it could not be attached, or 0
 * @kretprobe: the kretprobe, and inside it the kprobe
 */
struct gpuprof_hook {
	enum gpuprof_hook_kind kind;
	const char *name;
	bool optional;

	void *probe;
	const char *system;
	const char *field;
	bool has_field;

	kprobe_pre_handler_t handler;
	bool irqs_off;
	kretprobe_handler_t entry;
	kretprobe_handler_t exit;
	size_t data_size;

	bool spent;

	bool attached;
	void *site;
	char module[MODULE_NAME_LEN];
	int error;
	struct kretprobe kretprobe;
};

/* Further members may follow, as in GPUPROF_KPROBE("f", on_f, .optional = true). */
#define GPUPROF_TRACEPOINT(_name, _probe, ...)                                                   \
	{                                                                                        \
		.kind = GPUPROF_HOOK_TRACEPOINT, .name = (_name), .probe = (_probe), __VA_ARGS__ \
	}
#define GPUPROF_KPROBE(_name, _handler, ...)                                                     \
	{                                                                                        \
		.kind = GPUPROF_HOOK_KPROBE, .name = (_name), .handler = (_handler), __VA_ARGS__ \
	}
#define GPUPROF_KRETPROBE(_name, _entry, _exit, ...)                                \
	{                                                                           \
		.kind = GPUPROF_HOOK_KRETPROBE, .name = (_name), .entry = (_entry), \
		.exit = (_exit), __VA_ARGS__                                        \
	}

/**
 * struct gpuprof_hook_set - hooks that together follow a driver
 * @hooks: the hooks, none of them shared with another set
 * @count: how many
 * @note: what "backends" adds while this set is attached, or NULL
 * @refusal: if set, finding these hooks identifies a driver that cannot be
 *	measured: nothing stays attached, and "backends" gives this reason
 * @applies: optional; whether the set suits the driver, if its hooks cannot tell.
 *	Asked about once a second while they all exist, and may sleep.
 * @kernel_layout: its handlers read the hooked code's structs as the kernel's headers
 *	lay them out. Its hooks are then taken only from code that was built with the
 *	kernel, and never from a copy such as AMD's amd-sched or a backported drm.ko.
 */
struct gpuprof_hook_set {
	struct gpuprof_hook *hooks;
	unsigned int count;
	const char *note;
	const char *refusal;
	bool (*applies)(void);
	bool kernel_layout;
};

#define GPUPROF_HOOK_SET(_hooks, ...)                                       \
	{                                                                   \
		.hooks = (_hooks), .count = ARRAY_SIZE(_hooks), __VA_ARGS__ \
	}

/**
 * struct gpuprof_backend - one driver
 * @name: its name in "backends", and in its engines' descriptions
 * @sets: its hook sets, best first
 * @set_count: how many
 * @absent: why no set exists and what to do, for "backends"
 * @attach: optional; called before a set's hooks are attached, and may sleep. It
 *	may be called for a set that then fails to attach.
 * @detach: optional; undoes @attach once no handler is running, and may sleep.
 *	The core drops the backend's jobs itself.
 * @tick: optional; called about once a second while attached, and may sleep
 * @may_doze: @tick need not come on time once no job has been in flight for some seconds
 * @device_gone: optional; a device of that name, perhaps another driver's, was unbound.
 *	It may be called at any time, even during the other calls.
 * @describe: optional; appends "; ..." to the line of an attached backend
 * @active: the hook layer's, as is the rest: the attached set, or NULL
 * @refused: why the backend gave up, or NULL
 * @foreign: an out-of-tree module that has the hooks of a set with
 *	&gpuprof_hook_set.kernel_layout, and is left alone; or ""
 */
struct gpuprof_backend {
	const char *name;
	const struct gpuprof_hook_set *sets;
	unsigned int set_count;
	const char *absent;
	void (*attach)(const struct gpuprof_hook_set *set);
	void (*detach)(void);
	void (*tick)(void);
	bool may_doze;
	void (*device_gone)(const char *name);
	void (*describe)(struct seq_file *m);

	const struct gpuprof_hook_set *active;
	const char *refused;
	char foreign[MODULE_NAME_LEN];
};

/* Ends with NULL. */
extern struct gpuprof_backend *const gpuprof_backends[];

/**
 * gpuprof_backend_refuse() - give up on a driver
 * @backend: its backend
 * @why: the reason that "backends" gives; a string constant
 *
 * The hooks are detached within a second, and stay so until the driver is loaded again.
 *
 * Context: Any.
 */
void gpuprof_backend_refuse(struct gpuprof_backend *backend, const char *why);

int gpuprof_hooks_init(void);
void gpuprof_hooks_exit(void);
/* Writes the "backends" file. */
int gpuprof_backends_show(struct seq_file *m, void *unused);

#endif
