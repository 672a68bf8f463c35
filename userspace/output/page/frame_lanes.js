// SPDX-License-Identifier: GPL-2.0
// A stream's lanes: the chart of its frame times, and the strip of its frames.
/// <reference path="canvas.js" />

const CHART_HEIGHT = 130;
/** Room for the marks of late frames. */
const CHART_TOP = 10;
const STRIP_HEIGHT = 20;

/** @type {(stream: Stream, frame: Frame) => string} */
const frameSentence = (stream, frame) => frame.path?.[1] ?? (frame.leftOut ? `Frame ${frame.index} is left out.` :
	`Frame ${frame.index} took ${duration(lengthOf(frame), stream.estimated)}. Its cause: ${frame.cause.words}.`);

/** @type {(stream: Stream, frame: Frame) => string[]} */
const describeFrame = (stream, frame) => [
	frameSentence(stream, frame),
	frame.gpuBusy == null || frame.leftOut ? "" :
		`${counted(frame.jobs, "job")}, GPU busy ${milliseconds(frame.gpuBusy, 2, stream.jobs_estimated)} ms`,
];

/**
 * One very long frame must not flatten the rest: the scale ends at three times the 99th percentile.
 * @param {Frame[]} frames
 */
function chartCeiling(frames) {
	const lengths = Float64Array.from(frames.filter((frame) => !frame.leftOut), lengthOf).sort();

	return 3 * lengths[Math.floor(0.99 * (lengths.length - 1))] || Infinity;
}

/**
 * Of the frames in view that share a column of pixels, the worst.
 * @type {(plot: Plot, frames: Frame[]) => Frame[]}
 */
function worstPerColumn(plot, frames) {
	/** @type {Frame[]} */
	const kept = [];

	for (const frame of frames) {
		const last = kept[kept.length - 1];

		if (!overlaps(frame, plot.range))
			continue;
		if (!last || Math.floor(plot.x(last.start)) !== Math.floor(plot.x(frame.start)) || !plot.isNarrow(last))
			kept.push(frame);
		else if (frame.late === last.late ? lengthOf(frame) > lengthOf(last) : frame.late)
			kept[kept.length - 1] = frame;
	}
	return kept;
}

/** @type {(plot: Plot, x: number, y: number) => void} */
function markLate(plot, x, y) {
	const { context } = plot;

	context.fillStyle = plot.colour("bad");
	context.beginPath();
	context.moveTo(x - 3.5, y - 8);
	context.lineTo(x + 3.5, y - 8);
	context.lineTo(x, y - 2);
	context.fill();
}

/**
 * @param {Stream} stream
 * @returns {Lane<Frame>}
 */
function chartLane(stream) {
	const ceiling = chartCeiling(stream.frames), late = stream.frames.filter((frame) => frame.late);

	return {
		title: "frame times",
		about: joined([stream.name, stream.estimated && "estimated from the ends of jobs",
			stream.frames.some((frame) => lengthOf(frame) > ceiling) && "the longest bars may be cut"], "; "),
		height: CHART_HEIGHT,
		items: stream.frames,
		stream,
		draw(plot, y) {
			const base = y + CHART_HEIGHT, shown = worstPerColumn(plot, stream.frames);
			const most = Math.min(Math.max(...shown.map(lengthOf), 1000), ceiling);
			const step = roundStep(most / 4), limit = Math.ceil(most / step) * step;
			const level = (/** @type {number} */ ns) => base - (CHART_HEIGHT - CHART_TOP) * Math.min(ns / limit, 1);

			for (let ns = step; ns <= limit; ns += step)
				plot.box("rule", 0, Math.round(level(ns)), plot.width, 1);
			for (const frame of shown) {
				const x = Math.floor(plot.x(frame.start)), top = level(lengthOf(frame));
				const full = Math.max(Math.floor(plot.x(frame.end)) - x, 1), width = full - Number(full > 4);

				plot.box(frame.leftOut ? "rule" : frame.cause.colour, x, top, width, base - top);
				if (frame.gpuBusy != null && !frame.leftOut)
					plot.box("text", x, level(frame.gpuBusy) - 1, width, 1);
			}
			for (let ns = step; ns <= limit; ns += step)
				plot.label("text", duration(ns), 2, level(ns));
			for (const frame of shown.filter((each) => each.late))
				markLate(plot, (plot.x(frame.start) + plot.x(frame.end)) / 2, level(lengthOf(frame)));
		},
		// A pointer above the usual frames is after a late one.
		at: (ns, slack, y) => y < CHART_HEIGHT / 2 && spanAt(late, ns, slack) || spanAt(stream.frames, ns, slack),
		describe: (frame) => describeFrame(stream, frame),
	};
}

/**
 * @param {Stream} stream
 * @returns {Lane<Frame>}
 */
const stripLane = (stream) => ({
	title: "frames",
	about: stream.name,
	height: STRIP_HEIGHT,
	items: stream.frames,
	stream,
	draw(plot, y) {
		for (const frame of worstPerColumn(plot, stream.frames)) {
			const colour = frame.leftOut ? "rule" : frame.cause.colour;

			if (plot.isNarrow(frame))
				plot.box(colour, Math.floor(plot.x(frame.start)), y, MIN_SPAN_PIXELS, STRIP_HEIGHT);
			else
				plot.span(frame, { colour, y, height: STRIP_HEIGHT, ink: frame.leftOut ? "text" : "on-cause",
					label: () => `${frame.index}: ${duration(lengthOf(frame), stream.estimated)}` });
		}
	},
	describe: (frame) => describeFrame(stream, frame),
});
