// One game at one turn: what its player knows, and how that is drawn. The referee has judged every shot.
import { outline, paintGrid, pointOf } from "../../grid/page/painting.js";

/**
 * @typedef {{rows: number, cols: number, ships: number[][]}} Board
 * @typedef {{shots: number[], sunk: (number | null)[], turns: number, misses: number, causes: number[], finished: boolean}} Game
 * @typedef {{colours: Int32Array, counts?: Int32Array, caption: string, lastShot?: import("../../grid/page/painting.js").Point}} Picture
 * @typedef {{colours: Int32Array, known: Uint8Array, afloat: number[]}} Position
 */

export const COLOURS = { unknown: 0xe3edf7, hit: 0xd93a2b, sunk: 0x39424e, ship: 0xa3acb7 };
/** By the referee's number for each. */
export const CAUSES = [
  { name: "in shots not kept", colour: 0xffffff },
  { name: "open water", colour: 0x5b9bd5 },
  { name: "beside a ship afloat", colour: 0xf5c518 },
  { name: "beside a wreck", colour: 0xee7d11 },
  { name: "a repeat", colour: 0xa347c9 },
];
const REPLIES = ["AGUA", "TOCADO", "HUNDIDO"];
const REPEAT = 4;
const LONGEST_SHIP = 5;
const [OPEN, HIT, CLOSED] = [0, 1, 2];
const SMALLEST_RULED_SIDE = 6;

/** @param {number} shot */
const decode = (shot) => ({ cell: shot >> 5, cause: (shot >> 2) & 7, reply: shot & 3 });

/**
 * @param {Board} board
 * @param {number} cell
 */
function neighbours({ rows, cols }, cell) {
  const beside = [cell - 1, cell + 1].filter((near) => Math.floor(near / cols) === Math.floor(cell / cols));
  return [...beside, cell - cols, cell + cols].filter((near) => near >= 0 && near < rows * cols);
}

/**
 * @param {Board} board
 * @param {Game} game
 * @param {number} turn
 * @param {boolean} reveals
 * @returns {Position}
 */
function positionAt(board, game, turn, reveals) {
  const colours = new Int32Array(board.rows * board.cols).fill(COLOURS.unknown);
  const known = new Uint8Array(colours.length);
  const afloat = Array(LONGEST_SHIP + 1).fill(0);
  for (const cell of reveals ? board.ships.flat() : []) colours[cell] = COLOURS.ship;
  const shots = game.shots.slice(0, turn).map(decode);
  for (const { cell, cause, reply } of shots) {
    colours[cell] = cause > 0 ? CAUSES[cause].colour : COLOURS.hit;
    known[cell] = reply === 0 ? CLOSED : HIT;
  }
  board.ships.forEach((cells, ship) => {
    if ((game.sunk[ship] ?? Infinity) > turn) return void afloat[cells.length]++;
    for (const cell of cells) {
      if (colours[cell] !== CAUSES[REPEAT].colour) colours[cell] = COLOURS.sunk;
      for (const near of [cell, ...neighbours(board, cell)]) known[near] = CLOSED;
    }
  });
  return { colours, known, afloat };
}

/**
 * For each cell not yet shot: the placements of the ships afloat that cover it, each ship counted apart.
 * @param {Board} board
 * @param {Position} position
 */
function placementCounts({ rows, cols }, { known, afloat }) {
  const counts = new Int32Array(known.length);
  const hasHit = known.includes(HIT);
  /** @type {(row: number, col: number) => number} */
  const at = (row, col) => (row >= 0 && row < rows && col >= 0 && col < cols ? known[row * cols + col] : CLOSED);
  for (let start = 0; start < known.length; start++) {
    const { row, col } = pointOf(start, cols);
    for (let down = 0; down < 2; down++) {
      const across = 1 - down;
      if (at(row - down, col - across) === HIT) continue;
      for (let size = 1, hits = 0; size <= LONGEST_SHIP; size++) {
        const endRow = row + (size - 1) * down;
        const endCol = col + (size - 1) * across;
        const touchesHit = at(endRow - across, endCol - down) === HIT || at(endRow + across, endCol + down) === HIT;
        if (at(endRow, endCol) === CLOSED || touchesHit) break;
        hits += Number(at(endRow, endCol) === HIT);
        const isWhole = at(endRow + down, endCol + across) !== HIT;
        if (!isWhole || (hasHit && hits === 0) || (size === 1 && down === 1)) continue;
        for (let part = 0; part < size; part++) counts[start + part * (down * cols + across)] += afloat[size];
      }
    }
  }
  return counts.map((count, cell) => (known[cell] === OPEN ? count : 0));
}

/**
 * Colours the unknown cells from white to dark green.
 * @param {Int32Array} colours
 * @param {Int32Array} counts
 */
function shade(colours, counts) {
  const most = counts.reduce((highest, count) => Math.max(highest, count), 1);
  counts.forEach((count, cell) => {
    const share = count === 0 ? 0 : 0.12 + 0.88 * (count / most) ** 1.5;
    const [red, green, blue] = [0x0b, 0x6e, 0x3f].map((darkest) => Math.round(255 + (darkest - 255) * share));
    if (colours[cell] === COLOURS.unknown) colours[cell] = (red << 16) | (green << 8) | blue;
  });
}

/**
 * @param {Board} board
 * @param {Game | undefined} game
 * @param {{turn: number, reveals: boolean, shades: boolean}} look
 * @returns {Picture}
 */
export function pictureOf(board, game, look) {
  if (!game) return { colours: new Int32Array(board.rows * board.cols).fill(0xffffff), caption: "did not reach this board" };
  const turn = Math.min(look.turn, game.shots.length);
  const position = positionAt(board, game, turn, look.reveals);
  const counts = look.shades ? placementCounts(board, position) : undefined;
  if (counts) shade(position.colours, counts);
  const sunk = `${game.sunk.filter((at) => at !== null && at <= turn).length} of ${board.ships.length} sunk`;
  if (turn === 0) return { colours: position.colours, counts, caption: sunk };
  const { cell, cause, reply } = decode(game.shots[turn - 1]);
  const lastShot = pointOf(cell, board.cols);
  const caption = `${lastShot.row} ${lastShot.col}: ${REPLIES[reply]}${cause > 0 ? `, ${CAUSES[cause].name}` : ""}; ${sunk}`;
  return { colours: position.colours, counts, caption, lastShot };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("../../grid/page/painting.js").Frame} frame
 * @param {Board} board
 * @param {Picture} picture
 */
export function paintBoard(canvas, frame, { rows, cols }, { colours, lastShot }) {
  const { x, y, side } = frame;
  paintGrid(canvas, frame, 0, (row, col) => colours[row * cols + col], (pen) => {
    if (side >= SMALLEST_RULED_SIDE) {
      pen.fillStyle = "#8794a355";
      for (let row = frame.rows[0]; row <= frame.rows[1]; row++) pen.fillRect(x, y + side * row, side * cols, 1);
      for (let col = frame.cols[0]; col <= frame.cols[1]; col++) pen.fillRect(x + side * col, y, 1, side * rows);
    }
    if (lastShot) outline(pen, frame, lastShot, "#000");
  });
}
