// SPDX-License-Identifier: GPL-2.0
/* What the module and gpuprof-record say of the recording itself: its ends, and what it cannot see. */
#include "import/events/fields.h"

enum {
	DEV,
	DRIVER,
	REASON
};

struct status {
	bool started, ended, off;
	int64_t off_since_ns;
};

static const struct gp_field status_fields[] = { { "enabled" }, {} };
static const struct gp_field unseen_fields[] = {
	[DEV] = { "dev", GP_WORD },
	[DRIVER] = { "driver", GP_WORD },
	[REASON] = { "reason", GP_WORD },
	{},
};

static void add_off_gap(struct gp_builder *builder, struct status *status, int64_t end_ns)
{
	gp_build_gap(builder, &(struct gp_gap){ status->off_since_ns, end_ns, .cpu = GP_NO_CPU,
						.reason = GP_GAP_ACCOUNTING_OFF });
}

static void on_status(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct status *status = state;
	bool off = !event->field[0].number;

	if (off && !status->off)
		status->off_since_ns = event->time_ns;
	else if (!off && status->off)
		add_off_gap(builder, status, event->time_ns);
	status->off = off;
}

static void on_unseen(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct gp_text reason = event->field[REASON].text;
	bool whole_driver = gp_text_is(reason, "driver") || gp_text_is(reason, "detached");
	g_autofree char *driver = gp_text_dup(event->field[DRIVER].text);
	g_autofree char *what = NULL;

	if (gp_text_is(reason, "rocm"))
		what = g_strdup("ROCm and HIP compute");
	else if (whole_driver)
		what = g_strdup_printf("the jobs of the %.32s driver", driver);
	else
		what = g_strdup_printf("work that bypasses the scheduler of %.32s", driver);
	gp_build_unseen(builder, event->field[DEV].text, what, whole_driver);
}

static void on_marker(struct gp_builder *builder, void *state, const struct gp_event *event)
{
	struct status *status = state;
	struct gp_note note;

	if (!gp_marker_note(event, "start", &note) && !gp_marker_note(event, "end", &note) &&
	    !gp_marker_note(event, "unseen", &note))
		return;
	if (note.kind == GP_NOTE_START) {
		if (!status->started)
			gp_build_timeline(builder)->whole_from_ns = event->time_ns;
		status->started = true;
		gp_build_exits_recorded(builder);
	} else if (note.kind == GP_NOTE_END) {
		status->ended = true;
	} else if (note.kind == GP_NOTE_UNSEEN) {
		gp_build_unseen(builder, gp_text_of(note.unseen.dev ?: "other"),
				note.unseen.what ?: "some of its work", false);
	}
	gp_note_clear(&note);
}

static void finish(struct gp_builder *builder, void *state)
{
	struct status *status = state;

	if (status->off)
		add_off_gap(builder, status, INT64_MAX);
	if (status->started && !status->ended)
		gp_build_cut(builder, GP_NO_CPU, gp_build_timeline(builder)->last_ns);
}

const struct gp_decoder gp_status_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "gpuprof_status", on_status, status_fields, 1 },
			{ "gpuprof_unseen", on_unseen, unseen_fields, GP_BIT(DEV) },
			GP_MARKER_HANDLERS(on_marker),
			{},
		},
	.state_size = sizeof(struct status),
	.finish = finish,
};
