// SPDX-License-Identifier: GPL-2.0
/* build: -static */
/* Submit jobs of known lengths to the software Intel GPU, through i915 or xe. */
#include <drm.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "driver.h"
#include "kmod/tests/gpu/intel/batch.h"

#define MAX_DEPTH 64
#define MAX_PARTS 500

#define MI_ARB_CHECK (0x05 << 23)
#define MI_ARB_OFF (0x08 << 23)
#define MI_BATCH_BUFFER_END (0x0a << 23)

static const char usage[] =
	"Usage: intel_load [OPTIONS]\n"
	"  -t TAG     run as the process loadTAG, and tag the jobs in the model's log (1)\n"
	"  -e ENGINE  rcs0, bcs0, vcs0, vcs1, vecs0, balanced or parallel (rcs0)\n"
	"  -n JOBS    how many (10)\n"
	"  -u US      the length of each (1000)\n"
	"  -d DEPTH   how many may be in flight (1)\n"
	"  -b JOBS    queue this many at a time, and wait only for the last (1)\n"
	"  -s US      a pause before each\n"
	"  -p N       the priority, from -1023 to 1023; xe has only its sign\n"
	"  -k PARTS   allow preemption only between this many parts of a job\n"
	"  -c ENGINE  follow each job with one on this engine, which depends on it\n"
	"  -U US      the length of that one (1000)\n"
	"  -H         hang\n"
	"  -x US      wait for no job, and exit this long after the last is queued\n"
	"  -z         stop when ready for the first job, until SIGCONT\n"
	"  -f         print fdinfo at the end\n";

static const struct placement placements[] = {
	{ "rcs0", RENDER },
	{ "bcs0", COPY },
	{ "vcs0", VIDEO },
	{ "vcs1", VIDEO, 1 },
	{ "vecs0", ENHANCE },
	{ "balanced", VIDEO, .balanced = true },
	{ "parallel", VIDEO, .parallel = true },
};

static const struct placement *engine = placements, *next_engine;
static int tag = 1, jobs = 10, job_us = 1000, next_us = 1000, depth = 1, burst = 1;
static int pause_us, priority, parts, exit_us = -1;
static bool hang, stop_when_ready, show_fdinfo;

static const struct driver *driver;
int gpu;

/* What one job in flight needs. */
struct slot {
	struct buffer batches[2], next_batch, output;
};

void call(unsigned long request, void *argument, const char *name)
{
	while (ioctl(gpu, request, argument))
		if (errno != EINTR && errno != EAGAIN)
			err(1, "%s", name);
}

uint32_t *map_buffer(uint64_t offset)
{
	void *words = mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, gpu, offset);

	if (words == MAP_FAILED)
		err(1, "mmap");
	return words;
}

static const struct placement *find_placement(const char *name)
{
	for (size_t i = 0; i < sizeof(placements) / sizeof(*placements); i++)
		if (!strcmp(name, placements[i].name))
			return &placements[i];
	errx(2, "there is no engine called %s", name);
}

static int in_range(int low, int high)
{
	char *end;
	long value = strtol(optarg, &end, 10);

	if (end == optarg || *end || value < low || value > high)
		errx(2, "%s is not a number from %d to %d", optarg, low, high);
	return value;
}

static void parse_options(int argc, char **argv)
{
	int option;

	while ((option = getopt(argc, argv, "t:e:n:u:d:b:s:p:k:c:U:Hx:zf")) > 0) {
		switch (option) {
		case 't':
			tag = in_range(1, 255);
			break;
		case 'e':
			engine = find_placement(optarg);
			break;
		case 'n':
			jobs = in_range(0, INT32_MAX);
			break;
		case 'u':
			job_us = in_range(0, BATCH_MAX_US);
			break;
		case 'd':
			depth = in_range(1, MAX_DEPTH);
			break;
		case 'b':
			burst = in_range(1, 1000);
			break;
		case 's':
			pause_us = in_range(0, INT32_MAX);
			break;
		case 'p':
			priority = in_range(-1023, 1023);
			break;
		case 'k':
			parts = in_range(1, MAX_PARTS);
			break;
		case 'c':
			next_engine = find_placement(optarg);
			break;
		case 'U':
			next_us = in_range(0, BATCH_MAX_US);
			break;
		case 'H':
			hang = true;
			break;
		case 'x':
			exit_us = in_range(0, INT32_MAX);
			break;
		case 'z':
			stop_when_ready = true;
			break;
		case 'f':
			show_fdinfo = true;
			break;
		default:
			fputs(usage, stderr);
			exit(2);
		}
	}
}

static void open_gpu(void)
{
	char name[16] = "";
	struct drm_version version = { .name = name, .name_len = sizeof(name) - 1 };
	glob_t nodes;

	/* A driver that was bound again may have got another number. */
	if (glob("/dev/dri/renderD*", 0, NULL, &nodes))
		errx(1, "there is no GPU");
	gpu = open(nodes.gl_pathv[0], O_RDWR);
	if (gpu < 0)
		err(1, "%s", nodes.gl_pathv[0]);
	globfree(&nodes);
	CALL(DRM_IOCTL_VERSION, &version);
	driver = strcmp(name, "xe") ? &i915_driver : &xe_driver;
}

static void create_batch(struct buffer *batch, int us)
{
	uint32_t *word;

	driver->create_buffer(batch);
	word = batch->words;
	*word++ = tag;
	if (hang) {
		*word++ = MI_ARB_OFF;
		for (int i = 0; i < MAX_PARTS; i++)
			*word++ = BATCH_WORK | BATCH_MAX_US;
	} else if (parts) {
		for (int i = 0; i < parts; i++) {
			if (i)
				*word++ = MI_ARB_CHECK;
			*word++ = BATCH_WORK | BATCH_HELD | us / parts;
		}
	} else {
		*word++ = BATCH_WORK | us;
	}
	*word = MI_BATCH_BUFFER_END;
}

static void print_fdinfo(void)
{
	char line[256];
	FILE *file;

	/* A context's time reaches memory only once it has left its engine. */
	usleep(20000);
	snprintf(line, sizeof(line), "/proc/self/fdinfo/%d", gpu);
	file = fopen(line, "r");
	while (file && fgets(line, sizeof(line), file))
		fputs(line, stdout);
}

static void wait_for_slot(const struct slot *slot)
{
	if (exit_us < 0)
		driver->wait(next_engine ? &slot->next_batch : slot->batches);
}

int main(int argc, char **argv)
{
	static struct slot slots[MAX_DEPTH];
	uint32_t context, next_context = 0;
	char name[16];
	int width;

	parse_options(argc, argv);
	snprintf(name, sizeof(name), "load%d", tag);
	prctl(PR_SET_NAME, name);
	open_gpu();

	width = engine->parallel ? 2 : 1;
	context = driver->create_context(engine, priority);
	if (next_engine)
		next_context = driver->create_context(next_engine, priority);
	for (struct slot *slot = slots; slot < slots + depth; slot++) {
		for (int i = 0; i < width; i++)
			create_batch(&slot->batches[i], job_us);
		if (next_engine) {
			create_batch(&slot->next_batch, next_us);
			driver->create_buffer(&slot->output);
		}
	}
	if (stop_when_ready)
		raise(SIGSTOP);

	for (int i = 0; i < jobs; i++) {
		const struct slot *slot = &slots[i / burst % depth];

		if (i % burst == 0)
			wait_for_slot(slot);
		if (pause_us)
			usleep(pause_us);
		driver->submit(context, slot->batches, width, next_engine ? &slot->output : NULL);
		if (next_engine)
			driver->submit(next_context, &slot->next_batch, 1, &slot->output);
	}
	for (int i = 0; i < depth; i++)
		wait_for_slot(&slots[i]);
	if (exit_us > 0)
		usleep(exit_us);
	if (show_fdinfo)
		print_fdinfo();
	return 0;
}
