/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_RECORD_ARGUMENTS_H
#define GP_RECORD_ARGUMENTS_H

#include "capture/uprobes/binary.h"

/*
 * Where a uprobe on @binary finds a function's argument @number, counted from 1.
 * NULL if the calling convention is unknown, or the value is gone @on_return.
 */
char *gp_argument_location(const struct gp_binary *binary, unsigned int number, bool on_return);

#endif
