// SPDX-License-Identifier: GPL-2.0
// The lanes of threads, the display, gaps, clocks and series.
/// <reference path="canvas.js" />

const REGION_HEIGHT = 16;
const MAX_REGION_ROWS = 8;
const VALUE_HEIGHT = 36;

/**
 * A thread with its regions, or any other place that only a path has anything in.
 * @param {string} place
 * @param {Region[]} own
 * @returns {Lane<Region>}
 */
function placeLane(place, own = []) {
	const items = own.filter((region) => region.row < MAX_REGION_ROWS);
	const rows = items.reduce((most, region) => Math.max(most, region.row + 1), 0);

	return {
		title: place,
		about: joined([own.length && "its regions", items.length < own.length && `to a depth of ${MAX_REGION_ROWS}`], ", "),
		height: rows * REGION_HEIGHT,
		items,
		place,
		draw(plot, y) {
			const painted = Array(rows).fill(-1);

			for (const region of items) {
				const top = y + region.row * REGION_HEIGHT, x = Math.floor(plot.x(region.start));

				if (!overlaps(region, plot.range))
					continue;
				if (!plot.isNarrow(region))
					plot.span(region, { colour: "region", y: top, height: REGION_HEIGHT - 1, ink: "text", label: () => region.name });
				else if (x > painted[region.row])
					plot.box("region", painted[region.row] = x, top, 1, REGION_HEIGHT - 1);
			}
		},
		at: (ns, slack, y) => spanAt(items.filter((region) => region.row === Math.floor(y / REGION_HEIGHT)), ns, slack),
		describe: (region) => [`Region ${region.name}`, `${duration(lengthOf(region))} in ${place}`],
	};
}

/** @returns {Lane<typeof refreshes[number]>} */
function displayLane() {
	const displays = Array.from(grouped(refreshes, (refresh) => refresh.display).keys());
	const height = displays.length && 12 + 4 * Math.min(displays.length, 6), rowHeight = height / displays.length;

	return {
		title: "display",
		about: displays.length > 1 ? "refreshes, in a row for each display" : displays.length ? "refreshes" : "",
		height,
		items: refreshes,
		place: "display",
		draw(plot, y) {
			const painted = displays.map(() => -1);

			for (const refresh of refreshes) {
				const x = Math.floor(plot.x(refresh.start)), row = displays.indexOf(refresh.display);

				if (plot.shows(refresh) && x > painted[row])
					plot.box("muted", painted[row] = x, y + row * rowHeight, 1, rowHeight - 1, 0.6);
			}
		},
		describe: (refresh) => [`A refresh at ${fixed(refresh.start / 1e9, 6)} s`],
	};
}

/** @type {(plot: Plot, gap: Span) => [x: number, width: number]} */
const gapColumns = (plot, gap) =>
	[Math.min(plot.x(gap.start), plot.width - 2), Math.max(plot.x(gap.end) - plot.x(gap.start), 2)];

/** @returns {Lane<typeof gaps[number]>} */
const gapLane = () => ({
	title: "gaps",
	about: "where events are missing",
	height: 12,
	items: gaps,
	draw(plot, y) {
		for (const gap of gaps.filter((each) => plot.shows(each))) {
			const [x, width] = gapColumns(plot, gap);

			plot.box("bad", x, y, width, 12);
		}
	},
	describe: (gap) => [
		`${gap.count > 1 ? counted(gap.count, "gap") + " within" : "A gap of"} ${duration(lengthOf(gap))}: ${gap.reason}`,
		joined([gap.events && `${counted(gap.events, "event")} went missing.`, "The figures leave out what it touched."], " "),
	],
});

/**
 * @param {string} title
 * @param {string} unit
 * @param {(Span & {value: number})[]} items
 * @returns {Lane<Span & {value: number}>}
 */
function valueLane(title, unit, items, estimated = false) {
	const most = items.reduce((max, { value }) => Math.max(max, value), 0);
	const least = items.reduce((min, { value }) => Math.min(min, value), 0);
	const words = (/** @type {number} */ value) => joined([(estimated ? "~" : "") + significant(value), unit], " ");

	return {
		title,
		about: `${significant(least)} to ${words(most)}`,
		height: VALUE_HEIGHT,
		items,
		draw(plot, y) {
			const { context } = plot, line = new Path2D(), area = new Path2D(), base = y + VALUE_HEIGHT;
			let lastEnd = NaN;

			for (const step of items.filter((each) => overlaps(each, plot.range))) {
				const from = plot.x(step.start), to = plot.x(step.end);
				const level = base - 1 - (VALUE_HEIGHT - 3) * (step.value - least) / (most - least || 1);

				line[step.start === lastEnd ? "lineTo" : "moveTo"](from, level);
				line.lineTo(to, level);
				area.rect(from, level, to - from, base - level);
				lastEnd = step.end;
			}
			context.fillStyle = context.strokeStyle = plot.colour("accent");
			context.stroke(line);
			context.globalAlpha = 0.15;
			context.fill(area);
			context.globalAlpha = 1;
		},
		describe: (step) => [`${title}: ${words(step.value)}`, `For ${duration(lengthOf(step))} from ${fixed(step.start / 1e9, 3)} s`],
	};
}

/** @param {Lanes["clocks"][number]} clock */
function clockLane({ dev, steps }) {
	const spans = [];

	for (let i = 0; i < steps.length; i += 2)
		spans.push({ start: steps[i], end: steps[i + 2] ?? packed.window_ns, value: steps[i + 1] / 1000 });
	return valueLane(packed.clocks.length > 1 ? `clock of ${dev}` : "clock", "MHz", spans);
}

/** @param {Series} series */
function seriesLane({ name, unit, per_second, levels, estimated }) {
	const binNs = packed.level_ns;

	return valueLane(name, joined([unit, per_second && "per second"], " "), levels.flatMap((value, i) =>
		value === null ? [] : [{ start: i * binNs, end: Math.min((i + 1) * binNs, packed.window_ns), value }]), estimated);
}
