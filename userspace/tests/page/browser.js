// SPDX-License-Identifier: GPL-2.0
// Headless Chromium, driven through its debugging pipe. It opens local files and has no network.
"use strict";
const { spawn } = require("child_process");
const { once } = require("events");
const fs = require("fs");
const os = require("os");
const path = require("path");
const { pathToFileURL } = require("url");

const FLAGS = [
	"--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
	"--disable-background-networking", "--disable-component-update", "--disable-sync",
	"--disable-dev-shm-usage", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
	...process.getuid() === 0 ? ["--no-sandbox"] : [],
];

const DESKTOP = { width: 1280, height: 720, mobile: false };
const PHONE = { width: 390, height: 700, mobile: true };

class Browser {
	constructor() {
		this.profile = fs.mkdtempSync(path.join(os.tmpdir(), "gpuprof-browser-"));
		this.child = spawn(process.env.CHROMIUM || "chromium", [...FLAGS, "--user-data-dir=" + this.profile],
			{ stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
		/** @type {Map<number | string, (message: any) => void>} by a request's id, or an event's name */
		this.waiting = new Map();
		/** @type {string[]} exceptions, console messages and requests for anything but the page */
		this.complaints = [];
		this.lastId = 0;

		let unread = "";
		this.child.stdio[4].setEncoding("utf8").on("data", (/** @type {string} */ text) => {
			const messages = (unread + text).split("\0");

			unread = messages.pop();
			messages.forEach((message) => this.receive(JSON.parse(message)));
		});
	}

	/** @param {{id?: number, method?: string, params?: any}} message */
	receive(message) {
		const { id, method, params } = message;

		this.waiting.get(id ?? method)?.(message);
		if (["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"].includes(method))
			this.complaints.push(JSON.stringify(params));
		if (method === "Network.requestWillBeSent" && params.type !== "Document" && !params.request.url.startsWith("data:"))
			this.complaints.push("request for " + params.request.url);
	}

	/** @type {(method: string, params?: object) => Promise<any>} */
	send(method, params = {}) {
		const id = ++this.lastId;

		this.child.stdio[3].write(JSON.stringify({ id, method, params, sessionId: this.session }) + "\0");
		return new Promise((resolve, reject) => this.waiting.set(id, ({ result, error }) =>
			error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result)));
	}

	/** @type {(file: string, screen?: {width: number, height: number, mobile: boolean}) => Promise<void>} */
	async open(file, screen = DESKTOP) {
		if (!this.session) {
			const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });

			this.session = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
			for (const domain of ["Page", "Runtime", "Log", "Network", "Performance"])
				await this.send(domain + ".enable");
		}
		const loaded = new Promise((resolve) => this.waiting.set("Page.loadEventFired", resolve));

		await this.send("Emulation.setDeviceMetricsOverride", { ...screen, deviceScaleFactor: 1 });
		await this.send("Emulation.setTouchEmulationEnabled", { enabled: screen.mobile });
		await this.media("screen", "light");
		await this.send("Page.navigate", { url: pathToFileURL(file).href });
		await loaded;
	}

	/** @type {(media: "screen" | "print", scheme: "light" | "dark") => Promise<void>} */
	media(media, scheme) {
		return this.send("Emulation.setEmulatedMedia", { media, features: [{ name: "prefers-color-scheme", value: scheme }] });
	}

	/**
	 * The value of an expression in the page, once pending drawing is done.
	 * @param {string} expression
	 */
	async value(expression) {
		const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
			expression: `new Promise(requestAnimationFrame).then(() => ${expression})`,
			awaitPromise: true, returnByValue: true,
		});

		if (exceptionDetails)
			throw new Error(`${expression}: ${exceptionDetails.exception.description}`);
		return result.value;
	}

	/**
	 * A point of an element, on the screen: its middle, or an offset in it. The page scrolls as
	 * little as shows the point, so whatever lies below it starts out of sight.
	 * @type {(selector: string, x?: number, y?: number) => Promise<{x: number, y: number}>}
	 */
	async point(selector, x, y) {
		const find = async () => {
			const box = await this.value(`document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect().toJSON()`);

			return { x: box.x + (x ?? box.width / 2), y: box.y + (y ?? box.height / 2) };
		};
		const first = await find();

		await this.value(`scrollBy(0, Math.min(${first.y} - 10, Math.max(${first.y} + 10 - innerHeight, 0)))`);
		return find();
	}

	/** @param {string[]} keys */
	async type(...keys) {
		for (const key of keys)
			for (const type of ["keyDown", "keyUp"])
				await this.send("Input.dispatchKeyEvent", { type, key, windowsVirtualKeyCode: { Tab: 9, Enter: 13 }[key] });
	}

	/**
	 * Puts fingers down, moves them if @to is given, and lifts them.
	 * @type {(from: {x: number, y: number}[], to?: {x: number, y: number}[]) => Promise<void>}
	 */
	async touch(from, to) {
		await this.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: from.map((at, id) => ({ ...at, id })) });
		for (const part of to ? [0.25, 0.5, 0.75, 1] : [])
			await this.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: from.map(({ x, y }, id) =>
				({ x: x + part * (to[id].x - x), y: y + part * (to[id].y - y), id })) });
		await this.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
	}

	/** @type {(type: string, details: object) => Promise<void>} */
	mouse(type, details) {
		return this.send("Input.dispatchMouseEvent", { type, ...details });
	}

	/** @type {(from: {x: number, y: number}, to?: {x: number, y: number}) => Promise<void>} */
	async click(from, to = from) {
		await this.mouse("mousePressed", { ...from, button: "left", clickCount: 1 });
		if (to !== from)
			await this.mouse("mouseMoved", { ...to, button: "left" });
		await this.mouse("mouseReleased", { ...to, button: "left", clickCount: 1 });
	}

	/** The CPU time of the page's thread so far, which the host's load does not change. */
	async cpuMs() {
		const { metrics } = await this.send("Performance.getMetrics");

		return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
	}

	/** @param {string} file */
	async screenshot(file) {
		await this.value("0");
		fs.writeFileSync(file, (await this.send("Page.captureScreenshot")).data, "base64");
	}

	async close() {
		this.session = undefined;
		this.send("Browser.close");
		await once(this.child, "exit");
		fs.rmSync(this.profile, { recursive: true, force: true, maxRetries: 10 });
	}
}

module.exports = { Browser, DESKTOP, PHONE };
