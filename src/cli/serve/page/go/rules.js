// Stones, captures and ko. The page replays moves itself, so the board never waits for the server.

import { contains, pointAt, range, wholeBoard, xy } from "./points.js";

/** @import {Stones} from "../replies.js" */
/** @import {Color, Move, Size} from "./points.js" */
/**
 * @typedef {object} Position
 * @property {Size} size
 * @property {Map<string, Color>} stones
 * @property {?string} ko
 * @property {Color} toPlay
 * @property {?Move} last Null if stones have been set since.
 * @property {Move[]} line All the moves that led to it.
 */
/** @typedef {{setup?: [string, ?Color][], played: ?Move, toPlay?: Color}} Step Points are set before the move. */

/**
 * @param {Color} color
 * @returns {Color}
 */
export function opponent(color) {
  return color === "B" ? "W" : "B";
}

/**
 * @param {Size} size
 * @returns {Position}
 */
export function emptyPosition(size) {
  return { size, stones: new Map(), ko: null, toPlay: "B", last: null, line: [] };
}

/**
 * @param {Stones} reply
 * @returns {Position}
 */
export function positionOf(reply) {
  const position = emptyPosition(reply.size);
  reply.black_stones.forEach((point) => position.stones.set(point, "B"));
  reply.white_stones.forEach((point) => position.stones.set(point, "W"));
  return position;
}

/**
 * @param {Size} size
 * @param {string} point
 * @returns {string[]}
 */
function neighbours(size, point) {
  const [x, y] = xy(point);
  const around = [pointAt(x - 1, y), pointAt(x + 1, y), pointAt(x, y - 1), pointAt(x, y + 1)];
  return around.filter((next) => contains(wholeBoard(size), next));
}

/**
 * The stones that are joined to the one on a point; none if it is empty.
 * @param {Position} position
 * @param {string} point
 * @returns {string[]}
 */
export function groupAt({ size, stones }, point) {
  const group = new Set(stones.has(point) ? [point] : []);
  for (const stone of group) {
    for (const next of neighbours(size, stone)) {
      if (stones.get(next) === stones.get(point)) group.add(next);
    }
  }
  return [...group];
}

/**
 * @param {Position} position
 * @param {string} point
 * @returns {string[]} The stones that were taken off.
 */
function removeIfDead(position, point) {
  const group = groupAt(position, point);
  const around = group.flatMap((stone) => neighbours(position.size, stone));
  if (around.some((next) => !position.stones.has(next))) return [];
  group.forEach((stone) => position.stones.delete(stone));
  return group;
}

/**
 * Takes a step whatever the rules say, as the store does for a record.
 * @param {Position} position It is changed.
 * @param {Step} step
 * @returns {void}
 */
export function apply(position, { setup = [], played, toPlay }) {
  position.toPlay = toPlay ?? position.toPlay;
  if (setup.length > 0 || played) Object.assign(position, { ko: null, last: played });
  for (const [point, color] of setup) {
    if (color) position.stones.set(point, color);
    else position.stones.delete(point);
  }
  if (!played) return;
  position.line.push(played);
  position.toPlay = opponent(played.color);
  if (played.point === "pass") return;
  position.stones.set(played.point, played.color);
  const around = neighbours(position.size, played.point);
  const enemies = around.filter((next) => position.stones.get(next) === position.toPlay);
  const captured = enemies.flatMap((next) => removeIfDead(position, next));
  if (captured.length === 0) removeIfDead(position, played.point);
  if (captured.length === 1 && enemies.length === around.length) position.ko = captured[0];
}

/**
 * @param {Position} position
 * @param {Step} step
 * @returns {Position}
 */
export function after(position, step) {
  const next = { ...position, stones: new Map(position.stones), line: [...position.line] };
  apply(next, step);
  return next;
}

/**
 * Why a move is illegal, if it is. A ko binds only the player whose turn it is.
 * @param {Position} position
 * @param {Move} played
 * @returns {?string}
 */
export function violation(position, played) {
  if (played.point === "pass") return null;
  if (position.stones.has(played.point)) return "the point is occupied";
  if (played.point === position.ko && played.color !== position.last?.color) return "it retakes a ko at once";
  return after(position, { played }).stones.has(played.point) ? null : "it is suicide";
}

/**
 * Of the points that the board's own symmetry makes equal to one, that under which the store lists their moves.
 * @param {Position} position
 * @param {string} point
 * @returns {string}
 */
export function listedPoint({ size: [columns, rows], stones, ko }, point) {
  if (point === "pass") return point;
  /** @type {(from: string, symmetry: number) => string} */
  const turned = (from, symmetry) => {
    const [x, y] = symmetry & 4 ? xy(from).reverse() : xy(from);
    return pointAt(symmetry & 1 ? columns - 1 - x : x, symmetry & 2 ? rows - 1 - y : y);
  };
  const own = range(0, columns === rows ? 7 : 3).filter((symmetry) => {
    const keepsKo = !ko || turned(ko, symmetry) === ko;
    return keepsKo && [...stones].every(([at, color]) => stones.get(turned(at, symmetry)) === color);
  });
  const equals = own.map((symmetry) => xy(turned(point, symmetry)));
  return pointAt(...equals.sort(([x1, y1], [x2, y2]) => x2 - x1 || y1 - y2)[0]);
}
