/* SPDX-License-Identifier: GPL-2.0 */
#include "format/calls.h"
