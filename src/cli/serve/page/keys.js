// The keyboard, and the buttons that stand for its keys. A key that needs an answer which has yet to come waits for
// it, and so do the keys after it.

import { closeGame, playListed, selectArea, stepping, toNode } from "./actions.js";
import { forkBefore } from "./go/tree.js";
import { screen, useTool } from "./screen.js";
import { shownView } from "./view.js";

/** @import {View} from "./view.js" */

/** @type {Map<string, (view: View) => void>} */
const COMMANDS = new Map([
  ["Home", (view) => stepping(view, "first")?.()],
  ["ArrowLeft", (view) => stepping(view, "back")?.()],
  ["ArrowRight", (view) => stepping(view, "forward")?.()],
  ["End", (view) => stepping(view, "last")?.()],
  ["ArrowUp", (view) => toSibling(view, -1)],
  ["ArrowDown", (view) => toSibling(view, 1)],
  ["Backspace", leaveVariation],
]);

/** The first row of the next moves stands for this, whichever move that is by then. */
export const FIRST_MOVE = "FirstMove";

/** @type {string[]} */
let waiting = [];

/**
 * @param {View} view
 * @param {number} by
 * @returns {void}
 */
function toSibling(view, by) {
  const { game, words } = view;
  const parent = game?.tree.nodes[game.at].parent ?? null;
  if (!game || parent === null || words.length > 0) return;
  const siblings = game.tree.nodes[parent].children;
  toNode(view, siblings[siblings.indexOf(game.at) + by]);
}

/**
 * The player's own steps count as a variation.
 * @param {View} view
 * @returns {void}
 */
function leaveVariation(view) {
  const { game, words } = view;
  if (game) toNode(view, words.length > 0 ? game.at : forkBefore(game.tree, game.at));
}

/**
 * Ends the innermost of a tool, an area and a game.
 * @param {View} view
 * @returns {void}
 */
function escape(view) {
  if (screen.tool !== "play") useTool("play");
  else if (view.area) selectArea(view, null);
  else if (view.tabs.includes("game")) closeGame(view);
}

/**
 * @param {View} view
 * @param {string} key
 * @returns {boolean}
 */
function mustWait(view, key) {
  if (!view.isReady) return !view.fault;
  if (key === FIRST_MOVE) return !view.departure && !view.finding.isCurrent && !view.fault;
  const needsChoices = !COMMANDS.has(key) || (key === "ArrowRight" && !stepping(view, "last"));
  return needsChoices && view.awaitsChoices;
}

/**
 * Carries out the keys that have waited, as far as the answers allow.
 * @returns {void}
 */
export function pressWaitingKeys() {
  while (waiting.length > 0 && !mustWait(shownView(), waiting[0])) {
    const view = shownView();
    const key = waiting[0];
    const listed = view.departure?.instead ?? (view.finding.isCurrent ? view.finding.results?.choices : []);
    const choice = key === FIRST_MOVE ? listed?.at(0) : view.choices.find(({ letter }) => letter === key);
    // After a key that finds no move, the later ones would be meant for another position.
    waiting = choice || COMMANDS.has(key) ? waiting.slice(1) : [];
    if (choice) playListed(view, choice);
    else COMMANDS.get(key)?.(view);
  }
}

/**
 * @param {string} key
 * @returns {void}
 */
export function press(key) {
  waiting.push(key);
  pressWaitingKeys();
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function onKey(event) {
  const { key, target } = event;
  const isTyping = target instanceof Element && target.closest("input:not([type=range]), select, dialog");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape") {
    if (waiting.length === 0 && !event.repeat) escape(shownView());
    waiting = [];
    return;
  }
  const scrollsPage = ["ArrowUp", "ArrowDown"].includes(key) && !shownView().game;
  if (scrollsPage || !(COMMANDS.has(key) || /^[a-z]$/.test(key))) return;
  event.preventDefault();
  // A held key must not pile up moves that are played long after it is let go.
  if (!event.repeat || (waiting.length === 0 && COMMANDS.has(key))) press(key);
}

/** @returns {void} */
export function listenToKeys() {
  addEventListener("keydown", onKey);
  // The player has turned to something else.
  /** @type {(event: Event) => void} */
  const forget = ({ target }) => {
    if (!(target instanceof Element && target.closest("[data-key]"))) waiting = [];
  };
  for (const type of ["pointerdown", "popstate"]) addEventListener(type, forget, { capture: true });
}
