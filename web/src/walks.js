// Depth-first search and dominator trees, of any graph.

/** @typedef {Map<number, number[]>} Edges */

/**
 * @typedef {object} Walk
 * @property {Map<number, number>} pre Each node's number, from 1, in that order.
 * @property {Map<number, number>} post
 * @property {Map<number, number>} parent
 * @property {(above: number, below: number) => boolean} holds Whether one is in the other's subtree.
 */

/**
 * In the order of the edges.
 * @param {Edges} edges
 * @param {number} root
 * @returns {Walk}
 */
export function search(edges, root) {
  /** @type {Map<number, number>[]} */
  const [pre, post, parent] = [new Map([[root, 1]]), new Map(), new Map()];
  const stack = [{ id: root, slot: 0 }];
  for (let top; (top = stack.at(-1));) {
    const to = edges.get(top.id)?.[top.slot++];
    if (to === undefined) {
      post.set(top.id, post.size + 1);
      stack.pop();
    } else if (!pre.has(to)) {
      pre.set(to, pre.size + 1);
      parent.set(to, top.id);
      stack.push({ id: to, slot: 0 });
    }
  }
  /** @type {Walk["holds"]} */
  const holds = (above, below) =>
    (pre.get(above) ?? NaN) <= (pre.get(below) ?? NaN) &&
    (post.get(above) ?? NaN) >= (post.get(below) ?? NaN);
  return { pre, post, parent, holds };
}

export class Tree {
  /** @type {Edges | undefined} */
  #children;
  /** @type {Walk | undefined} */
  #walk;

  /** @param {Map<number, number>} parent */
  constructor(parent) {
    this.parent = parent;
  }

  get children() {
    if (!this.#children) {
      this.#children = new Map([...this.parent.values()].map((id) => [id, []]));
      for (const [id, parent] of this.parent) this.#children.get(parent)?.push(id);
    }
    return this.#children;
  }

  /**
   * The nearest first.
   * @param {number} id
   */
  ancestors(id) {
    const found = [];
    for (let at; (at = this.parent.get(at ?? id)) !== undefined;) found.push(at);
    return found;
  }

  /** @param {number} id */
  subtree(id) {
    return [...search(this.children, id).pre.keys()];
  }

  /**
   * A node holds itself. The tree must have one root.
   * @param {number} above
   * @param {number} below
   */
  holds(above, below) {
    if (above === below || !this.parent.has(below)) return above === below;
    this.#walk ??= search(this.children, this.ancestors(below).at(-1) ?? below);
    return this.#walk.holds(above, below);
  }
}

/**
 * The iterative method of Cooper, Harvey and Kennedy, on postorder numbers.
 * @param {Walk} walk
 * @param {Edges} predecessors
 */
export function dominatorTree({ post }, predecessors) {
  const order = [...post.keys()];
  const sources = order.map((id) =>
    (predecessors.get(id) ?? []).map((it) => (post.get(it) ?? 0) - 1),
  );
  const root = order.length - 1;
  const parent = order.map((_, number) => (number === root ? root : -1));
  /** @type {(a: number, b: number) => number} */
  const meet = (a, b) => {
    while (a !== b) {
      if (a < b) a = parent[a];
      else b = parent[b];
    }
    return a;
  };
  for (let changed = true; changed;) {
    changed = false;
    for (let number = root - 1; number >= 0; number--) {
      const common = sources[number].filter((it) => it >= 0 && parent[it] >= 0).reduce(meet);
      changed ||= parent[number] !== common;
      parent[number] = common;
    }
  }
  const pairs = order.slice(0, -1).map((id, at) => /** @type {const} */ ([id, order[parent[at]]]));
  return new Tree(new Map(pairs.sort(([a], [b]) => a - b)));
}
