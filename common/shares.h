/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GPUPROF_SHARES_H
#define GPUPROF_SHARES_H

#include "common/model.h"

/**
 * DOC: Shares
 *
 * Firmware such as Intel's GuC switches an engine among contexts many times within
 * one job, and tells nobody. Hand-overs and completions then say little of who had
 * the engine. But the hardware keeps a meter for each context, the time for which
 * it has run, and stores it whenever it switches the context out.
 *
 * At each completion, every context with work is given a run as long as its meter
 * has advanced. The runs are laid one after another on the engine's lanes, so their
 * lengths are true and their places are not.
 *
 * The meter of a context that is on the hardware is out of date, and the context of
 * the job that has just ended may still be there. That job is therefore also given
 * what is left of its lane. The guess is held against the meter's next advance, and
 * any excess is taken from the context's later runs, so errors do not add up.
 *
 * As in the engine model, times must not decrease from one call to the next.
 */

/* No call reads more meters than this. */
#define GPUPROF_SHARES_STEPS 64

/* For &gpuprof_share.instance: the context may run on any engine of the class. */
#define GPUPROF_ANY_INSTANCE (-1)

/**
 * struct gpuprof_share - a context's part in an engine; zero it, and set @instance
 * @prev: the context that has had work for longer
 * @next: the one that has had work for less long
 * @first: its oldest job that was handed over, or NULL while it has no work
 * @last: its newest
 * @since_ns: when it last came to have work
 * @until_ns: the end of its last run, or @since_ns if that is later
 * @read_ns: when its meter was last read
 * @stored_after_ns: the hardware last stored the meter some time after this
 * @owed_ns: time that the meter shows and no run has yet
 * @guessed_ns: time in its runs that the meter does not show yet
 * @excess_ns: guessed time that the meter has refuted
 * @instance: the one engine of the class that it may use, or GPUPROF_ANY_INSTANCE
 * @further: how many more engines each of its jobs runs on at once; its owner sets this
 * @metered: it has a meter; its owner sets this
 * @switched: its meter has advanced during its oldest job
 * @resident: it is taken to be on the hardware, until its meter advances
 * @seen_running: the end of its previous job showed that it was
 */
struct gpuprof_share {
	struct gpuprof_share *prev;
	struct gpuprof_share *next;
	struct gpuprof_model_job *first;
	struct gpuprof_model_job *last;
	__u64 since_ns;
	__u64 until_ns;
	__u64 read_ns;
	__u64 stored_after_ns;
	__u64 owed_ns;
	__u64 guessed_ns;
	__u64 excess_ns;
	__s8 instance;
	__u8 further;
	bool metered;
	bool switched;
	bool resident;
	bool seen_running;
};

#define GPUPROF_SHARES_HOLES 16

struct gpuprof_hole {
	__u64 start_ns;
	__u64 end_ns;
};

/* Returns how far the context's meter has advanced since the last call. */
typedef __u64 gpuprof_meter_fn(struct gpuprof_share *share);

/**
 * struct gpuprof_shares - an engine that firmware schedules
 * @model: gives the lanes and receives the runs; none of its own calls may hand it a job
 * @read_meter: reads a context's meter
 * @recorded_from: says when the last recording began; older holes are not filled
 * @first: the context that has had work for longest
 * @last: the one that came to have work last
 * @count: how many contexts have work
 * @woke_ns: when the engine last came to have work after a long while with none
 * @seen_ns: when a job was last known to be on it
 * @holes: recent stretches of the lanes that no run covers. One may prove to be the
 *	time of a context whose meter was out of date.
 */
struct gpuprof_shares {
	struct gpuprof_model *model;
	gpuprof_meter_fn *read_meter;
	__u64 (*recorded_from)(void);
	struct gpuprof_share *first;
	struct gpuprof_share *last;
	unsigned int count;
	__u64 woke_ns;
	__u64 seen_ns;
	struct gpuprof_hole holes[GPUPROF_SHARES_HOLES];
};

/* Hands over a job that the engine does not hold. */
void gpuprof_shares_submit(struct gpuprof_shares *shares, struct gpuprof_share *share,
			   struct gpuprof_model_job *job, __u64 now_ns);

/* Emits the last run of a job that the engine holds, and of its context's earlier jobs. */
void gpuprof_shares_complete(struct gpuprof_shares *shares, struct gpuprof_share *share,
			     struct gpuprof_model_job *job, __u64 now_ns);

/* Takes off a job that the engine holds, unfinished. It keeps the time that it is known to have had. */
void gpuprof_shares_remove(struct gpuprof_shares *shares, struct gpuprof_share *share,
			   struct gpuprof_model_job *job, __u64 now_ns);

/*
 * A job that the engine never held has ended, and gets its time as a partial run. @share
 * is its context's if that has work, and else NULL.
 */
void gpuprof_shares_give_run(struct gpuprof_shares *shares, struct gpuprof_share *share,
			     struct gpuprof_model_job *job, __u64 now_ns);

/* Emits what is known so far as partial runs, if any context has gone @min_ns without a run. */
void gpuprof_shares_flush(struct gpuprof_shares *shares, __u64 now_ns, __u64 min_ns);

#endif
