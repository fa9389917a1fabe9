// Every test loads its page afresh, and fails if that logs an error or asks for anything.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch, load } from "../tools/browser.js";

const browser = await launch();
after(() => browser.close());

// A new tab costs more than most tests, so those that change no settings share one.
const shared = await newPage({});

/** @param {import("playwright-core").BrowserContextOptions} options */
function newPage(options) {
  const viewport = { width: 1400, height: 860 };
  return browser.newPage({ viewport, reducedMotion: "reduce", ...options });
}

/**
 * @param {string} name
 * @param {string} url
 * @param {(page: Page) => Promise<void>} check
 * @param {import("playwright-core").BrowserContextOptions} [options] For a tab of its own.
 */
export function pageTest(name, url, check, options) {
  test(name, async () => {
    const page = options ? await newPage(options) : shared;
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => {
      if (request.url() !== url.split("#")[0]) complaints.push(`requested ${request.url()}`);
    });
    try {
      await load(page, url);
      await check(page);
      assert.deepEqual(complaints, []);
    } finally {
      for (const event of ["console", "pageerror", "request"]) page.removeAllListeners(event);
      await (options ? page.close() : page.goto("about:blank"));
    }
  });
}

/** @typedef {import("playwright-core").Page} Page */

/** @type {(page: Page, keys: string) => Promise<void>} */
export async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

/** @type {(page: Page, selector: string) => Promise<string[]>} */
export const texts = (page, selector) => page.locator(selector).allTextContents();

/** @type {(page: Page, selector: string) => Promise<string>} */
export const text = async (page, selector) => (await texts(page, selector)).join("\n");

/** @type {(page: Page, selector?: string) => Promise<string[]>} */
export const labels = (page, selector = ".card") =>
  page.locator(selector).evaluateAll((cards) => cards.map((card) => card.dataset.label).sort());

/**
 * The middle of a card's top side, on screen.
 * @type {(page: Page, label: string) => Promise<number[]>}
 */
export const spot = (page, label) =>
  page.locator(`.card[data-label="${label}"]`).evaluate((card) => {
    const middle = new DOMPoint(card.querySelector(".frame").width.baseVal.value / 2, 0);
    const { x, y } = middle.matrixTransform(card.getScreenCTM());
    return [Math.round(x), Math.round(y)];
  });

/** @type {(page: Page) => Promise<number>} */
export const scale = (page) =>
  page
    .locator(".graph > g")
    .first()
    .evaluate((g) => g.getCTM().a);

/**
 * What is wrong with the picture: text outside its card, or an arrow that ends at no card.
 * @type {(page: Page) => Promise<string[]>}
 */
export const flaws = (page) =>
  page.evaluate(() => {
    const boxOf = (element) => element.getBoundingClientRect();
    const frames = [...document.querySelectorAll(".frame")].map(boxOf);
    const spilling = [...document.querySelectorAll(".card text")].filter((text) => {
      const [inner, outer] = [text, text.closest(".card").querySelector(".frame")].map(boxOf);
      return inner.left < outer.left || inner.right > outer.right || inner.bottom > outer.bottom;
    });
    const stray = [...document.querySelectorAll(".head")].map(boxOf).filter((head) => {
      const isHit = ({ left, right, top }) =>
        Math.abs(top - head.bottom) < 3 && left < head.right && head.left < right;
      return !frames.some(isHit);
    });
    return [...spilling.map((text) => text.textContent), ...stray.map(() => "a stray arrow")];
  });
