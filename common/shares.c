// SPDX-License-Identifier: GPL-2.0
/* Turns contexts' meters into runs. See shares.h. */

#include "common/shares.h"

#include "common/model_steps.h"

/* Submissions, switches and interrupts take this long at most, and are nobody's run. */
#define LATENCY_NS 200000
/* By this long after its last job, a context is off the hardware and its meter is stored. */
#define STORED_NS 1000000
/* Far longer than a timeslice. */
#define LONG_NS 100000000
/* No run is moved back further than this. With a third of it, some time finds no room. */
#define OLDEST_HOLE_NS 300000000
/* An engine that is full from its first job on has room only before that job: this much. */
#define EARLY_NS 20000000

#define for_each_share(share, shares, steps)                                        \
	for (share = (shares)->first, steps = GPUPROF_SHARES_STEPS; share && steps; \
	     share = share->next, steps--)

static __u64 lesser(__u64 a, __u64 b)
{
	return a < b ? a : b;
}

/* @a less @b, or 0. */
static __u64 beyond(__u64 a, __u64 b)
{
	return a > b ? a - b : 0;
}

/* The meter has advanced by @advance_ns, and is known to cover all that was guessed. */
static void check_guess(struct gpuprof_share *share, __u64 advance_ns)
{
	share->owed_ns += beyond(advance_ns, share->guessed_ns);
	share->excess_ns += beyond(share->guessed_ns, advance_ns);
	share->guessed_ns = 0;
}

static void read_meter(struct gpuprof_shares *shares, struct gpuprof_share *share, __u64 now_ns)
{
	__u64 advance_ns = share->metered ? shares->read_meter(share) : 0;

	if (advance_ns) {
		check_guess(share, advance_ns);
		share->stored_after_ns = share->read_ns;
		share->switched = true;
		share->resident = false;
	}
	share->read_ns = now_ns;
}

static void read_meters(struct gpuprof_shares *shares, __u64 now_ns)
{
	struct gpuprof_share *share;
	unsigned int steps;

	for_each_share(share, shares, steps)
		read_meter(shares, share, now_ns);
}

/* Whether two contexts can only take turns. */
static bool are_rivals(const struct gpuprof_shares *shares, const struct gpuprof_share *a,
		       const struct gpuprof_share *b)
{
	return a != b && (a->further + b->further + 2 > shares->model->lanes ||
			  (a->instance == b->instance && a->instance != GPUPROF_ANY_INSTANCE));
}

/* A context that may run anywhere can also be sitting on the one engine that @share may use. */
static bool may_block(const struct gpuprof_shares *shares, const struct gpuprof_share *other,
		      const struct gpuprof_share *share)
{
	return are_rivals(shares, other, share) ||
	       (other->instance == GPUPROF_ANY_INSTANCE &&
		share->instance != GPUPROF_ANY_INSTANCE && !share->resident);
}

/* Whether the context is sure to have an engine to itself. */
static bool is_alone(const struct gpuprof_shares *shares, const struct gpuprof_share *share)
{
	const struct gpuprof_share *other;

	if (shares->count > shares->model->lanes)
		return false;
	for (other = shares->first; other; other = other->next)
		if (may_block(shares, other, share))
			return false;
	return true;
}

static void link_share(struct gpuprof_shares *shares, struct gpuprof_share *share)
{
	share->next = NULL;
	share->prev = shares->last;
	*(shares->last ? &shares->last->next : &shares->first) = share;
	shares->last = share;
	shares->model->running = lesser(++shares->count, shares->model->lanes);
}

static void unlink_share(struct gpuprof_shares *shares, struct gpuprof_share *share)
{
	*(share->prev ? &share->prev->next : &shares->first) = share->next;
	*(share->next ? &share->next->prev : &shares->last) = share->prev;
	shares->model->running = lesser(--shares->count, shares->model->lanes);
}

static void unlink_job(struct gpuprof_shares *shares, struct gpuprof_share *share,
		       struct gpuprof_model_job *job)
{
	job->state = GPUPROF_JOB_OFF;
	*(job->prev ? &job->prev->next : &share->first) = job->next;
	*(job->next ? &job->next->prev : &share->last) = job->prev;
	if (!share->first)
		unlink_share(shares, share);
}

static void begin_work(struct gpuprof_shares *shares, struct gpuprof_share *share, __u64 now_ns)
{
	struct gpuprof_share *before = shares->last;

	read_meter(shares, share, now_ns);
	if (share->metered && now_ns - share->until_ns > STORED_NS)
		check_guess(share, 0);
	if (!before && now_ns - shares->seen_ns > LONG_NS)
		shares->woke_ns = now_ns;
	share->since_ns = now_ns;
	share->until_ns = now_ns;
	share->switched = false;
	share->seen_running = false;
	share->resident = false;
	link_share(shares, share);
	share->resident = is_alone(shares, share);
	/* Of two that come together, the firmware may have chosen either. */
	if (before && before->resident && now_ns - before->since_ns < LATENCY_NS) {
		before->resident = false;
		before->resident = is_alone(shares, before);
	}
}

void gpuprof_shares_submit(struct gpuprof_shares *shares, struct gpuprof_share *share,
			   struct gpuprof_model_job *job, __u64 now_ns)
{
	if (!share->first)
		begin_work(shares, share, now_ns);
	job->state = GPUPROF_JOB_SHARED;
	job->submit_ns = now_ns;
	job->next = NULL;
	job->prev = share->last;
	*(share->last ? &share->last->next : &share->first) = job;
	share->last = job;
}

/* Keeps a stretch of a lane that a run has passed over, in place of the oldest such. */
static void keep_hole(struct gpuprof_shares *shares, __u64 start_ns, __u64 end_ns)
{
	struct gpuprof_hole *hole, *oldest = shares->holes;

	for (hole = shares->holes; hole < shares->holes + GPUPROF_SHARES_HOLES; hole++)
		if (hole->end_ns < oldest->end_ns)
			oldest = hole;
	*oldest = (struct gpuprof_hole){ start_ns, end_ns };
}

/* The lane that has been without a run for longest, other than @but. NULL if there is none. */
static struct gpuprof_lane *emptiest_lane(struct gpuprof_model *model, struct gpuprof_lane *but)
{
	struct gpuprof_lane *lane, *best = NULL;

	for (lane = model->lane; lane < model->lane + model->lanes; lane++)
		if (lane != but && (!best || lane->cursor_ns < best->cursor_ns))
			best = lane;
	return best;
}

static void emit_on(struct gpuprof_shares *shares, struct gpuprof_lane *lane,
		    struct gpuprof_model_job *job, __u64 start_ns, __u64 end_ns, unsigned int flags)
{
	if (shares->model->lanes > 1 && start_ns > lane->cursor_ns + LATENCY_NS)
		keep_hole(shares, lane->cursor_ns, start_ns);
	lane->cursor_ns = start_ns;
	model_emit_to(shares->model->emit, shares->model, lane, job, end_ns, flags);
}

/* A job that runs on several engines at once gets the same run on each. */
static void emit_run(struct gpuprof_shares *shares, const struct gpuprof_share *share,
		     struct gpuprof_lane *lane, struct gpuprof_model_job *job, __u64 start_ns,
		     __u64 end_ns, unsigned int flags)
{
	unsigned int i;

	for (i = 0; i < share->further && end_ns > start_ns; i++) {
		struct gpuprof_lane *beside = emptiest_lane(shares->model, lane);

		if (beside)
			emit_on(shares, beside, job, start_ns, end_ns, GPUPROF_RUN_PARTIAL);
	}
	emit_on(shares, lane, job, start_ns, end_ns, flags);
}

/* The owed time that fits in the while that the context has had work. */
static __u64 due_ns(const struct gpuprof_share *share, __u64 now_ns)
{
	return lesser(share->owed_ns, now_ns - share->since_ns);
}

/* Takes the context's excess out of @length_ns. */
static __u64 less_excess(struct gpuprof_share *share, __u64 length_ns)
{
	__u64 taken_ns = lesser(share->excess_ns, length_ns);

	share->excess_ns -= taken_ns;
	return length_ns - taken_ns;
}

/* Gives a context up to @most_ns of its owed time, on @lane before @limit_ns. Returns how much. */
static __u64 pay(struct gpuprof_shares *shares, struct gpuprof_share *share,
		 struct gpuprof_lane *lane, __u64 most_ns, __u64 limit_ns)
{
	__u64 start_ns = model_later(lane->cursor_ns, share->since_ns);
	__u64 paid_ns = lesser(lesser(share->owed_ns, most_ns), beyond(limit_ns, start_ns));
	__u64 length_ns = less_excess(share, paid_ns);

	share->owed_ns -= paid_ns;
	if (length_ns) {
		emit_run(shares, share, lane, share->first, start_ns, start_ns + length_ns,
			 GPUPROF_RUN_PARTIAL);
		share->until_ns = model_later(share->until_ns, lane->cursor_ns);
	}
	return paid_ns;
}

/* The newest hole that has room after @from_ns, or NULL. */
static struct gpuprof_hole *newest_hole(struct gpuprof_shares *shares, __u64 from_ns)
{
	struct gpuprof_hole *hole, *best = NULL;

	for (hole = shares->holes; hole < shares->holes + GPUPROF_SHARES_HOLES; hole++)
		if (hole->end_ns > (best ? best->end_ns : from_ns))
			best = hole;
	return best;
}

/*
 * Gives a context as much of its owed time as the holes take. A report's window reaches back to
 * its first run, so none may lie far before the recording, or before the engine had work.
 */
static void fill_holes(struct gpuprof_shares *shares, struct gpuprof_share *share,
		       struct gpuprof_model_job *job, __u64 now_ns)
{
	__u64 began_ns = model_later(shares->woke_ns, shares->recorded_from());
	__u64 from_ns = model_later(beyond(began_ns, EARLY_NS), beyond(now_ns, OLDEST_HOLE_NS));
	struct gpuprof_hole *hole;

	share->owed_ns = less_excess(share, share->owed_ns);
	while (share->owed_ns && (hole = newest_hole(shares, from_ns))) {
		__u64 room_ns = hole->end_ns - model_later(hole->start_ns, from_ns);
		__u64 length_ns = lesser(share->owed_ns, room_ns);
		struct gpuprof_lane nowhere = { .cursor_ns = hole->end_ns - length_ns };

		share->owed_ns -= length_ns;
		emit_run(shares, share, &nowhere, job, nowhere.cursor_ns, hole->end_ns,
			 GPUPROF_RUN_PARTIAL);
		hole->end_ns -= length_ns;
		if (hole->end_ns == hole->start_ns)
			*hole = (struct gpuprof_hole){};
	}
}

/* The lane with the least room that still takes a run from @start_ns, or else the emptiest. */
static struct gpuprof_lane *fitting_lane(struct gpuprof_model *model, __u64 start_ns)
{
	struct gpuprof_lane *lane, *best = NULL;

	for (lane = model->lane; lane < model->lane + model->lanes; lane++)
		if (lane->cursor_ns <= start_ns && (!best || lane->cursor_ns > best->cursor_ns))
			best = lane;
	return best ? best : emptiest_lane(model, NULL);
}

/*
 * A reset takes a context off the hardware without storing its meter. If a rival of
 * @share has seemed to hold the engine for long, and yet @share has run, that is what
 * happened: the rival is owed the time that no meter shows.
 */
static void find_hung_rival(struct gpuprof_shares *shares, struct gpuprof_share *share,
			    __u64 now_ns)
{
	struct gpuprof_share *other;
	unsigned int steps;
	__u64 held_ns;

	for_each_share(other, shares, steps) {
		if (!other->resident || !other->metered || !are_rivals(shares, share, other))
			continue;
		held_ns = beyond(now_ns - other->until_ns, share->owed_ns);
		if (other->guessed_ns + held_ns > LONG_NS)
			other->owed_ns += held_ns;
		other->resident = false;
	}
}

/**
 * struct plan - how the time up to a completion is to be laid out
 * @lane: the lane on which the job's run ends
 * @own_ns: the job's part of that lane
 * @spill_ns: the time owed to other contexts that must go on other lanes
 */
struct plan {
	struct gpuprof_lane *lane;
	__u64 own_ns;
	__u64 spill_ns;
};

static struct plan make_plan(struct gpuprof_shares *shares, struct gpuprof_share *share,
			     __u64 now_ns)
{
	__u64 rivals_ns = 0, others_ns = 0, own_ns = due_ns(share, now_ns);
	__u64 most_ns, room_ns, guess_ns, earliest_ns = share->since_ns;
	struct gpuprof_share *other;
	struct plan plan;
	unsigned int steps;

	for_each_share(other, shares, steps) {
		if (other == share || !other->owed_ns)
			continue;
		others_ns += due_ns(other, now_ns);
		if (are_rivals(shares, share, other))
			rivals_ns += due_ns(other, now_ns);
		earliest_ns = lesser(earliest_ns, other->since_ns);
	}

	/* The job's context can have been on the hardware, unmetered, for this long at most. */
	most_ns = beyond(now_ns - share->until_ns, own_ns);
	if (share->switched)
		most_ns = lesser(most_ns, now_ns - share->stored_after_ns);

	if (share->switched && !is_alone(shares, share))
		plan.lane = fitting_lane(shares->model, now_ns - own_ns);
	else
		plan.lane = fitting_lane(shares->model, now_ns - own_ns - most_ns);
	room_ns = now_ns - model_later(plan.lane->cursor_ns, earliest_ns);
	own_ns = lesser(own_ns, room_ns);

	/* A context that has not been switched out has kept all but its rivals off its engine. */
	guess_ns = beyond(room_ns - own_ns, share->switched ? others_ns : rivals_ns);
	guess_ns = lesser(guess_ns, most_ns);
	if (share->switched && guess_ns < LATENCY_NS)
		guess_ns = 0;
	/* In a class the rest may be another's, and no later run could give it back. */
	if (share->switched && share->first == share->last && shares->model->lanes > 1)
		guess_ns = 0;

	share->owed_ns -= own_ns;
	share->guessed_ns += guess_ns;
	/* One that never left the hardware is owed all its time, though other runs took its lane. */
	if (share->resident && share->seen_running && share->metered) {
		share->owed_ns += beyond(most_ns, guess_ns + rivals_ns);
		share->guessed_ns += beyond(most_ns, guess_ns + rivals_ns);
	}
	plan.own_ns = less_excess(share, own_ns + guess_ns);
	plan.spill_ns = beyond(others_ns, room_ns - plan.own_ns);
	return plan;
}

static void pay_others(struct gpuprof_shares *shares, struct gpuprof_share *share,
		       struct gpuprof_model_job *job, struct plan *plan, __u64 now_ns)
{
	struct gpuprof_lane *lane = plan->lane, *spare;
	struct gpuprof_share *other;
	__u64 start_ns, gap_ns;
	unsigned int steps;

	for_each_share(other, shares, steps) {
		if (other == share || !other->owed_ns)
			continue;
		spare = plan->spill_ns ? emptiest_lane(shares->model, lane) : NULL;
		if (spare)
			plan->spill_ns -= pay(shares, other, spare, plan->spill_ns, now_ns);

		/* The time before that context had work can only be the job's. */
		start_ns = model_later(lane->cursor_ns, share->since_ns);
		gap_ns = lesser(beyond(other->since_ns, start_ns), plan->own_ns);
		if (gap_ns && other->owed_ns) {
			emit_run(shares, share, lane, job, start_ns, start_ns + gap_ns,
				 GPUPROF_RUN_PARTIAL);
			plan->own_ns -= gap_ns;
		}
		pay(shares, other, lane, other->owed_ns, now_ns - plan->own_ns);
		if (other->owed_ns)
			fill_holes(shares, other, other->first, now_ns);
	}
}

/*
 * @job, of @share, was on the hardware until now. Gives every context its time, and
 * returns the job's last piece, which its caller emits once the job is unlinked.
 */
static struct plan share_out(struct gpuprof_shares *shares, struct gpuprof_share *share,
			     struct gpuprof_model_job *job, __u64 now_ns)
{
	struct gpuprof_share *other;
	struct plan plan;
	unsigned int steps;

	read_meters(shares, now_ns);
	if (shares->count > GPUPROF_SHARES_STEPS)
		read_meter(shares, share, now_ns);
	if (shares->count > 1)
		find_hung_rival(shares, share, now_ns);
	plan = make_plan(shares, share, now_ns);
	if (shares->count > 1)
		pay_others(shares, share, job, &plan, now_ns);
	plan.own_ns = lesser(plan.own_ns, now_ns - plan.lane->cursor_ns);
	if (share->owed_ns) {
		struct gpuprof_lane *spare = emptiest_lane(shares->model, plan.lane);

		fill_holes(shares, share, job, now_ns);
		if (spare)
			pay(shares, share, spare, share->owed_ns, now_ns);
	}
	for_each_share(other, shares, steps)
		if (may_block(shares, share, other))
			other->until_ns = now_ns;
	share->until_ns = now_ns;
	shares->seen_ns = now_ns;
	return plan;
}

static void emit_so_far(struct gpuprof_shares *shares, struct gpuprof_share *share,
			struct gpuprof_model_job *job, __u64 now_ns)
{
	struct plan plan = share_out(shares, share, job, now_ns);

	if (plan.own_ns)
		emit_run(shares, share, plan.lane, job, now_ns - plan.own_ns, now_ns,
			 GPUPROF_RUN_PARTIAL);
}

static void complete_one(struct gpuprof_shares *shares, struct gpuprof_share *share,
			 struct gpuprof_model_job *job, __u64 now_ns)
{
	struct plan plan = share_out(shares, share, job, now_ns);
	struct gpuprof_lane nowhere = { .cursor_ns = now_ns };

	share->resident = !share->switched || share->guessed_ns;
	share->seen_running = !share->switched;
	share->switched = false;
	unlink_job(shares, share, job);
	/* An empty run must not use up the lane's room. */
	emit_run(shares, share, plan.own_ns ? plan.lane : &nowhere, job, now_ns - plan.own_ns,
		 now_ns, 0);
}

void gpuprof_shares_complete(struct gpuprof_shares *shares, struct gpuprof_share *share,
			     struct gpuprof_model_job *job, __u64 now_ns)
{
	struct gpuprof_lane nowhere = { .cursor_ns = now_ns };
	bool any = false;

	while (share->first != job && share->first->ctx == job->ctx) {
		struct gpuprof_model_job *earlier = share->first;

		if (any) {
			unlink_job(shares, share, earlier);
			emit_run(shares, share, &nowhere, earlier, now_ns, now_ns, 0);
		} else {
			complete_one(shares, share, earlier, now_ns);
		}
		any = true;
	}
	complete_one(shares, share, job, now_ns);
}

void gpuprof_shares_remove(struct gpuprof_shares *shares, struct gpuprof_share *share,
			   struct gpuprof_model_job *job, __u64 now_ns)
{
	if (job == share->first) {
		read_meter(shares, share, now_ns);
		if (share->resident)
			emit_so_far(shares, share, job, now_ns);
		else
			pay(shares, share, emptiest_lane(shares->model, NULL), share->owed_ns,
			    now_ns);
		share->resident = false;
	}
	unlink_job(shares, share, job);
}

void gpuprof_shares_give_run(struct gpuprof_shares *shares, struct gpuprof_share *share,
			     struct gpuprof_model_job *job, __u64 now_ns)
{
	struct gpuprof_share unknown = { .first = job, .instance = GPUPROF_ANY_INSTANCE };

	if (share) {
		emit_so_far(shares, share, job, now_ns);
		share->switched = false;
	} else if (shares->count >= shares->model->lanes) {
		/* The contexts that seemed to have the engine to themselves did not. */
		unknown.since_ns = shares->first->since_ns;
		unknown.until_ns = unknown.since_ns;
		shares->first->resident = false;
		link_share(shares, &unknown);
		emit_so_far(shares, &unknown, job, now_ns);
		unlink_share(shares, &unknown);
	}
}

void gpuprof_shares_flush(struct gpuprof_shares *shares, __u64 now_ns, __u64 min_ns)
{
	struct gpuprof_share *share;
	unsigned int steps;
	bool due = false;

	for_each_share(share, shares, steps)
		due |= now_ns > share->until_ns && now_ns - share->until_ns >= min_ns;
	if (!due)
		return;
	read_meters(shares, now_ns);
	for_each_share(share, shares, steps)
		if (share->resident || is_alone(shares, share))
			emit_so_far(shares, share, share->first, now_ns);
	for_each_share(share, shares, steps)
		pay(shares, share, emptiest_lane(shares->model, NULL), share->owed_ns, now_ns);
}
