// Plays a plan. A move can be taken back, so seeking needs no snapshots: a million moves take milliseconds.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @type {{rows: number, cols: number, requests: number[], moves: number}} */
const { rows, cols, requests, moves } = JSON.parse(element("data", HTMLScriptElement).text);
const letters = element("moves", HTMLScriptElement).text;
const canvas = element("store", HTMLCanvasElement);
const scrub = element("scrub", HTMLInputElement);
const speed = element("speed", HTMLInputElement);

const HOLE = -1;
const OTHER = -2;
const STEPS = [-cols, cols, -1, 1];
const SMALLEST_TILE = 14;
const door = rows * cols - 1;

/** Each cell holds its pallet's place in the order. */
const cells = new Int32Array(rows * cols).fill(OTHER);
requests.forEach((cell, rank) => (cells[cell] = rank));
cells[door] = HOLE;
const pixels = new ImageData(cols, rows);
const picture = new OffscreenCanvas(cols, rows);
let made = 0;
let served = 0;
/** The moves made, with the fraction of the one under way. */
let clock = 0;
let playing = false;

/**
 * @param {number} index
 * @returns {[number, number]} the cells that a move leaves and enters
 */
function moveAt(index) {
  let code = 0;
  for (let at = 4 * index; at < 4 * index + 4; at++) code = code * 64 + letters.charCodeAt(at) - 63;
  return [code >> 2, (code >> 2) + STEPS[code & 3]];
}

/** @param {number} time */
function seek(time) {
  clock = Math.max(0, Math.min(moves, time));
  for (; made < Math.floor(clock); made++) {
    const [from, to] = moveAt(made);
    const leaves = to === door && cells[from] === served;
    cells[to] = leaves ? HOLE : cells[from];
    cells[from] = HOLE;
    if (leaves) served++;
  }
  for (; made > Math.floor(clock); made--) {
    const [from, to] = moveAt(made - 1);
    cells[from] = cells[to] === HOLE ? --served : cells[to];
    cells[to] = HOLE;
  }
  playing &&= clock < moves;
  draw();
  describe();
}

/**
 * @param {number} rank
 * @returns {number} the colour as 0xRRGGBB
 */
function colour(rank) {
  if (rank === HOLE) return 0x22262b;
  if (rank === OTHER) return 0xcbbfa6;
  if (rank === served) return 0xe0402a;
  const later = (rank - served - 1) / Math.max(8, requests.length - served);
  return ((47 + 120 * later) << 16) | ((127 + 75 * later) << 8) | (208 + 30 * later);
}

/** @param {number} rank */
const cssColour = (rank) => `#${colour(rank).toString(16).padStart(6, "0")}`;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} side
 */
function drawTiles(pen, side) {
  const [from, to] = made < moves ? moveAt(made) : [-1, -1];
  pen.fillStyle = cssColour(HOLE);
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.font = `600 ${(side * 1.3) / Math.max(3, String(requests.length).length)}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  cells.forEach((rank, cell) => {
    if (rank === HOLE) return;
    const part = cell === from ? clock - made : 0;
    const x = side * ((cell % cols) * (1 - part) + (to % cols) * part);
    const y = side * (Math.floor(cell / cols) * (1 - part) + Math.floor(to / cols) * part);
    pen.fillStyle = cssColour(rank);
    pen.fillRect(x + side * 0.05, y + side * 0.05, side * 0.9, side * 0.9);
    pen.fillStyle = "#fff";
    if (rank >= 0) pen.fillText(String(rank + 1), x + side / 2, y + side / 2);
  });
}

/**
 * One pixel a cell, scaled up: the cost of a frame stays small however large the store is.
 * @param {CanvasRenderingContext2D} pen
 */
function drawPixels(pen) {
  const view = new DataView(pixels.data.buffer);
  for (let cell = 0; cell <= door; cell++) view.setInt32(4 * cell, (colour(cells[cell]) << 8) | 255);
  picture.getContext("2d")?.putImageData(pixels, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
}

function draw() {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const side = canvas.width / cols;
  if (side >= SMALLEST_TILE * devicePixelRatio) drawTiles(pen, side);
  else drawPixels(pen);
  pen.strokeStyle = "#3fc46a";
  pen.lineWidth = Math.max(2, side / 16);
  const inset = pen.lineWidth / 2;
  pen.strokeRect(canvas.width - side + inset, canvas.height - side + inset, side - 2 * inset, side - 2 * inset);
}

function describe() {
  scrub.value = String(made);
  element("play", HTMLButtonElement).textContent = playing ? "Pause" : "Play";
  element("speed-text", HTMLSpanElement).textContent = `Moves a second: ${2 ** speed.valueAsNumber}`;
  element("status", HTMLParagraphElement).textContent =
    `Move ${made} of ${moves}; ${served} of ${requests.length} pallets retrieved`;
  const order = element("order", HTMLOListElement);
  order.start = served + 1;
  order.replaceChildren(
    ...requests
      .slice(served, served + 10)
      .map((cell) => Object.assign(document.createElement("li"), { textContent: `pallet ${cell + 1}` })),
  );
}

function fit() {
  const room = canvas.parentElement ?? document.body;
  const fitting = Math.min(room.clientWidth / cols, room.clientHeight / rows, 120) * devicePixelRatio;
  const side = fitting >= 1 ? Math.floor(fitting) : 1;
  canvas.width = side * cols;
  canvas.height = side * rows;
  canvas.style.width = `${(Math.min(side, fitting) * cols) / devicePixelRatio}px`;
  seek(clock);
}

/** @param {number} time */
function stopAt(time) {
  playing = false;
  seek(time);
}

/** @param {number} change */
function changeSpeed(change) {
  speed.valueAsNumber += change;
  describe();
}

/** @type {Record<string, () => void>} */
const actions = {
  first: () => stopAt(0),
  back: () => stopAt(Math.ceil(clock) - 1),
  play: () => {
    playing = !playing;
    seek(playing && made === moves ? 0 : made);
  },
  step: () => stopAt(made + 1),
  last: () => stopAt(moves),
};
/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  " ": actions.play,
  ArrowRight: actions.step,
  End: actions.last,
  "+": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
};

let lastFrame = 0;
/** @param {number} now */
function frame(now) {
  if (playing) seek(clock + (Math.min(now - lastFrame, 100) / 1000) * 2 ** speed.valueAsNumber);
  lastFrame = now;
  requestAnimationFrame(frame);
}

for (const [id, action] of Object.entries(actions)) element(id, HTMLButtonElement).addEventListener("click", action);
addEventListener("keydown", (event) => {
  const action = keys[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
scrub.addEventListener("input", () => stopAt(scrub.valueAsNumber));
speed.addEventListener("input", describe);
addEventListener("resize", fit);
scrub.max = String(moves);
speed.valueAsNumber = Math.max(2, Math.ceil(Math.log2(moves / 60 + 1)));
fit();
requestAnimationFrame(frame);
