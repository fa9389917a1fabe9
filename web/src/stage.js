// The panes in the middle of the page, and how they follow the session.

import { centredOn, hanging, middle, panned, zoomed } from "#camera";
import { fill } from "#dom";
import {
  READING_SCALE,
  cameraAt,
  canBeReadWhole,
  following,
  gaze,
  opening,
  scaleToFit,
  spotOf,
} from "#framing";
import { listen } from "#gestures";
import { Motion } from "#motion";
import { Pane } from "#pane";
import { around } from "#scene";

/** @import { Camera } from "#camera" */
/** @import { Spot } from "#framing" */
/** @import { Click } from "#gestures" */
/** @import { Act } from "#motion" */
/** @import { Scene } from "#scene" */
/** @import { Session, Update } from "#session" */

/** Milliseconds. */
const [GLIDE, HOLD, MORPH] = [260, 520, 380];
/** From further away than this, revealing a block zooms in on it. */
const FAR_SCALE = 0.4;

export class Stage {
  /** @type {Pane[]} */
  panes = [];
  #element;
  #session;
  #onMove;
  #motion = new Motion();
  /** Whether the reader has panned or zoomed. The scale is then theirs. */
  #isByHand = false;
  /** @type {number | undefined} The block that was last revealed, or held through a toggle. */
  #held;

  /**
   * @param {HTMLElement} element
   * @param {Session} session
   * @param {() => void} onMove
   */
  constructor(element, session, onMove) {
    this.#element = element;
    this.#session = session;
    this.#onMove = onMove;
    new ResizeObserver(() => this.#resize()).observe(element);
  }

  /** Where the camera is, unless the rest of a link would lead there anyway. */
  get spot() {
    const isAstray =
      this.#held !== undefined && this.#held !== this.#session.block && !canBeReadWhole(this.panes);
    return this.#isByHand || isAstray ? spotOf(this.#main) : undefined;
  }

  /**
   * Before the page around the stage changes: notes what the reader is looking at.
   * @param {Update} update
   */
  prepare(update) {
    if (update === "function") [this.#isByHand, this.#held] = [false, undefined];
    else if (update !== "view" && update !== "size") return;
    else if (this.#isByHand || this.#held !== undefined) {
      this.#motion.finish();
      const likely = [this.#held, this.#session.block];
      const [first, second = first] = this.panes;
      const pane =
        [second, first].find(({ picture }) => likely.some((id) => picture.box(id))) ?? second;
      this.#held = gaze(pane, [...likely, ...pane.picture.scene.focus]);
    }
  }

  /**
   * @param {Update} update
   * @param {Spot} [spot] From a link.
   */
  update(update, spot) {
    const isHurried = this.#motion.isPlaying;
    this.#motion.finish();
    const { scenes } = this.#session;
    const isElsewhere = scenes[0].history !== this.panes[0]?.picture.scene.history;
    if (isElsewhere || update === "stop") this.#held = undefined;
    if (update === "function" || update === "view") this.#setUp(scenes, spot);
    else if (update === "size") this.#resizeBlocks(scenes);
    else if (update === "stop" && (isElsewhere || !this.#motion.isWanted)) this.#cutTo(scenes);
    else if (update === "stop") this.#motion.play(this.#actsTo(scenes, isHurried));
    else if (update === "reveal") this.#revealChosen();
    else this.panes.forEach((pane) => pane.draw());
  }

  /** @type {(dx: number, dy: number) => void} */
  pan(dx, dy) {
    this.#moveByHand(({ camera }) => panned(camera, dx, dy));
  }

  /** @type {(factor: number, x?: number, y?: number) => void} */
  zoom(factor, x, y) {
    this.#moveByHand(({ camera, screen }) =>
      zoomed(camera, factor, x ?? screen.width / 2, y ?? screen.height / 2),
    );
  }

  fit() {
    const scale = scaleToFit(this.panes);
    this.#moveByHand(({ picture, screen }) => hanging(picture.bounds, screen, scale));
  }

  /** To the chosen block, or else to what the step is about. */
  zoomToBlock() {
    this.#held = this.#session.block;
    this.#moveByHand((pane) => {
      const { picture, screen } = pane;
      const box = picture.box(picture.find(this.#held ?? picture.scene.focus[0]));
      const top = box ? hanging(box, screen, 1) : hanging(picture.bounds, screen, 1);
      const fits = box && box.height < screen.height;
      return following(pane, this.#held, fits ? centredOn(...middle(box), screen, 1) : top);
    });
  }

  /** The pane that the panels speak of. */
  get #main() {
    return this.panes[this.#session.scenes.indexOf(this.#session.shown)] ?? this.panes[0];
  }

  /** @param {(pane: Pane) => Camera} move */
  #moveByHand(move) {
    this.#motion.finish();
    this.#isByHand = true;
    for (const pane of this.panes) pane.look(move(pane));
    this.#onMove();
  }

  /**
   * @param {Scene[]} scenes
   * @param {Spot | undefined} spot
   */
  #setUp(scenes, spot) {
    this.panes = scenes.map((scene) => new Pane(this.#session, scene));
    this.#element.style.setProperty("--panes", String(scenes.length));
    fill(this.#element, ...this.panes.map((pane) => pane.element));
    this.#isByHand = spot !== undefined;
    this.#show(spot ? this.panes.map((pane) => cameraAt(pane, spot)) : this.#opening());
    this.panes.forEach((pane, side) =>
      listen(pane.canvas, {
        pan: (dx, dy) => this.pan(dx, dy),
        zoom: (factor, x, y) => this.zoom(factor, x, y),
        click: (click) => this.#click(pane, side, click),
      }),
    );
  }

  #opening() {
    return opening(this.panes, this.#held ?? this.#session.block);
  }

  /** @param {Camera[]} cameras */
  #show(cameras) {
    this.panes.forEach((pane, index) => {
      pane.camera = cameras[index];
      pane.draw();
    });
  }

  #resize() {
    if (!this.panes.some((pane) => pane.isResized)) return;
    this.#motion.finish();
    this.#show(this.#isByHand ? this.panes.map((pane) => pane.recentred()) : this.#opening());
  }

  /** @param {Scene[]} scenes */
  #resizeBlocks(scenes) {
    const cameras = this.panes.map((pane, index) => {
      const held = pane.picture.find(this.#held);
      pane.turnTo(scenes[index], held === undefined ? undefined : { from: held, to: held });
      return following(pane, this.#held);
    });
    this.#show(this.#isByHand ? cameras : this.#opening());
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
    });
    this.#show(this.panes.map((pane) => this.#following(pane)));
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
    const [before] = around(subject, stop);
    if (pane.picture.scene.caption === before.caption) return [change, follow];
    const match = { duration: 0, start: () => pane.show(before) };
    return [match, follow, { duration: isHurried ? 0 : HOLD, start: () => {} }, change, follow];
  }

  /**
   * The block that stays still on the way to `scene`: the chosen one, or one that the step is about.
   * @param {Pane} pane
   * @param {Scene} scene
   */
  #anchor(pane, { history, frame, focus }) {
    const { picture, camera } = pane;
    // From afar it is the whole graph that should hold still.
    if (camera.scale < FAR_SCALE && this.#session.block === undefined) return undefined;
    const survivors = focus.filter((id) => history.block(id, frame));
    const candidates = [this.#session.block, ...survivors, ...picture.scene.focus, ...focus];
    for (const id of [...candidates, history.entry(frame)]) {
      const [from, to] = [history.heir(id, picture.scene.frame), history.heir(id, frame)];
      if (from !== undefined && to !== undefined) return { from, to };
    }
    return undefined;
  }

  /**
   * A graph that has outgrown the screen is made smaller, as long as it can still be read.
   * @param {Pane} pane
   */
  #following(pane) {
    const { block } = this.#session;
    const mayShrink = !this.#isByHand && block === undefined && canBeReadWhole(this.panes);
    const factor = mayShrink ? Math.min(1, scaleToFit(this.panes) / pane.camera.scale) : 1;
    return following(pane, block, zoomed(pane.camera, factor, pane.screen.width / 2, 0));
  }

  #revealChosen() {
    const { block } = this.#session;
    this.#held = block;
    const cameras = this.panes.map((pane) => {
      const { camera, screen, picture } = pane;
      const factor = camera.scale < FAR_SCALE ? READING_SCALE / camera.scale : 1;
      const near = zoomed(camera, factor, screen.width / 2, screen.height / 2);
      return picture.find(block) === undefined && factor === 1
        ? near
        : following(pane, block, near);
    });
    this.#show(cameras);
  }

  /**
   * @param {Pane} pane
   * @param {number} side
   * @param {Click} click
   */
  #click({ picture, camera }, side, { target, x, y, slack, isDouble }) {
    const session = this.#session;
    /** @type {[number, number]} */
    const point = [(x - camera.x) / camera.scale, (y - camera.y) / camera.scale];
    const reach = slack / camera.scale;
    const [name, inside] = [picture.nameAt(target), picture.blockAt(...point, 0)];
    const edge = inside === undefined ? picture.edgeAt(...point, reach) : undefined;
    const block = inside ?? (edge && !isDouble ? undefined : picture.blockAt(...point, reach));
    session.side = side;
    this.#held = block ?? edge?.to ?? this.#held;
    if (isDouble && block !== undefined) {
      session.chooseBlock(block);
      this.zoomToBlock();
    } else if (name) session.chooseName(name, picture.scene.frame);
    else if (block !== undefined) session.chooseBlock(block);
    else if (edge) session.chooseEdge(edge);
    else session.letGo();
  }
}
