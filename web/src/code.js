// Lines of IR or machine code, and how two versions of a block differ. What each word of a line
// stands for is decided in Rust (src/text/mentions.rs).

/** @import { Name, PieceData, Role, Source, TimelineData } from "#data" */

/**
 * @typedef {{ text: string, role?: Role, name?: Name }} Piece
 * @typedef {{ pieces: Piece[], rows: Piece[][], bare: number, incoming: [string, string][], searchText?: string }} Code
 * @typedef {{ code: Code, source: Source | undefined }} Line
 * @typedef {{ line: Line, mark: " " | "+" | "-" }} DiffRow
 */

/** Past this many pairs of lines, a changed stretch is shown as replaced whole. */
const MAX_DIFF_PAIRS = 4_000_000;

/**
 * Equal names are one object, in whichever timeline they stand.
 * @type {Map<string, Name>}
 */
const knownNames = new Map();

/** @param {TimelineData} data */
export function namesOf({ names }) {
  return names.map((name) => {
    const key = `${name.kind} ${name.spelling}`;
    if (!knownNames.has(key)) knownNames.set(key, name);
    return knownNames.get(key) ?? name;
  });
}

/**
 * @param {TimelineData} data
 * @param {Name[]} names
 * @returns {Line[]}
 */
export function linesOf(data, names) {
  /** @type {(pieces: PieceData[]) => Piece[]} */
  const unpack = (pieces) =>
    pieces.map((it) =>
      typeof it === "string"
        ? { text: it }
        : { text: it[0], role: it[1], name: names[it[2] ?? -1] },
    );
  const codes = data.codes.map(({ pieces, rows, bare, incoming = [] }) => {
    const whole = unpack(pieces);
    return { pieces: whole, rows: rows?.map(unpack) ?? [whole], bare, incoming };
  });
  return data.lines.map(([code, at]) => ({ code: codes[code], source: data.sources[at ?? -1] }));
}

/** @type {(line: Line, name: Name | undefined) => Piece[]} */
export const mentions = ({ code }, name) =>
  name ? code.pieces.filter((piece) => piece.name === name) : [];

/**
 * Whether a line holds `query`: as it is shown, or in a symbol, mangled or in full.
 * @param {Line} line
 * @param {string} query In lower case.
 */
export function holds({ code }, query) {
  if (query === "") return false;
  if (code.searchText === undefined) {
    const symbols = code.pieces.flatMap(({ name }) => (name?.demangled ? name : []));
    const shown = code.pieces.map(({ text }) => text).join("");
    const all = [shown, ...symbols.flatMap(({ spelling, demangled }) => [spelling, demangled])];
    code.searchText = all.join("\n").toLowerCase();
  }
  return code.searchText.includes(query);
}

/**
 * A phi may have the same values as before, and still give another for an edge that it has kept.
 * @type {(before: Line[], after: Line[]) => boolean}
 */
export const differOnlyInLabels = (before, after) =>
  before.length === after.length &&
  before.every(({ code }, at) => {
    const other = after[at].code;
    if (code === other || code.bare !== other.bare) return code === other;
    const values = new Map(other.incoming);
    return code.incoming.every(([label, value]) => (values.get(label) ?? value) === value);
  });

/**
 * A longest-common-subsequence diff.
 * @param {Line[]} before
 * @param {Line[]} after
 * @returns {DiffRow[]}
 */
export function diff(before, after) {
  const [was, is] = [before, after].map((lines) => lines.map(({ code }) => code));
  const marks = align(was, is);
  let [old, fresh] = [0, 0];
  return marks.map((mark) => {
    if (mark !== "+") old++;
    return { mark, line: mark === "-" ? before[old - 1] : after[fresh++] };
  });
}

/**
 * @param {Code[]} a
 * @param {Code[]} b
 * @returns {DiffRow["mark"][]}
 */
function align(a, b) {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const middle = alignMiddle(a.slice(head, a.length - tail), b.slice(head, b.length - tail));
  return [...Array(head).fill(" "), ...middle, ...Array(tail).fill(" ")];
}

/**
 * @param {Code[]} a
 * @param {Code[]} b
 */
function alignMiddle(a, b) {
  const marks = [];
  let [i, j] = [0, 0];
  if (a.length * b.length <= MAX_DIFF_PAIRS) {
    const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
    for (let x = a.length - 1; x >= 0; x--) {
      for (let y = b.length - 1; y >= 0; y--) {
        const skipping = Math.max(common[x + 1][y], common[x][y + 1]);
        common[x][y] = a[x] === b[y] ? common[x + 1][y + 1] + 1 : skipping;
      }
    }
    while (i < a.length && j < b.length) {
      const mark = a[i] === b[j] ? " " : common[i + 1][j] >= common[i][j + 1] ? "-" : "+";
      marks.push(mark);
      if (mark !== "+") i++;
      if (mark !== "-") j++;
    }
  }
  return [...marks, ...Array(a.length - i).fill("-"), ...Array(b.length - j).fill("+")];
}

/**
 * The label that a name in the code stands for: `%"gr\C3\B6\C3\9Fe"` is `größe`.
 * @param {string} name
 */
export function labelOf(name) {
  return name.replace(/^%"?|"$/g, "").replace(/(?:\\[0-9A-F]{2})+/g, (escapes) => {
    const bytes = Uint8Array.from(escapes.split("\\").slice(1), (hex) => parseInt(hex, 16));
    const text = new TextDecoder().decode(bytes);
    return text.includes("\uFFFD") ? escapes : text;
  });
}

/** @param {Source} source */
export function locationOf({ file, line }) {
  return `${file.split(/[/\\]/).at(-1)}:${line}`;
}
