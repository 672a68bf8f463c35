// SPDX-License-Identifier: GPL-2.0
// The two embedded objects, for the type checker alone.
/// <reference path="format.js" />

// The part of what --json prints that the page uses; see Documentation/report.md.
/**
 * @typedef {{mean: Figure, p50: Figure, p99: Figure, max: Figure}} Stats
 * @typedef {{bound: string | null, summary: string, evidence: string,
 *            frames: Record<string, number>}} Verdict
 * @typedef {{name: string, role: string | null, width: number, jobs: number, errors: number,
 *            preemptions: number, busy_ns: number, busy_pct: Figure, estimated: boolean,
 *            run_ms: Stats, wait_ms: Stats, pmu_busy_pct: Figure, pmu_sema_pct: Figure}} EngineFigures
 * @typedef {{name: string, jobs: number, busy_pct: Figure, overlap_pct: Figure,
 *            engines: EngineFigures[], concurrency: {engines: number, window_pct: Figure}[],
 *            pairs: {a: string, b: string, overlap_ns: number, window_pct: Figure, union_pct: Figure}[],
 *            clock: {mean_khz: Figure} | null, pmu_mean_khz: Figure, estimated: boolean}} DeviceFigures
 * @typedef {{tgid: number, comm: string, jobs: number, busy_ns: number, estimated: boolean,
 *            wait_ms: Stats, engines: {name: string}[]}} ProcessFigures
 * @typedef {{tgid: number, comm: string, engine: string, runs: number, busy_ns: number}} Work
 * @typedef {{tgid: number, comm: string | null, display: boolean, estimated: boolean, marks: number,
 *            source: string, label: string | null, engines: {dev: string, name: string}[],
 *            fps: Figure, low_1pct_fps: Figure, frame_ms: Stats, gpu_busy_ms: Stats,
 *            latency_ms: Stats, first_ns: number, last_ns: number,
 *            verdict: Verdict, slowest: {work: Work[]}[]}} StreamFigures
 * @typedef {{name: string, unit: string | null, bin_s: number, values: (number | null)[],
 *            total: Figure, frame_mean: Figure, per_frame?: Figure[],
 *            estimated: boolean, note?: string | null}} Series
 * @typedef {{name: string, estimated: boolean, active_share_pct: Figure, target_load_pct: Figure,
 *            frame_budget_pct: Figure, min_mhz: Figure}} EngineHeadroom
 * @typedef {{dev: string, target_mhz: Figure, target_fps: Figure,
 *            active: EngineHeadroom, engines: EngineHeadroom[]}} Headroom
 * @typedef {{title: string, verdict: string, value: Figure, unit: string | null,
 *            estimated: boolean, threshold: string | null, message: string}} Advice
 */

/**
 * @typedef {object} GpuReport
 * @property {{start_ns: number}} window
 * @property {string | null} scope
 * @property {Verdict} verdict
 * @property {DeviceFigures[]} devices
 * @property {ProcessFigures[]} processes
 * @property {StreamFigures[]} streams
 * @property {string[]} notes
 * @property {{message: string}[]} warnings
 * @property {Series[]} [series]
 * @property {{gpu: string, values: Series[]} | null} [counters]
 * @property {Headroom[]} [headroom]
 * @property {Advice[]} [advice]
 * @property {number} [shortened_to] only in a page, if the whole would not fit
 */

/**
 * What html_lanes.c writes. model.js names the columns of the flat tables.
 * @typedef {object} Lanes
 * @property {number} window_ns
 * @property {number} bin_ns 0 if no runs were merged
 * @property {{dev: string, name: string, width: number, estimated: boolean}[]} engines
 * @property {[tgid: number, comm: string, colour: number][]} tasks
 * @property {number[]} runs
 * @property {number[]} blocks
 * @property {{name: string, group: number, frames: number[], owners: number[] | null}[]} streams
 * @property {{dev: string, bin_ns: number, steps: number[]}[]} clocks steps are pairs of time and kHz
 */
