// Plays the games of a record. The referee has judged every shot, so this only draws.

/**
 * @typedef {{cells: number[], sunk: number | null}} Ship
 * @typedef {{rows: number, cols: number, ships: Ship[], shots: number[], turns: number, misses: number}} Game
 * @typedef {{player: string, referee: string | null}} Exchange
 * @typedef {{board: number, turn: number, cause: string, hint: string | null, exchanges: Exchange[], stderr: string}} Fault
 * @typedef {{name: string, boards: number, verdict: string | null, fault: Fault | null}} SetHead
 */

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

/**
 * @param {string} id
 * @param {string} text
 */
function show(id, text) {
  element(id, HTMLElement).textContent = text;
}

/** @type {[SetHead, Game[]][]} */
const recorded = JSON.parse(element("data", HTMLScriptElement).text);
const sets = recorded.map(([head, games]) => ({ ...head, games })).filter((set) => set.games.length > 0);
const canvas = element("sea", HTMLCanvasElement);
const setChoice = element("set", HTMLSelectElement);
const boardChoice = element("board", HTMLInputElement);
const scrub = element("scrub", HTMLInputElement);
const reveal = element("reveal", HTMLInputElement);

const REPLIES = ["AGUA", "TOCADO", "HUNDIDO"];
const WASTES = ["", "a repeat", "next to a sunk ship", "after the last ship"];
const COLOURS = { unknown: 0xdbe9f6, water: 0x5b9bd5, hit: 0xd93a2b, sunk: 0x39424e, ship: 0xa3acb7, wasted: 0xf5b300 };
const SMALLEST_TILE = 6;
const SECONDS_A_GAME = 20;

let set = sets[0];
let board = 0;
let game = set.games[0];
/** The turns shown, with the fraction of the next while playing. */
let clock = 0;
let playing = false;

/** @param {number} shot */
const decode = (shot) => ({ cell: shot >> 4, waste: (shot >> 2) & 3, reply: shot & 3 });
/** @param {number} colour */
const css = (colour) => `#${colour.toString(16).padStart(6, "0")}`;

/**
 * @param {number} turn
 * @returns {{colours: Int32Array, wasted: number[]}} each cell's colour, and the cells of the wasted shots
 */
function position(turn) {
  const colours = new Int32Array(game.rows * game.cols).fill(COLOURS.unknown);
  const wasted = [];
  for (const ship of reveal.checked ? game.ships : []) for (const cell of ship.cells) colours[cell] = COLOURS.ship;
  for (let made = 0; made < turn; made++) {
    const { cell, waste, reply } = decode(game.shots[made]);
    colours[cell] = reply === 0 ? COLOURS.water : COLOURS.hit;
    if (waste > 0) wasted.push(cell);
  }
  for (const { cells, sunk } of game.ships) {
    if (sunk !== null && sunk <= turn) for (const cell of cells) colours[cell] = COLOURS.sunk;
  }
  return { colours, wasted };
}

/**
 * One pixel a cell, scaled up, and then what needs more room than a pixel.
 * @param {ReturnType<typeof position>} shown
 * @param {number | undefined} lastCell
 */
function draw({ colours, wasted }, lastCell) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const { rows, cols } = game;
  const side = canvas.width / cols;
  const roomy = side >= SMALLEST_TILE;
  for (const cell of roomy ? [] : wasted) colours[cell] = COLOURS.wasted;
  const pixels = new ImageData(cols, rows);
  const view = new DataView(pixels.data.buffer);
  colours.forEach((colour, cell) => view.setInt32(4 * cell, (colour << 8) | 255));
  const picture = new OffscreenCanvas(cols, rows);
  picture.getContext("2d")?.putImageData(pixels, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  /** @type {(cell: number, inset: number) => [number, number, number, number]} */
  const square = (cell, inset) => {
    const inner = side - 2 * inset;
    return [side * (cell % cols) + inset, side * Math.floor(cell / cols) + inset, inner, inner];
  };
  if (roomy) {
    pen.fillStyle = "#fff8";
    for (let row = 1; row < rows; row++) pen.fillRect(0, side * row, canvas.width, 1);
    for (let col = 1; col < cols; col++) pen.fillRect(side * col, 0, 1, canvas.height);
    pen.fillStyle = css(COLOURS.wasted);
    for (const cell of wasted) pen.fillRect(...square(cell, side * 0.28));
  }
  pen.lineWidth = Math.max(2, side / 14);
  if (lastCell !== undefined) pen.strokeRect(...square(lastCell, roomy ? pen.lineWidth / 2 : -3));
}

/** @param {number} time */
function seek(time) {
  clock = Math.max(0, Math.min(game.shots.length, time));
  playing &&= clock < game.shots.length;
  const turn = Math.floor(clock);
  const shown = position(turn);
  const last = turn > 0 ? decode(game.shots[turn - 1]) : undefined;
  draw(shown, last?.cell);
  const sunk = game.ships.filter((ship) => ship.sunk !== null && ship.sunk <= turn).length;
  const lines = [`Turn ${turn} of ${game.turns}; ${sunk} of ${game.ships.length} sunk; ${shown.wasted.length} wasted`];
  if (last) {
    const shot = `${Math.floor(last.cell / game.cols)} ${last.cell % game.cols}: ${REPLIES[last.reply]}`;
    lines.push(last.waste > 0 ? `${shot}, wasted: ${WASTES[last.waste]}` : shot);
  }
  show("status", lines.join("\n"));
  show("play", playing ? "Pause" : "Play");
  scrub.value = String(turn);
}

function fit() {
  const room = canvas.parentElement ?? document.body;
  const fitting = Math.min(room.clientWidth / game.cols, room.clientHeight / game.rows, 90) * devicePixelRatio;
  const side = Math.max(1, Math.floor(fitting));
  canvas.width = side * game.cols;
  canvas.height = side * game.rows;
  canvas.style.width = `${(Math.min(side, fitting) * game.cols) / devicePixelRatio}px`;
  seek(clock);
}

function describeFault() {
  const fault = set.fault?.board === board + 1 ? set.fault : null;
  element("fault", HTMLElement).hidden = !fault;
  if (!fault) return;
  show("cause", `${set.verdict} at turn ${fault.turn}: ${fault.cause}`);
  show("hint", fault.hint ?? "");
  const lines = fault.exchanges.map(({ player, referee }) => (referee ? `${player} → ${referee}` : player));
  show("exchanges", lines.join("\n") || "(none)");
  show("stderr", fault.stderr || "(empty)");
}

/**
 * Shows a board of the chosen set, at its end.
 * @param {number} index
 */
function open(index) {
  set = sets[setChoice.selectedIndex];
  board = Math.max(0, Math.min(set.games.length - 1, Math.floor(index) || 0));
  game = set.games[board];
  boardChoice.max = String(set.games.length);
  boardChoice.value = String(board + 1);
  scrub.max = String(game.shots.length);
  const tally = game.shots.length < game.turns ? `the first ${game.shots.length} were kept` : `${game.misses} misses`;
  show("summary", `Board ${board + 1} of ${set.boards}: ${game.rows}×${game.cols}, ${game.turns} turns, ${tally}`);
  describeFault();
  playing = false;
  clock = game.shots.length;
  fit();
}

function worstBoard() {
  const { fault, games } = sets[setChoice.selectedIndex];
  if (fault) return fault.board - 1;
  return games.reduce((worst, { misses }, index) => (misses > games[worst].misses ? index : worst), 0);
}

/** @param {number} time */
function stopAt(time) {
  playing = false;
  seek(time);
}

/** @type {Record<string, () => void>} */
const actions = {
  first: () => stopAt(0),
  back: () => stopAt(Math.floor(clock) - 1),
  play: () => {
    playing = !playing;
    seek(playing && clock === game.shots.length ? 0 : clock);
  },
  step: () => stopAt(Math.floor(clock) + 1),
  last: () => stopAt(game.shots.length),
  worst: () => open(worstBoard()),
};
/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  home: actions.first,
  arrowleft: actions.back,
  " ": actions.play,
  arrowright: actions.step,
  end: actions.last,
  arrowup: () => open(board - 1),
  arrowdown: () => open(board + 1),
  w: actions.worst,
  r: () => reveal.click(),
};

let lastFrame = 0;
/** @param {number} now */
function frame(now) {
  const turnsASecond = Math.max(4, game.shots.length / SECONDS_A_GAME);
  if (playing) seek(clock + (Math.min(now - lastFrame, 250) / 1000) * turnsASecond);
  lastFrame = now;
  requestAnimationFrame(frame);
}

for (const [id, action] of Object.entries(actions)) element(id, HTMLButtonElement).addEventListener("click", action);
addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  const choosing = event.target === boardChoice || event.target === setChoice;
  if (!action || choosing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
setChoice.addEventListener("change", () => open((sets[setChoice.selectedIndex].fault?.board ?? 1) - 1));
boardChoice.addEventListener("change", () => open(boardChoice.valueAsNumber - 1));
scrub.addEventListener("input", () => stopAt(scrub.valueAsNumber));
reveal.addEventListener("change", () => seek(clock));
addEventListener("resize", fit);
for (const { name, verdict } of sets) setChoice.add(new Option(`${name}: ${verdict ?? "interrupted"}`));
setChoice.selectedIndex = Math.max(0, sets.findIndex(({ fault }) => fault));
setChoice.dispatchEvent(new Event("change"));
requestAnimationFrame(frame);
