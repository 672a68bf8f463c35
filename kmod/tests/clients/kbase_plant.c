// SPDX-License-Identifier: GPL-2.0
/*
 * kbase_plant WORDS: give kbase's no-hardware model the counts of its next dump. WORDS is the
 * number of counters in the model's blocks. Offset W of instance I of block B, in the order front
 * end, tiler, L2 and core, counts 100000 * (B + 1) + 1000 * I + W.
 */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#define HEADER_WORDS 4
#define MAX_WORDS 128

struct values {
	uint64_t data;
	uint32_t bytes, padding;
};

#define VERSION_CHECK_JM _IOWR(0x80, 0, uint32_t)
#define VERSION_CHECK_CSF _IOWR(0x80, 52, uint32_t)
#define SET_FLAGS _IOW(0x80, 1, uint32_t)
#define HWCNT_SET _IOW(0x80, 32, struct values)

int main(int argc, char **argv)
{
	static const int instances[] = { 1, 1, 8, 32 };
	static uint32_t counts[(1 + 1 + 8 + 32) * MAX_WORDS];
	int fd = open("/dev/mali0", O_RDWR), words = argc == 2 ? atoi(argv[1]) : 0;
	uint32_t version = 0, flags = 0, *next = counts;
	struct values values = { (uintptr_t)counts };

	if (words < 1 || words > MAX_WORDS)
		errx(2, "usage: kbase_plant WORDS");
	for (int block = 0; block < 4; block++)
		for (int i = 0; i < instances[block]; i++)
			for (int word = 0; word < words; word++)
				*next++ = 100000 * (block + 1) + 1000 * i + HEADER_WORDS + word;
	values.bytes = (next - counts) * sizeof(*counts);

	if (fd < 0 ||
	    (ioctl(fd, VERSION_CHECK_JM, &version) && ioctl(fd, VERSION_CHECK_CSF, &version)) ||
	    ioctl(fd, SET_FLAGS, &flags) || ioctl(fd, HWCNT_SET, &values))
		err(1, "/dev/mali0");
	return 0;
}
