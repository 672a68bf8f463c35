// SPDX-License-Identifier: GPL-2.0
/* Whether accounting is on. Every layer asks, so this file calls none. */

#include "core.h"
#include "enabled.h"

static bool enabled;

bool gpuprof_enabled(void)
{
	return READ_ONCE(enabled);
}

void gpuprof_enabled_set(bool enable)
{
	WRITE_ONCE(enabled, enable);
}
