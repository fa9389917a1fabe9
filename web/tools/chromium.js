import { chromium } from "playwright-core";

/** @type {WeakMap<object, import("playwright-core").CDPSession>} */
const sessions = new WeakMap();

/** @type {import("./browser.js").Driver} */
export const driver = {
  launch: () =>
    chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium-headless-shell" }),

  async newPage(browser, options) {
    const page = await browser.newPage(options);
    sessions.set(page, await page.context().newCDPSession(page));
    return page;
  },

  async setMedia(page, { colorScheme, reducedMotion, hasTouch = false }) {
    await page.emulateMedia({ colorScheme, reducedMotion });
    await sessions.get(page).send("Emulation.setTouchEmulationEnabled", { enabled: hasTouch });
  },

  async touch(page, paths) {
    const devTools = sessions.get(page);
    for (const at of paths[0].keys()) {
      const touchPoints = paths.map((path, id) => ({ id, x: path[at][0], y: path[at][1] }));
      const type = at === 0 ? "touchStart" : "touchMove";
      await devTools.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await devTools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  },
};
