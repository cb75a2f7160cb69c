// Clicks, taps and drags on the board.

import { cycleWildcard, moveAt, playAt, selectArea, setStone } from "./actions.js";
import { outline, stone } from "./board.js";
import { byId, patch } from "./elements.js";
import { contains, pointAt, readArea, wholeBoard } from "./go/points.js";
import { screen, show } from "./screen.js";
import { shownView } from "./view.js";

/** @import {Area, Move} from "./go/points.js" */

/** In lines. A shorter drag is a click by an unsteady hand. */
const LEAST_DRAG = 0.7;

const board = byId("board", SVGSVGElement);
const overlay = byId("overlay", SVGGElement);

/** @type {?DOMPoint} Where the pointer went down. */
let start = null;
let hasDragged = false;
/** @type {?string | undefined} Null if the last click was in the margin, and undefined if it was off the board. */
let lastClicked;

/**
 * Shows where a stone would go; without a move, nothing.
 * @param {?Move} move
 * @returns {void}
 */
export function preview(move) {
  patch(overlay, move && move.point !== "pass" ? [stone(move.point, `ghost ${move.color}`)] : []);
}

/**
 * @param {MouseEvent} event
 * @returns {DOMPoint} In lines from the top left point.
 */
function locate(event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM()?.inverse());
}

/**
 * @param {DOMPoint} at
 * @returns {string}
 */
function nearestPoint(at) {
  const { right, bottom } = wholeBoard(shownView().position.size);
  return pointAt(Math.min(Math.max(Math.round(at.x), 0), right), Math.min(Math.max(Math.round(at.y), 0), bottom));
}

/**
 * @param {DOMPoint} at
 * @returns {?string} Null in the margin.
 */
function pointUnder(at) {
  const point = pointAt(Math.round(at.x), Math.round(at.y));
  return contains(wholeBoard(shownView().position.size), point) ? point : null;
}

/**
 * A mouse can always drag. A finger scrolls the page, unless an area is being selected.
 * @param {PointerEvent} event
 * @returns {?Area}
 */
function draggedArea(event) {
  const at = locate(event);
  const canDrag = event.pointerType !== "touch" || screen.tool === "area";
  if (!start || !canDrag || Math.hypot(at.x - start.x, at.y - start.y) < LEAST_DRAG) return null;
  return readArea(`${nearestPoint(start)}:${nearestPoint(at)}`, shownView().position.size);
}

/**
 * @param {string} point
 * @returns {?Move} The stone that a click would put there.
 */
function stoneFor(point) {
  const view = shownView();
  if (view.position.stones.has(point)) return null;
  if (screen.tool === "B" || screen.tool === "W") return { color: screen.tool, point };
  return screen.tool === "play" ? moveAt(view, point) : null;
}

/**
 * @param {MouseEvent} event
 * @returns {void}
 */
function onClick(event) {
  const view = shownView();
  const { tool, corner } = screen;
  const point = tool === "area" ? nearestPoint(locate(event)) : pointUnder(locate(event));
  // Wildcards are chosen by clicking on. Any other double click counts once, even if its first click brought the board there.
  const isRepeat = event.detail > 1 && (point === lastClicked || lastClicked === undefined) && tool !== "wildcard";
  lastClicked = point;
  if (!point || hasDragged || isRepeat || !view.isReady) return;
  if (tool === "play") playAt(view, point);
  else if (tool === "wildcard") cycleWildcard(view, point);
  else if (tool !== "area") setStone(view, point, tool === "erase" ? null : tool);
  else if (corner) selectArea(view, readArea(`${corner}:${point}`, view.position.size));
  else show({ corner: point });
  preview(null);
}

/** @returns {void} */
export function listenToBoard() {
  board.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    start = locate(event);
    hasDragged = false;
    board.setPointerCapture(event.pointerId);
  });
  board.addEventListener("pointermove", (event) => {
    const area = draggedArea(event);
    const point = event.pointerType === "touch" ? null : pointUnder(locate(event));
    if (area) patch(overlay, [outline(area, "area")]);
    else preview(point ? stoneFor(point) : null);
  });
  board.addEventListener("pointerup", (event) => {
    const area = draggedArea(event);
    start = null;
    hasDragged = area !== null;
    preview(null);
    if (area && shownView().isReady) selectArea(shownView(), area);
  });
  board.addEventListener("pointercancel", () => (start = null));
  board.addEventListener("pointerleave", () => preview(null));
  board.addEventListener("click", onClick);
  addEventListener("click", ({ target }) => (lastClicked = target === board ? lastClicked : undefined));
}
