// Where the open game left known play.

import { toNode } from "../actions.js";
import { element } from "../elements.js";
import { downloadReview } from "../save.js";
import { chipsRow } from "./filters.js";
import { movesTable } from "./moves.js";
import { button, count, moveName, quiet, withBoardInSight } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Part} from "../novelties.js" */
/** @import {OpenGame, View} from "../view.js" */

/**
 * @param {View} view
 * @param {Part} part
 * @returns {Description}
 */
function partCard(view, part) {
  const { corner, area, known, departure } = part;
  const { size } = view.position;
  const isShown = view.part?.corner === corner;
  const name = corner ? `The ${corner} corner` : "The whole board";
  const ending = known ? "every move is known" : "no move was played here";
  const verdict = departure ? [`move ${departure.number}, `, moveName(departure.played, size), ", is new"] : [ending];
  const visit = departure && withBoardInSight(() => toNode(view, departure.from, { corner }));
  const counted = area ? "Hits" : "Games";
  return element(
    "section",
    { class: "part" },
    button(
      visit,
      { "aria-current": isShown && "true" },
      element("span", {}, element("strong", {}, name), ": ", ...verdict),
      known && quiet(`Known up to move ${known.move}, in ${count(known.games, "game")}`),
    ),
    isShown &&
      departure &&
      movesTable(view, { choices: departure.instead, size, counted, years: [], isPlayable: true }),
  );
}

/**
 * @param {View} view
 * @param {OpenGame} game
 * @returns {Child[]}
 */
export function reviewPanel(view, { id, review }) {
  const filters = chipsRow(view);
  if (!review) return [filters, !view.fault && quiet("Comparing the game with the store …")];
  if (review.games === 0) return [filters, quiet("There is no game to compare it with.")];
  return [
    filters,
    ...review.parts.map((part) => partCard(view, part)),
    quiet(
      "Choose one to see it on the board. The new move has a red ring, and the letters show what was played instead.",
    ),
    !id && review.copies > 0 && quiet("The store has this game too. It is compared with the others alone."),
    element(
      "div",
      { class: "row" },
      button(() => void downloadReview(view), {}, "Download with the review"),
    ),
  ];
}
