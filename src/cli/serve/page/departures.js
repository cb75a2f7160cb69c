// Where games left known play, on the whole board and in each corner: one game in its review, and a player's in their
// report.

import { wantReply } from "./answers.js";
import { readBoard } from "./go/diagrams.js";
import { areaName, readArea, sizeText } from "./go/points.js";
import { wordsReaching } from "./go/steps.js";
import { nodeOfMove } from "./go/tree.js";
import { FILTER_KEYS, pick, playerOf } from "./place.js";
import { lettered } from "./results.js";

/** @import {Answer} from "./answers.js" */
/** @import {Area, Move} from "./go/points.js" */
/** @import {Tree} from "./go/tree.js" */
/** @import {State} from "./place.js" */
/** @import {Habit, Novelty, Report, Review} from "./replies.js" */
/** @import {Params} from "./server.js" */
/** @import {Choice} from "./results.js" */

/**
 * @typedef {object} Departure The first move that no game has.
 * @property {Move} played
 * @property {number} number
 * @property {Choice[]} instead
 */
/**
 * @typedef {object} Part The whole board or a corner.
 * @property {string} corner Its name, or `whole`.
 * @property {?Area} area
 * @property {?{move: number, games: number}} known The last move before any departure.
 * @property {?Departure} departure
 * @property {?number} end The node at which known play ends: before the departure, or else after the last move.
 */

/** A report is worked out anew for each page, so it is asked for once. */
const MAX_HABITS = "200";

/**
 * @param {Novelty} reviewed
 * @param {Tree} tree
 * @returns {Pick<Part, "known" | "departure" | "end">}
 */
function courseOf({ novelty, moves }, tree) {
  const known = moves.findLast(({ move }) => novelty === null || move < novelty) ?? null;
  const first = moves.find(({ move }) => move === novelty);
  if (!first) return { known, departure: null, end: (known && nodeOfMove(tree, known.move)) ?? null };
  const from = tree.nodes[nodeOfMove(tree, first.move) ?? 0].parent;
  // No node has the board before a move in the root, so nothing can be played in its place.
  const others = from === null ? [] : first.known;
  const instead = lettered(others.map((move) => ({ ...move, count: "hits" in move ? move.hits : move.games })));
  return { known, departure: { number: first.move, played: first.played, instead }, end: from ?? 0 };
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
  return [{ corner: "whole", area: null, ...courseOf(review, tree) }, ...corners];
}

/**
 * @param {State} state Its `report` is a number of the player's latest games, or `all`.
 * @returns {Params}
 */
export function reportParams(state) {
  const latest = state.report && state.report !== "all" && { latest: state.report };
  const player = playerOf(state) ?? "";
  return { ...pick(state, FILTER_KEYS), player, ...latest };
}

/**
 * @param {State} state
 * @returns {Answer<Report>}
 */
export function wantReport(state) {
  return wantReply("report", { ...reportParams(state), limit: MAX_HABITS });
}

/**
 * What puts a habit on the board. A corner stands for itself in either colour.
 * @param {Habit} habit
 * @returns {State}
 */
export function stateOfHabit({ board, rect, played }) {
  const { size, stones } = readBoard(board);
  const area = readArea(rect ?? "", size);
  return {
    size: sizeText(size),
    moves: wordsReaching({ size, stones, toPlay: played.color }, []).join(","),
    rect: area ? areaName(area, size) : "",
    swap_colors: area ? "1" : "",
    departure: played.point,
  };
}

/**
 * @param {Habit} habit
 * @returns {Departure}
 */
export function departureOf({ move, played, known }) {
  return { number: move, played, instead: lettered(known.map((next) => ({ ...next, count: next.hits }))) };
}

/**
 * The habit that is on the board, if any is.
 * @param {State} state
 * @returns {?Habit}
 */
export function shownHabit(state) {
  if (!state.departure || !state.report) return null;
  const alike = wantReport(state).value?.departures.filter(({ played }) => played.point === state.departure) ?? [];
  const keys = /** @type {const} */ (["size", "moves", "rect"]);
  return alike.find((habit) => keys.every((key) => stateOfHabit(habit)[key] === (state[key] ?? ""))) ?? null;
}
