// A block as a card. Its size comes from src/render/page/cards.rs, which has the same measures.

import { locationOf, opcodeOf, roleOf, tokens } from "#code";
import { svg } from "#dom";

/** @import { Size } from "#camera" */
/** @import { Block } from "#history" */

/**
 * @typedef {object} Look
 * @property {string} tone Its CSS class.
 * @property {string[]} tags The tone in words, in ever shorter ways. The first that fits is shown.
 * @property {string[]} marks "+", "-" or " " for each line.
 * @property {"chosen" | "found" | "dominated" | undefined} halo
 * @property {string | undefined} value To light up.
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

/** @type {(block: Block, size: Size, look: Look) => SVGElement[]} */
function titleBar({ title, lines }, { width }, { tags }) {
  const room = width - title.length * NAME_CELL - 2 * PADDING - CELL;
  const source = lines.find((line) => line.source)?.source;
  const locations = source ? [locationOf(source), `line ${source.line}`] : [];
  const tag = [...tags, ...locations].find((words) => words.length * CELL <= room);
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
function code({ lines, faults = [] }, size, { marks, value }) {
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
    if (mark !== " ") {
      const strip = { x: RIM, y, width, height: line.rows.length * LINE };
      const [tint, sign] = STRIPS[mark];
      parts.push(svg("rect", { class: tint, ...strip }));
      parts.push(svg("text", { class: "mark", x: 6, y: y + 11 }, sign));
    }
    const role = value === undefined ? undefined : roleOf(line.code, value);
    line.rows.forEach((text, number) => {
      const pieces = row(text, y, number === 0, role && { value, role });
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
 * @param {string} text
 * @param {number} y
 * @param {boolean} isFirst
 * @param {{ value: string | undefined, role: string } | undefined} lit
 */
function row(text, y, isFirst, lit) {
  /** @type {SVGElement[]} */
  const lights = [];
  const [opcodeStart, opcodeEnd] = isFirst ? opcodeOf(text) : [0, 0];
  let column = 0;
  const pieces = tokens(text).flatMap(({ text: piece, isName }) => {
    const start = column;
    column += piece.length;
    if (isName && piece === lit?.value) {
      const role = start < opcodeStart ? lit.role : "use";
      const [x, width] = [CODE_LEFT + start * CELL - 1, piece.length * CELL + 2];
      lights.push(svg("rect", { class: `lit ${role}`, x, y, width, height: LINE, rx: 2 }));
      lights.push(svg("path", { class: "use-line", d: `M${x} ${y + LINE}h${width}` }));
    }
    if (isName) return svg("tspan", { class: "operand", "data-name": piece }, piece);
    if (opcodeStart < start || opcodeStart >= column) return piece;
    const [from, to] = [opcodeStart - start, opcodeEnd - start];
    const opcode = svg("tspan", { class: "opcode" }, piece.slice(from, to));
    return [piece.slice(0, from), opcode, piece.slice(to)];
  });
  return [...lights, svg("text", { x: CODE_LEFT, y: y + 11 }, pieces)];
}
