// The explorer. The player's actions change the place, answers come from the server, and after either the whole page
// is drawn from the two.

import { showDeparture } from "./actions.js";
import { whileWanting } from "./answers.js";
import { drawBoard, viewBox } from "./board.js";
import { byId, patch } from "./elements.js";
import { readArea } from "./go/points.js";
import { listenToKeys, pressWaitingKeys } from "./keys.js";
import { listenForOpening } from "./open.js";
import { controls, heading } from "./panels/controls.js";
import { panel, tabs } from "./panels/side.js";
import { gameStrip } from "./panels/game.js";
import { followHistory, restoreScroll } from "./place.js";
import { listenToBoard } from "./pointer.js";
import { drawWith } from "./redraw.js";
import { listenForSaving } from "./save.js";
import { screen } from "./screen.js";
import { chooseFirstBoard, followStore } from "./store.js";
import { look, shownView } from "./view.js";

/** @import {Decoration} from "./board.js" */
/** @import {View} from "./view.js" */

const board = byId("board", SVGSVGElement);
const side = byId("side", HTMLElement);
const panelElement = byId("panel", HTMLElement);

/**
 * The board shows what the open tab speaks of.
 * @param {View} view
 * @returns {Decoration}
 */
function decorationOf({ state, tab, position, game, words, area, wildcards, part, choices }) {
  const node = game && tab === "game" && words.length === 0 ? game.tree.nodes[game.at] : null;
  const branches = game && node && node.children.length > 1 ? node.children : [];
  return {
    marks: node?.marks,
    variations: branches.flatMap((child) => game?.tree.nodes[child].played ?? []),
    novelty: part?.departure?.played,
    frame: part?.area ?? (game ? readArea(state.hit, position.size) : null),
    area: screen.corner ? readArea(`${screen.corner}:${screen.corner}`, position.size) : area,
    choices,
    wildcards,
  };
}

/** @returns {void} */
function draw() {
  const view = look();
  board.setAttribute("viewBox", viewBox(view.position.size));
  board.dataset.tool = screen.tool;
  board.ariaBusy = String(!view.isReady);
  patch(byId("drawing", Element), drawBoard(view.position, decorationOf(view)));
  patch(byId("heading", Element), heading(view));
  patch(byId("controls", Element), controls(view));
  patch(byId("strip", Element), gameStrip(view));
  patch(byId("tabs", Element), tabs(view));
  patch(panelElement, panel(view));
  patch(byId("notice", Element), [screen.notice]);
}

/** The browser tells of a field that is taken off the page while that is done, which must not draw in the midst. */
let isDrawing = false;

/** @returns {void} */
function drawPage() {
  if (isDrawing) return queueMicrotask(drawPage);
  const focused = document.activeElement;
  isDrawing = true;
  try {
    const isComplete = whileWanting(draw);
    side.ariaBusy = String(!isComplete);
    restoreScroll(isComplete);
  } finally {
    isDrawing = false;
  }
  if (focused && !focused.isConnected) panelElement.focus({ preventScroll: true });
  showDeparture(shownView());
  pressWaitingKeys();
}

/**
 * By the second click of a double click, another move or game lies under the pointer.
 * @param {MouseEvent} event
 * @returns {void}
 */
function ignoreSecondClick(event) {
  const isFleeting = event.target instanceof Element && event.target.closest("a, .move, .chip, #close");
  if (event.detail < 2 || !isFleeting) return;
  event.preventDefault();
  event.stopPropagation();
}

side.addEventListener("click", ignoreSecondClick, { capture: true });
listenToBoard();
listenToKeys();
listenForOpening();
listenForSaving();
drawWith(drawPage);
followHistory();
void followStore();
void chooseFirstBoard();
