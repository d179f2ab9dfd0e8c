// What a page is told of one plan or one simulated day, as `animate.rs` writes it.

/**
 * The pallet and the door count from 1. The step, the end of the handling and the door are null if the plan ends before it is served.
 * @typedef {object} Request
 * @property {number} pallet
 * @property {"pick" | "ship" | "store"} kind
 * @property {number} arrival
 * @property {number | null} step
 * @property {number | null} until
 * @property {number | null} door
 *
 * Other cells count from 0. In single motion each move is a step.
 * @typedef {object} Plan
 * @property {number} rows
 * @property {number} cols
 * @property {Request[]} requests in the order in which they are served
 * @property {number[]} empty
 * @property {number[]} doors
 * @property {number[]} walls
 * @property {number[]} inbound
 * @property {number[]} robots
 * @property {number} lift the steps that a robot needs to lift or to set down
 * @property {number} turn and those for a quarter turn
 * @property {Partial<Record<number, string>>} labels by pallet, from 0
 * @property {boolean} anyOrder
 * @property {boolean} hasSteps
 * @property {boolean} isLive whether requests arrive over time
 * @property {import("./clock.js").Clock | null} clock
 * @property {number} handling
 * @property {{letters: string, commands: string, count: number}} steps
 * @property {[number, number][]} skips from so many steps of the page on, so many idle ones have been left out
 * @property {boolean} hasIllegalStep after those
 * @property {number[]} illegalCells
 */

/**
 * @param {Plan} plan
 * @param {number} pallet from 0
 */
export const nameOf = ({ labels }, pallet) => labels[pallet] ?? String(pallet + 1);

/**
 * How many items at the start of a sorted list hold.
 * @template Item
 * @param {Item[]} list
 * @param {(item: Item) => boolean} holds
 */
export function partitionPoint(list, holds) {
  let low = 0;
  let high = list.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(list[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The day's own number for a step of the page.
 * @param {Plan} plan
 * @param {number} step
 */
export const dayStep = ({ skips }, step) => step + (skips[partitionPoint(skips, ([from]) => from <= step) - 1]?.[1] ?? 0);

/**
 * The reverse. A step that was left out gives the end of its idle time.
 * @param {Plan} plan
 * @param {number} step
 */
export function pageStep({ skips }, step) {
  const passed = partitionPoint(skips, ([from, skipped]) => from + skipped <= step) - 1;
  return Math.min(step - (skips[passed]?.[1] ?? 0), skips[passed + 1]?.[0] ?? Infinity);
}
