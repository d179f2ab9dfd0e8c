// The pallet animation.

import assert from "node:assert/strict";
import { join } from "node:path";
import * as harness from "./harness.js";

const { HOSTILE, addressHas, checkControls, checkLayout, fill, frame, hasInView, isWhollyShown } = harness;
const { SCREENS, pictures, pointAt, reopenOn, root, run, says, testPage, text, texts, write, writtenAfter } = harness;
// Empty, not requested, due, and next.
const STORE = { "22262b": ".", d9cfb8: "o", e0402a: "D", "1c5fb0": "n" };

write(HOSTILE, "3 2\n6 3 1\nEmpty: 2\n");
write("small", "4N 3E 4S 1S 3E 4S");
run("pallets", ["animate", HOSTILE, "small"]);

testPage("an animation steps through its plan, both ways", "small.html", async (page) => {
  assert.equal(await text(page, "h1"), HOSTILE);
  await checkLayout(page);
  await checkControls(page, "Move", 6);
  assert.deepEqual(await pictures(page, STORE), [[".o", "..", "o."]]);
  await page.click("#first");
  assert.deepEqual(await pictures(page, STORE), [["n.", "Do", "o."]]);
  await says(page, "#status", /1 of 3 pallets retrieved/);
  await says(page, "#move", /^Next: 4N, pallet 4 north to cell 2$/);
  assert.deepEqual(await texts(page, "#order li"), ["pallet 3, on cell 3", "pallet 1, on cell 1"]);
  assert.ok((await texts(page, "#legend li")).includes("an empty cell"));
  await pointAt(page, 0, 0);
  await says(page, "#readout", /^Cell 1 \(row 1, column 1\): pallet 1, no. 3 to leave$/);
});

write("far", "100 100\n1234 5678\n");
write("illegal", "9999 9998 7777S");
run("pallets", "animate far illegal", 1);

testPage("an invalid plan opens at its illegal move", "illegal.html", async (page) => {
  await says(page, "#failure", /^Invalid: line 1: move 3 \(7777S\) is illegal/);
  assert.ok(await isWhollyShown(page, "#failure"));
  await checkLayout(page);
  await says(page, "#status", /^Move 2, and move 3 is illegal/);
  const { rows, cols, side } = await frame(page);
  assert.ok(side >= 20 && rows[0] < 77 && 77 < rows[1] && cols[0] < 76 && 76 < cols[1]);
});

testPage("Back from an illegal move leaves it in view", "illegal.html", async (page) => {
  await page.click("#back");
  await says(page, "#status", /^Move 1/);
  assert.ok(await hasInView(page, 77, 76));
}, "desktop");

write("trip", run("pallets", "far --work 0"));
run("pallets", "animate far trip");

/** Whether every move that the caption names starts in view. */
async function showsNextMoves(page) {
  const cells = (await text(page, "#move")).match(/\d+(?=[NSEW])/g).map((number) => number - 1);
  const shown = await Promise.all(cells.map((cell) => hasInView(page, Math.floor(cell / 100), cell % 100)));
  return shown.every(Boolean);
}

testPage("Follow keeps the moves in view, also through a zoom, until a drag", "trip.html", async (page) => {
  await checkLayout(page);
  await page.click("#follow");
  for (const move of [5, 60, 400, 700]) {
    await fill(page, "#scrub", move);
    assert.ok(await showsNextMoves(page), `at move ${move}`);
  }
  await page.click("#zoom-fit");
  for (let clicks = 0; clicks < 6; clicks++) await page.keyboard.press("i");
  assert.ok((await frame(page)).side >= 20 && (await showsNextMoves(page)));
  await page.mouse.move(200, 200);
  await page.mouse.down();
  await page.mouse.move(150, 150);
  await page.mouse.up();
  assert.equal(await page.$eval("#follow", (box) => box.checked), false);
});

testPage("the readout follows a view that moves under a still pointer", "trip.html", async (page) => {
  await page.click("#follow");
  await page.mouse.move(200, 200);
  await says(page, "#readout", /^Cell/);
  await fill(page, "#scrub", 700);
  const corner = await page.$eval("canvas", (canvas) => canvas.getBoundingClientRect().toJSON());
  const { x, y, side } = await frame(page);
  const [, row, col] = (await text(page, "#readout")).match(/row (\d+), column (\d+)/);
  assert.ok(Math.abs((200 - corner.y - y) / side + 0.5 - row) < 0.6 && Math.abs((200 - corner.x - x) / side + 0.5 - col) < 0.6);
}, "desktop");

testPage("the wheel zooms by as much as it is turned", "trip.html", async (page) => {
  const turn = (canvas, deltaY) => canvas.dispatchEvent(new WheelEvent("wheel", { deltaY }));
  const { side } = await frame(page);
  for (let events = 0; events < 10; events++) await page.$eval("canvas", turn, -3);
  assert.ok((await frame(page)).side < 1.15 * side);
  await page.$eval("canvas", turn, -300);
  assert.ok((await frame(page)).side > 1.8 * side);
}, "desktop");

testPage("no dark strip is drawn beside a full part of the store", "trip.html", async (page) => {
  const longestDarkRun = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const isDark = (x, y) => data[4 * (y * canvas.width + x)] === 0x22;
    const longest = (line) => Math.max(...line.map(Number).join("").split("0").map((run) => run.length));
    const last = (length) => Array.from({ length: 9 }, (_, back) => length - 1 - back);
    const darkLines = (ends, length, dark) => ends.map((end) => Array.from({ length }, (_, at) => dark(end, at)).filter(Boolean).length > length * 0.8);
    return Math.max(longest(darkLines(last(canvas.width), canvas.height, isDark)), longest(darkLines(last(canvas.height), canvas.width, (y, x) => isDark(x, y))));
  };
  for (const zoom of [5, 6, 7, 8, 9, 10, 11]) {
    await page.evaluate((zoom) => (location.hash = `#move=0&view=${zoom},0,0`), zoom);
    await page.waitForFunction((zoom) => location.hash.includes(`view=${zoom},`) && !location.hash.endsWith(",0,0"), { polling: 20 }, zoom);
    // The gap between two tiles is dark too, but narrow.
    assert.ok((await page.$eval("canvas", longestDarkRun)) <= (await frame(page)).side * 0.08 + 1, `at zoom ${zoom}`);
  }
}, "desktop");

write("robots", "100 100 9999 Empty: 1 5050 10000 Motion: parallel");
write("apart", "5051W\n2W 5052W\n9999E");
run("pallets", "animate robots apart");

testPage("Follow zooms out for a step whose moves lie far apart, and then back in", "apart.html", async (page) => {
  await page.click("#follow");
  assert.ok((await frame(page)).side >= 20 && (await showsNextMoves(page)));
  await page.click("#step");
  assert.ok(await showsNextMoves(page));
  await page.click("#step");
  assert.ok((await frame(page)).side >= 20 && (await showsNextMoves(page)));
}, "desktop");

testPage("a zoomed address from a desktop shows its subject on a phone", "trip.html", async (page) => {
  await page.evaluate(() => (location.hash = "#move=0&view=5,90,82"));
  await page.waitForFunction(() => document.querySelector("#status").textContent.startsWith("Move 0"));
  await page.keyboard.press("ArrowRight");
  await addressHas(page, /move=1&/);
  assert.ok(await showsNextMoves(page));
  await reopenOn(page, SCREENS.phone);
  await says(page, "#status", /^Move 1 /);
  assert.ok(await showsNextMoves(page));
}, "desktop");

write("row", "40 40\n1560 1599 1559\n");
write("three", "1560S 1599E 1559S 1599E");
run("pallets", "animate row three");

testPage("a departure can be chosen, is said in words, and is kept in the address", "three.html", async (page) => {
  await says(page, "#departure", /^No pallet has left yet/);
  await page.click("#go-departure");
  await page.keyboard.type("3");
  await says(page, "#departure", /^Departure 3: pallet 1559 left at move 4\.$/);
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowUp");
  await says(page, "#departure", /^Departure 2: pallet 1599 left at move 2\.$/);
  await fill(page, "#go-step", 3);
  for (const key of ["d", "+"]) await page.keyboard.press(key);
  await addressHas(page, /^#move=3&speed=8&view=/);
  const before = await frame(page);
  await page.reload();
  await says(page, "#status", /^Move 3 of 4/);
  await says(page, "#speed-text", /^8 /);
  assert.deepEqual(await frame(page), before);
  assert.ok(!(await hasInView(page, 0, 0)));
  await page.evaluate(() => (location.hash = "#departure=1&speed=x&view=9"));
  await says(page, "#status", /^Move 1 of 4/);
});

const full = join(root, "bench-data/pallets/100-9999.txt");
write("long", run("pallets", [full, "--budget-ms", "0"]));
run("pallets", ["animate", full, "long"]);

testPage("a plan of a million moves ends with an empty store", "long.html", async (page) => {
  await page.click("#last");
  await says(page, "#status", /^Move (\d{7}) of \1; 9999 of 9999/);
  assert.match((await pictures(page, STORE)).flat().slice(0, 90).join(""), /^\.{9000}$/);
}, "desktop");

write("floor", "3 4\n2 8\nEmpty: 1 12\nDoors: 1 12\nOrder: any\nMotion: block\n");
write("steps", "9E 10E 11E\n10W 11W 12W\n2W 3W 8S\n");
run("pallets", "animate floor steps");

testPage("a step's pallets move together, and every door is marked", "steps.html", async (page) => {
  await checkLayout(page);
  await says(page, "#move", /^Next, 3 moves at once: 9E, 10E, 11E$/);
  await page.click("#step");
  await says(page, "#status", /^Step 1 of 3; 3 moves; 0 of 2/);
  assert.deepEqual(await pictures(page, STORE), [[".Doo", "oooD", ".ooo"]]);
  await page.click("#last");
  await says(page, "#status", /^Step 3 of 3; 9 moves; 2 of 2/);
  assert.deepEqual(await pictures(page, STORE), [[".o.o", "ooo.", "ooo."]]);
  await page.click("#first");
  assert.deepEqual(await pictures(page, STORE), [[".Doo", "oooD", "ooo."]]);
  assert.deepEqual(await pictures(page, { "1fae53": "G" }, 0.03), [["G???", "????", "???G"]]);
});

write("doors", "1 5\n2 5\nEmpty: 1\nDoors: 1 5\n");
write("waited", "2W");
run("pallets", "animate doors waited");

testPage("a pallet that waits on a door leaves with the one before it, and comes back with it", "waited.html", async (page) => {
  await page.click("#last");
  assert.deepEqual(await pictures(page, STORE), [["..oo."]]);
  await page.click("#back");
  assert.deepEqual(await pictures(page, STORE), [[".Doon"]]);
}, "desktop");

write("both", "3x4 5 8 Doors: 9 12 Order: any Motion: parallel");
write("together", "5S 8S");
run("pallets", "animate both together");

testPage("pallets that leave in one step are all named, and each is a departure of its own", "together.html", async (page) => {
  await page.keyboard.press("End");
  await says(page, "#departure", /^Departure 2: pallet 8 left by door 12 at step 1\. With it: pallet 5 by door 9\.$/);
  await fill(page, "#go-departure", 1);
  await says(page, "#departure", /^Departure 1: pallet 5 left by door 9 /);
  await addressHas(page, /^#departure=1$/);
  await page.reload();
  await says(page, "#departure", /^Departure 1: pallet 5/);
  await page.keyboard.press("ArrowDown");
  await says(page, "#departure", /^Departure 2: pallet 8/);
}, "desktop");

write("docks", "100 100 9617 9883 9750 Doors: 9917 9950 9983 Order: any");
write("docked", run("pallets", "docks --work 0"));
run("pallets", "animate docks docked");
const { departures } = JSON.parse(run("pallets", "check --json docks docked"));

testPage("the table of departures can be sorted and searched, and a row goes to its moment", "docked.html", async (page) => {
  const rows = async () => (await texts(page, "#departures tbody tr")).join(" ");
  const lines = departures.map(({ pallet, step, door }, rank) => `${rank + 1}${pallet}${step}${door}${step}`);
  assert.equal(await rows(), lines.join(" "));
  for (let clicks = 0; clicks < 2; clicks++) await page.click("#departures th:last-child button");
  assert.equal(await rows(), lines.toReversed().join(" "));
  await page.type("#search", `door ${departures[0].door}`);
  assert.equal(await rows(), lines[0]);
  for (const [step, found] of [[departures[0].step, lines[0]], [departures[1].step, ""]]) {
    await fill(page, "#search", `door ${departures[0].door}, move ${step}`);
    assert.equal(await rows(), found);
  }
  await fill(page, "#search", departures[1].pallet);
  await page.click("#departures tbody tr");
  await says(page, "#status", new RegExp(`^Move ${departures[1].step} of`));
  assert.ok(await isWhollyShown(page, "canvas"));
});

testPage("with Follow, Step shows the door of the departure that its caption names", "docked.html", async (page) => {
  await page.click("#follow");
  for (const { step, door } of departures) {
    await fill(page, "#scrub", step - 1);
    await page.click("#step");
    await says(page, "#departure", new RegExp(`by door ${door} at move ${step}`));
    assert.ok(await hasInView(page, 99, (door - 1) % 100));
  }
});

testPage("the table scrolls to the present departure, also past its first rows", "long.html", async (page) => {
  for (const departure of [60, 5000, 3]) {
    await fill(page, "#go-departure", departure);
    assert.equal(await text(page, "#departures [aria-current=true] td"), String(departure));
    const [row, box] = await Promise.all(["#departures [aria-current=true]", "#listing"].map((part) => page.$eval(part, (found) => found.getBoundingClientRect().toJSON())));
    assert.ok(box.top < row.top && row.bottom <= box.bottom + 1);
  }
}, "desktop");

const cells = Array.from({ length: 30 }, (_, at) => 39_001 + 2 * at);
write("crowd", `200 200 1 Empty: ${cells.join(" ")} Motion: parallel`);
write("crowded", cells.map((cell) => `${cell + 1}W`).join(" "));
run("pallets", "animate crowd crowded", 1);

testPage("a long line of next moves names no more than fit", "crowded.html", async (page) => {
  await page.click("#first");
  await says(page, "#move", /^Next, 30 moves at once: 39002W.* more$/);
  assert.ok(await isWhollyShown(page, "#move"));
}, "phone");

write("hall.csv", `"<b>",B7,#,I\nP,.,.,D\n`);
write("hall", "Map: hall.csv\nB7\nRobots: 1 8");
write("commands", "E-\nU-\nS-\nEN\nE-\nD-");
run("pallets", "animate hall commands");

testPage("walls, labels, inbound cells and robots are drawn, and are in the legend", "commands.html", async (page) => {
  await checkLayout(page);
  assert.deepEqual(await pictures(page, { ...STORE, "8d97a3": "#" }, 0.12), [["oD#.", "o..."]]);
  assert.deepEqual(await pictures(page, { "10b9d6": "I" }, 0.03), [["???I", "????"]]);
  assert.match(await text(page, "#legend"), /label.*a wall.*inbound cell.*a robot.*lifted/);
  const loaded = async () => (await pictures(page, { "7b2fe0": "L" }, 0.28)).flat().join("");
  for (const [step, picture] of [[1, "????????"], [2, "?L??????"], [5, "???????L"], [6, "????????"], [3, "?????L??"]]) {
    await fill(page, "#scrub", step);
    assert.equal(await loaded(), picture);
  }
  await says(page, "#move", /^Next: robot 1 east, 2 north$/);
  await pointAt(page, 1, 1);
  await says(page, "#readout", /pallet B7, no. 1 to leave; robot 1, loaded$/);
  await fill(page, "#search", "b7");
  assert.deepEqual(await texts(page, "#departures td"), ["1", "B7", "6", "8", "6"]);
  assert.deepEqual((await writtenAfter(page, "#first")).filter((words) => isNaN(words)), ["<b>", "B7"]);
});

testPage("no caption is cut off", "docked.html", async (page) => {
  await fill(page, "#scrub", departures[1].step);
  await pointAt(page, 96, 16);
  for (const caption of ["#move", "#departure", "#readout", "#status"]) assert.ok(await isWhollyShown(page, caption), caption);
}, "phone");

testPage("doors show their numbers, and the legend has every mark", "docked.html", async (page) => {
  assert.deepEqual((await writtenAfter(page, "#step")).filter((words) => words > 9000), ["9917", "9950", "9983"]);
  assert.match(await text(page, "#legend"), /where a pallet moves next.*cross-hair/);
}, "desktop");

testPage("the arrows stay in a number field until Enter", "docked.html", async (page) => {
  await page.click("#go-step");
  for (const key of ["2", "ArrowLeft", "1"]) await page.keyboard.press(key);
  await says(page, "#status", /^Move 12 of/);
  for (const key of ["Enter", "ArrowLeft"]) await page.keyboard.press(key);
  await says(page, "#status", /^Move 11 of/);
}, "desktop");

write("narrow", "3x4 1 Empty: 7 Motion: parallel");
write("clash", "6E 8W");
run("pallets", "animate narrow clash", 1);

testPage("a clash outlines both of its shifts", "clash.html", async (page) => {
  assert.deepEqual(await pictures(page, { d000d0: "X" }, 0.03), [["????", "?X?X", "????"]]);
}, "desktop");

write("slow", "1 3 1 2 Order: any Motion: block Handling: 2");
write("handled", "2E 1E\n-\n-\n2E");
run("pallets", "animate slow handled");

testPage("a served pallet stays on its door while it is handled, through steps that move nothing", "handled.html", async (page) => {
  const moments = ["DD.", ".DH", ".DH", ".D.", "..H"];
  for (const step of [1, 2, 3, 4, 3, 2, 1, 0]) {
    await fill(page, "#scrub", step);
    assert.deepEqual(await pictures(page, { ...STORE, f2a91e: "H" }), [[moments[step]]]);
  }
  // After the axes come the numbers of the two departures, and that of the door.
  assert.deepEqual((await writtenAfter(page, "#step")).slice(-3), ["2", "1", "3"]);
}, "desktop");

harness.testOnPhone("the store is large, with its controls beside it", "steps.html", async (page) => {
  assert.ok((await frame(page)).side >= 80);
  await checkLayout(page);
}, { width: 740, height: 340 });

write("timed", "Map: hall.csv\nB7\nRobots: 8 1 Lift: 2 Turn: 2");
write("slowly", "-T -T -E -U -U -T -T -S -T -T NE -E -D -D".replaceAll(" ", "\n"));
run("pallets", "animate timed slowly");

testPage("a robot shows its number, its axis, and a lift or a turn under way", "slowly.html", async (page) => {
  await pointAt(page, 0, 0);
  await says(page, "#readout", /robot 2, unloaded, facing north and south$/);
  for (const [step, col, words] of [[1, 0, /unloaded, turning$/], [2, 0, /facing east and west$/], [4, 1, /half raised/]]) {
    await fill(page, "#scrub", step);
    await pointAt(page, 0, col);
    await says(page, "#readout", words);
  }
  const written = await writtenAfter(page, "#first");
  assert.deepEqual(written.slice(written.indexOf("<b>") - 2, written.indexOf("<b>")), ["1", "2"]);
}, "desktop");

write("ends", "3x120 121 240 Doors: 241 360 Order: any Motion: parallel");
write("at-once", "121S 240S");
run("pallets", "animate ends at-once");

testPage("Follow shows every door by which a pallet leaves in one step", "at-once.html", async (page) => {
  await page.click("#last");
  await page.click("#follow");
  assert.ok((await hasInView(page, 2, 0)) && (await hasInView(page, 2, 119)));
}, "desktop");

write("names.csv", "P,P,P,P,P,P,P\nP,P,TEA,D,P,P,P\nP,P,P,OIL,P,P,P\nFROZEN-PEAS-2026-000417,P,P,P,P,P,.\n");
write("names", "Map: names.csv\nTEA\nMotion: parallel\nHandling: 1");
write("named", "10E");
run("pallets", "animate names named");

testPage("a long label is shortened, and no door's number covers a label", "named.html", async (page) => {
  const press = (button) => {
    const boxes = [];
    CanvasRenderingContext2D.prototype.fillText = function (words, x, y) {
      boxes.push({ words, x, y, size: parseFloat(this.font.match(/[\d.]+px/)[0]) });
    };
    button.click();
    return boxes;
  };
  const boxes = await page.$eval("#last", press);
  assert.ok(boxes.some(({ words }) => /^F.*….*417$/.test(words)), JSON.stringify(boxes));
  const door = boxes.findLast(({ words }) => words === "11");
  for (const label of boxes.filter(({ words }) => ["TEA", "OIL"].includes(words))) {
    assert.ok(Math.abs(label.y - door.y) >= (label.size + door.size) / 2, JSON.stringify([label, door]));
  }
});

harness.testOnPhone("no control runs off a narrow screen", "docked.html", checkLayout, { width: 320, height: 560 });
