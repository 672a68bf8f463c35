// SPDX-License-Identifier: GPL-2.0
#include "capture/user.h"

#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <unistd.h>

#include "util/error.h"

static bool id_from(const char *variable, unsigned int *id, GError **error)
{
	const char *text = g_getenv(variable) ?: "";
	guint64 value;

	if (!g_ascii_string_to_unsigned(text, 10, 0, UINT_MAX - 1, &value, NULL))
		return gp_fail(error, "%s is '%s', not a number; unset SUDO_UID, or give --as-root",
			       variable, text);
	*id = value;
	return true;
}

static void set_variable(struct gp_user *user, const char *name, const char *value, bool replace)
{
	user->environment = g_environ_setenv(user->environment, name, value, replace);
}

struct gp_user *gp_user_of_sudo(GError **error)
{
	g_autofree char *runtime_dir = NULL;
	const struct passwd *entry;
	struct gp_user *user;
	uid_t uid = 0;
	gid_t gid = 0;

	if (geteuid() || !g_getenv("SUDO_UID") || !id_from("SUDO_UID", &uid, error) || !uid)
		return NULL;
	entry = getpwuid(uid);
	if (entry && !g_getenv("SUDO_GID"))
		gid = entry->pw_gid;
	else if (!id_from("SUDO_GID", &gid, error))
		return NULL;

	user = g_new(struct gp_user, 1);
	*user = (struct gp_user){ uid, gid, g_new(gid_t, NGROUPS_MAX), 0, g_get_environ() };
	if (entry) {
		/* "video" and "render" are among them. */
		user->group_count = NGROUPS_MAX;
		if (getgrouplist(entry->pw_name, gid, user->groups, &user->group_count) < 0)
			user->group_count = 0;
		set_variable(user, "HOME", entry->pw_dir, true);
		set_variable(user, "USER", entry->pw_name, true);
		set_variable(user, "LOGNAME", entry->pw_name, true);
	}
	/* sudo drops it, and a Wayland program needs it to find the display. */
	runtime_dir = g_strdup_printf("/run/user/%u", uid);
	if (g_file_test(runtime_dir, G_FILE_TEST_IS_DIR))
		set_variable(user, "XDG_RUNTIME_DIR", runtime_dir, false);
	return user;
}

void gp_user_free(struct gp_user *user)
{
	if (!user)
		return;
	g_strfreev(user->environment);
	g_free(user->groups);
	g_free(user);
}

bool gp_user_become(const struct gp_user *user)
{
	return !setgroups(user->group_count, user->groups) && !setgid(user->gid) &&
	       !setuid(user->uid);
}
