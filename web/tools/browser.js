// Makes pages with the built cfglens, and opens them in the system's Chromium.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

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

export function launch() {
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} url
 */
export async function load(page, url) {
  await page.goto(url);
  await page.locator(".card").first().waitFor({ state: "attached" });
}
