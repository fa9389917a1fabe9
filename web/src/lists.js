// The list of functions and the list of stops.

import { byId, html, inputById, plural } from "#dom";
import { Listbox } from "#listbox";
import { nameOf } from "#subject";

/** @import { Summary } from "#data" */
/** @import { Session } from "#session" */
/** @import { Stop } from "#subject" */

const FUNCTION_ROW = 44;
const STOP_ROW = 28;

export class FunctionList {
  #session;
  #filter = inputById("function-filter");
  /** @type {Listbox<Summary>} */
  #list = new Listbox(byId("functions"), FUNCTION_ROW, functionRow, (item) => this.#open(item));

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const rows = session.index.functions.length;
    byId("functions").style.height = `${rows * FUNCTION_ROW}px`;
    this.#filter.addEventListener("input", () => this.update());
    this.#filter.addEventListener("keydown", (event) => {
      const [first] = this.#matching();
      if (!first || !["Enter", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      this.#open(first);
      byId(event.key === "Enter" ? "stage" : "functions").focus();
    });
  }

  update() {
    const matching = this.#matching();
    const total = this.#session.index.functions.length;
    const count = matching.length === total ? total : `${matching.length} of ${total}`;
    byId("function-count").textContent = String(count);
    this.#list.show(matching, matching.indexOf(this.#session.subject.summary));
  }

  /** @param {number} offset */
  move(offset) {
    const matching = this.#matching();
    const next = matching[matching.indexOf(this.#session.subject.summary) + offset];
    if (next) this.#open(next);
  }

  /** @param {Summary} summary */
  #open(summary) {
    this.#session.openFunction(this.#session.index.functions.indexOf(summary));
  }

  #matching() {
    const words = this.#filter.value.toLowerCase().split(/\s+/);
    return this.#session.index.functions.filter(({ name, demangled }) => {
      const text = `${demangled} ${name}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
  }
}

/** @param {Summary} summary */
function functionRow({ demangled, before, after, steps, unit, differs, faults }) {
  const flag = differs && html("b", { class: "flag" }, " ≠ opt");
  const changes = unit === "snapshot" ? (steps ? "differs" : "same") : plural(steps, unit);
  const facts =
    faults === null
      ? [`${before} → ${plural(after, "block")} · ${changes}`, flag]
      : [
          plural(after, "block"),
          faults > 0 && html("b", { class: "flag" }, ` ${plural(faults, "fault")}`),
        ];
  return [
    html("div", { class: "name", title: demangled }, demangled),
    html("div", { class: "quiet" }, facts),
  ];
}

export class StopList {
  #session;
  /** @type {Listbox<Stop>} */
  #list;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    /** @type {(stop: Stop, byPointer: boolean) => void} */
    const choose = (stop, byPointer) => {
      const isAgain = stop === session.stop;
      session.goTo(stop);
      const mayToggle = byPointer && stop.inside === undefined;
      if (mayToggle && (isAgain || !session.subject.isOpen(stop.frame))) session.toggleSteps();
    };
    this.#list = new Listbox(byId("stops"), STOP_ROW, (stop) => this.#row(stop), choose);
  }

  update() {
    const { subject, position, view } = this.#session;
    byId("stops-title").textContent = subject.summary.unit === "pass" ? "Passes" : "Steps";
    this.#list.show(subject.stops, view === "ends" ? -1 : position);
  }

  /** @param {Stop} stop */
  #row(stop) {
    const { history, frame, inside } = stop;
    const cause = history.cause(frame);
    const pass = cause.kind === "pass" ? cause : undefined;
    const twisty = this.#session.subject.isOpen(frame) ? "▾ " : "▸ ";
    const [now, was] = [history.counts[frame], history.counts[frame - 1]];
    const change = was ? now.blocks - was.blocks : 0;
    const blocks = change > 0 ? `+${change}` : change < 0 ? `−${-change}` : "";
    const [site] = cause.kind === "step" ? cause.matched : [];
    const where = site === undefined ? "" : ` %${history.label(site, frame - 1)}`;
    const name = [pass?.steps && twisty, nameOf(stop), html("span", { class: "quiet" }, where)];
    /** @type {(sign: string, title: string) => HTMLElement} */
    const flag = (sign, title) => html("b", { class: "flag", title }, sign);
    return [
      html("span", { class: `number ${inside === undefined ? "" : "inner"}` }, String(frame || "")),
      html("span", { class: "name", title: nameOf(stop) + where }, name),
      cause.kind === "step" && cause.unsound !== null && flag("⚠", "unsound, as in LLVM"),
      pass && pass.differsFromOpt !== null && flag("≠", "our steps differ from opt"),
      pass?.remarks[0] &&
        html("span", { class: "quiet", title: "remarks" }, `✎${pass.remarks.length}`),
      html("span", { class: "quiet", title: "change in the number of blocks" }, blocks),
    ];
  }
}
