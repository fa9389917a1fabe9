// Dragging, pinching, the wheel and clicks on a pane.

/**
 * @typedef {object} Gestures
 * @property {(dx: number, dy: number) => void} pan
 * @property {(factor: number, x: number, y: number) => void} zoom
 * @property {(target: Element) => void} click
 */

/** A press that travels less than this many pixels is a click. */
const CLICK_SLACK = 5;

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
    else if (travelled >= CLICK_SLACK)
      pan(event.clientX - last.clientX, event.clientY - last.clientY);
  });
  element.addEventListener("pointerup", ({ pointerId }) => {
    const isClick = pressed.delete(pointerId) && travelled < CLICK_SLACK;
    if (isClick && target instanceof Element) click(target);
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
