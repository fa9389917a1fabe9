// Added to a page that `--watch` serves. It follows the builds by reloading: the address holds what
// is on show, but for the scroll position and the open stories of `why`, which are kept here.

/** @typedef {{version: number, error: string | null, isBuilding: boolean}} Status */

const STYLE = `
  #watch { position: fixed; z-index: 1000; inset: auto 0 0; font: 15px/1.4 system-ui, sans-serif; }
  #watch { pointer-events: none; }
  #watch pre { pointer-events: auto; }
  #watch > :empty { display: none; }
  #watch p { width: fit-content; margin: 0 0 0 auto; padding: 4px 12px; color: #fff; background: #333a45; }
  #watch pre {
    max-height: 40vh; margin: 0; padding: 12px 16px; overflow: auto; white-space: pre;
    font: 14px/1.4 ui-monospace, monospace; color: #fff; background: #4a1216;
    border: 0; border-top: 3px solid #e5484d; border-radius: 0;
  }`;
const PLACE = "cfglens-place";

/** @type {(tag: string, properties: Partial<HTMLElement>) => HTMLElement} */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** @param {number} version That of this page. */
export function follow(version) {
  const note = make("p", { role: "status" });
  const complaint = make("pre", { role: "alert", tabIndex: 0 });
  const panel = make("div", { id: "watch" });
  panel.append(make("style", { textContent: STYLE }), note, complaint);
  document.body.append(panel);
  restorePlace();

  const events = new EventSource("/");
  events.onmessage = ({ data }) => {
    const status = /** @type {Status} */ (JSON.parse(data));
    if (status.version !== version) {
      events.close();
      savePlace();
      location.reload();
      return;
    }
    const stale = status.error && version > 0 ? "This is the last picture that could be made." : "";
    say(note, status.isBuilding ? "Building…" : stale);
    say(complaint, status.error ?? "");
  };
  events.onerror = () => {
    // Another program may get the port next.
    events.close();
    say(note, "cfglens is no longer watching.");
  };
}

/**
 * The same words again would be read out again, and lose the selection.
 * @param {Element} element
 * @param {string} words
 */
function say(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

/** A story is known by its line of source, or by the line's number if that line was edited. */
function stories() {
  return [...document.querySelectorAll("details")]
    .filter((story) => story.matches(".source > *"))
    .map((story) => {
      const name = story.closest("section")?.querySelector("h2")?.textContent;
      return {
        story,
        line: story.querySelector(".number")?.textContent,
        code: `${name} ${story.querySelector("code")?.textContent}`,
      };
    });
}

function savePlace() {
  const known = stories().map(({ story, line, code }) => ({ line, code, open: story.open }));
  sessionStorage.setItem(PLACE, JSON.stringify({ known, top: scrollY }));
}

function restorePlace() {
  const saved = sessionStorage.getItem(PLACE);
  if (!saved) return;
  sessionStorage.removeItem(PLACE);
  /** @type {{known: {line: string, code: string, open: boolean}[], top: number}} */
  const { known, top } = JSON.parse(saved);
  for (const { story, line, code } of stories()) {
    const alike = known.filter((old) => old.code === code);
    const old = (alike.length ? alike : known).find((old) => old.line === line) ?? alike[0];
    if (old) story.open = old.open;
  }
  scrollTo({ top });
}
