// Shows all that depends on the chosen set, board and players, and not on the turn.
import { counted, create, element, show } from "../../grid/page/dom.js";
import { causeRows, commonBoards, describeFault, describeGame, describeRun, faultSection, rankBoards, runOf, verdictOf } from "./analysis.js";

const MOST_LISTED = 1000;

/**
 * Each counts from 0.
 * @typedef {{set: number, board: number, shown: number[]}} Place
 * @typedef {{players: string[], sets: import("./analysis.js").BoardSet[]}} GameRecord
 * @typedef {{canvas: HTMLCanvasElement, caption: HTMLElement}} Panel
 */

/**
 * @param {GameRecord} record
 * @param {Place} place
 */
function showChoices({ sets }, place) {
  const set = sets[place.set];
  const setChoice = element("set", HTMLSelectElement);
  /** @param {import("./analysis.js").BoardSet} each */
  const label = (each) => `${each.name}: ${place.shown.map((player) => verdictOf(runOf(each, player))).join(", ")}`;
  setChoice.replaceChildren(...sets.map((each) => new Option(label(each))));
  setChoice.selectedIndex = place.set;
  const rankingChoice = element("ranking", HTMLSelectElement);
  const listed = rankBoards(set, place.shown.map((player) => runOf(set, player))).slice(0, MOST_LISTED);
  rankingChoice.replaceChildren(...listed.map(({ board, label }) => new Option(`${set.firstBoard + board}: ${label}`, `${board}`)));
  rankingChoice.value = String(place.board);
  Object.assign(element("board", HTMLInputElement), { min: set.firstBoard, max: set.firstBoard + set.boards.length - 1 });
}

/**
 * @param {string[]} names
 * @param {import("./analysis.js").Run[]} runs
 * @param {number} boardNumber
 */
function showFaults(names, runs, boardNumber) {
  const faults = runs.flatMap((run, at) => {
    const isHere = run.fault?.board === boardNumber || run.games.length === 0;
    return run.fault && isHere ? [{ name: names[at], run, fault: run.fault }] : [];
  });
  element("faults", HTMLElement).replaceChildren(...faults.map(({ name, run, fault }) => faultSection(name, run, fault)));
  for (const text of document.querySelectorAll(".from-end")) text.scrollTop = text.scrollHeight;
  // On a phone the side panel is below the first screen, so the cause stands above the board too.
  const failure = element("failure", HTMLElement);
  failure.replaceChildren(...faults.map(({ name, run, fault }) => create("div", "", describeFault(name, run, fault))));
  failure.hidden = faults.length === 0;
}

/**
 * @param {import("./analysis.js").BoardSet} set
 * @param {number | undefined} number
 */
export function showMissingBoard({ firstBoard, boards }, number) {
  element("missing", HTMLElement).hidden = number === undefined;
  show("missing", `There is no board ${number} here; the boards go from ${firstBoard} to ${firstBoard + boards.length - 1}.`);
}

/**
 * @param {string} name
 * @param {string} figures
 * @returns {Panel}
 */
function addPanel(name, figures) {
  const heading = create("p", "line name", create("span", "", `${name}:`), " ", create("span", "figures", figures));
  const canvas = create("canvas", "");
  const caption = create("p", "line note caption");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `The board of ${name}`);
  element("stage", HTMLElement).append(create("div", "panel", heading, caption, create("div", "frame", canvas)));
  return { canvas, caption };
}

/**
 * Returns an empty panel for each player that is shown.
 * @param {GameRecord} record
 * @param {Place} place
 */
export function showPlace(record, place) {
  const set = record.sets[place.set];
  const board = set.boards.at(place.board);
  const names = place.shown.map((player) => record.players[player]);
  const runs = place.shown.map((player) => runOf(set, player));
  const number = `Board ${set.firstBoard + place.board}${set.firstBoard > 1 ? "" : ` of ${set.size}`}`;
  show("summary", board ? `${number}: ${board.rows}×${board.cols}` : "No game was played");
  show("ranking-text", names.length > 1 ? `Boards, from where ${names[0]} lost most` : "Boards, from the worst");
  const finishers = names.filter((_, at) => runs[at].games[0]?.finished);
  const who = finishers.length === 1 && names.length > 1 ? finishers[0] : finishers.length < names.length ? "all with a figure" : "all shown";
  show("causes-text", `Misses: this board / the ${counted(commonBoards(runs), "board")} that ${names.length > 1 ? who : "it"} finished`);
  element("runs", HTMLElement).replaceChildren(...runs.map((run, at) => create("li", "", describeRun(names[at], run))));
  element("causes", HTMLElement).replaceChildren(...causeRows(names, runs, place.board));
  showChoices(record, place);
  showFaults(names, runs, set.firstBoard + place.board);
  element("stage", HTMLElement).replaceChildren();
  return runs.map((run, at) => addPanel(names[at], describeGame(run, place.board)));
}

/**
 * In as many columns as give the largest cells.
 * @param {number} count
 * @param {import("./board.js").Board} board
 */
export function arrangePanels(count, { rows, cols }) {
  const stage = element("stage", HTMLElement);
  /** @param {number} columns */
  const side = (columns) => Math.min((stage.clientWidth / columns - 40) / cols, (stage.clientHeight / Math.ceil(count / columns) - 60) / rows);
  const columns = Array.from({ length: count }, (_, index) => index + 1).reduce((best, next) => (side(next) > side(best) ? next : best), 1);
  stage.style.gridTemplate = `repeat(${Math.ceil(count / columns)}, 1fr) / repeat(${columns}, 1fr)`;
}
