// The list of functions and the list of stops.

import { byId, grouped, html, inputById, plural } from "#dom";
import { Listbox } from "#listbox";
import { changesGraph, nameOf } from "#subject";

/** @import { Summary } from "#data" */
/** @import { Session } from "#session" */
/** @import { Stop } from "#subject" */

/** Pixels: for a name and its facts, with a line for its scope if any function has one. */
const [FUNCTION_ROW, SCOPE_LINE] = [44, 17];
const STOP_ROW = 28;
/** So few need no filter. */
const FEW_STOPS = 8;
/** Letters of a long name that show even in a narrow list. */
const [KEPT_START, KEPT_END] = [8, 12];

/** @param {string} name */
const ends = (name) => name.slice(0, KEPT_START) + name.slice(-KEPT_END);

/** @type {Record<string, (a: Summary, b: Summary) => number>} */
const ORDERS = {
  module: () => 0,
  name: (a, b) =>
    a.title.leaf.localeCompare(b.title.leaf) || a.demangled.localeCompare(b.demangled),
  blocks: (a, b) => b.before - a.before,
  steps: (a, b) => b.steps - a.steps,
};

export class FunctionList {
  #session;
  #filter = inputById("function-filter");
  #order = inputById("function-order");
  /** @type {Listbox<Summary>} */
  #list;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const { functions } = session.index;
    const hasScopes = functions.some(({ title }) => title.scope || title.variant);
    const height = FUNCTION_ROW + (hasScopes ? SCOPE_LINE : 0);
    const alike = grouped(
      functions.map(({ title }) => title.leaf),
      ends,
    );
    const row = (/** @type {Summary} */ it) =>
      functionRow(it, alike.get(ends(it.title.leaf)) ?? []);
    this.#list = new Listbox(byId("functions"), height, row, (item) => this.#open(item));
    byId("functions").style.setProperty("--rows", `${functions.length * height}px`);
    this.#order.hidden = functions.length < 2;
    this.#order.addEventListener("input", () => this.#showTop());
    this.#filter.addEventListener("input", () => this.#showTop());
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

  #showTop() {
    this.update();
    byId("functions").scrollTop = 0;
  }

  /** @param {Summary} summary */
  #open(summary) {
    if (summary === this.#session.subject.summary) return;
    this.#session.openFunction(this.#session.index.functions.indexOf(summary));
  }

  /** The function of that very name comes first. */
  #matching() {
    const query = this.#filter.value.trim();
    const words = query.toLowerCase().split(/\s+/);
    const matching = this.#session.index.functions.filter(({ name, demangled }) => {
      const text = `${demangled} ${name}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    /** @param {Summary} summary */
    const rank = ({ name, demangled, title: { leaf, scope } }) => {
      const names = [name, demangled, leaf, `${scope}::${leaf}`];
      return names.includes(query) ? 0 : names.some((it) => it.toLowerCase() === words[0]) ? 1 : 2;
    };
    return matching.sort((a, b) => rank(a) - rank(b) || ORDERS[this.#order.value](a, b));
  }
}

/**
 * @param {Summary} summary
 * @param {string[]} alike The names that start and end as its own does.
 */
function functionRow(summary, alike) {
  const { leaf, scope, variant } = summary.title;
  const context = [variant, scope].filter(Boolean).join(" · ");
  return [
    html("div", { class: "name halves", title: summary.demangled }, halves(leaf, alike)),
    context && html("div", { class: "scope", title: summary.demangled }, context),
    html("div", { class: "quiet" }, factsOf(summary)),
  ];
}

/**
 * In an element of the class `halves`, a name that is too long loses its middle, but not the
 * letters in which it differs from those `alike`.
 * @param {string} name
 * @param {string[]} alike
 */
function halves(name, alike = []) {
  const parting = name.split("").findIndex((letter, at) => alike.some((it) => it[at] !== letter));
  const cut = Math.max(0, Math.min(name.length - KEPT_END, parting < 0 ? Infinity : parting));
  return [name.slice(0, cut), name.slice(cut)].map((half) => half && html("span", {}, half));
}

/** @param {Summary} summary */
function factsOf({ before, after, steps, unit, differs, faults, note }) {
  /** @param {string} text */
  const flag = (text) => html("b", { class: "flag" }, text);
  const blocks = plural(after, "block");
  if (faults !== null) return [blocks, faults > 0 && flag(` ${plural(faults, "fault")}`)];
  if (note?.brief === "deleted") return [flag("deleted"), ` after ${plural(steps, "pass")}`];
  if (note?.brief === "two runs") return [`${before} → ${blocks} · two runs`];
  if (note) return [flag(note.brief), ` · ${blocks}`];
  const changes = unit === "snapshot" ? (steps ? "differs" : "same") : plural(steps, unit);
  return [`${before} → ${blocks} · ${changes}`, differs && flag(" ≠ opt")];
}

export class StopList {
  #session;
  #text = inputById("stop-filter");
  #graphOnly = inputById("graph-only");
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
    const filter = () =>
      session.setFilter({ text: this.#text.value, graphOnly: this.#graphOnly.checked });
    this.#graphOnly.addEventListener("input", filter);
    this.#text.addEventListener("input", filter);
    this.#text.addEventListener("keydown", (event) => {
      if (!["Enter", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      session.goTo(session.listedStops[0]);
      byId(event.key === "Enter" ? "stage" : "stops").focus();
    });
  }

  update() {
    const { subject, stop, view, filter, listedStops } = this.#session;
    const [listed, all] = [listedStops, subject.stops].map(
      (stops) => stops.filter((it) => it.frame > 0).length,
    );
    const unit = subject.summary.unit === "pass" ? "Passes" : "Steps";
    byId("stops-title").textContent = listed === all ? unit : `${unit}: ${listed} of ${all}`;
    byId("stop-filters").hidden = all < FEW_STOPS && !filter.text && !filter.graphOnly;
    if (this.#text.value !== filter.text) this.#text.value = filter.text;
    this.#graphOnly.checked = filter.graphOnly;
    this.#list.show(listedStops, view === "ends" ? -1 : listedStops.indexOf(stop));
  }

  /** @param {Stop} stop */
  #row(stop) {
    const { history, frame, inside } = stop;
    const cause = history.cause(frame);
    const pass = cause.kind === "pass" ? cause : undefined;
    const twisty = this.#session.subject.isOpen(frame) ? "▾ " : "▸ ";
    const [now, was] = [history.counts[frame], history.counts[frame - 1]];
    const change = was ? now.blocks - was.blocks : 0;
    const blocks = change > 0 ? `+${change}` : change < 0 ? `−${-change}` : "±0";
    const [site] = cause.kind === "step" ? cause.matched : [];
    const where = site === undefined ? "" : ` %${history.label(site, frame - 1)}`;
    const name = [pass?.steps && twisty, nameOf(stop), html("span", { class: "quiet" }, where)];
    /** @type {(sign: string, title: string) => HTMLElement} */
    const flag = (sign, title) => html("b", { class: "flag", title }, sign);
    return [
      html("span", { class: `number ${inside === undefined ? "" : "inner"}` }, String(frame || "")),
      cause.kind === "snapshot"
        ? html("span", { class: "name halves", title: cause.title }, halves(cause.title))
        : html("span", { class: "name", title: nameOf(stop) + where }, name),
      cause.kind === "step" && cause.unsound !== null && flag("⚠", "unsound, as in LLVM"),
      cause.kind === "step" && cause.forced && flag("!", "forced"),
      cause.kind === "step" && cause.proof?.verdict === "refuted" && flag("✗", "refuted"),
      cause.kind === "step" && cause.proof?.verdict === "unknown" && flag("?", "not proved"),
      pass && pass.differsFromOpt !== null && flag("≠", "our steps differ from opt"),
      pass?.remarks[0] &&
        html("span", { class: "quiet", title: "remarks" }, `✎${pass.remarks.length}`),
      changesGraph(stop) &&
        html(
          "b",
          { class: "blocks", title: "changes the graph, and the number of blocks by this" },
          blocks,
        ),
    ];
  }
}
