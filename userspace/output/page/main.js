// SPDX-License-Identifier: GPL-2.0
// Joins the parts, and holds what the reader has chosen.
/// <reference path="controls.js" />
/// <reference path="panel.js" />

const MAX_OTHER_STREAMS = 3;
const MAX_REGION_THREADS = 8;
const FIRST_COUNTER_LANES = 4;

const framed = streams.filter((stream) => stream.frames.length);
const charts = new Map(framed.map((stream) => [stream, chartLane(stream)]));
const strips = framed.filter((stream) => !stream.estimated).map(stripLane);
/** The main program's threads come first, and then those with the most regions. */
const threads = Array.from(grouped(regions, (region) => region.place).values())
	.sort((a, b) => Number(b[0].tgid === framed[0]?.tgid) - Number(a[0].tgid === framed[0]?.tgid) || b.length - a.length)
	.map((own) => placeLane(own[0].place, own));
const engines = engineLanes(), display = displayLane(), missing = gapLane();
const levels = [...packed.clocks.map(clockLane), ...packed.series.map(seriesLane)];
const counters = packed.counters.map(seriesLane);
const ticked = new Set(counters.filter((lane) => lane.items.some(({ value }) => value)).slice(0, FIRST_COUNTER_LANES));

byId("viewer").hidden = false;
const timeline = new Timeline(byId("timeline"), redrawSoon);

/** @type {Stream | undefined} */
let chosen = framed[0];
let redrawPending = false;

function redraw() {
	redrawPending = false;
	timeline.draw();
	byId("range").textContent = `${duration(timeline.length)} from ${fixed(timeline.range.start / 1e9, 6)} s`;
}

function redrawSoon() {
	hideTooltip();
	if (!redrawPending)
		requestAnimationFrame(redraw);
	redrawPending = true;
}

/** The lanes that a path crosses stand together, under the chart. */
function arrangeLanes() {
	const places = new Set(timeline.steps.map(placeOf)), chart = chosen && charts.get(chosen);
	const onPath = Array.from(places).filter((place) => typeof place === "string" && place !== "display")
		.map((place) => threads.find((lane) => lane.place === place) || placeLane(String(place)));
	const marked = threads.slice(0, MAX_REGION_THREADS).filter((lane) => !onPath.includes(lane));
	const hardware = [...engines, ...refreshes.length || places.has("display") ? [display] : []];
	const crossed = (/** @type {Lane} */ lane) => places.has(lane.place ?? NaN);

	timeline.lanes = [
		...gaps.length ? [missing] : [],
		...chart ? [chart] : [],
		...onPath,
		...hardware.filter(crossed),
		...hardware.filter((lane) => !crossed(lane)),
		...marked,
		...strips.filter((lane) => lane.stream !== chosen).slice(0, MAX_OTHER_STREAMS),
		...levels,
		...ticked,
	];
}

/**
 * Scrolls as little as shows these rows above the details. If they cannot all fit, the first wins.
 * @param {Row[]} rows
 */
function reveal(rows) {
	const { top } = timeline.canvas.getBoundingClientRect();
	const above = top + Math.min(...rows.map((row) => row.top)) - AXIS_HEIGHT;
	const below = top + Math.max(...rows.map((row) => row.bottom)) + AXIS_HEIGHT + byId("details").offsetHeight + 16 - innerHeight;

	if (rows.length)
		scrollBy(0, Math.min(above, Math.max(below, 0)));
}

/** @param {Frame} [frame] of the chosen stream */
function chooseFrame(frame) {
	timeline.frame = frame;
	timeline.steps = frame ? stepsOf(frame) : [];
	byId("frame").replaceChildren(...chosen && frame ? framePanel(chosen, frame, goToRun) : []);
	byId("frame").hidden = !frame;
	arrangeLanes();
}

/** @param {Stream} stream */
function chooseStream(stream) {
	const onPaths = (/** @type {number} */ cause) => stream.paths.some((path) => path[2][cause]);

	chosen = stream;
	/** @type {HTMLSelectElement} */ (byId("stream")).selectedIndex = framed.indexOf(stream);
	byId("late-buttons").hidden = !stream.frames.some((frame) => frame.late);
	byId("causes").replaceChildren(...[
		...causes.filter((cause, i) => onPaths(i) || stream.frames.some((frame) => frame.cause === cause))
			.map((cause) => withSwatch(cause.colour, cause.words)),
		...byId("late-buttons").hidden ? [] : [withSwatch("bad", "late", "i.swatch.mark")],
		...stream.frames[0].gpuBusy == null ? [] : [withSwatch("text", "GPU busy", "i.swatch.line")],
	].map((entry) => element("li", entry)));
}

/**
 * Brings @span into the range, large enough to read a path in if it is a frame.
 * @type {(span: Span, isFrame: boolean) => void}
 */
function bringIntoRange(span, isFrame) {
	const length = lengthOf(span), { range } = timeline;

	if (isFrame && (length < timeline.length / 4 || length > timeline.length))
		timeline.show(span.start - length / 4, 1.5 * length);
	else if (isFrame ? span.start < range.start || span.end > range.end : !timeline.plot.shows(span))
		timeline.show(span.start + Math.min(length - timeline.length, 0) / 2, timeline.length);
}

/**
 * Shows what @target is, in sight. With none, nothing stays chosen.
 * @param {Target} [target]
 */
function select(target) {
	const stream = target?.lane.stream, frame = stream && /** @type {Frame} */ (target?.item);

	if (stream && frame) {
		chooseStream(stream);
		target = { lane: /** @type {Lane} */ (charts.get(stream)), item: frame };
	}
	if (frame || !target)
		chooseFrame(frame);
	timeline.selected = target;
	byId("details").replaceChildren(...target ? describe(target).map((line) => element("p", line)) : [],
		...frame?.path ? [sharesBar(frame)] : []);
	if (target)
		bringIntoRange(target.item, !!frame);
	hideTooltip();
	redraw();
	reveal(timeline.rows.filter((row) => row.lane === target?.lane || frame && row.steps.length));
}

/** @type {(stream: Stream, frame: Frame) => void} */
function goToFrame(stream, frame) {
	timeline.canvas.focus({ preventScroll: true });
	select({ lane: /** @type {Lane} */ (charts.get(stream)), item: frame });
}

/** @param {Run} run */
function goToRun(run) {
	timeline.canvas.focus({ preventScroll: true });
	select({ lane: /** @type {Lane} */ (engines.find((lane) => lane.place === run.engine)), item: run });
}

/** @param {number} direction */
function goToLate(direction) {
	const late = chosen?.frames.filter((frame) => frame.late) || [], from = timeline.frame?.index;
	const inOrder = direction < 0 ? late.reverse() : late;
	const frame = inOrder.find(({ index }) => from !== undefined && direction * (index - from) > 0) || inOrder[0];

	if (chosen && frame)
		goToFrame(chosen, frame);
}

function setUpFrames() {
	const menu = /** @type {HTMLSelectElement} */ (byId("stream"));

	menu.hidden = framed.length < 2;
	menu.append(...framed.map((stream) => element("option", stream.name)));
	menu.onchange = () => {
		chooseStream(framed[menu.selectedIndex]);
		select();
	};
	byId("late-buttons").hidden = true;
	byId("late-before").onclick = () => goToLate(-1);
	byId("late-after").onclick = () => goToLate(1);
	for (const node of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-frame]"))) {
		const stream = streams[Number(node.dataset.stream)];
		const frame = stream?.frames.find(({ index }) => index === Number(node.dataset.frame));

		if (frame)
			makeLink(node, () => goToFrame(stream, frame));
	}
	if (!chosen)
		return;
	chooseStream(chosen);

	// A short run in a long recording would be a sliver.
	const { start } = chosen.frames[0], length = chosen.frames[chosen.frames.length - 1].end - start;

	if (length < packed.window_ns / 4)
		timeline.show(start - length / 4, 1.5 * length);
}

/** @param {Lane} lane */
function counterSwitch(lane) {
	const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: ticked.has(lane) });

	box.onchange = () => {
		ticked[box.checked ? "add" : "delete"](lane);
		if (timeline.selected?.lane === lane)
			select();
		// The lanes on the path are left as they are, since one of them may be chosen.
		timeline.lanes = [...timeline.lanes.filter((each) => !counters.includes(each)), ...ticked];
		redraw();
		reveal(timeline.rows.filter((row) => row.lane === lane));
	};
	return element("label", box, " " + lane.title);
}

function aggregationNote() {
	const merged = blocks.reduce((sum, block) => sum + block.runs, 0);

	return joined([
		merged && `Aggregated: ${significant(merged)} of ${counted(merged + runs.length, "run")} are merged into bins of ` +
			`${duration(packed.bin_ns)}, where a lane has a dotted underline. The figures cover every run.`,
		packed.frame_group > 1 && `Of each ${packed.frame_group} frames the page keeps the worst.`,
		packed.shortest_region_ns && `Regions under ${duration(packed.shortest_region_ns)} are not drawn.`,
		packed.shortest_stall_ns && `Stalls under ${duration(packed.shortest_stall_ns)} are not drawn.`,
		threads.length > MAX_REGION_THREADS && `Only ${MAX_REGION_THREADS} threads, and those on a path, show their regions.`,
		!packed.refreshes && "The display's refreshes are too many to draw.",
		packed.clocks.some((clock) => clock.bin_ns) && "The clock is averaged over bins.",
		packed.level_group > 1 && `Series are averaged over ${duration(packed.level_ns)}.`,
		strips.length > MAX_OTHER_STREAMS + 1 && "Choose a stream above to see its frames.",
		packed.more_streams && `Only the first ${streams.length} streams have their frames here.`,
		report.shortened_to && `The lists in the saved JSON are cut to ${report.shortened_to} entries.`,
	], " ");
}

function saveLink() {
	const name = (report.recording || "gpuprof").split(", ")[0].replace(/^.*\/|\.[^./]*$/g, "");

	return Object.assign(document.createElement("a"), {
		id: "save", textContent: "Save the figures as JSON", download: name + ".json",
		href: URL.createObjectURL(new Blob([byId("report").textContent || ""], { type: "application/json" })),
	});
}

function setUpTimeline() {
	const used = new Set([...tasks.map((task) => task.colour), ...blocks.map((block) => block.colour)]);

	byId("colours").append(...Array.from(used).sort().map((colour) =>
		element("li", withSwatch(PROCESS_COLOURS[colour], packed.colours[colour]))),
	...stalls.length ? [element("li", withSwatch("stalled", "stalled, waiting for another engine"))] : []);
	byId("counters").append(...counters.map(counterSwitch));
	byId("aggregation").textContent = aggregationNote();
	byId("zoom-in").onclick = () => timeline.zoom(0.5);
	byId("zoom-out").onclick = () => timeline.zoom(2);
	byId("zoom-all").onclick = () => timeline.show(0, packed.window_ns);
	new Controls(timeline, { select, late: goToLate });
}

document.querySelector("footer")?.append(" ", saveLink());
setUpFrames();
setUpTimeline();
arrangeLanes();
redraw();
new ResizeObserver(() => timeline.canvas.clientWidth !== timeline.plot.width && redrawSoon()).observe(timeline.canvas);
// Paper is always light, and as wide as it is.
for (const query of ["(prefers-color-scheme: dark)", "print"])
	matchMedia(query).addEventListener("change", redraw);
