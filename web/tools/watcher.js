// `cfglens … --watch` on a file of its own.

import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { cfglens, scratch } from "./browser.js";

/**
 * Watches `a.c` while `use` runs.
 * @param {string} command
 * @param {string} source
 * @param {(url: string, save: (source: string) => void) => Promise<void>} use
 */
export async function watching(command, source, use) {
  const cwd = mkdtempSync(join(scratch, "watch-"));
  /** @param {string} source */
  const save = (source) => {
    writeFileSync(join(cwd, "draft"), source);
    renameSync(join(cwd, "draft"), join(cwd, "a.c"));
  };
  save(source);
  const args = [command, "a.c", "--watch", "-o", "a.html"];
  const child = spawn(cfglens, args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  const end = once(child, "close");
  try {
    await use(await addressIn(child.stderr), save);
  } finally {
    child.kill("SIGINT");
    await end;
  }
}

/** @param {import("node:stream").Readable} notes */
async function addressIn(notes) {
  let said = "";
  for await (const [chunk] of on(notes, "data", { close: ["end"] })) {
    said += chunk;
    const url = said.match(/(http:\S+)\n/)?.[1];
    if (url) return url;
  }
  throw new Error(`cfglens gave no address: ${said}`);
}
