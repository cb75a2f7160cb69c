// Drawing a board. One unit is one line.

import { element } from "./elements.js";
import { COLUMN_NAMES, range, wholeBoard, xy } from "./go/points.js";

/** @import {Description} from "./elements.js" */
/** @import {Wildcards} from "./go/diagrams.js" */
/** @import {Area, Color, Move, Size} from "./go/points.js" */
/** @import {Position} from "./go/rules.js" */
/** @import {Mark, Score} from "./replies.js" */
/** @import {Choice} from "./results.js" */
/**
 * @typedef {object} Decoration
 * @property {Mark[]} [marks] Those of a record.
 * @property {string[]} [dimmed]
 * @property {Choice[]} [choices]
 * @property {?string} [better] The point that an engine would have played instead of the last move.
 * @property {Move[]} [variations]
 * @property {?Move} [novelty]
 * @property {Wildcards} [wildcards]
 * @property {?Area} [area] The one that is searched for.
 * @property {?Area} [frame] The one in which something was found.
 */

/** Room for the coordinates. */
const MARGIN = 1.15;
export const MAX_LABEL = 4;

/** @type {Record<string, string>} */
const WILDCARD_KINDS = { "*": "any", x: "B", o: "W" };

/** @type {Partial<Record<string, string>>} */
const SHAPES = {
  circle: "M-.24 0a.24 .24 0 1 0 .48 0a.24 .24 0 1 0-.48 0",
  square: "M-.22-.22h.44v.44h-.44z",
  triangle: "M0-.28L.26 .18H-.26z",
  cross: "M-.2-.2l.4 .4m0-.4l-.4 .4",
  selected: "M0-.26L.26 0L0 .26L-.26 0z",
};

/**
 * The `viewBox` that shows an area, with the coordinates where it touches an edge.
 * @param {Size} size
 * @param {Area} [area]
 * @returns {string}
 */
export function viewBox(size, area = wholeBoard(size)) {
  const left = area.left - (area.left === 0 ? MARGIN : 0.5);
  const top = area.top - (area.top === 0 ? MARGIN : 0.5);
  const right = area.right + (area.right === size[0] - 1 ? MARGIN : 0.5);
  const bottom = area.bottom + (area.bottom === size[1] - 1 ? MARGIN : 0.5);
  return [left, top, right - left, bottom - top].join(" ");
}

/**
 * Browsers misplace text of less than a pixel, so it is set large and scaled down.
 * @param {string} text
 * @param {number} [x]
 * @param {number} [y]
 * @param {number} [scale]
 * @returns {Description}
 */
function words(text, x = 0, y = 0, scale = 0.05 / Math.max(text.length, 2)) {
  return element("text", { dy: ".34em", transform: `translate(${x} ${y}) scale(${scale})` }, text);
}

/**
 * @param {Size} size
 * @returns {[x: number, y: number][]}
 */
function starPoints(size) {
  const [xs, ys] = size.map((side) => {
    const edge = side < 12 ? 2 : 3;
    const middle = side >= 15 && side % 2 === 1 ? [(side - 1) / 2] : [];
    return side < 9 ? [] : [edge, side - 1 - edge, ...middle];
  });
  /** @type {[number, number][]} */
  const stars = xs.flatMap((x) => ys.map((y) => /** @type {[number, number]} */ ([x, y])));
  if (size.every((side) => side >= 9 && side % 2 === 1)) stars.push([(size[0] - 1) / 2, (size[1] - 1) / 2]);
  return stars;
}

/**
 * @param {Size} size
 * @returns {Description}
 */
function grid(size) {
  const { right, bottom } = wholeBoard(size);
  const xs = range(0, right);
  const ys = range(0, bottom);
  const lines = [...xs.map((x) => `M${x} 0V${bottom}`), ...ys.map((y) => `M0 ${y}H${right}`)];
  return element(
    "g",
    { class: "grid" },
    element("path", { d: lines.join("") }),
    starPoints(size).map(([cx, cy]) => element("circle", { cx, cy, r: 0.09 })),
    xs.flatMap((x) => [-0.8, bottom + 0.8].map((y) => words(COLUMN_NAMES[x], x, y))),
    ys.flatMap((y) => [-0.8, right + 0.8].map((x) => words(String(size[1] - y), x, y))),
  );
}

/**
 * @param {string} point
 * @param {string} kind
 * @param {(Description | false)[]} parts
 * @returns {Description}
 */
function placed(point, kind, ...parts) {
  return element("g", { class: kind, "data-point": point, transform: `translate(${xy(point).join(" ")})` }, ...parts);
}

/**
 * @param {string} point
 * @param {string} kind Its colour, and any other classes.
 * @returns {Description}
 */
export function stone(point, kind) {
  const shadow = element("circle", { class: "shadow", cx: 0.035, cy: 0.055, r: 0.48 });
  return placed(point, `stone ${kind}`, shadow, element("circle", { r: 0.475 }));
}

/**
 * @param {Mark} mark
 * @param {Color | undefined} under The stone on its point.
 * @returns {Description}
 */
function drawMark({ type, point, to, text = "" }, under) {
  if (to) {
    const [dx, dy] = xy(to).map((end, axis) => end - xy(point)[axis]);
    const d = `M0 0H${Math.hypot(dx, dy)}${type === "arrow" ? "m-.3-.2l.3 .2l-.3 .2" : ""}`;
    return placed(point, "mark", element("path", { d, transform: `rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})` }));
  }
  if (type.endsWith("territory")) return placed(point, type, element("circle", { r: 0.19 }));
  const ground = under ? `on-${under}` : "";
  if (type !== "label") return placed(point, `mark ${type} ${ground}`, element("path", { d: SHAPES[type] }));
  const clearing = !under && element("circle", { class: "clearing", r: 0.42 });
  return placed(point, `label ${ground}`, clearing, words([...text].slice(0, MAX_LABEL).join("")));
}

/**
 * A rounded square, which is not taken for a stone.
 * @param {number} side
 * @returns {Description}
 */
function tile(side) {
  return element("rect", { x: -side / 2, y: -side / 2, width: side, height: side, rx: 0.14 });
}

/**
 * @param {string} point
 * @param {string} symbol
 * @returns {Description}
 */
function drawWildcard(point, symbol) {
  return placed(point, `wildcard ${WILDCARD_KINDS[symbol]}`, element("circle", { r: 0.48 }), words("?"));
}

/**
 * Black's lead, such as `W+2.5`, or Black's chance to win if the engine gives no lead.
 * @param {Score} score
 * @returns {string}
 */
export function scoreText({ black_lead: lead, black_winrate: chance }) {
  if (lead === null) return chance === null ? "" : `B ${Math.round(100 * chance)}%`;
  return `${lead < 0 ? "W" : "B"}+${Math.abs(lead).toFixed(1)}`;
}

/**
 * One tile for each letter, in the colour that a click plays, and below it any score that an engine gives the move.
 * @param {Choice[]} choices
 * @param {Wildcards} wildcards A letter moves aside for one.
 * @returns {Description[]}
 */
function drawChoices(choices, wildcards) {
  const firsts = choices.filter(
    (choice) => choice.letter && choice === choices.find(({ point }) => point === choice.point),
  );
  const tiles = firsts.map(({ point, color, letter, count }) => {
    const isRare = count * 10 < choices[0].count;
    const transform = wildcards.has(point) && "translate(.32 -.32) scale(.6)";
    const lettered = element("g", { transform }, tile(isRare ? 0.6 : 0.74), words(letter, 0, -0.03));
    return placed(point, `next ${color} ${isRare ? "rare" : ""}`, lettered);
  });
  const scores = choices.flatMap(({ point, engine }) => {
    if (!engine || point === "pass") return [];
    const tag = element("rect", { x: -0.49, y: 0.24, width: 0.98, height: 0.35, rx: 0.1 });
    return placed(point, engine.isBest ? "score best" : "score", tag, words(scoreText(engine), 0, 0.41, 0.0125));
  });
  return [...tiles, ...scores];
}

/**
 * @param {Area} area
 * @param {"area" | "frame"} kind The rest of the board is shaded around an area.
 * @returns {Description}
 */
export function outline(area, kind) {
  const x = area.left - 0.5;
  const y = area.top - 0.5;
  const width = area.right - area.left + 1;
  const height = area.bottom - area.top + 1;
  const shade = `M-99-99H99V99H-99zM${x} ${y}h${width}v${height}h${-width}z`;
  return element(
    "g",
    {},
    kind === "area" && element("path", { class: "outside", d: shade }),
    element("rect", { class: kind, x, y, width, height }),
  );
}

/**
 * @param {Position} position
 * @param {Decoration} decoration
 * @returns {(Description | false)[]}
 */
export function drawBoard({ size, stones, ko, last }, decoration) {
  const { marks = [], choices = [], variations = [], wildcards = new Map(), novelty, area, frame } = decoration;
  const shade = (decoration.dimmed ?? []).map((point) => `M${xy(point).join(" ")}m-.5-.5h1v1h-1z`).join("");
  const marked = new Set(marks.map((mark) => mark.point));
  /** @type {(point: ?string | undefined, kind: string) => Description | false} Gives way to a record's own mark. */
  const dot = (point, kind) =>
    !!point && point !== "pass" && !marked.has(point) && placed(point, kind, element("circle", {}));
  return [
    grid(size),
    element(
      "g",
      {},
      [...stones].map(([point, color]) => stone(point, color)),
    ),
    element(
      "g",
      {},
      [...wildcards].map(([point, symbol]) => drawWildcard(point, symbol)),
    ),
    dot(last?.point, `last on-${last?.color}`),
    dot(ko, "ko"),
    element(
      "g",
      {},
      variations.map(({ point, color }) => dot(point, `variation ${color}`)),
    ),
    element("g", {}, drawChoices(choices, wildcards)),
    dot(decoration.better, "better"),
    !!novelty && novelty.point !== "pass" && stone(novelty.point, `novelty ${novelty.color}`),
    element(
      "g",
      {},
      marks.map((mark) => drawMark(mark, stones.get(mark.point))),
    ),
    !!shade && element("path", { class: "dimmed", d: shade }),
    !!frame && outline(frame, "frame"),
    !!area && outline(area, "area"),
  ];
}

/**
 * A board for a panel.
 * @param {Position} position
 * @param {Decoration} decoration
 * @param {Area} [area] The part that it shows.
 * @returns {Description}
 */
export function smallBoard(position, decoration, area = wholeBoard(position.size)) {
  const attributes = { class: "board", viewBox: viewBox(position.size, area), role: "img", "aria-label": "A diagram" };
  const style = `width: ${1.3 * (area.right - area.left + 2)}em`;
  return element("svg", { ...attributes, style }, drawBoard(position, decoration));
}
