// Choosing blocks without a pointer: in reading order, or by searching their text.

import { byId, inputById } from "#dom";

/** @import { Block } from "#history" */
/** @import { Session } from "#session" */

/**
 * @param {Block} block
 * @param {string} query In lower case.
 */
export function isFound({ label, lines }, query) {
  const holds = (/** @type {string} */ text) => text.toLowerCase().includes(query);
  return query !== "" && (holds(`%${label}:`) || lines.some(({ code }) => holds(code)));
}

export class Finder {
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const input = inputById("find");
    input.addEventListener("input", () => session.search(input.value));
    input.addEventListener("keydown", ({ key, shiftKey }) => {
      if (key === "Enter") this.#moveAmong(this.#found(), shiftKey ? -1 : 1);
    });
  }

  update() {
    const { query, block } = this.#session;
    const found = query ? this.#found() : [];
    const place = block === undefined ? 0 : found.indexOf(block) + 1;
    const count = place ? `${place} of ${found.length}` : `${found.length} found`;
    byId("found").textContent = query ? count : "";
  }

  /** @param {number} offset */
  walk(offset) {
    const { block, stop, shown } = this.#session;
    const cause = stop.history.cause(stop.frame);
    // The walk starts where the reader is looking: at what the step is about.
    const site = shown.history.heir(
      cause.kind === "step" ? cause.matched[0] : undefined,
      shown.frame,
    );
    if (block === undefined && site !== undefined)
      this.#session.chooseBlock(site, { reveal: true });
    else this.#moveAmong(this.#inReadingOrder(), offset);
  }

  /**
   * @param {number[]} ids
   * @param {number} offset
   */
  #moveAmong(ids, offset) {
    if (!ids.length) return;
    const { block, shown } = this.#session;
    const at = ids.indexOf(shown.history.heir(block, shown.frame) ?? -1);
    const next = at < 0 && offset < 0 ? -1 : (at + offset) % ids.length;
    this.#session.chooseBlock(ids.at(next), { reveal: true });
  }

  /** Blocks with that very label come first. */
  #found() {
    const { query, shown } = this.#session;
    const blocks = this.#inReadingOrder().flatMap(
      (id) => shown.history.block(id, shown.frame) ?? [],
    );
    /** @param {Block} block */
    const rank = ({ label }) => (label.toLowerCase() === query.replace(/^%/, "") ? 0 : 1);
    const found = blocks.filter((block) => isFound(block, query));
    return found.sort((a, b) => rank(a) - rank(b)).map(({ id }) => id);
  }

  #inReadingOrder() {
    const { shown, options } = this.#session;
    const boxes = [...shown.history.geometry(shown.frame, options.namesOnly).boxes];
    return boxes.sort(([, a], [, b]) => a.y - b.y || a.x - b.x).map(([id]) => id);
  }
}
