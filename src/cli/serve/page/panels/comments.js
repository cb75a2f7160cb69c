// Comments: those on what was found, or those that have some words. Several may use the same letter for different
// points, so each that marks any has a diagram of its own.

import { ELSEWHERE, openGame } from "../actions.js";
import { smallBoard } from "../board.js";
import { element } from "../elements.js";
import { wholeBoard, xy } from "../go/points.js";
import { positionOf } from "../go/rules.js";
import { FILTER_KEYS, enter, go, pick } from "../place.js";
import { wantNode } from "../records.js";
import { wantPages } from "../results.js";
import { chipsRow } from "./filters.js";
import { count, link, quiet, showMore } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Position} from "../go/rules.js" */
/** @import {Comment, Mark} from "../replies.js" */
/** @import {Results} from "../results.js" */
/** @import {View} from "../view.js" */

/** The lines that a diagram shows beyond its marks. */
const SURROUNDINGS = 4;

/**
 * @param {Position} position
 * @param {Mark[]} marks
 * @returns {Child}
 */
function diagram(position, marks) {
  if (marks.length === 0) return null;
  const points = marks.flatMap(({ point, to = point }) => [xy(point), xy(to)]);
  const whole = wholeBoard(position.size);
  const area = {
    left: Math.max(points.reduce((least, [x]) => Math.min(least, x), whole.right) - SURROUNDINGS, 0),
    top: Math.max(points.reduce((least, [, y]) => Math.min(least, y), whole.bottom) - SURROUNDINGS, 0),
    right: Math.min(points.reduce((most, [x]) => Math.max(most, x), 0) + SURROUNDINGS, whole.right),
    bottom: Math.min(points.reduce((most, [, y]) => Math.max(most, y), 0) + SURROUNDINGS, whole.bottom),
  };
  return smallBoard(position, { marks }, area);
}

/**
 * The diagram of a comment's own node, as its game has it.
 * @param {number} node
 * @returns {Child}
 */
function ownDiagram(node) {
  const { value } = wantNode(String(node));
  if (!value) return null;
  return diagram(
    { ...positionOf(value), last: value.played },
    value.node_comments.flatMap((comment) => comment.marks),
  );
}

/**
 * @param {string} text
 * @param {string} sought
 * @returns {Child[]} The text, with each place that has those words marked.
 */
function highlighted(text, sought) {
  if (!sought) return [text];
  const literal = sought.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const parts = text.split(new RegExp(`(${literal.replace(/\s+/g, "\\s+")})`, "i"));
  return parts.map((part, place) => (place % 2 === 1 ? element("mark", {}, part) : part));
}

/**
 * @param {Comment} comment
 * @param {?Position} position The one that it is about, if that is the whole board as the player has it.
 * @param {string} [sought]
 * @returns {Description}
 */
function commentCard(comment, position, sought = "") {
  const { text, source, game, node, marks, board } = comment;
  const hasOwnDiagram = !position && node !== null && marks.length > 0;
  const remarks = hasOwnDiagram
    ? []
    : [comment.symmetry !== 0 && "written for a turned board", comment.swapped && "written with the colours exchanged"];
  const turn = typeof comment.move === "number" && `move ${comment.move}`;
  return element(
    "article",
    { class: "comment" },
    hasOwnDiagram ? ownDiagram(node) : position && diagram(position, marks),
    element("p", { class: "text" }, highlighted(text ?? "", sought)),
    element(
      "p",
      { class: "row" },
      quiet(source, turn, ...remarks),
      node !== null && link({ ...ELSEWHERE, game: String(game), node: String(node) }, openGame, {}, "Open the game"),
      board && link({ ...ELSEWHERE, board: board.replaceAll(" ", "") }, enter, {}, "Open the position"),
    ),
  );
}

/**
 * @param {View} view
 * @returns {Child[]}
 */
function wordSearch({ state }) {
  const { pages, fault } = wantPages("comments", pick(state, ["contains", ...FILTER_KEYS]), { total: "1" });
  const total = pages.at(0)?.reply.total;
  const comments = pages.flatMap(({ reply }) => reply.comments);
  const status = pages.length > 0 ? "No comment has these words." : !fault && "Searching …";
  return [
    element("h2", {}, total ? `${count(total, "comment")} in all games` : "In all games"),
    element(
      "div",
      { class: "sheet" },
      comments.map((comment) => commentCard(comment, null, state.contains)),
    ),
    comments.length === 0 && quiet(status),
    pages.at(-1)?.reply.more && showMore(),
  ];
}

/**
 * @param {Results} results
 * @returns {Child[]}
 */
function commentsFound({ comments, hasMoreComments, position, question: { area } }) {
  return [
    element("h2", {}, area ? "At this pattern, or just after it" : "On this position"),
    element(
      "div",
      { class: "sheet" },
      comments.map((comment) => commentCard(comment, area ? null : position)),
    ),
    comments.length === 0 && quiet("Nothing was said here."),
    hasMoreComments && showMore(),
  ];
}

/**
 * @param {View} view
 * @param {(describe: (results: Results) => Child[]) => Child} listing
 * @returns {Child[]}
 */
export function commentsPanel(view, listing) {
  /** @type {(event: {target: HTMLInputElement}) => void} */
  const onchange = ({ target }) => go({ contains: target.value.trim() });
  const label = "Find comments by their words";
  return [
    element("input", {
      type: "search",
      value: view.state.contains ?? "",
      onchange,
      placeholder: label,
      "aria-label": label,
    }),
    chipsRow(view),
    view.state.contains ? element("div", { key: "words", class: "sheet" }, wordSearch(view)) : listing(commentsFound),
  ];
}
