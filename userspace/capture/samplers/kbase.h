/* SPDX-License-Identifier: GPL-2.0 */
/* What kbase's two counter interfaces share: the device's handshake, and a mapped reader. */
#ifndef GP_COUNTERS_KBASE_H
#define GP_COUNTERS_KBASE_H

#include <sys/ioctl.h>

#include "capture/samplers/source.h"

#define GP_KBASE_IOCTL 0x80
#define GP_KBASE_PATHS "/dev/mali[0-9]"

struct gp_kbase {
	struct gp_source source;
	bool uk; /* the driver has only the older calls */
	int reader_fd;
	const uint8_t *map;
	size_t map_bytes;
	size_t item_bytes; /* vinstr: a dump. kinstr_prfcnt: an item of a sample's description */
};

static inline struct gp_kbase *gp_kbase_of(struct gp_source *source)
{
	return (struct gp_kbase *)source;
}

bool gp_kbase_probe(struct gp_source *source, GError **error);
bool gp_kbase_map(struct gp_kbase *kbase, size_t bytes, GError **error);
void gp_kbase_close(struct gp_source *source);

/* An older call, whose @args start with a 64-bit header: its id going in, its status coming out. */
bool gp_kbase_uk_call(int fd, uint32_t id, void *args, size_t bytes);

/* The properties that the driver lists. False if the list is cut short or lacks the GPU's id. */
bool gp_kbase_parse_properties(const uint8_t *list, size_t bytes, struct gp_hardware *hardware);

/* Sum the kinstr_prfcnt sample described at @offset. False if it is flagged bad or malformed. */
bool gp_kinstr_sum(const struct gp_kbase *kbase, uint64_t offset, struct gp_sample *sample);

#endif
