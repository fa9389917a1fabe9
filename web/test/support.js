// Every test loads its page afresh, and fails if that logs an error or asks for anything.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import axe from "axe-core";

import { driver, launch, load, scratch } from "../tools/browser.js";

/** @import { Options, Page } from "../tools/browser.js" */

/** @type {Options} */
const USUAL = {
  viewport: { width: 1400, height: 860 },
  colorScheme: "light",
  reducedMotion: "reduce",
};
/** @type {Options} */
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };
/** @type {Options} */
export const PROJECTOR = { viewport: { width: 1024, height: 768 } };

const browser = await launch();
after(() => browser.close());

// A new tab costs more than most tests, so those that change only these settings share one.
const CHANGEABLE = ["viewport", "colorScheme", "hasTouch"];
const shared = await driver.newPage(browser, USUAL);
// Between a file and about:blank, a tab would change its process.
const BLANK = pathToFileURL(join(scratch, "blank.html")).href;
writeFileSync(new URL(BLANK), "<!doctype html>");

/**
 * A test that starts on an empty tab.
 * @param {string} name
 * @param {(page: Page) => Promise<void>} check
 * @param {Options} [options] `{}` asks for a tab of its own, as a test that sets the clock must.
 */
export function tabTest(name, check, options) {
  const settings = { ...USUAL, ...options };
  const keys = Object.keys(options ?? { viewport: true });
  const isShared = keys.length > 0 && keys.every((key) => CHANGEABLE.includes(key));
  test(name, async () => {
    const page = isShared ? shared : await driver.newPage(browser, settings);
    const complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    try {
      await page.setViewportSize(settings.viewport);
      await driver.setMedia(page, settings);
      await check(page);
      assert.deepEqual(complaints, []);
    } finally {
      for (const event of ["console", "pageerror", "request"]) page.removeAllListeners(event);
      await (isShared ? page.goto(BLANK) : page.close());
    }
  });
}

/**
 * @param {string} name
 * @param {string} url
 * @param {(page: Page) => Promise<void>} check
 * @param {Options} [options] As for `tabTest`.
 */
export function pageTest(name, url, check, options) {
  /** @param {Page} page */
  const loadAndCheck = async (page) => {
    const requests = [];
    page.on("request", (request) => requests.push(request.url().split("#")[0]));
    await load(page, url);
    await check(page);
    // Firefox reports what the page holds or makes itself, too.
    const isForeign = (it) => it !== url.split("#")[0] && !/^(data|blob):/.test(it);
    assert.deepEqual(requests.filter(isForeign), []);
  };
  tabTest(name, loadAndCheck, options);
}

// Playwright's own `tap` does nothing in Firefox. These need the option `hasTouch`.

/** @type {(page: Page, selector: string) => Promise<void>} */
export async function tap(page, selector) {
  await page.locator(selector).scrollIntoViewIfNeeded();
  await driver.touch(page, [[await middle(page, selector)]]);
}

/** @type {(page: Page, from: number[], to: number[]) => Promise<void>} */
export const drag = (page, from, to) => driver.touch(page, [stroke(from, to)]);

/**
 * Two fingers around a point, which end `factor` times as far apart as they began.
 * @type {(page: Page, around: number[], factor: number) => Promise<void>}
 */
export function pinch(page, [x, y], factor) {
  const strokes = [-40, 40].map((dx) => stroke([x + dx, y], [x + dx * factor, y]));
  return driver.touch(page, strokes);
}

/** @type {(from: number[], to: number[]) => number[][]} */
const stroke = (from, to) =>
  [0, 0.5, 1].map((part) => from.map((start, axis) => start + (to[axis] - start) * part));

/** @type {(page: Page, selector: string) => Promise<number[]>} */
export async function middle(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return [x + width / 2, y + height / 2].map(Math.round);
}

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

/**
 * What axe finds wrong with the page as it stands.
 * @type {(page: Page) => Promise<string[]>}
 */
export async function violations(page) {
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
    );
  });
}
