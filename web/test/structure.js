// What a course draws. The script finds it by itself, so it is held to `info --json`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { cfglens, makePage, scratch } from "../tools/browser.js";
import { flaws, labels, pageTest, press, text, texts } from "./support.js";

/** Seeded graphs, with endless loops, irreducible cycles and dead blocks among them. */
function randomGraphs() {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const functions = Array.from({ length: 300 }, (_, number) => {
    const size = 2 + below(14);
    const label = () => `label %b${1 + below(size - 1)}`;
    const ends = [
      () => "ret void",
      () => `br ${label()}`,
      () => `br i1 %c, ${label()}, ${label()}`,
      () => `br i1 %c, ${label()}, ${label()}`,
      () => `switch i8 %x, ${label()} [ i8 0, ${label()} i8 1, ${label()} ]`,
    ];
    const blocks = Array.from({ length: size }, (_, at) => `b${at}: ${ends[below(ends.length)]()}`);
    return `define void @f${number}(i1 %c, i8 %x) {\n${blocks.join("\n")}\n}\n`;
  });
  const path = join(scratch, "random.ll");
  writeFileSync(path, functions.join(""));
  return path;
}

const random = randomGraphs();

pageTest(
  "the facts are those of info",
  makePage("view", random, "--stop-after", "0"),
  async (page) => {
    const { functions } = JSON.parse(
      execFileSync(cfglens, ["info", random, "--json"], { maxBuffer: 1e8 }),
    );
    const found = await page.evaluate(async (count) => {
      const [{ readFunction }, { History }] = [await import("#data"), await import("#history")];
      const all = [];
      for (let number = 0; number < count; number++) {
        const { graph, flow } = new History((await readFunction(number)).timeline).at(0);
        const label = (id) => graph.get(id)?.label ?? null;
        const facts = [...graph.keys()].map((id) => [
          [flow.dominators, flow.postDominators].map(({ parent }) => label(parent.get(id))),
          flow.frontier(id).map(label).sort(),
          flow
            .dependences(id)
            .map(({ from, to }) => [from, to].map(label).join())
            .sort(),
          [label(flow.loopsAround(id)[0]), flow.loopsAround(id).length, flow.isIrreducible(id)],
          [flow.walk.pre.get(id) ?? null, flow.walk.post.get(id) ?? null],
          [...new Set(flow.successors.get(id))].map((to) => flow.kindOf(id, to) ?? null),
        ]);
        all.push(JSON.stringify(facts));
      }
      return all;
    }, functions.length);
    functions.forEach(({ name, structure, irreducible_entries: entries }, number) => {
      const expected = structure.map((block) => [
        [block.dominator, block.post_dominator],
        block.frontier.toSorted(),
        block.control_dependences.map(({ from, to }) => `${from},${to}`).sort(),
        [block.loop, block.loop_depth, entries.includes(block.label)],
        [block.preorder, block.postorder],
        block.successors.map(({ kind }) => kind),
      ]);
      assert.deepEqual(JSON.parse(found[number]), expected, name);
    });
  },
);

const nest = makePage("view", "examples/structure.ll");

pageTest(
  "each structure is drawn on the graph and listed beside it",
  `${nest}#block=inner`,
  async (page) => {
    const tag = (label) => text(page, `[data-label=${label}] .tag`);
    await press(page, "s");
    assert.deepEqual(await texts(page, ".tree > ul > li > ul > li > button"), ["%outer", "%done"]);
    await press(page, "s");
    assert.match(await text(page, "#block dl"), /Post-dominator%latch/);
    await press(page, "s");
    assert.match(await tag("inner"), /DF = \{inner, latch\}/);
    await press(page, "s");
    assert.match(await tag("latch"), /depends on entry T, latch T/);
    assert.match(await text(page, "#outline dl"), /%tail%outer/);
    await press(page, "s");
    assert.match(await tag("inner"), /depth 2/);
    await page.locator("#structure").selectOption("dfs");
    assert.equal(await tag("entry"), "pre 1, post 7");
    assert.deepEqual(await texts(page, ":is(.forward, .cross) .label"), ["F forward", "cross"]);
    assert.deepEqual(await flaws(page), []);
  },
);

pageTest(
  "each entry of an irreducible cycle is called so",
  `${nest}#function=tangle&block=left`,
  async (page) => {
    assert.deepEqual(await labels(page, ".card:has(.tag:text('irreducible cycle'))"), [
      "left",
      "right",
    ]);
    assert.doesNotMatch(await text(page, "#block > div:first-of-type"), /heads a loop/);
  },
);
