// SPDX-License-Identifier: GPL-2.0
/* Pairs a driver's events by key, and feeds them to the engine model. */

#include "timeline/jobs.h"

#include "timeline/state.h"
#include "timeline/sort.h"

struct engine {
	struct gpuprof_model model;
	struct gp_job_pool *pool;
	uint16_t index;
	int64_t now_ns;
};

/**
 * struct gp_job_pool - all jobs in flight
 * @builder: the owner
 * @buckets: a chained hash table, since nearly every event adds or removes
 *	a job and must not allocate
 * @bucket_bits: its size
 * @count: the jobs in it
 * @spare: freed jobs
 * @unknown_thread: the task of jobs whose queueing was not seen, plus 1
 * @void_fills: the rows of jobs that never finished, but were lent time
 * @rings: the struct gpuprof_ring of the names looked up so far
 * @engines: by the timeline's index; NULL for those that have no model
 */
struct gp_job_pool {
	struct gp_builder *builder;
	struct gp_open_job **buckets;
	unsigned int bucket_bits;
	size_t count;
	struct gp_open_job *spare;
	uint32_t unknown_thread;
	GHashTable *void_fills;
	GArray *rings;
	struct engine *engines[GP_MAX_ENGINES];
};

/* A completion this long before a hand-over is that of the same job. */
#define MAX_EARLY_NS 1000000
#define KEPT_RINGS 4096

static struct gp_open_job **bucket_of(struct gp_job_pool *pool, const struct gp_job_key *key)
{
	const uint64_t golden = 0x9e3779b97f4a7c15ULL;
	uint64_t hash = ((key->family * golden + key->a) * golden + key->b) * golden;

	return &pool->buckets[hash >> (64 - pool->bucket_bits)];
}

static void link_job(struct gp_job_pool *pool, struct gp_open_job *job)
{
	struct gp_open_job **bucket = bucket_of(pool, &job->key);

	job->next = *bucket;
	*bucket = job;
}

static void grow(struct gp_job_pool *pool)
{
	g_autofree struct gp_open_job **old = pool->buckets;
	size_t size = (size_t)1 << pool->bucket_bits++;

	pool->buckets = g_new0(struct gp_open_job *, size * 2);
	for (size_t i = 0; i < size; i++) {
		for (struct gp_open_job *job = old[i], *next; job; job = next) {
			next = job->next;
			link_job(pool, job);
		}
	}
}

struct gp_open_job *gp_job_find(struct gp_builder *builder, struct gp_job_key key)
{
	struct gp_open_job *job = *bucket_of(builder->job_pool, &key);

	while (job && (job->key.b != key.b || job->key.a != key.a || job->key.family != key.family))
		job = job->next;
	return job;
}

void gp_job_forget(struct gp_builder *builder, struct gp_open_job *job)
{
	struct gp_job_pool *pool = builder->job_pool;
	struct gp_open_job **link = bucket_of(pool, &job->key);

	while (*link != job)
		link = &(*link)->next;
	*link = job->next;
	job->next = pool->spare;
	pool->spare = job;
	pool->count--;
}

static void emit(struct gpuprof_model *model, struct gpuprof_model_job *model_job, __u64 start_ns,
		 __u64 end_ns, unsigned int flags)
{
	struct engine *engine = (struct engine *)model;
	struct gp_open_job *job = (struct gp_open_job *)model_job;
	struct gp_run run = {
		.start_ns = start_ns,
		.end_ns = end_ns,
		.job = job->row,
		.engine = engine->index,
		.flags = flags,
	};

	job->ran_until_ns = end_ns;
	gp_build_run(engine->pool->builder, &run);
	if (!(flags & GPUPROF_RUN_PARTIAL))
		gp_job_forget(engine->pool->builder, job);
	else if (!(flags & GPUPROF_RUN_PREEMPTED))
		job->filled_in = true;
}

uint32_t gp_build_modelled_engine(struct gp_builder *builder, enum gp_witness witness,
				  uint32_t device, struct gp_text name, unsigned int width,
				  enum gpuprof_order order, unsigned int flags)
{
	uint32_t index = gp_build_engine(builder, witness, device, name, width);
	struct engine **engine = &builder->job_pool->engines[index];

	if (!*engine) {
		*engine = g_new0(struct engine, 1);
		gpuprof_model_init(&(*engine)->model, width, order, emit);
		(*engine)->model.flags |= flags;
		(*engine)->pool = builder->job_pool;
		(*engine)->index = index;
	}
	return index;
}

const struct gpuprof_ring *gp_build_ring(struct gp_builder *builder, struct gp_text text)
{
	struct gp_name name = { GP_NAME_RING, .text = text };
	GArray *rings = builder->job_pool->rings;

	if (!gp_names_find(&builder->names, &name)) {
		/* Queues come and go, so past some number of names the last row is scratch. */
		name.index = MIN(rings->len, KEPT_RINGS);
		g_array_set_size(rings, name.index + 1);
		gpuprof_ring_of_scheduler("", text.at, text.length,
					  &g_array_index(rings, struct gpuprof_ring, name.index));
		if (gp_build_within(builder, text.length, GP_MAX_NAME_BYTES, "bytes in a name") &&
		    name.index < KEPT_RINGS)
			gp_names_add(&builder->names, name, name.index);
	}
	return &g_array_index(rings, struct gpuprof_ring, name.index);
}

uint32_t gp_build_ring_engine(struct gp_builder *builder, enum gp_witness witness, uint32_t device,
			      const struct gpuprof_ring *ring)
{
	uint32_t index = gp_build_modelled_engine(builder, witness, device,
						  gp_text_of(ring->engine), ring->width,
						  ring->order, 0);
	struct gpuprof_model *model = &builder->job_pool->engines[index]->model;

	if (ring->estimate && !(model->flags & GPUPROF_RUN_ESTIMATE)) {
		model->order = ring->order;
		model->flags |= GPUPROF_RUN_ESTIMATE;
	}
	if (ring->kind == GPUPROF_RING_QUEUE)
		model->flags |= GPUPROF_RUN_GUESSED;
	return index;
}

void gp_jobs_doubt_engine(struct gp_builder *builder, uint32_t engine)
{
	builder->job_pool->engines[engine]->model.flags |= GPUPROF_RUN_ESTIMATE;
}

/* The model's times must not go back, though a trace's may. */
static struct engine *engine_at(struct gp_builder *builder, const struct gp_open_job *job,
				int64_t now_ns)
{
	struct engine *engine = builder->job_pool->engines[job->engine];

	engine->now_ns = MAX(engine->now_ns, now_ns);
	return engine;
}

void gp_job_take_back(struct gp_builder *builder, struct gp_open_job *job, int64_t now_ns,
		      unsigned int flags)
{
	struct engine *engine;

	if (!gpuprof_model_holds(&job->model))
		return;
	engine = engine_at(builder, job, now_ns);
	gpuprof_model_remove(&engine->model, &job->model, engine->now_ns, flags);
}

void gp_job_retract(struct gp_builder *builder, struct gp_open_job *job)
{
	gpuprof_model_retract(&builder->job_pool->engines[job->engine]->model, &job->model);
}

/* Nobody saw this job run, so the time that the model lent it is taken back at the end. */
static void count_stray(struct gp_job_pool *pool, const struct gp_open_job *job, bool lost)
{
	if (job->uncounted)
		return;
	if (job->filled_in)
		g_hash_table_add(pool->void_fills, GUINT_TO_POINTER(job->row));
	if (!lost && job->handed_over && job->engine != GP_NO_ENGINE &&
	    (!pool->engines[job->engine] || gpuprof_model_holds(&job->model)))
		g_array_append_vals(pool->builder->unfinished,
				    &(struct gp_unfinished){ job->model.submit_ns, job->row,
							     job->engine },
				    1);
	if (job->signalled_ns)
		gp_build_stray(pool->builder, job->device, GP_STRAY_UNMATCHED, job->signalled_ns);
	else if (job->handed_over)
		gp_build_stray(pool->builder, job->device,
			       lost ? GP_STRAY_LOST : GP_STRAY_UNFINISHED, job->model.submit_ns);
	else if (!lost)
		gp_build_stray(pool->builder, job->device, GP_STRAY_QUEUED, job->model.queued_ns);
}

static struct gp_open_job *add_job(struct gp_builder *builder, struct gp_job_key key,
				   int64_t now_ns)
{
	struct gp_job_pool *pool = builder->job_pool;
	struct gp_open_job *job = gp_job_find(builder, key);

	if (job) {
		gp_job_take_back(builder, job, now_ns, GPUPROF_RUN_ESTIMATE);
		count_stray(pool, job, true);
		gp_job_forget(builder, job);
	}
	if (++pool->count >> pool->bucket_bits) {
		gp_build_within(builder, pool->count + 1, GP_MAX_JOBS_IN_FLIGHT,
				"jobs in flight at once");
		grow(pool);
	}
	job = pool->spare;
	if (job)
		pool->spare = job->next;
	else
		job = g_new(struct gp_open_job, 1);
	job->key = key;
	job->signalled_ns = 0;
	job->engine = GP_NO_ENGINE;
	job->handed_over = false;
	job->filled_in = false;
	job->uncounted = false;
	link_job(pool, job);
	return job;
}

struct gp_open_job *gp_job_queue(struct gp_builder *builder, struct gp_job_key key, uint32_t device,
				 uint64_t ctx, uint64_t seqno, uint32_t thread, int64_t now_ns)
{
	struct gp_open_job *job = add_job(builder, key, now_ns);

	gpuprof_model_job_init(&job->model, ctx, now_ns, 0);
	job->device = device;
	job->row = gp_build_job(builder, &(struct gp_job){ now_ns, ctx, seqno, .thread = thread });
	return job;
}

struct gp_open_job *gp_job_adopt(struct gp_builder *builder, struct gp_job_key key, uint32_t device,
				 uint64_t ctx, uint64_t seqno, int64_t now_ns)
{
	struct gp_job_pool *pool = builder->job_pool;
	struct gp_open_job *job;

	if (!pool->unknown_thread)
		pool->unknown_thread = 1 + gp_build_thread(builder, GPUPROF_TGID_UNKNOWN,
							   GPUPROF_TGID_UNKNOWN, GP_NO_TEXT);
	job = gp_job_queue(builder, key, device, ctx, seqno, pool->unknown_thread - 1, now_ns);
	job->model.flags |= GPUPROF_RUN_WAIT_UNKNOWN;
	return job;
}

void gp_job_submit(struct gp_builder *builder, struct gp_open_job *job, uint32_t index,
		   int64_t now_ns)
{
	struct gp_job *row = gp_build_job_row(builder, job->row);
	struct engine *engine;

	if (!row->handed_over)
		row->handed_over = gp_job_pack_time(row, now_ns);
	if (job->handed_over && job->engine != index)
		gp_job_take_back(builder, job, now_ns,
				 GPUPROF_RUN_PREEMPTED | GPUPROF_RUN_ESTIMATE);
	job->engine = index;
	job->handed_over = true;
	engine = engine_at(builder, job, now_ns);
	job->ran_until_ns = engine->now_ns;
	gpuprof_model_submit(&engine->model, &job->model, engine->now_ns);
	if (!job->signalled_ns)
		return;
	if (now_ns - job->signalled_ns <= MAX_EARLY_NS) {
		gp_job_complete(builder, job, now_ns);
		return;
	}
	gp_build_stray(builder, job->device, GP_STRAY_UNMATCHED, job->signalled_ns);
	job->signalled_ns = 0;
}

void gp_job_signal(struct gp_builder *builder, struct gp_open_job *job, int64_t now_ns)
{
	if (job->handed_over || job->signalled_ns || !now_ns)
		gp_job_complete(builder, job, now_ns);
	else
		job->signalled_ns = now_ns;
}

void gp_job_complete(struct gp_builder *builder, struct gp_open_job *job, int64_t now_ns)
{
	struct engine *engine;

	if (!job->handed_over) {
		gp_build_stray(builder, job->device, GP_STRAY_UNMATCHED, now_ns);
		gp_job_forget(builder, job);
		return;
	}
	engine = engine_at(builder, job, now_ns);
	/* The model looks only so far back, and a wrapped buffer leaves thousands behind. */
	while (engine->model.order == GPUPROF_ORDER_ENGINE &&
	       job->model.state == GPUPROF_JOB_WAITING && engine->model.first != &job->model)
		gpuprof_model_overtake(&engine->model, engine->model.first, engine->now_ns);
	gpuprof_model_complete(&engine->model, &job->model, engine->now_ns);
}

void gp_jobs_replay(struct gp_builder *builder, GArray *array)
{
	struct end {
		int64_t time_ns;
		uint32_t job;
	};
	g_autoptr(GArray) ends = g_array_sized_new(FALSE, FALSE, sizeof(struct end), array->len);
	const struct gp_whole_job *jobs = (void *)array->data;
	uint32_t next = 0;

	gp_sort_by_time(array);
	for (uint32_t i = 0; i < array->len; i++) {
		struct end end = { MAX(jobs[i].end_ns, jobs[i].submit_ns), i };

		g_array_append_val(ends, end);
	}
	gp_sort_by_time(ends);

	for (uint32_t i = 0; i < ends->len && !gp_build_failed(builder); i++) {
		const struct end *end = &g_array_index(ends, struct end, i);
		struct gp_open_job *job;

		for (;
		     next < array->len && (next <= end->job || jobs[next].submit_ns < end->time_ns);
		     next++) {
			job = add_job(builder, (struct gp_job_key){ GP_JOBS_REPLAY, next }, 0);
			job->row = jobs[next].row;
			gpuprof_model_job_init(&job->model,
					       gp_build_job_row(builder, job->row)->ctx,
					       jobs[next].submit_ns, jobs[next].flags);
			gp_job_submit(builder, job, jobs[next].engine, jobs[next].submit_ns);
		}
		job = gp_job_find(builder, (struct gp_job_key){ GP_JOBS_REPLAY, end->job });
		if (job)
			gp_job_complete(builder, job, end->time_ns);
	}
}

struct gp_job_pool *gp_job_pool_new(struct gp_builder *builder)
{
	struct gp_job_pool *pool = g_new0(struct gp_job_pool, 1);

	pool->builder = builder;
	pool->bucket_bits = 8;
	pool->rings = g_array_new(FALSE, FALSE, sizeof(struct gpuprof_ring));
	pool->buckets = g_new0(struct gp_open_job *, 1 << pool->bucket_bits);
	pool->void_fills = g_hash_table_new(NULL, NULL);
	return pool;
}

static void remove_void_fills(GArray *array, GHashTable *fills)
{
	struct gp_run *runs = (void *)array->data;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < array->len; i++) {
		if ((runs[i].flags & (GPUPROF_RUN_PARTIAL | GPUPROF_RUN_PREEMPTED)) !=
			    GPUPROF_RUN_PARTIAL ||
		    !g_hash_table_contains(fills, GUINT_TO_POINTER(runs[i].job)))
			runs[kept++] = runs[i];
	}
	g_array_set_size(array, kept);
}

void gp_job_pool_close(struct gp_job_pool *pool)
{
	for (size_t i = 0; i < (size_t)1 << pool->bucket_bits; i++)
		for (const struct gp_open_job *job = pool->buckets[i]; job; job = job->next)
			count_stray(pool, job, job->model.state == GPUPROF_JOB_OVERTAKEN);
	if (g_hash_table_size(pool->void_fills))
		remove_void_fills(pool->builder->timeline->runs, pool->void_fills);
}

static void free_chain(struct gp_open_job *job)
{
	for (struct gp_open_job *next; job; job = next) {
		next = job->next;
		g_free(job);
	}
}

void gp_job_pool_free(struct gp_job_pool *pool)
{
	for (size_t i = 0; i < (size_t)1 << pool->bucket_bits; i++)
		free_chain(pool->buckets[i]);
	free_chain(pool->spare);
	for (size_t i = 0; i < GP_MAX_ENGINES; i++)
		g_free(pool->engines[i]);
	g_hash_table_unref(pool->void_fills);
	g_array_unref(pool->rings);
	g_free(pool->buckets);
	g_free(pool);
}
