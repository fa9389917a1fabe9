// Pieces that the side panels share.

import { holds, locationOf } from "#code";
import { grouped, html, plural } from "#dom";

/** @import { Line } from "#code" */
/** @import { Remark, Source } from "#data" */
/** @import { Child } from "#dom" */
/** @import { Block } from "#history" */
/** @import { Session } from "#session" */

/** A list in a panel stops here, and says how much is left. */
const MAX_ITEMS = 100;
/** More remarks than this are folded away, so that what follows them stays in reach. */
const REMARKS_AT_ONCE = 5;
const SOURCES_PER_REMARK = 3;

/**
 * @param {string} text
 * @param {() => void} click
 */
export function button(text, click) {
  return html("button", { class: "link", click }, text);
}

/**
 * @param {Session} session
 * @param {number} id
 * @param {number} [frame] Of the current stop's history, to call the block as it was then.
 */
export function blockButton(session, id, frame) {
  const { shown, stop } = session;
  const isOwn = frame !== undefined || !shown.history.versions(id).length;
  const label = isOwn
    ? stop.history.label(id, frame ?? stop.frame)
    : shown.history.label(id, shown.frame);
  const click = () => session.chooseBlock(id, { reveal: true });
  return html("button", { class: "link name", click }, `%${label}`);
}

/**
 * @param {Session} session
 * @param {number[]} ids
 * @param {number} [frame]
 * @returns {Child[]}
 */
export function blockList(session, ids, frame) {
  const distinct = [...new Set(ids)];
  const buttons = distinct
    .slice(0, MAX_ITEMS)
    .flatMap((id, at) => [at > 0 && " ", blockButton(session, id, frame)]);
  return [...buttons, distinct.length > MAX_ITEMS && ` and ${distinct.length - MAX_ITEMS} more`];
}

/**
 * Code with its values as buttons, and each source line above what it became.
 * @param {Session} session
 * @param {{ line: Line | undefined, mark: string }[]} rows A row without a line is a gap.
 * @param {number} frame Which has the lines. Those that are marked as gone are from the one before.
 * @param {number} [current] The row to which a search has led.
 */
export function listing(session, rows, frame, current) {
  /** @type {Source | undefined} */
  let last;
  const elements = rows.flatMap(({ line, mark }, index) => {
    if (!line) return html("div", { class: "gap" }, "⋯");
    const source = line.source !== last && line.source;
    last = line.source ?? last;
    const pieces = line.code.pieces.map(({ text, name }) => {
      if (!name) return text;
      const pressed = name.kind !== "block" && String(name === session.value);
      const click = () => session.chooseName(name, mark === "-" ? frame - 1 : frame);
      return html(
        "button",
        { class: "value", "aria-pressed": pressed, title: name.demangled, click },
        text,
      );
    });
    const isMatch = holds(line, session.query);
    const attributes = {
      class: isMatch ? "row match" : "row",
      "aria-current": isMatch && index === current && "true",
    };
    const tag = mark === "+" ? "ins" : mark === "-" ? "del" : "div";
    const sign = html("span", { class: "sign" }, mark === "-" ? "−" : mark);
    return [source && sourceRow(source), html(tag, attributes, sign, html("span", {}, pieces))];
  });
  return html("div", { class: "listing" }, elements);
}

/** @param {Source} source */
function sourceRow(source) {
  const place = html("span", { class: "place", title: source.file }, locationOf(source));
  return html("div", { class: "source" }, place, " ", source.text);
}

/**
 * Remarks with the same words stand once, with their number and all their places.
 * @param {Session} session
 * @param {Remark[]} remarks
 */
export function remarkList(session, remarks) {
  const signs = { passed: "✓", missed: "✗", analysis: "i" };
  const groups = grouped(remarks, ({ kind, pass, message }) => [kind, pass, message].join());
  const items = [...groups.values()].map((alike) => {
    const [{ kind, pass, message }] = alike;
    const places = grouped(
      alike.flatMap(({ source }) => source ?? []),
      ({ file, line }) => `${file}:${line}`,
    );
    const rest = places.size - SOURCES_PER_REMARK;
    return html(
      "li",
      { class: kind },
      html("b", {}, `${signs[kind]} ${kind}`),
      ` ${pass}: ${message} `,
      alike.length > 1 && html("b", { class: "times" }, `×${alike.length} `),
      blockList(
        session,
        alike.flatMap(({ block }) => block ?? []),
      ),
      [...places.values()].slice(0, SOURCES_PER_REMARK).map(([source]) => sourceRow(source)),
      rest > 0 && html("div", { class: "gap" }, `and ${plural(rest, "more line")}`),
    );
  });
  const folded = items.splice(items.length > REMARKS_AT_ONCE + 1 ? REMARKS_AT_ONCE : items.length);
  const summary = html("summary", {}, plural(folded.length, "more remark"));
  const more = html("details", {}, summary, html("ul", { class: "remarks" }, folded));
  return (
    items.length > 0 &&
    html("div", {}, html("ul", { class: "remarks" }, items), folded.length > 0 && more)
  );
}

/**
 * @param {Session} session
 * @param {Block[]} blocks
 */
export function faultList(session, blocks) {
  const all = blocks.flatMap(({ id, faults = [] }) => faults.map((fault) => ({ id, ...fault })));
  const items = all.slice(0, MAX_ITEMS).map(({ id, name, line, message }) => {
    const place = [` on line ${line}, in `, blockButton(session, id)];
    return html("li", {}, html("b", {}, name), place, html("div", {}, inline(message)));
  });
  const more = all.length > MAX_ITEMS && html("li", {}, `and ${all.length - MAX_ITEMS} more`);
  return all.length > 0 && html("ul", { class: "remarks faults" }, items, more);
}

/**
 * A rule's page, folded.
 * @param {Session} session
 * @param {string} name
 * @param {string} title
 */
export function ruleDetails(session, name, title) {
  const rule = session.index.rules.find((rule) => rule.name === name);
  if (!rule) return undefined;
  /** @param {string} text */
  const pre = (text) => html("pre", {}, text);
  // A picture cannot wrap, so its letters shrink until it fits.
  const columns = Math.max(...rule.picture.split("\n").map((row) => row.length));
  const picture = html("pre", { class: "figure", style: `--columns:${columns}` }, rule.picture);
  /** @param {string} text */
  const p = (text) => html("p", {}, inline(text));
  return html(
    "details",
    { class: "rule" },
    html("summary", {}, title),
    [p(rule.summary), picture, p(rule.soundness)],
    p(`In LLVM: \`${rule.llvm}\`. Profiles: ${rule.availability}.`),
    [html("h3", {}, "Example"), pre(rule.before), p(rule.steps), pre(rule.after)],
  );
}

/**
 * A sentence, with its `quoted code` and its names set as code.
 * @param {string} text
 */
export function inline(text) {
  return text.split(/(`[^`]+`|[%@](?:"[^"]*"|[-\w.$]*\w))/).map((piece, index) => {
    return index % 2 ? html("code", {}, piece.replace(/^`|`$/g, "")) : piece;
  });
}
