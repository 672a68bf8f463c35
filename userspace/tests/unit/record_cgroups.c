// SPDX-License-Identifier: GPL-2.0
/* The paths and names of cgroups. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <glib.h>

#include "util/cgroup.h"

#define ID "0123456789ab0123456789abcdef0123456789abcdef0123456789abcdef0123"

static void check(char *(*convert)(const char *), const char *text, const char *want)
{
	g_autofree char *got = convert(text);

	assert_string_equal(got, want);
}

static void a_path_however_it_is_typed(void **state)
{
	static const char *const forms[] = {
		"/a/b",	   "a/b", "//a//b/", "/sys/fs/cgroup/a/b/", "/sys/fs/cgroup/unified/a/b",
		"0::/a/b",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
		check(gp_cgroup_path, forms[i], "/a/b");
	check(gp_cgroup_path, "/sys/fs/cgroup", "/");
}

static void a_group_contains_its_descendants(void **state)
{
	assert_true(gp_cgroup_contains("/a", "/a"));
	assert_true(gp_cgroup_contains("/a", "/a/b"));
	assert_true(gp_cgroup_contains("/", "/a"));
	assert_false(gp_cgroup_contains("/a", "/ab"));
	assert_false(gp_cgroup_contains("/", NULL));
}

static void names_are_containers_or_units(void **state)
{
	check(gp_cgroup_name, "/system.slice/docker-" ID ".scope", "0123456789ab");
	check(gp_cgroup_name, "/kubepods/burstable/pod1/" ID, "0123456789ab");
	check(gp_cgroup_name, "/machine.slice/libpod-" ID ".scope/container", "0123456789ab");
	check(gp_cgroup_name, "/lxc.payload.web/system.slice/a.service", "web");
	check(gp_cgroup_name, "/user.slice/user@1.service/app.slice/game.scope/x", "game.scope");
	check(gp_cgroup_name, "/mine/own", "/mine/own");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_path_however_it_is_typed),
		cmocka_unit_test(a_group_contains_its_descendants),
		cmocka_unit_test(names_are_containers_or_units),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
