// Where a pane's camera belongs: on the whole graph if that can be read, or else on what matters.

import {
  centredOn,
  confined,
  distance,
  fittingScale,
  hanging,
  middle,
  overlap,
  revealing,
  sight,
  union,
} from "#camera";

/** @import { Box, Camera } from "#camera" */
/** @import { Pane } from "#pane" */

/**
 * A camera that holds on any screen, and after an edit: its middle, from the top of a block.
 * @typedef {{ block: number, dx: number, dy: number, scale: number }} Spot
 */

/** At this scale code is 10 pixels high. */
export const READING_SCALE = 0.87;
/** Code may get this much smaller, if the whole graph or the whole of a block is then in sight. */
const SMALLEST_SCALE = { code: 0.78, names: 0.6 };

/** Pixels beside a block that fills a pane. */
const RIM = 4;
const MOST_IN_FOCUS = 200;

/** @param {Pane} pane */
const smallest = ({ picture }) => SMALLEST_SCALE[picture.isNamesOnly ? "names" : "code"];

/** @param {Pane[]} panes */
export const scaleToFit = (panes) =>
  Math.min(...panes.map(({ picture, screen }) => fittingScale(picture.bounds, screen)));

/** @param {Pane[]} panes */
export const canBeReadWhole = (panes) => scaleToFit(panes) >= smallest(panes[0]);

/**
 * Fresh cameras, all of one scale.
 * @param {Pane[]} panes
 * @param {number | undefined} block What to show of a large graph, instead of what has changed.
 * @returns {Camera[]}
 */
export function opening(panes, block) {
  if (canBeReadWhole(panes)) {
    const scale = scaleToFit(panes);
    return panes.map(({ picture, screen }) => hanging(picture.bounds, screen, scale));
  }
  const across = panes.flatMap((pane) => {
    const [first, ...others] = wanted(pane, block, READING_SCALE).map(
      ({ width }) => (pane.screen.width - 2 * RIM) / width,
    );
    return [first, ...others.filter((scale) => scale >= smallest(pane))];
  });
  const scale = Math.max(smallest(panes[0]), Math.min(READING_SCALE, ...across));
  return panes.map((pane) => {
    const { picture, screen } = pane;
    const box = joined(wanted(pane, block, scale), pane, scale);
    const { x, y } = centredOn(...middle(box), screen, scale);
    const corner = { x: RIM - box.x * scale, y: hanging(box, screen, scale).y };
    return confined(
      { x: Math.max(x, corner.x), y: Math.max(y, corner.y), scale },
      picture.bounds,
      screen,
    );
  });
}

/**
 * The nearest camera that has `block` in sight, or else as much of the step as fits.
 * @param {Pane} pane
 * @param {number | undefined} block
 * @param {Camera} camera
 */
export function following(pane, block, camera = pane.camera) {
  const { picture, screen } = pane;
  const next = revealing(
    camera,
    joined(wanted(pane, block, camera.scale), pane, camera.scale),
    screen,
  );
  const isStill = next.x === camera.x && next.y === camera.y;
  const fits = fittingScale(picture.bounds, screen) >= camera.scale;
  // A block that the reader has chosen holds still, even if others then leave the screen.
  const isHeld = picture.find(block) !== undefined || !fits;
  return isStill && isHeld ? next : confined(next, picture.bounds, screen);
}

/**
 * The most important first. Of a block that is too tall, it is the lines that matter.
 * @param {Pane} pane
 * @param {number | undefined} block
 * @param {number} scale
 * @returns {Box[]}
 */
function wanted({ picture, screen }, block, scale) {
  const { history, frame, focus } = picture.scene;
  // The heir of a block that is bypassed may be far from where that was.
  const there = focus.filter((id) => picture.box(id)).slice(0, MOST_IN_FOCUS);
  const lists = [[block], there, focus.slice(0, 1), [history.entry(frame)]];
  const ids = lists
    .map((list) => list.flatMap((id) => picture.find(id) ?? []))
    .find((it) => it.length);
  return ids?.map((id) => picture.gist(id, screen.height / scale)) ?? [picture.bounds];
}

/**
 * Around the first box, and the others that fit on the screen with it.
 * @type {(boxes: Box[], pane: Pane, scale: number) => Box}
 */
function joined(boxes, { screen }, scale) {
  return boxes.reduce((kept, box) => {
    const both = union(kept, box);
    return fittingScale(both, screen) >= Math.min(1, scale) ? both : kept;
  });
}

/**
 * The block that the reader is looking at: the first of `likely` in sight, or the most central.
 * @param {Pane} pane
 * @param {(number | undefined)[]} likely
 */
export function gaze({ picture, camera, screen }, likely) {
  const area = sight(camera, screen, 0);
  const ids = likely.flatMap((id) => picture.find(id) ?? []);
  const centre = middle(area);
  /** @type {(a: [number, Box], b: [number, Box]) => [number, Box]} */
  const nearer = (a, b) => (distance(b[1], ...centre) < distance(a[1], ...centre) ? b : a);
  const inSight = ids.find((id) => overlap(picture.box(id) ?? area, area));
  return inSight ?? [...picture.boxes].reduce(nearer)[0];
}

/**
 * @param {Pane} pane
 * @returns {Spot}
 */
export function spotOf(pane) {
  const block = gaze(pane, []);
  const box = pane.picture.box(block) ?? pane.picture.bounds;
  const [x, y] = middle(sight(pane.camera, pane.screen, 0));
  return { block, dx: x - middle(box)[0], dy: y - box.y, scale: pane.camera.scale };
}

/**
 * @param {Pane} pane
 * @param {Spot} spot
 */
export function cameraAt(pane, { block, dx, dy, scale }) {
  const { picture, screen } = pane;
  const box = picture.box(picture.find(block));
  if (box) return centredOn(middle(box)[0] + dx, box.y + dy, screen, scale);
  return following(pane, undefined, centredOn(...middle(picture.bounds), screen, scale));
}
