// What each step or pass did to one block.

import { grouped, html } from "#dom";
import { blockButton, blockList, button } from "#parts";
import { nameOf, placeOf } from "#subject";

/** @import { Descent } from "#data" */
/** @import { Child } from "#dom" */
/** @import { Session } from "#session" */

/**
 * @param {Session} session
 * @param {number} id
 */
export function events(session, id) {
  const { history } = session.stop;
  const lineage = grouped(history.lineage(id), ({ frame }) => frame);
  const edited = history.versions(id).map(({ frame }) => frame);
  const matched = history.data.frames.flatMap(({ cause }, frame) =>
    cause.kind === "step" && cause.matched.includes(id) ? frame : [],
  );
  const frames = [...new Set([...edited, ...matched, ...lineage.keys()])].sort((a, b) => a - b);
  return frames.flatMap((frame) => {
    const phrases = happenings(session, id, frame, lineage.get(frame) ?? []);
    if (!phrases.length && matched.includes(frame)) phrases.push(["matched"]);
    if (!phrases.length) return [];
    const stop = { history, frame };
    const rule = history.cause(frame).kind !== "snapshot" && ` (${nameOf(stop)})`;
    const link = button(placeOf(stop), () => session.goToFrame(frame));
    const what = phrases.flatMap((phrase, at) => [at > 0 && "; ", ...phrase]);
    return html(
      "li",
      { "aria-current": frame === session.stop.frame && "step" },
      link,
      ": ",
      what,
      rule,
    );
  });
}

/**
 * Other blocks go by the names that they had before the step, as they do in its sentence.
 * @param {Session} session
 * @param {number} id
 * @param {number} frame
 * @param {Descent[]} lineage
 * @returns {Child[][]}
 */
function happenings(session, id, frame, lineage) {
  const { history } = session.stop;
  if (frame === 0) return [["there from the start"]];
  const [before, after] = [history.block(id, frame - 1), history.block(id, frame)];
  const merge = history.merge(id);
  /** @type {(other: number) => HTMLElement} */
  const named = (other) => blockButton(session, other, frame - 1);
  if (merge?.frame === frame) return [[`${merge.verb} `, named(merge.into)]];

  /** @param {string[]} ways */
  const givers = (...ways) =>
    lineage.filter(({ to, way }) => to === id && ways.includes(way)).map(({ from }) => from);
  /** @type {(words: string, ids: number[]) => Child[][]} */
  const taking = (words, ids) =>
    ids.length ? [[words, ...blockList(session, ids, frame - 1)]] : [];
  const replaced = givers("merged", "bypassed");
  const given = lineage
    .filter(({ from }) => from === id)
    .map(({ way, to, select }) => {
      if (way === "moved") return ["code moved from it to ", named(to)];
      return ["became part of the select ", html("code", {}, select), " in ", named(to)];
    });
  const phrases = [
    ...(before ? [] : [["created"]]),
    ...given,
    ...taking("took the place of ", replaced),
    ...taking(
      "took code from ",
      givers("moved").filter((it) => !replaced.includes(it)),
    ),
    ...taking("a select replaced its branch to ", givers("selected")),
    ...(after ? [] : [["removed"]]),
  ];
  if (before && after && before.label !== after.label)
    phrases.push([`renamed from %${before.label} to %${after.label}`]);
  const change = phrases.length ? undefined : history.change(id, frame - 1, frame);
  return change ? [[change.isRewiring ? "rewired: only labels changed" : "changed"]] : phrases;
}
