// Where a reviewed game left known play, on the whole board and in each corner.

import { readArea } from "./go/points.js";
import { lettered } from "./results.js";

/** @import {Area, Move} from "./go/points.js" */
/** @import {Tree} from "./go/tree.js" */
/** @import {Novelty, Review} from "./replies.js" */
/** @import {Choice} from "./results.js" */

/**
 * @typedef {object} Departure The first move that no game has.
 * @property {number} number
 * @property {Move} played
 * @property {number} from The node that it was played from.
 * @property {Choice[]} instead
 */
/**
 * @typedef {object} Part The whole board or a corner.
 * @property {string} corner Its name, which is empty for the whole board.
 * @property {?Area} area
 * @property {?{move: number, games: number}} known The last move before any departure.
 * @property {?Departure} departure
 */

/**
 * @param {Novelty} reviewed
 * @param {Tree} tree
 * @returns {Pick<Part, "known" | "departure">}
 */
function courseOf({ novelty, moves }, tree) {
  const known = moves.findLast(({ move }) => novelty === null || move < novelty) ?? null;
  const first = moves.find(({ move }) => move === novelty);
  if (!first) return { known, departure: null };
  // The main line comes first among the nodes.
  const from = tree.nodes.find((node) => node.moveNumber === first.move)?.parent ?? null;
  // No node has the board before a move in the root, so nothing can be played in its place.
  const others = from === null ? [] : first.known;
  const instead = lettered(others.map((move) => ({ ...move, count: "hits" in move ? move.hits : move.games })));
  return { known, departure: { number: first.move, played: first.played, from: from ?? 0, instead } };
}

/**
 * @param {Review} review
 * @param {Tree} tree
 * @returns {Part[]} The whole board comes first.
 */
export function partsOf(review, tree) {
  const corners = review.corners.map((corner) => {
    return { corner: corner.name, area: readArea(corner.rect, tree.size), ...courseOf(corner, tree) };
  });
  return [{ corner: "", area: null, ...courseOf(review, tree) }, ...corners];
}
