// The panel's part of a structure: what it means, and its tree or table.

import { html } from "#dom";
import { EXIT } from "#flow";
import { blockButton, blockList } from "#parts";
import { STRUCTURES } from "#structure";

/** @import { Flow } from "#flow" */
/** @import { Session } from "#session" */
/** @import { Tree } from "#walks" */

/** Of a larger tree, only the surroundings of the chosen block are listed. */
const MOST_BLOCKS = 150;
const MOST_ANCESTORS = 4;

/** @param {Session} session */
export function outline(session) {
  if (session.structure === undefined) return undefined;
  const { title, meaning, outline, related } = STRUCTURES[session.structure];
  const { history, frame, caption } = session.shown;
  const found = outline?.(history.at(frame).flow);
  return html(
    "section",
    { id: "outline" },
    html("h3", {}, title, session.scenes.length > 1 && ` · ${caption}`),
    html("p", { class: "quiet" }, meaning),
    found && (found.roots.length ? listed(session, found.tree, found.roots) : "There is none."),
    related && table(session, related),
  );
}

/**
 * Each block that is related to others, with those.
 * @param {Session} session
 * @param {(flow: Flow, id: number) => number[]} related
 */
function table(session, related) {
  const { graph, flow } = session.shown.history.at(session.shown.frame);
  if (graph.size > MOST_BLOCKS) return html("p", {}, "Choose a block to have its own listed.");
  const cells = [...graph.keys()].flatMap((id) => {
    const others = related(flow, id);
    return others.length
      ? [html("dt", {}, blockButton(session, id)), html("dd", {}, blockList(session, others))]
      : [];
  });
  return cells.length ? html("dl", {}, cells) : "No block has any.";
}

/**
 * @param {Session} session
 * @param {Tree} tree
 * @param {number[]} roots
 */
function listed(session, tree, roots) {
  const { history, frame } = session.shown;
  const chosen = history.heir(session.block, frame);
  const isLarge = tree.parent.size > MOST_BLOCKS;
  const isInTree = chosen !== undefined && (tree.parent.has(chosen) || roots.includes(chosen));
  const path =
    isLarge && isInTree ? [chosen, ...tree.ancestors(chosen).slice(0, MOST_ANCESTORS)] : [];
  const open = path.length ? path : roots;
  /** @type {(ids: number[]) => HTMLElement} */
  const list = (ids) => {
    const shown = ids.filter((id, at) => at < MOST_BLOCKS || path.includes(id));
    const items = shown.map((id) => {
      const children = tree.children.get(id) ?? [];
      const below = children.length > 0 && (!isLarge || open.includes(id) ? list(children) : " …");
      const name = id === EXIT ? "(the end)" : blockButton(session, id);
      return html("li", { "aria-current": id === chosen && "true" }, name, below);
    });
    const rest = ids.length - shown.length;
    return html("ul", {}, items, rest > 0 && html("li", {}, `and ${rest} more`));
  };
  return html(
    "div",
    { class: "tree" },
    isLarge &&
      html("p", { class: "quiet" }, "Only a part is listed: that around the chosen block."),
    list(path.length ? path.slice(-1) : roots),
  );
}
