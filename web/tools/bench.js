// Measures the page for all of stb_image, and for its load_jpeg_image with the callees inlined.
// Given a page instead of the corpus, it times that page's first function.
//
//   scripts/corpus.sh target/corpus
//   CFGLENS=target/release/cfglens npm run bench --prefix web -- target/corpus

import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { launch, load, makePage, project, scratch } from "./browser.js";

const [LOADS, STEPS] = [3, 20];

const given = resolve(project, process.argv[2] ?? "target/corpus");
const url = given.endsWith(".html") ? pathToFileURL(given).href : pagesOfCorpus(given);

const browser = await launch();
// Without the animation, so that a step's time is to its finished picture.
const options = { viewport: { width: 1440, height: 900 }, reducedMotion: "reduce" };
const page = await browser.newPage(options);
const devTools = await page.context().newCDPSession(page);
await devTools.send("Performance.enable");

await load(page, url);
const { functions } = await page.evaluate(async () => (await import("#data")).readIndex());
const [{ demangled, before, steps }] = functions;
console.log(`${demangled}, ${before} blocks, ${steps} steps: ${megabytes(url)}`);
await measure("first picture", LOADS, async () => {
  await page.reload();
  await page.locator(".card").first().waitFor({ state: "attached" });
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
});
await measure("one step", STEPS, () => pressAndPaint("ArrowRight"));
await pressAndPaint("f");
await measure("one step with the whole graph in sight", STEPS, () => pressAndPaint("ArrowRight"));
await browser.close();

/**
 * Prints the sizes of the whole module's pages, and returns the page of the large function.
 * @param {string} corpus
 */
function pagesOfCorpus(corpus) {
  for (const stage of ["raw", "ssa", "mid"]) {
    const name = `stb_image.${stage}.bc`;
    console.log(`all of ${name}: ${megabytes(makePage("view", join(corpus, name)))}`);
  }
  const inlined = join(scratch, "inlined.bc");
  const inline = ["-passes=cgscc(inline)", "-inline-threshold=1000"];
  execFileSync("opt-22", [...inline, join(corpus, "stb_image.ssa.bc"), "-o", inlined]);
  return makePage("view", inlined, "-f", "load_jpeg_image");
}

/** @param {string} url */
function megabytes(url) {
  return `${(statSync(new URL(url)).size / 1e6).toFixed(2)} MB`;
}

/** @param {string} key */
function pressAndPaint(key) {
  return page.evaluate((key) => {
    document.dispatchEvent(new KeyboardEvent("keydown", { key }));
    return new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  }, key);
}

/**
 * Prints the mean time of `action`. The CPU time, of all the renderer's threads, holds on a busy
 * machine too.
 * @param {string} name
 * @param {number} times
 * @param {() => Promise<unknown>} action
 */
async function measure(name, times, action) {
  const clocks = async () => {
    const { metrics } = await devTools.send("Performance.getMetrics");
    return [metrics.find(({ name }) => name === "ProcessTime").value * 1000, performance.now()];
  };
  const start = await clocks();
  for (let done = 0; done < times; done++) await action();
  const [cpu, wall] = (await clocks()).map((end, at) => Math.round((end - start[at]) / times));
  console.log(`  ${name}: ${cpu} ms CPU, ${wall} ms elapsed`);
}
