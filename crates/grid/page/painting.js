// Paints the part of a grid that is in view, with its axes.

/** In CSS pixels, as are all lengths here. */
export const AXIS = { left: 30, top: 16 };
const LABEL_GAP = 26;

/**
 * Where the grid's corner is, the side of a cell, and the rows and columns in view.
 * @typedef {{x: number, y: number, side: number, rows: [number, number], cols: [number, number]}} Frame
 * @typedef {{row: number, col: number}} Point
 */

/**
 * @param {number} cell counted from 0 in reading order
 * @param {number} cols
 * @returns {Point}
 */
export function pointOf(cell, cols) {
  return { row: Math.floor(cell / cols), col: cell % cols };
}

/**
 * Paints the cells one pixel each, scaled up, and then lets `decorate` add what needs more room.
 * @param {HTMLCanvasElement} canvas
 * @param {Frame} frame
 * @param {number} firstLabel the number of the first row and column
 * @param {(row: number, col: number) => number} colourAt
 * @param {(pen: CanvasRenderingContext2D) => void} decorate
 */
export function paintGrid(canvas, frame, firstLabel, colourAt, decorate) {
  const { clientWidth, clientHeight } = canvas;
  canvas.width = Math.round(clientWidth * devicePixelRatio);
  canvas.height = Math.round(clientHeight * devicePixelRatio);
  canvas.dataset.frame = JSON.stringify(frame);
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  paintAxes(pen, frame, firstLabel);
  pen.rect(AXIS.left, AXIS.top, clientWidth, clientHeight);
  pen.clip();
  paintCells(pen, frame, colourAt);
  decorate(pen);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Frame} frame
 * @param {(row: number, col: number) => number} colourAt
 */
function paintCells(pen, { x, y, side, rows: [top, bottom], cols: [left, right] }, colourAt) {
  if (right <= left || bottom <= top) return;
  const pixels = new ImageData(right - left, bottom - top);
  const bytes = new DataView(pixels.data.buffer);
  for (let row = top, at = 0; row < bottom; row++) {
    for (let col = left; col < right; col++, at += 4) bytes.setInt32(at, (colourAt(row, col) << 8) | 255);
  }
  const picture = new OffscreenCanvas(pixels.width, pixels.height);
  picture.getContext("2d")?.putImageData(pixels, 0, 0);
  pen.imageSmoothingEnabled = side * devicePixelRatio < 1;
  pen.drawImage(picture, x + left * side, y + top * side, pixels.width * side, pixels.height * side);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Frame} frame
 * @param {number} firstLabel
 */
function paintAxes(pen, { x, y, side, rows, cols }, firstLabel) {
  const every = [1, 2, 5, 10, 20, 50, 100, 200].find((cells) => cells * side >= LABEL_GAP) ?? 500;
  /** @type {(span: [number, number]) => number[]} */
  const labelled = ([first, end]) =>
    Array.from({ length: end - first }, (_, offset) => first + offset).filter(
      (index) => index === 0 || ((index + firstLabel) % every === 0 && index * side >= LABEL_GAP / 2),
    );
  pen.font = "11px system-ui, sans-serif";
  pen.fillStyle = "#4c5765";
  pen.textBaseline = "middle";
  pen.textAlign = "center";
  for (const col of labelled(cols)) pen.fillText(String(col + firstLabel), x + (col + 0.5) * side, Math.max(y, AXIS.top) - 7);
  pen.textAlign = "right";
  for (const row of labelled(rows)) pen.fillText(String(row + firstLabel), Math.max(x, AXIS.left) - 3, y + (row + 0.5) * side);
}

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
