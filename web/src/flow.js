// What a course draws on a graph. A timeline may have thousands of frames, so only the one on show
// is analysed, and only as far as is asked. A test holds the answers to those of `info --json`.

import { Tree, dominatorTree, search } from "#walks";

/** @import { Graph } from "#history" */
/** @import { Edges, Walk } from "#walks" */

/**
 * @typedef {object} Nest Each loop or cycle goes by its header.
 * @property {Set<number>} headers
 * @property {Map<number, number>} enclosing The innermost around a block, other than its own.
 * @property {Set<number>} irreducible The entries of those that have several.
 */

/** The end of the function, which follows every exit. */
export const EXIT = -1;

/** @type {(from: number, to: number) => string} */
export const edgeKey = (from, to) => `${from}>${to}`;

export class Flow {
  /** @type {Edges} */
  successors = new Map();
  /** @type {Edges} */
  predecessors = new Map();
  /** @type {{ dominators?: Tree, postDominators?: Tree, loops?: Nest, irreducible?: Set<number> }} */
  #known = {};

  /**
   * @param {Graph} graph
   * @param {number} entry
   */
  constructor(graph, entry) {
    this.entry = entry;
    for (const id of graph.keys()) this.predecessors.set(id, []);
    for (const { id, targets, arrows } of graph.values()) {
      this.successors.set(id, targets);
      for (const { to } of arrows) this.predecessors.get(to)?.push(id);
    }
    this.walk = search(this.successors, entry);
  }

  /** @param {number} id */
  reaches(id) {
    return this.walk.pre.has(id);
  }

  /**
   * The kind of an edge in the depth-first walk. As in LLVM, a back edge leads to an ancestor.
   * @param {number} from
   * @param {number} to
   */
  kindOf(from, to) {
    const { parent, holds } = this.walk;
    if (!this.reaches(from)) return undefined;
    if (holds(to, from)) return "back";
    return parent.get(to) === from ? "tree" : holds(from, to) ? "forward" : "cross";
  }

  get dominators() {
    return (this.#known.dominators ??= dominatorTree(this.walk, this.predecessors));
  }

  /** Its root is `EXIT`. */
  get postDominators() {
    if (!this.#known.postDominators) {
      const exits = this.#exits();
      const forwards = new Map(this.successors);
      for (const exit of exits) forwards.set(exit, [...(forwards.get(exit) ?? []), EXIT]);
      const walk = search(new Map(this.predecessors).set(EXIT, exits), EXIT);
      this.#known.postDominators = dominatorTree(walk, forwards);
    }
    return this.#known.postDominators;
  }

  /** The natural loops: those whose header dominates a latch. */
  get loops() {
    return (this.#known.loops ??= nest(this.walk, this.predecessors, (latch, header) =>
      this.dominators.holds(header, latch),
    ));
  }

  /**
   * Whether the block is an entry of a cycle that has several.
   * @param {number} id
   */
  isIrreducible(id) {
    if (!this.#known.irreducible) {
      // LLVM's search for cycles takes the last successor first.
      const backwards = new Map([...this.successors].map(([id, all]) => [id, all.toReversed()]));
      this.#known.irreducible = nest(
        search(backwards, this.entry),
        this.predecessors,
        () => true,
      ).irreducible;
    }
    return this.#known.irreducible.has(id);
  }

  /**
   * The headers of the loops around a block, the innermost first.
   * @param {number} id
   */
  loopsAround(id) {
    const { headers, enclosing } = this.loops;
    return [...(headers.has(id) ? [id] : []), ...new Tree(enclosing).ancestors(id)];
  }

  /**
   * Where the block's dominance ends.
   * @param {number} id
   */
  frontier(id) {
    if (!this.reaches(id)) return [];
    const edges = leaving(this.dominators, id, this.successors);
    return [...new Set(edges.map(([, to]) => to))].sort((a, b) => a - b);
  }

  /**
   * The edges that decide whether the block runs.
   * @param {number} id
   */
  dependences(id) {
    const edges = leaving(this.postDominators, id, this.predecessors);
    return edges.map(([to, from]) => ({ from, to })).sort((a, b) => a.from - b.from);
  }

  /** The blocks without successors, and of each endless loop the one that LLVM takes for its end. */
  #exits() {
    const ids = [...this.successors.keys()].sort((a, b) => a - b);
    const exits = ids.filter((id) => !this.successors.get(id)?.length);
    const ending = new Set(exits);
    const spread = () => {
      for (const id of ending) this.predecessors.get(id)?.forEach((source) => ending.add(source));
    };
    spread();
    if (ending.size === ids.length) return exits;
    const latestFirst = new Map(
      ids.map((id) => [id, (this.successors.get(id) ?? []).toSorted((a, b) => b - a)]),
    );
    /** @param {number} start */
    const reached = (start) => [...search(latestFirst, start).pre.keys()];
    /** @type {number[]} */
    const endless = [];
    for (const start of ids) {
      if (ending.has(start)) continue;
      const furthest = reached(start).at(-1) ?? start;
      endless.push(furthest);
      ending.add(furthest);
      spread();
    }
    const leadsOn = (/** @type {number} */ id) =>
      reached(id).some((other) => other !== id && endless.includes(other));
    return [...exits, ...endless.filter((id) => !leadsOn(id))];
  }
}

/**
 * The edges from the subtree of `id` to a block that is not strictly below it.
 * @param {Tree} tree
 * @param {number} id
 * @param {Edges} edges
 */
function leaving(tree, id, edges) {
  return tree.subtree(id).flatMap((from) => {
    const outside = (edges.get(from) ?? []).filter((to) => to === id || !tree.holds(id, to));
    return outside.map((to) => [from, to]);
  });
}

/**
 * Havlak's method: from the inside out, go backwards from the latches, and collapse what is found
 * into the header.
 * @param {Walk} walk
 * @param {Edges} predecessors
 * @param {(latch: number, header: number) => boolean} closes Whether a back edge counts.
 * @returns {Nest}
 */
function nest({ pre, post, holds }, predecessors, closes) {
  /** @type {Nest} */
  const { headers, enclosing, irreducible } = {
    headers: new Set(),
    enclosing: new Map(),
    irreducible: new Set(),
  };
  /** @type {Map<number, number[][]>} The edges into each cycle that is found. */
  const waysIn = new Map();
  /** @type {Map<number, number>} A short cut to an outer header. */
  const outer = new Map();
  /** @param {number} id */
  const edgesInto = (id) =>
    (predecessors.get(id) ?? []).filter((from) => pre.has(from)).map((from) => [from, id]);
  for (const header of post.keys()) {
    const own = edgesInto(header);
    const pending = own.filter(([from]) => holds(header, from) && closes(from, header));
    if (!pending.length) continue;
    const entering = own.filter((edge) => !pending.includes(edge));
    headers.add(header);
    for (let edge; (edge = pending.pop());) {
      let [member] = edge;
      if (!holds(header, member)) {
        irreducible.add(header).add(edge[1]);
        entering.push(edge);
        continue;
      }
      for (let next; (next = outer.get(member)) !== undefined; member = next)
        outer.set(member, header);
      if (member === header) continue;
      outer.set(member, header);
      enclosing.set(member, header);
      for (const next of waysIn.get(member) ?? edgesInto(member)) pending.push(next);
    }
    waysIn.set(header, entering);
  }
  return { headers, enclosing, irreducible };
}
