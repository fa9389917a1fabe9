import assert from "node:assert/strict";

import { makePage } from "../tools/browser.js";
import { flaws, labels, pageTest, press, text } from "./support.js";

const values = makePage("view", "tests/broken/values.ll", "--as-is");

pageTest("a use is marked, with the path that misses its definition", values, async (page) => {
  assert.deepEqual(await labels(page, ".card.faulty"), ["exit"]);
  assert.equal(await page.locator(".arrow.fault-path").count(), 2);
  assert.match(await text(page, ".card .fault"), /%twice does not dominate/);
  assert.deepEqual(await flaws(page), []);
  await page.locator(".faults button").click();
  assert.match(await text(page, "#block .faults"), /use not dominated on line 11/);
  await press(page, "n");
  assert.deepEqual(await labels(page, ".card.faulty"), ["exit"]);
});

const blocks = makePage("view", "tests/broken/blocks.ll", "--as-is");

pageTest("an empty block has room for its fault", `${blocks}#function=empty`, async (page) => {
  assert.match(await text(page, ".card .fault"), /no terminator/);
  assert.deepEqual(await flaws(page), []);
});
