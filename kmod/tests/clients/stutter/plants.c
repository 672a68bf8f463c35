// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "stutter.h"

#define PAGE 4096

int plant_ms = 100;
const char *slow_disk;

static pthread_mutex_t assets = PTHREAD_MUTEX_INITIALIZER;
/* Sockets to the helpers, which each do their deed for every byte that they are sent. */
static int loader, background_loader, hog, rival;
static int disk;

static void spin(void)
{
	double end_ms = now_ms() + plant_ms;

	while (now_ms() < end_ms)
		for (int i = 0; i < 1000; i++)
			asm volatile("");
}

static void tell(int socket)
{
	if (write(socket, "", 1) != 1)
		err(1, "writing to a helper");
}

static bool hear(int socket)
{
	char byte;

	return read(socket, &byte, 1) == 1;
}

static void ask(int socket)
{
	tell(socket);
	if (!hear(socket))
		errx(1, "a helper has died");
}

static int start_thread(void *(*run)(void *))
{
	pthread_t thread;
	int pair[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) ||
	    pthread_create(&thread, NULL, run, (void *)(long)pair[1]))
		err(1, "starting a thread");
	return pair[0];
}

/* Returns once the process has said that it is ready. */
static int start_process(const char *name, void (*run)(int socket))
{
	int pair[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair))
		err(1, "socketpair");
	if (!fork()) {
		prctl(PR_SET_NAME, name);
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		close(pair[0]);
		run(pair[1]);
		_exit(0);
	}
	close(pair[1]);
	if (!hear(pair[0]))
		errx(1, "%s did not start", name);
	return pair[0];
}

static void spin_in_region(void)
{
	marker("B|%d|physics\n", getpid());
	spin();
	marker("E|%d\n", getpid());
}

static void nap(void)
{
	usleep(plant_ms * 1000);
}

static void time_out(void)
{
	poll(NULL, 0, plant_ms);
}

static void *load_under_lock(void *socket)
{
	prctl(PR_SET_NAME, "asset-loader");
	while (hear((long)socket)) {
		pthread_mutex_lock(&assets);
		tell((long)socket);
		sched_yield();
		spin();
		pthread_mutex_unlock(&assets);
	}
	return NULL;
}

static void start_loader(void)
{
	loader = start_thread(load_under_lock);
}

static void wait_for_loader(void)
{
	ask(loader);
	pthread_mutex_lock(&assets);
	pthread_mutex_unlock(&assets);
}

static void *load_in_background(void *socket)
{
	prctl(PR_SET_NAME, "asset-loader");
	sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){});
	while (hear((long)socket))
		spin();
	return NULL;
}

static void start_background_loader(void)
{
	background_loader = start_thread(load_in_background);
}

static void wake_background_loader(void)
{
	tell(background_loader);
}

static void run_hog(int socket)
{
	const struct sched_param lowest = { .sched_priority = 1 };

	if (sched_setscheduler(0, SCHED_FIFO, &lowest))
		err(1, "becoming a real-time task");
	for (tell(socket); hear(socket);)
		spin();
}

static void start_hog(void)
{
	hog = start_process("cpu-hog", run_hog);
}

/* A kernel that does not preempt lets the hog in as this call returns. */
static void wake_hog(void)
{
	tell(hog);
}

static void open_disk(void)
{
	disk = disk ?: open(slow_disk ?: "", O_RDONLY | O_DIRECT);
	if (disk < 0)
		err(1, "the slow disk (-d)");
}

static void read_disk(void)
{
	static char block[PAGE] __attribute__((aligned(PAGE)));

	if (pread(disk, block, PAGE, 0) != PAGE)
		err(1, "%s", slow_disk);
}

static void touch_page(void)
{
	char *page;

	posix_fadvise(disk, 0, 0, POSIX_FADV_DONTNEED);
	page = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, disk, 0);
	if (page == MAP_FAILED)
		err(1, "%s", slow_disk);
	madvise(page, PAGE, MADV_RANDOM);
	asm volatile("" : : "r"(*page));
	munmap(page, PAGE);
}

static void run_rival(int socket)
{
	screen_open(false);
	screen_calibrate(plant_ms);
	for (tell(socket); hear(socket); tell(socket))
		screen_draw_heavy();
}

static void start_rival(void)
{
	rival = start_process("gpu-rival", run_rival);
}

static void let_rival_in(void)
{
	screen_finish();
	ask(rival);
	screen_draw(0);
}

static void draw_heavy(void)
{
	screen_finish();
	screen_draw_heavy();
}

static const struct plant plants[] = {
	{ "spin", "cpu", "", .delay = spin },
	{ "region", "cpu", "physics", .delay = spin_in_region },
	{ "sleep", "sleep", "", .delay = nap },
	{ "timeout", "sleep", "", .delay = time_out },
	{ "lock", "thread", "asset-loader", start_loader, .delay = wait_for_loader },
	{ "hog", "cpu_other", "cpu-hog", start_hog, .delay = wake_hog },
	{ "read", "io", "", open_disk, .delay = read_disk },
	{ "fault", "io", "", open_disk, .delay = touch_page },
	{ "draw", "gpu", "*", .prelude = draw_heavy, .delay = screen_finish },
	{ "earlier-draw", "gpu", "*", .earlier = screen_draw_heavy, .delay = screen_finish },
	{ "rival", "gpu_other", "gpu-rival", start_rival, .prelude = let_rival_in,
	  .delay = screen_finish },
	/* The cure for "lock": the same work, with no frame waiting for it. */
	{ "no-lock", "", "", start_background_loader, .delay = wake_background_loader },
};

const struct plant *plant_named(const char *name)
{
	for (size_t i = 0; i < sizeof(plants) / sizeof(*plants); i++)
		if (!strcmp(plants[i].name, name))
			return &plants[i];
	errx(2, "no such plant: %s", name);
}
