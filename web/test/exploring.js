import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { makePage } from "../tools/browser.js";
import { flaws, labels, pageTest, press, scale, spot, text, texts } from "./support.js";

const url = makePage("view", "examples/all-four.ll", "--profile", "basic", "--with-opt");

pageTest("a block tells its history, and why it survived", url, async (page) => {
  await page.locator("[data-label=test] .title").click();
  assert.deepEqual(await texts(page, ".events li"), [
    "Input: there from the start",
    "step 4: merged into %fetch (merge-into-predecessor)",
  ]);
  await page.locator(".events").getByText("step 4").click();
  assert.deepEqual(await labels(page, ".card:has(.chosen)"), ["fetch"]);

  await page.locator(".events").getByText("%fetch").click();
  assert.match(await text(page, ".events"), /step 4: took the place of %test/);
  assert.match(await text(page, "#block"), /Why it survived\S/);
});

pageTest("a value lights up its definition and its uses", url, async (page) => {
  await page.locator("[data-label=fetch] [data-name='%i']").click();
  assert.deepEqual(await labels(page, ".card:has(.lit.definition)"), ["loop"]);
  assert.deepEqual(await labels(page, ".card:has(.lit.use)"), ["fetch", "found", "loop", "next"]);
  assert.match(await text(page, "#value"), /4 uses/);
  await press(page, "Escape");
  assert.equal(await page.locator(".lit").count(), 0);
});

pageTest("blocks and values can be chosen by keyboard alone", url, async (page) => {
  await press(page, "ArrowDown ArrowDown ArrowDown Enter");
  assert.match(await text(page, "#block h2"), /%loop/);
  for (let tabs = 0; tabs < 30 && (await text(page, ":focus")) !== "%more"; tabs++) {
    await press(page, "Tab");
  }
  await press(page, "Enter");
  assert.equal(await page.locator(".lit").count(), 2);
  assert.equal(await text(page, ":focus"), "%more");
  await press(page, "Escape Escape Escape");
  assert.ok(await page.locator("#inspector").isHidden());
});

pageTest("search marks blocks, and Enter goes through them", url, async (page) => {
  await press(page, "/");
  await page.keyboard.type("ICMP");
  assert.deepEqual(await labels(page, ".card:has(.found)"), ["loop", "test"]);
  await press(page, "Enter Enter");
  assert.equal(await text(page, "#found"), "2 of 2");
  assert.match(await text(page, "#block h2"), /%test/);
});

pageTest("keys and the pointer pan, zoom and fit", url, async (page) => {
  const [[x, y], fitted] = [await spot(page, "loop"), await scale(page)];
  await press(page, "Shift+ArrowRight");
  assert.deepEqual(await spot(page, "loop"), [x - 120, y]);
  await page.mouse.move(600, 400);
  await page.mouse.down();
  await page.mouse.move(650, 430);
  await page.mouse.up();
  assert.deepEqual(await spot(page, "loop"), [x - 70, y + 30]);
  assert.ok(await page.locator("#inspector").isHidden(), "a drag is no click");
  await press(page, "+");
  assert.ok((await scale(page)) > fitted);
  await press(page, "f");
  assert.deepEqual([await spot(page, "loop"), await scale(page)], [[x, y], fitted]);
});

pageTest("names only, back edges and dominators", url, async (page) => {
  assert.deepEqual(await labels(page, ".card.loop"), ["loop"]);
  assert.equal(await page.locator(".arrow.back").count(), 1);
  await press(page, "e n d");
  assert.equal(await page.locator(".arrow.back, .operand").count(), 0);
  assert.deepEqual(await flaws(page), []);
  assert.equal(await page.locator(".dominance").count(), 7);
  await page.locator("[data-label=fetch] .title").click();
  assert.deepEqual(await labels(page, ".card:has(.dominated)"), ["found", "next", "test"]);
});

pageTest(
  "the theme starts as the system's",
  url,
  async (page) => {
    const paper = () =>
      page.locator(".pane").evaluate((it) => getComputedStyle(it).backgroundColor);
    assert.equal(await paper(), "rgb(20, 24, 31)");
    await press(page, "t");
    assert.equal(await paper(), "rgb(255, 255, 255)");
  },
  { colorScheme: "dark" },
);

pageTest("before, after and opt's result stand side by side", url, async (page) => {
  await press(page, "3");
  assert.deepEqual(await texts(page, ".caption"), ["Before", "After", "opt's result: ✓ the same"]);
  assert.match(await text(page, "#verdict"), /opt agrees/);
  assert.ok((await labels(page, ".pane:last-child .card")).includes("common.ret"));
  assert.deepEqual(await flaws(page), []);
});

const heldBack = makePage("view", "examples/all-four.ll", "--stop-after", "1", "--with-opt");

pageTest("a difference from opt is flagged and accounted for", heldBack, async (page) => {
  assert.match(
    await text(page, "#verdict"),
    /opt differs.*another graph.*a difference is expected/,
  );
  assert.match(await text(page, "#functions"), /≠ opt/);
});

pageTest("the view is saved as an SVG that stands alone", `${url}#view=ends`, async (page) => {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "+ + + + x")]);
  assert.equal(download.suggestedFilename(), "find-before-after.svg");
  const svg = readFileSync(await download.path(), "utf8");
  assert.doesNotMatch(svg, /var\(/);
  const cards = await page.evaluate((svg) => {
    return new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll(".card").length;
  }, svg);
  assert.equal(cards, 8 + 5 + 5);
});

pageTest("the help lists the keys", url, async (page) => {
  await press(page, "?");
  assert.match(await page.getByRole("dialog").innerText(), /Next step/);
  await press(page, "Escape");
  assert.ok(await page.locator("#help").isHidden());
});
