// SPDX-License-Identifier: GPL-2.0
#include "capture/uprobes/search.h"

#include <dlfcn.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "capture/uprobes/dispatch.h"
#include "capture/uprobes/libraries.h"
#include "util/array.h"
#include "util/error.h"
#include "util/io.h"

#define EGL_TIMEOUT_MS 10000

static const char *const frame_libraries[] = {
	"libEGL", "libGL", "libGLX", "libvulkan", "libva", "libmali", "libMali", NULL,
};
static const char *const vulkan_loaders[] = { "libvulkan", NULL };
static const char *const egl_drivers[] = { "libEGL_mesa", "libEGL", NULL };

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

/* No library exports its swaps with damage, so a child process asks the system's EGL. */
static void ask_egl(struct gp_probes *probes)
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
			gp_probes_add_address(probes, child, egl_names[i], addresses[i], true);
	close(ends[0]);
	if (child > 0 && !kill(child, SIGKILL))
		waitpid(child, NULL, 0);
}

void gp_search_system(struct gp_probes *probes, char **argv, char **libraries)
{
	g_autofree char *program = argv ? g_find_program_in_path(argv[0]) : NULL;
	g_auto(GStrv) dirs = gp_library_dirs(argv, libraries);
	g_auto(GStrv) paths = gp_library_find(dirs, frame_libraries);

	for (char **path = paths; *path; path++)
		gp_probes_add_file(probes, *path, *path);
	for (char **path = libraries; path && *path; path++)
		gp_probes_add_file(probes, *path, *path);
	if (program)
		gp_probes_add_file(probes, program, program);
	ask_egl(probes);
}

/* Returns whether @addresses, which it frees, had any. */
static bool add_addresses(struct gp_probes *probes, const struct gp_process *process,
			  const char *symbol, GArray *addresses)
{
	bool any = addresses->len;

	gp_array_for_each(const uint64_t, address, addresses)
		gp_probes_add_address(probes, process->tgid, symbol, *address, process->named);
	g_array_unref(addresses);
	return any;
}

/* Returns false if it is a Vulkan loader that has no device yet. */
static bool search_memory(struct gp_probes *probes, const struct gp_process *process,
			  const GArray *mappings, const struct gp_mapping *library)
{
	g_autofree char *path = NULL;

	if (gp_library_is(library->name, vulkan_loaders))
		return add_addresses(probes, process, "vkQueuePresentKHR",
				     gp_dispatch_presents(process->tgid, mappings, library));
	if (!gp_library_is(library->name, egl_drivers))
		return true;
	path = gp_mapping_path(process->tgid, library);
	for (size_t i = 0; i < G_N_ELEMENTS(egl_names); i++)
		if (!gp_probes_have(probes, path, egl_names[i]))
			add_addresses(probes, process, egl_names[i],
				      gp_dispatch_named(process->tgid, mappings, library,
							egl_names[i]));
	return true;
}

void gp_search_process(struct gp_probes *probes, const struct gp_processes *processes,
		       struct gp_process *process)
{
	/* Reading the mappings of a large program can hold it up; this tells if they are worth it. */
	int64_t library_kb = gp_proc_number(process->tgid, "VmLib") + 1;
	g_autoptr(GArray) mappings = NULL;
	bool first = true, settled = true;

	if (library_kb == process->searched_kb)
		return;
	mappings = gp_proc_mappings(process->tgid);
	gp_array_for_each(const struct gp_mapping, mapping, mappings) {
		g_autofree char *path = NULL;

		if (!mapping->code)
			continue;
		/* A program may have a library linked in, or under a name of its own. */
		if (gp_library_is(mapping->name, frame_libraries) || (first && process->named) ||
		    process->tgid == processes->root) {
			path = gp_mapping_path(process->tgid, mapping);
			gp_probes_add_file(probes, path, mapping->name);
		}
		first = false;
		settled &= search_memory(probes, process, mappings, mapping);
	}
	/* Look-ups, where they are watched, tell when a device has been made. */
	if (settled || probes->lookups)
		process->searched_kb = library_kb;
}

static GPtrArray *find_mark_files(const char *library, pid_t pid, char **dirs)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	const char *const names[] = { library, NULL };
	g_autoptr(GArray) mappings = NULL;
	g_auto(GStrv) found = NULL;
	char *program;

	if (strchr(library, '/')) {
		g_ptr_array_add(paths, g_strdup(library));
		return paths;
	}
	mappings = gp_proc_mappings(pid);
	gp_array_for_each(struct gp_mapping, mapping, mappings)
		if (mapping->code && gp_library_is(mapping->name, names))
			g_ptr_array_add(paths, gp_mapping_path(pid, mapping));
	found = gp_library_find(dirs, names);
	for (char **path = found; *path; path++)
		g_ptr_array_add(paths, g_strdup(*path));
	program = g_find_program_in_path(library);
	g_ptr_array_add(paths, program ?: g_strdup(library));
	return paths;
}

bool gp_search_mark(struct gp_probes *probes, const char *mark, pid_t pid, char **dirs,
		    GError **error)
{
	const char *symbol = strrchr(mark, ':') + 1;
	g_autofree char *library = g_strndup(mark, symbol - mark - 1);
	g_autoptr(GPtrArray) paths = find_mark_files(library, pid, dirs);
	bool opened = false, defined = false;

	for (guint i = 0; i < paths->len; i++) {
		gp_autoclose struct gp_binary *binary = gp_binary_open(paths->pdata[i]);
		uint64_t offset = binary ? gp_binary_find(binary, symbol) : 0;
		const char *refusal;

		opened |= !!binary;
		defined |= !!offset;
		refusal = offset ? gp_probes_add_mark(probes, binary, library, symbol, offset) :
				   NULL;
		if (refusal)
			return gp_fail(error, "cannot probe %s in %s: %s", symbol, library,
				       refusal);
	}
	if (!opened)
		return gp_fail(error, "mark %s: found no library or program '%s'; give its path",
			       mark, library);
	return defined ||
	       gp_fail(error,
		       "mark %s: %s defines no function '%s'; see 'nm -D', and give a C++ name in its mangled form",
		       mark, library, symbol);
}
