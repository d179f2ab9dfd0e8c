// Says in words what a store is doing.
import { counted } from "../../grid/page/dom.js";
import { EMPTY, NOT_REQUESTED } from "./store.js";

const HEADINGS = ["north", "south", "west", "east"];
const MOVES_NAMED = 8;
const PALLETS_NAMED = 3;

/**
 * @param {import("./tiles.js").Scene} scene
 * @param {number | undefined} cell
 */
export function describeCell({ store }, cell) {
  if (cell === undefined) return "Point at a cell to see what it holds.";
  const { row, col } = store.cornerOf(cell);
  const pallet = store.pallets[cell];
  const place = `Cell ${cell + 1} (row ${row + 1}, column ${col + 1})`;
  if (pallet === EMPTY) return `${place}: empty`;
  const rank = store.ranks[pallet];
  if (store.handled.has(pallet)) return `${place}: pallet ${pallet + 1}, just served`;
  return `${place}: pallet ${pallet + 1}, ${rank === NOT_REQUESTED ? "not requested" : `no. ${rank + 1} to leave`}`;
}

/**
 * @param {string[]} items
 * @param {number} most
 */
const listed = (items, most) => items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");

/** @param {import("./tiles.js").Scene} scene */
export function describeMove({ plan, store }) {
  const next = store.nextMoves();
  if (store.step === plan.steps) return plan.isLive ? "The animation ends here." : "The order is served.";
  if (next.length === 0) return "Next: a step that moves nothing";
  const written = listed(next.map(({ from, heading }) => `${from + 1}${HEADINGS[heading][0].toUpperCase()}`), MOVES_NAMED);
  if (next.length > 1) return `Next, ${next.length} moves at once: ${written}`;
  const [move] = next;
  return `Next: ${written}, pallet ${store.pallets[move.from] + 1} ${HEADINGS[move.heading]} to cell ${move.to + 1}`;
}

/**
 * It also names the others that left in the same step.
 * @param {import("./tiles.js").Scene} scene
 */
export function describeDeparture({ plan, departure }) {
  const request = plan.requests[departure - 1];
  if (!request) return plan.isLive ? "No request has been served yet." : "No pallet has left yet.";
  /** @param {import("./store.js").Request} served */
  const door = (served) => (plan.doors.length > 1 ? ` by door ${served.door}` : "");
  const when = request.step === 0 ? "at the start" : `at ${plan.hasSteps ? "step" : "move"} ${request.step}`;
  const others = plan.requests.filter((other) => other.step === request.step && other.pallet !== request.pallet);
  const names = [...new Set(others.map((other) => `pallet ${other.pallet}${door(other)}`))];
  const company = names.length > 0 ? ` With it: ${listed(names, PALLETS_NAMED)}.` : "";
  return `Departure ${departure}: pallet ${request.pallet} ${plan.isLive ? "was served" : "left"}${door(request)} ${when}.${company}`;
}

/** @param {import("./tiles.js").Scene} scene */
export function describeProgress({ plan, store }) {
  const noun = plan.hasSteps ? "Step" : "Move";
  const end = plan.hasIllegalStep ? `, and ${noun.toLowerCase()} ${plan.steps + 1} is illegal` : ` of ${plan.steps}`;
  const moves = plan.hasSteps ? `; ${counted(store.made, "move")}` : "";
  const served = plan.isLive ? `${store.served} served, ${store.waiting(Infinity).length} waiting` : `${store.served} of ${counted(plan.requests.length, "pallet")} retrieved`;
  return `${noun} ${store.step}${end}${moves}; ${served}`;
}
