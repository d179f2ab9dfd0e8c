// Shows the games of a record, several players side by side. The controls change `state`, and `render` alone shows it.
import { followAddress, keepAddress, numbersInAddress, wholeInAddress } from "../../grid/page/address.js";
import { clamp, create, element, memoised, show, showNumber, swatch } from "../../grid/page/dom.js";
import { bindButtons, bindKeys } from "../../grid/page/keys.js";
import { pointOf } from "../../grid/page/painting.js";
import { Playback } from "../../grid/page/playback.js";
import { Viewport, wholeView } from "../../grid/page/viewport.js";
import { rankBoards, runOf } from "./analysis.js";
import { COLOURS, paintBoard, pictureOf } from "./board.js";
import { arrangePanels, showMissingBoard, showPlace } from "./place.js";

/** @type {import("./place.js").GameRecord} */
const record = JSON.parse(element("data", HTMLScriptElement).text);
const { players, sets } = record;
const scoreboard = document.getElementById("scoreboard");
const setChoice = element("set", HTMLSelectElement);
const boardField = element("board", HTMLInputElement);
const rankingChoice = element("ranking", HTMLSelectElement);
const revealBox = element("reveal", HTMLInputElement);
const shadeBox = element("shade", HTMLInputElement);
const playerBoxes = players.map(() => Object.assign(create("input", ""), { type: "checkbox" }));

const state = {
  showsScores: false,
  /** Where the reader left the scoreboard. A phone scrolls its box, and a desktop the window. */
  scoresScroll: { box: { left: 0, top: 0 }, window: { left: 0, top: 0 } },
  place: { set: 0, board: 0, shown: [0] },
  reveals: false,
  shades: false,
  progress: { time: 0, length: 0, isPlaying: false, speed: 4 },
  view: wholeView(1, 1),
  /** The view follows a shot once, when its turn comes, and may then be dragged away. */
  followedTurn: 0,
  /** A board that the reader asked for, and that the set has not. */
  missingBoard: /** @type {number | undefined} */ (undefined),
};
const playback = new Playback(state.progress, "turn", render);
const viewport = new Viewport(state.view, render);

const currentSet = () => sets[state.place.set];
const shownRuns = () => state.place.shown.map((player) => runOf(currentSet(), player));
const shownGames = () => shownRuns().map(({ games }) => games.at(state.place.board));
const rankedBoards = () => rankBoards(currentSet(), shownRuns()).map(({ board }) => board);

const showScreen = memoised((/** @type {boolean} */ showsScores) => {
  if (!scoreboard) return;
  scoreboard.hidden = !showsScores;
  element("viewer", HTMLElement).hidden = showsScores;
  scoreboard.scrollTo(state.scoresScroll.box);
  scrollTo(showsScores ? state.scoresScroll.window : { left: 0, top: 0 });
});

const panelsAt = memoised((/** @type {import("./place.js").Place} */ place) => {
  const panels = showPlace(record, place);
  viewport.attach(panels.map(({ canvas }) => canvas));
  return panels;
});

const picturesAt = memoised((/** @type {import("./place.js").Place} */ place, /** @type {Parameters<typeof pictureOf>[2]} */ look) =>
  shownGames().map((game) => pictureOf(sets[place.set].boards[place.board], game, look)),
);

function render() {
  showScreen(state.showsScores);
  if (state.showsScores) return;
  const { place, reveals, shades } = state;
  const panels = panelsAt(place);
  const turns = Math.max(0, ...shownGames().map((game) => game?.turns ?? 0));
  const kept = turns > state.progress.length ? `; the record keeps the first ${state.progress.length}` : "";
  show("status", `Turn ${playback.step} of ${turns}${kept}`);
  showNumber(boardField, currentSet().firstBoard + place.board);
  showMissingBoard(currentSet(), state.missingBoard);
  revealBox.checked = reveals;
  shadeBox.checked = shades;
  element("shade-note", HTMLElement).hidden = !shades;
  playerBoxes.forEach((box, player) => (box.checked = place.shown.includes(player)));
  playback.drawControls();
  const board = currentSet().boards.at(place.board);
  if (board) paintPanels(panels, board, picturesAt(place, { turn: playback.step, reveals, shades }));
  keepAddress({
    set: place.set + 1,
    board: currentSet().firstBoard + place.board,
    turn: playback.step,
    players: players.length > 1 ? place.shown.map((player) => player + 1).join(",") : undefined,
    reveal: reveals ? 1 : undefined,
    shade: shades ? 1 : undefined,
    ...playback.addressParts(),
    ...viewport.addressParts(),
  });
}

/**
 * @param {import("./place.js").Panel[]} panels
 * @param {import("./board.js").Board} board
 * @param {import("./board.js").Picture[]} pictures
 */
function paintPanels(panels, board, pictures) {
  arrangePanels(panels.length, board);
  element("stage", HTMLElement).classList.toggle("zoomed", state.view.zoom > 1);
  state.view.panes.forEach((pane, at) => {
    const { lastShot } = pictures[at];
    pane.subjects = lastShot ? [lastShot] : [];
    if (lastShot && state.followedTurn !== playback.step) viewport.keepInView(lastShot, pane);
  });
  state.followedTurn = playback.step;
  viewport.frames().forEach((frame, at) => {
    panels[at].caption.textContent = pictures[at].caption;
    paintBoard(panels[at].canvas, frame, board, pictures[at]);
  });
  const cell = viewport.pointedCell();
  if (cell === undefined) return show("readout", "Point at a cell for its row and column.");
  const counts = state.shades ? `; placements: ${pictures.map(({ counts }) => counts?.[cell] ?? "–").join(", ")}` : "";
  const { row, col } = pointOf(cell, board.cols);
  show("readout", `Row ${row}, column ${col}${counts}`);
}

/**
 * Without a board it takes a failed one, or with several players the worst. Without a turn it takes the end.
 * @param {{set: number, shown: number[], board?: number, turn?: number}} wanted
 */
function setPlace({ set, shown, board, turn }) {
  state.place = { set, board: 0, shown };
  board ??= shown.length > 1 || shownRuns()[0].fault ? (rankedBoards()[0] ?? 0) : 0;
  state.place.board = clamp(board, 0, currentSet().boards.length - 1);
  state.missingBoard = board === state.place.board || currentSet().boards.length === 0 ? undefined : currentSet().firstBoard + board;
  const { rows = 1, cols = 1 } = currentSet().boards.at(state.place.board) ?? {};
  viewport.setGrid(rows, cols);
  playback.load(Math.max(0, ...shownGames().map((game) => game?.shots.length ?? 0)), turn ?? Infinity);
  state.followedTurn = -1;
}

/** @param {Partial<Parameters<typeof setPlace>[0]>} change */
function visit(change) {
  setPlace({ ...state.place, ...change });
  render();
}

function openAddress() {
  const setNumber = wholeInAddress("set");
  if (state.showsScores && setNumber !== undefined) history.replaceState({ followsScores: true }, "");
  state.showsScores = scoreboard !== null && setNumber === undefined;
  const known = [...new Set(numbersInAddress("players"))].map((number) => number - 1).filter((player) => player in players);
  const shown = known.length > 0 ? known : [0, 1].filter((player) => player in players);
  const failed = Math.max(0, sets.findIndex((each) => shown.some((player) => runOf(each, player).fault)));
  const set = setNumber !== undefined && setNumber - 1 in sets ? setNumber - 1 : failed;
  const board = wholeInAddress("board");
  setPlace({ set, shown, board: board === undefined ? undefined : board - sets[set].firstBoard, turn: wholeInAddress("turn") });
  state.reveals = wholeInAddress("reveal") === 1;
  state.shades = wholeInAddress("shade") === 1;
  playback.readAddress();
  viewport.readAddress();
  state.followedTurn = playback.step;
  render();
}

/**
 * With several players the boards follow the ranking.
 * @param {number} steps
 */
function changeBoard(steps) {
  const order = state.place.shown.length > 1 ? rankedBoards() : [...currentSet().boards.keys()];
  const board = order[order.indexOf(state.place.board) + steps];
  if (board !== undefined) visit({ board });
}

/** @param {number} player */
function togglePlayer(player) {
  const { shown } = state.place;
  const toggled = shown.includes(player) ? shown.filter((other) => other !== player) : [...shown, player];
  visit({ shown: toggled.length > 0 ? toggled : shown, turn: playback.step });
}

/** @param {"reveals" | "shades"} setting */
function toggle(setting) {
  state[setting] = !state[setting];
  render();
}

const worst = () => visit({ board: rankedBoards()[0] });
bindButtons({ worst });
bindKeys({ arrowup: () => changeBoard(-1), arrowdown: () => changeBoard(1), w: worst });
bindKeys({ r: () => toggle("reveals"), s: () => toggle("shades") });
revealBox.addEventListener("change", () => toggle("reveals"));
shadeBox.addEventListener("change", () => toggle("shades"));
setChoice.addEventListener("change", () => visit({ set: setChoice.selectedIndex, board: undefined }));
rankingChoice.addEventListener("change", () => visit({ board: Number(rankingChoice.value) }));
boardField.addEventListener("input", () => {
  const board = boardField.valueAsNumber - currentSet().firstBoard;
  if (Number.isInteger(board)) visit({ board });
});
boardField.addEventListener("blur", render);
playerBoxes.forEach((box, player) => box.addEventListener("change", () => togglePlayer(player)));
scoreboard?.addEventListener("click", () => {
  state.scoresScroll = { box: { left: scoreboard.scrollLeft, top: scoreboard.scrollTop }, window: { left: scrollX, top: scrollY } };
});
// The link adds nothing to the history, so that Back does not lead through every result that was looked at.
document.getElementById("scores")?.addEventListener("click", (event) => {
  event.preventDefault();
  if (history.state?.followsScores) history.back();
  else location.replace("#");
});
element("players", HTMLElement).append(...playerBoxes.map((box, player) => create("label", "", box, " ", players[player])));
element("players", HTMLElement).hidden = players.length < 2;
const marks = { hit: COLOURS.hit, sunk: COLOURS.sunk, "hidden ship": COLOURS.ship };
element("legend", HTMLElement).append(...Object.entries(marks).map(([name, colour]) => create("span", "", swatch(colour), name)));
// One page has two screens, and each has its own place to scroll to.
if (scoreboard) history.scrollRestoration = "manual";
followAddress(openAddress);
