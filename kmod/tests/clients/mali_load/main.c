// SPDX-License-Identifier: GPL-2.0
/* build: -static */
/* Runs jobs of known lengths on the software Mali, through whichever driver has it. */
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "driver.h"

static const char usage[] =
	"usage: mali_load [OPTION...]\n"
	"  -n JOBS     how many jobs (10)\n"
	"  -u US       their length in microseconds (1000)\n"
	"  -r SEED     make each up to twice as long, at random\n"
	"  -d DEPTH    how many are in flight at once (1)\n"
	"  -e DIGITS   the slots to use in turn (0); on lima, 0 is the PP and 1 the GP\n"
	"  -c          each job depends on the one before\n"
	"  -p N        a priority below, at or above 0; only kbase heeds it\n"
	"  -s US       pause after each submission\n"
	"  -f NUMBER   that job, counted from 1, faults at the end of its time\n"
	"  -H NUMBER   that job hangs\n"
	"  -x          be killed after the last submission\n"
	"  -t TAG      1 to 255: name the process loadTAG, and mark its jobs in the truth log";

static struct {
	unsigned int jobs, length_us, seed, depth, pause_us, faulty, hung, tag;
	const char *engines;
	int priority;
	bool chained, killed;
} options = { .jobs = 10, .length_us = 1000, .depth = 1, .tag = 1, .engines = "0" };

static void parse(int argc, char **argv)
{
	static const char numeric[] = "nurdsfHt";
	unsigned int *const numbers[] = {
		&options.jobs,	   &options.length_us, &options.seed, &options.depth,
		&options.pause_us, &options.faulty,    &options.hung, &options.tag,
	};
	int option;

	while ((option = getopt(argc, argv, "n:u:r:d:s:f:H:t:e:p:cx")) != -1) {
		if (strchr(numeric, option))
			*numbers[strchr(numeric, option) - numeric] = atoi(optarg);
		else if (option == 'e')
			options.engines = optarg;
		else if (option == 'p')
			options.priority = atoi(optarg);
		else if (option == 'c')
			options.chained = true;
		else if (option == 'x')
			options.killed = true;
		else
			errx(2, "%s", usage);
	}
	if (optind != argc || !options.depth || options.depth > MAX_DEPTH || !*options.engines ||
	    options.engines[strspn(options.engines, "012")])
		errx(2, "%s", usage);
}

static const struct driver *open_gpu(int *device)
{
	*device = open("/dev/mali0", O_RDWR);
	if (*device >= 0)
		return &kbase;
	*device = open("/dev/dri/renderD128", O_RDWR);
	if (*device < 0)
		err(1, "no driver has the GPU: /dev/dri/renderD128");
	return access("/sys/bus/platform/drivers/lima/mali.0", F_OK) ? &panfrost : &lima;
}

static struct job make_job(unsigned int index)
{
	static unsigned int random_state;
	struct job job = {
		.description = { .length_us = options.length_us, .tag = options.tag },
		.engine = options.engines[index % strlen(options.engines)] - '0',
		.place = index % options.depth,
		.after = -1,
		.priority = options.priority,
	};

	job.description.seqno = index + 1;
	if (!index)
		random_state = options.seed;
	if (options.seed && options.length_us)
		job.description.length_us += rand_r(&random_state) % options.length_us;
	if (index + 1 == options.faulty)
		job.description.fate = MALI_FAULTS;
	if (index + 1 == options.hung)
		job.description.fate = MALI_HANGS;
	if (options.chained && index && options.depth > 1)
		job.after = (index - 1) % options.depth;
	return job;
}

int main(int argc, char **argv)
{
	const struct driver *driver;
	char name[16];
	int device;

	parse(argc, argv);
	snprintf(name, sizeof(name), "load%u", options.tag);
	prctl(PR_SET_NAME, name);
	driver = open_gpu(&device);
	driver->start(device, options.depth);

	for (unsigned int i = 0; i < options.jobs; i++) {
		struct job job = make_job(i);

		if (i >= options.depth)
			driver->wait(device, job.place);
		driver->submit(device, &job);
		if (options.pause_us)
			usleep(options.pause_us);
	}
	/* After a plain exit, the DRM scheduler would still run what is queued. */
	if (options.killed)
		raise(SIGKILL);
	for (unsigned int place = 0; place < options.depth && place < options.jobs; place++)
		driver->wait(device, place);
	return 0;
}
