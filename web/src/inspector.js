// The chosen block: its neighbours, its code, its history, and why it survived.

import { roleOf } from "#code";
import { fill, html, plural } from "#dom";
import {
  blockButton,
  blockList,
  button,
  faultList,
  inline,
  listing,
  remarkList,
  ruleDetails,
} from "#parts";
import { nameOf, placeOf } from "#subject";

/** @import { Child } from "#dom" */
/** @import { Session } from "#session" */

/**
 * @param {HTMLElement} element
 * @param {Session} session
 */
export function inspect(element, session) {
  const { block: id, value } = session;
  element.hidden = id === undefined && value === undefined;
  fill(
    element,
    value !== undefined && valueSection(session, value),
    id !== undefined && blockSection(session, id),
  );
}

/**
 * @param {Session} session
 * @param {string} value
 */
function valueSection(session, value) {
  const { history, frame } = session.shown;
  const found = [...history.at(frame).graph.values()].flatMap(({ id, lines }) =>
    lines.flatMap(({ code }) => roleOf(code, value) ?? []).map((role) => ({ id, role })),
  );
  /** @param {string} wanted */
  const blocks = (wanted) => found.filter(({ role }) => role === wanted).map(({ id }) => id);
  const [definitions, uses] = [blocks("definition"), blocks("use")];
  return html(
    "section",
    { id: "value" },
    heading("Value ", value, "Let go of the value", () => session.chooseValue(undefined)),
    facts([
      [
        "Defined in",
        definitions.length ? blockList(session, definitions) : ["no block: it comes from outside"],
      ],
      [`${plural(uses.length, "use")}${uses.length ? " in" : ""}`, blockList(session, uses)],
    ]),
  );
}

/**
 * @param {Session} session
 * @param {number} id
 */
function blockSection(session, id) {
  const { history, frame } = session.shown;
  const block = history.block(id, frame);
  const remarks = session.subject.remarks(session.stop).filter((remark) => remark.block === id);
  const label = `%${history.label(id, frame)}`;
  return html(
    "section",
    { id: "block" },
    heading("Block ", label, "Let go of the block", () => session.chooseBlock(undefined)),
    block ? neighbours(session, id) : html("p", {}, "It does not exist at this point."),
    block && faultList(session, [block]),
    remarkList(session, remarks),
    html("h3", {}, "History"),
    html("ol", { class: "events" }, events(session, id)),
    survival(session, id),
    block && html("h3", {}, "Code"),
    block && listing(session, [...block.lines.map((line) => ({ line, mark: " " }))]),
  );
}

/**
 * @param {string} kind
 * @param {string} name
 * @param {string} closing
 * @param {() => void} close
 */
function heading(kind, name, closing, close) {
  const cross = html("button", { class: "close", "aria-label": closing, click: close }, "×");
  return html("h2", {}, html("span", {}, kind, html("code", {}, name)), cross);
}

/** @param {[string, Child[]][]} rows */
function facts(rows) {
  const cells = rows.flatMap(([name, what]) => [html("dt", {}, name), html("dd", {}, what)]);
  return html("dl", {}, cells);
}

/**
 * @param {Session} session
 * @param {number} id
 */
function neighbours(session, id) {
  const { history, frame } = session.shown;
  const { graph, flow } = history.at(frame);
  const dominator = flow.dominator.get(id);
  /** @type {[string, number[]][]} */
  const rows = [
    ["From", flow.predecessors.get(id) ?? []],
    ["To", graph.get(id)?.targets ?? []],
    ["Dominator", dominator === undefined ? [] : [dominator]],
  ];
  const listed = rows.filter(([, ids]) => ids.length);
  return html(
    "div",
    {},
    !flow.reachable.has(id) && html("p", {}, "No path from the entry reaches it."),
    flow.loopHeaders.has(id) && html("p", {}, "A back edge leads to it: it heads a loop."),
    facts(listed.map(([name, ids]) => [name, blockList(session, ids)])),
  );
}

/**
 * @param {Session} session
 * @param {number} id
 */
function events(session, id) {
  const { history } = session.stop;
  const [merge, absorbed] = [history.merge(id), history.absorbed(id)];
  const frames = [...history.versions(id), ...absorbed].map(({ frame }) => frame);
  return [...new Set(frames)]
    .sort((a, b) => a - b)
    .flatMap((frame) => {
      const taken = absorbed.filter((other) => other.frame === frame).map(({ from }) => from);
      /** @type {Child[]} */
      let what;
      if (frame === 0) what = ["there from the start"];
      else if (merge?.frame === frame) what = [`${merge.verb} `, blockButton(session, merge.into)];
      else if (!history.block(id, frame)) what = ["removed"];
      else if (!history.block(id, frame - 1)) what = ["created"];
      else if (taken.length) what = ["took the place of ", ...blockList(session, taken)];
      else if (history.change(id, frame - 1, frame)) what = ["changed"];
      else return [];
      const stop = { history, frame };
      const rule = history.cause(frame).kind !== "snapshot" && ` (${nameOf(stop)})`;
      const link = button(placeOf(stop), () => session.goToFrame(frame));
      const isNow = frame === session.stop.frame;
      return html("li", { "aria-current": isNow && "step" }, link, ": ", what, rule);
    });
}

/**
 * @param {Session} session
 * @param {number} id
 */
function survival(session, id) {
  const { history } = session.stop;
  const refusals = history.data.refusals.filter(({ block }) => block === id);
  const reasons = refusals.map(({ rule, sentence }) =>
    html("li", {}, ruleDetails(session, rule, rule), html("div", {}, inline(sentence))),
  );
  if (!reasons.length) return [];
  return [html("h3", {}, "Why it survived"), html("ul", { class: "reasons" }, reasons)];
}
