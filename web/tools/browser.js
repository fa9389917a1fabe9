// Makes pages with the built cfglens, and opens them in the system's Chromium or Firefox.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/**
 * @typedef {import("playwright-core").Browser} Browser
 * @typedef {import("playwright-core").Page} Page
 * @typedef {import("playwright-core").BrowserContextOptions} Options
 *
 * @typedef {object} Driver What is done differently in each browser.
 * @property {() => Promise<Browser>} launch
 * @property {(browser: Browser, options: Options) => Promise<Page>} newPage
 * @property {(page: Page, options: Options) => Promise<void>} setMedia
 * @property {(page: Page, paths: number[][][]) => Promise<void>} touch Each finger's points.
 */

export const browserName = process.env.TEST_BROWSER ?? "chromium";
/** @type {{driver: Driver}} */
export const { driver } = await import(`./${browserName}.js`);
export const { launch } = driver;

export const project = fileURLToPath(new URL("../..", import.meta.url));

export const cfglens = resolve(project, process.env.CFGLENS ?? "target/debug/cfglens");
export const scratch = mkdtempSync(join(tmpdir(), "cfglens-page-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
let pagesMade = 0;

/**
 * Runs cfglens in the project's root, and returns the URL of the page that it wrote.
 * @param {string} command
 * @param {string[]} args
 */
export function makePage(command, ...args) {
  const file = join(scratch, `${pagesMade++}.html`);
  execFileSync(cfglens, [command, "-o", file, ...args], { cwd: project, stdio: "pipe" });
  return pathToFileURL(file).href;
}

/**
 * @param {Page} page
 * @param {string} url
 */
export async function load(page, url) {
  await page.goto(url);
  await page.locator(".card, .pair").first().waitFor({ state: "attached" });
}
