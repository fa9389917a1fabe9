// A block as a card. Its size comes from src/render/page/cards.rs, which has the same measures.

import { holds, locationOf } from "#code";
import { svg } from "#dom";

/** @import { Box, Size } from "#camera" */
/** @import { Piece } from "#code" */
/** @import { Name } from "#data" */
/** @import { Block } from "#history" */

/**
 * @typedef {object} Look
 * @property {string} tone Its CSS class.
 * @property {string[]} tags The tone in words, in ever shorter ways. The first that fits is shown.
 * @property {string[]} marks "+", "-" or " " for each line.
 * @property {"chosen" | "found" | "dominated" | undefined} halo
 * @property {Name | undefined} value To light up.
 * @property {string} query
 * @property {number | undefined} current The line to which the search has led.
 * @property {"code" | "name" | "far"} detail
 * @property {number} scale
 */

export const [CELL, LINE] = [7, 15];
const [NAME_CELL, TITLE_BAR, PADDING, RIM] = [8, 24, 9, 2];
const CODE_LEFT = 17;
const CODE_TOP = TITLE_BAR + 3;
/** @type {Record<string, [tint: string, sign: string]>} */
const STRIPS = { "+": ["gained", "+"], "-": ["lost", "−"], "!": ["at-fault", "!"] };

/**
 * The name that an element of a card stands for, even if it shows only a part of it.
 * @type {WeakMap<Element, Name>}
 */
export const nameOf = new WeakMap();

/**
 * Many cards as one bare shape, for when nothing on them could be read.
 * @param {Box[]} boxes
 * @param {string} tone
 */
export function crowd(boxes, tone) {
  const d = boxes
    .map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`)
    .join("");
  return svg("g", { class: `card ${tone}` }, svg("path", { class: "frame", d }));
}

/**
 * How far a line is below the top of its card.
 * @param {Block} block
 * @param {number} line
 */
export function topOfLine({ lines, faults = [] }, line) {
  const above = [
    ...lines.slice(0, line).map(({ code }) => code),
    ...faults.filter(({ instruction }) => (instruction ?? -1) < line),
  ];
  return CODE_TOP + LINE * above.reduce((sum, { rows }) => sum + rows.length, 0);
}

/**
 * @param {Block} block
 * @param {Size} size
 * @param {Look} look
 */
export function card(block, size, look) {
  const { width, height } = size;
  const halo = { x: -5, y: -5, width: width + 10, height: height + 10, rx: 9 };
  return svg(
    "g",
    { class: `card ${look.tone}`, "data-block": block.id, "data-label": block.label },
    look.halo && svg("rect", { class: `halo ${look.halo}`, ...halo }),
    svg("rect", { class: "frame", width, height, rx: 5 }),
    look.detail === "far" ? largeTitle(block, size, look) : titleBar(block, size, look),
    look.detail === "code" && (block.lines.length > 0 || block.faults) && code(block, size, look),
  );
}

/** @type {(tag: string, block: Block, size: Size) => boolean} */
export const fitsTitleBar = (tag, { title }, { width }) =>
  (tag.length + 1) * CELL + title.length * NAME_CELL + 2 * PADDING <= width;

/** @type {(block: Block, size: Size, look: Look) => SVGElement[]} */
function titleBar(block, size, { tags }) {
  const [{ title, lines }, { width }] = [block, size];
  const source = lines.find((line) => line.source)?.source;
  const locations = source ? [locationOf(source), `line ${source.line}`] : [];
  const tag = [...tags, ...locations].find((words) => fitsTitleBar(words, block, size));
  const name = svg("text", { class: "title", x: PADDING, y: 17 }, title);
  const place = {
    class: tags.length ? "tag" : "place",
    x: width - PADDING,
    y: 16,
    "text-anchor": "end",
  };
  return tag ? [name, svg("text", place, tag)] : [name];
}

/**
 * From afar, the name fills the card.
 * @type {(block: Block, size: Size, look: Look) => SVGElement | undefined}
 */
function largeTitle({ title }, { width, height }, { tags, scale }) {
  const text = [tags.at(-1), title].filter(Boolean).join(" ");
  const size = Math.min(height * 0.8, ((width - PADDING) / text.length) * 1.6, 14 / scale);
  if (size * scale < 4) return undefined;
  const place = { x: width / 2, y: height / 2 + size * 0.35, "text-anchor": "middle" };
  return svg("text", { ...place, "font-size": size, "font-weight": "bold" }, text);
}

/** @type {(block: Block, size: Size, look: Look) => SVGElement[]} */
function code({ lines, faults = [] }, size, { marks, value, query, current }) {
  const width = size.width - 2 * RIM;
  const height = size.height - TITLE_BAR - RIM;
  const parts = [svg("rect", { class: "paper", x: RIM, y: TITLE_BAR, width, height, rx: 3 })];
  let y = CODE_TOP;
  /** @param {number | null} index */
  const faultsAt = (index) => faults.filter(({ instruction }) => instruction === index);
  /** @param {number | null} index */
  const explain = (index) => {
    for (const text of faultsAt(index).flatMap(({ rows }) => rows)) {
      parts.push(svg("rect", { class: "at-fault", x: RIM, y, width, height: LINE }));
      parts.push(svg("text", { class: "fault", x: CODE_LEFT, y: y + 11 }, text));
      y += LINE;
    }
  };
  explain(null);
  lines.forEach((line, index) => {
    const mark =
      (marks[index] ?? " ") === " " && faultsAt(index).length ? "!" : (marks[index] ?? " ");
    const strip = { x: RIM, y, width, height: line.code.rows.length * LINE };
    if (mark !== " ") {
      const [tint, sign] = STRIPS[mark];
      parts.push(svg("rect", { class: tint, ...strip }));
      parts.push(svg("text", { class: "mark", x: 6, y: y + 11 }, sign));
    }
    if (holds(line, query))
      parts.push(svg("rect", { class: index === current ? "match current" : "match", ...strip }));
    line.code.rows.forEach((words) => {
      const pieces = row(words, y, value);
      const tip =
        line.source && svg("title", {}, `${locationOf(line.source)}  ${line.source.text ?? ""}`);
      parts.push(...(tip ? [svg("g", {}, tip, pieces)] : pieces));
      y += LINE;
    });
    explain(index);
  });
  return parts;
}

/**
 * A definition is lit and boxed; a use is lit and underlined.
 * @param {Piece[]} pieces
 * @param {number} y
 * @param {Name | undefined} lit
 */
function row(pieces, y, lit) {
  /** @type {SVGElement[]} */
  const lights = [];
  let column = 0;
  const words = pieces.map(({ text, role, name }) => {
    const [x, width] = [CODE_LEFT + column * CELL - 1, text.length * CELL + 2];
    column += text.length;
    if (!name) return role ? svg("tspan", { class: role }, text) : text;
    if (name === lit) {
      lights.push(svg("rect", { class: `lit ${role}`, x, y, width, height: LINE, rx: 2 }));
      lights.push(svg("path", { class: "use-line", d: `M${x} ${y + LINE}h${width}` }));
    }
    const element = svg("tspan", { class: "operand", "data-name": name.spelling }, text);
    nameOf.set(element, name);
    return element;
  });
  return [...lights, svg("text", { x: CODE_LEFT, y: y + 11 }, words)];
}
