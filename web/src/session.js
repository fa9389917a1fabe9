// What the reader is looking at, and every way to change that. It draws nothing.

import { labelOf } from "#code";
import { readFunction } from "#data";
import { Subject } from "#subject";

/** @import { Index } from "#data" */
/** @import { Stop } from "#subject" */

/**
 * @typedef {"steps" | "change" | "ends"} View One pane; both sides of a step; first and last frame.
 * @typedef {"namesOnly" | "backEdges" | "dominators"} Option
 * @typedef {"function" | "stop" | "view" | "choice" | "reveal"} Update What has just changed.
 */

export class Session {
  /** @type {View} */
  view = "steps";
  /** Whether the single pane is held at the moment before the step. */
  isBefore = false;
  options = { namesOnly: false, backEdges: true, dominators: false };
  /** @type {number | undefined} */
  block;
  /** @type {string | undefined} */
  value;
  query = "";
  /** @type {(update: Update) => void} */
  onUpdate = () => {};
  #latestRequest = 0;

  /**
   * @param {Index} index
   * @param {Subject} subject
   */
  constructor(index, subject) {
    this.index = index;
    this.subject = subject;
    this.stop = subject.stop(0);
  }

  /** The frame in the pane that the panels speak of. */
  get shown() {
    const { history, frame } = this.stop;
    if (this.view === "steps") {
      return { history, frame: this.isBefore ? Math.max(0, frame - 1) : frame };
    }
    const [left, right] =
      this.view === "ends" ? [0, history.last] : [Math.max(0, frame - 1), frame];
    const isGone = this.block !== undefined && !history.block(this.block, right);
    return { history, frame: isGone ? left : right };
  }

  get position() {
    return this.subject.stops.indexOf(this.stop);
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
    this.stop = subject.stop(0);
    this.block = this.value = undefined;
    this.isBefore = false;
    prepare?.();
    this.onUpdate("function");
  }

  /** @param {Stop} stop */
  goTo(stop) {
    if (stop === this.stop && this.view !== "ends" && !this.isBefore) return;
    if (stop.history !== this.stop.history) this.#carryBlockTo(stop);
    this.stop = stop;
    this.isBefore = false;
    const wasAtEnds = this.view === "ends";
    if (wasAtEnds) this.view = "steps";
    this.onUpdate(wasAtEnds ? "view" : "stop");
  }

  /** @param {number} position */
  goToPosition(position) {
    const { stops } = this.subject;
    this.goTo(stops[Math.max(0, Math.min(position, stops.length - 1))]);
  }

  /** @param {number} frame Of the history that the current stop is in. */
  goToFrame(frame) {
    const { inside } = this.stop;
    this.goTo(inside === undefined ? this.subject.stop(frame) : this.subject.stop(inside, frame));
  }

  /**
   * Ids mean nothing in another history, but labels do.
   * @param {Stop} stop
   */
  #carryBlockTo({ history, frame }) {
    if (this.block === undefined) return;
    const label = this.stop.history.label(this.block, this.stop.frame);
    this.block = history.labelled(label, frame);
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
    [this.view, this.isBefore] = [view, false];
    this.onUpdate("view");
  }

  /** @param {Option} option */
  toggle(option) {
    this.options[option] = !this.options[option];
    this.onUpdate(option === "namesOnly" ? "view" : "choice");
  }

  /** @param {number | undefined} id */
  chooseBlock(id, { reveal = false } = {}) {
    this.block = id;
    this.onUpdate(reveal ? "reveal" : "choice");
  }

  /** @param {string | undefined} value */
  chooseValue(value) {
    this.value = value;
    this.onUpdate("choice");
  }

  /**
   * A name in the code is a block's or a value's.
   * @param {string} name
   */
  chooseName(name) {
    const { history, frame } = this.shown;
    const id = name.startsWith("%") ? history.labelled(labelOf(name), frame) : undefined;
    if (id !== undefined) this.chooseBlock(id, { reveal: true });
    else this.chooseValue(name === this.value ? undefined : name);
  }

  /** @param {string} query */
  search(query) {
    this.query = query.toLowerCase();
    this.onUpdate("choice");
  }

  letGo() {
    if (this.value !== undefined) this.chooseValue(undefined);
    else this.chooseBlock(undefined);
  }
}
