// Playwright drives a stock Firefox over WebDriver BiDi, but without touch, media features
// or downloads. Those are added here through its private session, which is why its version is pinned.

import { firefox } from "playwright-core";

/** @import { Driver } from "./browser.js" */

/** @type {(of: object) => any} */
const inside = (of) => of._connection.toImpl(of);

/** @type {Driver} */
export const driver = {
  launch: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
      // Lets `setMedia` change preferences.
      args: ["--remote-allow-system-access"],
      firefoxUserPrefs: {
        "dom.ipc.processPrelaunch.enabled": false,
        "browser.sessionhistory.max_total_viewers": 0,
      },
    }),

  async newPage(browser, options) {
    const page = await browser.newPage(options);
    // Playwright ignores a download that has no id, and Firefox gives none to that of a blob.
    for (const event of ["browsingContext.downloadWillBegin", "browsingContext.downloadEnd"]) {
      inside(page).delegate._session.prependListener(event, (it) => (it.download ??= it.url));
    }
    return page;
  },

  /** They hold for all tabs, so they are set anew for each test. */
  async setMedia(page, { colorScheme, reducedMotion, hasTouch }) {
    const [COARSE, FINE_AND_HOVER] = [1, 6];
    const preferences = {
      "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1,
      "ui.prefersReducedMotion": reducedMotion === "reduce" ? 1 : 0,
      "ui.primaryPointerCapabilities": hasTouch ? COARSE : FINE_AND_HOVER,
      "ui.allPointerCapabilities": hasTouch ? COARSE : FINE_AND_HOVER,
    };
    const session = inside(page.context().browser())._browserSession;
    const { contexts } = await session.send("browsingContext.getTree", { "moz:scope": "chrome" });
    await session.send("script.evaluate", {
      target: { context: contexts[0].context },
      expression: `${JSON.stringify(Object.entries(preferences))}
        .forEach(([name, value]) => Services.prefs.setIntPref(name, value))`,
      awaitPromise: false,
    });
  },

  async touch(page, paths) {
    const session = inside(page).delegate._session;
    const actions = paths.map((path, finger) => {
      const [start, ...rest] = path.map(([x, y]) => ({ type: "pointerMove", x, y }));
      const [down, up] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
      return {
        type: "pointer",
        id: `finger ${finger}`,
        parameters: { pointerType: "touch" },
        actions: [start, down, ...rest, up],
      };
    });
    await session.send("input.performActions", { context: session.sessionId, actions });
  },
};
