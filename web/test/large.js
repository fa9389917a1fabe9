// Long timelines of large functions.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { makePage, scratch } from "../tools/browser.js";
import { flaws, labels, pageTest, press, text } from "./support.js";

/** @type {(name: string, body: string) => string} */
function module(name, body) {
  const path = join(scratch, `${name}.ll`);
  writeFileSync(path, `declare void @work(i32)\ndefine i32 @${name}(i1 %c, i32 %x) {\n${body}}\n`);
  return path;
}

const each = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");
const diamond = (n) => `top${n}: br i1 %c, label %work${n}, label %idle${n}
  work${n}: call void @work(i32 ${n}) br label %top${n + 1}
  idle${n}: br label %top${n + 1}`;
const diamonds = module("diamonds", `${each(400, diamond)}\ntop400: ret i32 0`);

pageTest(
  "steps that share a layout show only their own blocks and edges",
  `${makePage("view", diamonds, "--profile", "basic")}#step=100`,
  async (page) => {
    for (const step of [101, 102, 103, 104, 105]) {
      await press(page, "ArrowRight");
      const idle = (await labels(page)).filter((label) => label.startsWith("idle"));
      assert.ok(idle.includes(`idle${step}`) && !idle.includes(`idle${step - 1}`), `${idle}`);
      const tails = await page.locator(`.arrow.added`).count();
      assert.equal(tails, 1);
    }
    await press(page, "f");
    await page.locator(".canvas").dblclick({
      position: await page.locator(".canvas").evaluate((it) => ({ x: it.clientWidth / 2, y: 300 })),
    });
    assert.match(await text(page, "#block h2"), /%(top|work|idle)\d+/);
    await press(page, "Escape Home");
    assert.deepEqual(
      (await flaws(page)).filter((flaw) => flaw !== "a stray arrow"),
      [],
    );
  },
);

// Each step prints the whole phi anew, and long labels make that cost more.
const arm = (n) => `case${n}${"_".repeat(200)}`;
const wide = module(
  "wide",
  `entry: switch i32 %x, label %exit [ ${each(200, (n) => `i32 ${n}, label %${arm(n)}`)} ]
  ${each(200, (n) => `${arm(n)}: br label %${arm(n)}.end\n${arm(n)}.end: br label %exit`)}
  exit: %r = phi i32 [ -1, %entry ]${each(200, (n) => `, [ ${n}, %${arm(n)}.end ]`)}\nret i32 %r`,
);

pageTest(
  "a timeline that is shortened says so",
  makePage("view", wide, "--profile", "basic"),
  async (page) => {
    assert.match(await text(page, "#story .note"), /shortened: steps \d+ to \d+ are shown as one/);
    await press(page, "End");
    assert.match(await text(page, "#story h2"), /^\d+ steps at once/);
    assert.match(await text(page, "#story"), /bypass-empty-block ×\d+/);
  },
);
