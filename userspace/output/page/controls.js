// SPDX-License-Identifier: GPL-2.0
// Turns the mouse, fingers and keys into a range of time and a choice in the timeline.
/// <reference path="timeline.js" />

const DRAG_PIXELS = 5;
/** How far a pointer may miss. */
const MOUSE_REACH = 2;
const FINGER_REACH = 10;

const hideTooltip = () => void (byId("tooltip").hidden = true);

/** @type {(event: MouseEvent, lines: string[]) => void} */
function showTooltip(event, lines) {
	const tooltip = byId("tooltip");

	tooltip.hidden = false;
	tooltip.textContent = joined(lines, "\n");
	tooltip.style.left = Math.max(Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20), 0) + "px";
	tooltip.style.top = Math.min(event.clientY + 14, innerHeight - tooltip.offsetHeight - 4) + "px";
}

class Controls {
	/**
	 * @param {Timeline} timeline
	 * @param {{select: (target?: Target) => void, late: (direction: number) => void}} actions
	 */
	constructor(timeline, actions) {
		const { canvas } = timeline;

		this.timeline = timeline;
		this.actions = actions;
		/** @type {Map<number, {x: number, ns: number}>} where each pointer is, and the time that it holds */
		this.held = new Map();
		this.dragged = false;

		canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
		canvas.addEventListener("keydown", (event) => this.key(event));
		canvas.addEventListener("pointerdown", (event) => this.press(event));
		canvas.addEventListener("pointermove", (event) => this.move(event));
		canvas.addEventListener("pointerup", (event) => this.release(event));
		canvas.addEventListener("pointercancel", (event) => this.held.delete(event.pointerId));
		canvas.addEventListener("pointerleave", hideTooltip);
		// Else the browser takes two fingers that drift up or down for a scroll.
		canvas.addEventListener("touchmove", (event) => this.held.size > 1 && event.cancelable && event.preventDefault(),
			{ passive: false });
		addEventListener("scroll", hideTooltip);
	}

	/** @param {number} x */
	timeAt(x) {
		const { range, length, plot } = this.timeline;

		return range.start + length * x / plot.width;
	}

	/** @param {PointerEvent} event */
	target(event) {
		return this.timeline.targetAt(event.offsetX, event.offsetY, event.pointerType === "touch" ? FINGER_REACH : MOUSE_REACH);
	}

	/** @param {PointerEvent} event */
	press(event) {
		if (event.button)
			return;
		this.dragged = this.held.size > 0;
		this.held.set(event.pointerId, { x: event.offsetX, ns: 0 });
		this.holdStill();
		this.timeline.canvas.setPointerCapture(event.pointerId);
		hideTooltip();
	}

	holdStill() {
		this.held.forEach((pointer) => pointer.ns = this.timeAt(pointer.x));
	}

	/**
	 * Each pointer keeps its time beneath it: one drags, and two pinch.
	 * @param {PointerEvent} event
	 */
	move(event) {
		const pointer = this.held.get(event.pointerId), { timeline } = this;

		if (!pointer) {
			const target = event.pointerType !== "touch" && this.target(event);

			return target ? showTooltip(event, describe(target)) : hideTooltip();
		}
		if (!this.dragged && Math.abs(event.offsetX - pointer.x) <= DRAG_PIXELS)
			return;
		this.dragged = true;
		pointer.x = event.offsetX;
		const [a, b] = this.held.values(), { width } = timeline.plot;
		const length = b ? width * Math.abs(b.ns - a.ns) / Math.max(Math.abs(b.x - a.x), 1) : timeline.length;

		timeline.show(a.ns - length * a.x / width, length);
	}

	/** @param {PointerEvent} event */
	release(event) {
		if (this.held.delete(event.pointerId) && !this.dragged)
			this.actions.select(this.target(event));
		this.holdStill();
	}

	/** @param {WheelEvent} event */
	wheel(event) {
		const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30, { timeline } = this;

		if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
			timeline.show(this.timeAt(event.deltaX * pixels), timeline.length);
		else if (event.deltaY < 0 || timeline.length < packed.window_ns)
			timeline.zoom(2 ** (event.deltaY * pixels / 240), this.timeAt(event.offsetX));
		else
			return; // With nothing left to zoom out to, the page scrolls.
		event.preventDefault();
	}

	/**
	 * What the keys step through in a row: its items, or with none its part of the path.
	 * @param {Row} row
	 */
	targets({ lane, steps }) {
		return { lane, step: !lane.items.length, items: /** @type {Span[]} */ (lane.items.length ? lane.items : steps) };
	}

	/** @param {number} direction */
	changeLane(direction) {
		const { selected, range } = this.timeline;
		const rows = this.timeline.rows.map((row) => this.targets(row)).filter(({ items }) => items.length);
		const row = selected ? rows[rows.findIndex(({ lane }) => lane === selected.lane) + direction] : rows[0];
		const ns = Math.max(selected?.item.start ?? 0, range.start);

		if (row)
			this.actions.select({ ...row, item: row.items.find((item) => item.end > ns) || row.items[row.items.length - 1] });
	}

	/** @param {number} direction */
	changeItem(direction) {
		const { selected, rows } = this.timeline;

		if (!selected)
			return this.changeLane(0);
		const items = selected.step ? this.timeline.steps : selected.lane.items;
		const item = items[items.indexOf(selected.item) + direction];
		const lane = selected.step ? rows.find((row) => row.steps.includes(item))?.lane : selected.lane;

		if (item && lane)
			this.actions.select({ ...selected, lane, item });
	}

	/** @param {KeyboardEvent} event */
	key(event) {
		const { timeline, actions } = this;
		/** @type {Record<string, (() => void) | undefined>} */
		const keys = {
			"+": () => timeline.zoom(0.5),
			"=": () => timeline.zoom(0.5),
			"-": () => timeline.zoom(2),
			ArrowLeft: () => timeline.show(timeline.range.start - timeline.length / 5, timeline.length),
			ArrowRight: () => timeline.show(timeline.range.start + timeline.length / 5, timeline.length),
			ArrowUp: () => this.changeLane(-1),
			ArrowDown: () => this.changeLane(1),
			",": () => this.changeItem(-1),
			".": () => this.changeItem(1),
			p: () => actions.late(-1),
			n: () => actions.late(1),
			Escape: () => actions.select(),
		};
		const act = keys[event.key];

		if (!act || event.ctrlKey || event.metaKey || event.altKey)
			return;
		act();
		event.preventDefault();
	}
}
