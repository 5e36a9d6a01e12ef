// The side panel's words, and the question for a reason. All text goes in as text, never as markup.
import { data, element, lengthText, lengthUnit, placeText } from "./data.js";
import { OUTCOMES } from "./decisions.js";

/** @typedef {import("./decisions.js").Decisions} Decisions */

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
function make(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {string} note */
function sentence(note) {
  return note.charAt(0).toUpperCase() + note.slice(1).replace(/\.?$/, ".");
}

export function showSummary() {
  const { verdict, criteria, doubts, notes } = data;
  element("summary").replaceChildren(
    verdict
      ? make("h2", "", "Automatic verdict", make("span", `tag ${verdict}`, verdict))
      : make("h2", "", "No criteria were given"),
    ...(criteria ? [make("p", "", sentence(criteria))] : []),
    ...[...new Set([...doubts, ...notes])].map((note) => make("p", "muted", sentence(note))),
  );
}

/**
 * The automatic indications' numbers, and then the added ones'.
 * @param {Decisions} decisions
 */
export function idsOf(decisions) {
  const added = [...decisions.byId.keys()].filter((id) => id > data.defects.length);
  return [...data.defects.map(({ id }) => id), ...added.sort((a, b) => a - b)];
}

/**
 * An indication's centre; that of a drawn one is the mean of its corners.
 * @param {number} id
 * @param {Decisions} decisions
 */
export function centreOf(id, decisions) {
  const corners = decisions.byId.get(id)?.outline ?? [data.defects[id - 1]];
  return {
    x: corners.reduce((sum, { x }) => sum + x, 0) / corners.length,
    y: corners.reduce((sum, { y }) => sum + y, 0) / corners.length,
  };
}

/**
 * The sides of the smallest rectangle round an outline. The report measures its pixels instead.
 * @param {import("./data.js").Point[]} corners
 */
function sidesOf(corners) {
  const extent = (/** @type {number} */ degrees) => {
    const angle = (degrees * Math.PI) / 180;
    const along = corners.map(({ x, y }) => x * Math.cos(angle) + y * Math.sin(angle));
    return Math.max(...along) - Math.min(...along);
  };
  return Array.from({ length: 90 }, (_, degrees) => [extent(degrees), extent(degrees + 90)])
    .reduce((least, sides) => (sides[0] * sides[1] < least[0] * least[1] ? sides : least))
    .sort((a, b) => b - a);
}

/**
 * @param {number} id
 * @param {Decisions} decisions
 */
function rowOf(id, decisions) {
  const defect = data.defects[id - 1];
  const decision = decisions.byId.get(id);
  const sides = decision?.outline ? sidesOf(decision.outline) : [defect.length_px, defect.width_px];
  const size = `${decision?.outline ? "≈ " : ""}${sides.map(lengthText).join(" × ")} ${lengthUnit}`;
  const tag = decision ? OUTCOMES[decision.action] : (defect.verdict ?? "");
  const row = make(
    "button",
    decision?.action ?? "",
    make("b", "", `${id}`),
    make("span", "", size),
    make("span", `tag ${tag}`, tag),
    make("small", "", decision?.reason ?? `at ${placeText(centreOf(id, decisions))}`),
  );
  row.id = `indication-${id}`;
  return row;
}

/**
 * @param {Decisions} decisions
 * @param {(id: number) => void} onChoice
 */
export function showList(decisions, onChoice) {
  const rows = idsOf(decisions).map((id) => {
    const row = rowOf(id, decisions);
    row.onclick = () => onChoice(id);
    return make("li", "", row);
  });
  element("list").replaceChildren(
    ...(rows.length ? rows : [make("li", "muted", "None was found.")]),
  );
  const decided = data.defects.filter(({ id }) => decisions.byId.has(id)).length;
  element("progress").textContent = data.defects.length
    ? `${decided} of ${data.defects.length} decided`
    : "";
}

/**
 * @param {number} id 0 for none
 * @param {Decisions} decisions
 */
export function showSelection(id, decisions) {
  element("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (id) {
    element(`indication-${id}`).ariaCurrent = "true";
    element(`indication-${id}`).scrollIntoView({ block: "nearest" });
  }
  const defect = data.defects[id - 1];
  const depth = defect?.depth_mm ? `, ${defect.depth_mm.toFixed(2)} mm deep` : "";
  const found = defect && `no. ${id} was found with a score of ${defect.score.toFixed(1)}${depth}`;
  const facts = found
    ? [found + (defect.kind ? `, ${defect.kind}` : ""), ...(defect.reasons ?? [])]
    : [];
  element("details").textContent = facts.map(sentence).join(" ");
  const allowed = { confirm: defect, dismiss: defect, redraw: id, undo: decisions.byId.has(id) };
  for (const [name, may] of Object.entries(allowed))
    element(name, HTMLButtonElement).disabled = !may;
}

/**
 * Asks for a reason, and offers those that were given before.
 * @param {string} question
 * @param {Decisions} decisions
 * @param {(reason: string) => void} onAnswer is not called if the question is cancelled
 */
export function askReason(question, decisions, onAnswer) {
  const dialog = element("asking", HTMLDialogElement);
  const input = element("reason", HTMLInputElement);
  const earlier = new Set([...decisions.byId.values()].map(({ reason }) => reason));
  element("reasons").replaceChildren(...[...earlier].map((reason) => new Option(reason)));
  element("question").textContent = question;
  element("cancel").onclick = () => dialog.close();
  element("form").onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    onAnswer(input.value.trim());
  };
  input.value = "";
  dialog.showModal();
}
