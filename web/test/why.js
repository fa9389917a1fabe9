import assert from "node:assert/strict";

import { makePage } from "../tools/browser.js";
import { PHONE, PROJECTOR, pageTest, tap } from "./support.js";

const url = makePage("why", "examples/hot-loop.c");

for (const [name, screen] of Object.entries({ phone: PHONE, projector: PROJECTOR })) {
  pageTest(
    `the page of why fits a ${name}`,
    url,
    async (page) => {
      await tap(page, "#line-9 summary");
      await page.locator("#line-9 pre").waitFor();
      const { width } = screen.viewport;
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
      assert.ok((await page.locator("#line-9 code").boundingBox()).width > 280);
    },
    { ...screen, hasTouch: true },
  );
}
