// SPDX-License-Identifier: GPL-2.0
// What the charts share: a sharp canvas, the theme's colours, a time axis and a tooltip.
/// <reference path="model.js" />

const AXIS_HEIGHT = 20;

/** A range of time on a canvas. Drawing is in CSS pixels. */
class Plot {
	/**
	 * Clears @canvas, and sizes it for the screen.
	 * @param {HTMLElement} node
	 * @param {number} height
	 * @param {number} left the margin for labels
	 * @param {Span} range
	 */
	constructor(node, height, left, range) {
		const canvas = /** @type {HTMLCanvasElement} */ (node);

		canvas.style.height = height + "px";
		this.left = left;
		this.right = Math.max(canvas.clientWidth, left + 1);
		this.height = height;
		this.range = range;
		this.nsPerPixel = Math.max(range.end - range.start, 1) / (this.right - left);
		this.style = getComputedStyle(canvas);
		/** @type {Record<string, string>} */
		this.colours = {};
		canvas.width = this.right * devicePixelRatio;
		canvas.height = height * devicePixelRatio;
		this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
		this.context.scale(devicePixelRatio, devicePixelRatio);
		this.context.font = "11px " + this.style.fontFamily;
		this.context.textBaseline = "middle";
	}

	/** @param {number} ns */
	x(ns) {
		return Math.min(Math.max(this.left + (ns - this.range.start) / this.nsPerPixel, this.left), this.right);
	}

	/** @param {number} x */
	time(x) {
		return this.range.start + (x - this.left) * this.nsPerPixel;
	}

	/** @param {string} name a variable of theme.css, or a colour of CSS */
	colour(name) {
		return this.colours[name] || (this.colours[name] = this.style.getPropertyValue("--" + name) || name);
	}

	/** @type {(colour: string, x: number, y: number, width: number, height: number, alpha?: number) => void} */
	box(colour, x, y, width, height, alpha = 1) {
		this.context.fillStyle = this.colour(colour);
		this.context.globalAlpha = alpha;
		this.context.fillRect(x, y, width, height);
		this.context.globalAlpha = 1;
	}

	/** @type {(colour: string, text: string, x: number, y: number, align?: CanvasTextAlign) => void} */
	text(colour, text, x, y, align = "left") {
		this.context.fillStyle = this.colour(colour);
		this.context.textAlign = align;
		this.context.fillText(text, x, y);
	}

	/**
	 * As much of @text as fits in @width.
	 * @param {string} text
	 * @param {number} width
	 */
	fit(text, width) {
		const letters = Array.from(text);

		while (letters.length && this.context.measureText(text).width > width)
			text = letters.pop() && letters.length > 2 ? letters.join("") + "\u2026" : "";
		return text;
	}

	/** Label the time along the bottom, in seconds from the start of the window. */
	axis() {
		const step = roundStep(this.nsPerPixel * 90), y = this.height - AXIS_HEIGHT;
		const decimals = Math.max(9 - Math.floor(Math.log10(step)), 0);

		for (let i = Math.ceil(this.range.start / step); i * step <= this.range.end; i++) {
			const x = Math.round(this.x(i * step));

			this.box("muted", x, y, 1, 4);
			if (x < this.right - 30)
				this.text("muted", fixed(i * step / 1e9, decimals, " s"), x, y + 12, "center");
		}
	}
}

/**
 * The first of 1, 2, 5, 10, 20... that is at least @least.
 * @param {number} least
 */
function roundStep(least) {
	const power = 10 ** Math.floor(Math.log10(least));

	return power * ([1, 2, 5].find((factor) => factor * power >= least) || 10);
}

/**
 * @param {MouseEvent} event
 * @param {string[]} lines none to hide it
 */
function showTooltip(event, lines) {
	const tooltip = byId("tooltip");

	tooltip.hidden = !lines.length;
	tooltip.textContent = lines.filter(Boolean).join("\n");
	tooltip.style.left = Math.max(Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 20), 0) + "px";
	tooltip.style.top = Math.min(event.clientY + 14, innerHeight - tooltip.offsetHeight - 4) + "px";
}

/**
 * What a pointer at @ns means, given that it may miss by @slack: the longest span within reach.
 * @template {Span} T
 * @param {T[]} spans
 * @param {number} ns
 * @param {number} slack
 */
function spanAt(spans, ns, slack) {
	/** @type {T | undefined} */
	let best;

	for (const span of spans) {
		if (span.start > ns + slack)
			break;
		if (span.start <= ns && ns < span.end && span.end - span.start > 2 * slack)
			return span;
		if (span.end >= ns - slack && (!best || span.end - span.start > best.end - best.start))
			best = span;
	}
	return best;
}

/** @param {Frame} frame */
const describeFrame = (frame) => [
	`Frame ${frame.index}: ${milliseconds(frame.end - frame.start)} ms, ${frameVerdict(frame)}`,
	`GPU busy ${milliseconds(frame.gpuBusy)} ms, ${counted(frame.jobs, "job")}`,
];
