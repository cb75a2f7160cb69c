// Points and areas of a board. A point is SGF's two letters, such as `pd`, or `pass`.

/** @typedef {"B" | "W"} Color */
/** @typedef {{color: Color, point: string}} Move */
/** @typedef {[columns: number, rows: number]} Size */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Area Each side's line is in the area. */

export const COLUMN_NAMES = "ABCDEFGHJKLMNOPQRSTUVWXYZ";
export const MAX_SIDE = COLUMN_NAMES.length;
const FIRST_LETTER = "a".charCodeAt(0);

/**
 * @param {string} point
 * @returns {[x: number, y: number]}
 */
export function xy(point) {
  return [point.charCodeAt(0) - FIRST_LETTER, point.charCodeAt(1) - FIRST_LETTER];
}

/**
 * @param {number} x
 * @param {number} y
 * @returns {string}
 */
export function pointAt(x, y) {
  return String.fromCharCode(FIRST_LETTER + x, FIRST_LETTER + y);
}

/**
 * A point as players name it, such as `Q16`.
 * @param {string} point
 * @param {Size} size
 * @returns {string}
 */
export function nameOf(point, size) {
  if (point === "pass") return point;
  const [x, y] = xy(point);
  return `${COLUMN_NAMES[x]}${size[1] - y}`;
}

/**
 * Reads `Q16` or `pd`, if the board has that point.
 * @param {string} text
 * @param {Size} size
 * @returns {?string}
 */
export function readPoint(text, size) {
  const named = /^([a-z])(\d\d?)$/i.exec(text);
  const point = named ? pointAt(COLUMN_NAMES.indexOf(named[1].toUpperCase()), size[1] - Number(named[2])) : text;
  return point.length === 2 && contains(wholeBoard(size), point) ? point : null;
}

/**
 * Reads `19` or `9x5`.
 * @param {string} text
 * @returns {?Size}
 */
export function readSize(text) {
  const sides = /^(\d+)(?:[x:](\d+))?$/i.exec(text);
  if (!sides) return null;
  /** @type {Size} */
  const size = [Number(sides[1]), Number(sides[2] ?? sides[1])];
  return size.every((side) => side >= 1 && side <= MAX_SIDE) ? size : null;
}

/**
 * @param {Size} size
 * @returns {string}
 */
export function sizeText([columns, rows]) {
  return columns === rows ? String(columns) : `${columns}x${rows}`;
}

/**
 * Reads any two opposite corners, such as `A19:G13` or `aa:gg`.
 * @param {string | undefined} text
 * @param {Size} size
 * @returns {?Area}
 */
export function readArea(text, size) {
  const [first, second, ...rest] = (text ?? "").split(":").map((corner) => readPoint(corner.trim(), size));
  if (!first || !second || rest.length > 0) return null;
  const [x1, y1] = xy(first);
  const [x2, y2] = xy(second);
  return { left: Math.min(x1, x2), top: Math.min(y1, y2), right: Math.max(x1, x2), bottom: Math.max(y1, y2) };
}

/**
 * @param {Area} area
 * @param {Size} size
 * @returns {string}
 */
export function areaName(area, size) {
  return `${nameOf(pointAt(area.left, area.top), size)}:${nameOf(pointAt(area.right, area.bottom), size)}`;
}

/**
 * @param {Size} size
 * @returns {Area}
 */
export function wholeBoard([columns, rows]) {
  return { left: 0, top: 0, right: columns - 1, bottom: rows - 1 };
}

/**
 * @param {Area} area
 * @param {string} point
 * @returns {boolean}
 */
export function contains(area, point) {
  const [x, y] = xy(point);
  return point !== "pass" && x >= area.left && x <= area.right && y >= area.top && y <= area.bottom;
}

/**
 * The edges of the board that an area touches.
 * @param {Area} area
 * @param {Size} size
 * @returns {Record<keyof Area, boolean>}
 */
export function edgesOf(area, [columns, rows]) {
  return {
    left: area.left === 0,
    top: area.top === 0,
    right: area.right === columns - 1,
    bottom: area.bottom === rows - 1,
  };
}

/**
 * @param {number} first
 * @param {number} last
 * @returns {number[]} Both are included.
 */
export function range(first, last) {
  return Array.from({ length: last - first + 1 }, (_, place) => first + place);
}
