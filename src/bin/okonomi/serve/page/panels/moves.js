// The moves that were played next.

import { playListed } from "../actions.js";
import { element } from "../elements.js";
import { adjust, place } from "../place.js";
import { preview } from "../pointer.js";
import { button, digits, moveName, percentages, winBar, withBoardInSight } from "./widgets.js";
import { hasOwnYears, trendOfMove } from "./years.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Size} from "../go/points.js" */
/** @import {Year} from "../replies.js" */
/** @import {Choice, Results} from "../results.js" */
/** @import {View} from "../view.js" */
/**
 * @typedef {object} Table
 * @property {Choice[]} choices
 * @property {Size} size
 * @property {"Games" | "Hits"} counted
 * @property {Year[]} years Those of the position.
 * @property {boolean} isPlayable Rows that were listed for another position do nothing.
 */

const FIRST_ROWS = 8;

/**
 * @param {View} view
 * @param {Results} results
 * @returns {Child}
 */
export function movesPanel(view, { choices, position, area, totals }) {
  const { isPlayable } = view.finding;
  const counted = area ? "Hits" : "Games";
  return movesTable(view, { choices, size: position.size, counted, years: totals.years ?? [], isPlayable });
}

/**
 * @param {View} view
 * @param {Table} table
 * @returns {Child}
 */
export function movesTable(view, table) {
  const { choices, counted, years } = table;
  if (choices.length === 0) return null;
  const shares = percentages(choices.map((choice) => choice.count));
  const shown = place.memory.allMoves ? choices : choices.slice(0, FIRST_ROWS);
  const wins = choices[0].player_wins === undefined ? "Black – White" : "Won – lost";
  const hasLater = choices[0].after_elsewhere !== undefined;
  return element(
    "section",
    { class: hasLater ? "moves with-later" : "moves" },
    element(
      "div",
      { class: "head" },
      element("span", { class: "first" }, "Next"),
      element("span", { class: "number" }, counted),
      element("span", { class: "number" }, "Share"),
      element("span", { class: "middle trend" }, years.length > 1 && "Trend"),
      element("span", { class: "middle" }, wins),
      hasLater && element("span", { class: "number later", title: "Came only after play elsewhere" }, "Later"),
    ),
    element(
      "div",
      { class: "list" },
      shown.map((choice, row) => moveRow(view, table, choice, shares[row])),
    ),
    shown.length < choices.length &&
      button(() => adjust({}, { allMoves: true }), { class: "more" }, `All ${choices.length} moves`),
  );
}

/**
 * @param {View} view
 * @param {Table} table
 * @param {Choice} choice
 * @param {string} share
 * @returns {Description}
 */
function moveRow(view, { choices, size, years, isPlayable }, choice, share) {
  const { letter, count, after_elsewhere: later } = choice;
  /** @type {() => void} */
  const play = () => {
    preview(null);
    playListed(view, choice);
  };
  const hovering = { onmouseenter: () => preview(isPlayable ? choice : null), onmouseleave: () => preview(null) };
  return button(
    isPlayable ? withBoardInSight(play) : null,
    { class: "move", ...hovering },
    element("span", { class: letter && "letter" }, letter),
    moveName(choice, size),
    element("span", { class: "number count" }, digits(count)),
    element("span", { class: "number share" }, share),
    element("span", { class: "trend" }, hasOwnYears(choice, choices) && trendOfMove(choice, years)),
    winBar(choice),
    later !== undefined && element("span", { class: "number quiet later" }, percentages([later, count - later])[0]),
  );
}
