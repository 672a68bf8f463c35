// SPDX-License-Identifier: GPL-2.0
/* The debugfs files for scripts. Keys may be added, never renamed or removed. */

#include <linux/slab.h>

#include "text.h"
#include "view.h"

void gpuprof_put_word(struct seq_file *m, const char *name)
{
	const u8 *c;

	for (c = (const u8 *)name; *c; c++) {
		if (gpuprof_needs_escape(*c))
			seq_printf(m, "\\x%02x", *c);
		else
			seq_putc(m, *c);
	}
}

static void begin(struct seq_file *m, const struct gpuprof_device *dev)
{
	seq_puts(m, "dev=");
	gpuprof_put_word(m, gpuprof_device_name(dev));
}

static void put_name(struct seq_file *m, const char *key, const char *name)
{
	seq_printf(m, " %s=", key);
	gpuprof_put_word(m, name);
}

static void put(struct seq_file *m, const char *key, u64 value)
{
	seq_printf(m, " %s=%llu", key, value);
}

static void put_list(struct seq_file *m, const char *key, const u64 *values, unsigned int count)
{
	put(m, key, *values);
	while (--count)
		seq_printf(m, ",%llu", *++values);
}

static void end(struct seq_file *m, const struct gpuprof_instant *at)
{
	seq_printf(m, " since_ns=%llu now_ns=%llu epoch=%llu\n", at->since_ns, at->now_ns,
		   at->epoch);
}

static void show_engine(struct seq_file *m, const struct gpuprof_engine_view *view)
{
	put_name(m, "engine", view->desc.name);
	put_name(m, "backend", view->desc.backend);
	put(m, "width", view->desc.width);
	put(m, "estimated", view->estimated);
	put(m, "metered", view->metered);
	put(m, "jobs", view->sum.jobs);
	put(m, "errors", view->sum.errors);
	put(m, "preemptions", view->sum.preemptions);
	put(m, "busy_ns", view->sum.busy_ns);
	put(m, "stalled_ns", view->sum.stalled_ns);
	put(m, "wait_ns", view->sum.wait_ns);
	put(m, "waits", view->sum.waits);
	put(m, "max_run_ns", view->sum.max_run_ns);
	put(m, "max_wait_ns", view->sum.max_wait_ns);
	put(m, "cycles", view->sum.cycles);
	put(m, "in_flight", view->in_flight);
	put(m, "running", view->running);
	put(m, "activity", !!(view->sum.flags & GPUPROF_RUN_ACTIVITY));
	put_list(m, "latency_us_log2", view->sum.latency, GPUPROF_LATENCY_BUCKETS);
}

int gpuprof_engines_show(struct seq_file *m, void *unused)
{
	struct gpuprof_device *dev = NULL;
	struct gpuprof_engine_view view;
	unsigned int i;

	while ((dev = gpuprof_device_next(dev))) {
		for (i = 0; gpuprof_view_engine(dev, i, &view); i++) {
			begin(m, dev);
			show_engine(m, &view);
			end(m, &view.at);
		}
	}
	return 0;
}

static void put_sums(struct seq_file *m, const struct gpuprof_client_figures *sum)
{
	put(m, "jobs", sum->jobs);
	put(m, "busy_ns", sum->busy_ns);
	put(m, "wait_ns", sum->wait_ns);
	put(m, "cycles", sum->cycles);
}

int gpuprof_clients_show(struct seq_file *m, void *unused)
{
	struct gpuprof_device *dev = NULL;
	struct gpuprof_client_view view;
	unsigned int i;

	while ((dev = gpuprof_device_next(dev))) {
		for (i = 0; !seq_has_overflowed(m) && gpuprof_view_client(dev, i, &view); i++) {
			if (gpuprof_client_idle(&view))
				continue;
			begin(m, dev);
			seq_printf(m, " tgid=%d", view.owner.tgid);
			put_name(m, "comm", view.owner.comm);
			put_sums(m, &view.sum);
			put(m, "start_ns", view.owner.start_ns);
			seq_printf(m, " cgroup=%s", view.cgroup);
			end(m, &view.at);
		}
	}
	return 0;
}

int gpuprof_cgroups_show(struct seq_file *m, void *unused)
{
	struct gpuprof_device *dev = NULL;
	struct gpuprof_cgroup_view view;
	unsigned int i;

	while ((dev = gpuprof_device_next(dev))) {
		for (i = 0; !seq_has_overflowed(m) && gpuprof_view_cgroup(dev, i, &view); i++) {
			if (!view.sum.jobs && !view.sum.busy_ns && !view.in_flight)
				continue;
			begin(m, dev);
			seq_printf(m, " cgroup=%s", view.path);
			put(m, "cgroup_id", view.id);
			put_sums(m, &view.sum);
			end(m, &view.at);
		}
	}
	return 0;
}

typedef void show_fn(struct seq_file *m, const struct gpuprof_device *dev,
		     const struct gpuprof_device_view *view);

static int show_each(struct seq_file *m, show_fn *show)
{
	struct gpuprof_device_view *view = kmalloc(sizeof(*view), GFP_KERNEL);
	struct gpuprof_device *dev = NULL;

	if (!view)
		return -ENOMEM;
	while ((dev = gpuprof_device_next(dev))) {
		gpuprof_view_device(dev, view);
		show(m, dev, view);
	}
	kfree(view);
	return 0;
}

static void show_device(struct seq_file *m, const struct gpuprof_device *dev,
			const struct gpuprof_device_view *view)
{
	unsigned int why;

	begin(m, dev);
	put(m, "queued", view->sum.queued);
	put(m, "carried", view->sum.carried);
	put(m, "finished", view->sum.finished);
	put(m, "dropped", view->dropped);
	put(m, "in_flight", view->in_flight);
	put(m, "unmatched", view->sum.unmatched);
	put(m, "unmeasured", view->sum.unmeasured);
	for (why = 0; why < GPUPROF_DROP_COUNT; why++)
		seq_printf(m, " dropped_%s=%llu", gpuprof_drop_names[why], view->sum.dropped[why]);
	put(m, "busy_ns", view->busy_ns);
	put(m, "overlap_ns", view->overlap_ns);
	put_list(m, "concurrency_ns", view->sum.level_ns, view->engine_count + 1);
	put(m, "khz", view->khz);
	put(m, "max_khz", view->max_khz);
	put(m, "top_khz", view->top_khz);
	put(m, "clients_evicted", view->sum.clients_evicted);
	put(m, "engines_refused", view->sum.engines_refused);
	put(m, "devices_refused", gpuprof_view_devices_refused());
	put(m, "enabled", view->enabled);
	end(m, &view->at);
}

int gpuprof_devices_show(struct seq_file *m, void *unused)
{
	return show_each(m, show_device);
}

static void show_displays(struct seq_file *m, const struct gpuprof_device *dev,
			  const struct gpuprof_device_view *view)
{
	unsigned int crtc;

	for (crtc = 0; crtc < GPUPROF_MAX_DISPLAYS; crtc++) {
		const struct gpuprof_display_figures *display = &view->sum.displays[crtc];

		if (!display->flips)
			continue;
		begin(m, dev);
		put(m, "crtc", crtc);
		put(m, "flips", display->flips);
		put(m, "first_ns", display->first_ns);
		put(m, "last_ns", display->last_ns);
		seq_printf(m, " tgid=%d", display->tgid);
		end(m, &view->at);
	}
}

int gpuprof_displays_show(struct seq_file *m, void *unused)
{
	return show_each(m, show_displays);
}

static void show_clocks(struct seq_file *m, const struct gpuprof_device *dev,
			const struct gpuprof_device_view *view)
{
	const struct gpuprof_clock_figures *clock;

	for (clock = view->sum.clocks; clock < view->sum.clocks + GPUPROF_MAX_CLOCKS; clock++) {
		if (!clock->time_ns)
			continue;
		begin(m, dev);
		put(m, "khz", clock->khz);
		put(m, "time_ns", clock->time_ns);
		put(m, "busy_ns", clock->busy_ns);
		end(m, &view->at);
	}
}

int gpuprof_clocks_show(struct seq_file *m, void *unused)
{
	return show_each(m, show_clocks);
}
