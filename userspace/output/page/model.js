// SPDX-License-Identifier: GPL-2.0
// The embedded data, unpacked. Times are nanoseconds from the start of the report's window.
/// <reference path="format.js" />
/// <reference path="types.js" />

/** @type {GpuReport} */
const report = JSON.parse(byId("report").textContent || "");
/** @type {Lanes} */
const packed = JSON.parse(byId("lanes").textContent || "");

const OWN_COLOURS = 8;
const COLOURS = OWN_COLOURS + 2;
const BOUNDS = ["unknown", "gpu", "cpu", "display"];
/** @type {Record<string, string>} */
const BOUND_NAMES = { unknown: "unknown", gpu: "GPU", cpu: "CPU", display: "display" };
const FLAGS = { partial: 0x1, estimate: 0x2, preempted: 0x4, continued: 0x8, waitUnknown: 0x10, failed: 0x100 };

/** @typedef {{start: number, end: number}} Span */
/** @typedef {{tgid: number, comm: string, colour: number}} Task */
/**
 * @typedef {Span & {wait: number, engine: number, task: Task, seqno: number, flags: number,
 *                   row: number}} Run
 * @typedef {Span & {busy: number, engine: number, colour: number, runs: number}} Block
 * @typedef {Span & {index: number, gpuBusy: Figure, jobs: number, bound: string, engine: number,
 *                   rank: number}} Frame rank is 1 for the slowest, and 0 if it is not among those
 * @typedef {{figures: StreamFigures, name: string, group: number,
 *            frames: Frame[], slowest: Frame[], owners: number[] | null}} Stream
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

/** @type {Task[]} */
const tasks = packed.tasks.map(([tgid, comm, colour]) => ({ tgid, comm, colour }));

/** @type {Run[]} */
const runs = unpack(packed.runs, 7, (start, [length, wait, engine, task, seqno, flags]) =>
	({ start, end: start + length, wait, engine, task: tasks[task], seqno, flags, row: 0 }));

/** @type {Block[]} */
const blocks = unpack(packed.blocks, 6, (start, [length, busy, engine, colour, count]) =>
	({ start, end: start + length, busy, engine, colour, runs: count }));

/** @type {Stream[]} */
const streams = packed.streams.slice(0, report.streams.length).map((stream, i) => {
	let index = 0;
	const frames = unpack(stream.frames, 8, (start, [length, step, gpuBusy, jobs, bound, engine, rank]) =>
		({ start, end: start + length, index: index += step, gpuBusy: gpuBusy < 0 ? null : gpuBusy,
			jobs, bound: BOUNDS[bound], engine, rank }));
	const slowest = frames.filter((frame) => frame.rank).sort((a, b) => a.rank - b.rank);

	return { ...stream, figures: report.streams[i], name: printable(stream.name), frames, slowest };
});

/** @type {(dev: string, name: string) => EngineFigures | undefined} */
const engineFigures = (dev, name) =>
	report.devices.find((device) => device.name === dev)?.engines.find((engine) => engine.name === name);

/** @type {(a: {dev?: string, name: string}, b: {dev?: string, name: string}) => number} */
const byEngineName = (a, b) => `${a.dev} ${a.name}`.localeCompare(`${b.dev} ${b.name}`, "en", { numeric: true });

/** @param {number} index */
function engineName(index) {
	const { dev, name } = packed.engines[index];

	return printable(report.devices.length > 1 ? `${name} (${dev})` : name);
}

/**
 * In seconds, as the trace prints them and --from takes them.
 * @param {number} ns
 */
const traceTime = (ns) => ((report.window.start_ns + ns) / 1e9).toFixed(6);

/** @type {(a: Span, b: Span) => boolean} */
const overlaps = (a, b) => a.start < b.end && a.end > b.start;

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

/** @param {Frame} frame */
function frameVerdict({ bound, engine }) {
	if (bound === "unknown")
		return "no verdict";
	return `bound by the ${BOUND_NAMES[bound]}` + (bound === "gpu" && engine >= 0 ? ` (${engineName(engine)})` : "");
}

/** @param {Run} run */
function runNotes({ flags }) {
	return [flags & FLAGS.estimate && "estimate", flags & FLAGS.continued && "resumed",
		flags & FLAGS.preempted && "preempted", flags & FLAGS.failed && "failed"].filter(Boolean).join(", ");
}

/** @param {Run} run */
const runWait = (run) => run.flags & (FLAGS.waitUnknown | FLAGS.continued) ? null : run.wait;
