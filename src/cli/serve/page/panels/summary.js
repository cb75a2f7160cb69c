// What is being asked, in words and with every condition in sight, and the totals of the answer.

import { selectArea } from "../actions.js";
import { wantReply } from "../answers.js";
import { element } from "../elements.js";
import { areaName, edgesOf, sizeText } from "../go/points.js";
import { FILTER_KEYS, adjust, enter, go, pick } from "../place.js";
import { OPTION_WORDS } from "../results.js";
import { screen, useTool } from "../screen.js";
import { filterChips, meantNames, nearNames } from "./filters.js";
import { COLOR_NAMES, button, count, digits, link, quiet, toggle, winBar } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Area, Size} from "../go/points.js" */
/** @import {Results} from "../results.js" */
/** @import {View} from "../view.js" */

/**
 * Where an area may lie, which follows from the edges that it touches.
 * @param {Area} area
 * @param {Size} size
 * @returns {{words: string, canMove: boolean}}
 */
function reachOf(area, size) {
  const { left, right, top, bottom } = edgesOf(area, size);
  if (left && right && top && bottom) return { words: "as the whole board", canMove: false };
  if ((left && right && (top || bottom)) || (top && bottom && (left || right)))
    return { words: "on any side", canMove: false };
  if ((left || right) && (top || bottom)) return { words: "in any corner", canMove: false };
  return { words: left || right || top || bottom ? "anywhere along a side" : "anywhere on the board", canMove: true };
}

/**
 * @param {View} view
 * @returns {string}
 */
function subject({ state, position, area }) {
  if (!area) return `Whole board, ${COLOR_NAMES[position.toPlay]} to play`;
  const reach = reachOf(area, position.size);
  const where = reach.canMove && state.here ? "just here, or where the board turns it to" : reach.words;
  return `Area ${areaName(area, position.size)}, ${where}`;
}

/**
 * Before the first move, the filters may keep games that start with other stones, and so are not found.
 * @param {View} view
 * @returns {Child}
 */
function allGamesLink({ state, game, area, words, fixedWords, position, finding }) {
  const filters = pick(state, FILTER_KEYS);
  if (game || area || state.board || words.length > fixedWords || Object.keys(filters).length === 0) return null;
  const total = wantReply("games", { ...filters, size: sizeText(position.size), limit: "0" }).value?.total ?? 0;
  const isMore = finding.isCurrent && total > (finding.results?.totals.games ?? 0);
  const attributes = { title: "The others start with other stones" };
  return isMore && link({ tab: "player", about: "", report: "" }, enter, attributes, `All ${count(total, "game")}`);
}

/**
 * Whose wins are counted, if the filters name a player.
 * @param {Results} results
 * @returns {Child}
 */
function playersRecord({ question, totals }) {
  const { player_wins: wins, player_losses: losses = 0, partial_names = [] } = totals;
  if (wins === undefined || totals.games === 0) return null;
  const typed = question.params.player;
  const { players = [typed], more = false } = partial_names.find(({ name }) => name === typed) ?? {};
  const who = players.length === 1 ? players[0] : `The ${more ? "" : `${players.length} `}players called “${typed}”`;
  const text = `${who} won ${digits(wins)} and lost ${digits(losses)}. The bars show those wins.`;
  return element("p", { id: "record" }, text);
}

/**
 * @param {View} view
 * @returns {Description}
 */
export function totals(view) {
  const { results, isCurrent } = view.finding;
  const found = results?.totals;
  return element(
    "div",
    { class: "totals", role: "status" },
    element("div", { class: "axis" }, element("h2", {}, subject(view)), allGamesLink(view)),
    element(
      "p",
      { class: isCurrent ? "" : "old" },
      element("span", { class: "total" }, found ? count(found.games, "game") : "…"),
      found && "hits" in found && quiet(count(found.hits, "hit")),
      found && found.games > 0 && winBar(found),
    ),
  );
}

/**
 * @param {Results} results Those of a question that no game answers.
 * @returns {string}
 */
function advice({ question: { area, params } }) {
  if (!area) return "No game has this position. Step back, loosen the filters, or search for an area of it.";
  if (params.order === undefined) return "No game has this pattern. Try a smaller area, or fewer filters.";
  return "No game has this pattern in this order. Stones that were set up count as no moves. Orders lists what games have.";
}

/**
 * @param {View} view
 * @returns {Description}
 */
export function summary(view) {
  const { results, isCurrent } = view.finding;
  return element(
    "section",
    { id: "summary" },
    totals(view),
    element("div", { class: "row options" }, options(view), filterChips(view)),
    results &&
      element(
        "section",
        { class: !isCurrent && "old" },
        playersRecord(results),
        meantNames(view.state, results.totals),
        results.totals.games === 0 && (nearNames(view.state, results.totals) ?? quiet(advice(results))),
      ),
  );
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
function options(view) {
  const { state, area, position } = view;
  const offered = OPTION_WORDS.filter(([key]) => {
    return key === "swap_colors" || (area && (key !== "here" || reachOf(area, position.size).canMove));
  });
  const isMarking = screen.tool === "wildcard";
  return [
    ...offered.map(([key, value, text]) => {
      return toggle(state[key] === value, () => go({ [key]: state[key] === value ? "" : value }), text);
    }),
    area && toggle(Boolean(state.orders), () => adjust({ orders: state.orders ? "" : "1", tab: "moves" }), "Orders"),
    area && toggle(isMarking, () => useTool(isMarking ? "play" : "wildcard"), "Wildcards"),
    area && button(() => selectArea(view, null), {}, "Whole board"),
  ];
}
