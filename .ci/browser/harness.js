// Runs the programs in a scratch folder, and opens their pages in the system's browsers.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

export const root = resolve(import.meta.dirname, "../..");
export const HOSTILE = `<img src=x onerror=alert(1)>"'&`;
export const SCREENS = { desktop: { width: 1100, height: 640 }, phone: { width: 390, height: 664 } };
const BROWSERS = {
  chromium: { browser: "chrome", args: ["--no-sandbox", "--disable-gpu", "--disable-quic"] },
  "firefox-esr": { browser: "firefox" },
};
const program = process.env.TEST_BROWSER ?? "chromium";
const binaries = process.env.GRIDWORKS_BIN ?? join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "release");
const folder = mkdtempSync(join(tmpdir(), "pages-"));
const launched = new Map();

after(async () => {
  for (const browser of launched.values()) await browser.close();
  rmSync(folder, { recursive: true });
});

export function run(binary, args, status = 0) {
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 };
  const ended = spawnSync(join(binaries, binary), typeof args === "string" ? args.split(" ") : args, options);
  assert.equal(ended.status, status, ended.stderr);
  return ended.stdout;
}

/** Starts a program, and presses Ctrl-C once the file exists. */
export async function interrupt(binary, args, signalFile) {
  const child = spawn(join(binaries, binary), args, { cwd: folder, stdio: "ignore" });
  const ended = once(child, "exit");
  while (!existsSync(join(folder, signalFile)) && child.exitCode === null) await setTimeout(20);
  child.kill("SIGINT");
  assert.deepEqual(await ended, [130, null]);
}

export const read = (name) => readFileSync(join(folder, name), "utf8");

export function write(name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

/** Opens a page, and fails if it logs an error or fetches anything. */
export async function visit(program, screen, name, use) {
  if (!launched.has(program)) {
    const executablePath = execFileSync("sh", ["-c", `command -v ${program}`]).toString().trim();
    launched.set(program, await puppeteer.launch({ executablePath, ...BROWSERS[program] }));
  }
  const page = await launched.get(program).newPage();
  const [file, place] = name.split("#");
  const url = pathToFileURL(join(folder, file)).href;
  const trouble = [];
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  const isThePage = (address) => address.split("#")[0] === url || address.startsWith("data:");
  page.on("request", (request) => isThePage(request.url()) || trouble.push(request.url()));
  try {
    await page.setViewport(screen);
    await page.goto(place ? `${url}#${place}` : url);
    await use(page);
    assert.deepEqual(trouble, []);
  } finally {
    await page.close();
  }
}

/** Only Chromium can act as a phone, which widens its window to fit a page. */
export function testOnPhone(title, name, use, screen = SCREENS.phone) {
  if (program !== "chromium") return;
  test(`${title} (a phone of ${screen.width}x${screen.height})`, () => visit(program, { ...screen, isMobile: true, hasTouch: true }, name, use));
}

/** Opens the page's present address on a screen of another size. */
export async function reopenOn(page, screen) {
  const address = await page.evaluate(() => location.href);
  await page.goto("about:blank");
  await page.setViewport(screen);
  await page.goto(address);
}

/** One test for each screen, or for the one that is named. */
export function testPage(title, name, use, only) {
  for (const size of only ? [only] : Object.keys(SCREENS)) {
    test(`${title} (${program}, ${size})`, () => visit(program, SCREENS[size], name, use));
  }
}

/** Waits until the address has caught up with the page. */
export const addressHas = (page, pattern) => page.waitForFunction((source) => new RegExp(source).test(location.hash), { timeout: 8000, polling: 20 }, pattern.source);

/** Whether all of the element is on the screen, and none of its text is cut off. */
export function isWhollyShown(page, selector) {
  return page.$eval(selector, (found) => {
    const { top, bottom, left, right, height } = found.getBoundingClientRect();
    const isUncut = found.scrollWidth <= found.clientWidth + 1 && found.scrollHeight <= found.clientHeight + 1;
    return isUncut && height > 0 && top >= -1 && left >= -1 && bottom <= document.documentElement.clientHeight + 1 && right <= document.documentElement.clientWidth + 1;
  });
}

/** The texts that the canvas gets when a button is pressed. */
export function writtenAfter(page, button) {
  const press = (button) => {
    const written = [];
    CanvasRenderingContext2D.prototype.fillText = (words) => written.push(words);
    button.click();
    return written;
  };
  return page.$eval(button, press);
}

export async function hasInView(page, row, col, panel = 0) {
  const { rows, cols } = await frame(page, panel);
  return rows[0] <= row && row < rows[1] && cols[0] <= col && col < cols[1];
}

export const text = (page, selector) => page.$eval(selector, (found) => found.textContent);
export const texts = (page, selector) => page.$$eval(selector, (found) => found.map((one) => one.textContent));

/** Waits a little for the text to match. */
export async function says(page, selector, pattern) {
  const matches = (selector, source) => new RegExp(source).test(document.querySelector(selector)?.textContent);
  await page.waitForFunction(matches, { timeout: 8000, polling: 20 }, selector, pattern.source).catch(() => {});
  assert.match(await text(page, selector), pattern);
}

export function fill(page, selector, value) {
  const set = (input, value) => {
    input.value = value;
    input.dispatchEvent(new Event("input"));
  };
  return page.$eval(selector, set, String(value));
}

/** Where a canvas draws the grid, and which cells are in view. */
export const frame = (page, panel = 0) => page.$$eval("canvas", (canvases, panel) => JSON.parse(canvases[panel].dataset.frame), panel);

export async function pointAt(page, row, col) {
  const corner = await page.$eval("canvas", (canvas) => canvas.getBoundingClientRect().toJSON());
  const { x, y, side } = await frame(page);
  await page.mouse.move(Math.floor(corner.x + x + (col + 0.6) * side), Math.floor(corner.y + y + (row + 0.6) * side));
}

/** What each canvas shows at one point of each cell in view, as letters. */
export function pictures(page, letters, inset = 0.25) {
  const read = (canvases, letters, inset) =>
    canvases.map((canvas) => {
      const { x, y, side, rows, cols } = JSON.parse(canvas.dataset.frame);
      const span = ([first, end]) => Array.from({ length: end - first }, (_, offset) => first + offset);
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const letter = (row, col) => {
        const at = 4 * (Math.floor(y + (row + inset) * side) * canvas.width + Math.floor(x + (col + inset) * side));
        return letters[((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]).toString(16)] ?? "?";
      };
      return span(rows).map((row) => span(cols).map((col) => letter(row, col)).join(""));
    });
  return page.$$eval("canvas", read, letters, inset);
}

/** The picture and its controls are on one screen, and nothing sticks out sideways. */
export async function checkLayout(page) {
  const outside = (found) =>
    found.filter((one) => {
      const { top, bottom, left, right, height } = one.getBoundingClientRect();
      return top < 0 || left < 0 || bottom > innerHeight || right > innerWidth || height < 10;
    }).length;
  await page.evaluate(() => scrollTo(0, 0));
  assert.equal(await page.$$eval("canvas, main button, main input", outside), 0);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}

export async function checkControls(page, noun, last) {
  const at = (count) => says(page, "#status", new RegExp(`^${noun} ${count} of ${last}\\b`));
  const place = () => page.$eval("#play", (button) => JSON.stringify([button.offsetTop, button.offsetLeft]));
  const firstPlace = await place();
  for (const [act, count] of [
    [() => page.click("#first"), 0],
    // After Tab a button keeps Space, and a slider its arrows: each acts once.
    [() => page.click("#step").then(() => page.keyboard.press("Tab")).then(() => page.keyboard.press(" ")), last],
    [() => fill(page, "#scrub", 2), 2],
    [() => page.keyboard.press("ArrowRight"), 3],
    [() => page.click("#back"), 2],
    [() => page.keyboard.press("End"), last],
    [() => page.keyboard.press("ArrowLeft"), last - 1],
    [() => page.keyboard.press("Home"), 0],
    [() => page.click("#last"), last],
    [() => fill(page, "#scrub", 1), 1],
    [() => page.keyboard.press("Tab").then(() => page.focus("#scrub")).then(() => page.keyboard.press("ArrowRight")), 2],
    [() => page.focus("#speed").then(() => page.keyboard.press("ArrowRight")), 2],
  ]) {
    await act();
    await at(count);
    assert.equal(await place(), firstPlace);
  }
  await says(page, "#speed-text", /^8 /);
  await page.keyboard.press("+");
  await says(page, "#speed-text", /^16 /);
  await page.click("#play");
  await at(last);
  // At the lowest speed, so that the play can't end between the two presses.
  for (let presses = 0; presses < 8; presses++) await page.keyboard.press("-");
  // Space plays, whichever button was clicked last.
  await page.click("#first");
  for (const label of [/Pause/, /Play/]) {
    await page.keyboard.press(" ");
    await says(page, "#play", label);
  }
  await page.click("#last");
}
