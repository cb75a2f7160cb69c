// Boards and patterns as text, and wildcards, which are the points of a pattern that may hold several things.

import { MAX_SIDE, contains, edgesOf, pointAt, range, readArea, sizeText, wholeBoard } from "./points.js";

/** @import {Diagram} from "../replies.js" */
/** @import {Area, Color, Size} from "./points.js" */
/** @import {Position} from "./rules.js" */
/** @typedef {Map<string, string>} Wildcards A symbol for each point that has one. */

/** Anything, black or empty, and white or empty. */
export const WILDCARDS = ["*", "x", "o"];
const STONES = { B: "X", W: "O" };

/**
 * Reads a list such as `aa*,baxW`, as far as it lies in the area. A colour is that of the stone that was marked. A
 * wildcard holds only while its point is as it was then, so it gives way to a move and is back once that is undone.
 * @param {string} text
 * @param {?Area} area
 * @param {Map<string, Color>} stones
 * @returns {Wildcards}
 */
export function readWildcards(text, area, stones) {
  /** @type {Wildcards} */
  const wildcards = new Map();
  for (const [, point, symbol, marked] of text.matchAll(/([a-y]{2})([*xo])([BW])?/g)) {
    if (area && contains(area, point) && stones.get(point) === marked) wildcards.set(point, symbol);
  }
  return wildcards;
}

/**
 * @param {Wildcards} wildcards
 * @param {Map<string, Color>} stones
 * @returns {string}
 */
export function wildcardsText(wildcards, stones) {
  return [...wildcards].map(([point, symbol]) => point + symbol + (stones.get(point) ?? "")).join(",");
}

/**
 * @param {Position} position
 * @param {Area} area
 * @param {Wildcards} wildcards
 * @returns {string[][]}
 */
function symbolsIn({ stones }, area, wildcards) {
  return range(area.top, area.bottom).map((y) =>
    range(area.left, area.right).map((x) => {
      const stone = stones.get(pointAt(x, y));
      return wildcards.get(pointAt(x, y)) ?? (stone ? STONES[stone] : ".");
    }),
  );
}

/**
 * The whole board in its shortest form, with its ko.
 * @param {Position} position
 * @returns {string}
 */
export function boardText(position) {
  return symbolsIn(position, wholeBoard(position.size), new Map(position.ko ? [[position.ko, "K"]] : []))
    .map((row) => row.join(""))
    .join("\n");
}

/**
 * The stones of a board as a report has it, with a space between points.
 * @param {string} text
 * @returns {Pick<Position, "size" | "stones">}
 */
export function readBoard(text) {
  const rows = text.replaceAll(" ", "").replace("K", ".").trim().split("\n");
  /** @type {Size} */
  const size = [rows[0].length, rows.length];
  return placeDiagram({ rows, size, borders: [], to_play: "B" }, size);
}

/**
 * An area as Sensei's Library draws it, with a border on each edge of the board that it touches.
 * @param {Position} position
 * @param {Area} area
 * @param {Wildcards} wildcards
 * @param {Color | ""} [toPlay]
 * @param {string} [title]
 * @returns {string}
 */
export function diagramText(position, area, wildcards, toPlay = "", title = "") {
  const edges = edgesOf(area, position.size);
  const dashes = "-".repeat(2 * (area.right - area.left) + 1);
  const border = `${edges.left ? "+-" : ""}${dashes}${edges.right ? "-+" : ""}`;
  const lines = symbolsIn(position, area, wildcards).map((row) => {
    return `${edges.left ? "| " : ""}${row.join(" ").replaceAll("*", "?")}${edges.right ? " |" : ""}`;
  });
  if (edges.top) lines.unshift(border);
  if (edges.bottom) lines.push(border);
  return [`$$${toPlay}c${sizeText(position.size)} ${title}`.trim(), ...lines.map((line) => `$$ ${line}`), ""].join(
    "\n",
  );
}

/**
 * The board that a diagram belongs on.
 * @param {Diagram} diagram
 * @param {Size} current
 * @returns {Size}
 */
function boardFor({ rows, borders, size }, current) {
  if (size) return size;
  const width = rows[0].length;
  const height = rows.length;
  if (borders.includes("left") && borders.includes("right")) return [width, Math.max(width, height)];
  if (borders.includes("top") && borders.includes("bottom")) return [Math.max(width, height), height];
  if (borders.length === 0 && width === height && [9, 13, 19].includes(width)) return [width, height];
  if (width <= current[0] && height <= current[1]) return current;
  return Math.max(width, height) <= 19 ? [19, 19] : [MAX_SIDE, MAX_SIDE];
}

/**
 * Lays a diagram against the edges that it has borders for, and otherwise where it is said to lie, or in the middle.
 * @param {Diagram} diagram
 * @param {Size} current The board to use, unless the diagram needs another.
 * @param {string} [rect]
 * @returns {{size: Size, area: Area, stones: Map<string, Color>, wildcards: Wildcards}}
 */
export function placeDiagram(diagram, current, rect) {
  const { rows, borders } = diagram;
  const size = boardFor(diagram, current);
  const said = readArea(rect, size);
  /** @type {(room: number, near: "left" | "top", far: string) => number} */
  const start = (room, near, far) => {
    if (room < 0) throw new Error("The diagram is larger than the board that it names.");
    if (borders.includes(near)) return 0;
    return borders.includes(far) ? room : Math.min(said?.[near] ?? Math.floor(room / 2), room);
  };
  const left = start(size[0] - rows[0].length, "left", "right");
  const top = start(size[1] - rows.length, "top", "bottom");
  /** @type {Map<string, Color>} */
  const stones = new Map();
  /** @type {Wildcards} */
  const wildcards = new Map();
  for (const [y, row] of rows.entries()) {
    for (const [x, symbol] of [...row].entries()) {
      const point = pointAt(left + x, top + y);
      if (WILDCARDS.includes(symbol)) wildcards.set(point, symbol);
      else if (symbol !== ".") stones.set(point, symbol === STONES.B ? "B" : "W");
    }
  }
  return {
    size,
    area: { left, top, right: left + rows[0].length - 1, bottom: top + rows.length - 1 },
    stones,
    wildcards,
  };
}
