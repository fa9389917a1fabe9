// A list with one chosen row, which draws only the rows in sight.

import { fill, html } from "#dom";

/** @import { Child } from "#dom" */

const SPARE_ROWS = 8;

/** @template Item */
export class Listbox {
  /** @type {Item[]} */
  #items = [];
  #chosen = -1;
  #element;
  #rowHeight;
  #draw;
  #rows = html("div", { class: "rows", role: "presentation" });

  /**
   * @param {HTMLElement} element
   * @param {number} rowHeight
   * @param {(item: Item) => Child[]} draw
   * @param {(item: Item, byPointer: boolean) => void} choose
   */
  constructor(element, rowHeight, draw, choose) {
    this.#element = element;
    this.#rowHeight = rowHeight;
    this.#draw = draw;
    element.append(this.#rows);
    element.addEventListener("scroll", () => this.#paint());
    new ResizeObserver(() => this.#paint()).observe(element);
    this.#rows.addEventListener("click", ({ clientY }) => {
      const top = this.#rows.getBoundingClientRect().top;
      const item = this.#items[Math.floor((clientY - top) / rowHeight)];
      if (item !== undefined) choose(item, true);
    });
    element.addEventListener("keydown", (event) => {
      const index = this.#indexAfter(event.key);
      if (index === undefined || event.shiftKey || !this.#items.length) return;
      event.preventDefault();
      event.stopPropagation();
      choose(this.#items[Math.max(0, Math.min(index, this.#items.length - 1))], false);
    });
  }

  /**
   * @param {Item[]} items
   * @param {number} chosen
   */
  show(items, chosen) {
    [this.#items, this.#chosen] = [items, chosen];
    this.#rows.style.height = `${items.length * this.#rowHeight}px`;
    const { scrollTop, clientHeight } = this.#element;
    // One more row stays in sight on either side, to show what comes next.
    const highest = (chosen - 1) * this.#rowHeight;
    const lowest = (chosen + 2) * this.#rowHeight - clientHeight;
    if (chosen >= 0) this.#element.scrollTop = Math.min(highest, Math.max(lowest, scrollTop));
    this.#paint();
  }

  /** @param {string} key */
  #indexAfter(key) {
    const page = Math.floor(this.#element.clientHeight / this.#rowHeight);
    return new Map([
      ["ArrowUp", this.#chosen - 1],
      ["ArrowDown", this.#chosen + 1],
      ["PageUp", this.#chosen - page],
      ["PageDown", this.#chosen + page],
      ["Home", 0],
      ["End", Infinity],
    ]).get(key);
  }

  #paint() {
    const { id, scrollTop, clientHeight } = this.#element;
    const first = Math.max(0, Math.floor(scrollTop / this.#rowHeight) - SPARE_ROWS);
    const count = Math.ceil(clientHeight / this.#rowHeight) + 2 * SPARE_ROWS;
    const rows = this.#items.slice(first, first + count).map((item, offset) => {
      const index = first + offset;
      const attributes = {
        id: `${id}-${index}`,
        role: "option",
        "aria-selected": String(index === this.#chosen),
        "aria-posinset": index + 1,
        "aria-setsize": this.#items.length,
        style: `top:${index * this.#rowHeight}px;height:${this.#rowHeight}px`,
      };
      return html("div", attributes, this.#draw(item));
    });
    fill(this.#rows, rows);
    const active = rows[this.#chosen - first];
    if (active) this.#element.setAttribute("aria-activedescendant", active.id);
    else this.#element.removeAttribute("aria-activedescendant");
  }
}
