// The games that were found.

import { ELSEWHERE, openGame } from "../actions.js";
import { element } from "../elements.js";
import { go } from "../place.js";
import { DEFAULT_SORT } from "../results.js";
import { downloadGames } from "../save.js";
import { button, count, dot, link, quiet, select, showMore } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Color} from "../go/points.js" */
/** @import {Match} from "../replies.js" */
/** @import {Results} from "../results.js" */
/** @import {View} from "../view.js" */

const FIRST_GAMES = 5;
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
 * @param {Match} match
 * @returns {Description}
 */
function matchRow(match) {
  const node = String(match.node);
  const hit = match.top_left ? `${match.top_left}:${match.bottom_right}` : "";
  const opened = { ...ELSEWHERE, game: String(match.game), node, match: node, hit, swapped: match.swapped ? "1" : "" };
  return link(
    opened,
    openGame,
    { class: "match" },
    element("span", {}, player("B", match.black, match.black_rank), player("W", match.white, match.white_rank)),
    element("span", { class: "number" }, match.result),
    element(
      "span",
      { class: "facts" },
      match.swapped && element("span", { class: "tag" }, "colours exchanged"),
      quiet(match.date, `move ${match.move}`, match.event),
    ),
  );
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
  const value = view.state.sort ?? DEFAULT_SORT;
  return [
    element(
      "div",
      { class: "row" },
      select({ value, "aria-label": "Order" }, ORDERS, (sort) => go({ sort })),
      button(() => void downloadGames(view), {}, "Download these games"),
    ),
    element("div", { class: "list" }, matches.map(matchRow)),
    hasMoreMatches && showMore(),
  ];
}
