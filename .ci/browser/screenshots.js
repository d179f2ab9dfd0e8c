// Renews the README's pictures, after a release build: node .ci/browser/screenshots.js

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
  write("order.txt", run("pallets", "generate --rows 22 --cols 34 --requests 26 --seed 3"));
  write("plan", run("pallets", "order.txt --work 500"));
  run("pallets", "animate order.txt plan");
  await visit("chromium", SCREENS.desktop, "plan.html", async (page) => {
    await fill(page, "#scrub", 1000);
    await page.screenshot({ path: join(root, "crates/pallets/page/screenshot.png") });
  });
});
