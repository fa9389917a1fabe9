// Everything the reader can do, in one table for the keys, the buttons and the help.

import { byId, fill, html, inputById } from "#dom";
import { download, toSvg } from "#export";
import { STRUCTURES } from "#structure";
import { changesGraph, placeOf } from "#subject";

/** @import { App } from "#app" */
/** @import { View } from "#session" */

/**
 * @typedef {object} Command
 * @property {string} keys Separated by spaces, as `keyOf` names them. The help shows the first.
 * @property {string} help
 * @property {(app: App) => void} run
 */

const PAN = 120;
const ZOOM = 1.25;

/** @type {(keys: string, help: string, run: Command["run"]) => Command} */
const command = (keys, help, run) => ({ keys, help, run });

/** @type {(view: View) => Command["run"]} */
const viewing = (view) => (app) => app.session.setView(view);

/** @type {(direction: number, index: number) => Command["run"]} */
const stepping =
  (direction, index) =>
  ({ session }) => {
    // Even with no step to take, it leads from the two ends back to the timeline.
    session.goTo(session.stopsAhead(direction).at(index) ?? session.stop);
  };

/** @type {(direction: number) => Command["run"]} */
const leaping = (direction) => (app) => {
  const stop = app.session.stopsAhead(direction).find(changesGraph);
  if (stop) app.session.goTo(stop);
  else app.announce(`No ${direction > 0 ? "later" : "earlier"} change of the graph`);
};

/** @type {(id: string) => Command["run"]} */
const typingIn = (id) => () => {
  // A hidden field cannot take the focus.
  byId(id).closest("[hidden]")?.removeAttribute("hidden");
  inputById(id).focus();
  inputById(id).select();
};

/**
 * By the heading in the help, then by the `data-command` of the button, if there is one.
 * @type {Record<string, Record<string, Command>>}
 */
const GROUPS = {
  Timeline: {
    next: command("→", "Next step", stepping(1, 0)),
    previous: command("←", "Previous step", stepping(-1, 0)),
    first: command("Home", "First step", stepping(-1, -1)),
    last: command("End", "Last step", stepping(1, -1)),
    nextChange: command(". >", "Next change of the graph", leaping(1)),
    previousChange: command(", <", "Previous change of the graph", leaping(-1)),
    filter: command("Q", "Filter the passes or steps", typingIn("stop-filter")),
    play: command("Space P", "Play or pause", (app) => app.player.toggle()),
    before: command("B", "Hold the moment before this step", (app) => app.session.toggleBefore()),
    open: command("O", "Open a pass into our steps", (app) => app.session.toggleSteps()),
  },
  Choosing: {
    nextBlock: command("↓ J", "Next block", (app) => app.finder.walk(1)),
    previousBlock: command("↑ K", "Previous block", (app) => app.finder.walk(-1)),
    nextChanged: command("C", "Next changed block", (app) => app.finder.walkChanges()),
    inspect: command("Enter I", "Go to the block's panel, and its values", (app) => app.inspect()),
    letGo: command("Escape", "Let go of the value, edge or block", (app) => app.letGo()),
    find: command("/", "Find in the graph", typingIn("find")),
    findFunction: command("G", "Find a function", typingIn("function-filter")),
    nextFunction: command("]", "Next function", (app) => app.functions.move(1)),
    previousFunction: command("[", "Previous function", (app) => app.functions.move(-1)),
  },
  Moving: {
    zoomIn: command("+ =", "Zoom in (or Ctrl and the wheel)", (app) => app.stage.zoom(ZOOM)),
    zoomOut: command("-", "Zoom out", (app) => app.stage.zoom(1 / ZOOM)),
    fit: command("F 0", "Fit the whole graph", (app) => app.stage.fit()),
    zoomToBlock: command("Z", "Zoom to the chosen block (or double-click)", (app) =>
      app.stage.zoomToBlock(),
    ),
    left: command("Shift+←", "Pan left (or drag)", (app) => app.stage.pan(PAN, 0)),
    right: command("Shift+→", "Pan right", (app) => app.stage.pan(-PAN, 0)),
    up: command("Shift+↑", "Pan up", (app) => app.stage.pan(0, PAN)),
    down: command("Shift+↓", "Pan down", (app) => app.stage.pan(0, -PAN)),
  },
  Showing: {
    steps: command("1", "One picture, step by step", viewing("steps")),
    change: command("2", "Both sides of this step", viewing("change")),
    ends: command("3", "Before and after, with opt's result", viewing("ends")),
    namesOnly: command("N", "Names only", (app) => app.session.toggle("namesOnly")),
    backEdges: command("E", "Back edges and loop headers", (app) =>
      app.session.toggle("backEdges"),
    ),
    dominators: command("D", "Dominator tree", ({ session }) =>
      session.setStructure(session.structure === "dominators" ? undefined : "dominators"),
    ),
    structure: command("S", "Next structure: post-dominators, frontiers, loops…", ({ session }) => {
      const names = Object.keys(STRUCTURES);
      session.setStructure(names[names.indexOf(session.structure ?? "") + 1]);
    }),
    theme: command("T", "Light or dark", switchTheme),
    link: command("L", "Copy a link to what is on show", copyLink),
    export: command("X", "Save this view as SVG", exportView),
    help: command("?", "These keys", () => helpDialog().showModal()),
  },
};

const COMMANDS = new Map(Object.values(GROUPS).flatMap((group) => Object.entries(group)));

const helpDialog = () => /** @type {HTMLDialogElement} */ (byId("help"));

/** @param {App} app */
export function bindCommands(app) {
  for (const button of document.querySelectorAll("[data-command]")) {
    const { keys, help, run } = COMMANDS.get(button.getAttribute("data-command") ?? "") ?? {};
    button.setAttribute("title", `${help} (${keys?.split(" ")[0]})`);
    button.addEventListener("click", () => run?.(app));
  }
  document.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    if (event.ctrlKey || event.metaKey || event.altKey || isForTarget(key, event.target)) return;
    const found = [...COMMANDS.values()].find(({ keys }) => keys.split(" ").includes(key));
    if (!found || helpDialog().open) return;
    event.preventDefault();
    found.run(app);
  });
  fill(byId("keys"), Object.entries(GROUPS).map(helpSection));
}

/** @param {KeyboardEvent} event */
function keyOf({ key, shiftKey }) {
  const arrow = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" }[key];
  if (arrow) return shiftKey ? `Shift+${arrow}` : arrow;
  return key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
}

/**
 * Whether the focused element has its own use for the key.
 * @param {string} key
 * @param {EventTarget | null} target
 */
function isForTarget(key, target) {
  if (!(target instanceof Element) || key === "Escape") return false;
  if (target.matches("input[type=search]")) return true;
  if (target.matches("select")) return ["↑", "↓", "Space", "Enter"].includes(key);
  if (target.closest("#details") && ["↑", "↓"].includes(key)) return true;
  return target.matches("button, summary, [type=checkbox]") && ["Space", "Enter"].includes(key);
}

/** @param {[string, Record<string, Command>]} group */
function helpSection([title, group]) {
  const rows = Object.values(group).flatMap(({ keys, help }) => [
    html("dt", {}, html("kbd", {}, keys.split(" ")[0])),
    html("dd", {}, help),
  ]);
  return html("section", {}, html("h3", {}, title), html("dl", {}, rows));
}

function switchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
}

/** @param {App} app */
async function copyLink(app) {
  app.address.flush();
  try {
    await navigator.clipboard.writeText(location.href);
    app.announce("Link copied");
  } catch {
    app.announce("The link is in the address bar");
  }
}

/** @param {App} app */
function exportView({ session, stage }) {
  const place = session.view === "ends" ? "before-after" : placeOf(session.stop);
  const name = `${session.subject.summary.name.slice(0, 80)}-${place}`;
  download(name, toSvg(stage.panes.map((pane) => pane.picture)));
}
