/* SPDX-License-Identifier: GPL-2.0 */
/* Whoever ran sudo: the program runs as that user, who owns the recording. */
#ifndef GP_RECORD_USER_H
#define GP_RECORD_USER_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct gp_user {
	uid_t uid;
	gid_t gid;
	gid_t *groups;
	int group_count;
	char **environment;
};

/* NULL if this is not under sudo, or on an error. */
struct gp_user *gp_user_of_sudo(GError **error);
void gp_user_free(struct gp_user *user);

/* Safe between fork() and exec(). */
bool gp_user_become(const struct gp_user *user);

#endif
