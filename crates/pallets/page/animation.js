// Plays a plan. The controls change `state`, and `render` alone shows it.
import { followAddress, keepAddress, wholeInAddress } from "../../grid/page/address.js";
import { create, cssColour, element, show, showNumber, swatch } from "../../grid/page/dom.js";
import { bindButtons, bindKeys } from "../../grid/page/keys.js";
import { Playback } from "../../grid/page/playback.js";
import { Viewport, wholeView } from "../../grid/page/viewport.js";
import { describeCell, describeDeparture, describeMove, describeProgress } from "./captions.js";
import { DepartureTable } from "./departures.js";
import { Store } from "./store.js";
import { COLOURS, drawnAt, paintStore } from "./tiles.js";

const PALLETS_LISTED = 5;

/** @type {import("./store.js").Plan} */
const plan = JSON.parse(element("data", HTMLScriptElement).text);
const store = new Store(plan, element("moves", HTMLScriptElement).text);
const noun = plan.hasSteps ? "step" : "move";
const isInvalid = document.getElementById("cause") !== null;
const departures = plan.requests.filter(({ step }) => step !== null).length;
const canvas = element("store", HTMLCanvasElement);
const followBox = element("follow", HTMLInputElement);
const stepField = element("go-step", HTMLInputElement);
const departureField = element("go-departure", HTMLInputElement);

const state = {
  progress: { time: 0, length: plan.steps, isPlaying: false, speed: plan.steps > 500 ? 8 : 4 },
  view: wholeView(plan.rows, plan.cols),
  /** The departure that the reader went to. Several may share a step. */
  chosen: 0,
  /** The view zooms out for a step once, when it comes, and may then be zoomed in again. */
  followedStep: -1,
};
const playback = new Playback(state.progress, noun, render);
const viewport = new Viewport(state.view, render);
const table = new DepartureTable(plan, noun, showDeparture);

/** @returns {import("./tiles.js").Scene} */
function sceneNow() {
  store.seek(playback.step);
  if (plan.requests[state.chosen - 1]?.step !== store.step) state.chosen = 0;
  return { plan, store, departure: state.chosen || store.served, part: state.progress.time - playback.step };
}

/**
 * What moves next. At the end of an invalid plan it is what should not.
 * @param {import("./tiles.js").Scene} scene
 */
function movingPoints(scene) {
  const illegal = store.step === plan.steps ? plan.illegalCells : [];
  return [...illegal.map((cell) => store.cornerOf(cell)), ...store.nextMoves().map(({ from, to }) => drawnAt(scene, from, to))];
}

const duePoint = () => store.cornerOf(store.dueCell() ?? plan.doors[0]);
const chosenDoors = () => plan.requests.slice(state.chosen - 1, state.chosen).map(({ door }) => store.cornerOf((door ?? 1) - 1));

/**
 * The due pallet is kept in view too, where there is room.
 * @param {import("../../grid/page/painting.js").Point[]} moving
 */
function follow(moving) {
  if (state.followedStep !== store.step) viewport.makeRoomFor(moving);
  state.followedStep = store.step;
  for (const point of [duePoint(), ...moving, ...chosenDoors()]) viewport.keepInView(point);
}

function render() {
  const scene = sceneNow();
  const showsFault = isInvalid && store.step === plan.steps;
  element("failure", HTMLElement).hidden = !showsFault;
  element("move", HTMLElement).hidden = showsFault;
  show("move", describeMove(scene));
  show("departure", describeDeparture(scene));
  show("status", describeProgress(scene));
  showNumber(stepField, store.step);
  showNumber(departureField, scene.departure);
  table.mark(scene.departure);
  followBox.checked = Boolean(state.view.follows);
  playback.drawControls();
  element("order", HTMLOListElement).replaceChildren(...store.waiting(PALLETS_LISTED).map(waitingItem));

  const moving = movingPoints(scene);
  state.view.panes[0].subjects = [...chosenDoors(), ...moving, duePoint()];
  if (state.view.follows) follow(moving);
  element("stage", HTMLElement).classList.toggle("zoomed", state.view.zoom > 1);
  paintStore(canvas, viewport.frames()[0], scene);
  show("readout", describeCell(scene, viewport.pointedCell()));
  const moment = state.chosen > 0 ? { departure: state.chosen } : { [noun]: store.step };
  keepAddress({ ...moment, ...playback.addressParts(), ...viewport.addressParts(), follow: state.view.follows ? 1 : undefined });
}

/** @param {number} rank */
function waitingItem(rank) {
  const request = plan.requests[rank];
  return Object.assign(create("li", "", `pallet ${request.pallet}, on cell ${store.cellOf(request) + 1}`), { value: rank + 1 });
}

/**
 * Returns its step. Past the last departure that is the plan's end.
 * @param {number} number
 */
function choose(number) {
  state.chosen = number > departures ? 0 : Math.max(0, number);
  return number > departures ? plan.steps : (plan.requests[number - 1]?.step ?? 0);
}

/** Without a place in the address, an invalid plan opens at its fault. */
function openAddress() {
  const departure = wholeInAddress("departure");
  const step = departure === undefined ? wholeInAddress(noun) : choose(departure);
  playback.load(plan.steps, step ?? (isInvalid ? plan.steps : 0));
  playback.readAddress();
  viewport.readAddress();
  state.view.follows = wholeInAddress("follow") === 1;
  if (step === undefined && plan.illegalCells.length > 0) focusOnMoves();
  render();
}

function focusOnMoves() {
  const moving = movingPoints(sceneNow());
  viewport.focus(moving[0] ?? duePoint());
  viewport.makeRoomFor(moving);
  for (const point of moving) viewport.keepInView(point);
}

function findDue() {
  viewport.focus(duePoint());
  setFollowing(false);
}

/** @param {boolean} follows */
function setFollowing(follows) {
  state.view.follows = follows;
  if (follows) focusOnMoves();
  render();
}

/** @param {number} number */
function goToDeparture(number) {
  playback.load(plan.steps, choose(number));
  for (const door of chosenDoors()) viewport.keepInView(door);
  render();
}

/**
 * On a phone the table is below the store.
 * @param {number} number
 */
function showDeparture(number) {
  goToDeparture(number);
  canvas.closest("main")?.scrollIntoView({ block: "nearest" });
}

function goToEarlierDeparture() {
  const { departure } = sceneNow();
  goToDeparture(plan.requests[departure - 1]?.step === store.step ? departure - 1 : departure);
}

/**
 * @param {HTMLInputElement} field
 * @param {(value: number) => void} go
 */
function bindField(field, go) {
  field.addEventListener("input", () => Number.isInteger(field.valueAsNumber) && go(field.valueAsNumber));
  field.addEventListener("focus", () => field.select());
  field.addEventListener("blur", render);
}

const fills = {
  ...(plan.anyOrder ? { requested: COLOURS.due } : { "the pallet that is due": COLOURS.due, "requested later; paler is later": COLOURS.next }),
  ...(plan.isLive || plan.handling > 0 ? { "served, and still on its door": COLOURS.handled } : {}),
  "not requested": COLOURS.other,
  "an empty cell": COLOURS.empty,
};
const boxes = {
  "a door, with its number": COLOURS.door,
  "where a pallet moves next, when zoomed out": COLOURS.empty,
  ...(plan.illegalCells.length > 0 ? { "an illegal move": COLOURS.illegal } : {}),
};
/** @param {number} colour */
const box = (colour) => Object.assign(create("span", "swatch"), { style: `border: 2px solid ${cssColour(colour)}` });
element("legend", HTMLElement).append(
  ...Object.entries(fills).map(([name, colour]) => create("li", "", swatch(colour), name)),
  ...Object.entries(boxes).map(([name, colour]) => create("li", "", box(colour), name)),
  create("li", "", create("span", "swatch cross-hair"), "the cross-hair: the pallet that leaves next, when zoomed out"),
);
bindButtons({ find: findDue });
bindKeys({ d: findDue, f: () => setFollowing(!state.view.follows) });
bindKeys({ arrowup: goToEarlierDeparture, arrowdown: () => goToDeparture(sceneNow().departure + 1) });
bindField(stepField, (step) => playback.stopAt(step));
bindField(departureField, goToDeparture);
followBox.addEventListener("change", () => setFollowing(followBox.checked));
viewport.attach([canvas]);
followAddress(openAddress);
