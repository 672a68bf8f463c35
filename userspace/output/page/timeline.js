// SPDX-License-Identifier: GPL-2.0
// The zoomable timeline: lays lanes out, and turns the pointer and the keys into a range of time.
/// <reference path="lanes.js" />

const LANE_GAP = 4;
const SHORTEST_RANGE_NS = 1000;
const DRAG_PIXELS = 4;

class Timeline {
	/**
	 * @param {HTMLElement} canvas
	 * @param {{moved: () => void, picked: (stream: Stream, frame: Frame) => void}} listener
	 */
	constructor(canvas, listener) {
		this.canvas = canvas;
		this.listener = listener;
		/** @type {Lane[]} */
		this.lanes = [];
		this.range = { start: 0, end: packed.window_ns };
		/** @type {Span | null} */
		this.highlight = null;
		/** @type {{x: number, start: number, moved: boolean} | null} */
		this.drag = null;
		/** @type {Plot} */
		this.plot = this.draw();

		canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
		canvas.addEventListener("keydown", (event) => this.key(event));
		canvas.addEventListener("dblclick", (event) => this.zoom(0.25, this.plot.time(event.offsetX)));
		canvas.addEventListener("pointerdown", (event) => {
			this.drag = { x: event.offsetX, start: this.range.start, moved: false };
			canvas.setPointerCapture(event.pointerId);
		});
		canvas.addEventListener("pointermove", (event) => this.move(event));
		canvas.addEventListener("pointerup", (event) => this.release(event));
		canvas.addEventListener("pointercancel", () => this.drag = null);
		canvas.addEventListener("pointerleave", (event) => showTooltip(event, []));
	}

	get length() {
		return this.range.end - this.range.start;
	}

	/** @returns {Plot} */
	draw() {
		const height = this.lanes.reduce((sum, lane) => sum + lane.height + LANE_GAP, AXIS_HEIGHT);
		const plot = new Plot(this.canvas, height, labelWidth(this.canvas), this.range);
		let y = 0;

		for (const lane of this.lanes) {
			const middle = y + lane.height / 2;

			plot.box("lane", plot.left, y, plot.right - plot.left, lane.height);
			plot.text("text", plot.fit(lane.title, plot.left - 8), 0, lane.subtitle ? middle - 6 : middle);
			plot.text("muted", plot.fit(lane.subtitle, plot.left - 8), 0, middle + 7);
			lane.draw(plot, y);
			y += lane.height + LANE_GAP;
		}
		if (this.highlight) {
			for (const ns of [this.highlight.start, this.highlight.end])
				if (ns >= this.range.start && ns <= this.range.end)
					plot.box("text", Math.round(plot.x(ns)) - 1, 0, 1, y);
		}
		plot.axis();
		return this.plot = plot;
	}

	/**
	 * @param {number} start
	 * @param {number} length
	 */
	show(start, length) {
		length = Math.min(Math.max(length, SHORTEST_RANGE_NS), packed.window_ns);
		start = Math.min(Math.max(start, 0), packed.window_ns - length);
		this.range = { start, end: start + length };
		this.listener.moved();
	}

	/**
	 * @param {number} factor below 1 to zoom in
	 * @param {number} about the time that stays in place
	 */
	zoom(factor, about = this.range.start + this.length / 2) {
		factor = Math.max(factor, SHORTEST_RANGE_NS / this.length);
		this.show(about - (about - this.range.start) * factor, this.length * factor);
	}

	/** @param {WheelEvent} event */
	wheel(event) {
		const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;

		if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
			this.show(this.range.start + event.deltaX * pixels * this.plot.nsPerPixel, this.length);
		else if (event.offsetX >= this.plot.left && (event.deltaY < 0 || this.length < packed.window_ns))
			this.zoom(2 ** (event.deltaY * pixels / 240), this.plot.time(event.offsetX));
		else
			return; // With nothing left to zoom out to, the page scrolls.
		event.preventDefault();
	}

	/** @param {KeyboardEvent} event */
	key(event) {
		const factor = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
		const step = { ArrowLeft: -0.2, ArrowRight: 0.2 }[event.key];

		if (event.ctrlKey || event.metaKey || event.altKey || !(factor || step))
			return;
		if (factor)
			this.zoom(factor);
		if (step)
			this.show(this.range.start + step * this.length, this.length);
		event.preventDefault();
	}

	/** @param {MouseEvent} event */
	under({ offsetX, offsetY: y }) {
		for (const lane of offsetX < this.plot.left ? [] : this.lanes) {
			if (y < lane.height)
				return { lane, y, ns: this.plot.time(offsetX) };
			y -= lane.height + LANE_GAP;
		}
		return null;
	}

	/** @param {PointerEvent} event */
	move(event) {
		const { drag } = this, at = drag ? null : this.under(event);

		if (drag && (drag.moved || Math.abs(event.offsetX - drag.x) > DRAG_PIXELS)) {
			drag.moved = true;
			this.show(drag.start - (event.offsetX - drag.x) * this.plot.nsPerPixel, this.length);
		}
		showTooltip(event, at ? at.lane.describe(this.plot, at.ns, at.y) : []);
	}

	/** @param {PointerEvent} event */
	release(event) {
		const at = this.drag && !this.drag.moved ? this.under(event) : null, stream = at?.lane.stream;
		const frame = at && stream && spanAt(stream.frames, at.ns, this.plot.nsPerPixel);

		this.drag = null;
		if (stream && frame)
			this.listener.picked(stream, frame);
	}
}

/**
 * The margin left of a chart.
 * @param {HTMLElement} canvas
 */
const labelWidth = (canvas) => Math.round(Math.min(canvas.clientWidth / 4, 170));
