// The function on show, and the stops along its timeline.

import { History } from "#history";

/** @import { FunctionData, Remark, Summary } from "#data" */

/**
 * One place on the timeline. Our steps inside a pass have a history of their own.
 * @typedef {object} Stop
 * @property {History} history
 * @property {number} frame
 * @property {number} [inside] The frame of the pass around it.
 */

export class Subject {
  /** @type {Map<number, Stop[]>} */
  #opened = new Map();
  /** @type {Stop[]} */
  #outer;
  /** @type {Stop[]} */
  stops;

  /**
   * @param {Summary} summary
   * @param {FunctionData} data
   */
  constructor(summary, data) {
    this.summary = summary;
    this.data = data;
    this.history = new History(data.timeline);
    this.optHistory = data.verdict && new History(data.verdict.timeline);
    this.#outer = data.timeline.frames.map((_, frame) => ({ history: this.history, frame }));
    this.stops = this.#outer;
  }

  /** Whether it is in only one of two modules that are compared. */
  get isOneSided() {
    return ["removed", "new"].includes(this.summary.note?.brief ?? "");
  }

  get isRenaming() {
    return this.summary.note?.brief === "only names differ";
  }

  /**
   * The id that a block at one stop has at another. The steps in a pass have ids of their own.
   * @param {number} id
   * @param {Stop} from
   * @param {Stop} to
   */
  carry(id, from, to) {
    /** @param {Stop} stop */
    const pairs = ({ inside }) => {
      const cause = inside === undefined ? undefined : this.history.cause(inside);
      return cause?.kind === "pass" ? cause.blockIds : undefined;
    };
    const [outwards, inwards] = [pairs(from), pairs(to)];
    const outer = outwards ? outwards.find(([inner]) => inner === id)?.[1] : id;
    if (!inwards) return outer;
    const there = this.history.heir(outer, (to.inside ?? 0) - 1) ?? outer;
    return inwards.find((pair) => pair[1] === there)?.[0];
  }

  /** @param {number} frame */
  isOpen(frame) {
    return this.#opened.has(frame);
  }

  /**
   * Puts our own steps in a pass on the timeline, or takes them off it.
   * @param {number} frame
   */
  toggle(frame) {
    const cause = this.history.cause(frame);
    if (cause.kind !== "pass" || !cause.steps) return;
    if (!this.#opened.delete(frame)) {
      const history = new History(cause.steps);
      const stops = history.counts.map((_, step) => ({ history, frame: step, inside: frame }));
      this.#opened.set(frame, stops);
    }
    this.stops = this.#outer.flatMap((stop) => [stop, ...(this.#opened.get(stop.frame) ?? [])]);
  }

  /**
   * The stop at `frame`, or at step `inner` inside it; the nearest if there is no such frame.
   * @param {number} frame
   * @param {number} [inner]
   */
  stop(frame, inner) {
    const outer = this.#outer[Math.min(frame, this.history.last)];
    if (inner === undefined) return outer;
    if (!this.isOpen(outer.frame)) this.toggle(outer.frame);
    return this.#opened.get(outer.frame)?.[inner] ?? outer;
  }

  /**
   * @param {Stop} stop
   * @returns {Remark[]}
   */
  remarks({ history, frame }) {
    const cause = history.cause(frame);
    const isEnd = history === this.history && frame === history.last;
    return [...(cause.kind === "pass" ? cause.remarks : []), ...(isEnd ? this.data.remarks : [])];
  }
}

/**
 * The name of a frame: its rule, its pass or its title.
 * @param {Stop} stop
 */
export function nameOf({ history, frame }) {
  const cause = history.cause(frame);
  if (cause.kind === "leap") return `${cause.steps} steps at once`;
  return cause.kind === "step" ? cause.rule : cause.kind === "pass" ? cause.name : cause.title;
}

/**
 * "step 3", "pass 12", or a snapshot's title.
 * @param {Stop} stop
 */
export function placeOf({ history, frame }) {
  const cause = history.cause(frame);
  if (cause.kind === "leap") return `steps ${frame} to ${frame + cause.steps - 1}`;
  return cause.kind === "snapshot" ? cause.title : `${cause.kind} ${frame}`;
}

/** @type {(stop: Stop) => boolean} */
export const changesGraph = ({ history, frame }) =>
  frame > 0 && history.data.frames[frame].changesGraph;
