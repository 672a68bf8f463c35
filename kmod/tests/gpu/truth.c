// SPDX-License-Identifier: GPL-2.0
#include <linux/debugfs.h>
#include <linux/ktime.h>
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/vmalloc.h>

#include "truth.h"

/* Later jobs are counted, but not listed. */
#define MAX_RECORDS 32768

struct record {
	const char *engine;
	struct truth_job job;
	u64 end_ns;
	bool failed;
};

DEFINE_RAW_SPINLOCK(model_lock);

static LIST_HEAD(engines);
static struct record *records;
static unsigned int record_count;
/* By tag. Unlike the records, these have the time of a job that was preempted and never resumed. */
static u64 client_ns[256];
static atomic64_t interrupts;
static u64 summed_to_ns, any_busy_ns, overlap_ns;

/* Bring the sums up to @now, before any engine changes its state. */
static void advance(u64 now)
{
	u64 elapsed = now - summed_to_ns;
	struct truth_engine *engine;
	unsigned int busy = 0;

	if (now <= summed_to_ns)
		return;
	summed_to_ns = now;
	list_for_each_entry(engine, &engines, link) {
		busy += engine->busy;
		if (engine->busy)
			engine->sums.busy_ns += elapsed;
		else if (engine->stalled)
			engine->sums.stalled_ns += elapsed;
	}
	if (busy >= 1)
		any_busy_ns += elapsed;
	if (busy >= 2)
		overlap_ns += elapsed;
}

void truth_run(struct truth_engine *engine, struct truth_job *job, u64 now)
{
	advance(now);
	engine->busy = true;
	engine->run_start_ns = now;
	if (!job->start_ns)
		job->start_ns = now;
}

void truth_stop(struct truth_engine *engine, struct truth_job *job, u64 now, enum truth_end why)
{
	advance(now);
	engine->busy = false;
	job->run_ns += now - engine->run_start_ns;
	client_ns[job->tag % ARRAY_SIZE(client_ns)] += now - engine->run_start_ns;
	if (why == TRUTH_PREEMPTED) {
		job->preemptions++;
		engine->sums.preemptions++;
	} else if (why != TRUTH_PAUSED) {
		bool failed = why == TRUTH_FAILED;

		engine->sums.jobs++;
		engine->sums.errors += failed;
		if (record_count < MAX_RECORDS)
			records[record_count++] = (struct record){ engine->name, *job, now,
								   failed };
	}
}

void truth_stall(struct truth_engine *engine, bool stalled, u64 now)
{
	advance(now);
	engine->stalled = stalled;
}

void truth_count_interrupt(void)
{
	atomic64_inc(&interrupts);
}

static int engines_show(struct seq_file *file, void *unused)
{
	struct truth_engine *engine;
	unsigned long flags;

	raw_spin_lock_irqsave(&model_lock, flags);
	advance(ktime_get_ns());
	list_for_each_entry(engine, &engines, link) {
		seq_printf(file, "engine=%s jobs=%llu errors=%llu preemptions=%llu", engine->name,
			   engine->sums.jobs, engine->sums.errors, engine->sums.preemptions);
		seq_printf(file, " busy_ns=%llu stalled_ns=%llu\n", engine->sums.busy_ns,
			   engine->sums.stalled_ns);
	}
	raw_spin_unlock_irqrestore(&model_lock, flags);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(engines);

static int device_show(struct seq_file *file, void *unused)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&model_lock, flags);
	advance(ktime_get_ns());
	seq_printf(file, "busy_ns=%llu overlap_ns=%llu interrupts=%lld now_ns=%llu\n", any_busy_ns,
		   overlap_ns, atomic64_read(&interrupts), summed_to_ns);
	raw_spin_unlock_irqrestore(&model_lock, flags);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(device);

static int clients_show(struct seq_file *file, void *unused)
{
	for (int tag = 0; tag < ARRAY_SIZE(client_ns); tag++)
		if (client_ns[tag])
			seq_printf(file, "tag=%d busy_ns=%llu\n", tag, READ_ONCE(client_ns[tag]));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(clients);

static int jobs_show(struct seq_file *file, void *unused)
{
	unsigned int count;
	unsigned long flags;

	/* A record never changes once it is counted, so the engines need not wait for the list. */
	raw_spin_lock_irqsave(&model_lock, flags);
	count = record_count;
	raw_spin_unlock_irqrestore(&model_lock, flags);

	for (const struct record *record = records; record < records + count; record++) {
		const struct truth_job *job = &record->job;

		seq_printf(file, "engine=%s ctx=%x seqno=%u tag=%u start_ns=%llu end_ns=%llu",
			   record->engine, job->ctx, job->seqno, job->tag, job->start_ns,
			   record->end_ns);
		seq_printf(file, " run_ns=%llu preemptions=%u failed=%d\n", job->run_ns,
			   job->preemptions, record->failed);
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(jobs);

static int reset(void *unused, u64 value)
{
	struct truth_engine *engine;
	unsigned long flags;

	raw_spin_lock_irqsave(&model_lock, flags);
	advance(ktime_get_ns());
	list_for_each_entry(engine, &engines, link)
		memset(&engine->sums, 0, sizeof(engine->sums));
	memset(client_ns, 0, sizeof(client_ns));
	any_busy_ns = 0;
	overlap_ns = 0;
	record_count = 0;
	atomic64_set(&interrupts, 0);
	raw_spin_unlock_irqrestore(&model_lock, flags);
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(reset_fops, NULL, reset, "%llu\n");

void truth_add_engine(struct truth_engine *engine, const char *name)
{
	engine->name = name;
	list_add_tail(&engine->link, &engines);
}

int truth_init(void)
{
	struct dentry *dir;

	records = vmalloc(MAX_RECORDS * sizeof(*records));
	if (!records)
		return -ENOMEM;
	dir = debugfs_create_dir("gpuprof_model", NULL);
	debugfs_create_file("engines", 0444, dir, NULL, &engines_fops);
	debugfs_create_file("device", 0444, dir, NULL, &device_fops);
	debugfs_create_file("clients", 0444, dir, NULL, &clients_fops);
	debugfs_create_file("jobs", 0444, dir, NULL, &jobs_fops);
	debugfs_create_file_unsafe("reset", 0200, dir, NULL, &reset_fops);
	return 0;
}
