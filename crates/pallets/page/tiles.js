// Paints a store.
import { clamp, cssColour } from "../../grid/page/dom.js";
import { AXIS, outline, paintGrid } from "../../grid/page/painting.js";
import { EMPTY, NOT_REQUESTED, WALL } from "./store.js";

export const COLOURS = {
  due: 0xe0402a,
  next: 0x1c5fb0,
  other: 0xd9cfb8,
  handled: 0xf2a91e,
  empty: 0x22262b,
  wall: 0x8d97a3,
  door: 0x1fae53,
  inbound: 0x10b9d6,
  robot: 0x7b2fe0,
  marked: 0xffe600,
  illegal: 0xd000d0,
};
const SMALLEST_TILE = 13;
/** In pixels. */
const SMALLEST_LETTER = 7;
/** So many letters of its own size fit across a tile. */
const LETTERS_PER_SIDE = 1.55;
/** More would hide the store. */
const MOST_BOXES = 12;
const TAG_HEIGHT = 13;

/**
 * @typedef {object} Scene
 * @property {import("./plan.js").Plan} plan
 * @property {import("./store.js").Store} store
 * @property {number} departure the one that the page speaks of, counted from 1; 0 before the first
 * @property {import("./plan.js").Request | undefined} marked the one that the reader chose, from its arrival until it is served
 * @property {number} part how much of the next step is made, from 0 to 1
 */

/**
 * @param {Scene} scene
 * @param {number} cell
 */
function colourOf({ plan, store }, cell) {
  const pallet = store.pallets[cell];
  if (pallet === EMPTY) return COLOURS.empty;
  if (pallet === WALL) return COLOURS.wall;
  if (store.handled.has(pallet)) return COLOURS.handled;
  if (store.ranks[pallet] === NOT_REQUESTED) return COLOURS.other;
  if (store.isDue(pallet)) return COLOURS.due;
  const later = (store.ranks[pallet] - store.served - 1) / Math.max(8, plan.requests.length - store.served);
  return COLOURS.next + (((70 * later) << 16) | ((65 * later) << 8) | (50 * later));
}

/**
 * Where a cell's pallet is, part of the way if it is sliding.
 * @param {Scene} scene
 * @param {number} cell
 * @param {number} target where it slides to, which may be the same cell
 */
export function drawnAt({ store, part }, cell, target) {
  const from = store.cornerOf(cell);
  const to = store.cornerOf(target);
  return { row: from.row + (to.row - from.row) * part, col: from.col + (to.col - from.col) * part };
}

/**
 * Where a request's pallet is drawn, or is to enter.
 * @param {Scene} scene
 * @param {import("./plan.js").Request} request
 */
export function placeOf(scene, request) {
  const cell = scene.store.cellOf(request);
  const move = scene.store.nextMoves().find(({ from }) => from === cell && scene.store.pallets[cell] === request.pallet - 1);
  return drawnAt(scene, cell, move?.to ?? cell);
}

/**
 * Returns where it has written labels.
 * @param {CanvasRenderingContext2D} pen
 * @param {import("../../grid/page/painting.js").Frame} frame
 * @param {Scene} scene
 */
function paintTiles(pen, frame, scene) {
  const { x, y, side, rows: [top, bottom], cols: [left, right] } = frame;
  const { plan, store } = scene;
  pen.fillStyle = cssColour(COLOURS.empty);
  pen.fillRect(x, y, side * plan.cols, side * plan.rows);
  const targets = new Map(store.nextMoves().map(({ from, to }) => [from, to]));
  const tiles = [];
  // A pallet just outside the view may be sliding in.
  for (let row = Math.max(0, top - 1); row < Math.min(plan.rows, bottom + 1); row++) {
    for (let col = Math.max(0, left - 1); col < Math.min(plan.cols, right + 1); col++) {
      const cell = row * plan.cols + col;
      if (store.pallets[cell] === EMPTY) continue;
      const at = drawnAt(scene, cell, targets.get(cell) ?? cell);
      // Walls join, and pallets stand apart.
      const gap = store.pallets[cell] === WALL ? -0.5 : 0.04 * side;
      pen.fillStyle = cssColour(colourOf(scene, cell));
      pen.fillRect(x + at.col * side + gap, y + at.row * side + gap, side - 2 * gap, side - 2 * gap);
      if (store.pallets[cell] !== WALL) tiles.push({ cell, x: x + (at.col + 0.5) * side, y: y + (at.row + 0.5) * side });
    }
  }
  paintRobots(pen, frame, scene);
  return tiles.flatMap((tile) => writeOnTile(pen, side, tile, scene));
}

/**
 * A label that is too long loses its middle, since many differ only at their ends.
 * @param {string} label
 * @param {number} side
 */
function fitted(label, side) {
  const letters = [...label];
  const most = Math.floor((LETTERS_PER_SIDE * side) / SMALLEST_LETTER);
  if (letters.length <= most) return label;
  const head = Math.floor((most - 1) / 3);
  return `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - most).join("")}`;
}

/**
 * The number of its departure, and its label where that can be read. Returns the box of the label.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} side
 * @param {{cell: number, x: number, y: number}} tile with its middle
 * @param {Scene} scene
 */
function writeOnTile(pen, side, { cell, x, y }, { plan, store }) {
  const pallet = store.pallets[cell];
  const rank = store.handled.get(pallet) ?? store.ranks[pallet];
  const label = fitted(plan.labels[pallet] ?? "", side);
  const labelSize = side * Math.min(0.36, LETTERS_PER_SIDE / [...label].length);
  const hasLabel = label !== "" && 0.36 * side >= SMALLEST_LETTER;
  if (rank === NOT_REQUESTED && !hasLabel) return [];
  const isOnDark = (rank !== NOT_REQUESTED && !store.handled.has(pallet)) || store.robots.all.some((robot) => robot.height > 0.5 && robot.cell === cell);
  const shift = rank !== NOT_REQUESTED && hasLabel ? 0.2 * side : 0;
  pen.textAlign = "center";
  pen.fillStyle = isOnDark ? "#fff" : "#1d2733";
  if (hasLabel) {
    pen.font = `${labelSize}px system-ui, sans-serif`;
    pen.fillText(label, x, y + shift, 0.88 * side);
  }
  if (rank !== NOT_REQUESTED) {
    pen.font = `600 ${(side * (hasLabel ? 1.05 : 1.3)) / Math.max(2.5, String(plan.requests.length).length)}px system-ui, sans-serif`;
    pen.fillText(String(rank + 1), x, y - shift);
  }
  return hasLabel ? [{ left: x - 0.44 * side, top: y + shift - labelSize / 2, width: 0.88 * side, height: labelSize }] : [];
}

/**
 * A ring for each, which fills as it lifts. Two wheels show which way it can drive, and a badge has its number.
 * @param {CanvasRenderingContext2D} pen
 * @param {import("../../grid/page/painting.js").Frame} frame
 * @param {Scene} scene
 */
function paintRobots(pen, { x, y, side }, scene) {
  const { robots, step } = scene.store;
  const commands = robots.commandsAfter(step);
  const width = Math.max(1.5, side / 13);
  robots.all.forEach(({ cell, height, quarters }, index) => {
    const { row, col } = drawnAt(scene, cell, cell + robots.offsetOf(commands[index]));
    const middle = { x: x + (col + 0.5) * side, y: y + (row + 0.5) * side };
    const radius = Math.max(3, 0.43 * side);
    pen.beginPath();
    pen.arc(middle.x, middle.y, radius, 0, 2 * Math.PI);
    // A white rim shows it on an empty cell too.
    Object.assign(pen, { strokeStyle: "#fff", lineWidth: width + 2 }).stroke();
    Object.assign(pen, { strokeStyle: cssColour(COLOURS.robot), lineWidth: width }).stroke();
    pen.beginPath();
    pen.arc(middle.x, middle.y, radius * height, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: cssColour(COLOURS.robot) }).fill();
    if (quarters !== undefined) paintWheels(pen, middle, radius, quarters);
    if (0.3 * side >= SMALLEST_LETTER) paintBadge(pen, { x: middle.x + 0.32 * side, y: middle.y - 0.32 * side }, 0.3 * side, String(index + 1));
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{x: number, y: number}} middle
 * @param {number} radius
 * @param {number} quarters
 */
function paintWheels(pen, { x, y }, radius, quarters) {
  pen.save();
  pen.translate(x, y);
  pen.rotate((quarters * Math.PI) / 2);
  pen.fillStyle = "#1d2733";
  for (const left of [-1.15, 0.85]) pen.fillRect(left * radius, -0.45 * radius, 0.3 * radius, 0.9 * radius);
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{x: number, y: number}} middle
 * @param {number} size of its letters
 * @param {string} text
 */
function paintBadge(pen, { x, y }, size, text) {
  pen.beginPath();
  pen.arc(x, y, 0.62 * size, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: cssColour(COLOURS.robot) }).fill();
  Object.assign(pen, { fillStyle: "#fff", textAlign: "center", font: `600 ${size}px system-ui, sans-serif` }).fillText(text, x, y, 1.1 * size);
}

/**
 * Where tiles are too small to find, lines across the store meet at the due pallet, and a box marks each hole that is filled next.
 * @param {CanvasRenderingContext2D} pen
 * @param {import("../../grid/page/painting.js").Frame} frame
 * @param {Scene} scene
 */
function paintMarks(pen, frame, scene) {
  const { plan, store } = scene;
  const { x, y, side } = frame;
  const heads = store.nextMoves().filter(({ to }) => store.pallets[to] === EMPTY);
  for (const { to } of heads.length <= MOST_BOXES ? heads : []) outline(pen, frame, store.cornerOf(to), cssColour(COLOURS.empty));
  paintRobots(pen, frame, scene);
  const due = store.dueCell();
  if (due === undefined) return;
  const corner = store.cornerOf(due);
  pen.fillStyle = `${cssColour(COLOURS.due)}90`;
  pen.fillRect(x, y + (corner.row + 0.5) * side - 0.5, side * plan.cols, 1);
  pen.fillRect(x + (corner.col + 0.5) * side - 0.5, y, 1, side * plan.rows);
  outline(pen, frame, corner, cssColour(COLOURS.due));
}

/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/** @type {(one: Box, other: Box) => boolean} */
const overlap = (one, other) =>
  one.left < other.left + other.width && other.left < one.left + one.width && one.top < other.top + other.height && other.top < one.top + one.height;

/**
 * Each door's number goes at the foot of its cell, or else below it or on one of its edges. One that would cover a label or another is left out.
 * @param {CanvasRenderingContext2D} pen
 * @param {import("../../grid/page/painting.js").Frame} frame
 * @param {Scene} scene
 * @param {Box[]} taken
 */
function paintDoors(pen, frame, { plan, store }, taken) {
  const { x, y, side, rows, cols } = frame;
  const corners = plan.doors.map((door) => ({ door, ...store.cornerOf(door) }));
  const shown = corners.filter(({ row, col }) => rows[0] <= row && row < rows[1] && cols[0] <= col && col < cols[1]);
  for (const corner of shown) outline(pen, frame, corner, cssColour(COLOURS.door));
  pen.font = `600 ${TAG_HEIGHT - 2}px system-ui, sans-serif`;
  pen.textAlign = "center";
  for (const { door, row, col } of shown) {
    const width = pen.measureText(String(door + 1)).width + 4;
    const left = clamp(x + (col + 0.5) * side - width / 2, AXIS.left, pen.canvas.clientWidth - width);
    const below = y + (row + 1) * side + 1;
    const foot = side >= 3 * TAG_HEIGHT ? [below - TAG_HEIGHT - 1] : [];
    const edges = side >= SMALLEST_TILE ? [below - 1 - TAG_HEIGHT / 2, below - 1 - side - TAG_HEIGHT / 2] : [];
    const places = [...foot, below, ...edges].map((top) => ({ left, top, width, height: TAG_HEIGHT }));
    const tag = places.find((place) => !taken.some((box) => overlap(box, place)));
    if (!tag) continue;
    taken.push(tag);
    const { top } = tag;
    pen.fillStyle = "#12763a";
    pen.fillRect(left, top, width, TAG_HEIGHT);
    pen.fillStyle = "#fff";
    pen.fillText(String(door + 1), left + width / 2, top + TAG_HEIGHT / 2 + 1);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("../../grid/page/painting.js").Frame} frame
 * @param {Scene} scene
 */
export function paintStore(canvas, frame, scene) {
  const { plan, store } = scene;
  paintGrid(canvas, frame, 1, (row, col) => colourOf(scene, row * plan.cols + col), (pen) => {
    const labels = frame.side >= SMALLEST_TILE ? paintTiles(pen, frame, scene) : [];
    if (frame.side < SMALLEST_TILE) paintMarks(pen, frame, scene);
    for (const cell of plan.inbound) outline(pen, frame, store.cornerOf(cell), cssColour(COLOURS.inbound));
    paintDoors(pen, frame, scene, labels);
    if (scene.marked) outline(pen, frame, placeOf(scene, scene.marked), cssColour(COLOURS.marked));
    for (const cell of store.step === plan.steps.count ? plan.illegalCells : []) outline(pen, frame, store.cornerOf(cell), cssColour(COLOURS.illegal));
  });
}
