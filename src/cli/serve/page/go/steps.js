// The player's own steps, as the words of the URL's `moves`. A word is a move such as `pd`, `Q16` or `W:pd`, points
// that are set such as `AB:pddp`, `AW:dd` or `AE:pp`, the player to move such as `PL:W`, or several of
// those joined by `_`.

import { pointAt, readPoint } from "./points.js";
import { after, apply, emptyPosition, groupAt, opponent } from "./rules.js";

/** @import {Color, Move} from "./points.js" */
/** @import {Position, Step} from "./rules.js" */

/** @type {Map<string, ?Color>} */
const SETUPS = new Map([
  ["AB", "B"],
  ["AW", "W"],
  ["AE", null],
]);

/**
 * Splits moves as people type them too: `1. Q16 2. D4`, `B Q16, W D4` or `;B[pd];W[dp]`.
 * @param {string} text
 * @returns {string[]}
 */
export function wordsOf(text) {
  return text.replace(/\b\d+[.)]/g, " ").match(/(?:\b[BW][:\s]\s*)?[^\s,;，、]+/gi) ?? [];
}

/**
 * @param {string} word
 * @param {Position} position The one before it.
 * @returns {?Step} Null unless it can be read and is on the board.
 */
export function readStep(word, position) {
  /** @type {Step & {setup: [string, ?Color][]}} */
  const step = { setup: [], played: null };
  for (const part of word.split("_")) {
    const [, prefix = "", text = ""] = /^(?:(A?[BW]|AE|PL)[:\s[]\s*)?(\w*)\]?$/i.exec(part) ?? [];
    const kind = prefix.toUpperCase();
    const stone = SETUPS.get(kind);
    if (stone !== undefined) {
      const points = text.match(/..?/g) ?? [];
      if (points.some((point) => readPoint(point, position.size) !== point)) return null;
      points.forEach((point) => step.setup.push([point, stone]));
    } else if (kind === "PL") {
      if (text !== "B" && text !== "W") return null;
      step.toPlay = text;
    } else {
      const isPass = text.toLowerCase() === "pass" || part.endsWith("[]");
      const point = isPass ? "pass" : readPoint(text, position.size);
      if (!point) return null;
      step.played = { color: kind === "B" || kind === "W" ? kind : position.toPlay, point };
    }
  }
  return step;
}

/**
 * @param {Step} step
 * @param {Color} turn Whose turn it is. A move of this colour does not name it.
 * @returns {string}
 */
export function wordOf({ setup = [], played, toPlay }, turn) {
  const parts = [];
  for (const [kind, stone] of SETUPS) {
    const points = setup.filter(([, color]) => color === stone).map(([point]) => point);
    if (points.length > 0) parts.push(`${kind}:${points.join("")}`);
  }
  if (played) parts.push(played.color === turn ? played.point : `${played.color}:${played.point}`);
  if (toPlay) parts.push(`PL:${toPlay}`);
  return parts.join("_");
}

/**
 * The steps from an empty board to a position, by way of some moves. All else that it has is set up.
 * @param {Pick<Position, "size" | "stones" | "toPlay">} position
 * @param {Move[]} moves
 * @returns {string[]}
 */
export function wordsReaching({ size, stones, toPlay }, moves) {
  const reached = emptyPosition(size);
  /** @type {(step: Step) => string} */
  const take = (step) => {
    const word = wordOf(step, reached.toPlay);
    apply(reached, step);
    return word;
  };
  const setup = [...stones].filter(([point]) => !moves.some((move) => move.point === point));
  const words = [take({ setup, played: null }), ...moves.map((played) => take({ played }))];
  // Where the moves were played, the stones around them may have been others, and so may the captures.
  const points = [...new Set([...stones.keys(), ...reached.stones.keys()])];
  /** @type {[string, ?Color][]} */
  const wrong = points.flatMap((at) =>
    stones.get(at) === reached.stones.get(at) ? [] : [[at, stones.get(at) ?? null]],
  );
  words.push(take({ setup: wrong, played: null, ...(moves.length === 0 && toPlay === "W" && { toPlay }) }));
  return words.filter(Boolean);
}

/**
 * The step that gives an empty board its handicap stones, where the server has them. Empty if there is none.
 * @param {Position} position
 * @param {number} count
 * @returns {string}
 */
export function handicapWord({ size: [side, rows], stones }, count) {
  if (stones.size > 0 || side !== rows || side < 7 || ![2, 3, 4, 5, 6, 7, 8, 9].includes(count)) return "";
  const near = side < 12 ? 2 : 3;
  const middle = Math.floor(side / 2);
  const far = side - 1 - near;
  const corners = [pointAt(near, far), pointAt(far, near), pointAt(far, far), pointAt(near, near)];
  const sides = [pointAt(near, middle), pointAt(far, middle), pointAt(middle, near), pointAt(middle, far)];
  const centre = count >= 5 && count % 2 === 1 ? [pointAt(middle, middle)] : [];
  return `AB:${[...centre, ...corners, ...sides].slice(0, count).join("")}_PL:W`;
}

/**
 * The step for a move that games played in an area. Those games differ from this board outside the area, so the stone
 * on its point may have been captured there, and a move that is suicide here was not. Both become set-up.
 * @param {Position} position
 * @param {Move} played
 * @returns {Step}
 */
export function stepInArea(position, played) {
  /** @type {[string, ?Color][]} */
  const setup = groupAt(position, played.point).map((point) => [point, null]);
  if (after(position, { setup, played }).stones.has(played.point)) return { setup, played };
  const others = setup.filter(([point]) => point !== played.point);
  return { setup: [...others, [played.point, played.color]], played: null, toPlay: opponent(played.color) };
}
