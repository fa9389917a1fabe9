// The current view as an SVG file that needs nothing of the page.

import { byId, html, svg } from "#dom";

/** @import { Picture } from "#picture" */

const [MARGIN, CAPTION] = [24, 34];

/**
 * The whole of each pane's picture, side by side, with its marks, overlays and theme.
 * @param {Picture[]} pictures
 */
export function toSvg(pictures) {
  let width = 0;
  const panels = pictures.map((picture) => {
    const { bounds, scene } = picture;
    const transform = `translate(${width + MARGIN - bounds.x} ${MARGIN + CAPTION - bounds.y})`;
    const caption = svg("text", { class: "heading", x: width + MARGIN, y: CAPTION }, scene.caption);
    width += Math.max(bounds.width, scene.caption.length * 9) + 2 * MARGIN;
    const parts = picture.sprites(() => true, 1).map(({ element }) => element);
    return svg("g", {}, caption, svg("g", { transform }, parts));
  });
  const height = Math.max(...pictures.map(({ bounds }) => bounds.height)) + CAPTION + 2 * MARGIN;
  const root = svg(
    "svg",
    { class: "graph", width, height, viewBox: `0 0 ${width} ${height}` },
    svg("style", {}, resolvedStyle()),
    svg("rect", { class: "paper", width, height }),
    panels,
  );
  root.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  return new XMLSerializer().serializeToString(root);
}

/** Few programs other than browsers understand CSS variables. */
function resolvedStyle() {
  const theme = getComputedStyle(document.documentElement);
  const style = byId("graph-style").textContent ?? "";
  return style.replace(/var\((--[\w-]+)\)/g, (_, name) => theme.getPropertyValue(name));
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  html("a", { href, download: `${name.replace(/[^\w-]+/g, "_").slice(0, 120)}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
