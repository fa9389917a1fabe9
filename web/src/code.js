// Lines of IR or machine code: the values in them, and how two versions of a block differ.

/** @import { Line, Source } from "#data" */

/** @typedef {{ line: Line, mark: " " | "+" | "-" }} DiffRow */

// Strings come first, so that a `%` inside one is not taken for a value.
const TOKEN = /[%@$](?:"[^"]*"|[-\w.$]+)|"[^"]*"/g;

/** Past this many pairs of lines, a changed stretch is shown as replaced whole. */
const MAX_DIFF_PAIRS = 4_000_000;

/**
 * Cuts a line into plain text and names.
 * @param {string} code
 * @returns {{ text: string, isName: boolean }[]}
 */
export function tokens(code) {
  const pieces = [];
  let end = 0;
  for (const { 0: text, index } of code.matchAll(TOKEN)) {
    if (text.startsWith('"')) continue;
    pieces.push({ text: code.slice(end, index), isName: false }, { text, isName: true });
    end = index + text.length;
  }
  pieces.push({ text: code.slice(end), isName: false });
  return pieces.filter((piece) => piece.text);
}

/**
 * Whether a line defines `name`, only uses it, or neither.
 * @param {string} code
 * @param {string} name
 */
export function roleOf(code, name) {
  if (!code.includes(name)) return undefined;
  const pieces = tokens(code);
  const at = pieces.findIndex((piece) => piece.isName && piece.text === name);
  if (at < 0) return undefined;
  const equals = pieces.findIndex((piece) => !piece.isName && piece.text.includes(" = "));
  return at < equals ? "definition" : "use";
}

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
 * @param {string[]} a
 * @param {string[]} b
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
 * @param {string[]} a
 * @param {string[]} b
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
 * Where the operation's name starts and ends. In machine code, flags come before it.
 * @param {string} code
 */
export function opcodeOf(code) {
  const [all = "", opcode = ""] =
    /^(?:(?:%"[^"]*"|[^"(]*?) = )?(?:(?:[a-z-]+ )+(?=[A-Z]))?((?:\w*tail )?\w+)/.exec(code) ?? [];
  return [all.length - opcode.length, all.length];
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
