/* SPDX-License-Identifier: GPL-2.0 */
/* The definitions in the catalogue's files, for all GPUs. dictionary.h is one GPU's view. */
#ifndef GP_COUNTERS_CATALOGUE_H
#define GP_COUNTERS_CATALOGUE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "util/block.h"

#define GP_CATALOGUE_MAX_BYTES (4 << 20)
#define GP_CATALOGUE_MAX_NAMES 30000
#define GP_CATALOGUE_MAX_GPUS 256
#define GP_CATALOGUE_MAX_RULES 256

enum gp_kind {
	GP_KIND_GPU,
	GP_KIND_COUNTER,
	GP_KIND_EXPRESSION,
	GP_KIND_RULE
};

/* The keys of a section; Documentation/counters.md says what they mean. */
enum gp_detail {
	GP_FIELD_GPUS,
	GP_FIELD_IDS,
	GP_FIELD_GROUPS,
	GP_FIELD_ALIASES,
	GP_FIELD_BLOCK,
	GP_FIELD_OFFSET,
	GP_FIELD_SCALE,
	GP_FIELD_UNIT,
	GP_FIELD_ENGINE,
	GP_FIELD_EXPR,
	GP_FIELD_GOOD,
	GP_FIELD_BAD,
	GP_FIELD_TITLE, /* prose from here on */
	GP_FIELD_COUNTS,
	GP_FIELD_NORMAL,
	GP_FIELD_ACTION,
	GP_FIELD_NOTE,
	GP_FIELD_IF_GOOD,
	GP_FIELD_IF_BAD,
	GP_FIELD_OTHERWISE,
	GP_FIELDS
};

enum gp_origin {
	GP_ORIGIN_SHIPPED,
	GP_ORIGIN_USER,
	GP_ORIGIN_ARM, /* XML, which may speak of GPUs and counters that nothing else defines */
};

struct gp_definition {
	enum gp_kind kind;
	enum gp_origin origin;
	const char *name;
	const char *file;
	unsigned int line;
	unsigned int expr_line;
	bool located; /* else a counter's definition adds to the one that has its name */
	struct gp_location at;
	const char *fields[GP_FIELDS]; /* NULL where not given */
};

struct gp_gpu {
	const char *name;
	GArray *ids; /* uint32_t */
	GPtrArray *aliases;
	GHashTable *tags; /* its names and groups, as keys: a definition's "gpus" lists these */
};

struct gp_catalogue {
	GPtrArray *gpus;
	GPtrArray *definitions; /* in the order read; later ones win */
	GStringChunk *strings;
};

/* The text of the shipped files, as they were when the program was built. */
extern const char gp_linked_catalogue[] __attribute__((visibility("hidden")));

/* The shipped catalogue, then the user's files or folders. @paths may be NULL. */
struct gp_catalogue *gp_catalogue_load(char **paths, GError **error);
void gp_catalogue_free(struct gp_catalogue *catalogue);

const struct gp_gpu *gp_catalogue_gpu_by_name(const struct gp_catalogue *catalogue,
					      const char *name, GError **error);
const struct gp_gpu *gp_catalogue_gpu_by_id(const struct gp_catalogue *catalogue, uint32_t id);

/* Whether @gpu, which may be NULL for an unknown one, is among @gpus. NULL lists all. */
bool gp_gpu_is_listed(const struct gp_gpu *gpu, const char *gpus);

/* A rule's limit, such as ">= 5". */
struct gp_limit {
	bool above;
	bool inclusive;
	double value;
};

bool gp_limit_parse(const char *text, struct gp_limit *limit);

/* For the readers of each format, and their fuzzers: */
struct gp_catalogue *gp_catalogue_new(void);
bool gp_catalogue_add_text(struct gp_catalogue *catalogue, const char *file, const char *text,
			   size_t length, enum gp_origin origin, GError **error);
bool gp_catalogue_finish(struct gp_catalogue *catalogue, GError **error);
struct gp_definition *gp_catalogue_define(struct gp_catalogue *catalogue, enum gp_kind kind,
					  const char *name, const char *file, unsigned int line);
void gp_catalogue_set(struct gp_catalogue *catalogue, struct gp_definition *definition,
		      enum gp_detail field, const char *value);
bool gp_catalogue_read_ini(struct gp_catalogue *catalogue, const char *file, const char *text,
			   enum gp_origin origin, GError **error);
bool gp_catalogue_read_xml(struct gp_catalogue *catalogue, const char *file, const char *text,
			   GError **error);

#endif
