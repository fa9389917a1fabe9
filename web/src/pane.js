// One picture with its camera. Only what is in or near sight is in the document.

import { between, overlap, panned, pinned, sight } from "#camera";
import { fill, html, svg } from "#dom";
import { morph } from "#morph";
import { LEGIBLE_SCALE, Picture } from "#picture";

/** @import { Box, Camera, Size } from "#camera" */
/** @import { Tween } from "#motion" */
/** @import { Scene } from "#scene" */
/** @import { Session } from "#session" */

/** @typedef {{ from: number, to: number } | undefined} Anchor */

/** How many screens beyond each side are drawn, so that panning seldom draws again. */
const SPARE_SCREENS = 0.2;

export class Pane {
  /** @type {Camera} */
  camera = { x: 0, y: 0, scale: 1 };
  #session;
  #caption = html("div", { class: "caption" });
  #world = svg("g");
  canvas = html("div", { class: "canvas" }, svg("svg", { class: "graph" }, this.#world));
  element = html("div", { class: "pane" }, this.#caption, this.canvas);
  /** @type {{ area: Box, scale: number, screen: Size } | undefined} */
  #drawn;

  /**
   * @param {Session} session
   * @param {Scene} scene
   */
  constructor(session, scene) {
    this.#session = session;
    this.picture = new Picture(session, scene);
  }

  get screen() {
    return { width: this.canvas.clientWidth, height: this.canvas.clientHeight };
  }

  /** Since it was last drawn. */
  get isResized() {
    const [was, now] = [this.#drawn?.screen, this.screen];
    return was?.width !== now.width || was.height !== now.height;
  }

  /** The camera that has in the middle what was there before the pane was resized. */
  recentred() {
    const [was, now] = [this.#drawn?.screen ?? this.screen, this.screen];
    return panned(this.camera, (now.width - was.width) / 2, (now.height - was.height) / 2);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.picture = new Picture(this.#session, scene);
    this.draw();
  }

  draw() {
    const { scale } = this.camera;
    const area = sight(this.camera, this.screen, SPARE_SCREENS);
    this.#drawn = { area, scale, screen: this.screen };
    this.#caption.textContent = this.#caption.title = this.picture.scene.caption;
    this.#place(this.picture.sprites((box) => overlap(box, area), scale));
    this.#aim(this.camera);
  }

  /** @param {Camera} camera */
  look(camera) {
    this.#aim(camera);
    const drawn = this.#drawn;
    if (
      !drawn ||
      detailAt(drawn.scale) !== detailAt(camera.scale) ||
      !holds(drawn.area, sight(camera, this.screen, 0))
    )
      this.draw();
  }

  /**
   * @param {Camera} camera
   * @returns {Tween}
   */
  glideTo(camera) {
    const start = this.camera;
    return (t) => this.look(between(start, camera, t));
  }

  /**
   * Changes to `scene` without drawing. The block `from`, which becomes `to`, stays put.
   * @param {Scene} scene
   * @param {Anchor} anchor
   */
  turnTo(scene, anchor) {
    const from = this.picture.box(anchor?.from);
    this.picture = new Picture(this.#session, scene);
    const to = this.picture.box(anchor?.to);
    if (from && to) this.camera = pinned(this.camera, from, to);
  }

  /**
   * As `turnTo`, animated.
   * @param {Scene} scene
   * @param {Anchor} anchor
   * @returns {Tween}
   */
  morphTo(scene, anchor) {
    const [old, start] = [this.picture, this.camera];
    this.turnTo(scene, anchor);
    const [fresh, end] = [this.picture, this.camera];
    this.#caption.textContent = scene.caption;
    /** @type {Tween | undefined} */
    let tween;
    return (t) => {
      this.#aim(between(start, end, t));
      if (t === 1) return this.draw();
      if (!tween) {
        const [was, is] = [start, end].map((camera) => sight(camera, this.screen, 0.1));
        const morphing = morph(old, was, fresh, is, start.scale);
        this.#place(morphing.sprites);
        tween = morphing.tween;
      }
      tween(t);
    };
  }

  /** @param {{ element: Element }[]} sprites */
  #place(sprites) {
    fill(
      this.#world,
      sprites.map(({ element }) => element),
    );
    this.#world.classList.toggle("far", this.camera.scale < LEGIBLE_SCALE);
  }

  /** @param {Camera} camera */
  #aim(camera) {
    this.camera = camera;
    const { x, y, scale } = camera;
    this.#world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }
}

/**
 * From afar names are sized to the screen, so each halving of the scale is drawn anew.
 * @param {number} scale
 */
const detailAt = (scale) => Math.min(0, Math.floor(Math.log2(scale / LEGIBLE_SCALE)));

/** @type {(outer: Box, inner: Box) => boolean} */
const holds = (outer, inner) =>
  outer.x <= inner.x &&
  outer.y <= inner.y &&
  outer.x + outer.width >= inner.x + inner.width &&
  outer.y + outer.height >= inner.y + inner.height;
