// SPDX-License-Identifier: GPL-2.0
// An engine's lane: its runs, those that were merged, and its stalled time.
/// <reference path="canvas.js" />

/** @typedef {Run | Stall | Block} Work */

const PROCESS_COLOURS = packed.colours.map((_, colour) => "process-" + colour);

/**
 * Give each span the first row that is free.
 * @type {(spans: (Run | Stall)[], width: number) => void}
 */
function assignRows(spans, width) {
	const free = Array(width).fill(-Infinity);

	for (const span of spans) {
		span.row = Math.max(free.findIndex((ns) => ns <= span.start), 0);
		free[span.row] = span.end;
	}
}

/** @param {Work} work */
function describeWork(work) {
	const engine = packed.engines[work.engine].name;

	if ("busy" in work)
		return [`${packed.colours[work.colour]}: ${counted(work.runs, "run")} on ${engine}, merged`,
			`Busy for ${duration(work.busy)} of ${duration(lengthOf(work))}`];
	if ("owner" in work)
		return [`${engine} was stalled for ${duration(lengthOf(work))}`, `A job of ${work.owner} held it while waiting ` +
			`for ${packed.engines[work.on]?.name ?? "another engine"}. That is not busy time.`];
	return [
		`Job ${work.seqno} of ${work.task.name}`,
		joined([`Ran ${duration(lengthOf(work), isEstimate(work))} on ${engine}`,
			runWait(work) && `after waiting ${duration(work.wait, isEstimate(work))}`, runNotes(work)], ", "),
	];
}

/** @type {(plot: Plot, stall: Stall, y: number, height: number) => void} */
function drawStall(plot, stall, y, height) {
	const x = plot.x(stall.start), width = plot.x(stall.end) - x;

	plot.box("stalled", x, y, width, height);
	plot.hatch("muted", x, y, width, height);
	if (width > 50 && height >= 12)
		plot.label("text", "stalled", x + 4, y + height / 2);
}

/**
 * @param {number} index
 * @param {Work[]} items
 * @returns {Lane<Work>}
 */
function engineLane(index, items) {
	const { name, about, width } = packed.engines[index];
	const height = Math.min(12 + 16 * width, 96), rowHeight = height / width;
	const inRows = /** @type {(Run | Stall)[]} */ (items.filter((item) => "row" in item));

	assignRows(inRows, width);
	return {
		title: name,
		about,
		height,
		items,
		place: index,
		draw(plot, y) {
			const coverage = new Coverage(plot, [...PROCESS_COLOURS, "stalled"]), underline = new Uint8Array(plot.width);

			for (const item of items) {
				if (!overlaps(item, plot.range))
					continue;
				if ("busy" in item) {
					coverage.add(item, item.colour, item.busy / lengthOf(item) / width);
					underline.fill(1, plot.x(item.start), Math.ceil(plot.x(item.end)));
					continue;
				}
				const top = y + height - (item.row + 1) * rowHeight, tall = rowHeight - Number(width > 1);

				if (plot.isNarrow(item))
					coverage.add(item, "task" in item ? item.task.colour : PROCESS_COLOURS.length, 1 / width);
				else if ("task" in item)
					plot.span(item, { colour: PROCESS_COLOURS[item.task.colour], ink: "white", y: top, height: tall,
						label: () => item.task.name });
				else
					drawStall(plot, item, top, tall);
			}
			coverage.draw(y, height);
			underline.forEach((set, x) => set && x % 4 < 2 && plot.box("muted", x, y + height + 1, 1, 1));
		},
		at(ns, slack, y) {
			const row = Math.floor((height - y) / rowHeight);

			return spanAt(inRows.filter((item) => item.row === row), ns, slack) || spanAt(items, ns, slack);
		},
		describe: describeWork,
	};
}

function engineLanes() {
	const work = grouped([...runs, ...stalls, ...blocks], (item) => item.engine), { engines } = packed;

	return Array.from(work, ([index, items]) => engineLane(index, items.sort((a, b) => a.start - b.start)))
		.sort((a, b) => engines[Number(a.place)].device - engines[Number(b.place)].device ||
			a.title.localeCompare(b.title, "en", { numeric: true }));
}
