// The panel that says what happened at the current stop.

import { fill, grouped, html, plural } from "#dom";
import { outline } from "#outline";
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

/** @import { DiffRow } from "#code" */
/** @import { Leap, Pass, Step } from "#data" */
/** @import { Child } from "#dom" */
/** @import { Change, History } from "#history" */
/** @import { Session } from "#session" */

/** Unchanged lines shown on each side of a change. */
const CONTEXT = 2;
/** Rows of a diff that are drawn before the reader asks for more. */
const ROWS_AT_ONCE = 300;

/**
 * @param {HTMLElement} element
 * @param {Session} session
 */
export function tell(element, session) {
  const { stop, subject } = session;
  if (session.view === "ends") return fill(element, overview(session), outline(session));
  const cause = stop.history.cause(stop.frame);
  const wasRuleOpen = element.querySelector("details.rule[open]") !== null;
  const place = cause.kind === "snapshot" ? "" : `${placeOf(stop)} of ${stop.history.length}`;
  const outer = stop.inside === undefined ? "" : `inside ${nameOf(subject.stop(stop.inside))}`;
  fill(
    element,
    html("p", { class: "eyebrow" }, [place, outer].filter(Boolean).join(", ")),
    html("h2", {}, nameOf(stop)),
    cause.kind === "step" && aboutStep(session, cause),
    cause.kind === "pass" && aboutPass(session, cause),
    cause.kind === "leap" && aboutLeap(cause),
    stop.frame === 0 && introduction(session),
    (stop.frame === 0 || stop.frame === subject.history.last) &&
      stop.inside === undefined &&
      notes(session),
    counts(stop.history, Math.max(0, stop.frame - 1), stop.frame),
    (stop.frame === 0 || stop.frame === stop.history.last) && verdict(session),
    outline(session),
    faultList(session, [...stop.history.at(stop.frame).graph.values()]),
    remarkList(session, subject.remarks(stop)),
    cause.kind === "step" && ruleDetails(session, cause.rule, "How this rule works"),
    stop.frame > 0 && (subject.isRenaming ? renamings(session) : changes(session)),
  );
  element.querySelector("details.rule")?.toggleAttribute("open", wasRuleOpen);
}

/**
 * @param {string} title
 * @param {string} text
 */
function warning(title, text) {
  return html("p", { class: "notice bad" }, html("b", {}, title), " ", inline(text));
}

/**
 * @param {Session} session
 * @param {Step} step
 */
function aboutStep(session, step) {
  return [
    html("p", { id: "sentence" }, inline(step.sentence)),
    step.forced && warning("! Forced.", "`--force` has overridden a guard of this rule."),
    step.unsound !== null && warning("⚠ Unsound, as in LLVM.", step.unsound),
    ...step.losses.map((loss) => html("p", { class: "quiet" }, inline(loss))),
    step.proof !== undefined && aboutProof(step.proof),
    html(
      "p",
      { class: "quiet" },
      "Matched ",
      blockList(session, step.matched, session.stop.frame - 1),
    ),
  ];
}

/** @param {Leap} leap */
function aboutLeap({ tally, flagged }) {
  const counted = (/** @type {[string, number][]} */ pairs) =>
    pairs
      .filter(([, count]) => count)
      .map(([word, count]) => `${word} ×${count}`)
      .join(", ");
  return [
    html(
      "p",
      {},
      "To keep the page small, these steps are taken at once. ",
      inline("`cfglens explain` has each of them."),
    ),
    html("p", { class: "quiet" }, counted(tally)),
    counted(flagged) && warning("Among them:", counted(flagged)),
  ];
}

/**
 * What the frames do not show.
 * @param {Session} session
 */
function notes({ subject: { summary, history } }) {
  const last = { history, frame: history.last };
  const shortening =
    history.cause(history.last).kind === "leap" &&
    `This timeline is shortened: ${placeOf(last)} are shown as one.`;
  const sentences = [summary.note?.sentence, shortening];
  return sentences.map((it) => it && html("p", { class: "notice note" }, inline(it)));
}

/**
 * Each name that differs, of two versions that are otherwise the same.
 * @param {Session} session
 */
function renamings({ subject: { history } }) {
  const pairs = history.changes(0, 1).flatMap(({ before, after }) => {
    const [was, is] = [before, after].map((block) => [
      `%${block?.label}`,
      ...(block?.lines ?? [])
        .flatMap(({ code }) => code.pieces)
        .flatMap(({ name }) => name?.spelling ?? []),
    ]);
    return was.flatMap((name, at) => (name === is[at] ? [] : `${name} → ${is[at]}`));
  });
  const rows = [...new Set(pairs)]
    .slice(0, ROWS_AT_ONCE)
    .map((it) => html("div", { class: "gap" }, it));
  return [html("h3", {}, "The names"), html("div", { id: "diff", class: "listing" }, rows)];
}

/** @param {NonNullable<Step["proof"]>} proof */
function aboutProof({ verdict, sentence, paths }) {
  const [title, tone] = {
    proved: ["✓ Proved.", "good"],
    unknown: ["? Unknown.", ""],
    refuted: ["✗ Refuted.", "bad"],
  }[verdict];
  const runs = paths.map((path, side) => [html("br", {}), side ? "After: " : "Before: ", path]);
  const words = [html("b", {}, title), " ", inline(sentence), runs.flat()];
  return html("p", { id: "proof", class: `notice ${tone}` }, ...words);
}

/**
 * @param {Session} session
 * @param {Pass} pass
 */
function aboutPass(session, pass) {
  const steps = plural((pass.steps?.frames.length ?? 1) - 1, "step");
  const isOpen = session.subject.isOpen(session.stop.frame);
  const attributes = { "aria-expanded": String(isOpen), click: () => session.toggleSteps() };
  return [
    pass.isMachineCode && html("p", { class: "quiet" }, "A back-end pass, on machine code."),
    pass.detail && html("p", { class: "quiet" }, pass.detail),
    pass.differsFromOpt !== null && warning("≠ Our steps end elsewhere.", pass.differsFromOpt),
    pass.steps &&
      html("p", {}, html("button", attributes, `${isOpen ? "Hide" : "Open"} our ${steps}`)),
  ];
}

/** @param {Session} session */
function introduction({ subject, stop: { history } }) {
  if (subject.summary.faults !== null) {
    const none = subject.summary.faults === 0 && " Its blocks, edges and names have no fault.";
    return html(
      "p",
      {},
      "This is the text as it is written. No rule has run, and types are not checked.",
      none,
    );
  }
  if (subject.isOneSided) return undefined;
  if (history.last === 0) return html("p", {}, "Nothing changes. Choose a block to see why.");
  const kind = history.cause(1).kind;
  const ahead =
    kind === "snapshot" ? "see the difference" : `walk through ${plural(history.length, kind)}`;
  return html(
    "p",
    {},
    "Press ",
    html("kbd", {}, "→"),
    ` to ${ahead}. Choose a block for its history, or a value for its uses.`,
  );
}

/**
 * The whole timeline in a few lines.
 * @param {Session} session
 */
function overview(session) {
  const { history } = session.subject;
  const steps = history.data.frames.flatMap(({ cause }, frame) =>
    cause.kind === "step" ? { rule: cause.rule, frame } : [],
  );
  const byRule = grouped(steps, ({ rule }) => rule);
  const changed = history.changes(0, history.last).map(({ id }) => id);
  const tally = [...byRule].map(([rule, frames]) => {
    const first = button(rule, () => session.goToFrame(frames[0].frame));
    return html("span", { class: "tally" }, first, ` ×${frames.length}`);
  });
  return [
    html("p", { class: "eyebrow" }, "From first to last"),
    ...notes(session),
    counts(history, 0, history.last),
    verdict(session),
    html("p", {}, tally),
    ...(session.subject.isRenaming
      ? renamings(session)
      : [
          changed.length > 0 &&
            html("p", { class: "quiet" }, "Changed ", blockList(session, changed)),
        ]),
  ];
}

/**
 * @param {History} history
 * @param {number} from
 * @param {number} to
 */
function counts(history, from, to) {
  const [was, now] = [history.counts[from], history.counts[to]];
  const cells = /** @type {const} */ (["blocks", "edges", "instructions"]).map((what) => {
    const change = was[what] !== now[what] && html("span", { class: "was" }, `${was[what]} → `);
    return html(
      "div",
      {},
      html("b", {}, change, String(now[what])),
      " ",
      now[what] === 1 ? what.slice(0, -1) : what,
    );
  });
  return html("div", { class: "counts" }, cells);
}

/** @param {Session} session */
function verdict({ subject }) {
  const { verdict } = subject.data;
  if (!verdict) return undefined;
  const title = html("b", {}, verdict.agrees ? "✓ opt agrees." : "≠ opt differs.");
  const attributes = { id: "verdict", class: `notice ${verdict.agrees ? "good" : "bad"}` };
  return html("p", attributes, title, " ", inline(verdict.sentence));
}

/** @param {Session} session */
function changes(session) {
  const { history, frame } = session.stop;
  // What is gone reads best before what has taken it in.
  const all = history.changes(frame - 1, frame).sort((a, b) => Number(!b.after) - Number(!a.after));
  const body = html("div", { id: "diff" }, !all.length && "No instruction or edge changed.");
  const more = button("Show more", showMore);
  function showMore() {
    for (let rows = 0, change; rows < ROWS_AT_ONCE && (change = all.shift());) {
      const shown = trimmed(change.rows);
      body.append(changeTitle(session, change), listing(session, shown, frame));
      rows += shown.length;
    }
    more.hidden = !all.length;
  }
  showMore();
  return [html("h3", {}, "What changed"), body, more];
}

/**
 * @param {Session} session
 * @param {Change} change
 */
function changeTitle(session, { id, before, after }) {
  const { history, frame } = session.stop;
  const heir = history.heir(id, frame);
  /** @type {Child[]} */
  let fate = [before ? "" : " is new"];
  const then = before ? frame - 1 : frame;
  if (before && after && before.label !== after.label)
    fate = [" takes the name ", html("code", {}, `%${after.label}`)];
  else if (!after && heir === undefined)
    fate = [history.cause(frame).kind === "snapshot" ? " is gone" : " is removed"];
  else if (!after && heir !== undefined)
    fate = [` is ${history.merge(id)?.verb} `, blockButton(session, heir, then)];
  return html("h4", {}, blockButton(session, id, then), fate);
}

/**
 * Folds long unchanged stretches into gaps.
 * @param {DiffRow[]} rows
 */
function trimmed(rows) {
  const isNear = rows.map((_, index) =>
    rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(({ mark }) => mark !== " "),
  );
  return rows
    .map(({ line, mark }, index) => ({ line: isNear[index] ? line : undefined, mark }))
    .filter((_, index) => isNear[index] || index === 0 || isNear[index - 1]);
}
