// SPDX-License-Identifier: GPL-2.0
/* Clock changes. Their events name a device otherwise than the job events do, or not at all. */

#include "import/events/table.h"
#include "format/fields.h"
#include "timeline/limits.h"
#include "util/array.h"

enum {
	VALUE,
	DEVICE
};

static const struct gp_field intel_fields[] = { [VALUE] = { "freq", GP_NUMBER, "new_freq" }, {} };
static const struct gp_field
	power_fields[] = { [VALUE] = { "state" }, [DEVICE] = { "gpu_id" }, {} };

static const struct gp_field devfreq_fields[] = {
	[VALUE] = { "freq" },
	[DEVICE] = { "dev_name", GP_WORD },
	{},
};

struct change {
	int64_t time_ns;
	uint32_t khz;
	bool is_gpu; /* whatever its name */
	bool from_note;
	const char *name;
};

struct state {
	GArray *changes;
	GStringChunk *names;
};

static void add_change(struct state *state, const struct gp_event *event, uint64_t khz,
		       const char *name, bool is_gpu)
{
	struct change change = { event->time_ns, MIN(khz, UINT32_MAX), is_gpu };

	if (!state->changes) {
		state->changes = g_array_new(FALSE, FALSE, sizeof(change));
		state->names = g_string_chunk_new(256);
	}
	change.name = g_string_chunk_insert_const(state->names, name);
	g_array_append_val(state->changes, change);
}

static void on_intel(struct gp_decode *decode, void *state, const struct gp_event *event)
{
	add_change(state, event, event->field[VALUE].number * 1000, "card0", true);
}

static void on_power(struct gp_decode *decode, void *state, const struct gp_event *event)
{
	char name[GPUPROF_DEV_LEN];

	g_snprintf(name, sizeof(name), "mali%u", (uint32_t)event->field[DEVICE].number);
	add_change(state, event, event->field[VALUE].number, name, true);
}

static void on_devfreq(struct gp_decode *decode, void *state, const struct gp_event *event)
{
	g_autofree char *name = gp_text_dup(event->field[DEVICE].text);

	/* Memory buses use devfreq too, some of them with "gpubw" for a name. */
	add_change(state, event, event->field[VALUE].number / 1000, name,
		   (strstr(name, "gpu") && !strstr(name, "gpubw")) || strstr(name, "mali"));
}

/* gpuprof-record notes the clock at the start, since one that never changes has no event. */
static void on_note(struct gp_decode *decode, void *data, const struct gp_event *event,
		    const struct gp_note *note)
{
	g_autofree char *name = NULL;
	struct state *state = data;

	if (strcmp(note->kind, "clocks") || gp_field_number(note->text, "khz") <= 0)
		return;
	name = gp_field_text(note->text, "dev");
	add_change(state, event, gp_field_number(note->text, "khz"), name ?: "", true);
	g_array_index(state->changes, struct change, state->changes->len - 1).from_note = true;
}

static int32_t device_named(struct gp_decode *decode, const char *name)
{
	struct gp_timeline *timeline = gp_decode_timeline(decode);

	for (uint32_t i = 0; i < timeline->engines->len; i++) {
		uint16_t device = g_array_index(timeline->engines, struct gp_engine, i).device;

		if (gp_decode_engine_jobs(decode, i) &&
		    !strcmp(g_array_index(timeline->devices, struct gp_device, device).name, name))
			return device;
	}
	return -1;
}

static void finish(struct gp_decode *decode, void *data)
{
	struct gp_timeline *timeline = gp_decode_timeline(decode);
	int32_t only = gp_decode_only_device(decode), device = -1;
	bool noted[GP_MAX_DEVICES] = {}, seen[GP_MAX_DEVICES] = {};
	const char *name = NULL;
	struct state *state = data;

	/* Any samples so far are the module's, which say more. */
	if (!state->changes || timeline->clock_samples->len)
		return;
	gp_array_for_each(struct change, change, state->changes) {
		if (change->name != name) {
			name = change->name;
			device = device_named(decode, name);
			if (device < 0 && change->is_gpu)
				device = only;
		}
		if (device < 0)
			continue;
		(change->from_note ? noted : seen)[device] = true;
		gp_decode_clock(decode, &(struct gp_clock_sample){ change->time_ns, change->khz,
								   .device = device });
	}
	for (uint32_t i = 0; i < timeline->devices->len; i++)
		if (noted[i] && !seen[i])
			gp_timeline_warn(
				timeline, "clock-assumed",
				"%s: the clock was read once, at the start, and no change was recorded; cycles assume that it stayed",
				g_array_index(timeline->devices, struct gp_device, i).name);
}

static void destroy(void *data)
{
	struct state *state = data;

	g_clear_pointer(&state->changes, g_array_unref);
	g_clear_pointer(&state->names, g_string_chunk_free);
}

const struct gp_decoder gp_clock_decoder = {
	.handlers =
		(const struct gp_handler[]){
			{ "intel_gpu_freq_change", on_intel, intel_fields, GP_BIT(VALUE) },
			{ "gpu_frequency", on_power, power_fields, GP_BIT(VALUE) },
			{ "devfreq_frequency", on_devfreq, devfreq_fields,
			  GP_BIT(VALUE) | GP_BIT(DEVICE) },
			{ "devfreq_monitor", on_devfreq, devfreq_fields,
			  GP_BIT(VALUE) | GP_BIT(DEVICE) },
			{},
		},
	.state_size = sizeof(struct state),
	.note = on_note,
	.finish = finish,
	.destroy = destroy,
};
