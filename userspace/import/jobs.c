// SPDX-License-Identifier: GPL-2.0
/* Pairs a driver's events by key, and feeds them to the engine model. */

#include "import/jobs.h"

#include "import/state.h"
#include "timeline/sort.h"

struct engine {
	struct gpuprof_model model;
	struct gp_job_pool *pool;
	uint16_t index;
	int64_t now_ns;
};

/**
 * struct gp_job_pool - all jobs in flight
 * @decode: the owner
 * @buckets: a chained hash table, since nearly every event adds or removes
 *	a job and must not allocate
 * @bucket_bits: its size
 * @count: the jobs in it
 * @spare: freed jobs
 * @unknown_task: the task of jobs whose queueing was not seen, plus 1
 * @void_fills: of struct fill
 * @engines: by the timeline's index; NULL for those that have no model
 */
struct gp_job_pool {
	struct gp_decode *decode;
	struct gp_job **buckets;
	unsigned int bucket_bits;
	size_t count;
	struct gp_job *spare;
	uint32_t unknown_task;
	GArray *void_fills;
	struct engine *engines[GP_MAX_ENGINES];
};

/* Names the runs of a job that never finished. */
struct fill {
	int64_t queued_ns;
	uint32_t ctx;
	uint32_t seqno;
};

static struct gp_job **bucket_of(struct gp_job_pool *pool, const struct gp_job_key *key)
{
	const uint64_t golden = 0x9e3779b97f4a7c15ULL;
	uint64_t hash = ((key->family * golden + key->a) * golden + key->b) * golden;

	return &pool->buckets[hash >> (64 - pool->bucket_bits)];
}

static void link_job(struct gp_job_pool *pool, struct gp_job *job)
{
	struct gp_job **bucket = bucket_of(pool, &job->key);

	job->next = *bucket;
	*bucket = job;
}

static void grow(struct gp_job_pool *pool)
{
	g_autofree struct gp_job **old = pool->buckets;
	size_t size = (size_t)1 << pool->bucket_bits++;

	pool->buckets = g_new0(struct gp_job *, size * 2);
	for (size_t i = 0; i < size; i++) {
		for (struct gp_job *job = old[i], *next; job; job = next) {
			next = job->next;
			link_job(pool, job);
		}
	}
}

struct gp_job *gp_job_lookup(struct gp_decode *decode, uint32_t family, uint64_t a, uint64_t b)
{
	struct gp_job_key key = { family, a, b };
	struct gp_job *job = *bucket_of(decode->job_pool, &key);

	while (job && (job->key.b != key.b || job->key.a != key.a || job->key.family != key.family))
		job = job->next;
	return job;
}

void gp_job_forget(struct gp_decode *decode, struct gp_job *job)
{
	struct gp_job_pool *pool = decode->job_pool;
	struct gp_job **link = bucket_of(pool, &job->key);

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
	struct gp_job *job = (struct gp_job *)model_job;
	struct gp_run run = {
		.start_ns = start_ns,
		.end_ns = end_ns,
		.queued_ns = MIN(model_job->queued_ns, start_ns),
		.ctx = model_job->ctx,
		.seqno = job->seqno,
		.task = job->task,
		.engine = engine->index,
		.flags = flags,
	};

	gp_decode_run(engine->pool->decode, &run);
	if (!(flags & GPUPROF_RUN_PARTIAL))
		gp_job_forget(engine->pool->decode, job);
	else if (!(flags & GPUPROF_RUN_PREEMPTED))
		job->filled_in = true;
}

uint32_t gp_jobs_engine(struct gp_decode *decode, uint32_t device, struct gp_text name,
			unsigned int width, enum gpuprof_order order, unsigned int flags)
{
	uint32_t index = gp_decode_engine(decode, device, name, width);
	struct engine **engine = &decode->job_pool->engines[index];

	if (!*engine) {
		*engine = g_new0(struct engine, 1);
		gpuprof_model_init(&(*engine)->model, width, order, emit);
		(*engine)->model.flags |= flags;
		(*engine)->pool = decode->job_pool;
		(*engine)->index = index;
	}
	return index;
}

bool gp_jobs_drives(struct gp_decode *decode, uint32_t engine)
{
	return decode->job_pool->engines[engine];
}

void gp_jobs_doubt_engine(struct gp_decode *decode, uint32_t engine)
{
	decode->job_pool->engines[engine]->model.flags |= GPUPROF_RUN_ESTIMATE;
}

/* The model's times must not go back, though a trace's may. */
static struct engine *engine_at(struct gp_decode *decode, const struct gp_job *job, int64_t now_ns)
{
	struct engine *engine = decode->job_pool->engines[job->engine];

	engine->now_ns = MAX(engine->now_ns, now_ns);
	return engine;
}

void gp_job_take_back(struct gp_decode *decode, struct gp_job *job, int64_t now_ns,
		      unsigned int flags)
{
	struct engine *engine;

	if (!gpuprof_model_holds(&job->model))
		return;
	engine = engine_at(decode, job, now_ns);
	gpuprof_model_remove(&engine->model, &job->model, engine->now_ns, flags);
}

void gp_job_retract(struct gp_decode *decode, struct gp_job *job)
{
	gpuprof_model_retract(&decode->job_pool->engines[job->engine]->model, &job->model);
}

/* Nobody saw this job run, so the time that the model lent it is taken back at the end. */
static void count_stray(struct gp_job_pool *pool, const struct gp_job *job, bool lost)
{
	struct fill fill = { job->model.queued_ns, job->model.ctx, job->seqno };

	if (job->uncounted)
		return;
	if (job->filled_in)
		g_array_append_val(pool->void_fills, fill);
	if (job->handed_over)
		gp_decode_stray(pool->decode, job->device,
				lost ? GP_STRAY_LOST : GP_STRAY_UNFINISHED, job->model.submit_ns);
	else if (!lost)
		gp_decode_stray(pool->decode, job->device, GP_STRAY_QUEUED, job->model.queued_ns);
}

static struct gp_job *add_job(struct gp_decode *decode, struct gp_job_key key, int64_t now_ns)
{
	struct gp_job_pool *pool = decode->job_pool;
	struct gp_job *job = gp_job_find(decode, key);

	if (job) {
		gp_job_take_back(decode, job, now_ns, GPUPROF_RUN_ESTIMATE);
		count_stray(pool, job, true);
		gp_job_forget(decode, job);
	}
	if (++pool->count >> pool->bucket_bits) {
		gp_decode_within(decode, pool->count + 1, GP_MAX_JOBS_IN_FLIGHT,
				 "jobs in flight at once");
		grow(pool);
	}
	job = pool->spare;
	if (job)
		pool->spare = job->next;
	else
		job = g_new(struct gp_job, 1);
	job->key = key;
	job->handed_over = false;
	job->filled_in = false;
	job->uncounted = false;
	link_job(pool, job);
	return job;
}

struct gp_job *gp_job_queue(struct gp_decode *decode, struct gp_job_key key, uint32_t device,
			    uint64_t ctx, uint32_t seqno, const struct gp_event *event)
{
	struct gp_job *job = add_job(decode, key, event->time_ns);

	gpuprof_model_job_init(&job->model, ctx, event->time_ns, 0);
	job->device = device;
	job->seqno = seqno;
	job->task = gp_decode_event_task(decode, event);
	return job;
}

struct gp_job *gp_job_adopt(struct gp_decode *decode, struct gp_job_key key, uint32_t device,
			    uint64_t ctx, uint32_t seqno, int64_t now_ns)
{
	struct gp_job_pool *pool = decode->job_pool;
	struct gp_job *job = add_job(decode, key, now_ns);

	if (!pool->unknown_task)
		pool->unknown_task = 1 + gp_decode_task(decode, GPUPROF_TGID_UNKNOWN,
							GPUPROF_TGID_UNKNOWN, (struct gp_text){});
	gpuprof_model_job_init(&job->model, ctx, now_ns, GPUPROF_RUN_WAIT_UNKNOWN);
	job->device = device;
	job->seqno = seqno;
	job->task = pool->unknown_task - 1;
	return job;
}

void gp_job_submit(struct gp_decode *decode, struct gp_job *job, uint32_t index, int64_t now_ns)
{
	struct engine *engine;

	if (job->handed_over && job->engine != index)
		gp_job_take_back(decode, job, now_ns, GPUPROF_RUN_PREEMPTED | GPUPROF_RUN_ESTIMATE);
	job->engine = index;
	job->handed_over = true;
	engine = engine_at(decode, job, now_ns);
	gpuprof_model_submit(&engine->model, &job->model, engine->now_ns);
}

void gp_job_complete(struct gp_decode *decode, struct gp_job *job, int64_t now_ns)
{
	struct gpuprof_model_job *ahead;
	struct engine *engine;

	if (!job->handed_over) {
		gp_decode_stray(decode, job->device, GP_STRAY_UNMATCHED, now_ns);
		gp_job_forget(decode, job);
		return;
	}
	engine = engine_at(decode, job, now_ns);
	/* The model looks only so far back, and a wrapped buffer leaves thousands behind. */
	while (engine->model.order == GPUPROF_ORDER_ENGINE &&
	       job->model.state == GPUPROF_JOB_WAITING && engine->model.first != &job->model) {
		ahead = engine->model.first;
		gpuprof_model_remove(&engine->model, ahead, engine->now_ns, 0);
		ahead->state = GPUPROF_JOB_OVERTAKEN;
	}
	gpuprof_model_complete(&engine->model, &job->model, engine->now_ns);
}

void gp_jobs_replay(struct gp_decode *decode, GArray *array)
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

	for (uint32_t i = 0; i < ends->len && !gp_decode_failed(decode); i++) {
		const struct end *end = &g_array_index(ends, struct end, i);
		struct gp_job *job;

		for (;
		     next < array->len && (next <= end->job || jobs[next].submit_ns < end->time_ns);
		     next++) {
			job = add_job(decode, (struct gp_job_key){ GP_JOBS_REPLAY, next }, 0);
			gpuprof_model_job_init(&job->model, jobs[next].ctx, jobs[next].queued_ns,
					       jobs[next].flags);
			job->seqno = jobs[next].seqno;
			job->task = jobs[next].task;
			gp_job_submit(decode, job, jobs[next].engine, jobs[next].submit_ns);
		}
		job = gp_job_find(decode, (struct gp_job_key){ GP_JOBS_REPLAY, end->job });
		if (job)
			gp_job_complete(decode, job, end->time_ns);
	}
}

struct gp_job_pool *gp_job_pool_new(struct gp_decode *decode)
{
	struct gp_job_pool *pool = g_new0(struct gp_job_pool, 1);

	pool->decode = decode;
	pool->bucket_bits = 8;
	pool->buckets = g_new0(struct gp_job *, 1 << pool->bucket_bits);
	pool->void_fills = g_array_new(FALSE, FALSE, sizeof(struct fill));
	return pool;
}

static int compare_fills(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct fill));
}

static void remove_void_fills(GArray *array, GArray *fills)
{
	struct gp_run *runs = (void *)array->data;
	uint32_t kept = 0;

	g_array_sort(fills, compare_fills);
	for (uint32_t i = 0; i < array->len; i++) {
		struct fill fill = { runs[i].queued_ns, runs[i].ctx, runs[i].seqno };

		if ((runs[i].flags & (GPUPROF_RUN_PARTIAL | GPUPROF_RUN_PREEMPTED)) !=
			    GPUPROF_RUN_PARTIAL ||
		    !g_array_binary_search(fills, &fill, compare_fills, NULL))
			runs[kept++] = runs[i];
	}
	g_array_set_size(array, kept);
}

void gp_job_pool_close(struct gp_job_pool *pool)
{
	for (size_t i = 0; i < (size_t)1 << pool->bucket_bits; i++)
		for (const struct gp_job *job = pool->buckets[i]; job; job = job->next)
			count_stray(pool, job, job->model.state == GPUPROF_JOB_OVERTAKEN);
	if (pool->void_fills->len)
		remove_void_fills(pool->decode->timeline->runs, pool->void_fills);
}

static void free_chain(struct gp_job *job)
{
	for (struct gp_job *next; job; job = next) {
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
	g_array_unref(pool->void_fills);
	g_free(pool->buckets);
	g_free(pool);
}
