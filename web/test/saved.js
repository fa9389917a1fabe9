// A saved SVG, away from the page's styles and scripts.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { load, makePage, scratch } from "../tools/browser.js";
import { flaws, labels, press, tabTest } from "./support.js";

/** @import { Page } from "../tools/browser.js" */

const url = makePage("view", "examples/all-four.ll", "--profile", "basic");

/** @type {(page: Page) => Promise<string[]>} */
const paints = (page) =>
  page.locator(".card .frame, .card .title, .head").evaluateAll((parts) => {
    const styles = parts.map((part) => getComputedStyle(part));
    return [...new Set(styles.map(({ fill, stroke }) => `${fill} ${stroke}`))].sort();
  });

/**
 * In the open SVG's own pixels: a spot inside each card that no text covers, with its colour.
 * @type {(page: Page) => Promise<{x: number, y: number, fill: string}[]>}
 */
const samples = (page) =>
  page.locator(".card .frame").evaluateAll((frames) =>
    frames.map((frame) => {
      const { left, width, top } = frame.getBoundingClientRect();
      const [x, y] = [left + width / 2, top + 3].map(Math.floor);
      return { x, y, fill: getComputedStyle(frame).fill };
    }),
  );

/** @type {(page: Page, png: Buffer, spots: {x: number, y: number}[]) => Promise<string[]>} */
const coloursAt = (page, png, spots) =>
  page.evaluate(
    async ([base64, spots]) => {
      const bytes = Uint8Array.from(atob(base64), (it) => it.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]));
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d", {
        willReadFrequently: true,
      });
      canvas.drawImage(image, 0, 0);
      const colour = ({ x, y }) => canvas.getImageData(x, y, 1, 1).data.slice(0, 3).join(", ");
      return spots.map((spot) => `rgb(${colour(spot)})`);
    },
    [png.toString("base64"), spots],
  );

for (const colorScheme of ["light", "dark"]) {
  tabTest(
    `a ${colorScheme} SVG looks the same by itself, and in librsvg`,
    async (page) => {
      await load(page, `${url}#view=ends`);
      const shown = [await labels(page), await paints(page)];
      const [download] = await Promise.all([page.waitForEvent("download"), press(page, "x")]);
      const file = join(scratch, `${colorScheme}.svg`);
      await download.saveAs(file);

      await page.goto(pathToFileURL(file).href);
      assert.deepEqual([await labels(page), await paints(page)], shown);
      assert.deepEqual(await flaws(page), []);

      const spots = await samples(page);
      const drawn = await coloursAt(page, execFileSync("rsvg-convert", [file]), spots);
      assert.deepEqual(
        drawn,
        spots.map(({ fill }) => fill),
      );
    },
    { colorScheme },
  );
}
