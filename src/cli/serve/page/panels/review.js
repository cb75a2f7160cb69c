// Where the open game left known play.

import { toDeparture } from "../actions.js";
import { element } from "../elements.js";
import { downloadReview } from "../save.js";
import { analysisSection } from "./analysis.js";
import { chipsRow } from "./filters.js";
import { movesPanel, movesTable } from "./moves.js";
import { button, count, moveName, quiet } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Part} from "../departures.js" */
/** @import {OpenGame, View} from "../view.js" */

/**
 * @param {View} view
 * @param {Part} part
 * @returns {Description}
 */
function partCard(view, part) {
  const { corner, known, departure } = part;
  const { size } = view.position;
  const isShown = view.part?.corner === corner;
  const name = part.area ? `The ${corner} corner` : "The whole board";
  const ending = known ? "every move is known" : "no move was played here";
  const verdict = departure ? [`move ${departure.number}, `, moveName(departure.played, size), ", is new"] : [ending];
  return button(
    part.end === null ? null : () => toDeparture(view, corner),
    { class: "part", "aria-current": isShown && "true" },
    element("span", {}, element("strong", {}, name), ": ", ...verdict),
    known && quiet(`known up to move ${known.move}, in ${count(known.games, "game")}`),
  );
}

/**
 * What was played instead of the new move, or after the moves with which the player has followed that.
 * @param {View} view
 * @returns {Child}
 */
function alternatives(view) {
  const { part, departure, position, finding } = view;
  if (!part) return quiet("Choose one to see it on the board.");
  if (departure) {
    const counted = part.area ? "Hits" : "Games";
    return movesTable(view, { choices: departure.instead, size: position.size, counted, years: [], isCurrent: true });
  }
  return finding.results && (movesPanel(view, finding.results) ?? quiet("No game went on from here."));
}

/**
 * @param {View} view
 * @param {OpenGame} game
 * @returns {Child[]}
 */
export function reviewPanel(view, game) {
  const { id, review } = game;
  const above = [analysisSection(view, game), chipsRow(view)];
  if (!review) return [...above, !view.fault && quiet("Comparing the game with the store …")];
  if (review.games === 0) return [...above, quiet("There is no game to compare it with.")];
  const isOld = view.part && !view.departure && !view.finding.isCurrent;
  return [
    ...above,
    element(
      "div",
      { class: "list" },
      review.parts.map((part) => partCard(view, part)),
    ),
    element("div", { class: isOld && "old" }, alternatives(view)),
    view.departure && quiet("The new move has a red ring, and the letters show what was played instead."),
    !id && review.copies.length > 0 && quiet("The store has this game too. It is compared with the others alone."),
    element(
      "div",
      { class: "row" },
      button(() => void downloadReview(view), {}, "Download with the review"),
    ),
  ];
}
