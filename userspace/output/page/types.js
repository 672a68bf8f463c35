// SPDX-License-Identifier: GPL-2.0
// The embedded objects, for the type checker alone.

/**
 * The part of what --json prints that the script uses.
 * @typedef {object} GpuReport
 * @property {string | null} recording
 * @property {{per_frame?: (number | null)[]}[]} [series]
 * @property {number} [shortened_to] only in a page, if the whole would not fit
 */

/**
 * @typedef {[frame: number, sentence: string, byCause: number[], steps: number[], thinned: number,
 *            shownAfter: number]} PackedPath
 * @typedef {{name: string, tgid: number, estimated: boolean, jobs_estimated: boolean,
 *            frames: number[], owners: number[] | null, paths: PackedPath[]}} PackedStream
 * @typedef {{name: string, unit: string, per_second: boolean, estimated: boolean,
 *            levels: (number | null)[]}} Series
 */

/**
 * What html_data.h gathers. model.js names the columns of the flat tables.
 * @typedef {object} Lanes
 * @property {number} start_ns
 * @property {number} window_ns
 * @property {string[]} names
 * @property {{name: string, about: string, device: number, width: number}[]} engines
 * @property {string[]} colours whose each process colour is
 * @property {[tgid: number, name: string, colour: number][]} tasks
 * @property {number[]} runs
 * @property {number[]} blocks
 * @property {number} bin_ns 0 if no runs were merged
 * @property {{name: string, words: string}[]} causes
 * @property {PackedStream[]} streams
 * @property {boolean} more_streams
 * @property {number} frame_group one of each so many frames is kept
 * @property {number[]} regions
 * @property {number} shortest_region_ns 0 if none is left out, as with the next
 * @property {number} shortest_stall_ns
 * @property {number[]} stalls
 * @property {number[]} gaps
 * @property {number[] | null} refreshes null if they are too many
 * @property {{dev: string, bin_ns: number, steps: number[]}[]} clocks steps are pairs of time and kHz
 * @property {Series[]} series
 * @property {Series[]} counters
 * @property {number} level_ns the length of each level of a series
 * @property {number} level_group the bins in that
 */
