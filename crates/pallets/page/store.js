// The store at any move of a plan. A move can be taken back, so seeking needs no snapshots.

export const EMPTY = -1;
export const NOT_REQUESTED = -1;

/** @typedef {{rows: number, cols: number, requests: number[], empty: number[], moves: number, illegalCell: number | null}} Plan */

export class Store {
  made = 0;
  served = 0;
  /** By cell, the pallet on it; each is named by its first cell. */
  pallets;
  /** By pallet: its cell, and its place in the order. */
  cells;
  ranks;
  #plan;
  #letters;

  /**
   * @param {Plan} plan
   * @param {string} letters four for each move: a number in base 64, four times its cell plus its heading
   */
  constructor(plan, letters) {
    this.#plan = plan;
    this.#letters = letters;
    this.pallets = new Int32Array(plan.rows * plan.cols).map((_, cell) => cell);
    this.cells = this.pallets.slice();
    this.ranks = new Int32Array(this.pallets.length).fill(NOT_REQUESTED);
    plan.requests.forEach((pallet, rank) => (this.ranks[pallet] = rank));
    for (const cell of plan.empty) this.pallets[cell] = EMPTY;
    this.#release();
  }

  /** @param {number} index */
  move(index) {
    let code = 0;
    for (let at = 4 * index; at < 4 * index + 4; at++) code = code * 64 + this.#letters.charCodeAt(at) - 63;
    const [from, heading] = [code >> 2, code & 3];
    return { from, to: from + (heading < 2 ? this.#plan.cols : 1) * (heading % 2 === 0 ? -1 : 1), heading };
  }

  /** @param {number} moves */
  seek(moves) {
    for (; this.made < moves; this.made++) {
      const { from, to } = this.move(this.made);
      this.#slide(from, to);
      this.#release();
    }
    for (; this.made > moves; this.made--) {
      const { from, to } = this.move(this.made - 1);
      if (this.pallets[to] === EMPTY) this.pallets[to] = this.#plan.requests[--this.served];
      this.#slide(to, from);
    }
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  #slide(from, to) {
    this.pallets[to] = this.pallets[from];
    this.pallets[from] = EMPTY;
    this.cells[this.pallets[to]] = to;
  }

  #release() {
    const door = this.pallets.length - 1;
    if (this.pallets[door] !== this.#plan.requests[this.served]) return;
    this.pallets[door] = EMPTY;
    this.served++;
  }
}
