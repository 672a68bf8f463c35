/* SPDX-License-Identifier: GPL-2.0 */
/* What libtracecmd finds in a trace.dat, as the messages that its sandbox sends. */
#ifndef GP_DAT_RECORDS_H
#define GP_DAT_RECORDS_H

#include "import/files/sandbox.h"

#define GP_DAT_DAMAGED "it is a trace.dat that is cut short or damaged; copy or record it again"

/* Each says what it has in @number and @bytes. Text has no NUL. */
enum gp_dat_kind {
	GP_DAT_RECORD, /* the next event in time: its time, and the event */
	GP_DAT_FORMAT, /* before the first record of its @id: if swapped; a gp_dat_event or nothing */
	GP_DAT_LOST, /* before @buffer's next record: how many events, or 0 if unknown */
	GP_DAT_CUT, /* @cpu's events are missing after this time */
	GP_DAT_INSTANCE, /* how many buffers there are with this one's, and the name of its clock */
	GP_DAT_DROPPED, /* how many events full buffers refused */
	GP_DAT_MENDED, /* the file lacks events at its end */
	GP_DAT_FAILURE, /* why the file cannot be read */
	GP_DAT_END, /* from now on, a question is a pid */
	GP_DAT_COMM, /* the answer: whether it has a name, and that name */
};

struct gp_dat_message {
	int64_t number;
	uint16_t kind; /* enum gp_dat_kind */
	uint16_t id; /* of an event's format */
	uint16_t cpu;
	uint16_t buffer; /* numbers each CPU of each instance */
	char bytes[];
};

/* A gp_sandbox_fn. @input is a struct gp_input that can seek. */
void gp_dat_send_records(struct gp_sandbox *sandbox, void *input);

#endif
