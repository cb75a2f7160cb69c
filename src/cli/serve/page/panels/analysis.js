// What engines have made of the open game's main line: a graph of the lead, and the worst moves.

import { toNode } from "../actions.js";
import { scoreText } from "../board.js";
import { element } from "../elements.js";
import { nameOf } from "../go/points.js";
import { forkBefore, nodeOfMove } from "../go/tree.js";
import { button } from "./widgets.js";

/** @import {Child, Description} from "../elements.js" */
/** @import {Candidate, Verdict} from "../replies.js" */
/** @import {OpenGame, View} from "../view.js" */

/** The graph's edge is at least the first of these leads and at most the second, so a rout does not flatten the rest. */
const EDGE = [5, 30];
/** A game with no more of its moves evaluated only shares its opening with one that has been analysed. */
const LEAST_SHARE = 0.25;

/**
 * @param {View} view
 * @returns {?Verdict} That on the move which is on the board.
 */
function shownVerdict({ game, words }) {
  if (!game || words.length > 0 || !game.tree.nodes[game.at].played) return null;
  const verdict = game.tree.analysis?.verdicts[game.tree.nodes[game.at].moveNumber - 1];
  return verdict && forkBefore(game.tree, game.at) === null ? verdict : null;
}

/**
 * The engine's first choice, if the move on the board lost a point or more beside it.
 * @param {View} view
 * @returns {?Candidate}
 */
export function betterMove(view) {
  const { best = null, points_lost: lost = null } = shownVerdict(view) ?? {};
  return lost !== null && lost >= 1 && best?.point !== view.position.last?.point ? best : null;
}

/**
 * A bar for each move, upwards if Black is ahead after it. Without leads, the bars show the chance to win.
 * @param {Verdict[]} verdicts
 * @param {number[]} mistakes
 * @param {number} shown
 * @param {(move: number) => void} visit
 * @returns {Description}
 */
function graph(verdicts, mistakes, shown, visit) {
  const leads = verdicts.flatMap(({ black_lead }) => black_lead ?? []);
  const edge = Math.min(Math.max(...leads.map(Math.abs), EDGE[0]), EDGE[1]);
  const heights = verdicts.map(({ black_lead, black_winrate }) => {
    return leads.length > 0 ? (black_lead ?? 0) / edge : 2 * (black_winrate ?? 0.5) - 1;
  });
  /** @type {(sign: number) => string} */
  const bars = (sign) => heights.map((up, x) => (up * sign > 0 ? `M${x} 0v${-up}h1V0z` : "")).join("");
  /** @type {(moves: number[]) => string} */
  const lines = (moves) => moves.map((move) => `M${move - 0.5} -1V1`).join("");
  /** @type {(event: MouseEvent & {currentTarget: Element}) => void} */
  const onclick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    visit(Math.min(Math.floor(((clientX - left) / width) * verdicts.length) + 1, verdicts.length));
  };
  const attributes = { viewBox: `0 -1 ${verdicts.length} 2`, preserveAspectRatio: "none", role: "img", onclick };
  return element(
    "svg",
    { id: "graph", ...attributes, "aria-label": "Who is ahead after each move" },
    element("path", { class: "B", d: bars(1) }),
    element("path", { class: "W", d: bars(-1) }),
    element("path", { class: "mistakes", d: lines(mistakes) }),
    element("path", { class: "shown", d: lines([shown]) }),
  );
}

/**
 * @param {View} view
 * @returns {string}
 */
function verdictText(view) {
  const verdict = shownVerdict(view);
  const better = betterMove(view);
  if (!verdict || !scoreText(verdict)) return "Click the graph to go to a move.";
  const lost = (verdict.points_lost ?? 0) >= 0.05 ? `; it lost ${verdict.points_lost?.toFixed(1)}` : "";
  const advice = better ? ` The engine plays ${nameOf(better.point, view.position.size)}.` : "";
  return `${scoreText(verdict)} after this move${lost}.${advice}`;
}

/**
 * @param {View} view
 * @param {OpenGame} game
 * @returns {Child} Nothing, unless the game has been analysed.
 */
export function analysisSection(view, { tree, at }) {
  const { verdicts = [], mistakes = [] } = tree.analysis ?? {};
  if (verdicts.filter(scoreText).length <= verdicts.length * LEAST_SHARE) return null;
  const shown = tree.nodes[at].moveNumber;
  /** @type {(move: number) => void} */
  const visit = (move) => toNode(view, nodeOfMove(tree, move));
  /** @type {(move: number, title: string, sign: string) => Child} */
  const toMistake = (move, title, sign) =>
    button(Number.isFinite(move) ? () => visit(move) : null, { title, "aria-label": title }, sign);
  return element(
    "section",
    { id: "analysis" },
    graph(verdicts, mistakes, shown, visit),
    toMistake(Math.max(...mistakes.filter((move) => move < shown)), "Previous mistake", "‹"),
    toMistake(Math.min(...mistakes.filter((move) => move > shown)), "Next mistake", "Mistake ›"),
    element("p", { class: "quiet" }, verdictText(view)),
  );
}
