// Plays a plan. The controls change `state`, and `render` alone shows it.
import { followAddress, keepAddress, wholeInAddress } from "../../grid/page/address.js";
import { create, element, show, showFitting, showNumber } from "../../grid/page/dom.js";
import { bindButtons, bindKeys } from "../../grid/page/keys.js";
import { Playback } from "../../grid/page/playback.js";
import { Viewport, wholeView } from "../../grid/page/viewport.js";
import { describeCell, describeDeparture, describeMove, describeProgress } from "./captions.js";
import { HOUR, firstMidnight, readTime, stepAt } from "./clock.js";
import { DepartureTable } from "./departures.js";
import { showLegend } from "./legend.js";
import { dayStep, nameOf, pageStep } from "./plan.js";
import { addressedRun, bindRuns, showRun } from "./runs.js";
import { Store } from "./store.js";
import { drawnAt, paintStore, placeOf } from "./tiles.js";

const PALLETS_LISTED = 5;
const MOVES_NAMED = 8;
const PALLETS_NAMED = 3;
/** While it plays, Follow zooms back in by so much for each step, or the view would flicker. */
const ZOOM_RECOVERY = 1.15;

const shared = JSON.parse(element("data", HTMLScriptElement).text);
/** @type {import("./plan.js").Plan[]} */
const plans = JSON.parse(element("runs", HTMLScriptElement).text).map((/** @type {object} */ run) => ({ ...shared, ...run }));
let plan = plans[addressedRun()];
let store = new Store(plan);
const noun = plan.hasSteps ? "step" : "move";
const isInvalid = document.getElementById("cause") !== null;
const canvas = element("store", HTMLCanvasElement);
const followBox = element("follow", HTMLInputElement);
const stepField = element("go-step", HTMLInputElement);
const departureField = element("go-departure", HTMLInputElement);

const state = {
  progress: { time: 0, length: plan.steps.count, isPlaying: false, speed: plan.steps.count > 500 ? 8 : 4 },
  view: wholeView(plan.rows, plan.cols),
  /** The departure that the reader went to. Several may share a step. */
  chosen: 0,
  /** The request that the reader follows from its arrival on, by the number of its departure. */
  marked: 0,
  /** Follow sets the zoom once for each step, and no nearer than the reader had it. */
  followed: { step: -1, zoom: 1, readersZoom: 1 },
  /** The address of a simulation stays bare until the reader has gone somewhere, so that a reload shows the plot. */
  firstMoment: "",
};
const playback = new Playback(state.progress, noun, render);
const viewport = new Viewport(state.view, render);
const table = new DepartureTable(noun, chooseRow);

/** @returns {import("./tiles.js").Scene} */
function sceneNow() {
  store.seek(playback.step);
  if (plan.requests[state.chosen - 1]?.step !== store.step) state.chosen = 0;
  const { arrival = Infinity, step = null } = plan.requests[state.marked - 1] ?? {};
  const marked = arrival <= store.step && store.step <= (step ?? Infinity) ? plan.requests[state.marked - 1] : undefined;
  const departure = state.chosen || (step === store.step ? state.marked : store.served);
  return { plan, store, departure, marked, part: state.progress.time - playback.step };
}

/**
 * What moves next. At the end of an invalid plan it is what should not.
 * @param {import("./tiles.js").Scene} scene
 */
function movingPoints(scene) {
  const illegal = store.step === plan.steps.count ? plan.illegalCells : [];
  return [...illegal.map((cell) => store.cornerOf(cell)), ...store.nextMoves().map(({ from, to }) => drawnAt(scene, from, to))];
}

const duePoint = () => store.cornerOf(store.dueCell() ?? plan.doors[0]);

/**
 * What the caption of the departure speaks of at this step: the marked pallet, or the doors by which some have just left.
 * @param {import("./tiles.js").Scene} scene
 */
function namedPoints(scene) {
  if (scene.marked) return [placeOf(scene, scene.marked)];
  const request = plan.requests[scene.departure - 1];
  const together = request?.step === store.step ? [request, ...plan.requests.filter(({ step }) => step === store.step)] : [];
  return [...new Set(together.map(({ door }) => (door ?? 1) - 1))].map((cell) => store.cornerOf(cell));
}

/**
 * The due pallet is kept in view too, where there is room.
 * @param {import("../../grid/page/painting.js").Point[]} points
 */
function follow(points) {
  const { view, followed } = state;
  if (view.zoom !== followed.zoom) followed.readersZoom = view.zoom;
  if (followed.step !== store.step) {
    view.zoom = Math.min(followed.readersZoom, state.progress.isPlaying ? view.zoom * ZOOM_RECOVERY : Infinity);
    viewport.makeRoomFor(points);
  }
  Object.assign(followed, { step: store.step, zoom: view.zoom });
  for (const point of [duePoint(), ...points]) viewport.keepInView(point);
}

function render() {
  const scene = sceneNow();
  const showsFault = isInvalid && store.step === plan.steps.count;
  element("failure", HTMLElement).hidden = !showsFault;
  element("move", HTMLElement).hidden = showsFault;
  showFitting("move", MOVES_NAMED, (most) => describeMove(scene, most));
  showFitting("departure", PALLETS_NAMED, (most) => describeDeparture(scene, most));
  show("status", describeProgress(scene));
  showNumber(stepField, dayStep(plan, store.step));
  showNumber(departureField, scene.departure);
  table.mark(scene.marked ? state.marked : scene.departure);
  followBox.checked = Boolean(state.view.follows);
  playback.drawControls();
  element("order", HTMLOListElement).replaceChildren(...store.waiting(PALLETS_LISTED).map(waitingItem));

  const moving = movingPoints(scene);
  const named = namedPoints(scene);
  state.view.panes[0].subjects = [...named, ...moving, duePoint()];
  if (state.view.follows) follow(scene.marked ? named : [...moving, ...named.toReversed()]);
  element("stage", HTMLElement).classList.toggle("zoomed", state.view.zoom > 1);
  paintStore(canvas, viewport.frames()[0], scene);
  show("readout", describeCell(scene, viewport.pointedCell()));
  keepMoment();
}

function keepMoment() {
  const parts = {
    run: plans.length > 1 ? plans.indexOf(plan) + 1 : undefined,
    ...(state.chosen > 0 ? { departure: state.chosen } : { [noun]: dayStep(plan, store.step) }),
    request: state.marked || undefined,
    ...playback.addressParts(),
    ...viewport.addressParts(),
    follow: state.view.follows ? 1 : undefined,
  };
  state.firstMoment ||= JSON.stringify(parts);
  if (!plan.isLive || location.hash || JSON.stringify(parts) !== state.firstMoment) keepAddress(parts);
}

/** @param {number} rank */
function waitingItem(rank) {
  const request = plan.requests[rank];
  return Object.assign(create("li", "", `pallet ${nameOf(plan, request.pallet - 1)}, ${request.kind === "store" ? "to enter on" : "on"} cell ${store.cellOf(request) + 1}`), { value: rank + 1 });
}

/**
 * Returns its step. Past the last departure that is the plan's end.
 * @param {number} number
 */
function choose(number) {
  const departures = plan.requests.filter(({ step }) => step !== null).length;
  state.chosen = number > departures ? 0 : Math.max(0, number);
  return number > departures ? plan.steps.count : (plan.requests[number - 1]?.step ?? 0);
}

/** @param {number} run */
function loadRun(run) {
  plan = plans[run];
  store = new Store(plan);
  Object.assign(state, { chosen: 0, marked: 0 });
  playback.load(plan.steps.count, 0);
  stepField.max = String(dayStep(plan, plan.steps.count));
  table.load(plan);
  showLegend(plan);
  showRun(run);
}

/** The store may be below a plot, or above the table. */
const scrollToStore = () => canvas.closest("main")?.scrollIntoView({ block: "nearest" });

/**
 * @param {number} run
 * @param {number | undefined} hour since the first midnight
 */
function playRun(run, hour) {
  loadRun(run);
  if (plan.clock && hour !== undefined) goToTime(firstMidnight(plan.clock) + HOUR * hour);
  state.progress.isPlaying = true;
  render();
  scrollToStore();
}

/** Without a place in the address, an invalid plan opens at its fault. */
function openAddress() {
  loadRun(addressedRun());
  if (plan.isLive && location.hash) scrollToStore();
  const departure = wholeInAddress("departure");
  const named = wholeInAddress(noun);
  const step = departure === undefined ? named && pageStep(plan, named) : choose(departure);
  state.marked = wholeInAddress("request") ?? 0;
  playback.load(plan.steps.count, step ?? (isInvalid ? plan.steps.count : 0));
  playback.readAddress();
  viewport.readAddress();
  state.view.follows = wholeInAddress("follow") === 1;
  if (step === undefined && plan.illegalCells.length > 0) focusOnMoves();
  render();
}

function focusOnMoves() {
  const scene = sceneNow();
  const moving = [...movingPoints(scene), ...namedPoints(scene)];
  viewport.focus(moving[0] ?? duePoint());
  state.followed.readersZoom = state.view.zoom;
  viewport.makeRoomFor(moving);
  state.followed.zoom = state.view.zoom;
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

/** @param {number} step */
function goTo(step) {
  playback.load(plan.steps.count, step);
  for (const point of namedPoints(sceneNow()).toReversed()) viewport.keepInView(point);
  render();
}

/** @param {number | undefined} time */
function goToTime(time) {
  if (plan.clock && time !== undefined) goTo(pageStep(plan, stepAt(plan.clock, time)));
}

/** @param {number} number */
function goToDeparture(number) {
  state.marked = 0;
  goTo(choose(number));
}

/**
 * In a simulated day a request is followed from its arrival.
 * @param {number} number
 */
function chooseRow(number) {
  if (plan.isLive) {
    Object.assign(state, { chosen: 0, marked: number });
    goTo(plan.requests[number - 1].arrival);
  } else {
    goToDeparture(number);
  }
  scrollToStore();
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

bindRuns(playRun);
bindButtons({ find: findDue });
bindKeys({ d: findDue, f: () => setFollowing(!state.view.follows) });
bindKeys({ arrowup: goToEarlierDeparture, arrowdown: () => goToDeparture(sceneNow().departure + 1) });
bindField(stepField, (step) => playback.stopAt(pageStep(plan, step)));
bindField(departureField, goToDeparture);
for (const field of document.querySelectorAll("#go-time, #search")) {
  if (field instanceof HTMLInputElement) field.addEventListener("input", () => plan.clock && goToTime(readTime(plan.clock, field.value)));
}
followBox.addEventListener("change", () => setFollowing(followBox.checked));
viewport.attach([canvas]);
// A shared moment opens on the store, wherever the page was scrolled to.
if (plan.isLive) history.scrollRestoration = "manual";
followAddress(openAddress);
