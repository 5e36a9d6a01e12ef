// A pixel's course in time against the sound part's, and below that their difference.
import { data, element, indexOf, valueText, valuesOf } from "./data.js";
import { freshContext } from "./viewer.js";

/** @typedef {{ pixel: number[], sound?: number[] }} Course */
/** @typedef {{ ticks: number[], at: (value: number) => number }} Axis */

const PIXEL_COLOR = "#ff9d4d";
const SOUND_COLOR = "#56b4e9";
/** The sound course is matched to the pixel's in the first image with this share of its peak. */
const EARLY = 0.2;

/**
 * The sound course is the zone's own mean. Lamps and paint change a pixel's rise by a factor, so it
 * is scaled to start as the pixel does.
 * @param {import("./data.js").Point} place
 * @returns {Promise<Course>}
 */
export async function courseAt(place) {
  const pixel = await Promise.all(
    data.views[0].planes.map(async (plane) => (await valuesOf(plane))[indexOf(plane, place)]),
  );
  const zone = data.sound[(await valuesOf(data.zones))[indexOf(data.zones, place)]];
  if (!zone) return { pixel };
  const peak = Math.max(...zone);
  const early = zone.findIndex((value) => value >= EARLY * peak);
  const gain = data.rises && peak > 0 ? pixel[early] / zone[early] : 1;
  return { pixel, sound: zone.map((value) => gain * value) };
}

/**
 * @param {number[]} all the values that it must hold
 * @param {boolean} mayBeLog whether it is logarithmic if they are positive and far apart
 * @param {number} from the place of the least
 * @param {number} to that of the greatest
 * @returns {Axis}
 */
function axisFor(all, mayBeLog, from, to) {
  const values = all.filter(Number.isFinite);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const isLog = mayBeLog && least > 0 && most > 4 * least;
  const warp = isLog ? Math.log : Number;
  const rough = (most - least || 1) / 3;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * (rough > 5 * decade ? 5 : rough > 2 * decade ? 2 : 1);
  const factors = most > 100 * least ? [1] : [1, 2, 5];
  const ticks = Array.from({ length: 12 }, (_, k) =>
    isLog
      ? factors.map((factor) => factor * 10 ** (Math.floor(Math.log10(least)) + k))
      : (Math.ceil(least / step) + k) * step,
  );
  return {
    ticks: ticks.flat().filter((tick) => tick >= least && tick <= most),
    at: (value) =>
      from + ((to - from) * (warp(value) - warp(least))) / (warp(most) - warp(least) || 1),
  };
}

/**
 * @param {Course} course
 * @param {number} [shown] the image that is on the screen, if it is of the recording
 */
export function drawCourse({ pixel, sound }, shown) {
  const canvas = element("chart", HTMLCanvasElement);
  const context = freshContext(canvas);
  const { times = [], unit } = data.views[0];
  const [left, right, bottom] = [48, canvas.clientWidth - 8, canvas.clientHeight - 20];
  const mayBeLog = data.rises && !data.periodic;
  const time = axisFor(times, mayBeLog, left, right);

  /** @type {(color: string, points: number[][], dashes?: number[]) => void} */
  const line = (color, points, dashes = []) => {
    context.strokeStyle = color;
    context.setLineDash(dashes);
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    context.stroke();
  };
  /** @type {(axis: Axis, values: number[]) => number[][]} */
  const pointsOf = (axis, values) => values.map((value, k) => [time.at(times[k]), axis.at(value)]);
  /** @type {(words: string, x: number, y: number, align: CanvasTextAlign) => void} */
  const write = (words, x, y, align) => {
    context.fillStyle = "#a3abb7";
    context.textAlign = align;
    context.fillText(words, x, y);
  };
  /** @type {(title: string, values: number[], warps: boolean, top: number, end: number) => Axis} */
  const panel = (title, values, warps, top, end) => {
    const axis = axisFor(values, warps, end, top + 18);
    write(unit ? `${title} (${unit})` : title, left, top + 7, "left");
    let last = Infinity;
    for (const tick of axis.ticks) {
      const y = axis.at(tick);
      if (last - y < 14) continue;
      line("#39414d", [
        [left, y],
        [right, y],
      ]);
      write(valueText(tick, 6), left - 6, (last = y), "right");
    }
    return axis;
  };

  const split = sound ? 0.6 * bottom : bottom;
  const main = panel(
    data.rises ? "rise" : "value",
    [...pixel, ...(sound ?? [])],
    mayBeLog,
    0,
    split,
  );
  const excess = sound?.map((value, k) => pixel[k] - value);
  const below = excess && panel("excess", [0, ...excess], false, split + 8, bottom);
  for (const tick of time.ticks) write(valueText(tick), time.at(tick), bottom + 13, "center");
  write(data.timed ? "s" : "frame", 0, bottom + 13, "left");
  if (shown !== undefined) {
    const x = time.at(times[shown]);
    line(
      "#a3abb7",
      [
        [x, 18],
        [x, bottom],
      ],
      [2, 3],
    );
  }
  context.lineWidth = 1.75;
  if (sound) line(SOUND_COLOR, pointsOf(main, sound), [5, 4]);
  line(PIXEL_COLOR, pointsOf(main, pixel));
  if (excess && below) line(PIXEL_COLOR, pointsOf(below, excess));
}
