// The address holds all that is on show, and the browser's history works.

import assert from "node:assert/strict";

import { load, makePage } from "../tools/browser.js";
import { showsFunction } from "./sight.js";
import { labels, pageTest, press, spot, text } from "./support.js";

const four = makePage("view", "examples/all-four.ll", "--profile", "basic", "--with-opt");

/**
 * Opens the present address afresh, and checks that it shows the same.
 * @param {import("playwright-core").Page} page
 * @param {RegExp} ending Of the address, once it is up to date.
 */
async function reopen(page, ending) {
  const look = async () => [
    await page
      .locator(".graph > g > *")
      .evaluateAll((all) => all.map((it) => new XMLSerializer().serializeToString(it))),
    await text(page, "#details, .caption, #found, [aria-pressed=true]"),
    await spot(page, "loop"),
  ];
  await page.waitForURL(ending);
  const [url, was] = [page.url(), await look()];
  await page.goto("about:blank");
  await load(page, url);
  const is = await look();
  assert.deepEqual(is.slice(0, 2), was.slice(0, 2));
  assert.ok(
    is[2].every((value, axis) => Math.abs(value - was[2][axis]) <= 1),
    `${is[2]} ${was[2]}`,
  );
}

pageTest("a link restores the toggles, the choices and the camera", four, async (page) => {
  await press(page, "ArrowRight ArrowRight b n e d");
  await reopen(page, /step=2&before=1&names=1&back=0&show=dominators$/);
  await press(page, "n");
  await page.locator("[data-name='%i']").first().click();
  await press(page, "/");
  await page.keyboard.type("load");
  await press(page, "Enter Escape - Shift+ArrowLeft");
  await reopen(page, /block=fetch&line=1&value=%25i.*find=load&near=\w+&at=/);
});

pageTest(
  "a link of the first release opens as it did",
  `${four}#function=find&step=4&view=change&block=test`,
  async (page) => {
    assert.match(await text(page, ".caption"), /Before step 4/);
    assert.deepEqual(await labels(page, ".card:has(.chosen)"), ["fetch", "test"]);
  },
);

pageTest("a link to nowhere gets a notice", `${four}#function=nosuch&step=1`, async (page) => {
  assert.match(await text(page, "#warning"), /no function nosuch/);
  assert.equal(await text(page, "#position"), "0 / 5");
  await page.evaluate(() => (location.hash = "#function=find&block=nowhere"));
  await page.getByText("no block %nowhere").waitFor();
});

const several = makePage("view", "web/test/names.cpp");

pageTest(
  "Back undoes a run of steps, and a change of function",
  `${several}#function=parse_header`,
  async (page) => {
    await press(page, "]");
    await showsFunction(page, "parse");
    await press(page, "ArrowRight ArrowRight ]");
    await showsFunction(page, "count");
    const back = () => page.evaluate(() => history.back());
    await back();
    await page.getByText("After step 2").waitFor();
    await back();
    await page.locator(".caption", { hasText: "Input" }).waitFor();
    assert.equal(await text(page, "h1"), "parse");
    await back();
    await showsFunction(page, "parse_header");
  },
  {},
);
