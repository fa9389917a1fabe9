// Keeps the address bar and the browser's history in step with the page.

/** @import { Update } from "#session" */

/** Browsers limit how often the address may change. */
const DELAY = 150;

export class Address {
  #link;
  #timer = 0;
  /** @type {string | undefined} What the current entry is yet to be given. */
  #pending;
  /** @type {Update | undefined} What made the current entry. */
  #cause;

  /**
   * @param {() => string} link
   * @param {() => void} onTravel The reader has gone back or forward, or typed an address.
   */
  constructor(link, onTravel) {
    this.#link = link;
    addEventListener("popstate", () => {
      clearTimeout(this.#timer);
      this.#pending = this.#cause = undefined;
      onTravel();
    });
  }

  /**
   * Back undoes a change of function or view, or a whole run of steps.
   * @param {Update} [update] None if the page has only followed the address, or the camera moved.
   */
  note(update) {
    if (
      update === "function" ||
      update === "view" ||
      (update === "stop" && this.#cause !== "stop")
    ) {
      this.flush();
      this.#cause = update;
      history.pushState(null, "", this.#link());
    } else {
      clearTimeout(this.#timer);
      this.#pending = this.#link();
      this.#timer = setTimeout(() => this.flush(), DELAY);
    }
  }

  flush() {
    clearTimeout(this.#timer);
    if (this.#pending !== undefined) history.replaceState(null, "", this.#pending);
    this.#pending = undefined;
  }
}
