// Dragging, pinching, the wheel and clicks on a pane.

/**
 * @typedef {object} Gestures
 * @property {(dx: number, dy: number) => void} pan
 * @property {(factor: number, x: number, y: number) => void} zoom
 * @property {(click: Click) => void} click
 */

/**
 * @typedef {object} Click
 * @property {Element} target
 * @property {number} x In the element.
 * @property {number} y
 * @property {number} slack By how many pixels it may miss a thin line.
 * @property {boolean} isDouble
 */

/** A press that travels less than this many pixels is a click. */
const [CLICK_SLACK, TAP_SLACK] = [5, 12];
/** Milliseconds. Browsers send no `dblclick` for taps. */
const DOUBLE_CLICK = 400;

/**
 * @param {HTMLElement} element
 * @param {Gestures} gestures
 */
export function listen(element, { pan, zoom, click }) {
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let travelled = 0;
  /** @type {EventTarget | null} */
  let target = null;
  /** @type {PointerEvent | undefined} */
  let lastClick;

  /** @type {(factor: number, event: MouseEvent) => void} */
  const zoomAt = (factor, { clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    zoom(factor, clientX - left, clientY - top);
  };

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    [travelled, target] = [pressed.size ? Infinity : 0, event.target];
    pressed.set(event.pointerId, event);
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    const last = pressed.get(event.pointerId);
    if (!last) return;
    pressed.set(event.pointerId, event);
    travelled += distance(event, last);
    const other = [...pressed.values()].find((finger) => finger !== event);
    if (other) zoomAt(distance(event, other) / distance(last, other) || 1, other);
    else if (travelled >= slackOf(event))
      pan(event.clientX - last.clientX, event.clientY - last.clientY);
  });
  element.addEventListener("pointerup", (event) => {
    const slack = slackOf(event);
    if (!pressed.delete(event.pointerId) || travelled >= slack) return;
    const isSoon = lastClick && event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK;
    const isDouble = Boolean(lastClick && isSoon && distance(event, lastClick) < slack);
    lastClick = isDouble ? undefined : event;
    const { left, top } = element.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    if (target instanceof Element) click({ target, x, y, slack, isDouble });
  });
  element.addEventListener("pointercancel", ({ pointerId }) => pressed.delete(pointerId));
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 16;
      const [dx, dy] = [event.deltaX * pixels, event.deltaY * pixels];
      // A pinch on a touchpad arrives as a wheel event with Ctrl held.
      if (event.ctrlKey || event.metaKey)
        zoomAt(2 ** (-Math.max(-40, Math.min(40, dy)) / 100), event);
      else if (event.shiftKey) pan(-dx - dy, 0);
      else pan(-dx, -dy);
    },
    { passive: false },
  );
}

/** @type {(a: MouseEvent, b: MouseEvent) => number} */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** @param {PointerEvent} event */
const slackOf = ({ pointerType }) => (pointerType === "touch" ? TAP_SLACK : CLICK_SLACK);
