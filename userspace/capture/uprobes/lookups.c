// SPDX-License-Identifier: GPL-2.0
#include "capture/uprobes/lookups.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture/procfs.h"
#include "util/io.h"

#define EGL_TIMEOUT_MS 10000

static const char *const egl_names[] = {
	"eglSwapBuffersWithDamageKHR",
	"eglSwapBuffersWithDamageEXT",
};

/* In the child, which keeps its mappings until the parent has read them. */
static void answer(int fd)
{
#ifndef GP_STATIC
	void *library = dlopen("libEGL.so.1", RTLD_LAZY);
	void *(*look_up)(const char *) = library ? dlsym(library, "eglGetProcAddress") : NULL;
	void *addresses[G_N_ELEMENTS(egl_names)];

	if (!look_up)
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(egl_names); i++)
		addresses[i] = look_up(egl_names[i]);
	if (gp_write_all(fd, addresses, sizeof(addresses)))
		recv(fd, addresses, 1, 0);
#endif
}

void gp_lookups_ask_egl(struct gp_probes *probes)
{
	uintptr_t addresses[G_N_ELEMENTS(egl_names)];
	struct pollfd ready = { .events = POLLIN };
	int ends[2];
	pid_t child;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return;
	child = fork();
	if (!child) {
		close(ends[0]);
		answer(ends[1]);
		_exit(0);
	}
	close(ends[1]);
	ready.fd = ends[0];
	if (poll(&ready, 1, EGL_TIMEOUT_MS) == 1 &&
	    read(ends[0], addresses, sizeof(addresses)) == sizeof(addresses))
		for (size_t i = 0; i < G_N_ELEMENTS(egl_names); i++)
			gp_probes_add_address(probes, child, egl_names[i], addresses[i]);
	close(ends[0]);
	if (child > 0 && !kill(child, SIGKILL))
		waitpid(child, NULL, 0);
}

struct gp_lookups *gp_lookups_open(void)
{
	struct gp_live *live = gp_proc_has_global_pids() ? gp_live_open("-lookups", NULL) : NULL;
	struct gp_lookups *lookups;

	if (!live)
		return NULL;
	lookups = g_new0(struct gp_lookups, 1);
	lookups->live = live;
	lookups->wanted = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return lookups;
}

void gp_lookups_close(struct gp_lookups *lookups)
{
	if (!lookups)
		return;
	gp_live_close(lookups->live);
	g_hash_table_unref(lookups->wanted);
	g_free(lookups);
}

static void take_call(const struct gp_live_event *event, void *data)
{
	g_autofree char *name = gp_live_text(event, "name");
	struct gp_lookups *lookups = data;
	struct gp_call call;
	const char *wanted;
	void *thread;

	if (!gp_live_call(event, &call))
		return;
	thread = GINT_TO_POINTER(call.pid);
	wanted = g_hash_table_lookup(lookups->wanted, thread);
	/* No other process has a say in where probes go. */
	if (call.returned && wanted && gp_proc_descends_from(call.pid, lookups->program))
		gp_probes_add_address(lookups->probes, call.pid, wanted, call.object);
	if (name && gp_probes_want(name))
		g_hash_table_insert(lookups->wanted, thread, g_strdup(name));
	else
		g_hash_table_remove(lookups->wanted, thread);
}

void gp_lookups_follow(struct gp_lookups *lookups, struct gp_probes *probes, pid_t program)
{
	lookups->probes = probes;
	lookups->program = program;
	gp_live_read(lookups->live, take_call, lookups);
}
