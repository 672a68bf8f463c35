// SPDX-License-Identifier: GPL-2.0
/*
 * A request is taken to run from its adding to the first sign that it ended. The
 * sign that comes first, an engine's notify, can be tied to a request only once
 * that retires, so the runs are worked out after the last event.
 */

#include "import/events/i915_stock.h"

#include "timeline/limits.h"
#include "timeline/sort.h"
#include "util/array.h"

#define NEVER INT64_MAX

struct notify {
	int64_t time_ns;
	uint32_t global;
};

struct extra {
	uint32_t global; /* the request's number on its engine, or 0 */
	bool submitted;
};

struct gp_i915_stock {
	GArray *requests; /* struct gp_whole_job, as added */
	GArray *extras; /* struct extra, one per request */
	GArray *notifies[GP_MAX_ENGINES];
};

struct gp_i915_stock *gp_i915_stock_new(void)
{
	struct gp_i915_stock *stock = g_new0(struct gp_i915_stock, 1);

	stock->requests = g_array_new(FALSE, FALSE, sizeof(struct gp_whole_job));
	stock->extras = g_array_new(FALSE, TRUE, sizeof(struct extra));
	return stock;
}

void gp_i915_stock_free(struct gp_i915_stock *stock)
{
	for (size_t i = 0; i < GP_MAX_ENGINES; i++)
		g_clear_pointer(&stock->notifies[i], g_array_unref);
	g_array_unref(stock->extras);
	g_array_unref(stock->requests);
	g_free(stock);
}

uint32_t gp_i915_stock_add(struct gp_i915_stock *stock, const struct gp_open_job *job,
			   uint32_t engine)
{
	struct gp_whole_job request = {
		.submit_ns = job->model.queued_ns,
		.end_ns = NEVER,
		.row = job->row,
		.engine = engine,
		.flags = GPUPROF_RUN_ESTIMATE,
	};

	g_array_append_val(stock->requests, request);
	g_array_set_size(stock->extras, stock->requests->len);
	return stock->requests->len - 1;
}

void gp_i915_stock_submitted(struct gp_i915_stock *stock, uint32_t tag, int64_t now_ns)
{
	struct extra *extra = &g_array_index(stock->extras, struct extra, tag);
	struct gp_whole_job *request = &g_array_index(stock->requests, struct gp_whole_job, tag);

	if (!extra->submitted)
		request->submit_ns = now_ns;
	extra->submitted = true;
}

void gp_i915_stock_done(struct gp_i915_stock *stock, uint32_t tag, uint32_t global, int64_t now_ns)
{
	struct gp_whole_job *request = &g_array_index(stock->requests, struct gp_whole_job, tag);

	request->end_ns = MIN(request->end_ns, now_ns);
	if (global)
		g_array_index(stock->extras, struct extra, tag).global = global;
}

void gp_i915_stock_notify(struct gp_i915_stock *stock, uint32_t engine, uint32_t global,
			  int64_t now_ns)
{
	struct notify notify = { now_ns, global };

	if (!stock->notifies[engine])
		stock->notifies[engine] = g_array_new(FALSE, FALSE, sizeof(notify));
	g_array_append_val(stock->notifies[engine], notify);
}

/* The first notify since @from_ns that covers @global. Their numbers grow, but may wrap. */
static int64_t notified_at(GArray *array, int64_t from_ns, uint32_t global)
{
	const struct notify *notifies = (void *)array->data;
	size_t low = gp_first_from(array, from_ns), high = array->len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if ((int32_t)(notifies[middle].global - global) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low < array->len ? notifies[low].time_ns : NEVER;
}

static void apply_notifies(struct gp_i915_stock *stock)
{
	uint32_t last[GP_MAX_ENGINES] = {};

	for (uint32_t i = 0; i < stock->requests->len; i++) {
		struct gp_whole_job *request = &g_array_index(stock->requests, struct gp_whole_job,
							      i);
		uint32_t global = g_array_index(stock->extras, struct extra, i).global;
		GArray *notifies = stock->notifies[request->engine];

		/* The last requests never retire, but most likely kept their order. */
		if (!global && last[request->engine])
			global = last[request->engine] + 1;
		last[request->engine] = global;
		if (global && notifies)
			request->end_ns = MIN(request->end_ns,
					      notified_at(notifies, request->submit_ns, global));
	}
}

/* One completion implies all earlier ones of its context. */
static void imply_ends(struct gp_builder *builder, GArray *requests)
{
	g_autoptr(GHashTable) next = g_hash_table_new(NULL, NULL);

	for (uint32_t i = requests->len; i--;) {
		struct gp_whole_job *request = &g_array_index(requests, struct gp_whole_job, i);
		void *ctx =
			GUINT_TO_POINTER((uint32_t)gp_build_job_row(builder, request->row)->ctx);
		const struct gp_whole_job *later = g_hash_table_lookup(next, ctx);

		if (later)
			request->end_ns = MIN(request->end_ns, later->end_ns);
		g_hash_table_insert(next, ctx, request);
	}
}

void gp_i915_stock_finish(struct gp_i915_stock *stock, struct gp_builder *builder)
{
	struct gp_timeline *timeline = gp_build_timeline(builder);
	uint32_t kept = 0;

	apply_notifies(stock);
	imply_ends(builder, stock->requests);
	gp_array_for_each(struct gp_whole_job, request, stock->requests) {
		if (request->end_ns != NEVER)
			g_array_index(stock->requests, struct gp_whole_job, kept++) = *request;
		else
			gp_build_stray(builder,
				       g_array_index(timeline->engines, struct gp_engine,
						     request->engine)
					       .device,
				       GP_STRAY_QUEUED,
				       gp_build_job_row(builder, request->row)->queued_ns);
	}
	g_array_set_size(stock->requests, kept);
	gp_jobs_replay(builder, stock->requests);
}
