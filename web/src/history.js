// A timeline, unfolded so that any block can be looked up at any frame.

import { diff, differOnlyInLabels, linesOf, namesOf } from "#code";
import { Flow } from "#flow";
import { geometryAt } from "#geometry";

/** @import { DiffRow, Line } from "#code" */
/** @import { Descent, Edit, TimelineData } from "#data" */
/** @import { Geometry } from "#geometry" */

/**
 * @typedef {Omit<Edit, "head" | "tail" | "lines"> & { lines: Line[] }} Block
 * @typedef {Map<number, Block>} Graph
 * @typedef {{ frame: number, block: Block | undefined }} Version
 * @typedef {{ id: number, before?: Block, after?: Block, rows: DiffRow[], isRewiring: boolean }} Change
 * @typedef {{ blocks: number, edges: number, instructions: number }} Counts
 */

/** How a block went, for the two ways in which it has an heir. */
const VERBS = new Map([
  ["merged", "merged into"],
  ["bypassed", "bypassed for"],
]);

export class History {
  /** @type {Map<number, Version[]>} */
  #versions = new Map();
  /** @type {Map<number, { into: number, frame: number, verb: string }>} */
  #merges = new Map();
  /** @type {(Descent & { frame: number })[]} */
  #lineage = [];
  /** @type {Map<number, { graph: Graph, flow: Flow }>} */
  #recentStates = new Map();
  /** @type {Map<string, Geometry>} */
  #recentGeometry = new Map();
  /** @type {Counts[]} */
  counts = [];

  /** @param {TimelineData} data */
  constructor(data) {
    this.names = namesOf(data);
    const lines = linesOf(data, this.names);
    this.data = data;
    this.last = data.frames.length - 1;
    const end = this.cause(this.last);
    /** How many steps or passes it has, those of a leap included. */
    this.length = end.kind === "leap" ? this.last - 1 + end.steps : this.last;
    data.frames.forEach(({ lineage, edits, removed }, frame) => {
      this.counts.push({ ...(this.counts.at(-1) ?? { blocks: 0, edges: 0, instructions: 0 }) });
      for (const { head, tail, ...edit } of edits) {
        const old = this.versions(edit.id).at(-1)?.block?.lines ?? [];
        const fresh = edit.lines.map((index) => lines[index]);
        const all = old.slice(0, head).concat(fresh, old.slice(old.length - tail));
        this.#record(edit.id, frame, { ...edit, lines: all });
      }
      for (const id of removed) this.#record(id, frame, undefined);
      for (const descent of lineage) {
        const verb = VERBS.get(descent.way);
        if (verb) this.#merges.set(descent.from, { into: descent.to, frame, verb });
        this.#lineage.push({ ...descent, frame });
      }
    });
  }

  /**
   * @param {number} id
   * @param {number} frame
   * @param {Block | undefined} block
   */
  #record(id, frame, block) {
    const versions = this.versions(id);
    const old = versions.at(-1)?.block;
    const counts = this.counts[frame];
    counts.blocks += (block ? 1 : 0) - (old ? 1 : 0);
    counts.edges += (block?.targets.length ?? 0) - (old?.targets.length ?? 0);
    counts.instructions += (block?.lines.length ?? 0) - (old?.lines.length ?? 0);
    versions.push({ frame, block });
    this.#versions.set(id, versions);
  }

  /** @param {number} frame */
  cause(frame) {
    return this.data.frames[frame].cause;
  }

  /** @param {number} id */
  versions(id) {
    return this.#versions.get(id) ?? [];
  }

  /**
   * @param {number} id
   * @param {number} frame
   */
  block(id, frame) {
    return this.versions(id).findLast((version) => version.frame <= frame)?.block;
  }

  /**
   * The block's label at `frame`, or the nearest that it ever had.
   * @param {number} id
   * @param {number} frame
   */
  label(id, frame) {
    const named = this.versions(id).filter((version) => version.block);
    return (named.findLast((version) => version.frame <= frame) ?? named[0])?.block?.label ?? "?";
  }

  /**
   * @param {string} label
   * @param {number} frame
   */
  labelled(label, frame) {
    // Machine code says `bb.3` for the block `bb.3.loop`.
    const isNamed = (/** @type {Block} */ block) =>
      block.label === label || /^bb\.\d+(?=\.)/.exec(block.label)?.[0] === label;
    return [...this.at(frame).graph.values()].find(isNamed)?.id;
  }

  /**
   * The block that has or had this label nearest to `frame`.
   * @param {string} label
   * @param {number} frame
   */
  everLabelled(label, frame) {
    const bearers = [...this.#versions].flatMap(([id, versions]) =>
      versions.flatMap((it) => (it.block?.label === label ? { id, since: it.frame } : [])),
    );
    const distance = (/** @type {{ since: number }} */ { since }) => Math.abs(since - frame);
    return this.labelled(label, frame) ?? bearers.sort((a, b) => distance(a) - distance(b))[0]?.id;
  }

  /**
   * The frames in which a version of some block has a line that passes `test`.
   * @param {(line: Line) => boolean} test
   */
  framesWith(test) {
    const versions = [...this.#versions.values()].flat();
    return versions.filter(({ block }) => block?.lines.some(test)).map(({ frame }) => frame);
  }

  /** @param {number} frame */
  at(frame) {
    return remember(this.#recentStates, frame, () => {
      /** @type {Graph} */
      const graph = new Map();
      for (const id of this.#versions.keys()) {
        const block = this.block(id, frame);
        if (block) graph.set(id, block);
      }
      return { graph, flow: new Flow(graph, this.entry(frame)) };
    });
  }

  /** @param {number} frame */
  entry(frame) {
    return this.data.frames[frame].entry;
  }

  /**
   * @param {number} frame
   * @param {boolean} namesOnly
   */
  geometry(frame, namesOnly) {
    const deltas = namesOnly ? this.data.namesLayout : this.data.codeLayout;
    return remember(this.#recentGeometry, `${frame} ${namesOnly}`, () =>
      geometryAt(deltas, frame, this.at(frame).graph),
    );
  }

  /**
   * Which block took the place of this one, when and how.
   * @param {number} id
   */
  merge(id) {
    return this.#merges.get(id);
  }

  /**
   * All that the block has passed on, or taken in.
   * @param {number} id
   */
  lineage(id) {
    return this.#lineage.filter(({ from, to }) => from === id || to === id);
  }

  /**
   * The block itself if it exists at `frame`, or else the one that it has been merged into.
   * @param {number | undefined} id
   * @param {number} frame
   */
  heir(id, frame) {
    for (let since = 0; id !== undefined && !this.block(id, frame);) {
      const merge = this.#merges.get(id);
      if (!merge || merge.frame > frame || merge.frame < since) return undefined;
      [id, since] = [merge.into, merge.frame];
    }
    return id;
  }

  /**
   * The blocks that differ between two frames.
   * @param {number} from
   * @param {number} to
   * @returns {Change[]}
   */
  changes(from, to) {
    const frames = this.data.frames.slice(from + 1, to + 1);
    const ids = frames.flatMap(({ edits, removed }) => [...edits.map(({ id }) => id), ...removed]);
    return [...new Set(ids)].flatMap((id) => this.change(id, from, to) ?? []);
  }

  /**
   * @param {number} id
   * @param {number} from
   * @param {number} to
   * @returns {Change | undefined}
   */
  change(id, from, to) {
    const [before, after] = [this.block(id, from), this.block(id, to)];
    const rows = diff(before?.lines ?? [], after?.lines ?? []);
    const hasSameEdges = before?.targets.join() === after?.targets.join();
    const isSame = hasSameEdges && rows.every((row) => row.mark === " ");
    if (isSame && before?.label === after?.label) return undefined;
    const isRewiring = Boolean(before && after && differOnlyInLabels(before.lines, after.lines));
    return { id, before, after, rows, isRewiring };
  }
}

/**
 * Keeps the last few results.
 * @template Key, Result
 * @param {Map<Key, Result>} recent
 * @param {Key} key
 * @param {() => Result} compute
 */
function remember(recent, key, compute) {
  const result = recent.get(key) ?? compute();
  recent.delete(key);
  recent.set(key, result);
  if (recent.size > 4) recent.delete([...recent.keys()][0]);
  return result;
}
