// Ties the session to the parts of the page.

import { Address } from "#address";
import { bindCommands } from "#commands";
import { readFunction, readIndex } from "#data";
import { byId, fill, html, inputById } from "#dom";
import { Finder } from "#finder";
import { inspect } from "#inspector";
import { followLink, linkTo, linkedFunction } from "#link";
import { FunctionList, StopList } from "#lists";
import { Player } from "#player";
import { Session } from "#session";
import { Stage } from "#stage";
import { tell } from "#story";
import { STRUCTURES } from "#structure";
import { Subject, nameOf, placeOf } from "#subject";

/** @import { Update } from "#session" */

/** A longer name gives way to its short title. */
const LONGEST_HEADING = 48;

export function start() {
  return open().catch((error) => {
    warn(`This browser cannot show the page: ${error}`);
    throw error;
  });
}

/** @param {string | null} text */
function warn(text) {
  Object.assign(byId("warning"), { textContent: text, hidden: !text });
}

async function open() {
  const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  const index = await readIndex();
  byId("title").textContent = index.title;
  byId("subtitle").textContent = index.subtitle;
  warn(index.warning ?? (index.functions.length ? null : "There is no function to show."));
  if (!index.functions.length) return fill(byId("stage"));

  const number = linkedFunction(index);
  const subject = new Subject(index.functions[number], await readFunction(number));
  const app = new App(new Session(index, subject));
  app.followLink();
  app.update("function");
  byId("stage").focus({ preventScroll: true });
}

export class App {
  /** @type {ReturnType<typeof followLink> | undefined} What a link has left for the next update. */
  #linked;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.address = new Address(
      () => linkTo(session, this.stage.spot),
      () => session.openFunction(linkedFunction(session.index), () => this.followLink()),
    );
    /** @type {Stage} */
    this.stage = new Stage(byId("stage"), session, () => this.address.note());
    this.functions = new FunctionList(session);
    this.stops = new StopList(session);
    this.finder = new Finder(session);
    this.player = new Player(session, () => this.#updateButtons());
    session.onUpdate = (update) => this.update(update);
    bindCommands(this);
    const [slider, structure] = [inputById("timeline"), inputById("structure")];
    slider.addEventListener("input", () =>
      session.goTo(session.subject.stops[slider.valueAsNumber]),
    );
    structure.append(
      ...Object.entries(STRUCTURES).map(([value, { title }]) => html("option", { value }, title)),
    );
    structure.addEventListener("input", () => session.setStructure(structure.value || undefined));
  }

  followLink() {
    this.#linked = followLink(this.session);
  }

  /** @param {Update} update */
  update(update) {
    const [{ session }, linked] = [this, this.#linked];
    this.#linked = undefined;
    this.stage.prepare(update);
    document.body.dataset.view = session.view;
    if (["function", "view", "stop"].includes(update)) this.player.giveWay();
    if (update === "function") this.#showFunction(linked?.missing ?? []);
    keepingFocus(() => {
      tell(byId("story"), session);
      inspect(byId("inspector"), session);
    });
    if (update === "stop") byId("story").scrollTop = 0;
    if (update === "reveal" || linked) scrollToMatch(byId("inspector"));
    byId("spoken").textContent = spoken(session, update);
    this.stops.update();
    this.finder.update();
    this.#updateTimeline();
    this.#updateButtons();
    this.stage.update(update, linked?.spot);
    // On a phone the lists and panels are below the graph that they lead to.
    const isFromBelow = document.activeElement?.closest("nav, #details") && update !== "choice";
    if (isFromBelow && !linked) byId("stage").scrollIntoView({ block: "nearest" });
    // An address that leads nowhere stays, so that the reader can see what is wrong with it.
    if (!linked?.missing.length) this.address.note(linked ? undefined : update);
  }

  /** @param {string[]} missing What a link has asked for in vain. */
  #showFunction(missing) {
    const { subject, index } = this.session;
    const { demangled, title } = subject.summary;
    const short = [title.scope, title.leaf].filter(Boolean).join("::");
    const name = demangled.length > LONGEST_HEADING ? short : demangled;
    this.functions.update();
    Object.assign(byId("function-name"), { textContent: name, title: demangled });
    document.title = `${name} · ${index.title} · cfglens`;
    const notice =
      missing.length > 0 &&
      `The link names what this page does not have: no ${missing.join(", no ")}. It shows ${name}.`;
    warn([index.warning, notice].filter(Boolean).join("\n"));
  }

  inspect() {
    if (this.session.block === undefined) this.finder.walk(1);
    byId("inspector").focus();
  }

  /** Escape first leads back to the graph, and there lets go. */
  letGo() {
    if (document.activeElement?.closest("input, select, #details")) byId("stage").focus();
    else this.session.letGo();
  }

  /** @param {string} text */
  announce(text) {
    fill(byId("toast"), html("span", {}, text));
  }

  #updateTimeline() {
    const { subject, stop, position } = this.session;
    const slider = inputById("timeline");
    slider.max = String(subject.stops.length - 1);
    slider.valueAsNumber = position;
    slider.setAttribute("aria-valuetext", `${placeOf(stop)}, ${nameOf(stop)}`);
    const number = stop.inside === undefined ? stop.frame : `${stop.inside}.${stop.frame}`;
    byId("position").textContent = `${number} / ${subject.history.last}`;
    // The number of blocks at each stop, as a skyline over the slider.
    const heights = subject.stops.map(({ history, frame }) => history.counts[frame].blocks);
    const highest = heights.reduce((a, b) => Math.max(a, b), 1);
    const outline = heights.map((height, x) => `H${x}V${highest - height}`).join("");
    byId("skyline").setAttribute("viewBox", `0 0 ${Math.max(1, heights.length - 1)} ${highest}`);
    byId("skyline").firstElementChild?.setAttribute("d", `M0 ${highest}${outline}V${highest}`);
  }

  #updateButtons() {
    const { options, view, isBefore, stop, structure } = this.session;
    inputById("structure").value = structure ?? "";
    document
      .querySelector("[data-command=play]")
      ?.toggleAttribute("disabled", !this.player.canPlay);
    const hasNoBefore = view !== "steps" || stop.frame === 0;
    document.querySelector("[data-command=before]")?.toggleAttribute("disabled", hasNoBefore);
    const views = { steps: false, change: false, ends: false, [view]: true };
    const states = { ...options, ...views, before: isBefore, play: this.player.isPlaying };
    for (const [name, isOn] of Object.entries(states)) {
      document.querySelector(`[data-command=${name}]`)?.setAttribute("aria-pressed", String(isOn));
    }
  }
}

/**
 * What a screen reader says of the update.
 * @param {Session} session
 * @param {Update} update
 */
function spoken({ stop, block }, update) {
  const { history, frame } = stop;
  if (update === "choice" || update === "size") return "";
  if (update === "reveal" && block !== undefined) return `Block ${history.label(block, frame)}`;
  const cause = history.cause(frame);
  return `${placeOf(stop)}: ${cause.kind === "step" ? cause.sentence : nameOf(stop)}`;
}

/**
 * Only the panel scrolls: on a phone, the page would carry the graph away.
 * @param {HTMLElement} panel
 */
function scrollToMatch(panel) {
  const row = panel.querySelector(".row[aria-current]");
  const offset = row && row.getBoundingClientRect().top - panel.getBoundingClientRect().top;
  panel.scrollTop = offset === null ? 0 : panel.scrollTop + offset - panel.clientHeight / 2;
}

/**
 * Rebuilds the panels without dropping the keyboard's place in them.
 * @param {() => void} rebuild
 */
function keepingFocus(rebuild) {
  const focused = document.activeElement;
  const panel = focused?.closest("#story, #inspector");
  if (!focused || !(panel instanceof HTMLElement)) return rebuild();
  const alike = () =>
    [...panel.querySelectorAll("button")].filter((it) => it.textContent === focused.textContent);
  const place = alike().findIndex((button) => button === focused);
  rebuild();
  (panel.hidden ? byId("stage") : (alike()[place] ?? panel)).focus({ preventScroll: true });
}
