// SPDX-License-Identifier: GPL-2.0

#include <linux/module.h>

#include "compat/kprobe_ftrace.h"
#include "compat/modules.h"
#include "compat/tracepoints.h"
#include "probe.h"

/* A hooked function may sleep, so more calls can be open than there are CPUs. */
#define OPEN_CALLS 64
/* Holds "module:function". */
#define SYMBOL_LEN (MODULE_NAME_LEN + 64)

static bool kprobes = true;
module_param(kprobes, bool, 0444);
MODULE_PARM_DESC(kprobes, "Use kprobes where tracepoints do not suffice (default: Y)");

const char *gpuprof_probe_kprobes_missing(void)
{
	if (!IS_ENABLED(CONFIG_KPROBES))
		return "this kernel has no kprobes (CONFIG_KPROBES)";
	return kprobes ? NULL : "kprobes are turned off (load gpuprof without kprobes=0)";
}

static bool field_fits(const struct gpuprof_hook *hook, const struct trace_event_call *call)
{
	const struct trace_event_fields *field;

	for (field = call->class->fields_array; field && field->type; field++)
		if (field->type != TRACE_FUNCTION_TYPE && !strcmp(field->name, hook->field))
			return hook->has_field;
	return !hook->has_field;
}

/* Calling a probe of another prototype is fatal under CFI, so an unknown one does not fit. */
static bool prototype_fits(const struct gpuprof_hook *hook, struct tracepoint *tp,
			   struct module *mod)
{
	struct trace_event_file *file;
	unsigned int i;
	bool fits;

	if (!hook->field)
		return true;
	if (mod) {
		for (i = 0; i < mod->num_trace_events; i++) {
			const struct trace_event_call *call = mod->trace_events[i];

			if ((call->flags & TRACE_EVENT_FL_TRACEPOINT) && call->tp == tp)
				return field_fits(hook, call);
		}
		return false;
	}
	file = trace_get_event_file(NULL, hook->system, hook->name);
	if (IS_ERR(file))
		return false;
	fits = field_fits(hook, file->event_call);
	trace_put_event_file(file);
	return fits;
}

bool gpuprof_probe_is_tracepoint(const struct gpuprof_hook *hook, struct tracepoint *tp,
				 struct module *mod)
{
	return hook->kind == GPUPROF_HOOK_TRACEPOINT && !strcmp(hook->name, tp->name) &&
	       prototype_fits(hook, tp, mod);
}

static void qualify(char symbol[SYMBOL_LEN], const char *module, const char *function)
{
	snprintf(symbol, SYMBOL_LEN, "%s%s%s", module, *module ? ":" : "", function);
}

/* Symbol look-up is not exported, but a kprobe that is never armed does one. */
bool gpuprof_probe_find_function(const struct gpuprof_hook *hook, const char *module,
				 struct gpuprof_function *found)
{
	char symbol[SYMBOL_LEN];
	struct kprobe probe = { .symbol_name = symbol, .flags = KPROBE_FLAG_DISABLED };

	if (hook->kind == GPUPROF_HOOK_TRACEPOINT || gpuprof_probe_kprobes_missing())
		return false;
	qualify(symbol, module, hook->name);
	found->error = register_kprobe(&probe);
	/* A failure after the look-up leaves the address, and is for "backends" to show. */
	found->address = found->error == -ENOENT ? NULL : probe.addr;
	found->after_ftrace = gpuprof_kprobe_after_ftrace(&probe);
	if (!found->error)
		unregister_kprobe(&probe);
	if (found->address)
		gpuprof_module_of(found->address, found->module);
	return found->address;
}

static void after_breakpoint(struct kprobe *probe, struct pt_regs *regs, unsigned long flags)
{
}

/* Interrupts stay on in a kprobe that has become a jump, or that ftrace calls. */
static void make_breakpoint(const struct gpuprof_hook *hook, struct kprobe *probe)
{
	struct gpuprof_function found;

	if (gpuprof_probe_find_function(hook, hook->module, &found) && found.after_ftrace) {
		probe->addr = found.after_ftrace;
		probe->symbol_name = NULL;
	}
	/* A kprobe that has one of these never becomes a jump. */
	probe->post_handler = after_breakpoint;
}

int gpuprof_probe_attach(struct gpuprof_hook *hook)
{
	struct kretprobe *rp = &hook->kretprobe;
	char symbol[SYMBOL_LEN];

	/* A kprobe that was registered before keeps state that a second time would refuse. */
	memset(rp, 0, sizeof(*rp));
	qualify(symbol, hook->module, hook->name);
	rp->kp.symbol_name = symbol;

	switch (hook->kind) {
	case GPUPROF_HOOK_TRACEPOINT:
		hook->error = tracepoint_probe_register(hook->site, hook->probe, NULL);
		break;
	case GPUPROF_HOOK_KPROBE:
		rp->kp.pre_handler = hook->handler;
		if (hook->irqs_off)
			make_breakpoint(hook, &rp->kp);
		hook->error = register_kprobe(&rp->kp);
		break;
	case GPUPROF_HOOK_KRETPROBE:
		rp->entry_handler = hook->entry;
		rp->handler = hook->exit;
		rp->data_size = hook->data_size;
		rp->maxactive = OPEN_CALLS + num_possible_cpus();
		hook->error = register_kretprobe(rp);
		break;
	}
	rp->kp.symbol_name = hook->name;
	WRITE_ONCE(hook->attached, !hook->error);
	return hook->error;
}

void gpuprof_probe_detach(struct gpuprof_hook *hook)
{
	if (!hook->attached)
		return;
	if (hook->kind == GPUPROF_HOOK_TRACEPOINT)
		tracepoint_probe_unregister(hook->site, hook->probe, NULL);
	else if (hook->kind == GPUPROF_HOOK_KPROBE)
		unregister_kprobe(&hook->kretprobe.kp);
	else
		unregister_kretprobe(&hook->kretprobe);
	WRITE_ONCE(hook->attached, false);
}

unsigned long gpuprof_probe_missed(const struct gpuprof_hook *hook)
{
	return hook->kretprobe.nmissed + hook->kretprobe.kp.nmissed;
}
