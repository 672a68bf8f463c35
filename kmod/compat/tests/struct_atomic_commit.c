// SPDX-License-Identifier: GPL-2.0
/* struct drm_atomic_state has become struct drm_atomic_commit. */
#include <drm/drm_atomic.h>

size_t size = sizeof(struct drm_atomic_commit);
