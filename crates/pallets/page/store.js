// The store at any step of a plan. A step can be taken back, so seeking needs no snapshots.
import { pointOf } from "../../grid/page/painting.js";

export const EMPTY = -1;
export const NOT_REQUESTED = -1;
const LETTERS_PER_MOVE = 4;
const JOINS_STEP = 4;

/**
 * In single motion each move is a step.
 * @typedef {object} Plan
 * @property {number} rows
 * @property {number} cols
 * @property {number[]} requests
 * @property {number[]} empty
 * @property {number[]} doors
 * @property {boolean} anyOrder
 * @property {boolean} hasSteps
 * @property {number} steps
 * @property {number} moves
 * @property {number | null} illegalCell
 *
 * @typedef {{from: number, to: number, heading: number}} Move
 */

export class Store {
  /** The steps and the moves made. */
  step = 0;
  made = 0;
  /** @type {{pallet: number, step: number}[]} those that have left, and at the end of which step */
  departures = [];
  /** By cell, the pallet on it; each is named by its first cell. */
  pallets;
  /** By pallet: its cell, and its place in the order. */
  cells;
  ranks;
  /** The requested pallets in the order in which they leave. */
  order;
  #plan;
  #letters;
  #doors;

  /**
   * @param {Plan} plan
   * @param {string} letters for each move a number in base 64: eight times its cell, JOINS_STEP, and its heading
   */
  constructor(plan, letters) {
    this.#plan = plan;
    this.#letters = letters;
    this.#doors = new Set(plan.doors);
    this.pallets = new Int32Array(plan.rows * plan.cols).map((_, cell) => cell);
    this.cells = this.pallets.slice();
    this.ranks = new Int32Array(this.pallets.length).fill(NOT_REQUESTED);
    this.order = plan.requests;
    this.order.forEach((pallet, rank) => (this.ranks[pallet] = rank));
    for (const cell of plan.empty) this.pallets[cell] = EMPTY;
    for (const door of plan.doors) this.#release(door);
    if (plan.anyOrder) this.#takeOrderFromPlan();
  }

  #takeOrderFromPlan() {
    this.seek(this.#plan.steps);
    this.order = [...new Set([...this.departures.map(({ pallet }) => pallet), ...this.order])];
    this.order.forEach((pallet, rank) => (this.ranks[pallet] = rank));
    this.seek(0);
  }

  /** @param {number} cell */
  cornerOf(cell) {
    return pointOf(cell, this.#plan.cols);
  }

  /**
   * The cell of the pallet that leaves next.
   * @returns {number | undefined}
   */
  dueCell() {
    return this.cells[this.order[this.departures.length]];
  }

  /** @param {number} pallet */
  isDue(pallet) {
    return this.#plan.anyOrder ? this.ranks[pallet] !== NOT_REQUESTED : this.ranks[pallet] === this.departures.length;
  }

  /**
   * The first requested pallets that have not left.
   * @param {number} most
   */
  waiting(most) {
    return this.order.slice(this.departures.length, this.departures.length + most);
  }

  /**
   * The step at whose end so many pallets have left, or the last step if they never do. It may seek.
   * @param {number} count
   */
  stepOfDeparture(count) {
    while (this.departures.length < count && this.step < this.#plan.steps) this.#advance();
    return count < 1 ? 0 : (this.departures[count - 1]?.step ?? this.step);
  }

  /** The moves of the step that comes next. */
  nextMoves() {
    const moves = [];
    for (let index = this.made; index < this.#plan.moves && (index === this.made || this.#joinsStep(index)); index++) {
      moves.push(this.#move(index));
    }
    return moves;
  }

  /** @param {number} step */
  seek(step) {
    while (this.step < step) this.#advance();
    while (this.step > step) this.#retreat();
  }

  #advance() {
    const moves = this.nextMoves();
    this.#slide(moves);
    this.made += moves.length;
    this.step++;
    for (const { to } of moves) this.#release(to);
  }

  #retreat() {
    for (let last = this.departures.at(-1); last?.step === this.step; last = this.departures.at(-1)) {
      this.pallets[this.cells[last.pallet]] = last.pallet;
      this.departures.pop();
    }
    do this.made--;
    while (this.#joinsStep(this.made));
    this.step--;
    this.#slide(this.nextMoves().map(({ from, to }) => ({ from: to, to: from })));
  }

  /** @param {number} index */
  #code(index) {
    let code = 0;
    for (let at = 0; at < LETTERS_PER_MOVE; at++) code = code * 64 + this.#letters.charCodeAt(LETTERS_PER_MOVE * index + at) - 63;
    return code;
  }

  /** @param {number} index */
  #joinsStep(index) {
    return this.#plan.hasSteps && (this.#code(index) & JOINS_STEP) !== 0;
  }

  /**
   * @param {number} index
   * @returns {Move}
   */
  #move(index) {
    const code = this.#code(index);
    const from = (code >> 3) - 1;
    const heading = code & 3;
    return { from, to: from + (heading < 2 ? this.#plan.cols : 1) * (heading % 2 === 0 ? -1 : 1), heading };
  }

  /**
   * All are lifted before any is set down, since the pallets of a block come in any order.
   * @param {{from: number, to: number}[]} moves
   */
  #slide(moves) {
    const lifted = moves.map(({ from }) => this.pallets[from]);
    for (const { from } of moves) this.pallets[from] = EMPTY;
    moves.forEach(({ to }, index) => {
      this.pallets[to] = lifted[index];
      this.cells[lifted[index]] = to;
    });
  }

  /**
   * Lets the pallet on a cell leave if it may, and then each that waited for it on another door.
   * @param {number} cell
   */
  #release(cell) {
    while (this.#doors.has(cell) && this.pallets[cell] !== EMPTY && this.isDue(this.pallets[cell])) {
      this.departures.push({ pallet: this.pallets[cell], step: this.step });
      this.pallets[cell] = EMPTY;
      if (!this.#plan.anyOrder) cell = this.cells[this.#plan.requests[this.departures.length]];
    }
  }
}
