// The ways to show the structure of a graph, in one table for the picture and the panels. Their
// names are those of `draw --show`.

import { EXIT } from "#flow";
import { Tree } from "#walks";

/** @import { Flow } from "#flow" */

/**
 * How a block and an edge are called in the picture at hand.
 * @typedef {{ block: (id: number) => string, edge: (from: number, to: number) => string }} Words
 */

/**
 * @typedef {object} Structure
 * @property {string} title
 * @property {string} meaning
 * @property {(flow: Flow) => { tree: Tree, roots: number[] }} [outline] For the panel.
 * @property {(flow: Flow, chosen: number | undefined) => number[][]} [curves] From and to.
 * @property {(flow: Flow, id: number, words: Words) => string[]} [badge] In ever shorter ways.
 * @property {(flow: Flow, id: number) => number[]} [related] For a table in the panel.
 * @property {(flow: Flow, chosen: number) => number[]} [region] What is framed with the chosen block.
 */

const MOST_IN_A_BADGE = 3;

/** @param {string[]} items */
function few(items) {
  const more = items.length - MOST_IN_A_BADGE;
  return [...items.slice(0, MOST_IN_A_BADGE), ...(more > 0 ? [`${more} more`] : [])].join(", ");
}

/** @type {(tree: Tree) => number[][]} */
const branches = ({ parent }) => [...parent].map(([id, above]) => [above, id]);

/** @type {Record<string, Structure>} */
export const STRUCTURES = {
  dominators: {
    title: "Dominator tree",
    meaning:
      "Every path from the entry to a block passes the blocks above it in the tree. A dotted curve comes from the nearest, its immediate dominator.",
    outline: (flow) => ({ tree: flow.dominators, roots: [flow.entry] }),
    curves: (flow) => branches(flow.dominators),
    region: (flow, chosen) => flow.dominators.subtree(chosen),
  },
  "post-dominators": {
    title: "Post-dominator tree",
    meaning:
      "Every path from a block to the end passes the blocks above it in the tree. A dotted curve comes from the nearest. One block of an endless loop counts as an end.",
    outline: (flow) => ({ tree: flow.postDominators, roots: [EXIT] }),
    curves: (flow) => branches(flow.postDominators),
    region: (flow, chosen) => flow.postDominators.subtree(chosen),
  },
  frontiers: {
    title: "Dominance frontiers",
    meaning:
      "A block's frontier, DF, is where its dominance ends: the joins that it leads to but does not strictly dominate. A variable that it assigns may need a phi there.",
    curves: (flow, chosen) =>
      chosen === undefined ? [] : flow.frontier(chosen).map((id) => [chosen, id]),
    badge(flow, id, words) {
      const set = `{${few(flow.frontier(id).map(words.block))}}`;
      return flow.reaches(id) ? [`DF = ${set}`, set] : [];
    },
    related: (flow, id) => flow.frontier(id),
    region: (flow, chosen) => flow.dominators.subtree(chosen),
  },
  "control-dependence": {
    title: "Control dependence",
    meaning:
      "A block depends on an edge of a branch if that edge makes sure that it runs, while the branch itself does not.",
    curves: (flow, chosen) =>
      chosen === undefined ? [] : flow.dependences(chosen).map(({ from }) => [from, chosen]),
    badge(flow, id, words) {
      const edges = flow.dependences(id).map(({ from, to }) => words.edge(from, to));
      return edges.length ? [`depends on ${few(edges)}`, `on ${few(edges)}`] : [];
    },
    related: (flow, id) => flow.dependences(id).map(({ from }) => from),
  },
  loops: {
    title: "Loop nest",
    meaning:
      "A natural loop is entered only at its header, and goes by that name. A cycle with several entries is irreducible, and no loop to LLVM.",
    outline({ loops: { headers, enclosing } }) {
      const roots = [...headers].filter((id) => !enclosing.has(id)).sort((a, b) => a - b);
      return { tree: new Tree(new Map([...enclosing].sort(([a], [b]) => a - b))), roots };
    },
    badge(flow, id, words) {
      const around = flow.loopsAround(id);
      const depth = `depth ${around.length}`;
      return around.length ? [`loop ${words.block(around[0])}, ${depth}`, depth] : [];
    },
    region(flow, chosen) {
      const [header] = flow.loopsAround(chosen);
      return header === undefined ? [] : new Tree(flow.loops.enclosing).subtree(header);
    },
  },
  dfs: {
    title: "Depth-first walk",
    meaning:
      "Blocks are numbered as the walk enters them (pre) and leaves them (post). Its tree edges are thick. A back edge leads to an ancestor, a forward edge to a descendant, and a cross edge to neither.",
    outline: (flow) => ({ tree: new Tree(flow.walk.parent), roots: [flow.entry] }),
    badge: ({ walk: { pre, post } }, id) =>
      pre.has(id)
        ? [`pre ${pre.get(id)}, post ${post.get(id)}`, `${pre.get(id)}/${post.get(id)}`]
        : [],
  },
};
