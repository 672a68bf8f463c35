// SPDX-License-Identifier: GPL-2.0
/* The debugfs file for people. Its layout is not an interface. */

#include <linux/math64.h>
#include <linux/slab.h>
#include <linux/time64.h>

#include "compat/library.h"
#include "text.h"
#include "unseen.h"
#include "view.h"

#define TOP_CLIENTS 10

/* Too large for the stack. */
struct scratch {
	struct gpuprof_device_view device;
	struct gpuprof_engine_view engine;
	struct gpuprof_client_view top[TOP_CLIENTS + 1];
};

/* Writes @value * @scale / @unit to two places, or a dash if there is no such figure. */
static void put_ratio(struct seq_file *m, int width, u64 value, u64 scale, u64 unit)
{
	u32 hundredths;
	u64 whole;

	if (!unit) {
		seq_printf(m, "%*s", width, "-");
		return;
	}
	whole = div_u64_rem((mul_u64_u64_div_u64(value, scale * 200, unit) + 1) / 2, 100,
			    &hundredths);
	seq_printf(m, "%*llu.%02u", max(width - 3, 1), whole, hundredths);
}

static void put_padded(struct seq_file *m, const char *name, int width)
{
	seq_setwidth(m, width);
	gpuprof_put_word(m, name);
	seq_pad(m, ' ');
}

static void show_engine(struct seq_file *m, const struct gpuprof_engine_view *view)
{
	const struct gpuprof_engine_figures *sum = &view->sum;
	u64 jobs = sum->flags & GPUPROF_RUN_UNMEASURED ? 0 : sum->jobs;
	bool activity = sum->flags & GPUPROF_RUN_ACTIVITY;

	seq_puts(m, "  ");
	put_padded(m, view->desc.name, 14);
	seq_printf(m, "%9llu", sum->jobs);
	put_ratio(m, 8, sum->busy_ns, 100,
		  activity ? 0 : view->counted_ns * max(view->desc.width, 1U));
	put_ratio(m, 10, sum->busy_ns, 1, jobs * NSEC_PER_MSEC);
	put_ratio(m, 10, sum->max_run_ns, 1, jobs ? NSEC_PER_MSEC : 0);
	put_ratio(m, 10, sum->wait_ns, 1, sum->waits * NSEC_PER_MSEC);
	put_ratio(m, 10, sum->max_wait_ns, 1, sum->waits ? NSEC_PER_MSEC : 0);
	if (view->desc.role)
		seq_printf(m, "  %s", view->desc.role);
	if (view->desc.width > 1)
		seq_printf(m, "  class of %u", view->desc.width);
	if (view->estimated)
		seq_puts(m, "  estimate");
	if (sum->stalled_ns) {
		seq_puts(m, "  stalled ");
		put_ratio(m, 0, sum->stalled_ns, 100, view->counted_ns);
		seq_putc(m, '%');
	}
	if (sum->errors)
		seq_printf(m, "  %llu failed", sum->errors);
	if (sum->preemptions)
		seq_printf(m, "  %llu preempted", sum->preemptions);
	seq_putc(m, '\n');
}

static void show_engines(struct seq_file *m, struct gpuprof_device *dev, struct scratch *s)
{
	bool estimated = false, guessed = false;
	unsigned int i;

	seq_printf(m, "  %-15s%9s%8s%10s%10s%10s%10s\n", "engine", "jobs", "busy %", "run ms",
		   "worst", "wait ms", "worst");
	for (i = 0; gpuprof_view_engine(dev, i, &s->engine); i++) {
		show_engine(m, &s->engine);
		estimated |= s->engine.estimated;
		guessed |= s->engine.guessed;
	}
	if (estimated)
		seq_puts(m,
			 "  estimate: how the time is split among jobs was not always observed\n");
	if (guessed)
		seq_puts(m, "  processes that shared an engine may have each other's time\n");

	seq_puts(m, "  engines busy at once:");
	for (i = 0; i <= s->device.engine_count; i++) {
		if (i > 1 && !s->device.sum.level_ns[i])
			continue;
		seq_printf(m, "%s %u for ", i ? "," : "", i);
		put_ratio(m, 0, s->device.sum.level_ns[i], 100, s->device.counted_ns);
		seq_putc(m, '%');
	}
	seq_puts(m, "; overlap ");
	put_ratio(m, 0, s->device.overlap_ns, 1, NSEC_PER_MSEC);
	seq_puts(m, " ms\n");
}

static void show_displays(struct seq_file *m, const struct gpuprof_device_view *view)
{
	unsigned int crtc;

	for (crtc = 0; crtc < GPUPROF_MAX_DISPLAYS; crtc++) {
		const struct gpuprof_display_figures *display = &view->sum.displays[crtc];

		if (!display->flips)
			continue;
		seq_printf(m, "  display %u: %llu flips, ", crtc, display->flips);
		put_ratio(m, 0, display->flips - 1, NSEC_PER_SEC,
			  display->last_ns - display->first_ns);
		seq_puts(m, " FPS from the first to the last\n");
	}
}

static void show_clock(struct seq_file *m, const struct gpuprof_device_view *view)
{
	const struct gpuprof_clock_figures *clock;

	if (view->khz) {
		seq_printf(m, "  clock: %u MHz", view->khz / 1000);
		if (view->max_khz && view->max_khz < view->top_khz)
			seq_printf(m, "; throttled: the ceiling is %u MHz of %u",
				   view->max_khz / 1000, view->top_khz / 1000);
		seq_putc(m, '\n');
	}
	for (clock = view->sum.clocks; clock < view->sum.clocks + GPUPROF_MAX_CLOCKS; clock++) {
		if (!clock->time_ns)
			continue;
		if (clock->khz)
			seq_printf(m, "  %7u MHz for ", clock->khz / 1000);
		else
			seq_puts(m, "  other clocks for ");
		put_ratio(m, 0, clock->time_ns, 1, NSEC_PER_SEC);
		seq_puts(m, " s, busy ");
		put_ratio(m, 0, clock->busy_ns, 100, clock->time_ns);
		seq_puts(m, "%\n");
	}
}

static void show_clients(struct seq_file *m, struct gpuprof_device *dev, struct scratch *s)
{
	struct gpuprof_client_view *top = s->top;
	unsigned int count = 0, i, place;

	for (i = 0; gpuprof_view_client(dev, i, &top[count]); i++) {
		if (gpuprof_client_idle(&top[count]))
			continue;
		for (place = count; place && top[place].sum.busy_ns > top[place - 1].sum.busy_ns;
		     place--)
			swap(top[place], top[place - 1]);
		count += count < TOP_CLIENTS;
	}
	if (count)
		seq_printf(m, "  %-16s%8s%10s%12s\n", "top processes", "tgid", "jobs", "busy ms");
	for (i = 0; i < count; i++) {
		seq_puts(m, "  ");
		put_padded(m, top[i].owner.comm, 15);
		seq_printf(m, "%8d%10llu", top[i].owner.tgid, top[i].sum.jobs);
		put_ratio(m, 12, top[i].sum.busy_ns, 1, NSEC_PER_MSEC);
		seq_putc(m, '\n');
	}
}

static bool put_loss(struct seq_file *m, u64 count, const char *what)
{
	if (count)
		seq_printf(m, "\n    %llu %s", count, what);
	return count;
}

static void show_losses(struct seq_file *m, const struct gpuprof_device_view *view)
{
	static const char *const dropped[GPUPROF_DROP_COUNT] = {
		[GPUPROF_DROP_CANCELLED] = "jobs cancelled before they ran",
		[GPUPROF_DROP_LOST] = "jobs whose hand-over or completion was missed",
		[GPUPROF_DROP_TABLE_FULL] = "jobs that found the table full (raise max_jobs)",
		[GPUPROF_DROP_TIMEOUT] = "jobs given up after job_timeout_s",
		[GPUPROF_DROP_DETACHED] = "jobs in flight when the driver or device went away",
		[GPUPROF_DROP_DISABLED] = "jobs in flight when accounting was stopped",
	};
	const struct gpuprof_device_figures *sum = &view->sum;
	unsigned int why;
	bool any = false;

	seq_printf(m, "  in flight: %u; losses:", view->in_flight);
	for (why = 0; why < GPUPROF_DROP_COUNT; why++)
		any |= put_loss(m, sum->dropped[why], dropped[why]);
	any |= put_loss(m, sum->unmatched, "completions of jobs that were not being followed");
	any |= put_loss(m, sum->unmeasured,
			"jobs whose time the driver hides: busy time is too low");
	any |= put_loss(m, sum->clients_evicted, "processes folded into (others)");
	any |= put_loss(m, sum->engines_refused,
			"events on engines or displays that found no room");
	seq_puts(m, any ? "\n" : " none\n");
}

static void show_device(struct seq_file *m, struct gpuprof_device *dev, struct scratch *s)
{
	gpuprof_view_device(dev, &s->device);
	gpuprof_put_word(m, gpuprof_device_name(dev));
	seq_puts(m, ", over ");
	put_ratio(m, 0, s->device.counted_ns, 1, NSEC_PER_SEC);
	seq_printf(m, " s of epoch %llu\n", s->device.at.epoch);
	if (s->device.engine_count)
		show_engines(m, dev, s);
	show_displays(m, &s->device);
	show_clock(m, &s->device);
	show_clients(m, dev, s);
	show_losses(m, &s->device);
}

int gpuprof_summary_show(struct seq_file *m, void *unused)
{
	struct scratch *s = kmalloc(sizeof(*s), GFP_KERNEL);
	u64 refused = gpuprof_view_devices_refused();
	struct gpuprof_device *dev = NULL;

	if (!s)
		return -ENOMEM;
	if (!gpuprof_enabled())
		seq_puts(m, "Accounting is stopped: write 1 to \"enable\" to resume it.\n");
	if (!gpuprof_unseen_explain(m, "", ".\n") && !gpuprof_device_next(NULL))
		seq_puts(m,
			 "No GPU work seen yet. \"backends\" says which drivers are followed.\n");
	if (refused)
		seq_printf(m,
			   "%llu events were on devices that found no room (raise max_devices).\n",
			   refused);
	while ((dev = gpuprof_device_next(dev))) {
		if (m->count)
			seq_putc(m, '\n');
		show_device(m, dev, s);
	}
	kfree(s);
	return 0;
}
