// Lists of games: those that were found, and those that came near.

import { ELSEWHERE, openGame } from "../actions.js";
import { wantReply } from "../answers.js";
import { smallBoard } from "../board.js";
import { element } from "../elements.js";
import { boardText } from "../go/diagrams.js";
import { FILTER_KEYS, go, pick } from "../place.js";
import { DEFAULT_SORT } from "../results.js";
import { downloadGames } from "../save.js";
import { button, count, dot, link, quiet, select, showMore } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Color} from "../go/points.js" */
/** @import {Position} from "../go/rules.js" */
/** @import {State} from "../place.js" */
/** @import {Facts, Mark, Match, Similar} from "../replies.js" */
/** @import {Results} from "../results.js" */
/** @import {View} from "../view.js" */

/** With fewer games than this, similar ones make up the number. */
const FIRST_GAMES = 5;
/** A game is not similar if more points differ than half the board's stones, and this many besides. */
const SPARE_DIFFERENCES = 4;
/** @type {[string, string][]} */
const ORDERS = [
  ["newest", "Newest first"],
  ["oldest", "Oldest first"],
  ["strongest", "Strongest first"],
  ["id", "As stored"],
];

/**
 * @param {Color} color
 * @param {?string | undefined} name
 * @param {?string | undefined} rank
 * @returns {Description}
 */
export function player(color, name, rank) {
  return element("span", { class: "player" }, dot(color), name ?? "Unknown", " ", quiet(rank));
}

/**
 * @param {Facts & {swapped?: boolean}} game
 * @param {State} opened
 * @param {(changes: State) => void} follow
 * @param {(string | false | null)[]} facts They stand between the date and the event.
 * @returns {Description}
 */
export function gameRow(game, opened, follow, facts) {
  return link(
    opened,
    follow,
    { class: "match" },
    element("span", {}, player("B", game.black, game.black_rank), player("W", game.white, game.white_rank)),
    element("span", { class: "number" }, game.result),
    element(
      "span",
      { class: "facts" },
      game.swapped && element("span", { class: "tag" }, "colours exchanged"),
      quiet(game.date, ...facts, game.event),
    ),
  );
}

/**
 * @param {Match & {distance?: number}} match
 * @returns {Description}
 */
function matchRow(match) {
  const node = String(match.node);
  const hit = match.top_left ? `${match.top_left}:${match.bottom_right}` : "";
  const opened = { ...ELSEWHERE, game: String(match.game), node, match: node, hit, swapped: match.swapped ? "1" : "" };
  return gameRow(match, opened, openGame, [
    `move ${match.move}`,
    !!match.distance && count(match.distance, "difference"),
  ]);
}

/**
 * The game's board is turned to lie as the player's does.
 * @param {Position} position
 * @param {Similar} similar
 * @returns {Description}
 */
function similarCard(position, similar) {
  const { differences, next } = similar;
  const stones = new Map(position.stones);
  /** @type {Mark[]} */
  const marks = differences.map(([point, color]) => {
    if (color) stones.set(point, color);
    else stones.delete(point);
    return { point, type: color ? "square" : `${position.stones.get(point) === "B" ? "black" : "white"}_territory` };
  });
  const choices = next
    ? [{ ...next, letter: next.point === "pass" ? "" : "a", count: 1, black_wins: 0, white_wins: 0 }]
    : [];
  return element(
    "article",
    { class: "similar" },
    element("div", { class: "list" }, matchRow(similar)),
    smallBoard({ ...position, stones, last: null, ko: null }, { marks, choices }),
  );
}

/**
 * @param {View} view
 * @param {Results} results
 * @returns {Child} Nothing, unless a whole board has few games.
 */
export function similarGames({ state, finding }, { position, question, totals }) {
  if (!finding.isCurrent || question.area || totals.games >= FIRST_GAMES || position.stones.size === 0) return null;
  const params = { board: boardText(position), ...pick(state, FILTER_KEYS), limit: String(FIRST_GAMES) };
  const { value, fault } = wantReply("similar", params);
  const furthest = position.stones.size / 2 + SPARE_DIFFERENCES;
  const similar = value?.games.filter(({ distance }) => distance > 0 && distance <= furthest) ?? [];
  const key = "Only that game has the stones with squares, and it lacks the small ones. It went on at a.";
  return element(
    "section",
    { id: "similar" },
    element("h2", {}, "Similar games"),
    !fault && quiet(similar.length > 0 ? key : value ? "No other game comes near." : "Searching …"),
    element(
      "div",
      {},
      similar.map((game) => similarCard(position, game)),
    ),
  );
}

/**
 * @param {View} view
 * @returns {Description}
 */
export function sorting({ state }) {
  return select({ value: state.sort ?? DEFAULT_SORT, "aria-label": "Order" }, ORDERS, (sort) => go({ sort }));
}

/**
 * @param {Results} results
 * @param {() => void} showAll
 * @returns {Child}
 */
export function firstGames({ matches, totals }, showAll) {
  return (
    matches.length > 0 &&
    element(
      "section",
      {},
      element("h2", {}, "Games"),
      element("div", { class: "list" }, matches.slice(0, FIRST_GAMES).map(matchRow)),
      matches.length > FIRST_GAMES && button(showAll, { class: "more" }, `All ${count(totals.games, "game")}`),
    )
  );
}

/**
 * @param {View} view
 * @param {Results} results
 * @returns {Child[]}
 */
export function gamesPanel(view, { matches, hasMoreMatches }) {
  if (matches.length === 0) return [];
  return [
    element(
      "div",
      { class: "row" },
      sorting(view),
      button(() => void downloadGames(view), {}, "Download these games"),
    ),
    element("div", { class: "list" }, matches.map(matchRow)),
    hasMoreMatches && showMore(),
  ];
}
