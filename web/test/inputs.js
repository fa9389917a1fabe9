import assert from "node:assert/strict";

import { makePage } from "../tools/browser.js";
import { flaws, labels, pageTest, press, text, texts } from "./support.js";

const awkward = makePage("view", "tests/inputs/awkward-names.ll", "--with-opt");

pageTest("awkward names stay plain text", awkward, async (page) => {
  assert.deepEqual(await labels(page), ["</script><i>x</i>", "a|b {c} <d>", "entry"]);
  await page.locator(".card [data-name*=script]").click();
  assert.match(await text(page, "#block h2"), /%<\/script><i>x<\/i>/);
  const names = await texts(page, "#functions .name");
  assert.equal(names.length, 7);
  for (const name of names) {
    await page.waitForFunction((name) => document.querySelector("h1").textContent === name, name);
    for (const keys of ["ArrowRight", "3", "1"]) {
      await press(page, keys);
      assert.deepEqual(await flaws(page), []);
      assert.equal(await page.locator("i, d").count(), 0);
    }
    await press(page, "]");
  }
});

pageTest("a link can name any function", `${awkward}#function=Same`, async (page) => {
  await page.locator(".card .operand").click();
  assert.match(await text(page, "#block h2"), /%größe/);
  await press(page, "[");
  await page.waitForURL(/function=\.\.%2Fup%2Fand%2Fout/);
});

const cpp = makePage("view", "examples/destructor.cpp");

pageTest("functions are found by their demangled names", cpp, async (page) => {
  const wanted = await page.locator("#functions .name[title*='(']").first().getAttribute("title");
  await press(page, "g");
  await page.keyboard.type(wanted);
  assert.equal(await page.locator("#functions .name").getAttribute("title"), wanted);
  assert.match(await text(page, "#functions .quiet"), /^\d+ → \d+ blocks? · \d+ steps?$/);
  await page.keyboard.type("nothing");
  assert.deepEqual(await texts(page, "#functions .name"), []);
});

const withSource = makePage("view", "examples/loop.c", "--with-opt", "--", "-g");

pageTest(
  "debug info brings the source line",
  `${withSource}#step=1&block=for.body`,
  async (page) => {
    assert.deepEqual(await texts(page, "#block .source"), [
      "loop.c:9 total += values[i];",
      "loop.c:8 for (int i = 0; i < count; i++)",
    ]);
    assert.equal(await text(page, "[data-label='for.end'] .place"), "loop.c:10");
    assert.match(await text(page, "#verdict"), /opt agrees/);
  },
);

const withSwitch = makePage("view", "examples/switch.c");

pageTest("a switch's edges carry their cases", withSwitch, async (page) => {
  await press(page, "n");
  assert.match(await text(page, ".arrow:has(.pill)"), /default/);
  assert.deepEqual(await flaws(page), []);
});
