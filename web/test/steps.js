import assert from "node:assert/strict";

import { makePage } from "../tools/browser.js";
import { flaws, labels, pageTest, press, spot, text, texts } from "./support.js";

const url = makePage("view", "examples/all-four.ll", "--profile", "basic");
const RULES = [
  "fold-constant-branch",
  "remove-unreachable-blocks",
  "merge-empty-returns",
  "merge-into-predecessor",
  "bypass-empty-block",
];

pageTest("the arrow keys walk through every step and back", url, async (page) => {
  const start = await labels(page);
  assert.equal(start.length, 8);
  for (const rule of RULES) {
    await press(page, "ArrowRight");
    assert.equal(await text(page, "#story h2"), rule);
    assert.match(await text(page, "#stops [aria-selected=true]"), new RegExp(rule));
    assert.deepEqual(await flaws(page), []);
  }
  assert.deepEqual(await labels(page), ["entry", "fetch", "found", "loop", "next"]);
  await press(page, "ArrowRight ArrowLeft");
  assert.equal(await text(page, "#position"), "4 / 5");
  await press(page, "Home");
  assert.deepEqual(await labels(page), start);
});

pageTest("a step shows its match, sentence, diff and rule", `${url}#step=4`, async (page) => {
  assert.match(await text(page, "#sentence"), /^%test is merged into %fetch/);
  assert.ok((await texts(page, "#diff del")).includes("−br label %test"));
  assert.ok((await texts(page, "#diff ins")).includes("+%hit = icmp eq i32 %item, %key"));
  assert.deepEqual(await labels(page, ".card.changed"), ["fetch"]);

  await press(page, "b");
  assert.deepEqual(await labels(page, ".card.matched"), ["fetch"]);
  assert.match(await text(page, ".card.merged .tag"), /merged into fetch/);

  await page.getByText("How this rule works").press("Enter");
  assert.match(await page.locator("#story .rule").innerText(), /MergeBlockIntoPredecessor/);
});

pageTest("the list and the slider choose steps too", url, async (page) => {
  await page.locator("#stops").getByText("merge-empty-returns").click();
  assert.equal(await text(page, "#position"), "3 / 5");
  await press(page, "ArrowDown");
  assert.equal(await text(page, "#position"), "4 / 5");
  await page.locator("#timeline").fill("1");
  assert.equal(await text(page, "#story h2"), RULES[0]);
});

pageTest(
  "play goes on to the last step and stops",
  url,
  async (page) => {
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    await press(page, "Space");
    assert.equal(await text(page, "#position"), "1 / 5");
    await page.clock.runFor(20_000);
    assert.equal(await text(page, "#position"), "5 / 5");
    assert.equal(await page.getByLabel("Play").getAttribute("aria-pressed"), "false");
  },
  {},
);

pageTest("the block that a step is about stays where it is", `${url}#step=3`, async (page) => {
  const before = await spot(page, "fetch");
  await press(page, "ArrowRight");
  assert.deepEqual(await spot(page, "fetch"), before);
});

pageTest("a chosen block stays where it is at every step", `${url}#block=next`, async (page) => {
  const before = await spot(page, "next");
  for (const key of [...RULES.map(() => "ArrowRight"), "ArrowLeft", "Home"]) {
    await press(page, key);
    assert.deepEqual(await spot(page, "next"), before);
  }
});

pageTest(
  "a step first marks its match, then moves the blocks",
  `${url}#step=3`,
  async (page) => {
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    const [, start] = await spot(page, "next");
    await press(page, "ArrowRight");
    assert.deepEqual(await labels(page, ".card.matched"), ["fetch"]);
    const heights = new Set();
    for (let time = 0; time < 1500; time += 100) {
      await page.clock.runFor(100);
      heights.add((await spot(page, "next"))[1]);
    }
    const end = [...heights].at(-1);
    assert.ok([...heights].some((height) => end < height && height < start));
    assert.equal((await labels(page)).length, 6);
    assert.deepEqual(await flaws(page), []);
  },
  { reducedMotion: "no-preference" },
);

pageTest("the address follows the page, and the page the address", url, async (page) => {
  await press(page, "ArrowRight ArrowRight 2");
  await page.waitForURL(/#function=find&step=2&view=change$/);
  await page.reload();
  await page.getByText("After step 2").waitFor();
  assert.equal(await page.locator(".pane").count(), 2);

  await page.goto(`${url}#function=find&step=99&view=other&block=none`);
  await page.getByText("After step 5").waitFor();
  assert.equal(await page.locator(".pane").count(), 1);
});

// Long enough to go past the checkpoints that the geometry keeps.
const long = makePage("view", "web/test/long.c", "--prepare", "sroa");

pageTest("a picture is the same whichever way it is reached", `${long}#step=70`, async (page) => {
  const picture = async () => {
    await press(page, "f");
    assert.deepEqual(await flaws(page), []);
    return page.locator(".graph").evaluate((svg) => new XMLSerializer().serializeToString(svg));
  };
  const direct = await picture();
  await press(page, "End");
  assert.notEqual(await picture(), direct);
  await page.locator("#timeline").fill("70");
  assert.equal(await picture(), direct);
});
