// The picture of the part, with outlines, calipers and the cursor over it. It zooms and pans.
import { clamp, data, distance, element, lengthText, lengthUnit } from "./data.js";

/** @typedef {import("./data.js").Point} Point */

/**
 * An indication as it is drawn. Its number stands at `top`.
 * @typedef {{ id: number, path: Path2D, top: Point, state: "open" | "standing" | "gone" }} Shape
 */

const SHAPE_COLORS = { open: "#ffffff", standing: "#5ee6ff", gone: "#b9bfc8" };
const TOOL_COLOR = "#7dffb0";
const MOST_ZOOM = 64;
const MOST_NUMBERS = 50;
/** A pointer that moves further than this, in screen pixels, drags and does not click. */
const DRAG = 4;

/**
 * The edges of every piece of each labelled indication.
 * @param {Float32Array} labels
 */
export function traceLabels(labels) {
  const { rows, cols } = data.labels;
  /** @type {Map<number, { path: Path2D, top: Point }>} */
  const traced = new Map();
  for (let at = 0; at < labels.length; at++) {
    const id = labels[at];
    if (id <= 0) continue;
    const col = at % cols;
    const row = (at - col) / cols;
    const shape = traced.get(id) ?? { path: new Path2D(), top: { x: col + 1, y: row + 0.5 } };
    traced.set(id, shape);
    const edge = (/** @type {number[]} */ ...[left, top, across, down]) => {
      shape.path.moveTo(col + 0.5 + left, row + 0.5 + top);
      shape.path.lineTo(col + 0.5 + left + across, row + 0.5 + top + down);
    };
    if (row === 0 || labels[at - cols] !== id) edge(0, 0, 1, 0);
    if (row === rows - 1 || labels[at + cols] !== id) edge(0, 1, 1, 0);
    if (col === 0 || labels[at - 1] !== id) edge(0, 0, 0, 1);
    if (col === cols - 1 || labels[at + 1] !== id) edge(1, 0, 0, 1);
  }
  return traced;
}

/**
 * @param {Point[]} corners
 * @param {boolean} closed
 */
export function pathThrough(corners, closed) {
  const path = new Path2D();
  for (const { x, y } of corners) path.lineTo(x, y);
  if (closed) path.closePath();
  return path;
}

/**
 * Gives a canvas the screen's resolution, and a cleared context that counts in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "12px system-ui, sans-serif";
  context.textBaseline = "middle";
  return context;
}

export class Viewer {
  canvas = element("picture", HTMLCanvasElement);
  image = document.createElement("canvas");
  /** @type {Shape[]} */
  shapes = [];
  outlined = true;
  selected = 0;
  /** @type {Point} */
  cursor = { x: Math.ceil(data.labels.cols / 2), y: Math.ceil(data.labels.rows / 2) };
  /** @type {Point[]} the calipers' ends, or the corners of an outline that is being drawn */
  points = [];
  /** @type {"select" | "measure" | "add" | "redraw"} */
  tool = "select";
  #zoom = 1;
  #centre = { x: 0, y: 0 };
  #pending = false;

  /** @param {{ move: (place: Point) => void, click: () => void, finish: () => void }} on */
  constructor(on) {
    const { canvas } = this;
    /** @type {{ from: Point, grip: Point, dragged: boolean } | undefined} */
    let press;
    const spotOf = (/** @type {MouseEvent} */ event) => ({ x: event.offsetX, y: event.offsetY });
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      press = { from: spotOf(event), grip: this.#placeAt(spotOf(event)), dragged: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (press && (press.dragged ||= distance(press.from, spotOf(event)) > DRAG)) {
        this.#hold(press.grip, spotOf(event));
      } else if (this.tool !== "select") {
        on.move(this.#placeAt(spotOf(event)));
      }
    });
    canvas.addEventListener("pointerup", () => {
      if (press && !press.dragged) {
        on.move(press.grip);
        on.click();
      }
      press = undefined;
    });
    canvas.addEventListener("dblclick", on.finish);
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(event.deltaY < 0 ? 1.2 : 1 / 1.2, this.#placeAt(spotOf(event)));
    });
    new ResizeObserver(() => this.refresh()).observe(canvas);
    this.fit();
  }

  /** Screen pixels for each pixel of the frame. */
  get scale() {
    const { clientWidth, clientHeight } = this.canvas;
    return this.#zoom * Math.min(clientWidth / data.labels.cols, clientHeight / data.labels.rows);
  }

  /** @param {Point} place */
  #spotAt({ x, y }) {
    return {
      x: this.canvas.clientWidth / 2 + (x - this.#centre.x) * this.scale,
      y: this.canvas.clientHeight / 2 + (y - this.#centre.y) * this.scale,
    };
  }

  /** @param {Point} spot on the canvas */
  #placeAt({ x, y }) {
    const origin = this.#spotAt({ x: 0, y: 0 });
    return { x: (x - origin.x) / this.scale, y: (y - origin.y) / this.scale };
  }

  /**
   * Pans so that a place is at a spot.
   * @param {Point} place
   * @param {Point} spot
   */
  #hold(place, spot) {
    const now = this.#placeAt(spot);
    this.#centre = {
      x: clamp(this.#centre.x + place.x - now.x, 1, data.labels.cols),
      y: clamp(this.#centre.y + place.y - now.y, 1, data.labels.rows),
    };
    this.refresh();
  }

  fit() {
    this.#zoom = 1;
    this.#centre = { x: (data.labels.cols + 1) / 2, y: (data.labels.rows + 1) / 2 };
    this.refresh();
  }

  /**
   * @param {number} factor
   * @param {Point} place which stays where it is
   */
  zoomBy(factor, place = this.cursor) {
    const spot = this.#spotAt(place);
    this.#zoom = Math.min(this.#zoom * factor, MOST_ZOOM);
    if (this.#zoom <= 1) this.fit();
    else this.#hold(place, spot);
  }

  /** Pans to the cursor if that is out of sight. */
  revealCursor() {
    const { x, y } = this.#spotAt(this.cursor);
    const { clientWidth, clientHeight } = this.canvas;
    if (x < -1 || y < -1 || x > clientWidth + 1 || y > clientHeight + 1) this.#centre = this.cursor;
    this.refresh();
  }

  /** Draws once before the screen's next frame, however often this is called. */
  refresh() {
    if (this.#pending) return;
    this.#pending = true;
    requestAnimationFrame(() => {
      this.#pending = false;
      const context = freshContext(this.canvas);
      const { x, y } = this.#spotAt({ x: 0.5, y: 0.5 });
      const { rows, cols } = data.labels;
      context.imageSmoothingEnabled = this.scale < 1;
      context.drawImage(this.image, x, y, cols * this.scale, rows * this.scale);
      if (this.outlined) this.#drawShapes(context);
      this.#drawTool(context);
    });
  }

  /**
   * A line with a dark rim, which shows on any colour.
   * @param {CanvasRenderingContext2D} context
   * @param {Path2D} path in the frame's pixels
   * @param {string} color
   * @param {number} width in screen pixels
   */
  #stroke(context, path, color, width) {
    const origin = this.#spotAt({ x: 0, y: 0 });
    context.save();
    context.transform(this.scale, 0, 0, this.scale, origin.x, origin.y);
    context.lineCap = "square";
    context.strokeStyle = "#000a";
    context.lineWidth = (width + 2) / this.scale;
    context.stroke(path);
    context.strokeStyle = color;
    context.lineWidth = width / this.scale;
    context.stroke(path);
    context.restore();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {string} words
   * @param {Point} place over which they stand
   * @param {string} color
   */
  #tag(context, words, place, color) {
    const { x, y } = this.#spotAt(place);
    const width = context.measureText(words).width + 10;
    const top = y < 0 ? y - 24 : Math.max(y - 24, 2);
    context.fillStyle = color;
    context.beginPath();
    context.roundRect(x - width / 2, top, width, 18, 4);
    context.fill();
    context.fillStyle = "#000";
    context.fillText(words, x - width / 2 + 5, top + 10);
  }

  /** @param {CanvasRenderingContext2D} context */
  #drawShapes(context) {
    for (const [place, { id, path, top, state }] of this.shapes.entries()) {
      const isSelected = id === this.selected;
      context.globalAlpha = state === "gone" ? 0.45 : 1;
      this.#stroke(context, path, SHAPE_COLORS[state], isSelected && state !== "gone" ? 2.5 : 1);
      if (isSelected || place < MOST_NUMBERS) this.#tag(context, `${id}`, top, SHAPE_COLORS[state]);
    }
    context.globalAlpha = 1;
  }

  /** @param {CanvasRenderingContext2D} context */
  #drawTool(context) {
    const isMeasured = this.tool === "measure" && this.points.length === 2;
    const line = isMeasured ? this.points : [...this.points, this.cursor];
    const marks = pathThrough(line, false);
    for (const { x, y } of [...this.points, this.cursor]) {
      const arm = 6 / this.scale;
      marks.addPath(new Path2D(`M ${x - arm} ${y} h ${2 * arm} M ${x} ${y - arm} v ${2 * arm}`));
    }
    this.#stroke(context, marks, TOOL_COLOR, 1.5);
    if (this.tool === "measure" && line.length === 2) {
      const [from, to] = line;
      const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
      this.#tag(context, `${lengthText(distance(from, to))} ${lengthUnit}`, middle, TOOL_COLOR);
    }
  }
}
