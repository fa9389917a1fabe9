// Back edges and dominators of the graph on screen.

/** @import { Graph } from "#history" */

/**
 * @typedef {object} Flow
 * @property {Map<number, number[]>} predecessors
 * @property {Set<number>} reachable
 * @property {Set<string>} backEdges As `edgeKey` writes them.
 * @property {Set<number>} loopHeaders
 * @property {Map<number, number>} dominator The immediate one; the entry has none.
 */

/**
 * @param {number} from
 * @param {number} to
 */
export const edgeKey = (from, to) => `${from}>${to}`;

/**
 * @param {Graph} graph
 * @param {number} entry
 * @returns {Flow}
 */
export function analyse(graph, entry) {
  /** @type {Map<number, number[]>} */
  const predecessors = new Map([...graph.keys()].map((id) => [id, []]));
  for (const block of graph.values()) {
    for (const { to } of block.arrows) predecessors.get(to)?.push(block.id);
  }
  const { postorder, backEdges, loopHeaders } = search(graph, entry);
  /** @type {Map<number, number> | undefined} */
  let dominator;
  return {
    predecessors,
    reachable: new Set(postorder),
    backEdges,
    loopHeaders,
    // Most steps are looked at without it.
    get dominator() {
      return (dominator ??= dominators(postorder, predecessors));
    },
  };
}

/**
 * Whether a back edge to the block closes a natural loop, and not only an irreducible cycle.
 * @param {Flow} flow
 * @param {number} header
 */
export function headsLoop({ predecessors, dominator }, header) {
  return (predecessors.get(header) ?? []).some((latch) => {
    /** @type {number | undefined} */
    let block = latch;
    while (block !== undefined && block !== header) block = dominator.get(block);
    return block === header;
  });
}

/**
 * Depth first, in successor order. As in LLVM, a back edge leads to a block that is still open.
 * @param {Graph} graph
 * @param {number} entry
 */
function search(graph, entry) {
  /** @type {number[]} */
  const postorder = [];
  /** @type {Set<string>} */
  const backEdges = new Set();
  /** @type {Set<number>} */
  const loopHeaders = new Set();
  const isOpen = new Map([[entry, true]]);
  const stack = [{ id: entry, slot: 0 }];
  for (let top; (top = stack.at(-1));) {
    const to = graph.get(top.id)?.targets[top.slot++];
    if (to === undefined) {
      isOpen.set(top.id, false);
      postorder.push(top.id);
      stack.pop();
    } else if (isOpen.get(to)) {
      backEdges.add(edgeKey(top.id, to));
      loopHeaders.add(to);
    } else if (!isOpen.has(to)) {
      isOpen.set(to, true);
      stack.push({ id: to, slot: 0 });
    }
  }
  return { postorder, backEdges, loopHeaders };
}

/**
 * The iterative method of Cooper, Harvey and Kennedy, on postorder numbers.
 * @param {number[]} postorder
 * @param {Map<number, number[]>} predecessors
 */
function dominators(postorder, predecessors) {
  const numbers = new Map(postorder.map((id, number) => [id, number]));
  const root = postorder.length - 1;
  const parent = postorder.map((_, number) => (number === root ? root : -1));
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
      const common = (predecessors.get(postorder[number]) ?? [])
        .flatMap((id) => numbers.get(id) ?? [])
        .filter((other) => parent[other] >= 0)
        .reduce(meet);
      changed ||= parent[number] !== common;
      parent[number] = common;
    }
  }
  return new Map(postorder.slice(0, -1).map((id, number) => [id, postorder[parent[number]]]));
}
