import assert from "node:assert/strict";

import { makePage } from "../tools/browser.js";
import { flaws, labels, pageTest, press, text, texts } from "./support.js";

const url = makePage("pipeline", "examples/loop.c", "--codegen", "--", "-g");

pageTest("a simplifycfg pass opens into our steps", `${url}#step=1`, async (page) => {
  assert.equal(await text(page, "#story h2"), "simplifycfg:1");
  await press(page, "o ArrowRight ArrowRight");
  assert.equal(await text(page, "#story h2"), "merge-into-predecessor");
  assert.match(await text(page, "#story .eyebrow"), /inside simplifycfg:1/);
  await page.waitForURL(/step=1&inner=1$/);
  await page.reload();
  await page.getByText("After step 1: merge-into-predecessor").waitFor();
  await press(page, "o ArrowRight");
  assert.equal(await text(page, "#story h2"), "sroa:1");
});

pageTest("a remark stands at its pass and on its block", url, async (page) => {
  await page.locator("#timeline").fill("20");
  await page.locator("#stops").getByText("loop-vectorize").click();
  assert.match(await text(page, "#story .remarks"), /✓ passed loop-vectorize: vectorized loop/);
  await page.locator("#story .remarks button").click();
  assert.match(await text(page, ".card:has(.chosen) .tag"), /1 remark/);
  assert.match(await text(page, "#block .remarks"), /vectorized loop/);
});

pageTest("the timeline goes on into machine code", url, async (page) => {
  await press(page, "End");
  assert.match(await text(page, "#story"), /on machine code/);
  assert.ok((await labels(page)).every((label) => label.startsWith("bb.")));
});

const tailCall = makePage("pipeline", "web/test/tail-call.c", "--passes", "sroa,tailcallelim");

pageTest("a pass may give the function a new entry", tailCall, async (page) => {
  await press(page, "End f");
  assert.deepEqual(await labels(page, ".card:has(.tag:text('loop header'))"), ["tailrecurse"]);
  assert.doesNotMatch(await text(page, ".tag"), /unreachable/);
  assert.deepEqual(await flaws(page), []);
});

const diff = makePage("diff", "web/test/old.ll", "web/test/new.ll");

pageTest("a diff opens side by side", diff, async (page) => {
  assert.deepEqual(await texts(page, ".caption"), ["web/test/old.ll", "web/test/new.ll"]);
  assert.deepEqual(await labels(page, ".card.added"), ["negative"]);
  assert.deepEqual(await labels(page, ".pane:last-child .card.changed"), ["entry"]);
});

const passes = makePage("pipeline", "examples/passes.c", "--codegen");

pageTest(
  "a function that is deleted in the end says so",
  `${passes}#function=square`,
  async (page) => {
    assert.match(await text(page, "#functions"), /deleted after 4 passes/);
    await press(page, "End");
    assert.match(await text(page, "#story"), /deleted once nothing called it/);
    await press(page, "3");
    assert.deepEqual(await texts(page, ".caption"), ["Before", "Before it is deleted"]);
  },
);

pageTest("passes are filtered, found, and leapt over", `${passes}#function=sum`, async (page) => {
  await press(page, ". . .");
  assert.match(await text(page, "#stops [aria-selected=true] .blocks"), /\d/);
  assert.equal((await page.locator(".card:is(.added, .changed, .rewired)").count()) > 0, true);
  await press(page, "Home q");
  await page.keyboard.type("instcombine");
  await press(page, "Enter ArrowRight");
  assert.ok((await texts(page, "#stops .name")).every((name) => name.includes("instcombine")));
  assert.equal(await text(page, "#story h2"), "instcombine:2");
  await page.locator("#stop-filter").fill("");
  await page.locator("#graph-only").check();
  assert.match(await text(page, "#stops-title"), /Passes: 1\d of 5\d/);
  await page.locator("#find").fill("gvn");
  assert.equal(await text(page, "#found"), "1 pass found");
  await press(page, "Enter");
  assert.match(await text(page, "#story h2"), /^gvn/);
});

pageTest(
  "a flag register has definitions",
  `${passes}#function=sum&filter=x86-isel`,
  async (page) => {
    await press(page, "ArrowRight");
    await page.locator("[data-label='bb.0.entry'] [data-name='$eflags']").first().click();
    assert.match(await text(page, "#value"), /Defined in%bb.0.entry.*3 uses in/);
  },
);

const repeated = makePage("pipeline", "web/test/tall.c", "--passes", "cgscc(inline)");

pageTest("equal remarks stand once, with their number", repeated, async (page) => {
  await press(page, "End");
  assert.deepEqual(await texts(page, "#story .times"), ["×300 "]);
  assert.equal(await page.locator("#story .remarks li").count(), 2);
});

pageTest(
  "a pass says what became of a block, and so do our steps in it",
  `${passes}#function=sum&block=for.end`,
  async (page) => {
    await press(page, "ArrowRight");
    assert.match(await text(page, ".events"), /pass 1: merged into %for.cond.cleanup/);
    assert.match(await text(page, "#diff"), /%for.end is merged into %for.cond.cleanup/);
    await press(page, "o ArrowRight");
    assert.deepEqual(await labels(page, ".card:has(.chosen)"), ["for.end"]);
    assert.match(await text(page, ".events"), /step \d: merged into %for.cond.cleanup/);
  },
);

pageTest(
  "a block is followed into machine code, and through its new numbers",
  `${passes}#function=sum&step=1&block=for.body`,
  async (page) => {
    await page.locator("#find").fill("codegenprepare");
    await press(page, "Enter Escape");
    const [label] = await labels(page, ".card:has(.chosen)");
    for (const key of ["ArrowRight", "End"]) {
      await press(page, key);
      assert.match(
        (await labels(page, ".card:has(.chosen)")).join(),
        new RegExp(`^bb\\.\\d+\\.${label}$`),
      );
    }
  },
);

const inlined = makePage("pipeline", "web/test/loops.c", "-f", "twice");

pageTest(
  "each copy of a loop has its own remarks",
  `${inlined}#filter=loop-vectorize`,
  async (page) => {
    await press(page, "ArrowRight");
    assert.deepEqual(
      await texts(page, ".tag:text('remark')"),
      Array(2).fill("loop header, ✎ 3 remarks"),
    );
  },
);

pageTest(
  "a value of the IR is not looked for in machine code",
  `${passes}#function=sum&filter=x86-isel&value=%25count`,
  async (page) => {
    assert.match(await text(page, "#value"), /it is a parameter/);
    await press(page, "ArrowRight");
    assert.match(await text(page, "#value"), /this is machine code/);
  },
);
