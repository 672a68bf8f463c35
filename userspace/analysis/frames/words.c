// SPDX-License-Identifier: GPL-2.0
#include "analysis/frames/words.h"

/* A second cause is told if it has this share of the first one's time, and of the delay. */
#define SECOND_SHARE 0.4

/* A cause is told as VERB, its time, REST; and then with a culprit: BEFORE, its name, AFTER. */
static const struct {
	const char *name, *legend;
	const char *verb, *rest, *before, *after;
} causes[GP_CAUSES] = {
	[GP_CAUSE_UNKNOWN] = { "unknown", "not recorded", "spent",
			       "on something that the recording does not show", ", in ", "" },
	[GP_CAUSE_CPU] = { "cpu", "its own thread, running", "ran for", "on the CPU", ", in ", "" },
	[GP_CAUSE_CPU_OTHER] = { "cpu_other", "a CPU that another task held", "waited", "for a CPU",
				 ", which ", " held" },
	[GP_CAUSE_THREAD] = { "thread", "another thread", "waited", "for another thread", ", ",
			      "" },
	[GP_CAUSE_IO] = { "io", "storage", "waited", "for storage or a page fault", ", in ", "" },
	[GP_CAUSE_SLEEP] = { "sleep", "a timer", "slept for", "on a timer", ", that of ", "" },
	[GP_CAUSE_GPU] = { "gpu", "its own GPU jobs", "waited", "for its own GPU jobs", ", on ",
			   "" },
	[GP_CAUSE_GPU_OTHER] = { "gpu_other", "another process's GPU jobs", "waited", "for the GPU",
				 ", behind ", "" },
	[GP_CAUSE_DISPLAY] = { "display", "the display", "waited", "for the display", ", ", "" },
};

const char *gp_cause_name(enum gp_cause cause)
{
	return causes[cause].name;
}

const char *gp_cause_words(enum gp_cause cause)
{
	return causes[cause].legend;
}

const char *gp_bound_name(enum gp_bound bound)
{
	static const char *const names[GP_BOUNDS] = {
		[GP_BOUND_GPU] = "gpu",
		[GP_BOUND_CPU] = "cpu",
		[GP_BOUND_DISPLAY] = "display",
		[GP_BOUND_LIMITER] = "limiter",
	};

	return names[bound];
}

void gp_append_ms(GString *text, double ns)
{
	g_string_append_printf(text, "%.*f", ns >= 9.95e6 ? 0 : ns >= 0.995e6 ? 1 : 2, ns / 1e6);
}

void gp_append_culprit(GString *text, struct gp_culprit culprit)
{
	g_string_append(text, *culprit.name ? culprit.name : "a task");
	if (culprit.pid)
		g_string_append_printf(text, " (%d)", culprit.pid);
}

void gp_append_cause(GString *text, enum gp_cause cause, struct gp_culprit culprit, double ns)
{
	/* Of a waker with no states, it is known only that the frame waited for it. */
	bool unseen_waker = cause == GP_CAUSE_UNKNOWN && culprit.pid;

	g_string_append_printf(text, "%s ", unseen_waker ? "waited" : causes[cause].verb);
	gp_append_ms(text, ns);
	g_string_append_printf(text, " ms %s", unseen_waker ? "to be woken" : causes[cause].rest);
	if (!culprit.name)
		return;
	g_string_append(text, unseen_waker ? " by " : causes[cause].before);
	gp_append_culprit(text, culprit);
	g_string_append(text, causes[cause].after);
}

static void append_causes(GString *text, const struct gp_frame *frame)
{
	const int64_t *path_ns = frame->path_ns;
	enum gp_cause second = frame->cause;
	bool mostly = frame->culprit_ns >= 0.9 * path_ns[frame->cause];
	int64_t ns = mostly || !frame->culprit.name ? path_ns[frame->cause] : frame->culprit_ns;

	g_string_append(text, ": it ");
	gp_append_cause(text, frame->cause, frame->culprit, ns);
	for (enum gp_cause cause = 0; cause < GP_CAUSES; cause++)
		if (cause != frame->cause &&
		    (second == frame->cause || path_ns[cause] > path_ns[second]))
			second = cause;
	if (path_ns[second] && path_ns[second] >= SECOND_SHARE * ns &&
	    (!frame->late || path_ns[second] > frame->usual_ns)) {
		g_string_append(text, ", and ");
		gp_append_cause(text, second, (struct gp_culprit){}, path_ns[second]);
	}
}

char *gp_frame_sentence(const struct gp_report *report, const struct gp_stream_report *stream,
			const struct gp_frame *frame)
{
	double length_ns = frame->end_ns - frame->start_ns;
	GString *text = g_string_new(NULL);

	g_string_printf(text, "Frame %u ", frame->index);
	if (frame->pause) {
		g_string_append_printf(text, "was a pause of %.*f s: the program drew nothing%s",
				       length_ns < 1e9 ? 2 : 1, length_ns / 1e9,
				       frame->cause == GP_CAUSE_SLEEP ? ", and slept" : "");
	} else if (frame->left_out) {
		g_string_append(text, "is left out, since events are missing from it");
	} else {
		g_string_append(text, frame->open ? "never ended. It had taken " : "took ");
		gp_append_ms(text, length_ns);
		g_string_append(text, frame->late ? " ms, not " : " ms");
		if (frame->late)
			gp_append_ms(text, frame->usual_ns);
		append_causes(text, frame);
	}
	g_string_append(text, frame->shown_ns == GP_NEVER_SHOWN ? ". It was never shown." : ".");
	return g_string_free(text, FALSE);
}
