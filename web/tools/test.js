// Runs the browser tests, in Chromium and Firefox at once.
//
//   npm test                          all of them
//   npm test -- firefox steps         one browser, and test/steps.js
//   npm test -- chromium 'a block'    the tests whose names match

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const BROWSERS = ["chromium", "firefox"];

/** @type {(name: string) => string} */
const fileOf = (name) => fileURLToPath(new URL(`../test/${name}.js`, import.meta.url));

const words = process.argv.slice(2);
const browsers = words.filter((word) => BROWSERS.includes(word));
const file = words.find((word) => existsSync(fileOf(word))) ?? "all";
const patterns = words.filter((word) => word !== file && !browsers.includes(word));

const flags = ["--test-reporter=spec", ...patterns.map((it) => `--test-name-pattern=${it}`)];
const runs = (browsers.length ? browsers : BROWSERS).map((browser, at) => {
  // The first reports as it goes, and the other after it.
  const child = spawn(process.execPath, [...flags, fileOf(file)], {
    env: { ...process.env, TEST_BROWSER: browser },
    stdio: ["ignore", at === 0 ? "inherit" : "pipe", "inherit"],
  });
  return { browser, report: child.stdout && text(child.stdout), end: once(child, "close") };
});
for (const { browser, report, end } of runs) {
  console.log(`\n# ${browser}\n${(await report) ?? ""}`);
  const [status] = await end;
  if (status !== 0) process.exitCode = 1;
}
