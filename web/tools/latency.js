// Measures `--watch`: from saving a small C file to its new picture in the browser.
//
//   CFGLENS=target/release/cfglens node web/tools/latency.js

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { launch, load, project } from "./browser.js";
import { watching } from "./watcher.js";

const SAVES = 11;

const loop = readFileSync(join(project, "examples/loop.c"), "utf8");
/** @type {(version: number) => string} */
const source = (version) => `int version_${version}_(int x) { return x > 3 ? x / 7 : 1; }\n${loop}`;

const browser = await launch();
const page = await browser.newPage({ reducedMotion: "reduce" });
// The page notes the time itself, so that looking for the picture is not counted.
await page.addInitScript(() => {
  const look = () => {
    if (document.querySelector(".card, .pair")) setTimeout(() => (window.shownAt = Date.now()));
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
});

for (const command of ["view", "pipeline", "why"]) {
  await watching(command, source(0), async (url, save) => {
    await load(page, url);
    const times = [];
    for (let version = 1; version <= SAVES; version++) {
      await page.waitForTimeout(300);
      const savedAt = Date.now();
      save(source(version));
      await page.getByText(`version_${version}_`).first().waitFor({ state: "attached" });
      const shownAt = await page.waitForFunction(() => window.shownAt);
      times.push((await shownAt.jsonValue()) - savedAt);
    }
    times.sort((a, b) => a - b);
    console.log(`${command}: median ${times[SAVES >> 1]} ms, slowest ${times.at(-1)} ms`);
  });
}
await browser.close();
