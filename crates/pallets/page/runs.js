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

/** @param {(run: number) => void} play */
export function bindRuns(play) {
  for (const choice of document.querySelectorAll("[data-run]")) {
    /** @param {Event} event */
    const choose = (event) => {
      event.preventDefault();
      play(Number(choice.getAttribute("data-run")));
    };
    choice.addEventListener("click", choose);
    choice.addEventListener("keydown", (event) => event instanceof KeyboardEvent && event.key === "Enter" && choose(event));
  }
  document.getElementById("to-results")?.addEventListener("click", () => scrollTo(0, 0));
}
