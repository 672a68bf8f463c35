// SPDX-License-Identifier: GPL-2.0
/* A devfreq device holds its table of steps, which was once its profile's. */
#include <linux/devfreq.h>

size_t offset = offsetof(struct devfreq, freq_table);
