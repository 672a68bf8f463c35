// SPDX-License-Identifier: GPL-2.0
#include "capture/uprobes/lookups.h"

#include "capture/uprobes/dispatch.h"
#include "capture/uprobes/search.h"

struct gp_lookups *gp_lookups_open(struct gp_probes *probes, struct gp_processes *processes)
{
	struct gp_live *live = gp_proc_has_global_pids() ? gp_live_open("-lookups", NULL) : NULL;
	struct gp_lookups *lookups;

	if (!live)
		return NULL;
	lookups = g_new0(struct gp_lookups, 1);
	lookups->live = live;
	lookups->wanted = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	lookups->probes = probes;
	lookups->processes = processes;
	probes->lookups = live->tracing;
	return lookups;
}

void gp_lookups_close(struct gp_lookups *lookups)
{
	if (!lookups)
		return;
	gp_live_close(lookups->live);
	g_hash_table_unref(lookups->wanted);
	g_free(lookups);
}

static void take_call(const struct gp_live_event *event, void *data)
{
	struct gp_lookups *lookups = data;
	g_autofree char *name = NULL;
	struct gp_process *process;
	struct gp_call call;
	void *thread;

	if (!gp_live_call(event, &call))
		return;
	thread = GINT_TO_POINTER(call.pid);
	process = gp_processes_find(lookups->processes, call.pid);
	if (!process || !gp_processes_cover(lookups->processes, process))
		return;
	g_hash_table_steal_extended(lookups->wanted, thread, NULL, (void **)&name);
	if (call.returned) {
		if (name)
			gp_probes_add_address(lookups->probes, call.pid, name, call.object,
					      process->named);
		return;
	}
	g_free(name);
	name = gp_live_text(event, "name") ?: gp_dispatch_text(call.pid, call.kind);
	if (!name || !gp_probes_want(name))
		return;
	if (call.entry_only) {
		/* The answer goes unseen, but by now it is in the process's memory. */
		process->searched_kb = 0;
		gp_search_process(lookups->probes, lookups->processes, process);
	} else {
		g_hash_table_insert(lookups->wanted, thread, g_steal_pointer(&name));
	}
}

void gp_lookups_follow(struct gp_lookups *lookups)
{
	gp_live_read(lookups->live, take_call, lookups);
}
