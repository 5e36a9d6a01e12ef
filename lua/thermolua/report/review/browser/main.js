// Joins the parts of the review page, and gives each button and key its action.
import { courseAt, drawCourse } from "./chart.js";
import {
  clamp,
  data,
  distance,
  element,
  indexOf,
  lengthText,
  lengthUnit,
  placeText,
  valuesOf,
} from "./data.js";
import { Decisions } from "./decisions.js";
import { askReason, centreOf, idsOf, showList, showSelection, showSummary } from "./panel.js";
import { Player } from "./player.js";
import { Viewer, pathThrough, traceLabels } from "./viewer.js";

/** A click within this many screen pixels of an outline's first corner closes it. */
const SNAP = 8;

const labels = await valuesOf(data.labels);
const traced = traceLabels(labels);
const viewer = new Viewer({ move: moveCursor, click: clickAtCursor, finish: finishOutline });
const player = new Player(viewer.image, showCursor);
const decisions = new Decisions(showDecisions);
const reviewer = element("reviewer", HTMLInputElement);

/**
 * @param {string} words
 * @param {boolean} urgent
 */
function tell(words, urgent) {
  element("state").textContent = words;
  element("state").classList.toggle("urgent", urgent);
}

function showDecisions() {
  const ids = idsOf(decisions);
  viewer.shapes = ids.flatMap((id) => {
    const { action, outline } = decisions.byId.get(id) ?? {};
    const found = traced.get(id);
    /** @type {import("./viewer.js").Shape[]} */
    const shapes = [];
    if (found) {
      const state = !action ? "open" : action === "confirm" ? "standing" : "gone";
      shapes.push({ id, state, ...found });
    }
    if (outline) {
      const top = outline.reduce((highest, corner) => (corner.y < highest.y ? corner : highest));
      shapes.push({ id, state: "standing", path: pathThrough(outline, true), top });
    }
    return shapes;
  });
  if (reviewer.value !== decisions.reviewer) reviewer.value = decisions.reviewer;
  showList(decisions, goTo);
  select(ids.includes(viewer.selected) ? viewer.selected : 0);
  const kept = decisions.stored ? "kept in this browser" : "this browser cannot keep them";
  tell(decisions.unsaved ? `Changes not yet saved; ${kept}` : "", decisions.unsaved);
}

async function showCursor() {
  viewer.refresh();
  const { cursor } = viewer;
  await new Promise(requestAnimationFrame); // The picture comes first: a curve needs every frame.
  await new Promise((resolve) => setTimeout(resolve));
  const value = await player.valueAt(cursor);
  const course = await courseAt(cursor);
  if (cursor !== viewer.cursor) return;
  element("cursor").textContent = `at ${placeText(cursor)}: ${value}`;
  drawCourse(course, player.view === data.views[0] ? player.image : undefined);
}

function showTool() {
  const { tool, points } = viewer;
  for (const name of ["select", "measure", "add", "redraw"])
    element(name).ariaPressed = `${name === tool}`;
  const measured =
    points.length === 2 && `Distance: ${lengthText(distance(points[0], points[1]))} ${lengthUnit}`;
  const drawing = "Click each corner. Click the first again, or press F, to finish.";
  const hints = {
    select: "",
    measure: measured || "Click both ends.",
    add: drawing,
    redraw: drawing,
  };
  element("hint").textContent = hints[tool];
  viewer.refresh();
}

/** @param {Viewer["tool"]} tool */
function takeTool(tool) {
  viewer.tool = tool;
  viewer.points = [];
  viewer.canvas.focus();
  showTool();
}

/** @param {number} id 0 for none */
function select(id) {
  if (viewer.tool === "redraw" && id !== viewer.selected) takeTool("select");
  viewer.selected = id;
  showSelection(id, decisions);
  viewer.refresh();
}

/** @param {number} id */
function goTo(id) {
  select(id);
  moveCursor(centreOf(id, decisions));
  viewer.revealCursor();
}

/** @param {1 | -1} step */
function goOn(step) {
  const ids = idsOf(decisions);
  const id = ids.at((ids.indexOf(viewer.selected) + step) % ids.length);
  if (id) goTo(id);
}

/** @param {import("./data.js").Point} place */
function moveCursor({ x, y }) {
  const within = (/** @type {number} */ value, /** @type {number} */ count) =>
    clamp(Math.round(100 * value) / 100, 0.5, count + 0.5);
  viewer.cursor = { x: within(x, data.labels.cols), y: within(y, data.labels.rows) };
  showCursor();
}

function idAtCursor() {
  const { x, y } = viewer.cursor;
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  const drawn = [...decisions.byId.values()].findLast(
    ({ outline }) => outline && context?.isPointInPath(pathThrough(outline, true), x, y),
  );
  return drawn?.id ?? Math.max(0, labels[indexOf(data.labels, viewer.cursor)]);
}

function clickAtCursor() {
  const { tool, points, cursor } = viewer;
  if (tool === "select") {
    select(idAtCursor());
  } else if (tool === "measure") {
    viewer.points = points.length === 1 ? [points[0], cursor] : [cursor];
  } else if (points.length > 2 && distance(points[0], cursor) * viewer.scale < SNAP) {
    finishOutline();
  } else if (points.every((corner) => distance(corner, cursor) > 0)) {
    points.push(cursor);
  }
  showTool();
}

function finishOutline() {
  const { tool, points } = viewer;
  if ((tool !== "add" && tool !== "redraw") || points.length < 3) return;
  const id = tool === "add" ? decisions.nextId() : viewer.selected;
  askReason(`${tool === "add" ? "Add" : "Redraw"} no. ${id}`, decisions, (reason) => {
    const action = id > data.defects.length ? "add" : "redraw";
    takeTool("select");
    decisions.record({ id, action, reason, outline: points });
    goTo(id);
  });
}

/** @param {"confirm" | "dismiss"} action */
function decide(action) {
  const id = viewer.selected;
  askReason(`${element(action).textContent} no. ${id}`, decisions, (reason) => {
    decisions.record({ id, action, reason });
  });
}

function save() {
  if (decisions.reviewer.trim() === "") {
    reviewer.focus();
    return tell("Enter the reviewer's name first", true);
  }
  decisions.save();
  tell("Saved. Apply it with: thermolua review FOLDER review.json", false);
}

/** @param {HTMLInputElement} input */
async function openChosen(input) {
  const file = input.files?.[0];
  if (!file || (decisions.unsaved && !confirm("Replace the changes that are not yet saved?")))
    return;
  try {
    decisions.open(await file.text());
    tell(`Opened ${file.name}`, false);
  } catch (error) {
    tell(`${file.name} was not opened: ${/** @type {Error} */ (error).message}`, true);
  }
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  select: () => takeTool("select"),
  measure: () => takeTool("measure"),
  add: () => takeTool("add"),
  redraw: () => takeTool("redraw"),
  confirm: () => decide("confirm"),
  dismiss: () => decide("dismiss"),
  undo: () => decisions.undo(viewer.selected),
  fit: () => viewer.fit(),
  outlines: () => {
    element("outlines").ariaPressed = `${(viewer.outlined = !viewer.outlined)}`;
    viewer.refresh();
  },
  open: () => Object.assign(element("file", HTMLInputElement), { value: "" }).click(),
  save,
  keys: () => element("help", HTMLDialogElement).showModal(),
};

/** @type {Record<string, string>} The button that each key presses, if that is enabled. */
const BUTTON_KEYS = {
  " ": "play",
  escape: "select",
  m: "measure",
  a: "add",
  r: "redraw",
  c: "confirm",
  d: "dismiss",
  u: "undo",
  o: "outlines",
  0: "fit",
  "?": "keys",
};

/** @type {Record<string, () => void>} */
const OTHER_KEYS = {
  enter: clickAtCursor,
  f: finishOutline,
  backspace: () => {
    viewer.points.pop();
    showTool();
  },
  n: () => goOn(1),
  p: () => goOn(-1),
  ",": () => player.seek(player.image - 1),
  ".": () => player.seek(player.image + 1),
  "[": () => player.addContrast(-0.5),
  "]": () => player.addContrast(0.5),
  "+": () => viewer.zoomBy(1.5),
  "-": () => viewer.zoomBy(1 / 1.5),
};

/** @type {Record<string, number[]>} */
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

/**
 * A control that has the focus keeps the keys by which it is worked.
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionFor({ key: name, target, ctrlKey, metaKey, altKey, shiftKey }) {
  const key = name?.toLowerCase();
  if (document.querySelector("dialog[open]")) return;
  if ((ctrlKey || metaKey) && !altKey) return key === "s" ? save : undefined;
  if (target === reviewer || (target instanceof HTMLButtonElement && [" ", "enter"].includes(key)))
    return;
  if (key in ARROWS && !(target instanceof HTMLInputElement)) {
    const [across, down] = ARROWS[key].map((step) => step * (shiftKey ? 10 : 1));
    return () => {
      viewer.canvas.focus();
      moveCursor({ x: viewer.cursor.x + across, y: viewer.cursor.y + down });
      viewer.revealCursor();
    };
  }
  if (/^[1-9]$/.test(key)) return () => player.choose(Number(key) - 1);
  return key in BUTTON_KEYS ? () => element(BUTTON_KEYS[key]).click() : OTHER_KEYS[key];
}

for (const [id, action] of Object.entries(BUTTONS)) element(id).onclick = action;
reviewer.oninput = () => decisions.sign(reviewer.value);
element("file").onchange = () => openChosen(element("file", HTMLInputElement));
addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

showSummary();
showDecisions();
takeTool("select");
await player.choose(0);
goOn(1);
