// Regenerates the picture of the page in the README.

import { join } from "node:path";

import { launch, load, makePage, project } from "./browser.js";

const url = makePage("view", "examples/all-four.ll", "--profile", "basic");
const browser = await launch();
const page = await browser.newPage({
  viewport: { width: 1360, height: 800 },
  deviceScaleFactor: 1.5,
  reducedMotion: "reduce",
});
await load(page, `${url}#step=4`);
await page.keyboard.press("b");
await page.keyboard.press("f");
await page.screenshot({ path: join(project, "docs/images/page.png") });
await browser.close();
