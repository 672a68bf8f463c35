// SPDX-License-Identifier: GPL-2.0
#include "capture/uprobes/probes.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "capture/procfs.h"
#include "capture/uprobes/arguments.h"
#include "capture/uprobes/safety.h"
#include "format/call.h"
#include "util/error.h"

#define MAX_FIELDS 3
/* Each probe slows every process that shares the library. */
#define MAX_PROBES 256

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
#define NAME(argument) { { "name=+0(@):string", argument }, { "kind=@:uW", argument } }
#define STATUS { "status=@:u32", 0 }

static const struct {
	struct field entry[MAX_FIELDS];
	bool probe_return;
	struct field exit[MAX_FIELDS];
} roles[GP_ROLES] = {
	[GP_ROLE_SWAP] = { { { "object=@:uW", 2 } }, true },
	/* C and S are the offsets of swapchainCount and pSwapchains in VkPresentInfoKHR. */
	[GP_ROLE_PRESENT] = { { { "kind=+C(@):u32", 2 }, { "object=+0(+S(@)):u64", 2 } }, true },
	/*
	 * A return probe replaces the return address, which ends a program when an exception or
	 * Go's runtime walks its stack. The other functions are C by their specifications.
	 */
	[GP_ROLE_MARK] = { {}, false },
	[GP_ROLE_EGL_LOOKUP] = { NAME(1), true, { { "object=@:uW", 0 } } },
	[GP_ROLE_VK_LOOKUP] = { NAME(2), true, { { "object=@:uW", 0 } } },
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

struct gp_probes *gp_probes_new(struct gp_tracing *tracing)
{
	struct gp_probes *probes = g_new0(struct gp_probes, 1);

	probes->tracing = tracing;
	probes->returns_safe = gp_return_probes_are_safe(tracing);
	probes->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	probes->found = g_ptr_array_new_with_free_func(g_free);
	probes->problems = g_ptr_array_new_with_free_func(g_free);
	probes->marks = g_array_new(FALSE, FALSE, sizeof(struct gp_note_probe));
	if (!probes->returns_safe)
		g_ptr_array_add(
			probes->problems,
			g_strdup(
				"this kernel's return probes kill programs that run under seccomp, so a frame ends when its swap is called, not when that returns; Linux 6.12.14, 6.13.3 and later are sound"));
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

/* Names a function in a file, by its offset or its symbol; with neither, the whole file. */
static char *place_key(const char *path, uint64_t offset, const char *symbol)
{
	struct stat file = {};

	stat(path, &file);
	return g_strdup_printf("%ju %ju %" PRIu64 " %s", (uintmax_t)file.st_dev,
			       (uintmax_t)file.st_ino, offset, symbol);
}

static bool is_new(struct gp_probes *probes, const char *path, uint64_t offset, const char *symbol)
{
	return g_hash_table_add(probes->seen, place_key(path, offset, symbol));
}

bool gp_probes_have(const struct gp_probes *probes, const char *path, const char *symbol)
{
	g_autofree char *key = place_key(path, 0, symbol);

	return g_hash_table_contains(probes->seen, key);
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

		/* The kernel reads a pointer in memory at its own width, which i386's are not. */
		if (!place || (binary->machine == EM_386 && strchr(field->text, '(')))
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
		      struct gp_call call)
{
	g_autofree char *name = gp_call_name(&call);
	g_autofree char *fields =
		fields_of(binary, call.returned ? roles[call.role].exit : roles[call.role].entry,
			  call.returned);

	if (is_lookup(call.role))
		return gp_tracing_add_uprobe(probes->lookups, call.returned, name, binary->fd,
					     offset, fields);
	return gp_tracing_add_uprobe(probes->tracing, call.returned, name, binary->fd, offset,
				     fields) &&
	       (!probes->copy || gp_tracing_enable(probes->copy, probes->tracing->group, name));
}

/* Returns NULL, or why it failed. */
static const char *attach(struct gp_probes *probes, const struct gp_binary *binary, uint64_t offset,
			  enum gp_role role, bool trusted)
{
	bool with_return = roles[role].probe_return && probes->returns_safe && trusted;
	struct gp_call call = { role, ++probes->count };

	if (binary->machine == EM_ARM && offset & 1)
		return "it is Thumb code, which the kernel cannot probe";
	if (probes->count > MAX_PROBES)
		return "there are " G_STRINGIFY(MAX_PROBES) " probes already";
	/* The return first: an entry without one would hide the calls nested in it. */
	call.returned = true;
	if (with_return && !add_event(probes, binary, offset, call))
		return g_strerror(errno);
	call.returned = false;
	call.entry_only = !with_return && (roles[role].probe_return || role == GP_ROLE_MARK);
	return add_event(probes, binary, offset, call) ? NULL : g_strerror(errno);
}

static void add_function(struct gp_probes *probes, const struct gp_binary *binary, const char *name,
			 uint64_t offset, const struct function *function, bool trusted)
{
	enum gp_role role = function->role;
	bool marks_frames = role == GP_ROLE_SWAP || role == GP_ROLE_PRESENT ||
			    role == GP_ROLE_VA_END;
	const char *refusal;

	if (!offset || (is_lookup(role) && !probes->lookups))
		return;
	is_new(probes, binary->path, 0, function->symbol);
	if (!is_new(probes, binary->path, offset, ""))
		return;
	refusal = attach(probes, binary, offset, role, trusted);
	if (refusal && (marks_frames || is_lookup(role)))
		g_ptr_array_add(probes->problems, g_strdup_printf("cannot probe %s in %s: %s",
								  function->symbol, name, refusal));
	else if (marks_frames)
		g_ptr_array_add(probes->found, g_strdup_printf("%s in %s", function->symbol, name));
}

void gp_probes_add_file(struct gp_probes *probes, const char *path, const char *name)
{
	gp_autoclose struct gp_binary *binary = NULL;

	if (is_new(probes, path, 0, ""))
		binary = gp_binary_open(path);
	for (size_t i = 0; binary && i < G_N_ELEMENTS(functions); i++)
		add_function(probes, binary, name, gp_binary_find(binary, functions[i].symbol),
			     &functions[i], true);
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
			   uint64_t address, bool trusts)
{
	g_autoptr(GArray) mappings = gp_proc_mappings(pid);
	const struct gp_mapping *mapping = gp_mapping_at(mappings, address);
	g_autofree char *path = mapping && mapping->code ? gp_mapping_path(pid, mapping) : NULL;
	gp_autoclose struct gp_binary *binary = path ? gp_binary_open(path) : NULL;
	uint64_t offset = binary ? address - mapping->start + mapping->offset : 0;

	/*
	 * The process may have changed its mappings since, and a breakpoint in
	 * the middle of an instruction would break every user of the file.
	 */
	if (binary && gp_binary_starts_function(binary, offset))
		add_function(probes, binary, mapping->name, offset, frame_function(symbol), trusts);
}

const char *gp_probes_add_mark(struct gp_probes *probes, const struct gp_binary *binary,
			       const char *name, const char *symbol, uint64_t offset)
{
	const char *refusal;

	if (!is_new(probes, binary->path, offset, gp_role_names[GP_ROLE_MARK]))
		return NULL;
	refusal = attach(probes, binary, offset, GP_ROLE_MARK, false);
	if (!refusal) {
		struct gp_note_probe mark = { probes->count, symbol };

		g_ptr_array_add(probes->found, g_strdup_printf("%s in %s", symbol, name));
		g_array_append_val(probes->marks, mark);
	}
	return refusal;
}
