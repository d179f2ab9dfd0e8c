// Both pages in Chromium, as the release binaries write them. With SCREENSHOTS=1 it renews the README's pictures.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = resolve(import.meta.dirname, "../..");
const folder = mkdtempSync(join(tmpdir(), "pages-"));
const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const HOSTILE = `<img src=x onerror=alert(1)>"'&`;

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

function run(binary, args, status = 0) {
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 };
  const ended = spawnSync(join(root, "target/release", binary), args, options);
  assert.equal(ended.status, status, ended.stderr);
  return ended.stdout;
}

const write = (name, text) => writeFileSync(join(folder, name), text);

/** Opens a page, and fails if it logs an error or fetches anything. */
async function visit(name, use) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 600 } });
  const url = pathToFileURL(join(folder, name)).href;
  const trouble = [];
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  await page.goto(url);
  await use(page);
  assert.deepEqual(trouble, []);
  await page.close();
}

/** What the canvas shows at one point of each cell, as letters. */
function picture(page, rows, cols, letters, inset = 0.5) {
  const read = (canvas, { rows, cols, letters, inset }) => {
    const side = canvas.width / cols;
    const letter = (row, col) => {
      const [red, green, blue] = canvas.getContext("2d").getImageData((col + inset) * side, (row + inset) * side, 1, 1).data;
      return letters[((red << 16) | (green << 8) | blue).toString(16)] ?? "?";
    };
    return Array.from({ length: rows }, (_, row) => Array.from({ length: cols }, (_, col) => letter(row, col)).join(""));
  };
  return page.locator("canvas").evaluate(read, { rows, cols, letters, inset });
}

const says = async (page, id, pattern) => assert.match(await page.textContent(id), pattern);
const SEA = { dbe9f6: ".", "5b9bd5": "o", d93a2b: "x", "39424e": "#", a3acb7: "s", f5b300: "!" };
const STORE = { "22262b": ".", cbbfa6: "o", e0402a: "D", "2f7fd0": "n" };

async function checkControls(page, noun, last) {
  const at = (count) => says(page, "#status", new RegExp(`^${noun} ${count} of ${last};`));
  for (const [act, count] of [
    [() => page.click("#first"), 0],
    [() => page.click("#step"), 1],
    [() => page.keyboard.press("ArrowRight"), 2],
    [() => page.click("#back"), 1],
    [() => page.keyboard.press("End"), last],
    [() => page.keyboard.press("ArrowLeft"), last - 1],
    [() => page.keyboard.press("Home"), 0],
    [() => page.click("#last"), last],
    [() => page.fill("#scrub", "1"), 1],
  ]) {
    await act();
    await at(count);
  }
  await page.click("#play");
  await page.getByText(`${noun} ${last} of ${last};`).waitFor();
  await page.keyboard.press("Space");
  await says(page, "#play", /Pause/);
  await page.keyboard.press("Space");
  await says(page, "#play", /Play/);
}

test("a replay steps through its games, and marks the wasted shots", async () => {
  write("set", "2\n1 2\n1 0 0 0 0\n#.\n2 4\n1 1 0 0 0\n##..\n...#\n");
  write("shots", "0 0\nFIN\n0 3\n0 0\n0 3\n0 1\n1 0\n1 3\nFIN\n");
  run("referee", ["play", "--record", "good", "set", "--", "cat", "shots"]);
  run("referee", ["replay", "good"]);
  await visit("good.html", async (page) => {
    await says(page, "#summary", /^Board 1 of 2/);
    await page.click("#worst");
    await says(page, "#summary", /^Board 2 of 2: 2×4, 6 turns, 3 misses/);
    await checkControls(page, "Turn", 6);
    await page.fill("#scrub", "2");
    assert.deepEqual(await picture(page, 2, 4, SEA), ["x..o", "...."]);
    await page.keyboard.press("r");
    assert.deepEqual(await picture(page, 2, 4, SEA), ["xs.o", "...s"]);
    await page.click("#last");
    assert.deepEqual(await picture(page, 2, 4, SEA), ["##.!", "!..#"]);
    await says(page, "#status", /2 of 2 sunk; 2 wasted/);
    await page.keyboard.press("ArrowUp");
    assert.deepEqual(await picture(page, 1, 2, SEA), ["#."]);
  });
});

test("a failed game shows its last words as text", async () => {
  const attack = `</script><!--${HOSTILE}`;
  write(HOSTILE, "1\n1 2\n1 0 0 0 0\n#.\n");
  const player = ["sh", "-c", 'echo "$0" >&2; echo 0 1; echo "$0"', attack];
  run("referee", ["play", "--record", "bad", HOSTILE, "--", ...player], 1);
  run("referee", ["replay", "bad"]);
  await visit("bad.html", async (page) => {
    assert.ok(await page.isVisible("#fault"));
    await says(page, "#cause", /^WA at turn 2/);
    assert.equal(await page.textContent("#exchanges"), `0 1 → AGUA\n${attack}`);
    assert.equal(await page.textContent("#stderr"), `${attack}\n`);
    assert.equal(await page.textContent("option"), `${HOSTILE}: WA`);
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("an animation steps through its plan, both ways", async () => {
  write(HOSTILE, "3 2\n3 1\n");
  write("plan", run("pallets", [HOSTILE]));
  const moves = Number(run("pallets", ["check", HOSTILE, "plan"]).match(/\d+/)[0]);
  run("pallets", ["animate", HOSTILE, "plan", "--output", "small.html"]);
  await visit("small.html", async (page) => {
    assert.equal(await page.textContent("h1"), HOSTILE);
    await page.keyboard.press("+");
    await says(page, "#speed-text", /: 8$/);
    await checkControls(page, "Move", moves);
    await page.click("#last");
    assert.equal([...(await picture(page, 3, 2, STORE, 0.2)).join("")].sort().join(""), "...ooo");
    await page.click("#first");
    assert.deepEqual(await picture(page, 3, 2, STORE, 0.2), ["no", "Do", "o."]);
    assert.deepEqual(await page.locator("#order li").allTextContents(), ["pallet 3", "pallet 1"]);
  });
});

test("a plan of a million moves ends with an empty store", async (context) => {
  const instance = join(root, "bench-data/pallets/100-9999.txt");
  write("long", run("pallets", [instance, "--budget-ms", "0"]));
  run("pallets", ["animate", instance, "long", "--output", "long.html"]);
  await visit("long.html", async (page) => {
    await page.click("#play");
    const framesInASecond = async () => {
      let frames = 0;
      for (const start = performance.now(); performance.now() < start + 1000; frames++) await new Promise(requestAnimationFrame);
      return frames;
    };
    context.diagnostic(`${await page.evaluate(framesInASecond)} frames a second`);
    await page.click("#last");
    await says(page, "#status", /^Move (\d{7}) of \1; 9999 of 9999/);
    assert.match((await picture(page, 100, 100, STORE)).join(""), /^\.{9999}/);
  });
});

test("the README's pictures", { skip: !process.env.SCREENSHOTS }, async () => {
  write("bay.txt", run("referee", "generate --rows 16 --cols 16 --fleet 0,4,4,3,2 --boards 20 --seed 1".split(" ")));
  write("hunter.py", readFileSync(join(root, "crates/referee/players/hunter.py")));
  run("referee", ["play", "--record", "bay", "bay.txt", "--", "python3", "hunter.py"]);
  run("referee", ["replay", "bay"]);
  await visit("bay.html", async (page) => {
    await page.check("#reveal");
    await page.fill("#scrub", "105");
    await page.screenshot({ path: join(root, "crates/referee/page/screenshot.png") });
  });
  write("order.txt", "10 10\n13 12 47 85 3 58 29 71 66 34 8 52 91 24 77 40 19 62\n");
  write("plan", run("pallets", ["order.txt", "--work", "1000"]));
  run("pallets", ["animate", "order.txt", "plan", "--output", "order.html"]);
  await visit("order.html", async (page) => {
    await page.fill("#scrub", "210");
    await page.screenshot({ path: join(root, "crates/pallets/page/screenshot.png") });
  });
});
