// Works out what is to be shown, from the place and from the answers that have come. Nothing here changes the state.

import { wantReply } from "./answers.js";
import { readWildcards } from "./go/diagrams.js";
import { readArea, readSize } from "./go/points.js";
import { apply, emptyPosition, positionOf } from "./go/rules.js";
import { handicapWord, readStep, wordsOf } from "./go/steps.js";
import { positionAt } from "./go/tree.js";
import { partsOf } from "./novelties.js";
import { isInGame, place } from "./place.js";
import { wantNode, wantReview, wantTree } from "./records.js";
import { find } from "./results.js";

/** @import {Wildcards} from "./go/diagrams.js" */
/** @import {Area} from "./go/points.js" */
/** @import {Position} from "./go/rules.js" */
/** @import {Tree} from "./go/tree.js" */
/** @import {Part} from "./novelties.js" */
/** @import {State} from "./place.js" */
/** @import {Choice, Finding} from "./results.js" */

/** @typedef {(typeof GAME_TABS)[number] | (typeof TABS)[number]} Tab */
/**
 * @typedef {object} OpenGame
 * @property {string} id Its id in the store; empty for the player's own record.
 * @property {Tree} tree
 * @property {number} at The node that is shown, or that the player's own steps start from.
 * @property {?{parts: Part[], copies: number, games: number}} review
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
 * @property {?Area} area
 * @property {Wildcards} wildcards
 * @property {Finding} finding
 * @property {?Part} part The reviewed part whose departure is on the board.
 * @property {Choice[]} choices The moves that are lettered on the board.
 * @property {boolean} awaitsChoices
 * @property {?string} fault Why an answer did not come.
 * @property {?string} flaw What is wrong with the link.
 */

const GAME_TABS = /** @type {const} */ (["game", "review"]);
const TABS = /** @type {const} */ (["moves", "games", "years", "comments", "filters"]);
/** @type {Finding} */
const NO_FINDING = { results: null, isCurrent: false, isPlayable: false, fault: null };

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
  const tabs = isInGame(state) ? [...GAME_TABS, ...TABS] : [...TABS];
  const tab = tabs.find((name) => name === state.tab) ?? (state.rect ? "moves" : tabs[0]);
  const start = isInGame(state) ? startInGame(state, tab) : startOnBoard(state);
  const isReady = start.position !== null;
  const position = start.position ?? shown?.position ?? emptyPosition([19, 19]);
  const moves = state.moves ?? (start.game ? "" : handicapWord(position, Number(state.handicap)));
  const { words, flaw } = isReady ? takeSteps(position, moves) : { words: [], flaw: null };
  const area = isReady ? readArea(state.rect, position.size) : null;
  const wildcards = readWildcards(state.wild ?? "", area, position.stones);
  const finding = isReady ? find(position, area, wildcards) : NO_FINDING;
  const part = tab === "review" && words.length === 0 ? departingPart(start.game, state) : null;
  const fault = start.fault ?? finding.fault;
  // A comment's letters must mean its own points, so the board has none of ours while comments are read.
  const listsMoves = !["game", "review", "comments"].includes(tab);
  const listed = listsMoves && finding.isPlayable ? finding.results?.choices : part?.departure?.instead;
  shown = {
    state,
    tabs,
    tab,
    isReady,
    position,
    game: start.game,
    words,
    area,
    wildcards,
    finding,
    part,
    choices: listed ?? [],
    awaitsChoices: listsMoves && !finding.isCurrent && !fault,
    fault,
    flaw: flaw ?? (isReady && state.rect && !area ? `The link's area, “${state.rect}”, is not on this board.` : null),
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
  const reviewed = state.record || tab === "review" ? wantReview(named) : null;
  const review = reviewed?.value
    ? { parts: partsOf(reviewed.value, tree), copies: reviewed.value.copies.length, games: reviewed.value.games }
    : null;
  const at = state.node ? Number(state.node) - (tree.root ?? 0) : 0;
  if (!(at in tree.nodes)) return { position: null, game: null, fault: `The game has no node ${state.node}.` };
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
 * @returns {?Part}
 */
function departingPart(game, state) {
  const parts = game?.review?.parts.filter((part) => part.departure?.from === game.at) ?? [];
  return parts.find((part) => part.corner === (state.corner ?? "")) ?? parts.at(0) ?? null;
}
