// The little Markdown that rules' pages and sentences are written in.

import { html } from "#dom";

/**
 * Text with its `code` and **bold** spans.
 * @param {string} text
 */
export function inline(text) {
  return text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece.startsWith("`")) return html("code", {}, piece.slice(1, -1));
    return html("strong", {}, piece.slice(2, -2));
  });
}

/** @param {string} text */
export function markdown(text) {
  return text.split(/^```.*$/m).flatMap((part, index) => {
    if (index % 2 === 1) return [html("pre", { tabindex: 0 }, part.replace(/^\n|\n$/g, ""))];
    const paragraphs = part.split(/\n{2,}|^(#+ .*)$/m).map((piece) => piece?.trim());
    return paragraphs.filter(Boolean).map(paragraph);
  });
}

/** @param {string} text */
function paragraph(text) {
  if (/^#+ /.test(text)) return html("h4", {}, inline(text.replace(/^#+ /, "")));
  if (!text.startsWith("- ")) return html("p", {}, inline(text));
  const items = text.split(/^- /m).slice(1);
  return html("ul", {}, ...items.map((item) => html("li", {}, inline(item))));
}
