/* SPDX-License-Identifier: GPL-2.0 */
/* read() and write() that carry on after a signal or a part. Both leave errno set on failure. */
#ifndef GP_UTIL_IO_H
#define GP_UTIL_IO_H

#include <errno.h>
#include <stdbool.h>
#include <unistd.h>

/* Falls short of @size only at the end of the file. Returns -1 on an error. */
static inline ssize_t gp_read_all(int fd, void *buffer, size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t got = TEMP_FAILURE_RETRY(read(fd, (char *)buffer + done, size - done));

		if (got <= 0)
			return got ?: (ssize_t)done;
		done += got;
	}
	return done;
}

static inline bool gp_write_all(int fd, const void *buffer, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t put =
			TEMP_FAILURE_RETRY(write(fd, (const char *)buffer + done, size - done));

		if (put < 0)
			return false;
		done += put;
	}
	return true;
}

#endif
