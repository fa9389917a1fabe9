// What the reader is looking at, and every way to change that. It draws nothing.

import { labelOf } from "#code";
import { readFunction } from "#data";
import { around, ends } from "#scene";
import { Subject, changesGraph, nameOf } from "#subject";

/** @import { Index, Name } from "#data" */
/** @import { Scene } from "#scene" */
/** @import { Stop } from "#subject" */

/**
 * @typedef {"steps" | "change" | "ends"} View One pane; both sides of a step; first and last frame.
 * @typedef {"namesOnly" | "backEdges"} Option
 * @typedef {{ from: number, to: number }} Edge
 * @typedef {{ text: string, graphOnly: boolean }} Filter Which stops are listed and stepped through.
 */

/**
 * What has just changed. After "size" the blocks have other sizes; after "reveal" the chosen block
 * is to be brought into sight.
 * @typedef {"function" | "stop" | "view" | "size" | "choice" | "reveal"} Update
 */

export class Session {
  /** @type {View} */
  view = "steps";
  /** Whether the single pane is held at the moment before the step. */
  isBefore = false;
  options = { namesOnly: false, backEdges: true };
  /** @type {string | undefined} One of `STRUCTURES`. */
  structure;
  /** @type {Filter} */
  filter = { text: "", graphOnly: false };
  /** @type {number | undefined} */
  block;
  /** @type {number | undefined} The line of that block to which a search has led. */
  line;
  /** @type {Name | undefined} */
  value;
  /** @type {Edge | undefined} */
  edge;
  /** @type {number | undefined} The pane in which something was last chosen. */
  side;
  query = "";
  /** @type {(update: Update) => void} */
  onUpdate = () => {};
  #latestRequest = 0;
  /** @type {{ key: unknown[], scenes: Scene[] }} */
  #cached = { key: [], scenes: [] };

  /**
   * @param {Index} index
   * @param {Subject} subject
   */
  constructor(index, subject) {
    this.index = index;
    this.subject = subject;
    this.stop = subject.stop(0);
  }

  /** One for each pane. */
  get scenes() {
    const { subject, stop, view, isBefore } = this;
    const key = [stop, view, isBefore];
    if (key.some((part, at) => part !== this.#cached.key[at])) {
      const sides = view === "ends" ? ends(subject) : around(subject, stop);
      const isSingle = view === "steps" || subject.isOneSided;
      this.#cached = { key, scenes: isSingle ? [sides[isBefore ? 0 : sides.length - 1]] : sides };
    }
    return this.#cached.scenes;
  }

  /** The scene that the panels speak of: that of the last choice, if it still has the block. */
  get shown() {
    const [first, second = first] = this.scenes;
    const candidates = [this.scenes[this.side ?? -1] ?? second, second, first];
    const { block } = this;
    const has = (/** @type {Scene} */ it) =>
      block === undefined || it.history.block(block, it.frame);
    return candidates.find(has) ?? candidates[0];
  }

  get position() {
    return this.subject.stops.indexOf(this.stop);
  }

  /** The steps inside a pass that is listed need not bear its name. */
  get listedStops() {
    const { subject, filter } = this;
    const words = filter.text
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
    /** @param {Stop} stop */
    const isNamed = (stop) =>
      !words.length || words.some((word) => nameOf(stop).toLowerCase().includes(word));
    return subject.stops.filter(
      (stop) =>
        (!filter.graphOnly || changesGraph(stop)) &&
        (isNamed(stop) || (stop.inside !== undefined && isNamed(subject.stop(stop.inside)))),
    );
  }

  /**
   * @param {number} number
   * @param {() => void} [prepare] Runs before anything is drawn.
   */
  async openFunction(number, prepare) {
    const request = ++this.#latestRequest;
    const subject = new Subject(this.index.functions[number], await readFunction(number));
    if (request !== this.#latestRequest) return;
    this.subject = subject;
    this.stop = subject.stop(this.view === "ends" ? subject.history.last : 0);
    this.block = this.line = this.value = this.edge = this.side = undefined;
    this.isBefore = false;
    prepare?.();
    this.onUpdate("function");
  }

  /** @param {Stop | undefined} stop */
  goTo(stop) {
    if (!stop || (stop === this.stop && this.view !== "ends" && !this.isBefore)) return;
    if (stop.history !== this.stop.history) {
      if (this.block !== undefined) this.block = this.subject.carry(this.block, this.stop, stop);
      this.edge = undefined;
    }
    this.stop = stop;
    this.isBefore = false;
    const wasAtEnds = this.view === "ends";
    if (wasAtEnds) [this.view, this.side] = ["steps", undefined];
    this.onUpdate(wasAtEnds ? "view" : "stop");
  }

  /**
   * The listed stops after this one, or before it, the nearest first.
   * @param {number} direction
   */
  stopsAhead(direction) {
    const [{ stops }, listed] = [this.subject, new Set(this.listedStops)];
    const ahead =
      direction > 0 ? stops.slice(this.position + 1) : stops.slice(0, this.position).reverse();
    return ahead.filter((stop) => listed.has(stop));
  }

  /** @param {number} frame Of the history that the current stop is in. */
  goToFrame(frame) {
    const { inside } = this.stop;
    this.goTo(inside === undefined ? this.subject.stop(frame) : this.subject.stop(inside, frame));
  }

  /** Opens the current pass into our steps, or closes the one that is open. */
  toggleSteps() {
    const outer = this.subject.stop(this.stop.inside ?? this.stop.frame);
    this.subject.toggle(outer.frame);
    if (outer === this.stop) this.onUpdate("choice");
    else this.goTo(outer);
  }

  toggleBefore() {
    if (this.view !== "steps" || this.stop.frame === 0) return;
    this.isBefore = !this.isBefore;
    this.onUpdate("stop");
  }

  /** @param {View} view */
  setView(view) {
    if (view === "ends" && this.stop.inside !== undefined) {
      this.goTo(this.subject.stop(this.stop.inside));
    }
    [this.view, this.isBefore, this.side] = [view, false, undefined];
    this.onUpdate("view");
  }

  /** @param {Option} option */
  toggle(option) {
    this.options[option] = !this.options[option];
    this.onUpdate(option === "namesOnly" ? "size" : "choice");
  }

  /** @param {string | undefined} structure */
  setStructure(structure) {
    this.structure = structure;
    this.onUpdate("choice");
  }

  /** @param {Filter} filter */
  setFilter(filter) {
    this.filter = filter;
    this.onUpdate("choice");
  }

  /**
   * @param {number | undefined} id
   * @param {{ reveal?: boolean, line?: number }} how
   */
  chooseBlock(id, { reveal = false, line } = {}) {
    [this.block, this.line] = [id, line];
    this.onUpdate(reveal ? "reveal" : "choice");
  }

  /** @param {Name | undefined} value */
  chooseValue(value) {
    this.value = value;
    this.onUpdate("choice");
  }

  /** @param {Edge | undefined} edge */
  chooseEdge(edge) {
    this.edge = edge;
    this.onUpdate("choice");
  }

  /**
   * A label leads to its block.
   * @param {Name} name
   * @param {number} [frame] In which the name stands.
   */
  chooseName(name, frame = this.shown.frame) {
    if (name.kind !== "block") return this.chooseValue(name === this.value ? undefined : name);
    const id = this.shown.history.labelled(labelOf(name.spelling), frame);
    if (id !== undefined) this.chooseBlock(id, { reveal: true });
  }

  /** @param {string} query */
  search(query) {
    [this.query, this.line] = [query.toLowerCase(), undefined];
    this.onUpdate("choice");
  }

  letGo() {
    if (this.value) this.chooseValue(undefined);
    else if (this.edge) this.chooseEdge(undefined);
    else this.chooseBlock(undefined);
  }
}
