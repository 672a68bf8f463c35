// SPDX-License-Identifier: GPL-2.0
// The embedded data, unpacked. Times are nanoseconds from the start of the report's window.
/// <reference path="format.js" />
/// <reference path="types.js" />

/** @type {GpuReport} */
const report = JSON.parse(byId("report").textContent || "");
/** @type {Lanes} */
const packed = JSON.parse(byId("lanes").textContent || "");
const { names } = packed;

const FLAGS = { partial: 0x1, estimate: 0x2, preempted: 0x4, continued: 0x8, waitUnknown: 0x10 };
const FRAME_FLAGS = { late: 0x1, leftOut: 0x2 };

/**
 * @typedef {{start: number, end: number}} Span
 * @typedef {{name: string, words: string, colour: string}} Cause
 * @typedef {{tgid: number, name: string, colour: number}} Task
 * @typedef {Span & {wait: number, engine: number, task: Task, seqno: number, flags: number, failed: number,
 *                   row: number}} Run
 * @typedef {Span & {busy: number, engine: number, colour: number, runs: number}} Block
 * @typedef {Span & {engine: number, on: number, owner: string, row: number}} Stall
 * @typedef {Span & {place: string, tgid: number, name: string, row: number}} Region
 * @typedef {Span & {index: number, gpuBusy: Figure, jobs: number, cause: Cause, late: boolean,
 *                   leftOut: boolean, path?: PackedPath}} Frame
 * @typedef {Omit<PackedStream, "frames"> & {frames: Frame[]}} Stream
 * @typedef {Span & {cause: Cause, engine: number, place: string, culprit: string}} Step
 */

/**
 * The rows of a flat table whose first column is the time since the row before.
 * @template T
 * @param {number[]} flat
 * @param {number} columns
 * @param {(start: number, row: number[]) => T} make
 */
function unpack(flat, columns, make) {
	const rows = [];

	for (let i = 0, start = 0; i < flat.length; i += columns)
		rows.push(make(start += flat[i], flat.slice(i + 1, i + columns)));
	return rows;
}

/** @type {Cause[]} */
const causes = packed.causes.map((cause) => ({ ...cause, colour: "cause-" + cause.name }));

/** @type {Task[]} */
const tasks = packed.tasks.map(([tgid, name, colour]) => ({ tgid, name, colour }));

/** @type {Run[]} */
const runs = unpack(packed.runs, 8, (start, [length, wait, engine, task, seqno, flags, failed]) =>
	({ start, end: start + length, wait, engine, task: tasks[task], seqno, flags, failed, row: 0 }));

/** @type {Block[]} */
const blocks = unpack(packed.blocks, 6, (start, [length, busy, engine, colour, count]) =>
	({ start, end: start + length, busy, engine, colour, runs: count }));

/** @type {Stall[]} */
const stalls = unpack(packed.stalls, 5, (start, [length, engine, on, owner]) =>
	({ start, end: start + length, engine, on, owner: names[owner], row: 0 }));

/** @type {Region[]} */
const regions = unpack(packed.regions, 6, (start, [length, place, tgid, name, depth]) =>
	({ start, end: start + length, place: names[place], tgid, name: names[name], row: depth }));

const gaps = unpack(packed.gaps, 5, (start, [length, reason, count, events]) =>
	({ start, end: start + length, reason: names[reason], count, events }));

const refreshes = unpack(packed.refreshes || [], 2, (start, [display]) => ({ start, end: start, display }));

/** @type {Stream[]} */
const streams = packed.streams.map((stream) => {
	const paths = new Map(stream.paths.map((path) => [path[0], path]));
	let index = 0;

	return { ...stream, frames: unpack(stream.frames, 7, (start, [length, step, gpuBusy, jobs, cause, flags]) => ({
		start, end: start + length, index: index += step, gpuBusy: gpuBusy < 0 ? null : gpuBusy, jobs,
		cause: causes[cause], late: !!(flags & FRAME_FLAGS.late), leftOut: !!(flags & FRAME_FLAGS.leftOut),
		path: paths.get(index),
	})) };
});

/**
 * A frame's path; no step if the page had no room for it.
 * @param {Frame} frame
 * @returns {Step[]}
 */
function stepsOf({ start, path }) {
	let last = 0;

	return unpack(path?.[3] || [], 5, (end, [cause, engine, place, culprit]) => ({
		start: start + last, end: start + (last = end), cause: causes[cause], engine,
		place: names[place], culprit: names[culprit],
	}));
}

/**
 * In seconds, as the trace prints them and --from takes them.
 * @param {number} ns
 */
const traceTime = (ns) => ((packed.start_ns + ns) / 1e9).toFixed(6);

/** @type {(a: Span, b: Span) => boolean} */
const overlaps = (a, b) => a.start < b.end && a.end > b.start;

/** @param {Span} span */
const lengthOf = (span) => span.end - span.start;

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} key
 */
function grouped(items, key) {
	/** @type {Map<K, T[]>} */
	const groups = new Map();

	for (const item of items)
		groups.get(key(item))?.push(item) ?? groups.set(key(item), [item]);
	return groups;
}

/**
 * The runs that a frame owns, or null if the page does not say.
 * @param {Stream} stream
 * @param {Frame} frame
 */
function ownedRuns({ owners }, frame) {
	if (!owners)
		return null;
	/** @type {Set<Run>} */
	const owned = new Set();

	for (let i = 0, run = 0, owner = 0; i < owners.length; i += 2) {
		run += owners[i];
		owner += owners[i + 1];
		if (owner === frame.index)
			owned.add(runs[run]);
	}
	return owned;
}

/** @param {Run} run */
const isEstimate = (run) => !!(run.flags & FLAGS.estimate);

/** @param {Run} run */
const runNotes = ({ flags, failed, start, end }) => joined([
	flags & FLAGS.continued && "resumed", flags & FLAGS.preempted && "preempted",
	(flags & (FLAGS.partial | FLAGS.preempted)) === FLAGS.partial && "not yet finished", failed && "failed",
	start < 0 && "began before the window", end > packed.window_ns && "ended after the window",
], ", ");

/** @param {Run} run */
const runWait = (run) => run.flags & (FLAGS.waitUnknown | FLAGS.continued) ? null : run.wait;
