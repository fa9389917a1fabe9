// Where things are in each frame. The layout is done in Rust (src/render/layout/history.rs, which
// describes the format); this only replays its deltas.

import { union } from "#camera";

/** @import { Box } from "#camera" */
/** @import { Arrow } from "#data" */
/** @import { Block, Graph } from "#history" */

/**
 * @typedef {{ id: number, edges: [to: number, segments: number][], x: number[], y: number[] }} Shape
 * @typedef {{ gone: number[], set: Shape[], dx: number[], dy: number[] }} Delta
 */

/**
 * @typedef {object} Route
 * @property {number} from
 * @property {Arrow} arrow
 * @property {number} top Where it leaves the block.
 * @property {number[]} xs Of its vertical segments.
 * @property {number[]} ys Where each of them ends.
 * @property {{ x: number, y: number }} label
 * @property {Box} bounds
 */

/** @typedef {{ boxes: Map<number, Box>, routes: Route[], bounds: Box }} Geometry */

/** A copy of the shapes is kept every so many frames, so that going back replays few deltas. */
const CHECKPOINT_SPACING = 32;

/**
 * What is kept of one timeline: its checkpoints, and the shapes after the deltas applied so far.
 * @type {WeakMap<Delta[], { checkpoints: Shape[][], shapes: Shape[], applied: number }>}
 */
const replays = new WeakMap();

/**
 * @param {Delta[]} deltas
 * @param {number} frame
 */
function shapesAt(deltas, frame) {
  const replay = replays.get(deltas) ?? { checkpoints: [[]], shapes: [], applied: 0 };
  replays.set(deltas, replay);
  const { checkpoints } = replay;
  const nearest = Math.min(checkpoints.length - 1, Math.floor((frame + 1) / CHECKPOINT_SPACING));
  if (replay.applied > frame + 1 || replay.applied < nearest * CHECKPOINT_SPACING) {
    replay.shapes = checkpoints[nearest].map(copy);
    replay.applied = nearest * CHECKPOINT_SPACING;
  }
  while (replay.applied <= frame) {
    replay.shapes = apply(replay.shapes, deltas[replay.applied++]);
    if (replay.applied === checkpoints.length * CHECKPOINT_SPACING) {
      checkpoints.push(replay.shapes.map(copy));
    }
  }
  return replay.shapes;
}

/**
 * Frames may share a layout, which then has more than the `graph` of any one.
 * @param {Delta[]} deltas
 * @param {number} frame
 * @param {Graph} graph
 * @returns {Geometry}
 */
export function geometryAt(deltas, frame, graph) {
  const shapes = shapesAt(deltas, frame).filter(({ id }) => graph.has(id));
  const boxes = new Map(shapes.map((shape) => [shape.id, boxOf(shape)]));
  const routes = shapes.flatMap((shape) => routesOf(shape, graph.get(shape.id)));
  const everything = [...boxes.values(), ...routes.map(({ bounds }) => bounds)];
  return {
    boxes,
    routes,
    bounds: everything.reduce(union, everything[0] ?? { x: 0, y: 0, width: 1, height: 1 }),
  };
}

/** @type {(shape: Shape) => Shape} */
const copy = (shape) => ({ ...shape, x: shape.x.slice(), y: shape.y.slice() });

/**
 * @param {Shape[]} shapes
 * @param {Delta} delta
 */
function apply(shapes, { gone, set, dx, dy }) {
  const dropped = new Set([...gone, ...set.map(({ id }) => id)]);
  const kept = shapes.filter(({ id }) => !dropped.has(id));
  shift(kept, "x", dx);
  shift(kept, "y", dy);
  return kept.concat(set.map(copy)).sort((a, b) => a.id - b.id);
}

/**
 * @param {Shape[]} shapes
 * @param {"x" | "y"} axis
 * @param {number[]} runs
 */
function shift(shapes, axis, runs) {
  let [next, left, amount] = [0, 0, 0];
  for (const { [axis]: values } of shapes) {
    for (let index = 0; index < values.length; index++, left--) {
      if (left === 0) {
        if (next === runs.length) return;
        left = runs[next++];
        amount = runs[next++];
      }
      values[index] += amount;
    }
  }
}

/** @type {(shape: Shape) => Box} */
const boxOf = ({ x, y }) => ({ x: x[0], y: y[0], width: x[1] - x[0], height: y[1] - y[0] });

/**
 * @param {Shape} shape
 * @param {Block | undefined} block
 * @returns {Route[]}
 */
function routesOf({ id, edges, x, y }, block) {
  const arrows = block?.arrows ?? [];
  let end = 2;
  return edges.flatMap(([to, count], link) => {
    const start = end;
    end += count + 1;
    const arrow = arrows[link]?.to === to ? arrows[link] : arrows.find((it) => it.to === to);
    if (!arrow) return [];
    const [xs, ys] = [x.slice(start + 1, end), y.slice(start + 1, end)];
    const [left, top] = [Math.min(x[start], ...xs), Math.min(y[1], ...ys)];
    const [width, height] = [Math.max(...xs) - left, Math.max(y[1], ...ys) - top];
    const label = { x: x[start], y: y[start] };
    return {
      from: id,
      arrow,
      top: y[1],
      xs,
      ys,
      label,
      bounds: { x: left, y: top, width, height },
    };
  });
}

/**
 * A long route may surround a whole screen and never cross it.
 * @type {(route: Route) => Box[]}
 */
export function segments({ top, xs, ys }) {
  /** @type {(x: number, y: number) => Box} */
  const point = (x, y) => ({ x, y, width: 0, height: 0 });
  return xs.flatMap((x, at) => {
    const corner = point(x, at ? ys[at - 1] : top);
    return [union(point(xs[at - 1] ?? x, corner.y), corner), union(corner, point(x, ys[at]))];
  });
}
