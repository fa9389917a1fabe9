// What the reader can see of the page.

/** @typedef {import("playwright-core").Page} Page */

/**
 * How much of each element lies inside its pane or panel, from 0 to 1.
 * @type {(page: Page, selector: string) => Promise<number[]>}
 */
export const shares = (page, selector) =>
  page.locator(selector).evaluateAll((elements) =>
    elements.map((element) => {
      const [a, b] = [element, element.closest(".canvas, #details > section")].map((it) =>
        it.getBoundingClientRect(),
      );
      const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      return (Math.max(0, width) * Math.max(0, height)) / (a.width * a.height);
    }),
  );

/**
 * Whether there are `count` such elements, and all are whole.
 * @type {(page: Page, selector: string, count?: number) => Promise<boolean>}
 */
export async function areInSight(page, selector, count = 1) {
  const found = await shares(page, selector);
  return found.length === count && found.every((share) => share > 0.99);
}

/** @param {string} label */
export const frameOf = (label) => `[data-label="${label}"] > .frame`;

/**
 * The size of the code in each pane, in pixels.
 * @type {(page: Page) => Promise<number[]>}
 */
export const fontSizes = (page) =>
  page
    .locator(".graph > g")
    .evaluateAll((all) => all.map((g) => g.getCTM().a * parseFloat(getComputedStyle(g).fontSize)));

/** @type {(page: Page, name: string) => Promise<unknown>} */
export const showsFunction = (page, name) =>
  page.waitForFunction((name) => document.querySelector("h1").textContent === name, name);

/**
 * Makes the page's time pass at once, from now on.
 * @param {Page} page
 */
export async function stopClock(page) {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
}
