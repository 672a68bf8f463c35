/* SPDX-License-Identifier: GPL-2.0 */
/* linux_perf_out.bin, from the UMD Perf Profiler of Intel's media driver. */
#ifndef GP_MEDIA_H
#define GP_MEDIA_H

#include "import/files/source.h"
#include "timeline/media.h"

bool gp_is_media(const struct gp_input *input);
void gp_media_init(struct gp_media *media);
void gp_media_clear(struct gp_media *media);
bool gp_media_read(struct gp_media *media, struct gp_input *input, GError **error);
/* After the last file. Also calls the options' take_media. */
struct gp_timeline *gp_media_finish(struct gp_media *media, const struct gp_load_options *options,
				    GError **error);

#endif
