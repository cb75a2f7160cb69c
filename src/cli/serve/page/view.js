// Works out what is to be shown, from the place and from the answers that have come. Nothing here changes the state.

import { wantReply } from "./answers.js";
import { departureOf, partsOf, shownHabit } from "./departures.js";
import { readWildcards } from "./go/diagrams.js";
import { readArea, readSize } from "./go/points.js";
import { apply, emptyPosition, positionOf } from "./go/rules.js";
import { handicapWord, readStep, wordsOf } from "./go/steps.js";
import { nodeOfMove, positionAt } from "./go/tree.js";
import { FILTER_KEYS, isInGame, pick, place, playerOf } from "./place.js";
import { wantNode, wantReview, wantTree } from "./records.js";
import { find, questionAbout } from "./results.js";

/** @import {Departure, Part} from "./departures.js" */
/** @import {Wildcards} from "./go/diagrams.js" */
/** @import {Area} from "./go/points.js" */
/** @import {Position} from "./go/rules.js" */
/** @import {Tree} from "./go/tree.js" */
/** @import {State} from "./place.js" */
/** @import {Choice, Finding, Question} from "./results.js" */

/** @typedef {(typeof GAME_TABS)[number] | (typeof TABS)[number] | "player"} Tab */
/**
 * @typedef {object} OpenGame
 * @property {string} id Its id in the store; empty for the player's own record.
 * @property {Tree} tree
 * @property {number} at The node that is shown, or that the player's own steps start from.
 * @property {?{parts: Part[], copies: number[], games: number}} review
 */
/** @typedef {{position: ?Position, game: ?OpenGame, fault: ?string}} Start */
/**
 * @typedef {object} View
 * @property {State} state
 * @property {Tab[]} tabs
 * @property {Tab} tab
 * @property {boolean} isReady Whether the position is known. Until then the one before it stays on the board.
 * @property {Position} position
 * @property {?OpenGame} game
 * @property {string[]} words The player's own steps.
 * @property {number} fixedWords How many of them cannot be taken back, as the filter's handicap cannot.
 * @property {?Area} area
 * @property {Wildcards} wildcards
 * @property {Question} question
 * @property {Finding} finding
 * @property {?Part} part The reviewed part whose end of known play is on the board, or is being played on from.
 * @property {?Departure} departure The one that is on the board, of a review or a report.
 * @property {Choice[]} choices The moves that are lettered on the board.
 * @property {boolean} awaitsChoices
 * @property {?string} fault Why an answer did not come.
 * @property {?string} flaw What is wrong with the link.
 */

const GAME_TABS = /** @type {const} */ (["game", "review"]);
const TABS = /** @type {const} */ (["moves", "games", "years", "comments", "filters"]);
/** @type {Finding} */
const NO_FINDING = { results: null, isCurrent: false, fault: null };

/** @type {?View} */
let shown = null;

/**
 * The view that was worked out last.
 * @returns {View}
 */
export function shownView() {
  return shown ?? look();
}

/** @returns {View} */
export function look() {
  const { state } = place;
  /** @type {Tab[]} */
  const tabs = isInGame(state) ? [...GAME_TABS, ...TABS] : [...TABS];
  if (!isInGame(state) && (playerOf(state) || state.tab === "player")) tabs.push("player");
  const tab = tabs.find((name) => name === state.tab) ?? (state.rect ? "moves" : tabs[0]);
  const start = isInGame(state) ? startInGame(state, tab) : startOnBoard(state);
  const isReady = start.position !== null;
  const position = start.position ?? shown?.position ?? emptyPosition([19, 19]);
  const handicap = start.game ? "" : handicapWord(position, Number(state.handicap));
  const { words, flaw } = isReady ? takeSteps(position, state.moves ?? handicap) : { words: [], flaw: null };
  const part = tab === "review" ? departingPart(start.game, state, words) : null;
  const habit = tab === "player" ? shownHabit(state) : null;
  const departure = habit ? departureOf(habit) : words.length === 0 ? (part?.departure ?? null) : null;
  const area = isReady && !part ? readArea(state.rect, position.size) : null;
  const wildcards = readWildcards(state.wild ?? "", area, position.stones);
  // A review compares a corner with those of either colour, and a game with all but itself.
  const asked = part ? { ...pick(state, FILTER_KEYS), swap_colors: part.area ? "1" : "" } : state;
  const question = questionAbout(asked, position, part?.area ?? area, wildcards);
  const ownRecords = part && start.game?.review?.copies.join(",");
  if (ownRecords) question.params.except = ownRecords;
  const finding = isReady ? find(position, question, state.komi ?? start.game?.tree.information.KM) : NO_FINDING;
  const fault = start.fault ?? finding.fault;
  // A comment's letters must mean its own points, so the board has none of ours while comments are read.
  const listsMoves = part ? !departure : !["game", "review", "comments", "player"].includes(tab);
  const listed = listsMoves && finding.isCurrent ? finding.results?.choices : departure?.instead;
  const hasWrongArea = isReady && state.rect && !readArea(state.rect, position.size);
  shown = {
    state,
    tabs,
    tab,
    isReady,
    position,
    game: start.game,
    words,
    fixedWords: words[0] === handicap ? 1 : 0,
    area,
    wildcards,
    question,
    finding,
    part,
    departure,
    choices: listed ?? [],
    awaitsChoices: listsMoves && !finding.isCurrent && !fault,
    fault,
    flaw: flaw ?? (hasWrongArea ? `The link's area, “${state.rect}”, is not on this board.` : null),
  };
  return shown;
}

/**
 * @param {State} state
 * @returns {Start}
 */
function startOnBoard({ board, size = "19" }) {
  if (board) {
    const { value, fault } = wantReply("position", { board });
    return { position: value && positionOf(value), game: null, fault };
  }
  const sides = readSize(size);
  return {
    position: sides && emptyPosition(sides),
    game: null,
    fault: sides ? null : `There is no board of size ${size}.`,
  };
}

/**
 * @param {State} state
 * @param {Tab} tab
 * @returns {Start}
 */
function startInGame(state, tab) {
  let id = state.record ? "" : state.game;
  if (id === undefined) {
    const { value, fault } = wantNode(state.node ?? "");
    if (!value) return { position: null, game: null, fault };
    id = String(value.id);
  }
  const named = { ...state, game: id };
  const { value: tree, fault } = wantTree(named);
  if (!tree) return { position: null, game: null, fault };
  const isAtDeparture = Boolean(state.corner) && !state.node && !state.move;
  const reviewed = isAtDeparture || tab === "review" ? wantReview(named) : null;
  const review = reviewed?.value
    ? { parts: partsOf(reviewed.value, tree), copies: reviewed.value.copies, games: reviewed.value.games }
    : null;
  let at = state.node ? Number(state.node) - (tree.root ?? 0) : state.move ? nodeOfMove(tree, Number(state.move)) : 0;
  if (isAtDeparture && review) at = review.parts.find(({ corner }) => corner === state.corner)?.end ?? 0;
  // The board stays as it is until the review has come.
  else if (isAtDeparture && shown?.game?.tree === tree) at = shown.game.at;
  if (at === undefined || !(at in tree.nodes)) {
    const lacking = state.node ? `node ${state.node}` : `move ${state.move}`;
    return { position: null, game: null, fault: `The game has no ${lacking}.` };
  }
  return { position: positionAt(tree, at), game: { id, tree, at, review }, fault: fault ?? reviewed?.fault ?? null };
}

/**
 * Takes the steps up to the first that cannot be read.
 * @param {Position} position It is changed.
 * @param {string} moves
 * @returns {{words: string[], flaw: ?string}}
 */
function takeSteps(position, moves) {
  const words = [];
  for (const word of wordsOf(moves)) {
    const step = readStep(word, position);
    if (!step) return { words, flaw: `The link's move ${words.length + 1}, “${word}”, is not on this board.` };
    apply(position, step);
    words.push(word);
  }
  return { words, flaw: null };
}

/**
 * @param {?OpenGame} game
 * @param {State} state
 * @param {string[]} words
 * @returns {?Part}
 */
function departingPart(game, state, words) {
  const parts = game?.review?.parts.filter((part) => part.end === game.at) ?? [];
  return (
    parts.find((part) => part.corner === state.corner) ??
    (words.length === 0 ? parts.find(({ departure }) => departure) : null) ??
    null
  );
}
