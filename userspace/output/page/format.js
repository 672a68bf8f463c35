// SPDX-License-Identifier: GPL-2.0
// Figures into text, and text into elements. Nothing here parses HTML, so a name stays text.

/** @typedef {number | null | undefined} Figure */
/** @typedef {Node | string} Content */

const UNKNOWN = "\u2013";

/**
 * Spell out control and direction characters, as the text report does.
 * @param {string} text
 */
function printable(text) {
	return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) =>
		Array.from(new TextEncoder().encode(character),
			(byte) => "\\x" + byte.toString(16).padStart(2, "0")).join(""));
}

/** @type {(value: Figure, decimals: number, unit?: string) => string} */
const fixed = (value, decimals, unit = "") => value == null || !isFinite(value) ? UNKNOWN :
	value.toFixed(decimals).replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ",")) + unit;

/** @type {(ns: Figure, decimals?: number) => string} */
const milliseconds = (ns, decimals = 2) => fixed(ns == null ? ns : ns / 1e6, decimals);

/** @type {(part: number, whole: number) => string} */
const share = (part, whole) => fixed(100 * part / whole, 1, "%");

/** @type {(value: Figure) => string} */
const significant = (value) => value == null || Math.abs(value) >= 1000 ? fixed(value, 0) :
	String(Number(value.toPrecision(3)));

/** @param {number} ns */
function duration(ns) {
	if (ns >= 1e9)
		return significant(ns / 1e9) + " s";
	return ns >= 1e6 ? significant(ns / 1e6) + " ms" : significant(ns / 1e3) + " \u00b5s";
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${fixed(count, 0)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {{comm: string | null, tgid: number}} process */
function processName({ comm, tgid }) {
	if (tgid > 0)
		return `${printable(comm || "pid")} (${tgid})`;
	return printable(comm || "(unknown)");
}

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} kind a tag, or "tag.class"
 * @param {Content[]} children
 */
function element(kind, ...children) {
	const [tag, ...classes] = kind.split(".");
	const node = document.createElement(tag);

	node.classList.add(...classes);
	node.append(...children.map((child) => typeof child === "string" ? printable(child) : child));
	return node;
}

/**
 * @param {string} colour a variable of theme.css
 * @param {string} text
 */
function withSwatch(colour, text, kind = "i.swatch") {
	const swatch = element(kind);

	swatch.style.background = `var(--${colour})`;
	return element("span", swatch, text);
}

/** @type {(label: string, value: string, unit?: string) => HTMLElement} */
const card = (label, value, unit = "") =>
	element("div", element("dt", label), element("dd", value, element("small", unit && " " + unit)));

/**
 * @template T
 * @typedef {[title: string, cell: (row: T) => Content, style?: "text" | "prose"]} Column
 */

const MAX_TABLE_ROWS = 500;

/**
 * A column in which nothing is known is left out.
 * @template T
 * @param {T[]} rows
 * @param {Column<T>[]} columns
 */
function table(rows, columns) {
	const shown = rows.slice(0, MAX_TABLE_ROWS);
	const head = element("tr"), lines = shown.map(() => element("tr"));

	for (const [title, cell, style] of columns) {
		const cells = shown.map(cell), suffix = style ? "." + style : "";

		if (cells.every((content) => content === UNKNOWN || content === ""))
			continue;
		head.append(element("th" + suffix, title));
		cells.forEach((content, i) => lines[i].append(element("td" + suffix, content)));
	}
	return element("div",
		element("div.scroll", element("table", element("thead", head), element("tbody", ...lines))),
		element("p.note", shown.length < rows.length ?
			`The first ${shown.length} of ${counted(rows.length, "row")}.` : ""));
}
