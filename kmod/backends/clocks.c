// SPDX-License-Identifier: GPL-2.0
/**
 * DOC: Polled clocks
 *
 * On i915, xe and amdgpu, firmware changes the clock and tells nobody. Their only
 * public way to the clock is sysfs, so this backend calls the functions behind those
 * files, about ten times a second.
 *
 * Reading such a file wakes a sleeping GPU, and an idle one's clock says nothing of
 * the clock that jobs get. So a GPU is read only while it runs a job, under a runtime
 * PM reference that is taken only if the driver holds one. The polling stops a second
 * after the last job.
 */

#include <linux/pm_runtime.h>
#include <linux/seq_file.h>
#include <linux/workqueue.h>

#include "clocks.h"
#include "compat/sysfs.h"
#include "core/clock.h"
#include "core/core.h"
#include "core/text.h"
#include "hook/gpus.h"
#include "table.h"

/* No whole number of frames at the usual rates, so that polls do not keep missing the jobs. */
#define POLL_MS 92
/* Until a GPU's first reading, its jobs have no cycles. */
#define FIRST_POLL_MS 4

/**
 * struct clock_files - where a driver shows its clock: on the GPU's device, or on a child of it
 * @driver: the driver's name
 * @folder: the files' folder, or NULL for the device's own
 * @actual: the clock
 * @actual_per_mhz: its unit; the other two files are in MHz
 * @ceiling: the ceiling in force, or NULL
 * @top: the highest step, or a list of steps that ends with it
 */
struct clock_files {
	const char *driver;
	const char *folder;
	const char *actual;
	unsigned int actual_per_mhz;
	const char *ceiling;
	const char *top;
};

static const struct clock_files clock_files[] = {
	{ "i915", NULL, "gt_act_freq_mhz", 1, "gt_max_freq_mhz", "gt_RP0_freq_mhz" },
	{ "xe", "tile0/gt0/freq0", "act_freq", 1, "max_freq", "rp0_freq" },
	{ "amdgpu", NULL, "freq1_input", 1000000, NULL, "pp_dpm_sclk" },
};

/**
 * struct polled - a GPU, at its place in the list of GPUs; only the work uses it
 * @dev: the device that the rest is about
 * @jobs: its count of jobs at the last poll
 * @active_until: it counts as in use until then, in jiffies
 * @limits_due: when the ceiling and the highest step are next read
 */
struct polled {
	const struct gpuprof_device *dev;
	u64 jobs;
	u64 active_until;
	u64 limits_due;
};

static struct polled polled[GPUPROF_MAX_GPUS];

struct reading {
	const char *folder;
	const char *name;
	char *page;
};

static const struct clock_files *files_of(const struct gpuprof_gpu *gpu)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(clock_files); i++)
		if (!strcmp(gpu->driver, clock_files[i].driver))
			return &clock_files[i];
	return NULL;
}

static int read_on(struct device *dev, void *data)
{
	const struct reading *reading = data;

	return gpuprof_sysfs_read(&dev->kobj, reading->folder, reading->name, reading->page);
}

/* Reads "1200", or the last step of "0: 500Mhz\n1: 2400Mhz *". Returns 0 if it cannot. */
static u32 read_khz(struct device *dev, struct reading reading, const char *name,
		    unsigned int per_mhz)
{
	const char *colon;
	u64 value;

	reading.name = name;
	if (!name || (!read_on(dev, &reading) && !device_for_each_child(dev, &reading, read_on)))
		return 0;
	colon = strrchr(reading.page, ':');
	if (sscanf(colon ? colon + 1 : reading.page, "%llu", &value) != 1)
		return 0;
	/* To whole MHz: an average that wobbles by less is no change of clock. */
	value = div_u64(value + per_mhz / 2, per_mhz);
	return value < U32_MAX / 1000 ? value * 1000 : 0;
}

static void read_clock(struct device *parent, struct gpuprof_device *dev,
		       const struct clock_files *files, struct polled *state)
{
	struct reading reading = { files->folder, NULL, (char *)get_zeroed_page(GFP_KERNEL) };
	u32 khz, max_khz = 0, top_khz = 0;

	if (!reading.page)
		return;
	khz = read_khz(parent, reading, files->actual, files->actual_per_mhz);
	if (khz && time_after_eq64(get_jiffies_64(), state->limits_due)) {
		max_khz = read_khz(parent, reading, files->ceiling, 1);
		top_khz = read_khz(parent, reading, files->top, 1);
		state->limits_due = get_jiffies_64() + HZ;
	}
	free_page((unsigned long)reading.page);
	/* If the last job ended meanwhile, this may be the idle clock. */
	if (khz && gpuprof_clock_need(dev).busy)
		gpuprof_clock(dev, khz, max_khz, top_khz);
	else if (top_khz)
		state->limits_due = 0;
}

static void read_if_awake(const struct gpuprof_gpu *gpu, struct gpuprof_device *dev,
			  const struct clock_files *files, struct polled *state)
{
	struct device *parent = gpuprof_gpu_trylock(gpu);
	int in_use;

	if (!parent)
		return;
	/* Negative if the device has no runtime PM, and so never sleeps. */
	in_use = pm_runtime_get_if_in_use(parent);
	if (in_use)
		read_clock(parent, dev, files, state);
	if (in_use > 0)
		pm_runtime_put(parent);
	gpuprof_gpu_unlock(parent);
}

/* Returns in how many milliseconds the GPU wants its next poll, or UINT_MAX if it is idle. */
static unsigned int poll_gpu(const struct gpuprof_gpu *gpu, struct polled *state)
{
	const struct clock_files *files = files_of(gpu);
	struct gpuprof_device *dev = files ? gpuprof_device_named(gpu->name) : NULL;
	struct gpuprof_clock_need need;

	if (!dev)
		return UINT_MAX;
	need = gpuprof_clock_need(dev);
	if (state->dev != dev)
		*state = (struct polled){ .dev = dev };
	if (need.busy || need.jobs != state->jobs)
		state->active_until = get_jiffies_64() + HZ;
	state->jobs = need.jobs;
	if (need.busy) {
		read_if_awake(gpu, dev, files, state);
		return POLL_MS;
	}
	if (time_after_eq64(get_jiffies_64(), state->active_until))
		return UINT_MAX;
	return need.known ? POLL_MS : FIRST_POLL_MS;
}

static void poll(struct work_struct *work);
static DECLARE_DELAYED_WORK(poll_work, poll);

/* The queue is freezable, so no driver is called while the machine suspends. */
static void poll_in(unsigned int ms)
{
	queue_delayed_work(system_freezable_wq, &poll_work, msecs_to_jiffies(ms));
}

static void poll(struct work_struct *work)
{
	unsigned int cursor = 0, next_ms = UINT_MAX;
	struct gpuprof_gpu gpu;

	while (gpuprof_gpu_next(&cursor, &gpu)) {
		unsigned int ms = poll_gpu(&gpu, &polled[cursor - 1]);

		next_ms = min(next_ms, ms);
	}
	if (next_ms != UINT_MAX)
		poll_in(next_ms);
}

void gpuprof_clocks_poll_soon(void)
{
	poll_in(1);
}

static void tick(void)
{
	poll_in(0);
}

static void detach(void)
{
	cancel_delayed_work_sync(&poll_work);
}

static void describe(struct seq_file *m)
{
	unsigned int cursor = 0, count = 0;
	struct gpuprof_gpu gpu;

	while (gpuprof_gpu_next(&cursor, &gpu)) {
		if (!files_of(&gpu))
			continue;
		seq_puts(m, count++ ? ", " : "; polls the clock of ");
		gpuprof_put_word(m, gpu.name);
	}
	seq_puts(m, count ? " while it runs jobs" : "; no i915, xe or amdgpu device to poll");
}

static const struct gpuprof_hook_set no_hooks;

struct gpuprof_backend gpuprof_clocks_backend = {
	.name = "clocks",
	.sets = &no_hooks,
	.set_count = 1,
	.detach = detach,
	.tick = tick,
	.may_doze = true,
	.describe = describe,
};
