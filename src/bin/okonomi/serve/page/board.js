// Drawing the board. One unit is one line; points are SGF's two letters.

import { byId, svg } from "./dom.js";

/** @import {Mark, Position} from "./api.js" */
/** @typedef {{point: string, letter: string, rare: boolean}} Letter */
/** @typedef {{last?: string, letters?: Letter[], marks?: Mark[], area?: string}} Decoration */

const COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ";
const MARGIN = 1.15;

/** @param {string} point @returns {number[]} */
export const xy = (point) => [point.charCodeAt(0) - 97, point.charCodeAt(1) - 97];

/** @param {number} x @param {number} y @returns {string} */
export const pointAt = (x, y) => String.fromCharCode(97 + x, 97 + y);

/** @param {string} point @param {number[]} size @returns {string} */
export const nameOf = (point, size) => (point === "pass" ? "pass" : COLUMNS[xy(point)[0]] + (size[1] - xy(point)[1]));

/** Left, top, right and bottom of a rectangle such as `aa:gg` or `A19:G13`; null if it is none.
 * @param {string} rect @param {number[]} size @returns {?number[]} */
export function bounds(rect, size) {
  const corners = rect.split(":").map((text) => text.trim()).map((text) =>
    /\d/.test(text) ? [COLUMNS.indexOf(text[0].toUpperCase()), size[1] - Number(text.slice(1))] : xy(text));
  if (corners.length !== 2 || !corners.every((at) => at.every((n, axis) => n >= 0 && n < size[axis]))) return null;
  return [Math.min, Math.max].flatMap((pick) => [0, 1].map((axis) => pick(corners[0][axis], corners[1][axis])));
}

/** Browsers misplace text of less than a pixel, so it is set large and scaled down.
 * @param {string} text @param {number} x @param {number} y @param {string} kind @returns {SVGElement} */
const words = (text, x = 0, y = 0, kind = "") =>
  svg("text", { class: kind, dy: ".34em", transform: `translate(${x} ${y}) scale(.025)` }, text);

/** @param {number[]} size @returns {SVGElement[]} */
function grid([columns, rows]) {
  const [xs, ys] = [columns, rows].map((side) => [...Array(side).keys()]);
  const d = [...xs.map((x) => `M${x} 0V${rows - 1}`), ...ys.map((y) => `M0 ${y}H${columns - 1}`)].join("");
  const [starXs, starYs] = [columns, rows].map((side) => {
    const edge = side < 12 ? 2 : 3;
    return side < 9 ? [] : [edge, side - 1 - edge, ...(side >= 15 && side % 2 ? [(side - 1) / 2] : [])];
  });
  const stars = starXs.flatMap((x) => starYs.map((y) => [x, y]));
  if ([columns, rows].every((side) => side >= 9 && side % 2)) stars.push([(columns - 1) / 2, (rows - 1) / 2]);
  return [
    svg("path", { class: "grid", d }),
    ...stars.map(([cx, cy]) => svg("circle", { class: "star", cx, cy, r: 0.09 })),
    ...xs.flatMap((x) => [-0.8, rows - 0.2].map((y) => words(COLUMNS[x], x, y, "coordinate"))),
    ...ys.flatMap((y) => [-0.8, columns - 0.2].map((x) => words(String(rows - y), x, y, "coordinate"))),
  ];
}

/** @param {string} point @param {string} kind @param {SVGElement[]} parts @returns {SVGElement} */
const placed = (point, kind, ...parts) =>
  svg("g", { class: kind, "data-point": point, transform: `translate(${xy(point)})` }, ...parts);

/** @param {string} point @param {string} kind @returns {SVGElement} */
const stone = (point, kind) =>
  placed(point, `stone ${kind}`, svg("circle", { class: "shadow", cx: 0.035, cy: 0.055, r: 0.48 }), svg("circle", { r: 0.475 }));

/** @type {Record<string, string>} */
const SHAPES = {
  circle: "M-.24 0a.24 .24 0 1 0 .48 0a.24 .24 0 1 0-.48 0",
  square: "M-.22-.22h.44v.44h-.44z",
  triangle: "M0-.28L.26 .18H-.26z",
  cross: "M-.2-.2l.4 .4m0-.4l-.4 .4",
  selected: "M0-.26L.26 0L0 .26L-.26 0z",
};

/** @param {Mark} mark @param {string | undefined} under The colour of the stone there. @returns {SVGElement} */
function drawMark({ type, point, to, text }, under) {
  if (to) {
    const [dx, dy] = xy(to).map((n, axis) => n - xy(point)[axis]);
    const d = `M0 0H${Math.hypot(dx, dy)}${type === "arrow" ? "m-.3-.2l.3 .2l-.3 .2" : ""}`;
    return placed(point, "mark", svg("path", { d, transform: `rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})` }));
  }
  const on = under ? ` on-${under}` : "";
  if (type !== "label") return placed(point, `mark ${type}${on}`, svg("path", { d: SHAPES[type] ?? SHAPES.square }));
  const clearing = under ? [] : [svg("circle", { class: "clearing", r: 0.4 })];
  return placed(point, `label${on}`, ...clearing, words([...(text ?? "")].slice(0, 3).join("")));
}

/** @param {string} rect @param {number[]} size @returns {SVGElement[]} */
function drawArea(rect, size) {
  const box = bounds(rect, size);
  if (!box) return [];
  const [x, y, width, height] = [box[0] - 0.5, box[1] - 0.5, box[2] - box[0] + 1, box[3] - box[1] + 1];
  return [
    svg("path", { class: "outside", d: `M-99-99H99V99H-99zM${x} ${y}h${width}v${height}h${-width}z` }),
    svg("rect", { class: "area", x, y, width, height }),
  ];
}

/** @param {Position} position @param {Decoration} decoration @returns {void} */
export function drawBoard({ size, black_stones, white_stones, ko }, { last, letters = [], marks = [], area }) {
  const stones = new Map();
  black_stones.forEach((point) => stones.set(point, "B"));
  white_stones.forEach((point) => stones.set(point, "W"));
  const signs = [...marks];
  if (ko) signs.push({ type: "square", point: ko });
  if (last && stones.has(last) && !marks.some(({ point }) => point === last)) signs.push({ type: "circle", point: last });
  byId("board").setAttribute("viewBox", [-MARGIN, -MARGIN, ...size.map((side) => side - 1 + 2 * MARGIN)].join(" "));
  byId("overlay").replaceChildren();
  byId("drawing").replaceChildren(
    ...grid(size),
    ...[...stones].map(([point, color]) => stone(point, color)),
    ...letters.map(({ point, letter, rare }) =>
      placed(point, rare ? "next rare" : "next", svg("circle", { r: rare ? 0.36 : 0.4 }), words(letter, 0, -0.03))),
    ...signs.map((mark) => drawMark(mark, stones.get(mark.point))),
    ...(area ? drawArea(area, size) : []),
  );
}

/** Shows where a stone would go; without a point, nothing.
 * @param {?string} [point] @param {string} [color] @returns {void} */
export function previewStone(point, color) {
  byId("overlay").replaceChildren(...(point && point !== "pass" ? [stone(point, `ghost ${color}`)] : []));
}

/** @param {string} rect @param {number[]} size @returns {void} */
export function previewArea(rect, size) {
  byId("overlay").replaceChildren(...drawArea(rect, size));
}
