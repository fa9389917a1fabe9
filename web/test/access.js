// axe's rules, on each kind of page in both themes. They do not depend on the browser.

import assert from "node:assert/strict";

import { browserName, makePage } from "../tools/browser.js";
import { PHONE, pageTest, press, violations } from "./support.js";

if (browserName === "chromium") {
  const view = makePage("view", "examples/loop.c", "--with-opt", "--", "-g");
  const pipeline = makePage("pipeline", "examples/loop.c", "--codegen", "--", "-g");
  /** Each with the keys that lead from one state that is checked to the next. */
  const pages = {
    view: [`${view}#step=1&block=for.body`, "2 d", "3", "?"],
    pipeline: [`${pipeline}#step=1`, "End"],
    diff: [makePage("diff", "web/test/old.ll", "web/test/new.ll")],
    "--as-is": [makePage("view", "tests/broken/values.ll", "--as-is")],
    why: [makePage("why", "examples/hot-loop.c:9")],
  };
  const settings = { light: undefined, dark: { colorScheme: "dark" } };

  for (const [name, [url, ...moves]] of Object.entries(pages)) {
    for (const [theme, options] of Object.entries(settings)) {
      const check = async (page) => {
        const found = await violations(page);
        for (const keys of moves) {
          await press(page, keys);
          found.push(...(await violations(page)));
        }
        assert.deepEqual([...new Set(found)], []);
      };
      pageTest(`axe finds no fault in the ${theme} page of ${name}`, url, check, options);
    }
  }
  const check = async (page) => assert.deepEqual(await violations(page), []);
  pageTest("axe finds no fault on a phone", pages.view[0], check, PHONE);
}
