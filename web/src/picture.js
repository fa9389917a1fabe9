// A scene with its geometry: decides how each block and edge looks, and has them drawn.

import { arrow, badge, curve, sketch } from "#arrow";
import { distance, union } from "#camera";
import { LINE, card, crowd, fitsTitleBar, nameOf, topOfLine } from "#card";
import { holds, mentions } from "#code";
import { grouped, plural } from "#dom";
import { isFound } from "#finder";
import { edgeKey } from "#flow";
import { segments } from "#geometry";
import { STRUCTURES } from "#structure";

/** @import { Box } from "#camera" */
/** @import { Look } from "#card" */
/** @import { Route } from "#geometry" */
/** @import { Block } from "#history" */
/** @import { Scene } from "#scene" */
/** @import { Session } from "#session" */
/** @import { Words } from "#structure" */

/**
 * One drawn thing. The same thing has the same key in every picture of a history.
 * @typedef {{ key: string, element: SVGElement, block?: number }} Sprite
 */

/** Below this scale code cannot be read, and blocks show only their names. */
export const LEGIBLE_SCALE = 0.36;
/** Below this one, edges are bare lines. */
const SKETCH_SCALE = LEGIBLE_SCALE / 4;
/** With more blocks than this in a sketch, the plain ones are drawn as one shape. */
const MOST_SINGLE_CARDS = 400;
/** Shown above and below the line that matters in a tall block. */
const CONTEXT = 3 * LINE;
const LONGEST_BADGE = 11;

const EMPHASES = ["near", "tree", "back", "added", "removed", "fault-path", "taken", "chosen"];
const SIGNS = {
  visited: "●",
  matched: "▶",
  changed: "~",
  rewired: "↪",
  added: "+",
  removed: "−",
  merged: "⊂",
};

export class Picture {
  #session;
  #geometry;
  #state;
  /** @type {Map<string, Route> | undefined} */
  #routes;

  /**
   * @param {Session} session
   * @param {Scene} scene
   */
  constructor(session, scene) {
    this.scene = scene;
    this.#session = session;
    this.isNamesOnly = session.options.namesOnly;
    this.#state = scene.history.at(scene.frame);
    this.#geometry = scene.history.geometry(scene.frame, this.isNamesOnly);
    this.bounds = this.#geometry.bounds;
    this.boxes = this.#geometry.boxes;
  }

  /** @param {number | undefined} id */
  box(id) {
    return id === undefined ? undefined : this.boxes.get(id);
  }

  /** @param {string} key */
  route(key) {
    this.#routes ??= new Map(
      this.#geometry.routes.map((it) => [edgeKey(it.from, it.arrow.to), it]),
    );
    return this.#routes.get(key);
  }

  /** @param {number} id */
  block(id) {
    return /** @type {Block} */ (this.#state.graph.get(id));
  }

  /**
   * The block in this picture, or the one that it has been merged into. Those of opt's result have
   * the ids of their like at the end of ours.
   * @param {number | undefined} id
   */
  find(id) {
    const { history, optHistory } = this.#session.subject;
    const own = this.scene.history === optHistory ? (history.heir(id, history.last) ?? id) : id;
    return this.scene.history.heir(own, this.scene.frame);
  }

  /**
   * A block's box; or, if it is higher than `room`, that of the line that is found, lit or changed.
   * @param {number} id
   * @param {number} room
   */
  gist(id, room) {
    const [box, block] = [this.box(id) ?? this.bounds, this.block(id)];
    if (box.height <= room || this.isNamesOnly) return box;
    const { query, value } = this.#session;
    const candidates = [
      this.#currentLine(id) ?? -1,
      block.lines.findIndex((line) => holds(line, query)),
      this.scene.marks.get(id)?.lines.findIndex((mark) => mark !== " ") ?? -1,
      block.lines.findIndex((line) => mentions(line, value).length),
    ];
    const line = candidates.find((at) => at >= 0);
    if (line === undefined) return box;
    return { ...box, y: box.y + topOfLine(block, line) - CONTEXT, height: 2 * CONTEXT + LINE };
  }

  /** @param {Element} element */
  nameAt(element) {
    return nameOf.get(element);
  }

  /** @type {(x: number, y: number, reach: number) => number | undefined} */
  blockAt(x, y, reach) {
    return nearest([...this.boxes], ([, box]) => distance(box, x, y), reach)?.[0];
  }

  /**
   * Of edges that share a line, it is the one that is drawn on top.
   * @type {(x: number, y: number, reach: number) => { from: number, to: number } | undefined}
   */
  edgeAt(x, y, reach) {
    const near = this.#geometry.routes.filter(({ bounds }) => distance(bounds, x, y) <= reach);
    near.sort((a, b) => rank(this.#tone(b)) - rank(this.#tone(a)));
    const away = (/** @type {Route} */ it) =>
      Math.min(...segments(it).map((box) => distance(box, x, y)));
    const route = nearest(near, away, reach);
    return route && { from: route.from, to: route.arrow.to };
  }

  /**
   * @param {(box: Box) => boolean} isWanted
   * @param {number} scale
   * @returns {Sprite[]} From back to front.
   */
  sprites(isWanted, scale) {
    const chosen = this.find(this.#session.block);
    const routes = this.#geometry.routes.filter(
      (it) => isWanted(it.bounds) && (scale < SKETCH_SCALE || segments(it).some(isWanted)),
    );
    const boxes = [...this.boxes].filter(([, box]) => isWanted(box));
    return [
      ...this.#arrows(routes, chosen, scale),
      ...this.#cards(boxes, chosen, scale),
      // Behind a block, a curve would seem to end at it.
      ...this.#curves(isWanted, chosen),
      ...(scale < LEGIBLE_SCALE ? [] : this.#badges(boxes, chosen)),
    ];
  }

  get #structure() {
    return STRUCTURES[this.#session.structure ?? ""];
  }

  /**
   * The line to which a search has led, if it is in this block and still matches.
   * @param {number} id
   */
  #currentLine(id) {
    const { block, line, query } = this.#session;
    const there = id === block && this.block(id).lines[line ?? -1];
    return there && holds(there, query) ? line : undefined;
  }

  /**
   * @param {[number, Box][]} boxes
   * @param {number | undefined} chosen
   * @param {number} scale
   * @returns {Sprite[]}
   */
  #cards(boxes, chosen, scale) {
    const region = new Set(
      chosen === undefined ? [] : this.#structure?.region?.(this.#state.flow, chosen),
    );
    const isCrowded = scale < SKETCH_SCALE && boxes.length > MOST_SINGLE_CARDS;
    const all = boxes.map(([id, box]) => ({
      id,
      box,
      look: this.#look(id, scale, this.#halo(id, chosen, region)),
    }));
    const parts = grouped(
      all,
      ({ id, look }) => isCrowded && !look.halo && !this.scene.marks.has(id),
    );
    const crowds = [...grouped(parts.get(true) ?? [], ({ look }) => look.tone)].map(
      ([tone, alike]) => {
        const element = crowd(
          alike.map(({ box }) => box),
          tone,
        );
        return { key: `cards ${tone} ${this.scene.frame}`, element };
      },
    );
    const cards = (parts.get(false) ?? []).map(({ id, box, look }) => {
      const element = card(this.block(id), box, look);
      element.setAttribute("transform", `translate(${box.x} ${box.y})`);
      return { key: String(id), element, block: id };
    });
    return [...crowds, ...cards];
  }

  /**
   * @param {Route[]} routes
   * @param {number | undefined} chosen
   * @param {number} scale
   * @returns {Sprite[]}
   */
  #arrows(routes, chosen, scale) {
    const byTone = grouped(routes, (route) => this.#tone(route, chosen));
    const groups = [...byTone].sort(([a], [b]) => rank(a) - rank(b));
    return groups.flatMap(([tone, alike]) => {
      if (scale < SKETCH_SCALE)
        return { key: `${tone} ${this.scene.frame}`, element: sketch(alike, tone) };
      return alike.map((route) => {
        const {
          from,
          arrow: { to, label },
        } = route;
        const kind = this.#session.structure === "dfs" && this.#state.flow.kindOf(from, to);
        const words =
          kind && kind !== "tree" ? [[label[0], kind].join(" ").trim(), ...label.slice(1)] : label;
        const element = arrow(
          route,
          tone,
          scale < LEGIBLE_SCALE ? [] : words,
          this.block(from).fansOut,
        );
        return { key: edgeKey(from, to), element };
      });
    });
  }

  /**
   * @param {Route} route
   * @param {number} [chosen]
   */
  #tone({ from, arrow: { to, isUnwind, isOnFaultPath } }, chosen) {
    const { options, structure, edge } = this.#session;
    const kind = this.#state.flow.kindOf(from, to);
    const tones = [
      isUnwind && "unwind",
      isOnFaultPath && "fault-path",
      kind === undefined && "faint",
      (from === chosen || to === chosen) && "near",
      (structure === "dfs" || (options.backEdges && kind === "back")) && kind,
      this.scene.edgeMarks.size > 0 && this.scene.edgeMarks.get(edgeKey(from, to)),
      edge?.from === from && edge.to === to && "chosen",
    ];
    return tones.filter(Boolean).join(" ");
  }

  /**
   * @param {number} id
   * @param {number} scale
   * @param {Look["halo"]} halo
   * @returns {Look}
   */
  #look(id, scale, halo) {
    const { value, query } = this.#session;
    const mark = this.scene.marks.get(id);
    let [tone, tags] = this.#standing(id);
    if (mark) {
      const both = tags.slice(0, 1).map((tag) => `${tag}, ${mark.words[0]}`);
      tags = [...both, ...mark.words, SIGNS[mark.role]];
      tone = mark.role === "rewired" ? `${tone} rewired` : mark.role;
    }
    const { faults } = this.block(id);
    if (faults) {
      const kinds = [...new Set(faults.map(({ name }) => name))].join(", ");
      [tone, tags] = ["faulty", [kinds, plural(faults.length, "fault"), "!"]];
    }
    const remarks = this.scene.remarks.get(id);
    if (remarks) {
      const both = [tags[0], `✎ ${plural(remarks, "remark")}`].filter(Boolean).join(", ");
      tags = [both, ...tags.slice(1).map((tag) => `${tag} ✎${remarks}`), "✎"];
    }
    const note = scale < LEGIBLE_SCALE ? undefined : this.#note(id).inside;
    if (note) tags = [...tags.map((tag) => `${tag} · ${note}`), note];
    const detail = scale < LEGIBLE_SCALE ? "far" : this.isNamesOnly ? "name" : "code";
    const current = this.#currentLine(id);
    return { tone, tags, marks: mark?.lines ?? [], halo, value, query, current, detail, scale };
  }

  /**
   * The tone and the tags that the shape of the graph gives a block.
   * @param {number} id
   * @returns {[string, string[]]}
   */
  #standing(id) {
    const { flow } = this.#state;
    if (!flow.reaches(id)) return ["dead", ["unreachable", "dead", "∅"]];
    if (!this.#session.options.backEdges) return ["", []];
    const isHeader = flow.loops.headers.has(id);
    const words = [isHeader && "loop header", flow.isIrreducible(id) && "irreducible cycle"].filter(
      Boolean,
    );
    return words.length ? ["loop", [words.join(", "), isHeader ? "loop" : "cycle", "↻"]] : ["", []];
  }

  /**
   * @param {number} id
   * @param {number | undefined} chosen
   * @param {Set<number>} region
   * @returns {Look["halo"]}
   */
  #halo(id, chosen, region) {
    const { query, value } = this.#session;
    const block = this.block(id);
    if (id === chosen) return "chosen";
    if (isFound(block, query)) return "found";
    if (value && block.lines.some((line) => mentions(line, value).length)) return "found";
    return region.has(id) ? "dominated" : undefined;
  }

  /**
   * @param {(box: Box) => boolean} isWanted
   * @param {number | undefined} chosen
   * @returns {Sprite[]}
   */
  #curves(isWanted, chosen) {
    return (this.#structure?.curves?.(this.#state.flow, chosen) ?? []).flatMap((ids) => {
      const [from, to] = ids.map((id) => this.box(id));
      if (!from || !to || from === to || !isWanted(union(from, to))) return [];
      return { key: `curve ${[from, to].flatMap(Object.values)}`, element: curve(from, to) };
    });
  }

  /**
   * What the structure says of a block: inside its title bar, or else in few words outside it.
   * @param {number} id
   */
  #note(id) {
    /** @type {Words} */
    const words = {
      block: (other) => this.block(other).title,
      edge: (from, to) =>
        [this.block(from).title, this.route(edgeKey(from, to))?.arrow.label[0]].join(" ").trim(),
    };
    const ways = this.#structure?.badge?.(this.#state.flow, id, words) ?? [];
    const inside = ways.find((text) =>
      fitsTitleBar(text, this.block(id), this.box(id) ?? this.bounds),
    );
    return { inside, outside: inside ? undefined : ways.at(-1) };
  }

  /**
   * @param {[number, Box][]} boxes
   * @param {number | undefined} chosen
   * @returns {Sprite[]}
   */
  #badges(boxes, chosen) {
    return boxes.flatMap(([id, box]) => {
      const text = this.#note(id).outside;
      // Between bare names, a long one would cover the next block. The panel has them all.
      if (!text || (this.isNamesOnly && id !== chosen && text.length > LONGEST_BADGE)) return [];
      return { key: `badge ${text} ${Object.values(box)}`, element: badge(box, text) };
    });
  }
}

/**
 * Where edges share a line, the one that matters most is drawn last.
 * @param {string} tone
 */
const rank = (tone) => EMPHASES.findLastIndex((it) => tone.includes(it));

/**
 * The first of the nearest, unless it is out of `reach`.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} measure
 * @param {number} reach
 */
function nearest(items, measure, reach) {
  const near = items
    .map((item) => ({ item, away: measure(item) }))
    .filter(({ away }) => away <= reach);
  return near.sort((a, b) => a.away - b.away)[0]?.item;
}
