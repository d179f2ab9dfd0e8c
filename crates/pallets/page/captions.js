// Says in words what a store is doing.
import { counted } from "../../grid/page/dom.js";
import { dayOf, durationOf, momentOf, timeAt } from "./clock.js";
import { dayStep, nameOf } from "./plan.js";
import { EMPTY, NOT_REQUESTED, WALL } from "./store.js";

const HEADINGS = ["north", "south", "west", "east"];
const DEEDS = { pick: "was served", ship: "left", store: "entered" };

/** @typedef {import("./tiles.js").Scene} Scene */

/**
 * @param {Scene} scene
 * @param {number} pallet
 */
function describeContents({ plan, store }, pallet) {
  if (pallet === WALL) return "a wall";
  if (pallet === EMPTY) return "empty";
  if (store.handled.has(pallet)) return `pallet ${nameOf(plan, pallet)}, just served`;
  const rank = store.ranks[pallet];
  return `pallet ${nameOf(plan, pallet)}, ${rank === NOT_REQUESTED ? "not requested" : `no. ${rank + 1} to leave`}`;
}

/** @param {{isLoaded: boolean, height: number, quarters: number | undefined}} robot */
function describeRobot({ isLoaded, height, quarters }) {
  const load = isLoaded ? (height < 1 ? "with its pallet half raised" : "loaded") : "unloaded";
  if (quarters === undefined) return load;
  return `${load}, ${["facing north and south", "facing east and west"][quarters % 2] ?? "turning"}`;
}

/**
 * @param {Scene} scene
 * @param {number | undefined} cell
 */
export function describeCell(scene, cell) {
  if (cell === undefined) return "Point at a cell to see what it holds.";
  const { store } = scene;
  const { row, col } = store.cornerOf(cell);
  const index = store.robots.all.findIndex((robot) => robot.cell === cell);
  const robot = index < 0 ? "" : `; robot ${index + 1}, ${describeRobot(store.robots.all[index])}`;
  return `Cell ${cell + 1} (row ${row + 1}, column ${col + 1}): ${describeContents(scene, store.pallets[cell])}${robot}`;
}

/**
 * @param {string[]} items
 * @param {number} most
 */
const listed = (items, most) => items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");

/**
 * @param {string} commands
 * @param {number} most
 */
function describeCommands(commands, most) {
  /** @type {Record<string, string>} */
  const deeds = { U: "lifts", D: "sets down", T: "turns", N: "north", S: "south", W: "west", E: "east" };
  const named = [...commands].flatMap((letter, index) => (letter === "-" ? [] : [`${index + 1} ${deeds[letter]}`]));
  return named.length > 0 ? `Next: robot ${listed(named, most)}` : "Next: all robots wait";
}

/**
 * @param {Scene} scene
 * @param {number} most the moves or robots that it may name
 */
export function describeMove({ plan, store }, most) {
  const next = store.nextMoves();
  if (store.step === plan.steps.count) return plan.isLive ? "The animation ends here." : "The order is served.";
  const skipped = dayStep(plan, store.step + 1) - dayStep(plan, store.step) - 1;
  if (skipped > 0) return `Next: ${counted(skipped + 1, "idle step")}${plan.clock ? ` (${durationOf(plan, skipped + 1)})` : ""}, which the animation skips`;
  if (plan.robots.length > 0) return describeCommands(store.robots.commandsAfter(store.step), most);
  if (next.length === 0) return "Next: a step that moves nothing";
  const written = listed(next.map(({ from, heading }) => `${from + 1}${HEADINGS[heading][0].toUpperCase()}`), most);
  if (next.length > 1) return `Next, ${next.length} moves at once: ${written}`;
  const [move] = next;
  return `Next: ${written}, pallet ${nameOf(plan, store.pallets[move.from])} ${HEADINGS[move.heading]} to cell ${move.to + 1}`;
}

/**
 * @param {Scene} scene
 * @param {import("./plan.js").Request} request
 */
function describeWait({ plan, store }, { pallet, kind, arrival, step }) {
  const waited = durationOf(plan, dayStep(plan, store.step) - dayStep(plan, arrival));
  const end = step === null ? "" : ` It is served at ${momentOf(plan, step)}.`;
  return `The request to ${kind} pallet ${nameOf(plan, pallet - 1)} came at ${momentOf(plan, arrival)}, and has waited ${waited}.${end}`;
}

/**
 * It also names the others that left in the same step. While a chosen request waits, it speaks of that.
 * @param {Scene} scene
 * @param {number} most the others that it may name
 */
export function describeDeparture(scene, most) {
  const { plan, store, departure, marked } = scene;
  if (marked && marked.step !== store.step) return describeWait(scene, marked);
  const request = plan.requests[departure - 1];
  if (!request) return plan.isLive ? "No request has been served yet." : "No pallet has left yet.";
  /** @param {import("./plan.js").Request} served */
  const door = (served) => (plan.doors.length + plan.inbound.length > 1 ? ` by ${served.kind === "store" ? "cell" : "door"} ${served.door}` : "");
  const when = dayStep(plan, request.step ?? 0) === 0 ? "at the start" : `at ${momentOf(plan, request.step ?? 0)}`;
  const others = plan.requests.filter((other) => other.step === request.step && other.pallet !== request.pallet);
  const names = [...new Set(others.map((other) => `pallet ${nameOf(plan, other.pallet - 1)}${door(other)}`))];
  const company = names.length > 0 ? ` With it: ${listed(names, most)}.` : "";
  return `Departure ${departure}: pallet ${nameOf(plan, request.pallet - 1)} ${DEEDS[request.kind]}${door(request)} ${when}.${company}`;
}

/** @param {Scene} scene */
export function describeProgress({ plan, store }) {
  const noun = plan.hasSteps ? "Step" : "Move";
  const last = dayStep(plan, plan.steps.count);
  const end = plan.hasIllegalStep ? `, and ${noun.toLowerCase()} ${last + 1} is illegal` : ` of ${last}`;
  const moves = plan.hasSteps ? `; ${counted(store.made, "move")}` : "";
  const served = plan.isLive ? `${store.served} served, ${store.waiting(Infinity).length} waiting` : `${store.served} of ${counted(plan.requests.length, "pallet")} retrieved`;
  const day = plan.clock && dayOf(plan, timeAt(plan.clock, dayStep(plan, store.step)));
  const time = plan.clock ? `, at ${momentOf(plan, store.step)}${day ? ` of ${day}` : ""}` : "";
  return `${noun} ${dayStep(plan, store.step)}${end}${time}${moves}; ${served}`;
}
