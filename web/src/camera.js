// Which part of a picture a pane shows: screen = picture × scale + offset.

/**
 * @typedef {{ x: number, y: number, scale: number }} Camera
 * @typedef {{ x: number, y: number, width: number, height: number }} Box
 * @typedef {{ width: number, height: number }} Size
 */

const [MIN_SCALE, MAX_SCALE] = [0.001, 4];
const MARGIN = 28;

/** @type {(a: number, b: number, t: number) => number} */
export const mix = (a, b, t) => a + (b - a) * t;

/** @type {(a: Camera, b: Camera, t: number) => Camera} */
export const between = (a, b, t) => ({
  x: mix(a.x, b.x, t),
  y: mix(a.y, b.y, t),
  scale: mix(a.scale, b.scale, t),
});

/** @type {(camera: Camera, dx: number, dy: number) => Camera} */
export const panned = ({ x, y, scale }, dx, dy) => ({ x: x + dx, y: y + dy, scale });

/**
 * Zooms about the screen point (x, y).
 * @type {(camera: Camera, factor: number, x: number, y: number) => Camera}
 */
export function zoomed(camera, factor, x, y) {
  const scale = Math.max(MIN_SCALE, Math.min(MAX_SCALE, camera.scale * factor));
  const ratio = scale / camera.scale;
  return { x: mix(x, camera.x, ratio), y: mix(y, camera.y, ratio), scale };
}

/** @type {(picture: Size, screen: Size) => number} */
export function fittingScale(picture, screen) {
  const across = (screen.width - MARGIN) / picture.width;
  return Math.max(MIN_SCALE, Math.min(1.1, across, (screen.height - MARGIN) / picture.height));
}

/**
 * Has the point (x, y) of the picture in the middle of the screen.
 * @type {(x: number, y: number, screen: Size, wanted: number) => Camera}
 */
export function centredOn(x, y, screen, wanted) {
  const scale = Math.max(MIN_SCALE, Math.min(MAX_SCALE, wanted));
  return { x: screen.width / 2 - x * scale, y: screen.height / 2 - y * scale, scale };
}

/**
 * Has the top of `box` at the top of the screen, in the middle.
 * @type {(box: Box, screen: Size, scale: number) => Camera}
 */
export function hanging(box, screen, scale) {
  const x = screen.width / 2 - (box.x + box.width / 2) * scale;
  return { x, y: MARGIN / 2 - box.y * scale, scale };
}

/**
 * Moves as little as it can, so that no room is wasted beside a picture with these `bounds`: along
 * an axis where it fits, all of it is in sight.
 * @type {(camera: Camera, bounds: Box, screen: Size) => Camera}
 */
export function confined({ x, y, scale }, bounds, screen) {
  /** @type {(offset: number, start: number, length: number, room: number) => number} */
  const along = (offset, start, length, room) => {
    const ends = [MARGIN / 2 - start * scale, room - MARGIN / 2 - (start + length) * scale];
    return Math.max(Math.min(...ends), Math.min(Math.max(...ends), offset));
  };
  return {
    x: along(x, bounds.x, bounds.width, screen.width),
    y: along(y, bounds.y, bounds.height, screen.height),
    scale,
  };
}

/**
 * Leaves `camera` alone if `box` is in sight, and otherwise centres it along the axes it overflows.
 * @type {(camera: Camera, box: Box, screen: Size) => Camera}
 */
export function revealing(camera, box, screen) {
  /** @type {(offset: number, start: number, length: number, room: number) => number} */
  const along = (offset, start, length, room) => {
    const [from, size] = [start * camera.scale, length * camera.scale];
    if (size > room) {
      const fillsHalf =
        Math.min(offset + from + size, room) - Math.max(offset + from, 0) > room / 2;
      return fillsHalf ? offset : MARGIN / 2 - from;
    }
    const isInSight = offset + from >= 0 && offset + from + size <= room;
    return isInSight ? offset : (room - size) / 2 - from;
  };
  return {
    x: along(camera.x, box.x, box.width, screen.width),
    y: along(camera.y, box.y, box.height, screen.height),
    scale: camera.scale,
  };
}

/**
 * Shows `to` where `camera` shows `from`.
 * @type {(camera: Camera, from: Box, to: Box) => Camera}
 */
export function pinned(camera, from, to) {
  const dx = from.x + from.width / 2 - (to.x + to.width / 2);
  return panned(camera, dx * camera.scale, (from.y - to.y) * camera.scale);
}

/**
 * The part of the picture on screen, with `spare` screens more on each side.
 * @type {(camera: Camera, screen: Size, spare: number) => Box}
 */
export function sight({ x, y, scale }, { width, height }, spare) {
  return {
    x: (-x - spare * width) / scale,
    y: (-y - spare * height) / scale,
    width: ((1 + 2 * spare) * width) / scale,
    height: ((1 + 2 * spare) * height) / scale,
  };
}

/** @type {(a: Box, b: Box) => boolean} */
export const overlap = (a, b) =>
  a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;

/** @type {(a: Box, b: Box) => Box} */
export function union(a, b) {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
}

/** @type {(box: Box) => [x: number, y: number]} */
export const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

/**
 * Zero for a point inside the box.
 * @type {(box: Box, x: number, y: number) => number}
 */
export const distance = (box, x, y) =>
  Math.hypot(
    Math.max(0, box.x - x, x - box.x - box.width),
    Math.max(0, box.y - y, y - box.y - box.height),
  );
