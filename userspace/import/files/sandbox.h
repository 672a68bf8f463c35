/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs a library in a child process, so that its crash or hang ends only that. The child sends
 * messages, and reads ahead on another CPU while the parent takes them.
 */
#ifndef GP_SANDBOX_H
#define GP_SANDBOX_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The child ends after this much CPU time in which it has sent nothing. */
#define GP_SANDBOX_STALL_S 10
#define GP_SANDBOX_MAX_MESSAGE ((1 << 20) + 64)

struct gp_sandbox;

typedef void gp_sandbox_fn(struct gp_sandbox *sandbox, void *data);

/* Calls @work in the child. Returns NULL with @error set if there can be none. */
struct gp_sandbox *gp_sandbox_start(gp_sandbox_fn *work, void *data, GError **error);
/* The next message, aligned to 8 and valid until the next call. NULL once the child has gone. */
const void *gp_sandbox_receive(struct gp_sandbox *sandbox, uint32_t *size);
/* Only once all messages are taken. gp_sandbox_receive() then gives the answer. */
void gp_sandbox_ask(struct gp_sandbox *sandbox, uint32_t question);
/* Ends the child. Returns why it had gone, if that was for lack of memory; else NULL. */
const char *gp_sandbox_end(struct gp_sandbox *sandbox);

/* For the child: room for its next message, to fill before any other call. */
void *gp_sandbox_send(struct gp_sandbox *sandbox, uint32_t size);
/* For the child: waits for a question. It ends there if none comes. */
uint32_t gp_sandbox_listen(struct gp_sandbox *sandbox);

#endif
