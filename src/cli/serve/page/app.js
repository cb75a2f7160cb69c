// The explorer. The player's actions change the place, answers come from the server, and after either the whole page
// is drawn from the two.

import { whileWanting } from "./answers.js";
import { drawBoard, viewBox } from "./board.js";
import { byId, patch } from "./elements.js";
import { readArea } from "./go/points.js";
import { dimmedAt } from "./go/tree.js";
import { listenToKeys, pressWaitingKeys } from "./keys.js";
import { listenForOpening } from "./open.js";
import { betterMove } from "./panels/analysis.js";
import { controls, heading, title } from "./panels/controls.js";
import { panel, tabs } from "./panels/side.js";
import { gameStrip } from "./panels/game.js";
import { followHistory, holdScroll, restorePlace } from "./place.js";
import { listenToBoard } from "./pointer.js";
import { drawWith } from "./redraw.js";
import { listenForSaving } from "./save.js";
import { screen } from "./screen.js";
import { chooseFirstBoard, followStore } from "./store.js";
import { taskRows } from "./tasks.js";
import { look } from "./view.js";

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
function decorationOf(view) {
  const { state, tab, position, game, words, area, wildcards, part, departure, choices } = view;
  const node = game && tab === "game" && words.length === 0 ? game.tree.nodes[game.at] : null;
  const branches = game && node && node.children.length > 1 ? node.children : [];
  return {
    marks: node?.marks,
    dimmed: game && node ? dimmedAt(game.tree, game.at) : [],
    variations: branches.flatMap((child) => game?.tree.nodes[child].played ?? []),
    better: ["game", "review"].includes(tab) && !departure ? betterMove(view)?.point : null,
    novelty: departure?.played,
    frame: part?.area ?? (game ? readArea(state.hit, position.size) : null),
    area: screen.corner ? readArea(`${screen.corner}:${screen.corner}`, position.size) : area,
    choices,
    wildcards,
  };
}

/** @returns {void} */
function draw() {
  const view = look();
  if (screen.tool === "wildcard" && !view.area) screen.tool = "play";
  holdScroll();
  document.title = title(view);
  board.setAttribute("viewBox", viewBox(view.position.size));
  board.dataset.tool = screen.tool;
  board.ariaBusy = String(!view.isReady);
  patch(byId("drawing", Element), drawBoard(view.position, decorationOf(view)));
  patch(byId("heading", Element), heading(view));
  patch(byId("controls", Element), controls(view));
  patch(byId("strip", Element), gameStrip(view));
  patch(byId("tabs", Element), tabs(view));
  patch(panelElement, panel(view));
  patch(byId("tasks", Element), taskRows());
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
    restorePlace(isComplete);
  } finally {
    isDrawing = false;
  }
  if (!focused?.isConnected && document.activeElement === document.body) panelElement.focus({ preventScroll: true });
  pressWaitingKeys();
}

/** @type {string | undefined} What was written on the last control that was clicked. */
let lastClicked;

/**
 * Drops a click on the answer to an earlier question, and the second click of a double click on what the first has
 * put there. A button that stands for a key is always meant.
 * @param {MouseEvent} event
 * @returns {void}
 */
function ignoreStaleClick(event) {
  const clicked = event.target instanceof Element ? event.target.closest("a, button") : null;
  const isReplaced = clicked?.textContent !== lastClicked || clicked?.matches("a, .move, .chip");
  lastClicked = clicked?.textContent;
  if (!clicked || clicked.matches("[data-key]")) return;
  if (!clicked.closest(".old") && !(event.detail > 1 && isReplaced)) return;
  event.preventDefault();
  event.stopPropagation();
}

side.addEventListener("click", ignoreStaleClick, { capture: true });
listenToBoard();
listenToKeys();
listenForOpening();
listenForSaving();
drawWith(drawPage);
followHistory();
void followStore();
void chooseFirstBoard();
