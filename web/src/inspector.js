// The chosen value, edge and block: where they are, and for a block its history and why it survived.

import { events } from "#biography";
import { mentions } from "#code";
import { fill, html, plural } from "#dom";
import { EXIT } from "#flow";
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
import { placeOf } from "#subject";

/** @import { Name } from "#data" */
/** @import { Child } from "#dom" */
/** @import { Edge, Session } from "#session" */

/** What a name is called, and where it comes from if no instruction defines it. */
const KINDS = {
  value: ["Value", "no block: it is a parameter"],
  global: ["Global", "no block: it belongs to the module"],
  register: ["Register", "no instruction by this name"],
  "virtual register": ["Virtual register", "no instruction"],
  object: ["Object", "no instruction: it is a slot, a table or a constant"],
  block: ["Label", ""],
};

/**
 * @param {HTMLElement} element
 * @param {Session} session
 */
export function inspect(element, session) {
  const { block: id, value, edge, scenes, shown } = session;
  element.hidden = id === undefined && !value && !edge;
  fill(
    element,
    !element.hidden && scenes.length > 1 && html("p", { class: "eyebrow" }, shown.caption),
    value && valueSection(session, value),
    edge && edgeSection(session, edge),
    id !== undefined && blockSection(session, id),
  );
}

/**
 * @param {Session} session
 * @param {Name} value
 */
function valueSection(session, value) {
  const { history, frame } = session.shown;
  const found = [...history.at(frame).graph.values()].flatMap(({ id, lines }) =>
    lines.flatMap((line) => mentions(line, value)).map(({ role }) => ({ id, role })),
  );
  /** @param {string} wanted */
  const blocks = (wanted) => found.filter(({ role }) => role === wanted).map(({ id }) => id);
  const [definitions, uses] = [blocks("definition"), blocks("use")];
  const [kind, origin] = KINDS[value.kind];
  const isUnchecked = value.kind === "value" && Boolean(session.subject.summary.faults);
  const outside = isUnchecked ? "no block: it is a parameter, or undefined" : origin;
  const absence = !found.length && whenItExists(session, value);
  return html(
    "section",
    { id: "value" },
    heading(kind, value.demangled ?? value.spelling, () => session.chooseValue(undefined)),
    value.demangled && html("p", { class: "quiet" }, html("code", {}, value.spelling)),
    absence ||
      facts([
        ["Defined in", definitions.length ? blockList(session, definitions) : [outside]],
        [`${plural(uses.length, "use")}${uses.length ? " in" : ""}`, blockList(session, uses)],
      ]),
    value.kind === "register" &&
      html(
        "p",
        { class: "quiet" },
        "Registers that overlap it, and what calls clobber, are not counted.",
      ),
  );
}

/**
 * For a value that this frame does not mention. Nothing if no frame defines it.
 * @param {Session} session
 * @param {Name} value
 */
function whenItExists(session, value) {
  const { history, frame } = session.shown;

  if (value.kind === "register" || value.kind === "global" || value.kind === "object")
    return undefined;
  const cause = history.cause(frame);
  const isMachineCode = cause.kind === "pass" && cause.isMachineCode;
  if (value.kind === "value" && isMachineCode)
    return html("p", {}, "It is a value of the IR, and this is machine code.");
  if (history !== session.stop.history) return html("p", {}, "Nothing here has this name.");
  const frames = history.framesWith((line) =>
    mentions(line, value).some(({ role }) => role === "definition"),
  );
  if (!frames.length) {
    const isUsed = history.framesWith((line) => mentions(line, value).length > 0).length > 0;
    return isUsed ? undefined : html("p", {}, "Nothing here has this name.");
  }
  const next = frames.reduce((least, it) => (it > frame ? Math.min(least, it) : least), Infinity);
  if (next === Infinity) return html("p", {}, "It does not exist any more.");
  const link = button(placeOf({ history, frame: next }), () => session.goToFrame(next));
  return html("p", {}, "It does not exist yet. It comes with ", link, ".");
}

/**
 * @param {Session} session
 * @param {Edge} edge
 */
function edgeSection(session, { from, to }) {
  const { history, frame } = session.shown;
  const arrow = history.block(from, frame)?.arrows.find((it) => it.to === to);
  const kind = history.at(frame).flow.kindOf(from, to);
  const ends = [from, to].map((id) => `%${history.label(id, frame)}`);
  return html(
    "section",
    { id: "edge" },
    heading("Edge", ends.join(" → "), () => session.chooseEdge(undefined)),
    !arrow && html("p", {}, "It does not exist at this point."),
    facts([
      ["From", [blockButton(session, from)]],
      ["To", [blockButton(session, to)]],
      ["Label", arrow?.label.length ? [arrow.label.join(" ")] : undefined],
      ["Depth first", arrow && kind ? [`a ${kind} edge`] : undefined],
    ]),
  );
}

/**
 * @param {Session} session
 * @param {number} id
 */
function blockSection(session, id) {
  const { shown, stop, subject } = session;
  const { history, frame } = shown;
  const block = history.block(id, frame);
  const isOurs = history === stop.history;
  const label = (block ? history : stop.history).label(id, frame);
  const rows = block?.lines.map((line) => ({ line, mark: " " }));
  return html(
    "section",
    { id: "block" },
    heading("Block", `%${label}`, () => session.chooseBlock(undefined)),
    block ? surroundings(session, id) : whereItIs(session, id),
    block && faultList(session, [block]),
    isOurs &&
      remarkList(
        session,
        subject.remarks(stop).filter((remark) => remark.block === id),
      ),
    isOurs && [
      html("h3", {}, "History"),
      html("ol", { class: "events" }, events(session, id)),
      ...survival(session, id),
    ],
    rows && [html("h3", {}, "Code"), listing(session, rows, frame, session.line)],
  );
}

/**
 * For a block that this frame does not have.
 * @param {Session} session
 * @param {number} id
 */
function whereItIs(session, id) {
  const { history, frame } = session.shown;
  const heir = history.heir(id, frame);
  const instead = heir !== undefined && [
    blockButton(session, heir, (history.merge(id)?.frame ?? 1) - 1),
    " took its place.",
  ];
  return html("p", {}, "It does not exist at this point. ", instead);
}

/**
 * @param {string} kind
 * @param {string} name
 * @param {() => void} close
 */
function heading(kind, name, close) {
  const attributes = {
    class: "close",
    "aria-label": `Let go of the ${kind.toLowerCase()}`,
    click: close,
  };
  return html(
    "h2",
    {},
    html("span", {}, `${kind} `, html("code", {}, name)),
    html("button", attributes, "×"),
  );
}

/** @param {[string, Child[] | undefined][]} rows Those without a value are left out. */
function facts(rows) {
  const cells = rows.flatMap(([name, what]) =>
    what ? [html("dt", {}, name), html("dd", {}, what)] : [],
  );
  return html("dl", {}, cells);
}

/**
 * @param {Session} session
 * @param {number} id
 */
function surroundings(session, id) {
  const { history, frame } = session.shown;
  const { flow } = history.at(frame);
  /** @param {(number | undefined)[] | undefined | false} ids */
  const listed = (ids) => {
    const blocks = (ids || []).flatMap((it) => (it === undefined || it === EXIT ? [] : it));
    return blocks.length ? blockList(session, blocks) : undefined;
  };
  const { structure } = session;
  const isPost = structure === "post-dominators" || structure === "control-dependence";
  const branches = structure === "control-dependence" && flow.dependences(id);
  return html(
    "div",
    {},
    !flow.reaches(id) && html("p", {}, "No path from the entry reaches it."),
    flow.loops.headers.has(id) && html("p", {}, "A back edge leads to it: it heads a loop."),
    flow.isIrreducible(id) && html("p", {}, "It is one of the entries of an irreducible cycle."),
    facts([
      ["From", listed(flow.predecessors.get(id))],
      ["To", listed(flow.successors.get(id))],
      ["Dominator", listed([flow.dominators.parent.get(id)])],
      ["Post-dominator", listed(isPost && [flow.postDominators.parent.get(id)])],
      ["Frontier", listed(structure === "frontiers" && flow.frontier(id))],
      ["Depends on", listed(branches && branches.map(({ from }) => from))],
      ["In the loops", listed(structure === "loops" && flow.loopsAround(id))],
    ]),
  );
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
