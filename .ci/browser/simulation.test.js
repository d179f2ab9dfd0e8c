// The page of a simulation.

import assert from "node:assert/strict";
import { HOSTILE, fill, pictures, run, says, testPage, text, texts, write } from "./harness.js";

// Empty, not requested, requested, and served.
const STORE = { "22262b": ".", d9cfb8: "o", e0402a: "R", f2a91e: "S" };

write(HOSTILE, "2x4 Empty: 6 7 8 Motion: parallel");
write("log.csv", "step,pallet\n0,5\n40,1\n");
run("pallets", ["simulate", HOSTILE, "--log", "log.csv", "--output", "day.html"]);

testPage("a request lights up as it arrives, and its pallet stays in the store", "day.html", async (page) => {
  const picture = async (step) => {
    await fill(page, "#scrub", step);
    return (await pictures(page, STORE)).flat().join("");
  };
  assert.equal(await text(page, "h1"), `Waits in ${HOSTILE}`);
  assert.equal(await picture(0), "ooooR...");
  assert.match(await picture(3), /^[o.]{7}S$/);
  assert.doesNotMatch(await picture(39), /[RS]/);
  assert.deepEqual([...(await picture(40))].sort().join(""), "...Roooo");
  await says(page, "#status", /1 served, 1 waiting$/);
  assert.deepEqual(await texts(page, "#departures tbody tr:first-child td"), ["1", "5", "3", "8", "3"]);
}, "desktop");

write("store", "6x8 Doors: 44 Motion: block");
const options = "store --rate 0.05,0.1,3 --empty 3,6 --requests 200 --work 0";
const { runs } = JSON.parse(run("pallets", `simulate ${options} --json --output study.html`));

testPage("the plot has a line for each number of empty cells, and the table the figures", "study.html", async (page) => {
  assert.deepEqual(await texts(page, "figcaption > span"), ["3 empty", "6 empty"]);
  assert.equal((await page.$$("svg circle")).length, runs.filter((one) => one.keeps_up).length);
  assert.deepEqual(await texts(page, "#results td:nth-child(6)"), runs.map((one) => String(one.longest_wait)));
  await says(page, "#results .failure", /^At a rate of 3 the store can't keep up/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});
