// What the store says about the position, or about an area of it.

import { wantReply } from "./answers.js";
import { boardText, diagramText } from "./go/diagrams.js";
import { pointAt } from "./go/points.js";
import { FILTER_KEYS, pick, place } from "./place.js";

/** @import {Wildcards} from "./go/diagrams.js" */
/** @import {Area, Move} from "./go/points.js" */
/** @import {Position} from "./go/rules.js" */
/** @import {Comment, Lookup, Match, Replies, Search, Wins, Year} from "./replies.js" */
/** @import {Params} from "./server.js" */

/** @typedef {Move & Wins & {count: number, years?: Year[], after_elsewhere?: number}} Counted A move that came next. */
/** @typedef {Counted & {letter: string}} Choice */
/** @typedef {{route: "lookup" | "search", params: Params}} Question */
/**
 * @typedef {object} Results
 * @property {Position} position
 * @property {?Area} area
 * @property {string} subject The stones that were asked about, and where they lie.
 * @property {Lookup | Search} totals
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
 * @property {boolean} isPlayable Whether they are at least about these stones.
 * @property {?string} fault
 */

const LETTERS = "abcdefghijkl";
const FIRST_PAGE = 20;
const LATER_PAGE = 50;
export const DEFAULT_SORT = "newest";

/** @type {?Results} */
let latest = null;

/**
 * An area is asked about by its own stones, so a move outside it leaves the question, and its answer, as they are.
 * @param {Position} position
 * @param {?Area} area
 * @param {Wildcards} wildcards
 * @returns {Question}
 */
export function questionAbout(position, area, wildcards) {
  const shared = pick(place.state, [...FILTER_KEYS, "swap_colors"]);
  if (!area) return { route: "lookup", params: { board: boardText(position), ...shared } };
  const pattern = diagramText(position, area, wildcards);
  return { route: "search", params: { pattern, ...shared, ...pick(place.state, ["next"]), ...anchorOf(area) } };
}

/**
 * @param {Area} area
 * @returns {Params}
 */
export function anchorOf({ left, top }) {
  return place.state.here ? { anchor: [left, left, top, top].join(",") } : {};
}

/**
 * The pages that the player has asked for, as far as they have come. Each is asked for once the one before is there.
 * A page's `length` is how far the next one starts after it; a list may run past that, if another was cut short.
 * @template {"lookup" | "search" | "comments"} Route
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
 * @param {?Area} area
 * @param {Wildcards} wildcards
 * @returns {Finding}
 */
export function find(position, area, wildcards) {
  const { route, params } = questionAbout(position, area, wildcards);
  const subject = JSON.stringify([params.board, params.pattern, area]);
  const listing = { sort: place.state.sort ?? DEFAULT_SORT, ...(!area && { text_only: "1" }) };
  const { pages, fault } = wantPages(route, { ...params, ...listing }, { by_year: "1" });
  const lastPage = pages.at(-1);
  if (lastPage) {
    const totals = pages[0].reply;
    const matches = pages.flatMap(({ reply, length }) => reply.matches.slice(0, length));
    latest = {
      position,
      area,
      subject,
      totals,
      choices: lettered(nextMoves(totals, area)),
      matches,
      comments: pages.flatMap(({ reply, length }) => reply.comments.slice(0, length)),
      hasMoreMatches: matches.length < ("hits" in totals ? totals.hits : totals.occurrences),
      hasMoreComments: lastPage.reply.more_comments || lastPage.reply.comments.length > lastPage.length,
    };
  }
  return { results: latest, isCurrent: Boolean(lastPage), isPlayable: latest?.subject === subject, fault };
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
 * Most played first. Both colours share a point's letter, which plays the one that is listed first.
 * @param {Counted[]} moves
 * @returns {Choice[]}
 */
export function lettered(moves) {
  const played = moves.filter((move) => move.count > 0).sort((one, other) => other.count - one.count);
  const points = [...new Set(played.map((move) => move.point))].filter((point) => point !== "pass");
  return played.map((move) => ({ ...move, letter: LETTERS[points.indexOf(move.point)] ?? "" }));
}
