// Stepping forwards by itself.

/** @import { Session } from "#session" */

/** Milliseconds for each step: its animation, and a moment to read. */
const PACE = 1900;

export class Player {
  #session;
  #onToggle;
  #timer = 0;
  #isStepping = false;

  /**
   * @param {Session} session
   * @param {() => void} onToggle
   */
  constructor(session, onToggle) {
    this.#session = session;
    this.#onToggle = onToggle;
  }

  get isPlaying() {
    return this.#timer !== 0;
  }

  /** The two ends have no steps between them. */
  get canPlay() {
    return this.#session.view !== "ends" && this.#session.listedStops.length > 1;
  }

  toggle() {
    if (this.isPlaying || !this.canPlay) return this.#pause();
    this.#timer = setInterval(() => this.#advance(), PACE);
    this.#advance();
    this.#onToggle();
  }

  /** The reader has gone somewhere else, where playing on would take them away again. */
  giveWay() {
    if (!this.#isStepping) this.#pause();
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#onToggle();
  }

  /** From the end, it starts again. */
  #advance() {
    const session = this.#session;
    this.#isStepping = true;
    session.goTo(session.stopsAhead(1)[0] ?? session.listedStops[0]);
    this.#isStepping = false;
    if (!session.stopsAhead(1).length) this.#pause();
  }
}
