// SPDX-License-Identifier: GPL-2.0
#include "util/i915_pmu.h"

#include <errno.h>
#include <glob.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/array.h"

/* The driver calls a PMU plain "i915" only if its device is at this address. */
#define INTEGRATED_GPU "0000:00:02.0"

/* The number that a sysfs file holds after @prefix. */
static gboolean read_number(const char *dir, const char *name, const char *prefix, uint64_t *value)
{
	g_autofree char *path = g_build_filename(dir, name, NULL);
	g_autofree char *text = NULL;
	char *end;

	if (!g_file_get_contents(path, &text, NULL, NULL) || !g_str_has_prefix(text, prefix))
		return FALSE;
	*value = g_ascii_strtoull(text + strlen(prefix), &end, 0);
	return end != text + strlen(prefix);
}

/* A discrete GPU's PMU is "i915_0000_03_00.0", because perf reserves the colon. */
static char *device_name(const char *pmu_dir)
{
	const char *address = strchr(strrchr(pmu_dir, '/'), '_');

	return address ? g_strdelimit(g_strdup(address + 1), "_", ':') : g_strdup(INTEGRATED_GPU);
}

static gboolean classify(const char *event, enum gp_pmu_kind *kind)
{
	if (g_str_has_suffix(event, "-busy"))
		*kind = GP_PMU_BUSY_NS;
	else if (g_str_has_suffix(event, "-sema"))
		*kind = GP_PMU_SEMA_NS;
	else if (g_regex_match_simple("^actual-frequency(-gt[0-9])?$", event, 0, 0))
		*kind = GP_PMU_MEGACYCLES;
	else if (g_regex_match_simple("^software-gt-awake-time(-gt[0-9])?$", event, 0, 0))
		*kind = GP_PMU_AWAKE_NS;
	else
		return FALSE;
	return TRUE;
}

static int open_event(const char *pmu_dir, uint64_t type, uint64_t config, int group_fd)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type,
		.config = config,
		.read_format = PERF_FORMAT_GROUP,
	};
	uint64_t cpu = 0;

	/* The counters are the device's, but can be opened only on a CPU that it names. */
	read_number(pmu_dir, "cpumask", "", &cpu);
	return syscall(SYS_perf_event_open, &attr, -1, (int)cpu, group_fd, PERF_FLAG_FD_CLOEXEC);
}

/* -1 if @dev has no counter yet. */
static int group_of(const struct gp_i915_pmu *pmu, const char *dev)
{
	gp_array_for_each(const struct gp_pmu_counter, counter, pmu->counters)
		if (g_str_equal(counter->dev, dev))
			return counter->group_fd;
	return -1;
}

/* Returns 0, or the reason why a counter could not be opened. */
static int add_counter(struct gp_i915_pmu *pmu, const char *path)
{
	g_autofree char *events_dir = g_path_get_dirname(path);
	g_autofree char *pmu_dir = g_path_get_dirname(events_dir);
	g_autofree char *dev = device_name(pmu_dir);
	const char *event = strrchr(path, '/') + 1;
	int group_fd = group_of(pmu, dev);
	struct gp_pmu_counter counter = {};
	uint64_t type, config;

	if (!classify(event, &counter.kind) || !read_number(pmu_dir, "type", "", &type) ||
	    !read_number(events_dir, event, "config=", &config))
		return 0;
	counter.fd = open_event(pmu_dir, type, config, group_fd);
	if (counter.fd < 0)
		return errno;
	counter.group_fd = group_fd < 0 ? counter.fd : group_fd;
	counter.dev = g_steal_pointer(&dev);
	if (counter.kind == GP_PMU_BUSY_NS || counter.kind == GP_PMU_SEMA_NS)
		counter.engine = g_strndup(event, strrchr(event, '-') - event);
	else
		counter.gt = MAX(g_ascii_digit_value(event[strlen(event) - 1]), 0);
	g_array_append_val(pmu->counters, counter);
	return 0;
}

struct gp_i915_pmu *gp_i915_pmu_open(const char *sysfs, GError **error)
{
	g_autofree char *pattern = g_build_filename(sysfs, "i915*/events/*", NULL);
	struct gp_i915_pmu *pmu;
	int refusal = 0;
	glob_t found;

	if (glob(pattern, 0, NULL, &found))
		return NULL;
	pmu = g_new0(struct gp_i915_pmu, 1);
	pmu->counters = g_array_new(FALSE, FALSE, sizeof(struct gp_pmu_counter));
	for (size_t i = 0; i < found.gl_pathc; i++)
		refusal = add_counter(pmu, found.gl_pathv[i]) ?: refusal;
	globfree(&found);

	if (pmu->counters->len) {
		gp_i915_pmu_read(pmu);
		pmu->delta_ns = 0;
		return pmu;
	}
	if (refusal)
		g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(refusal),
			    "cannot open the i915 PMU: %s%s", g_strerror(refusal),
			    refusal == EACCES || refusal == EPERM ? "; run as root" : "");
	gp_i915_pmu_close(pmu);
	return NULL;
}

/* Each read interrupts the CPU that holds the counters, so a device's are read as a group. */
void gp_i915_pmu_read(struct gp_i915_pmu *pmu)
{
	/* A count, and then the values in the order in which they were opened. */
	g_autofree uint64_t *group = g_new(uint64_t, pmu->counters->len + 1);
	size_t size = (pmu->counters->len + 1) * sizeof(*group), place = 0;
	int64_t now_ns = g_get_monotonic_time() * 1000;

	pmu->delta_ns = now_ns - pmu->read_ns;
	pmu->read_ns = now_ns;
	gp_array_for_each(struct gp_pmu_counter, counter, pmu->counters) {
		uint64_t value;

		if (counter->fd == counter->group_fd)
			place = read(counter->fd, group, size) > 0;
		value = place ? group[place++] : 0;
		/* GuC's busy time is extrapolated, and can step back when it is corrected. */
		counter->delta = MAX(value, counter->value) - counter->value;
		counter->value += counter->delta;
	}
}

const struct gp_pmu_counter *gp_i915_pmu_sibling(const struct gp_i915_pmu *pmu,
						 const struct gp_pmu_counter *counter,
						 enum gp_pmu_kind kind)
{
	gp_array_for_each(const struct gp_pmu_counter, other, pmu->counters)
		if (other->kind == kind && g_str_equal(other->dev, counter->dev) &&
		    !g_strcmp0(other->engine, counter->engine) && other->gt == counter->gt)
			return other;
	return NULL;
}

gboolean gp_i915_is_class_of(const char *engine, const char *instance)
{
	/* i915 calls a class of N engines vCLASSxN. */
	static const char *const classes[] = { "rcs", "vcs", "vecs", "bcs", "other", "ccs" };
	size_t length = strcspn(instance, "0123456789");

	if (engine[0] == 'v' && engine[1] >= '0' && engine[1] <= '5' && engine[2] == 'x')
		engine = classes[engine[1] - '0'];
	return instance[length] && strlen(engine) == length && !strncmp(engine, instance, length);
}

void gp_i915_pmu_close(struct gp_i915_pmu *pmu)
{
	if (!pmu)
		return;
	for (guint i = 0; i < pmu->counters->len; i++) {
		struct gp_pmu_counter *counter = &g_array_index(pmu->counters,
								struct gp_pmu_counter, i);

		close(counter->fd);
		g_free(counter->dev);
		g_free(counter->engine);
	}
	g_array_unref(pmu->counters);
	g_free(pmu);
}
