// The address of what is on show: `#function=main&step=3&inner=2&view=ends&block=loop`.

/** @import { Index } from "#data" */
/** @import { Session } from "#session" */

/** @param {Session} session */
export function linkTo({ subject, stop, view, block }) {
  const fields = new URLSearchParams({ function: subject.summary.name });
  fields.set("step", String(stop.inside ?? stop.frame));
  if (stop.inside !== undefined) fields.set("inner", String(stop.frame));
  if (view !== "steps") fields.set("view", view);
  if (block !== undefined) fields.set("block", stop.history.label(block, stop.frame));
  return `#${fields}`;
}

/**
 * The function that the address names; without one, the first in which something happens.
 * @param {Index} index
 */
export function linkedFunction({ functions }) {
  const wanted = fields().get("function");
  const named = functions.findIndex(({ name, demangled }) =>
    [name, demangled].includes(wanted ?? ""),
  );
  if (named >= 0) return named;
  return Math.max(
    0,
    functions.findIndex(({ steps, faults }) => steps > 0 || faults),
  );
}

/**
 * Takes `session`, whose function is already the linked one, to the rest of the address.
 * @param {Session} session
 */
export function followLink(session) {
  const { subject } = session;
  session.stop = subject.stop(count("step") ?? 0, count("inner"));
  const { history, frame, inside } = session.stop;
  const isDiff = history.last === 1 && history.cause(1).kind === "snapshot";
  const view = fields().get("view") ?? (isDiff && !fields().has("step") ? "ends" : "steps");
  session.view = view === "change" || (view === "ends" && inside === undefined) ? view : "steps";
  if (session.view === "ends" && !fields().has("step")) session.stop = subject.stop(history.last);
  const label = fields().get("block");
  if (label !== null) session.block = history.labelled(label, frame) ?? history.labelled(label, 0);
}

const fields = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} name */
function count(name) {
  const text = fields().get(name) ?? "";
  return /^\d+$/.test(text) ? Number(text) : undefined;
}
