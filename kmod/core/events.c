// SPDX-License-Identifier: GPL-2.0

#include "compat/library.h"

#define CREATE_TRACE_POINTS
#include "gpuprof_events.h"
