// The animation from one picture to the next: what stays slides, what comes and goes fades.

import { mix, overlap } from "#camera";
import { reroute } from "#arrow";

/** @import { Box } from "#camera" */
/** @import { Route } from "#geometry" */
/** @import { Tween } from "#motion" */
/** @import { Picture, Sprite } from "#picture" */

/** With more than this in sight, moving it all would stutter, and the picture just changes. */
const MAX_MOVING = 700;

/**
 * @param {Picture} old
 * @param {Box} oldSight
 * @param {Picture} fresh
 * @param {Box} freshSight
 * @param {number} scale
 * @returns {{ sprites: Sprite[], tween: Tween }}
 */
export function morph(old, oldSight, fresh, freshSight, scale) {
  const arriving = fresh.sprites((box) => overlap(box, freshSight), scale);
  if (arriving.length > MAX_MOVING) return { sprites: arriving, tween: () => {} };
  const leaving = old.sprites((box) => overlap(box, oldSight), scale);
  const [oldKeys, freshKeys] = [leaving, arriving].map((all) => new Set(all.map(({ key }) => key)));
  const { history, frame } = fresh.scene;

  /** @type {(sprite: Sprite, isArriving: boolean) => Tween} */
  const animate = ({ element, key, block }, isArriving) => {
    const [from, to] = [old.box(block), fresh.box(history.heir(block, frame))];
    const [oldRoute, freshRoute] = [old.route(key), fresh.route(key)];
    const stays = oldKeys.has(key) || from || oldRoute;
    return (t) => {
      if (from && to) element.setAttribute("transform", slide(from, to, t));
      if (oldRoute && freshRoute) reroute(element, bend(oldRoute, freshRoute, t));
      const opacity = isArriving ? (stays ? 1 : t) : 1 - t;
      element.setAttribute("opacity", String(opacity));
    };
  };
  // A block that has changed fades over its new self; an unchanged one needs no double.
  const fading = leaving.filter(({ key, block }) => {
    const isRewritten = block !== undefined && old.block(block) !== fresh.block(block);
    return isRewritten || !freshKeys.has(key);
  });
  const tweens = [
    ...arriving.map((sprite) => animate(sprite, true)),
    ...fading.map((sprite) => animate(sprite, false)),
  ];
  return { sprites: [...arriving, ...fading], tween: (t) => tweens.forEach((tween) => tween(t)) };
}

/** @type {(from: Box, to: Box, t: number) => string} */
const slide = (from, to, t) => `translate(${mix(from.x, to.x, t)} ${mix(from.y, to.y, t)})`;

/**
 * A route between two others. The one with fewer bends gets empty ones, so it stays orthogonal.
 * @type {(a: Route, b: Route, t: number) => Route}
 */
function bend(a, b, t) {
  const length = Math.max(a.xs.length, b.xs.length);
  /** @type {(from: number[], to: number[]) => number[]} */
  const blend = (from, to) =>
    Array.from({ length }, (_, index) =>
      mix(from[Math.min(index, from.length - 1)], to[Math.min(index, to.length - 1)], t),
    );
  const label = { x: mix(a.label.x, b.label.x, t), y: mix(a.label.y, b.label.y, t) };
  return { ...b, top: mix(a.top, b.top, t), xs: blend(a.xs, b.xs), ys: blend(a.ys, b.ys), label };
}
