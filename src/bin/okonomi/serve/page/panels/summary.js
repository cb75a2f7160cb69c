// What is being asked, in words and with every condition in sight, and the totals of the answer.

import { selectArea } from "../actions.js";
import { element } from "../elements.js";
import { areaName, edgesOf } from "../go/points.js";
import { go } from "../place.js";
import { screen, useTool } from "../screen.js";
import { filterChips, meantNames, nearNames } from "./filters.js";
import { COLOR_NAMES, button, count, digits, quiet, toggle, winBar } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Area, Size} from "../go/points.js" */
/** @import {Key} from "../place.js" */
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
 * @param {View} view
 * @returns {Description}
 */
export function totals(view) {
  const { results, isCurrent } = view.finding;
  const found = results?.totals;
  return element(
    "div",
    { class: "totals", role: "status" },
    element("h2", {}, subject(view)),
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
 * @param {View} view
 * @returns {Description}
 */
export function summary(view) {
  const found = view.finding.isCurrent ? view.finding.results?.totals : null;
  const advice = view.area
    ? "No game has this pattern. Try a smaller area, or fewer filters."
    : "No game has this position. Step back, loosen the filters, or search for an area of it.";
  const record = found?.player_wins !== undefined && found.games > 0 && found;
  return element(
    "section",
    { id: "summary" },
    totals(view),
    element("div", { class: "row options" }, options(view), filterChips(view)),
    record &&
      element(
        "p",
        { id: "record" },
        `${view.state.player} won ${digits(record.player_wins ?? 0)} `,
        `and lost ${digits(record.player_losses ?? 0)}. The bars show that player's wins.`,
      ),
    meantNames(view),
    found?.games === 0 && (nearNames(view) ?? quiet(advice)),
  );
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
function options(view) {
  const { state, area, position } = view;
  /** @type {(key: Key, value: string, text: string) => Description} */
  const option = (key, value, text) =>
    toggle(state[key] === value, () => go({ [key]: state[key] === value ? "" : value }), text);
  const isMarking = screen.tool === "wildcard";
  return [
    option("swap_colors", "1", "Either colour"),
    area && option("next", "B", "Black next"),
    area && option("next", "W", "White next"),
    area && reachOf(area, position.size).canMove && option("here", "1", "Just here"),
    area && toggle(isMarking, () => useTool(isMarking ? "play" : "wildcard"), "Wildcards"),
    area && button(() => selectArea(view, null), {}, "Whole board"),
  ];
}
