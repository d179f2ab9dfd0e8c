// The Battleship replay and the scoreboard.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as harness from "./harness.js";

const { HOSTILE, addressHas, checkControls, checkLayout, fill, frame, hasInView, interrupt, isWhollyShown } = harness;
const { SCREENS, pictures, pointAt, read, reopenOn, root, run, says, testOnPhone, testPage, text, texts, write } = harness;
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
}, "desktop");

testPage("the address holds the place, and the keys work after a choice", "alone.html", async (page) => {
  await page.focus("#board");
  await page.keyboard.press("ArrowUp");
  await says(page, "#summary", /^Board 2/);
  await page.focus("#set");
  await page.select("#set", "twin: OK");
  for (const key of ["ArrowDown", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight", "r"]) await page.keyboard.press(key);
  await addressHas(page, /^#set=2&board=2&turn=6&reveal=1$/);
  await page.reload();
  await says(page, "#status", /^Turn 6 of 8/);
  await page.click("#reveal");
  await page.keyboard.press(" ");
  await says(page, "#status", /^Turn 8 of 8/);
  assert.equal(await page.$eval("#reveal", (box) => box.checked), false);
}, "desktop");

testPage("a board that the set has not is said to be missing", "alone.html", async (page) => {
  await page.$eval("#board", (field) => field.select());
  await page.type("#board", "15");
  await says(page, "main", /There is no board 15 here; the boards go from 1 to 2/);
  await page.evaluate(() => (location.hash = "#set=1&board=150"));
  await says(page, "#missing", /no board 150/);
  await page.click("#worst");
  assert.ok(await page.$eval("#missing", (found) => found.hidden));
}, "desktop");

const entries = ["slow=cat slow", `${HOSTILE.replaceAll(/[= "']/g, "")}=cat quick`, "broken=echo 9 9"];
run("referee", ["tournament", "--record", "class", "--html", "scores.html", "set", "--", ...entries], 1);

testPage("a scoreboard opens a result beside a rival's, worst board first", "scores.html", async (page) => {
  assert.deepEqual(await texts(page, "#scoreboard td b"), ["100", "67", "0"]);
  assert.deepEqual(await texts(page, "#scoreboard td span"), ["5", "9", "WA"]);
  await says(page, "#scoreboard h2 + ul li", /WA\s+on board 1, turn 1/);
  assert.equal((await page.$$("img")).length, 0);
  await page.click("#scoreboard tbody tr:nth-child(2) a");
  await says(page, "#summary", /^Board 2 of 2/);
  assert.deepEqual(await texts(page, "#ranking option"), ["2: 5 turns more", "1: 1 turn fewer"]);
  await checkLayout(page);
  await fill(page, "#scrub", 2);
  assert.deepEqual(await pictures(page, SEA), [["x..o.", "....."], ["##...", "....."]]);
  for (const key of ["ArrowDown", "ArrowUp", "ArrowDown"]) await page.keyboard.press(key);
  await addressHas(page, /board=1/);
  await page.evaluate(() => history.back());
  await page.waitForSelector("#scoreboard", { visible: true });
});

testPage("returning through Scores adds nothing to the history", "scores.html", async (page) => {
  const lengths = [];
  for (let visits = 0; visits < 3; visits++) {
    await page.click("#scoreboard tbody a");
    await page.waitForSelector("#viewer", { visible: true });
    await page.click("main a");
    await page.waitForSelector("#scoreboard", { visible: true });
    lengths.push(await page.evaluate(() => history.length));
  }
  assert.equal(new Set(lengths).size, 1);
}, "desktop");

write("crashes", "0 1\n0 0\nFIN\n0 3\n0 4\n");
const pair = ["--record", "pair", "set", "--", "slow=cat slow", "crash=sh -c 'cat crashes; exit 3'"];
run("referee", ["compare", ...pair], 1);
run("referee", "replay pair");
const [crashed] = JSON.parse(run("referee", ["play", "--json", "set", "--", "sh", "-c", "cat crashes; exit 3"], 1)).sets;

testPage("each player has its verdict and the totals of --json, and only common boards are compared", "pair.html", async (page) => {
  assert.equal(await text(page, "#set option"), "set: OK, RE");
  await says(page, "#runs li:last-child", new RegExp(`^crash: RE; ${crashed.turns} turns and ${crashed.misses} miss on 1 finished board$`));
  await fill(page, "#board", 2);
  assert.deepEqual(await texts(page, ".name"), ["slow: 8 turns, 5 misses", "crash: RE, not finished"]);
  assert.deepEqual(await texts(page, "#causes tr:last-child td"), ["5 / 0", "– / 1"]);
  assert.ok(await isWhollyShown(page, "#failure"));
  await says(page, "#failure", /^crash: RE at turn 3/);
  await checkLayout(page);
});

run("referee", ["compare", "--record", "early", "set", "--", "Montserrat_Casadevall_i_Puigdomenech=cat slow", "crash=sh -c 'echo 0 1; exit 3'"], 1);
run("referee", "replay early");

testPage("a crash of the second player comes first, and later boards are not reached", "early.html", async (page) => {
  await says(page, "#summary", /^Board 1 of 2/);
  assert.match((await texts(page, "#ranking option"))[0], /^1: RE/);
  await fill(page, "#board", 2);
  assert.equal((await texts(page, ".name"))[1], "crash: not reached");
}, "desktop");

write("tall", `1\n12 2\n1 0 0 0 0\n#.\n${"..\n".repeat(11)}`);
write("shots", "11 1\n10 1\n0 0\nFIN\n");
run("referee", ["compare", "--record", "tall.jsonl", "tall", "--", "Montserrat_Casadevall=cat shots", "Bartomeu_Puigdomenech=cat shots"]);
run("referee", "replay tall.jsonl");

testPage("the figures of two panels side by side are not cut off", "tall.html", async (page) => {
  await fill(page, "#scrub", 2);
  for (const line of [".name", ".caption"]) assert.ok(await isWhollyShown(page, line), line);
}, "phone");

write("wrong.cpp", Array.from({ length: 9 }, (_, line) => `int wrong${line} = undeclared_and_with_a_long_name_${line};\n`).join(""));
const students = Array.from({ length: 27 }, (_, number) => `Montserrat_Casadevall_${number}=cat slow`);
run("referee", ["tournament", "--record", "all", "--html", "many.html", "set", "twin", "--", ...students, "wrong.cpp"], 1);

run("referee", "play --record lone set -- wrong.cpp", 1);
run("referee", "replay lone");

testPage("a lone player that does not compile gets a page", "lone.html", (page) => says(page, "#failure", /CE: .*name_0/), "desktop");

testPage("a long scoreboard keeps its header, and opens a low result at the top", "many.html", async (page) => {
  const link = "#scoreboard tbody tr:last-child a";
  await page.$eval(link, (found) => found.scrollIntoView({ block: "center", inline: "center" }));
  const place = () => page.$eval(link, (found) => found.getBoundingClientRect().toJSON());
  const before = await place();
  assert.ok(before.height >= 44 && before.width >= 44);
  assert.equal(await page.$eval(`${link} span`, (found) => getComputedStyle(found).textDecorationLine), "underline");
  assert.ok(await isWhollyShown(page, "#scoreboard thead .name"));
  const linesOfFirstWord = (name) => {
    const range = document.createRange();
    range.selectNodeContents(name.firstChild);
    return range.getClientRects().length;
  };
  assert.equal(await page.$eval("#scoreboard tbody .name", linesOfFirstWord), 1);
  assert.ok(await isWhollyShown(page, "#scoreboard tbody tr:nth-last-child(2) .name"));
  await page.click(link);
  await says(page, "#failure", /^wrong.cpp: CE: .*name_0/);
  assert.ok(await isWhollyShown(page, "#failure"));
  assert.deepEqual(await page.$eval(".stderr", (found) => [found.scrollTop, found.scrollHeight > found.clientHeight]), [0, true]);
  await page.evaluate(() => history.back());
  await page.waitForSelector("#scoreboard", { visible: true });
  assert.deepEqual(await place(), before);
  assert.equal(await page.$("#partial"), null);
});

const sets = Array.from({ length: 12 }, (_, number) => `boards_of_the_final_round_${number}`);
for (const name of sets) write(name, "1\n1 2\n1 0 0 0 0\n#.\n");
write("one", "0 0\nFIN\n");
run("referee", ["tournament", "--html", "wide.html", ...sets, "--", ...students.map((student) => student.replace("slow", "one"))]);

for (const screen of [SCREENS.phone, { width: 844, height: 390 }]) {
  testOnPhone("a scoreboard shows a result at once, and keeps its header and names", "wide.html", async (page) => {
    assert.ok(await isWhollyShown(page, "#scoreboard tbody .result"));
    await page.$eval("#scoreboard tbody tr:nth-child(20) td:last-child", (found) => found.scrollIntoView({ block: "center", inline: "end" }));
    for (const name of ["#scoreboard thead .name", "#scoreboard tbody tr:nth-child(20) .name"]) assert.ok(await isWhollyShown(page, name), name);
  }, screen);
}

const stalling = "sh -c 'test -e once && touch twice && sleep 60; touch once; cat slow'";
await interrupt("referee", ["tournament", "--jobs", "1", "--html", "stopped.html", "set", "twin", "--", stalling], "twice");

testPage("a stopped tournament's scoreboard says what is missing", "stopped.html", async (page) => {
  await says(page, "h1", /partial/);
  await says(page, "#partial", /after 1 of\s+2 sets.*Not counted:\s+twin\./);
}, "desktop");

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
}, "desktop");

run("referee", ["play", "--record", "large", join(root, "bench-data/boards/100.txt"), "--", "builtin:hunt"]);
run("referee", "replay large");

testPage("a large board zooms, pans and names the cell under the pointer", "large.html", async (page) => {
  await checkLayout(page);
  await page.click("#first");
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
  await page.keyboard.press("+");
  await addressHas(page, /speed=8&view=/);
  const dragged = await frame(page);
  await page.reload();
  await says(page, "#speed-text", /^8 /);
  assert.deepEqual(await frame(page), dragged);
  await fill(page, "#scrub", 3);
  const [row, col] = (await text(page, ".caption")).match(/\d+/g).map(Number);
  assert.ok(row < 10 && (await hasInView(page, row, col)));
  await page.click("#zoom-fit");
  assert.deepEqual((await frame(page)).cols, [0, 100]);
});

run("referee", ["compare", "--record", "duel", join(root, "bench-data/boards/100.txt"), "--", "builtin:hunt", "builtin:density"]);
run("referee", "replay duel");

async function showsBothShots(page) {
  const shots = (await texts(page, ".caption")).map((caption) => caption.match(/\d+/g).map(Number));
  const shown = await Promise.all(shots.map(([row, col], panel) => hasInView(page, row, col, panel)));
  return shown.every(Boolean);
}

testPage("each player's shot stays in view through a zoom, the next turns and a change of screen", "duel.html", async (page) => {
  await fill(page, "#scrub", 5);
  for (let clicks = 0; clicks < 5; clicks++) await page.click("#zoom-in");
  assert.ok(await showsBothShots(page));
  for (const turn of [300, 901]) {
    await fill(page, "#scrub", turn);
    assert.ok(await showsBothShots(page), `at turn ${turn}`);
  }
  await addressHas(page, /turn=901/);
  await reopenOn(page, SCREENS.phone);
  await says(page, "#status", /^Turn 901/);
  assert.ok(await showsBothShots(page));
}, "desktop");

run("referee", ["replay", join(root, "crates/referee/tests/data/version-1.jsonl"), "--output", "old.html"]);

testPage("a record of version 1 opens", "old.html", async (page) => {
  await says(page, "#status", /^Turn ([1-9]\d*) of \1$/);
}, "desktop");

write("tens", run("referee", "generate --rows 10 --cols 10 --fleet 0,4,3,2,1 --boards 150 --seed 1"));
const rivals = ["Montserrat_Casadevall=builtin:density", "Bartomeu_Puigdomenech=builtin:density", "third=builtin:density"];
run("referee", ["tournament", "--record", "rivals", "tens", "--", ...rivals]);
run("referee", "replay rivals");

testPage("no figure of the table of misses is cut off, and a tie is called one", "rivals.html", async (page) => {
  await page.goto(`${page.url()}#set=1`);
  await page.setViewport({ width: 1280, height: 800 });
  assert.equal(await text(page, "#ranking option"), "1: as many turns");
  for (const players of ["1,2", "1,2,3"]) {
    await page.evaluate((players) => (location.hash = `#set=1&players=${players}`), players);
    await page.waitForFunction((count) => document.querySelectorAll("canvas").length === count, {}, players.split(",").length);
    assert.ok(await page.$eval("#causes", (table) => table.getBoundingClientRect().right <= table.closest("aside").getBoundingClientRect().right + 1));
  }
}, "desktop");

testOnPhone("two boards are large enough to read", "rivals.html", async (page) => {
  await page.click("#scoreboard tbody a");
  await page.waitForSelector("canvas");
  assert.ok((await frame(page, 1)).side >= 15);
  await checkLayout(page);
}, { width: 740, height: 340 });

write("group/Ana/main.py", "import sys\nsys.stdin.readline()\nprint(1 // 0)\n");
write("group/Bo/main.cpp", "int main() { return nothing; }\n");
write("group/Cy/notes.txt", "no program");
run("referee", "tournament --time-limit 7 --feedback pages --entries group set", 1);

testPage("a student is told what the verdict means and what the exception was, and gets a sample set", "pages/Ana.html", async (page) => {
  assert.deepEqual(await texts(page, "#verdicts li"), ["RE means runtime error: the program crashed, or ended with a status other than 0."]);
  await says(page, "#scoreboard h2 + ul", /exited with status 1 \(ZeroDivisionError/);
  const [file, address] = await page.$eval(".repeat a", (link) => [link.download, link.href]);
  write(file, decodeURIComponent(address.replace("data:text/plain,", "")));
  assert.equal(read(file).split("\n")[0], read("set").split("\n")[0]);
  assert.match(await page.$eval(".repeat", (note) => note.innerText), /7 s covers a whole set[^]*\n *referee play [^\n]* --entry \.\s*$/);
  const command = await text(page, ".repeat code");
  assert.equal(command, `referee play ${file} --time-limit 7 --entry .`);
  assert.match(run("referee", command.replace("referee ", "").replace(/\.$/, "group/Ana"), 1), /RE on board 1/);
}, "phone");

testPage("an entry that did not compile is not told that it played", "pages/Bo.html", async (page) => {
  await says(page, "#scoreboard h2 + ul", /The file that was chosen to play is main.cpp/);
  await says(page, "#verdicts", /CE means compile error/);
}, "desktop");

testPage("an entry with no program is told that it comes last", "pages/Cy.html", (page) => says(page, "#reckoning", /holds no program, so it comes last/), "desktop");

write("fresh.jsonl", readFileSync(join(root, "crates/referee/tests/data/version-4-fresh.jsonl"), "utf8"));
run("referee", "replay fresh.jsonl");

testPage("a player is not called interrupted on boards that it was never given", "fresh.html#set=2&players=1,2", async (page) => {
  assert.deepEqual(await texts(page, "#set option"), ["secret: OK, not played", "secret (fresh boards): not played, OK"]);
}, "desktop");

testOnPhone("the chooser of sets can be read", "rivals.html#set=1", async (page) => {
  assert.ok(await page.$eval("#set", (chooser) => chooser.offsetWidth >= 100));
  await checkLayout(page);
}, { width: 740, height: 340 });

testPage("a shared comparison restores the view of each board", "duel.html", async (page) => {
  await fill(page, "#scrub", 300);
  for (let clicks = 0; clicks < 3; clicks++) await page.click("#zoom-in");
  await fill(page, "#scrub", 330);
  await addressHas(page, /turn=330/);
  const before = [await frame(page, 0), await frame(page, 1)];
  await reopenOn(page, SCREENS.desktop);
  await says(page, "#status", /^Turn 330/);
  assert.deepEqual([await frame(page, 0), await frame(page, 1)], before);
}, "desktop");

testPage("a player that finished no board does not cost the other its misses", "early.html", async (page) => {
  const misses = (await text(page, "#runs li")).match(/(\d+) misses/)[1];
  const cells = await texts(page, "#causes tr:last-child td");
  assert.ok(cells[0].endsWith(` / ${misses}`) && cells[1] === "– / –", String(cells));
}, "desktop");
