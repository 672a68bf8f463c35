// SPDX-License-Identifier: GPL-2.0
// The kinds of lane in the timeline: a stream's frames, an engine's runs, and a series of values.
/// <reference path="canvas.js" />

/**
 * @typedef {object} Lane
 * @property {string} title
 * @property {string} subtitle
 * @property {number} height
 * @property {(plot: Plot, y: number) => void} draw
 * @property {(plot: Plot, ns: number, y: number) => string[]} describe y is within the lane
 * @property {Stream} [stream]
 */

/** A narrower span is not drawn alone. */
const MIN_SPAN_PIXELS = 2;
const MIN_LABEL_PIXELS = 34;

/** The time that spans of each colour cover, in each column of pixels. */
class Coverage {
	/**
	 * @param {Plot} plot
	 * @param {string[]} colours
	 */
	constructor(plot, colours) {
		this.plot = plot;
		this.colours = colours;
		this.pixels = new Float32Array((plot.right + 1) * colours.length);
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

	/**
	 * @param {number} y
	 * @param {number} height
	 */
	draw(y, height) {
		for (let x = this.plot.left; x < this.plot.right; x++) {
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
 * @param {Plot} plot
 * @param {Span} span
 * @param {{colour: string, y: number, height: number, ink: string, label: () => string}} look
 */
function drawSpan(plot, span, { colour, y, height, ink, label }) {
	const x = plot.x(span.start), width = plot.x(span.end) - x;

	plot.box(colour, x, y, width > 4 ? width - 1 : width, height);
	if (width >= MIN_LABEL_PIXELS && height >= 12)
		plot.text(ink, plot.fit(label(), width - 8), x + 4, y + height / 2);
}

/** @type {(plot: Plot, span: Span) => boolean} */
const isNarrow = (plot, span) => span.end - span.start < MIN_SPAN_PIXELS * plot.nsPerPixel;

/**
 * @param {Stream} stream
 * @returns {Lane}
 */
function streamLane(stream) {
	const height = 26, { figures } = stream;

	return {
		title: printable("frames: " + (figures.label || figures.source)),
		subtitle: figures.tgid > 0 ? processName(figures) : "",
		height,
		stream,
		draw(plot, y) {
			const coverage = new Coverage(plot, BOUNDS);

			for (const frame of stream.frames) {
				if (!overlaps(frame, plot.range))
					continue;
				if (isNarrow(plot, frame))
					coverage.add(frame, BOUNDS.indexOf(frame.bound), stream.group);
				else
					drawSpan(plot, frame, { colour: frame.bound, y, height, ink: "text",
						label: () => `#${frame.index}  ${milliseconds(frame.end - frame.start)} ms` });
			}
			coverage.draw(y, height);
			for (const frame of stream.slowest.filter((slow) => overlaps(slow, plot.range)))
				plot.box("slow", plot.x(frame.start), y, Math.max(plot.x(frame.end) - plot.x(frame.start) - 1, 2), 3);
		},
		describe(plot, ns) {
			const frame = spanAt(stream.frames, ns, plot.nsPerPixel);

			return frame ? describeFrame(frame) : [];
		},
	};
}

/**
 * Give each run the first row that is free.
 * @param {Run[]} own
 * @param {number} width
 */
function assignRows(own, width) {
	const free = Array(width).fill(0);

	for (const run of own) {
		run.row = Math.max(free.findIndex((ns) => ns <= run.start), 0);
		free[run.row] = run.end;
	}
}

/** @param {Run} run */
const describeRun = (run) => [
	processName(run.task),
	`Job ${run.seqno} ran ${duration(run.end - run.start)} on ${engineName(run.engine)}`,
	runWait(run) === null ? "" : `after waiting ${duration(run.wait)}`,
	runNotes(run),
];

/** @param {number} colour */
const colourName = (colour) => colour < OWN_COLOURS ? processName(report.processes[colour]) :
	colour === OWN_COLOURS ? "other processes" : "not in this report";

/**
 * @param {number} index
 * @param {Run[]} own
 * @param {Block[]} merged
 * @returns {Lane}
 */
function engineLane(index, own, merged) {
	const { dev, name, width, estimated } = packed.engines[index];
	const figures = engineFigures(dev, name);
	const height = Math.min(26 + 12 * width, 98), rowHeight = height / width;
	const colours = Array.from({ length: COLOURS }, (_, colour) => "process-" + colour);

	assignRows(own, width);
	return {
		title: engineName(index),
		subtitle: figures ? `${fixed(figures.busy_pct, 1, "%")} busy${estimated ? ", estimated" : ""}` : "",
		height,
		draw(plot, y) {
			const coverage = new Coverage(plot, colours), underline = new Uint8Array(plot.right);

			for (const run of own) {
				if (!overlaps(run, plot.range))
					continue;
				if (isNarrow(plot, run))
					coverage.add(run, run.task.colour, 1 / width);
				else
					drawSpan(plot, run, { colour: colours[run.task.colour], ink: "white",
						y: y + height - (run.row + 1) * rowHeight, height: rowHeight - Number(width > 1),
						label: () => printable(run.task.comm) });
			}
			for (const block of merged) {
				if (!overlaps(block, plot.range))
					continue;
				coverage.add(block, block.colour, block.busy / (block.end - block.start) / width);
				underline.fill(1, plot.x(block.start), Math.ceil(plot.x(block.end)));
			}
			coverage.draw(y, height);
			underline.forEach((set, x) => set && x % 4 < 2 && plot.box("muted", x, y + height + 1, 1, 1));
		},
		describe(plot, ns, y) {
			const row = Math.floor((height - y) / rowHeight);
			const run = spanAt(width > 1 ? own.filter((each) => each.row === row) : own, ns, plot.nsPerPixel);
			const here = merged.filter((block) => block.start <= ns && ns < block.end);

			if (run)
				return describeRun(run);
			return here.map((block) => `${colourName(block.colour)}: ${counted(block.runs, "run")} merged, ` +
				`${duration(block.busy)} in ${duration(block.end - block.start)}`);
		},
	};
}

/**
 * @param {string} title
 * @param {string} unit
 * @param {(Span & {value: number})[]} steps
 * @returns {Lane}
 */
function valueLane(title, unit, steps) {
	const height = 40;
	const most = steps.reduce((max, { value }) => Math.max(max, value), 0);
	const least = steps.reduce((min, { value }) => Math.min(min, value), 0);

	return {
		title: printable(title),
		subtitle: printable(`${significant(least)} to ${significant(most)} ${unit}`),
		height,
		draw(plot, y) {
			const { context } = plot, line = new Path2D(), area = new Path2D();
			let lastEnd = NaN;

			for (const step of steps.filter((each) => overlaps(each, plot.range))) {
				const from = plot.x(step.start), to = plot.x(step.end);
				const level = y + height - 1 - (height - 3) * (step.value - least) / (most - least || 1);

				line[step.start === lastEnd ? "lineTo" : "moveTo"](from, level);
				line.lineTo(to, level);
				area.rect(from, level, to - from, y + height - level);
				lastEnd = step.end;
			}
			context.fillStyle = context.strokeStyle = plot.colour("accent");
			context.stroke(line);
			context.globalAlpha = 0.15;
			context.fill(area);
			context.globalAlpha = 1;
		},
		describe(plot, ns) {
			const step = spanAt(steps, ns, 0);

			return step ? [printable(`${title}: ${significant(step.value)} ${unit}`)] : [];
		},
	};
}

/** @param {Lanes["clocks"][number]} clock */
function clockLane({ dev, steps }) {
	const spans = [];

	for (let i = 0; i < steps.length; i += 2)
		spans.push({ start: steps[i], end: steps[i + 2] ?? packed.window_ns, value: steps[i + 1] / 1000 });
	return valueLane(packed.clocks.length > 1 ? `clock (${dev})` : "clock", "MHz", spans);
}

/** @param {Series} series */
function seriesLane({ name, unit, bin_s, values, estimated }) {
	const binNs = bin_s * 1e9;

	return valueLane(name, (unit || "") + (estimated ? ", estimated" : ""), values.flatMap((value, i) =>
		value === null ? [] : [{ start: i * binNs, end: (i + 1) * binNs, value }]));
}

function engineLanes() {
	const lanes = packed.engines.map((engine, i) =>
		({ ...engine, i, own: /** @type {Run[]} */ ([]), merged: /** @type {Block[]} */ ([]) }));

	runs.forEach((run) => lanes[run.engine].own.push(run));
	blocks.forEach((block) => lanes[block.engine].merged.push(block));
	return lanes.sort(byEngineName).flatMap(({ i, own, merged }) => own.length + merged.length ? [engineLane(i, own, merged)] : []);
}
