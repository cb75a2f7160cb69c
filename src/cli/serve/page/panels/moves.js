// The moves that were played next, and the orders of those that came before.

import { playListed, takeOrder } from "../actions.js";
import { wantReply } from "../answers.js";
import { scoreText } from "../board.js";
import { element } from "../elements.js";
import { FIRST_MOVE, press } from "../keys.js";
import { adjust, place } from "../place.js";
import { preview } from "../pointer.js";
import { orderText } from "../results.js";
import { button, count, digits, moveName, percentages, quiet, winBar } from "./widgets.js";
import { hasOwnYears, trendOfMove } from "./years.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Size} from "../go/points.js" */
/** @import {Evaluation, Order, Year} from "../replies.js" */
/** @import {Choice, Results} from "../results.js" */
/** @import {View} from "../view.js" */
/**
 * @typedef {object} Table
 * @property {Choice[]} choices
 * @property {Size} size
 * @property {"Games" | "Hits"} counted
 * @property {Year[]} years Those of the position.
 * @property {boolean} isCurrent Whether it answers the present question.
 * @property {?Evaluation} [evaluation]
 */

const FIRST_ROWS = 8;
const MAX_ORDERS = 10;

/**
 * @param {View} view
 * @param {Results} results
 * @returns {Child}
 */
export function movesPanel(view, { choices, position, question, totals, evaluation }) {
  const { isCurrent } = view.finding;
  const counted = question.area ? "Hits" : "Games";
  return movesTable(view, { choices, size: position.size, counted, years: totals.years ?? [], isCurrent, evaluation });
}

/**
 * @param {Evaluation} evaluation
 * @returns {Description}
 */
function evaluationLine(evaluation) {
  const { engine, rules, komi, visits } = evaluation;
  const terms = [`${rules} rules`, `komi ${komi}`, visits > 0 && count(visits, "visit")];
  return element("p", { id: "evaluation" }, quiet(`${engine} has this position at ${scoreText(evaluation)}`, ...terms));
}

/**
 * @param {View} view
 * @param {Table} table
 * @returns {Child}
 */
export function movesTable(view, table) {
  const { choices, counted, years, evaluation } = table;
  if (choices.length === 0) return evaluation && evaluationLine(evaluation);
  const shares = percentages(choices.map((choice) => choice.count));
  const shown = place.memory.allMoves ? choices : choices.filter(({ engine }, row) => row < FIRST_ROWS || engine);
  const wins = choices[0].player_wins === undefined ? "Black – White" : "Won – lost";
  const hasLater = choices[0].after_elsewhere !== undefined;
  return element(
    "section",
    { class: `moves ${hasLater ? "with-later" : evaluation ? "with-engine" : ""}` },
    element(
      "div",
      { class: "head" },
      element("span", { class: "first" }, "Next"),
      element("span", { class: "number" }, counted),
      element("span", { class: "number" }, "Share"),
      element("span", { class: "middle trend" }, years.length > 1 && "Trend"),
      element("span", { class: "middle" }, wins),
      hasLater && element("span", { class: "number later", title: "Came only after play elsewhere" }, "Later"),
      evaluation && element("span", { class: "number", title: "The lead after the move" }, "Engine"),
    ),
    element(
      "div",
      { class: "list" },
      shown.map((choice) => moveRow(view, table, choice, shares[choices.indexOf(choice)])),
    ),
    shown.length < choices.length &&
      button(() => adjust({}, { allMoves: true }), { class: "more" }, `All ${choices.length} moves`),
    evaluation && evaluationLine(evaluation),
  );
}

/**
 * @param {View} view
 * @param {Table} table
 * @param {Choice} choice
 * @param {string} share
 * @returns {Description}
 */
function moveRow(view, { choices, size, years, isCurrent, evaluation }, choice, share) {
  const { letter, count, after_elsewhere: later, engine } = choice;
  const isFirst = choice === choices[0];
  /** @type {() => void} */
  const play = () => {
    preview(null);
    if (isFirst) press(FIRST_MOVE);
    else playListed(view, choice);
  };
  const hovering = { onmouseenter: () => preview(isCurrent ? choice : null), onmouseleave: () => preview(null) };
  return button(
    isCurrent || isFirst ? play : null,
    { class: "move", "data-key": isFirst && FIRST_MOVE, ...hovering },
    element("span", { class: letter && "letter" }, letter),
    moveName(choice, size),
    element("span", { class: "number count" }, digits(count)),
    element("span", { class: "number share" }, count > 0 && share),
    element("span", { class: "trend" }, hasOwnYears(choice, choices) && trendOfMove(choice, years)),
    count > 0 ? winBar(choice) : element("span", {}),
    later !== undefined && element("span", { class: "number quiet later" }, percentages([later, count - later])[0]),
    evaluation && element("span", { class: engine?.isBest ? "engine best" : "engine" }, engine && scoreText(engine)),
  );
}

/**
 * The ways in which games reached the stones of an area. As in a search for one, play elsewhere makes no difference.
 * @param {View} view
 * @param {Results} results
 * @returns {Child}
 */
export function ordersSection(view, { question, position }) {
  const { order: chosen, ...params } = question.params;
  if (!question.area || !view.state.orders) return null;
  const { value, fault } = wantReply("search", { ...params, orders: "1", limit: "0" });
  /** @type {Map<string, Order>} */
  const merged = new Map();
  for (const { moves, hits } of value?.orders ?? []) {
    const local = moves.filter(({ point }) => point !== "pass");
    merged.set(orderText(local), { moves: local, hits: hits + (merged.get(orderText(local))?.hits ?? 0) });
  }
  const orders = [...merged.values()].sort((one, other) => other.hits - one.hits);
  const shares = percentages(orders.map(({ hits }) => hits));
  const rows = orders.slice(0, MAX_ORDERS).map(({ moves, hits }, row) => {
    const named = moves.map((move) => moveName(move, position.size));
    return button(
      () => takeOrder(view, moves),
      { class: "order", "aria-current": orderText(moves) === chosen && "true" },
      element("span", { class: "row" }, named.length > 0 ? named : quiet("No move")),
      element("span", { class: "number" }, digits(hits)),
      element("span", { class: "number" }, shares[row]),
    );
  });
  return element(
    "section",
    { id: "orders" },
    element("h2", {}, "Orders that reach this shape"),
    value || fault ? element("div", { class: "list" }, rows) : quiet("Searching …"),
    orders.length > MAX_ORDERS && quiet(`The rarest ${digits(orders.length - MAX_ORDERS)} are left out.`),
  );
}
