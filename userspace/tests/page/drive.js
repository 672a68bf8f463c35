// SPDX-License-Identifier: GPL-2.0
// Usage: node drive.js NAME...
// Checks each NAME.html against NAME.json and NAME.out, the text with --details, and prints TAP.
// Then does what scenes.js has for that name. Leaves screenshots.
"use strict";
const fs = require("fs");
const { browser, column, expect, open, press, text, texts, value } = require("./reader");
const scenes = require("./scenes");

/** Only layout differs between the two: spaces, and the dashes of bullets. */
async function sameAsText(file) {
	const bare = (all) => all.replace(/^ {2}- /gm, "").replace(/\s/g, "");

	expect("the page says what the text does, word for word",
		bare((await texts("header section, #tables section")).join("")), bare(fs.readFileSync(file, "utf8")));
}

async function anyPage(json) {
	expect("it holds what --json prints", await value("JSON.stringify(report)") === JSON.stringify(json));
	expect("it opens with the verdict", (await text("h1")).toLowerCase(), json.verdict.summary.toLowerCase());
	expect("it and its title name the recording", [await text("#subject"), await value("document.title")],
		[json.recording, json.recording + " - gpuprof"]);
	expect("its header has the warnings", await texts("header .warning"),
		json.warnings.map(({ kind, message }) => `Warning (${kind}): ${message}`));
	if (!json.scope)
		expect("its lanes hold all the busy time", await value(`blocks.reduce((sum, block) => sum + block.busy, 0) +
			runs.reduce((sum, run) => sum + Math.max(Math.min(run.end, packed.window_ns) - Math.max(run.start, 0), 0), 0)`),
		json.devices.flatMap((device) => device.engines).reduce((sum, engine) => sum + engine.busy_ns, 0));
	expect("each path covers its frame", await value(`streams.flatMap((stream) => stream.frames).filter((frame) =>
		frame.path && lengthOf(frame) && stepsOf(frame).pop().end !== frame.end).length`), 0);
}

async function framesAndJobs(json) {
	const [slowest] = json.streams[0].slowest;

	await press(".frames [data-frame]");
	expect("the slowest frame's row opens it", await text("#details"), new RegExp(`^Frame ${slowest.frame} `));
	expect("its path adds up to its time",
		Math.abs((await column("#frame .path", "ms")).reduce((sum, ms) => sum + Number(ms.replace("~", "")), 0) - slowest.frame_ms) < 0.005);
	expect("with a row for each of its jobs", (await texts("#frame .jobs tbody tr")).length, slowest.jobs);
	expect("every other frame's count of jobs agrees with its rows too", await value(`packed.bin_ns ? [] :
		streams.flatMap((stream) => stream.frames.filter((frame, i, all) => i < 60 || i >= all.length - 5).filter((frame) =>
			element("div", ...framePanel(stream, frame, goToRun)).querySelectorAll(".jobs tbody tr").length !== frame.jobs)
			.map((frame) => stream.name + ": " + frame.index))`), []);
}

async function main() {
	for (const page of process.argv.slice(2)) {
		const json = JSON.parse(fs.readFileSync(page + ".json", "utf8"));

		await open(page);
		await anyPage(json);
		if (fs.existsSync(page + ".out"))
			await sameAsText(page + ".out");
		if (json.streams[0]?.slowest.length)
			await framesAndJobs(json);
		await scenes[page]?.(json);
		expect("no console error, and no request", browser.complaints.splice(0), []);
	}
}

main().catch((error) => expect("the test ran to its end", error.stack, "")).finally(() => browser.close());
