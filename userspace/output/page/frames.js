// SPDX-License-Identifier: GPL-2.0
// The chart of a stream's frame times, and the panel that shows one frame's jobs.
/// <reference path="timeline.js" />

const CHART_HEIGHT = 170;
const CHART_TOP = 20;
const MARKER_RADIUS = 8;

/**
 * One very long frame must not flatten the rest: the scale ends at three times the 99th percentile.
 * @param {Stream} stream
 */
function chartScale({ figures: { frame_ms } }) {
	const most = Math.max(Math.min(frame_ms.max || 0, 3 * (frame_ms.p99 || 0)) * 1e6, 1);
	const step = roundStep(most / 5), limit = Math.ceil(most / step) * step, base = CHART_HEIGHT - AXIS_HEIGHT;

	return { step, limit, base, y: (/** @type {number} */ ns) => base - (base - CHART_TOP) * Math.min(ns / limit, 1) };
}

/**
 * The slowest frames' marks, by rank. One that would cover another moves aside, towards the middle.
 * @param {Plot} plot
 * @param {Stream} stream
 */
function markers(plot, stream) {
	/** @type {{frame: Frame, x: number, y: number}[]} */
	const placed = [];

	for (const frame of stream.slowest) {
		const y = chartScale(stream).y(frame.end - frame.start) - MARKER_RADIUS - 2;
		let x = Math.min(plot.x((frame.start + frame.end) / 2), plot.right - MARKER_RADIUS);
		const step = x < (plot.left + plot.right) / 2 ? 1 : -1;

		while (placed.some((other) => Math.hypot(other.x - x, other.y - y) < 2 * MARKER_RADIUS))
			x += step;
		placed.push({ frame, x, y });
	}
	return placed;
}

/**
 * Of frames that share a column of pixels, the slowest.
 * @param {Plot} plot
 * @param {Frame[]} frames
 */
function slowestPerColumn(plot, frames) {
	/** @type {Frame[]} */
	const kept = [];

	for (const frame of frames) {
		const last = kept[kept.length - 1];

		if (!last || Math.floor(plot.x(last.start)) !== Math.floor(plot.x(frame.start)))
			kept.push(frame);
		else if (frame.end - frame.start > last.end - last.start)
			kept[kept.length - 1] = frame;
	}
	return kept;
}

/**
 * @param {Stream} stream
 * @param {Span} zoomed what the timeline shows
 */
function drawFrameChart(stream, zoomed) {
	const canvas = byId("frames"), { step, limit, base, y } = chartScale(stream);
	const range = { start: stream.frames[0].start, end: stream.frames[stream.frames.length - 1].end };
	const plot = new Plot(canvas, CHART_HEIGHT, labelWidth(canvas), range);
	const { context } = plot;

	if (overlaps(zoomed, range) && (zoomed.start > range.start || zoomed.end < range.end))
		plot.box("accent", plot.x(zoomed.start) - 1, 0, plot.x(zoomed.end) - plot.x(zoomed.start) + 2, base, 0.2);
	for (let ns = 0; ns <= limit; ns += step) {
		plot.box("rule", plot.left, Math.round(y(ns)), plot.right - plot.left, 1);
		plot.text("muted", `${significant(ns / 1e6)} ms`, plot.left - 8, y(ns), "right");
		if (ns && plot.left > 140)
			plot.text("muted", `${significant(1e9 / ns)} FPS`, plot.left - 70, y(ns), "right");
	}
	for (const frame of slowestPerColumn(plot, stream.frames)) {
		const x = Math.floor(plot.x(frame.start)), top = y(frame.end - frame.start);
		const width = Math.max(Math.floor(plot.x(frame.end)) - x, 1), gap = Number(width > 4);

		plot.box(frame.bound, x, top, width - gap, base - top);
		if (frame.gpuBusy != null)
			plot.box("text", x, y(frame.gpuBusy) - 1, width - gap, 1.5);
	}
	for (const place of markers(plot, stream)) {
		context.fillStyle = plot.colour("slow");
		context.strokeStyle = plot.colour("panel");
		context.beginPath();
		context.arc(place.x, place.y, MARKER_RADIUS, 0, 2 * Math.PI);
		context.fill();
		context.stroke();
		plot.text("panel", String(place.frame.rank), place.x, place.y + 0.5, "center");
	}
	plot.axis();
	return plot;
}

/**
 * @param {Plot} plot
 * @param {Stream} stream
 * @param {MouseEvent} event
 */
function chartFrameAt(plot, stream, { offsetX, offsetY }) {
	return markers(plot, stream).find(({ x, y }) => Math.hypot(x - offsetX, y - offsetY) <= MARKER_RADIUS)?.frame ||
		spanAt(stream.frames, plot.time(offsetX), 2 * plot.nsPerPixel);
}

/** @param {Stream} stream */
function chartNote(stream) {
	const { limit } = chartScale(stream), { marks, frame_ms, estimated } = stream.figures;

	return [
		estimated && "The recording has no frame marks: these are estimated from the ends of jobs.",
		stream.group > 1 && `Aggregated: of each ${stream.group} frames the page keeps the slowest. ` +
			`The figures cover all ${fixed(marks - 1, 0)}.`,
		stream.frames.length > 1000 && "Where frames share a pixel, the chart shows the slowest.",
		(frame_ms.max || 0) * 1e6 > limit && `Bars are cut at ${duration(limit)}.`,
	].filter(Boolean).join(" ");
}

/**
 * @param {Stream} stream
 * @param {Frame} frame
 */
function jobsTable(stream, frame) {
	const owned = ownedRuns(stream, frame);
	const listed = runs.filter((run) => overlaps(run, frame) || owned?.has(run));

	return table(listed, [
		["Process", (run) => withSwatch("process-" + run.task.colour, processName(run.task)), "text"],
		["Engine", (run) => engineName(run.engine), "text"],
		["Job", (run) => String(run.seqno)],
		["Start in frame, ms", (run) => milliseconds(run.start - frame.start, 3)],
		["Ran, ms", (run) => milliseconds(run.end - run.start, 3)],
		["Waited, ms", (run) => milliseconds(runWait(run), 3)],
		["Belongs to", (run) => !owned ? "" : owned.has(run) ? "this frame" :
			run.task.tgid === stream.figures.tgid ? "another frame" : "another process", "text"],
		["Notes", runNotes, "text"],
	]);
}

/**
 * @param {Stream} stream
 * @param {Frame} frame
 */
function framePanel(stream, frame) {
	const work = stream.figures.slowest[frame.rank - 1]?.work || [];
	const merged = blocks.reduce((sum, block) => sum + (overlaps(block, frame) ? block.runs : 0), 0);

	return [
		element("h2", `Frame ${frame.index} of ${stream.name}: ${frameVerdict(frame)}`),
		element("dl",
			card("Frame time", milliseconds(frame.end - frame.start), "ms"),
			card("GPU busy", milliseconds(frame.gpuBusy), "ms"),
			card("Its jobs", fixed(frame.jobs, 0)),
			card("Began at", fixed(frame.start / 1e9, 6), "s"),
			...(stream === streams[0] && report.series || []).map(({ name, unit, per_frame }) =>
				card(name, significant(per_frame?.[frame.index]), unit || ""))),
		...!work.length ? [] : [element("h3", "What ran meanwhile"), table(work, [
			["Process", processName, "text"],
			["Engine", (item) => item.engine, "text"],
			["Runs", (item) => fixed(item.runs, 0)],
			["Busy, ms", (item) => milliseconds(item.busy_ns, 3)],
			["Of the frame", (item) => share(item.busy_ns, frame.end - frame.start)],
		])],
		element("h3", "Jobs"),
		element("div.jobs", jobsTable(stream, frame)),
		element("p.note", merged ? `Aggregated: up to ${counted(merged, "more run")} here were merged and ` +
			`are not listed. For a page with each of them, give --from ${traceTime(frame.start)} ` +
			`--to ${traceTime(frame.end)}.` : ""),
	];
}
