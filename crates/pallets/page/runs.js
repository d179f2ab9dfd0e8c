// The runs of a simulation: its table and its plot say which one plays, and choose another.
import { wholeInAddress } from "../../grid/page/address.js";
import { element, show } from "../../grid/page/dom.js";

const runRows = [...document.querySelectorAll(".run")].filter((row) => row instanceof HTMLElement);

/** The index of the run that the address names, or else of the one that a reader would most likely choose. */
export function addressedRun() {
  const run = (wholeInAddress("run") ?? 0) - 1;
  return run in runRows ? run : Number(runRows[0]?.parentElement?.dataset.first ?? 0);
}

/** @param {number} run */
export function showRun(run) {
  if (runRows.length === 0) return;
  for (const choice of document.querySelectorAll("[data-run]")) choice.setAttribute("aria-current", String(choice.getAttribute("data-run") === String(run)));
  const { description = "", cut, command = "" } = runRows[run].dataset;
  show("shown", `This is ${description}.`);
  show("command", command);
  element("cut", HTMLElement).hidden = cut === undefined;
  element("whole", HTMLElement).hidden = command === "";
}

/** In pixels. Points may overlap, so the nearest within this reach wins, and not the one on top. */
const REACH = 24;

/** @param {MouseEvent} event */
function nearestPoint({ clientX, clientY }) {
  /** @param {Element} point */
  const distance = (point) => {
    const { left, top, width, height } = point.getBoundingClientRect();
    return Math.hypot(left + width / 2 - clientX, top + height / 2 - clientY);
  };
  const near = [...document.querySelectorAll("#plot a")].filter((point) => distance(point) <= REACH);
  // Of points that coincide, a second click takes another.
  const cost = (/** @type {Element} */ point) => distance(point) + (point.getAttribute("aria-current") === "true" ? 0.1 : 0);
  return near.reverse().sort((one, other) => cost(one) - cost(other)).at(0);
}

/** @param {(run: number, hour: number | undefined) => void} play hears of any hour since the first midnight */
export function bindRuns(play) {
  /** @param {Element | undefined} choice */
  const choose = (choice) => choice instanceof HTMLElement && play(Number(choice.dataset.run), choice.dataset.hour ? Number(choice.dataset.hour) : undefined);
  for (const row of runRows) {
    row.addEventListener("click", () => choose(row));
    row.addEventListener("keydown", ({ key }) => key === "Enter" && choose(row));
  }
  const plot = document.getElementById("plot");
  plot?.addEventListener("click", (event) => choose(nearestPoint(event)));
  plot?.addEventListener("mousemove", (event) => {
    plot.querySelector(".nearest")?.classList.remove("nearest");
    const point = nearestPoint(event);
    point?.classList.add("nearest");
    plot.title = point?.getAttribute("title") ?? "";
  });
  document.getElementById("to-results")?.addEventListener("click", () => scrollTo(0, 0));
}
