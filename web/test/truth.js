// What the panels state of values, blocks and functions.

import assert from "node:assert/strict";

import { makePage } from "../tools/browser.js";
import { areInSight, frameOf, showsFunction } from "./sight.js";
import { labels, pageTest, press, text, texts } from "./support.js";

/** @type {(page: import("playwright-core").Page, name: string, scope?: string) => Promise<void>} */
const choose = (page, name, scope = "") =>
  page.locator(`${scope} [data-name="${name}"]`).first().click();

const values = makePage("view", "web/test/values.ll", "--stop-after", "0");

pageTest("each operand is a use, and a type is no value", values, async (page) => {
  for (const name of ["%x", "%same"]) {
    await choose(page, name);
    assert.match(await text(page, "#value"), /2 uses in/);
  }
  assert.equal(await page.locator(".lit.definition").count(), 1);
  await choose(page, "%n");
  assert.match(await text(page, "#value"), /it is a parameter1 use in%loop/);
  assert.equal(await page.locator("[data-name='%struct.Pair']").count(), 0);
});

const four = makePage("view", "examples/all-four.ll", "--profile", "basic", "--with-opt");

pageTest(
  "a value is looked up in the picture that it is chosen in",
  `${four}#step=3`,
  async (page) => {
    await choose(page, "%merge");
    await press(page, "b");
    assert.match(await text(page, "#value"), /does not exist yet. It comes with step 3/);
    await press(page, "3 f");
    await choose(page, "%common.ret.op", ".pane:last-child");
    assert.match(await text(page, "#inspector"), /opt's result.*Defined in%common.ret1 use/);
    assert.match(await text(page, "#verdict"), /names .* are not compared/);

    await page.locator("[data-label='common.ret'] .title").click();
    assert.deepEqual(await labels(page, ".card:has(.chosen)"), ["common.ret", "found", "found"]);
  },
);

pageTest(
  "a block whose labels alone change is not painted as changed",
  `${four}#step=5`,
  async (page) => {
    assert.deepEqual(await labels(page, ".card.changed"), []);
    assert.deepEqual(await labels(page, ".card.rewired"), ["found", "loop"]);
  },
);

const unnamed = makePage("view", "web/test/unnamed-entry.ll");

pageTest(
  "a step calls blocks by the names that they had before it",
  `${unnamed}#step=1`,
  async (page) => {
    assert.match(await text(page, "#story"), /Matched %next %0/);
    assert.deepEqual(await texts(page, "#diff h4"), [
      "%next is merged into %0",
      "%0 takes the name %next",
    ]);
    await press(page, "ArrowDown");
    assert.match(await text(page, ".events"), /took the place of %next; renamed from %0 to %next/);
    await press(page, "b");
    assert.match(await text(page, ".card.merged .tag"), /merged|⊂/);
    assert.doesNotMatch(await text(page, ".card.merged .tag"), /into next/);
  },
);

const returns = makePage("view", "examples/three-returns.c", "--prepare", "sroa");

pageTest(
  "a history says where the work of a block went",
  `${returns}#block=if.then2`,
  async (page) => {
    assert.deepEqual((await texts(page, ".events li")).slice(1), [
      "step 2: became part of the select %. in %if.else (hoist-common-terminator)",
      "step 3: removed (remove-orphan-block)",
    ]);
    await page.locator(".events").getByText("%if.else").click();
    assert.match(
      await text(page, ".events"),
      /step 5: code moved from it to %entry; became part of the select %retval.0/,
    );
    await press(page, "End");
    assert.deepEqual(await texts(page, ".counts div"), [
      "2 → 1 block",
      "1 → 0 edges",
      "6 → 5 instructions",
    ]);
  },
);

const fates = makePage("view", "web/test/survivors.c", "--prepare", "sroa");

pageTest(
  "a block survives for the reason that decides",
  `${fates}#function=mix&block=if.then`,
  async (page) => {
    assert.match(await text(page, ".reasons"), /if-to-select.*budget/s);
    await press(page, "]");
    await showsFunction(page, "total");
    await press(page, "End");
    await page.locator("[data-label='for.cond'] .title").click();
    assert.match((await texts(page, ".reasons > li"))[0], /loop/);
  },
);

const names = makePage("view", "web/test/names.cpp");

pageTest("a list of long names shows what differs", names, async (page) => {
  await press(page, "g");
  await page.keyboard.type("containers");
  assert.deepEqual(await texts(page, "#functions .name"), ["count", "size", "find", "find"]);
  assert.deepEqual(await texts(page, "#functions .scope"), [
    "balanced_search_tree",
    "balanced_search_tree",
    "const · balanced_search_tree",
  ]);
});

pageTest("a callee is demangled, and chosen whole by any of its rows", names, async (page) => {
  await page.locator("#functions").getByText("count", { exact: true }).click();
  await showsFunction(page, "count");
  await press(page, "/");
  await page.keyboard.type("::size");
  assert.equal(await text(page, "#found"), "2 found");
  const parts = page.locator(".card [data-name$=sizeEv]");
  assert.equal(await parts.count(), 4);
  await parts.nth(1).click();
  assert.match(
    await text(page, "#value"),
    /balanced_search_tree<int, char>::size\(\) const.*2 uses in/,
  );
});

pageTest(
  "the function of that very name opens, and the list can be sorted",
  names,
  async (page) => {
    await page.locator("#function-order").selectOption("blocks");
    assert.equal((await texts(page, "#functions .name"))[0], "parse");
    await page.locator("#function-order").selectOption("module");
    for (const name of ["count", "parse"]) {
      await page.locator("#stage").focus();
      await press(page, "g");
      await page.keyboard.type(name);
      await press(page, "Enter");
      await showsFunction(page, name);
    }
  },
);

const versions = makePage("diff", "web/test/unsorted.ll", "web/test/sorted.ll");

pageTest("a diff says of each function what the terminal says", versions, async (page) => {
  assert.deepEqual(await texts(page, "#functions .name"), [
    "reordered",
    "renamed",
    "dropped",
    "added",
  ]);
  assert.deepEqual(await texts(page, "#functions .flag"), [
    "block order changed",
    "only names differ",
    "removed",
    "new",
  ]);
  await page.locator("#functions").getByText("reordered").click();
  await showsFunction(page, "reordered");
  await page.locator("#stage").focus();
  await press(page, "1");
  assert.match(await text(page, "#story"), /block order changed. It is now %entry, %right, %left/);
  await press(page, "]");
  await showsFunction(page, "renamed");
  await press(page, "End");
  assert.deepEqual(await texts(page, "#diff div"), ["%add1 → %add4", "%mul2 → %mul5"]);
  assert.equal(await page.locator(".gained, .lost").count(), 0);
  await press(page, "3 ]");
  await showsFunction(page, "dropped");
  assert.deepEqual(await texts(page, ".caption"), ["web/test/unsorted.ll"]);
  assert.ok(await areInSight(page, frameOf("0")));
});
