// What one pane shows: a frame, marked with how it differs from another.

import { edgeKey } from "#flow";
import { nameOf, placeOf } from "#subject";

/** @import { Block, Change, History } from "#history" */
/** @import { Stop, Subject } from "#subject" */

/**
 * @typedef {object} Mark
 * @property {"visited" | "matched" | "changed" | "rewired" | "added" | "removed" | "merged"} role
 * @property {string[]} words Says the same as the role's colour, in ever shorter ways.
 * @property {string[]} lines "+", "-" or " " for each line.
 */

/**
 * @typedef {object} Scene
 * @property {History} history
 * @property {number} frame
 * @property {string} caption
 * @property {Map<number, Mark>} marks
 * @property {Map<string, "added" | "removed" | "taken">} edgeMarks
 * @property {Map<number, number>} remarks How many each block has.
 * @property {number[]} focus The blocks to keep in sight, the most important first.
 */

/** @type {Mark} */
const RENAMED = { role: "rewired", words: ["only names differ", "names"], lines: [] };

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
  const [before, after] = sides(
    subject,
    history,
    from,
    frame,
    cause.kind === "step" ? cause.matched : [],
  );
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
export function ends(subject) {
  const { history, optHistory, data, summary } = subject;
  if (subject.isOneSided) return around(subject, subject.stop(0)).slice(1);
  const [before, after] = sides(subject, history, 0, history.last, []);
  const last = history.cause(history.last);
  const isDiff = history.last > 0 && last.kind === "snapshot";
  const end = summary.note?.brief === "deleted" ? "Before it is deleted" : "After";
  before.caption = isDiff ? nameOf({ history, frame: 0 }) : "Before";
  after.caption = isDiff ? last.title : end;
  if (!optHistory) return [before, after];
  const verdict = data.verdict?.agrees ? "✓ the same" : "≠ differs";
  return [
    before,
    after,
    { ...plain(optHistory, 0, `opt's result: ${verdict}`), focus: after.focus },
  ];
}

/**
 * @param {Subject} subject
 * @param {History} history
 * @param {number} from
 * @param {number} to
 * @param {number[]} matched
 */
function sides({ isRenaming }, history, from, to, matched) {
  const [before, after] = [plain(history, from, ""), plain(history, to, "")];
  for (const id of matched)
    before.marks.set(id, { role: "matched", words: ["matched"], lines: [] });
  const changes = history.changes(from, to);
  for (const change of changes) {
    if (isRenaming) {
      for (const { marks } of [before, after]) marks.set(change.id, RENAMED);
      continue;
    }
    if (change.before) before.marks.set(change.id, markBefore(change, history, from, to, matched));
    if (change.after) after.marks.set(change.id, markAfter(change));
    for (const key of lostEdges(change.before, change.after)) before.edgeMarks.set(key, "removed");
    for (const key of lostEdges(change.after, change.before)) after.edgeMarks.set(key, "added");
  }
  const faulty = history.data.frames[to].edits.filter(({ faults }) => faults);
  const ranked = changes.toSorted((a, b) => Number(a.isRewiring) - Number(b.isRewiring));
  const ids = [...faulty, ...ranked].map(({ id }) => id);
  const changed = new Set(ids);
  before.focus = after.focus = [
    ...new Set([...matched.filter((id) => changed.has(id)), ...ids, ...matched]),
  ];
  return [before, after].map(withPath);
}

/**
 * The path of a run, if the frame has one, takes the place of all other marks.
 * @param {Scene} scene
 */
function withPath(scene) {
  const { path } = scene.history.data.frames[scene.frame];
  if (!path) return scene;
  const marked = plain(scene.history, scene.frame, scene.caption);
  for (const [id, visits] of path.blocks) {
    const ending = path.last?.[0] === id ? [`×${visits}, ${path.last[1]}`] : [];
    marked.marks.set(id, { role: "visited", words: [...ending, `×${visits}`], lines: [] });
    marked.focus.push(id);
  }
  for (const [from, to] of path.edges) marked.edgeMarks.set(edgeKey(from, to), "taken");
  return marked;
}

/**
 * @param {Change} change
 * @param {History} history
 * @param {number} from
 * @param {number} to
 * @param {number[]} matched
 * @returns {Mark}
 */
function markBefore(change, history, from, to, matched) {
  const isMatched = matched.includes(change.id);
  if (change.after) {
    const lines = lineMarks(change, "+");
    if (isMatched) return { role: "matched", words: ["matched"], lines };
    if (change.isRewiring) return { ...markAfter(change), lines };
    return { role: "changed", words: ["changes"], lines };
  }
  const heir = history.heir(change.id, to);
  const verb = heir === undefined ? "removed" : (history.merge(change.id)?.verb ?? "");
  const fates =
    heir === undefined ? [verb] : [`${verb} ${history.label(heir, from)}`, verb.split(" ")[0]];
  const words = isMatched ? fates.flatMap((fate) => [`matched, ${fate}`, `▶ ${fate}`]) : [];
  return {
    role: heir === undefined ? "removed" : "merged",
    words: [...words, ...fates],
    lines: [],
  };
}

/**
 * @param {Change} change
 * @returns {Mark}
 */
function markAfter(change) {
  const lines = lineMarks(change, "-");
  if (!change.before) return { role: "added", words: ["new"], lines };
  if (!change.isRewiring) return { role: "changed", words: ["changed"], lines };
  const isRenamed = change.before.label !== change.after?.label;
  return { role: "rewired", words: [isRenamed ? "renamed" : "rewired"], lines };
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
