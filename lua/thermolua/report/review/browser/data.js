// What thermolua has put into the page, and how its images are unpacked.
// Places are in pixels, with the centre of the top left one at (1, 1), as in the report.

/** @typedef {{ x: number, y: number }} Point */

/**
 * An image, packed as csrc/draw/packing.h describes into the element with this id. It covers the
 * whole frame, even if it has fewer rows and columns.
 * @typedef {{ id: string, name?: string, rows: number, cols: number, low: number, step: number }} Plane
 */

/**
 * @typedef {object} View
 * @property {string} name
 * @property {string} caption
 * @property {string} unit
 * @property {number[]} colors evenly spaced, as 0xRRGGBB
 * @property {number} missing the colour of a pixel that has no value
 * @property {Plane[]} planes
 * @property {number[]} [range] of the colours; by default each plane has its own
 * @property {number[]} [times] of the recording's planes
 */

/**
 * @typedef {object} Defect
 * @property {number} id
 * @property {number} x
 * @property {number} y
 * @property {number} length_px
 * @property {number} width_px
 * @property {number} score
 * @property {number} [depth_mm]
 * @property {string} [kind]
 * @property {string} [verdict]
 * @property {string[]} [reasons]
 */

/** @typedef {{ recording: string, indications: string }} Fingerprints */

/**
 * @typedef {object} Data
 * @property {{ name: string, version: number }} format of review.json
 * @property {Fingerprints} fingerprints
 * @property {string} [inspector]
 * @property {string} [criteria]
 * @property {string} [verdict]
 * @property {string[]} doubts why the verdict is inconclusive
 * @property {string[]} notes
 * @property {number} [pixel_mm]
 * @property {Point} datum
 * @property {Defect[]} defects
 * @property {View[]} views the recording first
 * @property {Plane} labels
 * @property {Plane} zones
 * @property {Record<string, number[]>} sound each zone's mean course
 * @property {boolean} timed whether times are seconds
 * @property {boolean} rises whether the cold frames were subtracted
 * @property {boolean} periodic whether the heating is
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page has no ${id}.`);
  return /** @type {T} */ (found);
}

/** @type {Data} */
export const data = JSON.parse(element("data").textContent ?? "");

/** @param {Plane} plane */
async function unpack(plane) {
  const text = atob(element(plane.id).textContent ?? "");
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const { readable, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter();
  writer.write(packed);
  writer.close();
  const bytes = new Uint8Array(await new Response(readable).arrayBuffer());
  const values = new Float32Array(plane.rows * plane.cols);
  for (let pixel = 0, at = 0, level = 0; pixel < values.length; pixel++) {
    let folded = 0;
    for (let shift = 0, more = 1; more; shift += 7) {
      folded |= (bytes[at] & 0x7f) << shift;
      more = bytes[at++] & 0x80;
    }
    level += (folded >>> 1) ^ -(folded & 1);
    values[pixel] = level === 0 ? NaN : plane.low + (level - 1) * plane.step;
  }
  return values;
}

/** @type {Map<Plane, Promise<Float32Array>>} */
const unpacked = new Map();

/**
 * A plane's values, row by row. Each is unpacked when it is first needed.
 * @param {Plane} plane
 */
export function valuesOf(plane) {
  const values = unpacked.get(plane) ?? unpack(plane);
  unpacked.set(plane, values);
  return values;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * Where a place lies among a plane's values.
 * @param {Plane} plane
 * @param {Point} place
 */
export function indexOf(plane, { x, y }) {
  const col = Math.floor(((x - 0.5) * plane.cols) / data.labels.cols);
  const row = Math.floor(((y - 0.5) * plane.rows) / data.labels.rows);
  return clamp(row, 0, plane.rows - 1) * plane.cols + clamp(col, 0, plane.cols - 1);
}

export const lengthUnit = data.pixel_mm ? "mm" : "px";

/**
 * A length in `lengthUnit`.
 * @param {number} pixels
 */
export function lengthText(pixels) {
  return (pixels * (data.pixel_mm ?? 1)).toFixed(1);
}

/**
 * A place as the report gives it: from the datum, if the pixel size is known.
 * @param {Point} place
 */
export function placeText({ x, y }) {
  const origin = data.pixel_mm ? data.datum : { x: 0, y: 0 };
  return `${lengthText(x - origin.x)}, ${lengthText(y - origin.y)} ${lengthUnit}`;
}

/**
 * @param {number} value
 * @param {number} [digits]
 */
export function valueText(value, digits = 4) {
  return Number.isFinite(value) ? String(Number(value.toPrecision(digits))) : "no value";
}

/**
 * @param {Point} from
 * @param {Point} to
 */
export function distance(from, to) {
  return Math.hypot(to.x - from.x, to.y - from.y);
}
