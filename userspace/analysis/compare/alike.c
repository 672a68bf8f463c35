// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "analysis/compare/alike.h"
#include "util/error.h"

static bool same_text(const json_t *a, const json_t *b, const char *key)
{
	return !strcmp(gp_json_string(a, key), gp_json_string(b, key));
}

/* The first of @trial's streams or processes that is @like in all but its ids. */
static const json_t *find(const struct gp_trial *trial, const char *list, const json_t *like)
{
	gp_json_for_each(item, trial->report, list) {
		if (same_text(item, like, "comm") && same_text(item, like, "source") &&
		    same_text(item, like, "label"))
			return item;
	}
	return NULL;
}

/* Whether @stream is that of a compositor, beside the program that leads @trial. */
static bool only_shows(const struct gp_trial *trial, const json_t *stream)
{
	if (!trial->stream || same_text(trial->stream, stream, "comm"))
		return false;
	gp_json_for_each(other, trial->report, "streams") {
		if (json_is_true(json_object_get(other, "display")) &&
		    same_text(other, stream, "comm"))
			return true;
	}
	return false;
}

static const json_t *busiest(const struct gp_trial *trial)
{
	return json_array_get(json_object_get(trial->report, "processes"), 0);
}

/* A game that failed to start must not be judged by its compositor's frames. */
static bool all_have_stream(const GPtrArray *trials, const json_t *stream)
{
	for (unsigned int i = 0; i < trials->len; i++) {
		const struct gp_trial *trial = trials->pdata[i];

		if (!trial->stream || !find(trial, "streams", stream) || only_shows(trial, stream))
			return false;
	}
	return true;
}

static bool all_have_only_jobs(const GPtrArray *trials, const json_t *process)
{
	for (unsigned int i = 0; i < trials->len; i++) {
		const struct gp_trial *trial = trials->pdata[i];

		/* Frames that were guessed from jobs come and go with the noise. */
		if (trial->stream && !json_is_true(json_object_get(trial->stream, "estimated")))
			return false;
		if (process ? !find(trial, "processes", process) : !!busiest(trial))
			return false;
	}
	return true;
}

char *gp_trial_subject(const struct gp_trial *trial)
{
	const json_t *stream = trial->stream;
	const char *label = gp_json_string(stream, "label");

	if (stream)
		return g_strdup_printf("%s%s%s of %s", gp_json_string(stream, "source"),
				       *label ? " " : "", label, gp_json_string(stream, "comm"));
	if (busiest(trial))
		return g_strdup_printf("%s, with no frames",
				       gp_json_string(busiest(trial), "comm"));
	return g_strdup("no frames");
}

static bool refuse(const GPtrArray *trials, GError **error)
{
	const struct gp_trial *first = trials->pdata[0], *other = first;
	g_autofree char *subject = gp_trial_subject(first), *other_subject = NULL;

	for (unsigned int i = 1; i < trials->len; i++) {
		other = trials->pdata[i];
		g_free(other_subject);
		other_subject = gp_trial_subject(other);
		if (strcmp(subject, other_subject))
			break;
	}
	return gp_fail(
		error,
		"the runs are not of one program: %s has %s, and %s has %s\n"
		"Choose with --comm or --frames, or compare them as they are with --any-program.",
		first->name, subject, other->name, other_subject);
}

bool gp_choose_alike(const GPtrArray *trials, GError **error)
{
	for (unsigned int i = 0; i < trials->len; i++) {
		const json_t *stream = ((const struct gp_trial *)trials->pdata[i])->stream;

		if (!stream || !all_have_stream(trials, stream))
			continue;
		for (unsigned int j = 0; j < trials->len; j++) {
			struct gp_trial *trial = trials->pdata[j];

			trial->stream = find(trial, "streams", stream);
		}
		return true;
	}
	for (unsigned int i = 0; i < trials->len; i++) {
		if (!all_have_only_jobs(trials, busiest(trials->pdata[i])))
			continue;
		for (unsigned int j = 0; j < trials->len; j++)
			((struct gp_trial *)trials->pdata[j])->stream = NULL;
		return true;
	}
	return refuse(trials, error);
}
