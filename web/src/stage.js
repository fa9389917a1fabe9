// The panes in the middle of the page, and how they follow the session.

import { fittingScale, hanging, panned, revealing, union, zoomed } from "#camera";
import { fill } from "#dom";
import { listen } from "#gestures";
import { Motion } from "#motion";
import { Pane } from "#pane";
import { around, ends } from "#scene";

/** @import { Act } from "#motion" */
/** @import { Scene } from "#scene" */
/** @import { Session, Update } from "#session" */

/** Milliseconds. */
const [GLIDE, HOLD, MORPH] = [260, 520, 380];
/** A picture that fits only below this scale opens at its entry instead, large enough to read. */
const SMALLEST_OPENING_SCALE = 0.4;
const READING_SCALE = 0.8;

export class Stage {
  /** @type {Pane[]} */
  panes = [];
  #element;
  #session;
  #motion = new Motion();

  /**
   * @param {HTMLElement} element
   * @param {Session} session
   */
  constructor(element, session) {
    this.#element = element;
    this.#session = session;
    new ResizeObserver(() => this.panes.forEach((pane) => pane.look(pane.camera))).observe(element);
  }

  /** @param {Update} update */
  update(update) {
    const isHurried = this.#motion.isPlaying;
    this.#motion.finish();
    const scenes = this.#scenes();
    const isElsewhere = scenes[0].history !== this.panes[0]?.picture.scene.history;
    if (update === "function" || update === "view") this.#setUp(scenes);
    else if (update === "stop" && (isElsewhere || !this.#motion.isWanted)) this.#cutTo(scenes);
    else if (update === "stop") this.#motion.play(this.#actsTo(scenes, isHurried));
    else this.panes.forEach((pane) => pane.draw());
    if (update === "reveal") this.#revealChosen();
  }

  /** @type {(dx: number, dy: number) => void} */
  pan(dx, dy) {
    this.#motion.finish();
    for (const pane of this.panes) pane.look(panned(pane.camera, dx, dy));
  }

  /** @type {(factor: number, x?: number, y?: number) => void} */
  zoom(factor, x, y) {
    this.#motion.finish();
    for (const pane of this.panes) {
      const { width, height } = pane.screen;
      pane.look(zoomed(pane.camera, factor, x ?? width / 2, y ?? height / 2));
    }
  }

  fit() {
    this.#motion.finish();
    const scale = this.#fittingScale();
    for (const pane of this.panes) pane.look(hanging(pane.picture.bounds, pane.screen, scale));
  }

  #fittingScale() {
    return Math.min(...this.panes.map((pane) => fittingScale(pane.picture.bounds, pane.screen)));
  }

  #scenes() {
    const { subject, stop, view, isBefore } = this.#session;
    if (view === "ends") return ends(subject);
    const sides = around(subject, stop);
    return view === "change" ? sides : [sides[isBefore ? 0 : 1]];
  }

  /** @param {Scene[]} scenes */
  #setUp(scenes) {
    this.panes = scenes.map((scene) => new Pane(this.#session, scene));
    fill(this.#element, ...this.panes.map((pane) => pane.element));
    const fitting = this.#fittingScale();
    for (const pane of this.panes) {
      const { picture, screen } = pane;
      const entry = picture.box(picture.scene.history.entry(picture.scene.frame)) ?? picture.bounds;
      const fits = fitting >= SMALLEST_OPENING_SCALE;
      pane.camera = hanging(fits ? picture.bounds : entry, screen, fits ? fitting : READING_SCALE);
      if (this.#session.view !== "ends" || pane.picture.chosen() !== undefined) {
        pane.camera = this.#following(pane);
      }
      pane.draw();
      listen(pane.canvas, {
        pan: (dx, dy) => this.pan(dx, dy),
        zoom: (factor, x, y) => this.zoom(factor, x, y),
        click: (target) => this.#click(pane, target),
      });
    }
  }

  /**
   * Without animation. That is also the way into the steps in a pass, where blocks have other ids.
   * @param {Scene[]} scenes
   */
  #cutTo(scenes) {
    this.panes.forEach((pane, index) => {
      const scene = scenes[index];
      const isSameHistory = scene.history === pane.picture.scene.history;
      pane.turnTo(scene, isSameHistory ? this.#anchor(pane, scene) : undefined);
      pane.camera = this.#following(pane);
      pane.draw();
    });
  }

  /**
   * Going forwards one step, first show what it matched; then change the picture around the block
   * in focus.
   * @param {Scene[]} scenes
   * @param {boolean} isHurried
   * @returns {Act[]}
   */
  #actsTo(scenes, isHurried) {
    const [pane] = this.panes;
    const { subject, stop, view, isBefore } = this.#session;
    const isNext = view === "steps" && !isBefore && pane.picture.scene.frame === stop.frame - 1;
    const isHeld = pane.picture.scene.caption === around(subject, stop)[0].caption;
    const pace = isHurried ? 0.4 : 1;
    /** @type {(duration: number, start: (pane: Pane, index: number) => (t: number) => void) => Act} */
    const together = (duration, start) => ({
      duration: duration * pace,
      start: () => {
        const tweens = this.panes.map(start);
        return (t) => tweens.forEach((tween) => tween(t));
      },
    });
    const change = together(MORPH, (each, index) =>
      each.morphTo(scenes[index], this.#anchor(each, scenes[index])),
    );
    const follow = together(GLIDE, (each) => each.glideTo(this.#following(each)));
    if (!isNext) return [change, follow];
    if (isHeld) return [change];
    const match = { duration: 0, start: () => pane.show(around(subject, stop)[0]) };
    return [match, follow, { duration: isHurried ? 0 : HOLD, start: () => {} }, change];
  }

  /**
   * The block that stays still on the way to `scene`: the chosen one, or one that the step is about.
   * @param {Pane} pane
   * @param {Scene} scene
   */
  #anchor(pane, { history, frame, focus }) {
    const { picture } = pane;
    const survivors = focus.filter((id) => history.block(id, frame));
    const candidates = [this.#session.block, ...survivors, ...picture.scene.focus, ...focus];
    for (const id of [...candidates, history.entry(frame)]) {
      const [from, to] = [history.heir(id, picture.scene.frame), history.heir(id, frame)];
      if (from !== undefined && to !== undefined) return { from, to };
    }
    return undefined;
  }

  /**
   * A camera that has the chosen block in sight, or else as much of the step as fits.
   * @param {Pane} pane
   */
  #following(pane) {
    const { picture, camera, screen } = pane;
    const chosen = picture.box(pane.picture.chosen());
    const boxes = chosen ? [chosen] : picture.scene.focus.flatMap((id) => picture.box(id) ?? []);
    if (!boxes.length) return revealing(camera, picture.bounds, screen);
    const wanted = boxes.reduce((kept, box) => {
      const both = union(kept, box);
      return fittingScale(both, screen) >= Math.min(1, camera.scale) ? both : kept;
    });
    return revealing(camera, wanted, screen);
  }

  #revealChosen() {
    for (const pane of this.panes) {
      const box = pane.picture.box(pane.picture.chosen());
      if (!box) continue;
      const scale = pane.camera.scale < SMALLEST_OPENING_SCALE ? READING_SCALE : pane.camera.scale;
      const { width, height } = pane.screen;
      const camera = zoomed(pane.camera, scale / pane.camera.scale, width / 2, height / 2);
      pane.look(revealing(camera, box, pane.screen));
    }
  }

  /**
   * @param {Pane} pane
   * @param {Element} target
   */
  #click({ picture }, target) {
    const name = target.closest("[data-name]")?.getAttribute("data-name");
    const id = target.closest("[data-block]")?.getAttribute("data-block");
    if (name) this.#session.chooseName(name);
    else if (id) this.#session.chooseBlock(picture.ownId(Number(id)));
    else this.#session.letGo();
  }
}
