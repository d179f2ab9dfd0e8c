// Renews the README's pictures, after a release build: node .ci/browser/screenshots.js

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SCREENS, fill, root, run, visit, write } from "./harness.js";

test("the replay", async () => {
  write("bay.txt", run("referee", "generate --rows 14 --cols 14 --fleet 0,4,3,2,2 --boards 20 --seed 1"));
  const hunter = `hunter=python3 '${join(root, "crates/referee/players/hunter.py")}'`;
  run("referee", ["compare", "--record", "bay", "bay.txt", "--", hunter, "density=builtin:density"]);
  run("referee", "replay bay");
  await visit("chromium", SCREENS.desktop, "bay.html", async (page) => {
    await page.click("#shade");
    await fill(page, "#scrub", 62);
    await page.screenshot({ path: join(root, "crates/referee/page/screenshot.png") });
  });
});

test("the animation", async () => {
  const [hall, orders] = ["hall.csv", "orders.csv"].map((name) => join(root, "bench-data/samples", name));
  write("hall.csv", readFileSync(hall));
  write("hall.txt", "Map: hall.csv  Robots: 1 2  Lift: 3  Turn: 2  Handling: 12");
  const options = "--columns time=Date,pallet=SKU --step-seconds 1 --empty 36 --robots 5 --output day.html";
  run("pallets", ["simulate", "hall.txt", "--log", orders, ...options.split(" ")]);
  await visit("chromium", { width: 1100, height: 720 }, "day.html", async (page) => {
    await fill(page, "#go-step", 8035);
    await page.$eval("main", (viewer) => viewer.scrollIntoView());
    await page.screenshot({ path: join(root, "crates/pallets/page/screenshot.png") });
  });
});
