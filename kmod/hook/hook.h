/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_HOOK_H
#define GPUPROF_HOOK_H

#include <linux/kprobes.h>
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
 * @entry: a kretprobe's entry handler, or NULL
 * @exit: a kretprobe's return handler
 * @data_size: the size of a kretprobe's data per call
 * @spent: the backend's attach or tick sets it while the hook is not needed. It
 *	is detached, or attached again, at the next tick.
 * @attached: the hook layer's, as is the rest; a backend may read this one
 * @site: the tracepoint or function of that name, while there is one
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
	kretprobe_handler_t entry;
	kretprobe_handler_t exit;
	size_t data_size;

	bool spent;

	bool attached;
	void *site;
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
 */
struct gpuprof_hook_set {
	struct gpuprof_hook *hooks;
	unsigned int count;
	const char *note;
	const char *refusal;
	bool (*applies)(void);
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
 * @device_gone: optional; a device of that name, perhaps another driver's, was unbound.
 *	It may be called at any time, even during the other calls.
 * @describe: optional; appends "; ..." to the line of an attached backend
 * @active: the hook layer's, as is the rest: the attached set, or NULL
 * @refused: why the backend gave up, or NULL
 */
struct gpuprof_backend {
	const char *name;
	const struct gpuprof_hook_set *sets;
	unsigned int set_count;
	const char *absent;
	void (*attach)(const struct gpuprof_hook_set *set);
	void (*detach)(void);
	void (*tick)(void);
	void (*device_gone)(const char *name);
	void (*describe)(struct seq_file *m);

	const struct gpuprof_hook_set *active;
	const char *refused;
};

/* Ends with NULL. */
extern struct gpuprof_backend *const gpuprof_backends[];

/*
 * Gives up on a driver, from any context. The hooks are detached within a second, and
 * stay so until the driver is loaded again. @why must be a string constant.
 */
void gpuprof_backend_refuse(struct gpuprof_backend *backend, const char *why);

int gpuprof_hooks_init(void);
void gpuprof_hooks_exit(void);
/* Writes the "backends" file. */
int gpuprof_backends_show(struct seq_file *m, void *unused);

#endif
