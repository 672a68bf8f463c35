// SPDX-License-Identifier: GPL-2.0
// What a reader sees of a page and does to it, and assertions that print TAP.
"use strict";
const { inspect, isDeepStrictEqual } = require("util");
const { Browser } = require("./browser");

const browser = new Browser();
const quote = JSON.stringify;
let label = "", touch = false;

/** @type {(what: string, got: unknown, want?: unknown) => void} A RegExp in @want must match. */
function expect(what, got, want = true) {
	const ok = want instanceof RegExp ? want.test(got) : isDeepStrictEqual(got, want);

	console.log(`${ok ? "ok" : "not ok"} - ${label}: ${what}`);
	if (!ok) {
		console.log(`got:  ${inspect(got)}\nwant: ${inspect(want)}`.replace(/^/gm, "# "));
		process.exitCode = 1;
	}
}

async function open(page, screen) {
	touch = !!screen?.mobile;
	label = page + (touch ? " on a phone" : "");
	await browser.open(page + ".html", screen);
}

const value = (expression) => browser.value(expression);
const texts = (selector) => value(`Array.from(document.querySelectorAll(${quote(selector)}), (node) => node.textContent)`);
const text = async (selector) => (await texts(selector)).join("\n");

/** The cells under a heading, in the first table of @selector that has it. */
const column = (selector, title) => value(`((head) => Array.from(head.closest("table").tBodies[0].rows,
	(row) => row.cells[head.cellIndex].textContent))(Array.from(document.querySelectorAll(${quote(selector + " th")}))
	.find((head) => head.textContent === ${quote(title)}))`);

/** A click, or on a phone a tap. */
const pressAt = (point) => touch ? browser.touch([point]) : browser.click(point);
const press = async (selector) => pressAt(await browser.point(selector));

const rowOf = (title) => `timeline.rows.find((row) => row.lane.title === ${quote(title)})`;
const laneTitles = () => value("timeline.lanes.map((lane) => lane.title)");

/** A point of the canvas: at a time, near the foot of a lane or in its part of the path. */
const inLane = (title, ms, part = "bottom - 4") =>
	value(`[Math.round(timeline.plot.x(${ms}e6)), Math.round(${rowOf(title)}.${part})]`);
const inPath = (title, ms) => inLane(title, ms, "band + 1");
const lanePoint = async (title, ms) => browser.point("#timeline", ...await inLane(title, ms));
const pressLane = async (title, ms) => pressAt(await lanePoint(title, ms));

const pixel = ([x, y]) => value(`(() => {
	const copy = document.createElement("canvas").getContext("2d");

	copy.drawImage(timeline.canvas, -${x}, -${y});
	return "#" + Array.from(copy.getImageData(0, 0, 1, 1).data.slice(0, 3), (byte) => byte.toString(16).padStart(2, 0)).join("");
})()`);
const colour = (name) => value(`getComputedStyle(document.body).getPropertyValue("--${name}").trim()`);

/** Whether all of an element is on the screen. */
const inSight = (selector) => value(`((box) => box.height > 0 && box.top >= 0 && box.bottom <= innerHeight &&
	box.left >= 0 && box.right <= innerWidth)(document.querySelector(${quote(selector)}).getBoundingClientRect())`);

/** Whether a lane is on the screen, with nothing over it. */
const laneInSight = (title) => value(`[${rowOf(title)}.top, ${rowOf(title)}.bottom - 1].every((y) =>
	document.elementFromPoint(100, timeline.canvas.getBoundingClientRect().top + y) === timeline.canvas)`);

/** Each text that a redraw puts on the canvas, and whether all of it is within the canvas. */
const drawnTexts = () => value(`(() => {
	const { context } = timeline.plot, drawn = [];

	context.fillText = (text, x) =>
		drawn.push({ text, whole: x >= 0 && x + context.measureText(text).width <= timeline.canvas.clientWidth + 0.5 });
	redraw();
	delete context.fillText;
	redraw();
	return drawn;
})()`);

module.exports = {
	browser, colour, column, drawnTexts, expect, inLane, inPath, inSight, laneInSight, lanePoint, laneTitles, open,
	pixel, press, pressAt, pressLane, text, texts, value,
};
