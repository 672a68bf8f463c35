// SPDX-License-Identifier: GPL-2.0
// Usage: node drive.js NAME...
// Use each NAME.html as a reader would, beside NAME.json, and print TAP. Leaves NAME.png.
"use strict";
const fs = require("fs");
const { inspect, isDeepStrictEqual } = require("util");
const { Browser } = require("./browser");

const browser = new Browser();
let page = "";

/** @type {(what: string, got: unknown, want?: unknown) => void} */
function expect(what, got, want = true) {
	const ok = isDeepStrictEqual(got, want);

	console.log(`${ok ? "ok" : "not ok"} - ${page}: ${what}`);
	if (!ok) {
		console.log(`got:  ${inspect(got)}\nwant: ${inspect(want)}`.replace(/^/gm, "# "));
		process.exitCode = 1;
	}
}

/** @type {(selector: string) => Promise<string[]>} */
const texts = (selector) =>
	browser.value(`Array.from(document.querySelectorAll(${JSON.stringify(selector)}), (node) => node.textContent)`);

/** @type {(selector: string, title: string) => Promise<string[]>} */
async function column(selector, title) {
	const index = (await texts(`${selector} th`)).indexOf(title);

	return texts(`${selector} td:nth-child(${index + 1})`);
}

/** @type {(text: string) => string} */
const digits = (text) => text.replace(/[^\d.]/g, "");

/** @type {(label: string, list?: string) => Promise<string>} */
const card = async (label, list = "#headline") =>
	digits((await texts(list + " dd"))[(await texts(list + " dt")).findIndex((text) => text.startsWith(label))]);

const range = () => browser.value("timeline.range");
const picture = () => browser.value("timeline.canvas.toDataURL()");
const press = async (/** @type {string} */ selector) => browser.click(await browser.point(selector));

/** @param {any} json */
async function figures(json) {
	const engines = json.devices.flatMap((device) => device.engines).sort((a, b) => a.name.localeCompare(b.name));
	const [main] = json.streams;

	expect("the page holds what --json prints", await browser.value("JSON.stringify(report)"), JSON.stringify(json));
	expect("the verdict", (await texts("h1"))[0].toLowerCase(), json.verdict.summary.toLowerCase());
	expect("FPS, 1% low and the slowest frame",
		[await card("Frame rate"), await card("1% low"), await card("Slowest frame")],
		[main.fps.toFixed(1), main.low_1pct_fps.toFixed(1), main.frame_ms.max.toFixed(2)]);
	expect("each engine's busy share", (await column(".engines", "Busy")).map(digits),
		engines.map((engine) => engine.busy_pct.toFixed(1)));
	expect("each engine's jobs", (await column(".engines", "Jobs")).map(digits), engines.map((engine) => String(engine.jobs)));
	expect("each process's time", (await column(".processes", "GPU time, ms")).map(digits),
		json.processes.map((process) => (process.busy_ns / 1e6).toFixed(2)));
	expect("the warnings", await texts("#warnings li"), json.warnings.map((warning) => warning.message));
	expect("the lanes hold all the busy time", await browser.value(
		"runs.reduce((sum, run) => sum + run.end - run.start, 0) + blocks.reduce((sum, block) => sum + block.busy, 0)"),
	engines.reduce((sum, engine) => sum + engine.busy_ns, 0));
}

async function zooming() {
	await press("#zoom-all");
	const whole = await range(), before = await picture(), at = await browser.point("#timeline", 700, 40);
	const timeAtPointer = () => browser.value("timeline.plot.time(700)");
	const pointed = await timeAtPointer();

	await browser.mouse("mouseWheel", { ...at, deltaX: 0, deltaY: -480 });
	await browser.value("new Promise(function poll(done) { timeline.range.start ? done() : setTimeout(poll, 10, done) })");
	const zoomed = await range();

	expect("the wheel zooms in", Math.round(whole.end / (zoomed.end - zoomed.start)), 4);
	expect("about the pointer", Math.abs(await timeAtPointer() - pointed) < whole.end / 500);
	expect("and the picture changes", await picture() !== before);
	await browser.click(at, { x: at.x + 100, y: at.y });
	expect("dragging moves it", (await range()).start < zoomed.start);
	await browser.send("Input.dispatchKeyEvent", { type: "keyDown", key: "+" });
	await press("#zoom-in");
	expect("a key and a button zoom further", Math.round(whole.end / await browser.value("timeline.length")), 16);
	await press("#zoom-all");
	expect("All shows everything again", await range(), whole);
}

/** @param {any} json */
async function clicking(json) {
	const [slowest, second] = json.streams[0].slowest;
	const marker = await browser.value("markers(chart, chosen)[0]");

	await browser.click(await browser.point("#frames", marker.x, marker.y));
	expect("a click on the slowest frame's mark opens it", (await texts("#frame h2"))[0].split(" ")[1], String(slowest.frame));
	expect("with its time", await card("Frame time", "#frame"), slowest.frame_ms.toFixed(2));
	expect("and the timeline goes there", (await range()).start <= slowest.start_ns - json.window.start_ns &&
		await browser.value("timeline.length") <= 3 * (slowest.end_ns - slowest.start_ns));
	const listed = await column("#frame .jobs", "Process");

	expect("every process that ran in it is listed", slowest.work.filter((work) =>
		work.tgid > 0 && !listed.some((name) => name.endsWith(`(${work.tgid})`))), []);
	if (!json.streams[0].display)
		expect("and so are its own jobs",
			(await column("#frame .jobs", "Belongs to")).filter((text) => text === "this frame").length, slowest.jobs);
	await browser.screenshot(page + ".png");

	await press("#slowest button:nth-of-type(2)");
	expect("a button opens the second slowest", (await texts("#frame h2"))[0].split(" ")[1], String(second.frame));
}

/** What only the made-up recordings have. @type {Record<string, (json: any) => Promise<void>>} */
const particular = {
	async small(json) {
		const names = ["=1+1", "</script><b>", 'a,"b', "\\x1b[2J\\x1b]0;x\\x07", "<!--@LANES@\ufffd"];
		const shown = await column(".processes", "Process");

		names.forEach((name, i) => expect(`${name} stays text`, shown.includes(`${name} (${200 + i})`)));
		expect("and makes no element", await browser.value("[document.scripts.length, document.querySelectorAll('b:not(#slowest b)').length]"), [3, 0]);
		expect("a lane for the stream, each engine, the clock and the series",
			(await browser.value("timeline.lanes.map((lane) => lane.title)")).slice(1), ["copy", "gfx", "vcs", "clock", "load"]);
		expect("nothing is said to be aggregated", await texts("#aggregation"), [""]);
		const cells = (await texts(".matrix span")).map(digits);

		expect("the matrix has each pair twice", json.devices[0].pairs.every((pair) =>
			cells.filter((cell) => Math.abs(cell - pair.window_pct) < 0.051).length >= 2));

		await press("#slowest button");
		const lane = await browser.value("timeline.lanes.findIndex((lane) => lane.title === 'gfx')");
		const y = await browser.value(`timeline.lanes.slice(0, ${lane}).reduce((y, lane) => y + lane.height + LANE_GAP, 4)`);
		const x = Math.round(await browser.value("timeline.plot.x(215e6)"));

		await browser.mouse("mouseMoved", await browser.point("#timeline", x, y));
		expect("pointing at a job names its process", (await texts("#tooltip"))[0].split("\n")[0], "hog (300)");
		expect("which has that process's colour", await browser.value(
			`"#" + Array.from(timeline.plot.context.getImageData(${x}, ${y}, 1, 1).data.slice(0, 3), (byte) => byte.toString(16).padStart(2, 0)).join("")`),
		await browser.value(`timeline.plot.colour("process-${json.processes.findIndex((process) => process.tgid === 300)}")`));
		await browser.click(await browser.point("#timeline", await browser.value("timeline.plot.x(235e6)"), 10));
		expect("a click in the stream's lane opens that frame", (await texts("#frame h2"))[0].split(" ")[1], "21");
		await browser.open(page + ".html", 390, 800);
		expect("it fits a phone", await browser.value("document.documentElement.scrollWidth <= innerWidth"));
	},

	async million() {
		expect("it says where it aggregates", /^Aggregated: [\d,]+ of 1,\d{3},\d{3} runs/.test((await texts("#aggregation"))[0]));
		await browser.open(page + ".html");
		const loaded = await browser.cpuMs();

		for (let i = 0; i < 10; i++)
			await browser.value("redraw()");
		console.log(`# ${((await browser.cpuMs() - loaded) / 10).toFixed(0)} ms of CPU time to draw all of it`);
	},
};

async function main() {
	for (page of process.argv.slice(2)) {
		const json = JSON.parse(fs.readFileSync(page + ".json", "utf8"));

		await browser.open(page + ".html");
		if (json.streams[0]?.slowest.length > 1 && !json.scope) {
			await figures(json);
			await zooming();
			await clicking(json);
		} else {
			expect("the verdict", (await texts("h1"))[0].toLowerCase(), json.verdict.summary.toLowerCase());
			await browser.screenshot(page + ".png");
		}
		await particular[page]?.(json);
		expect("no console error, and no request", browser.complaints.splice(0), []);
	}
}

main().catch((error) => expect("the test ran to its end", error.stack, "")).finally(() => browser.close());
