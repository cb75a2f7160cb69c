// A game's tree of moves. A node is named by its place in the list of nodes, in which the main line comes first.

import { contains, pointAt, range, readArea } from "./points.js";
import { apply, emptyPosition } from "./rules.js";

/** @import {RecordNode, RecordPage} from "../replies.js" */
/** @import {Position} from "./rules.js" */
/** @typedef {RecordNode & {children: number[], moveNumber: number}} TreeNode */
/** @typedef {Omit<RecordPage, "nodes"> & {nodes: TreeNode[]}} Tree */

/**
 * @param {RecordPage[]} pages
 * @returns {Tree}
 */
export function treeOf(pages) {
  /** @type {TreeNode[]} */
  const nodes = [];
  for (const node of pages.flatMap((page) => page.nodes)) {
    const parent = node.parent === null ? null : nodes[node.parent];
    parent?.children.push(nodes.length);
    nodes.push({ ...node, children: [], moveNumber: (parent?.moveNumber ?? 0) + (node.played ? 1 : 0) });
  }
  return { ...pages[0], nodes };
}

/**
 * The nodes from the root to this one.
 * @param {Tree} tree
 * @param {number} at
 * @returns {number[]}
 */
export function pathTo({ nodes }, at) {
  const path = [];
  for (let node = /** @type {?number} */ (at); node !== null; node = nodes[node].parent) path.push(node);
  return path.reverse();
}

/**
 * The nodes from the root, through this one, to the end of its line.
 * @param {Tree} tree
 * @param {number} at
 * @returns {number[]}
 */
export function lineThrough(tree, at) {
  let end = at;
  while (tree.nodes[end].children.length > 0) end = tree.nodes[end].children[0];
  return pathTo(tree, end);
}

/**
 * The node at which this one's variation leaves another line; null on the main line.
 * @param {Tree} tree
 * @param {number} at
 * @returns {?number}
 */
export function forkBefore(tree, at) {
  const path = pathTo(tree, at);
  return path.slice(0, -1).findLast((node, depth) => tree.nodes[node].children[0] !== path[depth + 1]) ?? null;
}

/**
 * @param {Tree} tree
 * @param {number} at
 * @returns {Position}
 */
export function positionAt(tree, at) {
  const position = { ...emptyPosition(tree.size), toPlay: tree.to_play };
  pathTo(tree, at).forEach((node) => apply(position, tree.nodes[node]));
  const { played, children, properties } = tree.nodes[at];
  const next = children.length > 0 ? tree.nodes[children[0]].played : null;
  if (next && !played) position.toPlay = next.color;
  const named = properties?.PL?.[0];
  if (named === "B" || named === "W") position.toPlay = named;
  return position;
}

/**
 * The node of the main line that has a move, or for 0 the last one before any.
 * @param {Tree} tree
 * @param {number} number
 * @returns {number | undefined}
 */
export function nodeOfMove(tree, number) {
  const nodes = lineThrough(tree, 0).filter((node) => tree.nodes[node].moveNumber === number);
  return number === 0 ? (nodes.at(-1) ?? 0) : nodes.at(0);
}

/**
 * The points that the record dims, with `DD`, or leaves out of its view, with `VW`. Each holds until it is set again.
 * @param {Tree} tree
 * @param {number} at
 * @returns {string[]}
 */
export function dimmedAt(tree, at) {
  const path = pathTo(tree, at).map((node) => tree.nodes[node].properties ?? {});
  const [dimmed, viewed] = ["DD", "VW"].map((name) => {
    const values = path.findLast((properties) => properties[name])?.[name] ?? [];
    return values.flatMap((value) => readArea(value.includes(":") ? value : `${value}:${value}`, tree.size) ?? []);
  });
  const points = range(0, tree.size[0] - 1).flatMap((x) => range(0, tree.size[1] - 1).map((y) => pointAt(x, y)));
  return points.filter((point) => {
    const isInView = viewed.length === 0 || viewed.some((area) => contains(area, point));
    return !isInView || dimmed.some((area) => contains(area, point));
  });
}
