// Pieces that the side panels share.

import { locationOf, tokens } from "#code";
import { html } from "#dom";

/** @import { Line, Remark, Source } from "#data" */
/** @import { Child } from "#dom" */
/** @import { Block } from "#history" */
/** @import { Session } from "#session" */

/** A list in a panel stops here, and says how much is left. */
const MAX_ITEMS = 100;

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
 */
export function blockButton(session, id) {
  const { history, frame } = session.shown;
  const click = () => session.chooseBlock(id, { reveal: true });
  return html("button", { class: "link name", click }, `%${history.label(id, frame)}`);
}

/**
 * @param {Session} session
 * @param {number[]} ids
 * @returns {Child[]}
 */
export function blockList(session, ids) {
  const distinct = [...new Set(ids)];
  const buttons = distinct.slice(0, MAX_ITEMS).flatMap((id) => [blockButton(session, id), " "]);
  return [...buttons, distinct.length > MAX_ITEMS && `and ${distinct.length - MAX_ITEMS} more`];
}

/**
 * Code with its values as buttons, and each source line above what it became.
 * @param {Session} session
 * @param {{ line: Line | undefined, mark: string }[]} rows A row without a line is a gap.
 */
export function listing(session, rows) {
  /** @type {Source | undefined} */
  let last;
  const elements = rows.flatMap(({ line, mark }) => {
    if (!line) return html("div", { class: "gap" }, "⋯");
    const source = line.source !== last && line.source;
    last = line.source ?? last;
    const pieces = tokens(line.code).map(({ text, isName }) => {
      if (!isName) return text;
      const pressed = String(text === session.value);
      const click = () => session.chooseName(text);
      return html("button", { class: "value", "aria-pressed": pressed, click }, text);
    });
    const tag = mark === "+" ? "ins" : mark === "-" ? "del" : "div";
    const sign = html("span", { class: "sign" }, mark === "-" ? "−" : mark);
    return [
      source && sourceRow(source),
      html(tag, { class: "row" }, sign, html("span", {}, pieces)),
    ];
  });
  return html("div", { class: "listing" }, elements);
}

/** @param {Source} source */
function sourceRow(source) {
  const place = html("span", { class: "place", title: source.file }, locationOf(source));
  return html("div", { class: "source" }, place, " ", source.text);
}

/**
 * @param {Session} session
 * @param {Remark[]} remarks
 */
export function remarkList(session, remarks) {
  const signs = { passed: "✓", missed: "✗", analysis: "i" };
  const items = remarks.map(({ kind, pass, message, block, source }) => {
    return html(
      "li",
      { class: kind },
      html("b", {}, `${signs[kind]} ${kind}`),
      ` ${pass}: ${message} `,
      block !== null && blockButton(session, block),
      source && sourceRow(source),
    );
  });
  return items.length > 0 && html("ul", { class: "remarks" }, items);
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
  const pre = (text) => html("pre", { tabindex: 0 }, text);
  /** @param {string} text */
  const p = (text) => html("p", {}, inline(text));
  return html(
    "details",
    { class: "rule" },
    html("summary", {}, title),
    [p(rule.summary), pre(rule.picture), p(rule.soundness)],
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
