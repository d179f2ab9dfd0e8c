// The part of a grid that is in view: zoom, panning and the cell under the pointer.
// Several canvases of one size may share a viewport. They zoom and pan together, but each follows its own subject.
import { numbersInAddress } from "./address.js";
import { clamp } from "./dom.js";
import { bindButtons, bindKeys } from "./keys.js";
import { AXIS } from "./painting.js";

/** Right and below, for labels and outlines. In CSS pixels, as are all lengths here. */
const MARGIN = 15;
const LARGEST_FITTED_SIDE = 90;
const LARGEST_SIDE = 120;
const LEGIBLE_SIDE = 24;
/** What is followed stays in this middle share of the view. */
const INNER_SHARE = 0.8;
const ZOOM_STEP = 1.6;
/** A wheel doubles the zoom in about three notches. */
const WHEEL_PER_DOUBLING = 300;
/** By the unit of a wheel event: a pixel, a line or a page. */
const WHEEL_UNITS = [1, 33, 300];

/**
 * @typedef {import("./painting.js").Point} Point
 *
 * What one canvas shows.
 * @typedef {object} Pane
 * @property {Point} centre in cells
 * @property {Point[]} subjects the corners of the cells that this moment is about, the most important first
 *
 * This part of a page's state.
 * @typedef {object} View
 * @property {number} rows
 * @property {number} cols
 * @property {number} zoom 1 shows the whole grid
 * @property {Pane[]} panes
 * @property {boolean} [follows] whether the page pans by itself, which a drag ends
 * @property {{x: number, y: number, pane: Pane}} [pointer] on a canvas
 */

/** @type {(corner: Point) => Point} */
const middleOf = ({ row, col }) => ({ row: row + 0.5, col: col + 0.5 });

/** @type {(numbers: number[]) => Point[]} */
const pointsOf = (numbers) => Array.from({ length: numbers.length >> 1 }, (_, at) => ({ row: numbers[2 * at], col: numbers[2 * at + 1] }));

/** @type {(rows: number, cols: number) => View} */
export const wholeView = (rows, cols) => ({ rows, cols, zoom: 1, panes: [{ centre: { row: 0, col: 0 }, subjects: [] }] });

export class Viewport {
  /** @type {HTMLCanvasElement | undefined} */
  #canvas;
  /** @type {Map<number, {x: number, y: number}>} */
  #pressed = new Map();
  /** @type {Point[]} for each pane, what the address that was just opened wants in view */
  #addressed = [];
  /** @type {Point[]} and its centre, since the panes may be yet to come */
  #centres = [];
  #state;
  #render;

  /**
   * @param {View} state
   * @param {() => void} render called after each change that the reader makes
   */
  constructor(state, render) {
    this.#state = state;
    this.#render = render;
    const zoomIn = () => this.#zoomOnSubjects(ZOOM_STEP);
    const zoomOut = () => this.#zoomOnSubjects(1 / ZOOM_STEP);
    const fit = () => this.#zoomOnSubjects(0);
    bindButtons({ "zoom-in": zoomIn, "zoom-out": zoomOut, "zoom-fit": fit });
    bindKeys({ i: zoomIn, o: zoomOut, 0: fit });
    addEventListener("resize", render);
  }

  /**
   * @param {number} rows
   * @param {number} cols
   */
  setGrid(rows, cols) {
    if (rows !== this.#state.rows || cols !== this.#state.cols) Object.assign(this.#state, { rows, cols, zoom: 1 });
  }

  /** @param {HTMLCanvasElement[]} canvases */
  attach(canvases) {
    const { panes } = this.#state;
    this.#canvas = canvases[0];
    this.#state.pointer = undefined;
    this.#state.panes = canvases.map((_, at) => ({ centre: { ...(this.#centres[at] ?? (panes[at] ?? panes[0]).centre) }, subjects: [] }));
    canvases.forEach((canvas, at) => this.#listen(canvas, this.#state.panes[at]));
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Pane} pane
   */
  #listen(canvas, pane) {
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pressed.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
      this.#move(event, pane);
    });
    canvas.addEventListener("pointermove", (event) => this.#move(event, pane));
    canvas.addEventListener("lostpointercapture", (event) => this.#pressed.delete(event.pointerId));
    canvas.addEventListener("pointerleave", (event) => {
      // A finger leaves after each tap, and its cell should stay.
      if (event.pointerType !== "mouse") return;
      this.#state.pointer = undefined;
      this.#render();
    });
    canvas.addEventListener("wheel", (event) => {
      // A page that scrolls keeps the wheel, until the reader has zoomed in. A pinch comes with Ctrl.
      const pageScrolls = document.documentElement.scrollHeight > innerHeight + 1;
      if (pageScrolls && !event.ctrlKey && this.#state.zoom === 1) return;
      event.preventDefault();
      const pixels = WHEEL_UNITS[event.deltaMode] * event.deltaY;
      this.#zoomBy(2 ** (-pixels / WHEEL_PER_DOUBLING), (each) => this.#pointAt({ x: event.offsetX, y: event.offsetY }, each));
      this.#render();
    });
  }

  /** Another screen has another shape, so the subjects in view go into the address beside the centre. */
  addressParts() {
    const { zoom, panes } = this.#state;
    if (zoom === 1) return {};
    const view = [zoom, ...panes.flatMap(({ centre }) => [centre.row, centre.col])].map((value) => Number(value.toFixed(3)));
    const subjects = panes.map((pane) => this.#shownSubject(pane) ?? pane.centre);
    return { view: view.join(","), at: subjects.flatMap(({ row, col }) => [row, col].map(Math.floor)).join(",") };
  }

  readAddress() {
    const [zoom = 1, ...centres] = numbersInAddress("view");
    this.#state.zoom = Math.max(1, zoom);
    this.#centres = pointsOf(centres);
    this.#state.panes.forEach((pane, at) => (pane.centre = { ...(this.#centres[at] ?? this.#centres[0] ?? { row: 0, col: 0 }) }));
    this.#addressed = pointsOf(numbersInAddress("at"));
  }

  /**
   * Zooms in on a cell, far enough to read it.
   * @param {Point} corner
   */
  focus(corner) {
    this.#state.zoom = Math.max(this.#state.zoom, LEGIBLE_SIDE / this.#fittedSide());
    this.#state.panes[0].centre = middleOf(corner);
  }

  /**
   * Pans no more than it takes to keep a cell away from the edges of the view.
   * @param {Point} corner
   */
  keepInView({ row, col }, pane = this.#state.panes[0]) {
    /** @type {(centre: number, at: number, room: number) => number} */
    const towards = (centre, at, room) => {
      const slack = Math.max(0, (INNER_SHARE * room) / this.#side() / 2 - 0.5);
      return clamp(centre, at + 0.5 - slack, at + 0.5 + slack);
    };
    const { width, height } = this.#room();
    pane.centre = { row: towards(pane.centre.row, row, height), col: towards(pane.centre.col, col, width) };
  }

  /**
   * Zooms out no more than it takes for these cells to fit in one view.
   * @param {Point[]} corners
   */
  makeRoomFor(corners) {
    /** @type {(places: number[]) => number} */
    const extent = (places) => Math.max(...places) - Math.min(...places) + 1;
    const { width, height } = this.#room();
    const side = INNER_SHARE * Math.min(height / extent(corners.map(({ row }) => row)), width / extent(corners.map(({ col }) => col)));
    if (corners.length > 1) this.#state.zoom = clamp(side / this.#fittedSide(), 1, this.#state.zoom);
  }

  /** The cell that is under the pointer now, although the grid may have moved and the pointer not. */
  pointedCell() {
    const { pointer, rows, cols } = this.#state;
    if (!pointer) return undefined;
    const { row, col } = this.#pointAt(pointer, pointer.pane);
    return row >= 0 && row < rows && col >= 0 && col < cols ? Math.floor(row) * cols + Math.floor(col) : undefined;
  }

  /** The frame of each canvas. */
  frames() {
    const addressed = this.#addressed.splice(0);
    this.#centres = [];
    return this.#state.panes.map((pane, at) => {
      if (addressed[at] && !this.#shows(addressed[at], pane)) pane.centre = middleOf(addressed[at]);
      return this.#frame(pane);
    });
  }

  /**
   * @param {Point} corner
   * @param {Pane} pane
   */
  #shows(corner, pane) {
    const { x, y, side } = this.#frame(pane);
    const { width, height } = this.#room();
    const { row, col } = middleOf(corner);
    const across = x + col * side - AXIS.left;
    const down = y + row * side - AXIS.top;
    return across >= 0 && across <= width && down >= 0 && down <= height;
  }

  /** @param {Pane} pane */
  #shownSubject(pane) {
    return pane.subjects.find((subject) => this.#shows(subject, pane));
  }

  /**
   * It first brings the centre back to where the grid fills the view.
   * @param {Pane} pane
   * @returns {import("./painting.js").Frame}
   */
  #frame({ centre }) {
    const { rows, cols } = this.#state;
    const { width, height } = this.#room();
    const side = this.#side();
    /** @type {(at: number, cells: number, room: number) => number} */
    const inside = (at, cells, room) => {
      const half = Math.min(cells, room / side) / 2;
      return clamp(at, half, cells - half);
    };
    centre.row = inside(centre.row, rows, height);
    centre.col = inside(centre.col, cols, width);
    const left = Math.round(width / 2 - centre.col * side);
    const top = Math.round(height / 2 - centre.row * side);
    /** @type {(start: number, cells: number, room: number) => [number, number]} */
    const span = (start, cells, room) => [Math.max(0, Math.floor(-start / side)), Math.min(cells, Math.ceil((room + MARGIN - start) / side))];
    return { x: AXIS.left + left, y: AXIS.top + top, side, rows: span(top, rows, height), cols: span(left, cols, width) };
  }

  #room() {
    const { clientWidth = 0, clientHeight = 0 } = this.#canvas ?? {};
    return { width: Math.max(1, clientWidth - AXIS.left - MARGIN), height: Math.max(1, clientHeight - AXIS.top - MARGIN) };
  }

  #fittedSide() {
    const { width, height } = this.#room();
    return Math.min(width / this.#state.cols, height / this.#state.rows, LARGEST_FITTED_SIDE);
  }

  /** Whole pixels where it can be, so that all cells are equal. */
  #side() {
    const pixels = Math.min(this.#fittedSide() * this.#state.zoom, LARGEST_SIDE) * devicePixelRatio;
    // The address rounds the zoom, which must not cost a whole pixel.
    return (pixels >= 8 ? Math.floor(pixels + 0.05) : pixels) / devicePixelRatio;
  }

  /**
   * @param {{x: number, y: number}} pointer
   * @param {Pane} pane
   * @returns {Point}
   */
  #pointAt(pointer, pane) {
    const { x, y, side } = this.#frame(pane);
    return { row: (pointer.y - y) / side, col: (pointer.x - x) / side };
  }

  /** @param {number} factor */
  #zoomOnSubjects(factor) {
    const subjects = new Map(this.#state.panes.map((pane) => [pane, this.#shownSubject(pane)]));
    this.#zoomBy(factor, (pane) => subjects.get(pane) ?? pane.centre);
    for (const [pane, subject] of subjects) if (subject) this.keepInView(subject, pane);
    this.#render();
  }

  /**
   * @param {number} factor
   * @param {(pane: Pane) => Point} fixedIn the point that stays where it is
   */
  #zoomBy(factor, fixedIn) {
    const before = this.#state.zoom;
    const zoom = clamp(before * factor, 1, LARGEST_SIDE / this.#fittedSide());
    /** @type {(middle: number, at: number) => number} */
    const nearer = (middle, at) => at + ((middle - at) * before) / zoom;
    for (const pane of this.#state.panes) {
      const fixed = fixedIn(pane);
      pane.centre = { row: nearer(pane.centre.row, fixed.row), col: nearer(pane.centre.col, fixed.col) };
    }
    this.#state.zoom = zoom;
  }

  /**
   * One pressed pointer drags, and two pinch.
   * @param {PointerEvent} event
   * @param {Pane} pane
   */
  #move({ pointerId, offsetX: x, offsetY: y }, pane) {
    const before = this.#pressed.get(pointerId);
    const other = [...this.#pressed].find(([id]) => id !== pointerId)?.[1];
    const cellBefore = this.pointedCell();
    this.#state.pointer = { x, y, pane };
    if (before) this.#pressed.set(pointerId, { x, y });
    if (before && other) {
      const factor = Math.hypot(x - other.x, y - other.y) / Math.hypot(before.x - other.x, before.y - other.y);
      if (Number.isFinite(factor)) this.#zoomBy(factor, (each) => this.#pointAt(other, each));
    } else if (before && (x !== before.x || y !== before.y)) {
      for (const { centre } of this.#state.panes) {
        centre.row -= (y - before.y) / this.#side();
        centre.col -= (x - before.x) / this.#side();
      }
      this.#state.follows &&= this.#state.zoom === 1;
    }
    if (before || this.pointedCell() !== cellBefore) this.#render();
  }
}
