// The open game: who played it, what is said at this move, and its variations.

import { closeGame, toNode } from "../actions.js";
import { element } from "../elements.js";
import { forkBefore } from "../go/tree.js";
import { place } from "../place.js";
import { downloadGame } from "../save.js";
import { player } from "./games.js";
import { movesPanel } from "./moves.js";
import { button, count, moveName, quiet } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {TreeNode} from "../go/tree.js" */
/** @import {OpenGame, View} from "../view.js" */

/** The properties about a whole game, but for the players, in the order in which they are listed. */
const FACTS = {
  EV: "Event",
  RO: "Round",
  GN: "Name",
  DT: "Date",
  PC: "Place",
  RE: "Result",
  KM: "Komi",
  HA: "Handicap",
  RU: "Rules",
  TM: "Time",
  OT: "Overtime",
  BT: "Black's team",
  WT: "White's team",
  ON: "Opening",
  GC: "About",
  AN: "Annotator",
  SO: "Source",
  US: "Entered by",
  CP: "Copyright",
  RD: "Published",
};

/**
 * What stays in sight in every tab while a game is open.
 * @param {View} view
 * @returns {Child[]}
 */
export function gameStrip(view) {
  if (!view.tabs.includes("game")) return [];
  const title = place.memory.hasOrigin ? "Back to where you came from (Escape)" : "Keep the position (Escape)";
  const { PB, BR, PW, WR } = view.game?.tree.information ?? {};
  return [
    button(() => closeGame(view), { id: "close", title, "aria-label": "Close the game" }, "‹ Close"),
    view.game && element("p", {}, player("B", PB, BR), player("W", PW, WR)),
    view.state.swapped && element("span", { class: "tag" }, "colours exchanged"),
  ];
}

/**
 * @param {TreeNode} node
 * @returns {Description[]}
 */
function commentsOn({ text, added = [] }) {
  /** @type {(words: ?string, ...more: Child[]) => Description} */
  const card = (words, ...more) =>
    element("article", { class: "comment" }, element("p", { class: "text" }, words), ...more);
  return [...(text ? [card(text)] : []), ...added.map((comment) => card(comment.text, quiet(comment.source)))];
}

/**
 * The ways on from this node, and the ways out of its line.
 * @param {View} view
 * @param {OpenGame} game
 * @returns {Child[]}
 */
function ways(view, { tree, at }) {
  /** @type {(node: ?number | undefined, ...children: Child[]) => Child} */
  const way = (node, ...children) => typeof node === "number" && button(() => toNode(view, node), {}, ...children);
  if (view.words.length > 0) return [way(at, "Back to the game")];
  const { children } = tree.nodes[at];
  const match = Number(view.state.match) - (tree.root ?? 0);
  const variations = (children.length > 1 ? children : []).map((child) => {
    const { played } = tree.nodes[child];
    return way(child, played ? moveName(played, tree.size) : "Set-up");
  });
  return [
    variations.length > 0 && element("span", { class: "row", id: "variations" }, quiet("Next:"), variations),
    way(forkBefore(tree, at), "Leave the variation"),
    match in tree.nodes && match !== at && way(match, "To the match"),
  ];
}

/**
 * @param {View} view
 * @param {OpenGame} game
 * @param {() => void} showMoves
 * @returns {Child[]}
 */
export function gamePanel(view, game, showMoves) {
  const { results, isCurrent } = view.finding;
  const facts = Object.entries(FACTS).flatMap(([property, name]) => {
    const value = game.tree.information[property];
    return value ? [element("dt", {}, name), element("dd", {}, value)] : [];
  });
  const found = isCurrent && results ? count(results.totals.games, "game") : "…";
  const isShared = results !== null && results.totals.games > 1;
  // In this tab every letter is the record's own.
  const unlettered = results?.choices.map((choice) => ({ ...choice, letter: "" })) ?? [];
  return [
    element("div", { class: "sheet" }, view.words.length === 0 && commentsOn(game.tree.nodes[game.at])),
    element("div", { class: "row options" }, ways(view, game)),
    element("dl", {}, facts),
    element(
      "div",
      { class: "row" },
      button(showMoves, {}, `With this ${view.area ? "pattern" : "position"}: ${found}`),
      game.id && button(() => void downloadGame(game), {}, "Download SGF"),
    ),
    isShared &&
      element("div", { class: isCurrent ? "" : "old" }, movesPanel(view, { ...results, choices: unlettered })),
  ];
}
