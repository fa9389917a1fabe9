// Animations, played one after another. Any input may cut them short.

/**
 * @typedef {(t: number) => void} Tween Draws the moment `t`, from 0 to 1.
 * @typedef {{ duration: number, start: () => Tween | void }} Act
 */

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Motion {
  /** @type {Act[]} */
  #acts = [];
  /** @type {Tween | void} */
  #tween = undefined;
  #request = 0;

  /** @param {Act[]} acts */
  play(acts) {
    this.finish();
    this.#acts = acts;
    this.#next();
  }

  get isWanted() {
    return !reducedMotion.matches;
  }

  get isPlaying() {
    return this.#request !== 0;
  }

  /** Jumps to the end of everything. */
  finish() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.#tween?.(1);
    this.#tween = undefined;
    for (const act of this.#acts.splice(0)) act.start()?.(1);
  }

  #next() {
    const act = this.#acts.shift();
    if (!act) return;
    const began = performance.now();
    this.#tween = act.start();
    const tick = () => {
      const t = act.duration ? Math.min(1, (performance.now() - began) / act.duration) : 1;
      this.#tween?.(t * t * (3 - 2 * t));
      this.#request = t < 1 ? requestAnimationFrame(tick) : 0;
      if (t < 1) return;
      this.#tween = undefined;
      this.#next();
    };
    tick();
  }
}
