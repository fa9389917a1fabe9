// Stepping forwards by itself.

/** @import { Session } from "#session" */

/** Milliseconds for each step: its animation, and a moment to read. */
const PACE = 1900;

export class Player {
  #session;
  #onToggle;
  #timer = 0;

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

  toggle() {
    if (this.isPlaying) return this.pause();
    this.#timer = setInterval(() => this.#advance(), PACE);
    if (this.#isAtEnd()) this.#session.goToPosition(0);
    else this.#advance();
    this.#onToggle();
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#onToggle();
  }

  #advance() {
    this.#session.goToPosition(this.#session.position + 1);
    if (this.#isAtEnd()) this.pause();
  }

  #isAtEnd() {
    return this.#session.position === this.#session.subject.stops.length - 1;
  }
}
