/* SPDX-License-Identifier: GPL-2.0 */
/* libtracecmd, with the functions that it exports but its installed header leaves out. */
#ifndef GP_LIBTRACECMD_H
#define GP_LIBTRACECMD_H

#include <trace-cmd.h>

int tracecmd_cpus(struct tracecmd_input *handle);
int tracecmd_page_size(struct tracecmd_input *handle);
const char *tracecmd_get_trace_clock(struct tracecmd_input *handle);
const char *tracecmd_get_cpustats(struct tracecmd_input *handle);

#endif
