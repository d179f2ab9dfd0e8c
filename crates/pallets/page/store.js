// The store at any step of a plan. A step can be taken back, so seeking needs no snapshots.
// It knows no rule of the doors, since the page comes with its departures.
import { pointOf } from "../../grid/page/painting.js";
import { Robots } from "./robots.js";

export const EMPTY = -1;
export const WALL = -2;
export const NOT_REQUESTED = -1;
const LETTERS_PER_MOVE = 4;
const JOINS_STEP = 4;
const IDLE_STEP = 0;

/** @typedef {import("./plan.js").Request} Request */
/** @typedef {{from: number, to: number, heading: number}} Move */

export class Store {
  /** The steps and the moves made, and the requests served. */
  step = 0;
  made = 0;
  served = 0;
  /** By cell, the pallet on it. Each is named by its first cell, and those that enter by numbers past the last. */
  pallets;
  /** By pallet: its cell, and the index of its first open request. */
  cells;
  ranks;
  /** @type {Map<number, number>} the pallets that keep a door busy, each with the index of its request */
  handled = new Map();
  robots;
  /** The codes read, and the changes that have happened. */
  #read = 0;
  #changed = 0;
  /** @type {{step: number, pallet: number, enters: boolean}[]} the pallets that enter and leave, in that order within a step */
  #changes;
  #plan;

  /** @param {import("./plan.js").Plan} plan */
  constructor(plan) {
    this.#plan = plan;
    this.robots = new Robots(plan);
    this.pallets = new Int32Array(plan.rows * plan.cols).map((_, cell) => cell);
    this.cells = new Int32Array(plan.requests.reduce((most, { pallet }) => Math.max(most, pallet), this.pallets.length));
    this.cells.set(this.pallets);
    this.ranks = this.cells.slice();
    for (const cell of plan.empty) this.pallets[cell] = EMPTY;
    for (const cell of plan.walls) this.pallets[cell] = WALL;
    for (const { pallet, kind, door } of plan.requests) if (kind === "store") this.cells[pallet - 1] = (door ?? plan.doors[0] + 1) - 1;
    const changes = plan.requests.flatMap(({ pallet, kind, step, until }) => {
      const at = kind === "store" ? step : until;
      return kind === "pick" || at === null ? [] : [{ step: at, pallet: pallet - 1, enters: kind === "store" }];
    });
    this.#changes = changes.sort((one, other) => one.step - other.step || Number(other.enters) - Number(one.enters));
    this.#makeChanges();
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
    if (this.step === this.#plan.steps.count || this.#code(this.#read) === IDLE_STEP) return [];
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
    this.handled.clear();
    for (let rank = servedBy(this.step - Math.max(handling, Number(isLive))); rank < this.served; rank++) {
      const { pallet, step, until } = requests[rank];
      if (step === this.step || (until ?? 0) > this.step) this.handled.set(pallet - 1, rank);
    }
    this.ranks.fill(NOT_REQUESTED);
    for (const rank of this.waiting(Infinity).reverse()) this.ranks[requests[rank].pallet - 1] = rank;
  }

  #makeChanges() {
    while (this.#changes[this.#changed]?.step <= this.step) {
      const { pallet, enters } = this.#changes[this.#changed++];
      this.pallets[this.cells[pallet]] = enters ? pallet : EMPTY;
    }
  }

  #advance() {
    const moves = this.nextMoves();
    this.#slide(moves);
    this.made += moves.length;
    this.#read += Math.max(1, moves.length);
    this.robots.obey(this.step++, 1);
    this.#makeChanges();
  }

  #retreat() {
    while (this.#changes[this.#changed - 1]?.step === this.step) {
      const { pallet, enters } = this.#changes[--this.#changed];
      this.pallets[this.cells[pallet]] = enters ? EMPTY : pallet;
    }
    do this.#read--;
    while (this.#joinsStep(this.#read));
    this.robots.obey(--this.step, -1);
    const moves = this.nextMoves();
    this.made -= moves.length;
    this.#slide(moves.map(({ from, to }) => ({ from: to, to: from })));
  }

  /** @param {number} index */
  #code(index) {
    let code = 0;
    for (let at = 0; at < LETTERS_PER_MOVE; at++) code = code * 64 + this.#plan.steps.letters.charCodeAt(LETTERS_PER_MOVE * index + at) - 63;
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
