// SPDX-License-Identifier: GPL-2.0
/* Puts rows in time order. GLib's sort alone would need a copy of the runs. */

#include "timeline/sort.h"

#include <string.h>

#include "util/array.h"

/* Past this many moves per row, insertion is slower than a general sort. */
#define MOVES_PER_ROW 256

static gint64 time_of(const void *row)
{
	return *(const gint64 *)row;
}

static int by_time(const void *a, const void *b)
{
	return (time_of(a) > time_of(b)) - (time_of(a) < time_of(b));
}

void gp_sort_by_time(GArray *rows)
{
	size_t size = g_array_get_element_size(rows);
	guint64 moves_left = (guint64)rows->len * MOVES_PER_ROW;
	g_autofree char *held = g_malloc(size);

	for (size_t i = 1; i < rows->len; i++) {
		char *row = rows->data + i * size;
		char *place = row;

		gp_read_ahead(row);

		while (place > rows->data && time_of(place - size) > time_of(row)) {
			place -= size;
			if (!--moves_left) {
				g_array_sort(rows, by_time);
				return;
			}
		}
		if (place == row)
			continue;
		memcpy(held, row, size);
		memmove(place + size, place, row - place);
		memcpy(place, held, size);
	}
}

size_t gp_first_from(GArray *rows, gint64 time_ns)
{
	size_t size = g_array_get_element_size(rows);
	size_t low = 0, high = rows->len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (time_of(rows->data + middle * size) < time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
