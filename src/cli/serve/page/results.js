// What the store says about the position, or about an area of it.

import { wantReply } from "./answers.js";
import { boardText, diagramText } from "./go/diagrams.js";
import { contains, pointAt, sizeText } from "./go/points.js";
import { listedPoint } from "./go/rules.js";
import { FILTER_KEYS, pick, place, playerOf } from "./place.js";

/** @import {Wildcards} from "./go/diagrams.js" */
/** @import {Area, Move} from "./go/points.js" */
/** @import {Position} from "./go/rules.js" */
/** @import {Key, State} from "./place.js" */
/** @import {Comment, Evaluation, Lookup, Match, Replies, Score, Search, Wins, Year} from "./replies.js" */
/** @import {Params} from "./server.js" */

/** @typedef {{count: number, years?: Year[], after_elsewhere?: number, engine?: Score & {isBest: boolean}}} Tally */
/** @typedef {Move & Wins & Tally} Counted A move that came next, or that an engine would play. */
/** @typedef {Counted & {letter: string}} Choice */
/** @typedef {{route: "lookup" | "search", params: Params, area: ?Area}} Question */
/**
 * @typedef {object} Results
 * @property {Position} position
 * @property {Question} question
 * @property {Lookup | Search} totals
 * @property {?Evaluation} evaluation
 * @property {Choice[]} choices
 * @property {Match[]} matches
 * @property {Comment[]} comments
 * @property {boolean} hasMoreMatches
 * @property {boolean} hasMoreComments
 */
/**
 * @typedef {object} Finding
 * @property {?Results} results The latest that came, which may be for an earlier question.
 * @property {boolean} isCurrent Whether they answer this question.
 * @property {?string} fault
 */

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
/** Beyond so many points, only those of an engine's moves get a letter. */
const LETTERED = 12;
const FIRST_PAGE = 20;
const LATER_PAGE = 50;
export const DEFAULT_SORT = "newest";
/** @type {[Key, string, string][]} The options of a question, each with its value and its name. */
export const OPTION_WORDS = [
  ["swap_colors", "1", "Either colour"],
  ["next", "B", "Black next"],
  ["next", "W", "White next"],
  ["here", "1", "Just here"],
  ["ordered", "1", "In this order"],
];

/** @type {?Results} */
let latest = null;

/**
 * An area is asked about by its own stones, so a move outside it leaves the question, and its answer, as they are.
 * @param {State} state
 * @param {Position} position
 * @param {?Area} area
 * @param {Wildcards} wildcards
 * @returns {Question}
 */
export function questionAbout(state, position, area, wildcards) {
  const shared = pick(state, [...FILTER_KEYS, "swap_colors"]);
  if (!area) return { route: "lookup", params: { board: boardText(position), ...shared }, area };
  const params = {
    pattern: diagramText(position, area, wildcards),
    origin: pointAt(area.left, area.top),
    ...shared,
    ...pick(state, ["next"]),
    ...anchorOf(state, area),
    ...(state.ordered && { order: orderText(orderIn(position, area)) }),
  };
  return { route: "search", params, area };
}

/**
 * @param {Move[]} moves
 * @returns {string}
 */
export function orderText(moves) {
  return moves.map(({ color, point }) => `${color}[${point}]`).join(";");
}

/**
 * @param {Position} position
 * @param {Area} area
 * @returns {Move[]}
 */
export function orderIn({ line }, area) {
  return line.filter(({ point }) => contains(area, point));
}

/**
 * @param {State} state
 * @param {Area} area
 * @returns {Params}
 */
export function anchorOf({ here }, { left, top }) {
  return here ? { anchor: [left, left, top, top].join(",") } : {};
}

/**
 * The games of a player's page.
 * @param {{state: State, position: Position}} view
 * @returns {Params}
 */
export function listedGames({ state, position }) {
  const player = playerOf(state);
  const filters = pick(state, FILTER_KEYS);
  return player ? { ...filters, player } : { ...filters, size: sizeText(position.size) };
}

/**
 * The pages that the player has asked for, as far as they have come. Each is asked for once the one before is there.
 * A page's `length` is how far the next one starts after it; a list may run past that, if another was cut short.
 * @template {"lookup" | "search" | "comments" | "games"} Route
 * @param {Route} route
 * @param {Params} params
 * @param {Params} [atFirst] More parameters for the first page.
 * @returns {{pages: {reply: Replies[Route], length: number}[], fault: ?string}}
 */
export function wantPages(route, params, atFirst = {}) {
  const pages = [];
  let offset = 0;
  let fault = null;
  while (pages.length < place.memory.pages) {
    const limit = offset === 0 ? FIRST_PAGE : LATER_PAGE;
    const paging = offset === 0 ? atFirst : { offset: String(offset) };
    const answer = wantReply(route, { ...params, ...paging, limit: String(limit) });
    fault ??= answer.fault;
    if (!answer.value) break;
    const next = answer.value.next_offset ?? offset + limit;
    pages.push({ reply: answer.value, length: next - offset });
    offset = next;
  }
  return { pages, fault };
}

/**
 * @param {Position} position
 * @param {Question} question
 * @param {string | undefined} komi An evaluation at this komi is taken before any other.
 * @returns {Finding}
 */
export function find(position, question, komi) {
  const { route, params, area } = question;
  const listing = { sort: place.state.sort ?? DEFAULT_SORT, ...(!area && { text_only: "1" }) };
  const { pages, fault } = wantPages(route, { ...params, ...listing }, { by_year: "1" });
  const lastPage = pages.at(-1);
  if (lastPage) {
    const totals = pages[0].reply;
    const matches = pages.flatMap(({ reply, length }) => reply.matches.slice(0, length));
    const evaluations =
      "evaluations" in totals ? totals.evaluations.filter((it) => it.to_play === position.toPlay) : [];
    const evaluation = evaluations.find((it) => it.komi === Number(komi)) ?? evaluations.at(0) ?? null;
    latest = {
      position,
      question,
      totals,
      evaluation,
      choices: lettered(withScores(nextMoves(totals, area), evaluation, position)),
      matches,
      comments: pages.flatMap(({ reply, length }) => reply.comments.slice(0, length)),
      hasMoreMatches: matches.length < ("hits" in totals ? totals.hits : totals.occurrences),
      hasMoreComments: lastPage.reply.more_comments || lastPage.reply.comments.length > lastPage.length,
    };
  }
  return { results: latest, isCurrent: Boolean(lastPage), fault };
}

/**
 * @param {Lookup | Search} totals
 * @param {?Area} area
 * @returns {Counted[]}
 */
function nextMoves(totals, area) {
  if ("moves" in totals) return totals.moves.map((next) => ({ ...next, count: next.games }));
  return totals.continuations.flatMap((next) => {
    const shared = { point: pointAt((area?.left ?? 0) + next.x, (area?.top ?? 0) + next.y), years: next.years };
    return [
      { ...shared, ...next.by_black, color: "B", count: next.black },
      { ...shared, ...next.by_white, color: "W", count: next.white },
    ];
  });
}

/**
 * Gives the moves an engine's scores, and adds those of its moves that no game has.
 * @param {Counted[]} moves
 * @param {?Evaluation} evaluation
 * @param {Position} position
 * @returns {Counted[]}
 */
function withScores(moves, evaluation, position) {
  const color = position.toPlay;
  for (const [rank, candidate] of evaluation?.moves.entries() ?? []) {
    const point = listedPoint(position, candidate.point);
    const listed = moves.find((move) => move.color === color && move.point === point);
    const engine = { ...candidate, isBest: rank === 0 };
    if (listed) listed.engine ??= engine;
    else moves.push({ color, point, count: 0, black_wins: 0, white_wins: 0, engine });
  }
  return moves;
}

/**
 * Most played first. Both colours share a point's letter, which plays the one that is listed first.
 * @param {Counted[]} moves
 * @returns {Choice[]}
 */
export function lettered(moves) {
  const played = moves.filter((move) => move.count > 0 || move.engine).sort((one, other) => other.count - one.count);
  const all = [...new Set(played.map((move) => move.point))].filter((point) => point !== "pass");
  const points = all.filter((point, rank) => rank < LETTERED || played.some((it) => it.engine && it.point === point));
  return played.map((move) => ({ ...move, letter: LETTERS[points.indexOf(move.point)] ?? "" }));
}
