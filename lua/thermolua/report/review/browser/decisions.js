// The inspector's decisions. The browser stores each change at once, so that a reload loses none.
import { data, element } from "./data.js";

/**
 * @typedef {object} Decision
 * @property {number} id
 * @property {"confirm" | "dismiss" | "redraw" | "add"} action
 * @property {string} reason
 * @property {import("./data.js").Point[]} [outline]
 */

/** @typedef {{ reviewer: string, saved: string, decisions: Decision[] }} Review */

/** @typedef {Review & { unsaved?: boolean }} Draft `saved` is the time of its last change */

export const OUTCOMES = {
  confirm: "confirmed",
  dismiss: "dismissed",
  redraw: "redrawn",
  add: "added",
};

const STORAGE_KEY = `thermolua review ${data.fingerprints.recording} ${data.fingerprints.indications}`;

/** @param {any} decision from a file */
function isDecision(decision) {
  const isDrawn = decision?.action === "add" || decision?.action === "redraw";
  const isCorner = (/** @type {any} */ corner) => [corner?.x, corner?.y].every(Number.isFinite);
  return (
    Object.hasOwn(OUTCOMES, decision?.action) &&
    Number.isInteger(decision.id) &&
    decision.id > 0 &&
    decision.id > data.defects.length === (decision.action === "add") &&
    typeof decision.reason === "string" &&
    (isDrawn ? decision.outline?.length > 2 && decision.outline.every(isCorner) : !decision.outline)
  );
}

export class Decisions {
  /** @type {Map<number, Decision>} */
  byId = new Map();
  reviewer = data.inspector ?? "";
  /** Whether there are changes that no file holds. */
  unsaved = false;
  /** False once the browser has refused to store them. */
  stored = true;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    /** @type {Review | false} */
    const applied = JSON.parse(element("applied").textContent ?? "");
    const draft = this.#draft();
    const latest =
      draft && (!applied || draft.unsaved || draft.saved > applied.saved) ? draft : applied;
    if (latest) this.#take(latest);
    addEventListener("storage", (event) => {
      if (event.key !== STORAGE_KEY || !event.newValue) return;
      this.#take(JSON.parse(event.newValue)); // Another tab has changed them.
      onChange();
    });
    addEventListener("beforeunload", (event) => {
      if (this.unsaved && !this.stored) event.preventDefault();
    });
  }

  /** @returns {Draft | null} */
  #draft() {
    try {
      return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null");
    } catch {
      this.stored = false;
      return null;
    }
  }

  /** @param {Draft} draft */
  #take({ reviewer, decisions, unsaved }) {
    this.byId = new Map(decisions.map((decision) => [decision.id, decision]));
    this.reviewer = reviewer;
    this.unsaved = unsaved ?? false;
  }

  /** @returns {Review} */
  #review() {
    const decisions = [...this.byId.values()].sort((a, b) => a.id - b.id);
    return { reviewer: this.reviewer.trim(), saved: new Date().toISOString(), decisions };
  }

  /** @param {boolean} unsaved */
  #store(unsaved) {
    this.unsaved = unsaved;
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify({ ...this.#review(), unsaved }));
    } catch {
      this.stored = false;
    }
    this.onChange();
  }

  /** The number that an added indication gets. */
  nextId() {
    return Math.max(data.defects.length, ...this.byId.keys()) + 1;
  }

  /** @param {Decision} decision */
  record(decision) {
    this.byId.set(decision.id, decision);
    this.#store(true);
  }

  /** @param {number} id */
  undo(id) {
    this.byId.delete(id);
    this.#store(true);
  }

  /** @param {string} reviewer */
  sign(reviewer) {
    this.reviewer = reviewer;
    this.#store(true);
  }

  /** Has the browser save review.json. */
  save() {
    const { format, fingerprints } = data;
    const file = { format: format.name, format_version: format.version, fingerprints };
    const text = JSON.stringify({ ...file, ...this.#review() }, null, 2) + "\n";
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.download = "review.json";
    link.click();
    this.#store(false);
  }

  /**
   * Takes the decisions of a saved file, or throws an error that says why not.
   * @param {string} text
   */
  open(text) {
    const file = JSON.parse(text);
    if (file?.format !== data.format.name || !(file.format_version <= data.format.version)) {
      throw new Error("it is not a review that this page can read");
    } else if (file.fingerprints?.recording !== data.fingerprints.recording) {
      throw new Error("its decisions are for another recording");
    } else if (file.fingerprints.indications !== data.fingerprints.indications) {
      throw new Error("its decisions are for another search of this recording");
    } else if (typeof file.reviewer !== "string" || !file.decisions?.every?.(isDecision)) {
      throw new Error("its decisions are damaged");
    }
    this.#take(file);
    this.#store(false);
  }
}
