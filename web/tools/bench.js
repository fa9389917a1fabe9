// Measures the page for all of stb_image, and for its load_jpeg_image with the callees inlined.
//
//   scripts/corpus.sh target/corpus
//   CFGLENS=target/release/cfglens npm run bench --prefix web -- target/corpus

import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";

import { launch, load, makePage, project, scratch } from "./browser.js";

const [LOADS, MOST_STEPS] = [5, 200];

const corpus = resolve(project, process.argv[2] ?? "target/corpus");
for (const stage of ["raw", "ssa", "mid"]) {
  const name = `stb_image.${stage}.bc`;
  console.log(`all of ${name}: ${megabytes(makePage("view", join(corpus, name)))}`);
}

const inlined = join(scratch, "inlined.bc");
const inline = ["-passes=cgscc(inline)", "-inline-threshold=1000"];
execFileSync("opt-22", [...inline, join(corpus, "stb_image.ssa.bc"), "-o", inlined]);
const single = makePage("view", inlined, "-f", "load_jpeg_image");

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
await load(page, single);
const [subject] = (await page.evaluate(async () => (await import("#data")).readIndex())).functions;
console.log(`${subject.demangled}, ${subject.before} blocks, ${subject.steps} steps`);
console.log(`  size: ${megabytes(single)}`);
console.log(`  first picture: ${spread(await firstPictures(single))}`);
// Without the animation, so that the time is to the finished picture.
await page.emulateMedia({ reducedMotion: "reduce" });
console.log(`  one step: ${spread(await steps())}`);
await page.keyboard.press("Home");
await page.keyboard.press("f");
console.log(`  one step, whole graph in sight: ${spread(await steps())}`);
await browser.close();

/** @param {string} url */
function megabytes(url) {
  return `${(statSync(new URL(url)).size / 1e6).toFixed(2)} MB`;
}

/** @param {number[]} times */
function spread(times) {
  const at = (share) => times.sort((a, b) => a - b)[Math.floor(share * (times.length - 1))];
  return `median ${at(0.5).toFixed(0)} ms, 95th percentile ${at(0.95).toFixed(0)} ms`;
}

/**
 * From the start of navigation until the frame after the one that first has a block in it.
 * @param {string} url
 */
async function firstPictures(url) {
  await page.addInitScript(() => {
    window.firstPicture = (async () => {
      while (!document.querySelector(".card")) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      return performance.now();
    })();
  });
  const times = [];
  while (times.length < LOADS) {
    await page.goto("about:blank");
    await load(page, url);
    times.push(await page.evaluate(() => window.firstPicture));
  }
  return times;
}

/** From each key press until the browser has painted the result. */
function steps() {
  return page.evaluate(
    async (count) => {
      const times = [];
      while (times.length < count) {
        const start = performance.now();
        document.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
        await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
        times.push(performance.now() - start);
      }
      return times;
    },
    Math.min(MOST_STEPS, subject.steps),
  );
}
