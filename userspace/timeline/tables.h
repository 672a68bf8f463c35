/* SPDX-License-Identifier: GPL-2.0 */
/* The shape of a timeline's arrays, for code that treats them all alike. */
#ifndef GP_TABLES_H
#define GP_TABLES_H

#include "timeline/timeline.h"

/* The arrays come first in a timeline, and each has a row in gp_tables[]. */
#define GP_TABLES (offsetof(struct gp_timeline, program_only) / sizeof(GArray *))

struct gp_table {
	size_t array_offset;
	size_t row_size;
	bool by_time; /* the builder sorts it by its first member */
	unsigned int strings; /* how many strings a row owns */
	size_t string_offset[3];
};

extern const struct gp_table gp_tables[];

static inline GArray **gp_table_array(struct gp_timeline *timeline, const struct gp_table *table)
{
	return G_STRUCT_MEMBER_P(timeline, table->array_offset);
}

static inline char **gp_table_string(const struct gp_table *table, GArray *array, size_t row,
				     unsigned int index)
{
	return G_STRUCT_MEMBER_P(array->data + row * table->row_size, table->string_offset[index]);
}

#endif
