// Clicks and drags on the board.

import { pointAt, previewArea, previewStone } from "./board.js";
import { byId } from "./dom.js";

/** @import {Position} from "./api.js" */

/** A finger scrolls the page unless the Area button is down; a mouse can always drag.
 * @param {boolean} on @returns {void} */
function setSelecting(on) {
  byId("board").classList.toggle("selecting", on);
  byId("select").setAttribute("aria-pressed", String(on));
}

/** @param {() => ?Position} shown @param {(point: string) => void} play @param {(rect: string) => void} search
 * @returns {void} */
export function listenToBoard(shown, play, search) {
  const board = byId("board");
  /** @type {?string} Where the pointer went down. */
  let from = null;
  const isSelecting = () => board.classList.contains("selecting");

  /** @param {string} type @param {(point: string, position: Position, event: PointerEvent) => void} handle */
  const on = (type, handle) => board.addEventListener(type, (/** @type {PointerEvent} */ event) => {
    const position = shown();
    if (!position || !event.isPrimary) return;
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM().inverse());
    const [x, y] = [at.x, at.y].map((n, axis) => Math.max(0, Math.min(position.size[axis] - 1, Math.round(n))));
    handle(pointAt(x, y), position, event);
  });
  /** @param {PointerEvent} event @returns {boolean} */
  const canDrag = (event) => event.pointerType !== "touch" || isSelecting();

  on("pointerdown", (point, _, event) => {
    if (event.button !== 0) return;
    from = point;
    board.setPointerCapture(event.pointerId);
  });
  on("pointermove", (point, position, event) => {
    const isFree = !isSelecting() && ![...position.black_stones, ...position.white_stones].includes(point);
    if (from && from !== point && canDrag(event)) previewArea(`${from}:${point}`, position.size);
    else previewStone(isFree ? point : null, position.to_play);
  });
  on("pointerup", (point, _, event) => {
    if (from === point && !isSelecting()) play(point);
    else if (from && from !== point && canDrag(event)) {
      search(`${from}:${point}`);
      setSelecting(false);
    }
    from = null;
  });
  on("pointercancel", () => (from = null));
  on("pointerleave", () => previewStone());
  byId("select").addEventListener("click", () => setSelecting(!isSelecting()));
}
