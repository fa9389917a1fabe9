// Choosing blocks without a pointer: in reading order, or by searching their text.

import { holds } from "#code";
import { byId, inputById, plural } from "#dom";
import { nameOf } from "#subject";

/** @import { Block } from "#history" */
/** @import { Scene } from "#scene" */
/** @import { Session } from "#session" */

/** @typedef {{ id: number, line?: number, side: number }} Match Without a line, it is the block's label. */

/** @type {(block: Block, query: string) => boolean} */
const isInLabel = ({ label }, query) => `%${label}:`.toLowerCase().includes(query);

/**
 * @param {Block} block
 * @param {string} query In lower case.
 */
export function isFound(block, query) {
  return (
    query !== "" && (isInLabel(block, query) || block.lines.some((line) => holds(line, query)))
  );
}

export class Finder {
  #session;
  #input = inputById("find");
  /** Whether Enter is yet to be pressed on this query. */
  #isFresh = false;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#input.addEventListener("input", () => {
      this.#isFresh = true;
      session.search(this.#input.value);
    });
    this.#input.addEventListener("keydown", ({ key, shiftKey }) => {
      if (key === "Enter") this.#goToMatch(shiftKey ? -1 : 1);
    });
  }

  update() {
    const { query, subject } = this.#session;
    if (this.#input.value.toLowerCase() !== query) this.#input.value = query;
    const matches = this.#matches();
    const place = this.#placeAmong(matches) + 1;
    const stops = matches.length ? 0 : this.#namedStops().length;
    const elsewhere = stops > 0 && plural(stops, subject.summary.unit);
    const count = place ? `${place} of ${matches.length}` : `${elsewhere || matches.length} found`;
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
    else this.#moveAmong(this.#inReadingOrder(shown), offset);
  }

  /** To the next block that this step or view marks, in either pane. */
  walkChanges() {
    const ids = this.#session.scenes.flatMap(({ marks }) => [...marks.keys()]);
    const distinct = [...new Set(ids)];
    const next = distinct[(distinct.indexOf(this.#session.block ?? -1) + 1) % distinct.length];
    if (next !== undefined) this.#session.chooseBlock(next, { reveal: true });
  }

  /**
   * @param {number[]} ids
   * @param {number} offset
   */
  #moveAmong(ids, offset) {
    const { block, shown } = this.#session;
    const at = ids.indexOf(shown.history.heir(block, shown.frame) ?? -1);
    this.#session.chooseBlock(beside(ids, at, offset), { reveal: true });
  }

  /**
   * What is not in the graph may be the name of a pass or a rule.
   * @param {number} offset
   */
  #goToMatch(offset) {
    const [session, matches, stops] = [this.#session, this.#matches(), this.#namedStops()];
    const match = beside(matches, this.#placeAmong(matches), offset);
    this.#isFresh = false;
    if (!match) return session.goTo(beside(stops, stops.indexOf(session.stop), offset));
    session.side = match.side;
    session.chooseBlock(match.id, { reveal: true, line: match.line });
  }

  /** @param {Match[]} matches */
  #placeAmong(matches) {
    const { block, line, scenes, shown } = this.#session;
    const isHere = (/** @type {Match} */ it) =>
      it.id === block && it.line === line && scenes[it.side] === shown;
    return this.#isFresh ? -1 : matches.findIndex(isHere);
  }

  /**
   * The block with that very label comes first. What several panes show alike counts once, in the
   * pane of the result.
   * @returns {Match[]}
   */
  #matches() {
    const { query, scenes } = this.#session;
    const sides = query ? [1, 0, 2].filter((side) => side < scenes.length) : [];
    const wanted = query.replace(/^%|:$/g, "");
    /** @type {Map<string, number>} */
    const firstSides = new Map();
    const all = sides.flatMap((side) => {
      const { history, frame } = scenes[side];
      const blocks = this.#inReadingOrder(scenes[side]).flatMap(
        (id) => history.block(id, frame) ?? [],
      );
      return blocks.flatMap((block) => {
        const { id, label, lines } = block;
        const isExact = label.toLowerCase() === wanted;
        const inCode = lines.flatMap((it, line) =>
          holds(it, query) ? { line, text: it.code.searchText } : [],
        );
        const inLabel =
          isExact || isInLabel(block, query) ? [{ line: undefined, text: label }] : [];
        return [...inLabel, ...inCode].flatMap(({ line, text }) => {
          const key = `${id} ${text}`;
          if (!firstSides.has(key)) firstSides.set(key, side);
          return firstSides.get(key) === side
            ? { id, line, side, isBest: isExact && line === undefined }
            : [];
        });
      });
    });
    return all.sort((a, b) => Number(b.isBest) - Number(a.isBest));
  }

  #namedStops() {
    const { query, subject } = this.#session;
    return query
      ? subject.stops.filter((it) => it.frame > 0 && nameOf(it).toLowerCase().includes(query))
      : [];
  }

  /** @param {Scene} scene */
  #inReadingOrder({ history, frame }) {
    const boxes = [...history.geometry(frame, this.#session.options.namesOnly).boxes];
    return boxes.sort(([, a], [, b]) => a.y - b.y || a.x - b.x).map(([id]) => id);
  }
}

/**
 * The next or previous item, round and round. From nowhere (-1) it is the first or the last.
 * @template Item
 * @param {Item[]} items
 * @param {number} at
 * @param {number} offset
 */
function beside(items, at, offset) {
  return items.at(at < 0 && offset < 0 ? -1 : (at + offset) % items.length);
}
