// SPDX-License-Identifier: GPL-2.0
/* Keeps and shows the list of GPUs with unseen work. backends/unseen.c finds them. */

#include <linux/jiffies.h>
#include <linux/mutex.h>

#include "common/flags.h"
#include "text.h"
#include "unseen.h"

/* A reason that was not repeated for this long no longer holds. */
#define STALE_JIFFIES (2 * HZ)

static const struct {
	const char *word;
	const char *sentence;
} reasons[GPUPROF_UNSEEN_COUNT] = {
	[GPUPROF_UNSEEN_DRIVER] = { "driver", "gpuprof does not follow this driver's jobs" },
	[GPUPROF_UNSEEN_DETACHED] = { "detached", "its backend could not attach to this driver" },
	[GPUPROF_UNSEEN_ROCM] = { "rocm", "a process uses ROCm, whose jobs bypass the kernel" },
	[GPUPROF_UNSEEN_USER_QUEUES] = { "user_queues",
					 "a process uses user queues, whose jobs bypass the kernel" },
	[GPUPROF_UNSEEN_PUSH_BUFFERS] = { "push_buffers",
					  "a process uses push buffers, which bypass the scheduler" },
};

/* Guards entries, in which a free place has no driver. */
static DEFINE_MUTEX(entries_lock);
static struct entry {
	char dev[GPUPROF_DEV_LEN];
	const char *driver;
	enum gpuprof_unseen_reason reason;
	u64 added_jiffies;
} entries[32];

const char *gpuprof_unseen_add(const char *dev, const char *driver,
			       enum gpuprof_unseen_reason reason)
{
	struct entry *entry, *place = NULL;

	mutex_lock(&entries_lock);
	for (entry = entries; entry < entries + ARRAY_SIZE(entries); entry++) {
		if (!entry->driver) {
			place = place ?: entry;
		} else if (entry->reason == reason && !strcmp(entry->dev, dev)) {
			place = entry;
			break;
		}
	}
	if (place) {
		strscpy(place->dev, dev, sizeof(place->dev));
		place->driver = driver;
		place->reason = reason;
		place->added_jiffies = get_jiffies_64();
	}
	mutex_unlock(&entries_lock);
	return reasons[reason].word;
}

void gpuprof_unseen_reset(void)
{
	struct entry *entry;

	mutex_lock(&entries_lock);
	for (entry = entries; entry < entries + ARRAY_SIZE(entries); entry++)
		if (get_jiffies_64() - entry->added_jiffies > STALE_JIFFIES)
			entry->driver = NULL;
	mutex_unlock(&entries_lock);
}

unsigned int gpuprof_unseen_explain(struct seq_file *m, const char *before, const char *after)
{
	const struct entry *entry;
	unsigned int count = 0;

	mutex_lock(&entries_lock);
	for (entry = entries; entry < entries + ARRAY_SIZE(entries); entry++) {
		if (!entry->driver)
			continue;
		seq_puts(m, before);
		gpuprof_put_word(m, entry->dev);
		seq_printf(m, " (%s) may be busy with work that cannot be seen: %s%s",
			   entry->driver, reasons[entry->reason].sentence, after);
		count++;
	}
	mutex_unlock(&entries_lock);
	return count;
}

int gpuprof_unseen_show(struct seq_file *m, void *unused)
{
	const struct entry *entry;

	mutex_lock(&entries_lock);
	for (entry = entries; entry < entries + ARRAY_SIZE(entries); entry++) {
		if (!entry->driver)
			continue;
		seq_puts(m, "dev=");
		gpuprof_put_word(m, entry->dev);
		seq_printf(m, " driver=%s reason=%s\n", entry->driver, reasons[entry->reason].word);
	}
	mutex_unlock(&entries_lock);
	return 0;
}
