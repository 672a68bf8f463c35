// SPDX-License-Identifier: GPL-2.0
// What a reader does with each made-up recording of cli/html.sh. Times are milliseconds.
"use strict";
const { DESKTOP, PHONE } = require("./browser");
const {
	browser, colour, column, drawnTexts, expect, inLane, inPath, inSight, laneInSight, lanePoint, laneTitles, open,
	pixel, press, pressAt, pressLane, text, value,
} = require("./reader");

const CHART = "frame times";
const rangeMs = () => value("[timeline.range.start, timeline.range.end].map((ns) => Math.round(ns / 1e6))");
const tooltip = () => value("byId('tooltip').hidden ? null : byId('tooltip').textContent");
const near = (a, b, slack) => Math.abs(a - b) <= slack;

async function hover(title, ms) {
	await browser.mouse("mouseMoved", await lanePoint(title, ms));
	return tooltip();
}

async function screenshots(name) {
	for (const scheme of ["dark", "light"]) {
		await browser.media("screen", scheme);
		await browser.screenshot(`${name}-${scheme}.png`);
	}
}

async function zoomWithMouse() {
	const at = await lanePoint("gfx", 600), timeAtPointer = () => value(`timeline.plot.time(${at.x} - timeline.canvas.offsetLeft)`);
	const [, whole] = await rangeMs(), pointed = await timeAtPointer();

	await browser.mouse("mouseMoved", at);
	await browser.mouse("mouseWheel", { ...at, deltaX: 0, deltaY: -480 });
	await value("new Promise(function poll(done) { timeline.range.start ? done() : setTimeout(poll, 10, done) })");
	const [start, end] = await rangeMs();

	expect("the wheel zooms in, about the pointer", [Math.round(whole / (end - start)), near(await timeAtPointer(), pointed, 2e6)], [4, true]);
	await browser.click(at, { x: at.x + 100, y: at.y });
	expect("dragging moves it, and chooses nothing", [(await rangeMs())[0] < start, await text("#details")], [true, ""]);
	await browser.type("+");
	await press("#zoom-in");
	expect("a key and a button zoom further", Math.round(whole * 1e6 / await value("timeline.length")), 16);
	await press("#zoom-all");
	expect("All shows everything again", await rangeMs(), [0, whole]);
}

async function zoomWithFingers() {
	const { x, y } = await lanePoint(CHART, 680), [, whole] = await rangeMs();

	await browser.touch([{ x: x - 30, y }, { x: x + 30, y }], [{ x: x - 120, y: y - 20 }, { x: x + 120, y: y - 20 }]);
	const [start, end] = await rangeMs();

	expect("a pinch zooms about the fingers", [Math.round(whole / (end - start)), near((start + end) / 2, 680, 10)], [4, true]);
	expect("and leaves the page's own scale", await value("visualViewport.scale"), 1);
	await browser.touch([{ x, y }], [{ x: x + 100, y }]);
	expect("a finger drags it, and chooses nothing", [(await rangeMs())[0] < start - 50, await text("#details")], [true, ""]);
}

async function causesInColour() {
	for (const [ms, cause] of [[230, "cpu"], [470, "thread"], [710, "gpu_other"], [950, "io"], [1110, "display"]])
		expect(`the frame at ${ms} ms has the colour of ${cause}`, await pixel(await inLane(CHART, ms, "bottom - 2")), await colour("cause-" + cause));
	expect("the rival's job lies under the frame that it delayed, on one axis",
		await pixel(await inLane("gfx", 710, "bottom - 2")), await colour("process-1"));
	expect("the legend tells the colours", await text("#causes"), /another thread.*storage.*the display.*late/);
}

async function paths() {
	await pressLane(CHART, 470);
	expect("pressing a frame tells why it was late", await text("#details"), /^Frame 20 took 60 ms, not 20: .*loader \(101\)/);
	const places = ["thread game (100)", "thread loader (101)", "gfx", "display"];

	expect("its threads, engine and display stand under the chart", (await laneTitles()).slice(1, 6), [CHART, ...places]);
	for (const [lane, ms, cause] of [[0, 442, "cpu"], [1, 465, "thread"], [2, 488, "gpu"], [3, 496, "display"]])
		expect(`the path is drawn in ${places[lane]}`, await pixel(await inPath(places[lane], ms)), await colour("cause-" + cause));
	expect("the sentence and the path are in sight",
		[await inSight("#details"), ...await Promise.all([CHART, ...places].map(laneInSight))], Array(6).fill(true));
	await screenshots("path-" + await value("innerWidth"));
	await pressAt(await browser.point("#timeline", ...await inPath(places[1], 465)));
	expect("a step tells its time", await text("#details"), /^On the path for 40 ms: another thread/);
	await pressLane("gfx", 488);
	expect("pressing a job tells its times", await text("#details"), "Job 20 of game (100)Ran 6 ms on gfx");
	expect("in sight", await inSight("#details"));

	await press("#late-after");
	expect("a button goes to the next late frame", await text("#details"), /^Frame 30 .* behind rival \(300\)/);
	expect("whose table has the rival's job", await column("#frame .others", "belongs to"), ["another process"]);
	await press("#frame .others tbody td");
	expect("a job's row shows it, in sight", [await text("#details p:first-child"), await laneInSight("gfx")], ["Job 0 of rival (300)", true]);
	await press(".late [data-frame='10']");
	expect("a sentence of the answer opens its frame", await text("#details"), /^Frame 10 .* in <b>physics\./);
	expect("in sight", [await inSight("#details"), await laneInSight(places[0])], [true, true]);
	await pressLane(places[0], 225);
	expect("a region is in its thread's lane", await text("#details"), "Region <b>physics40 ms in thread game (100)");
}

async function stallsAndGaps(json) {
	const gapMs = (json.gaps[0].start_ns - json.window.start_ns) / 1e6 + 1;

	await value("timeline.show(100e6, 20e6)");
	expect("stalled time is in the engine's lane", await hover("copy", 109), /^copy was stalled for 4 ms\n.*player \(400\).* for gfx/);
	expect("and looks unlike a run", await pixel(await inLane("copy", 109)) !== await pixel(await inLane("copy", 113)));
	expect("an estimated run has its ~", await hover("copy", 113), /Ran ~3 ms/);
	await press("#zoom-all");
	expect("a gap tells its reason", await hover("gaps", gapMs), /lost-events\n3 events went missing/);
	await value(`timeline.show(${gapMs - 2}e6, 4e6)`);
	expect("it is drawn in its lane", await pixel(await inLane("gaps", gapMs)), await colour("bad"));
	expect("and across the others", await pixel(await inLane("copy", gapMs)) !== await pixel(await inLane("copy", gapMs - 1.9)));
	await press("#zoom-all");
	expect("the frame that it touched is left out", await hover(CHART, gapMs), /^Frame 50 is left out/);
}

async function keyboard() {
	for (let i = 0; i < 20 && await value("document.activeElement.id") !== "timeline"; i++)
		await browser.type("Tab");
	await browser.type("n", "n", ".", ".", ",");
	expect("the keys reach late frames, and any other", await text("#details"), /^Frame 21 took 20 ms/);
	for (let i = 0; i < 5 && await value("timeline.selected.lane.title") !== "gfx"; i++)
		await browser.type("ArrowDown");
	await browser.type(".");
	expect("and each job", await text("#details"), /^Job 22 of game/);
	expect("which comes into the range", await value("timeline.plot.shows(timeline.selected.item)"));
	await browser.type("Escape");
	expect("Escape clears the choice", [await text("#details"), await value("byId('frame').hidden")], ["", true]);
	await value("document.querySelector(\".late [data-frame='40']\").focus()");
	await browser.type("Enter");
	expect("Enter opens a sentence's frame", await text("#details"), /^Frame 40 /);
}

async function nothingStale() {
	await pressLane(CHART, 30);
	expect("pointing at a job tells of it", await hover("gfx", 25), /^Job \d+ of game \(100\)/);
	await browser.type("-");
	expect("until the timeline moves", await tooltip(), null);
	await hover("gfx", 25);
	await value("scrollBy(0, -300)");
	await value("0");
	expect("or the page scrolls", await tooltip(), null);
	await value("(byId('stream').selectedIndex = 1, byId('stream').dispatchEvent(new Event('change')))");
	expect("another stream takes the old one's frame, path and sentence away",
		[await value("byId('frame').hidden"), await value("timeline.steps"), await text("#details")], [true, [], ""]);
	expect("and has its own chart", await value(`timeline.lanes[0].about`), /^engine:copy/);
}

async function counterLanes() {
	const [, end] = await rangeMs();

	expect("a counter's lane says that it counts per second", await hover("GPU_ACTIVE", 500), /^GPU_ACTIVE: 524,160,000 cycles per second/);
	expect("and keeps its level in the last, shorter bin", await hover("GPU_ACTIVE", end - 100), /^GPU_ACTIVE: 524,160,000 .*\nFor 300 ms/);
	expect("its label says so too", (await drawnTexts()).some((drawn) => drawn.text.endsWith("524,160,000 cycles per second")));
}

async function tick() {
	await press("#counters label:nth-child(6)");
	expect("a tick adds a lane, in sight", await laneInSight("FRAG_PRIMITIVES_DROPPED"));
}

/** Whether all of each element lies within the page's width. */
const withinWidth = (selector) => value(`Array.from(document.querySelectorAll("${selector}"), (node) => node.getBoundingClientRect())
	.every((box) => box.height > 0 && box.left >= 0 && box.right <= document.documentElement.clientWidth)`);

async function fitsPhone() {
	const drawn = await drawnTexts(), all = drawn.map((each) => each.text).join("").replace(/\s/g, "");
	const labels = await value("timeline.lanes.flatMap((lane) => `${lane.title} ${lane.about || ''}`.split(/[ ,;]+/))");

	expect("the page is no wider than the screen", await value("document.documentElement.scrollWidth"), PHONE.width);
	expect("no text runs off the timeline", drawn.filter(({ whole }) => !whole), []);
	expect("each lane's name and scale are whole", labels.filter((word) => !all.includes(word)), []);
}

module.exports = {
	async stutters(json) {
		await open("stutters");
		expect("the answer is on the first screen", [await inSight(".answer"), await inSight(".late")], [true, true]);
		await causesInColour();
		await zoomWithMouse();
		await stallsAndGaps(json);
		await open("stutters");
		await keyboard();
		for (const screen of [DESKTOP, PHONE]) {
			await open("stutters", screen);
			await paths();
		}
		await open("stutters", PHONE);
		await fitsPhone();
		await zoomWithFingers();
		expect("estimates have their ~", [await column(".device", "run ms"), (await column(".processes", "ms by engine"))[2]],
			[["~3.000", "6.575"], "copy ~3.0"]);
	},

	async names(json) {
		const shown = await column(".processes", "process");

		for (const name of ["=1+1", "</script><b>", 'a,"b', "\\x1b[2J\\x1b]0;x\\x07", "<!--@LANES@\\xff"])
			expect(`${name} stays text`, [shown.includes(name), (await text("#colours")).includes(name)], [true, true]);
		expect("and makes no element", await value("[document.scripts.length, document.querySelectorAll('td b, li b').length]"), [3, 0]);
		expect("nothing is said to be aggregated", await text("#aggregation"), "");
		expect("the saved JSON is named after the recording", await value("byId('save').download"), "<i>&work.json");
		expect("and names it", json.recording, "<i>&work.txt");
	},

	async streams() {
		await open("streams");
		await nothingStale();
	},

	async cut() {
		await open("cut");
		expect("--from +S counts from the page's zero", await value("packed.start_ns"), 100e9 + 210e6);
		expect("a job that it cuts keeps its run time", await hover("gfx", 2), /^Job \d+ of hog \(300\)\nRan 20 ms on gfx, began before the window/);
	},

	async flagged() {
		expect("a job is called failed for its error, and not for its flags", await value(`[...new Set(runs.filter((run) =>
			runNotes(run).includes("failed")).map((run) => packed.engines[run.engine].name))]`), ["copy"]);
	},

	async counters() {
		await open("counters");
		expect("overlap is in ms", await column(".device", "overlap ms"), ["368.00"]);
		expect("a process has its time by engine", await column(".processes", "ms by engine"), ["js0 2208.0, js1 368.0"]);
		expect("headroom has its conclusion", await text(".headroom"), /786\.2 MHz, which is above the top step of 546 MHz/);
		await counterLanes();
		await tick();
		await open("counters", PHONE);
		await tick();
		await fitsPhone();
		expect("the advice needs no scrolling to the side", await withinWidth(".advice span"));
		await screenshots("counters-390");

		// The width of A4, less its margins.
		await open("counters", { ...DESKTOP, width: 718 });
		await browser.media("print", "dark");
		expect("in print the advice and every table are whole", await withinWidth(".advice span, td"));
		expect("and the timeline is light", await pixel(await inLane("js0", 512)), await colour("process-0"));
	},

	async crowded() {
		expect("it says what it leaves out", await text("#aggregation"), /^Regions under 32\.8 \u00b5s are not drawn\. Series are averaged/);
		expect("a path of very many steps is drawn in fewer", await value("timeline.steps.length <= 1001"));
		expect("and its sums stay exact", await column("#frame .path", "ms"), ["2000.000"]);
		expect("an averaged series keeps its level", await value("new Set(packed.series[0].levels).size"), 1);
	},

	async million() {
		expect("it says where it aggregates", await text("#aggregation"), /^Aggregated: [\d,]+ of 1,\d{3},\d{3} runs/);
		await value("(select(), timeline.show(0, Infinity))");
		const before = await browser.cpuMs();

		for (let i = 0; i < 5; i++)
			await value("redraw()");
		console.log(`# ${((await browser.cpuMs() - before) / 5).toFixed(0)} ms of CPU time to draw all of it`);
	},
};
