// A scene with its geometry: decides how each block and edge looks, and has them drawn.

import { arrow, dominance, sketch } from "#arrow";
import { union } from "#camera";
import { card } from "#card";
import { roleOf } from "#code";
import { plural } from "#dom";
import { isFound } from "#finder";
import { edgeKey } from "#flow";

/** @import { Box } from "#camera" */
/** @import { Look } from "#card" */
/** @import { Route } from "#geometry" */
/** @import { Block } from "#history" */
/** @import { Scene } from "#scene" */
/** @import { Session } from "#session" */

/**
 * One drawn thing. The same thing has the same key in every picture of a history.
 * @typedef {{ key: string, element: SVGElement, block?: number }} Sprite
 */

/** Below this scale code cannot be read, and blocks show only their names. */
export const LEGIBLE_SCALE = 0.36;
/** Below this one, edges are bare lines. */
const SKETCH_SCALE = LEGIBLE_SCALE / 4;

const EMPHASES = ["near", "back", "added", "removed", "fault-path"];
const SIGNS = { matched: "▶", changed: "~", added: "+", removed: "−", merged: "⊂" };

export class Picture {
  #session;
  #geometry;
  #state;
  #isNamesOnly;
  /** @type {Map<string, Route> | undefined} */
  #routes;

  /**
   * @param {Session} session
   * @param {Scene} scene
   */
  constructor(session, scene) {
    this.scene = scene;
    this.#session = session;
    this.#isNamesOnly = session.options.namesOnly;
    this.#state = scene.history.at(scene.frame);
    this.#geometry = scene.history.geometry(scene.frame, this.#isNamesOnly);
    this.bounds = this.#geometry.bounds;
  }

  /** @param {number | undefined} id */
  box(id) {
    return id === undefined ? undefined : this.#geometry.boxes.get(id);
  }

  /** @param {string} key */
  route(key) {
    const { routes } = this.#geometry;
    this.#routes ??= new Map(routes.map((it) => [edgeKey(it.from, this.#arrowOf(it).to), it]));
    return this.#routes.get(key);
  }

  /** @param {number} id */
  block(id) {
    return /** @type {Block} */ (this.#state.graph.get(id));
  }

  /** The chosen block in this picture, or the one that it has been merged into. */
  chosen() {
    const { block, stop } = this.#session;
    const { history, frame } = this.scene;
    if (history === stop.history || block === undefined) return history.heir(block, frame);
    const { last } = stop.history;
    return history.labelled(
      stop.history.label(stop.history.heir(block, last) ?? block, last),
      frame,
    );
  }

  /**
   * The session's id for a block of this picture, which may be opt's.
   * @param {number} id
   */
  ownId(id) {
    const { history } = this.#session.stop;
    if (history === this.scene.history) return id;
    return history.labelled(this.block(id).label, history.last);
  }

  /**
   * @param {(box: Box) => boolean} isWanted
   * @param {number} scale
   * @returns {Sprite[]} From back to front.
   */
  sprites(isWanted, scale) {
    const chosen = this.chosen();
    const routes = this.#geometry.routes.filter(({ bounds }) => isWanted(bounds));
    const arrows = this.#arrows(routes, chosen, scale);
    const dominated = this.#dominatedBy(chosen);
    const boxes = [...this.#geometry.boxes].filter(([, box]) => isWanted(box));
    const cards = boxes.map(([id, box]) => {
      const halo = this.#halo(id, chosen, dominated);
      const element = card(this.block(id), box, { ...this.#look(id, scale), halo });
      element.setAttribute("transform", `translate(${box.x} ${box.y})`);
      return { key: String(id), element, block: id };
    });
    return [...arrows, ...this.#dominance(isWanted), ...cards];
  }

  /** @param {Route} route */
  #arrowOf({ from, link }) {
    return this.block(from).arrows[link];
  }

  /**
   * @param {Route[]} routes
   * @param {number | undefined} chosen
   * @param {number} scale
   * @returns {Sprite[]}
   */
  #arrows(routes, chosen, scale) {
    /** @type {Map<string, Route[]>} */
    const byTone = new Map();
    for (const route of routes) {
      const tone = this.#tone(route, chosen);
      byTone
        .set(tone, byTone.get(tone) ?? [])
        .get(tone)
        ?.push(route);
    }
    // Where edges share a line, the one that matters most is drawn last.
    const rank = (/** @type {string} */ tone) => EMPHASES.findLastIndex((it) => tone.includes(it));
    const groups = [...byTone].sort(([a], [b]) => rank(a) - rank(b));
    return groups.flatMap(([tone, alike]) => {
      if (scale < SKETCH_SCALE)
        return { key: `${tone} ${this.scene.frame}`, element: sketch(alike, tone) };
      return alike.map((route) => {
        const { to, label } = this.#arrowOf(route);
        const words = scale < LEGIBLE_SCALE ? [] : label;
        const element = arrow(route, tone, words, this.block(route.from).fansOut);
        return { key: edgeKey(route.from, to), element };
      });
    });
  }

  /**
   * @param {Route} route
   * @param {number | undefined} chosen
   */
  #tone(route, chosen) {
    const { from } = route;
    const { to, isUnwind, isOnFaultPath } = this.#arrowOf(route);
    const key = edgeKey(from, to);
    const { reachable, backEdges } = this.#state.flow;
    const tones = [
      isUnwind && "unwind",
      isOnFaultPath && "fault-path",
      !reachable.has(from) && "faint",
      (from === chosen || to === chosen) && "near",
      this.#session.options.backEdges && backEdges.has(key) && "back",
      this.scene.edgeMarks.get(key),
    ];
    return tones.filter(Boolean).join(" ");
  }

  /**
   * @param {number} id
   * @param {number} scale
   * @returns {Omit<Look, "halo">}
   */
  #look(id, scale) {
    const { options, value } = this.#session;
    const { reachable, loopHeaders } = this.#state.flow;
    const mark = this.scene.marks.get(id);
    let [tone, tags] = ["", /** @type {string[]} */ ([])];
    if (!reachable.has(id)) [tone, tags] = ["dead", ["unreachable", "dead", "∅"]];
    else if (options.backEdges && loopHeaders.has(id)) {
      [tone, tags] = ["loop", ["loop header", "loop", "↻"]];
    }
    if (mark) {
      const both = tags.slice(0, 1).map((tag) => `${tag}, ${mark.words[0]}`);
      [tone, tags] = [mark.role, [...both, ...mark.words, SIGNS[mark.role]]];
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
    const detail = scale < LEGIBLE_SCALE ? "far" : this.#isNamesOnly ? "name" : "code";
    return { tone, tags, marks: mark?.lines ?? [], value, detail, scale };
  }

  /**
   * @param {number} id
   * @param {number | undefined} chosen
   * @param {Set<number>} dominated
   * @returns {Look["halo"]}
   */
  #halo(id, chosen, dominated) {
    const { query, value } = this.#session;
    const block = this.block(id);
    if (id === chosen) return "chosen";
    if (isFound(block, query)) return "found";
    if (value !== undefined && block.lines.some(({ code }) => roleOf(code, value))) return "found";
    return dominated.has(id) ? "dominated" : undefined;
  }

  /** @param {number | undefined} chosen */
  #dominatedBy(chosen) {
    if (chosen === undefined || !this.#session.options.dominators) return new Set();
    const dominated = new Set([chosen]);
    // The map is in postorder, so backwards a block's dominator comes before it.
    for (const [id, dominator] of [...this.#state.flow.dominator].reverse()) {
      if (dominated.has(dominator)) dominated.add(id);
    }
    return dominated;
  }

  /** @param {(box: Box) => boolean} isWanted */
  #dominance(isWanted) {
    if (!this.#session.options.dominators) return [];
    return [...this.#state.flow.dominator].flatMap(([id, dominator]) => {
      const [from, to] = [this.box(dominator), this.box(id)];
      if (!from || !to || !isWanted(union(from, to))) return [];
      const key = `dominance ${[from, to].flatMap(Object.values)}`;
      return { key, element: dominance(from, to) };
    });
  }
}
