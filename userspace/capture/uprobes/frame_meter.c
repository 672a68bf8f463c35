// SPDX-License-Identifier: GPL-2.0
#include "capture/uprobes/frame_meter.h"

#include "capture/uprobes/libraries.h"
#include "capture/uprobes/lookups.h"
#include "capture/procfs.h"
#include "format/calls.h"
#include "util/error.h"

struct gp_frame_meter {
	struct gp_live *live;
	struct gp_probes *probes;
	struct gp_calls *calls;
	GHashTable *tgids; /* by thread, during one read */
	pid_t tgid;
};

struct gp_frame_meter *gp_frame_meter_start(pid_t pid, GError **error)
{
	pid_t tgid = gp_proc_number(pid, "Tgid");
	struct gp_frame_meter *meter;
	g_auto(GStrv) dirs = NULL;
	struct gp_live *live;

	if (!tgid || !gp_proc_has_global_pids()) {
		gp_fail(error,
			tgid ? "pid %d is a container's: run this on the host" :
			       "there is no process %d",
			pid);
		return NULL;
	}
	live = gp_probes_available(error) ? gp_live_open("-meter", error) : NULL;
	if (!live)
		return NULL;
	meter = g_new0(struct gp_frame_meter, 1);
	meter->live = live;
	meter->tgid = tgid;
	meter->calls = gp_calls_new();
	meter->tgids = g_hash_table_new(NULL, NULL);
	meter->probes = gp_probes_new(live->tracing, NULL);
	dirs = gp_library_dirs(NULL, NULL);
	gp_probes_add_dirs(meter->probes, dirs);
	gp_probes_add_process(meter->probes, tgid, true);
	gp_lookups_ask_egl(meter->probes);
	return meter;
}

static void take_call(const struct gp_live_event *event, void *data)
{
	struct gp_frame_meter *meter = data;
	struct gp_call call;
	int64_t begin_ns;
	void *thread;

	if (!gp_live_call(event, &call))
		return;
	thread = GINT_TO_POINTER(call.pid);
	call.tgid = GPOINTER_TO_INT(g_hash_table_lookup(meter->tgids, thread)) ?:
			    gp_proc_number(call.pid, "Tgid")		       ?:
										 call.pid;
	g_hash_table_insert(meter->tgids, thread, GINT_TO_POINTER(call.tgid));
	if (call.tgid == meter->tgid)
		gp_calls_add(meter->calls, &call, &begin_ns);
}

GArray *gp_frame_meter_read(struct gp_frame_meter *meter)
{
	GArray *counts = g_array_new(FALSE, FALSE, sizeof(struct gp_frame_count));
	const GPtrArray *streams = gp_calls_streams(meter->calls);

	gp_live_read(meter->live, take_call, meter);
	g_hash_table_remove_all(meter->tgids);
	gp_probes_add_process(meter->probes, meter->tgid, false);

	for (guint i = 0; i < streams->len; i++) {
		const struct gp_call_stream *stream = streams->pdata[i];
		struct gp_frame_count count = {
			.source = stream->role == GP_ROLE_VA_END ? "va" : "swap",
			.label = gp_va_label(stream->context, NULL),
			.stream = i,
			.marks = stream->marks,
			.first_ns = stream->first_ns,
			.last_ns = stream->last_ns,
		};

		g_array_append_val(counts, count);
	}
	return counts;
}

void gp_frame_meter_stop(struct gp_frame_meter *meter)
{
	if (!meter)
		return;
	gp_probes_free(meter->probes);
	gp_live_close(meter->live);
	gp_calls_free(meter->calls);
	g_hash_table_unref(meter->tgids);
	g_free(meter);
}
