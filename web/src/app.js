// Ties the session to the parts of the page.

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
import { Subject, nameOf, placeOf } from "#subject";

/** @import { Update } from "#session" */

/** Browsers limit how often the address may change. */
const ADDRESS_DELAY = 150;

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
  if (!index.functions.length) return;

  const number = linkedFunction(index);
  const subject = new Subject(index.functions[number], await readFunction(number));
  const session = new Session(index, subject);
  followLink(session);
  new App(session).update("function");
  byId("stage").focus();
}

export class App {
  #addressTimer = 0;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.stage = new Stage(byId("stage"), session);
    this.functions = new FunctionList(session);
    this.stops = new StopList(session);
    this.finder = new Finder(session);
    this.player = new Player(session, () => this.#updateButtons());
    session.onUpdate = (update) => this.update(update);
    bindCommands(this);
    const slider = inputById("timeline");
    slider.addEventListener("input", () => this.stepBy(slider.valueAsNumber - session.position));
    addEventListener("hashchange", () => {
      clearTimeout(this.#addressTimer);
      session.openFunction(linkedFunction(session.index), () => followLink(session));
    });
  }

  /** @param {Update} update */
  update(update) {
    const { session } = this;
    document.body.dataset.view = session.view;
    if (update === "function") {
      this.player.pause();
      this.functions.update();
      byId("function-name").textContent = session.subject.summary.demangled;
      document.title = `${session.subject.summary.demangled} · ${session.index.title} · cfglens`;
    }
    keepingFocus(() => {
      tell(byId("story"), session);
      inspect(byId("inspector"), session);
    });
    if (update === "stop") byId("story").scrollTop = 0;
    byId("spoken").textContent = spoken(session, update);
    this.stops.update();
    this.finder.update();
    this.#updateTimeline();
    this.#updateButtons();
    this.stage.update(update);
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => this.writeAddress(), ADDRESS_DELAY);
  }

  /** @param {number} offset */
  stepBy(offset) {
    this.player.pause();
    this.session.goToPosition(this.session.position + offset);
  }

  inspect() {
    if (this.session.block === undefined) this.finder.walk(1);
    byId("inspector").focus();
  }

  /** Escape first leads back to the graph, and there lets go. */
  letGo() {
    if (document.activeElement?.closest("input, #details")) byId("stage").focus();
    else this.session.letGo();
  }

  writeAddress() {
    history.replaceState(null, "", linkTo(this.session));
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
    const { options, view, isBefore, stop } = this.session;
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
  if (update === "choice") return "";
  if (update === "reveal" && block !== undefined) return `Block ${history.label(block, frame)}`;
  const cause = history.cause(frame);
  return `${placeOf(stop)}: ${cause.kind === "step" ? cause.sentence : nameOf(stop)}`;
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
