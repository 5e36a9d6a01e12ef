// Which image is shown, and in what colours.
import { clamp, data, element, indexOf, valueText, valuesOf } from "./data.js";

const LEVELS = 256;
const IMAGE_MS = 80;
/** This share of the pixels lies beyond each end of an image's own scale. */
const TAIL = 0.003;

/** @param {number} color 0xRRGGBB */
function channelsOf(color) {
  return [color >> 16, (color >> 8) & 0xff, color & 0xff];
}

/**
 * The colour of each level, and then that of no value, as an ImageData holds them.
 * @param {import("./data.js").View} view
 */
function paletteOf({ colors, missing }) {
  const bytes = new Uint8ClampedArray(4 * (LEVELS + 1)).fill(255);
  for (let level = 0; level < LEVELS; level++) {
    const position = (level * (colors.length - 1)) / (LEVELS - 1);
    const [from, to] = [Math.floor(position), Math.ceil(position)].map((k) =>
      channelsOf(colors[k]),
    );
    bytes.set(
      from.map((value, k) => value + (position % 1) * (to[k] - value)),
      4 * level,
    );
  }
  bytes.set(channelsOf(missing), 4 * LEVELS);
  return new Uint32Array(bytes.buffer);
}

/** @param {Float32Array} values */
function usualRange(values) {
  const stride = Math.ceil(values.length / 10000) | 1;
  const sample = values.filter((value, k) => k % stride === 0 && !Number.isNaN(value)).sort();
  const beyond = Math.floor(TAIL * sample.length);
  return [sample[beyond] ?? 0, sample[sample.length - 1 - beyond] ?? 0];
}

export class Player {
  view = data.views[0];
  /** The image at which each view was left. The recording starts where shallow damage shows. */
  #images = new Map([[this.view, Math.floor(this.view.planes.length / 4)]]);
  #slider = element("frame", HTMLInputElement);
  #contrast = element("contrast", HTMLInputElement);
  #level = element("level", HTMLInputElement);
  #timer = 0;

  /**
   * @param {HTMLCanvasElement} canvas which gets each image, a dot for a pixel
   * @param {() => void} onShown
   */
  constructor(canvas, onShown) {
    this.canvas = canvas;
    this.onShown = onShown;
    for (const [index, view] of data.views.entries()) {
      const button = element("views").appendChild(document.createElement("button"));
      button.textContent = view.name;
      button.title = `${index + 1}`;
      button.onclick = () => this.choose(index);
    }
    this.#slider.oninput = () => this.seek(this.#slider.valueAsNumber);
    this.#contrast.oninput = this.#level.oninput = () => this.#show();
    element("play").onclick = () => this.play(!this.#timer);
    element("reset").onclick = () => this.choose(data.views.indexOf(this.view));
  }

  get image() {
    return this.#images.get(this.view) ?? 0;
  }

  /** @param {number} index of a view */
  choose(index) {
    if (!data.views[index]) return;
    const { planes, caption, colors } = (this.view = data.views[index]);
    for (const [place, button] of [...element("views").children].entries()) {
      button.ariaPressed = `${place === index}`;
    }
    const stops = colors.map((color) => `rgb(${channelsOf(color)})`);
    element("colors").style.background = `linear-gradient(to right, ${stops})`;
    element("caption").textContent = caption;
    this.#slider.max = `${planes.length - 1}`;
    this.#slider.disabled = element("play", HTMLButtonElement).disabled = planes.length === 1;
    this.#contrast.value = this.#level.value = "0";
    this.play(false);
    return this.seek(this.image);
  }

  /** @param {number} image */
  seek(image) {
    this.#images.set(this.view, clamp(image, 0, this.view.planes.length - 1));
    this.#slider.valueAsNumber = this.image;
    return this.#show();
  }

  /** @param {boolean} playing */
  play(playing) {
    clearInterval(this.#timer);
    const next = () => this.seek((this.image + 1) % this.view.planes.length);
    this.#timer = playing ? setInterval(next, IMAGE_MS) : 0;
    element("play").textContent = playing ? "Pause" : "Play";
  }

  /** @param {number} doublings */
  addContrast(doublings) {
    this.#contrast.valueAsNumber += doublings;
    this.#show();
  }

  /** @param {import("./data.js").Point} place */
  async valueAt(place) {
    const { unit, planes } = this.view;
    const plane = planes[this.image];
    const value = (await valuesOf(plane))[indexOf(plane, place)];
    return Number.isNaN(value) ? "no value" : `${valueText(value)} ${unit}`;
  }

  async #show() {
    const { view, canvas } = this;
    const plane = view.planes[this.image];
    const values = await valuesOf(plane);
    if (plane !== this.view.planes[this.image]) return;

    const [from, to] = view.range ?? usualRange(values);
    const middle = (from + to) / 2 + this.#level.valueAsNumber * (to - from);
    const width = (to - from || 1) / 2 ** this.#contrast.valueAsNumber;
    const low = middle - width / 2;
    const picture = new ImageData(plane.cols, plane.rows);
    const [dots, palette] = [new Uint32Array(picture.data.buffer), paletteOf(view)];
    for (let k = 0; k < values.length; k++) {
      const level = clamp(Math.floor(((values[k] - low) / width) * LEVELS), 0, LEVELS - 1);
      dots[k] = palette[Number.isNaN(level) ? LEVELS : level];
    }
    [canvas.width, canvas.height] = [plane.cols, plane.rows];
    canvas.getContext("2d")?.putImageData(picture, 0, 0);

    element("name").textContent = this.#slider.ariaValueText = plane.name ?? "";
    element("low").textContent = valueText(low);
    element("high").textContent = `${valueText(low + width)} ${view.unit}`;
    this.onShown();
  }
}
