// The page's title and heading, and the buttons below the board.

import { ELSEWHERE, playAt, playTyped, stepping, take, toNode } from "../actions.js";
import { element } from "../elements.js";
import { MAX_SIDE, areaName, nameOf, range, sizeText } from "../go/points.js";
import { opponent } from "../go/rules.js";
import { forkBefore, lineThrough } from "../go/tree.js";
import { press } from "../keys.js";
import { enter, playerOf } from "../place.js";
import { screen, useTool } from "../screen.js";
import { store } from "../store.js";
import { hasRemarks } from "./remarks.js";
import { COLOR_NAMES, button, count, dot, select, toggle } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Tool} from "../screen.js" */
/** @import {OpenGame, View} from "../view.js" */

const STEPS = /** @type {const} */ ([
  ["first", "Home", "«", "To the start (Home)"],
  ["back", "ArrowLeft", "‹", "One move back (←)"],
  ["forward", "ArrowRight", "›", "One move on (→)"],
  ["last", "End", "»", "To the end of this line (End)"],
]);
/** @type {Tool[]} */
const SETUP_TOOLS = ["B", "W", "erase"];

/** How many of the last moves a title names. */
const MOVES_IN_TITLE = 4;

/**
 * What tells this place from others among the browser's tabs and in its history.
 * @param {View} view
 * @returns {string}
 */
export function title({ state, tab, game, position, area }) {
  const { size, line, stones } = position;
  const { PB = "Unknown", PW = "Unknown" } = game?.tree.information ?? {};
  const moves = line.slice(-MOVES_IN_TITLE).map(({ point }) => nameOf(point, size));
  const board = moves.join(" ") || (stones.size > 0 ? count(stones.size, "stone") : `${size.join("×")} board`);
  const parts = [
    tab === "player" && playerOf(state),
    tab === "comments" && state.contains && `“${state.contains}”`,
    game ? `${PB} – ${PW}, move ${line.length}` : `${line.length > moves.length ? "… " : ""}${board}`,
    area && areaName(area, size),
    tabName(tab, state),
    "okonomi",
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * @param {View["tab"]} tab
 * @param {View["state"]} state
 * @returns {string}
 */
export function tabName(tab, state) {
  return tab === "player" && !playerOf(state) ? "All games" : tab[0].toUpperCase() + tab.slice(1);
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
export function heading({ position }) {
  const value = sizeText(position.size);
  const sizes = new Set(["19", "13", "9", value, ...range(2, MAX_SIDE).map(String)]);
  /** @type {[string, string][]} */
  const options = [...sizes].map((size) => [size, (size.includes("x") ? size : `${size}x${size}`).replace("x", "×")]);
  const total = store.games === 0 ? "No games yet: add some with okonomi import" : count(store.games ?? 0, "game");
  return [
    element("span", { id: "store", class: "quiet" }, store.games !== null && total),
    select({ key: value, value, "aria-label": "Board size" }, options, (size) => enter({ ...ELSEWHERE, size })),
  ];
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
export function controls(view) {
  const isSelecting = screen.tool === "area";
  const isSettingUp = SETUP_TOOLS.includes(screen.tool);
  return [
    element(
      "nav",
      { "aria-label": "Board" },
      STEPS.map(([way, key, sign, title]) => {
        const mayStep = stepping(view, way) || (way === "forward" && view.awaitsChoices);
        const attributes = { id: way, class: "step", "data-key": key, title, "aria-label": title };
        return button(mayStep ? () => press(key) : null, attributes, sign);
      }),
      button(() => playAt(view, "pass"), {}, "Pass"),
      toggle(isSelecting, () => useTool(isSelecting ? "play" : "area"), "Area"),
      toggle(isSettingUp, () => useTool(isSettingUp ? "play" : "B"), "Set up"),
      typing(view),
    ),
    element("div", { id: "tool" }, isSettingUp ? setupTools(view) : help(view)),
  ];
}

/**
 * @param {View} view
 * @returns {Description}
 */
function typing(view) {
  /** @type {(event: KeyboardEvent & {target: HTMLInputElement}) => void} */
  const onkeydown = ({ key, target }) => {
    if (key === "Enter" && view.isReady && playTyped(view, target.value)) target.value = "";
  };
  const label = "Moves to play, or an area to search for";
  return element("input", {
    id: "typed",
    onkeydown,
    "aria-label": label,
    placeholder: "Q16 D4, or A19:G13",
    autocomplete: "off",
  });
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
function setupTools(view) {
  const { toPlay, size } = view.position;
  /** @type {(tool: Tool, ...children: Child[]) => Description} */
  const choose = (tool, ...children) => toggle(screen.tool === tool, () => useTool(tool), ...children);
  const changeTurn = () => take(view, { played: null, toPlay: opponent(toPlay) });
  return [
    choose("B", dot("B"), element("span", { class: "spelled", "aria-hidden": "true" }, "Black")),
    choose("W", dot("W"), element("span", { class: "spelled", "aria-hidden": "true" }, "White")),
    choose("erase", "Erase"),
    button(changeTurn, { title: "Change whose turn it is" }, `${COLOR_NAMES[toPlay]} to play`),
    button(() => enter({ ...ELSEWHERE, size: sizeText(size) }), {}, "Clear"),
  ];
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
function help(view) {
  /** @type {(text: string, device?: string) => Description} */
  const hint = (text, device = "") => element("p", { class: `hint ${device}` }, text);
  if (screen.tool === "area") {
    return [
      hint(screen.corner ? "Now tap the opposite corner." : "Drag across the board, or tap two opposite corners."),
    ];
  }
  if (screen.tool === "wildcard") {
    const done = button(() => useTool("play"), {}, "Done");
    return [hint("Tap a point for anything, again for black or empty, again for white or empty."), done];
  }
  if (view.game) return gameControls(view, view.game);
  return [
    hint(
      "Click a point or press a letter to play. Drag to search for an area. Drop a game here to review it.",
      "mouse",
    ),
    hint("Tap to play. Press Area to search for a part of the board.", "touch"),
  ];
}

/**
 * A slider along the present line, and buttons for the nodes on it that have remarks.
 * @param {View} view
 * @param {OpenGame} game
 * @returns {Child[]}
 */
function gameControls(view, game) {
  const { tree, at } = game;
  const line = lineThrough(tree, at);
  const remarked = line.filter((node) => hasRemarks(tree.nodes[node]));
  const earlier = remarked.findLast((node) => node < at);
  const later = remarked.find((node) => node > at);
  const bubble = element(
    "svg",
    { viewBox: "0 0 16 16", class: "bubble" },
    element("path", { d: "M2 3h12v8H8l-3 3v-3H2z" }),
  );
  /** @type {(node: number | undefined, title: string, ...children: Child[]) => Child} */
  const toComment = (node, title, ...children) => {
    const visit = node === undefined ? null : () => toNode(view, node, { tab: "game" });
    return tree.nodes.some(hasRemarks) && button(visit, { title, "aria-label": title }, ...children);
  };
  /** @type {(event: {target: HTMLInputElement}) => void} */
  const oninput = ({ target }) => toNode(view, line[target.valueAsNumber]);
  const span = { max: line.length - 1, value: line.indexOf(at) };
  return [
    toComment(earlier, "Previous comment", "‹", bubble),
    toComment(later, "Next comment", bubble, "›"),
    element("input", { type: "range", ...span, oninput, "aria-label": "Place in the game" }),
    element("span", { id: "progress", class: "quiet" }, progress(view, game)),
  ];
}

/**
 * @param {View} view
 * @param {OpenGame} game
 * @returns {string}
 */
function progress({ words }, { tree, at }) {
  const { moveNumber } = tree.nodes[at];
  if (words.length > 0) return `Your moves, after ${moveNumber}`;
  const last = tree.nodes[lineThrough(tree, at).at(-1) ?? at].moveNumber;
  return `Move ${moveNumber} of ${last}${forkBefore(tree, at) === null ? "" : ", variation"}`;
}
