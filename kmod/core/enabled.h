/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_ENABLED_H
#define GPUPROF_ENABLED_H

#include <linux/types.h>

/* Sets what gpuprof_enabled() returns. Once hooks are attached, only under the register's lock. */
void gpuprof_enabled_set(bool enable);

#endif
