// SPDX-License-Identifier: GPL-2.0
// The timeline: lanes on one axis of time, with the path of the chosen frame drawn across them.
/// <reference path="frame_lanes.js" />
/// <reference path="engine_lanes.js" />
/// <reference path="other_lanes.js" />

const AXIS_HEIGHT = 18;
const LINE_HEIGHT = 15;
const LANE_GAP = 4;
/** A lane that the path passes through has this much more, above its items. */
const PATH_HEIGHT = 19;
const SHORTEST_RANGE_NS = 1000;

/**
 * A lane in its place: its label from @top, any steps of the path from @band, its items from @y.
 * @typedef {{lane: Lane, label: string[], steps: Step[], top: number, band: number, y: number, bottom: number}} Row
 * @typedef {{lane: Lane, item: Span, step?: boolean}} Target
 */

/** @param {Step} step */
const placeOf = (step) => step.engine < 0 ? step.place : step.engine;

/** @param {Step} step */
const stepName = (step) => joined([step.cause.name, step.culprit], ": ");

/** @param {Target} target */
function describe({ lane, item, step }) {
	const { cause, culprit, place } = /** @type {Step} */ (item);

	return !step ? lane.describe(item) :
		[`On the path for ${duration(lengthOf(item))}: ${cause.words}`, joined([culprit !== place && culprit, place], "; ")];
}

class Timeline {
	/**
	 * @param {HTMLElement} canvas
	 * @param {() => void} moved
	 */
	constructor(canvas, moved) {
		this.canvas = /** @type {HTMLCanvasElement} */ (canvas);
		this.moved = moved;
		/** @type {Lane[]} */
		this.lanes = [];
		/** @type {Row[]} */
		this.rows = [];
		this.range = { start: 0, end: packed.window_ns };
		/** @type {Frame | undefined} */
		this.frame = undefined;
		/** @type {Step[]} */
		this.steps = [];
		/** @type {Target | undefined} */
		this.selected = undefined;
		this.plot = new Plot(this.canvas, this.range);
	}

	get length() {
		return lengthOf(this.range);
	}

	/** Labels stand above their lanes and wrap, so that no width cuts them. Returns the bottom. */
	layOut() {
		const steps = grouped(this.steps, placeOf);
		let top = AXIS_HEIGHT;

		this.rows = this.lanes.map((lane) => {
			const label = this.plot.lines(joined([lane.title, lane.about], "   ")), own = steps.get(lane.place ?? NaN) || [];
			const band = top + label.length * LINE_HEIGHT, y = band + (own.length && PATH_HEIGHT);
			const row = { lane, label, steps: own, top, band, y, bottom: y + lane.height };

			top = row.bottom + LANE_GAP;
			return row;
		});
		return top;
	}

	draw() {
		const plot = this.plot = new Plot(this.canvas, this.range), bottom = this.layOut();

		plot.clear(bottom + AXIS_HEIGHT);
		if (this.frame && plot.shows(this.frame)) {
			const x = plot.x(this.frame.start);

			plot.box("accent", x, AXIS_HEIGHT, Math.max(plot.x(this.frame.end) - x, 1), bottom - AXIS_HEIGHT, 0.1);
		}
		for (const { lane, band, y, bottom: end } of this.rows) {
			plot.box("muted", 0, band, plot.width, end - band, 0.08);
			lane.draw(plot, y);
		}
		this.drawGaps(bottom);
		this.drawPath();
		this.drawSelected();
		this.rows.forEach((row) => this.drawLabel(row));
		this.drawAxes(bottom);
	}

	/** @param {Row} row */
	drawLabel({ lane, label, top }) {
		label.forEach((line, i) => {
			const y = top + (i + 0.5) * LINE_HEIGHT, before = label.slice(0, i).join("").length;
			const title = line.slice(0, Math.max(lane.title.length - before, 0));

			this.plot.label("muted", line.slice(title.length), this.plot.measure(title), y);
			this.plot.label(lane === this.selected?.lane ? "accent" : "text", title, 0, y);
		});
	}

	/**
	 * In seconds from the start of the window.
	 * @param {number} bottom
	 */
	drawAxes(bottom) {
		const { plot, range } = this, step = roundStep(plot.nsPerPixel * 85);
		const decimals = Math.max(9 - Math.floor(Math.log10(step)), 0);

		for (let i = Math.ceil(range.start / step); i * step <= range.end; i++) {
			const x = Math.round(plot.x(i * step)), text = fixed(i * step / 1e9, decimals) + " s";

			for (const y of [2, bottom + 2]) {
				plot.box("muted", x, y, 1, 12);
				if (x + 4 + plot.measure(text) <= plot.width)
					plot.text("muted", text, x + 4, y + 6);
			}
		}
	}

	/** @param {number} bottom */
	drawGaps(bottom) {
		const top = this.rows.find(({ lane }) => lane.items === gaps)?.bottom ?? 0;
		let painted = 0;

		for (const gap of gaps.filter((each) => this.plot.shows(each))) {
			const [left, width] = gapColumns(this.plot, gap), x = Math.max(left, painted);

			if (left + width < x + 1)
				continue;
			painted = left + width;
			this.plot.box("bad", x, top, painted - x, bottom - top, 0.18);
			if (painted - x > 6)
				this.plot.hatch("bad", x, top, painted - x, bottom - top, 0.3);
		}
	}

	/** Each step is a bar in its lane, and a line leads from its end to the next. */
	drawPath() {
		const { plot, steps, frame } = this, height = PATH_HEIGHT - 3;
		const bands = new Map(this.rows.map((row) => [row.lane.place, row.band]));

		steps.forEach((step, i) => {
			const from = i && bands.get(placeOf(steps[i - 1])), to = bands.get(placeOf(step));

			if (from && to && from !== to && plot.shows({ start: step.start, end: step.start }))
				plot.box("text", plot.x(step.start) - 0.5, Math.min(from, to), 1, Math.abs(to - from) + height, 0.55);
		});
		for (const step of steps.filter((each) => overlaps(each, plot.range))) {
			const y = bands.get(placeOf(step));

			if (y)
				plot.span(step, { colour: step.cause.colour, y, height, ink: "on-cause", label: () => stepName(step) });
		}
		const display = this.rows.find((row) => row.lane.place === "display"), shown = frame?.path?.[5] && frame.start + frame.path[5];

		if (display && shown && plot.shows({ start: shown, end: shown })) {
			plot.box("accent", plot.x(shown) - 1, display.top, 2, display.bottom - display.top);
			plot.label("accent", "shown", plot.x(shown) + 4, display.top + LINE_HEIGHT / 2);
		}
	}

	drawSelected() {
		const { plot, selected } = this, row = this.rows.find(({ lane }) => lane === selected?.lane);

		if (!selected || !row || !plot.shows(selected.item))
			return;
		const x = plot.x(selected.item.start);
		const [top, bottom] = selected.step ? [row.band, row.y - 3] : [row.y, row.bottom];

		plot.context.strokeStyle = plot.colour("text");
		plot.context.strokeRect(x - 0.5, top - 0.5, plot.x(selected.item.end) - x + 1, bottom - top + 1);
	}

	/** @type {(start: number, length: number) => void} */
	show(start, length) {
		length = Math.min(Math.max(length, SHORTEST_RANGE_NS), packed.window_ns);
		start = Math.min(Math.max(start, 0), packed.window_ns - length);
		this.range = { start, end: start + length };
		this.moved();
	}

	/**
	 * @param {number} factor below 1 to zoom in
	 * @param {number} about the time that stays in place
	 */
	zoom(factor, about = this.range.start + this.length / 2) {
		factor = Math.max(factor, SHORTEST_RANGE_NS / this.length);
		this.show(about - (about - this.range.start) * factor, this.length * factor);
	}

	/**
	 * What lies at a point of the canvas, or within @reach pixels of it.
	 * @type {(x: number, y: number, reach: number) => Target | undefined}
	 */
	targetAt(x, y, reach) {
		const row = this.rows.find(({ top, bottom }) => y >= top && y < bottom + LANE_GAP);
		const ns = this.plot.time(x), slack = reach * this.plot.nsPerPixel;

		if (!row)
			return undefined;
		const { lane } = row, step = y < row.y || !lane.height ? spanAt(row.steps, ns, slack) : undefined;
		const within = Math.min(Math.max(y - row.y, 0.5), lane.height - 0.5);
		const item = step || (lane.at ? lane.at(ns, slack, within) : spanAt(lane.items, ns, slack));

		return item && { lane, item, step: !!step };
	}
}
