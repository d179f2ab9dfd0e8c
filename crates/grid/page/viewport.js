// The part of a grid that is in view: zoom, panning, axis labels and the cell under the pointer.
// Several canvases of one size may share a viewport, and then move together.
import { bindButtons, bindKeys } from "./dom.js";

/** In CSS pixels, as are all lengths here. */
const AXIS = { left: 30, top: 16 };
/** Right and below, for the last label and for outlines. */
const MARGIN = 9;
const LARGEST_FITTED_SIDE = 90;
const LARGEST_SIDE = 120;
const LEGIBLE_SIDE = 24;
const LABEL_GAP = 26;
const ZOOM_STEP = 1.6;

/**
 * Where the grid's corner is, the side of a cell, and the rows and columns in view.
 * @typedef {{x: number, y: number, side: number, rows: [number, number], cols: [number, number]}} Frame
 * @typedef {{row: number, col: number}} Point
 */

export class Viewport {
  /** @type {number | undefined} */
  pointedCell;
  #rows = 1;
  #cols = 1;
  /** 1 shows the whole grid. */
  #zoom = 1;
  /** @type {Point} in cells */
  #centre = { row: 0, col: 0 };
  #room = { width: 1, height: 1 };
  /** @type {Map<number, {x: number, y: number}>} */
  #pressed = new Map();
  #firstLabel;
  #onChange;

  /**
   * @param {number} firstLabel the number of the first row and column
   * @param {() => void} onChange
   */
  constructor(firstLabel, onChange) {
    this.#firstLabel = firstLabel;
    this.#onChange = onChange;
    const zoomIn = () => this.#zoomBy(ZOOM_STEP, this.#centre);
    const zoomOut = () => this.#zoomBy(1 / ZOOM_STEP, this.#centre);
    const fit = () => this.#zoomBy(0, this.#centre);
    bindButtons({ "zoom-in": zoomIn, "zoom-out": zoomOut, "zoom-fit": fit });
    bindKeys({ i: zoomIn, o: zoomOut, 0: fit });
    addEventListener("resize", onChange);
  }

  /**
   * @param {number} rows
   * @param {number} cols
   */
  setGrid(rows, cols) {
    if (rows === this.#rows && cols === this.#cols) return;
    [this.#rows, this.#cols, this.#zoom, this.pointedCell] = [rows, cols, 1, undefined];
  }

  /** @param {HTMLCanvasElement} canvas */
  attach(canvas) {
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pressed.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
      this.#move(event);
    });
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("lostpointercapture", (event) => this.#pressed.delete(event.pointerId));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#zoomBy(ZOOM_STEP ** (-Math.sign(event.deltaY) / 2), this.#pointAt(event.offsetX, event.offsetY));
    });
  }

  /**
   * Zooms in on a cell, far enough to read it.
   * @param {number} cell
   */
  focus(cell) {
    this.#zoom = Math.max(this.#zoom, LEGIBLE_SIDE / this.#fittedSide());
    this.#centre = { row: Math.floor(cell / this.#cols) + 0.5, col: (cell % this.#cols) + 0.5 };
  }

  /**
   * Pans no more than it takes to keep a point in the middle half of the view.
   * @param {Point} point
   */
  keepInView({ row, col }) {
    /** @type {(centre: number, at: number, room: number) => number} */
    const towards = (centre, at, room) => clamp(centre, at - room / this.#side() / 4, at + room / this.#side() / 4);
    const { width, height } = this.#room;
    this.#centre = { row: towards(this.#centre.row, row, height), col: towards(this.#centre.col, col, width) };
  }

  /**
   * Paints the cells in view one pixel each, scaled up, and then lets `decorate` add what needs more room.
   * @param {HTMLCanvasElement} canvas
   * @param {(cell: number) => number} colourOf
   * @param {(pen: CanvasRenderingContext2D, frame: Frame) => void} decorate
   */
  draw(canvas, colourOf, decorate) {
    const { clientWidth, clientHeight } = canvas;
    this.#room = { width: Math.max(1, clientWidth - AXIS.left - MARGIN), height: Math.max(1, clientHeight - AXIS.top - MARGIN) };
    canvas.width = Math.round(clientWidth * devicePixelRatio);
    canvas.height = Math.round(clientHeight * devicePixelRatio);
    canvas.classList.toggle("zoomed", this.#zoom > 1);
    const pen = canvas.getContext("2d");
    if (!pen) return;
    const frame = this.#frame();
    canvas.dataset.frame = JSON.stringify(frame);
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.#drawAxes(pen, frame);
    pen.rect(AXIS.left, AXIS.top, this.#room.width + MARGIN, this.#room.height + MARGIN);
    pen.clip();
    this.#drawCells(pen, frame, colourOf);
    decorate(pen, frame);
  }

  #fittedSide() {
    return Math.min(this.#room.width / this.#cols, this.#room.height / this.#rows, LARGEST_FITTED_SIDE);
  }

  /** Whole pixels where it can be, so that all cells are equal. */
  #side() {
    const pixels = this.#fittedSide() * this.#zoom * devicePixelRatio;
    return (pixels >= 8 ? Math.floor(pixels) : pixels) / devicePixelRatio;
  }

  /** @returns {Frame} */
  #frame() {
    const side = this.#side();
    /** @type {(centre: number, cells: number, room: number) => number} */
    const inside = (centre, cells, room) => {
      const half = Math.min(cells, room / side) / 2;
      return clamp(centre, half, cells - half);
    };
    const { width, height } = this.#room;
    const row = inside(this.#centre.row, this.#rows, height);
    const col = inside(this.#centre.col, this.#cols, width);
    this.#centre = { row, col };
    /** @type {(centre: number, cells: number, room: number) => [number, number]} */
    const span = (centre, cells, room) => [
      Math.max(0, Math.floor(centre - room / side / 2)),
      Math.min(cells, Math.ceil(centre + room / side / 2)),
    ];
    const x = Math.round(AXIS.left + width / 2 - col * side);
    const y = Math.round(AXIS.top + height / 2 - row * side);
    return { x, y, side, rows: span(row, this.#rows, height), cols: span(col, this.#cols, width) };
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Frame} frame
   * @param {(cell: number) => number} colourOf
   */
  #drawCells(pen, { x, y, side, rows: [top, bottom], cols: [left, right] }, colourOf) {
    const pixels = new ImageData(right - left, bottom - top);
    const view = new DataView(pixels.data.buffer);
    for (let row = top, at = 0; row < bottom; row++) {
      for (let col = left; col < right; col++, at += 4) view.setInt32(at, (colourOf(row * this.#cols + col) << 8) | 255);
    }
    const picture = new OffscreenCanvas(pixels.width, pixels.height);
    picture.getContext("2d")?.putImageData(pixels, 0, 0);
    pen.imageSmoothingEnabled = side * devicePixelRatio < 1;
    pen.drawImage(picture, x + left * side, y + top * side, pixels.width * side, pixels.height * side);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Frame} frame
   */
  #drawAxes(pen, { x, y, side, rows, cols }) {
    const every = [1, 2, 5, 10, 20, 50, 100, 200].find((cells) => cells * side >= LABEL_GAP) ?? 500;
    /** @type {(span: [number, number]) => number[]} */
    const labelled = ([first, end]) =>
      Array.from({ length: end - first }, (_, offset) => first + offset).filter(
        (index) => index === 0 || ((index + this.#firstLabel) % every === 0 && index * side >= LABEL_GAP / 2),
      );
    pen.font = "11px system-ui, sans-serif";
    pen.fillStyle = "#4c5765";
    pen.textBaseline = "middle";
    pen.textAlign = "center";
    for (const col of labelled(cols)) {
      pen.fillText(String(col + this.#firstLabel), x + (col + 0.5) * side, Math.max(y, AXIS.top) - 7);
    }
    pen.textAlign = "right";
    for (const row of labelled(rows)) {
      pen.fillText(String(row + this.#firstLabel), Math.max(x, AXIS.left) - 3, y + (row + 0.5) * side);
    }
  }

  /**
   * @param {number} offsetX
   * @param {number} offsetY
   * @returns {Point}
   */
  #pointAt(offsetX, offsetY) {
    const { x, y, side } = this.#frame();
    return { row: (offsetY - y) / side, col: (offsetX - x) / side };
  }

  /**
   * @param {number} factor
   * @param {Point} fixed the point that stays where it is
   */
  #zoomBy(factor, fixed) {
    const zoom = clamp(this.#zoom * factor, 1, LARGEST_SIDE / this.#fittedSide());
    /** @type {(centre: number, at: number) => number} */
    const nearer = (centre, at) => at + ((centre - at) * this.#zoom) / zoom;
    this.#centre = { row: nearer(this.#centre.row, fixed.row), col: nearer(this.#centre.col, fixed.col) };
    this.#zoom = zoom;
    this.#onChange();
  }

  /**
   * One pressed pointer drags, and two pinch.
   * @param {PointerEvent} event
   */
  #move({ pointerId, offsetX: x, offsetY: y }) {
    const before = this.#pressed.get(pointerId);
    const other = [...this.#pressed].find(([id]) => id !== pointerId)?.[1];
    if (before) this.#pressed.set(pointerId, { x, y });
    if (before && other) {
      const factor = Math.hypot(x - other.x, y - other.y) / Math.hypot(before.x - other.x, before.y - other.y);
      if (Number.isFinite(factor)) this.#zoomBy(factor, this.#pointAt(other.x, other.y));
    } else if (before) {
      this.#centre.row -= (y - before.y) / this.#side();
      this.#centre.col -= (x - before.x) / this.#side();
    }
    const { row, col } = this.#pointAt(x, y);
    const isInside = row >= 0 && row < this.#rows && col >= 0 && col < this.#cols;
    const pointedCell = isInside ? Math.floor(row) * this.#cols + Math.floor(col) : undefined;
    if (!before && pointedCell === this.pointedCell) return;
    this.pointedCell = pointedCell;
    this.#onChange();
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * Draws a box around a cell, and a wider one where the cell is too small to see.
 * @param {CanvasRenderingContext2D} pen
 * @param {Frame} frame
 * @param {Point} point the cell's corner
 * @param {string} colour
 */
export function outline(pen, { x, y, side }, { row, col }, colour) {
  pen.strokeStyle = colour;
  pen.lineWidth = Math.max(2, side / 14);
  const inset = side >= 10 ? pen.lineWidth / 2 : side / 2 - 7;
  pen.strokeRect(x + col * side + inset, y + row * side + inset, side - 2 * inset, side - 2 * inset);
}
