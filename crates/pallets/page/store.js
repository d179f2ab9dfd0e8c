// The store at any step of a plan. A step can be taken back, so seeking needs no snapshots.
// It knows no rule of the doors, since the page comes with its departures.
import { pointOf } from "../../grid/page/painting.js";

export const EMPTY = -1;
export const NOT_REQUESTED = -1;
const LETTERS_PER_MOVE = 4;
const JOINS_STEP = 4;
const IDLE_STEP = 0;

/**
 * The pallet and the door count from 1. The step and the door are null if the plan ends before it is served.
 * @typedef {{pallet: number, arrival: number, step: number | null, door: number | null}} Request
 *
 * Other cells count from 0. In single motion each move is a step.
 * @typedef {object} Plan
 * @property {number} rows
 * @property {number} cols
 * @property {Request[]} requests in the order in which they are served
 * @property {number[]} empty
 * @property {number[]} doors
 * @property {boolean} anyOrder
 * @property {boolean} hasSteps
 * @property {boolean} isLive whether requests arrive over time, and served pallets stay
 * @property {number} handling
 * @property {number} steps
 * @property {boolean} hasIllegalStep after those
 * @property {number[]} illegalCells
 *
 * @typedef {{from: number, to: number, heading: number}} Move
 */

export class Store {
  /** The steps and the moves made, and the requests served. */
  step = 0;
  made = 0;
  served = 0;
  /** By cell, the pallet on it; each is named by its first cell. */
  pallets;
  /** By pallet: its cell, and the index of its first open request. */
  cells;
  ranks;
  /** @type {Set<number>} the pallets that keep a door busy */
  handled = new Set();
  /** The codes read, and the pallets that have left the store. */
  #read = 0;
  #gone = 0;
  #plan;
  #letters;

  /**
   * @param {Plan} plan
   * @param {string} letters for each move a code in base 64, as `animate.rs` describes
   */
  constructor(plan, letters) {
    this.#plan = plan;
    this.#letters = letters;
    this.pallets = new Int32Array(plan.rows * plan.cols).map((_, cell) => cell);
    this.cells = this.pallets.slice();
    this.ranks = this.pallets.slice();
    for (const cell of plan.empty) this.pallets[cell] = EMPTY;
    this.#removeHandled();
    this.#findOpenRequests();
  }

  /** @param {number} cell */
  cornerOf(cell) {
    return pointOf(cell, this.#plan.cols);
  }

  /** @param {Request} request */
  cellOf({ pallet }) {
    return this.cells[pallet - 1];
  }

  /** The cell of the pallet that leaves next. */
  dueCell() {
    return this.waiting(1).map((rank) => this.cellOf(this.#plan.requests[rank])).at(0);
  }

  /** @param {number} pallet */
  isDue(pallet) {
    return this.#plan.anyOrder ? this.ranks[pallet] !== NOT_REQUESTED : this.ranks[pallet] === this.served;
  }

  /**
   * The indexes of the first open requests.
   * @param {number} most
   */
  waiting(most) {
    const ranks = [];
    for (let rank = this.served; rank < this.#plan.requests.length && ranks.length < most; rank++) {
      if (this.#plan.requests[rank].arrival <= this.step) ranks.push(rank);
    }
    return ranks;
  }

  /** The moves of the step that comes next. */
  nextMoves() {
    if (this.step === this.#plan.steps || this.#code(this.#read) === IDLE_STEP) return [];
    const moves = [this.#move(this.#read)];
    while (this.#joinsStep(this.#read + moves.length)) moves.push(this.#move(this.#read + moves.length));
    return moves;
  }

  /** @param {number} step */
  seek(step) {
    if (step === this.step) return;
    while (this.step < step) this.#advance();
    while (this.step > step) this.#retreat();
    this.#findOpenRequests();
  }

  #findOpenRequests() {
    const { requests, handling, isLive } = this.#plan;
    /** @type {(step: number) => number} */
    const servedBy = (step) => requests.findLastIndex((request) => request.step !== null && request.step <= step) + 1;
    this.served = servedBy(this.step);
    // In live operation a served pallet stays, and shows as served for one step at least.
    const recent = requests.slice(servedBy(this.step - Math.max(handling, Number(isLive))), this.served);
    this.handled = new Set(recent.map(({ pallet }) => pallet - 1));
    this.ranks.fill(NOT_REQUESTED);
    for (const rank of this.waiting(Infinity).reverse()) this.ranks[requests[rank].pallet - 1] = rank;
  }

  /** @param {number} rank */
  #leavesAt(rank) {
    const step = this.#plan.isLive ? null : this.#plan.requests[rank]?.step;
    return (step ?? Infinity) + this.#plan.handling;
  }

  #removeHandled() {
    while (this.#leavesAt(this.#gone) <= this.step) this.pallets[this.cellOf(this.#plan.requests[this.#gone++])] = EMPTY;
  }

  #advance() {
    const moves = this.nextMoves();
    this.#slide(moves);
    this.made += moves.length;
    this.#read += Math.max(1, moves.length);
    this.step++;
    this.#removeHandled();
  }

  #retreat() {
    while (this.#leavesAt(this.#gone - 1) === this.step) {
      const request = this.#plan.requests[--this.#gone];
      this.pallets[this.cellOf(request)] = request.pallet - 1;
    }
    do this.#read--;
    while (this.#joinsStep(this.#read));
    this.step--;
    const moves = this.nextMoves();
    this.made -= moves.length;
    this.#slide(moves.map(({ from, to }) => ({ from: to, to: from })));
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
}
