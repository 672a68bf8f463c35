// SPDX-License-Identifier: GPL-2.0
/*
 * FrameTimeline: SurfaceFlinger's account of each frame, from Android 12. A surface's frame ends
 * when its buffer is ready, and names the display's frame that showed it. That ends when it reaches
 * the screen. Each start and each end is a packet, and they are paired here into whole frames.
 */

#include "import/events/android.h"
#include "import/events/prune.h"
#include "import/files/perfetto/events.h"
#include "timeline/sort.h"
#include "util/array.h"

#define LAYER_PREFIX "TX - "
#define OF_DISPLAY GP_NO_ROW

/* Times are on its clock until pf_finish_frames(). */
struct frame {
	int64_t end, start;
	int64_t token, display_token;
	int32_t tgid;
	uint32_t layer; /* in the reader's strings, or OF_DISPLAY */
	uint32_t clock;
	bool dropped;
};

struct open_frame {
	int64_t cookie;
	struct frame frame;
};

struct pf_frames {
	GHashTable *open; /* struct open_frame, by its cookie */
	GArray *ended;
};

struct pf_frames *pf_frames_new(void)
{
	struct pf_frames *frames = g_new(struct pf_frames, 1);

	frames->open = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	frames->ended = g_array_new(FALSE, FALSE, sizeof(struct frame));
	return frames;
}

void pf_frames_free(struct pf_frames *frames)
{
	g_hash_table_unref(frames->open);
	g_array_unref(frames->ended);
	g_free(frames);
}

static void start_frame(struct pf_reader *reader, const struct pf_packet *packet,
			const struct pf_field *fields, bool of_display)
{
	struct gp_text layer = fields[SURFACE_LAYER].bytes;
	struct open_frame open = { fields[FRAME_COOKIE].value };

	/* A change that brings no buffer, such as a step of an animation, draws nothing. */
	if (!of_display && fields[SURFACE_IS_BUFFER].number && !fields[SURFACE_IS_BUFFER].value)
		return;
	if (gp_text_starts(layer, LAYER_PREFIX))
		layer = gp_text_after(layer, strlen(LAYER_PREFIX));
	open.frame = (struct frame){
		.start = packet->time,
		.token = fields[FRAME_TOKEN].value,
		.display_token = fields[of_display ? FRAME_TOKEN : SURFACE_DISPLAY_TOKEN].value,
		.tgid = fields[of_display ? DISPLAY_PID : SURFACE_PID].value,
		.layer = of_display ? OF_DISPLAY : pf_intern(reader, layer),
		.clock = pf_clock(reader, packet),
		.dropped = fields[of_display ? DISPLAY_PRESENT : SURFACE_PRESENT].value ==
			   PRESENT_DROPPED,
	};
	if (open.frame.tgid > 0)
		gp_prune_spare(gp_build_timeline(reader->builder),
			       gp_build_thread(reader->builder, open.frame.tgid, open.frame.tgid,
					       GP_NO_TEXT));
	if (gp_build_within(reader->builder, g_hash_table_size(reader->frames->open) + 1,
			    GP_MAX_JOBS_IN_FLIGHT, "frames in flight at once"))
		g_hash_table_add(reader->frames->open, g_memdup2(&open, sizeof(open)));
}

void pf_read_frame(struct pf_reader *reader, const struct pf_packet *packet, struct gp_text bytes)
{
	struct pf_field event, fields[FRAME_FIELDS];
	struct open_frame *open;

	pf_for_each(event, bytes, &reader->damaged) {
		pf_unpack(event.bytes, fields, &reader->damaged);
		if (event.number == TIMELINE_DISPLAY_START ||
		    event.number == TIMELINE_SURFACE_START)
			start_frame(reader, packet, fields, event.number == TIMELINE_DISPLAY_START);
		if (event.number != TIMELINE_END)
			continue;
		open = g_hash_table_lookup(reader->frames->open, &fields[FRAME_COOKIE].value);
		if (!open)
			continue;
		open->frame.end = packet->time;
		gp_build_row(reader->builder, reader->frames->ended, &open->frame, "frames");
		g_hash_table_remove(reader->frames->open, open);
	}
}

/* An app's frames are finished by its RenderThread, if it has one. Returns tgid -> pid. */
static GHashTable *find_render_threads(struct gp_roster *roster)
{
	GHashTable *threads = g_hash_table_new(NULL, NULL);
	struct gp_task *task;
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, roster->tasks);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&task)) {
		void *key = GINT_TO_POINTER(task->tgid);
		int32_t known = GPOINTER_TO_INT(g_hash_table_lookup(threads, key));

		if (!strcmp(task->comm, "RenderThread") && (!known || task->pid < known))
			g_hash_table_insert(threads, key, GINT_TO_POINTER(task->pid));
	}
	return threads;
}

static void name_unlisted(struct pf_reader *reader, int32_t tgid, struct gp_text name)
{
	if (!gp_roster_task(&reader->roster, tgid)->process_name)
		gp_roster_list_process(&reader->roster, tgid, name);
}

static void decode_frame(struct pf_reader *reader, const struct frame *frame, int32_t pid,
			 int64_t shown_ns)
{
	bool of_display = frame->layer == OF_DISPLAY;
	const char *layer = of_display ? "" : reader->strings->pdata[frame->layer];
	const struct pf_field values[] = {
		{},
		{ 1, .value = frame->tgid },
		{ 1, .value = frame->start },
		{ 1, .value = shown_ns },
		{ 1, .value = frame->token },
		{ 1, true, .bytes = gp_text_of(layer) },
	};

	/* An activity's layer is called PACKAGE/ACTIVITY. */
	if (of_display)
		name_unlisted(reader, frame->tgid, gp_text_of("surfaceflinger"));
	else if (layer[strcspn(layer, "/ [")] == '/')
		name_unlisted(reader, frame->tgid, (struct gp_text){ layer, strcspn(layer, "/") });
	pf_decode_own(reader, of_display ? GP_DISPLAY_FRAME_EVENT : GP_SURFACE_FRAME_EVENT,
		      "tgid start_ns shown_ns token layer", PF_BUFFER_FRAMES,
		      &(struct pf_item){ frame->end, .pid = pid, .flags = -1 }, values,
		      G_N_ELEMENTS(values));
}

void pf_finish_frames(struct pf_reader *reader)
{
	g_autoptr(GHashTable) displayed = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autoptr(GHashTable) render_threads = find_render_threads(&reader->roster);
	GArray *frames = reader->frames->ended;

	gp_array_for_each(struct frame, frame, frames) {
		frame->start = pf_time_ns(reader, frame->clock, frame->start);
		frame->end = pf_time_ns(reader, frame->clock, frame->end);
	}
	gp_sort_by_time(frames);
	gp_array_for_each(struct frame, frame, frames)
		if (frame->layer == OF_DISPLAY && frame->end >= 0 && !frame->dropped)
			g_hash_table_insert(displayed, &frame->token, frame);

	gp_array_for_each(const struct frame, frame, frames) {
		const struct frame *display = g_hash_table_lookup(displayed, &frame->display_token);
		void *pid = g_hash_table_lookup(render_threads, GINT_TO_POINTER(frame->tgid));

		if (frame->start < 0 || frame->end < 0 || frame->tgid <= 0)
			continue;
		decode_frame(reader, frame, GPOINTER_TO_INT(pid) ?: frame->tgid,
			     frame->dropped ? GP_NEVER_SHOWN :
			     display	    ? display->end :
					      0);
	}
}
