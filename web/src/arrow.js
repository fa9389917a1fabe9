// An edge as an arrow with its label, and what shows the structure of a graph.

import { CELL, LINE } from "#card";
import { svg } from "#dom";

/** @import { Box } from "#camera" */
/** @import { Route } from "#geometry" */

const [CORNER, HEAD_LENGTH, HEAD_SPREAD] = [6, 9, 4.5];
const [PILL_X, PILL_Y] = [7, 2];

/**
 * @param {Route} route
 * @param {string} tone Its CSS classes.
 * @param {string[]} label
 * @param {boolean} isPill Whether the label sits on the line, as a switch's cases do.
 */
export function arrow(route, tone, label, isPill) {
  const [left, top] = isPill ? [PILL_X, PILL_Y] : [1, 0];
  const width = Math.max(0, ...label.map((row) => row.length)) * CELL + 2 * left;
  const pill = { class: "pill", width, height: label.length * LINE + 2 * top, rx: 9 };
  const rows = label.map((text, index) => {
    const place = { x: width / 2, y: top + index * LINE + 11, "text-anchor": "middle" };
    return svg("text", { class: "label", ...place }, text);
  });
  const element = svg(
    "g",
    { class: `arrow ${tone}` },
    svg("path", { class: "line" }),
    svg("path", { class: "head" }),
    label.length > 0 && svg("g", {}, isPill && svg("rect", pill), rows),
  );
  reroute(element, route);
  return element;
}

/**
 * @param {Element} element As `arrow` made it.
 * @param {Route} route
 */
export function reroute(element, { top, xs, ys, label }) {
  const [line, head, text] = element.children;
  const points = xs.flatMap((x, index) => [
    [x, index ? ys[index - 1] : top],
    [x, ys[index]],
  ]);
  // Drawn from the head, so that the dashes of edges that merge fall on each other.
  const [x, y] = points.reverse()[0];
  line.setAttribute("d", rounded(points).replace(/^M\S+ \S+/, `M${x} ${y - HEAD_LENGTH}`));
  head.setAttribute("d", `M${x} ${y}l${-HEAD_SPREAD} ${-HEAD_LENGTH}h${2 * HEAD_SPREAD}z`);
  text?.setAttribute("transform", `translate(${label.x} ${label.y})`);
}

/**
 * Many edges as one bare path, for when heads and corners would be too small to see.
 * @param {Route[]} routes
 * @param {string} tone
 */
export function sketch(routes, tone) {
  const paths = routes.map(
    ({ top, xs, ys }) => `M${xs[0]} ${top}${xs.map((x, at) => `H${x}V${ys[at]}`).join("")}`,
  );
  return svg("g", { class: `arrow ${tone}` }, svg("path", { class: "line", d: paths.join("") }));
}

/** @param {number[][]} points */
function rounded(points) {
  const steps = points.map(([x, y], index) => {
    const ends = [points[index - 1], points[index + 1]];
    if (!ends[0] || !ends[1]) return `${index ? "L" : "M"}${x} ${y}`;
    const radius = Math.min(CORNER, ...ends.map(([u, v]) => Math.hypot(u - x, v - y) / 2));
    const [before, after] = ends.map(
      ([u, v]) => `${x + Math.sign(u - x) * radius} ${y + Math.sign(v - y) * radius}`,
    );
    return `L${before} Q${x} ${y} ${after}`;
  });
  return steps.join(" ");
}

/**
 * A dotted curve that ends in a dot, such as from a block's dominator. Edges are never curved.
 * @param {Box} from
 * @param {Box} to
 */
export function curve(from, to) {
  // From corner to corner, where edges seldom are.
  const [isLeftwards, isUpwards] = [to.x + to.width / 2 < from.x + from.width / 2, to.y < from.y];
  const x1 = from.x + (isLeftwards ? CORNER : from.width - CORNER);
  const x2 = to.x + (to.x + to.width / 2 < x1 ? to.width - CORNER : CORNER);
  const [y1, y2] = isUpwards ? [from.y, to.y + to.height + 4] : [from.y + from.height, to.y - 4];
  const controls = `${x1} ${(y1 + y2) / 2} ${x2} ${(y1 + y2) / 2}`;
  return svg(
    "g",
    {},
    svg("path", { class: "dominance", d: `M${x1} ${y1}C${controls} ${x2} ${y2}` }),
    svg("circle", { class: "dominance-end", cx: x2, cy: y2, r: 4.5 }),
  );
}

/**
 * A note on a block's upper right corner. It keeps clear of the middle, where edges arrive.
 * @param {Box} box
 * @param {string} text
 */
export function badge(box, text) {
  const width = text.length * CELL + 2 * PILL_X;
  const x = Math.max(box.x + box.width / 2 + 2 * CORNER, box.x + box.width - 3 * CORNER);
  return svg(
    "g",
    { class: "badge", transform: `translate(${x} ${box.y - LINE})` },
    svg("rect", { width, height: LINE + PILL_Y, rx: 8 }),
    svg("text", { x: PILL_X, y: 12 }, text),
  );
}
