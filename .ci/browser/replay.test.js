// The Battleship replay and the scoreboard.

import assert from "node:assert/strict";
import { join } from "node:path";
import * as harness from "./harness.js";

const { HOSTILE, checkControls, checkLayout, fill, frame, pictures, pointAt, root, run, says, testPage, text, texts, write } = harness;
// Unknown, hit, sunk and hidden; then misses in open water, beside a ship afloat, beside a wreck, and repeats.
const SEA = { e3edf7: ".", d93a2b: "x", "39424e": "#", a3acb7: "s", "5b9bd5": "o", f5c518: "a", ee7d11: "w", a347c9: "r" };

for (const name of ["set", "twin"]) write(name, "2\n1 2\n1 0 0 0 0\n#.\n2 5\n1 1 0 0 0\n##...\n....#\n");
write("slow", "0 0\nFIN\n0 3\n0 0\n1 0\n0 3\n0 1\n0 2\n1 2\n1 4\nFIN\n");
write("quick", "0 1\n0 0\nFIN\n0 0\n0 1\n1 4\nFIN\n");
run("referee", "play --record alone set twin -- cat slow");
run("referee", "replay alone");

testPage("a replay steps through its games, and colours each miss by its cause", "alone.html", async (page) => {
  await says(page, "#summary", /^Board 1 of 2/);
  await says(page, ".name", /: 1 turn, 0 misses$/);
  await checkLayout(page);
  await page.click("#worst");
  await says(page, "#summary", /^Board 2 of 2: 2×5/);
  await checkControls(page, "Turn", 8);
  assert.deepEqual(await pictures(page, SEA), [["##wr.", "a.o.#"]]);
  assert.deepEqual(await texts(page, "#causes td"), ["2 / 2", "1 / 1", "1 / 1", "1 / 1", "5 / 5"]);
  await fill(page, "#scrub", 2);
  await page.keyboard.press("r");
  assert.deepEqual(await pictures(page, SEA), [["xs.o.", "....s"]]);
});

testPage("shading counts the placements that cover a cell", "alone.html", async (page) => {
  await page.click("#worst");
  await page.keyboard.press("s");
  // The single ship, and the longer one in each way that is open. After a hit, only the ways through it count.
  for (const [turn, row, col, count] of [[0, 0, 0, 3], [0, 0, 2, 4], [1, 0, 2, 3], [2, 0, 1, 1], [2, 1, 3, 0]]) {
    await fill(page, "#scrub", turn);
    await pointAt(page, row, col);
    await says(page, "#readout", new RegExp(`^Row ${row}, column ${col}; placements: ${count}$`));
  }
  await fill(page, "#scrub", 0);
  const [[top]] = await pictures(page, { b6e3f: "D" });
  assert.equal(top, "?DDD?");
});

testPage("the address holds the place, and the keys work after a choice", "alone.html", async (page) => {
  await page.focus("#board");
  await page.keyboard.press("ArrowUp");
  await says(page, "#summary", /^Board 2/);
  await page.keyboard.press("ArrowLeft");
  await page.focus("#set");
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowRight"]) await page.keyboard.press(key);
  await page.waitForFunction(() => location.hash === "#set=1&board=2&turn=6");
  await page.evaluate(() => history.back());
  await says(page, "#summary", /^Board 1/);
  await page.evaluate(() => history.forward());
  await says(page, "#status", /^Turn 6 of 8/);
  await page.reload();
  await says(page, "#status", /^Turn 6 of 8/);
  await page.focus("#set");
  await page.keyboard.press(" ");
  await says(page, "#status", /^Turn 8 of 8/);
});

const entries = ["slow=cat slow", `${HOSTILE.replaceAll(/[= "']/g, "")}=cat quick`, "broken=echo 9 9"];
run("referee", ["tournament", "--record", "class", "--html", "scores.html", "set", "--", ...entries], 1);

testPage("a scoreboard opens a result beside a rival's, worst board first", "scores.html", async (page) => {
  assert.deepEqual(await texts(page, "#scoreboard td b"), ["100", "67", "34"]);
  assert.deepEqual(await texts(page, "#scoreboard td a"), ["5", "9", "WA"]);
  await says(page, "#scoreboard li", /WA on board 1, turn 1/);
  assert.equal((await page.$$("img")).length, 0);
  await page.click("#scoreboard tr:nth-child(3) a");
  await says(page, "#summary", /^Board 2 of 2/);
  assert.deepEqual(await texts(page, "#ranking option"), ["2: 5 turns more", "1: 1 turn fewer"]);
  await checkLayout(page);
  await fill(page, "#scrub", 2);
  assert.deepEqual(await pictures(page, SEA), [["x..o.", "....."], ["##...", "....."]]);
  await page.evaluate(() => history.back());
  await page.waitForSelector("#scoreboard", { visible: true });
});

const attack = `</script><!--${HOSTILE}`;
write(HOSTILE, "3\n1 1\n0 0 0 0 0\n.\n1 1\n0 0 0 0 0\n.\n1 2\n1 0 0 0 0\n#.\n");
const failing = 'seq 200 >&2; echo "$0" >&2; echo FIN; echo FIN; echo 0 1; echo "$0"';
run("referee", ["play", "--record", "bad", HOSTILE, "--", "sh", "-c", failing, attack], 1);
run("referee", "replay bad");

testPage("a failed game shows its last words as text, by board", "bad.html", async (page) => {
  await says(page, ".cause", /WA at turn 2/);
  const dialogue = ["— board 1 —", "FIN", "— board 2 —", "FIN", "— board 3 —", "0 1 → AGUA", attack];
  assert.equal(await text(page, ".exchanges"), dialogue.join("\n"));
  assert.ok((await text(page, ".stderr")).endsWith(`200\n${attack}\n`));
  const isAtEnd = ({ scrollTop, clientHeight, scrollHeight }) => scrollTop > 0 && scrollTop + clientHeight > scrollHeight - 2;
  assert.ok(await page.$eval(".stderr", isAtEnd));
  assert.equal(await text(page, "#set option"), `${HOSTILE}: WA`);
  assert.equal((await page.$$("img")).length, 0);
});

// The second game has most misses, but the record keeps fewer of its shots than of the first.
write("uneven", `2\n1 200\n1 0 0 0 0\n#${".".repeat(199)}\n1 2\n1 0 0 0 0\n#.\n`);
write("stubborn", `${"0 1\n".repeat(1200)}0 0\nFIN\n${"0 1\n".repeat(3000)}0 0\nFIN\n`);
run("referee", "play --record cut uneven -- cat stubborn");
run("referee", "replay cut");

testPage("the worst board counts the shots that the record left out", "cut.html", async (page) => {
  await page.click("#worst");
  await says(page, "#status", /^Turn 1004 of 3001; the record keeps the first 1004/);
});

run("referee", ["play", "--record", "large", join(root, "bench-data/boards/100.txt"), "--", "builtin:hunt"]);
run("referee", "replay large");

testPage("a large board zooms, pans and names the cell under the pointer", "large.html", async (page) => {
  await checkLayout(page);
  await pointAt(page, 37, 62);
  await says(page, "#readout", /^Row 37, column 62$/);
  for (let clicks = 0; clicks < 4; clicks++) await page.click("#zoom-in");
  const zoomed = await frame(page);
  assert.ok(zoomed.side > 15 && zoomed.rows[0] > 30);
  await pointAt(page, 50, 50);
  await page.mouse.down();
  await pointAt(page, 50, 46);
  await page.mouse.up();
  assert.ok(Math.abs((await frame(page)).cols[0] - zoomed.cols[0] - 4) <= 1);
  await page.click("#zoom-fit");
  assert.deepEqual((await frame(page)).cols, [0, 100]);
});

run("referee", ["replay", join(root, "crates/referee/tests/data/version-1.jsonl"), "--output", "old.html"]);

testPage("a record of version 1 opens", "old.html", async (page) => {
  await says(page, "#status", /^Turn ([1-9]\d*) of \1$/);
});
