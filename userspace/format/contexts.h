/* SPDX-License-Identifier: GPL-2.0 */
/* Follows libva's configs and contexts, to tell what each context does. */
#ifndef GP_FORMAT_CONTEXTS_H
#define GP_FORMAT_CONTEXTS_H

#include <glib.h>
#include <stdbool.h>

#include "format/call.h"

struct gp_va_context {
	const struct gp_va_config *config; /* NULL if it was made unseen */
	const char *buffer_label; /* what its buffers say that it does */
	int64_t begin_ns; /* its open vaBeginPicture(), or 0 */
	void *stream; /* for the caller */
};

struct gp_va;

struct gp_va *gp_va_new(void);
void gp_va_free(struct gp_va *va);

/* Each takes the entry of the call of its name, which succeeded. */
void gp_va_create_config(struct gp_va *va, const struct gp_call *call);
void gp_va_destroy_config(struct gp_va *va, const struct gp_call *call);
void gp_va_create_context(struct gp_va *va, const struct gp_call *call, uint32_t context);
void gp_va_destroy_context(struct gp_va *va, const struct gp_call *call);
void gp_va_create_buffer(struct gp_va *va, const struct gp_call *call);

/* The context that @call names. It lasts as long as @va. */
struct gp_va_context *gp_va_context(struct gp_va *va, const struct gp_call *call);

/* "decode", "encode", "processing" or NULL. @context and @guessed may be NULL. */
const char *gp_va_label(const struct gp_va_context *context, bool *guessed);

#endif
