// What the player can do to the position. Each action starts from the view that is on the screen.

import { WILDCARDS, wildcardsText } from "./go/diagrams.js";
import { areaName, contains, nameOf, readArea, sizeText } from "./go/points.js";
import { after, apply, emptyPosition, violation } from "./go/rules.js";
import { readStep, stepInArea, wordOf, wordsOf, wordsReaching } from "./go/steps.js";
import { lineThrough, pathTo } from "./go/tree.js";
import {
  AREA_KEYS,
  FILTER_KEYS,
  FOUND_KEYS,
  POSITION_KEYS,
  enter,
  go,
  goBack,
  place,
  step,
  stride,
  without,
} from "./place.js";
import { tell, useTool } from "./screen.js";

/** @import {Area, Color, Move} from "./go/points.js" */
/** @import {Step} from "./go/rules.js" */
/** @import {State} from "./place.js" */
/** @import {OpenGame, View} from "./view.js" */

/** The changes that leave the position, and keep the filters. */
export const ELSEWHERE = without([...POSITION_KEYS, ...AREA_KEYS, ...FOUND_KEYS, "tab"]);

/**
 * @param {OpenGame} game
 * @param {number} at
 * @returns {State}
 */
function stateOfNode(game, at) {
  return { game: game.id, node: String((game.tree.root ?? 0) + at), move: "", corner: "" };
}

/**
 * The changes for other steps of the player's. The colour that was asked to play next was meant for one position.
 * @param {View} view
 * @param {string[]} words
 * @returns {State}
 */
function withWords({ game, part, tab }, words) {
  const changes = { ...(game && stateOfNode(game, game.at)), moves: words.join(","), next: "" };
  if (tab === "player") return { ...changes, departure: "", tab: "moves" };
  // Back at a review's departure, the board goes with it again.
  return part ? { ...changes, corner: part.corner, ...(words.length === 0 && { node: "" }) } : changes;
}

/**
 * Goes to where a part of the reviewed game left known play, wherever the filters put that.
 * @param {View} view
 * @param {string} corner
 * @returns {void}
 */
export function toDeparture({ game }, corner) {
  step({ game: game?.id, node: "", move: "", moves: "", next: "", corner }, { ahead: [] });
}

/**
 * Makes the same stones come about in another order, and searches for that.
 * @param {View} view
 * @param {Move[]} order
 * @returns {void}
 */
export function takeOrder({ position }, order) {
  const moves = wordsReaching(position, order).join(",");
  enter({ ...without([...POSITION_KEYS, ...FOUND_KEYS]), size: sizeText(position.size), moves, ordered: "1" });
}

/**
 * @param {View} view
 * @param {?number | undefined} at A node of the open game. Without one, nothing happens.
 * @param {State} [more]
 * @returns {void}
 */
export function toNode({ game }, at, more = {}) {
  if (game && typeof at === "number") step({ ...stateOfNode(game, at), moves: "", next: "", ...more }, { ahead: [] });
}

/**
 * Takes a step whatever the rules say. A move that the open game has stays in the game, unless a review is followed.
 * @param {View} view
 * @param {Step} taken
 * @param {typeof go} [travel] How the history takes it.
 * @returns {void}
 */
export function take(view, taken, travel = go) {
  const { game, words, position } = view;
  if (!view.isReady) return;
  const word = wordOf(taken, position.toPlay);
  const children = game && words.length === 0 ? game.tree.nodes[game.at].children : [];
  const child = children.find((node) => game && wordOf(game.tree.nodes[node], position.toPlay) === word);
  const [undone, ...ahead] = place.memory.ahead;
  if (child !== undefined && !view.part) toNode(view, child);
  else travel(withWords(view, [...words, word]), { ahead: undone === word ? ahead : [] });
}

/**
 * Plays a move that the store lists. Games have it, so it is never refused.
 * @param {View} view
 * @param {Move} move
 * @param {typeof go} [travel]
 * @returns {void}
 */
export function playListed(view, { color, point }, travel = go) {
  const isLocal = Boolean(view.part ? view.part.area : view.area);
  take(view, isLocal ? stepInArea(view.position, { color, point }) : { played: { color, point } }, travel);
  if (isLocal && view.position.stones.has(point)) {
    tell(`In those games the stone on ${nameOf(point, view.position.size)} had been captured meanwhile.`);
  }
}

/**
 * The move that a click on a point stands for: the lettered one, or else one of the player who is to be next.
 * @param {View} view
 * @param {string} point
 * @returns {Move & {isListed: boolean}}
 */
export function moveAt({ choices, position, area, state }, point) {
  const listed = choices.find((choice) => choice.letter && choice.point === point);
  const asked = area && (state.next === "B" || state.next === "W") ? state.next : null;
  return { color: listed?.color ?? asked ?? position.toPlay, point, isListed: Boolean(listed) };
}

/**
 * @param {View} view
 * @param {string} point
 * @returns {void}
 */
export function playAt(view, point) {
  const { isListed, ...played } = moveAt(view, point);
  if (isListed) return playListed(view, played);
  if (view.position.stones.has(point)) return;
  const cause = violation(view.position, played);
  if (cause) tell(`${nameOf(point, view.position.size)} cannot be played: ${cause}.`);
  else take(view, { played });
}

/**
 * Plays typed moves, or selects a typed area. If any of the text is wrong, nothing changes.
 * @param {View} view
 * @param {string} text
 * @returns {boolean} Whether it was right.
 */
export function playTyped(view, text) {
  const area = readArea(text, view.position.size);
  if (area) {
    selectArea(view, area);
    return true;
  }
  const words = [...view.words];
  let position = view.position;
  for (const word of wordsOf(text)) {
    const typed = readStep(word, position);
    const cause = typed ? typed.played && violation(position, typed.played) : "it is not a point of this board";
    if (!typed || cause) {
      tell(`${word} cannot be played: ${cause}.`);
      return false;
    }
    words.push(wordOf(typed, position.toPlay));
    position = after(position, typed);
  }
  go(withWords(view, words), { ahead: [] });
  return true;
}

/**
 * Puts a stone on a point, or takes it off if it is there already.
 * @param {View} view
 * @param {string} point
 * @param {?Color} color
 * @returns {void}
 */
export function setStone(view, point, color) {
  const present = view.position.stones.get(point) ?? null;
  if (present || color) take(view, { setup: [[point, present === color ? null : color]], played: null });
}

/**
 * Gives a point the next wildcard, and after the last one none.
 * @param {View} view
 * @param {string} point
 * @returns {void}
 */
export function cycleWildcard(view, point) {
  if (!view.area || !contains(view.area, point)) return tell("A wildcard must lie in the area.");
  const wildcards = new Map(view.wildcards);
  const symbol = WILDCARDS.at(WILDCARDS.indexOf(wildcards.get(point) ?? "") + 1);
  if (symbol) wildcards.set(point, symbol);
  else wildcards.delete(point);
  go({ wild: wildcardsText(wildcards, view.position.stones) });
}

/**
 * @param {View} view
 * @param {?Area} area It takes over the last one's wildcards and options. Without one, the whole board is looked up.
 * @returns {void}
 */
export function selectArea(view, area) {
  const rect = area ? areaName(area, view.position.size) : "";
  const tab = ["game", "review", "player"].includes(view.tab) ? "moves" : view.tab;
  go({ ...(!area && without(AREA_KEYS)), rect, departure: "", tab });
  useTool("play");
}

/**
 * @param {View} view
 * @param {"first" | "back" | "forward" | "last"} way
 * @returns {?(() => void)} Null if there is nowhere to go.
 */
export function stepping(view, way) {
  const { game, words, fixedWords } = view;
  const line = [...words, ...place.memory.ahead];
  /** @type {(count: number) => ?(() => void)} Keeps so many of the player's own steps. */
  const keep = (count) => {
    if (count === words.length || count < fixedWords || count > line.length) return null;
    return () =>
      stride(withWords(view, count === fixedWords ? [] : line.slice(0, count)), { ahead: line.slice(count) });
  };
  /** @type {(at: ?number | undefined) => ?(() => void)} */
  const visit = (at) =>
    typeof at === "number" && (at !== game?.at || words.length > 0) ? () => toNode(view, at) : null;

  if (!view.isReady) return null;
  if (way === "first") return game ? visit(0) : keep(fixedWords);
  if (game && words.length === 0) {
    const { parent, children } = game.tree.nodes[game.at];
    return visit({ back: parent, forward: children.at(0), last: lineThrough(game.tree, game.at).at(-1) }[way]);
  }
  if (way === "back") return keep(words.length - 1);
  if (way === "last") return keep(line.length);
  const mostPlayed = view.finding.isCurrent ? view.finding.results?.choices.at(0) : null;
  return keep(words.length + 1) ?? (mostPlayed ? () => playListed(view, mostPlayed, stride) : null);
}

/**
 * Goes to a game, from which Back returns to the present place.
 * @param {State} changes
 * @returns {void}
 */
export function openGame(changes) {
  enter(changes, { hasOrigin: true });
  useTool("play");
  scrollTo(0, 0);
}

/**
 * Goes to a player's page.
 * @param {View} view
 * @param {string} about
 * @returns {void}
 */
export function openPlayer({ position }, about) {
  enter({ ...ELSEWHERE, size: sizeText(position.size), about, player: "", report: "", tab: "player" });
}

/**
 * Returns to where the game was opened from, with the filters as they are now. After a link straight to a game, its
 * position stays on the board.
 * @param {View} view
 * @returns {void}
 */
export function closeGame({ game, words }) {
  if (place.memory.hasOrigin) return goBack(FILTER_KEYS);
  if (!game) return enter(ELSEWHERE);
  const position = emptyPosition(game.tree.size);
  const played = pathTo(game.tree, game.at).map((at) => {
    const { setup, played } = game.tree.nodes[at];
    const taken = {
      setup,
      played,
      ...(at === 0 && game.tree.to_play === "W" && !played && { toPlay: game.tree.to_play }),
    };
    const word = wordOf(taken, position.toPlay);
    apply(position, taken);
    return word;
  });
  enter({ ...ELSEWHERE, size: sizeText(game.tree.size), moves: [...played, ...words].filter(Boolean).join(",") });
}
