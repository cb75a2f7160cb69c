// The open game: who played it, what is said at this move, its variations and its other records.

import { ELSEWHERE, closeGame, openPlayer, toNode } from "../actions.js";
import { element } from "../elements.js";
import { forkBefore } from "../go/tree.js";
import { place, step } from "../place.js";
import { downloadGame } from "../save.js";
import { analysisSection } from "./analysis.js";
import { gameRow, player } from "./games.js";
import { movesPanel } from "./moves.js";
import { headlines, remarksOn } from "./remarks.js";
import { button, count, moveName, quiet } from "./widgets.js";

/** @import {Child} from "../elements.js" */
/** @import {Color} from "../go/points.js" */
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
  /** @type {(color: Color, name?: string, rank?: string) => Child} */
  const side = (color, name, rank) =>
    button(
      name ? () => openPlayer(view, name) : null,
      { title: name && "This player's page" },
      player(color, name, rank),
    );
  return [
    button(() => closeGame(view), { id: "close", title, "aria-label": "Close the game" }, "‹ Close"),
    view.game && element("p", {}, side("B", PB, BR), side("W", PW, WR)),
    view.state.swapped && element("span", { class: "tag" }, "colours exchanged"),
  ];
}

/**
 * Each opens at the same move, in the place of this one.
 * @param {OpenGame} game
 * @returns {Child}
 */
function otherRecords({ tree, at }) {
  const rows = tree.other_records.map((line) => {
    const move = String(Math.min(tree.nodes[at].moveNumber, line.moves));
    const facts = [count(line.moves, "move"), ...new Set([line.source, line.file])];
    return gameRow(
      line,
      { ...ELSEWHERE, game: String(line.id), move },
      (changes) => step(changes, { ahead: [] }),
      facts,
    );
  });
  const heading = element("h2", {}, "Other records of this game");
  return rows.length > 0 && element("section", { id: "copies" }, heading, element("div", { class: "list" }, rows));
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
    const name = headlines(tree.nodes[child]).at(0);
    return way(child, played ? moveName(played, tree.size) : "Set-up", name && ` ${name}`);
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
    analysisSection(view, game),
    element("div", { class: "sheet" }, view.words.length === 0 && remarksOn(game.tree.nodes[game.at], game.tree.size)),
    element("div", { class: "row options" }, ways(view, game)),
    element("dl", {}, facts),
    element(
      "div",
      { class: "row" },
      button(showMoves, {}, `With this ${view.area ? "pattern" : "position"}: ${found}`),
      game.id && button(() => void downloadGame(game), {}, "Download SGF"),
    ),
    otherRecords(game),
    isShared &&
      element("div", { class: isCurrent ? "" : "old" }, movesPanel(view, { ...results, choices: unlettered })),
  ];
}
