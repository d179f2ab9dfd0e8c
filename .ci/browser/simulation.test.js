// The page of a simulation.

import assert from "node:assert/strict";
import * as harness from "./harness.js";

const { HOSTILE, addressHas, fill, isWhollyShown, pictures, pointAt, read, run, says, testPage, text, texts, write } = harness;
// Empty, not requested, requested, and served.
const STORE = { "22262b": ".", d9cfb8: "o", e0402a: "R", f2a91e: "S" };

write(HOSTILE, "2x4 Empty: 6 7 8 Motion: parallel");
write("log.csv", "step,pallet\n0,5\n40,1\n");
run("pallets", ["simulate", HOSTILE, "--log", "log.csv", "--output", "day.html"]);

async function goTo(page, step) {
  await fill(page, "#go-step", step);
  return (await pictures(page, STORE)).flat().join("");
}

testPage("a request lights up as it arrives, and its pallet stays in the store", "day.html", async (page) => {
  assert.equal(await text(page, "h1"), `Waits in ${HOSTILE}`);
  assert.equal(await goTo(page, 0), "ooooR...");
  assert.match(await goTo(page, 3), /^[o.]{7}S$/);
  assert.deepEqual([...(await goTo(page, 40))].sort().join(""), "...Roooo");
  await says(page, "#status", /1 served, 1 waiting$/);
  assert.deepEqual(await texts(page, "#departures tbody tr:first-child td"), ["1", "5", "0", "3", "8", "3"]);
}, "desktop");

testPage("a row goes to its request's arrival, and that stays marked until it is served", "day.html", async (page) => {
  const marks = async () => (await pictures(page, { ffe600: "M" }, 0.03)).flat().join("").replaceAll("?", "");
  await page.click("#departures tbody tr:last-child");
  await says(page, "#departure", /^The request to pick pallet 1 came at step 40, and has waited 0 steps/);
  await page.click("#step");
  await addressHas(page, /step=41&request=2/);
  await page.reload();
  await says(page, "#departure", /has waited 1 step\./);
  assert.equal(await marks(), "M");
  assert.equal(await text(page, "#departures [aria-current=true] td"), "2");
  await page.click("#last");
  await says(page, "#departure", /^Departure 2: pallet 1 was served/);
  await page.click("#first");
  assert.equal(await marks(), "");
});

write("hall.csv", "A,B,#,I\nC,.,.,D\n");
write("hall", "Map: hall.csv\nMotion: parallel\nHandling: 1");
write("unix.csv", "time,pallet,kind\n2026-03-02 08:00,B,ship\n2026-03-02 09:30,N,store\n2026-09-02 10:00,N,pick\n");
run("pallets", "simulate hall --log unix.csv --step-seconds 1 --empty 3,4 --output year.html");

testPage("idle time is skipped, pallets ship and enter, and a log's waits are plotted by their dates", "year.html", async (page) => {
  assert.ok(read("year.html").length < 200_000);
  assert.match(await text(page, "svg"), /2026-0[4-8]-\d\d/);
  const pallets = async () => (await pictures(page, STORE)).flat().join("").replaceAll(/[.?]/g, "").length;
  await page.click("tr[data-run='1']");
  await page.click("#first");
  const counts = [await pallets()];
  for (const [button, departure] of [["#last", 0], ["", 2], ["#first", 0]]) {
    await (button ? page.click(button) : fill(page, "#go-departure", departure));
    counts.push(await pallets());
  }
  await fill(page, "#go-step", 1000);
  assert.deepEqual(counts, [3, 3, 3, 3]);
  await page.click("#back");
  await says(page, "#move", /^Next: \d+ idle steps/);
  assert.equal(await pallets(), 2);
  await page.click("#last");
  await says(page, "#status", /^Step (\d{8}) of \1, at 10:00:\d\d of 2026-09-02;/);
}, "desktop");

write("store", "6x8 Doors: 44 Motion: block");
const options = "store --rate 0.05,0.1,3 --empty 3,6 --requests 200 --work 0";
const { runs } = JSON.parse(run("pallets", `simulate ${options} --json --output study.html`));

testPage("the plot has a line for each number of empty cells, and the table the figures", "study.html", async (page) => {
  assert.deepEqual(await texts(page, "figcaption > span"), ["3 empty cells", "6 empty cells"]);
  assert.equal((await page.$$("#plot a")).length, runs.length);
  assert.deepEqual(await texts(page, "#results td:nth-child(6)"), runs.map((one) => String(one.longest_wait)));
  await says(page, "#results .failure", /^At a rate of 3 the store can't keep up/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

testPage("a row or a point plays its run, and the page says which that is", "study.html", async (page) => {
  await says(page, "#shown", /^This is store with 6 empty cells, 200 random requests at a rate of 0.1, and seed 0\.$/);
  await page.click("tr[data-run='0']");
  await says(page, "#shown", /3 empty cells.*rate of 0.05/);
  await says(page, "#play", /Pause/);
  assert.ok(await isWhollyShown(page, "canvas"));
  await page.click("#to-results");
  await page.click("#plot a[data-run='5']");
  await says(page, "#shown", /6 empty cells.*rate of 3/);
  await page.click("#first");
  assert.equal((await pictures(page, STORE)).flat().join("").replaceAll(/[^.]/g, "").length, 6);
});

testPage("a shared moment opens on the store, and the bare page on the plot", "study.html", async (page) => {
  await page.reload();
  assert.equal(await page.evaluate(() => scrollY), 0);
  await page.goto(`${page.url().split("#")[0]}#run=2&departure=7`);
  await page.reload();
  await says(page, "#departure", /^Departure 7:/);
  assert.ok(await isWhollyShown(page, "canvas"));
});

testPage("the keys and the wheel scroll the page past the store", "study.html", async (page) => {
  await page.keyboard.press("End");
  await page.waitForFunction(() => scrollY + innerHeight >= document.documentElement.scrollHeight - 1, { timeout: 8000 });
  await says(page, "#status", /^Step 0 /);
  const before = await page.evaluate(() => scrollY);
  await pointAt(page, 2, 2);
  await page.mouse.wheel({ deltaY: -120 });
  await page.waitForFunction((before) => scrollY < before, { timeout: 8000 }, before);
}, "desktop");

write("tiny", "2x3 Motion: block");
const many = "--rate 0.001,0.002,0.003,0.004,0.005,0.006,0.007,0.008,0.009,0.01 --empty 1,2,3 --requests 3500 --work 0";
run("pallets", `simulate tiny ${many} --output cut.html`);

testPage("a page that cannot hold all runs keeps the start of each, and gives the command for the whole", "cut.html", async (page) => {
  await page.click("tr[data-run='4']");
  await says(page, "#command", /^pallets simulate tiny --rate 0.002 --requests 3500 --empty 2 /);
  run("pallets", (await text(page, "#command")).replace("pallets ", ""));
  assert.match(read("run.html"), /2 empty cells, 3500 random requests at a rate of 0.002/);
  assert.doesNotMatch(read("run.html"), /data-cut/);
}, "desktop");

const holes = "1,2,3,4,5,6,7,8,9";
run("pallets", `simulate store --rate 0.02,0.13 --empty ${holes} --requests 300 --work 0 --output lines.html`);
run("pallets", "simulate store --rate 0.02 --empty 1,2,3 --requests 100 --work 0 --output few.html");

testPage("each line has a colour of its own, and a slow run does not flatten the rest", "lines.html", async (page) => {
  const colours = await page.$$eval("figcaption .swatch", (found) => found.map((one) => one.style.background));
  assert.equal(new Set(colours).size, 9);
  const tops = await page.$$eval("#plot a", (found) => found.map((one) => parseFloat(one.style.top)).sort((one, other) => one - other));
  assert.ok(tops[tops.length >> 1] < 75, String(tops));
}, "desktop");

testPage("an axis shows no half of an empty cell", "few.html", async (page) => {
  assert.deepEqual((await texts(page, "svg text")).filter((words) => /\d\.\d/.test(words)), []);
}, "desktop");

// A night shift: five requests in each hour from 22:00 to 03:59.
const night = Array.from({ length: 30 }, (_, at) => `${(22 + Math.floor(at / 5)) % 24}:${10 + 9 * (at % 5)}:00,${1 + ((at * 7) % 30)}\n`);
write("night.csv", `time,pallet\n${night.join("")}`);
run("pallets", "simulate store --log night.csv --step-seconds 6 --empty 1,6,8 --work 0 --output night.html");

testPage("a day with a clock shows times and minutes, and a search or a typed time goes there", "night.html", async (page) => {
  assert.deepEqual((await texts(page, "svg text")).map((words) => words.trim()).filter((words) => /^\d\d:00$/.test(words)), ["22:00", "23:00", "00:00", "01:00", "02:00", "03:00"]);
  await says(page, "#status", /^Step 0 of \d+, at 22:10:00 of day 1;/);
  await fill(page, "#search", "01:00");
  await says(page, "#status", /at 01:\d\d:\d\d of day 2;/);
  assert.deepEqual((await texts(page, "#departures td:nth-child(3)")).sort(), [10, 19, 28, 37, 46].map((minute) => `01:${minute}:00`));
  assert.match(await text(page, "#departures td:last-child"), /^\d+\.\d$/);
  await page.click("#departures tbody tr");
  await page.click("#step");
  await says(page, "#departure", /came at 01:10:00, and has waited 0\.1 minutes/);
  await fill(page, "#go-time", "2:19");
  await says(page, "#status", /at 02:19:00 of day 2;/);
});

testPage("the nearest point of the plot wins, and goes to its hour", "night.html", async (page) => {
  const points = await page.$$eval("#plot a", (found) => found.slice(6).map((one) => ({ run: Number(one.dataset.run), ...one.getBoundingClientRect().toJSON() })));
  const apart = (at) => Math.abs(points[at].top - points[at + 6].top);
  const closest = [0, 1, 2, 3, 4, 5].filter((at) => apart(at) >= 2).sort((one, other) => apart(one) - apart(other))[0];
  assert.ok(apart(closest) < 10, "the two points overlap");
  for (const { run, left, top, width, height } of [points[closest], points[closest + 6]]) {
    await page.evaluate(() => scrollTo(0, 0));
    await page.mouse.click(left + width / 2, top + height / 2);
    await says(page, "#shown", new RegExp(`with ${[1, 6, 8][run]} empty cells`));
    await says(page, "#status", new RegExp(`at 0?${(22 + closest) % 24}:`));
    await page.click("#play");
  }
}, "desktop");

testPage("a sorted table stays where it is while the day goes on", "study.html", async (page) => {
  for (let clicks = 0; clicks < 2; clicks++) await page.click("#departures th:last-child button");
  for (const departure of [20, 90, 150]) {
    await fill(page, "#go-departure", departure);
    assert.equal(await page.$eval("#listing", (listing) => listing.scrollTop), 0);
  }
}, "desktop");

testPage("a followed request gets its mark back", "day.html", async (page) => {
  await page.click("#departures tbody tr:last-child");
  for (const step of [4, 41, 1000, 41]) await fill(page, "#go-step", step);
  await says(page, "#departure", /^The request to pick pallet 1 /);
}, "desktop");

write("sparse.csv", `step,pallet\n${Array.from({ length: 4000 }, (_, at) => `${50 * at},${1 + (at % 5)}\n`).join("")}`);
run("pallets", "simulate tiny --log sparse.csv --empty 1 --work 0 --output sparse.html");

testPage("a choice does not read the whole list of idle times for each request", "sparse.html", async (page) => {
  await page.evaluateOnNewDocument(() => {
    const { parse } = JSON;
    globalThis.reads = 0;
    const counting = { get: (list, key) => (globalThis.reads++, list[key]) };
    JSON.parse = (text) => parse(text, (key, value) => (key === "skips" ? new Proxy(value, counting) : value));
  });
  await page.reload();
  await says(page, "#found", /of 4000/);
  const reads = await page.evaluate(() => globalThis.reads);
  assert.ok(reads > 4000 && reads < 4000 * 200, String(reads));
}, "desktop");

harness.testOnPhone("no control runs off a narrow screen", "night.html", async (page) => {
  const rights = await page.$$eval("main button, main input", (found) => found.map((one) => one.getBoundingClientRect().right));
  assert.ok(Math.max(...rights) <= 320, String(rights));
}, { width: 320, height: 560 });

write("crew", "4x5 Doors: 18 Robots: 1");
const sizing = JSON.parse(run("pallets", "size crew --rate 0.02 --requests 40 --work 0 --robots 1-3 --empty 2-6:2 --limits mean=22 --costs robot=50,cell=7 --json --output designs.html"));

testPage("each design that was tried shows its cost and its passes, and the best one's day plays", "designs.html", async (page) => {
  const { best, designs } = sizing;
  for (const { robots, empty, cost, passes, runs } of designs) {
    await says(page, `#designs tbody tr:nth-child(${robots}) td:nth-of-type(${empty / 2})`, new RegExp(`^${cost}${passes} of ${runs}`));
  }
  assert.equal(await text(page, "#designs .best b"), String(best.cost));
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await page.click("button.run");
  await says(page, "#play", /Pause/);
  await says(page, "#shown", new RegExp(`${best.robots} robots? and ${best.empty} empty cells`));
});
