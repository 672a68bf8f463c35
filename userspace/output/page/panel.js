// SPDX-License-Identifier: GPL-2.0
// The tables of the chosen frame: its path, its jobs, and what else ran.
/// <reference path="frame_lanes.js" />

/** @param {Frame} frame */
const frameShares = (frame) => causes.map((cause, i) => ({ cause, ns: frame.path?.[2][i] || 0 }))
	.filter(({ ns }) => ns).sort((a, b) => b.ns - a.ns);

/**
 * A bar of the frame's time by cause.
 * @param {Frame} frame
 */
const sharesBar = (frame) => element("div.shares", ...frameShares(frame).map(({ cause, ns }) => {
	const part = element("i");

	part.style.cssText = `flex: ${ns}; background: var(--${cause.colour})`;
	return part;
}));

/**
 * The path's time by cause, with the culprits of each, the longest first.
 * @param {Stream} stream
 * @param {Frame} frame
 */
function pathTable(stream, frame) {
	const estimated = (/** @type {Cause} */ { name }) => stream.estimated || stream.jobs_estimated && name.startsWith("gpu");
	const steps = grouped(stepsOf(frame), (step) => step.cause);
	const culprits = (/** @type {Cause} */ cause) =>
		Array.from(grouped(steps.get(cause) || [], (step) => step.culprit), ([name, own]) =>
			({ name, ns: own.reduce((sum, step) => sum + lengthOf(step), 0) }))
			.filter(({ name }) => name).sort((a, b) => b.ns - a.ns).slice(0, 3).map(({ name }) => name).join(", ");

	return table(frameShares(frame), [
		["cause", ({ cause }) => withSwatch(cause.colour, cause.name), "text"],
		["ms", ({ cause, ns }) => milliseconds(ns, 3, estimated(cause))],
		["% of frame", ({ cause, ns }) => fixed(100 * ns / lengthOf(frame), 1, estimated(cause))],
		["culprit", ({ cause }) => culprits(cause), "text"],
		["meaning", ({ cause }) => cause.words, "text"],
	]);
}

/**
 * @param {Frame} frame
 * @param {Run[]} listed
 * @param {(run: Run) => string} whose
 * @param {(run: Run) => void} pick
 */
const runTable = (frame, listed, whose, pick) => table(listed, [
	["job", (run) => String(run.seqno)],
	["process", (run) => withSwatch("process-" + run.task.colour, run.task.name), "text"],
	["engine", (run) => packed.engines[run.engine].name, "text"],
	["ran ms", (run) => milliseconds(lengthOf(run), 3, isEstimate(run))],
	["waited ms", (run) => milliseconds(runWait(run), 3, isEstimate(run))],
	["start in frame, ms", (run) => milliseconds(run.start - frame.start, 3, isEstimate(run))],
	["belongs to", whose, "text"],
	["notes", runNotes, "text"],
], pick);

/** @param {Frame} frame */
const seriesOfFrame = (frame) => packed.series.flatMap(({ name, unit, estimated }, i) => {
	const value = report.series?.[i]?.per_frame?.[frame.index];

	return value == null ? [] : [joined([`${name}: ${estimated ? "~" : ""}${significant(value)}`, unit], " ")];
});

/**
 * A job counts in the frame that owns its last run, so only that run is among the frame's jobs.
 * @param {Stream} stream
 * @param {Frame} frame
 * @param {(run: Run) => void} pick
 */
function framePanel(stream, frame, pick) {
	const owned = ownedRuns(stream, frame), jobs = Array.from(owned || []).filter((run) => !(run.flags & FLAGS.partial));
	const isJob = new Set(jobs), others = runs.filter((run) => (overlaps(run, frame) || owned?.has(run)) && !isJob.has(run));
	const merged = blocks.some((block) => overlaps(block, frame)) || owned && jobs.length < frame.jobs;
	const whose = (/** @type {Run} */ run) => !owned ? "" : owned.has(run) ? "an unfinished job of this frame" :
		stream.tgid > 0 && run.task.tgid !== stream.tgid ? "another process" : "another frame";
	const part = (/** @type {string} */ id, /** @type {string} */ title, /** @type {Content} */ content) =>
		element("div." + id, element("h3", title), content);
	const lacks = joined([!frame.path && "The page has no room for this frame's path.",
		frame.path?.[4] && "The drawing joins the shortest steps of its path.",
		merged && "Some runs here were merged, and are not listed."], " ");

	return [
		element("h2", `Frame ${frame.index} of ${stream.name}`),
		element("p", frameSentence(stream, frame)),
		element("p.note", joined([`From ${fixed(frame.start / 1e9, 6)} s, which is ${traceTime(frame.start)} in the trace`,
			...stream === streams[0] ? seriesOfFrame(frame) : []], "; ")),
		frame.path ? part("path", "Its path", pathTable(stream, frame)) : "",
		jobs.length ? part("jobs", `Its jobs: ${frame.jobs}`, runTable(frame, jobs, () => "", pick)) : "",
		others.length ? part("others", owned ? "What else ran" : "What ran", runTable(frame, others, whose, pick)) : "",
		element("p.note", lacks && `${lacks} For a page of this frame alone, give ` +
			`--from ${traceTime(frame.start - 1000)} --to ${traceTime(frame.end + 1000)}.`),
	];
}
