// What one pane shows: a frame, marked with how it differs from another.

import { edgeKey } from "#flow";
import { nameOf, placeOf } from "#subject";

/** @import { Block, Change, History } from "#history" */
/** @import { Stop, Subject } from "#subject" */

/**
 * @typedef {object} Mark
 * @property {"matched" | "changed" | "added" | "removed" | "merged"} role
 * @property {string[]} words Says the same as the role's colour, in ever shorter ways.
 * @property {string[]} lines "+", "-" or " " for each line.
 */

/**
 * @typedef {object} Scene
 * @property {History} history
 * @property {number} frame
 * @property {string} caption
 * @property {Map<number, Mark>} marks
 * @property {Map<string, "added" | "removed">} edgeMarks
 * @property {Map<number, number>} remarks How many each block has.
 * @property {number[]} focus The blocks to keep in sight, the most important first.
 */

/**
 * A frame with nothing marked.
 * @param {History} history
 * @param {number} frame
 * @param {string} caption
 * @returns {Scene}
 */
export function plain(history, frame, caption) {
  const [marks, edgeMarks, remarks] = [new Map(), new Map(), new Map()];
  return { history, frame, caption, marks, edgeMarks, remarks, focus: [] };
}

/**
 * Both sides of the change that leads to `stop`.
 * @param {Subject} subject
 * @param {Stop} stop
 */
export function around(subject, stop) {
  const { history, frame } = stop;
  const cause = history.cause(frame);
  const title = cause.kind === "snapshot" ? "" : `${placeOf(stop)}: ${nameOf(stop)}`;
  const from = Math.max(0, frame - 1);
  const [before, after] = sides(history, from, frame, cause.kind === "step" ? cause.matched : []);
  before.caption = title ? `Before ${title}` : nameOf({ history, frame: from });
  after.caption = title ? `After ${title}` : nameOf(stop);
  for (const { block } of subject.remarks(stop)) {
    if (block === null) continue;
    for (const { remarks } of [before, after]) remarks.set(block, (remarks.get(block) ?? 0) + 1);
  }
  return [before, after];
}

/**
 * The first and the last frame, and opt's result if there is one.
 * @param {Subject} subject
 */
export function ends({ history, optHistory, data }) {
  const [before, after] = sides(history, 0, history.last, []);
  const last = history.cause(history.last);
  const isDiff = history.last > 0 && last.kind === "snapshot";
  before.caption = isDiff ? nameOf({ history, frame: 0 }) : "Before";
  after.caption = isDiff ? last.title : "After";
  if (!optHistory) return [before, after];
  const verdict = data.verdict?.agrees ? "✓ the same" : "≠ differs";
  return [before, after, plain(optHistory, 0, `opt's result: ${verdict}`)];
}

/**
 * @param {History} history
 * @param {number} from
 * @param {number} to
 * @param {number[]} matched
 */
function sides(history, from, to, matched) {
  const [before, after] = [plain(history, from, ""), plain(history, to, "")];
  for (const id of matched)
    before.marks.set(id, { role: "matched", words: ["matched"], lines: [] });
  const changes = history.changes(from, to);
  for (const change of changes) {
    if (change.before) before.marks.set(change.id, markBefore(change, history, to, matched));
    if (change.after) {
      const role = change.before ? "changed" : "added";
      const words = [change.before ? "changed" : "new"];
      after.marks.set(change.id, { role, words, lines: lineMarks(change, "-") });
    }
    for (const key of lostEdges(change.before, change.after)) before.edgeMarks.set(key, "removed");
    for (const key of lostEdges(change.after, change.before)) after.edgeMarks.set(key, "added");
  }
  const faulty = history.data.frames[to].edits.filter(({ faults }) => faults);
  const ids = [...faulty, ...changes].map(({ id }) => id);
  before.focus = after.focus = [...new Set([...matched, ...ids])];
  return [before, after];
}

/**
 * @param {Change} change
 * @param {History} history
 * @param {number} to
 * @param {number[]} matched
 * @returns {Mark}
 */
function markBefore(change, history, to, matched) {
  const isMatched = matched.includes(change.id);
  if (change.after) {
    const lines = lineMarks(change, "+");
    return {
      role: isMatched ? "matched" : "changed",
      words: [isMatched ? "matched" : "changes"],
      lines,
    };
  }
  const heir = history.heir(change.id, to);
  const verb = heir === undefined ? "removed" : (history.merge(change.id)?.verb ?? "");
  const fates =
    heir === undefined ? [verb] : [`${verb} ${history.label(heir, to)}`, verb.split(" ")[0]];
  const words = isMatched ? fates.flatMap((fate) => [`matched, ${fate}`, `▶ ${fate}`]) : [];
  return {
    role: heir === undefined ? "removed" : "merged",
    words: [...words, ...fates],
    lines: [],
  };
}

/**
 * @param {Change} change
 * @param {string} otherSide
 */
function lineMarks({ rows }, otherSide) {
  return rows.map(({ mark }) => mark).filter((mark) => mark !== otherSide);
}

/**
 * @param {Block | undefined} block
 * @param {Block | undefined} other
 */
function lostEdges(block, other) {
  const kept = new Set(other?.targets);
  return block?.targets.filter((to) => !kept.has(to)).map((to) => edgeKey(block.id, to)) ?? [];
}
