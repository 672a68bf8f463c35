// SPDX-License-Identifier: GPL-2.0
/* hrtimer_setup() has replaced hrtimer_init(). */
#include <linux/hrtimer.h>

typeof(hrtimer_setup) *function;
