// What a record says of one of its nodes.

import { MAX_LABEL, scoreText } from "../board.js";
import { element } from "../elements.js";
import { nameOf } from "../go/points.js";
import { quiet } from "./widgets.js";

/** @import {Child} from "../elements.js" */
/** @import {Size} from "../go/points.js" */
/** @import {TreeNode} from "../go/tree.js" */

/** SGF's judgements of a position or a move. The value 2 stresses one. */
const JUDGEMENTS = {
  GB: "Good for Black",
  GW: "Good for White",
  DM: "An even position",
  UC: "An unclear position",
  HO: "A key moment",
  TE: "A good move",
  BM: "A bad move",
  DO: "A doubtful move",
  IT: "An interesting move",
};
const CLOCKS = {
  BL: "Black's seconds left",
  OB: "Black's moves left in overtime",
  WL: "White's seconds left",
  OW: "White's moves left in overtime",
};

/**
 * A node's name, the name of the figure that it starts, and how it is judged.
 * @param {TreeNode} node
 * @returns {string[]}
 */
export function headlines({ properties = {} }) {
  const judgements = Object.entries(JUDGEMENTS).map(([name, words]) => {
    return properties[name] ? words + (properties[name][0] === "2" ? "!" : "") : "";
  });
  const lead = Number.parseFloat(properties.V?.[0] ?? "");
  const estimate = Number.isFinite(lead) ? `Estimated at ${scoreText({ black_lead: lead, black_winrate: null })}` : "";
  const figure = properties.FG?.[0].replace(/^\d*:?/, "") ?? "";
  return [properties.N?.[0].trim() ?? "", figure, ...judgements, estimate].filter(Boolean);
}

/**
 * Whether a reader would stop at it.
 * @param {TreeNode} node
 * @returns {boolean}
 */
export function hasRemarks(node) {
  const { text, added, marks, properties } = node;
  return Boolean(text || added || marks || properties?.DD?.[0] || (properties && headlines(node).length > 0));
}

/**
 * @param {TreeNode} node
 * @param {Size} size
 * @returns {Child[]}
 */
export function remarksOn(node, size) {
  const { text, added = [], marks = [], properties = {} } = node;
  const headline = headlines(node).join(" · ");
  const cutLabels = marks.flatMap(({ point, text = "" }) => {
    return [...text].length > MAX_LABEL ? `${nameOf(point, size)}: ${text}` : [];
  });
  const clocks = Object.entries(CLOCKS).flatMap(([name, words]) => {
    return properties[name] ? `${words}: ${properties[name][0]}` : [];
  });
  /** @type {(words: ?string | undefined) => Child} */
  const paragraph = (words) => words && element("p", { class: "text" }, words);
  const own = [headline && element("strong", {}, headline), paragraph(text), ...cutLabels.map(paragraph)];
  return [
    own.some(Boolean) && element("article", { class: "comment" }, own),
    ...added.map(({ text, source }) => element("article", { class: "comment" }, paragraph(text), quiet(source))),
    clocks.length > 0 && quiet(...clocks),
  ];
}
