// SPDX-License-Identifier: GPL-2.0
// Figures into text, and text into elements. Nothing here parses HTML, so a name stays text.

/** @typedef {number | null | undefined} Figure */
/** @typedef {Node | string} Content */

const UNKNOWN = "-";

/** @type {(value: Figure, decimals: number, estimated?: boolean) => string} */
const fixed = (value, decimals, estimated = false) =>
	value == null || !isFinite(value) ? UNKNOWN : (estimated ? "~" : "") + value.toFixed(decimals);

/** @type {(ns: Figure, decimals: number, estimated?: boolean) => string} */
const milliseconds = (ns, decimals, estimated) => fixed(ns == null ? ns : ns / 1e6, decimals, estimated);

/** @type {(value: Figure) => string} */
const significant = (value) => value == null ? UNKNOWN :
	Math.abs(value) >= 1000 ? Math.round(value).toLocaleString("en") : String(Number(value.toPrecision(3)));

/** @type {(ns: number, estimated?: boolean) => string} */
function duration(ns, estimated = false) {
	const [size, unit] = ns >= 1e9 ? [1e9, "s"] : ns >= 1e6 ? [1e6, "ms"] : [1e3, "\u00b5s"];

	return `${estimated ? "~" : ""}${significant(ns / size)} ${unit}`;
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${significant(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(parts: unknown[], separator: string) => string} */
const joined = (parts, separator) => parts.filter(Boolean).join(separator);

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
	node.append(...children);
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

/**
 * Lets a click, a tap or the keyboard act on @node.
 * @param {HTMLElement} node
 * @param {() => void} act
 */
function makeLink(node, act) {
	node.classList.add("link");
	node.tabIndex = 0;
	node.onclick = act;
	node.addEventListener("keydown", (event) => event.key === "Enter" && act());
}

/**
 * @template T
 * @typedef {[title: string, cell: (row: T) => Content, style?: "text"]} Column
 */

const MAX_TABLE_ROWS = 500;

/**
 * A column in which nothing is known is left out.
 * @template T
 * @param {T[]} rows
 * @param {Column<T>[]} columns
 * @param {(row: T) => void} [pick] what a click on a row does
 */
function table(rows, columns, pick) {
	const shown = rows.slice(0, MAX_TABLE_ROWS);
	const head = element("tr"), lines = shown.map(() => element("tr"));

	for (const [title, cell, style] of columns) {
		const cells = shown.map(cell), suffix = style ? "." + style : "";

		if (cells.every((content) => content === UNKNOWN || content === ""))
			continue;
		head.append(element("th" + suffix, title));
		cells.forEach((content, i) => lines[i].append(element("td" + suffix, content)));
	}
	if (pick)
		lines.forEach((line, i) => makeLink(line, () => pick(shown[i])));
	return element("div",
		element("div.scroll", element("table", element("thead", head), element("tbody", ...lines))),
		element("p.note", shown.length < rows.length ? `The first ${shown.length} of ${counted(rows.length, "row")}.` : ""));
}
