// The address of what is on show: `#function=main&step=3&inner=2&view=ends&block=loop`.
// docs/page.md lists the fields.

import { STRUCTURES } from "#structure";

/** @import { Index } from "#data" */
/** @import { Spot } from "#framing" */
/** @import { Session } from "#session" */

/**
 * @param {Session} session
 * @param {Spot | undefined} spot Where the reader has moved the camera.
 */
export function linkTo(session, spot) {
  const { subject, stop, view, options, filter, block, edge, value } = session;
  const { history, frame } = session.shown;
  const label = (/** @type {number} */ id) => history.label(id, frame);
  const all = {
    function: subject.summary.name,
    step: stop.inside ?? stop.frame,
    inner: stop.inside !== undefined && stop.frame,
    view: view !== "steps" && view,
    block: block !== undefined && label(block),
    line: session.line ?? false,
    // The IR's %5 is not the machine code's.
    [value?.kind === "virtual register" ? "register" : "value"]: value?.spelling ?? false,
    from: edge !== undefined && label(edge.from),
    to: edge !== undefined && label(edge.to),
    pane: view !== "steps" && session.side !== undefined && session.side + 1,
    before: session.isBefore && 1,
    names: options.namesOnly && 1,
    back: !options.backEdges && 0,
    show: session.structure ?? false,
    find: session.query || false,
    filter: filter.text || false,
    graph: filter.graphOnly && 1,
    near: spot !== undefined && label(spot.block),
    at:
      spot !== undefined &&
      [Math.round(spot.dx), Math.round(spot.dy), +spot.scale.toPrecision(4)].join("_"),
  };
  const given = Object.entries(all).filter(([, it]) => it !== false);
  return `#${new URLSearchParams(given.map(([name, it]) => [name, String(it)]))}`;
}

/**
 * The function that the address names; without one, the first in which something happens.
 * @param {Index} index
 */
export function linkedFunction(index) {
  const eventful = index.functions.findIndex(({ steps, faults }) => steps > 0 || faults);
  return namedFunction(index) ?? Math.max(0, eventful);
}

/** @param {Index} index */
function namedFunction({ functions }) {
  const wanted = fields().get("function");
  const found = [
    functions.findIndex(({ name }) => name === wanted),
    functions.findIndex(({ demangled }) => demangled === wanted),
  ];
  return found.find((at) => at >= 0);
}

/**
 * Takes `session`, whose function is already the linked one, to the rest of the address.
 * @param {Session} session
 * @returns {{ spot: Spot | undefined, missing: string[] }} With what the page does not have.
 */
export function followLink(session) {
  const [{ subject }, given] = [session, fields()];
  const isLost = given.has("function") && namedFunction(session.index) === undefined;
  const missing = isLost ? [`function ${given.get("function")}`] : [];
  // The rest speaks of that other function.
  const own = isLost ? new URLSearchParams() : given;
  /** @param {string} name */
  const count = (name) => (/^\d+$/.test(own.get(name) ?? "") ? Number(own.get(name)) : undefined);

  const step = count("step");
  session.stop = subject.stop(step ?? 0, count("inner"));
  if (step !== undefined && step > subject.history.last) missing.push(`step ${step}`);
  const view = given.get("view") ?? (opensAtEnds(session) && step === undefined ? "ends" : "steps");
  const isOuter = session.stop.inside === undefined;
  session.view = view === "change" || (view === "ends" && isOuter) ? view : "steps";
  if (session.view === "ends" && step === undefined)
    session.stop = subject.stop(subject.history.last);
  session.isBefore = count("before") === 1 && session.view === "steps" && session.stop.frame > 0;
  session.options = { namesOnly: given.get("names") === "1", backEdges: given.get("back") !== "0" };
  session.structure = Object.keys(STRUCTURES).find((name) => name === given.get("show"));
  session.query = given.get("find")?.toLowerCase() ?? "";
  session.filter = { text: given.get("filter") ?? "", graphOnly: given.get("graph") === "1" };
  const pane = count("pane");
  session.side = pane && session.scenes[pane - 1] ? pane - 1 : undefined;

  const { history, frame } = session.shown;
  /** @param {string} field */
  const labelled = (field) => {
    const label = own.get(field);
    const id = label === null ? undefined : history.everLabelled(label, frame);
    if (label !== null && id === undefined && field === "block") missing.push(`block %${label}`);
    return id;
  };
  const [block, from, to, near] = ["block", "from", "to", "near"].map(labelled);
  [session.block, session.line] = [block, count("line")];
  session.edge = from === undefined || to === undefined ? undefined : { from, to };
  session.value = history.names.find(
    ({ kind, spelling }) =>
      kind !== "block" && spelling === own.get(kind === "virtual register" ? "register" : "value"),
  );
  const [dx, dy, scale] = (own.get("at") ?? "").split("_").map(Number);
  const isPlaced = near !== undefined && Number.isFinite(dx + dy + scale) && scale > 0;
  return { spot: isPlaced ? { block: near, dx, dy, scale } : undefined, missing };
}

const fields = () => new URLSearchParams(location.hash.slice(1));

/**
 * A diff does.
 * @param {Session} session
 */
function opensAtEnds({ subject: { history, isOneSided } }) {
  return isOneSided || (history.last === 1 && history.cause(1).kind === "snapshot");
}
