// SPDX-License-Identifier: GPL-2.0
#include "capture/uprobes/probes.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "capture/uprobes/arguments.h"
#include "format/call.h"
#include "capture/files.h"
#include "capture/uprobes/libraries.h"
#include "capture/procfs.h"
#include "util/array.h"
#include "util/error.h"

#define MAX_FIELDS 3
/* Each probe slows every process that shares the library. */
#define MAX_PROBES 256

static const char *const libraries[] = {
	"libEGL", "libGL", "libGLX", "libvulkan", "libva", "libmali", "libMali", NULL,
};

static const struct function {
	const char *symbol;
	enum gp_role role;
} functions[] = {
	{ "eglSwapBuffers", GP_ROLE_SWAP },
	{ "eglSwapBuffersWithDamageKHR", GP_ROLE_SWAP },
	{ "eglSwapBuffersWithDamageEXT", GP_ROLE_SWAP },
	{ "glXSwapBuffers", GP_ROLE_SWAP },
	{ "vkQueuePresentKHR", GP_ROLE_PRESENT },
	{ "eglGetProcAddress", GP_ROLE_EGL_LOOKUP },
	{ "vkGetDeviceProcAddr", GP_ROLE_VK_LOOKUP },
	{ "vaCreateConfig", GP_ROLE_VA_CONFIG },
	{ "vaDestroyConfig", GP_ROLE_VA_CONFIG_END },
	{ "vaCreateContext", GP_ROLE_VA_CONTEXT },
	{ "vaDestroyContext", GP_ROLE_VA_CONTEXT_END },
	{ "vaCreateBuffer", GP_ROLE_VA_BUFFER },
	{ "vaBeginPicture", GP_ROLE_VA_BEGIN },
	{ "vaEndPicture", GP_ROLE_VA_END },
};

/*
 * A field is written as tracefs wants it, with @ for the place of an argument
 * (0: the return value) and W for the bits in a pointer.
 */
struct field {
	const char *text;
	unsigned int argument;
};

/* clang-format off */
#define DISPLAY { "display=@:uW", 1 }
#define VA_OBJECT { "object=@:u32", 2 }
#define STATUS { "status=@:u32", 0 }

static const struct {
	struct field entry[MAX_FIELDS];
	bool probe_return;
	struct field exit[MAX_FIELDS];
} roles[GP_ROLES] = {
	[GP_ROLE_SWAP] = { { { "object=@:uW", 2 } }, true },
	/* C and S are the offsets of swapchainCount and pSwapchains in VkPresentInfoKHR. */
	[GP_ROLE_PRESENT] = { { { "kind=+C(@):u32", 2 }, { "object=+0(+S(@)):u64", 2 } }, true },
	[GP_ROLE_MARK] = { {}, true },
	[GP_ROLE_EGL_LOOKUP] = { { { "name=+0(@):string", 1 } }, true, { { "object=@:uW", 0 } } },
	[GP_ROLE_VK_LOOKUP] = { { { "name=+0(@):string", 2 } }, true, { { "object=@:uW", 0 } } },
	[GP_ROLE_VA_CONFIG] = { { DISPLAY, { "kind=@:u32", 3 } }, true, { STATUS } },
	[GP_ROLE_VA_CONFIG_END] = { { DISPLAY, VA_OBJECT } },
	[GP_ROLE_VA_CONTEXT] = { { DISPLAY, VA_OBJECT }, true,
				 { STATUS, { "object=+0(@):u32", 8 } } },
	[GP_ROLE_VA_CONTEXT_END] = { { DISPLAY, VA_OBJECT } },
	[GP_ROLE_VA_BUFFER] = { { DISPLAY, VA_OBJECT, { "kind=@:u32", 3 } } },
	[GP_ROLE_VA_BEGIN] = { { DISPLAY, VA_OBJECT } },
	[GP_ROLE_VA_END] = { { DISPLAY, VA_OBJECT }, true },
};
/* clang-format on */

struct gp_probes *gp_probes_new(struct gp_tracing *tracing, struct gp_tracing *lookups)
{
	struct gp_probes *probes = g_new0(struct gp_probes, 1);

	probes->tracing = tracing;
	probes->lookups = lookups;
	probes->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	probes->found = g_ptr_array_new_with_free_func(g_free);
	probes->problems = g_ptr_array_new_with_free_func(g_free);
	probes->marks = g_array_new(FALSE, FALSE, sizeof(struct gp_note_probe));
	return probes;
}

void gp_probes_free(struct gp_probes *probes)
{
	if (!probes)
		return;
	g_hash_table_unref(probes->seen);
	g_ptr_array_unref(probes->found);
	g_ptr_array_unref(probes->problems);
	g_array_unref(probes->marks);
	g_free(probes);
}

bool gp_probes_available(GError **error)
{
	const char *root = gp_tracing_root(error);
	g_autofree char *path = root ? g_build_filename(root, "uprobe_events", NULL) : NULL;

	return root &&
	       (g_file_test(path, G_FILE_TEST_EXISTS) ||
		gp_fail(error,
			"this kernel has no uprobes (CONFIG_UPROBE_EVENTS), so a program's own frames cannot be seen"));
}

static bool is_lookup(enum gp_role role)
{
	return role == GP_ROLE_EGL_LOOKUP || role == GP_ROLE_VK_LOOKUP;
}

/* Offset 0 stands for the whole file. */
static bool is_new(struct gp_probes *probes, const char *path, uint64_t offset, enum gp_role role)
{
	struct stat file;

	return !stat(path, &file) &&
	       g_hash_table_add(probes->seen,
				g_strdup_printf("%ju %ju %" PRIu64 " %d", (uintmax_t)file.st_dev,
						(uintmax_t)file.st_ino, offset,
						role == GP_ROLE_MARK));
}

static char *fields_of(const struct gp_binary *binary, const struct field *fields, bool on_return)
{
	GString *text = g_string_new(NULL);
	bool wide = binary->word_size == 8;

	for (const struct field *field = fields; field < fields + MAX_FIELDS && field->text;
	     field++) {
		g_autofree char *place =
			field->argument ? gp_argument_location(binary, field->argument, on_return) :
					  g_strdup("$retval");

		if (!place)
			continue;
		g_string_append_printf(text, " %s", field->text);
		g_string_replace(text, "@", place, 0);
	}
	g_string_replace(text, "W", wide ? "64" : "32", 0);
	g_string_replace(text, "C", wide ? "32" : "16", 0);
	g_string_replace(text, "S", wide ? "40" : "20", 0);
	return g_string_free(text, FALSE);
}

static bool add_event(struct gp_probes *probes, const struct gp_binary *binary, uint64_t offset,
		      enum gp_role role, bool on_return)
{
	g_autofree char *name = g_strdup_printf(GP_CALL_PREFIX "%s_%u%s", gp_role_names[role],
						probes->count, on_return ? "_ret" : "");
	g_autofree char *fields =
		fields_of(binary, on_return ? roles[role].exit : roles[role].entry, on_return);

	return gp_tracing_add_uprobe(is_lookup(role) ? probes->lookups : probes->tracing, on_return,
				     name, binary->fd, offset, fields);
}

/* Returns NULL, or why it failed. */
static const char *attach(struct gp_probes *probes, const struct gp_binary *binary, uint64_t offset,
			  enum gp_role role)
{
	if (binary->machine == EM_ARM && offset & 1)
		return "it is Thumb code, which the kernel cannot probe";
	if (++probes->count > MAX_PROBES)
		return "there are " G_STRINGIFY(MAX_PROBES) " probes already";
	/* The return first: an entry without one would hide the calls nested in it. */
	if ((roles[role].probe_return && !add_event(probes, binary, offset, role, true)) ||
	    !add_event(probes, binary, offset, role, false))
		return g_strerror(errno);
	return NULL;
}

static void add_function(struct gp_probes *probes, const struct gp_binary *binary, const char *name,
			 uint64_t offset, const struct function *function)
{
	enum gp_role role = function->role;
	bool marks_frames = role == GP_ROLE_SWAP || role == GP_ROLE_PRESENT ||
			    role == GP_ROLE_VA_END;
	const char *refusal;

	if (!offset || (is_lookup(role) && !probes->lookups) ||
	    !is_new(probes, binary->path, offset, role))
		return;
	refusal = attach(probes, binary, offset, role);
	if (refusal && (marks_frames || is_lookup(role)))
		g_ptr_array_add(probes->problems, g_strdup_printf("cannot probe %s in %s: %s",
								  function->symbol, name, refusal));
	else if (marks_frames)
		g_ptr_array_add(probes->found, g_strdup_printf("%s in %s", function->symbol, name));
}

static void add_named_file(struct gp_probes *probes, const char *path, const char *name)
{
	gp_autoclose struct gp_binary *binary = NULL;

	if (is_new(probes, path, 0, GP_ROLE_SWAP))
		binary = gp_binary_open(path);
	for (size_t i = 0; binary && i < G_N_ELEMENTS(functions); i++)
		add_function(probes, binary, name, gp_binary_find(binary, functions[i].symbol),
			     &functions[i]);
}

void gp_probes_add_file(struct gp_probes *probes, const char *path)
{
	add_named_file(probes, path, path);
}

void gp_probes_add_dirs(struct gp_probes *probes, char **dirs)
{
	g_auto(GStrv) paths = gp_library_find(dirs, libraries);

	for (char **path = paths; *path; path++)
		gp_probes_add_file(probes, *path);
}

void gp_probes_add_process(struct gp_probes *probes, pid_t pid, bool all_files)
{
	g_autoptr(GArray) mappings = gp_proc_mappings(pid);

	gp_array_for_each(struct gp_mapping, mapping, mappings)
		if (all_files || gp_library_is(mapping->name, libraries))
			add_named_file(probes, mapping->path, mapping->name);
}

static const struct function *frame_function(const char *symbol)
{
	for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
		if ((functions[i].role == GP_ROLE_SWAP || functions[i].role == GP_ROLE_PRESENT) &&
		    g_str_equal(functions[i].symbol, symbol))
			return &functions[i];
	return NULL;
}

bool gp_probes_want(const char *symbol)
{
	return frame_function(symbol);
}

void gp_probes_add_address(struct gp_probes *probes, pid_t pid, const char *symbol,
			   uint64_t address)
{
	g_autoptr(GArray) mappings = gp_proc_mappings(pid);

	gp_array_for_each(struct gp_mapping, mapping, mappings) {
		uint64_t offset = address - mapping->start + mapping->offset;
		gp_autoclose struct gp_binary *binary = NULL;

		if (address >= mapping->start && address < mapping->end)
			binary = gp_binary_open(mapping->path);
		/*
		 * The process may have changed its mappings since, and a breakpoint in
		 * the middle of an instruction would break every user of the file.
		 */
		if (binary && gp_binary_starts_function(binary, offset))
			add_function(probes, binary, mapping->name, offset, frame_function(symbol));
	}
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
		if (gp_library_is(mapping->name, names))
			g_ptr_array_add(paths, g_strdup(mapping->path));
	found = gp_library_find(dirs, names);
	for (char **path = found; *path; path++)
		g_ptr_array_add(paths, g_strdup(*path));
	program = g_find_program_in_path(library);
	g_ptr_array_add(paths, program ?: g_strdup(library));
	return paths;
}

bool gp_probes_add_mark(struct gp_probes *probes, const char *mark, pid_t pid, char **dirs,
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
		if (!offset || !is_new(probes, binary->path, offset, GP_ROLE_MARK))
			continue;
		refusal = attach(probes, binary, offset, GP_ROLE_MARK);
		if (refusal)
			return gp_fail(error, "cannot probe %s in %s: %s", symbol, library,
				       refusal);
		g_ptr_array_add(probes->found, g_strdup_printf("%s in %s", symbol, library));
		g_array_append_vals(probes->marks, &(struct gp_note_probe){ probes->count, symbol },
				    1);
	}
	if (!opened)
		return gp_fail(error, "mark %s: found no library or program '%s'; give its path",
			       mark, library);
	return defined ||
	       gp_fail(error,
		       "mark %s: %s defines no function '%s'; see 'nm -D', and give a C++ name in its mangled form",
		       mark, library, symbol);
}
