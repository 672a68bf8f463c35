// SPDX-License-Identifier: GPL-2.0
// Joins the parts, and holds what the reader has chosen.
/// <reference path="figures.js" />
/// <reference path="frames.js" />

const MAX_STREAM_LANES = 4;
const FIRST_COUNTER_LANES = 4;

const framed = streams.filter((stream) => stream.frames.length);
const alwaysShown = framed.filter((stream) => !stream.figures.estimated).slice(0, MAX_STREAM_LANES);
const fixedLanes = [...engineLanes(), ...packed.clocks.map(clockLane), ...(report.series || []).map(seriesLane)];
const shownCounters = new Set((report.counters?.values || []).filter((counter) => counter.total).slice(0, FIRST_COUNTER_LANES));
const timeline = new Timeline(byId("timeline"), { moved: redrawSoon, picked: pickFrame });

/** @type {Stream | undefined} */
let chosen = framed[0];
/** @type {Plot | undefined} */
let chart;
let redrawPending = false;

function redraw() {
	const { start, end } = timeline.range;

	redrawPending = false;
	timeline.draw();
	chart = chosen && drawFrameChart(chosen, timeline.range);
	byId("range").textContent = `${duration(end - start)} from ${fixed(start / 1e9, 6, " s")}`;
}

function redrawSoon() {
	if (!redrawPending)
		requestAnimationFrame(redraw);
	redrawPending = true;
}

function arrangeLanes() {
	timeline.lanes = [
		...framed.filter((stream) => alwaysShown.includes(stream) || stream === chosen).map(streamLane),
		...fixedLanes,
		...Array.from(shownCounters, seriesLane),
	];
	redraw();
}

/**
 * @param {Stream} stream
 * @param {Frame} frame
 */
function pickFrame(stream, frame) {
	timeline.highlight = frame;
	byId("frame").replaceChildren(...framePanel(stream, frame));
	byId("frame").hidden = false;
	byId("slowest").querySelectorAll("button").forEach((button, i) =>
		button.setAttribute("aria-pressed", String(chosen?.slowest[i] === frame)));
	redrawSoon();
}

/**
 * @param {Stream} stream
 * @param {Frame} frame
 */
function goToFrame(stream, frame) {
	const length = frame.end - frame.start;

	pickFrame(stream, frame);
	timeline.show(frame.start - length, 3 * length);
	byId("frame").querySelector("dl")?.scrollIntoView({ block: "nearest" });
}

/** @param {Stream} stream */
function chooseStream(stream) {
	const counts = stream.figures.verdict.frames;

	chosen = stream;
	byId("bounds").replaceChildren(
		...BOUNDS.filter((bound) => counts[bound]).map((bound) => element("li", withSwatch(bound,
			`${bound === "unknown" ? "no verdict" : BOUND_NAMES[bound] + "-bound"}: ${fixed(counts[bound], 0)}`))),
		element("li", withSwatch("text", "GPU busy", "i.swatch.line")));
	byId("slowest").replaceChildren(element("span.note", "Slowest frames"), ...stream.slowest.map((frame) => {
		const button = element("button", element("b", String(frame.rank)), `${milliseconds(frame.end - frame.start)} ms`);

		button.onclick = () => goToFrame(stream, frame);
		return button;
	}));
	byId("frames-note").textContent = chartNote(stream);
}

function setUpFrames() {
	const select = /** @type {HTMLSelectElement} */ (byId("stream")), canvas = byId("frames");
	const frameUnder = (/** @type {MouseEvent} */ event) => chart && chosen && chartFrameAt(chart, chosen, event);

	byId("frames-section").hidden = !chosen;
	select.append(...framed.map((stream) => element("option", stream.name)));
	select.onchange = () => {
		chooseStream(framed[select.selectedIndex]);
		arrangeLanes();
	};
	canvas.onpointermove = (event) => {
		const frame = frameUnder(event);

		showTooltip(event, frame ? describeFrame(frame) : []);
	};
	canvas.onpointerleave = (event) => showTooltip(event, []);
	canvas.onclick = (event) => {
		const frame = frameUnder(event);

		if (chosen && frame)
			goToFrame(chosen, frame);
	};
	if (chosen)
		chooseStream(chosen);
}

function aggregationNote() {
	const merged = blocks.reduce((sum, block) => sum + block.runs, 0);

	return [
		merged && `Aggregated: ${fixed(merged, 0)} of ${counted(merged + runs.length, "run")} are merged into ` +
			`bins of ${duration(packed.bin_ns)}, where a lane has a dotted underline. Longer runs, and the slowest ` +
			"frames, stay exact. The figures cover every run.",
		packed.clocks.some((clock) => clock.bin_ns) && "The clock is averaged over bins.",
		framed.length > Math.max(alwaysShown.length, 1) && "Choose a stream above to see its lane.",
		report.streams.length > streams.length && `Only the first ${streams.length} streams have their frames here.`,
		report.shortened_to && `To keep the page small, lists are cut, and series averaged, to ${report.shortened_to} entries.`,
	].filter(Boolean).join(" ");
}

function setUpTimeline() {
	const used = new Set([...tasks.map((task) => task.colour), ...blocks.map((block) => block.colour)]);

	byId("colours").append(...Array.from(used).sort().map((colour) =>
		element("li", withSwatch("process-" + colour, colourName(colour)))));
	byId("aggregation").textContent = aggregationNote();
	byId("zoom-in").onclick = () => timeline.zoom(0.5);
	byId("zoom-out").onclick = () => timeline.zoom(2);
	byId("zoom-all").onclick = () => timeline.show(0, packed.window_ns);

	// A short run in a long recording would be a sliver.
	const { first_ns = 0, last_ns = Infinity } = chosen?.figures || {}, length = last_ns - first_ns;

	if (length < packed.window_ns / 4)
		timeline.show(first_ns - report.window.start_ns - length / 4, 1.5 * length);
}

/** @param {Series} counter */
function counterSwitch(counter) {
	const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: shownCounters.has(counter) });

	box.onchange = () => {
		shownCounters[box.checked ? "add" : "delete"](counter);
		arrangeLanes();
	};
	return element("label", box, " " + counter.name);
}

showHeader();
byId("tables").append(...figureSections(counterSwitch));
byId("save").setAttribute("href", URL.createObjectURL(new Blob([byId("report").textContent || ""])));
setUpFrames();
setUpTimeline();
arrangeLanes();
new ResizeObserver(redrawSoon).observe(byId("tables"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redrawSoon);
addEventListener("beforeprint", redraw);
