// SPDX-License-Identifier: GPL-2.0
// What the lanes share: a sharp canvas, the theme's colours, and ways to draw and find spans.
/// <reference path="model.js" />

/**
 * A lane's items are in order of their start. @at finds the one at a time and a height in the lane.
 * @template {Span} [T=any]
 * @typedef {object} Lane
 * @property {string} title
 * @property {string} [about]
 * @property {number} height
 * @property {T[]} items
 * @property {(plot: Plot, y: number) => void} draw
 * @property {(ns: number, slack: number, y: number) => T | undefined} [at]
 * @property {(item: T) => string[]} describe
 * @property {Stream} [stream] if its items are frames
 * @property {number | string} [place] the engine, or else the place, of the steps that lie on it
 */

/** A narrower span is not drawn alone. */
const MIN_SPAN_PIXELS = 2;
const MIN_LABEL_PIXELS = 44;

/** A range of time on a canvas. Drawing is in CSS pixels. */
class Plot {
	/**
	 * @param {HTMLCanvasElement} canvas
	 * @param {Span} range
	 */
	constructor(canvas, range) {
		this.canvas = canvas;
		this.width = Math.max(canvas.clientWidth, 1);
		this.range = range;
		this.nsPerPixel = Math.max(lengthOf(range), 1) / this.width;
		this.style = getComputedStyle(canvas);
		/** @type {Record<string, string>} */
		this.colours = {};
		this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
		this.context.font = this.font = "11px " + this.style.fontFamily;
	}

	/**
	 * Clears the canvas, and sizes it for the screen. Browsers draw nothing on a very large one.
	 * @param {number} height
	 */
	clear(height) {
		const scale = Math.min(devicePixelRatio, 16000 / height);

		this.canvas.style.height = height + "px";
		this.canvas.width = this.width * scale;
		this.canvas.height = height * scale;
		this.context.scale(scale, scale);
		this.context.font = this.font;
		this.context.textBaseline = "middle";
	}

	/** @param {number} ns */
	x(ns) {
		return Math.min(Math.max((ns - this.range.start) / this.nsPerPixel, 0), this.width);
	}

	/** @param {number} x */
	time(x) {
		return this.range.start + x * this.nsPerPixel;
	}

	/** @param {Span} span */
	shows({ start, end }) {
		return end >= this.range.start && start <= this.range.end;
	}

	/** @param {Span} span */
	isNarrow(span) {
		return lengthOf(span) < MIN_SPAN_PIXELS * this.nsPerPixel;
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

	/** @type {(colour: string, x: number, y: number, width: number, height: number, alpha?: number) => void} */
	hatch(colour, x, y, width, height, alpha = 1) {
		const { context } = this;

		context.save();
		context.beginPath();
		context.rect(x, y, width, height);
		context.clip();
		context.beginPath();
		for (let left = x - height; left < x + width; left += 6) {
			context.moveTo(left, y + height);
			context.lineTo(left + height, y);
		}
		context.strokeStyle = this.colour(colour);
		context.globalAlpha = alpha;
		context.stroke();
		context.restore();
	}

	/** @type {(colour: string, text: string, x: number, y: number) => void} */
	text(colour, text, x, y) {
		this.context.fillStyle = this.colour(colour);
		this.context.fillText(text, x, y);
	}

	/**
	 * Text that hides what is behind it.
	 * @type {(colour: string, text: string, x: number, y: number) => void}
	 */
	label(colour, text, x, y) {
		if (text)
			this.box("panel", x - 1, y - 6, this.measure(text) + 3, 12, 0.85);
		this.text(colour, text, x, y);
	}

	/** @param {string} text */
	measure(text) {
		return this.context.measureText(text).width;
	}

	/**
	 * The longest start of @text that fits in @width.
	 * @type {(text: string, width: number) => string}
	 */
	head(text, width) {
		if (this.measure(text) <= width)
			return text;
		const letters = Array.from(text).slice(0, Math.max(width / 3, 1));

		while (letters.length > 1 && this.measure(letters.join("")) > width)
			letters.pop();
		return letters.join("");
	}

	/**
	 * All of @text, in lines as wide as the plot.
	 * @param {string} text
	 */
	lines(text) {
		const lines = [];

		while (text) {
			const head = this.head(text, this.width);
			const length = head === text ? head.length : head.lastIndexOf(" ") + 1 || head.length;

			lines.push(text.slice(0, length));
			text = text.slice(length);
		}
		return lines;
	}

	/** @type {(span: Span, look: {colour: string, y: number, height: number, ink: string, label: () => string}) => void} */
	span(span, { colour, y, height, ink, label }) {
		const x = this.x(span.start), width = this.x(span.end) - x;

		this.box(colour, x, y, width > 4 ? width - 1 : width, height);
		if (width < MIN_LABEL_PIXELS || height < 12)
			return;
		const text = label();

		this.text(ink, this.measure(text) <= width - 8 ? text : this.head(text, width - 18) + "\u2026", x + 4, y + height / 2);
	}
}

/** The time that spans of each colour cover, in each column of pixels. */
class Coverage {
	/**
	 * @param {Plot} plot
	 * @param {string[]} colours
	 */
	constructor(plot, colours) {
		this.plot = plot;
		this.colours = colours;
		this.pixels = new Float32Array((plot.width + 1) * colours.length);
	}

	/**
	 * @param {Span} span
	 * @param {number} colour
	 * @param {number} density the share of the span that is covered
	 */
	add(span, colour, density) {
		const from = this.plot.x(span.start), to = this.plot.x(span.end);

		for (let x = Math.floor(from); x < to; x++)
			this.pixels[x * this.colours.length + colour] += (Math.min(to, x + 1) - Math.max(from, x)) * density;
	}

	/** @type {(y: number, height: number) => void} */
	draw(y, height) {
		for (let x = 0; x < this.plot.width; x++) {
			let bottom = y + height;

			this.colours.forEach((colour, i) => {
				const covered = this.pixels[x * this.colours.length + i];
				// The least work still shows.
				const part = Math.min(Math.max(covered * height, bottom === y + height ? 2 : 0), bottom - y);

				if (covered)
					this.plot.box(colour, x, bottom -= part, 1, part);
			});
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
		if (span.start <= ns && ns < span.end && lengthOf(span) > slack)
			return span;
		if (span.end >= ns - slack && (!best || lengthOf(span) > lengthOf(best)))
			best = span;
	}
	return best;
}
