// What the reader is looking at stays in view, on any screen.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { makePage, project, scratch } from "../tools/browser.js";
import { areInSight, fontSizes, frameOf, shares, stopClock } from "./sight.js";
import { PHONE, PROJECTOR, labels, pageTest, press, scale, text } from "./support.js";

const ANIMATED = { reducedMotion: "no-preference" };

const four = makePage("view", "examples/all-four.ll", "--profile", "basic", "--with-opt");

for (const [name, screen] of Object.entries({ projector: PROJECTOR, phone: PHONE })) {
  pageTest(
    `side by side, the change can be read on a ${name}`,
    `${four}#step=1`,
    async (page) => {
      for (const panes of [2, 3]) {
        await press(page, String(panes));
        assert.ok((await fontSizes(page)).every((size) => size >= 9));
        assert.ok(await areInSight(page, frameOf("entry"), panes));
        const overflow = await page
          .locator("html")
          .evaluate((it) => it.scrollWidth - it.clientWidth);
        assert.equal(overflow, 0);
      }
    },
    screen,
  );
}

pageTest(
  "the picture of a rule is whole",
  `${four}#step=3`,
  async (page) => {
    await page.getByText("How this rule works").click();
    const overflows = await page
      .locator(".rule pre")
      .evaluateAll((all) => all.map((it) => it.scrollWidth - it.clientWidth));
    assert.deepEqual(overflows, [0, 0, 0]);
  },
  PROJECTOR,
);

pageTest(
  "a graph that fits stays in view through every step",
  four,
  async (page) => {
    await stopClock(page);
    for (const blocks of [8, 7, 7, 6, 5]) {
      await press(page, "ArrowRight");
      await page.clock.runFor(2000);
      assert.ok(await areInSight(page, ".frame", blocks));
      assert.ok(await areInSight(page, ".arrow.back"));
    }
  },
  ANIMATED,
);

pageTest(
  "play gives way to the reader",
  four,
  async (page) => {
    await stopClock(page);
    const choices = [
      () => press(page, "3"),
      () => press(page, "b"),
      () => page.locator("#stops").getByText("merge-empty").click(),
    ];
    for (const choose of choices) {
      await page.locator("#stage").focus();
      await press(page, "1 Home Space");
      await choose();
      const chosen = await text(page, ".caption");
      await page.clock.runFor(5000);
      assert.equal(await text(page, ".caption"), chosen);
    }
    await page.locator("#stage").focus();
    await press(page, "3 Space");
    assert.equal(await page.locator(".pane").count(), 3);
  },
  {},
);

const exits = makePage("view", "web/test/exits.c", "--prepare", "sroa");

pageTest(
  "in a large graph, a block of each step is in view",
  exits,
  async (page) => {
    await stopClock(page);
    for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "End", "ArrowLeft"]) {
      await press(page, key);
      await page.clock.runFor(2000);
      assert.ok(
        (await shares(page, ":is(.changed, .rewired) > .frame")).some((it) => it > 0.5),
        key,
      );
    }
  },
  ANIMATED,
);

pageTest("toggles and views keep the block that was found", exits, async (page) => {
  await press(page, "/");
  await page.keyboard.type("middle:");
  await press(page, "Enter Escape Escape");
  for (const key of ["n", "n", "2", "1"]) {
    await press(page, key);
    assert.ok(await areInSight(page, frameOf("middle"), key === "2" ? 2 : 1), key);
  }
});

pageTest("toggles keep the place that was reached by hand", exits, async (page) => {
  await page.mouse.move(600, 400);
  await page.mouse.wheel(0, 4000);
  await page.waitForURL(/near=/);
  const near = new URLSearchParams(new URL(page.url()).hash).get("near");
  await press(page, "n n");
  assert.ok(await areInSight(page, frameOf(near)));
});

pageTest("a double click or a key zooms to a block", exits, async (page) => {
  await press(page, "f");
  assert.ok((await scale(page)) < 0.2);
  await page.locator("[data-label=middle]").dblclick();
  assert.equal(await scale(page), 1);
  assert.ok(await areInSight(page, frameOf("middle")));
  await press(page, "f z");
  assert.equal(await scale(page), 1);
});

pageTest("an edge leads to its other end", `${exits}#block=for.cond`, async (page) => {
  const [x, y] = await page.locator(".arrow.back .head").evaluate((head) => {
    const { left, width, top } = head.getBoundingClientRect();
    return [left + width / 2, top - 2];
  });
  await page.mouse.click(x, y);
  assert.equal(await page.locator(".arrow.back.chosen").count(), 1);
  assert.match(await text(page, "#edge"), /→ %for.cond.*a back edge/);
  await page.locator("#edge dd button").first().click();
  assert.ok(await areInSight(page, ".card:has(.chosen) > .frame"));
  assert.notDeepEqual(await labels(page, ".card:has(.chosen)"), ["for.cond"]);
});

const tall = makePage("view", "web/test/tall.c");

pageTest("a match is in view, however tall its block", tall, async (page) => {
  await press(page, "/");
  await page.keyboard.type("needle");
  await press(page, "Enter");
  assert.ok(await areInSight(page, ".match", 2));
  await press(page, "Escape /");
  await page.keyboard.type("hay");
  await press(page, "Enter");
  assert.equal(await text(page, "#found"), "1 of 300");
  assert.ok(await areInSight(page, ".match.current, .row[aria-current]", 2));
});

const returns = makePage("view", "examples/three-returns.c", "--prepare", "sroa");

pageTest("a new search starts at its best match", `${returns}#block=entry`, async (page) => {
  await press(page, "/");
  await page.keyboard.type("if.else");
  await press(page, "Enter");
  assert.deepEqual(await labels(page, ".card:has(.chosen)"), ["if.else"]);
});

const edited = join(scratch, "edited.c");
writeFileSync(
  edited,
  readFileSync(join(project, "web/test/exits.c"), "utf8").replace("EIGHT(30)", "EIGHT(50)"),
);

pageTest(
  "a diff opens at its difference",
  makePage("diff", "web/test/exits.c", edited),
  async (page) => {
    for (const side of ["first", "last"])
      assert.ok(
        (await shares(page, `.pane:${side}-child .changed > .frame`)).some((it) => it > 0.99),
      );
  },
);

pageTest(
  "a block that only the other pane has is found, and stays in view",
  `${exits}#view=ends`,
  async (page) => {
    await press(page, "/");
    await page.keyboard.type("if.then104:");
    await press(page, "Enter Escape");
    assert.equal(await text(page, "#found"), "1 of 1");
    await press(page, "Home");
    assert.ok(await areInSight(page, frameOf("if.then104")));
  },
);

pageTest(
  "a link holds the place even if nothing is chosen",
  `${exits}#block=entry`,
  async (page) => {
    await press(page, "/");
    await page.keyboard.type("middle:");
    await press(page, "Enter Escape Escape");
    await page.waitForURL(/near=/);
    await page.reload();
    await page.locator(frameOf("middle")).waitFor();
    assert.ok(await areInSight(page, frameOf("middle")));
  },
);

pageTest(
  "on a phone, a list leads back up to the graph",
  four,
  async (page) => {
    await page.locator("#stops").getByText("bypass-empty").click();
    assert.ok((await page.locator("#stage").boundingBox()).y > -1);
  },
  PHONE,
);
