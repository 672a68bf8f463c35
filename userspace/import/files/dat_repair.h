/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GP_DAT_REPAIR_H
#define GP_DAT_REPAIR_H

#include <glib.h>
#include <stdint.h>

/**
 * gp_dat_repair() - make a trace.dat that is cut short, or ends in zeros, fit to be opened
 * @fd: the file, which is left as it is
 * @size: its length
 * @cut_cpus: gets, as uint16_t, each CPU that lacks events; GP_NO_CPU if any may
 * @error: set if the copy cannot be made
 *
 * Return: a temporary copy that names only the data that is there. Else -1: with @error set, or
 * because the file is whole or beyond repair.
 */
int gp_dat_repair(int fd, uint64_t size, GArray *cut_cpus, GError **error);

#endif
