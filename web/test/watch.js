import assert from "node:assert/strict";

import { load } from "../tools/browser.js";
import { watching } from "../tools/watcher.js";
import { labels, press, tabTest, text, violations } from "./support.js";

/** @param {string} callee */
const source = (callee) => `void ${callee}(void);
int first(int x) { return x ? 1 : 2; }
void second(int x) {
  if (x) { if (x > 9) ${callee}(); }
  for (; x < 5; x++) ${callee}();
}
`;

tabTest("a watched page follows each save, and keeps its place", async (page) => {
  await watching("view", "int broken(", async (url, save) => {
    await page.goto(url);
    await page.locator("#watch pre", { hasText: "a.c:1:12: error" }).waitFor();
    assert.deepEqual(await violations(page), []);

    save(source("before"));
    await page.locator(".card").first().waitFor();
    await press(page, "]");
    await page.locator("h1", { hasText: "second" }).waitFor();
    await press(page, "ArrowRight 2");
    await page.waitForURL(/view=change/);
    const place = async () => [await text(page, "h1, #position, .caption"), await labels(page)];
    const before = await place();

    save("#error <i>not yet</i>");
    await page.locator("#watch pre", { hasText: "<i>not yet</i>" }).waitFor();
    assert.deepEqual(await place(), before);

    save(source("after"));
    await page.locator(".card", { hasText: "@after" }).first().waitFor();
    assert.deepEqual(await place(), before);
    assert.ok(await page.locator("#watch pre").isHidden());
    await page.goto("about:blank");
  });
});

tabTest("a watched page of why keeps its open stories and its scroll position", async (page) => {
  const others = [1, 2, 3, 4].map((n) => `void f${n}(int x, void g(void)) { if (x) g(); }\n`);
  await watching("why", source("before") + others.join(""), async (url, save) => {
    await load(page, url);
    await page.locator("#line-8 summary").click();
    await page.evaluate(() => scrollTo(0, 700));

    save(`\n${source("after")}${others.join("")}`);
    await page.locator(".source", { hasText: "after()" }).first().waitFor();
    await page.waitForFunction(() => scrollY === 700);
    assert.match(await text(page, "[open] summary"), /^[^\n]*9void f2[^\n]*$/);
    await page.goto("about:blank");
  });
});
