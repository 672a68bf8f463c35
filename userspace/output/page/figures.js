// SPDX-License-Identifier: GPL-2.0
// The verdict, the headline and the tables: the report's own figures, only formatted.
/// <reference path="model.js" />

const MAX_MATRIX_ENGINES = 16;

/** @type {(estimated: boolean, text: string) => string} */
const marked = (estimated, text) => estimated && text !== UNKNOWN ? "~" + text : text;

/** @param {StreamFigures} stream */
const usesEstimate = (stream) => stream.engines.some(({ dev, name }) => engineFigures(dev, name)?.estimated);

/** @param {Figure} khz */
const megahertz = (khz) => fixed(khz == null ? khz : khz / 1000, 0);

/** @param {StreamFigures} main */
function streamCards(main) {
	const shown = report.streams.find((stream) => stream.display && stream.fps != null);

	return [
		card(main.estimated ? "Frame rate, estimated" : "Frame rate", marked(main.estimated, fixed(main.fps, 1)), "FPS"),
		shown && shown !== main && !main.display ? card("On the display", fixed(shown.fps, 1), "FPS") : "",
		card("1% low", marked(main.estimated, fixed(main.low_1pct_fps, 1)), "FPS"),
		card("Median frame", marked(main.estimated, fixed(main.frame_ms.p50, 2)), "ms"),
		card("Slowest frame", marked(main.estimated, fixed(main.frame_ms.max, 2)), "ms"),
		card("GPU time per frame", marked(usesEstimate(main), fixed(main.gpu_busy_ms.mean, 2)), "ms"),
	];
}

/** @param {DeviceFigures} device */
function deviceCards(device) {
	const name = report.devices.length > 1 ? device.name : "GPU";

	return [
		card(`${name} busy`, marked(device.estimated, fixed(device.busy_pct, 1)), "%"),
		device.clock ? card(`${name} clock, mean`, megahertz(device.clock.mean_khz), "MHz") : "",
		device.pmu_mean_khz != null ? card("By the PMU", megahertz(device.pmu_mean_khz), "MHz") : "",
	];
}

function showHeader() {
	const { verdict, devices } = report, [main] = streams;
	const subject = main ? main.name : report.processes[0] ? processName(report.processes[0]) : "GPU work";

	document.title = "gpuprof: " + subject;
	byId("subject").textContent = printable([subject, devices.map((device) => device.name).join(", "),
		`${duration(packed.window_ns)} from ${traceTime(0)} s`,
		report.scope || "all processes"].filter(Boolean).join(" \u00b7 "));
	byId("verdict").textContent = printable(verdict.summary.replace(/^./, (letter) => letter.toUpperCase()));
	byId("evidence").textContent = printable(verdict.evidence || "");
	document.body.style.setProperty("--bound", `var(--${verdict.bound || "unknown"})`);
	byId("headline").append(...main ? streamCards(main.figures) : [], ...devices.slice(0, 2).flatMap(deviceCards),
		card("Jobs", fixed(devices.reduce((sum, device) => sum + device.jobs, 0), 0)));
	byId("warnings").append(...report.warnings.map((warning) => element("li", warning.message)));
}

/** @type {(id: string, title: string, ...content: Content[]) => HTMLElement} */
const section = (id, title, ...content) => element("section." + id, element("h2", title), ...content);

/** @param {EngineFigures} engine */
function busyMeter({ busy_pct, estimated }) {
	const meter = Object.assign(document.createElement("meter"), { max: 100, value: busy_pct || 0 });

	return element("span", marked(estimated, fixed(busy_pct, 1, "%")), meter);
}

function enginesSection() {
	const rows = report.devices.flatMap((device) => device.engines.map((engine) => ({ ...engine, dev: device.name })))
		.sort(byEngineName);

	return section("engines", "Engines", table(rows, [
		["Device", (row) => report.devices.length > 1 ? row.dev : "", "text"],
		["Engine", (row) => row.name + (row.width > 1 ? ` \u00d7${row.width}` : ""), "text"],
		["Role", (row) => row.role || "", "text"],
		["Busy", busyMeter],
		["By the PMU", (row) => fixed(row.pmu_busy_pct, 1, "%")],
		["On semaphores", (row) => fixed(row.pmu_sema_pct, 1, "%")],
		["Busy, ms", (row) => marked(row.estimated, milliseconds(row.busy_ns))],
		["Jobs", (row) => fixed(row.jobs, 0)],
		["Mean run, ms", (row) => fixed(row.run_ms.mean, 3)],
		["Longest, ms", (row) => fixed(row.run_ms.max, 3)],
		["Mean wait, ms", (row) => fixed(row.wait_ms.mean, 3)],
		["Preempted", (row) => row.preemptions ? fixed(row.preemptions, 0) : ""],
		["Failed", (row) => row.errors ? fixed(row.errors, 0) : ""],
	]));
}

function processesSection() {
	return section("processes", "Processes", table(report.processes.map((process, i) => ({ ...process, i })), [
		["Process", (row) => withSwatch("process-" + Math.min(row.i, OWN_COLOURS), processName(row)), "text"],
		["GPU time, ms", (row) => marked(row.estimated, milliseconds(row.busy_ns))],
		["Jobs", (row) => fixed(row.jobs, 0)],
		["Mean wait, ms", (row) => fixed(row.wait_ms.mean, 3)],
		["Engines", (row) => row.engines.map((engine) => engine.name).join(", "), "text"],
	]));
}

function streamsSection() {
	return section("streams", "Streams", table(streams.map(({ figures, name }) => ({ ...figures, name })), [
		["Stream", (row) => row.name, "text"],
		["Frames", (row) => fixed(row.marks - 1, 0)],
		["FPS", (row) => marked(row.estimated, fixed(row.fps, 2))],
		["1% low", (row) => marked(row.estimated, fixed(row.low_1pct_fps, 2))],
		["p50, ms", (row) => fixed(row.frame_ms.p50, 2)],
		["p99, ms", (row) => fixed(row.frame_ms.p99, 2)],
		["GPU, ms", (row) => fixed(row.gpu_busy_ms.mean, 2)],
		["Latency, ms", (row) => fixed(row.latency_ms.mean, 2)],
		["Verdict", (row) => Object.assign(withSwatch(row.verdict.bound || "unknown", row.verdict.summary),
			{ title: printable(row.verdict.evidence || "") }), "text"],
	]));
}

/**
 * @param {DeviceFigures} device
 * @param {EngineFigures} row
 * @param {EngineFigures} column
 */
function matrixCell(device, row, column) {
	const pair = device.pairs.find(({ a, b }) => [a, b].includes(row.name) && [a, b].includes(column.name));
	const pct = row === column ? row.busy_pct : pair?.window_pct;
	const cell = element("td", element("span", fixed(pct, pct && pct < 1 ? 2 : 1, "%")));

	// The root keeps a small overlap visible.
	cell.style.background = `rgba(${row === column ? "128, 138, 155" : "58, 111, 208"}, ${0.6 * Math.sqrt((pct || 0) / 100)})`;
	if (pair && row !== column)
		cell.append(element("small", `${fixed(pair.union_pct, 1, "%")} of either's time`));
	return cell;
}

/** @param {DeviceFigures} device */
function concurrencySection(device) {
	const busiest = device.engines.slice().sort((a, b) => b.busy_ns - a.busy_ns).slice(0, MAX_MATRIX_ENGINES);
	const engines = device.engines.filter((engine) => busiest.includes(engine)).sort(byEngineName);

	return section("concurrency", report.devices.length > 1 ? `Concurrency on ${device.name}` : "Concurrency",
		element("div.scroll", element("table.matrix",
			element("tr", element("th"), ...engines.map((engine) => element("th", engine.name))),
			...engines.map((row) => element("tr", element("th", row.name),
				...engines.map((column) => matrixCell(device, row, column)))))),
		element("p.note", "The share of the window with both busy; the diagonal has each engine's own."),
		element("p.note", engines.some((engine) => engine.width > 1) ?
			"In a pair, a class is busy while any of its engines is." : ""),
		element("p.note", engines.length < device.engines.length ? `Only the ${engines.length} busiest engines.` : ""),
		element("p.levels", "Engines busy at once: " + device.concurrency.map((level) =>
			`${level.engines} for ${fixed(level.window_pct, 1, "%")}`).join(", ")));
}

/** @param {Headroom} headroom */
function headroomSection({ dev, target_mhz, target_fps, active, engines }) {
	return section("headroom", report.devices.length > 1 ? `Headroom on ${dev}` : "Headroom", table([...engines, active], [
		["Engine", (row) => row.name, "text"],
		["Share of active cycles", (row) => fixed(row.active_share_pct, 1, "%")],
		[`Load at ${fixed(target_mhz, 0)} MHz`, (row) => marked(row.estimated, fixed(row.target_load_pct, 1, "%"))],
		[`Of the budget at ${significant(target_fps)} FPS`, (row) => marked(row.estimated, fixed(row.frame_budget_pct, 1, "%"))],
		["Lowest clock for it, MHz", (row) => fixed(row.min_mhz, 0)],
	]));
}

/** @param {Advice[]} advice */
function adviceSection(advice) {
	/** @type {Record<string, string>} */
	const colours = { good: "display", fair: "gpu", bad: "slow" };

	return section("advice", "Advice", table(advice, [
		["Rule", (row) => row.title, "text"],
		["Finding", (row) => withSwatch(colours[row.verdict] || "unknown", row.verdict), "text"],
		["Figure", (row) => row.value == null ? UNKNOWN :
			marked(row.estimated, `${significant(row.value)} ${row.unit || ""}`)],
		["Threshold", (row) => row.threshold || "", "text"],
		["", (row) => row.message, "prose"],
	]));
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Series[]} series
 * @param {(series: Series) => Content} label
 */
const seriesSection = (id, title, series, label) => section(id, title, table(series, [
	["Name", label, "text"],
	["Over the window", (row) => marked(row.estimated, significant(row.total))],
	["Per frame", (row) => marked(row.estimated, significant(row.frame_mean))],
	["Unit", (row) => row.unit || "", "text"],
	["Note", (row) => row.note || "", "prose"],
]));

/** @param {(counter: Series) => Content} counterSwitch */
function figureSections(counterSwitch) {
	const { advice, counters, devices, headroom, notes, processes, series } = report;

	return [
		advice?.length ? adviceSection(advice) : "",
		devices.some((device) => device.engines.length) ? enginesSection() : "",
		...devices.filter((device) => device.pairs.length).map(concurrencySection),
		processes.length ? processesSection() : "",
		streams.length ? streamsSection() : "",
		...(headroom || []).map(headroomSection),
		series?.length ? seriesSection("series", "Expressions", series, (row) => row.name) : "",
		counters?.values.length ? seriesSection("counters", "Counters: tick one to add its lane", counters.values, counterSwitch) : "",
		notes.length ? section("notes", "Notes", ...notes.map((note) => element("p", note))) : "",
	];
}
