import assert from "node:assert/strict";

import { makePage } from "../tools/browser.js";
import {
  PROJECTOR,
  drag,
  middle,
  pageTest,
  pinch,
  press,
  scale,
  spot,
  tap,
  text,
} from "./support.js";

const url = makePage("view", "examples/all-four.ll", "--profile", "basic");
const TABLET = { ...PROJECTOR, hasTouch: true };

pageTest(
  "a finger drags the graph, two zoom it, and a tap chooses",
  url,
  async (page) => {
    await press(page, "f");
    const [[x, y], fitted] = [await spot(page, "loop"), await scale(page)];
    const [left, top] = await middle(page, "#stage");
    await drag(page, [left, top], [left + 60, top + 40]);
    assert.deepEqual(await spot(page, "loop"), [x + 60, y + 40]);

    await pinch(page, [left, top], 2);
    assert.equal(((await scale(page)) / fitted).toFixed(2), "2.00");
    assert.equal(await page.evaluate(() => visualViewport.scale), 1, "the page itself stays");
    assert.equal(await page.locator(".chosen").count(), 0, "neither is a tap");

    await tap(page, "[data-command=fit]");
    await page.waitForFunction(
      (fitted) => Math.abs(document.querySelector(".graph > g").getCTM().a - fitted) < 1e-6,
      fitted,
    );
    await tap(page, "[data-label=loop] .title");
    assert.match(await text(page, "#block h2"), /%loop/);
    await tap(page, "[data-command=next]");
    await page.locator("#position", { hasText: "1 / 5" }).waitFor();
  },
  TABLET,
);
